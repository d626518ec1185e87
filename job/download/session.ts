// The downloads of one contract's run: which headers go with a request, and which secrets leave its answer.
import { analyse, type Given } from '../../core/analyse';
import type { Contract, ContractFile } from '../../core/contract/contract';
import { allFields } from '../../core/contract/plan';
import { writtenOrigins } from '../../core/requests/address';
import { contractHeaders } from '../../core/requests/first';
import { linkHeaderNext } from '../../core/requests/next';
import { type Fill, type Headers, keepsHeaders, type Request } from '../../core/requests/request';
import { stepsOf } from '../../core/requests/steps';
import { withoutAnchor, withoutSecrets } from '../../core/url';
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

/** They say what kind of answer is wanted, and not who asks, so any origin may get them. */
const PUBLIC_HEADERS = new Set(['user-agent', 'accept', 'accept-language', 'accept-encoding']);

/** A request with such a header of the user's is left as it is. */
const CONDITION = /^(?:if-.*|range)$/;

/** With the secrets that the server itself gave out on the way: in cookies, and in the addresses that it redirected to. */
export type Outcome = (Download | { failure: DownloadFailure }) & { issued: Secret[] };

/** What a session knows before its first request. */
interface SessionSetup {
  contract: Contract;
  now: string;
  /** Takes the place of the contract's `url`. */
  typedAddress?: string;
  /** They take the place of a contract's. */
  userHeaders: Headers;
  variables: Variables;
  redactor: Redactor;
  conversion: ConvertOptions;
  cache?: PageCache;
  onDataRequest?: (address: string) => void;
  onClose(): void;
  /** `delay` is what the contracts ask for. */
  get(this: void, wanted: PageRequest, delay: number, signal: AbortSignal): Promise<Outcome>;
}

/** How a page will be read. */
export interface Reading {
  /** With its real variables. */
  contract: Contract;
  /** Set for a contract that is followed or checked before. */
  file?: ContractFile;
  /** The request is one of a contract's first, and has that contract's headers. */
  isStart: boolean;
  isBefore?: boolean;
  /** Where a redirect may lead. */
  origins?: ReadonlySet<string>;
  pageNumber?: number;
  /** Takes the place of the server's. */
  contentType?: string;
}

/** A first request, whose headers the later ones to its origin take over. */
interface Start {
  url: string;
  headers: Headers;
  userHeaders: Headers;
}

/** A page, and the way to those that its `next.click` button has turned to. */
interface Got {
  page: PageBytes;
  turned: ((reading: Reading) => Promise<PageBytes>)[];
}

/** All of its requests share cookies and secrets, those of `before` included. */
export class Session {
  private readonly stop = new AbortController();
  /** A download that failed stays here, so that it is not made again. */
  private readonly started = new Map<string, Promise<Got>>();
  /** Those that are still to be asked for, of the latest page. */
  private turned: Got['turned'] = [];
  private underWay = 0;
  /** By origin, with the latest last. */
  private readonly starts = new Map<string, Start>();
  /** By value: beside the variables, what requests have held, and what the server issued for a start or a form. */
  private readonly secrets = new Map<string, Secret>();
  /** Where the starts ended. They count as the contracts' own sites. */
  private readonly reached = new Set<string>();
  private readonly followed = new WeakMap<Contract, { origins: string[]; headers: Headers }>();

  constructor(private readonly setup: SessionSetup) {
    this.keep(secretsInHeaders(setup.userHeaders));
  }

  /** Notes the secrets that it fills in. */
  readonly fill: Fill = (text, rule, encode) => this.setup.variables.fill(text, rule, encode);

  /** Rejects with a `Refusal` if the page cannot be had. */
  async get(request: Request, reading: Reading): Promise<PageBytes> {
    if (this.turned[0] && reading.contract.config.next?.click && reading.pageNumber! > 1)
      return this.turned.shift()!(reading);
    const { page, turned } = await this.download(request, reading);
    this.turned = [...turned];
    return page;
  }

  private async download(written: Request, reading: Reading): Promise<Got> {
    const { contract, origins, isStart } = reading;
    const secretInputs = written.inputs?.filter(({ isSecret }) => isSecret) ?? [];
    this.keep(secretInputs.flatMap(({ name, value }) => secretsInValue(name, value)));
    const { headers, isEntrusted } = isStart ? this.start(written, reading) : this.further(written, reading);
    const request = { ...written, headers };
    const cache = this.cacheFor(request, contract);
    const drawing = this.drawingFor(reading);
    const wanted = {
      request,
      origins,
      input: contract.config.input,
      publicHeaders: this.publicOf(headers),
      cache,
      drawing,
    };
    const key = downloadKeyOf(wanted) + contract.sha256;
    const known = this.started.get(key);
    if (known) return known;
    const delay = Math.max(...[this.setup.contract, contract].map(({ config }) => config.request.delay ?? 0));
    this.underWay++;
    const page = this.setup
      .get(wanted, delay, this.stop.signal)
      .finally(() => this.underWay--)
      .then(async (outcome): Promise<Got> => ({
        page: await this.pageOf(outcome, wanted, reading, isEntrusted),
        turned: (('turned' in outcome && outcome.turned) || []).map(
          (further) => (own) => this.pageOf({ ...outcome, ...further }, wanted, own, isEntrusted),
        ),
      }));
    this.started.set(key, page);
    return page.then((got) => (this.started.delete(key), got));
  }

