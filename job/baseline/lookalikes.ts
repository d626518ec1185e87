// Finds lookalikes: elements that a list does not match, although they resemble its records or contain its fields. They
// suggest that the list's selector misses entries.
import type { ListPlan } from '../../core/contract/plan';
import type { Extraction } from '../../core/fields/extraction';
import { readField } from '../../core/fields/fields';
import { splitFilters } from '../../core/fields/records/filters';
import {
  hrefOf,
  isDistinctiveLinkShape,
  tagAndClassesOf,
  linkShapeOf,
  tagAndFirstClassOf,
  typicalFeaturesOf,
} from '../../core/fields/records/lookalikes';
import { rowsOf } from '../../core/fields/records/rows';
import { distinctiveFields } from '../../core/fields/records/unmatched';
import { passesExcept, elementScope, type Scope } from '../../core/fields/scope';
import { isTable } from '../../core/fields/table-model';
import { ITEM_TAGS, nameSet } from '../../core/parse/element-names';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { selectAll } from '../../core/select/select';
import type { Piece } from './pieces';

export interface ListOnPage {
  extraction: Extraction;
  plan: ListPlan;
  /** For a nested list, the elements of the outer records. Otherwise empty. */
  owners: Element[];
  /** Each record's element, all its pieces of text, and the pieces that its fields read. */
  records: { element: Element; pieces: Piece[]; read: Piece[] }[];
  /** The page's pieces that no field reads and that lie outside these records. */
  unreadPieces: Piece[];
}

export interface Lookalike {
  element: Element;
  /** The element's tag and class, preceded by those of its nearest ancestors. */
  markup: string;
  /** The longest text in the element. */
  text: string;
}

/** The number of records that are sampled to learn what the list's values look like. */
const SAMPLE_SIZE = 50;
/** A form (see `formOf`) is typical if at least this fraction of the records has it. */
const TYPICAL_SHARE = 0.8;
/** The maximum number of levels between a text and the element of the entry that contains it. */
const MAX_DEPTH = 6;
/** The factor by which an entry's text may be shorter or longer than the records' texts. */
const LENGTH_FACTOR = 2.5;
/** The maximum number of ancestors in a lookalike's `markup`. */
const MAX_ANCESTORS = 3;
/** A text with more words than this is treated as prose, and its numbers are ignored. */
const MAX_WORDS = 6;
/** How distinctive each form is: plain words, a link, one number, or several numbers as in a date. */
const WEIGHTS = { words: 1, link: 2, number: 2, numbers: 3 };
/**
 * An entry next to the list must match `NEAR_SHARE` of the typical forms' total weight. An entry elsewhere must match
 * all of them, and reach `FAR_WEIGHT`.
 */
const NEAR_SHARE = 0.6;
const FAR_WEIGHT = 4;
/** An element with more descendants or more characters of source is a section of the page, not an entry. */
const MAX_ENTRY = { elements: 60, source: 10_000 };

const WORDS_FORM = 'a';
/** Elements whose links are navigation, not entries. */
const NAVIGATION_TAGS = nameSet('nav footer select');

/** Returns the unread elements whose texts have the same forms as the records' values. */
export function lookalikesOf({ extraction, owners, records, unreadPieces }: ListOnPage): Lookalike[] {
  const sample = records.slice(0, SAMPLE_SIZE);
  const typical = typicalForms(sample.map(({ read }) => read.map(formOf)));
  if (typical.length === 0) return [];
  const total = typical.reduce((sum, form) => sum + weightOf(form), 0);
  const shortest = Math.min(...sample.map(({ read }) => lengthOf(read))) / LENGTH_FACTOR;
  const longest = Math.max(...sample.map(({ pieces }) => lengthOf(pieces))) * LENGTH_FACTOR;
  const holders = new Set([...owners, ...[...owners, ...records.map(({ element }) => element)].flatMap(ancestorsOf)]);
  const nearHolders = new Set([...owners, ...records.flatMap(({ element }) => ancestorsOf(element).slice(0, 2))]);
  // If the records share a kind of link that no field reads, that link adds weight. An entry is not required to have
  // it.
  const shapesIn = (element: Element): string[] => addressesIn(extraction, element).map(linkShapeOf);
  const unreadShapes = typical.some(isLink)
    ? []
    : typicalFeaturesOf(sample.map(({ element }) => new Set(shapesIn(element)))).filter(isDistinctiveLinkShape);
  const recordMarkup = new Set(records.map(({ element }) => parentAndKindOf(element)));
  const recordTexts = new Set(records.flatMap(({ pieces }) => pieces.map(({ text }) => text)));
  const recordTag = records[0]!.element.name;

  const found: Lookalike[] = [];
  for (const [element, pieces] of unreadElements(unreadPieces, holders)) {
    if (lengthOf(pieces) < shortest || lengthOf(pieces) > longest) continue;
    const matched = matchedWeights(typical, pieces.map(formOf));
    const weight = matched.reduce((sum, each) => sum + each, 0);
    if (weight < total * NEAR_SHARE) continue;
    const selfAndAncestors = [element, ...ancestorsOf(element)];
    const holderIndex = selfAndAncestors.findIndex((each) => holders.has(each));
    const isDistinctive = matched.length > 1 || weight >= WEIGHTS.numbers || element.name === recordTag;
    const linkWeight = (): number => (shapesIn(element).some((each) => unreadShapes.includes(each)) ? WEIGHTS.link : 0);
    const isLookalike = nearHolders.has(selfAndAncestors[holderIndex]!)
      ? isDistinctive
      : weight === total && weight + linkWeight() >= FAR_WEIGHT;
    // An element with the same markup and parent as a record was excluded by the selector on purpose.
    if (!isLookalike || selfAndAncestors.slice(0, holderIndex).some((each) => recordMarkup.has(parentAndKindOf(each))))
      continue;
    // Texts that a record also has are ignored, so that a teaser for a record is not reported.
    const newPieces = pieces.filter(({ text }) => !recordTexts.has(text));
    found.push(...lookalikeOf(element, newPieces));
  }
  return innermost(found);
}

