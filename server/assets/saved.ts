// Reads a page's saved assets for the Page tab. Only files that are listed in the page's assets folder are ever read.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { lookup } from 'mrmime';
import { attempt } from '../../core/errors';
import { assetsSuffixOf, assetsFolderOf, DOWNLOADED_ASSET } from '../../project/assets';
import { readUpTo } from '../../project/files';
import { ASSET_SCHEME, type DrawnFile } from '../protocol';
import { stampOf } from '../workspace/cache';
import { decodeSheet, type CssReference, cssReferencesIn, replaceSpans, urlToken, withDrawnSelectors } from './css';
import { isDataUrl, MAX_ASSET_BYTES, MAX_TOTAL_BYTES, assetStemOf } from './references';

const MAX_ENTRIES = 2000;
/** Without this limit, sheets that each import the next one twice would grow exponentially. */
const MAX_SHEETS = 500;

export class SavedAssets {
  /** The images and fonts that have been requested. The drawing refers to each by its index. */
  readonly files: DrawnFile[] = [];
  /** Maps each file's path inside the folder, with forward slashes, to its absolute path. */
  private readonly paths = new Map<string, string>();
  private readonly namesByStem = new Map<string, string>();
  private readonly indexes = new Map<string, number | undefined>();
  private bytesLeft = MAX_TOTAL_BYTES;
  /** True if a requested style sheet is not saved. */
  lacksSheets = false;
  private sheetsLeft = MAX_SHEETS;

  constructor(page: string | undefined) {
    const root = page && assetsFolderOf(page);
    const folders = root ? [''] : [];
    let left = MAX_ENTRIES;
    for (const folder of folders) {
      const entries = attempt(() => readdirSync(join(root!, folder), { withFileTypes: true }).slice(0, left)) ?? [];
      left -= entries.length;
      // A symbolic link is neither a file nor a directory here, so it is ignored.
      for (const entry of entries) {
        const name = posix.join(folder, entry.name);
        if (entry.isDirectory()) folders.push(name);
        else if (entry.isFile()) this.paths.set(name.normalize(), join(root!, name));
        if (DOWNLOADED_ASSET.test(name)) this.namesByStem.set(posix.parse(name).name, name);
      }
    }
  }

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  /** A hash that changes whenever one of the files changes. */
  get stamp(): string {
    const stamps = [...this.paths].map(([name, path]) => `${name} ${stampOf(path)}`);
    return createHash('sha256').update(stamps.join('\n')).digest('hex');
  }

  /**
   * Returns the drawing's URL for an image or font, or undefined if it is not saved. `from` is the sheet that refers to
   * it.
   */
  addressOf(written: string, from?: string): string | undefined {
    if (isDataUrl(written)) return written;
    const name = this.find(written, from);
    if (name === undefined) return undefined;
    if (!this.indexes.has(name)) {
      const bytes = this.read(name);
      this.indexes.set(
        name,
        bytes && this.files.push({ type: mimeTypeOf(name, bytes), base64: bytes.toString('base64') }) - 1,
      );
    }
    const index = this.indexes.get(name);
    return index === undefined ? undefined : `${ASSET_SCHEME}${index}${/#.*/.exec(written)?.[0] ?? ''}`;
  }

  /** Rewrites the URLs in a `style` attribute, or in a sheet without imports. */
  rewriteUrls(css: string, references = cssReferencesIn(css), from?: string): string {
    return replaceSpans(css, references, ({ address }) => urlToken(this.addressOf(address, from)));
  }

  /**
   * Returns a sheet and its imports, in cascade order. `importers` is the chain of file names that ends with this
   * sheet.
   */
  expandSheet(css: string, conditions: readonly string[], importers: readonly string[] = []): string[] {
    const references = cssReferencesIn(css);
    const imports = references.filter(({ rule }) => rule);
    const withConditions = (text: string): string[] =>
      text.trim() ? [conditions.map((each) => `${each} {`).join('') + text + '}'.repeat(conditions.length)] : [];
    const bodyStart = imports.at(-1)?.rule!.end ?? 0;
    const inBody = references
      .filter(({ start }) => start >= bodyStart)
      .map((each): CssReference => ({ ...each, start: each.start - bodyStart, end: each.end - bodyStart }));
    return [
      ...imports.flatMap(({ address, rule }, at) => {
        // Between imports, only `@layer` statements have an effect.
        const before = css.slice(imports[at - 1]?.rule!.end ?? 0, rule!.start);
        const imported = this.loadSheet(address, [...conditions, ...rule!.conditions], importers);
        return [...(/@layer/i.test(before) ? withConditions(before) : []), ...imported];
      }),
      ...withConditions(withDrawnSelectors(this.rewriteUrls(css.slice(bodyStart), inBody, importers.at(-1)))),
    ];
  }

  loadSheet(address: string, conditions: readonly string[], importers: readonly string[] = []): string[] {
    const name = this.find(address, importers.at(-1));
    this.lacksSheets ||= name === undefined;
    const bytes = name !== undefined && !importers.includes(name) && this.sheetsLeft-- > 0 && this.read(name);
    return bytes ? this.expandSheet(decodeSheet(bytes), conditions, [...importers, name]) : [];
  }

  private find(written: string, from: string | undefined): string | undefined {
    if (this.isEmpty) return undefined;
    const path = unescape(written.split(/[?#]/, 1)[0]!).replaceAll('\\', '/').normalize();
    if (from !== undefined) return this.ifListed(posix.join(posix.dirname(from), path));
    // Accept any assets folder name, because the folder may have been renamed while the page still refers to the old
    // name.
    const [folder, ...inner] = posix.normalize(path).split('/');
    const saved = assetsSuffixOf(folder!) ? this.ifListed(inner.join('/')) : undefined;
    return this.namesByStem.get(assetStemOf(written)) ?? saved;
  }

  private ifListed(name: string): string | undefined {
    return this.paths.has(name) ? name : undefined;
  }

  private read(name: string): Buffer | undefined {
    const path = this.paths.get(name);
    const limit = Math.min(MAX_ASSET_BYTES, this.bytesLeft);
    const bytes = path === undefined ? undefined : attempt(() => readUpTo(path, limit));
    if (!bytes || bytes.length > limit) return undefined;
    this.bytesLeft -= bytes.length;
    return bytes;
  }
}

/**
 * Returns the MIME type for SVG, and '' for other formats, which a browser detects from their bytes. The content is
 * checked too, because a saved file may have no extension.
 */
function mimeTypeOf(name: string, bytes: Buffer): string {
  const isSvg = /^\s*(?:<[?!][^]*)?<svg[\s>]/.test(bytes.toString('latin1', 0, 1000));
  return isSvg || lookup(name) === 'image/svg+xml' ? 'image/svg+xml' : '';
}
