// Finds and moves a contract's files in the state folder, for when the contract is renamed or deleted.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../core/errors';
import { distinctPaths, isSamePath } from '../../project/files';
import {
  acceptedFileOf,
  baselinesIn,
  baselinesOfLastRuns,
  type JobFiles,
  jobFilesOf,
  moveBaseline,
  outagesIn,
  statePathsOf,
} from '../state-folder';
import { readLastRun, saveLastRun } from './last-run';
import { readOutage, saveOutage } from './outage';

export interface StateFolder {
  path: string;
  /** False if a symbolic link makes the path lead outside the workspace. Such a path is left alone. */
  contains(path: string): boolean;
}

/** Returns the existing files and folders of a contract and its `jobs`. */
export function stateOfContract(state: StateFolder, contract: string): string[] {
  return jobsIn(state.path, contract)
    .flatMap(pathsOf)
    .filter((path) => existsSync(path) && state.contains(path));
}

/**
 * Moves the state of the contract `from` to the contract `to`, and returns true if there was any. Throws a `UserError`,
 * and moves nothing, if `to` already has state.
 */
export function moveStateOfContract(folder: StateFolder, from: string, to: string): boolean {
  const state = folder.path;
  const moves = jobsIn(state, from).map((old) => {
    const isOfJob = old.baseline !== statePathsOf(state, from).baseline;
    const baseline = isOfJob ? join(jobsFolderOf(state, to), basename(old.baseline)) : statePathsOf(state, to).baseline;
    return { old, now: jobFilesOf(state, baseline) };
  });
  const outside = moves.flatMap(({ old, now }) => [old, now].flatMap(pathsOf)).find((path) => !folder.contains(path));
  if (outside)
    throw new UserError(`The baseline of ${basename(from)} was not moved, as ${outside} leads out of the workspace.`);
  const taken = isSamePath(from, to) ? undefined : moves.flatMap(({ now }) => pathsOf(now)).find(existsSync);
  if (taken) throw new UserError(`The baseline of ${basename(from)} was not moved, as ${basename(taken)} exists.`);
  for (const { old, now } of moves) moveJob(old, now, to);
  return moves.length > 0;
}

function moveJob(old: JobFiles, now: JobFiles, contract: string): void {
  // These two files contain relative paths, so they are rewritten after the move.
  const [outage, lastRun] = [readOutage(old.outage), readLastRun(old.lastRun)];
  const targets = pathsOf(now);
  for (const [index, path] of pathsOf(old).entries()) if (existsSync(path)) moveBaseline(path, targets[index]!);
  if (outage) saveOutage(now.outage, { ...outage, contract });
  if (!lastRun) return;
  const kept = lastRun.kept && join(now.failed, basename(lastRun.kept));
  // The candidate repair is dropped, because its diff names the old file. The next run finds the repair again.
  saveLastRun(now.lastRun, { ...lastRun, kept, candidate: undefined });
}

function pathsOf(files: JobFiles): string[] {
  return [files.baseline, acceptedFileOf(files.baseline), files.outage, files.failed, files.lastRun, files.pages];
}

/**
 * Returns the contract's jobs that have run. Outages and last runs count too, because a job that has never passed has
 * no baseline.
 */
function jobsIn(state: string, contract: string): JobFiles[] {
  const own = statePathsOf(state, contract).baseline;
  const baselines = [
    ...baselinesIn(state).map(({ path }) => path),
    ...outagesIn(state).map(({ baseline }) => baseline),
    ...baselinesOfLastRuns(state),
  ];
  return distinctPaths(baselines)
    .filter((baseline) => baseline === own || dirname(baseline) === jobsFolderOf(state, contract))
    .map((baseline) => jobFilesOf(state, baseline));
}

function jobsFolderOf(state: string, contract: string): string {
  return dirname(statePathsOf(state, contract, 'any').baseline);
}
