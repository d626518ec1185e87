// Downloads one page with a fetcher. This file handles retries, redirects, the timeout and the final response's status.
import { createHash } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InputConfig } from '../../core/parse/input/accept';
import { acceptHeaderOf } from '../../core/parse/input-formats';
import { type Headers, maySendHeadersTo, type Request } from '../../core/requests/request';
import { version } from '../../package.json';
import type { Drawing } from '../browser/fetcher';
import { DownloadFailure } from '../page-bytes';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';
import { type Requester, MAX_WAIT_SECONDS, type OriginLimiter, type OriginLimiters } from './origins';
import type { PageCache } from './page-cache';
import { type Fetcher, locationOf, type Response, type CacheMetadata, withBytesEscaped } from './request';

const MAX_REDIRECTS = 20;
/** Success statuses that carry no page, or only part of a page. */
const INCOMPLETE_STATUSES = new Set([204, 205, 206]);
const TOO_MANY_REQUESTS = 429;
const TICK_MS = 50;

export interface PageRequest {
  request: Request;
  input: InputConfig;
  /** The subset of the request's headers that may follow a redirect to another origin. */
  publicHeaders: Headers;
  /** The origins that a redirect may lead to. By default, any origin. */
  origins?: ReadonlySet<string>;
  cache?: PageCache;
  /** Set if a browser must render the page. */
  drawing?: Drawing;
}

/** A page as the server sent it, not yet redacted. */
export interface Download {
  bytes: Uint8Array;
  /** The final URL, after any redirects. */
  url: string;
  contentType?: string;
  /** The Link header. */
  link?: string;
  cacheMetadata?: CacheMetadata;
  dataAddress?: string;
  clickedPages?: Response['clickedPages'];
}

/** Throws a `Refusal` if the download fails, and the abort reason if the requester's signal fires. */
export async function download(
  fetch: Fetcher,
  wanted: PageRequest,
  { timeout = DEFAULT_TIMEOUT_SECONDS, retries = DEFAULT_RETRIES, onRetry }: DownloadOptions,
  origins: OriginLimiters,
  requester: Requester,
): Promise<Download> {
  const { input } = wanted;
  let start = wanted.request;
  let origin: OriginLimiter | undefined;
  const followRedirects = async (): Promise<Download> => {
    let request = start;
    // Time in the origin's queue does not count towards the timeout.
    const time = { seconds: timeout, leftMs: timeout * 1000 };
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const headers = { 'user-agent': `html-contract/${version}`, accept: acceptHeaderOf(input), ...request.headers };
      const isRedirect = redirects > 0 && origin === origins.of(request.url);
      origin = origins.of(request.url);
      const answer = await origin.schedule(request.url, requester, isRedirect, async () => {
        const send = (signal: AbortSignal): Promise<Response> =>
          fetch(
            { ...request, headers },
            { input, signal, remainingMs: () => time.leftMs, restartTimeout: () => (time.leftMs = timeout * 1000) },
          );
        const response = await withDeadline(send, time, requester.signal);
        const location = locationOf(response);
        return location === undefined ? pageOf(request, response, wanted) : { status: response.status, location };
      });
      if ('bytes' in answer) return answer;
      request = redirectedRequest(request, answer.status, answer.location, wanted);
      // The server has accepted the POST, so a retry starts at the redirect's target and does not send it again.
      if (start.method === 'POST' && request.method === 'GET') start = request;
    }
    throw new DownloadFailure('too-many-redirects', { limit: MAX_REDIRECTS });
  };
  let last: DownloadFailure | undefined;
  for (let attempts = 1; ; attempts++) {
    try {
      return await followRedirects();
    } catch (error) {
      if (!(error instanceof DownloadFailure && error.details.retryable)) throw error;
      if (error.data.isUnasked) throw last ?? error;
      const failure = error as DownloadFailure<'http-status'>;
      const { waitSeconds, httpStatus } = failure.data;
      const wait = waitSeconds ?? Math.min(2 ** (attempts - 1), MAX_WAIT_SECONDS);
      last = failure.with({ attempts });
      if (attempts > retries || wait > MAX_WAIT_SECONDS) throw last;
      onRetry?.(failure.with({ waitSeconds: undefined }).message, wait);
      // A 429 pauses the whole origin. Any other failure may concern only this page, so other requests continue.
      if (httpStatus === TOO_MANY_REQUESTS) origin!.pause(wait);
      else await sleep(wait * 1000, undefined, { signal: requester.signal });
    }
  }
}

