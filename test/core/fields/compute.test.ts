import { describe, expect, test } from 'vitest';
import { parseContract, readConfig } from '../../../core/contract/contract';
import { fieldExpressions } from '../../../core/contract/field-expressions';
import { computeDeferred } from '../../../core/fields/deferred';
import { inputSourceItemsOf } from '../../../core/fields/trace';
import { NOW, repeat, run } from './support';

const JSON_INPUT = 'input: { format: json }';
const problemsOf = (fields, rest = '') =>
  readConfig(`version: 1\nfields: { ${fields} }\n${rest}`).problems.map(({ message }) => message);
const configOf = (fields, rest = '') => parseContract(`version: 1\nfields: { ${fields} }\n${rest}`).config;

describe('compute', () => {
  test.each([
    ['steps and type', `a: b, x: { compute: 'a + " 12 kg"', pattern: '\\d+', type: integer }`, 12],
    ['a number, whatever the locale', 'x: { compute: "1.234", type: number, locale: de }', 1.234],
    ['many', `a: b, x: { compute: '[a, null, a, 1]', many: true, unique: true }`, ['Lamp', '1']],
    ['an empty array', `x: { compute: '[]', many: true }`, []],
    ['null', 'x: { compute: "null", optional: true }', null],
    ['a default', 'x: { compute: "null", default: none }', 'none'],
    ['an optional input', `a: { select: u, optional: true }, x: { compute: 'a ?? "none"' }`, 'none'],
    ['a lacking part', 'x: { compute: a + 1, optional: true, type: number, parts: { a: u } }', null],
    ['a part from a part', `x: { compute: c, parts: { a: b, c: { compute: a.length } }, type: integer }`, 4],
    ['a part of a template', `a: b, x: { template: '{c}!', parts: { c: { compute: a.toUpperCase() } } }`, 'LAMP!'],
    ['a group as a part', `x: { compute: g.a, parts: { g: { fields: { a: b } } } }`, 'Lamp'],
    ['a group', `a: b, x: { compute: '({ a })', fields: { name: $.a } }`, { name: 'Lamp' }],
    ['an object of unknown shape', `x: { compute: 'JSON.parse(''{"a":1}'')', fields: { a: $.a } }`, { a: '1' }],
    ['an array of unknown shape', `x: { compute: 'JSON.parse(''[{"a":1}]'')', fields: { a: $.a } }`, [{ a: '1' }]],
    ['a definition', `a: b, x: { either: [u, { compute: a }] }`, 'Lamp'],
    [
      'money',
      `a: { select: i, type: money }, x: { compute: '({ ...a, amount: a.amount * 2 })', type: money }`,
      { amount: 10, currency: 'EUR' },
    ],
  ])('gives %s', (_, fields, expected) => {
    const result = run(fields, '<b>Lamp</b> <i>€5</i>');
    expect([result.status, result.fields.x]).toEqual(['ok', expected]);
  });

  test.each([
    ['a / 2', 'x: the expression gives NaN. Its inputs: a = "Lamp".'],
    ['a.b', 'x: the expression gives undefined. Its inputs: a = "Lamp".'],
    ['a.b.c', `x: the expression throws TypeError: cannot read property 'c' of undefined. Its inputs: a = "Lamp".`],
    ['a && null', 'x: expected a value, but the expression gives null. If that is right, set "optional: true".'],
    ['({ a })', 'x: expected a value, but found {"a":"Lamp"}. Add "fields" to read it.'],
  ])('%s fails at its input', (code, message) => {
    const { findings } = run(`a: b, x: { compute: '${code}' }`, '<p><b>Lamp</b>');
    expect(findings).toMatchObject([{ message, at: '<b>Lamp</b>' }]);
  });

  test('joins chunks that end in the middle of a text, and parses them', () => {
    const chunks = ['4:x\n5:{"items":[{"a":"one', ' ', 'two ', 'three"}]}\n'];
    const page = `<p>Text</p>${chunks.map((chunk) => `<script>f.push(${JSON.stringify([1, chunk])})</script>`).join('')}`;
    const fields = `x: { compute: 'c.join("")', parts: { c: { select: script, after: 'push(', json: '$[1]', many: true } },
      pattern: '^5:(.*)', parse: json, json: '$.items[*]', fields: { a: $.a } }`;
    expect(run(fields, page)).toMatchObject({ codes: [], fields: { x: [{ a: 'one two three' }] } });
  });

  test('an object is no list', () => {
    const { codes } = run(`x: { compute: '({ a: { id: 1 } })', key: id, fields: { id: $.id } }`, '<p>Text');
    expect(codes).toEqual(['wrong-shape']);
  });

  test('a failed input gives one error and no value', () => {
    const fields = `a: { select: b, type: number }, x: { compute: a + 1 },
      rows: { each: li, where: top.a > 1, fields: { y: { compute: top.x } } }, z: { compute: rows.length }`;
    const result = run(fields, '<b>Lamp</b><li>One');
    expect([result.codes, result.fields]).toEqual([['wrong-type'], { a: null, x: null, rows: [{ y: null }], z: null }]);
  });

  test('the trace has the inputs and the result, and leads to their sources', () => {
    const fields =
      'a: { select: b, type: number }, x: { compute: a * n + c, type: number, parts: { c: { select: i, type: number } } }';
    const { trace, sourceOf } = run(fields, '<b>2</b> <i>1</i>', 'vars: { n: 3 }');
    const inputs = [
      { name: 'a', value: 2 },
      { name: 'c', value: 1 },
      { name: 'n', value: 3 },
    ];
    expect(trace[1].computed).toMatchObject({ inputs, result: 7 });
    expect(inputSourceItemsOf(trace[1]).map(({ range }) => sourceOf(range))).toEqual(['<b>2</b>', '<i>1</i>']);
  });

  test('count may name a computed field that stands after the list', () => {
    const fields =
      'rows: { each: li, count: n, fields: { a: {} } }, b: { select: b, type: integer }, n: { compute: b + 1, type: integer }';
    expect(run(fields, '<b>2</b><li>x<li>y').codes).toEqual(['wrong-count']);
    expect(run(fields, '<b>1</b><li>x<li>y').codes).toEqual([]);
  });

  test.each([
    ['"x".repeat(1e9)', 'expression-failed'],
    ['(function f() { return f() + 1; })()', 'expression-failed'],
    ['Array(1e7).fill("text")', /^expression-/],
    ['(() => {}).constructor("return process")()', 'expression-failed'],
    ['(() => { const a = []; a.push(a); return a; })()', 'expression-failed'],
    ['Array(5000).fill().reduce((a) => [a], 1)', /^(expression-failed|wrong-shape)$/],
  ])('%s ends in a finding', (code, expected) => {
    expect(run(`x: { compute: '${code}' }`, '<p>Text').codes).toEqual([expect.stringMatching(expected)]);
  });

  test('a cyclic Nuxt payload gives its values', () => {
    const page = '<p>Text</p><script id=__NUXT_DATA__ type=application/json>[{"self":0,"n":1},4]</script>';
    const withPart = (path) =>
      run(`x: { compute: a + 1, type: number, parts: { a: { select: script, json: '${path}', type: number } } }`, page);
    expect(withPart('$.self.self.n').fields).toEqual({ x: 5 });
    expect(withPart('$.self').codes).toEqual(['wrong-type']);
  });

  test('each expression knows the names that it sees', () => {
    const config = configOf(
      'a: b, rows: { each: li, where: c, fields: { c: b, d: { compute: c + e, parts: { e: i } }, f: i } }',
    );
    expect(fieldExpressions(config).map(({ rule, names, topNames }) => [rule, names, topNames])).toEqual([
      ['fields.rows.where', ['c', 'd', 'f', 'top'], ['a']],
      ['fields.rows.fields.d.compute', ['e', 'c', 'top'], ['a']],
    ]);
  });

  test.each([
    ['x: { compute: 1 + }', 'The expression is not valid JavaScript: Unexpected token.'],
    [
      'x: { compute: top.later }, later: b',
      '"top" has no field "later". It has the top-level fields written before this one: none.',
    ],
    ['x: { compute: "1", select: b }', '"select" and "compute" are different sources. Move it to one of the "parts".'],
    ['x: { select: b, unique: true }', '"unique" drops repeated values, so it needs "many".'],
    ['x: { each: li, fields: { a: { secret: true } } }', '"secret" belongs to a top-level value.'],
  ])('%s is refused', (fields, message) => expect(problemsOf(fields)).toEqual([message]));
});

