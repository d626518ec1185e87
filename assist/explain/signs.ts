// Recognises a field's values on another page, where their content may be new. The evidence, called signs, includes the
// values' format, words, count, names and labels.
import { jaccardIndex, sampleOf, sumOf } from '../../core/collections';
import { isTable } from '../../core/fields/table-model';
import { type Element, parentOf } from '../../core/parse/tree';
import { lineageOf } from '../elements';
import { markupFeaturesOf, nearLineageOf } from '../infer/likeness';
import { stemsOf } from '../infer/markup-names';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { columnContaining, tableWithHeaders } from '../infer/tables';
import { labelBefore } from '../infer/labels';
import { COUNT, FORM_WEIGHT, LETTERS, SIGN_WEIGHT, STRENGTH, THRESHOLD, MAX_TITLE_RATIO } from './weights';

/** The values of one field on one page. Values that are read from JSON have no elements. */
export interface PageValues {
  index: PageIndex;
  texts: readonly string[];
  elements: readonly Element[];
  /** True if the values are inside records, with one or a few in each record. */
  isInRecords: boolean;
}

/** The evidence that some new values correspond to the old values. Each sign ranges from 0 to 1. */
export interface Signs {
  /** The values are the same as the old values. */
  same: number;
  /** The values have a similar format: length, digits and punctuation. */
  form: number;
  words: number;
  /** The markup's names for the values resemble the old names or the field's name. */
  names: number;
  /** The same label, column header or heading precedes the values. */
  label: number;
  /** The values have the old tag, and few other elements do. */
  tag: number;
  /** The page's title contains the value, as the old title contained the old value. */
  title: number;
  count: number;
  /** The values' share of the page's text, capped at the old values' share. An article makes up much of its page. */
  bulk: number;
  /** Unlike the old values, the values start with a link or are next to one, as teasers are. */
  linked: number;
  /** The old page also had these texts, and they were not the field's values. */
  stale: number;
}

/** Measures how closely some new values resemble the old values. */
export type ValueComparer = (now: PageValues) => Signs;

/** Word stems that only describe a kind of box, and occur on every page. */
const GENERIC_STEM =
  /^(?:list|item|row|col|column|box|block|wrap|wrappe|contai|conten|inner|outer|main|body|text|link|sectio|group|field|entry|post|left|right|flex|grid)$/;
const MAX_COMPARED = 300;
const SAMPLE_SIZE = 30;
/** The most ancestor levels between a text and its link. */
const LINK_LEVELS = 4;
/** The most text nodes between a heading and its list. */
const LEAD_TEXT_NODES = 8;
/** The number of text nodes on each side of a value that count as next to the value. */
const ADJACENT_TEXT_NODES = 2;
/** The first and last item of any list may be next to a link. */
const LINKED_BY_CHANCE = 2;

export function scoreOf(signs: Signs): number {
  return (Object.keys(SIGN_WEIGHT) as (keyof Signs)[]).reduce((sum, key) => sum + SIGN_WEIGHT[key] * signs[key], 0);
}

