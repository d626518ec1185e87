import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { attempt, Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import { pageExtensionsOf } from '../core/parse/input-formats';
import { isUrl, withoutSecrets } from '../core/url';
import { isMissing } from '../project/files';
import { isOwnFile } from '../project/fixtures';
import { type Glob, PAGE_GLOBS, splitGlob } from '../project/globs';
import { tinyglobby } from '../project/libraries';

/** Expands a PAGE argument: a folder to the pages below it, a glob to its matches, and anything else to itself. */
export function findPages(argument: string, format: keyof typeof PAGE_GLOBS): string[] {
  if (isUrl(argument)) return [argument];
  const stats = attempt(() => statSync(argument));
  if (stats?.isDirectory()) {
    const pages = search({ folder: argument, pattern: `**/${PAGE_GLOBS[format]}` }).filter((path) => !isOwnFile(path));
    if (pages.length === 0)
      throw new Refusal(finding('no-pages', { folder: argument, extensions: pageExtensionsOf(format) }));
    return pages.map((path) => join(argument, path));
  }
  // If a file with this exact name exists, the name is not treated as a glob, even if it has brackets.
  const glob = stats ? undefined : parseGlobArgument(argument);
  if (!glob) return [argument];
  const pages = search(glob);
  if (pages.length === 0) throw new Refusal(finding('no-pages', { glob: withoutSecrets(argument) }));
  return pages.map((path) => join(glob.folder, path));
}

/**
 * Parses a glob from the command line. A backslash separates folders on Windows, and elsewhere escapes the next
 * character.
 */
function parseGlobArgument(argument: string): Glob | undefined {
  const glob = splitGlob(argument.replaceAll(sep, '/'));
  return glob && { ...glob, folder: glob.folder.replace(/\\(.)/g, '$1') };
}

/**
 * Returns the matching paths, relative to the glob's folder. A folder that cannot be listed is returned as a page, so
 * that reading it fails. The glob library would skip it silently.
 */
function search({ folder: cwd, pattern }: Glob): string[] {
  const unreadable: string[] = [];
  const seen = new Set<string>();
  const list = (folder: string): Dirent[] => {
    try {
      // Symbolic links may lead to a folder twice, or form a loop.
      const real = realpathSync(folder);
      if (seen.has(real)) return [];
      seen.add(real);
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (!isMissing(error)) unreadable.push(relative(cwd, folder) || '.');
      return [];
    }
  };
  const fs = { readdirSync: list as unknown as typeof readdirSync };
  const options = { cwd, fs, caseSensitiveMatch: false, expandDirectories: false };
  return [...tinyglobby().globSync(pattern, { ...options, ignore: ['**/node_modules'] }), ...unreadable].toSorted();
}
