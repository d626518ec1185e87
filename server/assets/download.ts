// Downloads what a page needs to look right, and plans its files. The page is left as it is, and no failure here fails it.
import { lstatSync, readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { lookup, mimes } from 'mrmime';
import { type Contract, defaultContract } from '../../core/contract/contract';
import { attempt, Refusal } from '../../core/errors';
import type { PageText } from '../../core/text/page-text';
import { writtenOrigins } from '../../core/requests/address';
import { contractHeaders } from '../../core/requests/first';
import { type Headers, isWebAddress, keepsHeaders } from '../../core/requests/request';
import { resolveUrl } from '../../core/url';
import { plural } from '../../core/wording';
import { type Download, download, withoutFragment } from '../../job/download/download';
import { fetchOverHttp } from '../../job/download/http';
import { Origins } from '../../job/download/origins';
import { basicCredentials, checkedHeaders } from '../../job/download/request';
import { DownloadFailure } from '../../job/page-bytes';
import { type Secret, secretsInAddress, secretsInHeaders } from '../../job/secrets/find';
import { Redactor } from '../../job/secrets/redactor';
import { Variables } from '../../job/secrets/variables';
import { assetsFolderOf, assetsPathOf, DOWNLOADED_ASSET } from '../../project/assets';
import { type FileChange, planWriteAmongMany } from '../../project/file-changes';
import { decodeSheet, referencesIn, replaced, urlToken } from './css';
import {
  addressOf,
  assetsNamedBy,
  isDataUrl,
  MAX_ASSET_BYTES,
  MAX_TOTAL_BYTES,
  type NamedAsset,
  stemFor,
} from './references';

const MAX_FILES = 300;
const MAX_SECONDS = 60;
const EACH = { timeout: 15, retries: 0 };
const AT_ONCE = 6;
const ACCEPT = { sheet: 'text/css,*/*;q=0.1', image: 'image/*,*/*;q=0.8', font: '*/*' };
/** What a server sends in place of a file that it does not have, or does not give to this visitor. */
const PAGE_TYPE = /html|json/i;

/** The contract's headers, the sites that they were written for, and what must reach no file. */
interface Access {
  sites: string[];
  headers: Headers;
  secrets: Secret[];
}

interface Wanted {
  kind: NamedAsset['kind'];
  url: string;
  stem: string;
}

/** `typed` takes the place of the contract's `url`. Headers that need a variable which is not given are not sent. */
export function accessOf({ config }: Contract, env?: Record<string, string>, typed?: string): Access {
  const now = new Date().toISOString();
  const variables = new Variables(env);
  const fill = variables.fill.bind(variables);
  const authorization = typed && basicCredentials(new URL(typed));
  const written = attempt(() => checkedHeaders(contractHeaders(config, { now, fill })));
  const headers = { ...(authorization && { authorization }), ...written };
  const inHeaders = secretsInHeaders(headers).filter(({ isCertain }) => isCertain);
  return {
    sites: typed ? [typed] : (attempt(() => writtenOrigins(config, now)) ?? []),
    headers,
    secrets: [...variables.all(), ...inHeaders, ...secretsInAddress(typed ?? '')],
  };
}

/** The summary is empty if the page names none. */
export async function downloadAssets(
  path: string,
  page: PageText | undefined,
  access: Access,
  report: (done: number, total: number) => void,
): Promise<{ changes: FileChange[]; summary: string }> {
  const base = page && addressOf(page);
  if (!base) return { changes: [], summary: '' };
  const folder = assetsFolderOf(path) ?? assetsPathOf(path);
  const downloads = new AssetDownloads(access);
  for (const { kind, address } of assetsNamedBy(page.document.elements))
    downloads.want(kind, resolveUrl(address, base), stemFor(address));
  if (downloads.count === 0) return { changes: [], summary: '' };
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    return { changes: [], summary: `Styles and images were not saved, as ${basename(folder)} is a link or a file.` };
  const files = await downloads.run(report);
  const present = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  // Writing to a link would change a file elsewhere.
  for (const entry of present) if (!entry.isFile()) files.delete(entry.name);
  const changes = [...files].flatMap(([name, content]) => planWriteAmongMany(join(folder, name), content));
  const obsolete = present
    .filter((entry) => entry.isFile() && DOWNLOADED_ASSET.test(entry.name) && !files.has(entry.name))
    .map(({ name }) => join(folder, name));
  const lacking = downloads.count - files.size;
  // After a failure, an earlier download may be the only copy.
  if (changes[0] && lacking === 0) changes[0].obsolete = obsolete;
  const saved = files.size > 0 ? `${basename(folder)} holds ${plural(files.size, 'file')} of styles and images.` : '';
  const left = `${plural(lacking, 'file')} of styles and images could not be saved. ${downloads.firstProblem ?? ''}`;
  return { changes, summary: `${saved} ${lacking > 0 ? left : ''}`.trim() };
}

class AssetDownloads {
  firstProblem: string | undefined;
  private readonly known = new Set<string>();
  /** By the digest of the whole address, so that a sheet finds a file that the page names too. */
  private readonly stems = new Map<string, string>();
  private readonly waiting: Record<Wanted['kind'], Wanted[]> = { sheet: [], font: [], image: [] };
  /** By stem. A sheet is finished last, when the names of its files are known. */
  private readonly got = new Map<string, { ending: string; content(): Uint8Array | string }>();
  private readonly origins = new Origins();
  private readonly redactor = new Redactor();
  private readonly signal = AbortSignal.timeout(MAX_SECONDS * 1000);
  private asked = 0;
  private bytesLeft = MAX_TOTAL_BYTES;

  constructor(private readonly access: Access) {}

  get count(): number {
    return this.known.size;
  }

  want(kind: Wanted['kind'], url: string | undefined, stem: string): void {
    if (!url || !isWebAddress(url) || this.known.has(stem)) return;
    this.known.add(stem);
    this.stems.set(stemFor(url), stem);
    this.waiting[kind].push({ kind, url: withoutFragment(url), stem });
  }

  /** Gives the files by name. Sheets come first and images last, so that the limits cost the least. */
  async run(report: (done: number, total: number) => void): Promise<Map<string, Uint8Array | string>> {
    for (const queue of Object.values(this.waiting)) {
      const work = async (): Promise<void> => {
        for (let next; !this.isAtLimit && (next = queue.shift());) {
          report(this.asked++, Math.min(this.count, MAX_FILES));
          await this.get(next);
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
    }
    if (this.isAtLimit)
      this.firstProblem = `The limits are ${MAX_FILES} files, ${MAX_TOTAL_BYTES / 1e6} MB and ${MAX_SECONDS} seconds.`;
    return new Map(Array.from(this.got, ([stem, each]) => [`${stem}.${each.ending}`, each.content()]));
  }

  private get isAtLimit(): boolean {
    return this.asked >= MAX_FILES || this.bytesLeft < 0 || this.signal.aborted;
  }

  private async get({ kind, url, stem }: Wanted): Promise<void> {
    const { sites, headers, secrets } = this.access;
    const publicHeaders = { accept: ACCEPT[kind] };
    const own = sites.some((site) => keepsHeaders(site, url)) ? headers : {};
    const request = { method: 'GET' as const, url, headers: { ...own, ...publicHeaders } };
    const input = { ...defaultContract().config.input, maxBytes: MAX_ASSET_BYTES };
    const fail = (reason: string): void => {
      this.firstProblem ??= this.redactor.text(
        `The first is ${basename(new URL(url).pathname) || new URL(url).host} (${reason}).`,
        secrets,
      );
    };
    try {
      const asker = { signal: this.signal, delay: 0 };
      const answer = await download(fetchOverHttp, { request, input, publicHeaders }, EACH, this.origins, asker);
      const ending = endingOf(kind, answer);
      if (!ending) return fail('another kind of file');
      if ((this.bytesLeft -= answer.bytes.length) >= 0)
        this.got.set(stem, { ending, content: this.contentOf(answer, ending) });
    } catch (error) {
      if (!(error instanceof Refusal) && !this.signal.aborted) throw error;
      fail(reasonOf(error));
    }
  }

  /** A sheet's addresses become the names of their files, as when a browser saves it. */
  private contentOf({ bytes, url, contentType }: Download, ending: string): () => Uint8Array | string {
    const redacted = (text: string): string => this.redactor.text(text, this.access.secrets);
    if (ending === 'svg') return () => Buffer.from(redacted(Buffer.from(bytes).toString('latin1')), 'latin1');
    if (ending !== 'css') return () => bytes;
    const css = decodeSheet(bytes, contentType);
    const references = referencesIn(css)
      .filter(({ address }) => address && !isDataUrl(address))
      .map((each) => ({ ...each, target: resolveUrl(each.address, url) ?? '' }));
    const stemOf = (target: string): string => this.stems.get(stemFor(target)) ?? stemFor(target);
    for (const { kind, target } of references) if (kind !== 'spare') this.want(kind, target, stemOf(target));
    return () => {
      const local = replaced(css, references, ({ target }) => {
        const file = this.got.get(stemOf(target));
        return urlToken(file && `${stemOf(target)}.${file.ending}${new URL(target).hash}`);
      });
      // It is written as UTF-8, and the mark wins over the rule.
      return (css.startsWith('@charset') ? '\uFEFF' : '') + redacted(local);
    };
  }
}

/** The findings' own messages speak of a page. */
function reasonOf(error: unknown): string {
  const status = error instanceof DownloadFailure && (error as DownloadFailure<'http-status'>).data.httpStatus;
  if (status) return `HTTP ${status}`;
  if (!(error instanceof Refusal)) return 'timeout';
  return error.finding.code === 'too-large' ? `over ${MAX_ASSET_BYTES / 1e6} MB` : error.finding.code;
}

/** Undefined if the answer is not of the kind that was asked for. */
function endingOf(kind: Wanted['kind'], { url, contentType = '' }: Download): string | undefined {
  if (PAGE_TYPE.test(contentType)) return undefined;
  const type = contentType.split(';', 1)[0]!.trim().toLowerCase();
  const written = extname(new URL(url).pathname).slice(1).toLowerCase();
  if (kind === 'sheet') return type === 'text/css' || written === 'css' ? 'css' : undefined;
  const isMedia = (name = ''): boolean => /^image\/|font/.test(name);
  if (isMedia(type))
    return lookup(written) === type ? written : (Object.keys(mimes).find((each) => mimes[each] === type) ?? 'bin');
  return isMedia(lookup(written)) ? written : undefined;
}