  /** Starts on a page that will be wanted, if there is room for another request. Its failure is for `get` to report. */
  prepare(request: Request, reading: Reading): void {
    if (this.underWay < MAX_REQUESTS_AT_ONCE) this.download(request, reading).catch(() => {});
  }

  /** Ends what is still under way. After a run that `isWhole`, the cache keeps only that run's pages. */
  close(isWhole: boolean): void {
    this.stop.abort();
    this.setup.onClose();
    if (isWhole) this.setup.cache?.prune();
  }

  private drawingFor({ contract, pageNumber }: Reading): Drawing | undefined {
    if (!contract.config.request.browser) return undefined;
    const { now } = this.setup;
    const steps = stepsOf(contract.config, { now, fill: this.fill });
    for (const step of steps)
      if (step.kind === 'fill' && /passw/i.test(step.selector)) this.keep(secretsInValue('password', step.value));
    return { contract, steps, now, pageNumber };
  }

  /** An entry is named by a digest of its request, from which a short secret could be guessed. */
  private cacheFor({ method, url, headers }: Request, { config }: Contract): PageCache | undefined {
    const { cache, variables, userHeaders } = this.setup;
    if (!cache || method !== 'GET' || Object.keys(headers).some((name) => CONDITION.test(name))) return undefined;
    const { authorization = '' } = headers;
    const sent = [variables.secrets, secretsInAddress(url), secretsInHeaders({ ...userHeaders, authorization })].flat();
    const hasSecretField = allFields(config.fields).some((field) => field.kind === 'value' && field.isSecret);
    return hasSecretField || sent.some(({ isCertain }) => !isCertain) ? undefined : cache;
  }

  private get allSecrets(): Secret[] {
    return [...this.setup.variables.secrets, ...this.secrets.values()];
  }

  private keep(secrets: readonly Secret[]): void {
    for (const secret of secrets) if (!this.secrets.has(secret.value)) this.secrets.set(secret.value, secret);
  }

  private start(request: Request, { isBefore }: Reading): { headers: Headers; isEntrusted: boolean } {
    const { contract, now, typedAddress, userHeaders: all } = this.setup;
    const url = httpUrl(request.url);
    const authorization = basicCredentials(url);
    const headers: Headers = {
      ...(authorization && { authorization }),
      ...checkedHeaders(request.headers, ' of "request"'),
    };
    this.keep([...secretsInAddress(request.url), ...secretsInWritten(headers)]);
    // The user's headers are for the job's own site, and a log-in may be at another.
    const ownSites = (): string[] =>
      typedAddress ? [httpUrl(typedAddress).href] : writtenOrigins(contract.config, now);
    const isOwn = !isBefore || ownSites().some((site) => keepsHeaders(site, request.url));
    const userHeaders = isOwn ? all : this.publicOf(all);
    const { 'content-type': _, ...withoutType } = headers;
    this.starts.delete(url.origin);
    this.starts.set(url.origin, {
      url: request.url,
      headers: request.body === undefined ? headers : withoutType,
      userHeaders,
    });
    return { headers: { ...headers, ...userHeaders }, isEntrusted: true };
  }

  /** Headers stay with the origin that they were written for. */
  private further(request: Request, { contract, file }: Reading): { headers: Headers; isEntrusted: boolean } {
    const starts = [...this.starts.values()];
    const home = starts.findLast((start) => keepsHeaders(start.url, request.url));
    const written = file && this.writtenFor(contract);
    const isOwn = written?.origins[0]
      ? written.origins.some((origin) => keepsHeaders(origin, request.url))
      : home !== undefined;
    const own = isOwn ? written?.headers : undefined;
    if (!home && !isOwn) this.checkDestination(request, contract);
    const { 'content-type': type, ...fromPage } = request.headers;
    const inherited = home?.headers ?? this.publicOf(starts.at(-1)?.headers ?? {});
    const userHeaders = home?.userHeaders ?? this.publicOf(this.setup.userHeaders);
    return {
      headers: { ...fromPage, ...inherited, ...own, ...userHeaders, ...(type && { 'content-type': type }) },
      isEntrusted: home !== undefined || Object.keys(own ?? {}).length > 0 || request.inputs !== undefined,
    };
  }

  private writtenFor(contract: Contract): { origins: string[]; headers: Headers } {
    if (!this.followed.has(contract)) {
      const { now } = this.setup;
      const headers = checkedHeaders(contractHeaders(contract.config, { now, fill: this.fill }), ' of "request"');
      this.keep(secretsInWritten(headers));
      this.followed.set(contract, { origins: writtenOrigins(contract.config, now), headers });
    }
    return this.followed.get(contract)!;
  }

