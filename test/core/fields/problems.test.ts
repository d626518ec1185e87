import { expect, test } from 'vitest';
import { readConfig } from '../../../core/contract/contract';

const F = 'fields: { x: b }';

// The error belongs at the key after the ^.
test.each([
  ["^a: 'div >'", 'not a valid selector'],
  ['^__proto__: h1', 'cannot be a key'],
  ['a: h1, ^a: h2', 'Invalid YAML'],
  ['^a: { attr: href }', 'needs "select"'],
  ['a: { ^select: [] }', 'empty list'],
  ['a: { ^each: li }', 'Add "fields"'],
  [`a: { select: li, ^key: x, ${F} }`, 'needs one of: each, sections, table, json'],
  ['a: { each: li, ^fields: {} }', 'at least one field'],
  [`a: { each: li, ^table: table, ${F} }`, 'Keep one'],
  [`a: { each: li, ^type: date, ${F} }`, 'belongs to a value'],
  [`a: { each: li, ^select: ul, ${F} }`, 'use "within"'],
  [`a: { each: li, ^until: hr, ${F} }`, 'only with "sections"'],
  [`a: { each: li, ^headerRows: 1, ${F} }`, 'only with "table"'],
  [`a: { each: li, ^min: 0, ${F} }`, 'Add an "empty" rule'],
  [`a: { each: li, ^optional: true, ${F} }`, 'Add an "empty" rule'],
  [`a: { each: li, min: 3, ^max: 2, ${F} }`, 'can never hold'],
  ['a: { each: li, ^key: nam, fields: { name: b } }', 'Did you mean "name"?'],
  ['a: { each: li, order: { ^by: x }, fields: { x: { many: true } } }', 'a single value is needed'],
  ['a: { each: li, fields: { x: { ^column: A } } }', '"table" list'],
  [`a: { each: li, fields: { y: { each: p, ^empty: [], ${F} } } }`, 'top-level list'],
  ['a: { select: script, json: $, fields: { ^x: name } }', 'not a valid JSONPath'],
  ['a: { select: script, json: $, fields: { x: { ^select: b } } }', 'this record is JSON'],
  ['a: { select: script, json: $, ^except: b, fields: { x: $ } }', 'with a filter'],
  ['a: { select: b, many: true, ^pick: first }', 'Keep one'],
  ['a: { select: b, type: number, ^min: 1 }', 'use minValue'],
  ['a: { select: b, ^unit: GB }', 'Set "type" to integer or number'],
  ['a: { select: b, type: date, ^timeZone: UTC }', 'Set "type" to datetime'],
  ['a: { select: b, type: date, ^format: DD/MM/YYYY }', 'Write dd'],
  ['a: { select: b, type: date, ^minValue: soon }', 'Expected a date'],
  ['a: { select: b, type: version, ^minValue: 1.10 }', 'Put it in quotes'],
  ['a: { select: b, type: number, minValue: 2, ^maxValue: 1 }', 'can never hold'],
  ['a: { select: b, map: { ^In stock: true } }', 'set "type: boolean"'],
  ['a: { select: b, type: integer, oneOf: [1, ^two] }', 'Expected an integer'],
  [`a: { each: li, ${F} }, b: { each: p, ${F} } }\n^empty: [{ text: none }]\ntext: {`, 'Give each its own'],
])('%s', (fields, message) => {
  const marked = `version: 1\nfields: { ${fields} }`;
  expect(readConfig(marked.replace('^', '')).problems).toMatchObject([
    { message: expect.stringContaining(message), range: { start: marked.indexOf('^') } },
  ]);
});

test.each(['\r\n', '\r'])('a contract whose lines end in %j is read', (end) => {
  expect(readConfig(['# Note', 'version: 1', 'fields:', '  a: h1', ''].join(end)).config?.fields).toMatchObject([
    { name: 'a', source: { select: [{ value: 'h1' }] } },
  ]);
});
