// What reading a page gives: its bytes, or why a download failed and whether trying again could help.
import type { Given } from '../core/analyse';
import { Refusal } from '../core/errors';
import type { Finding } from '../core/result';

export interface PageBytes {
  /** Past `maxBytes` the rest is left unread: the core refuses such a page. */
  bytes: Uint8Array;
  /** What the transport knows about the page. */
  given: Omit<Given, 'now'>;
  /** Doubts that these bytes are the whole page. */
  warnings: Finding[];
}

interface FailureDetails {
  retryable?: boolean;
  retryAfterSeconds?: number;
  /** The server says that there is no such page. */
  isGone?: boolean;
  /** What the server sent with an error status. */
  body?: Uint8Array;
}

/** Its message holds no path, query or header: they may be secret, and results are published. */
export class DownloadFailure extends Refusal {
  constructor(
    code: string,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super('transport-failed', { code, message });
  }
}