/** Returns a function that compares other values with `old`. `known` are further texts that the field has produced. */
export function comparerFor(old: PageValues, name: string, known: readonly string[] = []): ValueComparer {
  const oldLetters = new Set(old.texts.map(lettersOf));
  const allLetters = new Set([...oldLetters, ...known.map(lettersOf)]);
  const [oldForm, oldWords] = [textFormatOf(old.texts), wordsIn([...old.texts, ...known], COUNT.examined)];
  const oldMarks = markupFeaturesOf(old.index, old.elements);
  for (const stem of stemsOf(name)) oldMarks.stems.set(stem, 1);
  const isList = !old.isInRecords && old.elements.length > 1;
  const [oldBulk, oldLinked] = [isList ? shareOfPageText(old) : 0, isList ? linkedShareOf(old) : 1];
  const oldLabel = old.elements[0] && labelOf(old);
  const oldLead = old.elements[0] && !old.isInRecords ? precedingLettersOf(old) : [];
  const oldPage = textsOfPage(old.index);
  const [wasInTitle, oldTitle] = [isInTitle(old), old.index.titleLetters()];
  return (now) => {
    const letters = now.texts.slice(0, MAX_COMPARED).map(lettersOf);
    const isTitle = wasInTitle && isInTitle(now);
    const shared = new Set(letters.filter((each) => allLetters.has(each)));
    const sharedCount = Math.min(letters.filter((each) => shared.has(each)).length, old.texts.length + known.length);
    const { least, lettersForFull } = STRENGTH.shortValue;
    const weight = Math.min(1, least + [...shared].join('').length / lettersForFull);
    const words = [...wordsIn(now.texts, SAMPLE_SIZE)];
    const marks = markupFeaturesOf(now.index, now.elements);
    const names = [...marks.stems].map(([stem, share]) => {
      const strength = Math.sqrt(Math.sqrt(share * (oldMarks.stems.get(stem) ?? 0)));
      return GENERIC_STEM.test(stem) ? STRENGTH.boxWord * strength : strength;
    });
    const tags = [...marks.tags].flatMap(([tag, share]) =>
      oldMarks.tags.has(tag) ? share * oldMarks.tags.get(tag)! : [],
    );
    const counts = [old.texts.length, now.texts.length];
    const stale = letters.filter(
      (each) => !allLetters.has(each) && each.length >= LETTERS.minText && oldPage.has(each),
    );
    const comparedCount = Math.min(old.texts.length, MAX_COMPARED) + letters.length;
    return {
      same: weight * Math.sqrt(Math.min(1, (2 * sharedCount) / comparedCount)),
      form: formatSimilarity(oldForm, textFormatOf(now.texts)),
      words: Math.min(1, (2 * words.filter((word) => oldWords.has(word)).length) / (words.length + 2)),
      names: Math.min(1, Math.max(0, ...names) + STRENGTH.furtherName * sumOf(names, Number)),
      label: now.elements[0] ? labelSign(now, name, oldLabel, oldLead) : 0,
      tag: tags.length > 0 ? STRENGTH.commonTag + (1 - STRENGTH.commonTag) * Math.sqrt(Math.max(...tags)) : 0,
      title: Number(isTitle),
      count: now.isInRecords ? 1 : Math.sqrt(Math.min(...counts) / Math.max(...counts)),
      bulk: Math.min(oldBulk, shareOfPageText(now)),
      linked: oldLinked < 1 ? Math.max(0, linkedShareOf(now) - oldLinked) : 0,
      // The new page's subject may have appeared as a link on the old page, which does not make it stale.
      stale: isTitle && !oldTitle.includes(letters[0]!) ? 0 : stale.length / letters.length,
    };
  };
}

/** True if the value is a large part of the page's title. */
function isInTitle({ index, texts }: PageValues): boolean {
  const [title, letters] = [index.titleLetters(), lettersOf(texts[0]!)];
  const maxLength = (title.startsWith(letters) ? MAX_TITLE_RATIO.start : MAX_TITLE_RATIO.middle) * letters.length;
  return texts.length === 1 && title.includes(letters) && title.length < maxLength;
}

function shareOfPageText({ index, elements }: PageValues): number {
  return index.sizeOfAll(elements) / Math.max(1, index.letters.length);
}

/**
 * Returns the share of values that start with a link or are next to one. A link inside another value does not count.
 */
function linkedShareOf({ index, elements }: PageValues): number {
  const own = new Set(elements);
  const isInOtherLink = (element: Element): boolean => {
    const lineage = nearLineageOf(element, LINK_LEVELS);
    return lineage.some(isLink) && !lineage.some((outer) => own.has(outer));
  };
  const isLinked = (element: Element): boolean => {
    const [first] = index.textNodesIn(element);
    if (first && nearLineageOf(parentOf(first.node)!, LINK_LEVELS).some(isLink)) return true;
    const beside = [
      ...index.textNodesBeside(element, -1, ADJACENT_TEXT_NODES),
      ...index.textNodesBeside(element, 1, ADJACENT_TEXT_NODES),
    ];
    return beside.some(({ node }) => isInOtherLink(parentOf(node)!));
  };
  const sample = sampleOf(elements, SAMPLE_SIZE);
  return Math.max(0, sample.filter(isLinked).length - LINKED_BY_CHANCE) / Math.max(1, sample.length - LINKED_BY_CHANCE);
}

