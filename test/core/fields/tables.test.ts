import { expect, test } from 'vitest';
import { headersOf } from '../../../core/fields/table-model';
import { repeat, run } from './support';

const table = (fields, rows, keys = '') =>
  run(`t: { table: table, ${keys} fields: { ${fields} } }`, `<table>${rows}</table>`);
const AB = 'a: { column: A }, b: { column: B }';

// prettier-ignore
test.each([
  ['the first row as header', AB, '<tr><td>B<td>A<tr><td>1<td>2', [{ a: '2', b: '1' }]],
  ['a footer before the body', AB, '<thead><tr><th>A<th>B<tfoot><tr><td>x<td>y<tbody><tr><td>1<td>2', [{ a: '1', b: '2' }]],
  ['a repeated header and a bare row', AB, '<tr><th>A<th>B<tr><td>1<td>2<tr></tr><tr><th>A<th>B<tr><th>3<th>4',
    [{ a: '1', b: '2' }, { a: '3', b: '4' }]],
  ['spans in the last column', AB, '<tr><th>A<th>B<tr><td>1<td rowspan=0>x<tr><td>2<tbody><tr><td>3<td>y',
    [{ a: '1', b: 'x' }, { a: '2', b: 'x' }, { a: '3', b: 'y' }]],
  ['two header rows', "p: { column: Plan }, n: { column: price net }, g: { column: Price Gross }",
    '<tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Net<th>Gross<tr><td>S<td colspan=2>0', [{ p: 'S', n: '0', g: '0' }]],
  ['a title row', 'a: { column: A }, b: { column: Fares B }', '<tr><th colspan=2>Fares<tr><th>A<th>B<tr><td>1<td>2',
    [{ a: '1', b: '2' }]],
  ['a blank header', "a: { column: '' }", '<tr><td><th>B<tr><th>x<td>1', [{ a: 'x' }]],
  ['duplicate headers and many', 'a: { column: A, many: true }', '<tr><th>A<th>A<tr><td>1<td>2', [{ a: ['1', '2'] }]],
  ['a list in a cell', 'a: { column: A, each: li, fields: { x: {} } }', '<tr><th>A<th>B<tr><td><li>1<td><li>2', [{ a: [{ x: '1' }] }]],
  ['a selector into a spanning cell', 'u: u', '<tr><th>A<th>B<tr><td rowspan=2><u>x</u><td>1<tr><td>2', [{ u: 'x' }, { u: 'x' }]],
  ['spans far larger than the table', AB,
    '<tr><th colspan=99999999999>A<th>B<tr><td colspan=1000 rowspan=99999999999>x<td colspan=-1>1<tr><td colspan=0>2',
    [{ a: 'x', b: '1' }, { a: 'x', b: '2' }]],
])('a table with %s', (_, fields, rows, t) => {
  expect(table(fields, rows)).toMatchObject({ status: 'ok', fields: { t }, codes: [] });
});

test('headerRows overrides the header', () => {
  expect(table('a: { column: A x }', '<tr><td>A<tr><td>x<tr><td>1', 'headerRows: 2,').fields.t).toEqual([{ a: '1' }]);
});

test('a missing column is reported once, with the headers that exist', () => {
  const rows = '<tr><th>Plan</th><th>Prices</th><tr><td>S<td>1<tr><td>M<td>2';
  const message = 't[0].p: expected a column "Price", but the headers are "Plan", "Prices".';
  const { findings, trace } = table('p: { column: Price }', rows);
  expect(findings).toMatchObject([{ code: 'missing-column', severity: 'error', message, at: '<th>Prices</th>' }]);
  expect(trace[0].records.map(({ fields }) => fields[0].state)).toEqual(['missing', 'missing']);
  expect(table('p: { column: Price, optional: true }', rows).findings).toMatchObject([
    { severity: 'error', message: expect.stringContaining(`${message} If it was renamed`) },
  ]);
  expect(table('p: { column: [Price, Prices] }', rows)).toMatchObject({
    fields: { t: [{ p: '1' }, { p: '2' }] },
    codes: ['alternative-used'],
  });
});

test.each([
  ['two headers alike', '<tr><th>A<th>a<th>B<tr><td>1<td>1<td>2', ['ambiguous-field']],
  ['two values under one header', '<tr><th colspan=2>A<th>B<tr><td>1<td>2<td>3', ['ambiguous-field']],
  ['a short row', '<tr><th>A<th>B<tr><td>1', ['missing-field', 'uneven-row']],
  ['no body', '<tr><th>A<th>B', ['missing-records']],
  ['no rows', '<caption>x</caption>', ['missing-records']],
  ['a row across all columns', '<tr><th>A<th>B<tr><td colspan=2>Note', ['spanning-row']],
  ['spans that pile up', `<tr><th>A<th>B${repeat(2500, () => '<tr><td rowspan=0>x')}`, ['table-too-large']],
])('%s is a finding', (_, rows, codes) => expect(table(AB, rows).codes).toEqual(codes));

test('the advice for a spanning row works', () => {
  const rows = '<tr><th>A<th>B<tr><td colspan=2>Note<tr><td><b>1</b><td>2';
  expect(table(AB, rows, "except: ':scope > :only-child',")).toMatchObject({
    fields: { t: [{ a: '1', b: '2' }] },
    codes: [],
  });
});

test('an element that is no table is a finding', () => {
  expect(run(`t: { table: div, fields: { ${AB} } }`, '<div>x</div>').codes).toEqual(['not-a-table']);
});

test('headersOf gives the headers of a list or of the table around an element', () => {
  const { page } = run('', '<div><table><tr><th>A<th><tr><td><b>1</b><td>2</table></div><table><tr><th>A<th>C</table>');
  expect(headersOf(page, { table: 'table' })).toEqual(['A', '', 'C']);
  expect(headersOf(page, { table: 'table', within: 'div', headerRows: 2 })).toEqual(['A 1', '2']);
  expect(
    headersOf(
      page,
      page.document.elements.find(({ name }) => name === 'b')!,
    ),
  ).toEqual(['A', '']);
});
