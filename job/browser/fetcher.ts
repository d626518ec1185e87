// A `Fetcher` that renders pages in a browser. The page and all of its requests go through the ordinary fetcher, so
// proxies, certificates and headers work as they do without a browser.
import { lookup } from 'node:dns/promises';
import { BlockList } from 'node:net';
import { analyse, type Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { topForLaterPages } from '../../core/contract/field-expressions';
import { withVariables } from '../../core/contract/variables';
import { fieldsOf } from '../../core/fields/trace';
import { Refusal } from '../../core/errors';
import type { BrowserFailure } from '../../core/findings/browser';
import { lazy } from '../../core/memo';
import { checkSize } from '../../core/parse/input/accept';
import { type Headers, maySendHeadersTo, type Request } from '../../core/requests/request';
import { HAS_NEXT_ATTRIBUTE, type Step } from '../../core/requests/steps';
import { contentOf, type FieldValue } from '../../core/result';
import { passes } from '../../core/status';
import type { Cookies } from '../download/cookies';
import type { Fetcher } from '../download/request';
import { DownloadFailure } from '../page-bytes';
import type { Browser, DrawnPage, RenderTask, Profile, ContractReading } from './driver/types';
import { loadDriver } from './packed-driver';

const CONTENT_TYPE = 'text/html; charset=utf-8';
/** The browser stops waiting this long before the download's deadline, to leave time to return the page. */
const MARGIN_MS = 1000;
/** The lowest size limit for scripts and data, which may be larger than the contract's limit for the page. */
const MIN_RESOURCE_BYTES = 64 * 1024 * 1024;
/** The browser sets these headers for each request, so they are not copied from the document's request. */
const PER_REQUEST_HEADERS = new Set(['accept', 'content-type', 'cookie', 'origin', 'referer']);

const localNetworks = lazy(() => {
  const list = new BlockList();
  const ranges = '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16';
  for (const [address, bits] of `${ranges} ::/127 fc00::/7 fe80::/10`.split(' ').map((range) => range.split('/')))
    list.addSubnet(address!, Number(bits), address!.includes(':') ? 'ipv6' : 'ipv4');
  return list;
});

/** How a contract wants a page to be rendered. */
export interface Drawing {
  contract: Contract;
  steps: Step[];
  now: string;
  pageNumber?: number;
}

/** Everything that is needed to render a page. */
export interface DrawingContext {
  drawing: Drawing;
  profile: Profile;
  cookies: Cookies;
  /** The requested URL, before any redirect. */
  start: string;
  publicHeaders: Headers;
}

/** The browser that a run's jobs share. It starts when a job first needs it. */
export class SharedBrowser {
  private browser?: Browser;

  /** Opens a fresh profile for a job. Throws a `DownloadFailure` if the browser cannot start. */
  async openProfile(): Promise<Profile> {
    this.browser ??= loadDriver()?.createBrowser();
    if (!this.browser) throw new DownloadFailure('browser-unavailable', { cause: 'driver' });
    const profile = await this.browser.openProfile();
    if ('failure' in profile) throw failureOf(profile.failure);
    return profile;
  }

  release(): void {
    this.browser?.release();
  }
}

/**
 * `getDocument` downloads the document, and handles the job's cookies. `send` makes the page's own requests, whose
 * cookies the browser handles.
 */
export function browserFetcher(getDocument: Fetcher, send: Fetcher, context: DrawingContext): Fetcher {
  const { drawing, profile, cookies, start } = context;
  const { allow, origins, request: written } = drawing.contract.config;
  const ignored = typeof written.browser === 'object' ? [written.browser.ignore].flat() : [];
  const isAllowedOrigin = (from: string, url: string): boolean =>
    [from, origins].flat().some((own) => maySendHeadersTo(own, url));
  return async (request, limits) => {
    const document = await getDocument(request, limits);
    if (document.status < 200 || document.status > 203) return document;
    const { href: url, origin } = Object.assign(new URL(document.url ?? request.url), { username: '', password: '' });
    const hasFillStep = drawing.steps.some(({ kind }) => kind === 'fill');
    if (hasFillStep && !isAllowedOrigin(start, url))
      throw new DownloadFailure('other-origin', { via: 'redirect', origin });
    const done = new AbortController();
    const input = { ...limits.input, maxBytes: Math.max(limits.input.maxBytes, MIN_RESOURCE_BYTES) };
    const pages: DrawnPage[] = [];
    let currentDrawing = drawing;
    const task: RenderTask = {
      url,
      document,
      steps: drawing.steps,
      userAgent: context.publicHeaders['user-agent'],
      cookies: cookies.all(),
      async send(own) {
        if (!isAllowedOrigin(url, own.url) && (await isLocal(own.url)) && !(await isLocal(url)))
          return { problem: 'it leads into the local network, and is not in "origins"' };
        const headers = headersFor(own, { ...request, url }, context.publicHeaders);
        return send({ ...own, headers }, { ...limits, input, signal: done.signal }).catch((error: unknown) => ({
          problem: error instanceof Refusal ? error.message.replace(/\.$/, '') : 'it could not be sent',
        }));
      },
      mayNavigateTo: (address) => isAllowedOrigin(url, address),
      isIgnored: (address) => ignored.some((prefix) => address.startsWith(new URL(prefix, url).href)),
      allows: (code) => allow.includes(code),
      read: (html, address) => readingOf(html, address, currentDrawing),
      addPage(page) {
        currentDrawing = {
          ...(pages[0] ? currentDrawing : withTopVariable(page, drawing)),
          pageNumber: (currentDrawing.pageNumber ?? 1) + 1,
        };
        pages.push(page);
        limits.restartTimeout();
      },
      restart() {
        [pages.length, currentDrawing] = [0, drawing];
        limits.restartTimeout();
      },
      remainingMs: () => limits.remainingMs() - MARGIN_MS,
      signal: limits.signal,
    };
    const drawn = await profile.draw(task).finally(() => done.abort());
    cookies.update(task.cookies, drawn.cookies);
    if ('failure' in drawn) throw failureOf(drawn.failure);
    const [first, ...clickedPages] = [...pages, drawn].map((page) => {
      const hasNext = page !== drawn || drawn.hasMore;
      const bytes = Buffer.from(hasNext ? page.html.replace('\n<html', `$& ${HAS_NEXT_ATTRIBUTE}`) : page.html);
      checkSize(bytes.length, limits.input);
      return { bytes, url: page.url };
    });
    const headers = { 'content-type': [CONTENT_TYPE], link: document.headers.link };
    return {
      status: 200,
      headers,
      body: first!.bytes,
      url: first!.url,
      dataAddress: (pages[0] ?? drawn).dataAddress,
      clickedPages,
    };
  };
}

/**
 * Returns the headers for a request that a page makes. Same-origin requests also get the headers of the document's
 * request.
 */
function headersFor({ url, headers }: Request, page: Request, publicHeaders: Headers): Headers {
  const isOwn = maySendHeadersTo(page.url, url);
  const added = Object.entries(isOwn ? page.headers : publicHeaders).filter(([name]) => !PER_REQUEST_HEADERS.has(name));
  const browserCookies = headers.cookie?.split(/;\s*/) ?? [];
  const documentCookies = (isOwn && page.headers.cookie?.split(/;\s*/)) || [];
  const isNew = (pair: string): boolean =>
    !browserCookies.some((other) => other.startsWith(`${pair.split('=', 1)[0]}=`));
  const cookie = [...documentCookies.filter(isNew), ...browserCookies].join('; ');
  // An Authorization header that the page's script sets takes precedence over the one sent for the document.
  const { authorization } = headers;
  return {
    ...headers,
    ...Object.fromEntries(added),
    ...(authorization && { authorization }),
    ...(cookie && { cookie }),
  };
}

function analysisOf(html: string, url: string, { contract, now, pageNumber }: Drawing): Analysis {
  return analyse(Buffer.from(html), contract, { now, url, pageNumber, contentType: CONTENT_TYPE });
}

/** Adds the first page's fields as the variable `top`, for the expressions on later pages. */
function withTopVariable({ html, url }: DrawnPage, drawing: Drawing): Drawing {
  const top = topForLaterPages(drawing.contract.config, fieldsOf(analysisOf(html, url, drawing).trace ?? []));
  return top ? { ...drawing, contract: withVariables(drawing.contract, { top }) } : drawing;
}

function readingOf(html: string, url: string, drawing: Drawing): ContractReading {
  const { result } = analysisOf(html, url, drawing);
  const { text, fields } = contentOf(result);
  const hasFields = drawing.contract.config.fields.length > 0;
  return {
    passes: passes(result.status),
    content: hasFields ? JSON.stringify(fields) : text,
    records: recordsIn(fields),
    values: hasFields ? valuesIn(fields) : text.split('\n'),
  };
}

function valuesIn(value: FieldValue): string[] {
  return typeof value === 'object' ? Object.values(value ?? {}).flatMap(valuesIn) : [String(value)];
}

function recordsIn(value: FieldValue): string[] {
  if (Array.isArray(value)) return value.map((record) => JSON.stringify(record));
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(recordsIn) : [];
}

/**
 * True if the URL resolves to a local network address. A browser normally blocks such requests from public pages, but
 * it cannot here, because we send the requests for it.
 */
async function isLocal(url: string): Promise<boolean> {
  const found = await lookup(new URL(url).hostname.replace(/[[\]]/g, ''), { all: true }).catch(() => []);
  return found.some(({ address, family }) => localNetworks().check(address, family === 6 ? 'ipv6' : 'ipv4'));
}

function failureOf({ code, data }: BrowserFailure): DownloadFailure {
  return new DownloadFailure(code, data);
}