describe('what is known only after the run', () => {
  const rows = 'rows: { each: li, fields: { n: { type: integer } } }';
  const NEXT = 'next: a';
  const FOLLOW = 'link: { attr: href, type: url }, detail: { follow: link, contract: detail.extract.yaml }';

  test('a sum is that of all pages', () => {
    const fields = `${rows}, sum: { compute: 'rows.reduce((sum, { n }) => sum + n, 0)', type: integer, maxValue: 9 }`;
    expect(run(fields, '<li>1<li>2', NEXT).fields.sum).toBe(3);
    expect(run(fields, '<p><a href=https://a.example/2>More</a><li>1', NEXT).fields.sum).toBe(null);
    const joined = { rows: [{ n: 1 }, { n: 7 }], sum: null };
    expect([computeDeferred(configOf(fields, NEXT), joined, { now: NOW }), joined.sum]).toEqual([[], 8]);
    joined.rows.push({ n: 7 });
    expect(computeDeferred(configOf(fields, NEXT), joined, { now: NOW })).toMatchObject([{ code: 'value-too-high' }]);
  });

  test('a followed page is joined with its record', () => {
    const config = configOf(
      `rows: { each: a, fields: { name: {}, ${FOLLOW}, title: { compute: name + detail.size } } }, all: { compute: 'rows.map((row) => row.title)', many: true }`,
    );
    const fields = { rows: [{ name: 'A', link: '', detail: { size: 'XL' }, title: null }], all: [] };
    expect(computeDeferred(config, fields, { now: NOW })).toEqual([]);
    expect([fields.rows[0]!.title, fields.all]).toEqual(['AXL', ['AXL']]);
  });

  test("on a later page, top has the first page's values, and a bare name the page's own", () => {
    const fields = `day: h1, note: { select: h2, optional: true }, raw: p,
      rows: { compute: '[{ raw }]', fields: { raw: $.raw, all: { compute: top.day + top.note } } }`;
    const given = { pageNumber: 2, vars: { top: { day: 'One', note: '!' } } };
    for (const html of ['<p>x', '<h1>Two</h1><h2>?</h2><p>x'])
      expect(run(fields, html, NEXT, given)).toMatchObject({
        codes: [],
        fields: { rows: [{ raw: 'x', all: 'One!' }] },
      });
    expect(run(fields, '<h1>Two</h1>', NEXT, given).findings).toMatchObject([{ rule: 'fields.raw' }]);
  });

  test("under several addresses, a record's field that is computed after the run cannot read a value of top", () => {
    const fields = `day: h1, x: { each: a, fields: { ${FOLLOW}, y: { compute: detail.size + top.day } } }`;
    expect(problemsOf(fields, 'url: [https://a.example/1, https://a.example/2]')).toEqual([
      expect.stringContaining('"top.day" is that of the first address'),
    ]);
  });

  test('a later page alone needs the top-level value that its records read', () => {
    const fields = 'day: h1, other: h2, rows: { each: li, fields: { day: { compute: top.day } } }';
    expect(run(fields, '<h1>Two</h1><li>x', NEXT, { pageNumber: 2 })).toMatchObject({
      codes: [],
      fields: { rows: [{ day: 'Two' }] },
    });
    expect(run(fields, '<li>x', NEXT, { pageNumber: 2 }).findings).toMatchObject([{ rule: 'fields.day' }]);
  });

  test.each([
    [`x: { compute: rows.length, parts: { ${rows} } }`, 'holds only one page'],
    [`${rows}, x: { compute: rows.length + a, parts: { a: b } }`, 'cannot have "parts"'],
    [`x: { each: a, where: detail.size, fields: { ${FOLLOW} } }`, 'depends on a followed page'],
    [`x: { each: a, key: id, fields: { ${FOLLOW}, id: { compute: detail.id } } }`, 'depends on a followed page'],
  ])('%s is refused', (fields, words) => expect(problemsOf(fields, NEXT)).toEqual([expect.stringContaining(words)]));
});

