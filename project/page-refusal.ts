import { Refusal } from '../core/errors';
import type { Finding } from '../core/result';
import type { Status } from '../core/status';

/** The failure of one of several pages. The error says which one, and the finding keeps its own message. */
export class PageRefusal extends Refusal {
  constructor(page: string, status: Status, finding: Finding) {
    super(status, { ...finding, page });
    this.message = `${page}: ${finding.message}`;
  }
}
