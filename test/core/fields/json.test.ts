import { expect, test } from 'vitest';
import { repeat, run } from './support';

const scripts = (...blocks) =>
  `<p>x</p>${blocks.map((block) => `<script type="application/ld+json">${block}</script>`).join('')}`;
const value = (keys, ...blocks) => run(`a: { select: script, ${keys} }`, scripts(...blocks));

test.each([
  ['json: $.a', '{"a": 12345678901234567890}', '12345678901234567890', '12345678901234567890'],
  ['json: $.a, type: version', '{"a": 1.10}', '1.10', '1.10'],
  ['json: $.a, type: number, locale: de', '{"a": 1.25e1}', 12.5, '1.25e1'],
  ['json: $.a, type: boolean', '{"a": false}', false, 'false'],
  ['json: $.a', '\r\n//<![CDATA[\r\n{"b": 1,\r\n"a": " x\\u00e9 "}\r\n//]]>\r\n', 'xé', '" x\\u00e9 "'],
  ['json: $.a', '/* <![CDATA[ */{"a": "x"}/* ]]> */', 'x', '"x"'],
  ['json: $.a', '<!--{"a": "x"}-->', 'x', '"x"'],
  ['json: $.a', '<!--//--><![CDATA[//><!--\n{"a": "x"}\n//--><!]]>', 'x', '"x"'],
  ['json: $.a', '<!-- <![CDATA[ {"a": "x"}; ]]> -->', 'x', '"x"'],
  ['json: $.a', '\ufeff{"a":\u00a0"x"} ;\n', 'x', '"x"'],
  ['json: $.a', '{"b": "1\n2\t\u0001", "a": "x\r\ny\rz"}', 'x\ny\nz', '"x\r\ny\rz"'],
  ['json: $.a, type: version', '{"b": "\n\n\n", "a": 1.10}', '1.10', '1.10'],
  [String.raw`json: "$['a\\nb']"`, '{"a\nb": "x"}', 'x', '"x"'],
  ['json: $.a', String.raw`{"a": "it\'s \x26 \\x26"}`, String.raw`it's & \x26`, String.raw`"it\'s \x26 \\x26"`],
  ['json: $.a', '{ // "a": 1\n"b": [1, /* 2 */], "a": "//x, /*y*/ ,];",\n}', '//x, /*y*/ ,];', '"//x, /*y*/ ,];"'],
  [
    'json: $.a',
    '{&quot;b&quot;:&#34;\n&#34;,&quot;a&quot;:&quot;x &amp;amp; y&quot;}',
    'x &amp; y',
    '&quot;x &amp;amp; y&quot;',
  ],
  ['json: $.a', '{&q;a&q;:&q;&l;x&g; &a;q;&q;}', '<x> &q;', '&q;&l;x&g; &a;q;&q;'],
  ['json: $.a', '{"a": "&quot;x&q;"}', '&quot;x&q;', '"&quot;x&q;"'],
  ['json: $.__proto__', '{"b": "\n", "__proto__": "x"}', 'x', '"x"'],
  ['json: $.a, many: true', '{"a": ["x", null, "y"]}', ['x', 'y'], '"x"'],
  ["json: '$.a[-1]'", '{"a": ["x", "y"]}', 'y', '"y"'],
  ['json: $.a', '{"a": "x", "a": "x", "b": 1, "b": 2}', 'x', '"x"'],
  ['json: $.__proto__.a', '{"__proto__": {"a": "x"}}', 'x', '"x"'],
  ['json: $.constructor, optional: true', '{}', null, undefined],
])('%s in %j', (keys, block, a, source) => {
  const { fields, codes, trace, sourceOf } = value(keys, block);
  expect([fields.a, codes, sourceOf(trace[0].items[0]?.range)]).toEqual([a, [], source]);
});

test.each([
  ['{"b": "\n", "a": }', 'invalid-json', '}'],
  ['{"a": "x", "a": "y"}', 'ambiguous-field', '"y"'],
  ['{"a": {"b": 1}}', 'wrong-type', '{"b": 1}'],
])('%s fails even an optional field', (block, code, at) => {
  expect(value('json: $.a, optional: true', block).findings).toMatchObject([{ code, severity: 'error', at }]);
});

