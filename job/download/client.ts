// A polite client for one run: it paces its requests, keeps cookies, and downloads no page twice.
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allFollowed, type Contract } from '../../core/contract/contract';
import { UserError } from '../../core/errors';
import type { WantedPage } from '../../project/crawl';
import { IS_WINDOWS, reasonOf } from '../../project/files';
import { DownloadFailure, type PageBytes } from '../page-bytes';
import type { Secrets } from '../secrets';
import { basicAuthorization, Cookies, download, httpUrl, keepsHeaders, type Pace, type PageRequest } from './download';
import type { Headers } from './exchange';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions } from './options';

const MAX_BYTES_IN_MEMORY = 4_000_000;
const MAX_REQUESTS_AT_ONCE = 2;
const MAX_RETRIES = 10;
const MAX_DELAY_SECONDS = 3600;
const MAX_TIMEOUT_SECONDS = 86_400;

/** What a session knows before its first request. */
interface SessionStart {
  contract: Contract;
  /** The first page's, without the user's own headers. */
  request: PageRequest;
  /** The user's, which take the place of a contract's. */
  userHeaders: Headers;
  /** By the path of each followed contract. */
  followedHeaders: ReadonlyMap<string, Headers>;
  secrets: Secrets;
  /** `delay` is what the contracts ask for. */
  get(this: void, request: PageRequest, delay: number, signal: AbortSignal): Promise<PageBytes>;
}

/** The downloads of one contract, from its first address on. They share cookies. */
export class Session {
  private readonly stop = new AbortController();
  /** A download that failed stays here, so that it is not made again. */
  private readonly started = new Map<string, Promise<PageBytes>>();
  private underWay = 0;

  constructor(private readonly start: SessionStart) {}

  first(): Promise<PageBytes> {
    const { request, userHeaders, contract } = this.start;
    return this.get({ ...request, headers: { ...request.headers, ...userHeaders } }, contract);
  }

  linked(wanted: WantedPage): Promise<PageBytes> {
    return this.get(this.requestFor(wanted), wanted.contract);
  }

  /** Starts on a page that will be wanted, if there is room for another request. */
  prepare(wanted: WantedPage): void {
    if (this.underWay < MAX_REQUESTS_AT_ONCE) void this.linked(wanted);
  }

  /** Ends what is still under way. */
  close(): void {
    this.stop.abort();
  }

  /** Headers stay with the origin that they were written for. */
  private requestFor({ address, contract: { config }, file, origins }: WantedPage): PageRequest {
    const { request: first, userHeaders, followedHeaders, secrets } = this.start;
    const target = new URL(address);
    const isHome = keepsHeaders(new URL(first.address), target);
    const isOwn = config.url === undefined ? isHome : keepsHeaders(new URL(config.url), target);
    const headers = {
      ...(isHome && first.headers),
      ...(isOwn && file && followedHeaders.get(file.path)),
      ...(isHome && userHeaders),
    };
    return { address: secrets.restore(address), input: config.input, headers, cookies: first.cookies, origins };
  }

  private get(request: PageRequest, contract: Contract): Promise<PageBytes> {
    const key = requestKeyOf(request);
    const known = this.started.get(key);
    if (known) return known;
    const delay = Math.max(...[this.start.contract, contract].map(({ config }) => config.request.delay ?? 0));
    this.underWay++;
    const page = this.start.get(request, delay, this.stop.signal).finally(() => this.underWay--);
    this.started.set(key, page);
    page.then(
      () => this.started.delete(key),
      () => {},
    );
    return page;
  }
}

export class Client {
  private readonly store = new PageStore();
  /** By host: when the last request started, and until when it has asked to be left alone. */
  private readonly hosts = new Map<string, { last: number; pausedUntil: number }>();
  private readonly cookies = new Map<string, Cookies>();
  private readonly headers: Headers;

  /** Throws a `UserError` for wrong options. */
  constructor(
    private readonly options: DownloadOptions,
    private readonly secrets: Secrets,
  ) {
    checkLimits(options);
    this.headers = checkedHeaders(options.headers ?? {});
  }

  /** Throws a `UserError` if a variable has no value, before anything is requested. */
  open(page: string, contract: Contract): Session {
    const { secrets } = this;
    const { url, input, request } = contract.config;
    const address = page === url ? secrets.fill(url, 'url', encodeURIComponent) : page;
    const headers = { ...basicAuthorization(httpUrl(address)), ...this.headersOf(contract) };
    const followedHeaders = new Map(allFollowed(contract).map((file) => [file.path, this.headersOf(file.contract)]));
    const form = request.form && this.encoded(request.form);
    // A server may keep a search in its session, so contracts that start differently share no cookies.
    const visitor = JSON.stringify([address, headers, form]);
    const cookies = this.cookies.get(visitor) ?? new Cookies();
    this.cookies.set(visitor, cookies);
    return new Session({
      contract,
      request: { address, input, headers, form, cookies },
      userHeaders: this.headers,
      followedHeaders,
      secrets,
      get: (wanted, delay, signal) => this.get(wanted, visitor, this.options.delay ?? delay, signal),
    });
  }

