// The downloads of one contract's run. A session decides which headers go with each request, and which secrets are
// redacted from each response.
import { analyse, type CheckContext } from '../../core/analyse';
import type { Contract, ContractFile } from '../../core/contract/contract';
import { allFields } from '../../core/contract/plan';
import { declaredOrigins } from '../../core/requests/address';
import { contractHeaders } from '../../core/requests/first';
import { linkHeaderNext } from '../../core/requests/next';
import { type FillSecrets, type Headers, maySendHeadersTo, type Request } from '../../core/requests/request';
import { stepsOf } from '../../core/requests/steps';
import { withoutFragment, withoutSecrets } from '../../core/url';
import type { Drawing } from '../browser/fetcher';
import { convert, type ConvertOptions } from '../convert';
import { DownloadFailure, type PageBytes } from '../page-bytes';
import { type Secret, secretsInAddress, secretsInHeaders, secretsInValue } from '../secrets/find';
import type { Redactor } from '../secrets/redactor';
import type { Variables } from '../secrets/variables';
import { type Download, downloadKeyOf, httpUrl, type PageRequest } from './download';
import { MAX_REQUESTS_AT_ONCE } from './origins';
import type { PageCache } from './page-cache';
import { basicCredentials, checkedHeaders } from './request';

/** These headers describe the wanted response and carry no credentials, so any origin may get them. */
const PUBLIC_HEADERS = new Set(['user-agent', 'accept', 'accept-language', 'accept-encoding']);

/** If the user sets one of these headers, the request bypasses the page cache. */
const CONDITIONAL_HEADER = /^(?:if-.*|range)$/;

/**
 * A download or its failure. `issued` lists the secrets seen during the download: in cookies, redirect URLs, proxy
 * credentials and the Authorization headers of a page's own requests.
 */
export type DownloadOutcome = (Download | { failure: DownloadFailure }) & { issued: Secret[] };

/** What a session knows before its first request. */
interface SessionSetup {
  contract: Contract;
  now: string;
  /** Overrides the contract's `url`. */
  typedAddress?: string;
  /** The headers from the command line or the library's options. They override a contract's headers. */
  userHeaders: Headers;
  variables: Variables;
  redactor: Redactor;
  conversion: ConvertOptions;
  cache?: PageCache;
  onDataRequest?: (address: string) => void;
  onClose(): void;
  /** Downloads a page. `delay` is the `request.delay` of the contracts. */
  get(this: void, wanted: PageRequest, delay: number, signal: AbortSignal): Promise<DownloadOutcome>;
}

/** How a page will be read once it is downloaded. */
export interface ReadOptions {
  /** The contract, with the real values of its variables. */
  contract: Contract;
  /** Set for a contract under `follow` or `before`. */
  file?: ContractFile;
  /** True for a request to one of a contract's own addresses. Such a request already has the contract's headers. */
  isStart: boolean;
  isBefore?: boolean;
  /** The origins that a redirect may lead to. */
  origins?: ReadonlySet<string>;
  pageNumber?: number;
  /** Overrides the server's content type. */
  contentType?: string;
}

/** A request to a contract's own address. Later requests to the same origin inherit its headers. */
interface StartRequest {
  url: string;
  headers: Headers;
  userHeaders: Headers;
}

/** A page, and a function for each further page that its `next.click` button led to. */
interface FetchedPages {
  page: PageBytes;
  clickedPages: ((readOptions: ReadOptions) => Promise<PageBytes>)[];
}

/** All the requests of a session share cookies and secrets, including the requests of `before` contracts. */
export class Session {
  private readonly abortController = new AbortController();
  /** The downloads in progress. A failed download stays here, so that it is not repeated. */
  private readonly started = new Map<string, Promise<FetchedPages>>();
  /** The pages that the latest `next.click` rendered, and that the crawl has not requested yet. */
  private clickedPages: FetchedPages['clickedPages'] = [];
  private inFlight = 0;
  /**
   * For each origin, the latest request to one of a contract's own addresses. The most recently used origin is last.
   */
  private readonly starts = new Map<string, StartRequest>();
  /**
   * The secrets that do not come from variables, keyed by value: those that we sent in requests or read in secret
   * fields, and those that a server issued at a likely log-in.
   */
  private readonly secrets = new Map<string, Secret>();
  /** The origins at which first requests ended after redirects. They count as the contracts' own sites. */
  private readonly reachedOrigins = new Set<string>();
  private readonly followed = new WeakMap<Contract, { origins: string[]; headers: Headers }>();

