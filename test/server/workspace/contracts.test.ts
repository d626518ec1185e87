// Tests which contracts a page is checked with when a contract is invalid or a file has been deleted.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { acceptTest, tests } from '../../../server/commands/tests';
import { verdicts } from '../../../server/page/preview';
import { CONTRACT, PAGE } from '../../support/session';
import { editorOn } from '../editor';

const verdictsOf = (e, page: string) =>
  verdicts(e.workspace, { uri: e.uri(page) }).map(({ contract, status }) => `${contract?.name} ${status}`);

test.each([
  ["url: 'https://a.example\nfixtures: pages/*.html\n", 'pages/a.html'],
  ['url: "https://a.example\r\nfixtures:\r\n- pages\r\n- more\r\n', 'pages/a.html'],
  ["require: [{ text: a\nfixtures: ['pages/*.html']\n", 'pages/a.html'],
  ["fixtures: 'pages/*.html\nrequire: [{ text: a }]\n", 'pages/a.html'],
  ['fixtures: *.html\n', 'a.html'],
  ['fixture: pages\n', 'pages/a.html'],
  ["url: 'https://a.example\ninput:\n  format: xml\n", 'news/a.xml'],
  ['fields: x\n', PAGE],
])('the invalid contract %j leaves %s unchecked', (rules, page) => {
  const e = editorOn({ [CONTRACT]: `version: 1\n${rules}`, [page]: '<p>A</p>', 'other/b.html': '<p>B' });
  expect([verdictsOf(e, page), verdictsOf(e, 'other/b.html')]).toEqual([['news unchecked'], []]);
});

test('a contract whose globs cannot be read keeps the pages of its saved text, and those that it tests', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1\nfixtures: pages\n', 'pages/a.html': 'A', 'pages/b.html': 'B' });
  const both = () => ['pages/a.html', 'pages/b.html'].map((page) => verdictsOf(e, page));
  acceptTest(e.workspace, { uri: e.uri('pages/a.html'), contract: e.uri(CONTRACT) });
  e.open(CONTRACT);
  e.edit(CONTRACT, 'fixtures: pages', 'fixtures pages');
  expect(both()).toEqual([['news unchecked'], ['news unchecked']]);
  e.folder.write(CONTRACT, 'version: 1\nfixtures pages\n');
  expect(both()).toEqual([['news unchecked'], []]);
});

test('a deleted contract is no contract, though the preview has chosen it and its document is open', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1\n', [PAGE]: '<p>A' });
  e.setState({ previewed: { uri: e.uri(PAGE), contract: e.uri(CONTRACT) } });
  e.open(CONTRACT);
  rmSync(e.folder.path(CONTRACT));
  expect([verdictsOf(e, PAGE), tests(e.workspace)]).toEqual([['undefined ok'], []]);
  e.close(CONTRACT);
  expect(verdictsOf(e, PAGE)).toEqual(['undefined ok']);
});

test('a fixture that is gone shows in its contract, and in the editor that still holds it', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1\nfixtures: news\n', [PAGE]: '<p>A', 'news/b.html': '<p>B' });
  acceptTest(e.workspace, { uri: e.uri(PAGE), contract: e.uri(CONTRACT) });
  e.open(PAGE);
  rmSync(e.folder.path(PAGE));
  expect(e.problems(CONTRACT)).toEqual([
    'error missing-fixture «fixtures» The fixture news/a.html is gone, so its test fails. Restore it, or delete a.news.expected.json.',
  ]);
  expect(verdicts(e.workspace, { uri: e.uri(PAGE) })).toMatchObject([{ expectation: 'differs' }]);
});