test.each([
  'price: { select: i, type: number }, twice: { compute: price * 2, type: number }',
  'twice: { compute: price * 2, parts: { price: { select: i, type: number } }, type: number }',
  "twice: { template: '{n}', parts: { n: { compute: name.length } }, type: number }",
])('an entry in new markup is seen beside records with %s', (fields) => {
  const html =
    '<ul><li class=new><b>C</b> <i>3</i><li class=item><b>A</b> <i>1</i><li class=item><b>B</b> <i>2</i></ul>';
  expect(run(`x: { each: .item, fields: { name: b, ${fields} } }`, html).codes).toEqual(['unmatched-sibling']);
});

test('the HTML of many records gives each its own values and findings, in their order', () => {
  const texts = Array.from({ length: 300 }, (_, index) => `<i>${index === 200 ? 'none' : index}</i>`);
  texts[100] += ' '.repeat(30_000);
  const page = JSON.stringify(texts.map((html) => ({ html })));
  const fields = `x: { json: '$[*]', fields: { n: { json: $.html, parse: html, select: i, type: integer } } }`;
  const { fields: result, findings } = run(fields, page, JSON_INPUT);
  expect(result.x).toEqual(texts.map((_, index) => ({ n: index === 200 ? null : index })));
  expect(findings.map(({ code, range }) => [code, page.slice(range.start, range.end)])).toEqual([
    ['wrong-type', '<i>none</i>'],
  ]);
});