/**
 * For an empty list, which has no record to compare with, returns the elements in which the list's fields can be read.
 * `whole` entries have all the fields, and at least two. `partial` entries have at least half of them.
 */
export function readableEntries({
  extraction,
  plan,
  owners,
  unreadPieces,
}: ListOnPage): Record<'whole' | 'partial', Lookalike[]> {
  const { source, fields, isNested } = plan;
  const isOwner = new Set(owners);
  const elements = unreadElements(unreadPieces, isOwner);
  const areas = plan.within && new Set(selectAll(extraction.page.document, plan.within.value, plan.within.rule));
  const isInReach = ({ own: [element], range }: Scope): boolean => {
    if (!elements.has(element!) || extraction.order().sizeOf(element!) > MAX_ENTRY.elements) return false;
    const selfAndAncestors = [element!, ...ancestorsOf(element!)];
    if (areas?.size && !selfAndAncestors.some((each) => areas.has(each))) return false;
    const isInPlace = isNested
      ? selfAndAncestors.some((each) => isOwner.has(each))
      : !selfAndAncestors.some(isNavigation);
    return isInPlace && range.end - range.start <= MAX_ENTRY.source;
  };
  const all =
    source.kind === 'table'
      ? extraction.page.document.elements
          .filter(isTable)
          .flatMap((table) => rowsOf(extraction, table, source.selector, source.headerRows).found)
      : [...elements.keys()].map((element) => elementScope(element));
  const inReach = all.filter(isInReach);
  const kept = passesExcept(extraction, 'except' in source ? source.except : [], inReach);
  const scopes = inReach.filter((_, index) => kept[index]);
  const columns = distinctiveFields(fields).map((field) => readField(extraction, field, scopes));
  const entriesWithFields = (needed: number): Lookalike[] =>
    innermost(
      scopes.flatMap(({ own: [element] }, index) => {
        const found = columns.filter((traces) => traces[index]!.state === 'ok').length;
        const isEntry = found >= needed && (found > 0 || ITEM_TAGS.has(element!.name));
        return isEntry ? lookalikeOf(element!, elements.get(element!)!) : [];
      }),
    );
  return { whole: entriesWithFields(Math.max(columns.length, 2)), partial: entriesWithFields(columns.length / 2) };
}

/**
 * Returns the elements beside the records that the selector's `href` filter excludes, labelled with the shape of their
 * link. If a site changes its URL format, such a filter silently drops real records.
 */
