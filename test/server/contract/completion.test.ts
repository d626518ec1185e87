import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { completion } from '../../../server/contract/completion';
import type { Files } from '../../support/workspace';
import { editorOn } from '../editor';
import { BUILT_VALUES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

const FILES = {
  [PAGE]: `<main id=prices class="card md:wide"><table><tr><th>Plan<th>Owner's price<tr><td>A<td data-sku=1>1</table></main>`,
  'news/b.html': '<p class=card>b</p>',
};

function complete(marked: string, files: Files = FILES) {
  const e = editorOn(files);
  const items = completion(e.workspace, e.openAt(CONTRACT, marked));
  return {
    items,
    labels: items.map(({ label }) => label),
    accept: (label: string) =>
      TextDocument.applyEdits(e.document(CONTRACT), [items.find((item) => item.label === label).textEdit]),
  };
}

test.each([
  ['‸', 'version', 'version: '],
  ['version: 1\nreq‸\ntext:\n  root: main', 'require', 'version: 1\nrequire: \ntext:\n  root: main'],
  ['text:\r\n  root: main\r\n  ‸\r\n', 'skip', 'text:\r\n  root: main\r\n  skip: \r\n'],
  ['text:\n  ro‸ot: main', 'root', 'text:\n  root: main'],
  ['require:\n  - hea‸', 'heading', 'require:\n  - heading: '],
  ['require:\n  - select: p\n    ‸', 'min', 'require:\n  - select: p\n    min: '],
  [
    'fields:\n  a:\n    each: p\n    fields:\n      b: { select: h2, ty‸',
    'type',
    'fields:\n  a:\n    each: p\n    fields:\n      b: { select: h2, type: ',
  ],
  ['fields:\n  b: { type: d‸ }', 'date', 'fields:\n  b: { type: date }'],
  ['allow: [xml‸]', 'xml-as-html', 'allow: [xml-as-html]'],
  ['fields:\n  b: { allow: ‸ }', 'more-matches', 'fields:\n  b: { allow: more-matches }'],
  ['parser: ‸', 'spec', 'parser: spec'],
  ['text:\n  links: ‸\n  skip: [', 'true', 'text:\n  links: true\n  skip: ['],
  ['fields:\n  a:\n    key: ‸\n    fields: { id: b }', 'id', 'fields:\n  a:\n    key: id\n    fields: { id: b }'],
  ['text:\n  root: ma‸', 'main', 'text:\n  root: main'],
  ['text:\n  skip:\n    - ma‸', 'main', 'text:\n  skip:\n    - main'],
  ['text:\n  skip: [nav, main.c‸]', '.card', 'text:\n  skip: [nav, main.card]'],
  ['text:\n  root: #‸', '#prices', "text:\n  root: '#prices'"],
  ['text:\n  root: body #p‸', '#prices', "text:\n  root: 'body #prices'"],
  ["text:\n  root: 'body > #p‸'", '#prices', "text:\n  root: 'body > #prices'"],
  ["text:\n  root: 'td[‸", '[data-sku]', "text:\n  root: 'td[data-sku]"],
  ['fields:\n  title: .m‸', '.md\\:wide', "fields:\n  title: '.md\\:wide'"],
  [
    "fields:\n  a:\n    table: table\n    fields:\n      b: { column: '‸' }",
    "Owner's price",
    "fields:\n  a:\n    table: table\n    fields:\n      b: { column: 'Owner''s price' }",
  ],
])('%j offers %s', (marked, label, expected) => {
  const { labels, accept } = complete(marked);
  expect(labels).toContain(label);
  expect(accept(label)).toBe(expected);
});

test('keys come with their meaning, less those that are there', () => {
  const { items } = complete('drift:\n  maxTextLoss: 1\n  ‸');
  expect(items.map(({ label, documentation }) => [label, documentation.value])).toEqual([
    ['maxRecordLoss', "The share of a list's records that may be lost, from 0 to 1."],
    ['maxFieldLoss', "The share of a field's values that may be lost from the records, from 0 to 1."],
    ['watch', 'Only these fields count as a change: `[cases.id, cases.detail]`. `text` adds the text of the page.'],
    ['report', 'The kinds of change that count. Without `removed`, a record that comes back is not new.'],
  ]);
});

test('what more fixtures share comes first', () => {
  const { items } = complete('text: { root: .‸ }');
  expect(items.map(({ label, detail }) => `${label}: ${detail}`)).toEqual([
    '.card: 2 elements in 2 fixtures',
    '.md\\:wide: 1 element in 1 fixture',
  ]);
});

test.each(['# a comm‸', 'text:\n  root: main # why ‸', 'require:\n  - heading: Ne‸'])('%j offers nothing', (marked) => {
  expect(complete(marked).labels).toEqual([]);
});

const SHOP =
  '<nav class=menu><a href=/ rel=home>Home</a></nav><div class=card data-id=1><a class=name href=/a title=A>A</a></div>' +
  '<h2>B</h2><p class=note>b</p><table><tr><th>File<th>Size<tr><td><a class=file download href=/f>f</a><td class=size>1</table>';

test.each([
  ['each: .card\n    fields:\n      b: .‸', ['.card', '.name']],
  ['each: .card\n    fields:\n      b: { select: [.‸] }', ['.card', '.name']],
  ['within: .card\n    each: .‸', ['.card', '.name']],
  ['sections: h2\n    fields:\n      b: .‸', ['.note', '.file', '.size']],
  ['table: table\n    fields:\n      b: { column: File, select: .‸ }', ['.file']],
  ['each: .card\n    fields:\n      b: { preceding: .m‸ }', ['.menu', '.card', '.name', '.note', '.file', '.size']],
  ['each: .card\n    fields:\n      b: { select: a, attr: ‸ }', ['class', 'href', 'title']],
  ['each: .card\n    fields:\n      b: { attr: d‸ }', ['class', 'data-id']],
  ['attr: [href, ‸]\n    select: nav a', ['href', 'rel']],
])('in a field, %j offers what it can reach', (marked, expected) => {
  expect(complete(`fields:\n  a:\n    ${marked}`, { [PAGE]: SHOP }).labels).toEqual(expected);
});

test.each([
  ['a: { label: ‸ }', 'Room'],
  ['a: { ld: ‸ }', 'Event.location.name'],
  ['a: { ld: Event, fields: { b: ‸ } }', 'location.name'],
  ['a: { each: li, where: { ‸ }, fields: { court: b } }', 'court'],
  ['total: b, a: { each: li, count: ‸ }', 'total'],
  ['a: { either: [{ parts: { b: { prec‸ } } }] }', 'preceding'],
  ['a: { replace: [{ wi‸ }] }', 'with'],
  ['a: { year: ‸ }', 'nearest'],
])('in %s it offers %s', (fields, label) => {
  expect(complete(`version: 1\nfields: { ${fields} }`, BUILT_VALUES).labels).toContain(label);
});

test('"follow" offers the links beside its field, and "contract" the other contracts', () => {
  const files = { ...FILES, 'case.extract.yaml': 'version: 1' };
  const links = 'link: { select: a, type: url }\n      title: b\n      file: { select: i, type: url }';
  const labelsAt = (detail: string) =>
    complete(`fields:\n  home: { type: url }\n  a:\n    fields:\n      ${links}\n      detail:${detail}`, files).labels;
  expect(labelsAt(' { follow: ‸ }')).toEqual(['link', 'file']);
  expect(labelsAt('\n        follow: l‸')).toEqual(['link', 'file']);
  expect(labelsAt(' { follow: link, contract: ‸ }')).toEqual(['news/', '../', 'case.extract.yaml']);
});

test('"fixtures" offers globs, folders and pages, and quotes them where YAML needs it', () => {
  const own = { 'news/a.news.expected.json': '{}', 'news/a.html.pages/page-2.html': '', 'news/a_files/a.css': '' };
  const at = (marked: string) => complete(marked, { ...FILES, ...own, 'top.html': '' });
  expect(at('fixtures: news/‸').labels).toEqual(['news/*.html', 'news/a.html', 'news/b.html']);
  expect(at('fixtures: ‸').labels).toEqual(['*.html', 'news/', '../', 'top.html']);
  expect(at('fixtures: ‸').accept('*.html')).toBe("fixtures: '*.html'");
  expect(at("fixtures: [news, '!news/‸']").accept('!news/b.html')).toBe("fixtures: [news, '!news/b.html']");
});