describe('where and unique', () => {
  const list = (keys) =>
    `x: { each: li, ${keys}, fields: { n: { type: integer }, twice: { compute: n * 2, type: integer } } }`;
  const numbers = (keys, html) => run(list(keys), html).fields.x.map(({ n }) => n);

  test('where reads computed fields', () => {
    expect(numbers('where: twice > 2', '<li>1<li>2<li>3')).toEqual([2, 3]);
    expect(numbers('where: { twice: 2 }', '<li>1<li>2<li>3')).toEqual([1]);
  });

  test('a record that cannot be judged fails', () => {
    expect(run(list('where: n > 1'), '<li>2<li>many').codes).toEqual(['wrong-type']);
    expect(run(list('where: n.a.b'), '<li>2').findings).toMatchObject([
      { code: 'expression-failed', rule: 'fields.x.where' },
    ]);
  });

  test('unique numbers the records that are left', () => {
    const { trace } = run(list('unique: true'), '<li>1<li>1<li>2');
    expect(trace[0].records.map(({ fields: [n] }) => [n.path, n.items[0].value])).toEqual([
      ['x[0].n', 1],
      ['x[1].n', 2],
    ]);
  });

  test('records that share only their key still fail', () => {
    const fields = 'x: { each: li, key: id, unique: true, fields: { id: b, name: i } }';
    expect(run(fields, '<li><b>1</b> <i>A</i><li><b>1</b> <i>B</i>').codes).toEqual(['duplicate-key']);
  });
});

describe('an empty JSON array', () => {
  test.each([
    ['$.a[*]', '{"a":[]}', 'empty'],
    ['$.a', '{"a":[]}', 'empty'],
    ['$[*]', '[]', 'empty'],
    ['$.a[*].node', '{"a":[]}', 'empty'],
    ['$.a[?@.id]', '{"a":[]}', 'empty'],
    ['$.a[*].b[*]', '{"a":[{"b":[]}]}', 'empty'],
    ['$.a[*].node', '{"a":[{"id":1}]}', 'contract-failed'],
    ['$.a[?@.id]', '{"a":[{"key":1}]}', 'contract-failed'],
    ['$.a[*]', '{"a":null}', 'contract-failed'],
    ['$.a[*]', '{"a":{}}', 'contract-failed'],
  ])('%s in %s is %s', (path, body, status) => {
    expect(run(`x: { json: '${path}', fields: { id: $.id } }`, body, JSON_INPUT).status).toBe(status);
  });

  test('gives way to a definition that has records', () => {
    const list = (name) => `{ json: '$.${name}[*]', fields: { id: $.id } }`;
    const { fields } = run(`x: { either: [${list('a')}, ${list('b')}] }`, '{"a":[],"b":[{"id":1}]}', JSON_INPUT);
    expect(fields.x).toEqual([{ id: '1' }]);
  });

  test('confirms a nested list and many values, but not against a count', () => {
    const fields = `x: { json: '$[*]', fields: { tags: { json: $.tags, many: true }, files: { json: '$.files[*]', fields: { id: $.id } } } }`;
    expect(run(fields, '[{"tags":[],"files":[]}]', JSON_INPUT)).toMatchObject({
      status: 'ok',
      fields: { x: [{ tags: [], files: [] }] },
    });
    const counted = `n: { json: $.n, type: integer }, x: { json: '$.a[*]', count: n, fields: { id: $.id } }`;
    expect(run(counted, '{"n":3,"a":[]}', JSON_INPUT).codes).toEqual(['wrong-count']);
  });
});

