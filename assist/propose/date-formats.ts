// Derives the formats that could parse a date from the shape of its text.
import { uniqueBy } from '../../core/collections';
import { readDate } from '../../core/types/date';
import { dateFormatProblem, hasYear } from '../../core/types/date-format';
import { normalizeCharacters, vocabularyOf } from '../../core/types/locale';
import { type DateType, YEAR_CHOICES } from '../../core/types/reading';

/** A longer text contains more than a date, and needs a `pattern`. */
const MAX_LENGTH = 60;
const MAX_WORDS = 6;
const MAX_FORMATS = 2000;
const TIME =
  /(?<!\d)\d\d?(?=:\d\d| ?[ap]\.?m\b)(:\d\d)?(:\d\d(\.\d+)?)?(?:( ?)([ap]\.?m\b\.?))?(?:( ?)(z\b|\+\d\d:?\d\d|-\d{4}|(?<=:\d\d:\d\d\S* ?)-\d\d:\d\d))?/iu;
const IMPLAUSIBLE_FORMATS = [
  // The 10 in `March 3-10` or in `3 March 10 Uhr` is not a year.
  /^[^-]*[-–] ?yy(?!y)|(?<!y)yy ?'/,
  // A word between the numbers is probably a month's name in another language.
  /^(?!.*MMM).*[dMy]\W*'[^']+'\W*[dMy]/,
  // A range of times.
  /:mm.*:mm/,
];
const PART = new RegExp(`${TIME.source}|\\d+(?:(?:st|nd|rd|th)\\b)?|\\p{L}[\\p{L}\\p{M}]*|[^]`, 'giu');
/** The accepted orders of the year (`y`), the month (`M`) and the day (`d`) in a format. */
const ORDERS = new Set(['dMy', 'Mdy', 'yMd', 'dM', 'Md', 'My', 'yM']);
const FORMATS_BY_DIGIT_COUNT = new Map([
  [8, ['yyyyMMdd', 'ddMMyyyy', 'MMddyyyy']],
  [10, ['unix']],
  [12, ['yyyyMMddHHmm']],
  [13, ['unix-ms']],
  [14, ['yyyyMMddHHmmss']],
]);

export interface DateContext {
  /** The page's language. */
  locale?: string;
  now: string;
}

export interface DateReading {
  /** The first text that the field cannot parse. */
  text: string;
  value: string;
  keys: { format: string } & Partial<Pick<DateType, 'locale' | 'year' | 'timeZone'>>;
}

/**
 * Takes the first text that `type` cannot parse, and returns each date that it may mean, with the keys that produce
 * that date.
 */
export function dateReadings(texts: readonly string[], type: DateType, { locale, now }: DateContext): DateReading[] {
  const valueOf = (text: string, by: DateType): string | undefined => {
    const reading = readDate(text, by, { kind: 'text', now });
    return 'value' in reading ? String(reading.value) : undefined;
  };
  const text = texts.find((each) => valueOf(each, type) === undefined);
  if (text === undefined) return [];
  const languages = [{}, ...(locale ? [{ locale }] : [])];
  const zones = [{}, ...(type.name === 'datetime' && !type.timeZone ? [{ timeZone: 'UTC' }] : [])];
  const readings = formatsShapedLike(text, [type.locale, locale ?? type.locale]).flatMap((format) => {
    const years = hasYear(format) || type.year ? [{}] : YEAR_CHOICES.map((year) => ({ year }));
    const others = languages.flatMap((language) =>
      years.flatMap((year) => zones.map((zone) => ({ ...language, ...year, ...zone }))),
    );
    return others.flatMap((keys) => {
      const value = valueOf(text, { ...type, ...keys, formats: [format] });
      const needsNoFormat = value === valueOf(text, { ...type, ...keys });
      return value === undefined || needsNoFormat ? [] : { text, value, keys: { format, ...keys } };
    });
  });
  return uniqueBy(readings, ({ value, keys }) => `${value} ${orderOf(keys.format)} ${keys.year}`);
}

/** Returns the valid formats that have the same shape as the text. */
function formatsShapedLike(written: string, locales: readonly string[]): string[] {
  const text = normalizeCharacters(written);
  if (text.length > MAX_LENGTH || (text.match(/\p{L}+/gu) ?? []).length > MAX_WORDS) return [];
  if (/^\d+$/.test(text)) return FORMATS_BY_DIGIT_COUNT.get(text.length) ?? [];
  let formats = [''];
  for (const part of text.match(PART) ?? []) {
    formats = formats.flatMap((start) => tokensFor(part, locales).map((token) => start + token)).slice(0, MAX_FORMATS);
  }
  // A format without a day needs a four-digit year. Otherwise `03/04` could also mean March 2004.
  const isWhole = (format: string): boolean => orderOf(format).includes('d') || format.includes('yyyy');
  return formats.filter(
    (format) =>
      ORDERS.has(orderOf(format)) &&
      isWhole(format) &&
      !IMPLAUSIBLE_FORMATS.some((pattern) => pattern.test(format)) &&
      !dateFormatProblem(format),
  );
}

/** Returns the format tokens that could match one part of a date, the most likely first. */
function tokensFor(part: string, locales: readonly string[]): string[] {
  const time = TIME.exec(part);
  if (time) {
    const [, minutes, seconds, fraction, meridiemGap, meridiem, zoneGap, zone] = time;
    const clock = `${meridiem ? 'h' : 'H'}${minutes ? ':mm' : ''}${seconds ? ':ss' : ''}${fraction ? '.SSS' : ''}`;
    return [clock + (meridiem ? `${meridiemGap}a` : '') + (zone ? `${zoneGap}XXX` : '')];
  }
  if (/^\d{4}$/.test(part)) return ['yyyy'];
  if (/^\d\d?$/.test(part)) return part.length === 2 ? ['d', 'M', 'yy'] : ['d', 'M'];
  if (/^\d/.test(part)) return /\D$/.test(part) ? ['d'] : [];
  const isName = (unit: 'month' | 'weekday'): boolean =>
    locales.some((locale) => vocabularyOf(locale)[unit].has(part.toLowerCase()));
  const names = [...(isName('month') ? ['MMM'] : []), ...(isName('weekday') ? ['EEE'] : [])];
  if (/[a-z]/i.test(part)) return names[0] ? names : [`'${part}'`];
  // 月 and 日 are weekdays too, but mostly mark the month and the day.
  return [...names, part === "'" ? "''" : part];
}

function orderOf(format: string): string {
  return (format.replace(/'[^']*'/g, '').match(/y+|M+|d+/g) ?? []).map((token) => token[0]).join('');
}
