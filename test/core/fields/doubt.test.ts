// Tests pages and contracts for which the obvious interpretation would produce a wrong value.
import { describe, expect, test } from 'vitest';
import { run } from './support';

const PRICES = 't: { table: table, fields: { p: { column: Price } } }';

test.each([
  ['<td>A<td>3<td>50', ['uneven-row']],
  ['<td>A<td>3<td></td>', []],
  ['<td>A<td>3<tr><td>B<td colspan=1>4', []],
])('the row %s under two headers', (row, codes) => {
  expect(run(PRICES, `<table><tr><th>Plan<th>Price<tr>${row}</table>`).codes).toEqual(codes);
});

test('a short row is a doubt at that row', () => {
  const { findings } = run(PRICES, '<table><tr><th>Seats<th>Price<th>Setup<tr id=b><td>90<td>7</table>');
  expect(findings).toMatchObject([{ code: 'uneven-row', severity: 'error', at: '<tr id=b>' }]);
});

test.each([
  ['March 4, 2026 9:00-10:00', null],
  ['March 4, 2026 9:00-5:00', null],
  ['9:00 am-10:00, March 4, 2026', null],
  ['2026-03-04 09:00-10:00', null],
  ['2026-03-04T09:00-10:00', '2026-03-04T19:00:00Z'],
  ['March 4, 2026 14:00 -05:00', '2026-03-04T19:00:00Z'],
  ['March 4, 2026 9:00 -1000', '2026-03-04T19:00:00Z'],
])('%s as a datetime', (text, v) => {
  expect(run('v: { select: p, type: datetime, timeZone: Europe/Berlin }', `<p>${text}</p>`).fields).toEqual({ v });
});

test('pick reports when it skips the match that it names', () => {
  const { findings } = run(
    'v: { select: time, attr: datetime, pick: first }',
    '<time>New</time><time datetime=2020-01-01>Old</time>',
  );
  expect(findings).toMatchObject([{ code: 'empty-pick', rule: 'fields.v.pick', at: '<time>New</time>' }]);
});

test('a record inside another is a warning', () => {
  const { findings } = run('r: { each: div, fields: { by: i } }', '<div>A<div id=b>B<i>bob</i></div>');
  expect(findings).toMatchObject([{ code: 'nested-record', at: '<div id=b>' }]);
});

test('the keys of a map are read as written', () => {
  expect(run('v: { select: p, many: true, map: { 1.10: LTS, 010: Ten } }', '<p>1.1<p>1.10<p>10<p>010').fields).toEqual({
    v: ['1.1', 'LTS', '10', 'Ten'],
  });
});

test('a word boundary in double quotes is refused', () => {
  expect(() => run('', '', 'reject: [{ pattern: "\\berror" }]')).toThrow('YAML reads \\b as a backspace');
});

test('a rule that a comment cuts short fails until it is allowed', () => {
  const rule = 'require:\n  - text: Issue #42 fixed';
  expect(run('', '<p>Issue</p>', rule)).toMatchObject({
    status: 'contract-failed',
    findings: [
      {
        code: 'needs-quotes',
        rule: 'require[0].text',
        message: `YAML reads #42 fixed as a comment. If that is not meant, write 'Issue #42 fixed'. If the result is right as it is, add "allow: [needs-quotes]".`,
      },
    ],
  });
  expect(run('', '<p>Issue</p>', `${rule}\nallow: needs-quotes`)).toMatchObject({ status: 'ok', codes: [] });
  expect(run('v: { value: 1.10, allow: needs-quotes }', '<p>Issue</p>')).toMatchObject({ status: 'ok', codes: [] });
});

describe('allow', () => {
  const PAGE = '<li>1 of 3</li>';
  const VALUE = "{ select: li, pattern: '\\d' }";
  const FIRST = "{ select: li, pattern: '\\d', allow: [more-matches] }";

  test.each([
    [`a: ${FIRST}`, '', []],
    [`a: ${FIRST}, b: ${VALUE}`, '', ['fields.b.pattern']],
    [`r: { each: li, allow: more-matches, fields: { a: ${VALUE} } }`, '', []],
    [`a: ${VALUE}`, 'allow: [unused-group, more-matches]', []],
    [`a: ${VALUE}`, 'allow: more-matches\nstrict: true', []],
    [`a: ${VALUE}`, 'allow: unused-group', ['fields.a.pattern']],
  ])('{ %s } with %j fails at %j', (fields, rest, rules) => {
    const { status, findings } = run(fields, PAGE, rest);
    expect([status, findings.map(({ rule }) => rule)]).toEqual([rules[0] ? 'contract-failed' : 'ok', rules]);
  });

  test.each([
    ['[wrong-type]', '"wrong-type" is not a doubt, so "allow" cannot accept it.'],
    ['alternative-used', '"alternative-used" is not a doubt'],
    ['[more-matches, split-numbr]', '"split-numbr" is not the code of a doubt. Did you mean "split-number"?'],
    ['true', '"true" is not the code of a doubt. The doubts are: '],
  ])('"allow: %s" is an error in the contract', (written, message) => {
    expect(() => run('', PAGE, `allow: ${written}`)).toThrow(message);
    expect(() => run(`a: { select: li, allow: ${written} }`, PAGE)).toThrow(message);
  });
});

