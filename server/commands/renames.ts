// Works out the follow-up changes after pages, contracts or folders are renamed or deleted, so that tests and jobs keep
// working.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, setValue } from '../../core/contract/edit';
import { contentKindAt } from '../../core/contract/json-schema';
import { allEntries, entryTree, stringOf } from '../../core/contract/locate';
import type { RulePath } from '../../core/contract/rule-path';
import { attempt, UserError } from '../../core/errors';
import { formatOfFileName } from '../../core/parse/input-formats';
import { exportedFilesOf } from '../../export/exported-files';
import { escapeInStringLiteral, testFilesOf } from '../../export/test-file';
import { baselinesIn } from '../../job/state-folder';
import { moveStateOfContract, stateOfContract } from '../../job/state/move';
import { assetsSuffixOf, assetsFolderOf, assetsPathOf } from '../../project/assets';
import { type ContractLocation, isContractPath, locationOfContract } from '../../project/contracts';
import { distinctPaths, isSamePath, portablePath, readIfPresent } from '../../project/files';
import { claims, expectationPath, type FixtureOwner, fixturesOf, defaultGlobOf } from '../../project/fixtures';
import { filesOfRecording, recordingFolderOf, withContractsRenamed } from '../../project/recording';
import { StateFolder } from '../jobs/state';
import type { FileEvents, FollowUp } from '../protocol';
import { isInside, isYamlPath, pathOfUri, uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';

type Move = [from: string, to: string];

/** A contract after the renames, with the paths of the contracts that it refers to. */
interface ContractReferences {
  owner: FixtureOwner;
  formerName: string;
  targets: string[];
}

/**
 * Moves the jobs' state immediately, because no editor has those files open. Returns the other changes for the client
 * to apply.
 */
export function followRenames(workspace: Workspace, { files, deleted = [], jobFolders = [] }: FileEvents): FollowUp {
  // An invalid state folder is skipped here, because the Jobs view reports it.
  const states = jobFolders.flatMap((folder) => attempt(() => new StateFolder(folder)) ?? []);
  const moves = files.flatMap(({ oldUri, newUri }): Move[] => {
    const [from, to] = [pathOfUri(oldUri), pathOfUri(newUri)];
    return from && to ? [[from, to]] : [];
  });
  const reverseMoves = moves.map(([from, to]): Move => [to, from]);
  // The list of contracts may or may not have been updated for this rename yet.
  const known = [
    ...workspace.documents.state.contractPaths.map((path) => pathAfterMoves(path, moves)),
    ...moves.flat(),
  ];
  const followUp: FollowUp = { rewrites: [], moves: [], warnings: [], movedStates: [], leftBehind: [] };
  const links = new Map<string, ContractReferences>();
  const paths = new Set(
    known.filter(
      (each) => isContractPath(each) && isContractPath(pathAfterMoves(each, reverseMoves)) && existsSync(each),
    ),
  );
  // The loop also visits the paths that it adds to the set: the base contracts, which may have any name.
  for (const path of paths) {
    const contract = workspace.contracts.at(uriOf(path));
    const before = { ...contract.owner()!, ...locationOfContract(pathAfterMoves(path, reverseMoves)) };
    const fixtures = isContractPath(path) ? globsAfter(before, contract.owner()!, moves) : undefined;
    const { source } = contract;
    // Check only the YAML syntax. The contract may be invalid just because a file that it refers to was renamed.
    const isWellFormed = contract.yaml().errors.length === 0;
    const references = referencedFiles(contract, before, moves);
    for (const { target } of references) if (isYamlPath(target) && isFile(target)) paths.add(target);
    const settings = references
      .filter(({ written, target }) => target !== contract.resolve(written))
      .map(({ rule, target }): [RulePath, string | string[]] => [rule, portablePath(dirname(path), target)]);
    if (fixtures) settings.push([['fixtures'], fixtures.length === 1 ? fixtures[0]! : fixtures]);
    const rewrite = (text: string, [rule, value]: (typeof settings)[number]): string =>
      applyEdits(text, setValue(text, rule, value));
    if (settings[0] && isWellFormed)
      followUp.rewrites.push({ ...contract.basis, text: settings.reduce(rewrite, source) });
    else if (fixtures) followUp.warnings.push(`${basename(path)} is invalid, so its "fixtures" were left as they are.`);
    const after = fixtures ? withGlobs(contract.owner()!, fixtures) : contract.owner()!;
    links.set(path, { owner: after, formerName: before.name, targets: references.map(({ target }) => target) });
    if (!isContractPath(path)) continue;
    const isTouched = before.path !== path || moves.some(([from, to]) => claims(before, from) || claims(after, to));
    if (isTouched) followExpectations(before, after, moves, followUp);
    if (before.path === path) continue;
    followTests(before, after, followUp);
    followState(states, before, after, followUp);
    // A program imports an export by its name, so renaming the export would break that program.
    const exported = exportedFilesOf(before).map(uriOf);
    if (exported[0]) followUp.leftBehind.push({ contract: basename(before.path), isDeleted: false, files: exported });
  }
  followRecordings(links, followUp);
  // A contract that is renamed to a name without `.extract.yaml` counts as deleted.
  const disabled = moves.filter(([from, to]) => isContractPath(from) && !isContractPath(to)).map(([from]) => from);
  followUp.leftBehind.push(
    ...leftoversOfDeleted([...deleted.flatMap((uri) => pathOfUri(uri) ?? []), ...disabled], states),
  );
  for (const [from, to] of moves) {
    const assets = formatOfFileName(to) && isFile(to) ? assetsFolderOf(from) : undefined;
    if (assets) addCompanionMove([assets, assetsPathOf(to, assetsSuffixOf(assets))], followUp);
  }
  return followUp;
}

function addCompanionMove([from, to]: Move, followUp: FollowUp): void {
  // Several contracts may share a page and its recording, so the move may already be listed.
  if (from === to || !existsSync(from) || followUp.moves.some(({ oldUri }) => oldUri === uriOf(from))) return;
  // On Windows, `to` seems to exist already if the new name differs only in letter case.
  if (existsSync(to) && !isSamePath(from, to))
    followUp.warnings.push(`${basename(from)} was not moved, as ${basename(to)} exists.`);
  else followUp.moves.push({ oldUri: uriOf(from), newUri: uriOf(to) });
}

function pathAfterMoves(path: string, moves: readonly Move[]): string {
  const [from, to] = moves.find(([each]) => isInside(path, each)) ?? [path, path];
  return to + path.slice(from.length);
}

/** Returns globs that match the same pages as before the renames, or undefined if the existing globs still do. */
function globsAfter(before: FixtureOwner, after: ContractLocation, moves: readonly Move[]): string[] | undefined {
  const { fixtures } = before.contract.config;
  const globs = [fixtures ?? before.name].flat();
  const movedGlobs = globs.map((glob) => {
    const negation = glob.startsWith('!') ? '!' : '';
    const written = glob.slice(negation.length).replaceAll('\\', '/');
    const target = pathAfterMoves(resolve(before.folder, written), moves);
    // If the default folder for fixtures does not exist yet, it follows the contract's new name.
    if (fixtures === undefined && !existsSync(target)) return after.name;
    if (glob === defaultGlobOf(before) && !existsSync(dirname(target))) return defaultGlobOf(after);
    return target === resolve(after.folder, written) ? glob : negation + (portablePath(after.folder, target) || '.');
  });
  return isDeepStrictEqual(movedGlobs, [fixtures ?? after.name].flat()) ? undefined : movedGlobs;
}

function withGlobs(owner: FixtureOwner, fixtures: string[]): FixtureOwner {
  const { contract } = owner;
  return { ...owner, contract: { ...contract, config: { ...contract.config, fixtures } } as typeof contract };
}

/** Returns the files that a contract refers to, each with its path after the renames. */
function referencedFiles(
  contract: ContractText,
  before: ContractLocation,
  moves: readonly Move[],
): { rule: RulePath; written: string; target: string }[] {
  return allEntries(entryTree(contract.yaml())).flatMap((entry) => {
    const written = stringOf(entry);
    if (!written || contentKindAt(entry.path) !== 'file') return [];
    return {
      rule: entry.path,
      written,
      target: pathAfterMoves(resolve(before.folder, written.replaceAll('\\', '/')), moves),
    };
  });
}

function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) === true;
}

