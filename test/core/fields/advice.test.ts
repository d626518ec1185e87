// Tests that each message names the cause, and that following its advice works.
import { expect, test } from 'vitest';
import { run } from './support';

const TABLE = (title) => `<table><tr>${title}<tr><td>Name<td>Age<tr><td>Ann<td>5</table>`;
const NAMES = 'fields: { a: { column: Name } }';
const VERSIONS = 'each: li, order: { by: v, direction: descending }, fields: { v: { type: version';

test.each([
  [
    'a: { select: p, type: date }',
    '<p>Tuesday, March 17',
    'It has no year. Set "year"',
    'a: { select: p, type: date, year: next }',
  ],
  [
    'a: { select: p, type: date }',
    '<p>17/03',
    'It has no year.',
    'a: { select: p, type: date, year: next, format: dd/MM }',
  ],
  [
    "a: '#t > tr > td'",
    '<table id=t><tr><td>1</table>',
    'a <tbody>, even if the page does not write one. Use "#t > tbody > tr > td".',
    "a: '#t > tbody > tr > td'",
  ],
  [
    `l: { table: table, ${NAMES} }`,
    TABLE('<td colspan=2>People'),
    'Row 2 has it. If the rows above are titles, set "headerRows: 2".',
    `l: { table: table, headerRows: 2, ${NAMES} }`,
  ],
  [
    `l: { table: table, ${NAMES} }`,
    TABLE('<td>People<td>'),
    'set "headerRows: 2".',
    `l: { table: table, headerRows: 2, ${NAMES} }`,
  ],
  [
    `l: { table: table, ${NAMES} }`,
    TABLE('<td>People<td>2026'),
    'and call the column "People Name".',
    'l: { table: table, headerRows: 2, fields: { a: { column: People Name } } }',
  ],
  [
    `l: { ${VERSIONS} } } }`,
    '<li>4.13<li>4.12b<li>4.12a<li>4.12<li>4.12rc1',
    'set "suffix: later" on v.',
    `l: { ${VERSIONS}, suffix: later } } }`,
  ],
])('%s on %s', (fields, html, advice, mended) => {
  expect(run(fields, html).findings[0].message).toContain(advice);
  expect(run(mended, html).codes).toEqual([]);
});

test.each([
  ["a: '#stats td'", ''],
  ['l: { each: "#stats", fields: { a: td } }', ''],
  ['', 'require: [{ select: td }]'],
  ['', 'text: { root: table }'],
])('a match inside a comment is named: %s%s', (fields, rest) => {
  const [{ message, at }] = run(fields, '<div id=stats>x\n<!--\n<table><tr><td>1</table>\n--></div>', rest).findings;
  expect([message.includes('inside a comment (line 3)'), at]).toEqual([true, expect.stringMatching(/^<(td|table)>$/)]);
});

test('a comment in another record is not attributed to this record', () => {
  const { findings } = run('l: { each: li, fields: { a: b } }', '<li>x</li><li>y<!--<b>1</b>--></li>');
  expect(findings.map(({ message }) => message.includes('comment'))).toEqual([false, true]);
});
