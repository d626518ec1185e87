import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { compare } from '../conformance/compare';
import { fuzzed } from '../conformance/generate';
import { PROJECT } from '../support/command';

test('a doctype that ends text in a table places the reopened elements alike', () => {
  expect(compare('<table><b><tbody>two words<!DOCTYPE html>')).toEqual({ difference: undefined });
});

test('both parser paths agree with parse5 on generated and mutated documents', () => {
  const paths = globSync('fixtures/**/*.html', { cwd: PROJECT, absolute: true }).toSorted();
  const pages = paths.map((path) => ({ source: readFileSync(path, 'utf8') }));
  const outcomes = [...fuzzed(pages, 4000, 1)].map(({ source, scripting }) => ({
    source,
    ...compare(source, scripting),
  }));
  expect(outcomes.filter(({ difference }) => difference).slice(0, 3)).toEqual([]);
  expect(outcomes.filter(({ gaveUp }) => !gaveUp).length).toBeGreaterThan(3000);
});
