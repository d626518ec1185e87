// Which pages belong to a contract, and where their expectations are.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, posix, resolve } from 'node:path';
import { UserError } from '../core/user-error';
import type { ContractPlace } from './contracts';
import { portablePath } from './files';
import { picomatch, tinyglobby } from './libraries';

export const PAGE_FILES = '*.{html,htm,xhtml}';
const EXPECTATION_ENDING = '.expected.json';

/** A contract's place and its `fixtures` key, which even an invalid contract may have. */
export interface FixtureOwner extends ContractPlace {
  contract: { config: { fixtures?: string | string[] } };
}

/** A glob, split into the folder to look in and the pattern to look for. Patterns ignore case. */
interface Scope {
  folder: string;
  pattern: string;
}

function scopeOf(owner: ContractPlace, glob: string): Scope {
  // A file's own name wins over what its brackets would mean in a glob.
  const path = resolve(owner.folder, glob.replaceAll('\\', '/'));
  const { base, glob: pattern } = picomatch().scan(glob.replaceAll('\\', '/'));
  if (pattern && !existsSync(path)) return { folder: resolve(owner.folder, base), pattern };
  return extname(path)
    ? { folder: dirname(path), pattern: tinyglobby().escapePath(basename(path)) }
    : { folder: path, pattern: PAGE_FILES };
}

function scopesOf(owner: FixtureOwner): { included: Scope[]; excluded: Scope[] } {
  const { fixtures } = owner.contract.config;
  if (fixtures === undefined)
    return { included: [{ folder: join(owner.folder, owner.name), pattern: PAGE_FILES }], excluded: [] };
  const globs = [fixtures].flat();
  return {
    included: globs.filter((glob) => !glob.startsWith('!')).map((glob) => scopeOf(owner, glob)),
    excluded: globs.filter((glob) => glob.startsWith('!')).map((glob) => scopeOf(owner, glob.slice(1))),
  };
}

function holds({ folder, pattern }: Scope, path: string): boolean {
  const inner = portablePath(folder, path);
  return !inner.startsWith('../') && picomatch().isMatch(inner, pattern, { nocase: true });
}

function filesIn({ folder, pattern }: Scope): string[] {
  const options = { cwd: folder, absolute: true, caseSensitiveMatch: false, expandDirectories: false };
  const found = tinyglobby().globSync(pattern, { ...options, ignore: ['**/node_modules'] });
  // Links may lead to a folder twice, or in a loop. Of the paths to one file, the shortest is kept.
  const longestFirst = found.toSorted((a, b) => b.length - a.length || (a < b ? 1 : -1));
  return [...new Map(longestFirst.map((path) => [inRealFolder(path), resolve(path)])).values()];
}

function inRealFolder(path: string): string {
  try {
    return join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    // Deleted since it was found, which reading it will report.
    return path;
  }
}

/** A broad glob such as `pages/*` also finds the files that this tool writes. */
function isOwnFile(path: string): boolean {
  return /\.(expected\.json|extract\.ya?ml|test\.m?js|cjs)$/i.test(path);
}

export function claims(owner: FixtureOwner, path: string): boolean {
  const { included, excluded } = scopesOf(owner);
  return (
    !isOwnFile(path) && included.some((scope) => holds(scope, path)) && !excluded.some((scope) => holds(scope, path))
  );
}

/** The pages that one entry of `fixtures` finds. */
export function pagesOfGlob(owner: ContractPlace, glob: string): string[] {
  return filesIn(scopeOf(owner, glob)).filter((path) => !isOwnFile(path));
}

/** Absolute paths, sorted. */
export function fixturesOf(owner: FixtureOwner): string[] {
  const { included, excluded } = scopesOf(owner);
  const isWanted = (path: string): boolean => !isOwnFile(path) && !excluded.some((scope) => holds(scope, path));
  return [...new Set(included.flatMap(filesIn))].filter(isWanted).toSorted();
}

/** The pages that are gone while their expectations remain. Without these, deleting a page would drop a test unseen. */
export function lostFixturesOf(owner: FixtureOwner, fixtures: readonly string[]): string[] {
  const ending = `.${owner.name}${EXPECTATION_ENDING}`;
  const accounted = new Set(fixtures.map((fixture) => expectationPath(owner, fixture)));
  const expectations = scopesOf(owner).included.flatMap(({ folder, pattern }) =>
    filesIn({ folder, pattern: posix.join(posix.dirname(pattern), `*${tinyglobby().escapePath(ending)}`) }),
  );
  return [...new Set(expectations)]
    .filter((path) => !accounted.has(path))
    .flatMap(
      (path) =>
        ['.html', '.htm', '.xhtml']
          .map((type) => path.slice(0, -ending.length) + type)
          .find((page) => claims(owner, page)) ?? [],
    )
    .toSorted();
}

export function expectationPath({ name }: ContractPlace, fixture: string): string {
  return join(dirname(fixture), `${basename(fixture, extname(fixture))}.${name}${EXPECTATION_ENDING}`);
}

/** Where a new page with this file name has to go for the contract to claim it. */
export function newFixturePath(owner: FixtureOwner, fileName: string): string {
  const names = [fileName, `${basename(fileName, extname(fileName))}.html`];
  const candidates = scopesOf(owner).included.flatMap(({ folder }) => names.map((name) => join(folder, name)));
  const path = candidates.find((candidate) => claims(owner, candidate));
  if (path) return path;
  throw new UserError(
    `No "fixtures" glob of ${basename(owner.path)} would match a page named ${fileName}. Add one, such as ${owner.name}/*.html.`,
  );
}
