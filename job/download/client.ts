// The download client that all the jobs of a run share. It paces requests, keeps cookies, and downloads no page twice.
import { randomUUID } from 'node:crypto';
import { allLinkedContracts, type Contract, hasLinks, usesBrowser } from '../../core/contract/contract';
import { hasUrlList, hasPreliminaryRequest } from '../../core/contract/pages';
import { literalTexts } from '../../core/contract/request-plan';
import { isWithinRule } from '../../core/contract/rule-path';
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
import { type Requester, OriginLimiters } from './origins';
import { PageCache } from './page-cache';
import { PageStore } from './page-store';
import { proxyFor } from './proxy';
import { checkedHeaders, type Fetcher } from './request';
import { type DownloadOutcome, Session } from './session';

const MAX_RETRIES = 10;
const MAX_DELAY_SECONDS = 3600;
const MAX_TIMEOUT_SECONDS = 86_400;

/** One identity as a server sees it: a set of cookies and, with a browser, a profile. */
interface Visitor {
  id: string;
  cookies: Cookies;
  /** True if this visitor's requests change the server's later responses, so it cannot reuse other visitors' pages. */
  isStateful: boolean;
  /** The visitor's browser profile. It is opened for the first rendered page, and closed with the session. */
  profile?: Promise<Profile>;
}

export class Client {
  private downloads = new SharedDownloads();
  private readonly origins = new OriginLimiters();
  private readonly visitors = new Map<string, Visitor>();
  private readonly browser = new SharedBrowser();
  private readonly headers: Headers;
  private readonly fetch: Fetcher;

  /** Throws a `UserError` if the options are invalid. */
  constructor(private readonly options: DownloadOptions & FetchOptions & ConvertOptions) {
    checkLimits(options);
    this.headers = checkedHeaders(options.headers ?? {});
    this.fetch = fetcherFor(options);
  }

