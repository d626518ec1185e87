import { describe, expect, test } from 'vitest';
import { check, extract, parseContract } from '../../library/library';
import { MAX_DEPTH, MIN_NODE_LIMIT } from '../../core/parse/limits';

const outcome = ({ status, findings }) => [status, ...findings.map(({ code }) => code)];

describe.each(['fast', 'spec'] as const)('on the %s path', (parser) => {
  const run = (page: string) => extract(page, undefined, { parser });

  test('nesting may reach the limit, and the next tag is refused', () => {
    expect(run(`${'<i>'.repeat(MAX_DEPTH)}x`).text).toBe('x');
    const result = run(`${'<i>'.repeat(MAX_DEPTH + 1)}x`);
    expect(outcome(result)).toEqual(['parse-failed', 'nesting-too-deep']);
    expect(result.findings[0]!.range!.start).toBe(3 * MAX_DEPTH);
  });

  test('open templates do not overflow the stack', () => {
    expect(run(`x${'<template>'.repeat(MAX_DEPTH)}`).text).toBe('x');
  });

  test('a page may make as many nodes as it has characters', () => {
    const page = Array.from({ length: 500 }, (_, index) => `<p><b id=${index}>`).join('');
    expect(run(page).findings[0]!.message).toBe(
      `The page makes more than ${MIN_NODE_LIMIT} nodes. Look for tags that are never closed.`,
    );
    expect(run(page + 'x'.repeat(130_000)).status).toBe('ok');
  });

  test('too many tags inside thousands of open elements are refused', () => {
    expect(outcome(run('<div>'.repeat(19_000) + '</x>'.repeat(20_000)))).toEqual(['parse-failed', 'too-complex']);
  });
});

test('a page past a limit is not retried with the other parser', () => {
  expect(extract('<div>'.repeat(MAX_DEPTH + 1)).meta.parser!.name).toBe('fast');
});

test('maxBytes counts the bytes of a string, and may be reached', () => {
  const contract = parseContract('version: 1\ninput: { maxBytes: 8 }');
  expect(outcome(check('😀😀', contract))).toEqual(['ok']);
  expect(outcome(check('😀😀a', contract))).toEqual(['invalid-input', 'too-large']);
});

test('a long string has the size and hash of its bytes', () => {
  const page = `<p>${'😀é'.repeat(50_000)}`;
  const now = '2026-03-04';
  expect(extract(page, undefined, { now }).meta).toEqual(extract(Buffer.from(page), undefined, { now }).meta);
});

test('a charset is found anywhere in the first 64 KiB, and no later', () => {
  const meta = '<meta charset="koi8-r">';
  const encodingAt = (offset: number) => extract(Buffer.from(`<p>${' '.repeat(offset - 3)}${meta}x`)).meta.encoding;
  const offsets = [500, 511, 65_536 - meta.length, 65_536];
  expect(offsets.map(encodingAt)).toEqual(['koi8-r', 'koi8-r', 'koi8-r', 'utf-8']);
});

test('a heading is found however deep it lies in other headings', () => {
  const contract = parseContract('version: 1\nrequire: [{ heading: Prices }]');
  expect(outcome(check(`${'<h1><div>a'.repeat(50)}<h2>Prices`, contract))).toEqual(['ok']);
});
