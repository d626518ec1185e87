// Downloads a page's style sheets, fonts and images, and returns them as file changes. The page itself is not changed,
// and a failed download is only mentioned in the summary.
import { lstatSync, readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { lookup, mimes } from 'mrmime';
import { type Contract, defaultContract } from '../../core/contract/contract';
import { attempt, Refusal } from '../../core/errors';
import type { PageText } from '../../core/text/page-text';
import { declaredOrigins } from '../../core/requests/address';
import { contractHeaders } from '../../core/requests/first';
import { type Headers, isWebAddress, maySendHeadersTo } from '../../core/requests/request';
import { resolveUrl } from '../../core/url';
import { plural } from '../../core/wording';
import { type Download, download, withoutFragment } from '../../job/download/download';
import { fetchOverHttp } from '../../job/download/http';
import { OriginLimiters } from '../../job/download/origins';
import { basicCredentials, checkedHeaders } from '../../job/download/request';
import { DownloadFailure } from '../../job/page-bytes';
import { type Secret, secretsInAddress, secretsInHeaders } from '../../job/secrets/find';
import { Redactor } from '../../job/secrets/redactor';
import { Variables } from '../../job/secrets/variables';
import { assetsFolderOf, assetsPathOf, DOWNLOADED_ASSET } from '../../project/assets';
import { type FileChange, changesToWriteOneOfMany } from '../../project/file-changes';
import { decodeSheet, cssReferencesIn, replaceSpans, urlToken } from './css';
import {
  assetBaseUrlOf,
  assetsReferencedBy,
  isDataUrl,
  MAX_ASSET_BYTES,
  MAX_TOTAL_BYTES,
  type AssetReference,
  assetStemOf,
} from './references';

const MAX_FILES = 300;
const MAX_SECONDS = 60;
const REQUEST_OPTIONS = { timeout: 15, retries: 0 };
const CONCURRENCY = 6;
const ACCEPT = { sheet: 'text/css,*/*;q=0.1', image: 'image/*,*/*;q=0.8', font: '*/*' };
/** The content types of the error or log-in page that a server sends instead of a missing or forbidden file. */
const PAGE_TYPE = /html|json/i;

/** The contract's headers, the sites that may receive them, and the secrets that must not be written to any file. */
interface AssetAccess {
  sites: string[];
  headers: Headers;
  secrets: Secret[];
}

interface AssetRequest {
  kind: AssetReference['kind'];
  url: string;
  stem: string;
}

/**
 * `enteredUrl` is a URL that the user entered instead of the contract's `url`. If a header needs a variable that `env`
 * lacks, none of the contract's headers are sent.
 */
export function assetAccessOf({ config }: Contract, env?: Record<string, string>, enteredUrl?: string): AssetAccess {
  const now = new Date().toISOString();
  const variables = new Variables(env);
  const fill = variables.fill.bind(variables);
  const authorization = enteredUrl && basicCredentials(new URL(enteredUrl));
  const configuredHeaders = attempt(() => checkedHeaders(contractHeaders(config, { now, fill })));
  const headers = { ...(authorization && { authorization }), ...configuredHeaders };
  const inHeaders = secretsInHeaders(headers).filter(({ isCertain }) => isCertain);
  return {
    sites: enteredUrl ? [enteredUrl] : (attempt(() => declaredOrigins(config, now)) ?? []),
    headers,
    secrets: [...variables.allSecrets(), ...inHeaders, ...secretsInAddress(enteredUrl ?? '')],
  };
}

/** Downloads a page's assets. The summary is empty if the page refers to none. */
export async function downloadAssets(
  path: string,
  page: PageText | undefined,
  access: AssetAccess,
  onProgress: (done: number, total: number) => void,
): Promise<{ changes: FileChange[]; summary: string }> {
  const base = page && assetBaseUrlOf(page);
  if (!base) return { changes: [], summary: '' };
  const folder = assetsFolderOf(path) ?? assetsPathOf(path);
  const downloads = new AssetDownloads(access);
  for (const { kind, address } of assetsReferencedBy(page.document.elements))
    downloads.enqueue(kind, resolveUrl(address, base), assetStemOf(address));
  if (downloads.count === 0) return { changes: [], summary: '' };
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    return { changes: [], summary: `Styles and images were not saved, as ${basename(folder)} is a link or a file.` };
  const files = await downloads.run(onProgress);
  const existingEntries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  // Writing to a symbolic link would change a file elsewhere.
  for (const entry of existingEntries) if (!entry.isFile()) files.delete(entry.name);
  const changes = [...files].flatMap(([name, content]) => changesToWriteOneOfMany(join(folder, name), content));
  const obsolete = existingEntries
    .filter((entry) => entry.isFile() && DOWNLOADED_ASSET.test(entry.name) && !files.has(entry.name))
    .map(({ name }) => join(folder, name));
  const missingCount = downloads.count - files.size;
  // Delete old assets only if every download succeeded, because an old file may be the only copy.
  if (changes[0] && missingCount === 0) changes[0].obsolete = obsolete;
  const savedSummary =
    files.size > 0 ? `${basename(folder)} holds ${plural(files.size, 'file')} of styles and images.` : '';
  const missingSummary = `${plural(missingCount, 'file')} of styles and images could not be saved. ${downloads.firstProblem ?? ''}`;
  return { changes, summary: `${savedSummary} ${missingCount > 0 ? missingSummary : ''}`.trim() };
}

class AssetDownloads {
  firstProblem: string | undefined;
  private readonly queuedStems = new Set<string>();
  /**
   * Maps the hash of an absolute URL to its file's stem, so that a sheet and the page share a file that both refer to.
   */
  private readonly stems = new Map<string, string>();
  private readonly queues: Record<AssetRequest['kind'], AssetRequest[]> = { sheet: [], font: [], image: [] };
  /**
   * The downloads, keyed by stem. `content` is lazy, because a sheet needs the names of the files that it refers to.
   */
  private readonly downloaded = new Map<string, { extension: string; content(): Uint8Array | string }>();
  private readonly origins = new OriginLimiters();
  private readonly redactor = new Redactor();
  private readonly signal = AbortSignal.timeout(MAX_SECONDS * 1000);
  private requestCount = 0;
  private bytesLeft = MAX_TOTAL_BYTES;

  constructor(private readonly access: AssetAccess) {}

  get count(): number {
    return this.queuedStems.size;
  }

  enqueue(kind: AssetRequest['kind'], url: string | undefined, stem: string): void {
    if (!url || !isWebAddress(url) || this.queuedStems.has(stem)) return;
    this.queuedStems.add(stem);
    this.stems.set(assetStemOf(url), stem);
    this.queues[kind].push({ kind, url: withoutFragment(url), stem });
  }

  /**
   * Downloads everything, and returns the files by name. Images come last, because they matter least if a limit is
   * reached.
   */
  async run(onProgress: (done: number, total: number) => void): Promise<Map<string, Uint8Array | string>> {
    for (const queue of Object.values(this.queues)) {
      const work = async (): Promise<void> => {
        for (let next; !this.isAtLimit && (next = queue.shift());) {
          onProgress(this.requestCount++, Math.min(this.count, MAX_FILES));
          await this.get(next);
        }
      };
      await Promise.all(Array.from({ length: CONCURRENCY }, work));
    }
    if (this.isAtLimit)
      this.firstProblem = `The limits are ${MAX_FILES} files, ${MAX_TOTAL_BYTES / 1e6} MB and ${MAX_SECONDS} seconds.`;
    return new Map(Array.from(this.downloaded, ([stem, each]) => [`${stem}.${each.extension}`, each.content()]));
  }

  private get isAtLimit(): boolean {
    return this.requestCount >= MAX_FILES || this.bytesLeft < 0 || this.signal.aborted;
  }

  private async get({ kind, url, stem }: AssetRequest): Promise<void> {
    const { sites, headers, secrets } = this.access;
    const publicHeaders = { accept: ACCEPT[kind] };
    const siteHeaders = sites.some((site) => maySendHeadersTo(site, url)) ? headers : {};
    const request = { method: 'GET' as const, url, headers: { ...siteHeaders, ...publicHeaders } };
    const input = { ...defaultContract().config.input, maxBytes: MAX_ASSET_BYTES };
    const fail = (reason: string): void => {
      this.firstProblem ??= this.redactor.redactText(
        `The first is ${basename(new URL(url).pathname) || new URL(url).host} (${reason}).`,
        secrets,
      );
    };
    try {
      const asker = { signal: this.signal, delay: 0 };
      const response = await download(
        fetchOverHttp,
        { request, input, publicHeaders },
        REQUEST_OPTIONS,
        this.origins,
        asker,
      );
      const extension = extensionOf(kind, response);
      if (!extension) return fail('another kind of file');
      if ((this.bytesLeft -= response.bytes.length) >= 0)
        this.downloaded.set(stem, { extension, content: this.contentOf(response, extension) });
    } catch (error) {
      if (!(error instanceof Refusal) && !this.signal.aborted) throw error;
      fail(reasonOf(error));
    }
  }

  /**
   * Returns a function for the file's content. In a style sheet, URLs become local file names, as when a browser saves
   * it.
   */
  private contentOf({ bytes, url, contentType }: Download, extension: string): () => Uint8Array | string {
    const redacted = (text: string): string => this.redactor.redactText(text, this.access.secrets);
    if (extension === 'svg') return () => Buffer.from(redacted(Buffer.from(bytes).toString('latin1')), 'latin1');
    if (extension !== 'css') return () => bytes;
    const css = decodeSheet(bytes, contentType);
    const references = cssReferencesIn(css)
      .filter(({ address }) => address && !isDataUrl(address))
      .map((each) => ({ ...each, target: resolveUrl(each.address, url) ?? '' }));
    const stemOf = (target: string): string => this.stems.get(assetStemOf(target)) ?? assetStemOf(target);
    for (const { kind, target } of references) if (kind !== 'spare') this.enqueue(kind, target, stemOf(target));
    return () => {
      const local = replaceSpans(css, references, ({ target }) => {
        const file = this.downloaded.get(stemOf(target));
        return urlToken(file && `${stemOf(target)}.${file.extension}${new URL(target).hash}`);
      });
      // The file is written as UTF-8, and a byte order mark overrides the `@charset` rule.
      return (css.startsWith('@charset') ? '\uFEFF' : '') + redacted(local);
    };
  }
}

/** Returns a short reason for a failed download. The finding's own message would speak of a page. */
function reasonOf(error: unknown): string {
  const status = error instanceof DownloadFailure && (error as DownloadFailure<'http-status'>).data.httpStatus;
  if (status) return `HTTP ${status}`;
  if (!(error instanceof Refusal)) return 'timeout';
  return error.finding.code === 'too-large' ? `over ${MAX_ASSET_BYTES / 1e6} MB` : error.finding.code;
}

/** Returns the file extension for a response, or undefined if the response is not the requested kind of file. */
function extensionOf(kind: AssetRequest['kind'], { url, contentType = '' }: Download): string | undefined {
  if (PAGE_TYPE.test(contentType)) return undefined;
  const type = contentType.split(';', 1)[0]!.trim().toLowerCase();
  const urlExtension = extname(new URL(url).pathname).slice(1).toLowerCase();
  if (kind === 'sheet') return type === 'text/css' || urlExtension === 'css' ? 'css' : undefined;
  const isMedia = (name = ''): boolean => /^image\/|font/.test(name);
  if (isMedia(type))
    return lookup(urlExtension) === type
      ? urlExtension
      : (Object.keys(mimes).find((each) => mimes[each] === type) ?? 'bin');
  return isMedia(lookup(urlExtension)) ? urlExtension : undefined;
}
