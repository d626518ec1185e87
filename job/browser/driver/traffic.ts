// A page's requests: each is answered through the caller, and those that may bring content are watched.
import type { CDPSession, HTTPRequest, Page } from 'puppeteer-core';
import { attempt } from '../../../core/errors';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Request } from '../../../core/requests/request';
import type { Response } from '../../download/request';
import type { Order } from './types';

/** Stands for every image. A page may replace the address of one that fails. */
const BLANK_IMAGE = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
const UNNEEDED = new Set(['font', 'media', 'texttrack', 'manifest', 'ping', 'cspviolationreport', 'prefetch']);
const BRINGS_CONTENT = new Set(['document', 'xhr', 'fetch', 'script', 'eventsource']);
/** They describe the body as it was sent, or would let the browser make requests of its own. */
const DROPPED_HEADERS = /^(?:content-(?:encoding|length)|transfer-encoding|link|alt-svc|report-to|nel)$/;
/** So many of an answer's texts have to be in the content, for the content to have come from there. */
const MIN_SHARED_TEXTS = 2;
const MAX_COMPARED_TEXTS = 500;
const NO_CONTENT = 204;

type FailedRequest = Extract<BrowserFailure, { code: 'data-request-failed' }>['data'];

export class Traffic {
  /** When a watched request last started or ended. */
  lastActivity = performance.now();
  /** When a request last ended that was the first to its address, and so no poll. */
  lastNewAnswer = 0;
  /** The addresses whose answers the page could not read as JSON. */
  notJson: string[] = [];
  /** Set while the page's timers are run ahead. It then stays on its document. */
  isAhead = false;
  private readonly watched = new WeakSet<HTTPRequest>();
  private readonly pending = new Set<HTTPRequest>();
  /** By method, address and body, so that a request that the page repeats with success is no longer failed. */
  private readonly failed = new Map<string, FailedRequest & { isAside?: boolean }>();
  private readonly problems = new WeakMap<HTTPRequest, string>();
  private readonly jsonAnswers = new Map<string, unknown>();
  private readonly dataOrigins = new Set<string>();
  private readonly answered = new Set<string>();
  /** Where something was sent, and the answer rightly had no body. */
  private readonly receipts = new Set<string>();
  private hasDocument = false;
  private pageSession?: CDPSession;

  constructor(
    private readonly page: Page,
    private readonly order: Order,
    private readonly interrupt: (failure: BrowserFailure) => void,
  ) {}

