// What reading a page gives: its bytes, or why a download failed and whether trying again could help.
import type { Given } from '../core/analyse';
import { Refusal } from '../core/errors';
import { type Attempts, type DownloadCode, isRetryable } from '../core/findings/download';
import { type DataOf, type DetailedFinding, finding } from '../core/findings/findings';
import type { Finding } from '../core/result';

export interface PageBytes {
  /** Past `maxBytes` the rest is left unread: the core refuses such a page. */
  bytes: Uint8Array;
  /** What the transport knows about the page. `url` is the final address. */
  given: Omit<Given, 'now'>;
  /** Of a download: the address before its redirects, redacted like the final one. */
  requestedUrl?: string;
  /** The `rel=next` of a download's Link header: absolute, and redacted. */
  nextLink?: string;
  /** A download with its secrets, from which further requests are made. It is never shown or stored. */
  original?: { bytes: Uint8Array; url: string; nextLink?: string };
  /** What hiding secrets did to the page. A doubt among them fails the check. */
  warnings: Finding[];
}

interface FailureDetails {
  retryable: boolean;
  /** The server says that there is no such page. */
  isGone: boolean;
  /** Other pages of the site are likely to fail too. */
  isOutage: boolean;
  /** What the server sent with an error status. */
  body?: Uint8Array;
}

export class DownloadFailure<C extends DownloadCode = DownloadCode> extends Refusal {
  readonly details: FailureDetails;

  constructor(
    readonly code: C,
    readonly data: DataOf<C> & Attempts,
    body?: Uint8Array,
  ) {
    super(finding(code, data) as DetailedFinding);
    const { httpStatus } = data as { httpStatus?: number };
    const isGone = code === 'http-status' && (httpStatus === 404 || httpStatus === 410);
    const retryable = isRetryable(code, data);
    // A 500 is mostly a fault of one page.
    this.details = { retryable, isGone, isOutage: retryable && httpStatus !== 500, body };
  }

  /** The same failure with other data, and so with a message of its own. */
  with(data: Attempts, body = this.details.body): DownloadFailure<C> {
    return new DownloadFailure(this.code, { ...this.data, ...data }, body);
  }
}
