// Applies the selectors of a contract's `text` section to a page.
import { entriesOf } from '../contract/rule-path';
import type { TextConfig } from '../contract/schema';
import { lazy } from '../memo';
import type { Document, Element, Node, Parent } from '../parse/tree';
import { selectAll } from '../select/select';

/** The rule name for an element that is skipped by default, rather than by the contract. */
export const DEFAULT_SKIP = 'default';

/** A contract's `text` selectors, resolved against one page. */
export interface TextRules {
  readonly document: Document;
  /** The rule that skips this element, if one does. */
  skipRule(element: Element): string | undefined;
  /** True if `text.keep` matches this element. */
  isKept(element: Element): boolean;
  isBlock(element: Element): boolean;
  isInsidePre(node: Node): boolean;
}

export function textRulesFor(document: Document, config: TextConfig): TextRules {
  const [skip, keep, blocks, inline] = (['skip', 'keep', 'blocks', 'inline'] as const).map((key) => {
    const entries = entriesOf(config[key], `text.${key}`);
    if (entries.length === 0) return undefined;
    const rules = new Map<Element, string>();
    // The list is reversed so that the first matching rule wins.
    for (const { value, rule } of entries.toReversed()) {
      for (const element of selectAll(document, value, rule)) rules.set(element, rule);
    }
    return rules;
  });
  const preformatted = lazy(() => preformattedElements(document));
  return {
    document,
    skipRule: (element) =>
      skip?.get(element) ?? (element.textRole.isSkipped && !keep?.has(element) ? DEFAULT_SKIP : undefined),
    isKept: (element) => keep?.has(element) === true,
    isBlock: (element) => (element.isBlock && !inline?.has(element)) || blocks?.has(element) === true,
    isInsidePre: ({ parent }) =>
      document.isPlain || (document.hasPreformatted && parent?.kind === 'element' && preformatted().has(parent)),
  };
}

/**
 * Returns all preformatted elements and their descendants. One pass avoids checking each node's ancestors, which takes
 * quadratic time in a deep page.
 */
function preformattedElements(document: Document): Set<Parent> {
  const found = new Set<Parent>();
  for (const element of document.elements) {
    if (element.textRole.isPreformatted || found.has(element.parent!)) found.add(element);
  }
  return found;
}

/** Returns false if `text.keep` names `noscript`, because with scripting on its content would be unparsed markup. */
export function parsesWithScripting({ keep }: TextConfig): boolean {
  return ![keep].flat().some((selector) => /(^|[\s,>+~(])noscript(?![\w-])/i.test(selector));
}
