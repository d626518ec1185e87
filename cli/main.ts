import { Command, CommanderError } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { Refusal } from '../core/refusal';
import { EXIT_CODES } from '../core/result';
import { UserError } from '../core/user-error';
import { version } from '../package.json';
import { EXIT_HELP, INTERNAL_ERROR, OUTPUT_CLOSED, WRONG_CALL } from './exit';
import { inert } from '../library/inert';
import { note } from './terminal';

/** In the order of `--help`. Only the command that is called is loaded. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  extract: () => import('./commands/extract'),
  check: () => import('./commands/check'),
  init: () => import('./commands/init'),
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
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') note(`Cannot write the output: ${error.message}`);
    process.exit(error.code === 'EPIPE' ? OUTPUT_CLOSED : INTERNAL_ERROR);
  });
  // A note that nobody reads must not change the verdict's exit code.
  process.stderr.on('error', () => {});
  try {
    await (await program(argv[2] ?? '')).parseAsync(argv);
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}

async function program(called: string): Promise<Command> {
  const root = new Command('html-contract')
    .description('Extracts text and values from web pages, and fails loudly when a page no longer fits its contract.')
    .version(version)
    .addHelpText('after', EXIT_HELP)
    // An unknown option is echoed, and `--haeder=…` may hold a secret.
    .configureOutput({ outputError: (text, write) => write(inert(text.replace(/(option '--[\w-]+)=.*'/, "$1'"))) })
    .exitOverride();
  for (const name of Object.hasOwn(COMMANDS, called) ? [called] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]!()).define(root.command(name));
  }
  return root;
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
