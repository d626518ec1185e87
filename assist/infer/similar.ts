// Finds the lists in a page, by deciding which elements are similar enough to be items of the same list.
import { maxBy, groupsBy, sumOf } from '../../core/collections';
import { hrefOf } from '../../core/fields/records/lookalikes';
import { ancestorsOf, childrenOf, type Element, parentOf } from '../../core/parse/tree';
import { HEADINGS } from '../../core/parse/element-names';
import { groupOf, groupsIn, ITEM_TAG, likenessOf, MIN_LIKENESS, traitsOf } from './likeness';
import { LIST_WEIGHTS as WEIGHTS } from './list-weights';
import { meaningfulNamesOf, signatureOf } from './markup-names';
import type { PageIndex } from './page-index';
import { isAboveRecords, tableAround, tablesWithSameHeaders } from './tables';

/** The top-level elements of one record: a single element, or a heading and the siblings that follow it. */
export type ListItem = Element[];

export interface ItemList {
  kind: 'each' | 'sections';
  items: ListItem[];
}

/** Cells and inline formatting repeat without being records. */
const NON_RECORD_TAG = /^(?:td|th|dd|br|b|i|em|strong|font|code|sup|sub|tbody|meta|link|h[1-6])$/;
const MAX_LEVELS = 20;
const MAX_COMPARED = 50;

/** Returns the items of the element's list, even if the list spans several groups, tables or levels of replies. */
export function similarItemsOf(index: PageIndex, element: Element): Element[] {
  const alike = elementsLike(index, element);
  if (element.name === 'tr') return rowsLike(index, element, alike);
  // A wrapper around an item or its replies may look like an item. If matches are nested, require the same signature.
  const sameSignature = alike.filter((other) => signatureOf(other) === signatureOf(element));
  return isNested(index, alike) && !isNested(index, sameSignature) ? sameSignature : alike;
}

/**
 * Returns the items of the list that starts with the examples. If the first example opens its container and other items
 * precede the container, as in a box with several tabs, only the items in the container are returned.
 */
export function listStartingWith(index: PageIndex, examples: readonly Element[], items: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const [first] = examples as [Element];
  const previous = items.findLast(
    (item) => index.orderIndexOf(item) < index.orderIndexOf(first) && !order.contains(item, first),
  );
  const container = previous && ancestorsOf(first).findLast((outer) => !order.contains(outer, previous));
  const inside = container ? items.filter((item) => order.contains(container, item)) : [];
  return inside.length > 1 && examples.every((example) => inside.includes(example)) ? inside : [...items];
}

function elementsLike(index: PageIndex, element: Element): Element[] {
  const group = groupOf(index, element).filter((other) => hasContent(index, other));
  const alike = group.filter(
    (other) =>
      likenessOf(element, other, 'inside') >= MIN_LIKENESS.near || (isProse(index, element) && isProse(index, other)),
  );
  const isNamed = ITEM_TAG.test(element.name) || meaningfulNamesOf(element).length > 0;
  // Keep items that merely have less content than the others. Leaving them out would lose data silently.
  const usedParents = new Set(alike.map(({ parent }) => parent));
  const hasName = [element, parentOf(element) ?? element].some((each) => meaningfulNamesOf(each).length > 0);
  const near = new Set(isNamed ? group.filter(({ parent }) => hasName || usedParents.has(parent)) : alike);
  const parts = [...traitsOf(element, 'inside').keys()];
  const isNamedInside = parts.filter((part) => !part.endsWith('.')).length >= WEIGHTS.minInnerNames;
  const isKnownByName = parts.length >= WEIGHTS.minInnerParts && meaningfulNamesOf(element).length > 0;
  const isDistantMatch = (other: Element): boolean =>
    other.name === element.name &&
    (isNamedInside || (isKnownByName && signatureOf(other) === signatureOf(element))) &&
    likenessOf(element, other, 'inside') >= MIN_LIKENESS.distant &&
    hasContent(index, other);
  const distantMatches = new Set(index.elements.filter(isDistantMatch));
  const distantParents = new Set([...distantMatches].map(({ parent }) => parent));
  const isBesideDistantMatch = (other: Element): boolean =>
    isKnownByName &&
    distantParents.has(other.parent) &&
    signatureOf(other) === signatureOf(element) &&
    hasContent(index, other);
  return index.elements.filter((other) => near.has(other) || distantMatches.has(other) || isBesideDistantMatch(other));
}

