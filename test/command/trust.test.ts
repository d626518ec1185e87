// Tests that exit code 0 never hides a warning, and that no secret is printed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, checkUrl, createChecker, extract, parseContract } from '../../dist/library.mjs';
import { COMMAND, run } from '../support/command';
import { serve, site } from '../support/site';
import { GOOD, project } from './samples';

const PRICES = 'version: 1\nfields: { price: { select: [.price, .cost] } }';
const [PRICE, COST] = ['<p class=price>5</p>', '<p class=cost>5</p>'];
const UNCLOSED = '<p>Text<script/>lost</script>';

test.each([
  ['never arrives', '', 'It ended before it had a result.'],
  ['ends the process', 'process.exit(0)', 'It ended before it had a result.'],
  ['throws from a callback', "setImmediate(() => { throw new Error('Lost'); })", 'Error: Lost'],
  ['leaves a rejection', "Promise.reject(new Error('Lost'))", 'Error: Lost'],
])('input that %s is an internal error', async (_, fault, cause) => {
  const { root, path } = project({
    'fault.cjs': `const value = new (require('node:stream').Readable)({ read() { ${fault} } });
      Object.defineProperty(process, 'stdin', { value });`,
  });
  const args = ['--unhandled-rejections=none', '-r', path('fault.cjs'), COMMAND, 'check', 'news.extract.yaml', '-'];
  const stderr = expect.stringContaining(`html-contract hit an internal error. Please report it.\n${cause}`);
  expect(await run(process.execPath, args, root)).toEqual({ code: 70, stdout: '', stderr });
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
  '%s during a download is not taken for success',
  async (signal) => {
    const { url } = await site(() => child.kill(signal));
    const child = spawn(process.execPath, [COMMAND, 'check', 'news.extract.yaml', url], { cwd: project().root });
    expect(await once(child, 'close')).toEqual([null, signal]);
  },
);

test('--strict fails a warning, which --accept does not excuse, and writes no baseline', async () => {
  const { checkJson, command, path } = project({ 'news.extract.yaml': PRICES, 'a.html': COST, 'b.html': UNCLOSED });
  expect((await checkJson('a.html')).code).toBe(0);
  expect(await checkJson('a.html', '--strict', '--baseline', 'b.json', '--accept')).toMatchObject({
    code: 1,
    result: { status: 'contract-failed', findings: [{ code: 'alternative-used', severity: 'error' }] },
  });
  expect(existsSync(path('b.json'))).toBe(false);
  expect((await command('extract', 'b.html')).code).toBe(0);
  const stderr = expect.stringMatching(/^error self-closing-ignored/);
  expect(await command('extract', 'b.html', '--strict')).toEqual({ code: 1, stdout: '', stderr });
});

test('every function of the library takes strict', async () => {
  const [contract, options] = [parseContract(PRICES), { strict: true }];
  const checker = createChecker(contract, options);
  checker.write(COST);
  const downloaded = await checkUrl((await site(serve(COST))).url, contract, options);
  const results = [check(COST, contract, options), checker.end(), downloaded, extract(UNCLOSED, undefined, options)];
  expect(results.map(({ status }) => status)).toEqual(Array(4).fill('contract-failed'));
  expect(check(PRICE, contract, options).status).toBe('ok');
  expect(() => check(PRICE, contract, { strict: 'no' })).toThrow('"strict" must be true or false.');
});

test.each([
  'check news.extract.yaml URL --baseline b.json --json',
  'check news.extract.yaml good.html --url URL --baseline b.json --json',
  'check news.extract.yaml good.html --url https:example.org/?token=hunter2 --baseline b.json --json',
  'extract good.html --url URL --format markdown',
  'init URL',
  'init good.html --url URL',
  'add news.extract.yaml URL',
  'add news.extract.yaml good.html --url URL',
  'explain news.extract.yaml URL bad.html --json',
  // The URL is passed where the command does not expect a URL.
  'URL',
  'test URL',
  'check URL good.html',
  'check news.extract.yaml good.html --now URL',
  'extract good.html --contract URL',
  'extract good.html --format URL',
  'export python URL',
])('"%s" shows and stores the address only without its token', async (call) => {
  const page = GOOD.replace('First', '<a href="#top">First</a>');
  const { url } = await site(serve(page));
  const { command, path, read, root } = project({ 'good.html': page });
  const { stdout, stderr } = await command(...call.replace('URL', `${url}/page?token=hunter2`).split(' '));
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== 'html-contract.cjs' && statSync(path(name)).isFile(),
  );
  const everything = [stdout, stderr, ...files, ...files.map(read)].join('\n');
  expect([everything.includes('hunter2'), everything.includes('token=REDACTED')]).toEqual([false, true]);
});
