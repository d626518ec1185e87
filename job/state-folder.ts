// The layout of the state folder of `run`: where each job's files are, and which contract each baseline belongs to.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import { CONTRACT_SUFFIX, nameFromPage, locationOfContract } from '../project/contracts';
import { IS_WINDOWS, isBelow, isSamePath, portablePath, reasonOf } from '../project/files';
import { filesBelow } from '../project/walk';
import { type Outage, readOutage } from './state/outage';

const BASELINE_SUFFIX = '.baseline.json';
const OUTAGE_SUFFIX = '.failure.json';
const ACCEPTED_SUFFIX = '.accepted.json';
const LAST_RUN_SUFFIX = '.run.json';
/** The subfolder for files that change with every run, and that are safe to lose. */
const CACHE_FOLDER = '.cache';
/** Replaces `..` in the paths inside the state folder. */
const PARENT_SEGMENT = '_';

/** The suffix of the folder that contains the files of a contract's `jobs`, as in `shop@jobs`. */
const JOBS_SUFFIX = '@jobs';

export interface JobFiles {
  baseline: string;
  /** This file exists only while the job is failing. */
  outage: string;
  /** The folder of the job's failed pages. */
  failed: string;
  lastRun: string;
  /** The folder of the job's page cache. */
  pages: string;
}

/**
 * Returns a job's file paths. They mirror the contract's path from the state folder's parent, so they do not depend on
 * the working folder or on other contracts.
 */
export function statePathsOf(folder: string, contract: string, job?: string): JobFiles {
  const { folder: own, name, path } = locationOfContract(contract);
  const segments = portablePath(dirname(resolve(folder)), own)
    .split('/')
    .map((segment) => (segment === '..' ? PARENT_SEGMENT : segment.replace(':', '')));
  // Any other suffix stays in the name, because a.extract.yaml and a.extract.yml may both exist.
  const stem = path.endsWith(CONTRACT_SUFFIX) ? name : basename(path);
  const inner = job === undefined ? stem : join(stem + JOBS_SUFFIX, fileStemOfJob(job));
  return jobFilesOf(folder, join(folder, ...segments, inner + BASELINE_SUFFIX));
}

/** Derives the paths of all of a job's files from the path of its baseline. */
export function jobFilesOf(folder: string, baseline: string): JobFiles {
  const stem = relative(folder, baseline).slice(0, -BASELINE_SUFFIX.length);
  return {
    baseline,
    outage: outageFileOf(baseline),
    failed: join(failedFolderOf(folder), stem),
    lastRun: join(folder, CACHE_FOLDER, stem + LAST_RUN_SUFFIX),
    pages: join(folder, CACHE_FOLDER, `${stem}.pages`),
  };
}

export function outageFileOf(baseline: string): string {
  return stemOfBaseline(baseline) + OUTAGE_SUFFIX;
}

/** Returns the path of the file that stores an accepted result until a later run announces it. */
export function acceptedFileOf(baseline: string): string {
  return stemOfBaseline(baseline) + ACCEPTED_SUFFIX;
}

/** Removes the baseline's suffix, if it has one. `check --baseline` allows any name. */
function stemOfBaseline(baseline: string): string {
  return isBaselineName(baseline) ? baseline.slice(0, -BASELINE_SUFFIX.length) : baseline;
}

/** True if a file with this name affects a job's status. */
export function isStatusFileName(name: string): boolean {
  return [BASELINE_SUFFIX, OUTAGE_SUFFIX, LAST_RUN_SUFFIX, ACCEPTED_SUFFIX].some((suffix) => name.endsWith(suffix));
}

/** Returns the path for the failure of a whole run. `call` distinguishes the runs that share the state folder. */
export function runOutageFileOf(folder: string, call: string): string {
  return join(folder, CACHE_FOLDER, `${createHash('sha256').update(call).digest('hex').slice(0, 12)}.run-failure.json`);
}

export function failedFolderOf(folder: string): string {
  return join(folder, 'failed');
}

/** True if `folder` contains the failed pages of the contract or one of its `jobs`, in any state folder. */
export function isFailedFolderOf(folder: string, contract: string): boolean {
  const own = dirname(folder).endsWith(JOBS_SUFFIX) ? dirname(folder).slice(0, -JOBS_SUFFIX.length) : folder;
  for (let state = dirname(own); state !== dirname(state); state = dirname(state))
    if (isBelow(failedFolderOf(state), own) && isSamePath(statePathsOf(state, contract).failed, own)) return true;
  return false;
}

export function isBaselineName(name: string): boolean {
  return name.endsWith(BASELINE_SUFFIX);
}

/** Creates the cache's .gitignore, so that git ignores the cache even if a workflow adds the whole state folder. */
export function prepareCache(folder: string): void {
  const ignore = join(folder, CACHE_FOLDER, '.gitignore');
  if (attempt(() => statSync(ignore).size)) return;
  // Errors are ignored here. If the folder is not writable, a later write reports that.
  attempt(() => {
    mkdirSync(dirname(ignore), { recursive: true });
    writeFileSync(ignore, '*\n');
  });
}

