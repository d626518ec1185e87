// Knowing values on another page, where their content may be new: by their form, words, count, names and labels.
import { isTable } from '../../core/fields/table-model';
import { type Element, parentOf } from '../../core/parse/tree';
import { overlap, sampleOf, sumOf } from '../collections';
import { lineageOf } from '../elements';
import { marksOf, nearLineageOf } from '../infer/likeness';
import { stemsOf } from '../infer/markup-names';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { columnHolding, headedTable } from '../infer/tables';
import { labelBefore } from '../infer/labels';
import { COUNT, FORM_WEIGHT, LETTERS, SIGN_WEIGHT, STRENGTH, THRESHOLD, TITLE_LENGTH } from './weights';

/** The values of one field on one page. Those read from JSON have no elements. */
export interface PageValues {
  index: PageIndex;
  texts: readonly string[];
  elements: readonly Element[];
  /** They lie in records, one or a few in each. */
  isInRecords: boolean;
}

/** Each from 0 to 1. */
export interface Signs {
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
  /** The share of the page's text that they make up, as far as the old ones did. An article is much of its page. */
  bulk: number;
  /** Each starts with a link or stands beside one, as a teaser does, and the old ones did not. */
  linked: number;
  /** The old page had these texts too, and they were not the values. */
  stale: number;
}

/** Says how like the old values some new ones are. */
export type Compare = (now: PageValues) => Signs;

/** Stems that say what sort of box something is, and are on every page. */
const MARKUP_WORD =
  /^(?:list|item|row|col|column|box|block|wrap|wrappe|contai|conten|inner|outer|main|body|text|link|sectio|group|field|entry|post|left|right|flex|grid)$/;
const MAX_COMPARED = 300;
const SAMPLE_SIZE = 30;
/** How far out from a text its link may be. */
const LINK_LEVELS = 4;
/** How many texts may stand between a heading and its list. */
const LEAD_TEXT_NODES = 8;

export function scoreOf(signs: Signs): number {
  return (Object.keys(SIGN_WEIGHT) as (keyof Signs)[]).reduce((sum, key) => sum + SIGN_WEIGHT[key] * signs[key], 0);
}

