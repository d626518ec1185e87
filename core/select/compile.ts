// Compiles a selector to a matcher that agrees with Chromium. css-select supplies the extensions, such as `:header`.
import { compile } from 'css-select';
import { AttributeAction, isTraversal, type Selector as Token, SelectorType } from 'css-what';
import nthCheck from 'nth-check';
import { lazy, memoize } from '../memo';
import { asciiLowerCase } from '../parse/characters';
import { intern } from '../parse/tag-names';
import type { Element, Node, Parent } from '../parse/tree';
import { messageOf } from '../wording';
import { adapter, cachedChildren, elementAfter, elementBefore, isEmpty, type Position, positionOf } from './adapter';
import { attributeMatcher } from './attribute';
import { containsMatcher } from './contains';
import { forwardMatcher, backwardMatcher, type Matcher, scopedCache } from './relations';
import { languageMatcher, STATE_PSEUDOS } from './states';
import { nestedSelectorsOf, parseSelector, type PseudoClass } from './syntax';

/** A compound selector: the tests on one element, and the combinator before them. */
interface Compound {
  combinator: SelectorType;
  tests: Matcher[];
}

const never: Matcher = () => false;
const isRoot: Matcher = (element) => element.parent?.kind === 'document';

const ARGUMENTLESS_PSEUDOS = new Map<string, Matcher>([
  ...STATE_PSEUDOS,
  ['root', isRoot],
  ['empty', isEmpty],
  ['first-child', (element) => !elementBefore(element)],
  ['last-child', (element) => !elementAfter(element)],
  ['only-child', (element) => !elementBefore(element) && !elementAfter(element)],
  ['first-of-type', (element) => positionOf(element).ofType === 0],
  ['last-of-type', (element) => positionOf(element).lastOfType === 0],
  ['only-of-type', (element) => positionOf(element).ofType === 0 && positionOf(element).lastOfType === 0],
  ['hover', never],
  ['active', never],
  ['visited', never],
]);

const NTH_PSEUDOS = new Map<string, keyof Position>([
  ['nth-child', 'child'],
  ['nth-last-child', 'lastChild'],
  ['nth-of-type', 'ofType'],
  ['nth-last-of-type', 'lastOfType'],
]);

