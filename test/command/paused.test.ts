// Suspends and resumes the real command while it works. The waits here are the pauses under test, not a way to order
// events.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as wait } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND } from '../support/command';
import { workspace } from '../support/workspace';

const PAUSE_MS = 1500;
const COUNT = 5000;
// These selectors, pattern and path use most of the command's time, in steps that each stay far below the time limit.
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

/** Writes `.` when a timed step starts, and `!` when a step that lasted as long as a pause is ended by its timer. */
const OBSERVER = `
const { writeSync } = require('node:fs');
const { Script } = require('node:vm');
const { runInContext } = Script.prototype;
Script.prototype.runInContext = function (context, options) {
  writeSync(2, '.');
  const start = Date.now();
  try {
    return runInContext.call(this, context, options);
  } catch (error) {
    if (error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' && Date.now() - start >= ${PAUSE_MS}) writeSync(2, '!');
    throw error;
  }
};`;

/**
 * Pauses the command repeatedly, starting at its first timed step, and lets it run for `runMs` between pauses. Stops
 * pausing once `wanted` steps have been interrupted. Fails if the command exits before any step was interrupted.
 */
async function checkPaused(contract: string, page: string, runMs: number, wanted: number) {
  const { root } = workspace({ 'a.extract.yaml': contract, 'a.html': page, 'observer.cjs': OBSERVER });
  const args = ['--require', './observer.cjs', COMMAND, 'check', 'a.extract.yaml', 'a.html', '--json'];
  const child = spawn(process.execPath, args, { cwd: root });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = text(child.stdout);
  let [pauses, interrupted] = [0, 0];
  child.stderr.on('data', (chunk) => (interrupted += String(chunk).split('!').length - 1));
  const closed = once(child, 'close');
  await once(child.stderr, 'data');
  for (await wait(runMs); interrupted < wanted && child.kill('SIGSTOP'); await wait(runMs)) {
    pauses++;
    await wait(PAUSE_MS);
    child.kill('SIGCONT');
  }
  await closed;
  expect(Math.min(pauses, interrupted), 'the steps that a pause interrupted').toBeGreaterThan(0);
  return JSON.parse(await output);
}

describe.skipIf(process.platform === 'win32')('a process that is paused', () => {
  test('a single pause lets a good page pass', async () => {
    const contract = JSON.stringify({ version: 1, require: Array(120).fill({ pattern: '(?:a+)+b|!' }) });
    const { status, findings } = await checkPaused(contract, `<p>${'a'.repeat(21)}!`, 50, 1);
    expect([status, findings]).toEqual(['ok', []]);
  });

  test('repeated pauses return every value once', { timeout: 240_000 }, async () => {
    // Not every pause falls inside a timed step, so the pauses must be frequent.
    const { status, findings, fields } = await checkPaused(CONTRACT, PAGE, 40, 4);
    expect([status, findings]).toEqual(['ok', []]);
    expect(fields).toEqual({ all: IDS, items: IDS.map((id) => ({ id, last: '!', json: WORD })) });
  });

  test('still stops a runaway', async () => {
    const contract = "version: 1\nrequire: [{ pattern: '(a+)+$' }]";
    const { findings } = await checkPaused(contract, `<p>${'a'.repeat(60)}!`, 100, 1);
    expect(findings).toMatchObject([{ code: 'pattern-timeout', rule: 'require[0]' }]);
  });
});
