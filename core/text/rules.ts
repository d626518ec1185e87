import { entriesOf } from '../contract/rule-path';
import type { TextConfig } from '../contract/schema';
import { lazy } from '../memo';
import type { Document, Element, Node, Parent } from '../parse/tree';
import { selectAll } from '../select/select';

/** The rule of a region that no line of the contract skips. */
export const DEFAULT_SKIP = 'default';

/** A contract's `text` selectors, resolved against one page. */
export interface TextRules {
  readonly document: Document;
  /** The rule that skips this element, if one does. */
  skipRule(element: Element): string | undefined;
  /** Whether `keep` names this element. */
  isKept(element: Element): boolean;
  isBlock(element: Element): boolean;
  isInsidePre(node: Node): boolean;
}

export function textRulesFor(document: Document, config: TextConfig): TextRules {
  const [skip, keep, blocks, inline] = (['skip', 'keep', 'blocks', 'inline'] as const).map((key) => {
    const entries = entriesOf(config[key], `text.${key}`);
    if (entries.length === 0) return undefined;
    const rules = new Map<Element, string>();
    // In reverse, so that the first rule to match an element is the one named.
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

/** Each `pre` or the like, and all that it holds. Found in one pass, as asking ancestors is quadratic in a deep page. */
function preformattedElements(document: Document): Set<Parent> {
  const found = new Set<Parent>();
  for (const element of document.elements) {
    if (element.textRole.isPreformatted || found.has(element.parent!)) found.add(element);
  }
  return found;
}

/** With scripting on, `<noscript>` holds unparsed markup, which nobody wants as text. */
export function parsesWithScripting({ keep }: TextConfig): boolean {
  return ![keep].flat().some((selector) => /(^|[\s,>+~(])noscript(?![\w-])/i.test(selector));
}
