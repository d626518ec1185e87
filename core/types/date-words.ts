// Dates that need no format: ISO 8601, RFC 2822, and words such as "Tuesday, March 3rd, 2026 at 5:30 pm UTC".
import { memoize } from '../memo';
import { fullYear, type YearSpelling } from './calendar';
import { type NumbersByName, vocabularyOf, wordsOf } from './locale';
import { OFFSET, zoneAtStart } from './zone-names';

/** A date as the page shows it. */
export interface WrittenDate extends YearSpelling {
  year: number | undefined;
  month: number;
  day: number;
  /** Monday is 1. */
  weekday?: number;
  time?: { hour: number; minute: number; second?: number; fraction?: string };
  /** For example `Z`, `+01:00` or `GMT-5`. */
  offset?: string;
  /** For example `CET`, `e.s.t.` or `Pacific Time`. */
  zoneName?: string;
  /** The standard that the date follows, which defines the meaning of its offset or zone name. */
  standard?: 'ISO 8601' | 'RFC 2822';
}

const ISO_DAY = /^(\d{4})-(\d\d)-(\d\d)(?:$|([T ])(?=\d\d:\d\d))/i;
const ISO_TIME = /^(?!24)(\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?/;
const RFC_2822_DATE =
  /^(?:(Mon|Tue|Wed|Thu|Fri|Sat|Sun), )?(\d\d?) (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) (\d{2,4}) (\d\d):(\d\d)(?::(\d\d))? (?:(UT|GMT|[ECMP][SD]T)|([Zz]|[+-]\d{4}))$/;
const COMMENT = /\(([^()]*)\)/g;
const TIME = /(?<![\d:])(\d\d?)(?::(\d\d)(?::(\d\d))?|(?= ?[ap]\.? ?m\b))(?: ?([ap])\.? ?m\b\.?)?(?: ?Uhr\b)?/i;
const LEADING_OFFSET = new RegExp(`^ ?(?:(${OFFSET})|\\(((?=[UG])${OFFSET})\\))`, 'i');
const DAY = /^\d\d?(?:st|nd|rd|th|er|º)?$/;
// Numeric dates in which the order of year, month and day is unambiguous.
const EAST_ASIAN_DAY = /^(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日일]$/;
const DASHED_DAY = /^(\d{4})-(\d\d)-(\d\d),?(?: at)?$/;
const NOON = /\b(?:12(?::00)? ?(?:p\.?m\.? )?)?noon\b/i;
const MAY_HAVE_TIME = /:|[ap]\.? ?m\b|noon/i;
const MAX_WORDS_IN_NAME = 6;

/** Returns undefined unless every word is recognized. The caller validates that the day exists. */
export function readWithoutFormat(text: string, locale: string): WrittenDate | undefined {
  if (!MAY_HAVE_TIME.test(text)) return readIso(text) ?? readDay(text, locale);
  return readIso(text) ?? readRfc2822(text) ?? readWords(text.replace(NOON, '12:00'), locale);
}

/** Converts to the 24-hour clock. `15:00 PM` is redundant but accepted, and `15:00 AM` returns NaN. */
export function to24Hour(hour: number, isAfternoon: boolean): number {
  if (hour > 12) return isAfternoon ? hour : Number.NaN;
  return (hour % 12) + (isAfternoon ? 12 : 0);
}

function optionalNumber(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits);
}

function readIso(text: string): WrittenDate | undefined {
  const match = ISO_DAY.exec(text);
  if (!match) return undefined;
  const [start, year, month, day, divider] = match;
  const date = { year: Number(year), month: Number(month), day: Number(day), isShort: false, hasMonthName: false };
  if (!divider) return date;
  const [clock, hour, minute, second, fraction] = ISO_TIME.exec(text.slice(start.length)) ?? [];
  if (!clock) return undefined;
  const { offset, zoneName, rest } = zoneAfterTime(text.slice(start.length + clock.length));
  if (rest) return undefined;
  const time = { hour: Number(hour), minute: Number(minute), second: optionalNumber(second), fraction };
  return { ...date, time, offset, zoneName, standard: divider === ' ' ? undefined : 'ISO 8601' };
}

function readRfc2822(text: string): WrittenDate | undefined {
  const match = RFC_2822_DATE.exec(text.replace(COMMENT, ' ').replace(/ +/g, ' ').trim());
  if (!match) return undefined;
  const [, weekday = '', day, month, year, hour, minute, second, name, offset] = match;
  const english = vocabularyOf('en');
  const isShort = Number(year) < 100;
  const comment = [...text.matchAll(COMMENT)].map((each) => zoneAtStart(each[0])).find((zone) => zone?.isKnown);
  // A comment may name another zone after `GMT`. Treating `GMT` as an offset lets the caller check that both agree.
  const isUniversal = comment && (name === 'GMT' || name === 'UT');
  return {
    year: isShort ? fullYear(Number(year)) : Number(year),
    isShort,
    hasMonthName: true,
    month: english.month.get(month!.toLowerCase())!,
    day: Number(day),
    weekday: english.weekday.get(weekday.toLowerCase()),
    time: { hour: Number(hour), minute: Number(minute), second: optionalNumber(second) },
    offset: isUniversal ? 'Z' : offset,
    zoneName: isUniversal ? comment.name : (name ?? comment?.name),
    standard: 'RFC 2822',
  };
}