function followExpectations(
  before: FixtureOwner,
  after: FixtureOwner,
  moves: readonly Move[],
  followUp: FollowUp,
): void {
  const reverseMoves = moves.map(([from, to]): Move => [to, from]);
  for (const page of fixturesOf(after)) {
    const old = expectationPath({ ...after, name: before.name }, pathAfterMoves(page, reverseMoves));
    // An expectation or recording inside a renamed folder has already moved with that folder.
    const companions: Move[] = [
      [pathAfterMoves(old, moves), expectationPath(after, page)],
      [pathAfterMoves(recordingFolderOf(pathAfterMoves(page, reverseMoves)), moves), recordingFolderOf(page)],
    ];
    for (const companion of companions) addCompanionMove(companion, followUp);
  }
  for (const [from, to] of moves) {
    if (!claims(before, from) || claims(after, to) || !existsSync(expectationPath(before, from))) continue;
    followUp.warnings.push(
      `${basename(to)} is no longer a fixture of ${after.name}. Move it back, or delete ${basename(expectationPath(before, from))}.`,
    );
  }
}

/**
 * Updates the contract's path in its generated tests. A test stays in its folder, beside the runtime that it may
 * import.
 */
function followTests(before: ContractLocation, after: ContractLocation, followUp: FollowUp): void {
  for (const { path, content } of testFilesOf(before)) {
    const text = content.replaceAll(escapeInStringLiteral(basename(before.path)), () =>
      escapeInStringLiteral(portablePath(before.folder, after.path)),
    );
    if (text !== content) followUp.rewrites.push({ uri: uriOf(path), source: content, text });
    const renamed = join(before.folder, after.name + basename(path).slice(before.name.length));
    if (!existsSync(renamed)) followUp.moves.push({ oldUri: uriOf(path), newUri: uriOf(renamed) });
  }
}

