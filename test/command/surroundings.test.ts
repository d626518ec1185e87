// Tests the command with symbolic links, permissions, pipes and files that change while it runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND } from '../support/command';
import { serve, site } from '../support/site';
import { GOOD, project } from './samples';

/** Changes a path's permissions, and restores them before the test's folder is deleted. */
function restrict(path, mode) {
  chmodSync(path, mode);
  onTestFinished(() => chmodSync(path, 0o755));
}

describe.skipIf(process.platform === 'win32')('on a POSIX file system', () => {
  test('a loop of links gives each page once, or a clear refusal', async () => {
    const { add, check, checkJson, command, path } = project();
    await add('good.html');
    symlinkSync('.', path('news/loop'));
    symlinkSync('self.html', path('self.html'));
    expect((await check('news')).stdout).toBe('✓ ok  news/good.html  3 lines, fast parser, utf-8\n');
    expect((await command('test')).stdout).toMatch(/\n1 passed, 0 failed\n$/);
    const reason = 'too many symbolic links encountered.';
    expect((await checkJson('self.html')).result.findings[0].message).toBe(`Cannot read the page: ${reason}`);
    expect(await command('test', 'self.html')).toEqual({
      code: 2,
      stdout: '',
      stderr: `Cannot read self.html: ${reason}\n`,
    });
  });

  test.each([
    ['add news.extract.yaml good.html', 2],
    ['init good.html --name news/a', 2],
    ['export runtime --out news', 2],
    ['check news.extract.yaml good.html --baseline news/b.json', 2],
    ['check news.extract.yaml bad.html --save-failed news', 1],
    ['test --update', 1],
  ])('a read-only folder is named by "%s"', async (call, code) => {
    const { path, unprivileged } = project({ 'news/old.html': GOOD });
    restrict(path('news'), 0o555);
    const run = await unprivileged(...call.split(' '));
    expect(run.stdout + run.stderr).toMatch(/Cannot write .*news\/.*: permission denied\.\n/);
    expect([run.code, readdirSync(path('news'))]).toEqual([code, ['old.html']]);
  });

  test('a folder that cannot be listed fails instead of being left out', async () => {
    const { path, unprivileged } = project({ 'pages/a.html': GOOD });
    mkdirSync(path('pages/locked'));
    restrict(path('pages/locked'), 0);
    const stdout = expect.stringContaining(
      'pages/locked\n  error read-failed: Cannot read the page: permission denied.',
    );
    expect(await unprivileged('check', 'news.extract.yaml', 'pages')).toMatchObject({ code: 3, stdout });
  });
});

test('a closed output pipe ends the run quietly, and the baseline does not move on', async () => {
  const { root, path } = project();
  const child = spawn(process.execPath, [COMMAND, 'check', 'news.extract.yaml', '-', '--baseline', 'b.json'], {
    cwd: root,
  });
  const stderr = child.stderr.toArray();
  await once(child.stdout.destroy(), 'close');
  child.stdin.end(GOOD);
  const [code] = await once(child, 'close');
  expect([code, await stderr, existsSync(path('b.json'))]).toEqual([141, [], false]);
});

test('a page that is deleted mid-run fails, and the rest are checked', async () => {
  const { check, path } = project({ 'pages/a.html': GOOD, 'pages/b.html': GOOD });
  const { url } = await site((request, response) => {
    rmSync(path('pages/a.html'));
    serve(GOOD)(request, response);
  });
  expect(await check(url, 'pages')).toMatchObject({ code: 3, stderr: '3 pages: 2 ok, 1 transport-failed\n' });
});
