import { expect, test } from 'vitest';
import { check, fixesFor } from './support';

const latin = Buffer.from('<!-- café --><p>Menu', 'latin1');
const mislabelled = Buffer.from('<meta charset=latin1><p>café');
const REPLACE = 'Replace the bytes that cannot be read (input.onDecodeError: replace)';
const allow = (code) => `Accept the result as it is (allow: [${code}] on v)`;
const heading = 'require: [{ heading: Product release notes }]';

const table = (header) => `<table><tr><th>${header}<tr><td>1</table>`;
const column = 'fields: { rows: { table: table, fields: { p: { column: Price } } } }';
const typed = (type) => `fields: { v: { select: p, type: ${type} } }`;

test.each<[string, unknown, string, unknown[], string[]]>([
  ['encoding-suspect', mislabelled, '', [], ['Read pages as utf-8 (input.encoding: utf-8)']],
  ['encoding-suspect', mislabelled, '', [Buffer.from('<meta charset=latin1>é', 'latin1')], []],
  ['decode-failed', latin, '', ['<p>a'], ['Read pages as windows-1252 (input.encoding: windows-1252)', REPLACE]],
  ['decode-failed', latin, '', ['<p>é'], [REPLACE]],
  ['decode-failed', Buffer.from('<meta charset=euc-kr><p>€ '), '', [], ['Read pages as utf-8 (input.encoding: utf-8)']],
  [
    'missing-heading',
    '<h1>Product release log</h1>',
    heading,
    [],
    ['Require the heading "Product release log" instead', 'Require the heading "Product release" instead'],
  ],
  [
    'missing-heading',
    '<h1>Product release log</h1>',
    heading,
    ['<h1>Product release notes'],
    ['Require the heading "Product release" instead'],
  ],
  [
    'missing-heading',
    '<p>Product release notes',
    heading,
    [],
    ['Require "Product release notes" as text, not as a heading'],
  ],
  ['missing-heading', '<h1>Jobs</h1>', heading, [], []],
  ['missing-text', '<p>Our colours', 'require: [{ text: colors }]', ['<p>colors'], ['Accept "colours" as well']],
  [
    'missing-text',
    '<p>a<nav>Help</nav>',
    'text: { skip: [aside, nav] }\nrequire: [{ text: Help }]',
    [],
    ['Stop skipping nav'],
  ],
  [
    'missing-text',
    '<p>Help<main>a',
    'text: { root: main }\nrequire: [{ text: Help }]',
    [],
    ['Take the text from the whole page'],
  ],
  [
    'missing-text',
    '<p>a<noscript><b>Help</b></noscript>',
    'require: [{ text: Help }]',
    [],
    ['Keep the text of <noscript>'],
  ],
  ['text-too-short', '<p>Short text', 'require: [{ minLength: 50 }]', [], ['Lower minLength to 3']],
  [
    'relative-link',
    '<link rel=canonical href=https://example.org/a><a href=b>c</a>',
    'text: { links: true }',
    [],
    ['Resolve links against https://example.org/a'],
  ],
  ['missing-field', '<p>a', 'fields: { note: .note }', [], ['Make note optional']],
  [
    'ambiguous-field',
    '<b class=now>1</b><b>2</b>',
    'fields: { n: b }',
    [],
    ['Narrow n to .now', 'Take the first match for n', 'Take all matches for n'],
  ],
  [
    'missing-column',
    table('Prices'),
    column,
    [],
    ['Read p from the column "Prices"', 'Accept the column "Prices" as well'],
  ],
  ['missing-column', table('Price in euros'), column, [table('Price')], ['Accept the column "Price in euros" as well']],
  ['missing-column', table('Colour'), column, [], []],
  [
    'wrong-type',
    '<p>03/04/2026',
    typed('date'),
    [],
    ['Read "03/04/2026" as 2026-04-03 (format: d/M/yyyy)', 'Read "03/04/2026" as 2026-03-04 (format: M/d/yyyy)'],
  ],
  ['wrong-type', '<html lang=de><p>1.200,5', typed('number'), [], ["Read v in the page's language (locale: de)"]],
  ['wrong-type', '<p>12 GB', typed('integer'), [], ['Allow the unit "GB" beside v']],
  [
    'more-matches',
    '<p>1 of 3',
    "fields: { v: { select: p, pattern: '\\d' } }",
    [],
    ['Take the first match for v', 'Take the match after "of" for v: "3"', allow('more-matches')],
  ],
  [
    'hidden-text',
    '<section><div style="display:none">Tarn, Upper</div>Upper Tarn',
    'fields: { v: section }',
    [],
    [
      'Skip [style*="display:none"], so that its words are in no value',
      'Keep the words of [style*="display:none"]: they are meant',
      allow('hidden-text'),
    ],
  ],
  [
    'struck-text',
    '<del><b>20</b></del> <b>15</b>',
    'fields: { v: { select: b, pick: first } }',
    [],
    ['Leave del out of v', 'Keep the words of del: they are meant', allow('struck-text')],
  ],
  ['wrong-type', '<p>12k', typed('integer'), [], []],
  [
    'wrong-type',
    '<meta property=og:url content=https://example.org/><a href=b>c</a>',
    'fields: { v: { select: a, attr: href, type: url } }',
    [],
    ['Resolve links against https://example.org/'],
  ],
])('%s: %#', (code, page, rules, fixtures, expected) => {
  const fixes = fixesFor(code, page, `version: 1\n${rules}\n`, fixtures);
  expect(fixes.map(({ title }) => title)).toEqual(expected);
  for (const { source } of fixes) {
    expect(check(page, source).findings.map((finding) => finding.code)).not.toContain(code);
    for (const html of [page, ...fixtures]) expect(check(html, source).status).toBe('ok');
  }
});
