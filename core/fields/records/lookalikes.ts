// Finds elements near a list's matches that look like the list's entries, as a new entry with changed markup would.
import { lazy } from '../../memo';
import { HEADINGS, nameSet } from '../../parse/element-names';
import { ancestorsOf, childrenOf, type Element, type Node, nodeAfter, parentOf } from '../../parse/tree';
import { elementAfter, elementBefore } from '../../select/adapter';
import type { Extraction } from '../extraction';
import { isTable, tableModelOf } from '../table-model';
import { startsWithHeading, LIST_ELEMENTS, findSibling, type Surroundings } from './neighbours';

/** An unmatched element that may be an entry. */
export interface Lookalike {
  element: Element;
  /**
   * How many more signs of similarity are needed to count the element as an entry. Each of the list's fields that can
   * be read in the element is one sign.
   */
  signsNeeded: number;
}

/** How many signs of similarity an element needs to count as an entry, depending on its position. */
const SIGNS_NEEDED = {
  /** An `li` among `li`s, or a single element with the entries' tag. */
  item: 0,
  sameTag: 1,
  sibling: 2,
  /** The element is outside the entries' parent, has a different size, or is of a kind that accompanies every entry. */
  distant: 3,
};
/** How many entries are sampled to find what they have in common. */
const SAMPLE_SIZE = 20;
const TYPICAL_SHARE = 0.75;
/** The share of the entries' typical features that an element must have for this to count as a sign. */
const MIN_FEATURE_SHARE = 0.6;
/** The text length of a new entry is within this factor of the other entries' lengths. */
const LENGTH_FACTOR = 4;
/** If the entries have more non-entry siblings than this, their parent is not just a list. */
const MAX_NON_ENTRY_SIBLINGS = 2;
/** A highlighted entry may have this many extra texts, for a badge, a summary and buttons. */
const MAX_EXTRA_TEXTS = 6;
/** Long enough for "Previous page". */
const MAX_PAGER_TEXT_LENGTH = 15;
/** How many levels to descend into a wrapper of several new entries. */
const MAX_DEPTH = 2;

/** Versions, prices, numeric dates and years. */
const FIGURE = /\p{Sc} ?\d+|(?<!\d)\d+(?:(?:[.,:/-]\d+)+| ?\p{Sc})|\b(?:19|20)\d\d\b/gu;
/** Every spelling of a date contains a year. */
const YEAR = /\b(?:19|20)\d\d\b/;
/** Elements that surround a list and are not entries. */
const NON_ENTRY_TAGS = nameSet('nav form footer thead tfoot caption button select label h1 h2 h3 h4 h5 h6');

const PAGINATION_URL = /\b(?:page|paged|offset|start)[=/-]\d/i;
const PAGER_TEXT = /^\P{L}*(?:next|prev(?:ious)?|older|newer|(?:load |show )?more)(?: \w+)?\P{L}*$|^[^\p{L}\d]+$/iu;
const COMMON_TAGS = nameSet('a div span p ul li br img h');
const HEADER_CLASS = /head(?:er|ing)?s?(?![a-z])/i;

const FEATURES = ['tags', 'classes', 'figures', 'words', 'links'] as const;

interface Profile extends Record<(typeof FEATURES)[number], Set<string>> {
  text: string;
  /** The text nodes that are not blank. */
  texts: string[];
  /** The `href`s in the element. `links` has their shapes. */
  hrefs: string[];
  /** True if the element has words as direct children, outside any inner element. */
  hasBareText: boolean;
  isPager: boolean;
}

