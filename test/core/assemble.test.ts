// Tests what the cases in test/cases/pages.yaml cannot express: ranges, limits, and the status of text extraction.
import { expect, test } from 'vitest';
import { analyse } from '../../core/analyse';
import { check, extract, parseContract } from '../../library/library';

const contract = parseContract('version: 1');

test.each([
  ['<p>A<template id="P:0"></template>C</p><div hidden id="S:0">«B»</div><script>$RS("S:0","P:0")</script>', 'B'],
  ['<p><template shadowrootmode=open><slot></slot> A</template>«B»</p>', 'B'],
  ['<p>A «<b data-cfemail="00614062">[email protected]</b>» C', 'a@b'],
])('%s keeps its source range', (marked, text) => {
  const { page } = analyse(marked.replace(/[«»]/g, ''), contract, { now: '2026-01-01T00:00:00Z' });
  const start = page!.text.indexOf(text);
  const range = { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 };
  expect(page!.sourceRange({ start, end: start + text.length })).toEqual(range);
});

test('nested parts are subject to the nesting limit', () => {
  const part = (id) =>
    `<div hidden id="S:${id}">${'<div>'.repeat(99)}<template id="P:${id + 1}"></template>${'</div>'.repeat(100)}<script>$RS("S:${id}","P:${id}")</script>`;
  const page = `<body><template id="P:0"></template>${Array.from({ length: 210 }, (_, id) => part(id)).join('')}`;
  expect(check(page, contract).findings).toMatchObject([{ code: 'nesting-too-deep' }]);
});

test.each([
  ['missing-part', '<h1>A</h1><!--$?--><template id="B:0"></template>Wait<!--/$-->', ''],
  ['frame-page', '<h1>A</h1><iframe src="/b"></iframe>', ''],
  ['swallowed-text', '<h1>A</h1><nav>B<p>C', 'text: { skip: nav }'],
  ['undecodable-text', '<p>\xa36', 'input: { onDecodeError: replace }'],
  ['csv-as-html', 'a,b\n1,2', ''],
])('%s fails extracting and checking, unless it is allowed', (code, page, rules) => {
  for (const read of [check, extract]) {
    const run = (more) => read(Buffer.from(page, 'latin1'), parseContract(`version: 1\n${rules}\n${more}`));
    expect(run('')).toMatchObject({
      status: 'contract-failed',
      findings: expect.arrayContaining([expect.objectContaining({ code })]),
    });
    expect(run(`allow: [${code}]`).status).toBe('ok');
  }
});

test('the records of a cut-off segment are not mistaken for hidden records', () => {
  const page =
    '<ul><li>A</li><!--$?--><template id="B:0"></template><!--/$--></ul><div hidden id="S:0"><li>B</li><li>C';
  const result = check(page, parseContract('version: 1\nfields: { items: { each: li, fields: { name: {} } } }'));
  expect(result).toMatchObject({
    findings: [{ code: 'missing-part' }],
    partial: { fields: { items: [{ name: 'A' }] } },
  });
});
