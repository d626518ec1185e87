// Which elements near a list's matches look like its entries, as the newest one in new markup would.
import { lazy } from '../../memo';
import { HEADINGS, names } from '../../parse/element-names';
import { ancestorsOf, childrenOf, type Element, type Node, nodeAfter, parentOf } from '../../parse/tree';
import { elementAfter, elementBefore } from '../../select/adapter';
import type { Extraction } from '../extraction';
import { isTable, tableModelOf } from '../table-model';
import { isTitled, LIST_ELEMENTS, nearest, type Surroundings } from './neighbours';

/** An element that may be an entry. */
export interface Suspect {
  element: Element;
  /** How many more signs it takes to count as one. Each of the list's fields that can be read in it is a sign. */
  signsNeeded: number;
}

/** How many signs of likeness make an element an entry, by where it stands. */
const SIGNS_NEEDED = {
  /** An `li` among `li`s, or a lone element of the entries' tag. */
  item: 0,
  sameTag: 1,
  sibling: 2,
  /** It lies outside the entries' parent, is of another size, or is of a kind that comes with every entry. */
  distant: 3,
};
/** Enough entries to learn what they have in common. */
const SAMPLE = 20;
const TYPICAL_SHARE = 0.75;
/** How much of what is typical an element must have for that to be a sign. */
const SIGN_SHARE = 0.6;
/** The text of a new entry is within this factor of the others'. */
const LENGTH_FACTOR = 4;
/** With more siblings than this that are no entries, the entries' parent is not just a list. */
const MAX_STRAYS = 2;
/** A highlighted entry's badge, summary and buttons. */
const MAX_EXTRA_TEXTS = 6;
/** As long as "Previous page". */
const MAX_PAGER_TEXT = 15;
/** How far into a wrapper of several new entries to look. */
const MAX_DEPTH = 2;

/** Versions, prices, numeric dates and years. */
const FIGURE = /\p{Sc} ?\d+|(?<!\d)\d+(?:(?:[.,:/-]\d+)+| ?\p{Sc})|\b(?:19|20)\d\d\b/gu;
/** Whichever way a date is spelled, it has this. */
const YEAR = /\b(?:19|20)\d\d\b/;
/** What stands around a list and is none of its entries. */
const FURNITURE = names('nav form footer thead tfoot caption button select label h1 h2 h3 h4 h5 h6');

const PAGE_ADDRESS = /\b(?:page|paged|offset|start)[=/-]\d/i;
const PAGER_TEXT = /^\P{L}*(?:next|prev(?:ious)?|older|newer|(?:load |show )?more)(?: \w+)?\P{L}*$|^[^\p{L}\d]+$/iu;
const COMMON_TAGS = names('a div span p ul li br img h');
const HEADER_CLASS = /head(?:er|ing)?s?(?![a-z])/i;

const FEATURES = ['tags', 'classes', 'figures', 'words', 'links'] as const;

interface Look extends Record<(typeof FEATURES)[number], Set<string>> {
  text: string;
  /** The text nodes that are not blank. */
  texts: string[];
  /** The `href`s in it, of which `links` has the shapes. */
  addresses: string[];
  /** Some of its text stands in no element but itself. */
  hasBareText: boolean;
  isPager: boolean;
}

