// Finds the jobs of a `run`. A former job that can no longer be checked is reported as a failure, never silently
// skipped.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ContractError } from '../core/contract/contract-error';
import { declaredVariableNames } from '../core/contract/variables';
import { attempt, UserError } from '../core/errors';
import { type Finding, finding } from '../core/findings/findings';
import { jobAddress } from '../core/requests/address';
import { quote } from '../core/wording';
import { type ContractFile, contractsAt, contractsIn } from '../project/contracts';
import { isBelow, pathKeyOf, portablePath } from '../project/files';
import { type LoadedContract, loadWithRoles } from '../project/roles';
import { isSameAddress } from './baseline/address';
import { readBaseline } from './baseline/file';
import { type JobSelection, hasUrlToCheck, jobsOf, unknownNameError } from './choose';
import {
  baselinesIn,
  fileStemOfJob,
  moveBaseline,
  outagesIn,
  restoreBaseline,
  retireBaseline,
  statePathsOf,
  type StoredBaseline,
} from './state-folder';

/** A contract, or one of its `jobs`, with either the `file` to check or the reason that it cannot be checked. */
export type Job = { path: string; job?: string; baseline: string } & (
  { file: ContractFile } | { error: ContractError | UserError } | { finding: Finding }
);

export interface Jobs {
  jobs: Job[];
  /** The contracts that have no `url`, and that no other contract uses. */
  skipped: string[];
  /** The base contracts that have a `url`, but are skipped because the contracts that extend them inherit it. */
  templates: string[];
  /** The baselines that `accept` moved, and the retired baselines that were restored because their job is back. */
  moved: { from: string; to: string; isBack?: boolean }[];
  /** Stored outages that no job of this run can end, because their contract or job is gone or is no longer a job. */
  settled: { baseline: string; contract: string; isGone: boolean }[];
}

interface FoundJob extends LoadedContract {
  job?: string;
  /** The path of the job's baseline, which may not exist yet. */
  baseline: string;
  hasUrl: boolean;
}

/**
 * Finds the jobs under `paths`. With `accept`, the baseline of a renamed job is moved, and that of a removed job is
 * retired.
 */
export function jobsAt(paths: readonly string[], state: string, accept = false, selection: JobSelection = {}): Jobs {
  const { files, unreadable } = contractsAt(paths);
  const contracts = loadWithRoles(files);
  checkSelection(contracts, selection);
  const candidates = contracts.flatMap((contract) => jobsIn(contract, state, selection));
  const stored = baselinesIn(state);
  useBaselinesOfOtherPaths(candidates, stored);
  const claimed = new Set(candidates.map(({ baseline }) => pathKeyOf(baseline)));
  const valid = new Set(contracts.filter(({ file }) => file).map(({ path }) => contractKeyOf(path)));
  const current = new Set(candidates.map((candidate) => jobKeyOf(candidate.path, stemOf(candidate))));
  const isDropped = ({ contract, job }: StoredBaseline): boolean =>
    valid.has(contractKeyOf(contract)) && !current.has(jobKeyOf(contract, job));
  const orphans = stored.filter(
    (each) => !claimed.has(pathKeyOf(each.path)) && (isGone(each.contract) || isDropped(each)),
  );
  const renamed = matchRenamedJobs(candidates, orphans);
  const withBaselines = new Set(stored.map(({ contract }) => contractKeyOf(contract)));

  const found: Jobs = { jobs: [], skipped: [], templates: [], moved: [], settled: [] };
  for (const candidate of candidates) {
    const { path, job, file, hasUrl, error, baseline, role } = candidate;
    // An invalid contract is not skipped, because it may be the one that has the requested job.
    if (selection.job !== undefined && job !== selection.job && !error) continue;
    const orphan = renamed.get(candidate);
    if (orphan) {
      const move = { from: orphan.path, to: baseline };
      if (!accept) {
        const former = (orphan.job ? `the job ${quote(orphan.job)} of ` : '') + portablePath('.', orphan.contract);
        found.jobs.push({ path, job, baseline, finding: finding('contract-moved', { former, ...move }) });
        continue;
      }
      moveBaseline(move.from, move.to);
      found.moved.push(move);
    }
    const hasBeenJob = existsSync(baseline) || withBaselines.has(contractKeyOf(path));
    // A pattern such as *.extract.yaml also matches base contracts and linked contracts, which are not jobs.
    if (role && !hasBeenJob && (role !== 'base' || !hasUrl)) {
      if (role === 'template' && hasUrl) found.templates.push(path);
    } else if (error) found.jobs.push({ path, baseline, error });
    else if (file && hasUrl) {
      const retired = restoreBaseline(baseline);
      if (retired) found.moved.push({ from: retired, to: baseline, isBack: true });
      found.jobs.push({ path, job, file, baseline });
    } else if (
      hasBeenJob ||
      job !== undefined ||
      (paths.length === 1 && pathKeyOf(resolve(paths[0]!)) === pathKeyOf(path))
    ) {
      const advice = hasBeenJob ? `Add one. If the job has ended, delete its baseline ${baseline}.` : 'Add one.';
      found.jobs.push({
        path,
        job,
        baseline,
        error: new UserError(`It has no "url", so there is no page to check. ${advice}`),
      });
    } else found.skipped.push(path);
  }

  for (const { path, reason } of unreadable)
    found.jobs.push({
      path,
      baseline: statePathsOf(state, path).baseline,
      finding: finding('unreadable-folder', { reason }),
    });
  const inherited = new Set(renamed.values());
  const isCovered = coverageTestOf(paths);
  for (const orphan of selection.job === undefined ? orphans : []) {
    const { path, contract, job } = orphan;
    const contractRemains = !isGone(contract);
    if (inherited.has(orphan) || !(contractRemains || isCovered(contract))) continue;
    if (accept) found.moved.push({ from: path, to: retireBaseline(path) });
    else
      found.jobs.push({
        path: contract,
        job,
        baseline: path,
        finding: finding(contractRemains ? 'job-gone' : 'contract-gone', { baseline: path }),
      });
  }
  if (selection.job === undefined) found.settled = settledOutages(state, found.jobs, valid, isCovered);
  return found;
}

