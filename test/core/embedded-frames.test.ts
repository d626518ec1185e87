import { expect, test } from 'vitest';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';

test.each([
  ['<object data="/jobs.html"></object>', '', ['frame-page']],
  ['<embed src="/jobs.pdf" type="application/pdf">', '', ['frame-page']],
  ['<object data="/logo.svg"></object>', '', []],
  ['<embed src="/clip" type="video/mp4">', '', []],
  ['<div><object data="/jobs.html"></object></div>', 'text: { skip: [div] }', []],
])('a heading and %s under "%s" give %j', (html, keys, codes) => {
  const contract = parseContract(`version: 1\n${keys}`);
  const { result } = analyse(`<h1>Jobs</h1>${html}`, contract, { now: '2026-03-10T12:00:00.000Z' });
  expect(result.findings.map(({ code }) => code)).toEqual(codes);
});
