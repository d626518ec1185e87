import { validateHeaderName, validateHeaderValue } from 'node:http';
import { Refusal } from '../../core/refusal';
import { UserError } from '../../core/user-error';
import type { PageBytes } from '../page-bytes';
import { DownloadFailure, failureOf } from './failure';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';
import { type PageRequest, request } from './request';

const MAX_RETRIES = 10;
const MAX_DELAY_SECONDS = 3600;
const MAX_TIMEOUT_SECONDS = 86_400;
/** A longer wait is the scheduler's business. */
const MAX_WAIT_SECONDS = 60;

/** When a host may be asked next. */
export interface Pace {
  /** Resolves when it is this request's turn. */
  turn(): Promise<void>;
  /** Holds back all requests to the host. */
  pause(seconds: number): void;
}

/**
 * Downloads a page, and gives its bytes with its content type and final URL.
 * Throws a `Refusal` if that fails, and the abort's error if `signal` fires.
 */
export async function download(
  wanted: PageRequest,
  { timeout = DEFAULT_TIMEOUT_SECONDS, retries = DEFAULT_RETRIES, onRetry }: DownloadOptions,
  pace: Pace,
  signal: AbortSignal,
): Promise<PageBytes> {
  for (let attempt = 0; ; attempt++) {
    await pace.turn();
    const timer = new AbortController();
    // `AbortSignal.any` would keep each attempt alive for as long as the run's signal is.
    const stop = (): void => timer.abort();
    signal.addEventListener('abort', stop);
    try {
      const deadline = performance.now() + timeout * 1000;
      const page = await withDeadline(request(wanted, timer.signal, deadline), timeout, timer);
      // To a body without a stated length, being stopped looks like its end.
      timer.signal.throwIfAborted();
      return page;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Refusal && !(error instanceof DownloadFailure)) throw error;
      const failure = error instanceof DownloadFailure ? error : failureOf(error);
      const { retryable, retryAfterSeconds } = failure.details;
      if (!retryable) throw failure;
      const wait = retryAfterSeconds ?? Math.min(2 ** attempt, MAX_WAIT_SECONDS);
      if (attempt === retries || wait > MAX_WAIT_SECONDS) throw givenUp(failure, attempt + 1);
      onRetry?.(failure.message, wait);
      pace.pause(wait);
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }
}

/** Settles whatever becomes of `attempt`. The timer of `AbortSignal.timeout` would let the process end first. */
function withDeadline<T>(attempt: Promise<T>, seconds: number, controller: AbortController): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new DownloadFailure('timeout', `The download did not finish within ${seconds} s.`, { retryable: true }));
      controller.abort();
    }, seconds * 1000);
    attempt.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

function givenUp({ finding, details }: DownloadFailure, attempts: number): DownloadFailure {
  const tried = attempts > 1 ? ` It was tried ${attempts} times.` : '';
  const wait = details.retryAfterSeconds ? ` The server asks to wait ${Math.ceil(details.retryAfterSeconds)} s.` : '';
  return new DownloadFailure(finding.code, finding.message + tried + wait, details);
}

export function checkLimits({
  timeout = DEFAULT_TIMEOUT_SECONDS,
  retries = DEFAULT_RETRIES,
  delay = 0,
  maxPages = 1,
}: DownloadOptions): void {
  if (!Number.isInteger(maxPages) || maxPages < 1) throw new UserError('"maxPages" must be a whole number from 1.');
  if (!(delay >= 0 && delay <= MAX_DELAY_SECONDS)) {
    throw new UserError(`"delay" must be a number of seconds from 0 to ${MAX_DELAY_SECONDS}.`);
  }
  if (!(timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS)) {
    throw new UserError(`"timeout" must be a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
  }
  if (!Number.isInteger(retries) || retries < 0 || retries > MAX_RETRIES) {
    throw new UserError(`"retries" must be a whole number from 0 to ${MAX_RETRIES}.`);
  }
}

/** In lower case, so that they replace the default ones. A bad one is named by its place, as it may be a secret. */
export function checkedHeaders(headers: Record<string, string>, owner = ''): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value], index): [string, string] => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UserError(`Header ${index + 1}${owner} holds a character that HTTP does not allow.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}
