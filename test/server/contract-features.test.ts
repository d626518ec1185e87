import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { CONTRACT, PAGE, session } from './session';

const SOURCE = `version: 1
text:
  skip: [nav]
require:
  - heading: news
  - pattern: 'v\\d'
fields:
  items:
    each: li
    fields:
      name: b
      size: { select: i, type: integer }
`;
const FILES = {
  [CONTRACT]: SOURCE,
  [PAGE]: '<nav><b>Menu</b></nav><h1>News</h1><ul><li><b>v1</b> <i>10</i></li><li><b>v2</b> <i>20</i></li></ul>',
  'news/b.html': '<h1>Old news</h1><li><b>`[v3](command:x)`</b> <i>30</i></li>',
};

test.each([
  ['skip', 'Elements to leave out with all they hold, beside the default ones.'],
  ['nav]', '- ` a.html `: 1 match: ` Menu `\n- ` b.html `: no match'],
  ["'v", '- ` a.html `: 2 matches: ` v1 `, ` v2 `\n- ` b.html `: 1 match: ` v3 `'],
  ['news\n', '- ` a.html `: 1 match: ` News `\n- ` b.html `: 1 match: ` Old news `'],
  ['b\n', '- ` a.html `: 2 matches: ` v1 `, ` v2 `\n- ` b.html `: 1 match: `` `[v3](command:x)` ``'],
  [
    'size',
    '- ` a.html `: 2 matches: ` 10 `, ` 20 `\n- ` b.html `: 1 match: ` 30 `\n\n` items[0].size ` in ` a.html `, step by step:\n\n1. found: ` 10 `\n2. integer: ` 10 `',
  ],
])('hover on %j', async (text, expected) => {
  const s = await session(FILES);
  expect((await s.request('textDocument/hover', s.at(CONTRACT, text))).contents.value).toBe(expected);
});

test('hover works in a half-typed contract', async () => {
  const s = await session(FILES);
  const hover = await s.request('textDocument/hover', await s.openAt(CONTRACT, 'text:\n  root: h‸1\n  ski\nparser: ['));
  expect(hover.contents.value).toBe('- ` a.html `: 1 match: ` News `\n- ` b.html `: 1 match: ` Old news `');
});

test("go to definition leads to the matches, and a field's stay inside its records", async () => {
  const s = await session(FILES);
  const places = async (text: string) =>
    (await s.request('textDocument/definition', s.at(CONTRACT, text))).map(s.place);
  expect(await places("'v")).toEqual(['a.html «v1»', 'a.html «v2»', 'b.html «v3»']);
  expect(await places('b\n')).toEqual([
    'a.html «<b>v1</b>»',
    'a.html «<b>v2</b>»',
    'b.html «<b>`[v3](command:x)`</b>»',
  ]);
});

test('matches light up only in the visible pages that the contract claims', async () => {
  const s = await session({ ...FILES, 'other.html': '<nav>x</nav>' });
  const params = {
    uri: s.uri(CONTRACT),
    position: s.at(CONTRACT, 'nav]').position,
    pages: [s.uri(PAGE), s.uri('other.html')],
  };
  expect((await s.request('htmlContract/matches', params)).map(s.place)).toEqual(['a.html «<nav><b>Menu</b></nav>»']);
});

test('the outline shows rules and fields', async () => {
  const s = await session(FILES);
  const lines = (symbols: any[], margin = ''): string[] =>
    symbols.flatMap(({ name, detail, children }) => [
      `${margin}${name}${detail ? ` (${detail})` : ''}`,
      ...lines(children, `${margin}  `),
    ]);
  expect(lines(await s.request('textDocument/documentSymbol', s.at(CONTRACT, '')))).toEqual([
    'version (1)',
    'text',
    '  skip',
    '    nav',
    'require',
    '  heading: news',
    "  pattern: 'v\\d'",
    'fields',
    '  items (each: li)',
    '    name (b)',
    '    size (select: i)',
  ]);
});

test('the lens counts the passing fixtures, under unsaved edits too', async () => {
  const s = await session(FILES);
  const titles = async () =>
    (await s.request('textDocument/codeLens', s.at(CONTRACT, ''))).map(({ command }: any) => command.title);
  expect(await titles()).toEqual(['2 fixtures, no expectation yet']);
  await htmlContract(s.folder.root, ['test', '--update']);
  expect(await titles()).toEqual(['2 of 2 fixtures pass']);
  await s.open(CONTRACT);
  await s.edit(CONTRACT, 'heading: news', 'heading: Old news');
  expect(await titles()).toEqual(['1 of 2 fixtures pass']);
});

test('hover in a page says which field an element feeds', async () => {
  const s = await session(FILES);
  const hover = async (text: string) => (await s.request('textDocument/hover', s.at(PAGE, text)))?.contents.value;
  expect(await hover('20')).toBe('` news `: feeds ` items[1].size ` with ` 20 `');
  expect(await hover('<li>')).toBe('` news `: the record ` items[0] `');
  expect(await hover('Menu')).toBeUndefined();
});
