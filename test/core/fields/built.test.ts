// Values that are cut, rewritten or joined.
import { describe, expect, test } from 'vitest';
import { repeat, run } from './support';

const raw = String.raw;

test.each([
  [raw`select: p, replace: { pattern: '(\w+), (?<first>\w+)', with: '$<first> $1 $$' }`, '<p>Lee, Ann', 'Ann Lee $'],
  [raw`select: p, replace: [{ pattern: a, with: b }, { pattern: 'b$' }], case: upper`, '<p>a a', 'B'],
  ['select: p, case: lower, map: { open: true }, type: boolean', '<p>OPEN', true],
  [raw`select: p, replace: { pattern: '(\d\d)$', with: '.$1' }, type: number`, '<p>19<small>99</small>', 19.99],
  [`select: p, split: [',', "\\n"], many: true, type: integer`, '<p>1, 2,<br>3', [1, 2, 3]],
  ["select: p, pick: last, pattern: ': (.*)', split: ;, many: true", '<p>x<p>Tags: a; b', ['a', 'b']],
  ["select: p, split: ',', replace: { pattern: '^#' }, map: { none: null }, many: true", '<p>#a, none, #', ['a']],
  [raw`select: p, pattern: '\d+', global: true, many: true, type: integer`, '<p>none<p>1,2 and 3<p>4', [1, 2, 3, 4]],
  [raw`select: p, pattern: '\d+', global: true, many: true, optional: true`, '<p>none', []],
  [raw`select: p, pattern: 'Room (\d+)', default: none`, '<p>Online<p>Room 4', '4'],
  [raw`select: p, pattern: 'Room (\d+)', default: none`, '<p>Online', 'none'],
  ['select: b, type: date, default: 4 March 2026', '<p>x', '2026-03-04'],
  ['select: b, type: money, currency: usd, default: 0', '<p>x', { amount: 0, currency: 'USD' }],
  ['select: b, many: true, default: [a]', '<p>x', ['a']],
  ['value: 5', '<p>x', 5],
  ['value: false', '<p>x', false],
  ["value: ''", '<p>x', ''],
  ['value: null', '<p>x', null],
  ['select: img, attr: [data-src, src]', '<img data-src=" " src=a>x', 'a'],
  [
    'select: a, attr: href, type: url, query: [b, id]',
    '<a href="http://h/p?id=1%202&x=1&b=&id=3#f?x">x',
    'http://h/p?id=1%202&b=&id=3#f?x',
  ],
  ['select: a, attr: href, type: url, query: []', '<a href="http://h/p?id=1">x', 'http://h/p'],
  ["select: script, after: 'var a =', json: $", '<script>var aa = 1; var a=2; var a = f()</script>x', '2'],
  [
    "select: script, after: 'push(', json: $.n, many: true",
    `<script>q.push({"n":"}'"});q.push({"n":2})</script>x`,
    ["}'", '2'],
  ],
  ["template: '{{{a}}} {b} {a}', parts: { a: b, b: { select: i, optional: true } }", '<b>x</b>', '{x} x'],
  ["template: '{a}.{b}', parts: { a: b, b: { select: i, type: integer } }, type: number", '<b>4</b><i>05</i>', 4.05],
  [
    "template: '{a} {b}', parts: { a: { select: b, type: date }, b: i }, type: datetime, timeZone: UTC",
    '<b>May 4, 2026</b><i>6 p.m.</i>',
    '2026-05-04T18:00:00Z',
  ],
  ["template: '{a} {b}', parts: { a: b, b: i }, optional: true", '<b>x</b>', null],
  ["template: '{a}', parts: { a: { select: b, pattern: y } }, default: none", '<b>x</b>', 'none'],
])('%s on %s', (keys, html, a) => {
  const { codes, fields } = run(`a: { ${keys} }`, html);
  expect({ codes, fields }).toEqual({ codes: [], fields: { a } });
});

test.each([
  [
    raw`select: p, replace: [{ pattern: x }, { pattern: '\d', with: n }], type: integer`,
    '<p>x1',
    'wrong-type',
    'found "n", which "replace[1]" made of "1".',
  ],
  ['select: p, case: upper, oneOf: [a]', '<p>a', 'value-not-allowed', 'found "A", which "case" made of "a".'],
  ["select: p, replace: { pattern: '.+' }", '<p>a', 'missing-field', '"a" is empty after "replace".'],
  [
    "select: p, replace: { pattern: '[$]' }, type: number",
    '<p>$19<small>99</small>',
    'wrong-type',
    'in separate elements',
  ],
  ['select: p, type: money', '<p>€19<small>99</small>', 'wrong-type', 'in separate elements'],
  [
    "template: '{a}', parts: { a: p }, type: number",
    '<p>19<small>99</small>',
    'wrong-type',
    'a.a: expected part of a number, but the digits',
  ],
  [
    raw`select: p, pattern: '\d+', global: true, many: true, type: integer`,
    '<p>1,299',
    'split-number',
    '"1" is cut out of "1,299".',
  ],
  [raw`select: p, pattern: '\d+', global: true, many: true`, '<p>a<p>b', 'pattern-mismatch', 'but found "a".'],
  ['select: p, type: integer, default: 0', '<p>many', 'wrong-type', 'found "many".'],
  [
    "template: '{a}-{b}', parts: { a: b, b: i }, type: date",
    '<b>1</b><i>x</i>',
    'wrong-type',
    'found "1-x", which "template" made.',
  ],
  [
    "template: '{a}', parts: { a: { select: b, type: integer } }, optional: true",
    '<b>x</b>',
    'wrong-type',
    'a.a: expected an integer',
  ],
  [
    "select: script, after: 'var b', json: $",
    '<script>var a = {}</script>x',
    'missing-field',
    'no JSON follows "var b"',
  ],
  ["select: script, after: 'a =', json: $", '<script>a = 5 * 60</script>x', 'missing-field', 'no JSON follows'],
  ["select: script, after: 'a =', json: $.b", '<script>a = {b: 1}</script>x', 'invalid-json', 'does not parse'],
  [
    `select: p, replace: [${repeat(40, () => "{ pattern: '.', with: '$&$&' }, ")}]`,
    '<p>a',
    'replace-overflow',
    'makes more than 1014 characters',
  ],
  [
    `select: p, replace: { pattern: '.', with: "$'" }`,
    `<p>${'a'.repeat(100_000)}`,
    'replace-overflow',
    'makes more than',
  ],
  ["select: p, replace: { pattern: '(a+)+$' }", `<p>${'a'.repeat(50)}!`, 'pattern-timeout', 'fields.a.replace'],
])('%s does not pass silently (%#)', (keys, html, code, words) => {
  expect(run(`a: { ${keys} }`, html).findings).toMatchObject([{ code, message: expect.stringContaining(words) }]);
});

