// The real command, stopped and continued while it works. The waits are the pauses under test, and order nothing.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { setTimeout as wait } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND } from '../support/command';
import { workspace } from '../support/workspace';

const PAUSE_MS = 1500;
const COUNT = 5000;
// Selectors, a pattern and a path that take most of the command's time, in steps that are each far within the limit.
const SLOW_SELECTOR = `b:not(${Array.from({ length: 400 }, (_, index) => `[a${index}]`).join()})`;
const CONTRACT = `version: 1
fields:
  all: { select: '${SLOW_SELECTOR}', many: true, type: integer }
  items:
    each: li:nth-child(n):has(b):contains(a)
    fields:
      id: { select: '${SLOW_SELECTOR}', type: integer }
      last: { select: i, pattern: '(?:a+)+b|(!)' }
      json: { select: i, attr: title, json: "$[?match(@, '(a+)+b|.*!')]" }
`;
const WORD = `${'a'.repeat(11)}!`;
const IDS = Array.from({ length: COUNT }, (_, index) => index);
const PAGE = `<ul>${IDS.map((id) => `<li><b>${id}</b> <i title='["${WORD}"]'>${WORD}</i>`).join('')}</ul>`;

/** Lets the command run for `runMs` before each pause, until it ends or has had them all. */
async function checkPaused(contract: string, page: string, runMs: number, pauses: number) {
  const { root } = workspace({ 'a.extract.yaml': contract, 'a.html': page });
  const child = spawn(process.execPath, [COMMAND, 'check', 'a.extract.yaml', 'a.html', '--json'], { cwd: root });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = text(child.stdout);
  for (let count = 0; count < pauses; count++) {
    await wait(runMs);
    if (!child.kill('SIGSTOP')) break;
    await wait(PAUSE_MS);
    child.kill('SIGCONT');
  }
  return JSON.parse(await output);
}

describe.skipIf(process.platform === 'win32')('a process that is paused', () => {
  test('once passes a good page', async () => {
    const contract = JSON.stringify({ version: 1, require: Array(120).fill({ pattern: '(?:a+)+b|!' }) });
    const { status, findings } = await checkPaused(contract, `<p>${'a'.repeat(21)}!`, 800, 1);
    expect([status, findings]).toEqual(['ok', []]);
  });

  test('again and again gives every value once', async () => {
    const { status, findings, fields } = await checkPaused(CONTRACT, PAGE, 150, 12);
    expect([status, findings]).toEqual(['ok', []]);
    expect(fields).toEqual({ all: IDS, items: IDS.map((id) => ({ id, last: '!', json: WORD })) });
  });

  test('still stops a runaway', async () => {
    const contract = "version: 1\nrequire: [{ pattern: '(a+)+$' }]";
    const { findings } = await checkPaused(contract, `<p>${'a'.repeat(60)}!`, 600, 2);
    expect(findings).toMatchObject([{ code: 'pattern-timeout', rule: 'require[0]' }]);
  });
});
