import { expect, test } from 'vitest';
import { parseContract } from '../../core/contract/contract';
import { unsupportedKeys } from '../../export/python/supported-keys';

const configOf = (keys) => parseContract(`version: 1\n${keys}`).config;

test.each([
  ['input: { format: xml }', 'input.format: The Python module reads only HTML.'],
  ['input: { convert: pdf }', 'input.convert: The Python module runs no converter.'],
  ['vars: { a: 1 }', 'vars: The Python module has no variables.'],
  ['url: [https://example.org/1, https://example.org/2]', 'url: The Python module reads one page.'],
  ["url: 'https://example.org/{{ today }}'", 'url: The Python module evaluates no expressions.'],
  ['request: { json: { a: 1 } }', 'request.json: The Python module sends no requests.'],
])('%s is refused', (keys, problem) => expect(unsupportedKeys(configOf(keys))).toEqual([problem]));

test('a key that the list does not know is refused', () => {
  const config = { ...configOf('request: { delay: 1, headers: { A: b } }'), later: true };
  expect(unsupportedKeys(config)).toEqual(['later: The Python module does not have this key.']);
});