describe('places', () => {
  test.each([
    ["select: p, split: ','", '<p>a&amp;b, <i>c</i> d', ['a&amp;b', 'c</i> d']],
    ["select: p, attr: title, split: ','", '<p title="a, b">x', ['a', 'b']],
    [raw`select: p, pattern: 'v(\d)', global: true`, '<p>v1 and v2', ['1', '2']],
  ])('each piece of %s has its own', (keys, html, places) => {
    const { trace, sourceOf } = run(`a: { ${keys}, many: true }`, html);
    expect(trace[0].items.map(({ range }) => sourceOf(range))).toEqual(places);
  });

  test('each of 20,000 matches in one text is read', () => {
    const html = `<p>${repeat(20_000, (index) => `<b>n${index}</b> `)}`;
    const { fields } = run(raw`a: { select: p, pattern: 'n(\d+)', global: true, many: true, type: integer }`, html);
    expect([fields.a.length, fields.a.at(-1)]).toEqual([20_000, 19_999]);
  });
});

test('preceding takes the nearest start, an ancestor too, and fails before the first', () => {
  const html = '<p>0<section id=s><h2>A</h2><p>1<div><h2>B</h2></div><p>2<h2>C</h2></section>';
  const { fields, findings } = run(
    'l: { each: p, fields: { h: { preceding: h2 }, s: { preceding: section, attr: id, default: null } } }',
    html,
  );
  expect(fields.l).toEqual([
    { h: null, s: null },
    { h: 'A', s: 's' },
    { h: 'B', s: 's' },
  ]);
  expect(findings).toMatchObject([
    { message: 'l[0].h: expected a value, but "h2" matches nothing before the record.' },
  ]);
});

test('a constant does not make an empty page pass', () => {
  expect(run('a: { value: x }', '<p>').codes).toEqual(['empty-text']);
});

describe('a JSON body', () => {
  const json = (fields, body, options = {}) => run(fields, body, 'input: { format: json }', options);

  test('is read as it stands, by paths', () => {
    const body = Buffer.from('\ufeff)]}\'\r\n{"a":"<meta charset=koi8-r> é &amp;","l":[{"n":1}]}');
    const fields = 'a: $.a, g: { fields: { n: { json: "$.l[0].n", type: integer } } }';
    expect(json(fields, body, { contentType: 'application/vnd.api+json' })).toMatchObject({
      codes: [],
      fields: { a: '<meta charset=koi8-r> é &amp;', g: { n: 1 } },
    });
  });

  test.each([
    ['{"a":', 'does not parse'],
    ['', 'it is empty'],
    ['<h1>Bad Gateway</h1>', 'found markup'],
  ])('%j is not read', (body, words) => {
    expect(json('a: { json: $.a, optional: true }', body)).toMatchObject({
      status: 'parse-failed',
      findings: [{ code: 'invalid-json', message: expect.stringContaining(words) }],
    });
  });
});

test('a part that is a parameter of a URL cannot end it', () => {
  const field = "a: { template: 'https://example.org/s?q={n}&x=1', parts: { n: p }, type: url }";
  expect(run(field, '<p>AT&amp;T #1').fields.a).toBe('https://example.org/s?q=AT%26T%20%231&x=1');
});

test.each([
  ['1,200, 3,400', ['split-number']],
  ['1,2,30', []],
  ['100, 200', []],
])('splitting %j at commas gives the doubts %j', (text, codes) => {
  expect(run("a: { select: p, split: ',', many: true, type: integer }", `<p>${text}`).codes).toEqual(codes);
});

test.each([
  ['value: 02134', ['needs-quotes']],
  ['select: b, default: 1.10', ['needs-quotes']],
  ['value: 1.10, type: number', []],
  ['value: 7', []],
])('{ %s } gives the doubts %j', (keys, codes) => {
  expect(run(`a: { ${keys} }`, '<p>Text').codes).toEqual(codes);
});

test('preceding warns of a record that contains its own match', () => {
  const page = '<h2>A</h2><div><p>a</div><div><h2>B</h2><p>b</div>';
  const { findings } = run('a: { each: div, fields: { head: { preceding: h2 } } }', page);
  expect(findings).toMatchObject([{ code: 'own-match', at: '<h2>B</h2>' }]);
});

test.each([
  ['unix', '1718000000', '2024-06-10T06:13:20Z'],
  ['unix-ms', '1718000000500', '2024-06-10T06:13:20.500Z'],
  ['unix', '1718000000500', null],
])('format: %s reads %s as %s', (format, text, a) => {
  expect(run(`a: { select: p, type: datetime, format: ${format} }`, `<p>${text}`).fields).toEqual({ a });
});
