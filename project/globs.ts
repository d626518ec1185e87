// The files that the globs under a contract's `fixtures` match.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { FORMAT_NAMES, type InputFormat, pageExtensionsOf } from '../core/parse/input-formats';
import type { ContractLocation } from './contracts';
import { distinctPaths, isBelow, portablePath } from './files';
import { picomatch, tinyglobby } from './libraries';

/** For each format, the glob that matches the pages in a folder. */
export const PAGE_GLOBS = Object.fromEntries(
  FORMAT_NAMES.map((format) => [format, `*.{${pageExtensionsOf(format).join(',')}}`]),
) as Record<InputFormat, string>;

/** A glob, split into the folder to search and the pattern to match. Patterns ignore case. */
export interface Glob {
  folder: string;
  pattern: string;
}

export interface FixtureGlobs {
  included: Glob[];
  excluded: Glob[];
}

interface GlobOwner extends ContractLocation {
  contract: { config: { fixtures?: string | string[]; input?: { format: InputFormat } } };
}

/**
 * Splits a glob that is written with forward slashes. Returns undefined for a plain path. The folder keeps its trailing
 * slash, because `D:` alone would mean the working folder of that drive.
 */
export function splitGlob(text: string): Glob | undefined {
  const { glob: pattern } = picomatch().scan(text);
  return pattern ? { folder: text.slice(0, -pattern.length), pattern } : undefined;
}

/** Converts one entry of `fixtures` (a glob, a file or a folder) to a `Glob`. */
export function globOf(owner: GlobOwner, entry: string): Glob {
  const text = entry.replaceAll('\\', '/');
  const path = resolve(owner.folder, text);
  const glob = splitGlob(text);
  // If a file has exactly this name, its brackets are literal and not glob syntax.
  if (glob && !existsSync(path)) return { folder: resolve(owner.folder, glob.folder), pattern: glob.pattern };
  return extname(path)
    ? { folder: dirname(path), pattern: tinyglobby().escapePath(basename(path)) }
    : folderGlobOf(owner, path);
}

export function globsOf(owner: GlobOwner): FixtureGlobs {
  const { fixtures } = owner.contract.config;
  if (fixtures === undefined) return { included: [folderGlobOf(owner, join(owner.folder, owner.name))], excluded: [] };
  const entries = [fixtures].flat();
  return {
    included: entries.filter((entry) => !entry.startsWith('!')).map((entry) => globOf(owner, entry)),
    excluded: entries.filter((entry) => entry.startsWith('!')).map((entry) => globOf(owner, entry.slice(1))),
  };
}

function folderGlobOf({ contract }: GlobOwner, folder: string): Glob {
  return { folder, pattern: PAGE_GLOBS[contract.config.input?.format ?? 'html'] };
}

/** True if the globs match the path. The file need not exist. */
export function matchesGlobs({ included, excluded }: FixtureGlobs, path: string): boolean {
  return included.some((glob) => matchesPath(glob, path)) && !excluded.some((glob) => matchesPath(glob, path));
}

/** Returns the sorted absolute paths of the matching files. */
export function filesMatchedBy({ included, excluded }: FixtureGlobs): string[] {
  return distinctPaths(included.flatMap(filesOfGlob))
    .filter((path) => !excluded.some((glob) => matchesPath(glob, path)))
    .toSorted();
}

function matchesPath({ folder, pattern }: Glob, path: string): boolean {
  return isBelow(folder, path) && picomatch().isMatch(portablePath(folder, path), pattern, { nocase: true });
}

export function filesOfGlob({ folder, pattern }: Glob): string[] {
  const options = { cwd: folder, absolute: true, caseSensitiveMatch: false, expandDirectories: false };
  const found = tinyglobby().globSync(pattern, { ...options, ignore: ['**/node_modules'] });
  // Symbolic links may lead to the same folder twice, or form a loop. Keep only the shortest path to each file.
  const longestFirst = found.toSorted((a, b) => b.length - a.length || (a < b ? 1 : -1));
  return [...new Map(longestFirst.map((path) => [withRealFolder(path), resolve(path)])).values()];
}

function withRealFolder(path: string): string {
  try {
    return join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    // The folder was deleted after the search. The error is reported when the file is read.
    return path;
  }
}