function readWords(text: string, locale: string): WrittenDate | undefined {
  const match = TIME.exec(text);
  if (!match) return readDay(text, locale);
  const [clock, hours, minute = 0, second, meridiem] = match;
  if (Number(hours) > (meridiem ? 12 : 23)) return undefined;
  const hour = meridiem ? to24Hour(Number(hours), meridiem.toLowerCase() === 'p') : Number(hours);
  const time = { hour, minute: Number(minute), second: optionalNumber(second) };
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + clock.length)];
  const { offset, zoneName, rest } = zoneAfterTime(after);
  const dayWithoutZone = readDay(`${before} ${rest}`.trim(), locale);
  // In `10:00 OCT 3`, what looks like a zone is part of the day.
  if (!dayWithoutZone || (zoneName && !offset && isDayWord(zoneName, locale))) {
    const day = readDay(`${before} ${after}`.trim(), locale);
    if (day || !dayWithoutZone) return day && { ...day, time };
  }
  return { ...dayWithoutZone, time, offset, zoneName };
}

/**
 * True if the word is a weekday or "AT". A known time zone in capitals counts as a zone, even `PT`, which is also
 * Polish for Friday.
 */
function isDayWord(word: string, locale: string): boolean {
  if (word === word.toUpperCase() && zoneAtStart(word)?.isKnown) return false;
  return phrasesOf(locale).weekday.has(wordsOf(word).join(' ')) || word === 'AT';
}

/** Parses an offset, a zone name, or both: `GMT+0200 (Central European Summer Time)`. */
function zoneAfterTime(text: string): { offset?: string; zoneName?: string; rest: string } {
  const [offsetText = '', plain, bracketed] = LEADING_OFFSET.exec(text) ?? [];
  const zone = zoneAtStart(text.slice(offsetText.length));
  return {
    offset: plain ?? bracketed,
    zoneName: zone?.name,
    rest: text.slice(offsetText.length + (zone?.length ?? 0)),
  };
}

/**
 * The locale's month and weekday names. Numeric names are left out, as they could be the day. A word that occurs in
 * only one name also matches alone: `quarta` for `quarta-feira`.
 */
const phrasesOf = memoize(32, (locale) => {
  const withWords = (names: NumbersByName): NumbersByName => {
    const phrases = [...names].filter(([name]) => /\p{L}/u.test(name));
    const words = phrases.flatMap(([name, number]) => name.split(' ').map((word): [string, number] => [word, number]));
    const isUnambiguous = ([word, number]: [string, number]): boolean =>
      /^\D{3,}$/.test(word) && words.every(([other, otherNumber]) => other !== word || otherNumber === number);
    return new Map([...words.filter(isUnambiguous), ...phrases]);
  };
  const { month, weekday, fillers } = vocabularyOf(locale);
  const lengths = [...month.keys(), ...weekday.keys(), ...fillers].map((name) => name.split(' ').length);
  const maxWords = Math.min(Math.max(...lengths), MAX_WORDS_IN_NAME);
  return { month: withWords(month), weekday: withWords(weekday), fillers, maxWords };
});

function readDay(text: string, locale: string): WrittenDate | undefined {
  const numbers = EAST_ASIAN_DAY.exec(text) ?? DASHED_DAY.exec(text);
  if (numbers) {
    return {
      year: optionalNumber(numbers[1]),
      month: Number(numbers[2]),
      day: Number(numbers[3]),
      isShort: false,
      hasMonthName: false,
    };
  }
  const phrases = phrasesOf(locale);
  let year: number | undefined, month: number | undefined, day: number | undefined, weekday: number | undefined;
  const takePhrase = (phrase: string): boolean => {
    if (year === undefined && /^\d{4}$/.test(phrase)) year = Number(phrase);
    else if (day === undefined && DAY.test(phrase)) day = Number.parseInt(phrase, 10);
    else if (month === undefined && phrases.month.has(phrase)) month = phrases.month.get(phrase);
    else if (weekday === undefined && phrases.weekday.has(phrase)) weekday = phrases.weekday.get(phrase);
    else return phrases.fillers.has(phrase);
    return true;
  };
  // Read from the end, because in Spanish an earlier "mar" is the weekday and a later one the month. The longest phrase
  // wins.
  const words = wordsOf(text);
  for (let end = words.length; end > 0;) {
    let start = Math.max(0, end - phrases.maxWords);
    while (start < end - 1 && !takePhrase(words.slice(start, end).join(' '))) start++;
    if (start === end - 1 && !takePhrase(words[start]!)) return undefined;
    end = start;
  }
  if (month === undefined || day === undefined) return undefined;
  return { year, month, day, weekday, isShort: false, hasMonthName: true };
}