  async start(session: CDPSession): Promise<void> {
    const { page } = this;
    // A request that the page has cancelled can no longer be answered.
    page.on('request', (request) => void this.answer(request).catch(() => {}));
    page.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText;
      const problem = this.problems.get(request) ?? `the browser refused it: ${reason}`;
      if (reason !== 'net::ERR_ABORTED') this.end(request, { problem });
      else if (this.pending.has(request)) this.end(request, undefined);
    });
    page.on('response', (response) => {
      if (this.watched.has(response.request())) this.lastActivity = performance.now();
    });
    session.on('Network.webSocketCreated', ({ url }) => {
      const problem = 'WebSockets are not connected';
      if (!this.order.isIgnored(url)) this.failed.set(url, { address: shown(url), problem });
    });
    await Promise.all([session.send('Network.enable'), page.setRequestInterception(true)]);
  }

  /** The address of a request that is under way. */
  get awaited(): string | undefined {
    const [request] = this.pending;
    return request && shown(request.url());
  }

  get hasFailed(): boolean {
    return this.failed.size > 0;
  }

  /** Another site's script is mostly an advert or a counter, so its failure is named only if the contract fails. */
  failure(holds: boolean, isOwn: (url: string) => boolean): FailedRequest | undefined {
    const unread = this.notJson.find((url) => !this.order.isIgnored(url) && !this.receipts.has(url));
    if (unread) return { address: shown(unread), problem: 'its answer is no JSON' };
    return [...this.failed.values()].find(({ isAside, address }) => !(holds && isAside && !isOwn(address)));
  }

  /** The one JSON request whose texts are in the content. */
  dataAddress(content: string): string | undefined {
    const sources = [...this.jsonAnswers].filter(([, json]) => {
      const texts = [...new Set(textsIn(json))].slice(0, MAX_COMPARED_TEXTS);
      return texts.filter((text) => content.includes(text)).length >= MIN_SHARED_TEXTS;
    });
    return sources.length === 1 ? sources[0]![0] : undefined;
  }

  private async answer(request: HTTPRequest): Promise<void> {
    const [url, type] = [request.url(), request.resourceType()];
    const isInFrame = request.frame()?.parentFrame();
    // Only the page's session can answer a worker's request, but puppeteer takes whichever session told of it last.
    if (!isInFrame) Object.assign(request, { client: (this.pageSession ??= request.client) });
    if (!/^https?:/.test(url)) return request.continue();
    if (type === 'image') return request.respond({ contentType: 'image/gif', body: BLANK_IMAGE });
    if (UNNEEDED.has(type) || isInFrame || (this.isAhead && request.isNavigationRequest()))
      return request.abort('aborted');
    if (request.isNavigationRequest() && !this.order.mayNavigateTo(url)) {
      this.interrupt({ code: 'browser-interrupted', data: { by: 'origin', origin: new URL(url).origin } });
      return request.abort('aborted');
    }
    if (BRINGS_CONTENT.has(type) && !this.order.isIgnored(url)) {
      this.watched.add(request);
      this.pending.add(request);
      this.lastActivity = performance.now();
    }
    const isFirst = request.isNavigationRequest() && !this.hasDocument;
    this.hasDocument ||= isFirst;
    const response = isFirst ? this.order.document : await this.order.send(await requestOf(request));
    if ('problem' in response) {
      this.problems.set(request, response.problem);
      if (this.pending.has(request)) this.end(request, response);
      return request.abort('failed');
    }
    const body = Buffer.from(response.body ?? []);
    const isData = (type === 'xhr' || type === 'fetch') && response.status < 300;
    if (response.status === NO_CONTENT && request.method() !== 'GET') this.receipts.add(url);
    const problem = isData ? this.noteData(request, response, body.toString()) : undefined;
    const failure = response.status >= 400 ? { httpStatus: response.status } : problem ? { problem } : undefined;
    // The browser tells of no response to a worker's request.
    if (this.pending.has(request)) this.end(request, failure);
    await request.respond({
      status: response.status,
      headers: Object.fromEntries(Object.entries(response.headers).filter(([name]) => !DROPPED_HEADERS.test(name))),
      body: type === 'document' ? withOpenShadowRoots(body) : body,
    });
  }

  /** Gives the problem of an answer that is not the JSON that it should be, such as a log-in page. */
  private noteData(request: HTTPRequest, { headers }: Response, text: string): string | undefined {
    const json: unknown = attempt(() => JSON.parse(text.replace(/^\ufeff/, '')));
    if (json !== undefined && request.method() === 'GET') this.jsonAnswers.set(request.url(), json);
    if (json !== undefined) return void this.dataOrigins.add(new URL(request.url()).origin);
    const type = headers['content-type']?.[0] ?? '';
    if (/[/+]json\b(?!-)/.test(type) && /^\s*[[{]/.test(text)) return 'its JSON is malformed';
    const wantsJson = request.headers().accept?.startsWith('application/json');
    return wantsJson && /^\s*<(?:!doctype|html)/i.test(text) ? 'it brought a web page, not JSON' : undefined;
  }

  private end(request: HTTPRequest, failure: Omit<FailedRequest, 'address'> | undefined): void {
    if (!this.watched.has(request)) return;
    this.pending.delete(request);
    this.lastActivity = performance.now();
    const url = request.url();
    if (!this.answered.has(shown(url))) this.lastNewAnswer = this.lastActivity;
    this.answered.add(shown(url));
    const key = `${request.method()} ${url} ${request.postData()}`;
    // What a late timer posts to another site is a counter's heartbeat, unless that site has sent data.
    const isHeartbeat = this.isAhead && request.method() !== 'GET' && !this.dataOrigins.has(new URL(url).origin);
    const isAside = request.resourceType() === 'script' || isHeartbeat;
    // The first cause is the one to name.
    if (failure) this.watched.delete(request);
    if (failure) this.failed.set(key, { address: shown(url), ...failure, isAside });
    else this.failed.delete(key);
  }
}

async function requestOf(request: HTTPRequest): Promise<Request> {
  const body = request.hasPostData() ? (request.postData() ?? (await request.fetchPostData())) : undefined;
  return { method: request.method() as Request['method'], url: request.url(), headers: request.headers(), body };
}

/** A script cannot reach a closed root that the markup declares, and so could not save it. */
function withOpenShadowRoots(document: Buffer): Buffer {
  const opened = document.toString('latin1').replace(/(<template\s[^<>]*?shadowrootmode=["']?)closed/gi, '$1open');
  return Buffer.from(opened, 'latin1');
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'object' && json !== null) return Object.values(json).flatMap(textsIn);
  return typeof json === 'string' && json.length > 2 ? [json] : [];
}

function shown(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}
