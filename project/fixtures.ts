// Which pages belong to a contract, and where their expectations are.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, posix } from 'node:path';
import { type Contract, defaultContract } from '../core/contract/contract';
import { memoize } from '../core/memo';
import { INPUT_FORMATS, type InputFormat, PAGE_EXTENSIONS as ENDINGS } from '../core/parse/input-formats';
import { UserError } from '../core/errors';
import type { ContractLocation } from './contracts';
import { formatOutcome, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { distinctPaths, isSamePath, isSystemError, pathKeyOf, readUpTo } from './files';
import { filesMatchedBy, filesOfGlob, globOf, globsOf, matchesGlobs } from './globs';
import { tinyglobby } from './libraries';
import { isAsset } from './assets';
import { firstPageOf } from './recording';
import { replayPage } from './replay';

const PAGE_EXTENSIONS = [...ENDINGS, ...ENDINGS.map((ending) => ending.toUpperCase())].map((ending) => `.${ending}`);
const EXPECTATION_SUFFIX = '.expected.json';

/** A contract's location and its `fixtures` key. These are known even for an invalid contract. */
export interface FixtureOwner extends ContractLocation {
  contract: Contract | { config: { fixtures?: string | string[]; input?: { format: InputFormat } } };
}

/** True for a file that this tool writes, such as an expectation. A broad glob like `pages/*` matches these too. */
export function isOwnFile(path: string): boolean {
  return (
    /\.((?:expected|baseline|kept)\.json|extract\.ya?ml|test\.m?js|cjs|d\.cts)$/i.test(path) ||
    firstPageOf(path) !== undefined ||
    isAsset(path)
  );
}

export function claims(owner: FixtureOwner, path: string): boolean {
  return !isOwnFile(path) && matchesGlobs(globsOf(owner), path);
}

/** Returns the pages that one entry of `fixtures` matches. */
export function pagesOfGlob(owner: FixtureOwner, entry: string): string[] {
  return filesOfGlob(globOf(owner, entry)).filter((path) => !isOwnFile(path));
}

/** Returns the sorted absolute paths of a contract's fixtures. */
export function fixturesOf(owner: FixtureOwner): string[] {
  return filesMatchedBy(globsOf(owner)).filter((path) => !isOwnFile(path));
}

/**
 * Returns the pages that no longer exist but still have an expectation. They are tested and fail, so that deleting a
 * page does not silently drop a test.
 */
export function lostFixturesOf(owner: FixtureOwner, fixtures: readonly string[]): string[] {
  const suffix = `.${owner.name}${EXPECTATION_SUFFIX}`;
  const accounted = new Set(fixtures.map((fixture) => pathKeyOf(expectationPath(owner, fixture))));
  const expectations = globsOf(owner).included.flatMap(({ folder, pattern }) =>
    filesOfGlob({ folder, pattern: posix.join(posix.dirname(pattern), `*${tinyglobby().escapePath(suffix)}`) }),
  );
  return distinctPaths(expectations)
    .filter((path) => !accounted.has(pathKeyOf(path)))
    .flatMap((path) => {
      const stem = path.slice(0, -suffix.length);
      const namesake = /@\w+$/.test(stem) ? [stem.replace(/@(?=\w+$)/, '.')] : [];
      const pages = [...namesake, ...PAGE_EXTENSIONS.map((type) => stem + type)];
      return pages.find((page) => claims(owner, page) && isSamePath(expectationPath(owner, page), path)) ?? [];
    })
    .toSorted();
}

/**
 * Returns the path of a fixture's expectation. For `a.htm` this is `a.NAME.expected.json`. If a namesake such as
 * `a.html` could own that path, it is `a@htm.NAME.expected.json`. A page keeps its existing expectation when namesakes
 * are added or deleted.
 */
export function expectationPath(owner: FixtureOwner, fixture: string): string {
  const pathWithMark = (page: string, mark: string): string =>
    join(dirname(page), `${stemOf(page)}${mark}.${owner.name}${EXPECTATION_SUFFIX}`);
  const plainPath = (page: string): string => pathWithMark(page, '');
  // The mark is `@` and not a dot, because `a.htm.NAME.expected.json` belongs to `a.htm.html`, a name that wget uses.
  const markedPath = (page: string): string => pathWithMark(page, `@${extname(page).slice(1)}`);

  if (existsSync(markedPath(fixture))) return markedPath(fixture);
  const namesakes = namesakesOf(fixture).filter(
    (namesake) => claims(owner, namesake) && !isSameFile(namesake, fixture),
  );
  if (namesakes.length === 0) return plainPath(fixture);
  if (!existsSync(plainPath(fixture))) return markedPath(fixture);
  const rivals = namesakes.filter(
    (namesake) => !existsSync(markedPath(namesake)) && isSameFile(plainPath(namesake), plainPath(fixture)),
  );
  if (rivals.length === 0) return plainPath(fixture);
  const contract = 'source' in owner.contract ? owner.contract : defaultContract();
  return closestPageTo(plainPath(fixture), [fixture, ...rivals], contract) === fixture
    ? plainPath(fixture)
    : markedPath(fixture);
}

/** Compares real paths, because only some file systems distinguish names by letter case. */
function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

/** Returns the glob for the pages in the folder that is named after the contract. */
export function defaultGlobOf(owner: ContractLocation & Partial<FixtureOwner>): string {
  return `${owner.name}/*.${extensionOf(owner)}`;
}

function extensionOf({ contract }: Partial<FixtureOwner>): string {
  return INPUT_FORMATS[contract?.config.input?.format ?? 'html'].extensions[0];
}

/**
 * Returns the path at which a new page becomes one of the contract's fixtures, or undefined if no glob would match it.
 */
export function findFixturePath(owner: FixtureOwner, fileName: string): string | undefined {
  const names = [fileName, `${stemOf(fileName)}.${extensionOf(owner)}`, `${stemOf(fileName)}.html`];
  const candidates = globsOf(owner).included.flatMap(({ folder }) => names.map((name) => join(folder, name)));
  return candidates.find((candidate) => claims(owner, candidate));
}

export function newFixturePath(owner: FixtureOwner, fileName: string): string {
  const path = findFixturePath(owner, fileName);
  if (path) return path;
  throw new UserError(
    `No "fixtures" glob of ${basename(owner.path)} would match a page named ${fileName}. Add one, such as ${defaultGlobOf(owner)}.`,
  );
}

/**
 * The coarsest timestamp resolution of any file system. A folder that changed more recently than this could change
 * again without getting a new timestamp, so its listing is not cached.
 */
const TIMESTAMP_RESOLUTION_MS = 2000;

function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** Returns the files in the same folder whose names differ from this file's only in extension or letter case. */
function namesakesOf(path: string): string[] {
  const folder = dirname(path);
  try {
    const { ctimeMs } = statSync(folder);
    const names =
      Date.now() - ctimeMs > TIMESTAMP_RESOLUTION_MS ? cachedNamesByStem(`${ctimeMs} ${folder}`) : namesByStem(folder);
    const sameStem = names.get(stemOf(path).toLowerCase()) ?? [];
    return sameStem.filter((name) => name !== basename(path)).map((name) => join(folder, name));
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

/** Caches folder listings by timestamp and path, because every fixture in a folder needs the same listing. */
const cachedNamesByStem = memoize(16, (stamp) => namesByStem(stamp.slice(stamp.indexOf(' ') + 1)));

function namesByStem(folder: string): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const stem = stemOf(entry.name).toLowerCase();
    if (!entry.isDirectory()) names.set(stem, [...(names.get(stem) ?? []), entry.name]);
  }
  return names;
}

/**
 * Guesses which page an expectation was recorded from, as the file does not say: the page with the most similar output.
 */
function closestPageTo(expectation: string, pages: readonly string[], contract: Contract): string | undefined {
  const distances = pages.toSorted().map((page) => ({ page, distance: distanceOf(page, expectation, contract) }));
  return distances.toSorted((a, b) => a.distance - b.distance)[0]?.page;
}

/** Returns 0 if the page meets the expectation. Otherwise the distance grows with each line of output that differs. */
function distanceOf(page: string, expectation: string, contract: Contract): number {
  try {
    const bytes = readUpTo(page, contract.config.input.maxBytes);
    const expected = readExpectation(expectation);
    if (!expected) return Number.MAX_SAFE_INTEGER;
    const actual = outcomeOf(replayPage(contract, { input: bytes, path: page }, expected).result);
    if (sameOutcome(expected.outcome, actual)) return 0;
    const before = new Set(formatOutcome(expected.outcome).split('\n'));
    const after = new Set(formatOutcome(actual).split('\n'));
    const shared = [...before].filter((line) => after.has(line)).length;
    return 1 + before.size + after.size - 2 * shared;
  } catch (error) {
    // Both kinds of error are reported when the fixture is tested. Here, an unreadable page only ranks last.
    if (error instanceof UserError) return Number.MAX_SAFE_INTEGER;
    if (isSystemError(error)) return Number.MAX_VALUE;
    throw error;
  }
}
