// How the editor's features handle XML and CSV pages.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { prepareContract } from '../../../server/commands/prepare-files';
import { completion } from '../../../server/contract/completion';
import { PAGE_FILES } from '../../../server/page-files';
import { pageActions } from '../../../server/page/actions';
import { fieldsJson, preview } from '../../../server/page/preview';
import { pickMatches, teach } from '../../../server/page/teach';
import { editorOn } from '../editor';
import { FEED, PRICE_LIST } from '../samples';

const PAGES = { 'a.xml': FEED, 'a.csv': PRICE_LIST };
const contractFor = (format: string) => `version: 1\ninput: { format: ${format} }\n`;

test('the menus are shown for the files that the preview draws', () => {
  const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));
  const clauses = JSON.stringify(contributes).match(/"when":"\w+LangId == html(?: [^"]*)?"/g)!;
  expect(new Set(clauses.map((when) => /\((.*)\)/.exec(when)?.[1]))).toEqual(new Set([PAGE_FILES.drawn.join('|')]));
});

test('without a contract, a feed is drawn with its names and a CSV as a table', () => {
  const e = editorOn(PAGES);
  const [feed, list] = Object.keys(PAGES).map((name) => preview(e.workspace, { uri: e.uri(name), page: {} }));
  expect([feed.verdict.status, feed.findings, list.verdict.status, list.findings]).toEqual(['ok', [], 'ok', []]);
  expect(feed.page.drawing.nodes.flatMap(({ attributes }) => attributes?.[0][1] ?? []).slice(0, 8)).toEqual([
    'rss version="2.0"',
    'channel',
    'title',
    'item',
    'title',
    'dc:creator',
    'pubDate',
    'enclosure url="https://town.example/a.mp3"',
  ]);
  const tags = list.page.drawing.nodes.flatMap(({ tag }) => tag ?? []).join(' ');
  expect(tags).toBe(`html body table thead tr th th th th tbody${' tr td td td td'.repeat(3)}`);
});

test.each([
  [
    'xml',
    [
      ['dc:creator', 0],
      ['enclosure', 0],
    ],
    { a: 'Cy', b: 'https://town.example/c.mp3' },
  ],
  [
    'csv',
    [
      ['td', 0],
      ['td', 2],
    ],
    { a: 'Sofa', b: 'soft' },
  ],
] as const)('clicks in %s become a list', (format, clicks, last) => {
  const page = `news/a.${format}`;
  const e = editorOn({ 'news.extract.yaml': contractFor(format), [page]: PAGES[`a.${format}`] });
  const uri = e.uri(page);
  const { nodes } = preview(e.workspace, { uri, page: {} }).page.drawing;
  const picks = clicks.map(([tag, nth], at) => ({
    name: 'ab'[at],
    examples: [nodes.filter(({ name }) => name === tag)[nth].id],
    removed: [],
    wider: 0,
  }));
  e.open('news.extract.yaml', e.applied(teach(e.workspace, { uri, lesson: { picks, listName: 'items' } }).change.edit));
  const { items } = JSON.parse(fieldsJson(e.workspace, { uri }));
  expect([items.length, items[2]]).toEqual([3, last]);
});

test('the preview says which pages are JSON, which cannot be clicked', () => {
  const e = editorOn({ ...PAGES, 'a.json': '{"jobs":[{"title":"Baker"}]}' });
  expect(['a.xml', 'a.json'].map((name) => preview(e.workspace, { uri: e.uri(name) }).isJson)).toEqual([false, true]);
});

test('a click in XML is named after its element', () => {
  const e = editorOn(PAGES);
  const uri = e.uri('a.xml');
  const { id } = preview(e.workspace, { uri, page: {} }).page.drawing.nodes.find(({ name }) => name === 'dc:creator');
  const lesson = { picks: [{ name: '', examples: [id], removed: [], wider: 0 }] };
  expect(pickMatches(e.workspace, { uri, lesson }).picks[0].name).toBe('creators');
});

test.each([
  ['xml', 'select: channel > item'],
  ['csv', 'text: Name Price Note Mail'],
])('a starter for %s says its format, and requires what stays', (format, rule) => {
  const e = editorOn(PAGES);
  const { changes } = prepareContract(e.workspace, { uri: e.uri(`a.${format}`), folder: e.uri('.') });
  expect(String(changes[0].content)).toMatch(new RegExp(`input:\n  format: ${format}\nrequire.*\n  - '?${rule}`));
});

test.each(['xml', 'csv'])('%s that is read as HTML has a quick fix', (format) => {
  const page = `news/a.${format}`;
  const source = `version: 1\nfixtures: news/*.${format}\n`;
  const e = editorOn({ 'news.extract.yaml': source, [page]: PAGES[`a.${format}`] });
  const [fix] = pageActions(e.workspace, e.at(page, '‸'));
  expect(e.applied(fix.edit)).toBe(`${source}input:\n  format: ${format}\n`);
});

test('a finding in a CSV is at its cell, and names in XML complete as selectors', () => {
  const e = editorOn({
    'list.extract.yaml': `${contractFor('csv')}fields:\n  a: { table: table, fields: { b: { column: Note, oneOf: [oak, soft] } } }`,
    'list/a.csv': PRICE_LIST,
    'feed/a.xml': FEED,
  });
  expect(e.problems('list/a.csv')).toEqual([expect.stringMatching(/^error value-not-allowed «"?big; red"?»/)]);
  const at = e.openAt('feed.extract.yaml', `${contractFor('xml')}fields:\n  a: { each: item, fields: { b: ‸ } }`);
  const labels = completion(e.workspace, at).map(({ label }) => label);
  expect(labels).toEqual(['item', 'title', 'dc|creator', 'pubDate', 'enclosure']);
});
