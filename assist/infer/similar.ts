// The lists of a page: which elements are the items of one, by their likeness.
import { addressOf } from '../../core/fields/records/lookalikes';
import { ancestorsOf, childrenOf, type Element, parentOf } from '../../core/parse/tree';
import { HEADINGS } from '../../core/parse/element-names';
import { maxBy, partition, sumOf } from '../collections';
import { groupOf, groupsIn, ITEM, likenessOf, MIN_LIKENESS, traitsOf } from './likeness';
import { LIST_WEIGHTS as WEIGHTS } from './list-weights';
import { meaningfulNamesOf, signatureOf } from './markup-names';
import type { PageIndex } from './page-index';
import { isAboveRecords, tableAround, tablesLike } from './tables';

/** The top elements of one record: a single one, or a heading and what follows it. */
export type Item = Element[];

export interface Repeat {
  kind: 'each' | 'sections';
  items: Item[];
}

/** Cells and inline formatting repeat without being records. */
const NEVER_RECORD = /^(?:td|th|dd|br|b|i|em|strong|font|code|sup|sub|tbody|meta|link|h[1-6])$/;
const MAX_LEVELS = 20;
const MAX_COMPARED = 50;

/** The items of the element's list, also where it is spread over several groups, tables or levels of replies. */
export function similarTo(index: PageIndex, element: Element): Element[] {
  const alike = builtLike(index, element);
  if (element.name === 'tr') return rowsLike(index, element, alike);
  // A box that holds an item, or stands beside it as a reply does, may look like that item.
  const namesakes = alike.filter((other) => signatureOf(other) === signatureOf(element));
  return isNested(index, alike) && !isNested(index, namesakes) ? namesakes : alike;
}

function builtLike(index: PageIndex, element: Element): Element[] {
  const group = groupOf(index, element).filter((other) => hasContent(index, other));
  const alike = group.filter(
    (other) =>
      likenessOf(element, other, 'inside') >= MIN_LIKENESS.near || (isProse(index, element) && isProse(index, other)),
  );
  const isNamed = ITEM.test(element.name) || meaningfulNamesOf(element).length > 0;
  // An item that merely has less in it than the others is still one of them. Leaving it out would be silent loss.
  const usedParents = new Set(alike.map(({ parent }) => parent));
  const hasName = [element, parentOf(element) ?? element].some((each) => meaningfulNamesOf(each).length > 0);
  const near = new Set(isNamed ? group.filter(({ parent }) => hasName || usedParents.has(parent)) : alike);
  const parts = [...traitsOf(element, 'inside').keys()];
  const isNamedInside = parts.filter((part) => !part.endsWith('.')).length >= WEIGHTS.minInnerNames;
  const isKnownByName = parts.length >= WEIGHTS.minInnerParts && meaningfulNamesOf(element).length > 0;
  const isDistantTwin = (other: Element): boolean =>
    other.name === element.name &&
    (isNamedInside || (isKnownByName && signatureOf(other) === signatureOf(element))) &&
    likenessOf(element, other, 'inside') >= MIN_LIKENESS.distant &&
    hasContent(index, other);
  const twins = new Set(index.elements.filter(isDistantTwin));
  const twinParents = new Set([...twins].map(({ parent }) => parent));
  const isBesideTwin = (other: Element): boolean =>
    isKnownByName &&
    twinParents.has(other.parent) &&
    signatureOf(other) === signatureOf(element) &&
    hasContent(index, other);
  return index.elements.filter((other) => near.has(other) || twins.has(other) || isBesideTwin(other));
}

/** A paragraph with words of its own is one, whatever links and emphasis it has. */
function isProse(index: PageIndex, element: Element): boolean {
  return element.name === 'p' && index.textNodesIn(element).some(({ node }) => node.parent === element);
}

/** Under headers, a row's list goes on in the tables with the same ones, and in rows elsewhere that are as wide. */
function rowsLike(index: PageIndex, row: Element, alike: Element[]): Element[] {
  const table = tableAround(index, row);
  if (!table || isAboveRecords(index, row)) return alike;
  const rows = new Set([
    ...tablesLike(index, table).flatMap((each) => each.rows.map(({ element }) => element)),
    ...alike.filter((other) => childrenOf(other).length === childrenOf(row).length && !isAboveRecords(index, other)),
  ]);
  return index.elements.filter((other) => rows.has(other) && hasContent(index, other));
}

/** Whether an item says one thing where `full` says several, as a row that only names the month does. A link to another page is an entry. */
export function isSubheading(index: PageIndex, item: Element, full: Element): boolean {
  const [first, second] = index.textNodesIn(item);
  if (second || index.textNodesIn(full).length < WEIGHTS.minTextsOfFullItem) return false;
  return !first || !ancestorsOf(first.node).some((outer) => /^[^#]/.test(addressOf(outer) ?? ''));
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
  if (isHead(first))
    return new Set(group.map((head) => index.lettersIn(head).replace(/\p{L}+/gu, ''))).size >= WEIGHTS.minListed;
  const model = siblings[Math.floor(siblings.length / 2)]!;
  const alike = siblings
    .slice(0, MAX_COMPARED)
    .filter((other) => likenessOf(model, other, 'inside') >= MIN_LIKENESS.distant);
  return !NEVER_RECORD.test(first.name) && alike.length >= WEIGHTS.minListed && childrenOf(model).length > 0;
}

export function isHeaderRow(element: Element): boolean {
  return element.name === 'tr' && childrenOf(element).every(({ name }) => name === 'th');
}

/** Of rows that lay out a page, one holds nearly all. */
function isLayoutRow(index: PageIndex, rows: readonly Element[]): boolean {
  const minSize = Math.max(WEIGHTS.layoutRowSize, WEIGHTS.layoutRowShare * index.sizeOfAll(rows));
  return rows[0]!.name === 'tr' && rows.some((row) => index.sizeOf(row) > minSize);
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
  return maxBy(lists, (list) => sumOf(list, (item) => Math.min(index.sizeOf(item), WEIGHTS.maxItemWeight))) ?? [];
}

/** How alike two elements are by their tags and names, and those of their ancestors. They may be on different pages. */
export function kinship(a: Element, b: Element): number {
  // Replies lie at any depth, so what an element is called counts for more than all that is around it.
  return Number(signatureOf(a) === signatureOf(b)) + likenessOf(a, b, 'around');
}

function hasContent(index: PageIndex, element: Element): boolean {
  return index.sizeOf(element) > 0 || traitsOf(element, 'inside').has('img.') || element.name === 'img';
}
