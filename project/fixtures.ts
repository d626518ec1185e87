// Which pages belong to a contract, and where their expectations are.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, posix } from 'node:path';
import { type Contract, defaultContract } from '../core/contract/contract';
import { UserError } from '../core/user-error';
import type { ContractPlace } from './contracts';
import { distinctPaths, isSamePath, pathKeyOf } from './files';
import { filesMatchedBy, filesOfGlob, globOf, globsOf, isMatched } from './globs';
import { tinyglobby } from './libraries';
import { firstPageOf } from './recording';
import { recordedPage, stemOf, twinsOf } from './twins';

const PAGE_ENDINGS = ['.html', '.htm', '.xhtml', '.HTML', '.HTM', '.XHTML', '.json'];
const EXPECTATION_ENDING = '.expected.json';

/** A contract's place and its `fixtures` key, which even an invalid contract may have. */
export interface FixtureOwner extends ContractPlace {
  contract: Contract | { config: { fixtures?: string | string[]; input?: undefined } };
}

/** A broad glob such as `pages/*` also finds the files that this tool writes. */
export function isOwnFile(path: string): boolean {
  return (
    /\.((?:expected|baseline)\.json|extract\.ya?ml|test\.m?js|cjs|d\.cts)$/i.test(path) ||
    firstPageOf(path) !== undefined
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
  return recordedPage(plain(fixture), [fixture, ...rivals], contract) === fixture ? plain(fixture) : marked(fixture);
}

/** Whether letter case tells two names apart depends on the file system. */
function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

/** The glob for the folder that is named after the contract. */
export function homeGlobOf({ name }: ContractPlace): string {
  return `${name}/*.html`;
}

/** Where a new page with this file name has to go for the contract to claim it. Undefined if no glob would match it. */
export function placeForFixture(owner: FixtureOwner, fileName: string): string | undefined {
  const names = [fileName, `${stemOf(fileName)}.html`];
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