function followState(
  states: readonly StateFolder[],
  before: ContractLocation,
  after: ContractLocation,
  followUp: FollowUp,
): void {
  for (const state of states) {
    try {
      if (moveStateOfContract(state, before.path, after.path)) followUp.movedStates.push(after.name);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      followUp.warnings.push(error.message);
    }
  }
}

/** Updates the recordings, which store the name of the contract for each recorded page. */
function followRecordings(links: ReadonlyMap<string, ContractReferences>, followUp: FollowUp): void {
  for (const { owner, targets } of links.values()) {
    const reached = new Set(targets);
    const names = new Map<string, string>();
    for (const path of reached) {
      const linked = links.get(path);
      for (const target of linked?.targets ?? []) reached.add(target);
      if (linked && linked.formerName !== linked.owner.name) names.set(linked.formerName, linked.owner.name);
    }
    for (const page of names.size > 0 ? fixturesOf(owner) : []) {
      const [index] = filesOfRecording(page);
      if (!index || followUp.rewrites.some(({ uri }) => uri === uriOf(index))) continue;
      const source = readIfPresent(index)!.toString();
      const text = withContractsRenamed(source, names);
      if (text !== source) followUp.rewrites.push({ uri: uriOf(index), source, text });
    }
  }
}

/**
 * Finds the files that deleted contracts left behind. `deleted` may include folders, whose contracts are found through
 * their baselines.
 */
function leftoversOfDeleted(deleted: readonly string[], states: readonly StateFolder[]): FollowUp['leftBehind'] {
  const inFolders = (deleted[0] ? states : [])
    .flatMap(({ path }) => baselinesIn(path))
    .map(({ contract }) => contract)
    .filter((contract) => deleted.some((path) => isInside(contract, path)));
  return distinctPaths([...deleted.filter(isContractPath), ...inFolders]).flatMap((path) => {
    const place = locationOfContract(path);
    const files = [
      ...states.flatMap((state) => stateOfContract(state, path)),
      ...exportedFilesOf(place),
      ...testFilesOf(place).map((test) => test.path),
    ];
    return files[0] ? { contract: basename(path), isDeleted: true, files: distinctPaths(files).map(uriOf) } : [];
  });
}