/** Returns the lookalikes around the matches of `each`, or of a value's `select`. */
export function entryLookalikes(
  extraction: Extraction,
  { entries, siblings, cousins, listNeighbours: outsiders }: Surroundings,
): Lookalike[] {
  if (siblings.length + cousins.length + outsiders.length === 0) return [];
  const sample = entries.slice(0, SAMPLE_SIZE);
  const model = new EntryModel(extraction, sample);
  const isEntry = new Set(entries);
  const hasText = (element: Element): boolean => isEntry.has(element) || extraction.page.lineOf(element) !== '';
  const companionKinds = companionKindsOf(sample, hasText);
  const nonEntries = siblings.filter(
    (each) => !NON_ENTRY_TAGS.has(each.name) && !companionKinds.has(tagAndClassesOf(each)) && hasText(each),
  );
  const isPlainList = nonEntries.length <= MAX_NON_ENTRY_SIBLINGS;

  const hrefs = lazy(() => new Set(entries.flatMap((entry) => profileOf(extraction, entry).hrefs)));

  const signsNeededBy = (sibling: Element, profile: Profile): number => {
    if (companionKinds.has(tagAndClassesOf(sibling)) || !model.hasSimilarLength(profile)) return SIGNS_NEEDED.distant;
    if (model.isRemark(sibling, profile)) return SIGNS_NEEDED.sibling;
    const isSameTag = model.tagNames.has(sibling.name);
    const neighbours = [elementBefore, elementAfter].filter((step) =>
      isEntry.has(findSibling(sibling, step, hasText)!),
    );
    const isAdjacent = neighbours.length > 0;
    const isInList = LIST_ELEMENTS.has(parentOf(sibling)!.name);
    if (isInList && isSameTag && model.isLongEnough(profile)) return SIGNS_NEEDED.item;
    const isItem = isInList || neighbours.length === 2 || (isPlainList && isAdjacent);
    if (isItem && model.hasSimilarTextCount(profile) && (isSameTag || profile.texts.length > 1))
      return SIGNS_NEEDED.item;
    if (!isAdjacent && !isInList) return isSameTag ? SIGNS_NEEDED.sibling : SIGNS_NEEDED.distant;
    return isSameTag ? SIGNS_NEEDED.sameTag : SIGNS_NEEDED.sibling;
  };
  const lookalikesIn = (element: Element, isSibling: boolean, depth = 0): Lookalike[] => {
    if (NON_ENTRY_TAGS.has(element.name) && !model.tagNames.has(element.name)) return [];
    const profile = profileOf(extraction, element);
    if (model.isPager(profile) || model.isHeader(element, profile)) return [];
    // An image, or a custom element that a script fills, has no text and can be judged only by its link.
    if (!profile.text && model.hasText) {
      const isNew = isSibling && model.hasTypicalLink(profile) && !profile.hrefs.some((each) => hrefs().has(each));
      return isNew ? [{ element, signsNeeded: SIGNS_NEEDED.item }] : [];
    }
    const needed = isSibling ? signsNeededBy(element, profile) : SIGNS_NEEDED.distant;
    if (!model.mayWrapSeveralEntries(profile))
      return depth === 0 || model.hasSimilarLength(profile)
        ? [{ element, signsNeeded: needed - model.countSigns(element, profile) }]
        : [];
    // A large element may wrap several new entries.
    if (depth === MAX_DEPTH) return [];
    const inner = childrenOf(element).flatMap((child) => lookalikesIn(child, false, depth + 1));
    const mayBeHighlighted = depth === 0 && model.mayBeHighlightedEntry(profile);
    return mayBeHighlighted ? [{ element, signsNeeded: needed - model.countSigns(element, profile) }, ...inner] : inner;
  };
  // An element with its own heading is another list if it contains the entries' usual markup, or is too big for one
  // entry.
  const isOtherList = (element: Element): boolean => {
    const hasHeading =
      startsWithHeading(extraction, element) ||
      [elementBefore, elementAfter].some((step) => HEADINGS.has(findSibling(element, step, hasText)?.name ?? ''));
    return (
      hasHeading && (model.hasEntryInside(element) || !model.mayBeHighlightedEntry(profileOf(extraction, element)))
    );
  };
  return [
    ...siblings.flatMap((sibling) => lookalikesIn(sibling, true)),
    ...[...cousins, ...outsiders.filter((each) => !isOtherList(each))].flatMap((each) => lookalikesIn(each, false)),
  ];
}

