import { describe, expect, onTestFinished, test } from 'vitest';
import { EXIT_CODES } from '../../core/status';
import { connect, PULL_CAPABILITIES } from '../support/server';
import { workspace } from '../support/workspace';
import { checkByCommand, checkInServer, CONTRACT, filesOf, PAGE } from './attempts';
import { ABUSES, ALIAS_BOMB, HEAP } from './cases';

async function serverIn(root: string) {
  const server = await connect(root, { capabilities: PULL_CAPABILITIES }, [HEAP]);
  onTestFinished(() => server.stop());
  return server;
}

describe.each(ABUSES)('$name', (abuse) => {
  const { status, errors = [], text } = abuse;

  test('from the command', async () => {
    const { code, stdout, stderr } = await checkByCommand(workspace(filesOf(abuse)).root, '--json');
    const result = JSON.parse(stdout);
    const codes = result.findings.map((finding) => finding.code);
    expect([code, stderr, result.status, codes.slice(0, errors.length)]).toEqual([
      EXIT_CODES[status],
      '',
      status,
      errors,
    ]);
    if (text) expect([result.text.split('\n').length, result.text.slice(0, text[1].length)]).toEqual(text);
  });

  test('in the server', async () => {
    const files = filesOf(abuse);
    const { errors: shown, preview } = await checkInServer(await serverIn(workspace(files).root), files[PAGE]);
    expect([preview.verdict.status, shown]).toEqual([status, errors]);
    if (text) expect([preview.lineCount, preview.lines[0].text.slice(0, text[1].length)]).toEqual(text);
  });
});

describe('a YAML alias bomb', () => {
  const files = { [CONTRACT]: ALIAS_BOMB, [PAGE]: '<p>x' };
  const message = 'The contract cannot be read: Excessive alias count indicates a resource exhaustion attack.';

  test('from the command', async () => {
    const run = await checkByCommand(workspace(files).root);
    expect(run).toEqual({ code: 2, stdout: '', stderr: `${CONTRACT}:1:1: ${message}\n` });
  });

  test('in the server', async () => {
    const server = await serverIn(workspace(files).root);
    await server.open(CONTRACT, ALIAS_BOMB);
    expect((await server.diagnostics(CONTRACT)).map((item) => item.message)).toEqual([message]);
    expect((await checkInServer(server, files[PAGE])).preview.verdict.status).toBe('unchecked');
  });
});
