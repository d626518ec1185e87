import { expect, test } from 'vitest';
import { actionsAt, check } from './support';

const titles = (kind, ...request: Parameters<typeof actionsAt>) =>
  actionsAt(...request).flatMap((action) => (action.kind === kind ? action.title : []));

test.each([
  ['require', '<h1>Release <b>no‸tes</b></h1>', ['Require the heading "Release notes"']],
  ['require', '<h‸1>Release notes</h1>', ['Require the heading "Release notes"']],
  ['require', '‸ <h1>Release notes</h1>\n‸<p>a', ['Require the heading "Release notes"']],
  ['require', '<p>One &amp; ‸two\r\n <b>thr‸ee</b> four', ['Require the text "two three"']],
  ['require', '<p>One<br>Two‸</p>', ['Require the text "Two"']],
  ['require', '<p>価格‸一覧‸です</p>', ['Require the text "一覧"']],
  ['require', '<p>a</p><script>‸a</script>', []],
  [
    'skip',
    '<nav><ul><li>Ho‸me<li>B</ul></nav><p>a',
    ['Skip this region (nav li:first-of-type)', 'Skip this region (nav)'],
  ],
  ['skip', '<p class=ad>‸Buy<p>a<p class=ad>Sell', ['Skip all 2 regions like this (.ad)']],
  [
    'skip',
    '<header id=site>‸A</header><header>B</header>c',
    ['Skip this region (#site)', 'Skip all 2 regions like this (header)'],
  ],
  ['skip', '<p>‸All there is', []],
  ['root', '<p>a<div id=notes><p>‸b</div>', ['Use this region as the root (#notes)']],
  ['reject', '<title>Sh‸op closed</title><p>a', ['Mark the title "Shop closed" as an error marker']],
])('%s at %j', (kind, html, expected) => {
  expect(titles(kind, html)).toEqual(expected);
});

test('a phrase loses the part that differs on a fixture, or is not offered', () => {
  const page = '<h1>‸Release notes 2026</h1>';
  expect(titles('require', page, undefined, ['<h1>Release notes 2025</h1>'])).toEqual([
    'Require the heading "Release notes"',
  ]);
  expect(titles('require', page, undefined, ['<h1>News</h1>'])).toEqual([]);
  expect(titles('require', page, 'version: 1\nrequire: [{ heading: Release notes 2026 }]')).toEqual([]);
});

test('an error marker fails this page, and must be on no good fixture', () => {
  const { source } = actionsAt('<p>‸Try later', undefined, ['<p>News']).find(({ kind }) => kind === 'reject');
  expect(source).toBe('version: 1\nreject:\n  - text: Try later\n');
  expect(check('<p>Try later', source).status).toBe('error-page');
  expect(titles('reject', '<p>‸Try later', undefined, ['<p>Or try later'])).toEqual([]);
});

test("a root's selector uses only what the fixtures have too", () => {
  const fixtures = ['<div id=april class=notes>c</div>'];
  expect(titles('root', '<p>a<div ‸id=march class=notes>b</div>', undefined, fixtures)).toEqual([
    'Use this region as the root (.notes)',
  ]);
});

test('an action that would let a recorded failure pass says so', () => {
  const source = 'version: 1\nrequire: [{ text: Signed in }, { heading: Notes }]\n';
  const login = { failing: '<main><h1>Notes</h1><p>Please enter your name.</main>' };
  expect(titles('root', '<p>Signed in<main‸><h1>Notes</h1><p>Fixed a bug</main>', source, [login])).toEqual([
    'Use this region as the root (main), and stop requiring "Signed in". This lets the failing fixture0 pass',
  ]);
});

test('narrowing the text also updates the rules that it would break, and says so', () => {
  const source =
    'version: 1\r\nrequire: # all\r\n  - text: Cookies\r\n  - heading: Notes\r\n  - minLength: 30 # a third\r\n';
  const html = '<p>Cookies help us to serve you.<main‸><h1>Notes</h1><p>Fixed a bug</main>';
  expect(actionsAt(html, source).find(({ kind }) => kind === 'root')).toMatchObject({
    title: 'Use this region as the root (main), and lower minLength to 5 and stop requiring "Cookies"',
    source:
      'version: 1\r\ntext:\r\n  root: main\r\nrequire: # all\r\n  - heading: Notes\r\n  - minLength: 5 # a third\r\n',
  });
});

const MARKERS = ['reject error-page', 'empty empty'];

test.each([
  ['‸', []],
  ['plain ‸text', []],
  ['<p>a</p>‸', []],
  ['<!-- ‸ -->', []],
  ['<html‸><body>', []],
  ['<table>‸x<tr><td>a', ['field ok', 'require ok', 'root ok', ...MARKERS]],
  ['<b><p>‸a</b>b', ['field ok', 'require ok', ...MARKERS]],
  ['<template><p>‸a</template>', ['field ok']],
  [`${'<div>'.repeat(500)}‸a`, ['require ok', ...MARKERS]],
])('an action at an unusual cursor position produces a valid, working contract: %#', (html, expected) => {
  const outcomes = actionsAt(html).map(({ kind, source }) => `${kind} ${check(html.replace('‸', ''), source).status}`);
  expect(outcomes).toEqual(expected);
});