/**
 * Returns the stored failures that belong to no current job. The failures of an unreadable contract are left alone,
 * because its jobs may still be failing.
 */
function settledOutages(
  state: string,
  jobs: Job[],
  valid: ReadonlySet<string>,
  isCovered: (contract: string) => boolean,
): Jobs['settled'] {
  const claimed = new Set(jobs.map(({ baseline }) => pathKeyOf(baseline)));
  const unread = jobs.filter((job) => !('file' in job) && job.job === undefined);
  return outagesIn(state).flatMap(({ baseline, outage: { contract, job } }) => {
    if (claimed.has(pathKeyOf(baseline)) || !(valid.has(contractKeyOf(contract)) || isCovered(contract))) return [];
    if (unread.some(({ path }) => isBelow(path, contract))) return [];
    return { baseline, contract, isGone: job !== undefined || !existsSync(contract) };
  });
}

/**
 * Throws for a job or variable that no contract has. If a contract is invalid, that cannot be known, and the run fails
 * anyway.
 */
function checkSelection(contracts: LoadedContract[], { job, vars = {} }: JobSelection): void {
  if (contracts.some(({ error, role }) => error && !role)) return;
  const configs = contracts.flatMap(({ file }) => file?.contract.config ?? []);
  const jobs = configs.flatMap((config) => Object.keys(config.jobs ?? {}));
  if (job !== undefined && !jobs.includes(job)) throw unknownNameError('job', job, [...new Set(jobs)]);
  const declared = [...new Set(configs.flatMap(declaredVariableNames))];
  const unknown = Object.keys(vars).find((name) => !declared.includes(name));
  if (unknown !== undefined) throw unknownNameError('variable', unknown, declared);
}

/**
 * Returns all of a contract's jobs, even with `call.job`, so that the other jobs' baselines do not look orphaned. The
 * contract gets only the call's variables that it declares.
 */
function jobsIn(loaded: LoadedContract, state: string, selection: JobSelection): FoundJob[] {
  const { path, file } = loaded;
  if (!file) return [{ ...loaded, baseline: statePathsOf(state, path).baseline, hasUrl: false }];
  const declared = declaredVariableNames(file.contract.config);
  const vars = Object.fromEntries(Object.entries(selection.vars ?? {}).filter(([name]) => declared.includes(name)));
  return jobsOf(file.contract, { ...selection, job: undefined, vars }).map((contract) => ({
    ...loaded,
    file: { ...file, contract },
    job: contract.job,
    baseline: statePathsOf(state, path, contract.job).baseline,
    hasUrl: hasUrlToCheck(contract),
  }));
}

