import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { Refusal } from '../core/refusal';
import { isUrl, withoutSecrets } from '../core/url';
import { isMissing } from '../project/files';
import { isOwnFile, PAGE_FILES } from '../project/fixtures';
import { tinyglobby } from '../project/libraries';

/** The pages that an argument names: those below a folder, those that a glob matches, or else itself. */
export function findPages(argument: string, format: keyof typeof PAGE_FILES): string[] {
  const kind = isUrl(argument) ? 'page' : kindOf(argument);
  if (kind === 'page') return [argument];
  const pages =
    kind === 'folder'
      ? search(`**/${PAGE_FILES[format]}`, argument, false)
          .filter((path) => !isOwnFile(path))
          .map((path) => join(argument, path))
      : search(process.platform === 'win32' ? argument.replaceAll('\\', '/') : argument, '.', isAbsolute(argument));
  if (pages.length > 0) return pages;
  const message =
    kind === 'folder'
      ? `${argument} holds no ${format === 'json' ? '.json, ' : ''}.html, .htm or .xhtml file.`
      : `No file matches ${withoutSecrets(argument)}.`;
  throw new Refusal('transport-failed', { code: 'no-pages', message });
}

/** A file's own name wins over what its brackets would mean in a glob. */
function kindOf(argument: string): 'page' | 'folder' | 'glob' {
  try {
    return statSync(argument).isDirectory() ? 'folder' : 'page';
  } catch {
    return tinyglobby().isDynamicPattern(argument) ? 'glob' : 'page';
  }
}

/** A folder that cannot be listed is given as a page, which then fails. The glob alone would leave it out unseen. */
function search(pattern: string, cwd: string, absolute: boolean): string[] {
  const unreadable: string[] = [];
  const seen = new Set<string>();
  const list = (folder: string): Dirent[] => {
    try {
      // Links may lead to a folder twice, or in a loop.
      const real = realpathSync(folder);
      if (seen.has(real)) return [];
      seen.add(real);
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (!isMissing(error)) unreadable.push(absolute ? folder : relative(cwd, folder));
      return [];
    }
  };
  const fs = { readdirSync: list as unknown as typeof readdirSync };
  const options = { cwd, absolute, fs, caseSensitiveMatch: false, expandDirectories: false };
  return [...tinyglobby().globSync(pattern, { ...options, ignore: ['**/node_modules'] }), ...unreadable].toSorted();
}
