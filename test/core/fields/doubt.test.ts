// Pages and contracts whose obvious reading is a wrong value.
import { expect, test } from 'vitest';
import { run } from './support';

const PRICES = 't: { table: table, fields: { p: { column: Price } } }';

test.each([
  ['<td>A<td>3<td>50', ['uneven-row']],
  ['<td>A<td>3<td></td>', []],
  ['<td>A<td>3<tr><td>B<td colspan=1>4', []],
])('the row %s under two headers', (row, codes) => {
  expect(run(PRICES, `<table><tr><th>Plan<th>Price<tr>${row}</table>`).codes).toEqual(codes);
});

test('a short row is a warning at that row', () => {
  const { findings } = run(PRICES, '<table><tr><th>Seats<th>Price<th>Setup<tr id=b><td>90<td>7</table>');
  expect(findings).toMatchObject([{ code: 'uneven-row', severity: 'warning', at: '<tr id=b>' }]);
});

test.each([
  ['March 4, 2026 9:00-10:00', null],
  ['March 4, 2026 9:00-5:00', null],
  ['9:00 am-10:00, March 4, 2026', null],
  ['2026-03-04 09:00-10:00', null],
  ['2026-03-04T09:00-10:00', '2026-03-04T19:00:00Z'],
  ['March 4, 2026 14:00 -05:00', '2026-03-04T19:00:00Z'],
  ['March 4, 2026 9:00 -1000', '2026-03-04T19:00:00Z'],
])('%s as a datetime', (text, v) => {
  expect(run('v: { select: p, type: datetime, timeZone: Europe/Berlin }', `<p>${text}</p>`).fields).toEqual({ v });
});

test('pick says when it passes over the match that it names', () => {
  const { findings } = run(
    'v: { select: time, attr: datetime, pick: first }',
    '<time>New</time><time datetime=2020-01-01>Old</time>',
  );
  expect(findings).toMatchObject([{ code: 'empty-pick', rule: 'fields.v.pick', at: '<time>New</time>' }]);
});

test('a record inside another is a warning', () => {
  const { findings } = run('r: { each: div, fields: { by: i } }', '<div>A<div id=b>B<i>bob</i></div>');
  expect(findings).toMatchObject([{ code: 'nested-record', at: '<div id=b>' }]);
});

test('the keys of a map are read as written', () => {
  expect(run('v: { select: p, many: true, map: { 1.10: LTS, 010: Ten } }', '<p>1.1<p>1.10<p>10<p>010').fields).toEqual({
    v: ['1.1', 'LTS', '10', 'Ten'],
  });
});

test('a word boundary in double quotes is refused', () => {
  expect(() => run('', '', 'reject: [{ pattern: "\\berror" }]')).toThrow('YAML reads \\b as a backspace');
});

test('a rule that a comment cuts short is a warning in the result', () => {
  expect(run('', '<p>Issue</p>', 'require:\n  - text: Issue #42 fixed').findings).toMatchObject([
    {
      code: 'needs-quotes',
      rule: 'require[0].text',
      message: "YAML reads #42 fixed as a comment. If that is not meant, write 'Issue #42 fixed'.",
    },
  ]);
});
