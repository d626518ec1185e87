import { compile } from 'css-select';
import { isTraversal, parse, type Selector as Token, SelectorType } from 'css-what';
import nthCheck from 'nth-check';
import { lazy, memoize } from '../memo';
import type { Element, Node, Parent } from '../parse/tree';
import { messageOf } from '../wording';
import { adapter, isEmpty, type Position, positionOf } from './adapter';
import { clueOf } from './clue';

/** `scope` is the element that `:scope` means; without one it means the root. */
export type Matcher = (element: Element, scope?: Element) => boolean;

const NTH_PSEUDOS = new Map<string, keyof Position>([
  ['nth-child', 'child'],
  ['nth-last-child', 'lastChild'],
  ['nth-of-type', 'ofType'],
  ['nth-last-of-type', 'lastOfType'],
]);

const compiled = memoize(512, (selector) => ({
  standard: lazy(() => build(selector, false)),
  quirks: lazy(() => build(selector, true)),
}));

/** In a page without a doctype (`quirks`), a browser ignores the case of classes and ids. */
export function matcherFor(selector: string, quirks: boolean): Matcher {
  return quirks ? compiled(selector).quirks() : compiled(selector).standard();
}

/** Why a browser would refuse this selector, if it would. */
export function selectorProblem(selector: string): string | undefined {
  try {
    matcherFor(selector, false);
    return undefined;
  } catch (error) {
    return messageOf(error).replace(/ by css-select$/, '');
  }
}

function build(selector: string, quirksMode: boolean): Matcher {
  let currentScope: Element | undefined;
  let usesScope = false;
  const pseudos: Record<string, (element: Element) => boolean> = { empty: isEmpty };

  /** Checks what css-select lets through, and swaps in our own `:scope` and `:nth-*`. */
  const prepare = (alternatives: Token[][], isRelative: boolean): void => {
    if (alternatives.length === 0) throw new Error('It is empty');
    for (const tokens of alternatives) {
      if (!isRelative && isTraversal(tokens[0]!)) throw new Error('It starts with a combinator; put :scope before it');
      if (isTraversal(tokens.at(-1)!)) throw new Error('It ends with a combinator');
      for (const token of tokens) {
        if (token.type === SelectorType.Parent) throw new Error('"<" is not a combinator');
        if (token.type === SelectorType.Tag && /^\d/.test(token.name))
          throw new Error('A tag cannot start with a digit');
        if (token.type !== SelectorType.Pseudo) continue;
        const place = NTH_PSEUDOS.get(token.name);
        const ownName = `own-${Object.keys(pseudos).length}`;
        if (Array.isArray(token.data)) prepare(token.data, token.name === 'has');
        else if (token.name === 'scope') {
          usesScope = true;
          pseudos[ownName] = (element) =>
            currentScope ? element === currentScope : element.parent?.kind === 'document';
          token.name = ownName;
        } else if (place && token.data && !/\sof\s/i.test(token.data)) {
          const isWanted = nthCheck(token.data);
          pseudos[ownName] = (element) => isWanted(positionOf(element)[place]);
          Object.assign(token, { name: ownName, data: null });
        }
      }
    }
  };

  const tokens = parse(selector);
  prepare(tokens, false);
  const clue = clueOf(tokens);
  const matches = compile<Node | Parent, Element>(tokens, { adapter, pseudos, quirksMode, cacheResults: !usesScope });
  return (element, scope) => {
    if (clue && element.tag.unread !== undefined && !clue.test(element.tag.unread)) return false;
    currentScope = scope;
    const isMatch = matches(element);
    currentScope = undefined;
    return isMatch;
  };
}
