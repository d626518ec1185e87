// Downloading one page: the attempts, their redirects and cookies, and what the last response means.
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { unescape } from 'node:querystring';
import type * as ToughCookie from 'tough-cookie';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import { Refusal } from '../../core/errors';
import type { Finding } from '../../core/result';
import { withoutSecrets } from '../../core/url';
import { plural } from '../../core/wording';
import { version } from '../../package.json';
import { readStream } from '../../project/files';
import { DownloadFailure, type PageBytes } from '../page-bytes';
import { decompress } from './decompress';
import { exchange, failureOf, type Headers, statedLength } from './exchange';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';

const MAX_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Successes that bring no page, or only part of one. */
const INCOMPLETE = new Set([204, 205, 206]);
const ACCEPTED = { html: 'text/html,application/xhtml+xml,*/*;q=0.8', json: 'application/json,*/*;q=0.8' };
const DEFAULT_HEADERS = {
  'user-agent': `html-contract/${version}`,
  'accept-encoding': 'gzip, br',
};
/** How long a server that leaves the connection open gets to send more than it announced. */
const LINGER_MS = 1000;
/** A longer wait is the scheduler's business. */
const MAX_WAIT_SECONDS = 60;

export interface PageRequest {
  address: string;
  input: InputConfig;
  /** In lower case. */
  headers: Headers;
  /** Encoded. */
  form?: string;
  cookies: Cookies;
  /** Where a redirect may lead. By default, anywhere. */
  origins?: ReadonlySet<string>;
}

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
      const page = await withDeadline(attemptDownload(wanted, timer.signal, deadline), timeout, timer);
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

/** With its redirects. `deadline` is when `signal` will fire, by `performance.now()`. */
async function attemptDownload(
  { address, input, headers: given, form: givenForm, cookies, origins }: PageRequest,
  signal: AbortSignal,
  deadline: number,
): Promise<PageBytes> {
  let url = httpUrl(address);
  let headers = { ...basicAuthorization(url), ...given };
  let form = givenForm;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const cookie = cookies.headerFor(url, headers.cookie);
    const sent = { ...DEFAULT_HEADERS, accept: ACCEPTED[input.format], ...headers, ...(cookie && { cookie }) };
    const opened = await exchange(url, sent, form, signal);
    try {
      const { response } = opened;
      const { location } = response.headers;
      cookies.keep(url, response.headers['set-cookie']);
      if (!REDIRECTS.has(response.statusCode!) || location === undefined) {
        const page = await readPage(response, url, input);
        // The page is here, so the wait must not run into the timeout.
        const isOverlong = await opened.isOverlong(Math.min(LINGER_MS, (deadline - performance.now()) / 2));
        return { ...page, warnings: isOverlong ? [overlong(response)] : [] };
      }
      // Node reads a header's bytes as Latin-1, while servers write UTF-8.
      const next = httpUrl(Buffer.from(location, 'latin1').toString(), url);
      if (response.statusCode! < 307) form = undefined;
      if (!keepsHeaders(url, next)) {
        if (form !== undefined)
          throw otherOrigin(next, 'The form is not sent there. Use that address as the first one.');
        if (origins && !origins.has(next.origin)) throw otherOrigin(next, 'To allow that, add it to "origins".');
        headers = {};
      }
      url = next;
    } finally {
      opened.close();
    }
  }
  const message = `The server redirected more than ${MAX_REDIRECTS} times. The page may need a login.`;
  throw new DownloadFailure('too-many-redirects', message);
}

function otherOrigin({ origin }: URL, advice: string): DownloadFailure {
  return new DownloadFailure('other-origin', `The server redirected to another origin, ${origin}. ${advice}`);
}

export function keepsHeaders(from: URL, to: URL): boolean {
  const isUpgrade = from.protocol === 'http:' && to.protocol === 'https:' && from.hostname === to.hostname;
  return isUpgrade || from.origin === to.origin;
}

