import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { CONTRACT, PAGE, session } from './session';

const NEEDS_NEWS = 'version: 1\nrequire:\n  - heading: Latest news\n';
const MISSING =
  'error missing-heading «<h1>Latest new</h1>» Heading "Latest news" not found. Closest: "Latest new" (line 1). → news.extract.yaml «heading: Latest news»';

test('skipped regions are faded hints that name their rule', async () => {
  const s = await session({
    [CONTRACT]: 'version: 1\ntext:\n  root: main\n  skip: [nav, .ad]\n',
    [PAGE]: '<p>😀 out</p>\r\n<main>Kept <b class=ad>Buy</b>\r\n<script>x()</script></main>',
  });
  await s.open(PAGE);
  expect(await s.problems(PAGE)).toEqual([
    'hint skipped «<p>😀 out</p>» Skipped: it is outside text.root, "main". → news.extract.yaml «root»',
    'hint skipped «<b class=ad>Buy</b>» Skipped by text.skip[1], ".ad". → news.extract.yaml «.ad»',
    'hint skipped «<script>x()</script>» Skipped by default, like every <script>.',
  ]);
  expect((await s.diagnostics(PAGE)).map(({ tags }) => tags)).toEqual([[1], [1], [1]]);
});

test.each([
  ['warning', [2]],
  ['information', [3]],
  ['off', []],
])('the setting %s changes their severity', async (severity, expected) => {
  const s = await session({ [CONTRACT]: 'version: 1', [PAGE]: '<p>a</p><script>x</script>' });
  await s.notify('workspace/didChangeConfiguration', { settings: { htmlContract: { skippedRegions: { severity } } } });
  await s.next('workspace/diagnostic/refresh');
  expect((await s.diagnostics(PAGE)).map((item) => item.severity)).toEqual(expected);
});

test('a violation appears and goes as the page is edited', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest news</h1>' });
  await s.open(PAGE);
  expect(await s.problems(PAGE)).toEqual([]);
  await s.edit(PAGE, 'news', 'new');
  expect(await s.problems(PAGE)).toEqual([MISSING]);
  await s.edit(PAGE, 'new', 'news');
  expect(await s.problems(PAGE)).toEqual([]);
});

test('a client that does not pull gets them pushed, and cleared on closing', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest news</h1>' }, { capabilities: {} });
  const pushed = async (version?: number) =>
    (await s.next('textDocument/publishDiagnostics', (message) => message.version === version)).diagnostics.map(
      ({ code }: any) => code,
    );
  await s.open(PAGE);
  expect(await pushed(1)).toEqual([]);
  await s.edit(PAGE, 'news', 'new');
  expect(await pushed(2)).toEqual(['missing-heading']);
  await s.close(PAGE);
  expect(await pushed(undefined)).toEqual([]);
});

test('other HTML is left alone until it is previewed, untitled pages too', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, 'index.html': '<p>a</p><style>p{}</style>' });
  await s.open('untitled:Untitled-1', s.folder.read('index.html'));
  for (const name of ['index.html', 'untitled:Untitled-1']) {
    expect(await s.problems(name)).toEqual([]);
    await s.notify('htmlContract/previewing', { uri: s.uri(name) });
    expect(await s.problems(name)).toEqual([
      'hint skipped «<style>p{}</style>» Skipped by default, like every <style>.',
    ]);
  }
});

test('several contracts can claim one page', async () => {
  const s = await session({
    [CONTRACT]: 'version: 1\nrequire: [{ minLength: 9 }]',
    'deep/down/other.extract.yml': 'version: 1\nfixtures: ../../news/*\nrequire: [{ select: table }]',
    'news/A.HTM': '<p>a</p>',
  });
  expect((await s.diagnostics('news/A.HTM')).map(({ message }) => message)).toEqual([
    '[other] Expected at least 1 match for "table", but found none.',
    '[news] Expected at least 9 characters of text, but found 1.',
  ]);
});

test('an unsaved edit of the contract counts until the contract is closed', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest new</h1>' });
  await s.open(CONTRACT);
  await s.edit(CONTRACT, 'Latest news', 'Latest');
  await s.next('workspace/diagnostic/refresh');
  expect(await s.problems(PAGE)).toEqual([]);
  await s.close(CONTRACT);
  expect(await s.problems(PAGE)).toEqual([MISSING]);
});

test('a contract that appears, changes or goes on disk updates its open pages', async () => {
  const s = await session({ [PAGE]: '<h1>Latest new</h1>' }, { capabilities: {} });
  const far = 'a/b/far.extract.yaml';
  const after = async (name: string, type: number, count: number) => {
    await s.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: s.uri(name), type }] });
    return (
      await s.next('textDocument/publishDiagnostics', ({ diagnostics }) => diagnostics.length === count)
    ).diagnostics.map(({ code }: any) => code);
  };
  await s.open(PAGE);
  s.folder.write(far, `${NEEDS_NEWS}fixtures: ../../news`);
  expect(await after('a', 1, 1)).toEqual(['missing-heading']);
  s.folder.write(far, `${NEEDS_NEWS}  - minLength: 99\nfixtures: ../../news`);
  expect(await after(far, 2, 2)).toEqual(['missing-heading', 'text-too-short']);
  rmSync(s.folder.path('a'), { recursive: true });
  expect(await after('a', 3, 0)).toEqual([]);
});