/** True for a paragraph with its own text. Such paragraphs are alike, whatever links and emphasis they contain. */
function isProse(index: PageIndex, element: Element): boolean {
  return element.name === 'p' && index.textNodesIn(element).some(({ node }) => node.parent === element);
}

/**
 * Returns the rows of a row's list. If the table has headers, the list includes tables with the same headers, and
 * similar rows elsewhere with the same number of cells.
 */
function rowsLike(index: PageIndex, row: Element, alike: Element[]): Element[] {
  const table = tableAround(index, row);
  if (!table || isAboveRecords(index, row)) return alike;
  const rows = new Set([
    ...tablesWithSameHeaders(index, table).flatMap((each) => each.rows.map(({ element }) => element)),
    ...alike.filter((other) => childrenOf(other).length === childrenOf(row).length && !isAboveRecords(index, other)),
  ]);
  return index.elements.filter((other) => rows.has(other) && hasContent(index, other));
}

/**
 * True if an item has at most one text while `full` has several, like a row that only names a month. An item that links
 * to another page is never a subheading.
 */
export function isSubheading(index: PageIndex, item: Element, full: Element): boolean {
  const [first, second] = index.textNodesIn(item);
  if (second || index.textNodesIn(full).length < WEIGHTS.minTextsOfFullItem) return false;
  return !first || !ancestorsOf(first.node).some((outer) => /^[^#]/.test(hrefOf(outer) ?? ''));
}

/** Yields the lists that contain an element, innermost first. `lineage` is the element followed by its ancestors. */
export function* listsAround(index: PageIndex, lineage: readonly Element[]): Generator<ItemList> {
  for (const element of lineage.slice(0, MAX_LEVELS)) {
    const [, wrapper] = index.wrappersOf(element);
    // An element that has all the text of an item would only yield the same list again.
    const fillsItem = wrapper && ITEM_TAG.test(wrapper.name) && !isNested(index, similarItemsOf(index, wrapper));
    const alike = NON_RECORD_TAG.test(element.name) || fillsItem ? [] : similarItemsOf(index, element);
    const siblings = alike.filter(({ parent }) => parent === element.parent);
    // Nested items are rejected, because a comment would take the values of its replies. Its body is a better record.
    const lists = [alike, ...(siblings.length < alike.length ? [siblings] : [])].filter(
      (list) => list.length > 1 && !isNested(index, list) && !areInsideItems(index, list),
    );
    for (const list of lists) yield { kind: 'each', items: list.map((item) => [item]) };
    const head = sectionHeadOf(element);
    const heads = head ? groupOf(index, head).filter(({ parent }) => parent === head.parent) : [];
    if (heads.length > 1) yield { kind: 'sections', items: sectionsOf(heads) };
  }
}

function isNested({ extraction }: PageIndex, list: readonly Element[]): boolean {
  return list.some((element, at) => at > 0 && extraction.order().contains(list[at - 1]!, element));
}

/**
 * True if each element has its own parent and the parents are alike. For example, the titles of cards are not records.
 */
function areInsideItems(index: PageIndex, list: readonly Element[]): boolean {
  const parents = list.map((element) => parentOf(index.wrappersOf(element).at(-1)!)!);
  return (
    new Set(parents).size === list.length && !isNested(index, parents) && new Set(parents.map(signatureOf)).size === 1
  );
}

/** Returns the nearest heading or `dt` among the element and its preceding siblings. */
function sectionHeadOf(element: Element): Element | undefined {
  const siblings = childrenOf(element.parent!);
  return siblings.slice(0, siblings.indexOf(element) + 1).findLast(isSectionHead);
}

export function isSectionHead({ name }: Element): boolean {
  return HEADINGS.has(name) || name === 'dt';
}

/** Groups each head with the siblings that follow it, up to the next head. */
export function sectionsOf(heads: readonly Element[]): ListItem[] {
  return heads.map((head, at) => {
    const item = [head];
    for (let node = head.next; node && node !== heads[at + 1]; node = node.next)
      if (node.kind === 'element') item.push(node);
    return item;
  });
}

const isListByGroup = new WeakMap<Element[], boolean>();

/** True if the element is one of several similar items. A table's header row does not count. */
export function isListItem(index: PageIndex, element: Element): boolean {
  const group = groupOf(index, element);
  if (!isListByGroup.has(group)) isListByGroup.set(group, isList(index, group));
  return isListByGroup.get(group)! && !isHeaderRow(element);
}

function isList(index: PageIndex, group: readonly Element[]): boolean {
  const [first] = group as [Element];
  const siblings = maxBy(
    groupsBy(group, ({ parent }) => parent),
    ({ length }) => length,
  )!;
  if (/^(?:li|tr|article)$/.test(first.name)) return siblings.length > 1 && !areLayoutRows(index, siblings);
  // The headings of a list differ in their numbers, such as versions or dates.
  if (isSectionHead(first))
    return new Set(group.map((head) => index.lettersIn(head).replace(/\p{L}+/gu, ''))).size >= WEIGHTS.minListed;
  const model = siblings[Math.floor(siblings.length / 2)]!;
  const alike = siblings
    .slice(0, MAX_COMPARED)
    .filter((other) => likenessOf(model, other, 'inside') >= MIN_LIKENESS.distant);
  return !NON_RECORD_TAG.test(first.name) && alike.length >= WEIGHTS.minListed && childrenOf(model).length > 0;
}

export function isHeaderRow(element: Element): boolean {
  return element.name === 'tr' && childrenOf(element).every(({ name }) => name === 'th');
}

/** True if one row has most of the text, which means that the table is used for page layout. */
function areLayoutRows(index: PageIndex, rows: readonly Element[]): boolean {
  const minSize = Math.max(WEIGHTS.layoutRowSize, WEIGHTS.layoutRowShare * index.sizeOfAll(rows));
  return rows[0]!.name === 'tr' && rows.some((row) => index.sizeOf(row) > minSize);
}

/** Returns the items of the list that makes up most of `root` and has at least `minItems` items. */
export function mainListIn(index: PageIndex, root: Element, minItems: number): Element[] {
  const order = index.extraction.order();
  const lists = groupsIn(index)
    .filter(([first]) => first !== root && !NON_RECORD_TAG.test(first!.name))
    .flatMap((group) =>
      groupsBy(
        group.filter((element) => order.contains(root, element)),
        ({ parent }) => parent,
      ),
    )
    .filter(({ length }) => length >= minItems);
  return maxBy(lists, (list) => sumOf(list, (item) => Math.min(index.sizeOf(item), WEIGHTS.maxItemWeight))) ?? [];
}

/**
 * Scores how alike two elements are by their own and their ancestors' tags and names. They may be on different pages.
 */
export function markupSimilarity(a: Element, b: Element): number {
  // Replies are nested at any depth, so an element's own name counts as much as all of its surroundings.
  return Number(signatureOf(a) === signatureOf(b)) + likenessOf(a, b, 'around');
}

function hasContent(index: PageIndex, element: Element): boolean {
  return index.sizeOf(element) > 0 || traitsOf(element, 'inside').has('img.') || element.name === 'img';
}