  forget(): void {
    this.store.clear();
  }

  private async get(wanted: PageRequest, visitor: string, delay: number, signal: AbortSignal): Promise<PageBytes> {
    const { secrets, store } = this;
    // A page that came without cookies is the same for every contract.
    const [shared, own] = [requestKeyOf(wanted), requestKeyOf(wanted) + visitor];
    if (wanted.cookies.isEmpty) store.alias(own, shared);
    const known = store.get(own);
    if (known) return known;
    try {
      const { bytes, given, warnings } = await download(
        wanted,
        this.options,
        this.paceOf(wanted, delay, signal),
        signal,
      );
      const { origin } = new URL(given.url!);
      const contentType = given.contentType && secrets.hideIn(given.contentType);
      const page = {
        bytes: secrets.hide(bytes, origin),
        given: { url: secrets.hideIn(given.url!, origin), contentType },
        warnings,
      };
      store.set(own, page);
      if (wanted.cookies.isEmpty) store.alias(shared, own);
      return page;
    } catch (error) {
      if (!(error instanceof DownloadFailure)) throw error;
      const { finding, details } = error;
      throw new DownloadFailure(finding.code, secrets.hideIn(finding.message), {
        ...details,
        body: details.body && secrets.hide(details.body),
      });
    }
  }

  private paceOf({ address }: PageRequest, delay: number, signal: AbortSignal): Pace {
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

  private headersOf({ config }: Contract): Headers {
    const filled = Object.entries(config.request.headers).map(([name, value]) => [
      name,
      this.secrets.fill(value, `request.headers.${name}`),
    ]);
    return checkedHeaders(Object.fromEntries(filled) as Headers, ' of "request"');
  }

  private encoded(form: Record<string, string | string[]>): string {
    const pairs = Object.entries(form).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, this.secrets.fill(value, `request.form.${name}`)]),
    );
    return new URLSearchParams(pairs).toString();
  }
}

function requestKeyOf({ address, headers, form, input }: PageRequest): string {
  return JSON.stringify([new URL(address).href.split('#', 1)[0], headers, form, input.format, input.maxBytes]);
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

type StoredPage = Omit<PageBytes, 'bytes'> & { bytes: Uint8Array | { start: number; length: number } };

/** What a run has downloaded. Past the first few pages it is in a file without a name, which even a kill leaves no trace of. */
class PageStore {
  private readonly pages = new Map<string, StoredPage>();
  private inMemory = 0;
  private file?: number;

  get(key: string): PageBytes | undefined {
    const page = this.pages.get(key);
    if (!page || !('start' in page.bytes)) return page as PageBytes | undefined;
    const bytes = Buffer.allocUnsafe(page.bytes.length);
    readSync(this.file!, bytes, 0, bytes.length, page.bytes.start);
    return { ...page, bytes };
  }

  set(key: string, page: PageBytes): void {
    const { length } = page.bytes;
    const fits = this.pages.size === 0 || this.inMemory + length <= MAX_BYTES_IN_MEMORY;
    if (fits) this.inMemory += length;
    this.pages.set(key, fits ? page : { ...page, bytes: { start: this.append(page.bytes), length } });
  }

  /** Gives the page under `known`, if there is one, a second key. */
  alias(key: string, known: string): void {
    if (this.pages.has(known)) this.pages.set(key, this.pages.get(known)!);
  }

  clear(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
    this.inMemory = 0;
    this.pages.clear();
  }

  /** Gives where the bytes start. */
  private append(bytes: Uint8Array): number {
    try {
      if (this.file === undefined) {
        const path = join(tmpdir(), `html-contract-${randomUUID()}`);
        this.file = openSync(path, 'ax+', 0o600);
        unlinkSync(path);
      }
      const start = fstatSync(this.file).size;
      writeFileSync(this.file, bytes);
      return start;
    } catch (error) {
      throw new UserError(
        `Cannot keep the run's pages in ${tmpdir()}: ${reasonOf(error)}. Name another folder in ${IS_WINDOWS ? 'TEMP' : 'TMPDIR'}.`,
      );
    }
  }
}
