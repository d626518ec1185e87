// Drafts regular expressions that extract a value from a longer text, by the surrounding words or the value's format.
import { sortByCost } from '../../core/collections';
import { memoize } from '../../core/memo';
import type { Element } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import { typeOfExample, type ValueExample } from './examples';
import { lettersOf, type PageIndex } from './page-index';
import { localeOf } from './value-type';
import { THRESHOLDS, WEIGHTS } from './weights';

/** A text that contains an example's value, either as the whole text or at `span`. */
export interface FoundValue {
  index: PageIndex;
  example: ValueExample;
  text: string;
  span?: Range;
  element?: Element;
  attr?: string;
  /** True if the text was found with `label`, so the value begins at the start of the text. */
  isLabelled?: boolean;
}

export interface PatternDraft {
  pattern: string;
  cost: number;
  /** The words next to the value, if they are enough to find the value's paragraph. */
  phrase?: string;
}

/** The context that all the texts share on one side of the value. */
interface SideContext {
  /** The context as it is written in the first text. Empty at the start or end of a line. */
  text: string;
  pattern: string;
  cost: number;
}

type Direction = -1 | 1;

const NUMBER = String.raw`\d(?:[\d.,]*\d)?`;
const MAX_SIDE_TOKENS = 3;
const MAX_SIDE_LENGTH = 100;
/** Matches a separator between two values on one line. */
const SEPARATOR = /[|•·;,]|\s[–—/-]\s/;
/** Matches context that identifies a number: a longer word or a currency symbol, but not "of" or "to". */
const DISTINCTIVE_CONTEXT = /\p{L}{4}|\p{Lo}|\p{Sc}/u;
const UNIT = /^ ?(?:\p{L}{1,3}|[%°])$/u;
const PHRASE = /^ ?\p{L}+(?: \p{L}+)+ ?$/u;
const WORDS_BEFORE = /(?:\p{L}+,? ){1,3}$/u;
const WORDS_AFTER = /^(?:,? \p{L}+){1,3}/u;
/** Matches the end of a URL slug that was made from a title: `red-shirt-`. */
const SLUG_END = /\p{L}-$/u;

export function valueTextOf({ text, span }: FoundValue): string {
  return span ? text.slice(span.start, span.end) : text;
}

/** True if a text value without digits is part of a sentence, with no punctuation to mark where it starts or ends. */
export function isInSentence(found: FoundValue): boolean {
  if (typeOfExample(found.example) !== 'text' || /\d/.test(valueTextOf(found))) return false;
  const [before, after] = [textBesideValue(found, -1), textBesideValue(found, 1)];
  const minWords = /[.!?]$/.test(after) ? 1 : MAX_SIDE_TOKENS;
  return [WORDS_BEFORE.exec(before), WORDS_AFTER.exec(after)].some((match) => {
    const words = match?.[0].match(/\p{L}+/gu) ?? [];
    return words.length >= minWords && words.some((word) => /^\p{Ll}/u.test(word));
  });
}

/** Returns patterns that may extract the values, likeliest first. The caller must verify them. */
export function patternsFor(found: readonly FoundValue[]): PatternDraft[] {
  const values = found.map(valueTextOf);
  const [leads, tails] = [sharedContextsOf(found, -1), sharedContextsOf(found, 1)];
  if (new Set(values).size < THRESHOLDS.templateExamples && found.every(isInSentence))
    return sentencePatterns(values, leads, tails);
  const type = typeOfExample(found[0]!.example);
  const byForm = /number|money/.test(type)
    ? numberPatterns(values, leads, tails)
    : formatPatterns(values, leads, tails);
  const pairs = leads.flatMap((lead) => tails.map((tail) => [lead, tail] as const));
  const isCode = values.every((value) => /^\w*\d\w*$/.test(value));
  return sortByCost([
    ...(type === 'text' ? [] : byForm),
    ...piecePatterns(found),
    ...pairs.map(([lead, tail]) => (tail.text ? captureBetween(lead, '.+?', tail) : captureBetween(lead, '.+'))),
    ...(isCode ? pairs.map(([lead, tail]) => captureBetween(lead, '\\w+', tail)) : []),
    ...leads.map((lead) => captureBetween(lead, '\\S+')),
    ...byForm,
    ...tails.map((tail) => captureBetween(undefined, '\\S+', tail)),
    ...linePatterns(found).map((pattern) => ({ pattern, cost: 0 })),
    ...(values.some((value) => value.includes('\n')) ? leads.map((lead) => captureBetween(lead, '[^]+')) : []),
  ]);
}

function captureBetween(lead: SideContext | undefined, body: string, tail?: SideContext): PatternDraft {
  const phrase = [lead, tail].map((side) => side?.text ?? '').find((text) => PHRASE.test(text));
  return {
    pattern: `${lead?.pattern ?? ''}(${body})${tail?.pattern ?? ''}`,
    cost: Math.max(lead?.cost ?? 0, tail?.cost ?? 0),
    phrase,
  };
}

