// Parses the command line, runs the command, and turns errors into exit codes.
import { Command, CommanderError } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { Refusal, UserError } from '../core/errors';
import { EXIT_CODES } from '../core/status';
import { version } from '../package.json';
import { EXIT_HELP, INTERNAL_ERROR, USAGE_ERROR } from './exit';
import { rejectRepeatedOptions } from './repeated-options';
import { exitOnOutputError, note, withoutSecretsInUrls, writeOutput } from './terminal';

/** The commands, in the order of `--help`. Only the command that is called is loaded. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  extract: () => import('./commands/extract'),
  check: () => import('./commands/check'),
  run: () => import('./commands/run'),
  status: () => import('./commands/status'),
  init: () => import('./commands/init'),
  learn: () => import('./commands/learn'),
  add: () => import('./commands/add'),
  test: () => import('./commands/test'),
  explain: () => import('./commands/explain'),
  shrink: () => import('./commands/shrink'),
  audit: () => import('./commands/audit'),
  export: () => import('./commands/export'),
  preflight: () => import('./commands/preflight'),
  lsp: () => import('./commands/lsp'),
};

export async function main(argv: string[]): Promise<void> {
  const commandName = argv[2] ?? '';
  process.stdout.on('error', exitOnOutputError);
  // A failed write to standard error must not change the exit code.
  process.stderr.on('error', () => {});
  // The language server outlives this function, and its protocol has its own exit codes.
  if (commandName !== 'lsp') process.on('uncaughtException', crash).on('unhandledRejection', crash);
  process.on('exit', failOnEarlyExit);
  try {
    await (await createProgram(commandName)).parseAsync(argv);
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
  process.off('exit', failOnEarlyExit);
}

/**
 * Node exits with 0 when the event loop is empty, even if the command's promise never settled. That must not look like
 * success.
 */
function failOnEarlyExit(code: number): void {
  if (code === 0) process.exitCode = reportInternalError('It ended before it had a result.');
}

/** Node would exit with 1, which means `contract-failed`. */
function crash(error: unknown): never {
  process.exit(reportInternalError(error));
}

async function createProgram(commandName: string): Promise<Command> {
  const root = new Command('html-contract')
    .description('Extracts text and values from web pages, and fails loudly when a page no longer fits its contract.')
    .version(version)
    .addHelpText('after', EXIT_HELP)
    .configureOutput({
      writeOut: writeOutput,
      // Commander echoes an unknown option. Its value is removed, because a typo such as `--haeder=…` may contain a
      // secret.
      outputError: (text) => printError(text.trimEnd().replace(/(option '--[\w-]+)=.*'/, "$1'")),
    })
    .exitOverride();
  for (const name of Object.hasOwn(COMMANDS, commandName) ? [commandName] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]!()).define(root.command(name));
  }
  rejectRepeatedOptions(root);
  return root;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_ERROR;
  if (error instanceof Refusal || error instanceof UserError || error instanceof ContractError) {
    printError(error.message);
    return error instanceof Refusal ? EXIT_CODES[error.status] : USAGE_ERROR;
  }
  return reportInternalError(error);
}

function reportInternalError(error: unknown): number {
  const details = error instanceof Error ? error.stack : String(error);
  printError(`html-contract hit an internal error. Please report it.\n${details}`);
  return INTERNAL_ERROR;
}

function printError(message: string): void {
  note(withoutSecretsInUrls(message));
}
