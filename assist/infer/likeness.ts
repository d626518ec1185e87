// Measures how alike two elements are, on one page or across two. Only tags and names are compared, never text.
import { groupsBy, sumOf, uniqueBy } from '../../core/collections';
import { typicalFeaturesOf } from '../../core/fields/records/lookalikes';
import { childrenOf, type Element, firstChildOf, nodeAfter, parentOf } from '../../core/parse/tree';
import { htmlElementOf } from '../../core/text/page-text';
import {
  areDistinctParts,
  classesOf,
  fullNameOf,
  kindOfName,
  meaningfulNamesOf,
  signatureOf,
  stemsOf,
} from './markup-names';
import type { PageIndex } from './page-index';

/** What to compare: an element's descendants (`inside`), or the element itself and its ancestors (`around`). */
export type Aspect = 'inside' | 'around';

/** Maps each trait (a tag or name in the markup) to its weight. */
export type Traits = ReadonlyMap<string, number>;

/** The minimum likeness for two items of one list, when they are close together and when they are far apart. */
export const MIN_LIKENESS = { near: 0.4, distant: 0.6 };
/** Tags that mark an element as a list item, whatever its classes are. */
export const ITEM_TAG = /^(?:li|tr|article|tbody|dt|dd|option)$/;
const NAMING_ATTRIBUTE = /^(?:id|class|itemprop|property|rel|headers|data-(?:test-?id|label|name))$/;
const MAX_INNER_ELEMENTS = 39;
const MAX_LEVELS = 12;
/** How many children and ancestors contribute their names to an element's description. */
const NAMING_REACH = { children: 3, ancestors: 8 };
const MAX_NAME_LENGTH = 500;
const MAX_SPLITS = 6;
/** The number of first children whose tags may split a group. */
const SPLITTING_CHILDREN = 3;

/** Returns the weighted share of traits that the two elements have in common, from 0 to 1. */
export function likenessOf(a: Element, b: Element, aspect: Aspect): number {
  const [first, second] = [traitsOf(a, aspect), traitsOf(b, aspect)];
  const all = sumOf([...new Map([...first, ...second]).values()], Number);
  const shared = sumOf([...first], ([trait, weight]) => (second.has(trait) ? weight : 0));
  return all === 0 ? 1 : shared / all;
}

const traitCache = { inside: new WeakMap<Element, Traits>(), around: new WeakMap<Element, Traits>() };

/**
 * Returns an element's traits. `inside` traits are signatures such as `p.note`. `around` traits, such as `0 li` and `1
 * .list`, start with the ancestor's distance, and weigh less the greater that distance is.
 */
export function traitsOf(element: Element, aspect: Aspect): Traits {
  const known = traitCache[aspect];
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
    const attributeValues = ['id', 'property', 'name'].flatMap((key) => outer.attribute(key) ?? []);
    const names = [
      outer.name,
      ...distinguishingNamesOf(outer).map((name) => `.${name}`),
      ...attributeValues
        .filter((name) => outer.name === 'meta' || kindOfName(name) === 'meaningful')
        .map((name) => `#${name}`),
    ];
    return names.map((name): [string, number] => [`${level} ${name}`, 1 / (1 + level)]);
  });
}

/** Returns the element and its nearest ancestors, innermost first. */
export function nearLineageOf(element: Element, ancestors: number): Element[] {
  const lineage = [element];
  for (let outer = parentOf(element); outer && lineage.length <= ancestors; outer = parentOf(outer))
    lineage.push(outer);
  return lineage;
}

/** Returns an element's meaningful names. A `div` or `span` without any is distinguished by its styling classes. */
function distinguishingNamesOf(element: Element): string[] {
  const names = meaningfulNamesOf(element);
  if (names.length > 0 || !/^(?:div|span)$/.test(element.name)) return names;
  return classesOf(element).filter((name) => kindOfName(name) !== 'state' && !/[-_]\d{3,}$/.test(name));
}

const stemsByElement = new WeakMap<Element, string[]>();

/** Returns the word stems of an element's names, which survive a redesign better than whole names do. */
export function nameStemsOf(element: Element): string[] {
  if (!stemsByElement.has(element)) {
    const names = element.tag.attrs.filter(({ name }) => NAMING_ATTRIBUTE.test(name));
    stemsByElement.set(element, [...new Set(names.flatMap(({ value }) => stemsOf(value.slice(0, MAX_NAME_LENGTH))))]);
  }
  return stemsByElement.get(element)!;
}

/**
 * The features (name stems and tags) that some elements share. Each maps to how specific it is, from 0 to 1: the size
 * of these elements' text, relative to all text on the page under that stem or tag.
 */
export interface MarkupFeatures {
  /** The stems of the names of the elements, their first children and their ancestors. */
  stems: Map<string, number>;
  /** The tags of the elements and of their wrappers. */
  tags: Map<string, number>;
}