/**
 * Runs `task` with a timeout, and subtracts the time used from `time.remainingMs`. Time is counted in ticks of limited
 * length. So if another job blocks the event loop, a download whose response has already arrived does not time out.
 */
async function withDeadline<T>(
  task: (signal: AbortSignal) => Promise<T>,
  time: { seconds: number; leftMs: number },
  runSignal: AbortSignal,
): Promise<T> {
  runSignal.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  let last = performance.now();
  const subtractElapsed = (): void => {
    const now = performance.now();
    time.leftMs -= Math.min(now - last, 2 * TICK_MS);
    last = now;
  };
  const timer = setInterval(() => {
    subtractElapsed();
    if (time.leftMs <= 0) controller.abort(new DownloadFailure('timeout', { seconds: time.seconds }));
  }, TICK_MS);
  // `AbortSignal.any` is avoided, because it would keep every attempt in memory for as long as the run's signal lives.
  const stop = (): void => controller.abort(runSignal.reason);
  runSignal.addEventListener('abort', stop);
  try {
    return await Promise.race([stopped, task(signal)]);
  } finally {
    subtractElapsed();
    clearInterval(timer);
    runSignal.removeEventListener('abort', stop);
  }
}

function redirectedRequest(
  request: Request,
  status: number,
  location: string,
  { origins, publicHeaders }: PageRequest,
): Request {
  const { href: url, origin } = httpUrl(location, request.url);
  const keepsBody = request.body !== undefined && status >= 307;
  if (maySendHeadersTo(request.url, url)) {
    const { 'content-type': _, ...withoutType } = request.headers;
    return request.body === undefined || keepsBody ? { ...request, url } : { method: 'GET', url, headers: withoutType };
  }
  if (keepsBody) throw new DownloadFailure('other-origin', { via: 'form', origin });
  if (origins && !origins.has(origin)) throw new DownloadFailure('other-origin', { via: 'redirect', origin });
  return { method: 'GET', url, headers: publicHeaders };
}

export function httpUrl(address: string, redirectedFrom?: string): URL {
  const url = URL.canParse(address, redirectedFrom) ? new URL(address, redirectedFrom) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new DownloadFailure('invalid-url', { isRedirect: redirectedFrom !== undefined });
}

export function withoutFragment(url: string): string {
  return new URL(url).href.split('#', 1)[0]!;
}

/** Returns a key that is equal for two requests if one download can serve both. */
export function downloadKeyOf({ request, input, drawing }: PageRequest): string {
  const body = request.body === undefined ? '' : createHash('sha256').update(request.body).digest('hex');
  // In a browser the fragment matters, because a script may render a different page for each.
  const page = drawing ? [request.url, drawing.contract.sha256, drawing.steps] : withoutFragment(request.url);
  return JSON.stringify([page, request.headers, body, acceptHeaderOf(input), input.maxBytes]);
}

function pageOf(request: Request, response: Response, { origins }: PageRequest): Download {
  const { status, headers, body, cacheMetadata, dataAddress, clickedPages, url = request.url } = response;
  const { origin } = httpUrl(url, request.url);
  if (origins && !origins.has(origin) && !maySendHeadersTo(request.url, url))
    throw new DownloadFailure('other-origin', { via: 'redirect', origin });
  if (body && status >= 200 && status <= 299 && !INCOMPLETE_STATUSES.has(status)) {
    const link = headers.link && withBytesEscaped(headers.link.join(', '));
    return {
      bytes: body,
      url,
      contentType: headers['content-type']?.join(', '),
      link,
      cacheMetadata,
      dataAddress,
      clickedPages,
    };
  }
  const data = { httpStatus: status, statusText: STATUS_CODES[status] };
  const failure = new DownloadFailure('http-status', data, body);
  throw failure.details.retryable ? failure.with({ waitSeconds: secondsUntil(headers['retry-after']?.[0]) }) : failure;
}

/** Retry-After is a number of seconds, or a date. */
function secondsUntil(retryAfter = ''): number | undefined {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  // The asctime format has no time zone. HTTP means GMT, but `Date` would assume local time.
  const dated = retryAfter.replace(/(?<=:\d\d \d{4})$/, ' GMT');
  const date = /(?:GMT|UTC|[+-]\d{4})$/.test(dated) ? Date.parse(dated) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, (date - Date.now()) / 1000);
}
