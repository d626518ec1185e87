import { expect, test } from 'vitest';
import { run } from './support';

test.each([
  ['[^,]+', 'many: true', 'a,b,c', ['a'], ['more-matches']],
  ['\\d+', '', 'Page 1 of 3', '1', ['more-matches']],
  ['\\$(\\d+)', 'pick: last', '$20, now $15', '20', ['more-matches']],
  ['\\d+', 'pick: first', 'Page 1 of 3', '1', []],
  ['\\d+', '', '5 of 5', '5', []],
  ['of (\\d+)', '', 'Page 1 of 3', '3', []],
  ['(.*)', '', 'All of it', 'All of it', []],
  ['(\\d*)', '', '12 👍 apples', '12', []],
  ['PT(?:(\\d+)H)?(?:(\\d+)M)?', '', 'PT1H30M', '1', ['unused-group']],
  ['(Mr|Ms) (\\w+)', '', 'Ms Lee', 'Ms', ['unused-group']],
  ['(?<day>\\d+) (?<month>\\w+)', '', '4 March', '4', ['unused-group']],
  ['(\\d+(\\.\\d+)?)', '', 'at 4.5', '4.5', []],
  ['v(\\d+)|version (\\d+)', '', 'version 7', '7', []],
  ['(\\d+)(\\s*)kg', '', '7 kg', '7', []],
  ['^(x)|(a+)+$', '', `x${'a'.repeat(40)}!`, 'x', []],
])('the pattern %s with { %s } on %s', (pattern, keys, text, v, codes) => {
  const result = run(`v: { select: p, pattern: '${pattern}', ${keys} }`, `<p>${text}</p>`);
  expect([result.fields, result.codes]).toEqual([{ v }, codes]);
});

test.each([
  ["select: p, pattern: '\\d+'", 'contract-failed'],
  ["select: p, pattern: '\\d+', many: true, type: integer", 'contract-failed'],
  ["select: p, pattern: '\\d+', many: true", 'contract-failed'],
  ["select: p, pattern: '(\\d+)H(\\d+)M', type: integer", 'contract-failed'],
  ["template: '{a} h', parts: { a: { select: p, pattern: '(\\d+)H(\\d+)M' } }", 'contract-failed'],
  ["select: p, pattern: '(\\d+)H(\\d+)M'", 'ok'],
])('{ %s } leaves part of PT1H30M out, and is %s', (keys, status) => {
  const result = run(`v: { ${keys} }`, '<p>PT1H30M</p>');
  expect([result.status, result.findings.length]).toEqual([status, 1]);
});

test('a doubt names the first record that it applies to, the rule, and what is lost', () => {
  const { findings } = run("r: { each: li, fields: { v: { pattern: '\\d+' } } }", '<li>1</li><li>2-3</li><li>4-5</li>');
  expect(findings).toMatchObject([
    {
      rule: 'fields.r.fields.v.pattern',
      at: '<li>2-3</li>',
      message: expect.stringMatching(/^r\[1\]\.v: the pattern gives "2", but matches "3" as well\./),
    },
  ]);
});

test.each([
  ["replace: { pattern: 'Mr ' }, pattern: '^\\w+'", 'Mr Smith', 'Mr', ['step-order']],
  ["case: lower, replace: { pattern: 'mr ' }", 'Mr Smith', 'mr smith', ['step-order']],
  ["map: { Free: '0' }, pattern: '\\d+', default: null", 'Free', null, ['step-order']],
  ["replace: { pattern: ';', with: ',' }, split: ',', many: true", 'a;b,c', ['a,b', 'c'], ['step-order']],
  ["pattern: '^\\w+', replace: { pattern: 'Mr ' }", 'Mr Smith', 'Mr', []],
  ["replace: { pattern: '-' }, pattern: 'No (\\S+)'", 'No 1-2', '12', []],
  ["case: lower, pattern: '[A-Z]{2}'", 'in CA', 'ca', []],
  ["map: { U: Unpublished }, pattern: '\\((U)\\)'", 'Case (U)', 'Unpublished', []],
])('the steps { %s } on %s give %j', (keys, text, v, codes) => {
  expect(run(`v: { select: p, ${keys} }`, `<p>${text}</p>`)).toMatchObject({ fields: { v }, codes });
});

test('the advice on the order of steps gives the value that it promises', () => {
  const [replace, pattern, html] = ["replace: { pattern: 'Mr ' }", "pattern: '^\\w+'", '<p>Mr Smith'];
  expect(run(`v: { select: p, ${replace}, ${pattern} }`, html).findings[0]!.message).toContain(
    '"replace" is written before "pattern", but runs after it. In the written order the value would be "Smith".',
  );
  const advised = `v: { template: '{a}', parts: { a: { select: p, ${replace} } }, ${pattern} }`;
  expect(run(advised, html)).toMatchObject({ fields: { v: 'Smith' }, codes: [] });
});
