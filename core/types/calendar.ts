// Detects years of other calendars, so that they are not mistaken for Gregorian years.
import { parseLocale } from './locale';

export interface YearSpelling {
  /** True if the year has two digits, so that the century is assumed. */
  isShort: boolean;
  /** True if the month is written as a Gregorian month name. */
  hasMonthName: boolean;
}

/** Calendars whose current years could pass for recent Gregorian years. */
const LOOKALIKE_CALENDARS = ['chinese', 'coptic', 'dangi', 'ethiopic', 'indian'];
const ERA = /令和|平成|昭和|大正|明治|民[國国]|(?<![a-z])[RHS]\.? ?\d\d[./年-]/i;
const BUDDHIST_YEAR_OFFSET = 543;

/** Returns the Gregorian year, or advice. `-u-ca-gregory` in the locale declares that every year is Gregorian. */
export function gregorianYear(
  year: number,
  { isShort, hasMonthName }: YearSpelling,
  text: string,
  locale: string,
): number | { advice: string } {
  const calendar = calendarOf(locale);
  if (calendar === 'gregory' || calendar === 'iso8601') return year;
  if (!calendar && !isShort && year >= 1700 && year < 2050) return year;
  const isBuddhist = year >= 2400 && year < 2800;
  // Before 2484, the Thai year began in April.
  if (calendar === 'buddhist' && isBuddhist && year >= 2484) return year - BUDDHIST_YEAR_OFFSET;
  const { baseName, language } = parseLocale(locale);
  const ifGregorian = `If the year is Gregorian, set "locale: ${baseName}-u-ca-gregory".`;
  const adviceFor = (name: string): { advice: string } => ({
    advice: `Its year may be of the ${name} calendar. Look for an ISO date in an attribute, or read it as text. ${ifGregorian}`,
  });
  if (calendar && (isShort || LOOKALIKE_CALENDARS.includes(calendar) || year < 1700 || year >= 2400))
    return adviceFor(calendar);
  if (isBuddhist) {
    return {
      advice: `Its year may be of the Buddhist calendar. If it is, set "locale: ${baseName}-u-ca-buddhist". ${ifGregorian}`,
    };
  }
  if (isShort && ERA.test(text)) return adviceFor('Japanese or Minguo');
  if (year >= 1300 && year < 1480 && !hasMonthName) return adviceFor('Persian or Hijri');
  if (year >= 5600 && year < 5900) return adviceFor('Hebrew');
  return language === 'ne' && year >= 2050 && year < 2200 ? adviceFor('Nepali') : year;
}

/** Returns the calendar that the locale names, or the non-Gregorian calendar that is common in that locale. */
function calendarOf(locale: string): string | undefined {
  const { calendar, language, region = '' } = parseLocale(locale);
  if (calendar) return calendar;
  if (language === 'th') return 'buddhist';
  if (['fa', 'ps', 'lrc', 'mzn'].includes(language) || ['IR', 'AF'].includes(region)) return 'persian';
  return region === 'SA' ? 'islamic' : undefined;
}

/** Expands a two-digit year to a year from 1961 to 2060. */
export function fullYear(year: number): number {
  return year + (year > 60 ? 1900 : 2000);
}

/** True if an unparsed text has an era, or a Persian, Hijri or Hebrew year, and has no Gregorian year. */
export function hasNonGregorianYear(text: string): boolean {
  return (ERA.test(text) || /\b(?:1[34]|5[78])\d\d\b/.test(text)) && !/\b(?:19|20)\d\d\b/.test(text);
}
