import fc from 'fast-check';
import { expect, test } from 'vitest';
import { translatePattern, UnsupportedError } from '../../export/python/pattern';
import { expectSameAsCore, PYTHONS } from './python';

const translate = (source: string) => translatePattern({ source, flags: 'mu' });

const ATOMS =
  String.raw`a b é 😀 . \d \D \w \W \s \S \n \. \/ \cJ \0 \x61 \u00e9 \u{1F600} \ud83d\ude00 " # [] [^] [a-c] [^\s]
  [\S] [^\S\n] [\w-] [[a] [a&&b] [+--] [a||~~] [\b\]] [^\W\d] [é-😀]`.split(/\s+/);
const { pattern } = fc.letrec<{ pattern: string; term: string }>((tie) => ({
  pattern: fc.array(tie('term'), { minLength: 1, maxLength: 3 }).map((terms) => terms.join('')),
  term: fc.oneof(
    { maxDepth: 2 },
    fc
      .tuple(fc.constantFrom(...ATOMS), fc.constantFrom('', '', '*', '+?', '?', '{2}', '{0,2}'))
      .map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b', '\\B', '|'),
    fc
      .tuple(
        fc.constantFrom('(', '(?:', '(?<n>', '(?=', '(?!', '(?<=', '(?<!'),
        tie('pattern'),
        fc.constantFrom(')', ')', ')+', ')?'),
      )
      .map((parts) => parts.join('')),
  ),
}));

function isExportable(source: string) {
  try {
    return Boolean(translatePattern(new RegExp(source, 'mu')));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof UnsupportedError) return false;
    throw error;
  }
}

test.each(PYTHONS)('%s counts the matches that JavaScript counts', async (python) => {
  const patterns = fc.sample(pattern, { seed: 3, numRuns: 1200 }).filter(isExportable);
  expect(patterns.length).toBeGreaterThan(500);
  const texts = ['aab ab\nba é1 ٣_b.\n\nc', 'a\u2028b\u0085a\ufeffb\u00a0\u001c "#/[&|~,-]\b a'];
  const pageCases = texts.map((text) => {
    const require = patterns.map((source) => {
      const count = [...text.matchAll(new RegExp(source, 'gmu'))].length;
      return { pattern: source, min: count, max: count };
    });
    return { page: text, contract: { text: { whitespace: 'strict' }, require } };
  });
  // Contrary to the standard, V8 finds empty matches inside an emoji, so only these patterns are tested on an emoji.
  const require = ['^.$', '\\ud83d\\ude00', '[é-\\u{1F600}]', '^\\S$', '[^a]'].map((source) => ({
    pattern: source,
    max: 1,
  }));
  const statuses = await expectSameAsCore(python, [...pageCases, { page: '😀', contract: { require } }]);
  expect(statuses).toEqual(['ok', 'ok', 'ok']);
});

test.each([
  ['\\p{L}+', 'Python has no \\p{L}'],
  ['[\\P{Lu}]', 'Python has no \\P{Lu}'],
  ['(a)?\\1', 'back-reference'],
  ['(?<x>a)\\k<x>', 'back-reference'],
  ['(?<=a+)b', 'one fixed length'],
  ['(?<!a|bc)d', 'one fixed length'],
  ['(|a)+', 'can match nothing'],
  ['(?i:a)', 'Flags in a group'],
  ['a{1,99999999999}', 'more often than Python can count'],
  [`${'('.repeat(60)}a${')'.repeat(60)}`, 'nest more than 50 deep'],
])('%s is refused', (source, reason) => {
  expect(() => translate(source)).toThrow(reason);
});
