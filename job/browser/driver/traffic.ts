// Intercepts a page's requests. Each is sent through the driver's caller, and those that may carry content are tracked.
import type { CDPSession, HTTPRequest, Page } from 'puppeteer-core';
import { attempt } from '../../../core/errors';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Request } from '../../../core/requests/request';
import type { Response } from '../../download/request';
import type { RenderTask } from './types';

/** The response to every image request. Images must not fail, because a page may replace the URL of a broken image. */
const BLANK_IMAGE = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
const BLOCKED_RESOURCE_TYPES = new Set([
  'font',
  'media',
  'texttrack',
  'manifest',
  'ping',
  'cspviolationreport',
  'prefetch',
]);
const CONTENT_RESOURCE_TYPES = new Set(['document', 'xhr', 'fetch', 'script', 'eventsource']);
/** These headers describe the body before decompression, or would let the browser make requests of its own. */
const DROPPED_HEADERS = /^(?:content-(?:encoding|length)|transfer-encoding|link|alt-svc|report-to|nel)$/;
/** The content counts as coming from a JSON response if it contains at least this many of the response's strings. */
const MIN_SHARED_TEXTS = 2;
const MAX_COMPARED_TEXTS = 500;
const NO_CONTENT = 204;
/** The path of a request that ends the session on the server. */
const SIGN_OUT = /\b(?:log[-_]?o(?:ut|ff)|sign[-_]?out)(?:\.\w+|\/)?$/i;

type FailedRequest = Extract<BrowserFailure, { code: 'data-request-failed' }>['data'];

export class Traffic {
  /** When a watched request last started or ended. */
  lastActivityAt = performance.now();
  /** When the first request to some URL last finished. Repeated requests are polling, and do not count. */
  lastNewResponseAt = 0;
  /** The URLs whose responses the page failed to parse as JSON. */
  notJson: string[] = [];
  /** True while the page's timers are run ahead. Navigations are blocked during that time. */
  isClockAhead = false;
  private readonly watched = new WeakSet<HTTPRequest>();
  private readonly pending = new Set<HTTPRequest>();
  /** Failed requests, keyed by method, URL and body, so that a successful retry by the page clears the failure. */
  private readonly failed = new Map<string, FailedRequest & { mayBeThirdParty?: boolean }>();
  private readonly problems = new WeakMap<HTTPRequest, string>();
  private readonly jsonResponses = new Map<string, unknown>();
  private readonly dataOrigins = new Set<string>();
  private readonly finishedUrls = new Set<string>();
  private readonly succeededUrls = new Set<string>();
  /**
   * The URLs that responded with 204 to a request other than GET. An empty body is correct there, so it need not be
   * JSON.
   */
  private readonly noContentUrls = new Set<string>();
  private hasDocument = false;
  private pageSession?: CDPSession;

  constructor(
    private readonly page: Page,
    private readonly task: RenderTask,
    private readonly interrupt: (failure: BrowserFailure) => void,
  ) {}