/** Returns the lookalikes around the headings that `sections` matches. */
export function headingLookalikes(
  extraction: Extraction,
  { siblings }: Surroundings,
  headings: readonly Element[],
): Lookalike[] {
  const { page, order } = extraction;
  const sample = siblings[0] ? headings.slice(0, SAMPLE_SIZE) : [];
  const texts = sample.map((heading) => page.lineOf(heading));
  if (!texts.some(Boolean)) return [];
  const textShapes = typicalFeaturesOf(texts.map((text) => new Set(/\d/.test(text) ? [textShapeOf(text)] : [])));
  const figures = typicalFeaturesOf(texts.map(figuresIn));
  const longest = Math.max(...texts.map(({ length }) => length));
  const isAfterFirst = (element: Element): boolean => order().indexOf(element) >= order().indexOf(headings[0]!);
  const isAlike = (element: Element | undefined): boolean => {
    const text = element && page.lineOf(element);
    if (!text || text.length > longest * LENGTH_FACTOR) return false;
    if (textShapes.includes(textShapeOf(text))) return true;
    if (!HEADINGS.has(element.name)) return textShapes.some((shape) => textShapeOf(text).startsWith(`${shape} a`));
    const isSameTag = sample.some(({ name }) => name === element.name);
    // Inside a section, a heading of another level is a subheading.
    const isFirst = !isAfterFirst(element);
    if (figures.length > 0) return (isSameTag || isFirst) && shareOf(figures, figuresIn(text)) > MIN_FEATURE_SHARE;
    return isSameTag ? textShapes.length === 0 || /\d/.test(text) : isFirst && element.name > sample[0]!.name;
  };
  const isTableOfContents = (wrapper: Element): boolean => {
    const links = profileOf(extraction, wrapper).hrefs;
    const targets = sample.flatMap((heading) => order().subtreeOf(heading)).map((each) => each.attribute('id'));
    return new Set(targets.filter((id) => id && links.includes(`#${id}`))).size * 2 > Math.max(sample.length, 2);
  };
  const headingIn = (wrapper: Element): Element | undefined => {
    if (!startsWithHeading(extraction, wrapper) || isTableOfContents(wrapper)) return undefined;
    const heading = order()
      .subtreeOf(wrapper)
      .find(({ name }) => HEADINGS.has(name));
    // A heading deep inside a box in a section belongs to that box, if only its tag resembles the sections' headings.
    const isInBox = heading && ancestorsOf(heading).indexOf(wrapper) > MAX_DEPTH && isAfterFirst(heading);
    return isInBox && textShapes.length + figures.length === 0 ? undefined : heading;
  };
  return siblings
    .filter((sibling) => isAlike(sibling) || isAlike(headingIn(sibling)))
    .map((element) => ({ element, signsNeeded: 0 }));
}

/** Returns the tables directly beside the matches of `table` that have the same headers and no title of their own. */
export function tableLookalikes(
  extraction: Extraction,
  { entries, siblings }: Surroundings,
  tables: readonly Element[],
): Lookalike[] {
  const { page, order } = extraction;
  const isSibling = new Set(siblings);
  const hasText = (element: Element): boolean => !isSibling.has(element) || page.lineOf(element) !== '';
  const headersOf = (table: Element): string | undefined => {
    const model = tableModelOf(page, table);
    return model?.rows[0] && model.columns.map(({ header }) => header).join('\n');
  };
  const others = entries
    .flatMap((entry) => [elementBefore, elementAfter].flatMap((step) => findSibling(entry, step, hasText) ?? []))
    .filter((neighbour) => isSibling.has(neighbour) && !startsWithHeading(extraction, neighbour))
    .flatMap((neighbour) => order().subtreeOf(neighbour).find(isTable) ?? []);
  const known = new Set(others[0] ? tables.slice(0, SAMPLE_SIZE).flatMap((table) => headersOf(table) ?? []) : []);
  return [...new Set(others)].flatMap((element) => (known.has(headersOf(element)!) ? { element, signsNeeded: 0 } : []));
}