  /**
   * Opens a session for one contract's run. Throws a `UserError`, before any request, if a variable or converter is
   * missing.
   */
  open(contract: Contract, now: string, typedAddress?: string, cacheFolder?: string): Session {
    const variables = new Variables(this.options.env);
    // The shell may have expanded a secret variable into an argument, so those values must be redacted too.
    variables.addSecretsFoundIn([typedAddress, ...Object.values(this.headers)].join(' '));
    const contracts = [contract, ...allLinkedContracts(contract).map((file) => file.contract)];
    const before = contracts.flatMap((each) => each.before ?? []).map((file) => file.contract.sha256);
    for (const each of contracts) {
      converterFor(each.config.input, this.options);
      const usesUrl = each === contract ? typedAddress === undefined : before.includes(each.sha256);
      const texts = literalTexts(each.config).filter(({ rule }) => usesUrl || !isWithinRule(rule, 'url'));
      for (const { value, rule } of texts) variables.fill(value, rule);
    }
    const isStateful =
      usesBrowser(contract) || contracts.some(({ config }) => hasPreliminaryRequest(config) || config.next?.submit);
    const needsOwnVisitor = isStateful || (typedAddress === undefined && hasUrlList(contract.config));
    let visitor: Visitor | undefined = needsOwnVisitor
      ? { id: randomUUID(), cookies: new Cookies(), isStateful }
      : undefined;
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

  /** Discards all downloaded pages, forgets the downloads in progress, and releases the browser. */
  reset(): void {
    this.downloads.store.clear();
    this.downloads = new SharedDownloads();
    this.browser.release();
  }

  /** Contracts with different first requests share no cookies, because a server may store a search in its session. */
  private visitorFor({ request: { url, headers, body } }: PageRequest): Visitor {
    const id = JSON.stringify([url, headers, body]);
    if (!this.visitors.has(id)) this.visitors.set(id, { id, cookies: new Cookies(), isStateful: false });
    return this.visitors.get(id)!;
  }

  private async get(wanted: PageRequest, visitor: Visitor, requester: Requester): Promise<DownloadOutcome> {
    const { cookies, isStateful } = visitor;
    // After a form or a log-in, the server may respond differently to the same request. A new ID prevents reuse.
    if (isStateful && wanted.request.inputs) visitor.id = randomUUID();
    // A page that was downloaded without cookies is the same for every contract.
    const isShared = (): boolean => cookies.isEmpty && !isStateful;
    const sharedKey = downloadKeyOf(wanted);
    const ownKey = sharedKey + visitor.id;
    const currentKey = (): string => (isShared() ? sharedKey : ownKey);
    while (this.downloads.inFlight.has(currentKey())) await this.downloads.inFlight.get(currentKey());
    const { store, inFlight, timedOut } = this.downloads;
    if (isShared()) store.alias(ownKey, sharedKey);
    const key = currentKey();
    const known = store.get(ownKey) ?? timedOut.get(key);
    if (known) return known;
    const downloading = this.download(wanted, visitor, requester).then((outcome) => {
      if ('failure' in outcome) {
        if (outcome.failure.code === 'timeout') timedOut.set(key, outcome);
      } else if (store === this.downloads.store) {
        store.set(ownKey, outcome);
        if (isShared()) store.alias(sharedKey, ownKey);
      }
      return outcome;
    });
    // If this download fails or is aborted, any job that was waiting for it starts its own download.
    const end = (): void => void inFlight.delete(key);
    inFlight.set(key, downloading.then(end, end));
    return downloading;
  }

  private async download(wanted: PageRequest, visitor: Visitor, requester: Requester): Promise<DownloadOutcome> {
    const { cookies } = visitor;
    const { drawing, publicHeaders } = wanted;
    const start = wanted.request.url;
    const { proxyAuthorization: authorization } = networkSettings();
    const issuedSecrets = [
      ...secretsInAddress(attempt(() => proxyFor(new URL(start)))?.href ?? ''),
      ...secretsInHeaders(authorization ? { authorization } : {}),
    ];
    const keyOf = (url: string): string => downloadKeyOf({ ...wanted, request: { ...wanted.request, url } });
    const withCookies = cookies.wrap(wanted.cache?.wrap(this.fetch, keyOf) ?? this.fetch, (name, value) =>
      issuedSecrets.push(...cookieSecrets(name, value, start)),
    );
    const getDocument: Fetcher = (request, limits) => {
      if (request.url !== start) issuedSecrets.push(...secretsInAddress(request.url));
      return withCookies(request, limits);
    };
    // A page's own requests may carry tokens that the page then displays, so those are collected as secrets too.
    const send: Fetcher = (request, limits) => {
      const { authorization = '' } = request.headers;
      issuedSecrets.push(...secretsInHeaders({ authorization }));
      return this.fetch(request, limits);
    };
    const allIssued = (): DownloadOutcome['issued'] => [
      ...issuedSecrets,
      ...(drawing ? cookies.all() : []).flatMap(({ name, value }) => cookieSecrets(name, value, start)),
    ];
    try {
      requester.signal.throwIfAborted();
      // The browser's start does not count towards the page's timeout.
      const profile = drawing && (await (visitor.profile ??= this.browser.openProfile()));
      const fetch = pageFetcherFor(getDocument, send, profile && { drawing, profile, cookies, start, publicHeaders });
      return { ...(await download(fetch, wanted, this.options, this.origins, requester)), issued: allIssued() };
    } catch (error) {
      if (error instanceof DownloadFailure) return { failure: error as DownloadFailure, issued: allIssued() };
      throw error;
    }
  }
}

/** The downloads that the jobs of a run share: finished, in progress and timed out. */
class SharedDownloads {
  readonly store = new PageStore<Download & Pick<DownloadOutcome, 'issued'>>();
  readonly inFlight = new Map<string, Promise<void>>();
  readonly timedOut = new Map<string, DownloadOutcome>();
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
