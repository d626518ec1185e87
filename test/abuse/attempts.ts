// Runs one pathological input through the command or the language server. The tests and the benchmark share these
// helpers.
import { COMMAND, run } from '../support/command';
import type { connect } from '../support/server';
import { type Abuse, HEAP } from './cases';

export const CONTRACT = 'site.extract.yaml';
export const PAGE = 'site/page.html';

export function filesOf({ rules = '', page }: Abuse) {
  return { [CONTRACT]: `version: 1\n${rules}\n`, [PAGE]: page() };
}

export function checkByCommand(root: string, ...flags: string[]) {
  return run(process.execPath, [HEAP, COMMAND, 'check', CONTRACT, PAGE, ...flags], root);
}

export async function checkInServer(server: Awaited<ReturnType<typeof connect>>, text: string) {
  await server.open(PAGE, text);
  const diagnostics = await server.diagnostics(PAGE);
  const preview = await server.request('htmlContract/preview', { uri: server.uri(PAGE), showSkipped: true });
  return { errors: diagnostics.filter(({ severity }) => severity === 1).map(({ code }) => code), preview };
}
