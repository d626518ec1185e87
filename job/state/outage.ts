// A job's failure from its first run to its recovery, and what has been announced of it. The file exists only for that
// time, and a run that fails in the same way leaves it alone, so it can be committed with the baselines.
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
import { readStored, storedInstant } from '../../project/stored';

const FORMAT = 'html-contract failure';
const FORMAT_VERSION = 1;
/** A week, less an hour for a schedule that is not punctual. */
const REMINDER_MS = (7 * 24 - 1) * 3_600_000;

export const storedFinding = z.looseObject({ code: z.string(), severity: z.string(), message: z.string() });

const failureSchema = z.object({
  status: z.string(),
  retryable: z.boolean(),
  /** What tells one failure from another: see `causesOf`. */
  causes: z.array(z.string()),
  /** The first error, as it read when these causes began. */
  error: storedFinding,
});

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  /** In the file, its path from the file's folder. */
  contract: z.string(),
  job: z.optional(z.string()),
  since: storedInstant,
  lastSuccess: z.optional(storedInstant),
  failure: failureSchema,
  /** In a row, and counted only as far as an alarm needs. */
  retryableRuns: z.number(),
  /** Set once anyone has been told, who is then owed a recovery. `kept` is the name of the page that the alarm gave. */
  alarm: z.optional(z.object({ at: storedInstant, causes: z.array(z.string()), kept: z.optional(z.string()) })),
  /** The retryable causes that have been announced. They come and go, so each is new only once. */
  retryableCauses: z.optional(z.array(z.string())),
  /** The job passes again, but that has not been announced yet. */
  hasEnded: z.optional(z.boolean()),
});

export type Failure = z.output<typeof failureSchema>;
export type Outage = Omit<z.output<typeof fileSchema>, 'format' | 'version'>;

export interface FailedResult {
  status: string;
  retryable: boolean;
  findings: Finding[];
}

export function failureOf(result: FailedResult, run?: RunPages): Failure {
  const { status, retryable, findings } = result;
  return { status, retryable, causes: causesOf(result, run), error: { ...findings[0]! } };
}

/** Each error's code and rule, with the status of an HTTP answer that waiting will not change. Nothing that a page says. */
function causesOf(result: FailedResult, run: RunPages | undefined): string[] {
  const causes = errorsOf(result).map((error) => {
    const [detailed] = run && error.code === 'http-status' ? pageOfFinding(run, error).analysis.findings : [];
    const answer = hasCode(detailed, 'http-status') && !isRetryable(detailed.code, detailed.data) && detailed.data;
    return [error.code, answer && answer.httpStatus, error.contract, error.rule].filter(Boolean).join(' ');
  });
  return [...new Set(causes)].toSorted();
}

/** The outage after one more failing run. `start` counts if it begins here. */
export function continued(
  previous: Outage | undefined,
  start: Pick<Outage, 'contract' | 'job' | 'since' | 'lastSuccess'>,
  failure: Failure,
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

export function isSameFailure(a: Omit<Failure, 'error'>, b: Omit<Failure, 'error'>): boolean {
  return a.status === b.status && a.retryable === b.retryable && isDeepStrictEqual(a.causes, b.causes);
}

export function isAlarmDue({ failure, retryableRuns, alarm }: Outage, now: string, alarmAfter: number): boolean {
  // A clock that was put back must not silence a job for longer.
  if (alarm?.causes[0] && Math.abs(Date.parse(now) - Date.parse(alarm.at)) >= REMINDER_MS) return true;
  if (failure.retryable && retryableRuns < alarmAfter) return false;
  return failure.causes.some((cause) => !alarm?.causes.includes(cause));
}

/** A retryable failure only hides the causes before it, so those stay announced, and so do its own. */
export function announced(outage: Outage, at: string, kept: string | undefined): Outage {
  const { failure, alarm, retryableCauses: earlier } = outage;
  const hidden = (failure.retryable ? alarm?.causes : earlier) ?? [];
  const retryableCauses = failure.retryable ? [...new Set([...(earlier ?? []), ...failure.causes])] : earlier;
  return { ...outage, retryableCauses, alarm: { at, causes: [...new Set([...hidden, ...failure.causes])], kept } };
}

/** A damaged file counts as none, which at worst repeats an alarm. */
export function readOutage(path: string): Outage | undefined {
  const stored = attempt(() => readStored(path, fileSchema, FORMAT_VERSION, FORMAT));
  return stored && { ...stored, contract: resolve(dirname(path), stored.contract) };
}

/** Without an outage, it removes the file. Throws a `UserError` if it cannot. */
export function saveOutage(path: string, outage: Outage | undefined): void {
  if (!outage) return removeFile(path);
  const format = (each: Outage): string => {
    const contract = portablePath(dirname(path), each.contract);
    return `${JSON.stringify(fileSchema.parse({ ...each, format: FORMAT, version: FORMAT_VERSION, contract }), null, 2)}\n`;
  };
  const stored = readOutage(path);
  if (!stored || format(stored) !== format(outage)) writeFiles([{ path, content: format(outage) }]);
}