/** What a sample of a list's entries has in common. */
class EntryModel {
  readonly tagNames: Set<string>;
  readonly hasText: boolean;
  private readonly profiles: Profile[];
  private readonly typical: Record<(typeof FEATURES)[number], string[]>;
  private readonly kinds: Set<string>;
  private readonly classStems: string[];
  private readonly shortest: number;
  private readonly longest: number;

  constructor(
    private readonly extraction: Extraction,
    private readonly sample: readonly Element[],
  ) {
    this.profiles = sample.map((entry) => profileOf(extraction, entry));
    const typical = (feature: (typeof FEATURES)[number]): string[] =>
      typicalFeaturesOf(this.profiles.map((profile) => profile[feature]));
    this.typical = {
      tags: typical('tags'),
      classes: typical('classes'),
      figures: typical('figures'),
      words: typical('words'),
      links: typical('links').filter(isDistinctiveLinkShape),
    };
    this.tagNames = new Set(sample.map(({ name }) => name));
    this.kinds = new Set(sample.map(tagAndClassesOf));
    this.classStems = typicalFeaturesOf(sample.map(classWordsOf));
    this.shortest = Math.min(...this.profiles.map(({ text }) => text.length));
    this.longest = Math.max(...this.profiles.map(({ text }) => text.length));
    this.hasText = this.shortest > 0;
  }

  /** Counts the ways in which the element resembles the entries. */
  countSigns(element: Element, profile: Profile): number {
    const hasMostOf = (typical: string[], own: Set<string>): boolean => shareOf(typical, own) > MIN_FEATURE_SHARE;
    const signs = FEATURES.filter((feature) => hasMostOf(this.typical[feature], profile[feature]));
    // Any large element has the common tags, and a subheading's class often contains the list's name, so neither is
    // enough.
    const hasOtherTags =
      [...profile.tags].filter((tag) => this.profiles.some(({ tags }) => tags.has(tag))).length * 2 < profile.tags.size;
    const hasStem = this.hasSimilarTextCount(profile) && hasMostOf(this.classStems, classWordsOf(element));
    const areTagsDistinctive =
      !hasOtherTags && (this.typical.tags.some((tag) => !COMMON_TAGS.has(tag)) || this.hasSimilarTextCount(profile));
    return signs.filter((feature) => feature !== 'tags' || areTagsDistinctive).length + Number(hasStem);
  }

  hasTypicalLink({ links }: Profile): boolean {
    return this.typical.links.some((shape) => links.has(shape));
  }

  /**
   * True for a single link to another kind of page, or a sentence in another tag, that does not resemble the entries.
   */
  isRemark(element: Element, profile: Profile): boolean {
    const isLoneLink =
      profile.texts.length === 1 &&
      profile.tags.has('a') &&
      this.typical.links.length > 0 &&
      this.profiles.every(({ texts }) => texts.length > 1);
    const isSentence =
      profile.hasBareText &&
      !this.tagNames.has(element.name) &&
      !LIST_ELEMENTS.has(parentOf(element)!.name) &&
      !this.profiles.some(({ hasBareText }) => hasBareText);
    return (isLoneLink || isSentence) && !this.hasTypicalLink(profile) && this.countSigns(element, profile) === 0;
  }

  hasSimilarLength({ text }: Profile): boolean {
    return text.length * LENGTH_FACTOR >= this.shortest && text.length <= this.longest * LENGTH_FACTOR;
  }

  isLongEnough({ text }: Profile): boolean {
    return text.length >= this.shortest;
  }

  mayWrapSeveralEntries({ texts }: Profile): boolean {
    return this.profiles.every(
      (profile) => texts.length >= 2 * profile.texts.length && texts.length > profile.texts.length + 1,
    );
  }

