// Whether new words say something else than the old ones did. Each function gives a sentence if they may.
import { currencyCodes } from '../../core/types/locale';
import { wordsOf } from '../infer/names';
import { quote } from '../../core/wording';

/** Words that turn a thing into another: `old-price` is not the price. */
const CONTRAST =
  /^(?:net|gross|original|regular|list|related|similar|other|min|max|label|ad|promo|sponsored|shipping|tax|unit|total)$/;
/** Words which say that a thing no longer holds. */
const LAPSED =
  /^(?:old|was|prev|previous|former|closed|ended|expired|archived?|past|cancell?ed|sold|discontinued|deprecated|disabled|suspended)$/;
const NEGATION = /^(?:no|not|non|none|never|nothing|without|cannot|nicht|keine?|pas|aucune?)$/;
const FILLER = /^(?:a|an|the|our|your|and|is|are)$/;
const UNIT =
  /[\p{Sc}%]|°\p{L}|(?<=\()[^()]+(?=\))|(?<=\bper |\/)\p{L}+|\b(?:(?:hour|dai|week|month|year)ly|annual|[kmc]?[gm]|lbs?|mi|[kmgt]b)\b/giu;

export function plainWordsOf(text: string): string[] {
  return wordsOf(text.replace(/n['’]t\b/gi, ' not')).map((word) => word.toLowerCase());
}

export function isLapsed(word: string): boolean {
  return LAPSED.test(word);
}

export function isContrast(word: string): boolean {
  return CONTRAST.test(word) || isLapsed(word);
}

/** What is left of a text without its numbers: `$20 per month` and `$1,200 per month` have one frame. */
export function frameOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\d(?:[\d.,]*\d)?/g, '9')
    .replace(/(?<!\S)[-−](?=\p{Sc}?9)/gu, 'minus')
    .replace(/(?<=\p{L}{3})s\b|[^\p{L}\p{Sc}\d%]/gu, '');
}

/** A negation that has come or gone, as a word or as a prefix. */
export function reversal(old: string, now: string): string | undefined {
  const [before, after] = [new Set(plainWordsOf(old)), new Set(plainWordsOf(now))];
  const turn = (words: Set<string>, others: Set<string>): string | undefined =>
    [...words].find(
      (word) =>
        !others.has(word) &&
        (NEGATION.test(word) || LAPSED.test(word) || others.has(word.replace(/^(?:un|in|dis|non)(?=.{4})/, ''))),
    );
  const word = turn(after, before) ?? turn(before, after);
  return word && `With or without ${quote(word)}, it may say the opposite.`;
}

/** A required text is a statement about the page, and any other word may make it another. */
export function doubtOnStatement(old: string, now: string): string | undefined {
  const isSame = gainedWords(old, now).length + gainedWords(now, old).length === 0;
  return reversal(old, now) ?? (isSame ? undefined : 'Other words may say something else.');
}

/** A heading only names what follows, so it may be reworded, but not qualified in another way. */
export function doubtOnHeading(old: string, now: string): string | undefined {
  const [before, after] = [plainWordsOf(old), plainWordsOf(now)];
  const gained = gainedWords(old, now);
  const isRequalified = gained.length > 0 && (before.at(-1) === after.at(-1) || keptWords(old, now) > 1);
  return (
    reversal(old, now) ?? (isRenumbered(old, now) || isRequalified ? 'It may be about something else now.' : undefined)
  );
}

/** The same cells under another unit or qualifier are other values. */
export function doubtOnHeader(old: string, now: string, isNumeric: boolean): string | undefined {
  const [before, after] = [unitsOf(old), unitsOf(now)];
  if (before && after && before !== after) return `Its unit was ${quote(before)}, and is ${quote(after)}.`;
  const [gained, lost] = [gainedWords(old, now), gainedWords(now, old)];
  const isPartlySwapped = gained.length > 0 && lost.length > 0 && keptWords(old, now) > 0;
  const isOther = isNumeric && (isPartlySwapped || isRenumbered(old, now) || gained.some(isContrast));
  return reversal(old, now) ?? (isOther ? 'The same numbers may mean something else now.' : undefined);
}

function unitsOf(header: string): string {
  const codes = wordsOf(header).filter((word) => currencyCodes().has(word));
  return [...new Set([...codes, ...(header.match(UNIT) ?? [])].map((unit) => unit.toLowerCase()))].join(' ');
}

function isRenumbered(old: string, now: string): boolean {
  return /\d/.test(old) && gainedWords(old, now).some((word) => /\d/.test(word));
}

function keptWords(old: string, now: string): number {
  return gainedWords('', old).length - gainedWords(now, old).length;
}

/** Fillers and plurals apart. */
function gainedWords(old: string, now: string): string[] {
  const stemOf = (word: string): string => word.replace(/(?<=\p{L}{3})s$/u, '');
  const known = new Set(plainWordsOf(old).map(stemOf));
  return plainWordsOf(now).filter((word) => !FILLER.test(word) && !known.has(stemOf(word)));
}