  constructor(private readonly setup: SessionSetup) {
    this.addSecrets(secretsInHeaders(setup.userHeaders));
  }

  /** Fills in `${NAME}`, and records each value as a secret. */
  readonly fill: FillSecrets = (text, rule, encode) => this.setup.variables.fill(text, rule, encode);

  /** Rejects with a `Refusal` if the download fails. */
  async get(request: Request, readOptions: ReadOptions): Promise<PageBytes> {
    if (this.clickedPages[0] && readOptions.contract.config.next?.click && readOptions.pageNumber! > 1)
      return this.clickedPages.shift()!(readOptions);
    const { page, clickedPages } = await this.download(request, readOptions);
    this.clickedPages = [...clickedPages];
    return page;
  }

  private async download(written: Request, readOptions: ReadOptions): Promise<FetchedPages> {
    const { contract, origins, isStart } = readOptions;
    const secretInputs = written.inputs?.filter(({ isSecret }) => isSecret) ?? [];
    this.addSecrets(secretInputs.flatMap(({ name, value }) => secretsInValue(name, value)));
    const { headers, mayHaveSentSecrets } = isStart
      ? this.startRequest(written, readOptions)
      : this.headersForLink(written, readOptions);
    const request = { ...written, headers };
    const cache = this.cacheFor(request, contract);
    const drawing = this.browserOptionsFor(readOptions);
    const wanted = {
      request,
      origins,
      input: contract.config.input,
      publicHeaders: this.publicHeadersOf(headers),
      cache,
      drawing,
    };
    const key = downloadKeyOf(wanted) + contract.sha256;
    const known = this.started.get(key);
    if (known) return known;
    const delay = Math.max(...[this.setup.contract, contract].map(({ config }) => config.request.delay ?? 0));
    this.inFlight++;
    const page = this.setup
      .get(wanted, delay, this.abortController.signal)
      .finally(() => this.inFlight--)
      .then(async (outcome): Promise<FetchedPages> => ({
        page: await this.pageOf(outcome, wanted, readOptions, mayHaveSentSecrets),
        clickedPages: (('clickedPages' in outcome && outcome.clickedPages) || []).map(
          (clickedPage) => (own) => this.pageOf({ ...outcome, ...clickedPage }, wanted, own, mayHaveSentSecrets),
        ),
      }));
    this.started.set(key, page);
    return page.then((got) => (this.started.delete(key), got));
  }

  /** Prefetches a page if the concurrency limit allows. A failure is reported later, by `get`. */
  prefetch(request: Request, readOptions: ReadOptions): void {
    if (this.inFlight < MAX_REQUESTS_AT_ONCE) this.download(request, readOptions).catch(() => {});
  }

  /** Aborts pending downloads. If the run was complete (`isComplete`), the cache drops the pages that it did not use. */
  close(isComplete: boolean): void {
    this.abortController.abort();
    this.setup.onClose();
    if (isComplete) this.setup.cache?.prune();
  }

  private browserOptionsFor({ contract, pageNumber }: ReadOptions): Drawing | undefined {
    if (!contract.config.request.browser) return undefined;
    const { now } = this.setup;
    const steps = stepsOf(contract.config, { now, fill: this.fill });
    for (const step of steps)
      if (step.kind === 'fill' && /passw/i.test(step.selector)) this.addSecrets(secretsInValue('password', step.value));
    return { contract, steps, now, pageNumber };
  }

  /**
   * Returns the cache, or undefined if this request must bypass it. A request with a short secret is not cached,
   * because cache files are named by a hash of the request, from which the secret could be brute-forced.
   */
  private cacheFor({ method, url, headers }: Request, { config }: Contract): PageCache | undefined {
    const { cache, variables, userHeaders } = this.setup;
    if (!cache || method !== 'GET' || Object.keys(headers).some((name) => CONDITIONAL_HEADER.test(name)))
      return undefined;
    const { authorization = '' } = headers;
    const sent = [variables.secrets, secretsInAddress(url), secretsInHeaders({ ...userHeaders, authorization })].flat();
    const hasSecretField = allFields(config.fields).some((field) => field.kind === 'value' && field.isSecret);
    return hasSecretField || sent.some(({ isCertain }) => !isCertain) ? undefined : cache;
  }

  private get allSecrets(): Secret[] {
    return [...this.setup.variables.secrets, ...this.secrets.values()];
  }

  private addSecrets(secrets: readonly Secret[]): void {
    for (const secret of secrets) if (!this.secrets.has(secret.value)) this.secrets.set(secret.value, secret);
  }

