// Which pages belong to a contract, and where their expectations are.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, posix } from 'node:path';
import { type Contract, defaultContract } from '../core/contract/contract';
import { memoize } from '../core/memo';
import { INPUT_FORMATS, type InputFormat, PAGE_ENDINGS as ENDINGS } from '../core/parse/input-formats';
import { UserError } from '../core/errors';
import type { ContractPlace } from './contracts';
import { formatOutcome, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { distinctPaths, isSamePath, isSystemError, pathKeyOf, readUpTo } from './files';
import { filesMatchedBy, filesOfGlob, globOf, globsOf, isMatched } from './globs';
import { tinyglobby } from './libraries';
import { isAsset } from './assets';
import { firstPageOf } from './recording';
import { replayPage } from './replay';

const PAGE_ENDINGS = [...ENDINGS, ...ENDINGS.map((ending) => ending.toUpperCase())].map((ending) => `.${ending}`);
const EXPECTATION_ENDING = '.expected.json';

/** A contract's place and its `fixtures` key, which even an invalid contract may have. */
export interface FixtureOwner extends ContractPlace {
  contract: Contract | { config: { fixtures?: string | string[]; input?: { format: InputFormat } } };
}

/** A broad glob such as `pages/*` also finds the files that this tool writes. */
export function isOwnFile(path: string): boolean {
  return (
    /\.((?:expected|baseline|kept)\.json|extract\.ya?ml|test\.m?js|cjs|d\.cts)$/i.test(path) ||
    firstPageOf(path) !== undefined ||
    isAsset(path)
  );
}

export function claims(owner: FixtureOwner, path: string): boolean {
  return !isOwnFile(path) && isMatched(globsOf(owner), path);
}

/** The pages that one entry of `fixtures` finds. */
export function pagesOfGlob(owner: FixtureOwner, entry: string): string[] {
  return filesOfGlob(globOf(owner, entry)).filter((path) => !isOwnFile(path));
}

/** Absolute paths, sorted. */
export function fixturesOf(owner: FixtureOwner): string[] {
  return filesMatchedBy(globsOf(owner)).filter((path) => !isOwnFile(path));
}

/** The pages that are gone while their expectations remain. Without these, deleting a page would drop a test unseen. */
export function lostFixturesOf(owner: FixtureOwner, fixtures: readonly string[]): string[] {
  const ending = `.${owner.name}${EXPECTATION_ENDING}`;
  const accounted = new Set(fixtures.map((fixture) => pathKeyOf(expectationPath(owner, fixture))));
  const expectations = globsOf(owner).included.flatMap(({ folder, pattern }) =>
    filesOfGlob({ folder, pattern: posix.join(posix.dirname(pattern), `*${tinyglobby().escapePath(ending)}`) }),
  );
  return distinctPaths(expectations)
    .filter((path) => !accounted.has(pathKeyOf(path)))
    .flatMap((path) => {
      const stem = path.slice(0, -ending.length);
      const twin = /@\w+$/.test(stem) ? [stem.replace(/@(?=\w+$)/, '.')] : [];
      const pages = [...twin, ...PAGE_ENDINGS.map((type) => stem + type)];
      return pages.find((page) => claims(owner, page) && isSamePath(expectationPath(owner, page), path)) ?? [];
    })
    .toSorted();
}

/**
 * `a.htm` has `a.NAME.expected.json`, unless that could be a twin's such as `a.html`: then `a@htm.NAME.expected.json`.
 * A page keeps the expectation that it has, whichever twins come and go.
 */
export function expectationPath(owner: FixtureOwner, fixture: string): string {
  const named = (page: string, mark: string): string =>
    join(dirname(page), `${stemOf(page)}${mark}.${owner.name}${EXPECTATION_ENDING}`);
  const plain = (page: string): string => named(page, '');
  // Not a dot: `a.htm.NAME.expected.json` belongs to `a.htm.html`, which is how wget saves pages.
  const marked = (page: string): string => named(page, `@${extname(page).slice(1)}`);

  if (existsSync(marked(fixture))) return marked(fixture);
  const twins = twinsOf(fixture).filter((twin) => claims(owner, twin) && !isSameFile(twin, fixture));
  if (twins.length === 0) return plain(fixture);
  if (!existsSync(plain(fixture))) return marked(fixture);
  const rivals = twins.filter((twin) => !existsSync(marked(twin)) && isSameFile(plain(twin), plain(fixture)));
  if (rivals.length === 0) return plain(fixture);
  const contract = 'source' in owner.contract ? owner.contract : defaultContract();
  return closestPageTo(plain(fixture), [fixture, ...rivals], contract) === fixture ? plain(fixture) : marked(fixture);
}

/** Whether letter case tells two names apart depends on the file system. */
function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

/** The glob for the folder that is named after the contract. */
export function homeGlobOf(owner: ContractPlace & Partial<FixtureOwner>): string {
  return `${owner.name}/*.${endingOf(owner)}`;
}

function endingOf({ contract }: Partial<FixtureOwner>): string {
  return INPUT_FORMATS[contract?.config.input?.format ?? 'html'].endings[0];
}

/** Where a new page with this file name has to go for the contract to claim it. Undefined if no glob would match it. */
export function placeForFixture(owner: FixtureOwner, fileName: string): string | undefined {
  const names = [fileName, `${stemOf(fileName)}.${endingOf(owner)}`, `${stemOf(fileName)}.html`];
  const candidates = globsOf(owner).included.flatMap(({ folder }) => names.map((name) => join(folder, name)));
  return candidates.find((candidate) => claims(owner, candidate));
}

export function newFixturePath(owner: FixtureOwner, fileName: string): string {
  const path = placeForFixture(owner, fileName);
  if (path) return path;
  throw new UserError(
    `No "fixtures" glob of ${basename(owner.path)} would match a page named ${fileName}. Add one, such as ${homeGlobOf(owner)}.`,
  );
}

/** File systems keep times no coarser than this, so a folder that changed since may change again unnoticed. */
const CLOCK_STEP_MS = 2000;

function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** The files of its folder whose names differ from its own only in their ending or letter case. */
function twinsOf(path: string): string[] {
  const folder = dirname(path);
  try {
    const { ctimeMs } = statSync(folder);
    const names = Date.now() - ctimeMs > CLOCK_STEP_MS ? rememberedNames(`${ctimeMs} ${folder}`) : namesByStem(folder);
    const namesakes = names.get(stemOf(path).toLowerCase()) ?? [];
    return namesakes.filter((name) => name !== basename(path)).map((name) => join(folder, name));
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

/** Every fixture of a folder asks for the same listing. */
const rememberedNames = memoize(16, (stamp) => namesByStem(stamp.slice(stamp.indexOf(' ') + 1)));

function namesByStem(folder: string): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const stem = stemOf(entry.name).toLowerCase();
    if (!entry.isDirectory()) names.set(stem, [...(names.get(stem) ?? []), entry.name]);
  }
  return names;
}

/** The page that an expectation was recorded from, which its file does not say: the one that comes closest to it. */
function closestPageTo(expectation: string, pages: readonly string[], contract: Contract): string | undefined {
  const distances = pages.toSorted().map((page) => ({ page, distance: distanceOf(page, expectation, contract) }));
  return distances.toSorted((a, b) => a.distance - b.distance)[0]?.page;
}

/** 0 if the page meets the expectation, else more with each line that only one of them has. */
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
    // Running the fixture reports both. A page that is not there comes last.
    if (error instanceof UserError) return Number.MAX_SAFE_INTEGER;
    if (isSystemError(error)) return Number.MAX_VALUE;
    throw error;
  }
}
