import { Command, CommanderError, Option } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { PARSER_CHOICES } from '../core/parse/parse';
import { Refusal } from '../core/refusal';
import { EXIT_CODES } from '../core/result';
import { UserError } from '../core/user-error';
import { version } from '../package.json';
import { TEST_RUNNERS } from '../project/test-file';
import { addCommand } from './commands/add';
import { checkCommand } from './commands/check';
import { extractCommand } from './commands/extract';
import { initCommand } from './commands/init';
import { lspCommand } from './commands/lsp';
import { testCommand } from './commands/test';
import { inert, note } from './terminal';

const WRONG_CALL = 2;
/** Not 1, which would pass for a verdict. */
const INTERNAL_ERROR = 70;
/** What a shell reports for a program ended by SIGPIPE. */
const OUTPUT_CLOSED = 141;

const PAGE = 'a file, or - for standard input';
const CONTRACT = 'a *.extract.yaml file';
const EXIT_HELP = `
Exit codes:
  0 ok or empty        1 contract-failed    2 wrong call or invalid contract
  3 transport-failed   4 invalid-input      5 decode-failed
  6 parse-failed       7 error-page         8 needs-browser`;

export async function main(argv: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') note(`Cannot write the output: ${error.message}`);
    process.exit(error.code === 'EPIPE' ? OUTPUT_CLOSED : INTERNAL_ERROR);
  });
  try {
    await program().parseAsync(argv);
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
  if (error instanceof Refusal || error instanceof UserError || error instanceof ContractError) {
    note(error.message);
    return error instanceof Refusal ? EXIT_CODES[error.status] : WRONG_CALL;
  }
  note(
    `html-contract hit an internal error. Please report it.\n${error instanceof Error ? error.stack : String(error)}`,
  );
  return INTERNAL_ERROR;
}

/** Makes a command's return value the exit code. */
function exiting<A extends unknown[]>(
  command: (...args: A) => number | Promise<number>,
): (...args: A) => Promise<void> {
  return async (...args) => void (process.exitCode = await command(...args));
}

function program(): Command {
  const parser = new Option('--parser <path>', "in place of the contract's parser").choices(PARSER_CHOICES);
  const json = new Option('--json', 'print each result as one line of JSON');
  const now = new Option('--now <iso>', 'the clock to check against');
  const force = new Option('--force', 'replace existing files without asking');

  const root = new Command('html-contract')
    .description('Extracts text and values from web pages, and fails loudly when a page no longer fits its contract.')
    .version(version)
    .addHelpText('after', EXIT_HELP)
    .configureOutput({ outputError: (text, write) => write(inert(text)) })
    .exitOverride();
  root
    .command('extract')
    .description("print a page's text")
    .argument('<page>', PAGE)
    .option('--contract <file>', "use this contract's input and text rules")
    .addOption(parser)
    .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text'))
    .addOption(json)
    .action(exiting(extractCommand));
  root
    .command('check')
    .description("give each page's verdict; exits with the first failing page's code")
    .argument('<contract>', CONTRACT)
    .argument('<page...>', PAGE)
    .addOption(json)
    .addOption(now)
    .addOption(parser)
    .addHelpText('after', EXIT_HELP)
    .action(exiting(checkCommand));
  root
    .command('init')
    .description('write a starter contract that holds on a page')
    .argument('<page>', PAGE)
    .option('--name <name>', "the contract's name; by default the page's")
    .addOption(force)
    .action(exiting(initCommand));
  root
    .command('add')
    .description('copy a page in as a fixture, and write its expectation and the test file')
    .argument('<contract>', CONTRACT)
    .argument('<page>', PAGE)
    .option('--name <name>', "the fixture's file name; by default the page's")
    .addOption(new Option('--runner <runner>', 'what the test file is for').choices(TEST_RUNNERS).default('node'))
    .addOption(now)
    .addOption(force)
    .action(exiting(addCommand));
  root
    .command('test')
    .description('run every fixture against its expectation; finding none is a failure')
    .argument('[path...]', 'contracts, or folders to look in; by default the current one')
    .option('--update', 'record what the fixtures give now')
    .action(exiting(testCommand));
  root
    .command('lsp')
    .description('run the language server on standard input and output')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(exiting(lspCommand));
  return root;
}