/** Syntax from other scraping tools that users may write instead of a CSS selector. */
const FOREIGN_SYNTAX: [sign: RegExp, advice: string][] = [
  [/^\s*\(?\.{0,2}\/|\[@/, 'It looks like XPath. Write it in CSS'],
  [/::text\b/, 'Leave out "::text": a value is its element\'s text'],
  [/::attr\(/, 'Leave out "::attr(…)", and name the attribute in "attr"'],
];

const cachedMatchers = memoize(512, (selector) => ({
  standard: lazy(() => compileSelector(parseSelector(selector), false)),
  quirks: lazy(() => compileSelector(parseSelector(selector), true)),
}));

/** In a page without a doctype (`quirks`), a browser ignores the case of classes and ids. */
export function matcherFor(selector: string, quirks: boolean): Matcher {
  return quirks ? cachedMatchers(selector).quirks() : cachedMatchers(selector).standard();
}

/** Returns the reason why a selector is invalid, or undefined if it is valid. */
export function selectorProblem(selector: string): string | undefined {
  try {
    matcherFor(selector, false);
    return undefined;
  } catch (error) {
    return FOREIGN_SYNTAX.find(([sign]) => sign.test(selector))?.[1] ?? messageOf(error).replace(/ by css-select$/, '');
  }
}

export function compileSelector(alternatives: Token[][], quirks: boolean): Matcher {
  const withRequiredWord = alternatives.filter(requiredWordOf);
  if (withRequiredWord.length === 0) return listMatcher(alternatives, quirks);
  // A tag with an `&` is always tested, because a character reference can spell any word.
  const prefilter = new RegExp(['&', ...withRequiredWord.map(requiredWordOf)].join('|'), 'iu');
  const matches = listMatcher(withRequiredWord, quirks);
  return anyOf([
    ...alternatives.filter((tokens) => !requiredWordOf(tokens)).map((tokens) => chainMatcher(tokens, quirks)),
    (element, scope) =>
      (element.tag.unparsedSource === undefined || prefilter.test(element.tag.unparsedSource)) &&
      matches(element, scope),
  ]);
}

function listMatcher(alternatives: Token[][], quirks: boolean): Matcher {
  return anyOf(alternatives.map((tokens) => chainMatcher(tokens, quirks)));
}

/** Matches the last element of `a > b c`. */
function chainMatcher(tokens: Token[], quirks: boolean): Matcher {
  const [first, ...rest] = compoundsOf(tokens, quirks);
  const dependsOnScope = usesScope(tokens);
  return rest.reduce(
    (before, { combinator, tests }) =>
      allOf([...tests, backwardMatcher(combinator, before, scopedCache(dependsOnScope))]),
    allOf(first!.tests),
  );
}

/** Compiles an argument of `:has()`, such as `> b c`. Without a leading combinator, `b` may be any descendant. */
function relativeMatcher(tokens: Token[], quirks: boolean): Matcher {
  const compounds = compoundsOf(
    isTraversal(tokens[0]!) ? tokens : [{ type: SelectorType.Descendant }, ...tokens],
    quirks,
  );
  const dependsOnScope = usesScope(tokens);
  let after: Matcher[] = [];
  for (const { combinator, tests } of compounds.slice(1).toReversed()) {
    after = [forwardMatcher(combinator, allOf([...tests, ...after]), scopedCache(dependsOnScope))];
  }
  return allOf(after);
}

function compoundsOf(tokens: Token[], quirks: boolean): Compound[] {
  const compounds: Compound[] = [{ combinator: SelectorType.Descendant, tests: [] }];
  for (const token of tokens) {
    if (isTraversal(token) && token.type !== SelectorType.ColumnCombinator) {
      compounds.push({ combinator: token.type, tests: [] });
      continue;
    }
    const test = simpleMatcher(token, quirks);
    compounds.at(-1)!.tests.push(test);
    // Later tokens cannot change the result and are not compiled, so `a:hover::after` is not an error.
    if (test === never) break;
  }
  return compounds;
}

function usesScope(tokens: Token[]): boolean {
  const isScope = (token: Token): boolean => token.type === SelectorType.Pseudo && token.name === 'scope';
  return tokens.some((token) => isScope(token) || nestedSelectorsOf(token).some(usesScope));
}

function simpleMatcher(token: Token, quirks: boolean): Matcher {
  if (token.type === SelectorType.Attribute) return attributeMatcher(token, quirks) ?? never;
  if (token.type === SelectorType.Tag) return tagMatcher(token.name, token.namespace);
  if (token.type === SelectorType.Universal && token.namespace !== null && token.namespace !== '*') {
    const prefix = token.namespace;
    return ({ name }) => (prefix ? name.startsWith(`${prefix}:`) : !name.includes(':'));
  }
  if (token.type === SelectorType.Universal) return () => true;
  const own = token.type === SelectorType.Pseudo ? pseudoMatcher(token, quirks) : undefined;
  // css-select also throws the error for anything that is unsupported.
  return own ?? compile<Node | Parent, Element>([[token]], { adapter, pseudos: { empty: isEmpty } });
}

/** A prefix is compared as it is written, so `link` does not match `atom:link`. `*|link` matches both. */
function tagMatcher(localName: string, prefix: string | null): Matcher {
  const qualifiedName = prefix && prefix !== '*' ? `${prefix}:${localName}` : localName;
  const lowered = intern(asciiLowerCase(qualifiedName));
  if (prefix === '*') {
    return ({ name, isXml }) => {
      const own = name.slice(name.indexOf(':') + 1);
      return isXml ? own === qualifiedName : asciiLowerCase(own) === lowered;
    };
  }
  return (element) => {
    if (element.isHtml) return element.name === lowered;
    // SVG has names such as linearGradient.
    return element.isXml ? element.name === qualifiedName : asciiLowerCase(element.name) === lowered;
  };
}

function pseudoMatcher({ name, data, nthOf }: PseudoClass, quirks: boolean): Matcher | undefined {
  if (name === 'scope') return (element, scope) => (scope ? element === scope : isRoot(element));
  if (data === null) return ARGUMENTLESS_PSEUDOS.get(name);
  if (Array.isArray(data)) {
    if (name === 'has') return anyOf(data.map((tokens) => relativeMatcher(tokens, quirks)));
    const matches = listMatcher(data, quirks);
    if (name === 'not') return (element, scope) => !matches(element, scope);
    return ['is', 'where', 'matches'].includes(name) ? matches : undefined;
  }
  if (name === 'contains' || name === 'icontains') return containsMatcher(data, name === 'icontains');
  // Chromium does not support wildcards in `:lang()`, so they are left to css-select.
  if (name === 'lang' && !data.includes('*')) return languageMatcher(data);
  if (nthOf) return nthOfMatcher(nthOf.formula, nthOf.counted, name === 'nth-last-child', quirks);
  const positionKey = NTH_PSEUDOS.get(name);
  if (!positionKey) return undefined;
  const isWanted = nthCheck(data);
  return (element) => isWanted(positionOf(element)[positionKey]);
}

/** Matches `:nth-child(… of …)`. Like `positionOf`, it evaluates all siblings at once. */
function nthOfMatcher(formula: string, counted: Token[][], isFromEnd: boolean, quirks: boolean): Matcher {
  const isWanted = nthCheck(formula);
  const isCounted = listMatcher(counted, quirks);
  const cacheFor = scopedCache<Set<Element>>(counted.some(usesScope));
  return (element, scope) => {
    const siblings = cachedChildren(element.parent!);
    const byFirstSibling = cacheFor(scope);
    if (!byFirstSibling.has(siblings[0]!)) {
      const matches = siblings.filter((sibling) => isCounted(sibling, scope));
      if (isFromEnd) matches.reverse();
      byFirstSibling.set(siblings[0]!, new Set(matches.filter((_, index) => isWanted(index))));
    }
    return byFirstSibling.get(siblings[0]!)!.has(element);
  };
}

function allOf(tests: Matcher[]): Matcher {
  if (tests.includes(never)) return never;
  return tests.length === 1 ? tests[0]! : (element, scope) => tests.every((test) => test(element, scope));
}

function anyOf(tests: Matcher[]): Matcher {
  return tests.length === 1 ? tests[0]! : (element, scope) => tests.some((test) => test(element, scope));
}

/**
 * Returns a word that must occur in the start tag of every match, if there is such a word: `release` for `li.release`.
 * Searching a tag's source for the word is far cheaper than parsing its attributes.
 */
function requiredWordOf(tokens: Token[]): string | undefined {
  return tokens.slice(tokens.findLastIndex(isTraversal) + 1).flatMap(wordsOf)[0];
}

function wordsOf(token: Token): string[] {
  if (token.type !== SelectorType.Attribute || token.action === AttributeAction.Not) return [];
  return /[\w-]+/.exec(token.value || token.name) ?? [];
}
