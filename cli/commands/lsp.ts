import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UserError } from '../../core/user-error';

/** The server is a bundle of its own, which keeps it out of the job's start-up and of the single-file runtime. */
export function lspCommand(): number {
  const server = join(__dirname, 'server.cjs');
  if (!existsSync(server)) throw new UserError('The single-file runtime has no language server. Install the package.');
  createRequire(__filename)(server);
  return 0;
}
