import type { Command } from 'commander';
import { EXIT_CODES, passes } from '../../core/result';
import { UserError } from '../../core/user-error';
import { compareWithBaseline } from '../../job/baseline/compare';
import { findPages } from '../../job/find-pages';
import { STANDARD_INPUT } from '../../job/read-page';
import { analysePage } from '../../job/analyse-page';
import { clearLeftovers } from '../../project/write';
import { EXIT_HELP, exiting } from '../exit';
import {
  CONTRACT,
  jsonOption,
  loadContractArgument,
  nowOption,
  type PageFlags,
  pageOptionsOf,
  parserOption,
  strictOption,
  withPageFlags,
} from '../flags';
import { resolveOptions } from '../../library/options';
import { Progress } from '../progress';
import { formatVerdict } from '../report/verdict';
import { saveFailedPage } from '../save-failed';
import { deliver, jsonLine } from '../terminal';
import type { Options } from '../../library/types';

interface CheckFlags extends PageFlags, Pick<Options, 'now' | 'parser' | 'strict'> {
  json?: boolean;
  baseline?: string;
  accept?: boolean;
  saveFailed?: string;
}

export function define(command: Command): void {
  command
    .summary("give each page's verdict")
    .description("Gives each page's verdict, and exits with the first failing page's code.")
    .argument('<contract>', CONTRACT)
    .argument('<page...>', 'files, folders, globs, http(s) URLs, or - for standard input')
    .addOption(jsonOption())
    .addOption(strictOption())
    .option('--baseline <file>', 'compare one page with the last good run, kept in this file')
    .option('--accept', 'take a loss, or another address or contract than the baseline has, as meant')
    .option('--save-failed <folder>', "keep each failing page's bytes here")
    .addOption(nowOption())
    .addOption(parserOption())
    .addHelpText('after', EXIT_HELP);
  withPageFlags(command).action(exiting(check));
}

async function check(contractPath: string, pageArguments: string[], flags: CheckFlags): Promise<number> {
  const file = loadContractArgument(contractPath);
  const options = { ...resolveOptions(flags), ...pageOptionsOf(flags) };
  const { format } = file.contract.config.input;
  const pages = pageArguments.flatMap((argument) => findPages(argument, format));
  checkCall(pages, flags);
  if (flags.saveFailed) clearLeftovers(flags.saveFailed);
  const progress = new Progress(pages.length);
  let exitCode = 0;
  for (const page of pages) {
    const analysis = await progress.during(() => analysePage(page, file.contract, options));
    const { result, save } = flags.baseline
      ? compareWithBaseline(analysis.result, file.contract, flags.baseline, { ...options, accept: flags.accept })
      : { result: analysis.result };
    // First the output, then the baseline: changes that nobody received are reported again by the next run.
    await deliver(flags.json ? jsonLine(result) : formatVerdict(result, analysis.source, file));
    save?.();
    if (flags.saveFailed && !passes(result.status)) saveFailedPage(flags.saveFailed, page, format, analysis);
    progress.count(result.status);
    exitCode ||= EXIT_CODES[result.status];
  }
  progress.summarize();
  return exitCode;
}

function checkCall(pages: string[], { baseline, accept, saveFailed }: CheckFlags): void {
  // What an unset shell variable gives.
  if (baseline === '' || saveFailed === '') throw new UserError('--baseline and --save-failed need a path.');
  if (baseline && pages.length > 1) throw new UserError(`--baseline takes one page, but got ${pages.length}.`);
  if (accept && !baseline) throw new UserError('--accept needs --baseline.');
  if (pages.indexOf(STANDARD_INPUT) !== pages.lastIndexOf(STANDARD_INPUT)) {
    throw new UserError('Standard input (-) can be read only once.');
  }
}