export function excludedByHrefFilter({ extraction, plan: { source }, records, unreadPieces }: ListOnPage): Lookalike[] {
  if (source.kind !== 'each') return [];
  const { markup, filters } = splitFilters(source.selector.value);
  if (!filters.flat().some(({ attribute }) => attribute === 'href')) return [];
  const placeOf = (element: Element): string =>
    [element, ...ancestorsOf(element).slice(0, 2)].map(tagAndFirstClassOf).join() + ancestorsOf(element).length;
  const places = new Set(records.map(({ element }) => placeOf(element)));
  const elements = unreadElements(unreadPieces, new Set(records.flatMap(({ element }) => ancestorsOf(element))));
  return selectAll(extraction.page.document, markup!, source.selector.rule).flatMap((element) => {
    const [address] = elements.has(element) && places.has(placeOf(element)) ? addressesIn(extraction, element) : [];
    if (!address) return [];
    // Keep only the first path segment, because deeper segments may contain a title or a secret.
    const shape = linkShapeOf(address).replace(/^((?:https?:\/[^/]*\/)?[^/]*)\/.*\//, '$1/');
    const found = lookalikeOf(element, elements.get(element)!);
    return found.map((each) => ({ ...each, markup: `${each.markup} with a link such as ${shape}` }));
  });
}

/** Describes an element as a lookalike. Returns an empty array if the element has no text. */
function lookalikeOf(element: Element, pieces: readonly Piece[]): Lookalike[] {
  const texts = pieces.filter(({ kind }) => kind === 'text').map(({ text }) => text);
  if (texts.length === 0) return [];
  // A path such as `ul > li` matches too much, so start at the nearest ancestor that has a class.
  const around = ancestorsOf(element).slice(0, MAX_ANCESTORS);
  const start = around.findIndex((each) => each.attribute('class'));
  const path = [element, ...around.slice(0, start < 0 ? undefined : start + 1)].toReversed();
  const text = texts.reduce((a, b) => (b.length > a.length ? b : a));
  return [{ element, markup: path.map(tagAndFirstClassOf).join(' > '), text }];
}

function innermost(found: readonly Lookalike[]): Lookalike[] {
  const wrappers = new Set(found.flatMap(({ element }) => ancestorsOf(element)));
  return found.filter(({ element }) => !wrappers.has(element));
}

function addressesIn({ order }: Extraction, element: Element): string[] {
  return order()
    .subtreeOf(element)
    .flatMap((each) => hrefOf(each) ?? []);
}

/** A `header` counts only directly under `body`, because an entry may have its own header. */
function isNavigation(element: Element): boolean {
  return NAVIGATION_TAGS.has(element.name) || (element.name === 'header' && parentOf(element)?.name === 'body');
}

function isLink(form: string): boolean {
  return form.startsWith('//');
}

/** Maps each element that contains unread pieces, and no record, to those pieces. */
function unreadElements(unreadPieces: readonly Piece[], holders: ReadonlySet<Element>): Map<Element, Piece[]> {
  const elements = new Map<Element, Piece[]>();
  for (const piece of unreadPieces) {
    let { element } = piece;
    for (let depth = 0; element && depth < MAX_DEPTH && !holders.has(element); depth++) {
      if (!elements.has(element)) elements.set(element, []);
      elements.get(element)!.push(piece);
      element = parentOf(element);
    }
  }
  return elements;
}

/**
 * Reduces a text to its form: `26-101` and `27-5` both become `9-9`, and any words become `a`. A link's form is its
 * host, its first path segment and the names of its parameters.
 */
function formOf({ text, kind }: Piece): string {
  if (kind === 'link') {
    const { host, pathname, searchParams } = new URL(text);
    const folder = /^\/[^/]*\//.exec(pathname)?.[0] ?? '/';
    return `//${host}${folder}${[...searchParams.keys()].join()}`.replace(/\d+/g, '9');
  }
  if (text.split(' ', MAX_WORDS + 1).length > MAX_WORDS) return WORDS_FORM;
  return text
    .replace(/\p{Nd}+/gu, '9')
    .replace(/[^9]+/g, (run) =>
      /\p{L}/u.test(run) ? WORDS_FORM + (/\p{Sc}$/u.exec(run)?.[0] ?? '') : run.replaceAll(' ', ''),
    );
}

function weightOf(form: string): number {
  if (isLink(form)) return WEIGHTS.link;
  const numbers = form.split('9').length - 1;
  return numbers > 1 ? WEIGHTS.numbers : numbers === 1 ? WEIGHTS.number : WEIGHTS.words;
}

/** Returns the forms that most records have, most distinctive first. A form that they have twice is listed twice. */
function typicalForms(records: readonly string[][]): string[] {
  const counts = new Map<string, { form: string; records: number }>();
  for (const forms of records) {
    const times = new Map<string, number>();
    for (const form of forms) {
      times.set(form, (times.get(form) ?? 0) + 1);
      const key = `${times.get(form)} ${form}`;
      counts.set(key, { form, records: (counts.get(key)?.records ?? 0) + 1 });
    }
  }
  return [...counts.values()]
    .filter((count) => count.records >= records.length * TYPICAL_SHARE)
    .map(({ form }) => form)
    .toSorted((a, b) => weightOf(b) - weightOf(a));
}

/**
 * Returns the weight of each typical form that occurs in `forms`. Two different forms that both contain words match
 * with the weight of plain words.
 */
function matchedWeights(typical: readonly string[], forms: string[]): number[] {
  const hasWords = (form: string): boolean => !isLink(form) && form.includes(WORDS_FORM);
  // New markup may put all of a record's values into one text.
  if (forms.length === 1 && typical.length > 1 && typical.every((form) => forms[0]!.includes(form)))
    return weightOf(typical[0]!) === WEIGHTS.numbers ? typical.map(weightOf) : [];
  const take = (fits: (form: string) => boolean): boolean => {
    const index = forms.findIndex(fits);
    return index >= 0 && forms.splice(index, 1).length > 0;
  };
  // New markup may put a label before a price.
  const exact = typical.map((wanted) =>
    take((form) => form === wanted || (/^\p{Sc}/u.test(wanted) && form === WORDS_FORM + wanted)),
  );
  return typical.flatMap((wanted, index) => {
    if (exact[index]) return weightOf(wanted);
    return hasWords(wanted) && take(hasWords) ? WEIGHTS.words : [];
  });
}

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { kind, text }) => sum + (kind === 'text' ? text.length : 0), 0);
}

function parentAndKindOf(element: Element): string {
  return `${parentOf(element)?.serial} ${tagAndClassesOf(element)}`;
}
