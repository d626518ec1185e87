// The `lsp` command: starts the language server.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../core/errors';

export function define(command: Command): void {
  command
    .summary('run the language server')
    .description('Runs the language server on standard input and output.')
    // Editors pass options of their own, such as --stdio and --clientProcessId.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(startServer);
}

/** The server is a separate bundle, so that it neither slows other commands nor enlarges the single-file runtime. */
function startServer(): void {
  const server = join(__dirname, 'server.cjs');
  if (!existsSync(server)) throw new UserError('The single-file runtime has no language server. Install the package.');
  createRequire(__filename)(server);
}
