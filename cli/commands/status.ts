// The `status` command: prints the status of each job in a state folder.
import type { Command } from 'commander';
import { UserError } from '../../core/errors';
import { plural } from '../../core/wording';
import { type FailureStatus, type JobStatus, jobStatusesIn } from '../../job/state/status';
import { escapeForTerminal, escapeAsOneLine } from '../../library/inert';
import { portablePath } from '../../project/files';
import { withExitCode } from '../exit';
import { jsonOption } from '../flags';
import { colors, indent, print, printJson, displayPath } from '../terminal';

const MARKS = { failing: colors.red('✗'), changed: colors.yellow('●'), passing: colors.green('✓') };

export function define(command: Command): void {
  command
    .summary('show the status of each job of "run"')
    .description(
      "Prints each job's state, last run, last success, last change and cause of failure. It downloads and changes nothing, and exits with 0 even if jobs fail.",
    )
    .requiredOption('--state <folder>', 'the state folder of "run"')
    .addOption(jsonOption())
    .action(withExitCode(status));
}

function status({ state, json }: { state: string; json?: boolean }): number {
  if (state === '') throw new UserError('--state needs a path.');
  const jobs = jobStatusesIn(state);
  if (jobs.length === 0)
    throw new UserError(
      `${escapeAsOneLine(state)} holds no job. Name the folder that "html-contract run" has as --state.`,
    );
  if (json) jobs.map(withRelativePaths).forEach(printJson);
  else print(`${jobs.map(formatStatus).join('\n')}\n\n${summaryOf(jobs)}`);
  return 0;
}

/** Makes the paths relative, as they are in the output of `run --json`. */
function withRelativePaths({ failure, ...job }: JobStatus): JobStatus {
  const relative = (path: string): string => portablePath('.', path);
  const { kept, candidate } = failure ?? {};
  return {
    ...job,
    contract: relative(job.contract),
    baseline: relative(job.baseline),
    failure: failure && {
      ...failure,
      kept: kept && relative(kept),
      candidate: candidate && { ...candidate, contract: relative(candidate.contract) },
    },
  };
}

function formatStatus({ contract, job, state, lastRun, lastSuccess, lastChange, failure }: JobStatus): string {
  const name = displayPath(contract) + (job === undefined ? '' : ` (${escapeAsOneLine(job)})`);
  const times = Object.entries({ run: lastRun, success: lastSuccess, change: lastChange }).map(
    ([what, time]) => `last ${what} ${time ? formatTime(time) : 'not recorded'}`,
  );
  return [
    `${MARKS[state]} ${colors.bold(name)}  ${state}${failure?.since ? ` since ${formatTime(failure.since)}` : ''}`,
    ...[colors.dim(times.join(', ')), ...(failure ? failureLines(failure) : [])].map((line) => indent(line, 2)),
  ].join('\n');
}

function failureLines({ status: failed, retryable, findings, kept, candidate }: FailureStatus): string[] {
  const [first, ...others] = findings.filter(({ severity }) => severity === 'error');
  return [
    escapeForTerminal(`${failed}${retryable ? ' (may pass if tried later)' : ''}, ${first?.code}: ${first?.message}`),
    first?.page && `  at ${escapeAsOneLine(first.page)}`,
    others.length > 0 && `… and ${plural(others.length, 'more error')}; see --json.`,
    kept && `The page is kept as ${displayPath(kept)}.`,
    candidate && `${candidate.certain ? 'Repair' : 'Best candidate repair'}: ${escapeAsOneLine(candidate.title)}`,
  ].flatMap((line) => line || []);
}

/** Formats a time in UTC, without milliseconds. */
function formatTime(instant: string): string {
  return new Date(instant).toISOString().replace(/\.\d+Z$/, 'Z');
}

function summaryOf(jobs: readonly JobStatus[]): string {
  const counts = Object.keys(MARKS).flatMap((state) => {
    const count = jobs.filter((job) => job.state === state).length;
    return count > 0 ? `${count} ${state}` : [];
  });
  return `${plural(jobs.length, 'job')}: ${counts.join(', ')}`;
}
