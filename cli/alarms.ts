// Decides when `--on-failure` and `--on-recovery` run. They announce changes in a job's failure, not every failing run.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt, UserError } from '../core/errors';
import type { RunPages } from '../crawl/crawl';
import { withLock } from '../job/baseline/lock';
import {
  withAlarmSent,
  afterFailingRun,
  failureOf,
  isAlarmDue,
  type Outage,
  readOutage,
  saveOutage,
} from '../job/state/outage';
import { instantOf } from '../library/options';
import type { Options } from '../library/types';
import { HOOK_FAILED } from './exit';
import { type HookFlags, isFailure, runHooks } from './hooks';
import { noteWaiting } from './progress';
import { type JobResult, recoveryReport } from './report/run';
import { note } from './terminal';

/** The result that announces the recovery of a run or contract that used to fail before any of its jobs could start. */
export type RecoveredResult = Pick<JobResult, 'contract' | 'job' | 'kept'> & {
  status: 'ok';
  retryable: false;
  findings: [];
};

export interface OutageContext {
  /** The file that stores the job's outage. Without this file, every failure is announced. */
  path: string | undefined;
  now: string;
  run?: RunPages;
  lastSuccess?: string;
}

export function hasAlarms({ onFailure, onRecovery }: HookFlags): boolean {
  return onFailure !== undefined || onRecovery !== undefined;
}

/** Returns the current time, ignoring an invalid `--now`, because that error must be announced too. */
export function currentTimeOf({ now }: Pick<Options, 'now'>): string {
  return (now && attempt(() => instantOf(now))) || new Date().toISOString();
}

/** Returns `failingSince` for a result, if the job's previous run failed. */
export function failingSinceOf(path: string | undefined): { failingSince?: string } {
  const outage = path === undefined ? undefined : readOutage(path);
  return outage && !outage.hasEnded ? { failingSince: outage.since } : {};
}

/** True if a newer run has already saved the baseline. This run is then outdated, so nothing is stored or announced. */
export function isSupersededRun({ findings }: JobResult | RecoveredResult): boolean {
  return findings[0]?.code === 'overtaken';
}

/** Stores whether a job's run failed, and runs the hooks that are due. Returns the exit code for the hooks. */
export async function trackOutage(
  flags: HookFlags,
  result: JobResult | RecoveredResult,
  context: OutageContext,
): Promise<number> {
  const { path } = context;
  if (path === undefined) {
    if (isFailure(result)) (await runHooks(flags, 'onFailure', result)).forEach(note);
    return 0;
  }
  if (isSupersededRun(result) || (!isFailure(result) && !existsSync(path))) return 0;
  return withLock(
    path,
    () => (isFailure(result) ? trackFailure(flags, result, path, context) : trackRecovery(flags, result, path)),
    noteWaiting,
  );
}

async function trackFailure(
  flags: HookFlags,
  result: JobResult | RecoveredResult,
  path: string,
  { now, run, lastSuccess }: OutageContext,
): Promise<number> {
  const { contract, job, kept } = result;
  const { alarmAfter, onFailure = [] } = flags;
  const outage = afterFailingRun(
    readOutage(path),
    { contract, job, since: now, lastSuccess },
    failureOf(result, run),
    alarmAfter,
  );
  trySaveOutage(path, outage);
  if (!hasAlarms(flags) || !isAlarmDue(outage, now, alarmAfter)) return 0;
  const failures = await runHooks(flags, 'onFailure', result);
  failures.forEach(note);
  if (failures.length === 0) trySaveOutage(path, withAlarmSent(outage, now, kept && basename(kept)));
  // Only some hooks succeeded. The alarm stays due, but their recipients must also be told of the recovery.
  else if (failures.length < onFailure.length) trySaveOutage(path, { ...outage, alarm: { at: now, causes: [] } });
  return 0;
}

async function trackRecovery(flags: HookFlags, result: JobResult | RecoveredResult, path: string): Promise<number> {
  const outage = readOutage(path);
  if (outage?.alarm) {
    trySaveOutage(path, { ...outage, hasEnded: true });
    // A manual run without hooks leaves the recovery to be announced by the next run that has them.
    if (!hasAlarms(flags)) return 0;
    const recovered = { ...result, failingSince: outage.since };
    const input = { ...recovered, report: recoveryReport(recovered), reportParts: undefined };
    const failures = await runHooks(flags, 'onRecovery', input);
    failures.forEach(note);
    if (failures.length > 0) return HOOK_FAILED;
  }
  trySaveOutage(path, undefined);
  return 0;
}

function trySaveOutage(path: string, outage: Outage | undefined): void {
  tryWriteState(() => saveOutage(path, outage));
}

/** Writes state, and only prints a note on failure. A full disk must not block an alarm or change a verdict. */
export function tryWriteState(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    note(error.message);
  }
}
