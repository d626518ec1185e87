// Knowing values on another page, where their content may be new: by their form, words, count, names and labels.
import { isTable } from '../../core/fields/table-model';
import { ancestorsOf, childrenOf, type Element } from '../../core/parse/tree';
import { overlap, partition, sampleOf, sumOf } from '../collections';
import { lineageOf } from '../elements';
import { stemsOf } from '../infer/markup-names';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { columnHolding, headedTable } from '../infer/tables';
import { labelBefore } from '../infer/value-fields';

/** The values of one field on one page. Those read from JSON have no elements. */
export interface PageValues {
  index: PageIndex;
  texts: readonly string[];
  elements: readonly Element[];
  /** They lie in records, one or a few in each. */
  isInRecords: boolean;
}

/** Each from 0 to 1. */
export interface Likeness {
  /** They are the old values. */
  same: number;
  /** Lengths, digits and signs. */
  form: number;
  words: number;
  /** The page's markup calls them what it called the old ones, or what the contract does. */
  names: number;
  /** The same label, column or heading stands before them. */
  label: number;
  /** They have the old tag, and few other elements do. */
  tag: number;
  /** The page's title names the value, as it did the old one. */
  title: number;
  count: number;
  /** The old page had these texts too, and they were not the values. */
  stale: number;
}

/** Says how like the old values some new ones are. */
export type Compare = (now: PageValues) => Likeness;

const WEIGHTS: Likeness = { same: 4, form: 3, words: 2, names: 3, label: 2, tag: 3, title: 3, count: 0.5, stale: -4 };
/** Stems that say what sort of box something is, and are on every page. */
const MARKUP_WORD =
  /^(?:list|item|row|col|column|box|block|wrap|wrappe|contai|conten|inner|outer|main|body|text|link|sectio|group|field|entry|post|left|right|flex|grid)$/;
const MAX_COMPARED = 300;
const SAMPLE_SIZE = 30;
const MAX_TEXT_LENGTH = 300;
/** How many texts may stand between a heading and its list. */
const LEAD_TEXT_NODES = 8;

export function scoreOf(likeness: Likeness): number {
  return (Object.keys(WEIGHTS) as (keyof Likeness)[]).reduce((sum, key) => sum + WEIGHTS[key] * likeness[key], 0);
}

/** Gives the function that compares other values with these. `known` are more texts that the field has given. */
export function likenessTo(old: PageValues, name: string, known: readonly string[] = []): Compare {
  const oldLetters = new Set(old.texts.map(lettersOf));
  const allLetters = new Set([...oldLetters, ...known.map(lettersOf)]);
  const [oldForm, oldWords] = [formOf(old.texts), wordsIn([...old.texts, ...known], 200)];
  const oldNames = new Map([...nameSharesOf(old), ...stemsOf(name).map((stem) => [stem, 1] as const)]);
  const oldTags = new Set(wrappersOf(old).map((element) => element.name));
  const oldLabel = old.elements[0] && labelOf(old);
  const oldLead = old.elements[0] && !old.isInRecords ? leadOf(old) : [];
  const oldPage = textsOfPage(old.index);
  const [wasInTitle, oldTitle] = [isInTitle(old), old.index.titleLetters()];
  return (now) => {
    const letters = now.texts.slice(0, MAX_COMPARED).map(lettersOf);
    const isTitle = wasInTitle && isInTitle(now);
    const shared = new Set(letters.filter((each) => allLetters.has(each)));
    const sharedCount = Math.min(letters.filter((each) => shared.has(each)).length, old.texts.length + known.length);
    // A short value is on many pages by chance.
    const weight = Math.min(1, 0.3 + [...shared].join('').length / 8);
    const words = [...wordsIn(now.texts, SAMPLE_SIZE)];
    const names = [...nameSharesOf(now, oldNames)].map(
      ([stem, share]) => share * (oldNames.get(stem) ?? 0) * (MARKUP_WORD.test(stem) ? 0.4 : 1),
    );
    return {
      same:
        weight *
        Math.sqrt(Math.min(1, (2 * sharedCount) / (Math.min(old.texts.length, MAX_COMPARED) + letters.length))),
      form: formLikeness(oldForm, formOf(now.texts)),
      words: Math.min(1, (2 * words.filter((word) => oldWords.has(word)).length) / (words.length + 2)),
      names: Math.min(1, Math.max(0, ...names) + names.reduce((sum, share) => sum + share, 0) / 10),
      label: now.elements[0] ? labelLikeness(now, name, oldLabel, oldLead) : 0,
      tag: Math.max(
        0,
        ...wrappersOf(now).map(({ name: tag }) =>
          oldTags.has(tag) ? 0.25 + 0.75 * shareOfTag(old, tag) * shareOfTag(now, tag) : 0,
        ),
      ),
      title: Number(isTitle),
      count: now.isInRecords
        ? 1
        : Math.sqrt(Math.min(old.texts.length, now.texts.length) / Math.max(old.texts.length, now.texts.length)),
      // A page's new subject may have been a link on the old page.
      stale:
        isTitle && !oldTitle.includes(letters[0]!)
          ? 0
          : letters.filter((each) => !allLetters.has(each) && each.length > 3 && oldPage.has(each)).length /
            letters.length,
    };
  };
}

