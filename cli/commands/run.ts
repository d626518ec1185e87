// The `run` command: checks every job against its baseline, and announces changes and failures.
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { UserError } from '../../core/errors';
import { type Finding, finding } from '../../core/findings/findings';
import { passes } from '../../core/status';
import { withoutSecrets } from '../../core/url';
import { plural } from '../../core/wording';
import type { Run } from '../../crawl/crawl';
import { withBaseline } from '../../job/baseline/compare';
import { type CheckJob, checksOf } from '../../job/check-jobs';
import { type Job, type Jobs, jobsAt } from '../../job/find-jobs';
import { proposedRepairFor } from '../../job/run';
import { type JobFiles, jobFilesOf, outageFileOf, prepareCache, runOutageFileOf } from '../../job/state-folder';
import { readLastRun, saveLastRun } from '../../job/state/last-run';
import { saveOutage } from '../../job/state/outage';
import { pruneStateFolder } from '../../job/state/prune';
import { escapeForTerminal } from '../../library/inert';
import { resolveOptions } from '../../library/options';
import { removeStaleTempFiles } from '../../project/file-changes';
import { portablePath } from '../../project/files';
import {
  currentTimeOf,
  failingSinceOf,
  hasAlarms,
  isSupersededRun,
  tryWriteState,
  type RecoveredResult,
  trackOutage,
} from '../alarms';
import { EXIT_HELP, withExitCode, USAGE_ERROR } from '../exit';
import {
  callOf,
  withJobFlags,
  jsonOption,
  nowOption,
  type PageFlags,
  readerOf,
  strictOption,
  wholeNumberOf,
  withDownloadFlags,
} from '../flags';
import {
  runOnChangeHooks,
  validateHookFlags,
  exitCodeOf,
  findingOfError,
  hasOnChangeFailed,
  type HookFlags,
  isFailure,
  withHookFlags,
} from '../hooks';
import { noteWaiting, Tally } from '../progress';
import { type JobResult, notRunReport, tallyLabelOf, withAlarmReport, withReport } from '../report/run';
import { type OutputFlags, RUN_FORMATS, RunOutput } from '../report/run-output';
import { formatFindings } from '../report/verdict';
import { saveFailedPage } from '../save';
import { note, displayPath } from '../terminal';

const DEFAULT_CONCURRENCY = 8;

interface RunFlags extends PageFlags, HookFlags, OutputFlags {
  state: string;
  concurrency: number;
  strict?: boolean;
  accept?: boolean;
  now?: string;
}

/** What all the jobs of a run share. */
interface RunContext {
  flags: RunFlags;
  tally: Tally;
  output: RunOutput;
}

/** A job's result as it was printed. `run` is absent if the job could not be checked. */
interface Outcome {
  result: JobResult;
  run?: Run;
}

export function define(command: Command): void {
  command
    .summary('check every contract that has a url, each with its baseline')
    .description(
      "Checks each job of every contract that has a url, and reports what has changed. Contracts that only serve other contracts are skipped. A failure does not stop the other jobs; the exit code is the first failure's.",
    )
    .argument('[path...]', 'contracts, or folders to look in; by default the current one')
    .requiredOption('--state <folder>', 'where the baselines, the failures and the page cache are kept')
    .addOption(jsonOption())
    .addOption(new Option('--format <format>', 'what to print').choices(RUN_FORMATS).default('text'))
    .option('--report <file>', 'also write the Markdown report here, in place of the last one')
    .option('--quiet', 'print nothing about a contract that is unchanged and has no finding')
    .option(
      '--concurrency <count>',
      'how many jobs to check at once; output and hooks keep their order',
      (text) => wholeNumberOf('--concurrency', text),
      DEFAULT_CONCURRENCY,
    )
    .addOption(strictOption())
    .option('--accept', 'accept suspicious changes from a baseline, and contracts that were renamed or removed');
  withJobFlags(withHookFlags(command)).addOption(nowOption()).addHelpText('after', EXIT_HELP);
  withDownloadFlags(command.optionsGroup('Downloading:')).action(withExitCode(runAll));
}

async function runAll(paths: string[], flags: RunFlags): Promise<number> {
  validateHookFlags(flags);
  const { settled, checks, context } = await prepare(paths, flags).catch(async (error: unknown) => {
    await trackRunOutage(paths, flags, findingOfError(error));
    throw error;
  });
  const { tally, output } = context;
  const exitCodes: number[] = [];
  for (const [job, check] of checks) exitCodes.push(await runJob(job, check, context));
  for (const each of settled) exitCodes.push(await closeOutage(each, flags));
  pruneStateFolder(flags.state);
  await output.end(tally.summary);
  const problem = output.reportError && finding('report-failed', { reason: output.reportError.message });
  if (problem) note(problem.message);
  exitCodes.push(problem ? USAGE_ERROR : 0, await trackRunOutage(paths, flags, problem));
  return exitCodes.find((code) => code !== 0) ?? 0;
}

async function prepare(
  paths: string[],
  flags: RunFlags,
): Promise<Pick<Jobs, 'settled'> & { checks: Iterable<[Job, CheckJob]>; context: RunContext }> {
  const { state, concurrency } = flags;
  if (state === '' || flags.report === '') throw new UserError('--state and --report need a path.');
  if (flags.json && flags.format === 'markdown')
    throw new UserError(
      '--json and --format markdown are different outputs. Keep one, or add --report FILE to --json.',
    );
  resolveOptions(flags);
  const reader = readerOf(flags, (done, total) => tally.showPages(done, total));
  await reader.checkOptions();
  const { jobs, settled } = findJobs(paths, flags);
  const tally = new Tally(jobs.length, jobs.some(({ job }) => job !== undefined) ? 'job' : 'contract');
  prepareCache(state);
  const checks = checksOf(jobs, { reader, state, concurrency, options: () => resolveOptions(flags) });
  return { settled, checks, context: { flags, tally, output: new RunOutput(flags) } };
}

