// Which elements of a page are alike. The children of alike elements are alike if they have the same tag and name.
import { childrenOf, type Element, parentOf } from '../../core/parse/tree';
import { HEADINGS } from '../../core/parse/element-names';
import { htmlElementOf } from '../../core/text/page-text';
import { maxBy, overlap, partition, sumOf, uniqueBy } from '../collections';
import { lineageOf } from '../elements';
import { areNamedParts, classesOf, fullNameOf, kindOfName, meaningfulNamesOf, signatureOf } from './markup-names';
import type { PageIndex } from './page-index';

/** The top elements of one record: a single one, or a heading and what follows it. */
export type Item = Element[];

export interface Repeat {
  kind: 'each' | 'sections';
  items: Item[];
}

/** Their tag says that they are items, whatever each is called. */
const ITEM = /^(?:li|tr|article|tbody|dt|dd|option)$/;
/** Cells and inline formatting repeat without being records. */
const NEVER_RECORD = /^(?:td|th|dd|br|b|i|em|strong|font|code|sup|sub|tbody|meta|link|h[1-6])$/;
/** How much of their markup two items must share, and how much if they stand in different parts of the page. */
const MIN_LIKENESS = 0.4;
const MIN_DISTANT_LIKENESS = 0.6;
const MAX_SHAPE = 40;
const MAX_LEVELS = 20;

const groupings = new WeakMap<PageIndex, Map<Element, Element[]>>();

/** For each element, all that are alike, in the page's order. */
function groupingOf(index: PageIndex): Map<Element, Element[]> {
  if (groupings.has(index)) return groupings.get(index)!;
  const grouping = new Map<Element, Element[]>();
  const known = new Set(index.elements);
  const groups = [[htmlElementOf(index.page.document)]];
  for (const group of groups) {
    for (const element of group) grouping.set(element, group);
    const children = group.flatMap(childrenOf).filter((child) => known.has(child));
    for (const sameTag of partition(children, ({ name }) => name))
      for (const inner of byName(sameTag)) groups.push(inner);
  }
  groupings.set(index, grouping);
  return grouping;
}

/** Each goes by the name that most of the others have too, so that a `lead story` is a `story`. */
function byName(elements: Element[]): Element[][] {
  if (elements.length === 1 || ITEM.test(elements[0]!.name)) return [elements];
  if (areNamedParts(partition(elements, ({ parent }) => parent))) return partition(elements, fullNameOf);
  const names = new Map(elements.map((element) => [element, tellingNamesOf(element)]));
  const counts = new Map(partition([...names.values()].flat(), String).map((same) => [same[0]!, same.length]));
  const commonest = (element: Element): string | undefined =>
    names.get(element)!.toSorted((a, b) => counts.get(b)! - counts.get(a)!)[0];
  return partition(elements, commonest);
}

/** Where a site names nothing, its styles tell one box from another. */
function tellingNamesOf(element: Element): string[] {
  const names = meaningfulNamesOf(element);
  if (names.length > 0 || !/^(?:div|span)$/.test(element.name)) return names;
  return classesOf(element).filter((name) => kindOfName(name) !== 'state' && !/[-_]\d{3,}$/.test(name));
}

export function groupOf(index: PageIndex, element: Element): Element[] {
  return groupingOf(index).get(element) ?? [element];
}

export function groupsIn(index: PageIndex): Element[][] {
  return [...new Set(groupingOf(index).values())];
}

/** The group, and each part of it that may be a list of its own: under one ancestor, or with or without some name. */
export function listsWithin(group: readonly Element[]): (readonly Element[])[] {
  const lists = [group];
  let holders = group;
  for (let count = group.length; count > 1;) {
    holders = holders.map((holder) => parentOf(holder) ?? holder);
    const parts = partition([...group.keys()], (at) => holders[at]);
    if (parts.length > 1 && parts.length < count) for (const part of parts) lists.push(part.map((at) => group[at]!));
    count = parts.length;
  }
  const marks = group.map((element) => new Set(marksOf(element)));
  const shared = partition(
    marks.flatMap((own) => [...own]),
    String,
  ).filter(({ length }) => length < group.length);
  for (const [mark] of shared.toSorted((a, b) => b.length - a.length).slice(0, 6)) {
    for (const part of partition([...group.keys()], (at) => marks[at]!.has(mark!)))
      lists.push(part.map((at) => group[at]!));
  }
  const keyOf = (list: readonly Element[]): string => `${list.length} ${sumOf(list, ({ start }) => start)}`;
  return uniqueBy(lists, keyOf);
}