/** Not just a word of it. */
function isInTitle({ index, texts }: PageValues): boolean {
  const [title, letters] = [index.titleLetters(), lettersOf(texts[0]!)];
  return (
    texts.length === 1 && title.includes(letters) && (title.startsWith(letters) ? 8 : 3) * letters.length > title.length
  );
}

const tagCounts = new WeakMap<PageIndex, Map<string, number>>();

function shareOfTag({ index, elements }: PageValues, tag: string): number {
  if (!tagCounts.has(index))
    tagCounts.set(
      index,
      new Map(partition(index.elements, ({ name }) => name).map((same) => [same[0]!.name, same.length])),
    );
  return Math.sqrt(Math.min(1, elements.length / (tagCounts.get(index)!.get(tag) ?? 1)));
}

function wrappersOf({ index, elements: [first] }: PageValues): Element[] {
  return first ? index.wrappersOf(first) : [];
}

function wordsIn(texts: readonly string[], size: number): Set<string> {
  return new Set(
    sampleOf(texts, size).flatMap(
      (text) =>
        text
          .slice(0, MAX_TEXT_LENGTH)
          .toLowerCase()
          .match(/\p{L}+/gu) ?? [],
    ),
  );
}

interface Form {
  /** Means over the texts. */
  traits: number[];
  /** Pairs of signs, with digits and letters blurred, and how often each occurs. */
  pairs: Map<string, number>;
}

function formOf(all: readonly string[]): Form {
  const texts = sampleOf(all, SAMPLE_SIZE).map((text) => text.slice(0, MAX_TEXT_LENGTH).normalize('NFKC'));
  const pairs = new Map<string, number>();
  const rows = texts.map((text) => {
    const blurred = `^${text
      .replace(/\p{L}+/gu, 'a')
      .replace(/\p{Nd}+/gu, '9')
      .replace(/\s+/g, ' ')}$`;
    for (let at = 1; at < blurred.length; at++)
      pairs.set(blurred.slice(at - 1, at + 1), (pairs.get(blurred.slice(at - 1, at + 1)) ?? 0) + 1);
    const digits = text.match(/\p{Nd}/gu)?.length ?? 0;
    return [
      Math.log(text.length + 4) * 0.5,
      (1.5 * digits) / (text.length + 1),
      Number(digits > 0) / 2,
      Number(blurred[1] === '9') / 2,
      Number(/\p{Sc}/u.test(text)) / 2,
      Number(/[.!?]$/.test(text)) / 3,
      Number(text.includes('\n')) / 3,
    ];
  });
  const traits = rows[0]!.map((_, at) => sumOf(rows, (row) => row[at]!) / rows.length);
  // Values that all repeat one text, such as a row of buttons, are another thing than values that differ.
  const variety = all.length > 2 ? new Set(texts).size / texts.length : 1;
  return { traits: [...traits, variety], pairs };
}

function formLikeness(a: Form, b: Form): number {
  const distance = a.traits.reduce((sum, trait, at) => sum + Math.abs(trait - b.traits[at]!), 0);
  const totalOf = ({ pairs }: Form): number => [...pairs.values()].reduce((sum, count) => sum + count, 0);
  const shared = [...a.pairs].reduce((sum, [pair, count]) => sum + Math.sqrt(count * (b.pairs.get(pair) ?? 0)), 0);
  return 0.6 * Math.exp(-distance) + (0.4 * shared) / Math.sqrt(totalOf(a) * totalOf(b));
}

const stemsOfElements = new WeakMap<Element, string[]>();

function stemsOfElement(element: Element): string[] {
  if (!stemsOfElements.has(element)) {
    const names = element.tag.attrs.filter(({ name }) =>
      /^(?:id|class|itemprop|property|rel|headers|data-(?:test-?id|label|name))$/.test(name),
    );
    stemsOfElements.set(element, [...new Set(names.flatMap(({ value }) => stemsOf(value.slice(0, 500))))]);
  }
  return stemsOfElements.get(element)!;
}

const coverages = new WeakMap<PageIndex, Map<string, number>>();

