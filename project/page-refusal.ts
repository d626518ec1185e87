import { Refusal } from '../core/errors';
import type { Finding } from '../core/result';
import type { Status } from '../core/status';

/**
 * The failure of one page among several. The error's message names the page, and the finding's message is unchanged.
 */
export class PageRefusal extends Refusal {
  constructor(page: string, status: Status, finding: Finding) {
    super(status, { ...finding, page });
    this.message = `${page}: ${finding.message}`;
  }
}
