// Elements that no list reads, but whose texts have the form of a list's values.
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import type { Piece } from './pieces';

export interface ListOnPage {
  /** Each record's element, all its pieces, and those of them that its fields read. */
  records: { element: Element; pieces: Piece[]; read: Piece[] }[];
  /** The page's pieces that no field reads, and that lie in none of these records. */
  free: Piece[];
}

export interface Lookalike {
  element: Element;
  /** Its tag and class, with its parent's. */
  markup: string;
  /** Its longest text. */
  text: string;
}

/** So many records show what the list's values look like. */
const SAMPLE = 50;
/** The share of the records that have a form, for it to be typical. */
const TYPICAL_SHARE = 0.8;
/** How many elements deep a record's texts may lie. */
const MAX_DEPTH = 6;
/** How far an entry's length may differ from the records', as a factor. */
const LENGTH_RANGE = 2.5;
/** A text of more words is prose, whatever numbers it has. */
const MAX_WORDS = 6;
/** How much each form says: words, a link or a number, and several numbers as in a date. */
const WEIGHTS = { words: 1, link: 2, number: 2, numbers: 3 };
/** Beside the list, an entry needs this share of the typical forms' weight. Elsewhere it needs all, and this much. */
const NEAR_SHARE = 0.6;
const FAR_WEIGHT = 4;

const WORDS = 'a';

export function lookalikesOf({ records, free }: ListOnPage): Lookalike[] {
  const sample = records.slice(0, SAMPLE);
  const typical = typicalForms(sample.map(({ read }) => read.map(formOf)));
  if (typical.length === 0) return [];
  const total = typical.reduce((sum, form) => sum + weightOf(form), 0);
  const shortest = Math.min(...sample.map(({ read }) => lengthOf(read))) / LENGTH_RANGE;
  const longest = Math.max(...sample.map(({ pieces }) => lengthOf(pieces))) * LENGTH_RANGE;
  const holders = new Set(records.flatMap(({ element }) => ancestorsOf(element)));
  const nearHolders = new Set(records.flatMap(({ element }) => ancestorsOf(element).slice(0, 2)));
  const recordMarkup = new Set(records.map(({ element }) => fullMarkupOf(element)));
  const recordTexts = new Set(records.flatMap(({ pieces }) => pieces.map(({ text }) => text)));
  const recordTag = records[0]!.element.name;

  const found = new Map<Element, Lookalike>();
  for (const [element, pieces] of freeElements(free, holders)) {
    if (lengthOf(pieces) < shortest || lengthOf(pieces) > longest) continue;
    const matched = matchedWeights(typical, pieces.map(formOf));
    const weight = matched.reduce((sum, each) => sum + each, 0);
    if (weight < total * NEAR_SHARE) continue;
    const outward = [element, ...ancestorsOf(element)];
    const holderIndex = outward.findIndex((each) => holders.has(each));
    const isTelling = matched.length > 1 || weight >= WEIGHTS.numbers || element.name === recordTag;
    const isLike = nearHolders.has(outward[holderIndex]!) ? isTelling : weight === total && weight >= FAR_WEIGHT;
    // In the records' own markup and place, the selector has left it out on purpose.
    if (!isLike || outward.slice(0, holderIndex).some((each) => recordMarkup.has(fullMarkupOf(each)))) continue;
    const texts = pieces.filter(({ kind }) => kind === 'text').map(({ text }) => text);
    // A teaser for one of the records adds nothing.
    if (texts.every((text) => recordTexts.has(text))) continue;
    const text = texts.filter((each) => !recordTexts.has(each)).reduce((a, b) => (b.length > a.length ? b : a));
    found.set(element, { element, markup: `${markupOf(parentOf(element)!)} > ${markupOf(element)}`, text });
  }
  const wrappers = new Set([...found.keys()].flatMap(ancestorsOf));
  return [...found.values()].filter(({ element }) => !wrappers.has(element));
}

/** The elements that hold no record, each with its pieces. */
function freeElements(free: readonly Piece[], holders: ReadonlySet<Element>): Map<Element, Piece[]> {
  const elements = new Map<Element, Piece[]>();
  for (const piece of free) {
    let { element } = piece;
    for (let depth = 0; element && depth < MAX_DEPTH && !holders.has(element); depth++) {
      if (!elements.has(element)) elements.set(element, []);
      elements.get(element)!.push(piece);
      element = parentOf(element);
    }
  }
  return elements;
}

/** `26-101` and `27-5` are both `9-9`, and any words are `a`. A link's form is its first folder and its parameters. */
function formOf({ text, kind }: Piece): string {
  if (kind === 'link') {
    const { host, pathname, searchParams } = new URL(text);
    const folder = /^\/[^/]*\//.exec(pathname)?.[0] ?? '/';
    return `//${host}${folder}${[...searchParams.keys()].join()}`.replace(/\d+/g, '9');
  }
  if (text.split(' ', MAX_WORDS + 1).length > MAX_WORDS) return WORDS;
  return text
    .replace(/\p{Nd}+/gu, '9')
    .replace(/[^9]+/g, (run) => (/\p{L}/u.test(run) ? WORDS : run.replaceAll(' ', '')));
}

function weightOf(form: string): number {
  if (form.startsWith('//')) return WEIGHTS.link;
  const numbers = form.split('9').length - 1;
  return numbers > 1 ? WEIGHTS.numbers : numbers === 1 ? WEIGHTS.number : WEIGHTS.words;
}

/** A form that most records have twice is listed twice. The most telling come first. */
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

/** The weight of each typical form that one of `forms` has. Other words in the place of words count as words. */
function matchedWeights(typical: readonly string[], forms: string[]): number[] {
  const hasWords = (form: string): boolean => !form.startsWith('//') && form.includes(WORDS);
  // New markup may put all of a record's values into one text.
  if (forms.length === 1 && typical.length > 1 && typical.every((form) => forms[0]!.includes(form)))
    return weightOf(typical[0]!) === WEIGHTS.numbers ? typical.map(weightOf) : [];
  const take = (fits: (form: string) => boolean): boolean => {
    const index = forms.findIndex(fits);
    return index >= 0 && forms.splice(index, 1).length > 0;
  };
  const exact = typical.map((wanted) => take((form) => form === wanted));
  return typical.flatMap((wanted, index) => {
    if (exact[index]) return weightOf(wanted);
    return hasWords(wanted) && take(hasWords) ? WEIGHTS.words : [];
  });
}

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { kind, text }) => sum + (kind === 'text' ? text.length : 0), 0);
}

/** Further classes and numbers often differ from entry to entry. */
function markupOf(element: Element): string {
  const [name] = element.attribute('class')?.match(/\S+/) ?? [];
  return name ? `${element.name}.${name.replace(/\d+/g, '')}` : element.name;
}

function fullMarkupOf(element: Element): string {
  return `${parentOf(element)?.serial} ${element.name} ${element.attribute('class') ?? ''}`;
}