/** The suspects around the matches of `each`, or of a value's `select`. */
export function entryLookalikes(
  extraction: Extraction,
  { entries, siblings, cousins, outsiders }: Surroundings,
): Suspect[] {
  if (siblings.length + cousins.length + outsiders.length === 0) return [];
  const sample = entries.slice(0, SAMPLE);
  const model = new EntryModel(extraction, sample);
  const isEntry = new Set(entries);
  const hasText = (element: Element): boolean => isEntry.has(element) || extraction.page.lineOf(element) !== '';
  const companions = companionsOf(sample, hasText);
  const strays = siblings.filter((each) => !FURNITURE.has(each.name) && !companions.has(kindOf(each)) && hasText(each));
  const isPlainList = strays.length <= MAX_STRAYS;

  const addresses = lazy(() => new Set(entries.flatMap((entry) => lookOf(extraction, entry).addresses)));

  const signsNeededBy = (sibling: Element, look: Look): number => {
    if (companions.has(kindOf(sibling)) || !model.isOfSize(look)) return SIGNS_NEEDED.distant;
    if (model.isRemark(sibling, look)) return SIGNS_NEEDED.sibling;
    const isSameTag = model.tagNames.has(sibling.name);
    const neighbours = [elementBefore, elementAfter].filter((step) => isEntry.has(nearest(sibling, step, hasText)!));
    const isAdjacent = neighbours.length > 0;
    const isInList = LIST_ELEMENTS.has(parentOf(sibling)!.name);
    if (isInList && isSameTag && model.isAsLong(look)) return SIGNS_NEEDED.item;
    const isItem = isInList || neighbours.length === 2 || (isPlainList && isAdjacent);
    if (isItem && model.hasAsManyTexts(look) && (isSameTag || look.texts.length > 1)) return SIGNS_NEEDED.item;
    if (!isAdjacent && !isInList) return isSameTag ? SIGNS_NEEDED.sibling : SIGNS_NEEDED.distant;
    return isSameTag ? SIGNS_NEEDED.sameTag : SIGNS_NEEDED.sibling;
  };
  const suspectsIn = (element: Element, isSibling: boolean, depth = 0): Suspect[] => {
    if (FURNITURE.has(element.name) && !model.tagNames.has(element.name)) return [];
    const look = lookOf(extraction, element);
    if (model.isPager(look) || model.isHeader(element, look)) return [];
    // A picture, or a custom element that a script fills, has only its link to go by.
    if (!look.text && model.hasText) {
      const isNew = isSibling && model.hasTypicalLink(look) && !look.addresses.some((each) => addresses().has(each));
      return isNew ? [{ element, signsNeeded: SIGNS_NEEDED.item }] : [];
    }
    const needed = isSibling ? signsNeededBy(element, look) : SIGNS_NEEDED.distant;
    if (!model.isLarge(look))
      return depth === 0 || model.isOfSize(look)
        ? [{ element, signsNeeded: needed - model.signsIn(element, look) }]
        : [];
    // A wrapper of several new entries.
    if (depth === MAX_DEPTH) return [];
    const inner = childrenOf(element).flatMap((child) => suspectsIn(child, false, depth + 1));
    const isRich = depth === 0 && model.mayBeRichEntry(look);
    return isRich ? [{ element, signsNeeded: needed - model.signsIn(element, look) }, ...inner] : inner;
  };
  // Under a heading of its own, the entries' usual markup, or many entries, are another list.
  const isOtherList = (element: Element): boolean => {
    const isHeaded =
      isTitled(extraction, element) ||
      [elementBefore, elementAfter].some((step) => HEADINGS.has(nearest(element, step, hasText)?.name ?? ''));
    return isHeaded && (model.isUsedIn(element) || !model.mayBeRichEntry(lookOf(extraction, element)));
  };
  return [
    ...siblings.flatMap((sibling) => suspectsIn(sibling, true)),
    ...[...cousins, ...outsiders.filter((each) => !isOtherList(each))].flatMap((each) => suspectsIn(each, false)),
  ];
}

