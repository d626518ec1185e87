import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { Given } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import type { InputConfig } from '../core/parse/input/accept';
import { Refusal } from '../core/errors';
import { isUrl, REDACTED, withoutSecrets } from '../core/url';
import { nameFromPage } from '../project/contracts';
import { isMissing, readStream, readUpTo, reasonOf } from '../project/files';
import type { Client, Session } from './download/client';
import type { DownloadOptions } from './download/options';
import type { PageBytes } from './page-bytes';
import { Secrets } from './secrets';

export const STANDARD_INPUT = '-';

/** A host with a port or a path, or one that can hardly be a file's name. */
const ADDRESS =
  /^(?:[\w.-]+:\d+|\[[\da-f:]+\](?::\d+)?|localhost|[\d.]{7,15}|www\.[\w.-]+|[\w.-]+\.(?:com|org|net)|\w[\w.-]*\.[a-z]{2,}(?=\/))(?:[/?#]|$)/i;

/** What is given takes the place of what a download, a recording or a file's name says. */
type PageOptions = DownloadOptions & Omit<Given, 'now'>;

/** Reads files, standard input and URLs for one run. It keeps what it downloads until `forget`, or the end of the process. */
export class PageReader {
  private readonly secrets: Secrets;
  private client?: Client;

  constructor(readonly options: PageOptions = {}) {
    this.secrets = new Secrets(options);
  }

  /** A URL comes with the session in which to follow its links, which has to be closed. Throws a `Refusal`. */
  async open(page: string, contract: Contract): Promise<PageBytes & { session?: Session }> {
    const session = isUrl(page) ? (await this.loadClient()).open(page, contract) : undefined;
    const { bytes, given, warnings } = await (session?.first() ?? this.readLocal(page, contract.config.input));
    const { url, contentType = given.contentType, pageNumber } = this.options;
    return {
      bytes,
      given: { url: url === undefined ? given.url : this.shown(url), contentType, pageNumber },
      warnings,
      session,
    };
  }

  /** Throws a `UserError` now for an option that the first download would refuse. */
  async checkOptions(): Promise<void> {
    await this.loadClient();
  }

  /** An address as it may be shown and stored. */
  shown(address: string): string {
    return this.secrets.hideIn(withoutSecrets(address));
  }

  forget(): void {
    this.client?.forget();
  }

  /** Only here, as TLS and zlib would slow every start. */
  private async loadClient(): Promise<Client> {
    const { Client } = await import('./download/client');
    return (this.client ??= new Client(this.options, this.secrets));
  }

  private async readLocal(page: string, { maxBytes }: InputConfig): Promise<PageBytes> {
    try {
      const bytes = page === STANDARD_INPUT ? await readStream(process.stdin, maxBytes) : readUpTo(page, maxBytes);
      return { bytes: this.secrets.hide(bytes), given: {}, warnings: [] };
    } catch (error) {
      const hint = isMissing(error) && ADDRESS.test(page) ? ' If it is a URL, start it with https:// or http://.' : '';
      const message = `Cannot read the page: ${reasonOf(error)}.${hint}`;
      throw new Refusal('transport-failed', { code: 'read-failed', message });
    }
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
    .map((segment) => unescape(segment).replace(/\.(x?html?|php|aspx?|jsp|json)$/i, ''));
  return nameFromPage(segments.findLast((segment) => segment && segment !== 'index') ?? hostname);
}
