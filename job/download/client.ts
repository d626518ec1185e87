// A polite client for all the jobs of a run: it paces its requests, keeps cookies, and downloads no page twice.
import { randomUUID } from 'node:crypto';
import { allLinked, type Contract, hasLinks, usesBrowser } from '../../core/contract/contract';
import { hasAddressList, hasPreparation } from '../../core/contract/pages';
import { literalTexts } from '../../core/contract/request-plan';
import { isWithin } from '../../core/contract/rule-path';
import { attempt, UserError } from '../../core/errors';
import type { Headers } from '../../core/requests/request';
import type { Profile } from '../browser/driver/types';
import { SharedBrowser } from '../browser/fetcher';
import { converterFor, type ConvertOptions } from '../convert';
import { DownloadFailure } from '../page-bytes';
import { cookieSecrets, secretsInAddress, secretsInHeaders } from '../secrets/find';
import { Redactor } from '../secrets/redactor';
import { Variables } from '../secrets/variables';
import { Cookies } from './cookies';
import { type Download, download, downloadKeyOf, type PageRequest } from './download';
import { fetcherFor, pageFetcherFor } from './fetchers';
import { networkSettings } from './network-settings';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, type DownloadOptions, type FetchOptions } from './options';
import { type Asker, Origins } from './origins';
import { PageCache } from './page-cache';
import { PageStore } from './page-store';
import { proxyFor } from './proxy';
import { checkedHeaders, type Fetcher } from './request';
import { type Outcome, Session } from './session';

const MAX_RETRIES = 10;
const MAX_DELAY_SECONDS = 3600;
const MAX_TIMEOUT_SECONDS = 86_400;

/** Who a server takes the client for. */
interface Visitor {
  id: string;
  cookies: Cookies;
  /** Its requests change what the server answers next, so it is given no page of another visitor's. */
  isStateful: boolean;
  /** What the browser stores for it, from its first drawn page until its session ends. */
  profile?: Promise<Profile>;
}

export class Client {
  private memory = new Memory();
  private readonly origins = new Origins();
  private readonly visitors = new Map<string, Visitor>();
  private readonly browser = new SharedBrowser();
  private readonly headers: Headers;
  private readonly fetch: Fetcher;

  /** Throws a `UserError` for wrong options. */
  constructor(private readonly options: DownloadOptions & FetchOptions & ConvertOptions) {
    checkLimits(options);
    this.headers = checkedHeaders(options.headers ?? {});
    this.fetch = fetcherFor(options);
  }

  /** Throws a `UserError` if a variable or a converter is missing, before anything is requested. */
  open(contract: Contract, now: string, typedAddress?: string, cacheFolder?: string): Session {
    const variables = new Variables(this.options.env);
    // The shell may have put a variable's value into an argument.
    variables.noteIn([typedAddress, ...Object.values(this.headers)].join(' '));
    const contracts = [contract, ...allLinked(contract).map((file) => file.contract)];
    const before = contracts.flatMap((each) => each.before ?? []).map((file) => file.contract.sha256);
    for (const each of contracts) {
      converterFor(each.config.input, this.options);
      const usesUrl = each === contract ? typedAddress === undefined : before.includes(each.sha256);
      const texts = literalTexts(each.config).filter(({ rule }) => usesUrl || !isWithin(rule, 'url'));
      for (const { value, rule } of texts) variables.fill(value, rule);
    }
    const isStateful =
      usesBrowser(contract) || contracts.some(({ config }) => hasPreparation(config) || config.next?.submit);
    const isAlone = isStateful || (typedAddress === undefined && hasAddressList(contract.config));
    let visitor: Visitor | undefined = isAlone ? { id: randomUUID(), cookies: new Cookies(), isStateful } : undefined;
    return new Session({
      contract,
      now,
      typedAddress,
      userHeaders: this.headers,
      variables,
      redactor: new Redactor(contract, typedAddress, now),
      conversion: this.options,
      onDataRequest: this.options.onDataRequest,
      onClose: () => void visitor?.profile?.then((profile) => profile.close()).catch(() => {}),
      cache: cacheFolder === undefined || isStateful ? undefined : new PageCache(cacheFolder, now, hasLinks(contract)),
      get: (wanted, delay, signal) =>
        this.get(wanted, (visitor ??= this.visitorFor(wanted)), { delay: this.options.delay ?? delay, signal }),
    });
  }

