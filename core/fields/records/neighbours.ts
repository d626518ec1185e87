// Finds the elements around a list's matches that could be entries which the selector missed.
import { HEADINGS, nameSet } from '../../parse/element-names';
import { childrenOf, type Element, parentOf } from '../../parse/tree';
import type { Range } from '../../range';
import { elementAfter, elementBefore } from '../../select/adapter';
import type { ElementOrder } from '../element-order';
import type { Extraction } from '../extraction';
import type { Scope } from '../scope';

/** What a list's selector matches in one area. */
export interface RecordSearch {
  area: Scope;
  matches: readonly Element[];
  /** The match of `until` that ends the list. */
  end?: Element;
}

export interface Surroundings {
  /** Each match's outermost wrapper that contains no other match. */
  entries: Element[];
  /** The entries' siblings that contain no match. */
  siblings: Element[];
  /** The siblings of the entries' parents, if the entries have several parents. */
  cousins: Element[];
  /** The elements directly before and after the whole list, ignoring headings. */
  listNeighbours: Element[];
}

/** The children of these elements are list items. */
export const LIST_ELEMENTS = nameSet('ul ol tbody');
const LANDMARKS = nameSet('header nav aside footer form');
/** An `li` or `tr` that is more levels above the match than this belongs to the page's layout. */
const MAX_ITEM_DEPTH = 3;

export function surroundingsOf({ order, page }: Extraction, area: Scope, matches: readonly Element[]): Surroundings {
  if (matches.length === 0) return { entries: [], siblings: [], cousins: [], listNeighbours: [] };
  const parentInArea = (element: Element): Element | undefined =>
    element === area.container ? undefined : parentOf(element);
  const matchesAndAncestors = new Set<Element>();
  for (const match of matches)
    for (
      let holder: Element | undefined = match;
      holder && !matchesAndAncestors.has(holder);
      holder = parentInArea(holder)
    )
      matchesAndAncestors.add(holder);
  // A section shares its container with the other sections, so only the section's own part of the container is
  // searched.
  const isShared = (parent: Element): boolean =>
    area.nodes !== undefined && !area.roots!.some((root) => order().contains(root, parent));
  const childrenIn = (parent: Element): Element[] =>
    isShared(parent) ? area.roots!.filter((root) => root.parent === parent) : childrenOf(parent);
  const isUnmatched = (element: Element): boolean =>
    !matchesAndAncestors.has(element) && page.rules.skipRule(element) === undefined;

  const entries = entriesOf(order(), area, matches);
  const parents = new Set(entries.map(parentInArea).filter((parent) => parent !== undefined));
  const siblings = [...parents].flatMap((parent) => childrenIn(parent).filter(isUnmatched));
  let list = [...parents][0];
  while (list && !order().contains(list, entries.at(-1))) list = parentInArea(list);
  if (!list) return { entries, siblings, cousins: [], listNeighbours: [] };

  const isGroup = (parent: Element): boolean => parent !== list && order().contains(list, parent);
  // Groups of entries, such as days, are siblings or lie in sibling wrappers. Other matches are scattered over the page.
  const groups = [...parents].filter(isGroup);
  const areGrouped =
    groups.length > 1 && groups.every((group) => [parentOf(group), parentOf(parentOf(group)!)].includes(list));
  const cousins = areGrouped && !parents.has(list) ? childrenIn(list).filter(isUnmatched) : [];
  if (parents.size > 1 && !areGrouped) return { entries, siblings, cousins, listNeighbours: [] };
  const hasText = (element: Element): boolean =>
    isUnmatched(element) && !HEADINGS.has(element.name) && page.lineOf(element) !== '';
  const listNeighbours = [elementBefore, elementAfter].flatMap((step) => {
    // Climb through the list's wrappers until one has a neighbour on this side.
    for (
      let inner = list;
      inner.name !== 'main' && parentInArea(inner) && !isShared(parentInArea(inner)!);
      inner = parentInArea(inner)!
    ) {
      const neighbour = findSibling(inner, step, hasText);
      if (neighbour) return neighbour;
    }
    return [];
  });
  return { entries, siblings, cousins, listNeighbours };
}

/**
 * Returns the elements directly before and after an empty list's notice ("No vacancies"), where a first entry would be.
 * There is none on a side where the list's section or the area ends.
 */