export function httpUrl(address: string, redirectedFrom?: URL): URL {
  const url = URL.canParse(address, redirectedFrom) ? new URL(address, redirectedFrom) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const message = redirectedFrom
    ? 'The server redirected to something that is not an http or https URL.'
    : 'Expected an http or https URL. In a user name or password, write / as %2F, ? as %3F and # as %23.';
  throw new DownloadFailure('invalid-url', message);
}

export function basicAuthorization({ username, password }: URL): Headers {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

async function readPage(response: IncomingMessage, url: URL, input: InputConfig): Promise<Omit<PageBytes, 'warnings'>> {
  const { statusCode: status = 0, headers, headersDistinct } = response;
  if (status < 200 || status > 299 || INCOMPLETE.has(status)) {
    const message = `Expected the page, but the server answered HTTP ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.`;
    throw new DownloadFailure('http-status', message, {
      retryable: status === 408 || status === 429 || (status >= 500 && status <= 599),
      isGone: status === 404 || status === 410,
      retryAfterSeconds: secondsUntil(headers['retry-after']),
      // The status is the news, whatever becomes of its body.
      body: status < 200 ? undefined : await bodyOf(response, input).catch(() => undefined),
    });
  }
  const bytes = await bodyOf(response, input);
  url.hash = '';
  return {
    bytes,
    given: { url: withoutSecrets(url.href), contentType: headersDistinct['content-type']?.join(', ') },
  };
}

async function bodyOf(response: IncomingMessage, input: InputConfig): Promise<Uint8Array> {
  checkSize(statedLength(response) ?? 0, input);
  const body = await readStream(response, input.maxBytes);
  checkSize(body.length, input);
  return decompress(body, response.headers['content-encoding'] ?? '', input);
}

function overlong(response: IncomingMessage): Finding {
  const stated = plural(statedLength(response) ?? 0, 'byte');
  const message = `Expected ${stated}, as Content-Length says, but the server sent more. The rest is left out, as in a browser, so the page may be cut short. To read it all, pipe it in from "curl --ignore-content-length".`;
  return { code: 'extra-bytes', severity: 'warning', message };
}

/** Retry-After is a number of seconds, or a date in one of HTTP's three forms. */
function secondsUntil(retryAfter = ''): number | undefined {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  // `Date` would read asctime, which names no zone, in the machine's, and half of the two-digit years as 19xx.
  const dated = retryAfter.replace(/(?<=:\d\d \d{4})$/, ' GMT').replace(/(?<=-[a-z]{3}-)\d\d(?= )/i, fullYear);
  const date = /(?:GMT|UTC|[+-]\d{4})$/.test(dated) ? Date.parse(dated) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, (date - Date.now()) / 1000);
}

/** The latest year with these last digits that is at most 50 years away, as RFC 9110 has it. */
function fullYear(digits: string): string {
  const latest = new Date().getUTCFullYear() + 50;
  return String(latest - ((latest - Number(digits)) % 100));
}

/** The cookies of one run. The library, with its list of public suffixes, is loaded once a server sets one. */
export class Cookies {
  private jar?: ToughCookie.CookieJar;

  get isEmpty(): boolean {
    return this.jar === undefined;
  }

  keep(url: URL, setCookies: readonly string[] = []): void {
    for (const cookie of setCookies) {
      this.jar ??= new (require('tough-cookie') as typeof ToughCookie).CookieJar(undefined, { looseMode: true });
      this.jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
  }

  /** The Cookie header. Of the user's own, one that the server has set anew gives way. */
  headerFor(url: URL, given: string | undefined): string | undefined {
    const kept = this.jar?.getCookiesSync(url.href) ?? [];
    if (kept.length === 0) return given;
    const own = (given?.split(/;\s*/) ?? []).filter((pair) => !kept.some(({ key }) => pair.startsWith(`${key}=`)));
    return [...own, ...kept.map((cookie) => cookie.cookieString())].join('; ');
  }
}