  /** Also the downloads that are under way. */
  forget(): void {
    this.memory.store.clear();
    this.memory = new Memory();
    this.browser.release();
  }

  /** A server may keep a search in its session, so contracts that start differently share no cookies. */
  private visitorFor({ request: { url, headers, body } }: PageRequest): Visitor {
    const id = JSON.stringify([url, headers, body]);
    if (!this.visitors.has(id)) this.visitors.set(id, { id, cookies: new Cookies(), isStateful: false });
    return this.visitors.get(id)!;
  }

  private async get(wanted: PageRequest, visitor: Visitor, asker: Asker): Promise<Outcome> {
    const { cookies, isStateful } = visitor;
    // After a form or a log-in, the server may answer an earlier request differently.
    if (isStateful && wanted.request.inputs) visitor.id = randomUUID();
    // A page that came without cookies is the same for every contract.
    const isShared = (): boolean => cookies.isEmpty && !isStateful;
    const shared = downloadKeyOf(wanted);
    const own = shared + visitor.id;
    const currentKey = (): string => (isShared() ? shared : own);
    while (this.memory.underWay.has(currentKey())) await this.memory.underWay.get(currentKey());
    const { store, underWay, timedOut } = this.memory;
    if (isShared()) store.alias(own, shared);
    const key = currentKey();
    const known = store.get(own) ?? timedOut.get(key);
    if (known) return known;
    const downloading = this.download(wanted, visitor, asker).then((outcome) => {
      if ('failure' in outcome) {
        if (outcome.failure.code === 'timeout') timedOut.set(key, outcome);
      } else if (store === this.memory.store) {
        store.set(own, outcome);
        if (isShared()) store.alias(shared, own);
      }
      return outcome;
    });
    // Whoever waits for a download that fails or is aborted then makes its own.
    const end = (): void => void underWay.delete(key);
    underWay.set(key, downloading.then(end, end));
    return downloading;
  }

  private async download(wanted: PageRequest, visitor: Visitor, asker: Asker): Promise<Outcome> {
    const { cookies } = visitor;
    const { drawing, publicHeaders } = wanted;
    const start = wanted.request.url;
    const { proxyAuthorization: authorization } = networkSettings();
    const issued = [
      ...secretsInAddress(attempt(() => proxyFor(new URL(start)))?.href ?? ''),
      ...secretsInHeaders(authorization ? { authorization } : {}),
    ];
    const keyOf = (url: string): string => downloadKeyOf({ ...wanted, request: { ...wanted.request, url } });
    const withCookies = cookies.around(wanted.cache?.around(this.fetch, keyOf) ?? this.fetch, (name, value) =>
      issued.push(...cookieSecrets(name, value, start)),
    );
    const getDocument: Fetcher = (request, limits) => {
      if (request.url !== start) issued.push(...secretsInAddress(request.url));
      return withCookies(request, limits);
    };
    // A page's own requests may get cookies and tokens too, which it may then show.
    const send: Fetcher = (request, limits) => {
      const { authorization = '' } = request.headers;
      issued.push(...secretsInHeaders({ authorization }));
      return this.fetch(request, limits);
    };
    const allIssued = (): Outcome['issued'] => [
      ...issued,
      ...(drawing ? cookies.all() : []).flatMap(({ name, value }) => cookieSecrets(name, value, start)),
    ];
    try {
      asker.signal.throwIfAborted();
      // The browser's start does not count towards the page's timeout.
      const profile = drawing && (await (visitor.profile ??= this.browser.openProfile()));
      const fetch = pageFetcherFor(getDocument, send, profile && { drawing, profile, cookies, start, publicHeaders });
      return { ...(await download(fetch, wanted, this.options, this.origins, asker)), issued: allIssued() };
    } catch (error) {
      if (error instanceof DownloadFailure) return { failure: error as DownloadFailure, issued: allIssued() };
      throw error;
    }
  }
}

/** What the jobs of a run share of their downloads. */
class Memory {
  readonly store = new PageStore<Download & Pick<Outcome, 'issued'>>();
  readonly underWay = new Map<string, Promise<void>>();
  readonly timedOut = new Map<string, Outcome>();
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
