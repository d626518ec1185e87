// Runs the real functions with path.win32, on simulated case-insensitive drives and shares. The working folder is
// C:\work.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { formatRepair } from '../../cli/report/repair';
import { displayPath } from '../../cli/terminal';
import { pythonExportChanges } from '../../export/python/export';
import { withLock } from '../../job/baseline/lock';
import { findPages } from '../../job/find-pages';
import { jobsAt } from '../../job/find-jobs';
import { statePathsOf } from '../../job/state-folder';
import { applyFileChanges, writeFiles } from '../../project/file-changes';
import { contractsAt, loadContractFile, nameFromPage } from '../../project/contracts';
import { portablePath } from '../../project/files';
import { claims, fixturesOf } from '../../project/fixtures';
import { replayPage } from '../../project/replay';
import { acceptFixture, fixturesToTest } from '../../project/test-fixture';
import { disk } from './windows-disk';

vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:fs', async () => (await import('./windows-disk')).windowsFs);
vi.mock('../../project/libraries', async (original) => {
  const { windowsGlobs } = await import('./windows-disk');
  return { ...(await original()), tinyglobby: () => windowsGlobs };
});
vi.hoisted(() => vi.stubEnv('NO_COLOR', '1'));

const PAGE = '<h1>News</h1>';

beforeEach(() => {
  disk.mount();
  vi.spyOn(process, 'cwd').mockReturnValue('C:\\work');
});

afterEach(() => {
  vi.restoreAllMocks();
  disk.unmount();
});

function contractAt(path: string, rules = '') {
  disk.write({ [path]: `version: 1\n${rules}` });
  return loadContractFile(path);
}

describe('paths', () => {
  test.each([
    ['C:\\work', 'C:\\work\\news\\a.html', 'news/a.html'],
    ['C:\\work', 'c:\\WORK\\a.html', 'a.html'],
    ['C:\\work', 'C:\\other\\a.html', '../other/a.html'],
    ['C:\\work', 'D:\\work\\a.html', 'D:/work/a.html'],
    ['C:\\work', '\\\\nas\\jobs\\a.html', '//nas/jobs/a.html'],
    ['\\\\nas\\jobs\\news', '\\\\NAS\\jobs\\a.html', '../a.html'],
    ['\\\\nas\\jobs\\news', '\\\\nas\\pages\\a.html', '//nas/pages/a.html'],
  ])('from %s, %s is %s', (from, to, expected) => {
    expect(portablePath(from, to)).toBe(expected);
  });

  test('a message shows a path as the user would type it', () => {
    expect(['c:\\work\\news\\a.html', 'D:\\a.html'].map(displayPath)).toEqual(['news\\a.html', 'D:\\a.html']);
    vi.spyOn(process, 'cwd').mockReturnValue('\\\\nas\\jobs\\news');
    expect(displayPath('\\\\nas\\pages\\a.html')).toBe('\\\\nas\\pages\\a.html');
  });

  test.each([
    ['C:\\work\\sites\\news.extract.yaml', 'sites/news.extract.yaml'],
    ['D:\\sites\\news.extract.yaml', 'D:/sites/news.extract.yaml'],
  ])('the diff of %s has slashes in its headers', (path, name) => {
    const edits = [{ range: { start: 11, end: 11 }, text: 'strict: true\n' }];
    expect(formatRepair(contractAt(path), { edits, updates: [] }).split('\n')).toEqual([
      `--- ${name}`,
      `+++ ${name}`,
      '@@ -1,1 +1,2 @@',
      ' version: 1',
      '+strict: true',
    ]);
  });

  test.each([
    ['C:\\work\\tests', '../news/a.html'],
    ['D:\\tests', 'C:/work/news/a.html'],
  ])('the Python test in %s finds its fixture as %s', (out, expected) => {
    disk.write({ 'news\\a.html': PAGE });
    const [, tests] = pythonExportChanges(contractAt('news.extract.yaml'), { out });
    expect(tests.content).toContain(`{"${expected}": "${expected.replace('.html', '.news.expected.json')}"}`);
  });
});

describe('the globs of a contract', () => {
  test.each([
    ['C:\\work\\deep\\a.html', true],
    ['c:\\WORK\\a.html', true],
    ['C:\\worked\\a.html', false],
    ['D:\\work\\a.html', false],
    ['\\\\nas\\work\\a.html', false],
  ])('**/*.html claims %s: %s', (path, expected) => {
    expect(claims(contractAt('news.extract.yaml', "fixtures: '**/*.html'"), path)).toBe(expected);
  });

  test('an exclusion stays on its drive, and a glob may name another drive or a share', () => {
    disk.write({ 'D:\\old.html': PAGE, '\\\\nas\\pages\\b.html': PAGE, 'old.html': PAGE, 'c.html': PAGE });
    const globs = String.raw`['*.html', 'D:\*.html', '\\nas\pages\*.html', '!**/old.html']`;
    expect(fixturesOf(contractAt('news.extract.yaml', `fixtures: ${globs}`))).toEqual([
      'C:\\work\\c.html',
      'D:\\old.html',
      '\\\\nas\\pages\\b.html',
    ]);
  });

  test('a page that two globs spell differently is tested once, and is not reported as lost', () => {
    disk.write({ 'pages\\a.html': PAGE });
    const file = contractAt('news.extract.yaml', "fixtures: ['pages/*.html', 'PAGES/a.*']");
    acceptFixture(file, 'C:\\work\\pages\\a.html');
    expect(fixturesToTest(file)).toEqual(['C:\\work\\pages\\a.html']);
  });
});

