// A page's assets as the drawing needs them. Only the files that are listed in the page's own folder are ever read.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { lookup } from 'mrmime';
import { attempt } from '../../core/errors';
import { assetsEndingOf, assetsFolderOf, DOWNLOADED_ASSET } from '../../project/assets';
import { readUpTo } from '../../project/files';
import { ASSET_SCHEME, type DrawnFile } from '../protocol';
import { stampOf } from '../workspace/cache';
import { decodeSheet, type Reference, referencesIn, replaced, urlToken, withDrawnSelectors } from './css';
import { isDataUrl, MAX_ASSET_BYTES, MAX_TOTAL_BYTES, stemFor } from './references';

const MAX_ENTRIES = 2000;
/** Sheets that import each other twice over would double at each level. */
const MAX_SHEETS = 500;

export class SavedAssets {
  /** The images and fonts that have been asked for. The drawing names each by its index. */
  readonly files: DrawnFile[] = [];
  /** By their paths in the folder, with forward slashes. */
  private readonly paths = new Map<string, string>();
  private readonly downloaded = new Map<string, string>();
  private readonly indexes = new Map<string, number | undefined>();
  private bytesLeft = MAX_TOTAL_BYTES;
  /** A sheet has been asked for that is not there. */
  lacksSheets = false;
  private sheetsLeft = MAX_SHEETS;

  constructor(page: string | undefined) {
    const root = page && assetsFolderOf(page);
    const folders = root ? [''] : [];
    let left = MAX_ENTRIES;
    for (const folder of folders) {
      const entries = attempt(() => readdirSync(join(root!, folder), { withFileTypes: true }).slice(0, left)) ?? [];
      left -= entries.length;
      // A link is neither a file nor a folder here.
      for (const entry of entries) {
        const name = posix.join(folder, entry.name);
        if (entry.isDirectory()) folders.push(name);
        else if (entry.isFile()) this.paths.set(name.normalize(), join(root!, name));
        if (DOWNLOADED_ASSET.test(name)) this.downloaded.set(posix.parse(name).name, name);
      }
    }
  }

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  /** Changes with any of the files. */
  get stamp(): string {
    const stamps = [...this.paths].map(([name, path]) => `${name} ${stampOf(path)}`);
    return createHash('sha256').update(stamps.join('\n')).digest('hex');
  }

  /** What the drawing calls an image or font. `from` is the sheet that names it. Undefined if it is not there. */
  addressOf(written: string, from?: string): string | undefined {
    if (isDataUrl(written)) return written;
    const name = this.find(written, from);
    if (name === undefined) return undefined;
    if (!this.indexes.has(name)) {
      const bytes = this.read(name);
      this.indexes.set(
        name,
        bytes && this.files.push({ type: typeOf(name, bytes), base64: bytes.toString('base64') }) - 1,
      );
    }
    const index = this.indexes.get(name);
    return index === undefined ? undefined : `${ASSET_SCHEME}${index}${/#.*/.exec(written)?.[0] ?? ''}`;
  }

  /** A `style` attribute, or a sheet without imports. */
  declarations(css: string, references = referencesIn(css), from?: string): string {
    return replaced(css, references, ({ address }) => urlToken(this.addressOf(address, from)));
  }

  /** A sheet and those that it imports, in the order of the cascade. `importers` ends with the sheet's own name. */
  sheets(css: string, conditions: readonly string[], importers: readonly string[] = []): string[] {
    const references = referencesIn(css);
    const imports = references.filter(({ rule }) => rule);
    const wrapped = (text: string): string[] =>
      text.trim() ? [conditions.map((each) => `${each} {`).join('') + text + '}'.repeat(conditions.length)] : [];
    const bodyStart = imports.at(-1)?.rule!.end ?? 0;
    const inBody = references
      .filter(({ start }) => start >= bodyStart)
      .map((each): Reference => ({ ...each, start: each.start - bodyStart, end: each.end - bodyStart }));
    return [
      ...imports.flatMap(({ address, rule }, at) => {
        // Only the order of layers can be stated between imports.
        const before = css.slice(imports[at - 1]?.rule!.end ?? 0, rule!.start);
        const imported = this.linked(address, [...conditions, ...rule!.conditions], importers);
        return [...(/@layer/i.test(before) ? wrapped(before) : []), ...imported];
      }),
      ...wrapped(withDrawnSelectors(this.declarations(css.slice(bodyStart), inBody, importers.at(-1)))),
    ];
  }

  linked(address: string, conditions: readonly string[], importers: readonly string[] = []): string[] {
    const name = this.find(address, importers.at(-1));
    this.lacksSheets ||= name === undefined;
    const bytes = name !== undefined && !importers.includes(name) && this.sheetsLeft-- > 0 && this.read(name);
    return bytes ? this.sheets(decodeSheet(bytes), conditions, [...importers, name]) : [];
  }

  private find(written: string, from: string | undefined): string | undefined {
    if (this.isEmpty) return undefined;
    const path = unescape(written.split(/[?#]/, 1)[0]!).replaceAll('\\', '/').normalize();
    if (from !== undefined) return this.listed(posix.join(posix.dirname(from), path));
    // The folder may have been renamed with the page, which still has the old name in it.
    const [folder, ...inner] = posix.normalize(path).split('/');
    const saved = assetsEndingOf(folder!) ? this.listed(inner.join('/')) : undefined;
    return this.downloaded.get(stemFor(written)) ?? saved;
  }

  private listed(name: string): string | undefined {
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

/** A browser tells every format by its bytes, but for SVG. It saves a file under its address's name, which may have no ending. */
function typeOf(name: string, bytes: Buffer): string {
  const isSvg = /^\s*(?:<[?!][^]*)?<svg[\s>]/.test(bytes.toString('latin1', 0, 1000));
  return isSvg || lookup(name) === 'image/svg+xml' ? 'image/svg+xml' : '';
}
