import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

const PLANS =
  '<h1>Plans</h1><ul><li><b>Small, plain</b> <i>$4.50</i><li><b>Large</b> <i>$18</i><li><b>Huge</b> <i>$30</i></ul>';
const LIST =
  'version: 1\nfields:\n  items:\n    each: li\n    fields:\n      name: b\n      price: { select: i, type: number }\n';

async function learned(values: string, contract = 'version: 1\n') {
  const s = await session({ [CONTRACT]: contract, [PAGE]: PLANS });
  const { change, notes } = await s.request('htmlContract/learn', {
    uri: s.uri(PAGE),
    contract: s.uri(CONTRACT),
    values,
  });
  return change ? s.applied(change.edit) : notes.map(({ text }) => text);
}

test.each([
  'name,price\n"Small, plain",4.5\nLarge,18',
  '\uFEFFName;Price\r\nSmall, plain;4.50\r\n\r\nLarge;18\r\n;\r\n',
  'NAME\tPRICE\t\nLarge\t18\t\n',
  '[{ "name": "Large", "price": 18 }, "..."]',
  '{ "items": [{ "name": "Large", "price": 18 }, "..."] }',
])('%j is learned as a list', async (values) => {
  expect(await learned(values)).toBe(LIST);
});

test("a lone row may be the page's own values, and rows join the list that they share a name with", async () => {
  expect(await learned('title\nPlans')).toBe('version: 1\nfields:\n  title: h1\n');
  const plans = LIST.replace('items', 'plans');
  expect(await learned('name,price\nLarge,18', plans.replace(/ +price.*\n/, ''))).toBe(plans);
});

test.each([
  [' ', 'Paste JSON, or CSV with a header row.'],
  ['{ name: 1 }', 'This starts like JSON, but is not'],
  ['Large,18\nHuge,30', 'Expected the first row to name the fields, but column 2 has "18".'],
  ['name,price\nLarge', 'This is not CSV'],
  ['name,Name\na,b', 'Two columns are named "name".'],
])('%j is refused', async (values, message) => {
  await expect(learned(values)).rejects.toThrow(message);
});

test('the drawing holds nothing that runs, loads or leads anywhere, and is sent once', async () => {
  const s = await session({
    [PAGE]:
      '<style media=print>p{}</style><a href=/x onclick=go() class=c data-drawn-lit>Go</a><img src=x alt=Cat><script>go()</script><form action=/f>F</form>',
  });
  const ask = async (drawn?: string) =>
    (await s.request('htmlContract/preview', { uri: s.uri(PAGE), page: { drawn } })).page;
  const { key, drawing } = await ask();
  expect(drawing.styles).toEqual(['@media print {p{}}']);
  expect(drawing.nodes.slice(3).map(({ text, tag, attributes, label }) => text ?? [tag, label ?? attributes])).toEqual([
    ['a', [['class', 'c']]],
    'Go',
    ['span', 'image: Cat'],
    [undefined, undefined],
    ['div', [['data-drawn-as', 'form']]],
    'F',
  ]);
  expect((await ask(key)).drawing).toBeUndefined();
});
