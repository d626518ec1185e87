import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { htmlContract } from '../support/command';
import {
  BAD,
  BOT_CHECK,
  CONTRACT,
  GOOD,
  isLinux,
  lines,
  NOW,
  project,
  RELEASES_CONTRACT,
  releasesPage,
} from './samples';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('a passing page', async () => {
  const stdout = '✓ ok  good.html  3 lines, fast parser, utf-8\n';
  expect(await project().check('good.html')).toEqual({ code: 0, stdout, stderr: '' });
});

test('the report shows values, the number of records and the first of them', async () => {
  const { check } = project({
    'news.extract.yaml': RELEASES_CONTRACT,
    'a.html': releasesPage('5.0', '4.0', '3.0', '2.0'),
  });
  expect((await check('a.html')).stdout).toBe(
    lines(
      '✓ ok  a.html  9 lines, fast parser, utf-8',
      '  title: "Releases"',
      '  releases: 4 records',
      ...['5.0', '4.0', '3.0'].map((release) => `    version: "${release}", note: "Fixes"`),
      '    … and 1 more',
    ),
  );
});

test('a failure points at the page and at the rule', async () => {
  const stdout = lines(
    '✗ contract-failed  bad.html  fast parser, utf-8',
    '  error missing-heading: Heading "News" not found. No heading is close; the first is "Sport" (line 2).',
    '    at bad.html:2:1',
    '      <h1>Sport</h1></main>',
    '      ^^^^^^^^^^^^^^',
    '    rule require[0] at news.extract.yaml:5:5',
  );
  expect(await project().check('bad.html')).toEqual({ code: 1, stdout, stderr: '' });
});

test('--json gives the whole result, and nothing of the machine', async () => {
  expect((await project().checkJson('good.html')).result).toEqual({
    status: 'ok',
    retryable: false,
    page: 'good.html',
    text: 'News\nFirst\nSecond',
    fields: {},
    findings: [],
    meta: {
      sha256: sha256(GOOD),
      bytes: GOOD.length,
      encoding: 'utf-8',
      contractSha256: sha256(CONTRACT),
      checkedAt: NOW,
      parser: { name: 'fast', version: expect.stringContaining('parse5'), reason: expect.any(String) },
      version,
      runtime: expect.stringMatching(/^node \d+\.\d+$/),
    },
  });
});

test.each([
  ['ok', 0, GOOD],
  ['contract-failed', 1, BAD],
  ['invalid-input', 4, gzipSync(GOOD)],
  ['decode-failed', 5, Buffer.from('<p>Caf\xe9 au lait', 'latin1')],
  ['parse-failed', 6, '<span>'.repeat(20_001)],
  ['error-page', 7, BOT_CHECK],
  [
    'needs-browser',
    8,
    '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="app.js"></script>',
  ],
])('%s on standard input exits with %i', async (status, code, page) => {
  const run = await htmlContract(project().root, ['check', 'news.extract.yaml', '-', '--json'], page);
  const result = JSON.parse(run.stdout);
  expect([run.code, result.status, result.page, 'text' in result]).toEqual([code, status, '-', code === 0]);
});

test("files, folders and globs give a line each, a summary, and the first failure's code", async () => {
  const { check } = project({ 'pages/b.HTM': BOT_CHECK, 'pages/a/[1].html': GOOD, 'pages/notes.txt': 'x' });
  const { code, stdout, stderr } = await check('--json', 'pages', '*d.html', 'pages/a/[1].html', 'none.html');
  const results = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(results.map(({ page, status }) => `${page.replaceAll('\\', '/')} ${status}`)).toEqual([
    'pages/a/[1].html ok',
    'pages/b.HTM error-page',
    'bad.html contract-failed',
    'good.html ok',
    'pages/a/[1].html ok',
    'none.html transport-failed',
  ]);
  expect([code, stderr]).toEqual([7, '6 pages: 3 ok, 1 error-page, 1 contract-failed, 1 transport-failed\n']);
});

test.each([
  ['docs', 'docs holds no .html, .htm or .xhtml file.\n'],
  ['none/*.html', 'No file matches none/*.html.\n'],
])('%s names no page, which is a failure', async (argument, stderr) => {
  expect(await project({ 'docs/a.txt': '' }).check('good.html', argument)).toEqual({ code: 3, stdout: '', stderr });
});

test('--save-failed keeps each failing page once', async () => {
  const { check, path, read } = project();
  const name = `bad-${sha256(BAD).slice(0, 12)}.html`;
  await check('good.html', 'bad.html', 'none.html', '--save-failed', 'failed');
  expect(await check('bad.html', '--save-failed', 'failed')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(name),
  });
  expect([readdirSync(path('failed')), read(`failed/${name}`)]).toEqual([[name, `${name}.kept.json`], BAD]);
});

test.runIf(isLinux)('a terminal gets colours and progress, unless NO_COLOR is set', async () => {
  const { onTerminal } = project();
  const many = await onTerminal(['check', 'news.extract.yaml', 'good.html', 'bad.html']);
  expect(many.code).toBe(1);
  expect(many.screen).toContain('checking 1 of 2\r\r\x1b[K\x1b[1m\x1b[32m✓ ok\x1b[39m\x1b[22m  good.html');
  expect(many.screen).toContain('\x1b[31merror missing-heading\x1b[39m');
  const plain = await onTerminal(['check', 'news.extract.yaml', 'good.html'], '', { NO_COLOR: '1' });
  expect(plain.screen).toBe('✓ ok  good.html  3 lines, fast parser, utf-8\n');
});

test.each(['\r\n', '\r'])('a contract saved with a byte order mark and %j reads the same', async (lineEnd) => {
  const saved = project({ 'news.extract.yaml': `\ufeff${CONTRACT.replaceAll('\n', lineEnd)}` });
  expect(await saved.check('bad.html')).toEqual(await project().check('bad.html'));
});

test.each([
  ['127.0.0.1:8000/x', true],
  ['example.org/x', true],
  ['localhost', true],
  ['none.html', false],
  ['../pages/none.html', false],
])('the missing page %s gets a hint about https:// only if it looks like an address', async (page, isHinted) => {
  const { result } = await project().checkJson(page);
  expect(result.findings[0].message).toBe(
    `Cannot read the page: no such file or directory.${isHinted ? ' If it is a URL, start it with https:// or http://.' : ''}`,
  );
});
