// The state folder of `run`: where each contract's files are, and which contract each baseline is of.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import { CONTRACT_SUFFIX, nameFromPage, placeOfContract } from '../project/contracts';
import { IS_WINDOWS, isBelow, isSamePath, portablePath, reasonOf } from '../project/files';
import { filesBelow } from '../project/walk';
import { type Outage, readOutage } from './state/outage';

const BASELINE_SUFFIX = '.baseline.json';
const OUTAGE_SUFFIX = '.failure.json';
const ACCEPTED_SUFFIX = '.accepted.json';
const LAST_RUN_SUFFIX = '.run.json';
/** Holds what changes with every run, and may be lost. */
const CACHE = '.cache';
/** Stands for `..` in the state folder. */
const PARENT = '_';

/** Ends the name of the folder that holds a file for each of a contract's `jobs`. */
const JOBS_MARK = '@jobs';

export interface JobFiles {
  baseline: string;
  /** Exists while the job fails. */
  outage: string;
  /** The folder of its failed pages. */
  failed: string;
  lastRun: string;
  /** The folder of its page cache. */
  pages: string;
}

/** Named after the contract's path from the state's parent, which no working folder and no other contract changes. */
export function statePathsOf(folder: string, contract: string, job?: string): JobFiles {
  const { folder: own, name, path } = placeOfContract(contract);
  const segments = portablePath(dirname(resolve(folder)), own)
    .split('/')
    .map((segment) => (segment === '..' ? PARENT : segment.replace(':', '')));
  // a.extract.yaml and a.extract.yml may lie side by side.
  const stem = path.endsWith(CONTRACT_SUFFIX) ? name : basename(path);
  const inner = job === undefined ? stem : join(stem + JOBS_MARK, fileStemOfJob(job));
  return jobFilesOf(folder, join(folder, ...segments, inner + BASELINE_SUFFIX));
}

/** All of a job's files are named after its baseline. */
export function jobFilesOf(folder: string, baseline: string): JobFiles {
  const stem = relative(folder, baseline).slice(0, -BASELINE_SUFFIX.length);
  return {
    baseline,
    outage: outageFileOf(baseline),
    failed: join(failedFolderOf(folder), stem),
    lastRun: join(folder, CACHE, stem + LAST_RUN_SUFFIX),
    pages: join(folder, CACHE, `${stem}.pages`),
  };
}

export function outageFileOf(baseline: string): string {
  return stemOfBaseline(baseline) + OUTAGE_SUFFIX;
}

/** Holds a run that was accepted ahead of the run that announces it. */
export function acceptedFileOf(baseline: string): string {
  return stemOfBaseline(baseline) + ACCEPTED_SUFFIX;
}

/** `check --baseline` may give a baseline any name. */
function stemOfBaseline(baseline: string): string {
  return isBaselineName(baseline) ? baseline.slice(0, -BASELINE_SUFFIX.length) : baseline;
}

/** Whether a file of the state folder says how a job stands. */
export function isStatusFileName(name: string): boolean {
  return [BASELINE_SUFFIX, OUTAGE_SUFFIX, LAST_RUN_SUFFIX, ACCEPTED_SUFFIX].some((suffix) => name.endsWith(suffix));
}

/** For the failure of a run as a whole. Runs that share the folder are told apart by `call`. */
export function runOutageFileOf(folder: string, call: string): string {
  return join(folder, CACHE, `${createHash('sha256').update(call).digest('hex').slice(0, 12)}.run-failure.json`);
}

export function failedFolderOf(folder: string): string {
  return join(folder, 'failed');
}

/** Whether a folder holds the failed pages of a contract or of one of its `jobs`, in whichever state folder it lies. */
export function isFailedFolderOf(folder: string, contract: string): boolean {
  const own = dirname(folder).endsWith(JOBS_MARK) ? dirname(folder).slice(0, -JOBS_MARK.length) : folder;
  for (let state = dirname(own); state !== dirname(state); state = dirname(state))
    if (isBelow(failedFolderOf(state), own) && isSamePath(statePathsOf(state, contract).failed, own)) return true;
  return false;
}