/** Returns features by which the elements can be recognised after a redesign that changed whole names and nesting. */
export function markupFeaturesOf(index: PageIndex, elements: readonly Element[]): MarkupFeatures {
  const ends = elements[0] ? [elements[0], elements.at(-1)!] : [];
  const size = sumOf(elements, (element) => Math.max(1, index.sizeOf(element)));
  const sharesOf = (featuresOf: (element: Element) => string[], coverage: Map<string, number>): Map<string, number> => {
    const common = typicalFeaturesOf(ends.map((element) => new Set(featuresOf(element))));
    return new Map(common.map((feature) => [feature, Math.min(1, size / (coverage.get(feature) ?? 1))]));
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

const coverages = new WeakMap<PageIndex, MarkupFeatures>();

/** Counts, for each feature, the letters inside the elements that have it. */
function coverageOf(index: PageIndex, featuresOf: (element: Element) => string[]): Map<string, number> {
  const [coverage, ends] = [new Map<string, number>(), new Map<string, number>()];
  for (const element of index.elements) {
    for (const feature of featuresOf(element)) {
      if (index.orderIndexOf(element) < (ends.get(feature) ?? 0)) continue;
      coverage.set(feature, (coverage.get(feature) ?? 0) + Math.max(1, index.sizeOf(element)));
      ends.set(feature, index.page.document.orderOf(element).end);
    }
  }
  return coverage;
}

const groupings = new WeakMap<PageIndex, Map<Element, Element[]>>();

/**
 * Maps each element to its group, in document order. A group consists of the children of another group's elements that
 * share a tag and a name.
 */
function groupingOf(index: PageIndex): Map<Element, Element[]> {
  if (groupings.has(index)) return groupings.get(index)!;
  const grouping = new Map<Element, Element[]>();
  const known = new Set(index.elements);
  const groups = [[htmlElementOf(index.page.document)]];
  for (const group of groups) {
    for (const element of group) grouping.set(element, group);
    const children = group.flatMap(childrenOf).filter((child) => known.has(child));
    for (const sameTag of groupsBy(children, ({ name }) => name))
      for (const inner of groupByCommonestName(sameTag)) groups.push(inner);
  }
  groupings.set(index, grouping);
  return grouping;
}

/** Groups elements by the most common of their names, so that `class="lead story"` is grouped with `story`. */
function groupByCommonestName(elements: Element[]): Element[][] {
  if (elements.length === 1 || ITEM_TAG.test(elements[0]!.name)) return [elements];
  if (areDistinctParts(groupsBy(elements, ({ parent }) => parent))) return groupsBy(elements, fullNameOf);
  const names = new Map(elements.map((element) => [element, distinguishingNamesOf(element)]));
  const counts = new Map(groupsBy([...names.values()].flat(), String).map((same) => [same[0]!, same.length]));
  const commonest = (element: Element): string | undefined =>
    names.get(element)!.toSorted((a, b) => counts.get(b)! - counts.get(a)!)[0];
  return groupsBy(elements, commonest);
}

export function groupOf(index: PageIndex, element: Element): Element[] {
  return groupingOf(index).get(element) ?? [element];
}

export function groupsIn(index: PageIndex): Element[][] {
  return [...new Set(groupingOf(index).values())];
}

/**
 * Returns the group and each subset that could be a separate list: the elements under one ancestor, and the elements
 * with or without a certain name.
 */
export function listsWithin(group: readonly Element[]): (readonly Element[])[] {
  const lists = [group];
  let ancestors = group;
  for (let count = group.length; count > 1;) {
    ancestors = ancestors.map((ancestor) => parentOf(ancestor) ?? ancestor);
    const parts = groupsBy([...group.keys()], (at) => ancestors[at]);
    if (parts.length > 1 && parts.length < count) for (const part of parts) lists.push(part.map((at) => group[at]!));
    count = parts.length;
  }
  const features = group.map((element) => new Set(splitKeysOf(element)));
  const shared = groupsBy(
    features.flatMap((own) => [...own]),
    String,
  ).filter(({ length }) => length < group.length);
  for (const [feature] of shared.toSorted((a, b) => b.length - a.length).slice(0, MAX_SPLITS)) {
    for (const part of groupsBy([...group.keys()], (at) => features[at]!.has(feature!)))
      lists.push(part.map((at) => group[at]!));
  }
  const keyOf = (list: readonly Element[]): string => `${list.length} ${sumOf(list, ({ start }) => start)}`;
  return uniqueBy(lists, keyOf);
}

function splitKeysOf(element: Element): string[] {
  const parent = parentOf(element);
  return [
    ...meaningfulNamesOf(element),
    `> ${childrenOf(element).length}`,
    ...(parent ? meaningfulNamesOf(parent).map((name) => `< ${name}`) : []),
    ...childrenOf(element)
      .slice(0, SPLITTING_CHILDREN)
      .map((child) => `> ${child.name}`),
  ];
}
