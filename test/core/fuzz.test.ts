import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { defaultContract } from '../../core/contract/contract';
import { parse } from '../../core/parse/parse';
import { render, renderElement } from '../../core/text/render';
import { textRulesFor } from '../../core/text/rules';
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

test("an element's text and pieces equal the tree walker's, also when the walk is skipped", () => {
  const spaced = {
    source: '<p>\v a \u00a0b\u200d </p><b> \u200d</b><i>e\u0301</i><pre>a\nb</pre><sup>1</sup><td> </td>',
  };
  for (const { source, scripting } of [{ ...spaced, scripting: true }, ...fuzzed([spaced], 500, 2)]) {
    const document = parse(source, { parser: 'auto', scripting });
    const rules = textRulesFor(document, defaultContract().config.text);
    const shown = ({ text, pieces }) => [text, pieces.map((piece) => [piece.text, piece.node.start, piece.isSetApart])];
    expect(document.elements.map((element) => shown(renderElement(element, rules)))).toEqual(
      document.elements.map((element) => shown(render([element], rules, { mapped: true }))),
    );
  }
});
