// The `check` command: checks pages against one contract, and prints each verdict.
import { fstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { passes } from '../../core/status';
import { isUrl, withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import { withBaseline } from '../../job/baseline/compare';
import type { Memory } from '../../job/baseline/memory';
import type { BaselineResult } from '../../job/baseline/types';
import { checkWithLinks } from '../../job/check-run';
import { jobChoiceAdvice } from '../../job/choose';
import { findPages } from '../../job/find-pages';
import { chosenList } from '../../job/flat-fields';
import { localPathOf, STANDARD_INPUT } from '../../job/read-page';
import { outageFileOf } from '../../job/state-folder';
import { escapeForTerminal } from '../../library/inert';
import { resolveOptions } from '../../library/options';
import type { Options } from '../../library/types';
import { removeStaleTempFiles, changesToWriteFile } from '../../project/file-changes';
import { type ContractFile, isContractPath } from '../../project/contracts';
import type { Run } from '../../crawl/crawl';
import { portablePath } from '../../project/files';
import { contractOfPage } from '../../project/replay';
import { currentTimeOf, failingSinceOf, hasAlarms, trackOutage } from '../alarms';
import { EXIT_HELP, withExitCode } from '../exit';
import {
  callOf,
  contractForPageArgument,
  CONTRACT_HELP,
  forceOption,
  jsonOption,
  loadContractArgument,
  nowOption,
  selectedJobsOf,
  type PageFlags,
  parserOption,
  readerOf,
  strictOption,
  withPageFlags,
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
import { type JobResult, notRunReport, withAlarmReport, withReport } from '../report/run';
import { formatFindings, formatVerdict } from '../report/verdict';
import { keptPageMessage, saveFailedPage, saveFiles } from '../save';
import { printAndWait, jsonLine, note, noteColored } from '../terminal';

const FORMATS = ['text', 'json', 'csv', 'atom'] as const;

interface CheckFlags extends PageFlags, HookFlags, Pick<Options, 'now' | 'parser' | 'strict'> {
  json?: boolean;
  format: (typeof FORMATS)[number];
  list?: string;
  out?: string;
  force?: boolean;
  baseline?: string;
  accept?: boolean;
  saveFailed?: string;
}

/** Outputs a result, and resolves once it has been written. */
type ResultWriter = (result: BaselineResult, run: Run, file: ContractFile, memory?: Memory) => Promise<void>;

export function define(command: Command): void {
  command
    .summary("give each page's verdict")
    .description("Gives each page's verdict, and exits with the first failing page's code.")
    .argument('<contract>', CONTRACT_HELP)
    .argument(
      '[page...]',
      "files, folders, globs, http(s) URLs, or - for standard input; by default the contract's url, once for each of its jobs",
    )
    .addOption(jsonOption())
    .addOption(
      new Option('--format <format>', 'what to print; csv and atom print one list').choices(FORMATS).default('text'),
    )
    .option('--list <name>', 'for csv and atom: the list to print, if there are several')
    .option('--out <file>', 'for csv and atom: write here, and only if the check passes')
    .addOption(forceOption())
    .addOption(strictOption())
    .option('--baseline <file>', 'compare one page with the last good run, kept in this file')
    .option('--accept', 'accept suspicious changes from the baseline, such as lost records or another address')
    .option('--save-failed <folder>', "keep each failing page's bytes here");
  withHookFlags(command).addOption(nowOption()).addOption(parserOption()).addHelpText('after', EXIT_HELP);
  withPageFlags(command).action(withExitCode(check));
}

async function check(contractPath: string, pageArguments: string[], flags: CheckFlags): Promise<number> {
  validateHookFlags(flags);
  try {
    return await checkPages(contractPath, pageArguments, flags);
  } catch (error) {
    // An invalid contract or baseline stops the job just as a failing page does, so it raises an alarm too.
    if (hasAlarms(flags)) {
      const path = outagePathOf(flags);
      const subject = { contract: withoutSecrets(contractPath), job: flags.job, ...failingSinceOf(path) };
      await trackOutage(flags, notRunReport(subject, findingOfError(error)), { path, now: currentTimeOf(flags) });
    }
    throw error;
  }
}

async function checkPages(contractPath: string, pageArguments: string[], flags: CheckFlags): Promise<number> {
  const file = loadContractArgument(contractPath);
  if (pageArguments.some((page) => !isUrl(page) && isContractPath(page))) {
    throw new UserError(
      '"check" takes one contract, and then pages. For several contracts, give each its "url", and use: html-contract run CONTRACT... --state FOLDER',
    );
  }
  const reader = readerOf(flags);
  const options = resolveOptions(flags);
  const pages = pageArguments.flatMap((argument) => findPages(argument, file.contract.config.input.format));
  validateFlags(pages, flags);
  const targets: { page?: string; root: ContractFile }[] =
    pages[0] === undefined
      ? selectedJobsOf(file, flags).map((root) => ({ root }))
      : pages.map((page) => ({ page, root: contractForPageArgument(file, page, flags) }));
  const singleJobFlag = flags.baseline ? '--baseline' : flags.format === 'atom' ? '--format atom' : undefined;
  if (singleJobFlag && targets.length > 1)
    throw new UserError(`${singleJobFlag} is for one job. ${jobChoiceAdvice(file.contract, callOf(flags))}`);
  const output = isListFormat(flags) ? await listOutput(file, targets.length, flags) : resultOutput(flags);
  if (flags.saveFailed) removeStaleTempFiles(flags.saveFailed);
  const { baseline, accept, strict } = flags;
  const keepsClock = flags.now === undefined;
  const tally = new Tally(targets.length, pages.length > 0 ? 'page' : 'job');
  let exitCode = 0;
  for (const { page, root } of targets) {
    const path = page === undefined || baseline || isListFormat(flags) ? undefined : localPathOf(page);
    // A kept or recorded page may belong to a contract that this one follows.
    const pageContract = path ? contractOfPage(root, path) : root;
    let outcome: { result: BaselineResult; run: Run } | undefined;
    await withBaseline(
      (known) =>
        tally.during(() =>
          checkWithLinks(reader, page, pageContract.contract, { ...options, known, usesOriginalTime: keepsClock }),
        ),
      pageContract.contract,
      {
        baseline,
        accept,
        strict,
        url: options.url && reader.redactAddress(options.url),
        isOwnUrl: page === undefined,
        onWait: noteWaiting,
      },
      async (compared, run, memory) => {
        const result = await runOnChangeHooks(flags, compared, () => hookInputOf(compared, run, pageContract));
        await output(result, run, pageContract, memory);
        const savedPath =
          flags.saveFailed &&
          !passes(result.status) &&
          saveFailedPage(flags.saveFailed, pageContract, { ...run, result: compared });
        if (savedPath) note(keptPageMessage(savedPath, run));
        outcome = { result, run };
        return !hasOnChangeFailed(result);
      },
    );
    const { result, run } = outcome!;
    tally.count(result.status);
    const alarmCode = hasAlarms(flags) ? await trackCheckOutage(flags, result, run, pageContract) : 0;
    exitCode ||= exitCodeOf(result) || alarmCode;
  }
  tally.printSummary();
  return exitCode;
}

function trackCheckOutage(flags: CheckFlags, result: BaselineResult, run: Run, file: ContractFile): Promise<number> {
  const path = outagePathOf(flags);
  const found = { contract: portablePath('.', file.path), ...result, ...failingSinceOf(path) };
  const input = withAlarmReport(found, formatFindings(result.findings, run, file), flags);
  return trackOutage(flags, input, { path, now: result.meta.checkedAt, run });
}

/** The outage is stored beside the baseline. Without a baseline, failures are not remembered between runs. */
function outagePathOf({ baseline }: CheckFlags): string | undefined {
  return baseline ? outageFileOf(baseline) : undefined;
}

/** Builds a hook's input in the same form that `run` uses. */
function hookInputOf(result: BaselineResult, run: Run, file: ContractFile): JobResult {
  return withReport({ contract: portablePath('.', file.path), ...result }, formatFindings(result.findings, run, file));
}

function isListFormat({ format }: CheckFlags): boolean {
  return format === 'csv' || format === 'atom';
}

function resultOutput({ json, format }: CheckFlags): ResultWriter {
  return (result, run, file) =>
    printAndWait(json || format === 'json' ? jsonLine(result) : formatVerdict(result, run, file));
}

/**
 * Returns the output for CSV or Atom. The list is written only after all `jobs` have passed. Findings go to standard
 * error.
 */
async function listOutput(
  file: ContractFile,
  jobs: number,
  { format, list: name, out, force }: CheckFlags,
): Promise<ResultWriter> {
  const list = chosenList(file.contract, name);
  const [{ formatCsv }, { formatAtom }] = await Promise.all([
    import('../../job/formats/csv'),
    import('../../job/formats/atom'),
  ]);
  const passed: BaselineResult[] = [];
  // A shell redirection, as in `> cases.csv`, counts as a file too.
  const target = out || fstatSync(process.stdout.fd).isFile() ? 'file' : 'pipe';
  return async (result, run, pageContract, memory) => {
    if (isFailure(result)) return noteColored(formatVerdict(result, run, pageContract));
    formatFindings(result.findings, run, pageContract).forEach(noteColored);
    if (passed.push(result) < jobs) return;
    const text = format === 'csv' ? formatCsv(list, passed, target) : formatAtom(list, result, pageContract, memory);
    return out
      ? saveFiles(changesToWriteFile(resolve(out), text), force)
      : printAndWait((process.stdout.isTTY ? escapeForTerminal(text) : text).slice(0, -1));
  };
}

function validateFlags(pages: string[], flags: CheckFlags): void {
  const { baseline, accept, saveFailed, format } = flags;
  const isList = isListFormat(flags);
  // An empty path usually comes from an unset shell variable.
  if (baseline === '' || saveFailed === '') throw new UserError('--baseline and --save-failed need a path.');
  if (baseline && pages.length > 1) throw new UserError(`--baseline takes one page, but got ${pages.length}.`);
  if (accept && !baseline) throw new UserError('--accept needs --baseline.');
  if (flags.onChange && !baseline) throw new UserError('--on-change needs --baseline, to tell what has changed.');
  if ((flags.onRecovery || flags.alarmAfter > 1) && !baseline)
    throw new UserError('--on-recovery and --alarm-after need --baseline, beside which a failure is remembered.');
  if (isList && flags.json) throw new UserError(`--json and --format ${format} are different outputs. Keep one.`);
  if (isList && pages.length > 1) throw new UserError(`--format ${format} takes one page, but got ${pages.length}.`);
  if (!isList && (flags.list ?? flags.out) !== undefined)
    throw new UserError('--list and --out go with --format csv or atom.');
  if (flags.out === '') throw new UserError('--out needs a path.');
  if (pages.indexOf(STANDARD_INPUT) !== pages.lastIndexOf(STANDARD_INPUT)) {
    throw new UserError('Standard input (-) can be read only once.');
  }
}
