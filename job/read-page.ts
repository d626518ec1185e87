// Reads a PAGE argument (a file, standard input or a URL), and derives file names from it.
import { existsSync, readdirSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { CheckContext } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import type { InputConfig } from '../core/parse/input/accept';
import { PAGE_EXTENSIONS, pageExtensionsOf } from '../core/parse/input-formats';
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

/** Matches an argument that looks like a URL without its scheme, such as `localhost:3000` or `example.org/news`. */
const SCHEMELESS_URL =
  /^(?:[\w.-]+:\d+|\[[\da-f:]+\](?::\d+)?|localhost|[\d.]{7,15}|www\.[\w.-]+|[\w.-]+\.(?:com|org|net)|\w[\w.-]*\.[a-z]{2,}(?=\/))(?:[/?#]|$)/i;

/** Matches the hash in the name of a page that was saved after a failure. */
const KEPT_NAME = /-[\da-f]{12}\./;
const PAGE_EXTENSION = new RegExp(`\\.(?:php|aspx?|jsp|${PAGE_EXTENSIONS.join('|')})$`, 'i');

/** The user's options. They override what a download, a recording or a file name says about the page. */
type PageOptions = DownloadOptions & FetchOptions & ConvertOptions & Omit<CheckContext, 'now'>;

/** Reads files, standard input and URLs for one run. Downloads are cached until `clearDownloads` is called. */
export class PageReader {
  /** The secrets in all the `--env` variables, whichever site they are for. */
  private readonly secrets: Secret[];
  /** The addresses that were passed as arguments. The shell may have expanded a secret into them. */
  private readonly argumentAddresses: Set<string | undefined>;
  private readonly redactor = new Redactor();
  private client?: Client;

  constructor(readonly options: PageOptions = {}) {
    this.secrets = new Variables(options.env).allSecrets();
    this.argumentAddresses = new Set([options.url]);
  }

  /**
   * Opens the download session for one contract's run. The caller must close it. `address` overrides the contract's
   * `url`.
   */
  async session(contract: Contract, now: string, address?: string, cacheFolder?: string): Promise<Session> {
    this.argumentAddresses.add(address);
    return (await this.loadClient()).open(contract, now, address, cacheFolder);
  }

  /** Applies the user's options for a run's first page, which override what is known about the page. */
  withPageOptions(known: PageBytes['checkContext']): PageBytes['checkContext'] {
    const { url, contentType = known.contentType, pageNumber } = this.options;
    return { url: url === undefined ? known.url : this.redactAddress(url), contentType, pageNumber };
  }

  /**
   * Reads a file or standard input. Its site is unknown, so every secret is redacted from it. Throws a `Refusal` on
   * failure.
   */
  async readSaved(page: string, contract: Contract, now?: string): Promise<PageBytes> {
    const { url, contentType, pageNumber, headers = {} } = this.options;
    this.argumentAddresses.add(page);
    const secrets = [...this.secrets, ...secretsInAddress(url ?? ''), ...secretsInHeaders(headers)];
    const { input } = contract.config;
    const saved = await readFileOrInput(page, input.maxBytes);
    const hasConverter = input.convert !== undefined && Object.hasOwn(this.options.converters ?? {}, input.convert);
    const bytes = hasConverter && !isAlreadyConverted(page, input) ? await convert(saved, input, this.options) : saved;
    const checkContext = { url: url && withoutSecrets(url), contentType, pageNumber };
    const read = new Redactor(contract, url, now).redactPage(bytes, checkContext, secrets, contract);
    return { bytes: read.bytes, checkContext: this.withPageOptions(read.checkContext), warnings: read.warnings };
  }

  /** Validates the download options early. Throws the `UserError` that the first download would throw. */
  async checkOptions(): Promise<void> {
    await this.loadClient();
  }

  /** Returns an address with its secrets redacted, for output and storage. */
  redactAddress(address: string): string {
    const secrets = this.secrets.filter(({ isCertain }) => isCertain || this.argumentAddresses.has(address));
    return this.redactor.redactText(withoutSecrets(address), secrets);
  }

  clearDownloads(): void {
    this.client?.reset();
  }

  /** The client is loaded lazily, because TLS and zlib would slow down every start. */
  private async loadClient(): Promise<Client> {
    const { Client } = await import('./download/client');
    return (this.client ??= new Client(this.options));
  }
}

/** True for a fixture, a recorded page or a saved failed page. These files contain a converter's output already. */
function isAlreadyConverted(page: string, { format }: InputConfig): boolean {
  const path = localPathOf(page);
  if (!path) return false;
  const { dir, base, name, ext } = parse(path);
  if (!pageExtensionsOf(format).includes(ext.slice(1).toLowerCase())) return false;
  const isExpectation = (other: string): boolean =>
    /^[.@].*\.expected\.json$/.test(other.startsWith(name) ? other.slice(name.length) : '');
  const isKept = KEPT_NAME.test(base) || existsSync(keptFileOf(path));
  return firstPageOf(path) !== undefined || isKept || readdirSync(dir).some(isExpectation);
}

async function readFileOrInput(page: string, maxBytes: number): Promise<Uint8Array> {
  try {
    return page === STANDARD_INPUT ? await readStream(process.stdin, maxBytes) : readUpTo(page, maxBytes);
  } catch (error) {
    const mayBeUrl = isMissing(error) && SCHEMELESS_URL.test(page);
    throw new Refusal(finding('read-failed', { reason: reasonOf(error), mayBeUrl }));
  }
}

/** Returns the absolute path of a PAGE argument, or undefined for a URL and for standard input. */
export function localPathOf(page: string): string | undefined {
  return page === STANDARD_INPUT || isUrl(page) ? undefined : resolve(page);
}

/** Returns a safe file name for a page, without any secret from its URL. */
export function fileStemOf(page: string): string {
  return isUrl(page) ? nameFromUrl(page) : nameFromPage(page);
}

/** Derives a name from the last path segment, or else the host. The query and any secret in the path are left out. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return 'page';
  const { hostname, pathname } = new URL(url);
  const segments = withoutSecrets(pathname)
    .replace(new RegExp(`(?:;[^;/=]*=)?${REDACTED}`, 'g'), '')
    .split('/')
    .map((segment) => unescape(segment).replace(PAGE_EXTENSION, ''));
  return nameFromPage(segments.findLast((segment) => segment && segment !== 'index') ?? hostname);
}
