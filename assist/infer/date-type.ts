// Chooses the `type`, `format` and `locale` that parse some texts as dates, if the page makes their meaning clear.
import type { Field } from '../../core/contract/field-schema';
import type { PageText } from '../../core/text/page-text';

export const DAY_FIRST = ['d/M/yyyy', 'd.M.yyyy', 'd-M-yyyy'];
export const MONTH_FIRST = ['M/d/yyyy', 'M-d-yyyy'];
/** With a two-digit year, only slashes or zero-padding distinguish a date from a version or a case number. */
const SHORT_DAY_FIRST = ['d/M/yy', 'dd.MM.yy', 'dd-MM-yy'];
const SHORT_MONTH_FIRST = ['M/d/yy', 'MM-dd-yy'];
const UNAMBIGUOUS_FORMATS = ['yyyy/M/d', 'yyyy.MM.dd', 'yyyy. M. d', 'd. M. yyyy', 'd-MMM-yyyy', 'd-MMM-yy'];
const TIMES = [' ', ', ', ' - '].flatMap((gap) => ['H:mm', 'H:mm:ss', 'h:mm a', 'h:mm:ss a'].map((time) => gap + time));
/** Languages to try if the page states none, or the wrong one. No month name means different months in two of them. */
const LANGUAGES = ['es', 'de', 'fr', 'pt', 'it', 'nl', 'ru', 'pl', 'tr', 'sv', 'ja', 'ko'];
const NUMERIC_DATE = /(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2(?:\d\d){1,2}(?![\d/-])/g;
const MONTHS = 12;

/**
 * Returns the contract keys that parse the texts as dates, or undefined if there are none or the order of day and month
 * is ambiguous. `fits` tests whether some keys parse every text. `sample` is one of the texts.
 */
export function dateKeys(
  page: PageText,
  sample: string,
  locale: string | undefined,
  fits: (keys: Field) => boolean,
): Field | undefined {
  const locales = [undefined, locale, ...(/\p{L}/u.test(sample) ? LANGUAGES : [])];
  const keysWithoutFormat: Field[] = [
    { type: 'datetime' },
    ...locales.map((each): Field => ({ type: 'date', locale: each })),
  ];
  const fittingKeys = keysWithoutFormat.find(fits);
  if (fittingKeys) return fittingKeys;
  const { dayFirst, monthFirst } = ordersThatFit(sample, fits);
  if (!dayFirst || !monthFirst) return dayFirst ?? monthFirst ?? formatThatFits(UNAMBIGUOUS_FORMATS, sample, fits);
  const order = orderOnPage(page, sample);
  return order && { dayFirst, monthFirst }[order];
}

/** Returns the day-first and the month-first keys, each only if it parses every text. */
export function ordersThatFit(
  sample: string,
  fits: (keys: Field) => boolean,
): Record<'dayFirst' | 'monthFirst', Field | undefined> {
  return {
    dayFirst: formatThatFits([...DAY_FIRST, ...SHORT_DAY_FIRST], sample, fits),
    monthFirst: formatThatFits([...MONTH_FIRST, ...SHORT_MONTH_FIRST], sample, fits),
  };
}

function formatThatFits(formats: readonly string[], sample: string, fits: (keys: Field) => boolean): Field | undefined {
  const times = sample.includes(':') ? TIMES : [''];
  return formats.flatMap((day) => times.map((time): Field => ({ type: 'date', format: day + time }))).find(fits);
}

/** Returns the order of day and month that the page's dates with the sample's separator prove, unless they conflict. */
function orderOnPage(page: PageText, sample: string): 'dayFirst' | 'monthFirst' | undefined {
  const separator = /[/.-]/.exec(sample)?.[0];
  const dates = [...page.wholePage().text.matchAll(NUMERIC_DATE)].filter((date) => date[2] === separator);
  const isDayFirst = dates.some(([, first]) => Number(first) > MONTHS);
  const isMonthFirst = dates.some((date) => Number(date[3]) > MONTHS);
  if (isDayFirst === isMonthFirst) return undefined;
  return isDayFirst ? 'dayFirst' : 'monthFirst';
}
