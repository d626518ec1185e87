import { describe, expect, test } from 'vitest';
import { repeat, run } from './support';

describe('a value', () => {
  test.each([
    ['a: title', '<title> A &amp; B </title>x', 'A & B'],
    ['a: title', '<title>Page</title><svg><title>Icon</title></svg>x', 'Page'],
    ['a: div', '<div><p>one<script>no</script><p>two&nbsp; three</div>', 'one\ntwo three'],
    ['a: { select: p, attr: DATA-X }', '<p data-x=" a\n b">x', 'a b'],
    ['a: b', '<b></b><b>same</b><b>same</b>', 'same'],
    ['a: { select: b, type: number }', '<b>$5.00</b><b>5</b>', 5],
    ['a: { select: b, pick: last, type: integer }', '<b>none</b><b> </b><b>2</b>', 2],
    ['a: { select: b, many: true }', '<b>x</b><b></b><b>x</b>', ['x', 'x']],
    ['a: { select: b, many: true, min: 0 }', '<p>x', []],
    ['a: { select: b, optional: true }', '<b> </b>x', null],
    [String.raw`a: { select: b, pattern: '\d+' }`, '<b>no. 12</b>', '12'],
    [String.raw`a: { select: b, pattern: 'v(\d+)|build (\d+)' }`, '<b>build 7</b>', '7'],
    ['a: { select: b, map: { Free: 0.5 }, type: number, locale: de }', '<b>Free</b>', 0.5],
    ['a: { select: b, map: { n/a: null }, type: number, optional: true }', '<b>n/a</b>', null],
    ['a: { select: b, map: { x: y } }', '<b>constructor</b>', 'constructor'],
    ["a: { select: b, type: version, minValue: '1.9', maxValue: '1.10' }", '<b>1.10</b>', '1.10'],
    ['a: { select: b, type: date, maxAgeDays: 7 }', '<b>2026-03-03</b>', '2026-03-03'],
  ])('%s on %s', (fields, html, a) => {
    expect(run(fields, html)).toMatchObject({ status: 'ok', fields: { a }, codes: [] });
  });

  test('ignores the text root, and the skip rules of its ancestors', () => {
    const html = '<nav><b>in <i>x</i>nav</b></nav><main>m</main>';
    expect(run('a: b', html, 'text: { root: main, skip: [nav, i] }').fields).toEqual({ a: 'in nav' });
  });

  test('may be named like a property of every object', () => {
    expect(JSON.stringify(run('constructor: b, toString: b', '<b>x</b>').fields)).toBe(
      '{"constructor":"x","toString":"x"}',
    );
  });

  test('from a later alternative is a warning', () => {
    expect(run('a: { select: [.old, .blank, .new] }', '<p class=blank></p><p class=new>x</p>')).toMatchObject({
      status: 'ok',
      fields: { a: 'x' },
      findings: [
        { code: 'alternative-used', severity: 'warning', rule: 'fields.a.select[2]', at: '<p class=new>x</p>' },
      ],
    });
  });

  test('stands in for text only if it is required', () => {
    expect(run('a: title', '<title>T</title>').status).toBe('ok');
    expect(run('a: { select: title, optional: true }', '<title>T</title>').codes).toEqual(['empty-text']);
  });
});

