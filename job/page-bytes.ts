// The outcome of reading a page: its bytes, or why the download failed and whether a retry could help.
import type { CheckContext } from '../core/analyse';
import { Refusal } from '../core/errors';
import { type AttemptDetails, type DownloadCode, isRetryable } from '../core/findings/download';
import { type DataOf, type DetailedFinding, finding } from '../core/findings/findings';
import type { Finding } from '../core/result';

export interface PageBytes {
  /** Reading stops soon after `maxBytes`, because the analysis refuses such a page anyway. */
  bytes: Uint8Array;
  /** What the download or the caller knows about the page. `url` is the final URL. */
  checkContext: Omit<CheckContext, 'now'>;
  /** For a download: the URL before any redirect, redacted like the final URL. */
  requestedUrl?: string;
  /** The `rel=next` URL of a download's Link header, made absolute and redacted. */
  nextLink?: string;
  /** The download without redaction, for building further requests. It is never shown or stored. */
  original?: { bytes: Uint8Array; url: string; nextLink?: string };
  /** The findings that redaction caused. A doubt among them fails the check. */
  warnings: Finding[];
}

interface FailureDetails {
  retryable: boolean;
  /** True for HTTP 404 and 410. */
  isGone: boolean;
  /** True if the site's other pages will probably fail too. */
  isOutage: boolean;
  /** The body of an error response. */
  body?: Uint8Array;
}

export class DownloadFailure<C extends DownloadCode = DownloadCode> extends Refusal {
  readonly details: FailureDetails;

  constructor(
    readonly code: C,
    readonly data: DataOf<C> & AttemptDetails,
    body?: Uint8Array,
  ) {
    super(finding(code, data) as DetailedFinding);
    const { httpStatus } = data as { httpStatus?: number };
    const isGone = code === 'http-status' && (httpStatus === 404 || httpStatus === 410);
    const retryable = isRetryable(code, data);
    // A 500 is usually a bug on one page, so it is not an outage.
    this.details = { retryable, isGone, isOutage: retryable && httpStatus !== 500, body };
  }

  /** Returns a copy with further data, which may change its message. */
  with(data: AttemptDetails, body = this.details.body): DownloadFailure<C> {
    return new DownloadFailure(this.code, { ...this.data, ...data }, body);
  }
}