/** True if the element links to another page and is not part of a sentence. */
function isLink(element: Element): boolean {
  const isInSentence = [element.previous, element.next].some((node) => node?.kind === 'text' && lettersOf(node.value));
  return element.name === 'a' && !(element.attribute('href') ?? '#').startsWith('#') && !isInSentence;
}

/** True if many texts are duplicates. Pages often repeat a list: for small and large screens, or once in each tab. */
export function hasManyDuplicates(texts: readonly string[]): boolean {
  return texts.length >= COUNT.list && new Set(texts).size < THRESHOLD.distinct * texts.length;
}

/** True if a visitor can see each value on the page as a complete text. */
export function areVisibleOnPage({ index, texts, elements: [first] }: PageValues): boolean {
  if (first && first.name !== 'meta') return first.name !== 'title';
  const isShown = (letters: string): boolean =>
    letters.length > LETTERS.maxLine ? index.letters.includes(letters) : textsOfPage(index).has(letters);
  return texts.slice(0, MAX_COMPARED).map(lettersOf).every(isShown);
}

function wordsIn(texts: readonly string[], size: number): Set<string> {
  const starts = sampleOf(texts, size).map((text) => text.slice(0, LETTERS.maxLine));
  return new Set(
    starts
      .join(' ')
      .toLowerCase()
      .match(/\p{L}+/gu),
  );
}

interface TextFormat {
  /** Measures such as length and share of digits, averaged over the texts. */
  traits: number[];
  /** Counts of adjacent character pairs, after each word is replaced by `a` and each number by `9`. */
  pairs: Map<string, number>;
}

function textFormatOf(all: readonly string[]): TextFormat {
  const sample = sampleOf(all, SAMPLE_SIZE);
  const texts = sample.map((text) => text.slice(0, LETTERS.maxLine).normalize('NFKC'));
  const pairs = new Map<string, number>();
  const rows = texts.map((text, row) => {
    const marks = text.replace(/\p{L}+/gu, 'a').replace(/\p{Nd}+/gu, '9');
    const blurred = `^${marks.replace(/\s+/g, ' ')}$`;
    for (let at = 1; at < blurred.length; at++)
      pairs.set(blurred.slice(at - 1, at + 1), (pairs.get(blurred.slice(at - 1, at + 1)) ?? 0) + 1);
    const digits = text.match(/\p{Nd}/gu)?.length ?? 0;
    return [
      FORM_WEIGHT.logLength * Math.log(sample[row]!.length + LETTERS.minText),
      (FORM_WEIGHT.digitShare * digits) / (text.length + 1),
      FORM_WEIGHT.hasDigit * Number(digits > 0),
      FORM_WEIGHT.startsWithDigit * Number(blurred[1] === '9'),
      FORM_WEIGHT.currency * Number(/\p{Sc}/u.test(text)),
      FORM_WEIGHT.sentence * Number(/[.!?]$/.test(text)),
      FORM_WEIGHT.lines * Number(text.includes('\n')),
    ];
  });
  const traits = rows[0]!.map((_, at) => sumOf(rows, (row) => row[at]!) / rows.length);
  // Variety distinguishes real values from one repeated text, such as a row of buttons.
  const variety = all.length >= COUNT.list ? new Set(texts).size / texts.length : 1;
  return { traits: [...traits, variety], pairs };
}