describe('a page glob on the command line', () => {
  test.each([
    ['pages\\*.html', ['pages\\a.html']],
    ['.\\pages\\**\\*.html', ['pages\\a.html', 'pages\\old\\b.html']],
    ['pages/*.html', ['pages\\a.html']],
    ['pages', ['pages\\a.html', 'pages\\old\\b.html']],
    ['D:\\*.html', ['D:\\c.html']],
    ['\\\\nas\\pages\\*.html', ['\\\\nas\\pages\\d.html']],
    ['pages\\missing.html', ['pages\\missing.html']],
  ])('%s', (argument, expected) => {
    disk.write({ 'pages\\a.html': '', 'pages\\old\\b.html': '', 'D:\\c.html': '', '\\\\nas\\pages\\d.html': '' });
    expect(findPages(argument, 'html')).toEqual(expected);
  });
});

describe('contracts', () => {
  const following = (path: string) =>
    `url: https://example.org/\nfields:\n  link: { select: a, attr: href, type: url }\n  detail: { follow: link, contract: '${path}' }`;

  test('one that is named twice is taken once', () => {
    const { path } = contractAt('news.extract.yaml');
    expect(contractsAt(['.', 'c:\\work\\News.extract.yaml']).files).toEqual([path]);
  });

  test('one that is followed under another spelling is no job', () => {
    contractAt('case.extract.yaml', 'url: https://example.org/case');
    const { path } = contractAt('cases.extract.yaml', following('Case.extract.yaml'));
    expect(jobsAt(['.'], 'state').jobs.map((job) => job.path)).toEqual([path]);
  });

  test('one that follows itself under another spelling is a loop', () => {
    expect(() => contractAt('cases.extract.yaml', following('CASES.extract.yaml'))).toThrow(
      'never end: cases.extract.yaml → CASES.extract.yaml.',
    );
  });

  test.each([
    ['details\\case.extract.yaml', 'details/case.extract.yaml'],
    ['\\\\nas\\jobs\\case.extract.yaml', '//nas/jobs/case.extract.yaml'],
  ])('a finding names the followed contract %s as %s', (written, expected) => {
    contractAt(written);
    const { contract } = contractAt('cases.extract.yaml', following(written));
    const checkContext = { now: '2026-03-04T09:00:00Z' };
    const { result } = replayPage(contract, { input: '<a href="/1">Case</a>', recording: { checkContext, pages: [] } });
    expect(result.findings).toMatchObject([{ code: 'not-recorded', contract: expected }]);
  });

  test.each([
    ['c:\\work\\sites\\news.extract.yaml', 'state\\sites\\news.baseline.json'],
    ['C:\\other\\news.extract.yaml', 'state\\_\\other\\news.baseline.json'],
    ['D:\\sites\\news.extract.yaml', 'state\\D\\sites\\news.baseline.json'],
    ['\\\\nas\\jobs\\news.extract.yaml', 'state\\nas\\jobs\\news.baseline.json'],
  ])('the baseline of %s is inside the state folder', (contract, expected) => {
    expect(statePathsOf('state', contract).baseline).toBe(expected);
  });

  test('a run that saved no baseline leaves no folder', async () => {
    disk.write({ 'a.html': PAGE });
    const during = await withLock('state\\sites\\news.baseline.json', async () => disk.contentOf('state'));
    expect([during, disk.contentOf('.')]).toEqual([{ sites: null }, { 'a.html': PAGE }]);
  });
});

describe('a file that another program has open', () => {
  const ADVICE = 'another program has it open, or it is read-only (EBUSY). Close it there, and try again.';
  const waits = () => vi.mocked(Atomics.wait).mock.calls.map(([, , , milliseconds]) => milliseconds);

  beforeEach(() => {
    vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
    disk.write({ 'a.json': 'old a', 'b.json': 'old b' });
  });

  test.each(['EPERM', 'EBUSY', 'EACCES'])('is replaced once it is free, after %s', (code) => {
    disk.holdOpen('a.json', code, 3);
    writeFiles([{ path: 'a.json', content: 'new' }]);
    expect(disk.contentOf('.')).toEqual({ 'a.json': 'new', 'b.json': 'old b' });
    expect(waits()).toEqual([10, 20, 40]);
  });

  test('fails the write if it stays open, and every file is as it was', () => {
    disk.holdOpen('b.json', 'EBUSY');
    const files = ['a.json', 'new\\c.json', 'b.json', 'd.json'].map((path) => ({ path, content: 'new' }));
    expect(() => writeFiles(files)).toThrow(`Cannot write b.json: ${ADVICE}`);
    expect(disk.contentOf('.')).toEqual({ 'a.json': 'old a', 'b.json': 'old b' });
    expect(waits()).toEqual([10, 20, 40, 80, 160, 320, 640]);
  });

  test('other errors are not retried', () => {
    disk.holdOpen('a.json', 'EIO');
    expect(() => writeFiles([{ path: 'a.json', content: 'new' }])).toThrow('Cannot write a.json: EIO.');
    expect(waits()).toEqual([]);
  });

  test('an obsolete one is removed once it is free, or else named', () => {
    const changes = [{ path: 'a.json', content: 'new', replaces: true, obsolete: ['b.json'] }];
    disk.holdOpen('b.json', 'EBUSY');
    expect(() => applyFileChanges(changes)).toThrow(`Cannot remove b.json: ${ADVICE}`);
    disk.holdOpen('b.json', 'EBUSY', 2);
    applyFileChanges(changes);
    expect(disk.contentOf('.')).toEqual({ 'a.json': 'new' });
  });
});

test('a page is never saved under a reserved Windows device name', () => {
  expect(['CON.html', 'lpt1', 'console.html'].map(nameFromPage)).toEqual(['CON-page', 'lpt1-page', 'console']);
});