function marksOf(element: Element): string[] {
  const parent = parentOf(element);
  return [
    ...meaningfulNamesOf(element),
    `> ${childrenOf(element).length}`,
    ...(parent ? meaningfulNamesOf(parent).map((name) => `< ${name}`) : []),
    ...childrenOf(element)
      .slice(0, 3)
      .map((child) => `> ${child.name}`),
  ];
}

/** The items of the element's list, also where it is spread over several groups, tables or levels of replies. */
export function similarTo(index: PageIndex, element: Element): Element[] {
  const shape = shapeOf(index, element);
  const likenessOf = (other: Element): number => overlap(shape, shapeOf(index, other));
  const group = groupOf(index, element).filter((other) => hasContent(index, other));
  const alike = new Set(group.filter((other) => likenessOf(other) >= MIN_LIKENESS));
  const isNamed = ITEM.test(element.name) || meaningfulNamesOf(element).length > 0;
  // An item that merely has less in it than the others is still one of them. Leaving it out would be silent loss.
  const usedParents = new Set([...alike].map(({ parent }) => parent));
  const hasName = [element, parentOf(element) ?? element].some((each) => meaningfulNamesOf(each).length > 0);
  const near = new Set(isNamed ? group.filter(({ parent }) => hasName || usedParents.has(parent)) : alike);
  const signature = signatureOf(element);
  const isNamedInside = [...shape].filter((inner) => !inner.endsWith('.')).length >= 2;
  const isDistantTwin = (other: Element): boolean =>
    other.name === element.name &&
    (isNamedInside || (shape.size >= 3 && !signature.endsWith('.') && signatureOf(other) === signature)) &&
    likenessOf(other) >= MIN_DISTANT_LIKENESS &&
    hasContent(index, other);
  return index.elements.filter((other) => near.has(other) || isDistantTwin(other));
}

/** Whether an item says one thing where `full` says several, as a row that only names the month does. */
export function isSubheading(index: PageIndex, item: Element, full: Element): boolean {
  return index.textNodesIn(item).length < 2 && index.textNodesIn(full).length > 2;
}

/** The lists that a place is in, from the innermost outward. `lineage` is its element and that one's ancestors. */
export function* repeatsAround(index: PageIndex, lineage: readonly Element[]): Generator<Repeat> {
  for (const element of lineage.slice(0, MAX_LEVELS)) {
    const [, wrapper] = index.wrappersOf(element);
    // What fills an item is that item again.
    const isFilling = wrapper && ITEM.test(wrapper.name) && !isNested(index, similarTo(index, wrapper));
    const alike = NEVER_RECORD.test(element.name) || isFilling ? [] : similarTo(index, element);
    const siblings = alike.filter(({ parent }) => parent === element.parent);
    // One that holds its replies would take their values. Its own content is a level further in.
    const lists = [alike, ...(siblings.length < alike.length ? [siblings] : [])].filter(
      (list) => list.length > 1 && !isNested(index, list) && !isPartOfEach(index, list),
    );
    for (const list of lists) yield { kind: 'each', items: list.map((item) => [item]) };
    const head = headOf(element);
    const heads = head ? groupOf(index, head).filter(({ parent }) => parent === head.parent) : [];
    if (heads.length > 1) yield { kind: 'sections', items: sectionsOf(heads) };
  }
}

function isNested({ extraction }: PageIndex, list: readonly Element[]): boolean {
  return list.some((element, at) => at > 0 && extraction.order().holds(list[at - 1]!, element));
}

/** Each is alone in its parent, but for other things that belong with it: the title of each card is no record. */
function isPartOfEach(index: PageIndex, list: readonly Element[]): boolean {
  const parents = list.map((element) => parentOf(index.wrappersOf(element).at(-1)!)!);
  return (
    new Set(parents).size === list.length && !isNested(index, parents) && new Set(parents.map(signatureOf)).size === 1
  );
}

/** The heading or term that an element stands under, among its siblings. */
function headOf(element: Element): Element | undefined {
  const siblings = childrenOf(element.parent!);
  return siblings.slice(0, siblings.indexOf(element) + 1).findLast(isHead);
}

