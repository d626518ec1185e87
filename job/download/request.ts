// One attempt at a download. Node's fetch is not used, as it gives a body that was cut short as a whole one: when it
// is compressed, when its chunks end early under "Connection: close", and when the connection is reset.
import { get as getHttp, type IncomingMessage, STATUS_CODES } from 'node:http';
import { get as getHttps } from 'node:https';
import { unescape } from 'node:querystring';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import { withoutSecrets } from '../../core/url';
import { quote } from '../../core/wording';
import { version } from '../../package.json';
import { type PageBytes, readStream } from '../page-bytes';
import { DownloadFailure } from './failure';

type Headers = Record<string, string>;

const MAX_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Successes that bring no page, or only part of one. */
const INCOMPLETE = new Set([204, 205, 206]);
const DEFAULT_HEADERS = {
  'user-agent': `html-contract/${version}`,
  accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
  'accept-encoding': 'gzip, br',
};
const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['x-gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

export async function request(
  address: string,
  input: InputConfig,
  given: Headers,
  signal: AbortSignal,
): Promise<PageBytes> {
  let url = httpUrl(address, undefined);
  let headers = { ...basicAuthorization(url), ...given };
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(url, headers, signal);
    try {
      const { location } = response.headers;
      if (!REDIRECTS.has(response.statusCode!) || location === undefined) return await pageOf(response, url, input);
      // Node reads a header's bytes as Latin-1, while servers write UTF-8.
      const next = httpUrl(Buffer.from(location, 'latin1').toString(), url);
      if (next.origin !== url.origin) headers = {};
      url = next;
    } finally {
      response.destroy();
    }
  }
  const message = `The server redirected more than ${MAX_REDIRECTS} times. The page may need a cookie or a login.`;
  throw new DownloadFailure('too-many-redirects', message);
}

function httpUrl(address: string, redirectedFrom: URL | undefined): URL {
  const url = URL.canParse(address, redirectedFrom) ? new URL(address, redirectedFrom) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const message = redirectedFrom
    ? 'The server redirected to something that is not an http or https URL.'
    : 'Expected an http or https URL. In a user name or password, write / as %2F, ? as %3F and # as %23.';
  throw new DownloadFailure('invalid-url', message);
}

function basicAuthorization({ username, password }: URL): Headers {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

function send(url: URL, headers: Headers, signal: AbortSignal): Promise<IncomingMessage> {
  const get = url.protocol === 'https:' ? getHttps : getHttp;
  return new Promise((resolve, reject) => {
    const outgoing = get(Object.assign(new URL(url), { username: '', password: '' }), {
      headers: { ...DEFAULT_HEADERS, ...headers },
      signal,
    });
    outgoing.on('error', reject).on('response', (response) => {
      // A body without a stated length would take a reset for its end.
      outgoing.on('error', (error) => response.complete || response.destroy(error));
      resolve(response);
    });
  });
}

async function pageOf(response: IncomingMessage, url: URL, input: InputConfig): Promise<PageBytes> {
  const { statusCode: status = 0, headers, headersDistinct } = response;
  if (status < 200 || status > 299 || INCOMPLETE.has(status)) {
    const message = `Expected the page, but the server answered HTTP ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.`;
    throw new DownloadFailure('http-status', message, {
      retryable: status === 408 || status === 429 || (status >= 500 && status <= 599),
      retryAfterSeconds: secondsUntil(headers['retry-after']),
      // The status is the news, whatever becomes of its body.
      body: await bodyOf(response, input).catch(() => undefined),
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
  checkSize(Number(response.headers['content-length'] ?? 0), input);
  const codings = response.headers['content-encoding']?.toLowerCase().match(/[^\s,]+/g) ?? [];
  let body: Readable = response;
  for (const coding of codings.filter((name) => name !== 'identity').toReversed()) {
    const decompressor = DECOMPRESSORS.get(coding);
    if (!decompressor) {
      throw new DownloadFailure('invalid-response', `Expected gzip or br, but the body is in ${quote(coding)}.`);
    }
    // An error anywhere in a pipeline reaches its last stream.
    body = pipeline(body, decompressor(), () => {});
  }
  return readStream(body, input.maxBytes);
}

/** Retry-After is a number of seconds or a date. */
function secondsUntil(retryAfter = ''): number | undefined {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const date = retryAfter.endsWith('GMT') ? Date.parse(retryAfter) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, (date - Date.now()) / 1000);
}