function contractKeyOf(contract: string): string {
  return pathKeyOf(attempt(() => join(realpathSync.native(dirname(contract)), basename(contract))) ?? contract);
}

function jobKeyOf(contract: string, job = ''): string {
  return `${contractKeyOf(contract)}\n${job}`;
}

function stemOf({ job }: FoundJob): string | undefined {
  return job === undefined ? undefined : fileStemOfJob(job);
}

/** A contract in a symlinked folder has several paths, and its baseline may be named after any of them. */
function useBaselinesOfOtherPaths(candidates: FoundJob[], stored: StoredBaseline[]): void {
  const claimed = new Set(candidates.map(({ baseline }) => pathKeyOf(baseline)));
  const others = stored.filter(({ path }) => !claimed.has(pathKeyOf(path)));
  const baselines = new Map(others.map(({ path, contract, job }) => [jobKeyOf(contract, job), path]));
  for (const candidate of candidates) {
    if (!existsSync(candidate.baseline))
      candidate.baseline = baselines.get(jobKeyOf(candidate.path, stemOf(candidate))) ?? candidate.baseline;
  }
}

/** A contract in an unreadable folder does not count as gone, because it may still be there. */
function isGone(contract: string): boolean {
  try {
    return !statSync(contract).isFile();
  } catch (error) {
    return !['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

/** Scores for the evidence that a baseline belongs to a contract. Each outweighs the sum of those after it. */
const MATCH_SCORES = { sameSource: 4, sameAddress: 2, sameName: 1 };

/**
 * Matches each job that has no baseline with the orphaned baseline of its former path or name. The best matches go
 * first.
 */
function matchRenamedJobs(candidates: FoundJob[], orphans: StoredBaseline[]): Map<FoundJob, StoredBaseline> {
  const newcomers = (orphans.length > 0 ? candidates : [])
    .filter(({ hasUrl, baseline, role }) => hasUrl && role !== 'template' && !existsSync(baseline))
    .map((candidate) => ({ candidate, address: jobAddress(candidate.file!.contract.config) }));
  const pairs = (newcomers.length > 0 ? orphans : []).flatMap((orphan) => {
    const { contractSha256, url } = attempt(() => readBaseline(orphan.path)) ?? {};
    return newcomers.flatMap(({ candidate, address }) => {
      // All the jobs of a contract share its source and file name, so those count only if the job's name matches too.
      const hasSameJobName = stemOf(candidate) === orphan.job;
      const score =
        (hasSameJobName && candidate.file!.contract.sha256 === contractSha256 ? MATCH_SCORES.sameSource : 0) +
        (url && address && attempt(() => isSameAddress(url, address)) ? MATCH_SCORES.sameAddress : 0) +
        (hasSameJobName && basename(orphan.contract) === basename(candidate.path) ? MATCH_SCORES.sameName : 0);
      return score > MATCH_SCORES.sameName ? { candidate, orphan, score } : [];
    });
  });
  const renamed = new Map<FoundJob, StoredBaseline>();
  const taken = new Set<StoredBaseline>();
  for (const { candidate, orphan } of pairs.toSorted((a, b) => b.score - a.score)) {
    if (renamed.has(candidate) || taken.has(orphan)) continue;
    renamed.set(candidate, orphan);
    taken.add(orphan);
  }
  return renamed;
}

/**
 * Returns a test for whether a run over `paths` would have checked a contract if it still existed. Naming all the
 * contracts of a folder covers that folder, because the shell expands *.extract.yaml to such a list.
 */
function coverageTestOf(paths: readonly string[]): (contract: string) => boolean {
  const named = new Set(paths.map((path) => pathKeyOf(resolve(path))));
  return (contract) => {
    if (paths.some((path) => isBelow(path, contract))) return true;
    const beside = contractsIn(dirname(contract));
    return beside.length > 0 && beside.every((path) => named.has(pathKeyOf(path)));
  };
}