/** The suspects around the headings that `sections` matches. */
export function headingLookalikes(
  extraction: Extraction,
  { siblings }: Surroundings,
  headings: readonly Element[],
): Suspect[] {
  const { page, order } = extraction;
  const sample = siblings[0] ? headings.slice(0, SAMPLE) : [];
  const texts = sample.map((heading) => page.lineOf(heading));
  if (!texts.some(Boolean)) return [];
  const outlines = typicalOf(texts.map((text) => new Set(/\d/.test(text) ? [outlineOf(text)] : [])));
  const figures = typicalOf(texts.map(figuresIn));
  const longest = Math.max(...texts.map(({ length }) => length));
  const isAfterFirst = (element: Element): boolean => order().indexOf(element) >= order().indexOf(headings[0]!);
  const isAlike = (element: Element | undefined): boolean => {
    const text = element && page.lineOf(element);
    if (!text || text.length > longest * LENGTH_FACTOR) return false;
    if (outlines.includes(outlineOf(text))) return true;
    if (!HEADINGS.has(element.name)) return outlines.some((outline) => outlineOf(text).startsWith(`${outline} a`));
    const isSameTag = sample.some(({ name }) => name === element.name);
    // Inside a section, a heading of another level is one of its parts.
    const isFirst = !isAfterFirst(element);
    if (figures.length > 0) return (isSameTag || isFirst) && shareOf(figures, figuresIn(text)) > SIGN_SHARE;
    return isSameTag ? outlines.length === 0 || /\d/.test(text) : isFirst && element.name > sample[0]!.name;
  };
  const isTableOfContents = (wrapper: Element): boolean => {
    const links = lookOf(extraction, wrapper).addresses;
    const targets = sample.flatMap((heading) => order().subtreeOf(heading)).map((each) => each.attribute('id'));
    return new Set(targets.filter((id) => id && links.includes(`#${id}`))).size * 2 > Math.max(sample.length, 2);
  };
  const headingIn = (wrapper: Element): Element | undefined => {
    if (!isTitled(extraction, wrapper) || isTableOfContents(wrapper)) return undefined;
    const heading = order()
      .subtreeOf(wrapper)
      .find(({ name }) => HEADINGS.has(name));
    // Deep in a box inside a section, a heading with nothing but its tag in common is that box's own.
    const isInBox = heading && ancestorsOf(heading).indexOf(wrapper) > MAX_DEPTH && isAfterFirst(heading);
    return isInBox && outlines.length + figures.length === 0 ? undefined : heading;
  };
  return siblings
    .filter((sibling) => isAlike(sibling) || isAlike(headingIn(sibling)))
    .map((element) => ({ element, signsNeeded: 0 }));
}

/** The tables right beside those that `table` matches, with the same headers and no title of their own. */
export function tableLookalikes(
  extraction: Extraction,
  { entries, siblings }: Surroundings,
  tables: readonly Element[],
): Suspect[] {
  const { page, order } = extraction;
  const isSibling = new Set(siblings);
  const hasText = (element: Element): boolean => !isSibling.has(element) || page.lineOf(element) !== '';
  const headersOf = (table: Element): string | undefined => {
    const model = tableModelOf(page, table);
    return model?.rows[0] && model.columns.map(({ header }) => header).join('\n');
  };
  const others = entries
    .flatMap((entry) => [elementBefore, elementAfter].flatMap((step) => nearest(entry, step, hasText) ?? []))
    .filter((neighbour) => isSibling.has(neighbour) && !isTitled(extraction, neighbour))
    .flatMap((neighbour) => order().subtreeOf(neighbour).find(isTable) ?? []);
  const known = new Set(others[0] ? tables.slice(0, SAMPLE).flatMap((table) => headersOf(table) ?? []) : []);
  return [...new Set(others)].flatMap((element) => (known.has(headersOf(element)!) ? { element, signsNeeded: 0 } : []));
}

/** What a sample of a list's entries has in common. */
class EntryModel {
  readonly tagNames: Set<string>;
  readonly hasText: boolean;
  private readonly looks: Look[];
  private readonly typical: Record<(typeof FEATURES)[number], string[]>;
  private readonly kinds: Set<string>;
  private readonly classStems: string[];
  private readonly shortest: number;
  private readonly longest: number;

  constructor(
    private readonly extraction: Extraction,
    private readonly sample: readonly Element[],
  ) {
    this.looks = sample.map((entry) => lookOf(extraction, entry));
    const typical = (feature: (typeof FEATURES)[number]): string[] =>
      typicalOf(this.looks.map((look) => look[feature]));
    this.typical = {
      tags: typical('tags'),
      classes: typical('classes'),
      figures: typical('figures'),
      words: typical('words'),
      links: typical('links').filter(isTellingShape),
    };
    this.tagNames = new Set(sample.map(({ name }) => name));
    this.kinds = new Set(sample.map(kindOf));
    this.classStems = typicalOf(sample.map(classWordsOf));
    this.shortest = Math.min(...this.looks.map(({ text }) => text.length));
    this.longest = Math.max(...this.looks.map(({ text }) => text.length));
    this.hasText = this.shortest > 0;
  }