  private startRequest(request: Request, { isBefore }: ReadOptions): { headers: Headers; mayHaveSentSecrets: boolean } {
    const { contract, now, typedAddress, userHeaders: all } = this.setup;
    const url = httpUrl(request.url);
    const authorization = basicCredentials(url);
    const headers: Headers = {
      ...(authorization && { authorization }),
      ...checkedHeaders(request.headers, ' of "request"'),
    };
    this.addSecrets([...secretsInAddress(request.url), ...secretsInContractHeaders(headers)]);
    // The user's headers are for the job's own site, and a log-in may be on another site.
    const ownSites = (): string[] =>
      typedAddress ? [httpUrl(typedAddress).href] : declaredOrigins(contract.config, now);
    const isOwn = !isBefore || ownSites().some((site) => maySendHeadersTo(site, request.url));
    const userHeaders = isOwn ? all : this.publicHeadersOf(all);
    const { 'content-type': _, ...withoutType } = headers;
    this.starts.delete(url.origin);
    this.starts.set(url.origin, {
      url: request.url,
      headers: request.body === undefined ? headers : withoutType,
      userHeaders,
    });
    return { headers: { ...headers, ...userHeaders }, mayHaveSentSecrets: true };
  }

  /** Returns the headers for a request that a page led to. Headers go only to the origin that they were written for. */
  private headersForLink(
    request: Request,
    { contract, file }: ReadOptions,
  ): { headers: Headers; mayHaveSentSecrets: boolean } {
    const starts = [...this.starts.values()];
    const sameSiteStart = starts.findLast((start) => maySendHeadersTo(start.url, request.url));
    const written = file && this.originsAndHeadersOf(contract);
    const isOwn = written?.origins[0]
      ? written.origins.some((origin) => maySendHeadersTo(origin, request.url))
      : sameSiteStart !== undefined;
    const own = isOwn ? written?.headers : undefined;
    if (!sameSiteStart && !isOwn) this.checkDestination(request, contract);
    const { 'content-type': type, ...fromPage } = request.headers;
    const inherited = sameSiteStart?.headers ?? this.publicHeadersOf(starts.at(-1)?.headers ?? {});
    const userHeaders = sameSiteStart?.userHeaders ?? this.publicHeadersOf(this.setup.userHeaders);
    return {
      headers: { ...fromPage, ...inherited, ...own, ...userHeaders, ...(type && { 'content-type': type }) },
      mayHaveSentSecrets:
        sameSiteStart !== undefined || Object.keys(own ?? {}).length > 0 || request.inputs !== undefined,
    };
  }

  private originsAndHeadersOf(contract: Contract): { origins: string[]; headers: Headers } {
    if (!this.followed.has(contract)) {
      const { now } = this.setup;
      const headers = checkedHeaders(contractHeaders(contract.config, { now, fill: this.fill }), ' of "request"');
      this.addSecrets(secretsInContractHeaders(headers));
      this.followed.set(contract, { origins: declaredOrigins(contract.config, now), headers });
    }
    return this.followed.get(contract)!;
  }

  /**
   * Throws if a form would send a secret to an origin that the user has not named. A redirect or a form's action can
   * point anywhere.
   */
  private checkDestination({ url, inputs = [] }: Request, contract: Contract): void {
    const secrets = inputs[0] ? this.allSecrets : [];
    const holdsSecret = inputs.some(
      ({ value, isSecret }) =>
        isSecret ||
        secrets.some((secret) => value.includes(secret.value) || value.includes(encodeURIComponent(secret.value))),
    );
    const named = [contract, this.setup.contract].flatMap(({ config }) => config.origins);
    if (!holdsSecret || named.some((origin) => maySendHeadersTo(origin, url))) return;
    const origin = this.setup.redactor.redactText(new URL(url).origin, secrets);
    throw new DownloadFailure('other-origin', { via: 'secret', origin });
  }

  private publicHeadersOf(headers: Headers): Headers {
    const secrets = [
      ...this.setup.variables.secrets,
      ...[...this.secrets.values()].filter(({ isCertain }) => isCertain),
    ];
    const isPublic = ([name, value]: [string, string]): boolean =>
      PUBLIC_HEADERS.has(name) && !secrets.some((secret) => value.includes(secret.value));
    return Object.fromEntries(Object.entries(headers).filter(isPublic));
  }