/** Gives the function that compares other values with these. `known` are more texts that the field has given. */
export function comparerFor(old: PageValues, name: string, known: readonly string[] = []): Compare {
  const oldLetters = new Set(old.texts.map(lettersOf));
  const allLetters = new Set([...oldLetters, ...known.map(lettersOf)]);
  const [oldForm, oldWords] = [formOf(old.texts), wordsIn([...old.texts, ...known], COUNT.examined)];
  const oldMarks = marksOf(old.index, old.elements);
  for (const stem of stemsOf(name)) oldMarks.stems.set(stem, 1);
  const isList = !old.isInRecords && old.elements.length > 1;
  const [oldBulk, oldLinked] = [isList ? bulkOf(old) : 0, isList ? linkedShareOf(old) : 1];
  const oldLabel = old.elements[0] && labelOf(old);
  const oldLead = old.elements[0] && !old.isInRecords ? leadOf(old) : [];
  const oldPage = textsOfPage(old.index);
  const [wasInTitle, oldTitle] = [isInTitle(old), old.index.titleLetters()];
  return (now) => {
    const letters = now.texts.slice(0, MAX_COMPARED).map(lettersOf);
    const isTitle = wasInTitle && isInTitle(now);
    const shared = new Set(letters.filter((each) => allLetters.has(each)));
    const sharedCount = Math.min(letters.filter((each) => shared.has(each)).length, old.texts.length + known.length);
    const { least, telling } = STRENGTH.shortValue;
    const weight = Math.min(1, least + [...shared].join('').length / telling);
    const words = [...wordsIn(now.texts, SAMPLE_SIZE)];
    const marks = marksOf(now.index, now.elements);
    const names = [...marks.stems].map(([stem, share]) => {
      const strength = Math.sqrt(Math.sqrt(share * (oldMarks.stems.get(stem) ?? 0)));
      return MARKUP_WORD.test(stem) ? STRENGTH.boxWord * strength : strength;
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
      form: formSign(oldForm, formOf(now.texts)),
      words: Math.min(1, (2 * words.filter((word) => oldWords.has(word)).length) / (words.length + 2)),
      names: Math.min(1, Math.max(0, ...names) + STRENGTH.furtherName * sumOf(names, Number)),
      label: now.elements[0] ? labelSign(now, name, oldLabel, oldLead) : 0,
      tag: tags.length > 0 ? STRENGTH.commonTag + (1 - STRENGTH.commonTag) * Math.sqrt(Math.max(...tags)) : 0,
      title: Number(isTitle),
      count: now.isInRecords ? 1 : Math.sqrt(Math.min(...counts) / Math.max(...counts)),
      bulk: Math.min(oldBulk, bulkOf(now)),
      linked: oldLinked < 1 ? Math.max(0, linkedShareOf(now) - oldLinked) : 0,
      // A page's new subject may have been a link on the old page.
      stale: isTitle && !oldTitle.includes(letters[0]!) ? 0 : stale.length / letters.length,
    };
  };
}

/** Whether the value is a large part of the page's title. */
function isInTitle({ index, texts }: PageValues): boolean {
  const [title, letters] = [index.titleLetters(), lettersOf(texts[0]!)];
  const maxLength = (title.startsWith(letters) ? TITLE_LENGTH.start : TITLE_LENGTH.middle) * letters.length;
  return texts.length === 1 && title.includes(letters) && title.length < maxLength;
}

function bulkOf({ index, elements }: PageValues): number {
  return index.sizeOfAll(elements) / Math.max(1, index.letters.length);
}

/** The share of the values that start with a link or stand beside one. A link inside another value does not count. */
function linkedShareOf({ index, elements }: PageValues): number {
  const own = new Set(elements);
  const isInOtherLink = (element: Element): boolean => {
    const lineage = nearLineageOf(element, LINK_LEVELS);
    return lineage.some(isLink) && !lineage.some((outer) => own.has(outer));
  };
  const isLinked = (element: Element): boolean => {
    const [first] = index.textNodesIn(element);
    if (first && nearLineageOf(parentOf(first.node)!, LINK_LEVELS).some(isLink)) return true;
    const beside = [...index.textNodesBeside(element, -1, 2), ...index.textNodesBeside(element, 1, 2)];
    return beside.some(({ node }) => isInOtherLink(parentOf(node)!));
  };
  const sample = sampleOf(elements, SAMPLE_SIZE);
  // The first and last of any list may have a link beside them.
  return Math.max(0, sample.filter(isLinked).length - 2) / Math.max(1, sample.length - 2);
}

/** Whether the element links to another page, and is no part of a sentence. */
function isLink(element: Element): boolean {
  const isInSentence = [element.previous, element.next].some((node) => node?.kind === 'text' && lettersOf(node.value));
  return element.name === 'a' && !(element.attribute('href') ?? '#').startsWith('#') && !isInSentence;
}

/** Pages hold one list several times: for small screens and for large, or sorted in each tab. */
export function repeatsItself(texts: readonly string[]): boolean {
  return texts.length >= COUNT.list && new Set(texts).size < THRESHOLD.distinct * texts.length;
}

/** Whether a visitor can read each of the values on the page, as a whole text. */
export function areShown({ index, texts, elements: [first] }: PageValues): boolean {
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

interface Form {
  /** Means over the texts. */
  traits: number[];
  /** Pairs of signs, with digits and letters blurred, and how often each occurs. */
  pairs: Map<string, number>;
}

function formOf(all: readonly string[]): Form {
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
  // Values that all repeat one text, such as a row of buttons, are another thing than values that differ.
  const variety = all.length >= COUNT.list ? new Set(texts).size / texts.length : 1;
  return { traits: [...traits, variety], pairs };
}

function formSign(a: Form, b: Form): number {
  const distance = a.traits.reduce((sum, trait, at) => sum + Math.abs(trait - b.traits[at]!), 0);
  const totalOf = ({ pairs }: Form): number => sumOf([...pairs.values()], Number);
  const shared = sumOf([...a.pairs], ([pair, count]) => Math.sqrt(count * (b.pairs.get(pair) ?? 0)));
  const likeness = shared / Math.sqrt(totalOf(a) * totalOf(b));
  return STRENGTH.measures * Math.exp(-distance) + (1 - STRENGTH.measures) * likeness;
}

const pageTexts = new WeakMap<PageIndex, Set<string>>();

/** The letters of each of a page's texts and addresses. */
export function textsOfPage(index: PageIndex): Set<string> {
  if (!pageTexts.has(index)) {
    const elements = index.elements.filter((element) => index.sizeOf(element) <= LETTERS.maxLine);
    const addresses = elements.map((element) => lettersOf(element.attribute('href') ?? element.attribute('src') ?? ''));
    const texts = [...index.textNodes, ...elements].map((part) => index.lettersIn(part));
    pageTexts.set(index, new Set([...texts, ...addresses]));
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
  const sample = elements.slice(0, isInRecords ? COUNT.list : 1);
  const [first, ...others] = sample.map((element) => labelBefore(index, { element, text: '' }));
  const isLabel = others.every(({ text }) => text === first!.text) && (first!.isMarked || others.length > 0);
  return isLabel && first!.text.length <= LETTERS.maxLabel ? first!.text : undefined;
}

/** The letters of the heading that the values stand under, and of the texts before them, the nearest first. */
function leadOf({ index, elements: [first] }: PageValues): string[] {
  const heading = index.headingBefore(first!);
  const before = index.textNodesBeside(first!, -1, LEAD_TEXT_NODES);
  return [heading, ...before].map((part) => (part ? index.lettersIn(part) : ''));
}

function labelSign(now: PageValues, name: string, oldLabel: string | undefined, oldLead: readonly string[]): number {
  const [oldHeading, oldNeighbour] = oldLead;
  const label = labelOf(now);
  if (oldLabel && label && lettersOf(label) === lettersOf(oldLabel)) return 1;
  const [heading, ...before] = now.isInRecords ? [] : leadOf(now);
  const nearnessOf = (letters: string | undefined): number => {
    const distance = letters && letters.length > 2 ? before.indexOf(letters) : -1;
    return distance < 0 ? 0 : 1 - distance / LEAD_TEXT_NODES / 2;
  };
  const ownName = lettersOf(name).replace(/s$/, '');
  const stems = new Set(stemsOf(label ?? ''));
  const sharedStems = Math.max(...[oldLabel ?? '', name].map((other) => overlap(stems, new Set(stemsOf(other)))));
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