describe('the currency beside a number', () => {
  test.each([
    ['<p>$20', '', '$'],
    ['<p>20 EUR', '', 'EUR'],
    ['<p>2 GB', 'unit: [GB, TB]', 'GB'],
    ['<p>from US$20 a month', "pattern: '\\d+'", 'US$ /month'],
    ['<p>only 20,- € today', "pattern: '\\d+'", '€'],
    ['<p>£20', "replace: { pattern: '\\D' }", '£'],
    ['<div><i>£</i> <p>20</p></div>', '', '£'],
    ['<p>20', '', undefined],
    ['<p>20 $5 notes', "pattern: '^\\d+'", undefined],
    ['<p>5 € 20 left', "pattern: '(\\d+) left'", undefined],
    ['<p>SMALL 20 Europeans', "pattern: '\\d+'", undefined],
  ])('%s under { %s } is in %s', (html, keys, unit) => {
    const { codes, trace } = run(`v: { select: p, type: number, ${keys} }`, html);
    expect([codes, trace[0].items[0].unit]).toEqual([[], unit]);
  });

  test.each([
    ['£15', 'type: number', ['mixed-currencies']],
    ['£15', "type: integer, pattern: '\\d+'", ['mixed-currencies']],
    ['£15', 'type: number, unit: [USD, GBP]', []],
    ['15 USD', 'type: number', []],
    ['15', 'type: number', []],
  ])('$20 and then %s under { %s }', (second, keys, codes) => {
    const html = `<li>$20<li>${second}`;
    expect(run(`r: { each: li, fields: { v: { ${keys} } } }`, html).codes).toEqual(codes);
    expect(run(`v: { select: li, many: true, ${keys} }`, html).codes).toEqual(codes);
  });

  test('money is in the currency whose sign the pattern has cut off', () => {
    const price = (keys) => run(`v: { select: p, pattern: '\\d+', type: money, ${keys} }`, '<p>Now €20');
    expect(price('').fields.v).toEqual({ amount: 20, currency: 'EUR' });
    expect(price('currency: USD').findings[0]!.message).toContain('It is in EUR, not USD.');
  });

  test('the advice for a bare amount guesses no currency', () => {
    expect(run('v: { select: b, type: money }', '<p>In euros: <b>20</b>').findings[0]!.message).toBe(
      'v: expected an amount of money, but found "20". It names no currency. Select it together with its sign, or set "currency" to the ISO code of the one that the page uses.',
    );
  });
});

test.each([
  ['$19.990', 'type: number', 'doubtful-number', 'locale: de', 19990],
  ['$19.990', 'type: number', 'doubtful-number', 'allow: doubtful-number', 19.99],
  [
    '14 July 2026 18:00 CET',
    'type: datetime',
    'doubtful-time',
    "pattern: '(.*) CET', timeZone: Europe/Berlin",
    '2026-07-14T16:00:00Z',
  ],
  [
    'https://example.org/null',
    'type: url',
    'doubtful-url',
    "optional: true, map: { 'https://example.org/null': null }",
    null,
  ],
])('%s under { %s } fails with %s until { %s } settles it', (text, keys, code, cure, v) => {
  expect(run(`v: { select: p, ${keys} }`, `<p>${text}`)).toMatchObject({ status: 'contract-failed', codes: [code] });
  expect(run(`v: { select: p, ${keys}, ${cure} }`, `<p>${text}`)).toMatchObject({ status: 'ok', fields: { v } });
});

test.each([
  ['2026-05-07T14:00:00.000Z', 'timeZone: Australia/Melbourne', '2026-05-08'],
  ['Fri, 08 May 2026 02:00:00 GMT', 'timeZone: America/Chicago', '2026-05-07'],
  ['1778162400', 'format: unix, timeZone: Australia/Melbourne', '2026-05-08'],
  ['2026-05-07T23:30:00-05:00', '', '2026-05-07'],
  ['2026-05-07 23:30', 'timeZone: Australia/Melbourne', '2026-05-07'],
  ['2026-05-07', 'timeZone: America/Chicago', '2026-05-07'],
])('the date %s under { %s } is %s', (text, keys, v) => {
  expect(run(`v: { select: p, type: date, ${keys} }`, `<p>${text}`)).toMatchObject({ fields: { v }, codes: [] });
});

test.each([
  ['href', ' /a  b.pdf ', '/a  b.pdf'],
  ['href', '/a&nbsp;b.pdf', '/a\u00a0b.pdf'],
  ['data-id', 'AB   12', 'AB   12'],
  ['title', 'One\n    line', 'One line'],
])('the attribute %s=%j gives %j', (name, written, v) => {
  expect(run(`v: { select: a, attr: ${name} }`, `<a ${name}="${written}">Link</a>`).fields).toEqual({ v });
});

test.each([
  ['windows-1252', '/K&ouml;ln?q=K&ouml;ln#&ouml;', 'https://example.org/K%C3%B6ln?q=K%F6ln#%C3%B6'],
  ['windows-1252', '?q=&#26481;', 'https://example.org/?q=%26%2326481%3B'],
  ['shift_jis', '?q=&#26481;&amp;r=%C3%B6', 'https://example.org/?q=%93%8C&r=%C3%B6'],
  ['windows-1252', 'mailto:a@example.org?subject=&ouml;', 'mailto:a@example.org?subject=%C3%B6'],
  ['utf-8', '?q=&ouml;', 'https://example.org/?q=%C3%B6'],
])('on a page in %s, the link %s leads to %s', (encoding, href, v) => {
  const page = Buffer.from(`<meta charset=${encoding}><a href="${href}">Link</a>`);
  expect(run('v: { select: a, attr: href, type: url }', page, 'url: https://example.org/').fields).toEqual({ v });
});
