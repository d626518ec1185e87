import { expect, test } from 'vitest';
import { readConfig } from '../../../core/contract/contract';

const F = 'fields: { x: b }';

// The error must point at the key that follows the ^.
test.each([
  ["^a: 'div >'", 'not a valid selector'],
  ['^__proto__: h1', 'cannot be a key'],
  ['a: { select: p, case: lower, map: { ^Yes: y } }', 'never matches after "case: lower". Write "yes"'],
  ['a: { each: p, where: { ^s: Open }, fields: { s: { case: lower } } }', 'Write "open"'],
  ['a: { ^template: {name}, parts: { name: p } }', "Write '{name}'"],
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
  ['a: { select: b, type: number, ^timeZone: UTC }', 'Set "type" to date or datetime'],
  ['a: { select: b, type: date, ^format: DD/MM/YYYY }', 'Write dd'],
  ['a: { select: b, type: date, ^minValue: soon }', 'Expected a date'],
  ['a: { select: b, type: version, ^minValue: 1.10 }', 'Put it in quotes'],
  ['a: { select: b, type: number, minValue: 2, ^maxValue: 1 }', 'can never hold'],
  ['a: { select: b, map: { ^In stock: true } }', 'set "type: boolean"'],
  ['a: { select: b, type: integer, oneOf: [1, ^two] }', 'Expected an integer'],
  ["a: { ^template: '{days}', parts: { day: b } }", 'has no part "days". Did you mean "day"?'],
  ["a: { ^template: '{day', parts: { day: b } }", 'without its partner'],
  ["a: { template: '{x}', parts: { x: b, ^y: i } }", 'does not use "y"'],
  ["a: { template: '{x}', parts: { x: { select: b, ^many: true } } }", 'A part is a single value'],
  ["a: { template: '{x}', ^select: p, parts: { x: b } }", 'different sources'],
  ['a: { value: x, ^label: y }', 'different sources'],
  ['a: { value: x, ^case: upper }', 'does not apply to a constant'],
  ['a: { ^value: x, type: date }', 'Expected a date'],
  ['a: { ^preceding: h2 }', 'looks back from a record'],
  ["a: { ^ld: 'Product.offers[0]' }", 'not a path of names'],
  ["a: { select: b, replace: { pattern: (x), ^with: '$2' } }", 'no group $2'],
  ["a: { select: b, replace: [{ pattern: (x), ^with: '\\1' }] }", 'Write $1'],
  ["a: { select: b, ^split: ',' }", 'needs "many: true"'],
  ["a: { select: b, many: true, ^split: '\\n' }", 'two characters'],
  ['a: { select: b, many: true, ^global: true }', 'needs a "pattern"'],
  ['a: { select: b, ^after: x }', 'needs "json"'],
  ['a: { select: b, type: number, ^default: none }', 'Expected a number'],
  ['a: { select: b, type: money, ^currency: $ }', 'ISO 4217'],
  ['a: { select: b, type: duration, ^unit: kg }', 'not a unit of time'],
  ['a: { select: b, type: date, ^format: [d MMM yyyy, d MMM] }', 'or set "year"'],
  ['a: { select: b, ^query: [id] }', 'Set "type" to url'],
  [`a: { each: li, where: { ^y: 1 }, ${F} }`, 'not a field of this list'],
  [`a: { each: li, where: { ^x: 2026 }, ${F} }`, 'Put it in quotes'],
  [`n: b, a: { each: li, ^count: n, ${F} }`, '"type: integer"'],
  [`a: { each: li, ^lead: true, ${F} }`, 'only with "sections"'],
  [`g: { fields: { a: { each: li, ^optional: true, ${F} } } }`, 'Add an "empty" rule'],
  [`a: { ^optional: true, either: [{ each: li, ${F} }] }`, 'Add an "empty" rule'],
  ['a: { ^type: date, either: [b, i] }', 'Move it into the entries'],
  [`a: ${'{ either: ['.repeat(8)}{ ^either: [${'{ either: ['.repeat(90)}b${'] }'.repeat(99)}`, 'nested 8 deep'],
  ['a: { ^select: b } }\ninput: { format: json', 'the input is JSON'],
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