  /** A highlighted entry has more text than the other entries, but less than a whole section of the page. */
  mayBeHighlightedEntry({ texts }: Profile): boolean {
    return this.profiles.some((profile) => texts.length <= profile.texts.length * 2 + MAX_EXTRA_TEXTS);
  }

  hasSimilarTextCount({ texts }: Profile): boolean {
    return this.profiles.some(
      (profile) => texts.length * 2 > profile.texts.length && texts.length <= profile.texts.length * 2 + 1,
    );
  }

  hasEntryInside(element: Element): boolean {
    return this.extraction
      .order()
      .subtreeOf(element)
      .some(
        (inner) =>
          inner !== element &&
          this.kinds.has(tagAndClassesOf(inner)) &&
          this.hasSimilarTextCount(profileOf(this.extraction, inner)),
      );
  }

  /** True if the element is a heading for the following entries, or for their columns. */
  isHeader(element: Element, { text, texts, tags, links, figures, hasBareText }: Profile): boolean {
    if (texts.length === 1 && text.endsWith(':')) return !this.profiles.some((profile) => profile.text.endsWith(':'));
    if (tags.has('th') && !tags.has('td')) return this.typical.tags.includes('td');
    const isBoldLine = texts.length === 1 && !hasBareText && (tags.has('b') || tags.has('strong'));
    const isBare = links.size + figures.size === 0;
    if (isBoldLine && isBare && this.profiles.every((profile) => profile.links.size > 0 && profile.figures.size > 0))
      return true;
    const order = this.extraction.order();
    if (order.indexOf(element) > order.indexOf(this.sample[0]!) || /\d/.test(text) || links.size > 0) return false;
    const ownClass = element.attribute('class');
    if (ownClass !== undefined) return HEADER_CLASS.test(ownClass);
    return element.name === 'tr' && this.profiles.every((profile) => /\d/.test(profile.text));
  }

  /** True for a few short links to other pages of the list, unless the entries themselves look like that. */
  isPager(profile: Profile): boolean {
    return profile.isPager && !this.profiles.every(({ isPager }) => isPager);
  }
}

/** Returns the kinds of element that are next to most entries, as a `dd` is next to its `dt`. */
function companionKindsOf(sample: readonly Element[], hasText: (element: Element) => boolean): Set<string> {
  if (sample.length < 2) return new Set();
  const sides = [elementBefore, elementAfter].map((step) =>
    typicalFeaturesOf(
      sample.map((entry) => new Set([findSibling(entry, step, hasText) ?? []].flat().map(tagAndClassesOf))),
    ),
  );
  const own = new Set(sample.map(tagAndClassesOf));
  return new Set(sides.flat().filter((kind) => !own.has(kind)));
}

export function tagAndClassesOf(element: Element): string {
  return `${element.name} ${element.attribute('class') ?? ''}`;
}

/**
 * Returns an element's tag and first class, without digits. Further classes and numbers often differ between entries.
 */
export function tagAndFirstClassOf(element: Element): string {
  const [name] = element.attribute('class')?.match(/\S+/) ?? [];
  return name ? `${element.name}.${name.replace(/\d+/g, '')}` : element.name;
}

/** Returns the words in the class names: `job` and `new` for `class="job--new"`. */
function classWordsOf(element: Element): Set<string> {
  return new Set(
    element
      .attribute('class')
      ?.match(/[A-Z]?[a-z]+/g)
      ?.map((word) => word.toLowerCase()),
  );
}

