// How a locale writes numbers and dates. The data is stored in locales.json, because Intl varies with Node's version.
import { lazy, memoize } from '../memo';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';

interface LocaleData {
  currencies: string;
  /**
   * Notations by locale, stored only where a locale differs from its parent. `,.3` is the group separator, the decimal
   * separator and the group size. `¤` marks a notation for prices.
   */
  numbers: Record<string, string>;
  /** Names by language. `|` separates months (or weekdays), and `/` separates the spellings of one name. */
  dates: Record<string, [months: string, weekdays: string, halves: string, fillers: string]>;
}

export interface Notation {
  group: string;
  decimal: string;
  /** The size of each group except the last, which always has three digits. */
  groupSize: number;
  isForPrices?: boolean;
}

/** Maps a name (its `wordsOf`, joined by spaces) to its number, counting from 1. */
export type NumbersByName = Map<string, number>;

export interface Vocabulary {
  month: NumbersByName;
  weekday: NumbersByName;
  /** The words for AM (1) and PM (2). */
  half: NumbersByName;
  fillers: Set<string>;
}

const localeData = lazy(() => require('./locales.json') as LocaleData);
export const currencyCodes = lazy(() => new Set(localeData().currencies.split(' ')));

/** Returns plain data, because `Intl.Locale`'s getters are slow. The default locale avoids Intl's slow start too. */
export const parseLocale = memoize(32, (tag): Pick<Intl.Locale, 'baseName' | 'language' | 'region' | 'calendar'> => {
  if (tag === 'en') return { baseName: tag, language: tag };
  const { baseName, language, region, calendar } = new Intl.Locale(tag);
  return { baseName, language, region, calendar };
});

export function localeProblem(tag: string): string | undefined {
  try {
    if (Object.hasOwn(localeData().dates, parseLocale(tag).language)) return undefined;
  } catch {}
  return `${quote(tag)} is not a known locale. Use a language tag such as en, de or pt-BR.`;
}

/** Returns a locale's notations, the usual one first. Prices or other CLDR releases may add further notations. */
export function notationsOf(locale: string): Notation[] {
  const { numbers } = localeData();
  const parts = parseLocale(locale).baseName.split('-');
  const closest = [3, 2, 1].map((count) => numbers[parts.slice(0, count).join('-')]).find(Boolean) ?? numbers.en!;
  return closest.split('|').map((signs) => ({
    group: signs[0]!,
    decimal: signs[1]!,
    groupSize: Number(signs[2]),
    isForPrices: signs[3] === '¤',
  }));
}

/** Common spellings that CLDR lacks. */
const ENGLISH_WEEKDAYS = Object.entries({ tues: 2, thur: 4, thurs: 4 });
const DAY_PERIODS = Object.entries({ am: 1, 'a m': 1, pm: 2, 'p m': 2 });
const FILLERS = ['of', 'the', 'at', 'uhr'];

/** The names of the Gregorian calendar in every region of the locale's language. */
export const vocabularyOf = memoize(32, (locale): Vocabulary => {
  const { language } = parseLocale(locale);
  const [months, weekdays, dayPeriods, fillers] = localeData().dates[language] ?? localeData().dates.en!;
  const numberedNames = (list: string): [string, number][] =>
    list
      .split('|')
      .flatMap((names, index) => (names.match(/[^/]+/g) ?? []).map((name): [string, number] => [name, index + 1]));
  return {
    month: new Map(numberedNames(months)),
    weekday: new Map([...numberedNames(weekdays), ...(language === 'en' ? ENGLISH_WEEKDAYS : [])]),
    half: new Map([...DAY_PERIODS, ...numberedNames(dayPeriods)]),
    fillers: new Set([...FILLERS, ...fillers.split('/')]),
  };
});

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[^\s,./|·•–—-]+/g) ?? [];
}

const DIRECTION_MARKS = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const WIDE_AND_SMALL_FORMS = /[\ufe50-\ufe6b\uff01-\uff5e\uffe0-\uffe6]/g;

/**
 * Converts any script's digits to 0-9 and full-width signs to plain ones, normalizes spaces, and drops direction marks.
 */
export function normalizeCharacters(text: string): string {
  if (/^[ -~]*$/.test(text) && !text.includes('  ')) return text;
  const narrow = text.replace(DIRECTION_MARKS, '').replace(WIDE_AND_SMALL_FORMS, (sign) => sign.normalize('NFKC'));
  return normalizeLine(narrow).replace(/(?!\d)\p{Nd}/gu, latinDigit);
}

/** Unicode encodes each script's digits consecutively, starting with zero. */
const latinDigit = memoize(64, (digit) => {
  const code = digit.codePointAt(0)!;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
});