  /** A redirect or a form's action may name any origin, but a secret goes only to one that the user has named. */
  private checkDestination({ url, inputs = [] }: Request, contract: Contract): void {
    const secrets = inputs[0] ? this.allSecrets : [];
    const holdsSecret = inputs.some(
      ({ value, isSecret }) =>
        isSecret ||
        secrets.some((secret) => value.includes(secret.value) || value.includes(encodeURIComponent(secret.value))),
    );
    const named = [contract, this.setup.contract].flatMap(({ config }) => config.origins);
    if (!holdsSecret || named.some((origin) => keepsHeaders(origin, url))) return;
    const origin = this.setup.redactor.text(new URL(url).origin, secrets);
    throw new DownloadFailure('other-origin', { via: 'secret', origin });
  }

  private publicOf(headers: Headers): Headers {
    const secrets = [
      ...this.setup.variables.secrets,
      ...[...this.secrets.values()].filter(({ isCertain }) => isCertain),
    ];
    const isPublic = ([name, value]: [string, string]): boolean =>
      PUBLIC_HEADERS.has(name) && !secrets.some((secret) => value.includes(secret.value));
    return Object.fromEntries(Object.entries(headers).filter(isPublic));
  }

  /** Throws the outcome's failure. Another site has a secret only if it cannot be chance, or if it was in the link. */
  private async pageOf(
    outcome: Outcome,
    { request, cache, drawing }: PageRequest,
    reading: Reading,
    isEntrusted: boolean,
  ): Promise<PageBytes> {
    const { redactor, conversion, now } = this.setup;
    const { contract, pageNumber, isStart, isBefore } = reading;
    const requested = request.url;
    const hasSecrets = isEntrusted || this.reached.has(new URL(requested).origin);
    const isKnown = ({ isCertain, value }: Secret): boolean =>
      hasSecrets || isCertain || requested.includes(`=${value}`);
    const hidden = secretsInAddress(requested).filter(({ value }) => redactor.hasHidden(value));
    const secrets = [...this.allSecrets.filter(isKnown), ...hidden, ...outcome.issued];
    if ('failure' in outcome) throw redactor.failure(outcome.failure, secrets, contract);
    const { url } = outcome;
    const { origin } = new URL(url);
    // Of many addresses or pages, each may bring a new cookie. A log-in is the first at its site, or a form.
    if (isBefore || (isStart ? !this.reached.has(origin) : request.inputs && (pageNumber ?? 1) === 1))
      this.keep(outcome.issued);
    if (isStart) this.reached.add(origin);
    const bytes = await convert(outcome.bytes, contract.config.input, conversion);
    const given = { url: addressOf(url, drawing), contentType: reading.contentType ?? outcome.contentType, pageNumber };
    const read = secretsInFields(bytes, contract, { ...given, now });
    this.keep(read);
    secrets.push(...read);
    const nextLink = contract.config.next?.header && linkHeaderNext(outcome.link, url);
    const page = redactor.page(bytes, given, secrets, contract);
    const { validity, dataAddress } = outcome;
    if (dataAddress && isStart && !isBefore) this.setup.onDataRequest?.(redactor.text(addressOf(dataAddress), secrets));
    // A list's last page may gain a Link header and keep its ETag.
    if (cache && validity && !(contract.config.next?.header && !nextLink)) {
      const headers = Object.values(validity.headers).flat().join('\n');
      // No secret can be looked for in what a converter reads.
      const isClean =
        secrets.length === 0 || (page.bytes === outcome.bytes && redactor.text(headers, secrets) === headers);
      if (isClean && withoutSecrets(outcome.link ?? '') === (outcome.link ?? '')) cache.keep(validity, outcome.bytes);
    }
    return {
      ...page,
      requestedUrl: redactor.text(addressOf(requested, drawing), secrets),
      nextLink: nextLink && redactor.text(addressOf(nextLink), secrets),
      original: { bytes, url, nextLink },
    };
  }
}

/** What a contract or its variables spell out in a header is public, unless it can only be a credential. */
function secretsInWritten(headers: Headers): Secret[] {
  const written = Object.values(headers).join('\n');
  return secretsInHeaders(headers).filter(({ value, isCertain }) => isCertain || !written.includes(value));
}

/** The values of the fields with `secret: true`, as the result has them and as the page writes them. */
function secretsInFields(bytes: Uint8Array, contract: Contract, given: Given): Secret[] {
  const fields = allFields(contract.config.fields).filter((field) => field.kind === 'value' && field.isSecret);
  if (fields.length === 0) return [];
  const { trace = [] } = analyse(bytes, contract, given);
  return trace.flatMap((field) => {
    if (field.kind !== 'value' || !fields.some(({ name }) => name === field.name)) return [];
    // A token that a pattern cuts out of a script is secret, and the rest of that script is not.
    const texts = field.items.flatMap(({ value, text }) => {
      const read = typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
      if (read === undefined) return value === null ? [] : [text];
      return text.includes(read) ? [read] : [read, text];
    });
    return texts.flatMap((text) => secretsInValue(field.name, text.trim()));
  });
}

function addressOf(url: string, drawing?: Drawing): string {
  return withoutSecrets(withoutAnchor(new URL(url).href, drawing !== undefined));
}