function profileOf({ order, page }: Extraction, element: Element): Profile {
  const all = order().subtreeOf(element);
  const inner = all.slice(1);
  const text = page.lineOf(element);
  const texts: string[] = [];
  let hasBareText = false;
  for (let node: Node | null = element; node;) {
    if (node.kind === 'text' && node.value.trim()) {
      texts.push(node.value.trim());
      hasBareText ||= node.parent === element && /\p{L}/u.test(node.value);
    }
    const isEntered: boolean = node.kind === 'element' && page.rules.skipRule(node) === undefined;
    node = (isEntered && (node as Element).first) || nodeAfter(node, element);
  }
  const hrefs = all.flatMap((each) => hrefOf(each) ?? []);
  return {
    text,
    texts,
    hrefs,
    hasBareText,
    isPager: looksLikePager(all, texts),
    tags: new Set(inner.map(({ name }) => (HEADINGS.has(name) ? 'h' : name))),
    classes: new Set(inner.flatMap((each) => each.attribute('class')?.match(/\S+/g) ?? [])),
    figures: figuresIn(text),
    words: new Set(text.toLowerCase().match(/\p{L}{3,}/gu)),
    links: new Set(hrefs.map(linkShapeOf)),
  };
}

export function looksLikePager(elements: readonly Element[], texts: readonly string[]): boolean {
  const links = elements.filter(({ name }) => name === 'a' || name === 'button');
  if (!links[0] || texts.some(({ length }) => length > MAX_PAGER_TEXT_LENGTH)) return false;
  const isPaginationLink = (link: Element): boolean =>
    /\b(?:next|prev)\b/i.test(link.attribute('rel') ?? '') || PAGINATION_URL.test(link.attribute('href') ?? '');
  const hasNumberAt = (index: number, distance: number, step: number): boolean =>
    texts[index + distance] === String(Number(texts[index]) + step);
  // With separators between the numbers, three are required, because `1 : 2` may be a score.
  const startsCount = (index: number): boolean =>
    hasNumberAt(index, 1, 1) ||
    (hasNumberAt(index, 2, 1) && hasNumberAt(index, 4, 2) && !/[\p{L}\d]/u.test(texts[index + 1]! + texts[index + 3]!));
  // A table row may also contain consecutive numbers.
  const countsUp =
    elements.filter(({ name }) => name === 'td').length < 2 &&
    texts.some((text, index) => /^\d+$/.test(text) && startsCount(index));
  return (
    countsUp || links.every(isPaginationLink) || (texts.length > 0 && texts.every((text) => PAGER_TEXT.test(text)))
  );
}

/** Returns the `href` of a link, or of a custom element that acts as a link. */
export function hrefOf(element: Element): string | undefined {
  return ((element.name === 'a' || element.name.includes('-')) && element.attribute('href')) || undefined;
}

/** False for the shape `/*`, which all links to a site's top level share. */
export function isDistinctiveLinkShape(shape: string): boolean {
  return !/^(?:https?:\/[^/]*)?\/\*$/.test(shape);
}

/** Generalizes a URL: `/jobs/*` for `/jobs/12-baker?from=list`, and `/files/0/*.pdf` for `/files/2026/minutes.pdf`. */
export function linkShapeOf(href: string): string {
  const steps = href.split(/[?#]/, 1)[0]!.split('/').filter(Boolean);
  const extension = /\.\w+$/.exec(steps.pop() ?? '')?.[0] ?? '';
  return `${steps.join('/').replace(/\d+/g, '0')}/*${extension}`;
}

function figuresIn(text: string): Set<string> {
  return new Set(text.match(FIGURE)?.map((figure) => (YEAR.test(figure) ? 'date' : figure.replace(/\d+/g, '0'))));
}

/** Replaces each number with `0` and each word with `a`. */
function textShapeOf(text: string): string {
  return text.replace(/\d+/g, '0').replace(/\p{L}+/gu, 'a');
}

/** Returns the features that occur in most of the sets. */
export function typicalFeaturesOf(sets: Set<string>[]): string[] {
  const all = [...new Set(sets.flatMap((set) => [...set]))];
  return all.filter((feature) => sets.filter((set) => set.has(feature)).length >= sets.length * TYPICAL_SHARE);
}

function shareOf(typical: string[], present: Set<string>): number {
  return typical.filter((feature) => present.has(feature)).length / Math.max(typical.length, 1);
}
