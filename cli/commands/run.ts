import { type Command, Option } from 'commander';
import { passes } from '../../core/status';
import type { Finding } from '../../core/result';
import { withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import { plural } from '../../core/wording';
import { withBaseline } from '../../job/baseline/compare';
import { checkWithLinks } from '../../job/check-run';
import { type Job, jobsAt } from '../../job/find-jobs';
import type { PageReader } from '../../job/read-page';
import { proposedRepairFor } from '../../job/run';
import { isOvertaken, statePathsOf } from '../../job/state-folder';
import { inert, oneLine } from '../../library/inert';
import { resolveOptions } from '../../library/options';
import { clearLeftovers, writeFiles } from '../../project/file-changes';
import { portablePath, readReplaced, utf8TextOf } from '../../project/files';
import { EXIT_HELP, exiting } from '../exit';
import {
  callOf,
  withChoiceFlags,
  jsonOption,
  nowOption,
  type PageFlags,
  readerOf,
  strictOption,
  withDownloadFlags,
} from '../flags';
import {
  afterOnChange,
  checkHooks,
  exitCodeOf,
  findingOfError,
  type HookFlags,
  isFailure,
  runOnFailure,
  withHookFlags,
} from '../hooks';
import { noteWaiting, Tally } from '../progress';
import { formatJob, type JobResult, notRunReport, REPORT_HEADING, tallyLabelOf, withReport } from '../report/run';
import { formatFindings } from '../report/verdict';
import { saveFailedPage } from '../save';
import { deliver, jsonLine, note, shown } from '../terminal';

const FORMATS = ['text', 'json', 'markdown'] as const;
const UNFINISHED = 'The run has not finished.';

interface RunFlags extends PageFlags, HookFlags {
  state: string;
  json?: boolean;
  format: (typeof FORMATS)[number];
  report?: string;
  quiet?: boolean;
  strict?: boolean;
  accept?: boolean;
  now?: string;
}

export function define(command: Command): void {
  command
    .summary('check every contract that has a url, each with its baseline')
    .description(
      "Checks every contract that has a url, but for those that only serve others, each of its jobs by itself, and says what has changed. One failure stops no other contract; the exit code is the first failure's.",
    )
    .argument('[path...]', 'contracts, or folders to look in; by default the current one')
    .requiredOption('--state <folder>', 'where the baselines and the failed pages are kept')
    .addOption(jsonOption())
    .addOption(new Option('--format <format>', 'what to print').choices(FORMATS).default('text'))
    .option('--report <file>', 'also write the Markdown report here, in place of the last one')
    .option('--quiet', 'print nothing about a contract that is unchanged and has no finding')
    .addOption(strictOption())
    .option('--accept', 'take what a baseline objects to, and a contract that is renamed or gone, as meant');
  withChoiceFlags(withHookFlags(command)).addOption(nowOption()).addHelpText('after', EXIT_HELP);
  withDownloadFlags(command.optionsGroup('Downloading:')).action(exiting(runAll));
}

async function runAll(paths: string[], flags: RunFlags): Promise<number> {
  checkHooks(flags);
  const { jobs, reader, report } = await prepare(paths, flags).catch(async (error: unknown) => {
    await runOnFailure(flags, notRunReport(paths.map(withoutSecrets).join(' ') || '.', findingOfError(error)));
    throw error;
  });
  for (const job of jobs) {
    try {
      await runJob(job, reader, report, flags);
    } catch (error) {
      await report.addNotRun(job, findingOfError(error));
    }
  }
  return report.end();
}

async function prepare(
  paths: string[],
  flags: RunFlags,
): Promise<{ jobs: Job[]; reader: PageReader; report: RunReport }> {
  if (flags.state === '' || flags.report === '') throw new UserError('--state and --report need a path.');
  if (flags.json && flags.format === 'markdown')
    throw new UserError(
      '--json and --format markdown are different outputs. Keep one, or add --report FILE to --json.',
    );
  resolveOptions(flags);
  const reader = readerOf(flags);
  await reader.checkOptions();
  const { jobs, skipped, templates, moved } = jobsAt(
    paths.length > 0 ? paths : ['.'],
    flags.state,
    flags.accept,
    callOf(flags),
  );
  for (const { from, to, isBack } of moved)
    note(`Moved ${shown(from)} to ${shown(to)}, as its job is ${isBack ? 'back' : 'gone'}.`);
  if (jobs.length === 0)
    throw new UserError('No contract (*.extract.yaml) with a "url" was found, so nothing was checked.');
  if (skipped[0] && !flags.quiet)
    note(`Left out ${plural(skipped.length, 'contract')} without a "url": ${skipped.map(shown).join(', ')}`);
  if (templates[0] && !flags.quiet)
    note(
      `Left out ${plural(templates.length, 'base')} whose "url" other contracts inherit: ${templates.map(shown).join(', ')}. To make one a job too, run it once by itself.`,
    );
  return { jobs, reader, report: new RunReport(jobs, flags) };
}

async function runJob(job: Job, reader: PageReader, report: RunReport, flags: RunFlags): Promise<void> {
  if ('error' in job) throw job.error;
  if ('finding' in job) return report.addNotRun(job, job.finding);
  const { file, baseline } = job;
  const { failed } = statePathsOf(flags.state, file.path, job.job);
  const contract = portablePath('.', file.path);
  clearLeftovers(failed);
  await withBaseline(
    () => {
      if (isOvertaken(baseline)) reader.forget();
      return report.tally.during(() => checkWithLinks(reader, undefined, file.contract, resolveOptions(flags)));
    },
    file.contract,
    { baseline, accept: flags.accept, strict: flags.strict, isOwnUrl: true, onWait: noteWaiting },
    async (compared, run) => {
      const kept = passes(compared.status) ? undefined : saveFailedPage(failed, file, run);
      const found = {
        contract,
        ...compared,
        kept,
        ...(!passes(compared.status) && proposedRepairFor(file, run, baseline)),
      };
      const result = await afterOnChange(flags, found, () =>
        withReport(found, formatFindings(found.findings, run, file)),
      );
      await report.add(result, formatFindings(result.findings, run, file));
      return !isFailure(result);
    },
  );
}

/** Each contract's part is out before its baseline is saved, so that a kill loses no change. The summary comes last. */
class RunReport {
  readonly tally: Tally;
  private readonly format: RunFlags['format'];
  private readonly sections: string[] = [];
  private hasPrinted = false;
  private exitCode = 0;

  constructor(
    jobs: readonly Job[],
    private readonly flags: RunFlags,
  ) {
    this.tally = new Tally(jobs.length, jobs.some(({ job }) => job !== undefined) ? 'job' : 'contract');
    this.format = flags.json ? 'json' : flags.format;
    const old = flags.report && readReplaced(flags.report);
    if (old && old.length > 0 && !utf8TextOf(old).startsWith(REPORT_HEADING))
      throw new UserError(
        `${oneLine(flags.report!)} is no report of html-contract, and was left as it is. Name another file.`,
      );
    this.writeFile(UNFINISHED);
  }

  async add(found: JobResult, findings: readonly string[]): Promise<void> {
    const result = withReport(found, findings);
    const { report: section } = result;
    this.tally.count(tallyLabelOf(result));
    this.exitCode ||= exitCodeOf(result);
    if (this.format === 'markdown') {
      if (section) await this.print(section);
    } else if (section || !this.flags.quiet)
      await this.print(this.format === 'json' ? jsonLine(result) : formatJob(result, findings));
    await runOnFailure(this.flags, result);
    if (!section || !this.flags.report) return;
    this.sections.push(section);
    this.writeFile(UNFINISHED);
  }

  addNotRun({ path, job }: Job, cause: Finding): Promise<void> {
    return this.add(notRunReport(portablePath('.', path) || '.', cause, job), [inert(cause.message)]);
  }

  /** Gives the exit code. */
  async end(): Promise<number> {
    const { summary } = this.tally;
    if (this.hasPrinted || !this.flags.quiet) {
      if (this.format === 'json') note(summary);
      else await this.print(this.format === 'markdown' ? `${summary}.` : `\n${summary}`);
    }
    this.writeFile(`${summary}.`);
    return this.exitCode;
  }

  private print(text: string): Promise<void> {
    const heading = this.format === 'markdown' && !this.hasPrinted ? `${REPORT_HEADING}\n\n` : '';
    this.hasPrinted = true;
    return deliver(heading + text);
  }

  private writeFile(summary: string): void {
    const { report: path } = this.flags;
    if (path) writeFiles([{ path, content: [`${REPORT_HEADING}\n\n${summary}\n`, ...this.sections].join('\n') }]);
  }
}
