import { expect, test } from 'vitest';
import { check, fixesFor } from './support';

const latin = Buffer.from('<p>café', 'latin1');
const mislabelled = Buffer.from('<meta charset=latin1><p>café');
const REPLACE = 'Replace the bytes that cannot be read (input.onDecodeError: replace)';
const heading = 'require: [{ heading: Product release notes }]';

test.each<[string, unknown, string, unknown[], string[]]>([
  ['encoding-suspect', mislabelled, '', [], ['Read pages as utf-8 (input.encoding: utf-8)']],
  ['encoding-suspect', mislabelled, '', [Buffer.from('<meta charset=latin1>é', 'latin1')], []],
  ['decode-failed', latin, '', ['<p>a'], ['Read pages as windows-1252 (input.encoding: windows-1252)', REPLACE]],
  ['decode-failed', latin, '', ['<p>é'], [REPLACE]],
  [
    'decode-failed',
    Buffer.from('<meta charset=euc-kr><p>€ '),
    '',
    [],
    ['Read pages as utf-8 (input.encoding: utf-8)', REPLACE],
  ],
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
])('%s: %#', (code, page, rules, fixtures, expected) => {
  const fixes = fixesFor(code, page, `version: 1\n${rules}\n`, fixtures);
  expect(fixes.map(({ title }) => title)).toEqual(expected);
  for (const { source } of fixes) {
    expect(check(page, source).findings.map((finding) => finding.code)).not.toContain(code);
    for (const html of [page, ...fixtures]) expect(check(html, source).status).toBe('ok');
  }
});
