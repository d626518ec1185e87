import { validateHeaderName, validateHeaderValue } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InputConfig } from '../../core/parse/input/accept';
import { Refusal } from '../../core/refusal';
import { UserError } from '../../core/user-error';
import type { PageBytes } from '../page-bytes';
import { DownloadFailure, failureOf } from './failure';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';
import { request } from './request';

const MAX_RETRIES = 10;
const MAX_TIMEOUT_SECONDS = 86_400;
/** A longer wait is the scheduler's business. */
const MAX_WAIT_SECONDS = 60;

/**
 * Downloads a page, and gives its bytes with its content type and final URL.
 * Throws a `Refusal` if that fails, a `UserError` for wrong options, and the abort's error if `signal` fires.
 */
export async function download(
  url: string,
  input: InputConfig,
  { headers = {}, timeout = DEFAULT_TIMEOUT_SECONDS, retries = DEFAULT_RETRIES, onRetry }: DownloadOptions = {},
  signal?: AbortSignal,
): Promise<PageBytes> {
  checkLimits(timeout, retries);
  const checked = checkedHeaders(headers);
  for (let attempt = 0; ; attempt++) {
    const timer = new AbortController();
    try {
      const deadline = performance.now() + timeout * 1000;
      const stop = signal ? AbortSignal.any([signal, timer.signal]) : timer.signal;
      const page = await withDeadline(request(url, input, checked, stop, deadline), timeout, timer);
      // To a body without a stated length, being stopped looks like its end.
      stop.throwIfAborted();
      return page;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Refusal && !(error instanceof DownloadFailure)) throw error;
      const failure = error instanceof DownloadFailure ? error : failureOf(error);
      const { retryable, retryAfterSeconds } = failure.details;
      if (!retryable) throw failure;
      const wait = retryAfterSeconds ?? Math.min(2 ** attempt, MAX_WAIT_SECONDS);
      if (attempt === retries || wait > MAX_WAIT_SECONDS) throw givenUp(failure, attempt + 1);
      onRetry?.(failure.message, wait);
      await sleep(wait * 1000, undefined, { signal });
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

function checkLimits(timeout: number, retries: number): void {
  if (!(timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS)) {
    throw new UserError(`"timeout" must be a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
  }
  if (!Number.isInteger(retries) || retries < 0 || retries > MAX_RETRIES) {
    throw new UserError(`"retries" must be a whole number from 0 to ${MAX_RETRIES}.`);
  }
}

/** In lower case, so that they replace the default ones. A bad one is named by its place, as it may be a secret. */
function checkedHeaders(headers: Record<string, string>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value], index): [string, string] => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UserError(`Header ${index + 1} holds a character that HTTP does not allow.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}
