import { existsSync, readdirSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { Given } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import type { InputConfig } from '../core/parse/input/accept';
import { PAGE_ENDINGS, pageEndingsOf } from '../core/parse/input-formats';
import { isUrl, REDACTED, withoutSecrets } from '../core/url';
import { nameFromPage } from '../project/contracts';
import { isMissing, readStream, readUpTo, reasonOf } from '../project/files';
import { keptFileOf } from '../project/kept-page';
import { firstPageOf } from '../project/recording';
import { convert, type ConvertOptions } from './convert';
import type { Client } from './download/client';
import type { DownloadOptions, FetchOptions } from './download/options';
import type { Session } from './download/session';
import type { PageBytes } from './page-bytes';
import { type Secret, secretsInAddress, secretsInHeaders } from './secrets/find';
import { Redactor } from './secrets/redactor';
import { Variables } from './secrets/variables';

export const STANDARD_INPUT = '-';

/** A host with a port or a path, or one that can hardly be a file's name. */
const ADDRESS =
  /^(?:[\w.-]+:\d+|\[[\da-f:]+\](?::\d+)?|localhost|[\d.]{7,15}|www\.[\w.-]+|[\w.-]+\.(?:com|org|net)|\w[\w.-]*\.[a-z]{2,}(?=\/))(?:[/?#]|$)/i;

/** A kept page has a digest in its name. */
const KEPT_NAME = /-[\da-f]{12}\./;
const PAGE_ENDING = new RegExp(`\\.(?:php|aspx?|jsp|${PAGE_ENDINGS.join('|')})$`, 'i');

/** What is given takes the place of what a download, a recording or a file's name says. */
type PageOptions = DownloadOptions & FetchOptions & ConvertOptions & Omit<Given, 'now'>;

/** Reads files, standard input and URLs for one run. It keeps what it downloads until `forget`, or the end of the process. */
export class PageReader {
  /** Those of all variables, whichever site they are for. */
  private readonly secrets: Secret[];
  /** The addresses that came as arguments, into which the shell may have put a variable's value. */
  private readonly typed: Set<string | undefined>;
  private readonly redactor = new Redactor();
  private client?: Client;

  constructor(readonly options: PageOptions = {}) {
    this.secrets = new Variables(options.env).all();
    this.typed = new Set([options.url]);
  }

  /** For the downloads of one run. It has to be closed. `address` takes the place of the contract's `url`. */
  async session(contract: Contract, now: string, address?: string, cacheFolder?: string): Promise<Session> {
    this.typed.add(address);
    return (await this.loadClient()).open(contract, now, address, cacheFolder);
  }

  /** What the user says about a run's first page takes the place of what is known. */
  givenOf(known: PageBytes['given']): PageBytes['given'] {
    const { url, contentType = known.contentType, pageNumber } = this.options;
    return { url: url === undefined ? known.url : this.shown(url), contentType, pageNumber };
  }

  /** A file or standard input. Nothing says which site it is from, so it may hold any of the secrets. Throws a `Refusal`. */
  async readSaved(page: string, contract: Contract, now?: string): Promise<PageBytes> {
    const { url, contentType, pageNumber, headers = {} } = this.options;
    this.typed.add(page);
    const secrets = [...this.secrets, ...secretsInAddress(url ?? ''), ...secretsInHeaders(headers)];
    const { input } = contract.config;
    const saved = await readFileOrInput(page, input.maxBytes);
    const hasConverter = input.convert !== undefined && Object.hasOwn(this.options.converters ?? {}, input.convert);
    const bytes = hasConverter && !isOurs(page, input) ? await convert(saved, input, this.options) : saved;
    const given = { url: url && withoutSecrets(url), contentType, pageNumber };
    const read = new Redactor(contract, url, now).page(bytes, given, secrets, contract);
    return { bytes: read.bytes, given: this.givenOf(read.given), warnings: read.warnings };
  }

  /** Throws a `UserError` now for an option that the first download would refuse. */
  async checkOptions(): Promise<void> {
    await this.loadClient();
  }

  /** An address as it may be shown and stored. */
  shown(address: string): string {
    const secrets = this.secrets.filter(({ isCertain }) => isCertain || this.typed.has(address));
    return this.redactor.text(withoutSecrets(address), secrets);
  }

  forget(): void {
    this.client?.forget();
  }

  /** Only here, as TLS and zlib would slow every start. */
  private async loadClient(): Promise<Client> {
    const { Client } = await import('./download/client');
    return (this.client ??= new Client(this.options));
  }
}

/** Fixtures, recordings and kept pages hold what a converter gave. */
function isOurs(page: string, { format }: InputConfig): boolean {
  const path = localPathOf(page);
  if (!path) return false;
  const { dir, base, name, ext } = parse(path);
  if (!pageEndingsOf(format).includes(ext.slice(1).toLowerCase())) return false;
  const isExpectation = (other: string): boolean =>
    /^[.@].*\.expected\.json$/.test(other.startsWith(name) ? other.slice(name.length) : '');
  const isKept = KEPT_NAME.test(base) || existsSync(keptFileOf(path));
  return firstPageOf(path) !== undefined || isKept || readdirSync(dir).some(isExpectation);
}

async function readFileOrInput(page: string, maxBytes: number): Promise<Uint8Array> {
  try {
    return page === STANDARD_INPUT ? await readStream(process.stdin, maxBytes) : readUpTo(page, maxBytes);
  } catch (error) {
    const mayBeUrl = isMissing(error) && ADDRESS.test(page);
    throw new Refusal(finding('read-failed', { reason: reasonOf(error), mayBeUrl }));
  }
}

/** Undefined for a URL and for standard input. */
export function localPathOf(page: string): string | undefined {
  return page === STANDARD_INPUT || isUrl(page) ? undefined : resolve(page);
}

/** A name that is safe as a file's, and holds nothing secret of a URL. */
export function fileStemOf(page: string): string {
  return isUrl(page) ? nameFromUrl(page) : nameFromPage(page);
}

/** From the path's last segment, or else the host. The query is left out, and so is a secret in the path. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return 'page';
  const { hostname, pathname } = new URL(url);
  const segments = withoutSecrets(pathname)
    .replace(new RegExp(`(?:;[^;/=]*=)?${REDACTED}`, 'g'), '')
    .split('/')
    .map((segment) => unescape(segment).replace(PAGE_ENDING, ''));
  return nameFromPage(segments.findLast((segment) => segment && segment !== 'index') ?? hostname);
}
