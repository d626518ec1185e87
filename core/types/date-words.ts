// Dates that name their month, such as "Tuesday, March 3rd, 2026 at 5:30 pm UTC". The words come from Intl.
import type { DateObjectUnits } from 'luxon';
import { memoize } from '../memo';

export interface DateWords {
  units: DateObjectUnits;
  /** As written after the time: `+01:00`, `UTC`, `PST`. */
  zone?: string;
}

const TIME =
  /(?<![\d:])(\d\d?)(?::(\d\d)(?::(\d\d))?|(?= ?[apAP]\.?[mM]\b))(?: ?([apAP])\.?[mM]\b\.?)?(?: ?((?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?\b|Z\b|UTC\b|[A-Z]{1,3}T\b))?/;
const DAY = /^(\d\d?)(?:st|nd|rd|th|er|º)?$/;
const EAST_ASIAN = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]$/;
const EXTRA_WORDS = ['of', 'the', 'at', 'uhr'];
/** Common spellings that Intl does not give. */
const ENGLISH = { month: { sep: 9, sept: 9 }, weekday: { tues: 2, thur: 4, thurs: 4 } };

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[^\s,./|·•–—-]+/g) ?? [];
}

const vocabularyOf = memoize(32, (locale) => {
  const isEnglish = /^en\b/i.test(locale);
  const month = new Map(Object.entries(isEnglish ? ENGLISH.month : {}));
  const weekday = new Map(Object.entries(isEnglish ? ENGLISH.weekday : {}));
  const fillers = new Set(EXTRA_WORDS);
  const styles: Intl.DateTimeFormatOptions[] = [
    { dateStyle: 'full', timeStyle: 'short' },
    { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
    { month: 'long' },
    { month: 'short' },
  ];
  for (const style of styles) {
    const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
    // Another calendar's year would be taken for a Gregorian one.
    if (format.resolvedOptions().calendar !== 'gregory') break;
    for (let index = 0; index < 12; index++) {
      // The first days of a year's months fall on every weekday.
      const day = new Date(Date.UTC(2001, index, 1));
      for (const { type, value } of format.formatToParts(day)) {
        for (const word of wordsOf(value).filter((each) => !/\d/.test(each))) {
          if (type === 'month') month.set(word, index + 1);
          else if (type === 'weekday') weekday.set(word, day.getUTCDay() || 7);
          else if (type === 'literal') fillers.add(word);
        }
      }
    }
  }
  // Portuguese ends five weekdays in "-feira", and Catalan starts its months with "de".
  for (const word of ['feira', 'de']) if (weekday.delete(word) || month.delete(word)) fillers.add(word);
  return { month, weekday, fillers };
});

/** Undefined unless every word is accounted for. Whether the day exists is left to the caller. */
export function readDateWords(text: string, locale: string): DateWords | undefined {
  const time = TIME.exec(text);
  const day = dayOf((time ? text.replace(time[0], ' ') : text).trim(), locale);
  if (!day || !time) return day && { units: day };
  const [, hours, minute = 0, second = 0, half, zone] = time;
  if (Number(hours) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return { units: { ...day, hour, minute: Number(minute), second: Number(second) }, zone };
}

function dayOf(text: string, locale: string): DateObjectUnits | undefined {
  const [, year, month, day] = EAST_ASIAN.exec(text) ?? [];
  if (year) return { year: Number(year), month: Number(month), day: Number(day) };
  const vocabulary = vocabularyOf(locale);
  const units: Record<string, number> = {};
  const take = (unit: string, value: number | string | undefined): boolean => {
    if (value === undefined || unit in units) return false;
    units[unit] = Number(value);
    return true;
  };
  // Backwards, as Spanish "mar" is a weekday before it is a month.
  const isRead = wordsOf(text)
    .toReversed()
    .every(
      (word) =>
        take('year', /^\d{4}$/.exec(word)?.[0]) ||
        take('day', DAY.exec(word)?.[1]) ||
        take('month', vocabulary.month.get(word)) ||
        take('weekday', vocabulary.weekday.get(word)) ||
        vocabulary.fillers.has(word),
    );
  return isRead && ['year', 'month', 'day'].every((unit) => unit in units) ? units : undefined;
}
