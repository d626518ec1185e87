// A polite client for one run: it paces its requests, keeps cookies, and downloads no page twice.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { allFollowed, type Contract } from '../../core/contract/contract';
import { attempt, UserError } from '../../core/errors';
import { type Headers, keepsHeaders, type Request } from '../../core/requests/request';
import { withoutSecrets } from '../../core/url';
import type { WantedPage } from '../../crawl/crawl';
import { DownloadFailure, type PageBytes } from '../page-bytes';
import { Redactor } from '../secrets/redactor';
import { cookieSecrets, type Secret, secretsInAddress, secretsInHeaders } from '../secrets/find';
import { Variables } from '../secrets/variables';
import { Cookies } from './cookies';
import { type Download, download, httpUrl, type Pace, type PageRequest } from './download';
import { fetchOverHttp } from './http';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';
import { PageStore } from './page-store';
import { proxyFor } from './proxy';
import { basicCredentials, type Fetcher } from './request';

const MAX_REQUESTS_AT_ONCE = 2;
const MAX_RETRIES = 10;
const MAX_DELAY_SECONDS = 3600;
const MAX_TIMEOUT_SECONDS = 86_400;
/** They say what kind of answer is wanted, and not who asks, so any origin may get them. */
const PUBLIC_HEADERS = new Set(['user-agent', 'accept', 'accept-language', 'accept-encoding']);

/** With the secrets that the server itself gave out on the way: in cookies, and in the addresses that it redirected to. */
type Outcome = (Download | { failure: DownloadFailure }) & { issued: Secret[] };

/** What a session knows before its first request. */
interface SessionStart {
  contract: Contract;
  /** The first page's, without the user's own headers. */
  request: Request;
  /** The user's, which take the place of a contract's. */
  userHeaders: Headers;
  /** By the path of each followed contract. */
  followedHeaders: ReadonlyMap<string, Headers>;
  variables: Variables;
  redactor: Redactor;
  /** `delay` is what the contracts ask for. */
  get(this: void, wanted: PageRequest, delay: number, signal: AbortSignal): Promise<Outcome>;
}

/** How a page will be read. `contentType` takes the place of the server's. */
type Reading = Pick<WantedPage, 'contract' | 'pageNumber'> & { origins?: ReadonlySet<string>; contentType?: string };

/** The downloads of one contract, from its first address on. They share cookies and secrets. */
export class Session {
  private readonly stop = new AbortController();
  /** A download that failed stays here, so that it is not made again. */
  private readonly started = new Map<string, Promise<PageBytes>>();
  private underWay = 0;
  /** What the user gave for this contract, and what the server issued with the first page. */
  private readonly secrets: Secret[];
  /** Where the first request ended. It counts as the contract's own site. */
  private firstOrigin?: string;

  constructor(private readonly start: SessionStart) {
    const { request, userHeaders, followedHeaders, variables } = start;
    this.secrets = [
      ...variables.secrets,
      ...secretsInAddress(request.url),
      ...[request.headers, userHeaders, ...followedHeaders.values()].flatMap(secretsInHeaders),
    ];
  }

  first({ pageNumber = 1, contentType }: Omit<Reading, 'contract'> = {}): Promise<PageBytes> {
    const { request, userHeaders, contract } = this.start;
    return this.get(
      { ...request, headers: { ...request.headers, ...userHeaders } },
      { contract, pageNumber, contentType },
      true,
    );
  }

  /** Headers stay with the origin that they were written for. */
  linked(wanted: WantedPage): Promise<PageBytes> {
    const { request: first, userHeaders, followedHeaders, redactor } = this.start;
    const url = redactor.restore(wanted.address);
    const isHome = keepsHeaders(first.url, url);
    const written = wanted.contract.config.url;
    const isOwn = written === undefined ? isHome : keepsHeaders(written, url);
    const { 'content-type': _, ...withoutType } = first.headers;
    const inherited = first.body === undefined ? first.headers : withoutType;
    const own = isOwn && wanted.file ? followedHeaders.get(wanted.file.path) : undefined;
    const headers = isHome
      ? { ...inherited, ...own, ...userHeaders }
      : { ...this.publicOf(inherited), ...own, ...this.publicOf(userHeaders) };
    const isEntrusted = isHome || Object.keys(own ?? {}).length > 0;
    return this.get({ method: 'GET', url, headers }, wanted, isEntrusted);
  }

