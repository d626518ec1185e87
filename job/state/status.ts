// Reads the status of each job in a state folder, for `status` and the editor. It reads no contract, and changes
// nothing.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UserError } from '../../core/errors';
import { type Finding, finding, withoutData } from '../../core/findings/findings';
import { reasonOf } from '../../project/files';
import { readBaseline } from '../baseline/file';
import type { ProposedRepair } from '../run';
import { baselinesIn, jobFilesOf, outagesIn } from '../state-folder';
import { type LastRun, readLastRun } from './last-run';
import { readOutage } from './outage';

/** Paths are absolute. A time is null if the event never happened, or if the folder does not record it. */
export interface JobStatus {
  contract: string;
  job?: string;
  /** `changed` means that the last run passed, and found a change. */
  state: LastRun['state'];
  lastRun: string | null;
  lastSuccess: string | null;
  /** For a job that has not changed yet, the time of its first passing run. */
  lastChange: string | null;
  /** The path of the baseline, which may not exist. */
  baseline: string;
  failure?: FailureStatus;
}

export interface FailureStatus extends ProposedRepair {
  /** Null if the failure is a damaged baseline that no run has encountered yet. */
  since: string | null;
  status: string;
  retryable: boolean;
  findings: Finding[];
  /** When `--on-failure` last announced the failure. */
  announced: string | null;
  kept?: string;
}

/** Returns the jobs sorted by path. Throws a `UserError` if the folder cannot be read. */
export function jobStatusesIn(state: string): JobStatus[] {
  try {
    readdirSync(state);
  } catch (error) {
    throw new UserError(`Cannot read the state folder ${state}: ${reasonOf(error)}.`);
  }
  const jobs = new Map<string, { contract: string; job?: string }>();
  for (const { path, ...job } of baselinesIn(state)) jobs.set(path, job);
  for (const { baseline, outage } of outagesIn(state))
    if (!outage.hasEnded) jobs.set(baseline, { contract: outage.contract, job: outage.job });
  return [...jobs]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([baseline, { contract, job }]) => statusOf(state, baseline, contract, job));
}

function statusOf(state: string, baseline: string, contract: string, job: string | undefined): JobStatus {
  const files = jobFilesOf(state, baseline);
  const recorded = readLastRun(files.lastRun);
  const { lastChange, damage } = lastChangeIn(baseline);
  const stored = readOutage(files.outage);
  const outage = stored?.hasEnded ? undefined : stored;
  // The cache is not committed, so after a `git pull` its last run may be older than the other files.
  const isCurrent =
    recorded &&
    (recorded.state === 'failing') === (outage !== undefined) &&
    !(recorded.at < (outage?.since ?? lastChange ?? ''));
  const run = isCurrent ? recorded : undefined;
  const status: JobStatus = {
    contract,
    job: recorded?.job ?? job,
    state: run?.state ?? 'passing',
    lastRun: run?.at ?? null,
    lastSuccess: (outage ? outage.lastSuccess : run?.at) ?? null,
    lastChange,
    baseline: resolve(baseline),
  };
  if (!outage) return damage ? { ...status, state: 'failing', failure: damage } : status;
  const { since, failure, alarm } = outage;
  // Without the cache, as in a fresh clone with copied failed pages, use the page that the last alarm named.
  const kept = run ? run.kept : alarm?.kept && join(resolve(files.failed), basename(alarm.kept));
  return {
    ...status,
    state: 'failing',
    failure: {
      since,
      status: failure.status,
      retryable: failure.retryable,
      findings: run?.findings ?? [failure.error as unknown as Finding],
      announced: alarm?.causes[0] ? alarm.at : null,
      kept: kept && existsSync(kept) ? kept : undefined,
      candidate: run?.candidate,
      whyNoRepair: run?.whyNoRepair,
    },
  };
}

function lastChangeIn(baseline: string): { lastChange: string | null; damage?: FailureStatus } {
  try {
    return { lastChange: readBaseline(baseline)?.since ?? null };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const findings = [withoutData(finding('cannot-run', { reason: error.message }))];
    return {
      lastChange: null,
      damage: { since: null, status: 'not-run', retryable: false, findings, announced: null },
    };
  }
}
