import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../core/not-pages';
import { COMMAND, run } from '../support/command';
import { isLinux, lines, project, RELEASES_CONTRACT, releasesPage } from './samples';

const GOOD = releasesPage('1.2 Faster', '1.1 Smaller', '1.0 First');
const PRIVATE = '<!-- staging --><footer>Signed in as ann@mail.example <a href="/out?token=abc123">Leave</a></footer>';
const BAD = releasesPage('1.3 Newer', '1.2 Faster', '1.1 Smaller').replaceAll('"release"', '"entry"') + PRIVATE;
const releases = (files = {}) =>
  project({ 'news.extract.yaml': RELEASES_CONTRACT, 'good.html': GOOD, 'bad.html': BAD, ...files });

test('from a failing job to a repair and a small fixture', async () => {
  const { add, check, command, read, write } = releases();
  await add('good.html');
  expect((await check('bad.html')).code).toBe(1);

  expect(await command('explain', 'news.extract.yaml', 'good.html', 'bad.html')).toEqual({
    code: 0,
    stderr: '',
    stdout: lines(
      '✗ contract-failed  bad.html',
      '  fields.releases: The class "release" was renamed to "entry".',
      '    at bad.html:1:18, was at good.html:1:18',
      '',
      'Candidate 1, certain',
      '  fields.releases',
      '    before (3)                                   now (3)',
      '    "1.2 Faster"                                 "1.3 Newer"',
      '    "1.1 Smaller"                                "1.2 Faster"',
      '    "1.0 First"                                  "1.1 Smaller"',
      '    by: values that it gave before; the same heading or text before it; the same tag',
      '',
      'This repair holds on bad.html and was checked against every fixture:',
      '',
      '--- news.extract.yaml',
      '+++ news.extract.yaml',
      '@@ -7,5 +7,5 @@',
      '   title: h1',
      '   releases:',
      '-    each: .release',
      "+    each: '.release, article.entry'",
      '     key: version',
      '     fields:',
    ),
  });
  expect(read('news.extract.yaml')).toBe(RELEASES_CONTRACT);

  const shrunk = await command('shrink', 'news.extract.yaml', 'bad.html', '--out', 'small.html');
  expect(shrunk.stderr).toContain(
    lines('Review it before you commit the page:', '  "Releases"', '  "1.3"', '  "Newer"', '  "1.2"', '  "Faster"'),
  );
  expect(read('small.html')).not.toMatch(/ann@|abc123|staging/);
  expect((await add('small.html')).stderr).toMatch(/^The expectation records a failure, contract-failed/);

  const again = await command('explain', 'news.extract.yaml', 'good.html', 'bad.html', '--json');
  const { edits, updates } = JSON.parse(again.stdout).repair;
  expect(updates).toEqual(['news/small.html']);
  const [{ range, text }] = edits;
  write('news.extract.yaml', RELEASES_CONTRACT.slice(0, range.start) + text + RELEASES_CONTRACT.slice(range.end));
  expect((await check('bad.html', 'small.html')).code).toBe(0);
  await command('test', '--update');
  expect((await command('test')).stdout).toContain('2 passed, 0 failed');
});

test.runIf(isLinux).each([
  ['my rel.extract.yaml', RELEASES_CONTRACT],
  ['café "1".extract.yaml', RELEASES_CONTRACT],
  ['crlf.extract.yaml', `\ufeff${RELEASES_CONTRACT.replaceAll('\n', '\r\n')}`],
  ['blank.extract.yaml', RELEASES_CONTRACT.replace('    key', '\n\n    key')],
  ['unended.extract.yaml', 'version: 1\r\nfields:\r\n  all:\r\n    fields: { note: p }\r\n    each: .release'],
])('patch applies the repair of %s', async (name, contract) => {
  const { command, read, root } = releases({ [name]: contract });
  const { stdout } = await command('explain', name, 'good.html', 'bad.html');
  expect((await run('patch', ['-p0', '--fuzz=0'], root, stdout)).code).toBe(0);
  expect(read(name)).toBe(contract.replace('.release', "'.release, article.entry'"));
});

test('explain exits with 1 without a repair, and names a page that it cannot use', async () => {
  const { command } = releases({ 'other.html': '<h1>Shop</h1>' });
  const explain = (...pages: string[]) => command('explain', 'news.extract.yaml', ...pages);
  expect(await explain('good.html', 'other.html')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No repair.'),
  });
  expect(await explain('bad.html', 'good.html')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Expected bad.html to pass'),
  });
  expect(await explain('none.html', 'bad.html')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^none\.html: Cannot read/),
  });
});

test('shrink prints the page, and replaces a file only when told to', async () => {
  const { command, read } = releases();
  const { stdout } = await command('shrink', 'news.extract.yaml', 'bad.html');
  expect(stdout).toContain('<article class="entry">');
  expect((await command('shrink', 'news.extract.yaml', 'bad.html', '--out', 'bad.html')).code).toBe(2);
  expect(read('bad.html')).toBe(BAD);
});

test.runIf(isLinux)('on a terminal, shrink shows progress and offers to add the fixture', async () => {
  const { onTerminal, read } = releases();
  const { screen } = await onTerminal(['shrink', 'news.extract.yaml', 'bad.html'], 'y\n');
  expect(screen).toMatch(/shrinking \d+%[^]*Add it as a fixture\? \[y\/N\]/);
  expect(JSON.parse(read('news/bad-small.news.expected.json')).errors).toEqual(['missing-records']);
});