test.each([
  '{"a": "x"',
  '{"a": "x", "b": "cut\n',
  '{"a": "x",',
  '{"a": "x"} /* cut',
  '<!-- {"a": "x"}',
  '{"a": "x"}{"a": "y"}',
  '{"a": "x"}; {"a": "y"};',
  '{"a": "x"}}',
  '{"a": "x",\n"b": "no end,\n"c": "y"}',
  '{"a": "say "x""}',
  '{"a": "<a href="//example.org">x</a>"\n}',
  '{"a": [1,,]}',
  '{"a": [,]}',
  '{"a": 1/**/2}',
  String.raw`{"a": "C:\dir"}`,
  String.raw`{"a": "\xc3\xa9"}`,
  "{a: 'x'}",
  'var data = {"a": "x"};',
  '// {"a": "x"}',
  ';',
])('%j is not guessed at', (block) => {
  expect(value('json: $.a, optional: true', block)).toMatchObject({
    status: 'contract-failed',
    codes: ['invalid-json'],
  });
});

test.each([
  ['json: $.a', '{"b": ', 'ok', 'invalid-json'],
  ['json: $.a', 'start({"a": "y"});', 'ok', 'invalid-json'],
  ['json: $.a', '{"a": "x", "b": "say "no""}', 'ok', 'invalid-json'],
  ['json: $.a, pick: last', '{"a": "y", "b', 'ok', 'invalid-json'],
  ['json: $.a', '{"a": ', 'contract-failed', 'unread-block'],
  ['json: $.a', "{a: 'y'}", 'contract-failed', 'unread-block'],
  ['json: $.a, pick: first', '{"a": "y", "b', 'contract-failed', 'unread-block'],
  ['json: $.a, many: true', '{"a": "x", "b', 'contract-failed', 'unread-block'],
  ['json: $.*', '{"b": ', 'contract-failed', 'unread-block'],
])('%s, with the broken block %j before a good one, is %s', (keys, broken, status, code) => {
  expect(value(keys, broken, '{"a": "x"}')).toMatchObject({ status, codes: [code] });
});

test('every broken block is judged, and allow accepts it', () => {
  const blocks = ['{"b": ', '{"a": "x"}', '{"a": "y" "c"}'];
  expect(value('json: $.a', ...blocks).findings).toMatchObject([{ code: 'unread-block', at: '"c"' }]);
  expect(value('json: $.a, allow: [unread-block]', ...blocks)).toMatchObject({ fields: { a: 'x' }, codes: [] });
});

test('a broken block is the failure if no other gives the value', () => {
  expect(value('json: $.a', '{"a": ', '{"b": "x"}')).toMatchObject({
    status: 'contract-failed',
    codes: ['invalid-json'],
  });
});

test('a broken block does not pass for an empty list', () => {
  const fields = "l: { select: script, json: '$[*]', fields: { a: $.a } }";
  expect(run(fields, scripts('[{'), 'empty: [{ text: x }]').codes).toEqual(['invalid-json']);
});

test.each([1500, 100_000])('nesting %i deep is a finding', (depth) => {
  expect(value('json: $..a', '['.repeat(depth) + ']'.repeat(depth)).codes).toEqual(['invalid-json']);
});

test('JSON in an attribute is decoded first', () => {
  const html = '<p data-props="{&quot;a&quot;: 5}">x</p>';
  expect(run('a: { select: p, attr: data-props, json: $.a, type: integer }', html).fields).toEqual({ a: 5 });
});

test('records nest, and a failure sits on its value', () => {
  const fields =
    "l: { select: script, json: '$[*]', fields: { id: $.id, m: { json: '$.m[*]', fields: { n: { type: integer } } } } }";
  expect(run(fields, scripts('[{"id": "a", "m": [1, 2.5]}, {"m": [3]}]'))).toMatchObject({
    fields: {
      l: [
        { id: 'a', m: [{ n: 1 }, { n: null }] },
        { id: null, m: [{ n: 3 }] },
      ],
    },
    findings: [
      { code: 'wrong-type', at: '2.5' },
      { code: 'missing-field', at: '{"m": [3]}', rule: 'fields.l.fields.id' },
    ],
  });
});

test('an object with many members is read', () => {
  const block = `{${repeat(20_000, (index) => `"k${index}": ${index},`)}"last": 0}`;
  expect(value('json: $.*, many: true', block).fields.a).toHaveLength(20_001);
});
