// The one answer to "are these elements alike?", on one page or across two. It goes by tags and names, never by text.
import { typicalOf } from '../../core/fields/records/lookalikes';
import { childrenOf, type Element, firstChildOf, nodeAfter, parentOf } from '../../core/parse/tree';
import { htmlElementOf } from '../../core/text/page-text';
import { partition, sumOf, uniqueBy } from '../collections';
import {
  areNamedParts,
  classesOf,
  fullNameOf,
  kindOfName,
  meaningfulNamesOf,
  signatureOf,
  stemsOf,
} from './markup-names';
import type { PageIndex } from './page-index';

/** What is compared: the markup that an element holds, or its own and that of its ancestors. */
export type Aspect = 'inside' | 'around';

/** Each trait with its weight. */
export type Traits = ReadonlyMap<string, number>;

/** The likeness that two items of one list need: side by side, and in different parts of the page. */
export const MIN_LIKENESS = { near: 0.4, distant: 0.6 };
/** Their tag says that they are items, whatever each is called. */
export const ITEM = /^(?:li|tr|article|tbody|dt|dd|option)$/;
const NAMING_ATTRIBUTE = /^(?:id|class|itemprop|property|rel|headers|data-(?:test-?id|label|name))$/;
const MAX_INNER_ELEMENTS = 39;
const MAX_LEVELS = 12;
/** How far from an element a name still describes it. */
const NAMING_REACH = { children: 3, ancestors: 8 };
const MAX_NAME_LENGTH = 500;
const MAX_SPLITS = 6;

/** From 0 to 1: the share of their traits that both have. */
export function likenessOf(a: Element, b: Element, aspect: Aspect): number {
  const [first, second] = [traitsOf(a, aspect), traitsOf(b, aspect)];
  const all = sumOf([...new Map([...first, ...second]).values()], Number);
  const shared = sumOf([...first], ([trait, weight]) => (second.has(trait) ? weight : 0));
  return all === 0 ? 1 : shared / all;
}

const knownTraits = { inside: new WeakMap<Element, Traits>(), around: new WeakMap<Element, Traits>() };

/** Inside, they are signatures such as `p.note`. Around, `0 li` and `1 .list` have their distance, and weigh less with it. */
export function traitsOf(element: Element, aspect: Aspect): Traits {
  const known = knownTraits[aspect];
  if (!known.has(element))
    known.set(element, new Map(aspect === 'inside' ? innerTraits(element) : outerTraits(element)));
  return known.get(element)!;
}

function innerTraits(element: Element): [string, number][] {
  const inner: Element[] = [];
  for (
    let node = firstChildOf(element);
    node && inner.length < MAX_INNER_ELEMENTS;
    node = firstChildOf(node) ?? nodeAfter(node, element)
  )
    if (node.kind === 'element') inner.push(node);
  return inner.map((each) => [each.name === 'img' ? 'img.' : signatureOf(each), 1]);
}

function outerTraits(element: Element): [string, number][] {
  return nearLineageOf(element, MAX_LEVELS).flatMap((outer, level) => {
    const given = ['id', 'property', 'name'].flatMap((key) => outer.attribute(key) ?? []);
    const names = [
      outer.name,
      ...tellingNamesOf(outer).map((name) => `.${name}`),
      ...given.filter((name) => outer.name === 'meta' || kindOfName(name) === 'meaningful').map((name) => `#${name}`),
    ];
    return names.map((name): [string, number] => [`${level} ${name}`, 1 / (1 + level)]);
  });
}

/** The element and its nearest ancestors. */
export function nearLineageOf(element: Element, ancestors: number): Element[] {
  const lineage = [element];
  for (let outer = parentOf(element); outer && lineage.length <= ancestors; outer = parentOf(outer))
    lineage.push(outer);
  return lineage;
}

/** Where a site names nothing, its styles tell one box from another. */
function tellingNamesOf(element: Element): string[] {
  const names = meaningfulNamesOf(element);
  if (names.length > 0 || !/^(?:div|span)$/.test(element.name)) return names;
  return classesOf(element).filter((name) => kindOfName(name) !== 'state' && !/[-_]\d{3,}$/.test(name));
}

const knownWords = new WeakMap<Element, string[]>();

/** The stems of an element's names, which outlast a redesign better than whole names do. */
export function nameStemsOf(element: Element): string[] {
  if (!knownWords.has(element)) {
    const names = element.tag.attrs.filter(({ name }) => NAMING_ATTRIBUTE.test(name));
    knownWords.set(element, [...new Set(names.flatMap(({ value }) => stemsOf(value.slice(0, MAX_NAME_LENGTH))))]);
  }
  return knownWords.get(element)!;
}

/** What a list of elements has in common, each with the share of its text on the page that is theirs. */
export interface Marks {
  /** Of the names on and around them. */
  stems: Map<string, number>;
  /** Their own, and those of their wrappers. */
  tags: Map<string, number>;
}

/** For knowing elements again in another design, where no whole name or distance is left. */
export function marksOf(index: PageIndex, elements: readonly Element[]): Marks {
  const ends = elements[0] ? [elements[0], elements.at(-1)!] : [];
  const size = sumOf(elements, (element) => Math.max(1, index.sizeOf(element)));
  const sharesOf = (marksOfOne: (element: Element) => string[], coverage: Map<string, number>): Map<string, number> => {
    const common = typicalOf(ends.map((element) => new Set(marksOfOne(element))));
    return new Map(common.map((mark) => [mark, Math.min(1, size / (coverage.get(mark) ?? 1))]));
  };
  const namers = (element: Element): Element[] => [
    ...childrenOf(element).slice(0, NAMING_REACH.children),
    ...nearLineageOf(element, NAMING_REACH.ancestors),
  ];
  if (!coverages.has(index))
    coverages.set(index, { stems: coverageOf(index, nameStemsOf), tags: coverageOf(index, ({ name }) => [name]) });
  const { stems, tags } = coverages.get(index)!;
  return {
    stems: sharesOf((element) => namers(element).flatMap(nameStemsOf), stems),
    tags: sharesOf((element) => index.wrappersOf(element).map(({ name }) => name), tags),
  };
}

const coverages = new WeakMap<PageIndex, Marks>();

/** For each mark, how many letters lie in the elements that have it. */
function coverageOf(index: PageIndex, marksOfOne: (element: Element) => string[]): Map<string, number> {
  const [coverage, ends] = [new Map<string, number>(), new Map<string, number>()];
  for (const element of index.elements) {
    for (const mark of marksOfOne(element)) {
      if (index.placeOf(element) < (ends.get(mark) ?? 0)) continue;
      coverage.set(mark, (coverage.get(mark) ?? 0) + Math.max(1, index.sizeOf(element)));
      ends.set(mark, index.page.document.orderOf(element).end);
    }
  }
  return coverage;
}

const groupings = new WeakMap<PageIndex, Map<Element, Element[]>>();

/** For each element, its group in the page's order: the children of one group that have the same tag and name. */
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
  const marks = group.map((element) => new Set(splitsOf(element)));
  const shared = partition(
    marks.flatMap((own) => [...own]),
    String,
  ).filter(({ length }) => length < group.length);
  for (const [mark] of shared.toSorted((a, b) => b.length - a.length).slice(0, MAX_SPLITS)) {
    for (const part of partition([...group.keys()], (at) => marks[at]!.has(mark!)))
      lists.push(part.map((at) => group[at]!));
  }
  const keyOf = (list: readonly Element[]): string => `${list.length} ${sumOf(list, ({ start }) => start)}`;
  return uniqueBy(lists, keyOf);
}

function splitsOf(element: Element): string[] {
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
