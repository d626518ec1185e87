// The words that two runs' texts have gained and lost. No edit of a field changes these, so they show what the page did.
import { lazy } from '../../core/memo';
import type { FieldValue } from '../../core/result';

const WORD = /\d(?:[\d.,]*\d)?|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{L}[\p{L}\p{M}]*/gu;

/** In lower case, and numbers in one spelling, so that "$1,299.00" has the words of 1299. */
export function wordsOf(value: FieldValue): string[] {
  if (value === null) return [];
  if (typeof value === 'object') return Object.values(value).flatMap(wordsOf);
  return (String(value).toLowerCase().match(WORD) ?? []).map((word) => (/^\d/.test(word) ? plainNumber(word) : word));
}

function plainNumber(written: string): string {
  const [, whole = written, decimals = ''] = /^(.*)[.,](\d\d?)$/.exec(written) ?? [];
  const fraction = decimals.replace(/0+$/, '');
  return whole.replace(/[.,]/g, '').replace(/^0+(?=\d)/, '') + (fraction && `.${fraction}`);
}

export function countsOf(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The baseline's run, or this one. */
export type Side = 'before' | 'after';
export const SIDES: Side[] = ['before', 'after'];

/** The words of one side that the other lacks. */
export function ownWordsOf(pair: Record<Side, FieldValue>, side: Side): string[] {
  const other = new Set(wordsOf(pair[side === 'before' ? 'after' : 'before']));
  return wordsOf(pair[side]).filter((word) => !other.has(word));
}

/** Neither is a part of the other, as "20" is of "Price: $20". */
export function isConflict(pair: Record<Side, FieldValue>): boolean {
  return SIDES.every((side) => ownWordsOf(pair, side).length > 0);
}

/** A record's values are looked for within so many lines of its rarest word, in so many of that word's places. */
const MAX_RECORD_LINES = 30;
const MAX_PLACES = 5;

interface Lines {
  texts: string[];
  words: Set<string>[];
  /** The first lines that have each word. */
  places: Map<string, number[]>;
}

function linesOf(texts: string[]): Lines {
  const words = texts.map((text) => new Set(wordsOf(text)));
  const places = new Map<string, number[]>();
  for (const [index, line] of words.entries()) {
    for (const word of line) {
      const known = places.get(word) ?? [];
      if (known.length < MAX_PLACES) places.set(word, [...known, index]);
    }
  }
  return { texts, words, places };
}

/** How far from a line the nearest lines with a word are: one offset, two if they are equally near, or none. */
function offsetsOf({ words }: Lines, from: number, word: string): number[] {
  for (let distance = 0; distance <= MAX_RECORD_LINES; distance++) {
    const offsets = [distance, -distance].filter((offset) => words[from + offset]?.has(word));
    if (offsets.length > 0) return offsets;
  }
  return [];
}

export class PageWords {
  readonly isSameText: boolean;
  private readonly counts: Record<Side, Map<string, number>>;
  /** The words of the records that only one run has. */
  private readonly explained: Record<Side, Map<string, number>> = { before: new Map(), after: new Map() };
  private readonly lines: () => Record<Side, Lines>;

  constructor(before: string[], after: string[]) {
    this.lines = lazy(() => ({ before: linesOf(before), after: linesOf(after) }));
    this.isSameText = before.join('\n') === after.join('\n');
    this.counts = { before: countsOf(wordsOf(before)), after: countsOf(wordsOf(after)) };
  }

  /** Whether a run's text has all the words of a value. Those of an attribute or of JSON it mostly has not. */
  shows(side: Side, value: FieldValue): boolean {
    const words = wordsOf(value);
    return words.length > 0 && words.every((word) => this.counts[side].has(word));
  }

  /** The words of those parts of a value that a run's text shows. */
  shownIn(side: Side, value: FieldValue): string[] {
    if (typeof value === 'object' && value) return Object.values(value).flatMap((part) => this.shownIn(side, part));
    return this.shows(side, value) ? wordsOf(value) : [];
  }

  /** How much more often one run's text has a word than the other's. */
  surplus(side: Side, word: string): number {
    return surplusIn(this.counts, side, word);
  }

  /** The same, apart from the records that were added and removed. */
  unexplainedSurplus(side: Side, word: string): number {
    return this.surplus(side, word) - surplusIn(this.explained, side, word);
  }

  /** Takes note of a record that only this run has. */
  explain(side: Side, record: FieldValue): void {
    const explained = this.explained[side];
    for (const word of this.shownIn(side, record)) explained.set(word, (explained.get(word) ?? 0) + 1);
  }

  /** Whether the lines that show a record of this run stand just so in the other run's text. */
  standsAlike(side: Side, record: FieldValue): boolean {
    const words = this.shownIn(side, record);
    return this.isInBoth(side, record) && (this.isSameText || this.isKept(side, words, words, 'line'));
  }

  /** Whether a value of the baseline still stands where it stood, as seen from the other values of its record. */
  staysBeside(value: FieldValue, record: FieldValue): boolean {
    const words = wordsOf(value);
    const others = this.shownIn('before', record).filter(
      (word) => this.counts.after.has(word) && !words.includes(word),
    );
    return this.isKept('before', words, others.length > 0 ? others : words, 'word');
  }

  /** Finds the rarest of the `landmarks` in both texts, and compares what stands around it. */
  private isKept(side: Side, words: readonly string[], landmarks: readonly string[], unit: 'line' | 'word'): boolean {
    const [own, other] = [this.lines()[side], this.lines()[side === 'before' ? 'after' : 'before']];
    const counts = this.counts[side];
    const [landmark = ''] = landmarks.toSorted((a, b) => counts.get(a)! - counts.get(b)!);
    const isKeptAt = (here: number, there: number): boolean =>
      words.every((word) => {
        const offsets = offsetsOf(own, here, word);
        const isSameAt = (offset: number): boolean | undefined =>
          unit === 'line'
            ? own.texts[here + offset] === other.texts[there + offset]
            : other.words[there + offset]?.has(word);
        return offsets.length > 0 && offsets.every(isSameAt);
      });
    const [heres = [], theres = []] = [own.places.get(landmark), other.places.get(landmark)];
    return heres.length > 0 && heres.every((here) => theres.some((there) => isKeptAt(here, there)));
  }

  /** Whether the other run's text has a value of this run too. Its rarest words tell it from other values. */
  isInBoth(side: Side, value: FieldValue): boolean {
    const words = this.shownIn(side, value);
    const counts = this.counts[side];
    const fewest = words.reduce((least, word) => Math.min(least, counts.get(word)!), Infinity);
    return words.length > 0 && words.every((word) => counts.get(word)! > fewest || this.surplus(side, word) <= 0);
  }
}

function surplusIn(counts: Record<Side, Map<string, number>>, side: Side, word: string): number {
  const gain = (counts.after.get(word) ?? 0) - (counts.before.get(word) ?? 0);
  return side === 'after' ? gain : -gain;
}