describe('parse', () => {
  test.each([
    [`json: $.h, parse: html`, '{"h":"<p>A &amp; <b>B</b>"}', 'A & B'],
    [`json: $.h, parse: html, select: a, attr: title`, '{"h":"<a title=T>A</a>"}', 'T'],
    [`json: $.h, parse: html, pattern: '\\d+', type: integer`, '{"h":"<h1>Only 4</h1>"}', 4],
    [
      `json: $.h, parse: html, each: tr, fields: { a: td }`,
      '{"h":"<tr><td>1</td></tr><tr><td>2</td></tr>"}',
      [{ a: '1' }, { a: '2' }],
    ],
    [`json: $.h, parse: html, optional: true, fields: { a: b }`, '{"h":null}', null],
    [`json: $.h, parse: json, fields: { a: $.a }`, '{"h":"{\\"a\\":1}"}', { a: '1' }],
    [`json: $.h, parse: json, fields: { a: $.a }`, '{"h":"[{\\"a\\":1}]"}', [{ a: '1' }]],
  ])('%s', (keys, body, expected) => {
    expect(run(`x: { ${keys} }`, body, JSON_INPUT)).toMatchObject({ status: 'ok', fields: { x: expected } });
  });

  test.each([
    [`select: div, attr: data-x, parse: json, json: $.a`, '1'],
    [`select: div, attr: data-x, parse: json, fields: { a: $.a }`, { a: '1' }],
    [`select: script, json: $.inner, parse: json, fields: { a: $.a }`, { a: '2' }],
    [
      `select: div, attr: onclick, pattern: 'go\\((.*)\\)', parse: json, json: '$[*]', fields: { a: $.a }`,
      [{ a: '3' }],
    ],
    [`select: div, attr: title, parse: html, fields: { a: b }`, { a: '4' }],
  ])('%s', (keys, expected) => {
    const page = `<div data-x="{&quot;a&quot;:1}" onclick='go([{"a":3}])' title="&lt;b&gt;4&lt;/b&gt;">Text</div><script>{"inner":"{\\"a\\":2}"}</script>`;
    expect(run(`x: { ${keys} }`, page)).toMatchObject({ status: 'ok', fields: { x: expected } });
  });

  test.each([
    ['json: $.h', '{"h":"<p class=\\"a\\">\\n  caf\\u00e9 <b>much<\\/b><\\/p>"}', JSON_INPUT, '<b>much<\\/b>'],
    ['select: div', '<div>&lt;p&gt;A &amp;amp; B &lt;b&gt;much&lt;/b&gt;</div>', '', '&lt;b&gt;much&lt;/b&gt;'],
  ])('a finding under %s points into the page', (source, body, rest, at) => {
    const { findings, trace, sourceOf } = run(
      `x: { ${source}, parse: html, fields: { n: { select: b, type: number } } }`,
      body,
      rest,
    );
    expect(findings).toMatchObject([{ code: 'wrong-type', at }]);
    expect(sourceOf(trace[0].records[0].fields[0].items[0].range)).toBe(at);
  });

  test.each([
    ['<![CDATA[<p>A &amp; B <b>much</b>]]>', '<b>much</b>'],
    ['&lt;p&gt;A &lt;b&gt;much&lt;/b&gt;', '&lt;b&gt;much&lt;/b&gt;'],
  ])("reads a feed's description %s", (description, at) => {
    const fields = 'x: { each: item, fields: { d: { select: description, parse: html, fields: { text: b } } } }';
    const feed = `<rss><item><description>${description}</description></item></rss>`;
    const result = run(fields, feed, 'input: { format: xml }');
    expect(result.fields.x).toEqual([{ d: { text: 'much' } }]);
    expect(result.sourceOf(inputSourceItemsOf(result.trace[0])[0]!.range)).toBe(at);
  });

  test('a list is empty by a rule about the document, or by a count outside it', () => {
    const list = (keys) =>
      `n: { json: $.n, type: integer }, x: { json: $.h, parse: html, each: li, ${keys}, fields: { a: {} } }`;
    expect(run(list('empty: [{ select: p.none }]'), '{"n":0,"h":"<p class=none>None"}', JSON_INPUT).status).toBe(
      'empty',
    );
    expect(run(list('count: n'), '{"n":0,"h":""}', JSON_INPUT).status).toBe('empty');
    expect(run(list('count: n'), '{"n":2,"h":"<li>A"}', JSON_INPUT).findings).toMatchObject([
      { code: 'wrong-count', at: '2' },
    ]);
    expect(run(list('min: 1'), '{"n":0}', JSON_INPUT).status).toBe('contract-failed');
  });

  test('each record has its own document', () => {
    const body = `[${repeat(3, (index) => `{"h":"<b>${index}</b>"},`)}{"h":"<b>x</b>"}]`;
    const { fields, findings } = run(
      `x: { json: '$[*]', fields: { n: { json: $.h, parse: html, select: b, type: integer } } }`,
      body,
      JSON_INPUT,
    );
    expect(fields.x).toEqual([{ n: 0 }, { n: 1 }, { n: 2 }, { n: null }]);
    expect(findings).toMatchObject([{ message: expect.stringContaining('x[3].n:'), at: '<b>x</b>' }]);
  });
});
