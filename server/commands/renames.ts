// What has to follow when pages, contracts or their folders have been renamed, so that no test is cut off.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readConfig } from '../../core/contract/contract';
import { applyEdits, setValue } from '../../core/contract/edit';
import { followsAmong } from '../../core/contract/plan';
import { parsePath, type RulePath } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { inString, testsOf } from '../../export/test-file';
import { type ContractPlace, isContractPath, placeOfContract } from '../../project/contracts';
import { isSamePath, portablePath } from '../../project/files';
import { claims, expectationPath, type FixtureOwner, fixturesOf, homeGlobOf } from '../../project/fixtures';
import { recordingFolderOf } from '../../project/recording';
import type { FollowUp, ParamsOf } from '../protocol';
import { isInside, pathOfUri, uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

type Move = [from: string, to: string];

export function followRenames(workspace: Workspace, { files }: ParamsOf<'htmlContract/followRenames'>): FollowUp {
  const moves = files.flatMap(({ oldUri, newUri }): Move[] => {
    const [from, to] = [pathOfUri(oldUri), pathOfUri(newUri)];
    return from && to ? [[from, to]] : [];
  });
  const undone = moves.map(([from, to]): Move => [to, from]);
  // The list of contracts may be from before the rename, or from after it.
  const known = [...workspace.documents.state.contractPaths.map((path) => moved(path, moves)), ...moves.flat()];
  const followUp: FollowUp = { rewrites: [], moves: [], warnings: [] };
  for (const path of new Set(known.filter((each) => isContractPath(each) && existsSync(each)))) {
    const contract = workspace.contracts.at(uriOf(path));
    const before = { ...contract.owner()!, ...placeOfContract(moved(path, undone)) };
    if (!isContractPath(before.path)) continue;
    const fixtures = globsAfter(before, contract.owner()!, moves);
    const { source } = contract;
    // By itself, as a contract that it follows may be what was renamed.
    const config = contract.contract?.config ?? readConfig(source).config;
    const settings: [RulePath, string | string[]][] = config
      ? followedAfter(config, before, contract.owner()!, moves)
      : [];
    if (fixtures) settings.push([['fixtures'], fixtures.length === 1 ? fixtures[0]! : fixtures]);
    const rewrite = (text: string, [rule, value]: (typeof settings)[number]): string =>
      applyEdits(text, setValue(text, rule, value));
    if (settings[0] && config) followUp.rewrites.push({ ...contract.basis, text: settings.reduce(rewrite, source) });
    else if (fixtures) followUp.warnings.push(`${basename(path)} is invalid, so its "fixtures" were left as they are.`);
    const now = fixtures ? withGlobs(contract.owner()!, fixtures) : contract.owner()!;
    const isTouched = before.path !== path || moves.some(([from, to]) => claims(before, from) || claims(now, to));
    if (isTouched) followExpectations(before, now, moves, followUp);
    if (before.path !== path) followTests(before, now, followUp);
  }
  return followUp;
}

function moved(path: string, moves: readonly Move[]): string {
  const [from, to] = moves.find(([each]) => isInside(path, each)) ?? [path, path];
  return to + path.slice(from.length);
}

/** The globs that find the same pages as before. Undefined if the written ones do. */
function globsAfter(before: FixtureOwner, now: ContractPlace, moves: readonly Move[]): string[] | undefined {
  const { fixtures } = before.contract.config;
  const globs = [fixtures ?? before.name].flat();
  const followed = globs.map((glob) => {
    const sign = glob.startsWith('!') ? '!' : '';
    const written = glob.slice(sign.length).replaceAll('\\', '/');
    const target = moved(resolve(before.folder, written), moves);
    // The folder for new fixtures goes by the contract's name until it exists.
    if (fixtures === undefined && !existsSync(target)) return now.name;
    if (glob === homeGlobOf(before) && !existsSync(dirname(target))) return homeGlobOf(now);
    return target === resolve(now.folder, written) ? glob : sign + (portablePath(now.folder, target) || '.');
  });
  return isDeepStrictEqual(followed, [fixtures ?? now.name].flat()) ? undefined : followed;
}

function withGlobs(owner: FixtureOwner, fixtures: string[]): FixtureOwner {
  const { contract } = owner;
  return { ...owner, contract: { ...contract, config: { ...contract.config, fixtures } } as typeof contract };
}

/** The paths under `contract` that no longer lead to the same file, with those that do. */
function followedAfter(
  { fields }: Config,
  before: ContractPlace,
  now: ContractPlace,
  moves: readonly Move[],
): [RulePath, string][] {
  return followsAmong(fields).flatMap(({ contract: { value, rule } }): [RulePath, string][] => {
    const written = value.replaceAll('\\', '/');
    const target = moved(resolve(before.folder, written), moves);
    return target === resolve(now.folder, written) ? [] : [[parsePath(rule), portablePath(now.folder, target)]];
  });
}

function followExpectations(before: FixtureOwner, now: FixtureOwner, moves: readonly Move[], followUp: FollowUp): void {
  const undone = moves.map(([from, to]): Move => [to, from]);
  for (const page of fixturesOf(now)) {
    const old = expectationPath({ ...now, name: before.name }, moved(page, undone));
    // One in a renamed folder has moved with it.
    const companions: Move[] = [
      [moved(old, moves), expectationPath(now, page)],
      [moved(recordingFolderOf(moved(page, undone)), moves), recordingFolderOf(page)],
    ];
    for (const [from, to] of companions) {
      // Several contracts may share a page, and so its recording.
      if (from === to || !existsSync(from) || followUp.moves.some(({ oldUri }) => oldUri === uriOf(from))) continue;
      // On Windows, a file whose name changes only in case finds itself there.
      if (existsSync(to) && !isSamePath(from, to))
        followUp.warnings.push(`${basename(from)} was not moved, as ${basename(to)} exists.`);
      else followUp.moves.push({ oldUri: uriOf(from), newUri: uriOf(to) });
    }
  }
  for (const [from, to] of moves) {
    if (!claims(before, from) || claims(now, to) || !existsSync(expectationPath(before, from))) continue;
    followUp.warnings.push(
      `${basename(to)} is no longer a fixture of ${now.name}. Move it back, or delete ${basename(expectationPath(before, from))}.`,
    );
  }
}

/** A generated test names its contract. It stays in its folder, beside the runtime that it may need. */
function followTests(before: ContractPlace, now: ContractPlace, followUp: FollowUp): void {
  for (const { path, content } of testsOf(before)) {
    const text = content.replaceAll(inString(basename(before.path)), () =>
      inString(portablePath(before.folder, now.path)),
    );
    if (text !== content) followUp.rewrites.push({ uri: uriOf(path), source: content, text });
    const renamed = join(before.folder, now.name + basename(path).slice(before.name.length));
    if (!existsSync(renamed)) followUp.moves.push({ oldUri: uriOf(path), newUri: uriOf(renamed) });
  }
}