function formatSimilarity(a: TextFormat, b: TextFormat): number {
  const distance = a.traits.reduce((sum, trait, at) => sum + Math.abs(trait - b.traits[at]!), 0);
  const totalOf = ({ pairs }: TextFormat): number => sumOf([...pairs.values()], Number);
  const shared = sumOf([...a.pairs], ([pair, count]) => Math.sqrt(count * (b.pairs.get(pair) ?? 0)));
  const likeness = shared / Math.sqrt(totalOf(a) * totalOf(b));
  return STRENGTH.measures * Math.exp(-distance) + (1 - STRENGTH.measures) * likeness;
}

const pageTexts = new WeakMap<PageIndex, Set<string>>();

/** Returns the letters of each text and URL on the page. */
export function textsOfPage(index: PageIndex): Set<string> {
  if (!pageTexts.has(index)) {
    const elements = index.elements.filter((element) => index.sizeOf(element) <= LETTERS.maxLine);
    const addresses = elements.map((element) => lettersOf(element.attribute('href') ?? element.attribute('src') ?? ''));
    const texts = [...index.textNodes, ...elements].map((part) => index.lettersIn(part));
    pageTexts.set(index, new Set([...texts, ...addresses]));
  }
  return pageTexts.get(index)!;
}

const tables = new WeakMap<Element, ReturnType<typeof tableWithHeaders>>();

/** Returns the header of the values' column, or the label that precedes each value. */
export function labelOf({ index, elements, isInRecords }: PageValues): string | undefined {
  const lineage = lineageOf(elements[0]!);
  const holder = isInRecords ? lineage.find(isTable) : undefined;
  if (holder && !tables.has(holder)) tables.set(holder, tableWithHeaders(index, holder));
  const row = holder && tables.get(holder)?.table.rows.find(({ element }) => lineage.includes(element));
  const column = row && columnContaining(row, elements[0]!);
  if (column) return column.header;
  const sample = elements.slice(0, isInRecords ? COUNT.list : 1);
  const [first, ...others] = sample.map((element) => labelBefore(index, { element, text: '' }));
  const isLabel = others.every(({ text }) => text === first!.text) && (first!.isMarked || others.length > 0);
  return isLabel && first!.text.length <= LETTERS.maxLabel ? first!.text : undefined;
}

/** Returns the letters of the heading above the values, followed by those of the preceding texts, nearest first. */
function precedingLettersOf({ index, elements: [first] }: PageValues): string[] {
  const heading = index.headingBefore(first!);
  const before = index.textNodesBeside(first!, -1, LEAD_TEXT_NODES);
  return [heading, ...before].map((part) => (part ? index.lettersIn(part) : ''));
}

function labelSign(now: PageValues, name: string, oldLabel: string | undefined, oldLead: readonly string[]): number {
  const [oldHeading, oldNeighbour] = oldLead;
  const label = labelOf(now);
  if (oldLabel && label && lettersOf(label) === lettersOf(oldLabel)) return 1;
  const [heading, ...before] = now.isInRecords ? [] : precedingLettersOf(now);
  const nearnessOf = (letters: string | undefined): number => {
    const distance = letters && letters.length > 2 ? before.indexOf(letters) : -1;
    return distance < 0 ? 0 : 1 - distance / LEAD_TEXT_NODES / 2;
  };
  const ownName = lettersOf(name).replace(/s$/, '');
  const stems = new Set(stemsOf(label ?? ''));
  const sharedStems = Math.max(...[oldLabel ?? '', name].map((other) => jaccardIndex(stems, new Set(stemsOf(other)))));
  const saysOwnName = (letters: string): boolean => ownName.length >= LETTERS.minText && letters.startsWith(ownName);
  return Math.max(
    nearnessOf(oldLabel && lettersOf(oldLabel)),
    STRENGTH.oldNeighbour * Math.max(nearnessOf(oldHeading), nearnessOf(oldNeighbour)),
    STRENGTH.relatedLabel *
      nearnessOf(before.find((letters) => saysOwnName(letters) && letters.length < LETTERS.maxLabel / 2)),
    heading && (heading === oldHeading || saysOwnName(heading)) ? STRENGTH.sameHeading : 0,
    stems.size > 0 ? STRENGTH.relatedLabel * Math.sqrt(sharedStems) : 0,
  );
}
