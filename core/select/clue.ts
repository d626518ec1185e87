import { AttributeAction, isTraversal, type Selector as Token, SelectorType } from 'css-what';

/**
 * A pattern that the start tag of every match has in its source, if there is one: `release` for `li.release`.
 * Searching a tag for it is far cheaper than reading the tag's attributes.
 */
export function clueOf(alternatives: Token[][]): RegExp | undefined {
  const words = alternatives.map((tokens) => tokens.slice(tokens.findLastIndex(isTraversal) + 1).flatMap(wordsOf)[0]);
  // A character reference can spell any word.
  return words.includes(undefined) ? undefined : new RegExp(['&', ...words].join('|'), 'iu');
}

function wordsOf(token: Token): string[] {
  if (token.type !== SelectorType.Attribute || token.action === AttributeAction.Not) return [];
  return /[\w-]+/.exec(token.value || token.name) ?? [];
}
