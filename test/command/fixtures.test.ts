// Tests the commands `init`, `add` and `test`.
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { BAD, GOOD, isLinux, lines, NOW, project } from './samples';

const EDITED = GOOD.replace('Second', 'Third');
const DIFF = [
  '--- expected',
  '+++ actual',
  '@@ -5,5 +5,5 @@',
  '     "News",',
  '     "First",',
  '-    "Second"',
  '+    "Third"',
  '   ],',
  '   "fields": {}',
];

test('init writes a contract that passes on its page and fails on another', async () => {
  const { command } = project();
  expect(await command('init', 'good.html')).toEqual({
    code: 0,
    stdout: 'wrote good.extract.yaml\n',
    stderr: 'Next, pin a page with a test: html-contract add good.extract.yaml PAGE\n',
  });
  expect((await command('check', 'good.extract.yaml', 'good.html')).code).toBe(0);
  expect((await command('check', 'good.extract.yaml', 'bad.html')).code).toBe(1);
});

test('init replaces a file only with --force', async () => {
  const { command, read } = project({ 'mine.extract.yaml': '# mine' });
  const stderr = 'Nothing was written: this would replace mine.extract.yaml. Use --force to do so.\n';
  expect(await command('init', 'good.html', '--name', 'mine')).toEqual({ code: 2, stdout: '', stderr });
  expect(read('mine.extract.yaml')).toBe('# mine');
  expect((await command('init', 'good.html', '--name', 'mine', '--force')).stdout).toBe('replaced mine.extract.yaml\n');
});

test.runIf(isLinux).each([
  ['y\n', 0],
  ['\n', 2],
  ['\x04', 2],
])('a terminal is asked before a file is replaced: %j', async (answer, code) => {
  const { onTerminal, read } = project({ 'good.extract.yaml': '# mine' });
  const run = await onTerminal(['init', 'good.html'], answer);
  expect(run).toEqual({ code, screen: expect.stringContaining('Replace good.extract.yaml? [y/N]') });
  expect(read('good.extract.yaml') === '# mine').toBe(code === 2);
});

test('add writes the fixture, its expectation and the test, once', async () => {
  const { add, read } = project();
  const written = ['news/good.html', 'news/good.news.expected.json', 'html-contract.cjs', 'news.test.mjs'];
  expect(await add('good.html', '--now', NOW)).toEqual({
    code: 0,
    stdout: lines(...written.map((name) => `wrote ${name}`)),
    stderr: '',
  });
  expect(read('news/good.html')).toBe(GOOD);
  expect(JSON.parse(read(written[1]))).toEqual({
    version: 1,
    status: 'ok',
    errors: [],
    text: ['News', 'First', 'Second'],
    fields: {},
    now: NOW,
  });
  const stderr = 'news/good.html is already a fixture, and its expectation is current.\n';
  expect(await add('good.html')).toEqual({ code: 0, stdout: '', stderr });
});

test('add takes standard input, pins a failure, and keeps a fixture of the same name', async () => {
  const { root, read } = project();
  const add = (page) => htmlContract(root, ['add', 'news.extract.yaml', '-', '--name', 'sport'], page);
  expect((await add(BAD)).stderr).toMatch(
    /^The expectation records a failure, contract-failed: Heading "News" not found/,
  );
  expect([(await add(GOOD)).code, read('news/sport.html')]).toEqual([2, BAD]);
});

test('test shows a diff, and --update accepts it', async () => {
  const { add, command, write } = project();
  await add('good.html');
  await add('bad.html');
  write('news/good.html', EDITED);
  const stdout = lines(
    'news.extract.yaml',
    '  ✓ news/bad.html  contract-failed',
    '  ✗ news/good.html  ok',
    ...DIFF.map((line) => `    ${line}`),
    '',
    '1 passed, 1 failed',
    'If the changes are right, run "html-contract test --update".',
  );
  expect(await command('test')).toEqual({ code: 1, stdout, stderr: '' });
  expect(await command('test', '--update')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/1 expectation written\n$/),
  });
  expect(await command('test')).toMatchObject({ code: 0, stdout: expect.stringMatching(/\n2 passed, 0 failed\n$/) });
});

test('--reporter junit distinguishes failures from errors', async () => {
  const { add, command, write } = project({ 'news/new.html': GOOD });
  await add('good.html');
  await add('bad.html');
  write('news/good.html', EDITED);
  const start = (name) => `    <testcase classname="news.extract.yaml" name="news/${name}" file="news/${name}"`;
  const unrecorded = 'new.html has no expectation. Record one with &quot;html-contract test --update&quot;.';
  const stdout = lines(
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="html-contract" tests="3" failures="1" errors="1">',
    '  <testsuite name="news.extract.yaml" tests="3" failures="1" errors="1">',
    `${start('bad.html')}/>`,
    `${start('good.html')}>`,
    `      <failure message="The result differs from the expectation.">${DIFF.join('\n').replaceAll('"', '&quot;')}</failure>`,
    '    </testcase>',
    `${start('new.html')}>`,
    `      <error message="${unrecorded}">${unrecorded}</error>`,
    '    </testcase>',
    '  </testsuite>',
    '</testsuites>',
  );
  expect(await command('test', '--reporter', 'junit')).toEqual({ code: 1, stdout, stderr: '' });
});

test.each([
  ['docs', 'docs\n  ✗ No contract (*.extract.yaml) was found.'],
  ['.', 'news.extract.yaml\n  ✗ It has no fixtures. Add one with "html-contract add".'],
])('finding nothing to test in %s is a failure', async (path, report) => {
  const stdout = `${report}\n\n0 passed, 1 failed\n`;
  expect(await project({ 'docs/a.txt': '' }).command('test', path)).toEqual({ code: 1, stdout, stderr: '' });
});

test('an invalid contract exits with 2, and the others are still tested', async () => {
  const { add, command } = project({ 'a.extract.yaml': 'version: 1\nparser: slow' });
  await add('good.html');
  const stdout = expect.stringMatching(/✗ a\.extract\.yaml:2:1: [^]*✓ news\/good\.html[^]*1 passed, 1 failed/);
  expect(await command('test')).toEqual({ code: 2, stdout, stderr: '' });
});

test('--update neither drops the test of a deleted page nor replaces a damaged expectation', async () => {
  const { add, command, path, read, write } = project();
  await add('good.html');
  await add('bad.html');
  rmSync(path('news/good.html'));
  write('news/bad.news.expected.json', '<<<<<<< HEAD');
  const stdout = expect.stringMatching(/is damaged[^]*Cannot read good\.html[^]*0 passed, 2 failed/);
  expect(await command('test', '--update')).toMatchObject({ code: 1, stdout });
  expect([read('news/bad.news.expected.json'), existsSync(path('news/good.news.expected.json'))]).toEqual([
    '<<<<<<< HEAD',
    true,
  ]);
});