function findJobs(paths: string[], flags: RunFlags): Jobs {
  const found = jobsAt(paths.length > 0 ? paths : ['.'], flags.state, flags.accept, callOf(flags));
  const { jobs, skipped, templates, moved } = found;
  for (const { from, to, isBack } of moved)
    note(`Moved ${displayPath(from)} to ${displayPath(to)}, as its job is ${isBack ? 'back' : 'gone'}.`);
  if (jobs.length === 0)
    throw new UserError('No contract (*.extract.yaml) with a "url" was found, so nothing was checked.');
  if (skipped[0] && !flags.quiet)
    note(`Left out ${plural(skipped.length, 'contract')} without a "url": ${skipped.map(displayPath).join(', ')}`);
  if (templates[0] && !flags.quiet)
    note(
      `Left out ${plural(templates.length, 'base')} whose "url" other contracts inherit: ${templates.map(displayPath).join(', ')}. To make one a job too, run it once by itself.`,
    );
  return found;
}

/** Runs one job, and returns its exit code. */
async function runJob(job: Job, check: CheckJob, context: RunContext): Promise<number> {
  const { flags, tally } = context;
  const files = jobFilesOf(flags.state, job.baseline);
  const { result, run } = await announceJob(job, check, files, context).catch((error: unknown) =>
    announceNotRun(job, findingOfError(error), files, context),
  );
  const label = tallyLabelOf(result);
  tally.count(label);
  const now = run?.result.meta.checkedAt ?? currentTimeOf(flags);
  const previous = readLastRun(files.lastRun);
  const lastSuccess = previous?.state === 'failing' ? undefined : previous?.at;
  const alarmCode = await trackOutage(flags, result, { path: files.outage, now, run, lastSuccess });
  const state = isFailure(result) ? 'failing' : label === 'changed' ? 'changed' : 'passing';
  if (!isSupersededRun(result)) tryWriteState(() => saveLastRun(files.lastRun, { ...result, at: now, state }));
  return exitCodeOf(result) || alarmCode;
}

async function announceJob(job: Job, check: CheckJob, files: JobFiles, context: RunContext): Promise<Outcome> {
  if ('error' in job) throw job.error;
  if ('finding' in job) return announceNotRun(job, job.finding, files, context);
  const { flags, tally, output } = context;
  const { file, baseline } = job;
  removeStaleTempFiles(files.failed);
  let outcome: Outcome | undefined;
  await withBaseline(
    () => tally.during(check),
    file.contract,
    { baseline, accept: flags.accept, strict: flags.strict, isOwnUrl: true, onWait: noteWaiting },
    async (compared, run) => {
      const kept = passes(compared.status)
        ? undefined
        : saveFailedPage(files.failed, file, { ...run, result: compared });
      const found = {
        contract: portablePath('.', file.path),
        ...compared,
        ...failingSinceOf(files.outage),
        kept,
        ...(!passes(compared.status) && proposedRepairFor(file, run, baseline)),
      };
      const result = await runOnChangeHooks(flags, found, () =>
        withReport(found, formatFindings(found.findings, run, file)),
      );
      const findings = formatFindings(result.findings, run, file);
      outcome = { result: withAlarmReport(result, findings, flags), run };
      await output.add(withReport(result, findings), findings);
      if (hasOnChangeFailed(result)) return false;
      // Returning true saves the baseline. If the report failed and no hook announced the change, the baseline is not
      // saved, so that the next run reports the change.
      return !output.reportError || result.changes?.state !== 'changed' || Boolean(flags.onChange?.length);
    },
  );
  return outcome!;
}

async function announceNotRun(
  { path, job }: Job,
  cause: Finding,
  files: JobFiles,
  { output }: RunContext,
): Promise<Outcome> {
  const contract = portablePath('.', path) || '.';
  const result = notRunReport({ contract, job, ...failingSinceOf(files.outage) }, cause);
  await output.add(result, [escapeForTerminal(cause.message)]);
  return { result };
}

/**
 * Ends an outage that no job owns any more. If the contract still exists, as when an invalid contract was fixed, that
 * is a recovery.
 */
async function closeOutage({ baseline, contract, isGone }: Jobs['settled'][number], flags: RunFlags): Promise<number> {
  const path = outageFileOf(baseline);
  if (!isGone)
    return trackOutage(flags, recoveredResult(portablePath('.', contract)), { path, now: currentTimeOf(flags) });
  tryWriteState(() => saveOutage(path, undefined));
  return 0;
}

/**
 * Tracks the outage of the run as a whole. A run that cannot start or cannot write its report has alarms and a
 * recovery, like a job.
 */
async function trackRunOutage(paths: string[], flags: RunFlags, problem: Finding | undefined): Promise<number> {
  if (!hasAlarms(flags)) return 0;
  const { state, job } = flags;
  const contract = paths.map(withoutSecrets).join(' ') || '.';
  const path = state ? runOutageFileOf(state, JSON.stringify([resolve(), contract, job])) : undefined;
  if (path) prepareCache(state);
  const result = problem ? notRunReport({ contract, ...failingSinceOf(path) }, problem) : recoveredResult(contract);
  return trackOutage(flags, result, { path, now: currentTimeOf(flags) });
}

function recoveredResult(contract: string): RecoveredResult {
  return { contract, status: 'ok', retryable: false, findings: [] };
}
