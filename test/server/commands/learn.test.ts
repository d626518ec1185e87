import { expect, test } from 'vitest';
import { learn } from '../../../server/commands/learn';
import { editorOn } from '../editor';
import { CONTRACT, PAGE } from '../../support/session';

const PLANS =
  '<h1>Plans</h1><ul><li><b>Small, plain</b> <i>$4.50</i><li><b>Large</b> <i>$18</i><li><b>Huge</b> <i>$30</i></ul>';
const LIST =
  'version: 1\nfields:\n  items:\n    each: li\n    fields:\n      name: b\n      price: { select: i, type: number }\n';

function learned(values: string, contract = 'version: 1\n') {
  const e = editorOn({ [CONTRACT]: contract, [PAGE]: PLANS });
  const { change, notes } = learn(e.workspace, {
    uri: e.uri(PAGE),
    contract: e.uri(CONTRACT),
    values,
  });
  return change ? e.applied(change.edit) : notes.map(({ text }) => text);
}

test.each([
  'name,price\n"Small, plain",4.5\nLarge,18',
  '\uFEFFName;Price\r\nSmall, plain;4.50\r\n\r\nLarge;18\r\n;\r\n',
  'NAME\tPRICE\t\nLarge\t18\t\n',
  '[{ "name": "Large", "price": 18 }, "..."]',
  '{ "items": [{ "name": "Large", "price": 18 }, "..."] }',
])('%j is learned as a list', (values) => {
  expect(learned(values)).toBe(LIST);
});

test("a lone row may be the page's own values, and rows join the list that they share a name with", () => {
  expect(learned('title\nPlans')).toBe('version: 1\nfields:\n  title: h1\n');
  const plans = LIST.replace('items', 'plans');
  expect(learned('name,price\nLarge,18', plans.replace(/ +price.*\n/, ''))).toBe(plans);
});

test.each([
  [' ', 'Paste JSON, or CSV with a header row.'],
  ['{ name: 1 }', 'This starts like JSON, but is not'],
  ['Large,18\nHuge,30', 'Expected the first row to name the fields, but column 2 has "18".'],
  ['name,price\nLarge', 'This is not CSV'],
  ['name,Name\na,b', 'Two columns are named "name".'],
])('%j is refused', (values, message) => {
  expect(() => learned(values)).toThrow(message);
});
