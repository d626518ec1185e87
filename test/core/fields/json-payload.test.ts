import { stringify } from 'devalue';
import { expect, test } from 'vitest';
import { run } from './support';

const page = (payload, mark = 'id="__NUXT_DATA__"') =>
  `<h1>Tools</h1><script type="application/json" ${mark}>${payload}</script>`;
const value = (keys, payload) => run(`a: { select: script, ${keys} }`, page(payload));

const TOOLS =
  '[["ShallowReactive",1],{"data":2},["ShallowReactive",3],{"tools":4},[5,8],{"name":6,"price":7},"Spade",24,{"name":9,"price":10},"Rake",18.50]';

test('records hold values in place of indices, each at its entry', () => {
  const list = (type) =>
    run(`l: { select: script, json: '$.data.tools[*]', fields: { p: { json: $.price, type: ${type} } } }`, page(TOOLS));
  expect(list('number')).toMatchObject({ fields: { l: [{ p: 24 }, { p: 18.5 }] }, codes: [] });
  expect(list('integer').findings).toMatchObject([{ code: 'wrong-type', at: '18.50' }]);
  expect(run("l: { select: script, json: '$.data.tools[1]', fields: { a: $.a } }", page(TOOLS)).findings).toMatchObject(
    [{ code: 'missing-field', at: '{"name":9,"price":10}' }],
  );
});

test.each([
  ['data-nuxt-data="app"', '[{"price":1},24]', '24'],
  ['', '[["Reactive",1],{"price":2},24]', '24'],
  ['', '[{"price":1},24]', '1'],
])('in a script with %j, the price in %s is %s', (mark, payload, a) => {
  expect(run('a: { select: script, json: $..price }', page(payload, mark)).fields).toEqual({ a });
});

test.each([
  ['[{"data":1,"prerenderedAt":3},{"price":2},24,1700000000000]', '24'],
  ['[{"data":1},["ShallowReactive",2],{"price":3},24]', '24'],
  ['[{"data":1,"price":1},{"data":2}]', '1'],
])('in the body %s, the price is %s', (body, a) => {
  expect(run('a: $..price', body, 'input: { format: json }').fields).toEqual({ a });
});

test.each([
  ['$.a', stringify({ a: new Date(0) }), ['1970-01-01T00:00:00.000Z']],
  ['$.a', stringify({ a: new Set(['x']) }), ['x']],
  ['$.a.k', stringify({ a: new Map([['k', 7]]) }), ['7']],
  [
    '$.a',
    stringify({ a: [12n, undefined, NaN, -0, new URL('https://example.org/')] }),
    ['12', '0', 'https://example.org/'],
  ],
  ['$.a', '[{"a":1},[-7,50,40,2],"x"]', ['x']],
  ['$.*', '[{"a":1,"b":3,"c":5},["EmptyRef",2],"0",["EmptyShallowRef",4],"_",["Ref",6],["Money",7],9]', ['0', '9']],
  ['$..name', '[["Reactive",1],{"name":2,"self":0},"x"]', ['x']],
  ['$.self.self.name', '[["Reactive",1],{"name":2,"self":0},"x"]', ['x']],
])('%s in %s', (path, payload, a) => {
  expect(value(`json: '${path}', many: true`, payload)).toMatchObject({ fields: { a }, codes: [] });
});

test.each(['[{"a":9}]', '[{"a":"x"}]', '[["Ref",0]]', '[]', '[{"a":1},[-7,4000000000]]'])(
  '%s is invalid',
  (payload) => {
    expect(value('json: $.a, optional: true', payload).codes).toEqual(['invalid-json']);
  },
);

test('sharing does not multiply the work', () => {
  let doubled: object = { name: 'x' };
  for (let level = 0; level < 60; level++) doubled = { left: doubled, right: doubled };
  expect(value('json: $..name', stringify(doubled))).toMatchObject({ fields: { a: 'x' }, codes: [] });

  const loop: object[] = [];
  for (let index = 0; index < 60; index++) loop.push(loop);
  const nested = (depth) => (depth ? `l: { json: '$[*]', fields: { ${nested(depth - 1)} } }` : 'a: { value: 1 }');
  expect(value(`json: '$[*]', fields: { ${nested(5)} }`, stringify(loop)).codes).toEqual(['reference-loop']);
});
