import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { check, parseContract } from '../../dist/library.mjs';
import { COMMAND } from '../support/command';
import { workspace } from '../support/workspace';
import { codesOf, lines, NOW, project, RELEASES_CONTRACT, releasesPage } from './samples';

const NONE = { added: [], changed: [], removed: [] };
const release = (version, note = 'Fixes') => ({ version, note });
const paragraphs = (...texts) => texts.map((text) => `<p>${text}`).join('');

/** Each call is a run against one baseline. */
function runs(contract = RELEASES_CONTRACT) {
  const folder = workspace();
  const run = (page, options = {}, source = contract) =>
    check(page, parseContract(source), { baseline: folder.path('b.json'), now: NOW, ...options });
  return { ...folder, run, stored: () => folder.read('b.json') };
}

test('the first run writes the baseline and lists no change', () => {
  const { run, stored } = runs();
  const { changes, meta } = run(releasesPage('1.0'));
  expect(changes).toEqual({ state: 'first', since: null, records: { releases: NONE }, values: {} });
  expect(JSON.parse(stored())).toEqual({
    format: 'html-contract baseline',
    version: 1,
    contractSha256: meta.contractSha256,
    since: NOW,
    text: ['Releases', '1.0', 'Fixes'],
    fields: { title: 'Releases', releases: [release('1.0')] },
  });
});

test('records are added, changed and removed by key, beside changed values', () => {
  const { run } = runs();
  run(releasesPage('3.0', '2.0', '1.0'));
  expect(run(releasesPage('2.0 Withdrawn', '4.0', '3.0').replace('Releases', 'All releases')).changes).toEqual({
    state: 'changed',
    since: NOW,
    values: { title: { before: 'Releases', after: 'All releases' } },
    records: {
      releases: {
        added: [release('4.0')],
        changed: [{ key: { version: '2.0' }, before: release('2.0'), after: release('2.0', 'Withdrawn') }],
        removed: [release('1.0')],
      },
    },
  });
});

test('without a key, a changed record is one removed and one added', () => {
  const { run } = runs(RELEASES_CONTRACT.replace('key: version', ''));
  run(releasesPage('1.0', '1.0'));
  const releases = { added: [release('1.0', 'Other')], changed: [], removed: [release('1.0')] };
  expect(run(releasesPage('1.0 Other', '1.0')).changes.records).toEqual({ releases });
});

test('without records, lines are compared, and a repeated one counts', () => {
  const { run } = runs('version: 1');
  run(paragraphs('a', 'b', 'b'));
  expect(run(paragraphs('c', 'b', 'a')).changes.lines).toEqual({ added: ['c'], removed: ['b'] });
});

test.each([
  ['records', RELEASES_CONTRACT, releasesPage('1.0', '2.0'), releasesPage('2.0', '1.0')],
  [
    'lines and values',
    'version: 1\nfields: { all: { select: p, many: true } }',
    paragraphs('a', 'b'),
    paragraphs('b', 'a'),
  ],
])('reordering %s is no change', (_, contract, first, second) => {
  const { run } = runs(contract);
  run(first);
  expect(run(second).changes.state).toBe('unchanged');
});

test('a sudden loss fails until it is accepted', () => {
  const { run, stored } = runs();
  run(releasesPage('1.0', '2.0', '3.0', '4.0'));
  const before = stored();
  const failed = run(releasesPage('1.0'));
  expect(Object.keys(failed)).toEqual(['status', 'retryable', 'partial', 'findings', 'meta']);
  expect([failed.status, codesOf(failed), stored()]).toEqual(['contract-failed', ['record-loss', 'text-loss'], before]);
  expect(failed.findings[0]).toMatchObject({
    rule: 'drift.maxRecordLoss',
    message:
      '"releases" has 1 record, but had 4 in the baseline: a loss of 75%, where 50% is allowed. If it is real, run once with --accept.',
  });
  expect([run('<h1>Other</h1>', { accept: true }).status, stored()]).toEqual(['contract-failed', before]);
  expect(run(releasesPage('1.0'), { accept: true }).changes.records.releases.removed).toHaveLength(3);
  expect(run(releasesPage('1.0')).changes.state).toBe('unchanged');
});

