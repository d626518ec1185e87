import { describe, expect, test } from 'vitest';
import { evaluate, evaluateEach } from '../../../core/expressions/evaluate';
import {
  type Expression,
  JAVASCRIPT_NAMES,
  parseExpression,
  parseInterpolation,
  unknownNameProblems,
} from '../../../core/expressions/syntax';

const environment = {
  now: '2026-03-04T23:30:00.000Z',
  shared: { limit: 5, top: { ids: [2, 1] } },
  rule: 'fields.a.compute',
};
const parsed = (code: string) => parseExpression(code) as Expression;
const run = (code: string) => evaluate(parsed(code), environment);

describe('evaluating', () => {
  test.each([
    ['limit * 2 // doubled', 10],
    ['[now, today]', ['2026-03-04T23:30:00Z', '2026-03-04']],
    ['[new Date().getHours(), Date.now()]', [23, Date.parse(environment.now)]],
    ['[addDays(today, -4), addDays(now, 1)]', ['2026-02-28', '2026-03-05T23:30:00Z']],
    ["formatDate(now, 'E d MMM yyyy HH:mm XXX', 'Asia/Tokyo')", 'Thu 5 Mar 2026 08:30 +09:00'],
    ["formatDate(today, 'MM/dd/yyyy', 'America/Chicago')", '03/04/2026'],
    ["formatDate(today, 'unix')", '1772582400'],
    ['({ a: "é\\0😀\\ud800", b: null })', { a: 'é\0😀\ud800', b: null }],
    ['Object.groupBy([1, 2, 3], (n) => n % 2)', { 0: [2], 1: [1, 3] }],
    [
      '[typeof process, typeof require, typeof askHost, typeof performance].join()',
      'undefined,undefined,undefined,undefined',
    ],
    ["addDays.constructor('return typeof process')()", 'undefined'],
    [`[${JAVASCRIPT_NAMES.join()}].includes(undefined)`, false],
    ['[null ?? 2, null === 0, !null, typeof null, null?.a ?? 1]', [2, false, true, 'object', 1]],
    ['[-limit*2+(limit-1)**2, `a${limit,limit+1}${`b${limit}`}`, Math.max(...top.ids)]', [6, 'a6b5', 2]],
    ['(() => { let sum = 0; for (const id of top.ids) sum += id; return-sum; })()', -3],
  ])('%s', (code, value) => expect(run(code)).toEqual({ value }));

  test.each([
    ['top.none', 'gives undefined'],
    ...[
      'was - 15',
      'was < 100',
      '-was',
      "'a' + was",
      '`${was}`',
      '(limit => limit += was)(1)',
      'Number(was)',
      'new Date(was)',
    ].map((code) => [`(was => ${code})(null)`, expect.stringContaining('uses null (was) as a number or a text')]),
    ['Math.min(...[3, null])', expect.stringContaining('uses null (an argument of Math.min)')],
    ['[0 / 0]', 'gives NaN'],
    ['new Set([1])', 'gives a value of type Set'],
    ['new Date("soon")', 'gives an invalid Date'],
    ['(async () => 1)()', 'gives a value of type Promise'],
    ['Math.random()', 'throws TypeError: Math.random would give another answer in each run'],
    ["(1234.5).toLocaleString('de')", expect.stringContaining('toLocaleString knows no locale')],
    ["new Date().toLocaleDateString('de')", expect.stringContaining('toLocaleDateString knows no locale')],
    ['addDays(null, 1)', "throws TypeError: addDays needs a date such as '2026-03-04', not null"],
    ["formatDate(today, 'YYYY')", expect.stringContaining('has no token YYYY')],
    ["formatDate(now, 'HH', 'BST')", expect.stringContaining('needs an IANA zone')],
    ['010', expect.stringContaining('SyntaxError')],
    ['top.ids.sort()', expect.stringContaining('read-only')],
    ['(function f() { return f() + 1; })()', expect.stringContaining('stack')],
    ['"x".repeat(6e6)', expect.stringContaining('far more text than it reads')],
    ['Array.from({ length: 99 }, () => new Uint8Array(1e8))', expect.stringContaining('over 256 MB')],
  ])('%s fails', (code, problem) => expect(run(code)).toEqual({ problem }));

  test.each(['(() => { for (;;); })()', '/(a+)+$/.test("a".repeat(40) + "b")'])('%s is stopped', (code) => {
    expect(() => run(code)).toThrow(
      expect.objectContaining({ finding: expect.objectContaining({ code: 'expression-timeout' }) }),
    );
    expect(run('1 + 1')).toEqual({ value: 2 });
  });

  test("a record's names hide the shared ones, and one failure leaves the others", () => {
    const records = [{ limit: 'ab' }, { limit: null }, { limit: 'c' }];
    expect(evaluateEach(parsed('limit.length'), environment, records)).toEqual([
      { value: 2 },
      { problem: expect.stringContaining('TypeError') },
      { value: 1 },
    ]);
  });

  test('no state carries over to the next expression', () => {
    expect([run('(Math.kept = 1)'), run('Math.kept ?? 0')]).toEqual([{ value: 1 }, { value: 0 }]);
  });
});

describe('reading', () => {
  test('an unknown name is reported with its position, and a declared name is accepted', () => {
    expect(unknownNameProblems(parsed('rows.map((row) => row.n + prise)'), ['rows', 'price'])).toEqual([
      {
        problem: '"prise" is not a name that this expression can see. Did you mean "price"?',
        range: { start: 26, end: 31 },
      },
    ]);
  });

  test.each(['', 'a +', 'a; b', '1) + (2', 'return 1', 'await a', '('.repeat(15_000)])(
    'invalid syntax %# is refused',
    (code) => expect(parseExpression(code)).toHaveProperty('problem'),
  );

  test('"or" gets the operator that is meant', () => {
    expect(parseExpression('a == 1 or b == 2')).toHaveProperty('problem', expect.stringContaining('"or" as ||'));
  });

  test('a property that is read from a name is known', () => {
    expect(parsed("top.a + top['b c'] + top[x]").names.map(({ property }) => property)).toEqual([
      'a',
      'b c',
      undefined,
      undefined,
    ]);
  });

  test('an expression in a text may contain braces', () => {
    expect(parseInterpolation("/a/{{ { b: '}}' }.b }}?{{c}}")).toMatchObject([
      '/a/',
      { code: "{ b: '}}' }.b" },
      '?',
      { code: 'c' },
    ]);
    expect(parseInterpolation('{{ a } b')).toHaveProperty('problem', 'Expected }} after the expression.');
  });
});
