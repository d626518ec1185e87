// Stores an outage: a job's failure from its first failing run to its recovery, and which alarms were sent. The file
// exists only during the outage, and does not change if a run fails in the same way, so it can be committed with the
// baselines.
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { attempt } from '../../core/errors';
import { isRetryable } from '../../core/findings/download';
import { hasCode } from '../../core/findings/findings';
import { errorsOf, type Finding } from '../../core/result';
import { pageOfFinding, type RunPages } from '../../crawl/crawl';
import { removeFile, writeFiles } from '../../project/file-changes';
import { portablePath } from '../../project/files';
import { readVersionedJson, storedInstant } from '../../project/stored';

const FORMAT = 'html-contract failure';
const FORMAT_VERSION = 1;
/** The time after which an alarm is repeated: a week, less an hour in case the scheduler starts a run early or late. */
const REMINDER_MS = (7 * 24 - 1) * 3_600_000;

export const storedFinding = z.looseObject({ code: z.string(), severity: z.string(), message: z.string() });

const failureSchema = z.object({
  status: z.string(),
  retryable: z.boolean(),
  /** The strings that distinguish one failure from another. See `causesOf`. */
  causes: z.array(z.string()),
  /** The first error of the run in which these causes first appeared. */
  error: storedFinding,
});

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  /** The contract's path. In the file, it is relative to the file's folder. */
  contract: z.string(),
  job: z.optional(z.string()),
  since: storedInstant,
  lastSuccess: z.optional(storedInstant),
  failure: failureSchema,
  /** The number of retryable failures in a row. Counting stops at `--alarm-after`, so that the file stops changing. */
  retryableRuns: z.number(),
  /**
   * Set once an alarm has been sent, so a recovery must be announced too. `kept` is the name of the page in that alarm.
   */
  alarm: z.optional(z.object({ at: storedInstant, causes: z.array(z.string()), kept: z.optional(z.string()) })),
  /** The retryable causes that have been announced. Such causes come and go, so each is announced only once. */
  retryableCauses: z.optional(z.array(z.string())),
  /** True if the job passes again, but the recovery has not been announced yet. */
  hasEnded: z.optional(z.boolean()),
});

export type JobFailure = z.output<typeof failureSchema>;
export type Outage = Omit<z.output<typeof fileSchema>, 'format' | 'version'>;

export interface FailedResult {
  status: string;
  retryable: boolean;
  findings: Finding[];
}

export function failureOf(result: FailedResult, run?: RunPages): JobFailure {
  const { status, retryable, findings } = result;
  return { status, retryable, causes: causesOf(result, run), error: { ...findings[0]! } };
}

/**
 * Returns each error's code, contract and rule, and a non-retryable HTTP status. Page content is never part of a cause.
 */
function causesOf(result: FailedResult, run: RunPages | undefined): string[] {
  const causes = errorsOf(result).map((error) => {
    const [detailed] = run && error.code === 'http-status' ? pageOfFinding(run, error).analysis.findings : [];
    const answer = hasCode(detailed, 'http-status') && !isRetryable(detailed.code, detailed.data) && detailed.data;
    return [error.code, answer && answer.httpStatus, error.contract, error.rule].filter(Boolean).join(' ');
  });
  return [...new Set(causes)].toSorted();
}

/** Returns the outage after one more failing run. `start` is used only if this run begins a new outage. */
export function afterFailingRun(
  previous: Outage | undefined,
  start: Pick<Outage, 'contract' | 'job' | 'since' | 'lastSuccess'>,
  failure: JobFailure,
  alarmAfter: number,
): Outage {
  const outage =
    previous && !previous.hasEnded
      ? previous
      : { ...start, failure, retryableRuns: 0, alarm: previous?.alarm && { ...previous.alarm, causes: [] } };
  const { retryableRuns: runs } = outage;
  return {
    ...outage,
    failure: isSameFailure(failure, outage.failure) ? outage.failure : failure,
    retryableRuns: failure.retryable ? runs + Number(runs < alarmAfter) : 0,
  };
}

export function isSameFailure(a: Omit<JobFailure, 'error'>, b: Omit<JobFailure, 'error'>): boolean {
  return a.status === b.status && a.retryable === b.retryable && isDeepStrictEqual(a.causes, b.causes);
}

export function isAlarmDue({ failure, retryableRuns, alarm }: Outage, now: string, alarmAfter: number): boolean {
  // The absolute difference is used, so that a clock that was set back cannot silence the reminders.
  if (alarm?.causes[0] && Math.abs(Date.parse(now) - Date.parse(alarm.at)) >= REMINDER_MS) return true;
  if (failure.retryable && retryableRuns < alarmAfter) return false;
  return failure.causes.some((cause) => !alarm?.causes.includes(cause));
}

/**
 * Records that an alarm was sent. A retryable failure only masks the earlier causes, so they stay marked as announced,
 * and so do the retryable causes.
 */
export function withAlarmSent(outage: Outage, at: string, kept: string | undefined): Outage {
  const { failure, alarm, retryableCauses: earlier } = outage;
  const maskedCauses = (failure.retryable ? alarm?.causes : earlier) ?? [];
  const retryableCauses = failure.retryable ? [...new Set([...(earlier ?? []), ...failure.causes])] : earlier;
  return {
    ...outage,
    retryableCauses,
    alarm: { at, causes: [...new Set([...maskedCauses, ...failure.causes])], kept },
  };
}

/** A damaged file is treated as missing, which at worst repeats an alarm. */
export function readOutage(path: string): Outage | undefined {
  const stored = attempt(() => readVersionedJson(path, fileSchema, FORMAT_VERSION, FORMAT));
  return stored && { ...stored, contract: resolve(dirname(path), stored.contract) };
}

/** Saves the outage, or deletes the file if `outage` is undefined. Throws a `UserError` on failure. */
export function saveOutage(path: string, outage: Outage | undefined): void {
  if (!outage) return removeFile(path);
  const format = (each: Outage): string => {
    const contract = portablePath(dirname(path), each.contract);
    return `${JSON.stringify(fileSchema.parse({ ...each, format: FORMAT, version: FORMAT_VERSION, contract }), null, 2)}\n`;
  };
  const stored = readOutage(path);
  if (!stored || format(stored) !== format(outage)) writeFiles([{ path, content: format(outage) }]);
}
