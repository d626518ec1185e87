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
  const { status, ...result } = run(`v: { select: p, pattern: '${pattern}', ${keys} }`, `<p>${text}</p>`);
  expect([status, result.fields, result.codes]).toEqual(['ok', { v }, codes]);
});

test('a warning names the first record that it is true of, the rule, and what is lost', () => {
  const { findings } = run("r: { each: li, fields: { v: { pattern: '\\d+' } } }", '<li>1</li><li>2-3</li><li>4-5</li>');
  expect(findings).toMatchObject([
    {
      rule: 'fields.r.fields.v.pattern',
      at: '<li>2-3</li>',
      message: expect.stringMatching(/^r\[1\]\.v: the pattern gives "2", but matches "3" as well\./),
    },
  ]);
});
