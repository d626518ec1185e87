// Tests file writes with a full disk, a killed process and concurrent runs.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND, run } from '../support/command';
import { GOOD, lines, project } from './samples';

const LARGE = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, `${name.repeat(200)}\n`.repeat(1000)]));
const largeProject = (files = {}) => project({ 'news.extract.yaml': 'version: 1', ...LARGE, ...files });
const CHECK = 'check news.extract.yaml b --baseline state/b.json';

/** Runs the command with a file size limit of 50 blocks, to simulate a full disk. */
function onFullDisk(root, call) {
  return run('sh', ['-c', `trap '' XFSZ; ulimit -f 50; exec "$0" "$1" ${call}`, process.execPath, COMMAND], root);
}

function filesOf({ root, path, read }) {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(names.map((name) => [name, statSync(path(name)).isFile() && read(name)]));
}

/**
 * Starts the command, and blocks it after it has written its first temporary file. Closing its standard input resumes
 * it.
 */
async function heldWriter({ root, path, write }, call) {
  write(
    'hold.cjs',
    `const fs = require('node:fs');
    const { renameSync } = fs;
    fs.renameSync = (...paths) => {
      fs.writeSync(2, 'held');
      fs.readFileSync(0);
      renameSync(...paths);
    };`,
  );
  const child = spawn(process.execPath, ['-r', path('hold.cjs'), COMMAND, ...call.split(' ')], { cwd: root });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdout.resume();
  await once(child.stderr, 'data');
  return child;
}

const temporaries = (folder) => Object.keys(filesOf(folder)).filter((name) => name.endsWith('.tmp'));

describe.skipIf(process.platform === 'win32')('on a POSIX system', () => {
  test.each([
    [CHECK, 2],
    ['test --update', 1],
    ['add news.extract.yaml b --name old --force', 2],
    // The page and its expectation fit within the limit, but the single-file runtime does not.
    ['add news.extract.yaml good.html', 2],
    ['add other.extract.yaml good.html', 2],
    ['export runtime --out new/folder', 2],
    ['export python news.extract.yaml', 2],
  ])('on a full disk, "%s" fails and changes nothing', async (call, code) => {
    const folder = largeProject({ 'other.extract.yaml': 'version: 1', 'news/old.html': GOOD });
    await folder.check('a', '--baseline', 'state/b.json');
    await folder.command('test', '--update');
    folder.write('news/old.html', LARGE.a);
    const before = filesOf(folder);
    const ended = await onFullDisk(folder.root, call);
    expect(ended.stdout + ended.stderr).toMatch(/Cannot write .*: file too large\.\n/);
    expect([ended.code, filesOf(folder)]).toEqual([code, before]);
  });

  test.each([
    'extract good.html',
    'check news.extract.yaml good.html --json --baseline b.json',
    'shrink news.extract.yaml bad.html',
    'test --reporter junit',
    'preflight --json',
    '--help',
  ])('"%s" fails when only the start of its output fits', async (call) => {
    const { root, path } = project();
    await run('sh', ['-c', "trap '' XFSZ; ulimit -f 50; cat /dev/zero > out"], root);
    truncateSync(path('out'), statSync(path('out')).size - 2);
    const stderr = 'Cannot write the output: file too large.\n';
    expect(await onFullDisk(root, `${call} >> out`)).toEqual({ code: 70, stdout: '', stderr });
    expect(existsSync(path('b.json'))).toBe(false);
  });

  test('output that fits reaches its file whole', async () => {
    const { root, read } = project();
    expect([(await onFullDisk(root, 'extract good.html > out')).code, read('out')]).toEqual([
      0,
      lines('Menu', 'News', 'First', 'Second'),
    ]);
  });

  test('a link is followed, even before its file exists, and the file keeps its mode', async () => {
    const { check, path, read } = largeProject();
    symlinkSync('state/b.json', path('link.json'));
    await check('a', '--baseline', 'link.json');
    chmodSync(path('state/b.json'), 0o660);
    await check('b', '--baseline', 'link.json');
    expect(lines(...JSON.parse(read('state/b.json')).text)).toBe(LARGE.b);
    expect([lstatSync(path('link.json')).isSymbolicLink(), statSync(path('link.json')).mode & 0o777]).toEqual([
      true,
      0o660,
    ]);
  });

  test.each([
    [CHECK, 'check news.extract.yaml a --baseline state/b.json'],
    ['check news.extract.yaml empty --save-failed failed', 'check news.extract.yaml a --save-failed failed'],
    ['add news.extract.yaml b --name a --force', 'add news.extract.yaml a --name a'],
    ['add news.extract.yaml b --name a --force', 'test --update'],
    ['init bad.html --name good --force', 'init good.html'],
  ])('what a killed "%s" leaves is removed by "%s", which writes nothing', async (killed, later) => {
    const folder = largeProject({ empty: '<p>', 'failed/earlier.html': '<p>' });
    await folder.add('a', '--name', 'a');
    await folder.command(...later.split(' '));
    const before = filesOf(folder);
    const writer = await heldWriter(folder, killed);
    writer.kill('SIGKILL');
    await once(writer, 'close');
    expect(temporaries(folder)).not.toEqual([]);
    await folder.command(...later.split(' '));
    expect(filesOf(folder)).toEqual({ ...before, 'hold.cjs': expect.any(String) });
  });

  test.each([
    ['is left alone', 0, 1],
    ['writes again if it was suspended for so long that its file was removed', 3600, 0],
  ])('a writer at work %s', async (_, seconds, left) => {
    const folder = largeProject();
    const writer = await heldWriter(folder, CHECK);
    const time = Date.now() / 1000 - seconds;
    utimesSync(folder.path(temporaries(folder)[0]), time, time);
    await folder.check('a', '--baseline', 'state/other.json');
    expect(temporaries(folder)).toHaveLength(left);
    writer.stdin.end();
    expect([await once(writer, 'close'), temporaries(folder)]).toEqual([[0, null], []]);
    expect(lines(...JSON.parse(folder.read('state/b.json')).text)).toBe(LARGE.b);
  });
});

test("other programs' temporary files stay", async () => {
  const others = ['.html-contract-notes.tmp', `${randomUUID()}.tmp`, 'b.json.12345'];
  const { check, path } = largeProject(Object.fromEntries(others.map((name) => [`state/${name}`, ''])));
  await check('a', '--baseline', 'state/b.json');
  expect(readdirSync(path('state')).toSorted()).toEqual([...others, 'b.json'].toSorted());
});

test('runs at once leave one whole baseline', async () => {
  const { check, path, read } = largeProject();
  const all = await Promise.all(['a', 'b', 'c'].map((page) => check(page, '--baseline', 'state/b.json')));
  expect(all.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(Object.values(LARGE).includes(lines(...JSON.parse(read('state/b.json')).text))).toBe(true);
  expect(readdirSync(path('state'))).toEqual(['b.json']);
});
