// The state folder of `run`: where each contract's files are, and which contract each baseline is of.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import { CONTRACT_SUFFIX, nameFromPage, placeOfContract } from '../project/contracts';
import { IS_WINDOWS, portablePath, reasonOf } from '../project/files';
import { filesBelow } from '../project/walk';

const BASELINE_SUFFIX = '.baseline.json';
/** Stands for `..` in the state folder. */
const PARENT = '_';

/** Ends the name of the folder that holds a file for each of a contract's `jobs`. */
const JOBS_MARK = '@jobs';

/** Named after the contract's path from the state's parent, which no working folder and no other contract changes. */
export function statePathsOf(folder: string, contract: string, job?: string): { baseline: string; failed: string } {
  const { folder: own, name, path } = placeOfContract(contract);
  const segments = portablePath(dirname(resolve(folder)), own)
    .split('/')
    .map((segment) => (segment === '..' ? PARENT : segment.replace(':', '')));
  // a.extract.yaml and a.extract.yml may lie side by side.
  const stem = path.endsWith(CONTRACT_SUFFIX) ? name : basename(path);
  const inner = job === undefined ? stem : join(stem + JOBS_MARK, fileStemOfJob(job));
  return {
    baseline: join(folder, ...segments, inner + BASELINE_SUFFIX),
    failed: join(folder, 'failed', ...segments, inner),
  };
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
  return filesBelow(folder, (name) => name.endsWith(BASELINE_SUFFIX)).files.flatMap((absolute) => {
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

/** Whether another run has saved the baseline since this one began, perhaps from newer pages than this one has kept. */
export function isOvertaken(baseline: string): boolean {
  return (attempt(() => statSync(baseline).mtimeMs) ?? 0) > performance.timeOrigin;
}
