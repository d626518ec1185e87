// When `--on-failure` and `--on-recovery` run: for what is news about a job's failure, and not for every failing run.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt, UserError } from '../core/errors';
import type { RunPages } from '../crawl/crawl';
import { withLock } from '../job/baseline/lock';
import { announced, continued, failureOf, isAlarmDue, type Outage, readOutage, saveOutage } from '../job/state/outage';
import { instantOf } from '../library/options';
import type { Options } from '../library/types';
import { HOOK_FAILED } from './exit';
import { type HookFlags, isFailure, runHooks } from './hooks';
import { noteWaiting } from './progress';
import { type JobResult, recoveryReport } from './report/run';
import { note } from './terminal';

/** A result for a whole run or contract that failed before it had any job, and no longer does. */
export type Resolved = Pick<JobResult, 'contract' | 'job' | 'kept'> & { status: 'ok'; retryable: false; findings: [] };

export interface Occasion {
  /** The file that remembers the job's outage. Without one, every failure is announced. */
  path: string | undefined;
  now: string;
  run?: RunPages;
  lastSuccess?: string;
}

export function hasAlarms({ onFailure, onRecovery }: HookFlags): boolean {
  return onFailure !== undefined || onRecovery !== undefined;
}

/** A wrong `--now` is itself a failure to announce. */
export function clockOf({ now }: Pick<Options, 'now'>): string {
  return (now && attempt(() => instantOf(now))) || new Date().toISOString();
}

/** For a result whose job has failed in the run before it. */
export function failingSinceOf(path: string | undefined): { failingSince?: string } {
  const outage = path === undefined ? undefined : readOutage(path);
  return outage && !outage.hasEnded ? { failingSince: outage.since } : {};
}

/** Such a run knows less than the one that went ahead, so nothing of it is remembered or announced. */
export function isOvertaken({ findings }: JobResult | Resolved): boolean {
  return findings[0]?.code === 'overtaken';
}

/** Remembers how a job's run has ended, and runs the hooks that are due. Gives an exit code for their part. */
export async function trackOutage(flags: HookFlags, result: JobResult | Resolved, occasion: Occasion): Promise<number> {
  const { path } = occasion;
  if (path === undefined) {
    if (isFailure(result)) (await runHooks(flags, 'onFailure', result)).forEach(note);
    return 0;
  }
  if (isOvertaken(result) || (!isFailure(result) && !existsSync(path))) return 0;
  return withLock(
    path,
    () => (isFailure(result) ? trackFailure(flags, result, path, occasion) : trackRecovery(flags, result, path)),
    noteWaiting,
  );
}

async function trackFailure(
  flags: HookFlags,
  result: JobResult | Resolved,
  path: string,
  { now, run, lastSuccess }: Occasion,
): Promise<number> {
  const { contract, job, kept } = result;
  const { alarmAfter, onFailure = [] } = flags;
  const outage = continued(
    readOutage(path),
    { contract, job, since: now, lastSuccess },
    failureOf(result, run),
    alarmAfter,
  );
  remember(path, outage);
  if (!hasAlarms(flags) || !isAlarmDue(outage, now, alarmAfter)) return 0;
  const failures = await runHooks(flags, 'onFailure', result);
  failures.forEach(note);
  if (failures.length === 0) remember(path, announced(outage, now, kept && basename(kept)));
  // The alarm stays due, but whoever has had it is owed the recovery.
  else if (failures.length < onFailure.length) remember(path, { ...outage, alarm: { at: now, causes: [] } });
  return 0;
}

async function trackRecovery(flags: HookFlags, result: JobResult | Resolved, path: string): Promise<number> {
  const outage = readOutage(path);
  if (outage?.alarm) {
    remember(path, { ...outage, hasEnded: true });
    // A run by hand leaves the recovery to the next one that has the hooks.
    if (!hasAlarms(flags)) return 0;
    const recovered = { ...result, failingSince: outage.since };
    const input = { ...recovered, report: recoveryReport(recovered), reportParts: undefined };
    const failures = await runHooks(flags, 'onRecovery', input);
    failures.forEach(note);
    if (failures.length > 0) return HOOK_FAILED;
  }
  remember(path, undefined);
  return 0;
}

function remember(path: string, outage: Outage | undefined): void {
  noteIfUnwritten(() => saveOutage(path, outage));
}

/** For what is only remembered. A full disk must not keep an alarm from going out, nor change a verdict. */
export function noteIfUnwritten(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    note(error.message);
  }
}
