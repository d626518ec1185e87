// Times the command and the language server on the pathological inputs in test/abuse.
import { checkByCommand, checkInServer, CONTRACT, filesOf, PAGE } from '../../abuse/attempts';
import { ABUSES, ALIAS_BOMB, HEAP } from '../../abuse/cases';
import { connect, PULL_CAPABILITIES } from '../../support/server';
import { scratch } from '../inputs';
import { ms, report } from '../report';
import { timed } from '../timing';

const A_FEW_SECONDS = 5000;

export async function abuse() {
  for (const one of ABUSES) await measure(one.name, filesOf(one));
  await measure('a YAML alias bomb', { [CONTRACT]: ALIAS_BOMB, [PAGE]: '<p>x' });
}

async function measure(name: string, files: ReturnType<typeof filesOf>) {
  const root = scratch(files);
  let [code, status]: unknown[] = [];
  const byCommand = await timed(async () => ({ code } = await checkByCommand(root)));
  const server = await connect(root, { capabilities: PULL_CAPABILITIES }, [HEAP]);
  const inServer = await timed(async () => ({ status } = (await checkInServer(server, files[PAGE])).preview.verdict));
  server.stop();
  const figure = `command ${ms(byCommand)}, server ${ms(inServer)} (exit ${String(code)}, ${String(status)})`;
  report(name, figure, Math.max(byCommand, inServer) <= A_FEW_SECONDS);
}