describe('a failure', () => {
  // prettier-ignore
  test.each([
    ['a: div.card b', '<div class=card>x</div>', 'missing-field', '', '<div class=card>',
      'a: expected a value, but "div.card b" matches nothing. "div.card" matches 1 element, but none holds "b".'],
    ['a: { select: img, attr: src }', 'x<img data-src=a>', 'missing-field', '', '<img data-src=a>',
      'a: expected a value, but the match of "img" has no src. It has "data-src".'],
    ['a: { select: b, message: No price }', 'x<b></b>', 'missing-field', '', '<b></b>',
      'No price. a: expected a value, but the match of "b" has no text.'],
    ['a: b', '<b>1</b><b>2</b>', 'ambiguous-field', '', '<b>2</b>',
      'a: expected one value, but found 2 matches, among them "1" and "2". Narrow it down, or set "pick" or "many".'],
    ["a: { select: b, pattern: 'v(.)', optional: true }", '<b>x</b>', 'pattern-mismatch', '.pattern', '<b>x</b>',
      'a: expected a match for /v(.)/, but found "x".'],
    ['a: { select: b, type: number, optional: true }', '<b>3,50</b>', 'wrong-type', '', '<b>3,50</b>',
      'a: expected a number, but found "3,50". Locale en writes numbers like 1,234,567.5. Set "locale" if the page uses another.'],
    ['a: { select: a, attr: href, type: url }', '<a href="/x">x</a>', 'wrong-type', '', '/x',
      'a: expected a URL, but found "/x". It is relative. Set "url" in the contract.'],
    ['a: { select: b, oneOf: [x, y] }', '<b>z</b>', 'value-not-allowed', '.oneOf', '<b>z</b>',
      'a: expected one of "x", "y", but found "z".'],
    ['a: { select: b, type: number, minValue: 1 }', '<b>$0</b>', 'value-too-low', '.minValue', '<b>$0</b>',
      'a: expected at least 1, but found "$0".'],
    ['a: { select: b, type: date, maxValue: 2026-01-01 }', '<b>2 Jan 2026</b>', 'value-too-high', '.maxValue',
      '<b>2 Jan 2026</b>', 'a: expected at most 2026-01-01, but found "2 Jan 2026".'],
    ['a: { select: b, type: date, maxAgeDays: 7 }', '<b>2026-03-02</b>', 'value-too-old', '.maxAgeDays', '<b>2026-03-02</b>',
      'a: expected a date at most 7 days old, but found "2026-03-02", which is 8 days before 2026-03-10T12:00:00.000Z.'],
    ['a: { select: b, many: true, min: 2 }', '<b>1</b>', 'too-few-values', '.min', '<b>1</b>',
      'a: expected at least 2 values, but found 1.'],
    ['a: { select: b, many: true, max: 1 }', '<b>1</b><b>2</b><b>3</b>', 'too-many-values', '.max', '<b>2</b>',
      'a: expected at most 1 value, but found 3.'],
  ])('of %s on %s', (fields, html, code, key, at, message) => {
    expect(run(fields, html)).toMatchObject({
      status: 'contract-failed',
      findings: [{ code, rule: `fields.a${key}`, at, message }],
    });
  });

  test('of a replaced byte is not hidden by a pattern', () => {
    const page = Buffer.from('<b>1\xff99</b><i>fine</i>', 'latin1');
    const fields = String.raw`a: { select: b, pattern: '\d+', optional: true }, b: i`;
    expect(run(fields, page, 'input: { onDecodeError: replace }').codes).toEqual([
      'undecodable-field',
      'decode-replaced',
    ]);
  });
});

describe('the trace', () => {
  const fields =
    'l: { each: li, fields: { n: { select: b, type: integer }, id: { attr: id }, o: { select: u, optional: true } } }';

  test.each(['auto', 'spec'] as const)('has every state and source range, with parser %s', (parser) => {
    const html = '<p>😀\r\n<li ID="a&amp;b"><b>1</b></li>\r\n<li><b>two</b></li>';
    const { trace, sourceOf } = run(fields, html, '', { parser });
    const cellOf = ({ path, state, items, range }) => [
      path,
      state,
      items[0]?.value,
      sourceOf(range ?? items[0]?.range),
    ];
    expect(trace[0].records.map((record) => [sourceOf(record.range), ...record.fields.map(cellOf)])).toEqual([
      [
        '<li ID="a&amp;b"><b>1</b></li>',
        ['l[0].n', 'ok', 1, '<b>1</b>'],
        ['l[0].id', 'ok', 'a&b', 'a&amp;b'],
        ['l[0].o', 'absent', undefined, undefined],
      ],
      [
        '<li><b>two</b></li>',
        ['l[1].n', 'failed', null, '<b>two</b>'],
        ['l[1].id', 'missing', undefined, '<li><b>two</b></li>'],
        ['l[1].o', 'absent', undefined, undefined],
      ],
    ]);
  });

  test('is filled on an error page, whose findings it leaves alone', () => {
    expect(run(fields, '<h1>502 Bad Gateway</h1>')).toMatchObject({
      codes: ['server-error-page'],
      trace: [{ name: 'l', state: 'missing' }],
    });
  });
});

describe('a runaway', () => {
  const text = `${'a'.repeat(50)}!`;
  test.each([
    ['pattern', "{ pattern: '^(a+)+$' }", repeat(300, () => `<section>${text}</section>`), 'pattern'],
    [
      'selector',
      `{ select: '${repeat(3000, (index) => `i + [id*=a${index}] + i, `)}u' }`,
      repeat(2, () => `<section>${'<i id=b></i>'.repeat(50_000)}</section>`),
      'select',
    ],
    ['jsonpath', `{ json: "$[?match(@, '(a+)+')]" }`, repeat(300, () => `<section>["${text}"]</section>`), 'json'],
  ])('%s is stopped and named', (kind, field, html, key) => {
    expect(run(`t: title, l: { each: section, fields: { a: ${field} } }`, `<title>T</title>${html}`)).toMatchObject({
      status: 'contract-failed',
      fields: { t: 'T' },
      findings: [{ code: `${kind}-timeout`, rule: `fields.l.fields.a.${key}` }],
    });
  });

  test('nesting of matches is refused', () => {
    expect(run('l: { each: div, fields: { a: b } }', '<div><b>x</b>'.repeat(5000)).codes).toEqual(['nested-matches']);
  });
});