/** For each word of the page's names, how many letters lie in the elements that it names. */
function coverageOf(index: PageIndex): Map<string, number> {
  if (coverages.has(index)) return coverages.get(index)!;
  const [coverage, ends] = [new Map<string, number>(), new Map<string, number>()];
  for (const element of index.elements) {
    for (const stem of stemsOfElement(element)) {
      if (index.placeOf(element) < (ends.get(stem) ?? 0)) continue;
      coverage.set(stem, (coverage.get(stem) ?? 0) + index.sizeOf(element));
      ends.set(stem, index.page.document.orderOf(element).end);
    }
  }
  return coverages.set(index, coverage).get(index)!;
}

/** The words of the names on and around the values. One counts for more the less else the page gives it to. */
function nameSharesOf({ index, elements }: PageValues, wanted?: ReadonlyMap<string, number>): Map<string, number> {
  const [first, last] = [elements[0], elements.at(-1)];
  if (!first || !last) return new Map();
  const size = sumOf(elements, (element) => Math.max(1, index.sizeOf(element)));
  const stemsAround = (element: Element): string[] =>
    [...childrenOf(element).slice(0, 3), element, ...ancestorsOf(element).slice(0, 8)].flatMap(stemsOfElement);
  const around = first === last ? undefined : new Set(stemsAround(last));
  const coverage = coverageOf(index);
  return new Map(
    stemsAround(first)
      .filter((stem) => wanted?.has(stem) !== false && around?.has(stem) !== false)
      .map((stem) => [stem, Math.min(1, size / (coverage.get(stem) || 1)) ** 0.25]),
  );
}

const pageTexts = new WeakMap<PageIndex, Set<string>>();

/** The letters of each of a page's texts and addresses. */
export function textsOfPage(index: PageIndex): Set<string> {
  if (!pageTexts.has(index)) {
    const elements = index.elements.filter((element) => index.sizeOf(element) <= MAX_TEXT_LENGTH);
    const addresses = elements.map((element) => lettersOf(element.attribute('href') ?? element.attribute('src') ?? ''));
    pageTexts.set(
      index,
      new Set([...[...index.textNodes, ...elements].map((part) => index.lettersIn(part)), ...addresses]),
    );
  }
  return pageTexts.get(index)!;
}

const tables = new WeakMap<Element, ReturnType<typeof headedTable>>();

/** The header of their column, or the label that stands before each of them. */
export function labelOf({ index, elements, isInRecords }: PageValues): string | undefined {
  const lineage = lineageOf(elements[0]!);
  const holder = isInRecords ? lineage.find(isTable) : undefined;
  if (holder && !tables.has(holder)) tables.set(holder, headedTable(index, holder));
  const row = holder && tables.get(holder)?.table.rows.find(({ element }) => lineage.includes(element));
  const column = row && columnHolding(row, elements[0]!);
  if (column) return column.header;
  const [first, ...others] = (isInRecords ? elements.slice(0, 3) : elements.slice(0, 1)).map((element) =>
    labelBefore(index, { element, text: '' }),
  );
  const isLabel = others.every(({ text }) => text === first!.text) && (first!.isMarked || others.length > 0);
  return isLabel && first!.text.length <= 60 ? first!.text : undefined;
}

/** The letters of the heading that the values stand under, and of the texts before them, the nearest first. */
function leadOf({ index, elements: [first] }: PageValues): string[] {
  const heading = index.headingBefore(first!);
  return [
    heading ? index.lettersIn(heading) : '',
    ...index.textNodesBeside(first!, -1, LEAD_TEXT_NODES).map((textNode) => index.lettersIn(textNode)),
  ];
}

function labelLikeness(
  now: PageValues,
  name: string,
  oldLabel: string | undefined,
  [oldHeading, oldNeighbour]: readonly string[],
): number {
  const label = labelOf(now);
  if (oldLabel && label && lettersOf(label) === lettersOf(oldLabel)) return 1;
  const [heading, ...before] = now.isInRecords ? [] : leadOf(now);
  const nearnessOf = (letters: string | undefined): number => {
    const distance = letters && letters.length > 2 ? before.indexOf(letters) : -1;
    return distance < 0 ? 0 : 1 - distance / LEAD_TEXT_NODES / 2;
  };
  const ownName = lettersOf(name).replace(/s$/, '');
  const stems = new Set(stemsOf(label ?? ''));
  return Math.max(
    nearnessOf(oldLabel && lettersOf(oldLabel)),
    0.9 * Math.max(nearnessOf(oldHeading), nearnessOf(oldNeighbour)),
    0.8 *
      nearnessOf(before.find((letters) => ownName.length > 3 && letters.startsWith(ownName) && letters.length < 30)),
    heading && (heading === oldHeading || (ownName.length > 3 && heading.startsWith(ownName))) ? 0.5 : 0,
    stems.size > 0
      ? Math.sqrt(Math.max(overlap(stems, new Set(stemsOf(oldLabel ?? ''))), overlap(stems, new Set(stemsOf(name))))) *
          0.8
      : 0,
  );
}