export function elementsBesideNotice({ order, page }: Extraction, area: Scope, notice: Range): Element[] {
  const holder = page.document.elements.findLast(({ start, end }) => start <= notice.start && notice.end <= end);
  const hasText = (element: Element): boolean =>
    page.rules.skipRule(element) === undefined && page.lineOf(element) !== '';
  const isInside = (element: Element): boolean =>
    element !== area.container && element.name !== 'main' && order().contains(area.container!, element);
  if (!holder || !area.container) return [];
  return [elementBefore, elementAfter].flatMap((step) => {
    for (let inner = holder; isInside(inner); inner = parentOf(inner)!) {
      const neighbour = findSibling(inner, step, hasText);
      // A heading before the notice is the list's own. After the notice, a minor heading may be an entry's title.
      const isBoundary = ({ name }: Element): boolean =>
        LANDMARKS.has(name) || (step === elementBefore ? HEADINGS.has(name) : name === 'h1' || name === 'h2');
      if (neighbour) return isBoundary(neighbour) ? [] : neighbour;
      // The notice shares this parent with other text, such as a heading, so the parent is the list's own section.
      if (childrenOf(parentOf(inner)!).some((other) => other !== inner && hasText(other))) break;
    }
    return [];
  });
}

/** Returns the first element in one direction that passes the test. */
export function findSibling(
  from: Element,
  step: (element: Element) => Element | undefined,
  test: (element: Element) => boolean,
): Element | undefined {
  let element = step(from);
  while (element && !test(element)) element = step(element);
  return element;
}

/** Whether a heading, or a table's caption, comes before all other text in the element. */
export function startsWithHeading({ page }: Extraction, element: Element): boolean {
  let first: Element | undefined = element;
  while (first && !HEADINGS.has(first.name) && first.name !== 'caption')
    first = childrenOf(first).find((child) => page.rules.skipRule(child) === undefined && child.first);
  return first !== undefined;
}

/** Returns the entry of each match: the match itself, or the wrapper that is a sibling of the other entries. */
function entriesOf(order: ElementOrder, area: Scope, matches: readonly Element[]): Element[] {
  // Matches that are siblings have no wrappers of their own.
  if (matches[1] && matches.every(({ parent }) => parent === matches[0]!.parent)) return [...matches];
  const chains = matches.map((match, index) => [match, ...wrappersOf(order, area, matches, index)]);
  return chains.map((chain, index) => {
    const outermost = chain.at(-1)!;
    const hasPeer = [chains[index - 1], chains[index + 1]].some(
      (other) => other?.length === chain.length && other.at(-1)!.parent === outermost.parent,
    );
    return hasPeer ? outermost : loneEntryOf(chain);
  });
}

/**
 * Finds the entry of a match that has no peer. `chain` is the match and its wrappers. Only a tag name, or the presence
 * of other children, distinguishes the list's element from the entry's element.
 */
function loneEntryOf(chain: readonly Element[]): Element {
  const item = chain.slice(0, MAX_ITEM_DEPTH).find(({ name }) => name === 'li' || name === 'tr');
  const end = chain.findIndex((each, depth) => depth > 0 && (hasSiblings(chain[depth - 1]!) || each.name === 'main'));
  const wrapper = chain.at(end < 0 ? -1 : end - 1)!;
  // If a block has siblings inside an `li` or `tr`, the block is the entry and the `li` or `tr` is page layout.
  const isInLayout = /^(?:div|article|section)$/.test(chain[0]!.name) && item && chain.indexOf(item) >= end && end > 0;
  return item && !isInLayout ? item : wrapper;
}

function hasSiblings(element: Element): boolean {
  return (elementBefore(element) ?? elementAfter(element)) !== undefined;
}

/** Returns the ancestors of one match, inside its area, that contain no other match, innermost first. */
export function wrappersOf(order: ElementOrder, area: Scope, matches: readonly Element[], index: number): Element[] {
  const wrappers: Element[] = [];
  const others = [matches[index - 1], matches[index + 1], area.container, area.stop];
  for (let wrapper = parentOf(matches[index]!); wrapper; wrapper = parentOf(wrapper)) {
    const candidate = wrapper;
    if (others.some((other) => order.contains(candidate, other))) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
