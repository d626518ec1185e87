import { expect, test } from 'vitest';
import { starterContract } from '../../../assist/propose/starter';
import { check, checkContext, starterOf } from './support';

test('a starter contract has the main region, a heading and a minimum length', () => {
  const html = `<title>Acme Widgets release notes</title><link rel=canonical href="https://me:secret@example.org/notes">
    <nav>Home</nav><main><nav>Top</nav><h1>Acme Widgets release notes</h1><p>Version 2 fixes the lid of the box.</main>`;
  expect(starterContract([{ name: 'page', input: html, checkContext }], ['pages/*.html']))
    .toBe(`# How text comes out of the page, and what must be true of it.
version: 1
fixtures: [pages/*.html]
url: https://example.org/notes # the base for relative links
text:
  root: main # no match is a failure
  skip: [nav] # left out, like scripts and styles
require: # all must hold; keep to what stays the same from day to day
  - heading: Acme Widgets release notes
  - minLength: 20 # about a third of the text outside lists
`);
});

test.each([
  '<h1>News</h1><p>The harbour bridge reopens to cyclists this spring.',
  'plain text: with # signs',
  '<h1>2026</h1>',
  Buffer.from('<meta charset=euc-kr><p>Only 5 € '),
  `<p>${'😀'.repeat(100)}`,
  '<main></main><p>All of the text is outside',
  '<nav>Only navigation</nav>',
  Buffer.from('<meta charset=latin1><h1>Café 1</h1>'),
  Buffer.from('\ufeff<h1>Preise\r\nfür Tee</h1>', 'utf16le'),
])('a starter contract passes on its page and fails on another: %#', (page) => {
  const source = starterOf(page);
  expect(check(page, source)).toMatchObject({ status: 'ok', findings: [] });
  expect(check(`<main><h1>News</h1>${'<p>Something else entirely.'.repeat(9)}`, source).status).toBe('contract-failed');
});

test('a starter requires no private data', () => {
  const source = starterOf(
    '<h1>Opening hours</h1><p>Write to ann@lantern-mail.io for more</p><p>Closed on Sundays</p>',
  );
  expect(source.match(/- text: .*/g)).toEqual(['- text: Closed on Sundays']);
});

test('a page without text gets no starter contract', () => {
  expect(() => starterOf('<p>')).toThrow('A contract cannot start from this page (contract-failed).');
});

test('the phrase comes from around a list, whose items will change', () => {
  const items = '<article>A long sentence about what is new in this one release.</article>'.repeat(2);
  expect(starterOf(`<h1>News</h1>${items}<p>Published by the Acme team`)).toContain(
    '- text: Published by the Acme team\n',
  );
});

test('a starter leaves dates and numbers out of what it requires', () => {
  const starter = starterOf('<h1>Weekly Edition for March 26, 2026</h1><p>Coffee and cake €5.50');
  expect(starter).toContain('  - heading: Weekly Edition for\n  - text: Coffee and cake\n');
});

const results = (titles: string[]) =>
  `<title>Search</title><h1>${titles[0]}</h1><p>Results 1 - ${titles.length} of ${titles.length}</p><table><tr><th>Case number<th>Title<th>Date filed${titles.map((title, at) => `<tr><td>A-${at}<td>${title}<td>May ${at + 1}`).join('')}</table>`;

test("a list's page is recognised by its columns, and still passes when the records change", () => {
  const starter = starterOf(
    results(['Smith against the harbour board', 'In re the estate of Jones', 'State against Lee', 'In re Ng']),
  );
  expect(starter).toContain('  - text: Case number Title Date filed\n');
  expect(check(results(['Doe']), starter).status).toBe('ok');
});

test('of several pages, a starter requires only what they share', () => {
  const page = (name: string) =>
    `<title>${name} recipe of the day</title><h1>${name} recipe of the day</h1><p>Published by the harbour kitchen`;
  expect(starterOf(page('Bread'), page('Soup'))).toContain(
    'require: # all must hold; keep to what stays the same from day to day\n  - text: Published by the harbour kitchen\n',
  );
  expect(() => starterOf(page('Bread'), '<h1>Other</h1>')).toThrow('These pages share no heading or text');
});

test("skipping the page's footer keeps that of a comment", () => {
  const page = (comments: string) =>
    `<h1>Harbour news</h1><p>The bridge reopens to cyclists this spring.</p>${comments}<footer>Imprint</footer>`;
  const { text } = check(page('<article><footer>Ann</footer>Good</article>'), starterOf(page('')));
  expect(text).toBe('Harbour news\nThe bridge reopens to cyclists this spring.\nAnn\nGood');
});
