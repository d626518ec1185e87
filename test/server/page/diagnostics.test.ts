import { expect, test } from 'vitest';
import { acceptTest } from '../../../server/commands/tests';
import { editorOn } from '../editor';
import { MISSING_NEWS, NEEDS_NEWS } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('skipped regions are faded hints that name their rule', () => {
  const e = editorOn({
    [CONTRACT]: 'version: 1\ntext:\n  root: main\n  skip: [nav, .ad]\n',
    [PAGE]: '<p>😀 out</p>\r\n<main>Kept <b class=ad>Buy</b>\r\n<script>x()</script></main>',
  });
  e.open(PAGE);
  expect(e.problems(PAGE)).toEqual([
    'hint skipped «<p>😀 out</p>» Skipped: it is outside text.root, "main". → news.extract.yaml «root»',
    'hint skipped «<b class=ad>Buy</b>» Skipped by text.skip[1], ".ad". → news.extract.yaml «.ad»',
    'hint skipped «<script>x()</script>» Skipped by default, like every <script>.',
  ]);
  expect(e.diagnostics(PAGE).map(({ tags }) => tags)).toEqual([[1], [1], [1]]);
});

test.each([
  ['warning', [2]],
  ['information', [3]],
  ['off', []],
])('the setting %s changes their severity', (severity, expected) => {
  const e = editorOn({ [CONTRACT]: 'version: 1', [PAGE]: '<p>a</p><script>x</script>' });
  e.setState({ settings: { skippedRegions: severity } });
  expect(e.diagnostics(PAGE).map((item) => item.severity)).toEqual(expected);
});

test('an unsaved edit of the contract counts until the contract is closed', () => {
  const e = editorOn({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest new</h1>' });
  e.open(CONTRACT);
  e.edit(CONTRACT, 'Latest news', 'Latest');
  expect(e.problems(PAGE)).toEqual([]);
  e.close(CONTRACT);
  expect(e.problems(PAGE)).toEqual([MISSING_NEWS]);
});

test('other HTML is left alone until it is previewed, untitled pages too', () => {
  const e = editorOn({ [CONTRACT]: NEEDS_NEWS, 'index.html': '<p>a</p><style>p{}</style>' });
  e.open('untitled:Untitled-1', e.folder.read('index.html'));
  for (const name of ['index.html', 'untitled:Untitled-1']) {
    expect(e.problems(name)).toEqual([]);
    e.setState({ previewed: { uri: e.uri(name) } });
    expect(e.problems(name)).toEqual(['hint skipped «<style>p{}</style>» Skipped by default, like every <style>.']);
  }
});

test('several contracts can claim one page', () => {
  const e = editorOn({
    [CONTRACT]: 'version: 1\nrequire: [{ minLength: 9 }]',
    'deep/down/other.extract.yml': 'version: 1\nfixtures: ../../news/*\nrequire: [{ select: table }]',
    'news/A.HTM': '<p>a</p>',
  });
  expect(e.diagnostics('news/A.HTM').map(({ message }) => message)).toEqual([
    '[other] Expected at least 1 match for "table", but found none.',
    '[news] Expected at least 9 characters of text, but found 1.',
  ]);
});

test('under an invalid contract a page says that it is unchecked', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1\nfixtures: [x.html]\nreqire: []', 'x.html': '<p>a</p>' });
  expect(e.problems('x.html')).toEqual([
    'warning unchecked «<» This page is unchecked, as the contract "news" is invalid. Unknown key "reqire". Did you mean "require"? → news.extract.yaml «reqire»',
  ]);
});

test('a recorded failure is information, and a difference from the expectation a warning', () => {
  const e = editorOn({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest new</h1><p>One</p>' });
  acceptTest(e.workspace, { uri: e.uri(PAGE), contract: e.uri(CONTRACT) });
  e.open(PAGE);
  const expected = MISSING_NEWS.replace('error', 'information').replace('Heading', 'Expected failure: Heading');
  expect(e.problems(PAGE)).toEqual([expected]);
  e.edit(PAGE, 'One', 'Two');
  expect(e.problems(PAGE)).toEqual([
    expected,
    'warning expectation-differs «Two» The page differs from its expectation: expected "One" as line 2, found "Two".',
  ]);
  e.edit(PAGE, 'new', 'news');
  expect(e.problems(PAGE)).toEqual([
    'warning expectation-differs «<» The page differs from its expectation: expected the status contract-failed, found ok.',
  ]);
  e.folder.write('news/a.news.expected.json', '{');
  expect(e.diagnostics(PAGE).map(({ code }) => code)).toEqual(['expectation-damaged']);
});

test.each([
  ['heading', 'Release note', 'Get release notes by e-mail', '<h1>Release note</h1>'],
  ['heading', 'Notes', 'Get release notes by e-mail', '<h1>Notes</h1>'],
  ['heading', 'Release note', 'Release notes', '<h3>Release notes</h3>'],
  ['text', 'Release note', 'Get release notes by e-mail', 'Release note'],
  ['text', 'Weather', 'Get release notes by e-mail', 'release notes'],
])('a missing %s beside %j, with %j in a skipped aside, points at %j', (key, kept, skipped, expected) => {
  const e = editorOn({
    [CONTRACT]: `version: 1\ntext: { skip: aside }\nrequire: [{ ${key}: Release notes }]`,
    [PAGE]: `<h1>${kept}</h1><aside><h3>${skipped}</h3></aside>`,
  });
  expect(e.covered(PAGE, e.diagnostics(PAGE)[0].range)).toBe(expected);
});

test('a JSON fixture is checked under its contract, and no other JSON file is', () => {
  const contract = 'version: 1\ninput: { format: json }\nfields: { n: { json: $.n, type: integer } }\n';
  const e = editorOn({ [CONTRACT]: contract, 'news/a.json': '{"n": "x"}', 'other.json': '{}' });
  for (const name of ['news/a.json', 'other.json']) e.open(name);
  expect(e.problems('news/a.json')).toEqual([expect.stringContaining('error wrong-type «"x"»')]);
  expect(e.problems('other.json')).toEqual([]);
});