test.runIf(isLinux)('Ctrl-C ends shrink at once and writes nothing', async () => {
  const long = releasesPage(...Array.from({ length: 30_000 }, (_, index) => `1.${index}`)).replace('Releases', 'News');
  const { root, path } = releases({ 'bad.html': long });
  const line = `exec '${process.execPath}' '${COMMAND}' shrink news.extract.yaml bad.html --out small.html`;
  const child = spawn('script', ['-qec', line, '/dev/null'], {
    cwd: root,
    env: { ...process.env, TERM: 'xterm', SHELL: '/bin/sh' },
  });
  child.stdout.once('data', () => child.stdin.write('\u0003')).resume();
  expect(await new Promise((resolve) => child.on('close', resolve))).toBe(130);
  expect(existsSync(path('small.html'))).toBe(false);
});

test('add warns of private data without repeating it, and --sanitize removes it', async () => {
  const { add, read } = releases({ 'mine.html': GOOD + PRIVATE });
  expect((await add('mine.html')).stderr).toBe(
    lines(
      'Warning: the page holds 1 e-mail address, 1 token and 1 comment, which may be private. Add it with --sanitize to remove them.',
    ),
  );
  expect((await add('mine.html', '--sanitize', '--force')).stderr).toBe(
    lines('Removed 1 e-mail address, 1 token and 1 comment. The verdict is the same.'),
  );
  expect(read('news/mine.html') + read('news/mine.news.expected.json')).not.toMatch(/ann@|abc123|staging/);
  expect(read('mine.html')).toBe(GOOD + PRIVATE);
  expect((await add('news/mine.html')).stderr).not.toContain('Warning');
});

test('audit exits with 1 on silent mutants, and gives the same report each time', async () => {
  const { add, command } = releases({ 'news.extract.yaml': 'version: 1\n' });
  expect((await command('audit', 'news.extract.yaml')).code).toBe(2);
  await add('good.html');
  const [first, second] = await Promise.all([1, 2].map(() => command('audit', 'news.extract.yaml', '--json')));
  expect(first).toEqual(second);
  expect(first!.code).toBe(1);
  expect(JSON.parse(first!.stdout).counts.silent).toBeGreaterThan(2);
  expect((await command('audit', 'news.extract.yaml')).stdout).toContain('Fix: Require heading: Releases');
});

test('an archive is neither shrunk nor sanitized, as its encoded parts would stay', async () => {
  const { command, add } = project({ 'saved.html': Buffer.from(FORMATS['web-archive'][0], 'latin1') });
  const shrunk = await command('shrink', 'news.extract.yaml', 'saved.html', '--out', 'small.html');
  const added = await add('saved.html', '--sanitize');
  expect([shrunk, added]).toMatchObject([
    { code: 2, stderr: expect.stringContaining('This cannot be shrunk. Expected a page, but found an MHTML archive.') },
    { code: 2, stderr: expect.stringContaining('This cannot be sanitized. Expected a page, but found an MHTML') },
  ]);
});

test('explain ranks the candidates that are not certain, and prints the one that is picked', async () => {
  const { command } = project({
    'shop.extract.yaml': 'version: 1\nfields:\n  price: { select: .price, type: number }\n',
    'good.html': '<h1>Lamp</h1><p class="price">$20</p>',
    'bad.html': '<h1>Lamp</h1><p class="compare-at-price">$20</p><p class="sale-price">$15</p>',
  });
  const explain = (...flags: string[]) => command('explain', 'shop.extract.yaml', 'good.html', 'bad.html', ...flags);
  const { code, stdout } = await explain();
  expect([code, stdout.match(/^Candidate.*|^ {4}\d.*|^---/gm)]).toEqual([
    1,
    ['Candidate 1', `    ${'20'.padEnd(44)} 20`, 'Candidate 2', `    ${'20'.padEnd(44)} 15`],
  ]);
  expect(await explain('--pick', '2')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('+  price: { select: [.sale-price, .price], type: number }'),
  });
  expect(await explain('--pick', '3')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('There is no candidate 3, only 2.'),
  });
  expect((await explain('--pick', 'first')).code).toBe(2);
  expect(
    JSON.parse((await explain('--json')).stdout).candidates.map(({ certain, rules }) => [certain, rules[0].after]),
  ).toEqual([
    [false, [20]],
    [false, [15]],
  ]);
});

test('learn writes a new contract, prints a diff for one that exists, and writes nothing if a value is missing', async () => {
  const { command, read, path } = project({
    'a page.html': '<h1>Lamp</h1><p class="cost">$20</p>',
    'name.json': '\ufeff{ "name": "lamp" }\r\n',
    'price.json': '{ "price": 20 }',
    'other.json': '{ "name": "Desk", "price": 21 }',
  });
  const learn = (values: string) => command('learn', 'shop.extract.yaml', 'a page.html', values);
  expect(await learn('other.json')).toEqual({
    code: 1,
    stdout: '',
    stderr: lines(
      'name: "Desk" is not on the page.',
      'price: 21 is not on the page.',
      'Nothing was written. --partial writes the fields that can be learned.',
    ),
  });
  expect(existsSync(path('shop.extract.yaml'))).toBe(false);
  expect((await learn('name.json')).stdout).toBe('wrote shop.extract.yaml\n');
  expect(await learn('price.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('+  price: { select: .cost, type: number }'),
  });
  expect(read('shop.extract.yaml')).toBe('version: 1\nfields:\n  name: h1\n');
  expect(await learn('a page.html')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Expected the values as JSON in a page.html'),
  });
});
