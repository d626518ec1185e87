import { expect, test } from 'vitest';
import { jsonPathProblem, queryJson } from '../../core/select/json-path';

const valuesOf = (path: string, value) => queryJson(path, value)!.map((result) => result.value);
const nested = (depth: number) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);

test.each([
  ['$[?@>0.5]', [0.25, 0.75], [0.75]],
  ['$[?@==0e1 || @==-0.5 || @==0.1E1]', [0, -0.5, 1, 2], [0, -0.5, 1]],
  [
    '$.v[?@.t[?@==$.want]].id',
    {
      want: 'x',
      v: [
        { id: 1, t: ['x'] },
        { id: 2, t: ['y'], want: 'y' },
      ],
    },
    [1],
  ],
  ['$.v[?count(@[?@[?@==$.n]])==1]', { n: 1, v: [[[1]], [[2]]] }, [[[1]]]],
  ['$..a', { a: 1, b: [{ a: 2 }, { c: { a: 3 } }] }, [1, 2, 3]],
  ['$[-1, 0, 5, 2:0:-1]', ['a', 'b', 'c'], ['c', 'a', 'c', 'b']],
  ['$[?@.a]', [{ a: false }, { a: null }, {}], [{ a: false }, { a: null }]],
  ['$[?!@.a && @.b!=1]', [{ a: 1 }, { b: 1 }, {}], [{}]],
  ['$[?@.a==@.b].n', [{ n: 1, a: {}, b: [] }, { n: 2, a: { x: [1] }, b: { x: [1] } }, { n: 3 }], [2, 3]],
  ["$[?@<='1']", [1, '1', null], ['1']],
  ["$[?@>'\uffff']", ['😀', 'a'], ['😀']],
  ['$[?length(@)==1]', ['😀', 'ab', [0], { a: 0 }, 1], ['😀', [0], { a: 0 }]],
  ["$[?value(@..a)=='x']", [{ b: { a: 'x' } }, { a: 'x', b: { a: 'x' } }], [{ b: { a: 'x' } }]],
  ["$[?match(@, '1|true|.ndefined') || match(@.a, '.*')]", [1, '1', true, ['1'], '11'], ['1']],
  ["$[?match(@, '^a')]", ['a', 'ab'], ['a']],
  ["$[?match(@, 'a.b.c')]", ['a😀b c', 'a\nb c'], ['a😀b c']],
  [`$[?search(@, "it's")]`, ["so it's", 'its'], ["so it's"]],
  [String.raw`$[?match(@, '[0-9,]+\\-\\p{Lu}')]`, ['1,5-É', '1,5-é'], ['1,5-É']],
  [String.raw`$[?search(@, '\\d') || search(@, '(?=1)') || search(@, '1+?') || search(@, '(')]`, ['1'], []],
  [String.raw`$['\u0001', 'a\'"\\']`, { '\u0001': 1, 'a\'"\\': 2 }, [1, 2]],
  ['$.length', [1], []],
  ['$..toString', { a: {} }, []],
  ['$.data-id', { 'data-id': 1 }, [1]],
])('%s', (path, value, expected) => {
  expect(valuesOf(path, value)).toEqual(expected);
});

test('a result says where it is', () => {
  expect(queryJson('$..b[-1]', { a: [{ b: [1, 2] }] })).toEqual([{ value: 2, location: ['a', 0, 'b', 1] }]);
});

test('a long array is searched', () => {
  const items = Array.from({ length: 200_000 }, (_, index) => index);
  expect(valuesOf('$[*]', items).length).toBe(200_000);
  expect(valuesOf('$..[?@==199999]', { items })).toEqual([199_999]);
});

test('a value that is nested too deeply gives no answer', () => {
  expect(queryJson('$..a', nested(999))).toEqual([]);
  expect(queryJson('$..a', nested(1000))).toBeUndefined();
  expect(queryJson('$[?@==$[0]]', [nested(5000), nested(5000)])).toBeUndefined();
  expect(queryJson('$[0][0]', nested(5000))).toHaveLength(1);
});

test.each(['a', '$.', '$[?@==01]', '$[?@==1.]', "$['\n']", String.raw`$['\ud800']`, '$[?length(@)]', '$[?@.*==1]'])(
  '%j is refused',
  (path) => expect(jsonPathProblem(path)).toContain('is not a valid JSONPath'),
);

test('a filter refuses an integer that it cannot compare exactly', () => {
  expect(jsonPathProblem('$[?@.id==9007199254740993].n')).toContain('too long to compare exactly');
  expect(jsonPathProblem('$[?@.id==9007199254740991].n')).toBeUndefined();
});
