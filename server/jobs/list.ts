// Lists the jobs of a workspace folder: the jobs recorded in its state folder, and the jobs that have not run yet.
import { existsSync } from 'node:fs';
import { attempt } from '../../core/errors';
import { readBaseline } from '../../job/baseline/file';
import { hasUrlToCheck, jobsOf } from '../../job/choose';
import { acceptedFileOf, failedFolderOf, statePathsOf } from '../../job/state-folder';
import { type JobStatus, jobStatusesIn } from '../../job/state/status';
import { locationOfContract } from '../../project/contracts';
import { isBelow, pathKeyOf, portablePath } from '../../project/files';
import { keptFileOf } from '../../project/kept-page';
import { loadWithRoles } from '../../project/roles';
import type { JobFolder, JobOutcome, ListedJob } from '../protocol';
import { uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { jobFailureOf } from './failure';
import { StateFolder } from './state';

type JobPaths = Pick<JobStatus, 'contract' | 'job' | 'baseline'>;

export function listJobs(workspace: Workspace, params: JobFolder): ListedJob[] {
  const state = new StateFolder(params);
  const stored = existsSync(state.path) ? jobStatusesIn(state.path) : [];
  const statuses = new Map(stored.map((status) => [pathKeyOf(status.baseline), status]));
  // Declared jobs override stored jobs, because a baseline's file name contains only a simplified form of the job's
  // name.
  const allJobs = new Map([...stored, ...declaredJobs(workspace, state)].map((job) => [pathKeyOf(job.baseline), job]));
  return [...allJobs]
    .filter(([, { contract }]) => isBelow(state.root, contract) && state.contains(contract))
    .map(([key, { contract, job }]): ListedJob => {
      const { folder, name } = locationOfContract(contract);
      const path = [portablePath(state.root, folder), name].filter(Boolean).join('/');
      return {
        id: { folder: params.folder, stateFolder: params.stateFolder, contract: uriOf(contract), job },
        name: job === undefined ? path : `${path}: ${job}`,
        ...outcomeOf(workspace, state, statuses.get(key)),
      };
    })
    .toSorted((a, b) => a.name.localeCompare(b.name));
}

/** Returns the jobs that a first `run` in the workspace folder would check. */
export function declaredJobs({ documents }: Workspace, state: StateFolder): JobPaths[] {
  const paths = documents.state.contractPaths.filter((path) => isBelow(state.root, path));
  return loadWithRoles(paths).flatMap(({ path, file, role }) =>
    (file && (!role || role === 'base') ? jobsOf(file.contract, {}) : [])
      .filter(hasUrlToCheck)
      .map(({ job }) => ({ contract: path, job, baseline: statePathsOf(state.path, path, job).baseline })),
  );
}

function outcomeOf(workspace: Workspace, state: StateFolder, status: JobStatus | undefined): JobOutcome {
  if (!status) return { state: 'new', since: null, lastRun: null };
  const { failure, lastRun, lastChange, baseline, contract } = status;
  if (!failure) return { state: status.state, since: lastChange, lastRun };
  const { since, kept } = failure;
  const acceptedAt = attempt(() => readBaseline(acceptedFileOf(baseline)))?.since;
  if (acceptedAt && Date.parse(acceptedAt) > Date.parse(lastRun ?? since ?? ''))
    return { state: 'accepted', since, lastRun };
  const isKeptHere =
    kept !== undefined &&
    isBelow(failedFolderOf(state.path), kept) &&
    [kept, keptFileOf(kept)].every((path) => state.contains(path));
  return {
    state: 'failing',
    since,
    lastRun,
    failure: jobFailureOf(workspace, uriOf(contract), failure, isKeptHere ? kept : undefined),
  };
}