  async start(session: CDPSession): Promise<void> {
    const { page } = this;
    // Responding fails if the page has cancelled the request, which is harmless.
    page.on('request', (request) => void this.handleRequest(request).catch(() => {}));
    page.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText;
      const problem = this.problems.get(request) ?? `the browser refused it: ${reason}`;
      if (reason !== 'net::ERR_ABORTED') this.markFinished(request, { problem });
      else if (this.pending.has(request)) this.markFinished(request, undefined);
    });
    page.on('response', (response) => {
      if (this.watched.has(response.request())) this.lastActivityAt = performance.now();
    });
    session.on('Network.webSocketCreated', ({ url }) => {
      const problem = 'WebSockets are not connected';
      if (!this.task.isIgnored(url)) this.failed.set(url, { address: withoutQuery(url), problem });
    });
    await Promise.all([session.send('Network.enable'), page.setRequestInterception(true)]);
  }

  /** The URL of a pending request, if there is one. */
  get pendingUrl(): string | undefined {
    const [request] = this.pending;
    return request && withoutQuery(request.url());
  }

  get hasFailed(): boolean {
    return this.failed.size > 0;
  }

  /** True if the server refused a request for lack of a session while the clock ran ahead. */
  get isSessionRefused(): boolean {
    return [...this.failed.values()].some(
      ({ isAhead, httpStatus }) => isAhead && (httpStatus === 401 || httpStatus === 403),
    );
  }

  /**
   * True if a request under this address has succeeded, so that the address may supply content. Numbers are not
   * compared, because they may be page numbers.
   */
  hasSucceededAt(address: string): boolean {
    const prefix = withoutPathNumbers(address);
    return [...this.succeededUrls].some(
      (url) => !this.notJson.includes(url) && withoutPathNumbers(url).startsWith(prefix),
    );
  }

  /**
   * Returns the failed request to report. A third-party script is usually an advert or analytics, so its failure is
   * reported only if the contract fails.
   */
  failureToReport(contractPasses: boolean, isOwn: (url: string) => boolean): FailedRequest | undefined {
    const unparsedUrl = this.notJson.find((url) => !this.task.isIgnored(url) && !this.noContentUrls.has(url));
    if (unparsedUrl) return { address: withoutQuery(unparsedUrl), problem: 'its answer is no JSON' };
    return [...this.failed.values()].find(
      ({ mayBeThirdParty, address }) => !(contractPasses && mayBeThirdParty && !isOwn(address)),
    );
  }

  /** Returns the URL of the JSON response that the content came from, if there is exactly one. */
  dataAddress(content: string): string | undefined {
    const sources = [...this.jsonResponses].filter(([, json]) => {
      const texts = [...new Set(textsIn(json))].slice(0, MAX_COMPARED_TEXTS);
      return texts.filter((text) => content.includes(text)).length >= MIN_SHARED_TEXTS;
    });
    return sources.length === 1 ? sources[0]![0] : undefined;
  }

  private async handleRequest(request: HTTPRequest): Promise<void> {
    const [url, type] = [request.url(), request.resourceType()];
    const isInFrame = request.frame()?.parentFrame();
    // Only the page's session can respond to a worker's request, but Puppeteer uses the session that reported it last.
    if (!isInFrame) Object.assign(request, { client: (this.pageSession ??= request.client) });
    if (!/^https?:/.test(url)) return request.continue();
    if (type === 'image') return request.respond({ contentType: 'image/gif', body: BLANK_IMAGE });
    if (BLOCKED_RESOURCE_TYPES.has(type) || isInFrame || (this.isClockAhead && request.isNavigationRequest()))
      return request.abort('aborted');
    if (request.isNavigationRequest() && !this.task.mayNavigateTo(url)) {
      this.interrupt({ code: 'browser-interrupted', data: { by: 'origin', origin: new URL(url).origin } });
      return request.abort('aborted');
    }
    // A session timeout that fires early must not end the session that the job's later pages need.
    if (
      this.isClockAhead &&
      type !== 'script' &&
      (request.method() === 'DELETE' || SIGN_OUT.test(new URL(url).pathname))
    )
      return request.respond({ contentType: 'application/json', body: '{}' });
    if (CONTENT_RESOURCE_TYPES.has(type) && !this.task.isIgnored(url)) {
      this.watched.add(request);
      this.pending.add(request);
      this.lastActivityAt = performance.now();
    }
    const isFirst = request.isNavigationRequest() && !this.hasDocument;
    this.hasDocument ||= isFirst;
    const response = isFirst ? this.task.document : await this.task.send(await requestOf(request));
    if ('problem' in response) {
      this.problems.set(request, response.problem);
      if (this.pending.has(request)) this.markFinished(request, response);
      return request.abort('failed');
    }
    const body = Buffer.from(response.body ?? []);
    const isData = (type === 'xhr' || type === 'fetch') && response.status < 300;
    if (response.status === NO_CONTENT && request.method() !== 'GET') this.noContentUrls.add(url);
    const problem = isData ? this.noteData(request, response, body.toString()) : undefined;
    const failure = response.status >= 400 ? { httpStatus: response.status } : problem ? { problem } : undefined;
    // The request is marked as finished here, because the browser emits no response event for a worker's request.
    if (this.pending.has(request)) this.markFinished(request, failure);
    await request.respond({
      status: response.status,
      headers: Object.fromEntries(Object.entries(response.headers).filter(([name]) => !DROPPED_HEADERS.test(name))),
      body: type === 'document' ? withOpenShadowRoots(body) : body,
    });
  }

  /**
   * Records a JSON response. Returns a description of the problem if JSON was expected but something else came, such as
   * a log-in page.
   */
  private noteData(request: HTTPRequest, { headers }: Response, text: string): string | undefined {
    const json: unknown = attempt(() => JSON.parse(text.replace(/^\ufeff/, '')));
    if (json !== undefined && request.method() === 'GET') this.jsonResponses.set(request.url(), json);
    if (json !== undefined) return void this.dataOrigins.add(new URL(request.url()).origin);
    const type = headers['content-type']?.[0] ?? '';
    if (/[/+]json\b(?!-)/.test(type) && /^\s*[[{]/.test(text)) return 'its JSON is malformed';
    const wantsJson = request.headers().accept?.startsWith('application/json');
    return wantsJson && /^\s*<(?:!doctype|html)/i.test(text) ? 'it brought a web page, not JSON' : undefined;
  }

  private markFinished(request: HTTPRequest, failure: Omit<FailedRequest, 'address'> | undefined): void {
    if (!this.watched.has(request)) return;
    this.pending.delete(request);
    this.lastActivityAt = performance.now();
    const url = request.url();
    if (!this.finishedUrls.has(withoutQuery(url))) this.lastNewResponseAt = this.lastActivityAt;
    this.finishedUrls.add(withoutQuery(url));
    const key = `${request.method()} ${url} ${request.postData()}`;
    // A POST from a late timer is taken for an analytics heartbeat, unless its origin has supplied data before.
    const isHeartbeat = this.isClockAhead && request.method() !== 'GET' && !this.dataOrigins.has(new URL(url).origin);
    const mayBeThirdParty = request.resourceType() === 'script' || isHeartbeat;
    // Stop tracking a failed request, so that a later event does not overwrite the first cause.
    if (failure) this.watched.delete(request);
    if (failure)
      this.failed.set(key, { address: withoutQuery(url), ...failure, mayBeThirdParty, isAhead: this.isClockAhead });
    else this.failed.delete(key);
    if (!failure) this.succeededUrls.add(url);
  }
}

async function requestOf(request: HTTPRequest): Promise<Request> {
  const body = request.hasPostData() ? (request.postData() ?? (await request.fetchPostData())) : undefined;
  return { method: request.method() as Request['method'], url: request.url(), headers: request.headers(), body };
}

/** Makes closed declarative shadow roots open. A script cannot reach a closed one, and so could not save it. */
function withOpenShadowRoots(document: Buffer): Buffer {
  const opened = document.toString('latin1').replace(/(<template\s[^<>]*?shadowrootmode=["']?)closed/gi, '$1open');
  return Buffer.from(opened, 'latin1');
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'object' && json !== null) return Object.values(json).flatMap(textsIn);
  return typeof json === 'string' && json.length > 2 ? [json] : [];
}

function withoutPathNumbers(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\d+/g, '0');
}

function withoutQuery(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}
