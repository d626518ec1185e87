// Where a page's style sheets, fonts and images lie: `list.html` has `list_files/`, as browsers save it. No check reads them.
import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { attempt } from '../core/errors';
import { type FileChange, planWrite } from './file-changes';

/** Firefox translates the ending. The first is the one that we write. */
const ENDINGS = (
  '_files .files -Dateien _fichiers _archivos _file _bestanden _arquivos _ficheiros _pliki _soubory _fitxers ' +
  '-filer _tiedostot _elemei _dosyalar'
).split(' ');
/** What a browser gives a page that it saves. */
const PAGE_ENDINGS = ['.html', '.htm', '.xhtml'];

/** The name of a file that we downloaded: a digest, and an ending. */
export const DOWNLOADED_ASSET = /^asset-[\da-f]{16}\.\w+$/;

/** The ending by which a folder is named like a page's assets. */
export function assetsEndingOf(folder: string): string | undefined {
  return ENDINGS.find((ending) => folder.endsWith(ending));
}

export function assetsPathOf(page: string, ending = ENDINGS[0]!): string {
  return join(dirname(page), basename(page, extname(page)) + ending);
}

/** Undefined if the page has none. A link is none, as it may lead anywhere. */
export function assetsFolderOf(page: string): string | undefined {
  return ENDINGS.map((ending) => assetsPathOf(page, ending)).find((path) =>
    attempt(() => lstatSync(path, { throwIfNoEntry: false })?.isDirectory()),
  );
}

/** A sanitized page's images, scripts and frames may hold the same private data, so git is told to ignore them. */
export function planIgnoringAssets(page: string): FileChange[] {
  const folder = assetsFolderOf(page);
  return folder ? planWrite(join(folder, '.gitignore'), '# These files are not sanitized.\n*\n') : [];
}

/** A browser saves a page's frames among its assets, where a glob would take them for pages. */
export function isAsset(path: string): boolean {
  if (DOWNLOADED_ASSET.test(basename(path))) return true;
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const ending = assetsEndingOf(folder);
    if (ending && PAGE_ENDINGS.some((type) => existsSync(folder.slice(0, -ending.length) + type))) return true;
  }
  return false;
}
