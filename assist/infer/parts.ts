// Finds the parts that the items of a list have in common, such as a title or a date.
import { childrenOf, descendantsOf, type Element, parentOf } from '../../core/parse/tree';
import { positionOf } from '../../core/select/adapter';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { labelOf } from './element-selectors';
import { areDistinctParts, fullNameOf, ownNameOf, signatureOf } from './markup-names';
import type { ListItem } from './similar';

/** The elements that play the same role in different items. */
export interface ItemPart {
  elements: Element[];
  /** The number of items that have this part. */
  itemCount: number;
  /** The part's elements, grouped by item. */
  byItem: Element[][];
}

/** Parts are learned from a sample of this many items. The resulting fields are then run on all items. */
export const SAMPLE_SIZE = 40;
/** Unnamed elements with these tags are distinguished by their position. */
const POSITIONAL_TAG = /^(?:td|th|dd|span|div)$/;
const MAX_FIXED_LINKS = 3;
/** A longer paragraph is prose, so the links and emphasis inside it are not separate values. */
const PROSE_LENGTH = 80;
/** The most letters in a text that only introduces a value. */
const MAX_INTRODUCTION = 12;

/** Returns every element of the items, grouped by role, in document order. */
export function itemPartsOf(items: readonly ListItem[]): ItemPart[] {
  const roles = new Map<Element | undefined, number>();
  const groups = new Map<string, { role: number; byItem: Map<ListItem, Element[]> }>();
  for (const item of items) {
    for (const element of item.flatMap((top) => [top, ...descendantsOf(top)])) {
      const key = roleKeyOf(element, item, roles.get(parentOf(element)));
      if (!groups.has(key)) groups.set(key, { role: groups.size, byItem: new Map() });
      const { role, byItem } = groups.get(key)!;
      roles.set(element, role);
      if (!byItem.has(item)) byItem.set(item, []);
      byItem.get(item)!.push(element);
    }
  }
  return [...groups.values()].flatMap(({ byItem }) => {
    const families = [...byItem.values()];
    const [first] = families as [Element[]];
    const hasFixedLinkCount =
      first[0]!.name === 'a' &&
      !ownNameOf(first[0]!) &&
      first.length <= MAX_FIXED_LINKS &&
      families.length > 2 &&
      families.every(({ length }) => length === first.length);
    const all = items.map((item) => byItem.get(item) ?? []);
    if (areDistinctParts(families, partNameOf)) {
      return [...new Set(families.flat().map(partNameOf))].map((name) => {
        const own = all.map((family) => family.filter((element) => partNameOf(element) === name));
        return { elements: own.flat(), itemCount: own.flat().length, byItem: own };
      });
    }
    const split = hasFixedLinkCount
      ? first.map((_, index) => all.map((family) => family.slice(index, index + 1)))
      : [all];
    return split.map((own) => ({ elements: own.flat(), itemCount: families.length, byItem: own }));
  });
}

/** Returns the element's names with its parent's names, which may be the only difference between two parts. */
function partNameOf(element: Element): string {
  return `${fullNameOf(parentOf(element) ?? element)} > ${fullNameOf(element)}`;
}

/** True for the only child link of an `li`. Such a link's classes only describe its target, so they are ignored. */
function isSoleLinkOfItem(element: Element, [top]: ListItem): boolean {
  return element.name === 'a' && top!.name === 'li' && element.parent === top && childrenOf(top!).length === 1;
}

function roleKeyOf(element: Element, item: ListItem, parentRole: number | undefined): string {
  if (element === item[0]) return 'self';
  if (isSoleLinkOfItem(element, item)) return 'link';
  if (element.name === 'tr' && item.includes(element)) return `row ${item.indexOf(element)}`;
  // Ignore the heading's level, because lists often give their first items a larger heading.
  if (HEADINGS.has(element.name) && ownNameOf(element)) return `heading.${ownNameOf(element)}`;
  if (ownNameOf(element) || HEADINGS.has(element.name) || element.name === 'time') return signatureOf(element);
  const label = /^(?:dd|td)$/.test(element.name) ? labelOf(element) : undefined;
  if (label) return `${label.words}: ${element.name}`;
  return `${parentRole} ${element.name} ${POSITIONAL_TAG.test(element.name) ? positionOf(element).ofType : ''}`;
}

/**
 * Returns the parts whose text is a value: they contain words directly, and are not just formatting inside another
 * part.
 */
export function textPartsOf(page: PageText, parts: readonly ItemPart[]): Set<ItemPart> {
  /** The descendants of the parts seen so far. The value is true if even a named descendant is just formatting. */
  const covered = new Map<Element, boolean>();
  const chosen = new Set<ItemPart>();
  for (const part of parts) {
    const { elements } = part;
    const mostly = (test: (element: Element) => boolean): boolean =>
      elements.filter(test).length * 2 >= elements.length;
    const isSkipped = (element: Element): boolean => page.rules.skipRule(element) !== undefined;
    const isFormatting = (element: Element): boolean =>
      covered.has(element) && (covered.get(element)! || !isValue(element));
    if (mostly(isFormatting) || !mostly((element) => isSkipped(element) || hasOwnText(element))) continue;
    if (!mostly(isSkipped)) chosen.add(part);
    for (const element of elements) {
      const isClosed = isSkipped(element) || (element.name === 'p' && page.lineOf(element).length > PROSE_LENGTH);
      for (const inner of descendantsOf(element)) covered.set(inner, isClosed);
    }
  }
  return chosen;
}

function isValue(element: Element): boolean {
  return element.name === 'time' || (ownNameOf(element) !== undefined && element.name !== 'a');
}

function hasOwnText(element: Element): boolean {
  if (HEADINGS.has(element.name) || element.name === 'time') return true;
  const children = childrenOf(element);
  // Short text such as "by <a class=author>" or "Price: <b>" only introduces the value in the child.
  const hasValue = children.some((child) => ownNameOf(child) || /^(?:time|a|h\d|p|div|ul)$/.test(child.name));
  let words = '';
  for (let node = element.first; node; node = node.next) if (node.kind === 'text') words += node.value;
  const letters = words.replace(/[^\p{L}\p{N}]/gu, '').length;
  return (
    letters > (hasValue && !/\d/.test(words) ? MAX_INTRODUCTION : 0) || (children.length === 0 && words.trim() !== '')
  );
}