  /**
   * Converts, redacts and caches a downloaded page, or throws the outcome's failure. If the site was not sent our
   * secrets, a match may be a coincidence. A secret is then redacted only if it is too long to match by chance, or if
   * it was in the requested URL.
   */
  private async pageOf(
    outcome: DownloadOutcome,
    { request, cache, drawing }: PageRequest,
    readOptions: ReadOptions,
    mayHaveSentSecrets: boolean,
  ): Promise<PageBytes> {
    const { redactor, conversion, now } = this.setup;
    const { contract, pageNumber, isStart, isBefore } = readOptions;
    const requested = request.url;
    const hasSecrets = mayHaveSentSecrets || this.reachedOrigins.has(new URL(requested).origin);
    const shouldRedact = ({ isCertain, value }: Secret): boolean =>
      hasSecrets || isCertain || requested.includes(`=${value}`);
    const hidden = secretsInAddress(requested).filter(({ value }) => redactor.hasRedacted(value));
    const secrets = [...this.allSecrets.filter(shouldRedact), ...hidden, ...outcome.issued];
    if ('failure' in outcome) throw redactor.redactFailure(outcome.failure, secrets, contract);
    const { url } = outcome;
    const { origin } = new URL(url);
    // Remember issued secrets only from a likely log-in: the first request to a site, or a form. Otherwise every page
    // could add a new cookie to the list.
    if (isBefore || (isStart ? !this.reachedOrigins.has(origin) : request.inputs && (pageNumber ?? 1) === 1))
      this.addSecrets(outcome.issued);
    if (isStart) this.reachedOrigins.add(origin);
    const bytes = await convert(outcome.bytes, contract.config.input, conversion);
    const checkContext = {
      url: addressOf(url, drawing),
      contentType: readOptions.contentType ?? outcome.contentType,
      pageNumber,
    };
    const read = secretsInFields(bytes, contract, { ...checkContext, now });
    this.addSecrets(read);
    secrets.push(...read);
    const nextLink = contract.config.next?.header && linkHeaderNext(outcome.link, url);
    const page = redactor.redactPage(bytes, checkContext, secrets, contract);
    const { cacheMetadata, dataAddress } = outcome;
    if (dataAddress && isStart && !isBefore)
      this.setup.onDataRequest?.(redactor.redactText(addressOf(dataAddress), secrets));
    // The last page of a list is not cached, because it may gain a Link header without changing its ETag.
    if (cache && cacheMetadata && !(contract.config.next?.header && !nextLink)) {
      const headers = Object.values(cacheMetadata.headers).flat().join('\n');
      // If there are secrets, a converter's input is never cached, because we cannot search it for them.
      const isClean =
        secrets.length === 0 || (page.bytes === outcome.bytes && redactor.redactText(headers, secrets) === headers);
      if (isClean && withoutSecrets(outcome.link ?? '') === (outcome.link ?? ''))
        cache.store(cacheMetadata, outcome.bytes);
    }
    return {
      ...page,
      requestedUrl: redactor.redactText(addressOf(requested, drawing), secrets),
      nextLink: nextLink && redactor.redactText(addressOf(nextLink), secrets),
      original: { bytes, url, nextLink },
    };
  }
}

/**
 * Returns the secrets in a contract's own headers. A value that appears literally in a header counts as a secret only
 * if it is certainly a credential.
 */
function secretsInContractHeaders(headers: Headers): Secret[] {
  const written = Object.values(headers).join('\n');
  return secretsInHeaders(headers).filter(({ value, isCertain }) => isCertain || !written.includes(value));
}

/** Returns the values of the fields with `secret: true`, both as extracted and as written in the page. */
function secretsInFields(bytes: Uint8Array, contract: Contract, checkContext: CheckContext): Secret[] {
  const fields = allFields(contract.config.fields).filter((field) => field.kind === 'value' && field.isSecret);
  if (fields.length === 0) return [];
  const { trace = [] } = analyse(bytes, contract, checkContext);
  return trace.flatMap((field) => {
    if (field.kind !== 'value' || !fields.some(({ name }) => name === field.name)) return [];
    // If a pattern extracts a token from a script, only the token is secret, and not the whole script.
    const texts = field.items.flatMap(({ value, text }) => {
      const read = typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
      if (read === undefined) return value === null ? [] : [text];
      return text.includes(read) ? [read] : [read, text];
    });
    return texts.flatMap((text) => secretsInValue(field.name, text.trim()));
  });
}

function addressOf(url: string, drawing?: Drawing): string {
  return withoutSecrets(withoutFragment(new URL(url).href, drawing !== undefined));
}
