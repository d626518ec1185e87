import { spawnSync } from 'node:child_process';
import { chownSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { COMMAND } from '../support/command';
import { workspace } from '../support/workspace';

const FILES = {
  'shop.extract.yaml': 'version: 1\nfields: { price: { select: b, type: number } }',
  'page.html': '<p>Lamp <b>19.50</b>',
};
const PASSED = { status: 0, stderr: '', stdout: '✓ ok  page.html  1 line, fast parser, utf-8\n  price: 19.5\n' };

function job() {
  const cwd = workspace(FILES).root;
  const folder = join(cwd, 'cache/html-contract/compiled');
  const node = (args: string[], env = {}) => {
    const options = { cwd, env: { ...process.env, XDG_CACHE_HOME: join(cwd, 'cache'), ...env } };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { ...options, encoding: 'utf8' });
    return { status, stdout, stderr };
  };
  const check = (env = {}, command = COMMAND) => node([command, 'check', 'shop.extract.yaml', 'page.html'], env);
  return { cwd, folder, node, check, cache: () => join(folder, readdirSync(folder)[0]!) };
}

test('the first run writes one private cache, and the next one uses it as it is', () => {
  const { check, cache, folder } = job();
  expect(check()).toEqual(PASSED);
  const { ino, mode } = statSync(cache());
  expect(mode & 0o777).toBe(0o600);
  expect(check()).toEqual(PASSED);
  expect([readdirSync(folder).length, statSync(cache()).ino]).toEqual([1, ino]);
});

test.each([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (data: Buffer) => data.subarray(0, data.length / 2)],
  ['overwritten in the middle', (data: Buffer) => Buffer.from(data).fill(7, 5000, 90_000)],
])('a cache that is %s is replaced', (_, damage) => {
  const { check, cache } = job();
  check();
  const damaged = damage(readFileSync(cache()));
  writeFileSync(cache(), damaged);
  expect(check()).toEqual(PASSED);
  expect(readFileSync(cache()).equals(damaged)).toBe(false);
});

test('another program of the same version and length does not run from the cache', () => {
  const { cwd, check } = job();
  writeFileSync(
    join(cwd, 'edited.cjs'),
    readFileSync(COMMAND, 'utf8').replaceAll('\\\n', '').replaceAll(' parser', ' PARSER'),
  );
  check();
  expect(check({}, 'edited.cjs').stdout).toBe(PASSED.stdout.replace('parser', 'PARSER'));
});

test.runIf(process.getuid?.() === 0)("another user's cache is not run", () => {
  const { check, cache } = job();
  check();
  chownSync(cache(), 1234, 1234);
  expect(check()).toEqual(PASSED);
  expect(statSync(cache()).uid).toBe(0);
});

test.each([
  ['turned off', () => ({ NODE_DISABLE_COMPILE_CACHE: '1' })],
  ['in a relative folder', () => ({ XDG_CACHE_HOME: 'cache' })],
  ['in a folder that cannot be made', (cwd: string) => ({ XDG_CACHE_HOME: join(cwd, 'page.html') })],
])('with the cache %s, a check passes and writes nothing', (_, envOf) => {
  const { cwd, check } = job();
  expect(check(envOf(cwd))).toEqual(PASSED);
  expect(readdirSync(cwd).toSorted()).toEqual(['page.html', 'shop.extract.yaml']);
});

test('as a library the runtime writes no cache, and it works after a bundler has taken it in', () => {
  const { cwd, node, folder } = job();
  const contents = `import { extract } from ${JSON.stringify(COMMAND)}; console.log(extract('<p>Lamp').text);`;
  writeFileSync(join(cwd, 'job.mjs'), contents);
  buildSync({
    absWorkingDir: cwd,
    entryPoints: ['job.mjs'],
    outfile: 'job.cjs',
    bundle: true,
    minify: true,
    platform: 'node',
    logLevel: 'error',
  });
  for (const file of ['job.mjs', 'job.cjs']) expect(node([file])).toEqual({ status: 0, stdout: 'Lamp\n', stderr: '' });
  expect(existsSync(folder)).toBe(false);
});