  /** In how many ways the element is like the entries. */
  signsIn(element: Element, look: Look): number {
    const hasMostOf = (typical: string[], own: Set<string>): boolean => shareOf(typical, own) > SIGN_SHARE;
    const signs = FEATURES.filter((feature) => hasMostOf(this.typical[feature], look[feature]));
    // Anything large has the common tags, and a subheading often has the list's name in its class.
    const hasOtherTags =
      [...look.tags].filter((tag) => this.looks.some(({ tags }) => tags.has(tag))).length * 2 < look.tags.size;
    const hasStem = this.hasAsManyTexts(look) && hasMostOf(this.classStems, classWordsOf(element));
    const areTagsTelling =
      !hasOtherTags && (this.typical.tags.some((tag) => !COMMON_TAGS.has(tag)) || this.hasAsManyTexts(look));
    return signs.filter((feature) => feature !== 'tags' || areTagsTelling).length + Number(hasStem);
  }

  hasTypicalLink({ links }: Look): boolean {
    return this.typical.links.some((shape) => links.has(shape));
  }

  /** A lone link to another kind of page, or a sentence in another tag, with nothing of the entries in it. */
  isRemark(element: Element, look: Look): boolean {
    const isLoneLink =
      look.texts.length === 1 &&
      look.tags.has('a') &&
      this.typical.links.length > 0 &&
      this.looks.every(({ texts }) => texts.length > 1);
    const isSentence =
      look.hasBareText &&
      !this.tagNames.has(element.name) &&
      !LIST_ELEMENTS.has(parentOf(element)!.name) &&
      !this.looks.some(({ hasBareText }) => hasBareText);
    return (isLoneLink || isSentence) && !this.hasTypicalLink(look) && this.signsIn(element, look) === 0;
  }

  isOfSize({ text }: Look): boolean {
    return text.length * LENGTH_FACTOR >= this.shortest && text.length <= this.longest * LENGTH_FACTOR;
  }

  isAsLong({ text }: Look): boolean {
    return text.length >= this.shortest;
  }

  /** It may hold several entries. */
  isLarge({ texts }: Look): boolean {
    return this.looks.every((look) => texts.length >= 2 * look.texts.length && texts.length > look.texts.length + 1);
  }

  /** A highlighted entry says more than the others, but not as much as a part of the page. */
  mayBeRichEntry({ texts }: Look): boolean {
    return this.looks.some((look) => texts.length <= look.texts.length * 2 + MAX_EXTRA_TEXTS);
  }

  hasAsManyTexts({ texts }: Look): boolean {
    return this.looks.some((look) => texts.length * 2 > look.texts.length && texts.length <= look.texts.length * 2 + 1);
  }

  isUsedIn(element: Element): boolean {
    return this.extraction
      .order()
      .subtreeOf(element)
      .some(
        (inner) =>
          inner !== element && this.kinds.has(kindOf(inner)) && this.hasAsManyTexts(lookOf(this.extraction, inner)),
      );
  }

  /** It names the entries after it, or their columns. */
  isHeader(element: Element, { text, texts, tags, links, figures, hasBareText }: Look): boolean {
    if (texts.length === 1 && text.endsWith(':')) return !this.looks.some((look) => look.text.endsWith(':'));
    if (tags.has('th') && !tags.has('td')) return this.typical.tags.includes('td');
    const isBoldLine = texts.length === 1 && !hasBareText && (tags.has('b') || tags.has('strong'));
    const isBare = links.size + figures.size === 0;
    if (isBoldLine && isBare && this.looks.every((look) => look.links.size > 0 && look.figures.size > 0)) return true;
    const order = this.extraction.order();
    if (order.indexOf(element) > order.indexOf(this.sample[0]!) || /\d/.test(text) || links.size > 0) return false;
    const ownClass = element.attribute('class');
    if (ownClass !== undefined) return HEADER_CLASS.test(ownClass);
    return element.name === 'tr' && this.looks.every((look) => /\d/.test(look.text));
  }

  /** A few short links to other pages of the list, where the entries are more than that. */
  isPager(look: Look): boolean {
    return look.isPager && !this.looks.every(({ isPager }) => isPager);
  }
}

/** The kinds of element that stand beside most entries, as a `dd` does beside its `dt`. */
function companionsOf(sample: readonly Element[], hasText: (element: Element) => boolean): Set<string> {
  if (sample.length < 2) return new Set();
  const sides = [elementBefore, elementAfter].map((step) =>
    typicalOf(sample.map((entry) => new Set([nearest(entry, step, hasText) ?? []].flat().map(kindOf)))),
  );
  const own = new Set(sample.map(kindOf));
  return new Set(sides.flat().filter((kind) => !own.has(kind)));
}