export function isBaselineName(name: string): boolean {
  return name.endsWith(BASELINE_SUFFIX);
}

/** Keeps the cache out of git, also under a workflow that adds the whole state folder. */
export function prepareCache(folder: string): void {
  const ignore = join(folder, CACHE, '.gitignore');
  if (attempt(() => statSync(ignore).size)) return;
  // Whatever else cannot be written there says so.
  attempt(() => {
    mkdirSync(dirname(ignore), { recursive: true });
    writeFileSync(ignore, '*\n');
  });
}

/** `baseline` is where that of the outage's job is, or would be. */
export function outagesIn(folder: string): { baseline: string; outage: Outage }[] {
  return baselinesNamedBy(folder, folder, OUTAGE_SUFFIX).flatMap((baseline) => {
    const outage = readOutage(outageFileOf(baseline));
    return outage ? { baseline, outage } : [];
  });
}

/** Where the baselines are, or would be, of the jobs that have a last run in the cache. */
export function baselinesOfLastRuns(folder: string): string[] {
  return baselinesNamedBy(folder, join(folder, CACHE), LAST_RUN_SUFFIX);
}

function baselinesNamedBy(folder: string, searched: string, suffix: string): string[] {
  return filesBelow(searched, (name) => name.endsWith(suffix)).files.map((path) =>
    join(folder, relative(searched, path).slice(0, -suffix.length) + BASELINE_SUFFIX),
  );
}

/** Safe on every system, and different for any two jobs, also where letter case is ignored. */
export function fileStemOfJob(job: string): string {
  const plain =
    nameFromPage(job.replace(/[\\/]/g, '-'))
      .toLowerCase()
      .replace(/[^\w-]/g, '') || 'job';
  return plain === job ? job : `${plain}-${createHash('sha256').update(job).digest('hex').slice(0, 8)}`;
}

export interface StoredBaseline {
  path: string;
  /** The absolute path of the contract that it is named after, which may be gone. */
  contract: string;
  /** For one of its `jobs`: the file's stem. */
  job?: string;
}

export function baselinesIn(folder: string): StoredBaseline[] {
  return filesBelow(folder, isBaselineName).files.flatMap((absolute) => {
    const inner = portablePath(folder, absolute);
    const whole = inner.slice(0, -BASELINE_SUFFIX.length);
    const [, stem = whole, job] = new RegExp(`^(.+)${JOBS_MARK}/([^/]+)$`).exec(whole) ?? [];
    const segments = (/\.ya?ml$/i.test(stem) ? stem : stem + CONTRACT_SUFFIX).split('/');
    const contract = contractPathOf(dirname(resolve(folder)), segments);
    // A step up after a step down is the work of a run whose state folder lies inside this one.
    const isOfInnerState = segments[0] !== PARENT && segments.includes(PARENT) && !existsSync(dirname(contract));
    return isOfInnerState ? [] : { path: join(folder, inner), contract, job };
  });
}

/** Undoes the naming of `statePathsOf`. A folder that really has the first segment's name wins. */
function contractPathOf(parent: string, segments: string[]): string {
  const [first, ...rest] = segments as [string, ...string[]];
  if (rest.length === 0 || existsSync(join(parent, first))) return join(parent, ...segments);
  const steps = segments.findIndex((segment) => segment !== PARENT);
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

/** Renames a baseline so that no run looks at it, and gives the new path. Its contract may be gone by mistake. */
export function retireBaseline(path: string): string {
  const retired = retiredPathsOf(path).next;
  moveBaseline(path, retired);
  return retired;
}

/** For a job that has come back: takes back the baseline that was retired last, and gives where it was. */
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

/** Differs once the baseline has been saved again. */
export function versionOf(baseline: string): string | undefined {
  const stats = attempt(() => statSync(baseline));
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
