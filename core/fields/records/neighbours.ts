// The elements around a list's matches where a new entry could stand.
import { HEADINGS, names } from '../../parse/element-names';
import { childrenOf, type Element, parentOf } from '../../parse/tree';
import { holds } from '../../range';
import { elementAfter, elementBefore } from '../../select/adapter';
import type { ElementOrder } from '../element-order';
import type { Extraction } from '../extraction';
import { orderOfScope, type Scope } from '../scope';

/** What a list's selector matches in one area. */
export interface Search {
  area: Scope;
  matches: readonly Element[];
  /** The match of `until` that ends the list. */
  end?: Element;
}

export interface Surroundings {
  /** Each match's outermost wrapper that holds no other match. */
  entries: Element[];
  /** The entries' siblings that hold no match. */
  siblings: Element[];
  /** What stands between the entries' parents, or right before or after all of them. */
  cousins: Element[];
}

/** The children of these are a list's items. */
export const LIST_ELEMENTS = names('ul ol tbody');
/** An `li` or `tr` that is further out than this belongs to the page's layout. */
const MAX_ITEM_DEPTH = 3;

export function surroundingsOf({ order, page }: Extraction, area: Scope, matches: readonly Element[]): Surroundings {
  if (matches.length === 0) return { entries: [], siblings: [], cousins: [] };
  const outward = (element: Element): Element | undefined =>
    element === area.container ? undefined : parentOf(element);
  const holders = new Set<Element>();
  for (const match of matches)
    for (let holder: Element | undefined = match; holder && !holders.has(holder); holder = outward(holder))
      holders.add(holder);
  const extent = orderOfScope(page.document, area);
  // A section shares its container with the other sections.
  const isInArea = (element: Element): boolean => !area.nodes || holds(extent, page.document.orderOf(element));
  const isFree = (element: Element): boolean =>
    !holders.has(element) && isInArea(element) && page.rules.skipRule(element) === undefined;

  const entries = matches.map((_, index) => entryOf(order(), area, matches, index));
  const parents = new Set(entries.flatMap((entry) => outward(entry) ?? []));
  const siblings = [...parents].flatMap(childrenOf).filter(isFree);
  let list = [...parents][0];
  while (list && !order().holds(list, entries.at(-1))) list = outward(list);
  if (!list) return { entries, siblings, cousins: [] };

  const groups = new Set<Element>();
  for (const parent of parents)
    for (let group = parent; group !== list && order().holds(list, group) && !groups.has(parentOf(group)!);)
      groups.add((group = parentOf(group)!));
  const between = [...groups].filter((group) => !parents.has(group)).flatMap(childrenOf);
  const hasText = (element: Element): boolean => isFree(element) && page.lineOf(element) !== '';
  const beside = [elementBefore, elementAfter].flatMap((step) => {
    // The list's own wrappers have nothing else on that side.
    for (let inner = list; inner.name !== 'main' && outward(inner); inner = outward(inner)!) {
      const neighbour = nearest(inner, step, hasText);
      if (neighbour) return neighbour;
    }
    return [];
  });
  return { entries, siblings, cousins: [...between.filter(isFree), ...beside] };
}

/** The first element in one direction that passes the test. */
export function nearest(
  from: Element,
  step: (element: Element) => Element | undefined,
  test: (element: Element) => boolean,
): Element | undefined {
  let element = step(from);
  while (element && !test(element)) element = step(element);
  return element;
}

/** Whether a heading, or a table's caption, comes before all other text in the element. */
export function isTitled({ page }: Extraction, element: Element): boolean {
  let first: Element | undefined = element;
  while (first && !HEADINGS.has(first.name) && first.name !== 'caption')
    first = childrenOf(first).find((child) => page.rules.skipRule(child) === undefined && child.first);
  return first !== undefined;
}

function entryOf(order: ElementOrder, area: Scope, matches: readonly Element[], index: number): Element {
  const wrappers = wrappersOf(order, area, matches, index);
  if (matches.length > 1) return wrappers.at(-1) ?? matches[index]!;
  // Around a lone match, only a name or other children tell the list's element from the entry's.
  const [match] = matches as [Element];
  const item = [match, ...wrappers].slice(0, MAX_ITEM_DEPTH).find(({ name }) => name === 'li' || name === 'tr');
  if (
    item &&
    (item === match || !/^(?:div|article|section)$/.test(match.name) || childrenOf(parentOf(match)!).length === 1)
  )
    return item;
  const end = wrappers.findIndex((wrapper) => childrenOf(wrapper).length > 1 || wrapper.name === 'main');
  return (end < 0 ? wrappers.at(-1) : wrappers[end - 1]) ?? matches[index]!;
}

/** The ancestors of one match inside its area that hold no other match, from the parent outward. */
export function wrappersOf(order: ElementOrder, area: Scope, matches: readonly Element[], index: number): Element[] {
  const wrappers: Element[] = [];
  const others = [matches[index - 1], matches[index + 1], area.container, area.stop];
  for (let wrapper = parentOf(matches[index]!); wrapper; wrapper = parentOf(wrapper)) {
    const candidate = wrapper;
    if (others.some((other) => order.holds(candidate, other))) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