export function isHead({ name }: Element): boolean {
  return HEADINGS.has(name) || name === 'dt';
}

/** Each head with the siblings that follow it, up to the next. */
export function sectionsOf(heads: readonly Element[]): Item[] {
  return heads.map((head, at) => {
    const item = [head];
    for (let node = head.next; node && node !== heads[at + 1]; node = node.next)
      if (node.kind === 'element') item.push(node);
    return item;
  });
}

const listed = new WeakMap<Element[], boolean>();

/** Whether it is one of several items that are built alike. A table's header is none. */
export function isListed(index: PageIndex, element: Element): boolean {
  const group = groupOf(index, element);
  if (!listed.has(group)) listed.set(group, isList(index, group));
  return listed.get(group)! && !isHeaderRow(element);
}

function isList(index: PageIndex, group: readonly Element[]): boolean {
  const [first] = group as [Element];
  const siblings = maxBy(
    partition(group, ({ parent }) => parent),
    ({ length }) => length,
  )!;
  if (/^(?:li|tr|article)$/.test(first.name)) return siblings.length > 1 && !isLayoutRow(index, siblings);
  // The headings of a list differ in their numbers, as versions and dates do.
  if (isHead(first)) return new Set(group.map((head) => index.lettersIn(head).replace(/\p{L}+/gu, ''))).size > 2;
  const shape = shapeOf(index, siblings[Math.floor(siblings.length / 2)]!);
  const alike = siblings.slice(0, 50).filter((other) => overlap(shape, shapeOf(index, other)) >= MIN_DISTANT_LIKENESS);
  return !NEVER_RECORD.test(first.name) && alike.length > 2 && shape.size > 0;
}

export function isHeaderRow(element: Element): boolean {
  return element.name === 'tr' && childrenOf(element).every(({ name }) => name === 'th');
}

/** Of rows that lay out a page, one holds nearly all. */
function isLayoutRow(index: PageIndex, rows: readonly Element[]): boolean {
  const sizes = rows.map((row) => index.sizeOf(row));
  return (
    rows[0]!.name === 'tr' && sizes.some((size) => size > 500 && size > 0.7 * sizes.reduce((sum, each) => sum + each))
  );
}

/** The list that takes up most of `root`: what looks like its records. */
export function mainListIn(index: PageIndex, root: Element, fewest: number): Element[] {
  const order = index.extraction.order();
  const lists = groupsIn(index)
    .filter(([first]) => first !== root && !NEVER_RECORD.test(first!.name))
    .flatMap((group) =>
      partition(
        group.filter((element) => order.holds(root, element)),
        ({ parent }) => parent,
      ),
    )
    .filter(({ length }) => length >= fewest);
  // Capped, or two halves of a layout would outweigh the list inside one of them.
  const weights = new Map(lists.map((list) => [list, sumOf(list, (item) => Math.min(index.sizeOf(item), 200))]));
  return lists.toSorted((a, b) => weights.get(b)! - weights.get(a)!)[0] ?? [];
}

/** How alike two elements are by their tags and names, and those of their ancestors. They may be on different pages. */
export function kinship(a: Element, b: Element): number {
  const [first, second] = [lineageOf(a), lineageOf(b)];
  const levels = first.slice(0, 8).map((own, level) => {
    const other = second[level];
    return own.name === other?.name
      ? (1 + overlap(new Set(classesOf(own)), new Set(classesOf(other)))) / (1 + level)
      : 0;
  });
  const isNamesake = ['itemprop', 'property', 'name'].every((key) => a.attribute(key) === b.attribute(key));
  return levels.reduce((sum, level) => sum + level) + (Number(first.length === second.length) + Number(isNamesake)) / 4;
}

function hasContent(index: PageIndex, element: Element): boolean {
  return index.sizeOf(element) > 0 || shapeOf(index, element).has('img.') || element.name === 'img';
}

const shapes = new WeakMap<Element, Set<string>>();

/** The tags and names at the start of what it holds. */
function shapeOf({ extraction }: PageIndex, element: Element): Set<string> {
  if (!shapes.has(element)) {
    const inner = extraction.order().subtreeOf(element).slice(1, MAX_SHAPE);
    shapes.set(element, new Set(inner.map((each) => (each.name === 'img' ? 'img.' : signatureOf(each)))));
  }
  return shapes.get(element)!;
}
