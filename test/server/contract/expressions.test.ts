import { expect, test } from 'vitest';
import { completion } from '../../../server/contract/completion';
import { contractHover } from '../../../server/contract/hover';
import { definition } from '../../../server/contract/matches';
import { pageHover } from '../../../server/page/hover';
import { preview } from '../../../server/page/preview';
import { editorOn } from '../editor';
import { HALLS } from '../samples';

const [CONTRACT, PAGE] = Object.keys(HALLS) as [string, string];
const SOURCE: string = HALLS[CONTRACT];
const PROVIDED = ['now', 'today', 'addDays', 'formatDate'];

/** Replaces `before` with `marked`, and returns the completion labels that precede JavaScript's built-in names. */
function offered(before: string, marked: string, files = {}) {
  const e = editorOn({ ...HALLS, ...files });
  const labels = completion(e.workspace, e.openAt(CONTRACT, SOURCE.replace(before, marked))).map(({ label }) => label);
  return labels.includes('Array') ? labels.slice(0, labels.indexOf('Array')) : labels;
}

test.each([
  ['seats - sold', 'seats - (so‸', ['sold', 'seats', 'top', 'price', 'town', ...PROVIDED]],
  ['seats - sold', '‸', ['sold', 'seats', 'top', 'price', 'town', ...PROVIDED]],
  ['seats - sold', "'seats + ‸", ['sold', 'seats', 'top', 'price', 'town', ...PROVIDED]],
  ['seats > 5', 'seats > 5 && f‸', ['seats', 'free', 'worth', 'top', 'price', 'town', ...PROVIDED]],
  ['free * price', 'fr‸', ['seats', 'free', 'top', 'price', 'town', ...PROVIDED]],
  ['top.currency', 'top.‸', ['currency']],
  ['top.currency', 'seats.‸', []],
  ['town.toLowerCase() }}', 't‸', ['price', 'town', ...PROVIDED]],
  ['town.toLowerCase() }}', 'town }}/‸', []],
  ['fields:', "next: { url: '?p={{ ‸ }}' }\nfields:", ['page', 'top', 'price', 'town', ...PROVIDED]],
])('in place of %j, %j completes its names', (before, marked, names) => {
  expect(offered(before, marked)).toEqual(names);
});

test('the fields of a contract that is checked before are variables', () => {
  const login = { 'login.extract.yaml': 'version: 1\nurl: https://halls.example/\nfields:\n  token: h1\n' };
  const request = "request:\n  before: login.extract.yaml\n  headers: { X-Token: '{{ to‸ken }}' }\nfields:";
  expect(offered('fields:', request, login)).toContain('token');
  const e = editorOn({ ...HALLS, ...login });
  const at = e.openAt(CONTRACT, SOURCE.replace('fields:', request));
  expect(definition(e.workspace, at).map(e.place)).toEqual(['login.extract.yaml «token»']);
  expect(contractHover(e.workspace, at).contents.value).toBe(
    'A field of ` login `, which is checked before.\n\nIts inputs are known only in a run.',
  );
});

test.each([
  ['seats ‸- sold', ['- a.html, halls[0].free: seats = 40, sold = 15 → 25']],
  [
    'free * ‸price',
    [
      'A variable: 12 by default, 10 in south.',
      '',
      '- a.html, halls[0].worth: free = 25, top.currency = "EUR", price = 12 → "300 EUR"',
    ],
  ],
  ['seats ‸> 5', ['- a.html, halls: keeps 1 of 2 records', '  - seats = 40 → kept']],
  ['town.to‸Lower', ['- north: town = "Oslo" → "oslo"', '- south: town = "Rome" → "rome"']],
])('hover on %j shows inputs and result', (excerpt, lines) => {
  const e = editorOn(HALLS);
  const { value } = contractHover(e.workspace, e.at(CONTRACT, excerpt)).contents;
  expect(value.replace(/` (.*?) `/g, '$1').split('\n')).toEqual(lines);
});

test('hover says why an expression fails', () => {
  const e = editorOn(HALLS);
  const hoverWith = (before: string, marked: string) =>
    contractHover(e.workspace, e.openAt(CONTRACT, SOURCE.replace(before, marked))).contents.value;
  expect(hoverWith('seats - sold', 'seats.a.‸b + sold')).toMatch(/sold = 15 ` → \*\*fails\*\*: .*TypeError/);
  expect(hoverWith('town.toLowerCase()', 'town.‸nothing')).toMatch(/^- ` north `.*\*\*fails\*\*.*undefined/);
});

test.each([
  ['‸seats - sold', ['halls.extract.yaml «seats»'], [12]],
  ['seats - so‸ld', ['halls.extract.yaml «sold»'], [16]],
  ['‸seats > 5', ['halls.extract.yaml «seats»'], [12]],
  ['top.curr‸ency', ['halls.extract.yaml «currency»'], [7]],
  ['free * ‸price', ['halls.extract.yaml «price»', 'halls.extract.yaml «price»'], [1, 4]],
  ['‸worth', ['a.html «<h1>EUR</h1>»', 'a.html «<i>40</i>»', 'a.html «<u>15</u>»'], [0, 2, 2]],
])('%j leads to %j', (excerpt, places, lines) => {
  const e = editorOn(HALLS);
  const found = definition(e.workspace, e.at(CONTRACT, excerpt));
  expect([found.map(e.place), found.map(({ range }) => range.start.line)]).toEqual([places, lines]);
});

test.each([
  ['seats - sold', 'seats - sould + sold', '«sould» "sould" is not a name'],
  ['seats - sold', `'sold + ''a'' + * 2'`, '«*» The expression is not valid JavaScript'],
  ['free * price', 'free * cost', '«cost» "cost" is not a name'],
  ['town.toLowerCase()', 'twon', '«twon» "twon" is not a name'],
])('%j as %j is an error at its place', (before, after, problem) => {
  const e = editorOn({ ...HALLS, [CONTRACT]: SOURCE.replace(before, after) });
  expect(e.problems(CONTRACT)).toEqual([expect.stringContaining(problem)]);
});

test('a computed value leads to its inputs in the preview and in the page', () => {
  const e = editorOn(HALLS);
  const { fields, page } = preview(e.workspace, { uri: e.uri(PAGE), page: {} });
  const { parts } = fields[1].list.records[0].fields[2];
  expect(parts.map(({ name, values: [{ text, range }] }) => [name, text, range && e.covered(PAGE, range)])).toEqual([
    ['free', '25', '<i>40</i>'],
    ['top.currency', 'EUR', '<h1>EUR</h1>'],
    ['price', '12', undefined],
  ]);
  const { ranges } = page.fields.find(({ name }) => name === 'halls.free');
  expect(ranges.map((range) => e.covered(PAGE, range))).toEqual(['<i>40</i>', '<u>15</u>']);
  const { value } = pageHover(e.workspace, e.at(PAGE, '<i>4‸0')).contents;
  expect(value.replace(/` (.*?) `/g, '$1').split('\n\n')).toEqual([
    'halls: feeds halls[0].seats with 40',
    'halls: goes into halls[0].free, which is 25',
    'halls: goes into halls[0].worth, which is "300 EUR"',
  ]);
});