/** An element's tag and classes. */
export function kindOf(element: Element): string {
  return `${element.name} ${element.attribute('class') ?? ''}`;
}

/** An element's tag and first class. Further classes and numbers often differ from entry to entry. */
export function markupOf(element: Element): string {
  const [name] = element.attribute('class')?.match(/\S+/) ?? [];
  return name ? `${element.name}.${name.replace(/\d+/g, '')}` : element.name;
}

/** `job` and `new` for `class="job--new"`. */
function classWordsOf(element: Element): Set<string> {
  return new Set(
    element
      .attribute('class')
      ?.match(/[A-Z]?[a-z]+/g)
      ?.map((word) => word.toLowerCase()),
  );
}

function lookOf({ order, page }: Extraction, element: Element): Look {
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
  const addresses = all.flatMap((each) => addressOf(each) ?? []);
  return {
    text,
    texts,
    addresses,
    hasBareText,
    isPager: isPagerOf(all, texts),
    tags: new Set(inner.map(({ name }) => (HEADINGS.has(name) ? 'h' : name))),
    classes: new Set(inner.flatMap((each) => each.attribute('class')?.match(/\S+/g) ?? [])),
    figures: figuresIn(text),
    words: new Set(text.toLowerCase().match(/\p{L}{3,}/gu)),
    links: new Set(addresses.map(linkShapeOf)),
  };
}

export function isPagerOf(elements: readonly Element[], texts: readonly string[]): boolean {
  const links = elements.filter(({ name }) => name === 'a' || name === 'button');
  if (!links[0] || texts.some(({ length }) => length > MAX_PAGER_TEXT)) return false;
  const turnsPage = (link: Element): boolean =>
    /\b(?:next|prev)\b/i.test(link.attribute('rel') ?? '') || PAGE_ADDRESS.test(link.attribute('href') ?? '');
  const hasNumberAt = (index: number, distance: number, step: number): boolean =>
    texts[index + distance] === String(Number(texts[index]) + step);
  // With marks between them it takes three numbers, as `1 : 2` may be a score.
  const startsCount = (index: number): boolean =>
    hasNumberAt(index, 1, 1) ||
    (hasNumberAt(index, 2, 1) && hasNumberAt(index, 4, 2) && !/[\p{L}\d]/u.test(texts[index + 1]! + texts[index + 3]!));
  // A row of a table may count up too.
  const countsUp =
    elements.filter(({ name }) => name === 'td').length < 2 &&
    texts.some((text, index) => /^\d+$/.test(text) && startsCount(index));
  return countsUp || links.every(turnsPage) || (texts.length > 0 && texts.every((text) => PAGER_TEXT.test(text)));
}

/** Where a link, or a custom element that stands for one, leads. */
export function addressOf(element: Element): string | undefined {
  return ((element.name === 'a' || element.name.includes('-')) && element.attribute('href')) || undefined;
}

/** Every link to a site's top level has the same shape. */
export function isTellingShape(shape: string): boolean {
  return !/^(?:https?:\/[^/]*)?\/\*$/.test(shape);
}

/** `/jobs/*` for `/jobs/12-baker?from=list`, and `/files/0/*.pdf` for `/files/2026/minutes.pdf`. */
export function linkShapeOf(href: string): string {
  const steps = href.split(/[?#]/, 1)[0]!.split('/').filter(Boolean);
  const ending = /\.\w+$/.exec(steps.pop() ?? '')?.[0] ?? '';
  return `${steps.join('/').replace(/\d+/g, '0')}/*${ending}`;
}

function figuresIn(text: string): Set<string> {
  return new Set(text.match(FIGURE)?.map((figure) => (YEAR.test(figure) ? 'date' : figure.replace(/\d+/g, '0'))));
}

/** A text with its digits and words blurred. */
function outlineOf(text: string): string {
  return text.replace(/\d+/g, '0').replace(/\p{L}+/gu, 'a');
}

/** What most of the sets have. */
export function typicalOf(sets: Set<string>[]): string[] {
  const all = [...new Set(sets.flatMap((set) => [...set]))];
  return all.filter((feature) => sets.filter((set) => set.has(feature)).length >= sets.length * TYPICAL_SHARE);
}

function shareOf(typical: string[], present: Set<string>): number {
  return typical.filter((feature) => present.has(feature)).length / Math.max(typical.length, 1);
}