/**
 * The sentence may be reworded later, and `(.+?)` would then capture the wrong words. These patterns fail instead: they
 * require the words on both sides, and a value with the same number of words and the same capitalisation.
 */
function sentencePatterns(
  values: readonly string[],
  leads: readonly SideContext[],
  tails: readonly SideContext[],
): PatternDraft[] {
  const shapeOf = (value: string): string =>
    value.replace(/(\p{L}[\p{L}\p{M}'’-]*)|[^]/gu, (token, word?: string) =>
      word ? String.raw`${/^\p{Lu}/u.test(word) ? '\\p{Lu}' : '\\p{L}'}[\p{L}\p{M}'’-]*` : escapePattern(token),
    );
  const body = [...new Set(values.map(shapeOf))].join('|');
  const [lead, tail] = [leads, tails].map(
    (sides) => sides.toSorted((a, b) => a.cost - b.cost || b.text.length - a.text.length)[0],
  );
  return lead && tail ? [captureBetween(lead, body, tail)] : [];
}

function withContext(body: string, leads: readonly SideContext[], tails: readonly SideContext[]): PatternDraft[] {
  return [
    ...leads.filter(({ text }) => text).map((lead) => captureBetween(lead, body)),
    ...tails.filter(({ text }) => text).map((tail) => captureBetween(undefined, body, tail)),
  ];
}

function numberPatterns(
  values: readonly string[],
  leads: readonly SideContext[],
  tails: readonly SideContext[],
): PatternDraft[] {
  const body = values.some((value) => /^[-−]/.test(value)) ? `[-−]?${NUMBER}` : NUMBER;
  const distinctive = (sides: readonly SideContext[]): SideContext[] =>
    sides.filter(({ text }) => DISTINCTIVE_CONTEXT.test(text));
  const lead = distinctive(leads)[0] ?? leads.find(({ text }) => text);
  // Include the unit, so that the pattern for "870 KB" fails on "1.2 MB".
  const unit = tails.find(({ text }) => UNIT.test(text));
  return [
    ...(lead && unit ? [captureBetween(lead, body, unit)] : []),
    ...withContext(body, distinctive(leads), distinctive(tails)),
    ...withContext(body, leads, tails),
    { pattern: body, cost: 0 },
  ];
}

/** Drafts patterns from the values' format. Returns none if the formats differ or the values contain no digit. */
function formatPatterns(
  values: readonly string[],
  leads: readonly SideContext[],
  tails: readonly SideContext[],
): PatternDraft[] {
  const [form, other] = new Set(values.map(formatPatternOf));
  if (other !== undefined || !/\d/.test(values[0]!)) return [];
  // The format of a single name, such as "2010 Audi A6", does not predict the format of the next name.
  const isName = new Set(values).size === 1 && (values[0]!.match(/\p{L}{3,}/gu) ?? []).length > 1;
  const drafts = [...withContext(form!, leads, tails), { pattern: form!, cost: 0 }];
  return isName ? drafts.map((draft) => ({ ...draft, cost: WEIGHTS.ownData })) : drafts;
}

/**
 * Drafts a pattern for one piece of a line such as `Rome | Full-time | Remote`. It fails if the number of pieces
 * changes.
 */
function piecePatterns(found: readonly FoundValue[]): PatternDraft[] {
  const [first] = found as [FoundValue];
  const [before, after] = [textBesideValue(first, -1), textBesideValue(first, 1)];
  const mark = /([|•·;,])\s*$/.exec(before)?.[1] ?? /^\s*([|•·;,])/.exec(after)?.[1];
  if (!mark) return [];
  const [piece, separator] = [`[^${mark}\\n]+`, escapePattern(mark)];
  if (first.isLabelled && !before && mark !== ',') return [{ pattern: firstPiecePattern(mark), cost: 0 }];
  const [earlier, later] = [before, after].map((side) => side.split(mark).length - 1) as [number, number];
  const pieces = [...Array<string>(earlier).fill(piece), ` *(${piece}?) *`, ...Array<string>(later).fill(piece)];
  return pieces.length > 2 ? [{ pattern: `^${pieces.join(separator)}$`, cost: 0 }] : [];
}

/** Returns a pattern that captures a line up to the first of these separators, or to its end. */
export function firstPiecePattern(marks: string): string {
  return `^(.+?) *(?:[${marks}]|$)`;
}

/** Returns patterns for a value that is a whole line: the last line, or the line with the same number in every text. */
function linePatterns(found: readonly FoundValue[]): string[] {
  const [line, other] = new Set(found.map(({ text, span }) => text.slice(0, span?.start ?? 0).split('\n').length - 1));
  const isLast = found.every((each) => each.text.trimEnd().endsWith(valueTextOf(each)));
  const numbered = line ? `${String.raw`\n.*`.repeat(line - 1)}\\n(.+)` : '(?<![^]).+';
  return [...(isLast ? ['(.+)(?![^])'] : []), ...(other === undefined ? [numbered] : [])];
}

/** Returns the rest of the value's line, before (-1) or after (1) the value. */
function textBesideValue({ text, span }: FoundValue, direction: Direction): string {
  const { start, end } = span ?? { start: 0, end: text.length };
  return direction < 0
    ? text
        .slice(Math.max(0, start - MAX_SIDE_LENGTH), start)
        .split('\n')
        .at(-1)!
    : text.slice(end, end + MAX_SIDE_LENGTH).split('\n')[0]!;
}

/** Returns the contexts of one, two and three tokens that all the texts share on one side of the value. */
export function sharedContextsOf(found: readonly FoundValue[], direction: Direction): SideContext[] {
  const edge = direction < 0 ? '^' : '$';
  const filled = found.filter((each) => textBesideValue(each, direction).trim());
  if (!filled[0]) return [{ text: '', pattern: edge, cost: 0 }];
  if (filled.length < found.length)
    return sharedContextsOf(filled, direction)
      .slice(0, 1)
      .map((side) => ({ ...side, pattern: `(?:${side.pattern}|${edge})` }));
  const token = direction < 0 ? /(?:\p{L}+|\d+|[^\p{L}\d\s])\s*/gu : /\s*(?:\p{L}+|\d+|[^\p{L}\d\s])/gu;
  const tokens = found.map((each) => textBesideValue(each, direction).match(token) ?? []);
  const sides = Array.from({ length: MAX_SIDE_TOKENS }, (_, at): SideContext[] => {
    const texts = tokens.map((all) => (direction < 0 ? all.slice(-at - 1) : all.slice(0, at + 1)).join(''));
    const [pattern, other] = new Set(texts.map(anyNumberPatternOf));
    if (!pattern || other !== undefined) return [];
    return [{ text: texts[0]!, pattern, cost: isPageSpecific(texts[0]!, found, direction) ? WEIGHTS.ownData : 0 }];
  });
  // A colon without its label is weak context, so it is sorted last.
  return sides.flat().toSorted((a, b) => Number(a.text.trim() === ':') - Number(b.text.trim() === ':'));
}

/** True if the words next to the value are probably this page's data, and would differ on another page. */
function isPageSpecific(side: string, found: readonly FoundValue[], direction: Direction): boolean {
  const [{ index, attr, element, text }] = found as [FoundValue];
  const words = wordsOf(side);
  if (words.some((word) => calendarWordsOf(localeOf(index.page) ?? 'en').has(word))) return true;
  if (new Set(found.map(valueTextOf)).size > 1) return false;
  const pieces = side.split(SEPARATOR);
  const beyondSeparator = direction < 0 ? pieces.slice(0, -1) : pieces.slice(1);
  if (beyondSeparator.some((piece) => /\p{L}/u.test(piece))) return true;
  // A title starts with the page's subject, and a URL repeats the page's heading.
  if (element?.name === 'title') return direction < 0 && words.length > 0;
  if (attr === undefined) return false;
  if (direction < 0 && SLUG_END.test(side) && !/\s/.test(text)) return true;
  const heading = index.elements.filter(({ name }) => name === 'h1').flatMap((each) => wordsOf(index.textOf(each)));
  return words.some((word) => heading.includes(word));
}

function wordsOf(text: string): string[] {
  return (text.match(/\p{L}+/gu) ?? []).map(lettersOf);
}

/** Returns the long and short names of weekdays and months, in the given language and in English. */
const calendarWordsOf = memoize(8, (locale) => {
  const days = Array.from({ length: 12 }, (_, month) => [0, 1].map((day) => Date.UTC(2001, month, 2 + day))).flat();
  const formats = [locale, 'en'].flatMap((language) =>
    (['long', 'short'] as const).map(
      (width) => new Intl.DateTimeFormat(language, { weekday: width, month: width, timeZone: 'UTC' }),
    ),
  );
  return new Set(formats.flatMap((format) => days.flatMap((day) => wordsOf(format.format(day)))));
});

/** Returns a pattern that matches the text literally, except that each number matches any number. */
export function anyNumberPatternOf(words = ''): string {
  return words
    .split(/\d+/)
    .map((part) => escapePattern(part))
    .join('\\d+');
}

/** Returns a pattern for the value's format: `\d+-\p{L}+` for `12-AB`. */
export function formatPatternOf(value: string): string {
  return value.replace(/\d+|\p{L}+|[^]/gu, (token) =>
    /^\d/.test(token) ? '\\d+' : /^\p{L}/u.test(token) ? '\\p{L}+' : escapePattern(token),
  );
}
