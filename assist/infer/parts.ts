// The parts that the items of a list have in common.
import { childrenOf, descendantsOf, type Element, parentOf } from '../../core/parse/tree';
import { positionOf } from '../../core/select/adapter';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { labelOf } from './element-selectors';
import { areNamedParts, fullNameOf, ownNameOf, signatureOf } from './markup-names';
import type { Item } from './similar';

/** The elements that play one role, across the items. */
export interface ItemPart {
  elements: Element[];
  /** How many items have it. */
  spread: number;
  /** Its elements in each item. */
  byItem: Element[][];
}

/** Enough items to learn their parts from. All of them are then read. */
export const SAMPLE_SIZE = 40;
/** Without a name, these are told apart by their place. */
const SLOT = /^(?:td|th|dd|span|div)$/;
const MAX_FIXED_LINKS = 3;
/** A longer text is prose, whose links and emphasis are no values of their own. */
const PROSE_LENGTH = 80;

/** Every element of the items, grouped by role, in page order. */
export function itemPartsOf(items: readonly Item[]): ItemPart[] {
  const roles = new Map<Element | undefined, number>();
  const groups = new Map<string, { role: number; byItem: Map<Item, Element[]> }>();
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
    const isFixed =
      first[0]!.name === 'a' &&
      !ownNameOf(first[0]!) &&
      first.length <= MAX_FIXED_LINKS &&
      families.length > 2 &&
      families.every(({ length }) => length === first.length);
    const all = items.map((item) => byItem.get(item) ?? []);
    if (areNamedParts(families, partNameOf)) {
      return [...new Set(families.flat().map(partNameOf))].map((name) => {
        const own = all.map((family) => family.filter((element) => partNameOf(element) === name));
        return { elements: own.flat(), spread: own.flat().length, byItem: own };
      });
    }
    const split = isFixed ? first.map((_, index) => all.map((family) => family.slice(index, index + 1))) : [all];
    return split.map((own) => ({ elements: own.flat(), spread: families.length, byItem: own }));
  });
}

/** A wrapper may be all that tells two parts apart. */
function partNameOf(element: Element): string {
  return `${fullNameOf(parentOf(element) ?? element)} > ${fullNameOf(element)}`;
}

/** The one link of a list's entry, whose classes only say where it leads. */
function isListedLink(element: Element, [top]: Item): boolean {
  return element.name === 'a' && top!.name === 'li' && element.parent === top && childrenOf(top!).length === 1;
}

function roleKeyOf(element: Element, item: Item, parentRole: number | undefined): string {
  if (element === item[0]) return 'self';
  if (isListedLink(element, item)) return 'link';
  if (element.name === 'tr' && item.includes(element)) return `row ${item.indexOf(element)}`;
  // Lists give their first items a higher heading.
  if (HEADINGS.has(element.name) && ownNameOf(element)) return `heading.${ownNameOf(element)}`;
  if (ownNameOf(element) || HEADINGS.has(element.name) || element.name === 'time') return signatureOf(element);
  const label = /^(?:dd|td)$/.test(element.name) ? labelOf(element) : undefined;
  if (label) return `${label.words}: ${element.name}`;
  return `${parentRole} ${element.name} ${SLOT.test(element.name) ? positionOf(element).ofType : ''}`;
}

/** The parts whose text is a value: those that hold words themselves, and are not mere markup within another's. */
export function textPartsOf(page: PageText, parts: readonly ItemPart[]): Set<ItemPart> {
  /** The elements inside a chosen one. True where even a named element is only markup. */
  const covered = new Map<Element, boolean>();
  const chosen = new Set<ItemPart>();
  for (const part of parts) {
    const { elements } = part;
    const mostly = (test: (element: Element) => boolean): boolean =>
      elements.filter(test).length * 2 >= elements.length;
    const isSkipped = (element: Element): boolean => page.rules.skipRule(element) !== undefined;
    const isMarkup = (element: Element): boolean =>
      covered.has(element) && (covered.get(element)! || !isValue(element));
    if (mostly(isMarkup) || !mostly((element) => isSkipped(element) || holdsWords(element))) continue;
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

function holdsWords(element: Element): boolean {
  if (HEADINGS.has(element.name) || element.name === 'time') return true;
  const children = childrenOf(element);
  // "by <a class=author>" or "Price: <b>" only introduces its one value.
  const hasValue = children.some((child) => ownNameOf(child) || /^(?:time|a|h\d|p|div|ul)$/.test(child.name));
  let words = '';
  for (let node = element.first; node; node = node.next) if (node.kind === 'text') words += node.value;
  const letters = words.replace(/[^\p{L}\p{N}]/gu, '').length;
  return letters > (hasValue && !/\d/.test(words) ? 12 : 0) || (children.length === 0 && words.trim() !== '');
}
