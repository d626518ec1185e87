import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseContract } from '../../core/contract/contract';
import { convert } from '../../job/convert';

const { input } = parseContract('version: 1\ninput: { convert: x, format: text, maxBytes: 1000 }').config;
const run = async (x, timeout?) =>
  Buffer.from(await convert(Buffer.from('abc'), input, { converters: { x }, timeout })).toString();

test('a command or a function converts', async () => {
  expect(await run('tr a-z A-Z < /dev/stdin')).toBe('ABC');
  expect(await run(async (bytes) => bytes.toReversed())).toBe('cba');
});

test('a contract can only name a converter that was given', async () => {
  await expect(convert(Buffer.from(''), { ...input, convert: 'constructor' }, {})).rejects.toThrow(
    "--converter 'constructor=COMMAND'",
  );
  expect(() => parseContract("version: 1\ninput: { convert: 'pdftotext - -' }")).toThrow('cannot hold a command');
});

test.each([
  ['echo part; echo broken >&2; exit 3', 'exited with 3: "broken"'],
  ['yes', 'more than the limit of 1000 bytes'],
  ['true', 'gave nothing'],
  [() => Promise.reject(new Error('bad file')), 'threw an error: "bad file"'],
  [() => undefined, 'neither bytes nor a string'],
])('%s fails', async (converter, message) => {
  await expect(run(converter)).rejects.toMatchObject({
    status: 'invalid-input',
    finding: { code: 'convert-failed', message: expect.stringContaining(message) },
  });
});

test.each(['sleep 600', () => new Promise(() => {})])('%s is stopped', async (converter) => {
  await expect(run(converter, 0.05)).rejects.toThrow('did not finish within 0.05 s');
});

test.runIf(process.platform === 'linux')('what a command has started ends with it', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'convert-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await expect(run(`sleep 600 & echo $! > '${folder}/pid'; yes`)).rejects.toThrow('more than the limit');
  const pid = readFileSync(join(folder, 'pid'), 'utf8').trim();
  const isRunning = () => {
    try {
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    } catch {
      return false;
    }
  };
  await expect.poll(isRunning).toBe(false);
});