  /** Starts on a page that will be wanted, if there is room for another request. */
  prepare(wanted: WantedPage): void {
    if (this.underWay < MAX_REQUESTS_AT_ONCE) void this.linked(wanted);
  }

  /** Ends what is still under way. */
  close(): void {
    this.stop.abort();
  }

  private publicOf(headers: Headers): Headers {
    const isPublic = ([name, value]: [string, string]): boolean =>
      PUBLIC_HEADERS.has(name) && !this.start.variables.secrets.some((secret) => value.includes(secret.value));
    return Object.fromEntries(Object.entries(headers).filter(isPublic));
  }

  private get(request: Request, reading: Reading, isEntrusted: boolean): Promise<PageBytes> {
    const { contract, origins } = reading;
    const wanted = { request, origins, input: contract.config.input, publicHeaders: this.publicOf(request.headers) };
    const key = requestKeyOf(wanted) + contract.sha256;
    const known = this.started.get(key);
    if (known) return known;
    const delay = Math.max(...[this.start.contract, contract].map(({ config }) => config.request.delay ?? 0));
    this.underWay++;
    const page = this.start
      .get(wanted, delay, this.stop.signal)
      .finally(() => this.underWay--)
      .then((outcome) => this.redacted(outcome, request.url, reading, isEntrusted));
    this.started.set(key, page);
    page.then(
      () => this.started.delete(key),
      () => {},
    );
    return page;
  }

  /** Throws the outcome's failure. Another site has a secret only if it cannot be chance, or if it was in the link. */
  private redacted(
    outcome: Outcome,
    requested: string,
    { contract, pageNumber, contentType }: Reading,
    isEntrusted: boolean,
  ): PageBytes {
    const { redactor } = this.start;
    const hasSecrets = isEntrusted || new URL(requested).origin === this.firstOrigin;
    const isKnown = ({ isCertain, value }: Secret): boolean =>
      hasSecrets || isCertain || requested.includes(`=${value}`);
    const restored = secretsInAddress(requested).filter(({ value }) => redactor.hasHidden(value));
    const secrets = [...this.secrets.filter(isKnown), ...restored, ...outcome.issued];
    if ('failure' in outcome) throw redactor.failure(outcome.failure, secrets, contract);
    if (this.firstOrigin === undefined) {
      this.firstOrigin = new URL(outcome.url).origin;
      this.secrets.push(...outcome.issued);
    }
    const given = { url: addressOf(outcome.url), contentType: contentType ?? outcome.contentType, pageNumber };
    const page = redactor.page(outcome.bytes, given, secrets, contract);
    return { ...page, requestedUrl: redactor.text(addressOf(requested), secrets) };
  }
}

export class Client {
  private readonly store = new PageStore<Download & Pick<Outcome, 'issued'>>();
  /** By host: when the last request started, and until when it has asked to be left alone. */
  private readonly hosts = new Map<string, { last: number; pausedUntil: number }>();
  private readonly cookies = new Map<string, Cookies>();
  private readonly headers: Headers;

  /** Throws a `UserError` for wrong options. */
  constructor(
    private readonly options: DownloadOptions,
    private readonly fetch: Fetcher = fetchOverHttp,
  ) {
    checkLimits(options);
    this.headers = checkedHeaders(options.headers ?? {});
  }