test('under an invalid contract a page says that it is unchecked', async () => {
  const s = await session({ [CONTRACT]: 'version: 1\nfixtures: [x.html]\nreqire: []', 'x.html': '<p>a</p>' });
  expect(await s.problems('x.html')).toEqual([
    'warning unchecked «<» This page is unchecked, as the contract "news" is invalid. Unknown key "reqire". Did you mean "require"? → news.extract.yaml «reqire»',
  ]);
});

test('a recorded failure is information, and a difference from the expectation a warning', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest new</h1><p>One</p>' });
  await htmlContract(s.folder.root, ['test', '--update']);
  await s.open(PAGE);
  const expected = MISSING.replace('error', 'information').replace('Heading', 'Expected failure: Heading');
  expect(await s.problems(PAGE)).toEqual([expected]);
  await s.edit(PAGE, 'One', 'Two');
  expect(await s.problems(PAGE)).toEqual([
    expected,
    'warning expectation-differs «Two» The page differs from its expectation: expected "One" as line 2, found "Two".',
  ]);
  await s.edit(PAGE, 'new', 'news');
  expect(await s.problems(PAGE)).toEqual([
    'warning expectation-differs «<» The page differs from its expectation: expected the status contract-failed, found ok.',
  ]);
  s.folder.write('news/a.news.expected.json', '{');
  expect((await s.diagnostics(PAGE)).map(({ code }) => code)).toEqual(['expectation-damaged']);
});

test('a page that the editor decoded differently names the encoding, and is judged by its bytes', async () => {
  const source = '<meta charset=windows-1252><h1>Café</h1>';
  const bytes = Buffer.from(source, 'latin1');
  const s = await session({ [CONTRACT]: 'version: 1\nrequire: [{ heading: Café }]', [PAGE]: bytes });
  await s.open(PAGE, bytes.toString('utf8'));
  expect(await s.problems(PAGE)).toEqual([
    'warning editor-encoding «\uFFFD» The job reads this file as windows-1252, and the editor shows other characters. Reopen it with the encoding windows-1252 before you edit it, as saving it now would change them.',
  ]);
  s.folder.write(PAGE, Buffer.from(`${source}\n`, 'latin1'));
  await s.edit(PAGE, '</h1>', '</h1>\n');
  expect((await s.diagnostics(PAGE)).map(({ code }) => code)).toEqual(['editor-encoding']);
  await s.close(PAGE);
  await s.open(PAGE, `${source}\n`);
  expect(await s.problems(PAGE)).toEqual([]);
  await s.edit(PAGE, 'é', 'è');
  expect((await s.diagnostics(PAGE)).map(({ code }) => code)).toEqual(['missing-heading']);
});

test('bytes that the job cannot decode fail, whatever the editor shows', async () => {
  const s = await session({ [CONTRACT]: 'version: 1', [PAGE]: Buffer.from('<p>Café au lait</p>', 'latin1') });
  await s.open(PAGE, '<p>Café au lait</p>');
  expect((await s.problems(PAGE))[0]).toMatch(/^error decode-failed «é» The page is not valid utf-8 at byte 7/);
});

test('a byte order mark and mixed line ends in the file move no range', async () => {
  const s = await session({ [CONTRACT]: 'version: 1', [PAGE]: '\uFEFF<p>é</p>\r\n<p>b</p>\n<style>x</style>' });
  await s.open(PAGE, '<p>é</p>\r\n<p>b</p>\r\n<style>x</style>');
  expect(await s.problems(PAGE)).toEqual(['hint skipped «<style>x</style>» Skipped by default, like every <style>.']);
});

test('a runaway pattern ends in an error that names its rule, while other requests are answered', async () => {
  const s = await session({
    [CONTRACT]: "version: 1\nrequire:\n  - pattern: '(a+)+$'",
    [PAGE]: `<p>${'a'.repeat(60)}!</p>`,
  });
  const [problems, outline] = await Promise.all([
    s.problems(PAGE),
    s.request('textDocument/documentSymbol', { textDocument: { uri: s.uri(CONTRACT) } }),
  ]);
  expect(problems).toEqual([
    "error pattern-timeout «<» The pattern of require[0] did not finish within 1 s and was stopped. Avoid nested repetition such as (a+)+. → news.extract.yaml «pattern: '(a+)+$'»",
  ]);
  expect(outline).toHaveLength(2);
});

test.each([
  ['heading', 'Release note', 'Get release notes by e-mail', '<h1>Release note</h1>'],
  ['heading', 'Notes', 'Get release notes by e-mail', '<h1>Notes</h1>'],
  ['heading', 'Release note', 'Release notes', '<h3>Release notes</h3>'],
  ['text', 'Release note', 'Get release notes by e-mail', 'Release note'],
  ['text', 'Weather', 'Get release notes by e-mail', 'release notes'],
])('a missing %s beside %j, with %j in a skipped aside, points at %j', async (key, kept, skipped, expected) => {
  const s = await session({
    [CONTRACT]: `version: 1\ntext: { skip: aside }\nrequire: [{ ${key}: Release notes }]`,
    [PAGE]: `<h1>${kept}</h1><aside><h3>${skipped}</h3></aside>`,
  });
  expect(s.covered(PAGE, (await s.diagnostics(PAGE))[0].range)).toBe(expected);
});
