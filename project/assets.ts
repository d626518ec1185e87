// Locates a page's assets (style sheets, fonts and images). As browsers save them, those of `list.html` are in
// `list_files/`. Checks never read them.
import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { attempt } from '../core/errors';
import { type FileChange, changesToWriteFile } from './file-changes';

/** The suffixes of an assets folder, which Firefox translates. We use the first when we create a folder. */
const FOLDER_SUFFIXES = (
  '_files .files -Dateien _fichiers _archivos _file _bestanden _arquivos _ficheiros _pliki _soubory _fitxers ' +
  '-filer _tiedostot _elemei _dosyalar'
).split(' ');
/** The file extensions that a browser uses when it saves a page. */
const PAGE_EXTENSIONS = ['.html', '.htm', '.xhtml'];

/** Matches the name of an asset that we downloaded: a hash and a file extension. */
export const DOWNLOADED_ASSET = /^asset-[\da-f]{16}\.\w+$/;

/** Returns the folder's suffix, such as `_files`, if it is named like an assets folder. */
export function assetsSuffixOf(folder: string): string | undefined {
  return FOLDER_SUFFIXES.find((suffix) => folder.endsWith(suffix));
}

export function assetsPathOf(page: string, suffix = FOLDER_SUFFIXES[0]!): string {
  return join(dirname(page), basename(page, extname(page)) + suffix);
}

/** Returns the page's assets folder, if it exists. A symbolic link is ignored, because it may lead anywhere. */
export function assetsFolderOf(page: string): string | undefined {
  return FOLDER_SUFFIXES.map((suffix) => assetsPathOf(page, suffix)).find((path) =>
    attempt(() => lstatSync(path, { throwIfNoEntry: false })?.isDirectory()),
  );
}

/** A sanitized page's images, scripts and frames may hold the same private data, so git is told to ignore them. */
export function gitignoreAssetsChanges(page: string): FileChange[] {
  const folder = assetsFolderOf(page);
  return folder ? changesToWriteFile(join(folder, '.gitignore'), '# These files are not sanitized.\n*\n') : [];
}

/** True for a file in an assets folder. Browsers save frames there as HTML, which a glob would mistake for pages. */
export function isAsset(path: string): boolean {
  if (DOWNLOADED_ASSET.test(basename(path))) return true;
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const suffix = assetsSuffixOf(folder);
    if (suffix && PAGE_EXTENSIONS.some((type) => existsSync(folder.slice(0, -suffix.length) + type))) return true;
  }
  return false;
}