/** Returns the stored outages, each with the path of its job's baseline, which may not exist. */
export function outagesIn(folder: string): { baseline: string; outage: Outage }[] {
  return baselinesNamedBy(folder, folder, OUTAGE_SUFFIX).flatMap((baseline) => {
    const outage = readOutage(outageFileOf(baseline));
    return outage ? { baseline, outage } : [];
  });
}

/** Returns the baseline path of each job that has a last run in the cache. The baselines may not exist. */
export function baselinesOfLastRuns(folder: string): string[] {
  return baselinesNamedBy(folder, join(folder, CACHE_FOLDER), LAST_RUN_SUFFIX);
}

function baselinesNamedBy(folder: string, searched: string, suffix: string): string[] {
  return filesBelow(searched, (name) => name.endsWith(suffix)).files.map((path) =>
    join(folder, relative(searched, path).slice(0, -suffix.length) + BASELINE_SUFFIX),
  );
}

/** Returns a file name for a job. It is valid on every system, and unique even on a case-insensitive file system. */
export function fileStemOfJob(job: string): string {
  const plain =
    nameFromPage(job.replace(/[\\/]/g, '-'))
      .toLowerCase()
      .replace(/[^\w-]/g, '') || 'job';
  return plain === job ? job : `${plain}-${createHash('sha256').update(job).digest('hex').slice(0, 8)}`;
}

export interface StoredBaseline {
  path: string;
  /** The absolute path of the contract that the baseline is named after. The contract may no longer exist. */
  contract: string;
  /** For one of the contract's `jobs`: the job's file stem. */
  job?: string;
}

export function baselinesIn(folder: string): StoredBaseline[] {
  return filesBelow(folder, isBaselineName).files.flatMap((absolute) => {
    const inner = portablePath(folder, absolute);
    const whole = inner.slice(0, -BASELINE_SUFFIX.length);
    const [, stem = whole, job] = new RegExp(`^(.+)${JOBS_SUFFIX}/([^/]+)$`).exec(whole) ?? [];
    const segments = (/\.ya?ml$/i.test(stem) ? stem : stem + CONTRACT_SUFFIX).split('/');
    const contract = contractPathOf(dirname(resolve(folder)), segments);
    // A `..` step in the middle of the path means that the file belongs to another state folder nested inside this one.
    const isOfInnerState =
      segments[0] !== PARENT_SEGMENT && segments.includes(PARENT_SEGMENT) && !existsSync(dirname(contract));
    return isOfInnerState ? [] : { path: join(folder, inner), contract, job };
  });
}

/**
 * The inverse of the naming in `statePathsOf`. If a folder really has the first segment's name, it is taken literally.
 */
function contractPathOf(parent: string, segments: string[]): string {
  const [first, ...rest] = segments as [string, ...string[]];
  if (rest.length === 0 || existsSync(join(parent, first))) return join(parent, ...segments);
  const steps = segments.findIndex((segment) => segment !== PARENT_SEGMENT);
  if (IS_WINDOWS && steps === 0) {
    const [root, ...inner] =
      first.length === 1 ? [`${first}:\\`, ...rest] : [`\\\\${first}\\${rest[0]}\\`, ...rest.slice(1)];
    if (existsSync(root)) return join(root, ...inner);
  }
  return join(parent, ...segments.map((segment, index) => (index < steps ? '..' : segment)));
}

export function moveBaseline(from: string, to: string): void {
  try {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  } catch (error) {
    throw new UserError(`Cannot move ${from} to ${to}: ${reasonOf(error)}.`);
  }
}

/**
 * Renames a baseline so that runs ignore it, and returns the new path. It is not deleted, because its contract may have
 * been removed by mistake.
 */
export function retireBaseline(path: string): string {
  const retired = retiredPathsOf(path).next;
  moveBaseline(path, retired);
  return retired;
}

/** Restores the most recently retired baseline of a job that is back. Returns the path that it was restored from. */
export function restoreBaseline(path: string): string | undefined {
  const retired = existsSync(path) ? undefined : retiredPathsOf(path).last;
  if (retired) moveBaseline(retired, path);
  return retired;
}

function retiredPathsOf(baseline: string): { last?: string; next: string } {
  const stem = baseline.slice(0, -BASELINE_SUFFIX.length);
  let last: string | undefined;
  let next = `${stem}.retired.json`;
  for (let number = 2; existsSync(next); number++) [last, next] = [next, `${stem}.retired-${number}.json`];
  return { last, next };
}

/** Returns a value that changes whenever the baseline is saved. */
export function baselineVersionOf(baseline: string): string | undefined {
  const stats = attempt(() => statSync(baseline));
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