test.each([
  ['', 5, 'ok'],
  ['', 4, 'contract-failed'],
  ['drift: { maxTextLoss: 0.3 }', 7, 'ok'],
  ['drift: { maxTextLoss: 0 }', 9, 'contract-failed'],
  ['drift: { maxTextLoss: 1 }', 1, 'ok'],
])('with "%s", %i of 10 characters are %s', (drift, length, status) => {
  const { run } = runs(`version: 1\n${drift}`);
  run('x'.repeat(10));
  expect(run('x'.repeat(length)).status).toBe(status);
});

test('a confirmed empty list is no loss', () => {
  const { run } = runs();
  run(releasesPage('1.0', '2.0', '3.0', '4.0', '5.0', '6.0', '7.0'));
  const { status, changes } = run('<h1>Releases</h1>No releases yet');
  expect([status, changes.records.releases.removed.length]).toEqual(['empty', 7]);
});

test('a changed contract is pointed out once', () => {
  const { run } = runs();
  run(releasesPage('1.0'), {}, 'version: 1');
  const result = run(releasesPage('1.0'));
  expect([codesOf(result), result.changes.records.releases.added]).toEqual([['contract-changed'], [release('1.0')]]);
  expect(run(releasesPage('1.0')).findings).toEqual([]);
});

test('a baseline saved again with a byte order mark and CRLF is the same', () => {
  const { run, stored, write } = runs();
  run(releasesPage('1.0'));
  write('b.json', `\ufeff${stored().replaceAll('\n', '\r\n')}`);
  expect(run(releasesPage('1.0')).changes.state).toBe('unchanged');
});

test.each([
  ['', 'is damaged'],
  ['{"format": "html-contract baseline", "version": 1, "te', 'is damaged'],
  ['{"version": 1, "status": "ok", "text": [], "fields": {}}', 'is not an html-contract baseline'],
  ['version: 1\n', 'is not an html-contract baseline, and was left as it is.'],
  ['{"version": 3, "name": "other"}', 'is not an html-contract baseline'],
  ['{"format": "html-contract baseline", "version": 1}', 'is damaged: "contractSha256" is missing or wrong'],
  ['{"format": "html-contract baseline", "version": 2}', 'has format version 2, which needs a newer html-contract'],
])('the baseline %j is an error and is kept, even with --accept', async (content, message) => {
  const { check, read } = project({ 'b.json': content });
  const stderr = expect.stringContaining(`b.json ${message}`);
  expect(await check('good.html', '--baseline', 'b.json', '--accept')).toEqual({ code: 2, stdout: '', stderr });
  expect(read('b.json')).toBe(content);
});

test('the report lists the changes', async () => {
  const pages = { 'a.html': releasesPage('2.0', '1.0'), 'b.html': releasesPage('3.0', '2.0 Withdrawn') };
  const { check } = project({ 'news.extract.yaml': RELEASES_CONTRACT, ...pages });
  const report = async (page) =>
    (await check(page, '--baseline', 'b.json', '--now', NOW)).stdout.split('\n').slice(5).join('\n');
  expect(await report('a.html')).toBe('  First run: there was no baseline to compare with.\n');
  expect(await report('a.html')).toBe(`  No change since ${NOW}.\n`);
  expect(await report('b.html')).toBe(
    lines(
      `  Changed since ${NOW}:`,
      '    + releases  version: "3.0", note: "Fixes"',
      '    ~ releases  version: "2.0", note: "Fixes" → "Withdrawn"',
      '    - releases  version: "1.0", note: "Fixes"',
    ),
  );
});

const LARGE = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, `${name.repeat(200)}\n`.repeat(10_000)]));

test('runs at once leave one whole baseline', async () => {
  const { check, path, read } = project({ 'news.extract.yaml': 'version: 1', ...LARGE });
  const all = await Promise.all(['a', 'b', 'c'].map((page) => check(page, '--baseline', 'state/b.json')));
  expect(all.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(Object.values(LARGE).includes(lines(...JSON.parse(read('state/b.json')).text))).toBe(true);
  expect(readdirSync(path('state'))).toEqual(['b.json']);
});

test('a run that is killed as it starts to write leaves a whole baseline', async () => {
  const { check, root, path, read } = project({ 'news.extract.yaml': 'version: 1', ...LARGE });
  await check('a', '--baseline', 'state/b.json');
  const args = [COMMAND, 'check', 'news.extract.yaml', 'b', '--baseline', 'state/b.json'];
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'ignore' });
  const watcher = watch(path('state'), () => child.kill('SIGKILL'));
  await once(child, 'close');
  watcher.close();
  expect([LARGE.a, LARGE.b].includes(lines(...JSON.parse(read('state/b.json')).text))).toBe(true);
});
