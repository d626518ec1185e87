// Splits a selector into the markup that it expects and its deliberate filters. In `li.row:contains(Board)`, the markup
// is `li.row` and the filter is `:contains(Board)`.
import { AttributeAction, isTraversal, type Selector as Token, SelectorType, stringify } from 'css-what';
import { nestedSelectorsOf, parseSelector } from '../../select/syntax';

export interface Filter {
  tokens: Token[];
  /** If true, an entry passes if any element inside the entry matches. If false, the entry's own element must match. */
  looksInside: boolean;
  /** True if the filter applies to the element that the selector returns, and not to an ancestor. */
  isOnSubject: boolean;
  /**
   * The attribute whose value the filter tests. An entry without that attribute has different markup, not a different
   * value.
   */
  attribute?: string;
}

export interface SplitSelector {
  /** The selector without its filters. Undefined if it has none. */
  markup?: string;
  /** The filters of each alternative in the selector's list. */
  filters: Filter[][];
}

/** These attributes describe the kind of element, as a tag name does, so they count as markup. */
const MARKUP_ATTRIBUTE = /^(?:class|id|role|style|itemprop|itemtype|typeof|data-(?:test|qa|cy|component).*)$/i;
const UNIVERSAL_SELECTOR: Token = { type: SelectorType.Universal, namespace: null };

export function splitFilters(selector: string): SplitSelector {
  const alternatives = parseSelector(selector).map(splitChain);
  const hasFilters = alternatives.some(({ hasFilters: has }) => has);
  return {
    markup: hasFilters ? stringify(alternatives.map(({ markup }) => markup)) : undefined,
    filters: alternatives.map(({ filters }) => filters),
  };
}

function splitChain(chain: Token[]): { markup: Token[]; filters: Filter[]; hasFilters: boolean } {
  // In `h2 ~ p`, everything before `p` is a filter by position.
  const siblingIndex = chain.findLastIndex(isSiblingCombinator);
  const tokens = chain.slice(siblingIndex + 1);
  const subject = tokens.findLastIndex(isTraversal) + 1;
  const filters = tokens.flatMap((token, index): Filter[] => {
    if (!isFilter(token)) return [];
    const [name, isOnSubject] = ['name' in token ? token.name : '', index >= subject];
    const argument = selectorInHas(token);
    if (argument) {
      const link = argument.filter(isLink).map((each) => ({ tokens: [each] }));
      return [...link, ...splitChain(argument).filters].map((filter) => ({
        ...filter,
        looksInside: true,
        isOnSubject,
      }));
    }
    if (token.type === SelectorType.Attribute)
      return [{ tokens: [token], looksInside: true, isOnSubject, attribute: name }];
    const looksInside = /^(?:i?contains|has|is|where)$/.test(name);
    // A position filter on an ancestor of the match may select the whole list, so it is ignored.
    return looksInside || isOnSubject || name === 'not' ? [{ tokens: [token], looksInside, isOnSubject }] : [];
  });
  if (siblingIndex >= 0)
    filters.push({
      tokens: [...chain.slice(0, siblingIndex + 1), UNIVERSAL_SELECTOR],
      looksInside: false,
      isOnSubject: false,
    });
  const markup = tokens.flatMap((token, index): Token[] => {
    if (!isFilter(token)) return [token];
    if (token.type === SelectorType.Attribute) return [{ ...token, action: AttributeAction.Exists, value: '' }];
    const argument = selectorInHas(token);
    if (argument) return [{ type: SelectorType.Pseudo, name: 'has', data: [splitChain(argument).markup] }];
    return index === 0 || isTraversal(tokens[index - 1]!) ? [UNIVERSAL_SELECTOR] : [];
  });
  return { markup, filters, hasFilters: siblingIndex >= 0 || tokens.some(isFilter) };
}

function isFilter(token: Token): boolean {
  if (token.type === SelectorType.Attribute)
    return token.action !== AttributeAction.Exists && !MARKUP_ATTRIBUTE.test(token.name);
  if (token.type !== SelectorType.Pseudo || /^(?:scope|root|header)$/.test(token.name)) return false;
  if (!/^(?:is|where|matches|has)$/.test(token.name)) return true;
  return (
    selectorInHas(token)?.some(isLink) ||
    nestedSelectorsOf(token).some((chain) => chain.some((inner) => isSiblingCombinator(inner) || isFilter(inner)))
  );
}

/** Only `<a>` makes a link, so `tr:has(a.pdf)` excludes a row without any link on purpose. */
function isLink(token: Token): boolean {
  return token.type === SelectorType.Tag && token.name.toLowerCase() === 'a';
}

function isSiblingCombinator({ type }: Token): boolean {
  return type === SelectorType.Sibling || type === SelectorType.Adjacent;
}

/** Returns the selector inside a `:has()`, which has its own markup and filters: `a.pdf:contains(Minutes)`. */
function selectorInHas(token: Token): Token[] | undefined {
  const [chain, other] = token.type === SelectorType.Pseudo && token.name === 'has' ? nestedSelectorsOf(token) : [];
  return other || chain?.some(isSiblingCombinator) ? undefined : chain;
}
