// One attempt at a download: its redirects, and what the last answer means.
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { unescape } from 'node:querystring';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import type { Finding } from '../../core/result';
import { withoutSecrets } from '../../core/url';
import { plural } from '../../core/wording';
import { version } from '../../package.json';
import { type PageBytes, readStream } from '../page-bytes';
import type { Cookies } from './cookies';
import { decompress } from './decompress';
import { exchange, type Headers, statedLength } from './exchange';
import { DownloadFailure } from './failure';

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

/** `deadline` is when `signal` will fire, by `performance.now()`. */
export async function request(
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
    const answer = await exchange(url, sent, form, signal);
    try {
      const { response } = answer;
      const { location } = response.headers;
      cookies.keep(url, response.headers['set-cookie']);
      if (!REDIRECTS.has(response.statusCode!) || location === undefined) {
        const page = await pageOf(response, url, input);
        // The page is here, so the wait must not run into the timeout.
        const isOverlong = await answer.isOverlong(Math.min(LINGER_MS, (deadline - performance.now()) / 2));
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
      answer.close();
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

async function pageOf(response: IncomingMessage, url: URL, input: InputConfig): Promise<Omit<PageBytes, 'warnings'>> {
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
