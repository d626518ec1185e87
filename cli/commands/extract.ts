// The `extract` command: prints a page's text.
import { type Command, Option } from 'commander';
import { defaultContract } from '../../core/contract/contract';
import { UserError } from '../../core/errors';
import { EXIT_CODES } from '../../core/status';
import { checkFirstPage } from '../../job/check-run';
import { escapeForTerminal } from '../../library/inert';
import { withMarkdown } from '../../library/markdown';
import { resolveOptions } from '../../library/options';
import type { Options } from '../../library/types';
import { loadContractFile } from '../../project/contracts';
import { withExitCode } from '../exit';
import {
  contractForPageArgument,
  jsonOption,
  PAGE_HELP,
  type PageFlags,
  parserOption,
  readerOf,
  strictOption,
  withPageFlags,
} from '../flags';
import { formatFindings } from '../report/verdict';
import { noteColored, print, printJson } from '../terminal';

const FORMATS = ['text', 'json', 'markdown'] as const;

interface ExtractFlags extends PageFlags, Pick<Options, 'parser' | 'strict'> {
  contract?: string;
  format: (typeof FORMATS)[number];
  json?: boolean;
}

export function define(command: Command): void {
  command
    .summary("print a page's text")
    .description("Prints a page's text. With a contract, it fails only on a missing root or doubts about the text.")
    .argument('<page>', PAGE_HELP)
    .option('--contract <file>', "use this contract's input and text rules")
    .addOption(new Option('--format <format>', 'what to print').choices(FORMATS).default('text'))
    .addOption(jsonOption())
    .addOption(strictOption())
    .addOption(parserOption());
  withPageFlags(command).action(withExitCode(extract));
}

async function extract(page: string, flags: ExtractFlags): Promise<number> {
  const file =
    flags.contract === undefined ? undefined : contractForPageArgument(loadContractFile(flags.contract), page, flags);
  if (!file && (flags.job ?? flags.var)) throw new UserError('--job and --var need --contract.');
  const options = { ...resolveOptions(flags), textOnly: true };
  const { first } = await checkFirstPage(readerOf(flags), page, file?.contract ?? defaultContract(), options);
  const { analysis } = first;
  const result = flags.format === 'markdown' ? withMarkdown(analysis) : analysis.result;
  if (flags.json || flags.format === 'json') printJson(result);
  else {
    formatFindings(result.findings, { first, pages: new Map() }, file).forEach(noteColored);
    // Control characters are escaped only for a terminal, which would interpret them. A program gets the exact text.
    if (result.text) print((process.stdout.isTTY ? escapeForTerminal(result.text) : result.text).replace(/\n$/, ''));
  }
  return EXIT_CODES[result.status];
}