  /** Throws a `UserError` if a variable has no value, before anything is requested. */
  open(page: string, contract: Contract, now?: string): Session {
    const variables = new Variables(this.options.env);
    const isOwnUrl = page === contract.config.url;
    // The shell may have put a variable's value into an argument.
    variables.noteIn([isOwnUrl ? '' : page, ...Object.values(this.headers)].join(' '));
    const request = firstRequest(
      isOwnUrl ? variables.fill(page, 'url', encodeURIComponent) : page,
      contract,
      variables,
    );
    const followedHeaders = new Map(
      allFollowed(contract).map((file) => [file.path, headersOf(file.contract, variables)]),
    );
    // A server may keep a search in its session, so contracts that start differently share no cookies.
    const visitor = JSON.stringify(request);
    if (!this.cookies.has(visitor)) this.cookies.set(visitor, new Cookies());
    const cookies = this.cookies.get(visitor)!;
    return new Session({
      contract,
      request,
      userHeaders: this.headers,
      followedHeaders,
      variables,
      redactor: new Redactor(contract, page, now),
      get: (wanted, delay, signal) => this.get(wanted, { visitor, cookies }, this.options.delay ?? delay, signal),
    });
  }

  forget(): void {
    this.store.clear();
  }

  private async get(
    wanted: PageRequest,
    { visitor, cookies }: { visitor: string; cookies: Cookies },
    delay: number,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { store } = this;
    // A page that came without cookies is the same for every contract.
    const [shared, own] = [requestKeyOf(wanted), requestKeyOf(wanted) + visitor];
    if (cookies.isEmpty) store.alias(own, shared);
    const known = store.get(own);
    if (known) return known;
    const start = wanted.request.url;
    const issued = secretsInAddress(attempt(() => proxyFor(new URL(start)))?.href ?? '');
    const withCookies = cookies.around(this.fetch, (name, value) => issued.push(...cookieSecrets(name, value, start)));
    const fetch: Fetcher = (request, limits) => {
      if (request.url !== start) issued.push(...secretsInAddress(request.url));
      return withCookies(request, limits);
    };
    try {
      const page = {
        ...(await download(fetch, wanted, this.options, this.paceOf(start, delay, signal), signal)),
        issued,
      };
      store.set(own, page);
      if (cookies.isEmpty) store.alias(shared, own);
      return page;
    } catch (error) {
      if (error instanceof DownloadFailure) return { failure: error as DownloadFailure, issued };
      throw error;
    }
  }

  private paceOf(address: string, delay: number, signal: AbortSignal): Pace {
    const { hostname } = new URL(address);
    const host = this.hosts.get(hostname) ?? { last: -Infinity, pausedUntil: 0 };
    this.hosts.set(hostname, host);
    const waitMs = (): number => Math.max(host.last + delay * 1000, host.pausedUntil) - performance.now();
    return {
      async turn() {
        // Another request may take the turn, or bring a pause, in the meantime.
        while (waitMs() > 0) await sleep(Math.ceil(waitMs()), undefined, { signal });
        host.last = performance.now();
      },
      pause: (seconds) => void (host.pausedUntil = Math.max(host.pausedUntil, performance.now() + seconds * 1000)),
    };
  }
}

function firstRequest(url: string, contract: Contract, variables: Variables): Request {
  const authorization = basicCredentials(httpUrl(url));
  const headers = { ...(authorization && { authorization }), ...headersOf(contract, variables) };
  const { form } = contract.config.request;
  if (!form) return { method: 'GET', url, headers };
  const pairs = Object.entries(form).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, variables.fill(value, `request.form.${name}`)]),
  );
  const body = new URLSearchParams(pairs).toString();
  return { method: 'POST', url, headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers }, body };
}

function headersOf({ config }: Contract, variables: Variables): Headers {
  const filled = Object.entries(config.request.headers).map(([name, value]) => [
    name,
    variables.fill(value, `request.headers.${name}`),
  ]);
  return checkedHeaders(Object.fromEntries(filled) as Headers, ' of "request"');
}

function withoutFragment(url: string): string {
  return new URL(url).href.split('#', 1)[0]!;
}

function addressOf(url: string): string {
  return withoutSecrets(withoutFragment(url));
}

function requestKeyOf({ request, input }: PageRequest): string {
  return JSON.stringify([withoutFragment(request.url), request.headers, request.body, input.format, input.maxBytes]);
}

function checkLimits({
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
function checkedHeaders(headers: Record<string, string>, owner = ''): Record<string, string> {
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
