// Reads the `date` and `datetime` types: validates the written date, and resolves its year and time zone.
import { quote } from '../wording';
import { gregorianYear, hasNonGregorianYear } from './calendar';
import { readByFormat } from './date-format';
import { readWithoutFormat, type WrittenDate } from './date-words';
import {
  type DateType,
  type Suspicion,
  isHumanReadable,
  type ValueSource,
  type Reading,
  refusal,
  doubt,
  applySuspicions,
} from './reading';
import { normalizeCharacters } from './locale';
import {
  type LocalTime,
  localTimeAt,
  hasOffset,
  MINUTE,
  offsetMinutesOf,
  resolveByName,
  resolveByOffset,
  resolveInZone,
  type ResolvedOffset,
} from './time-zone';
import { zoneMeaningsOf } from './zone-names';

const MAX_LENGTH = 200;
const TIME_RANGE =
  /\d(?:[:.]\d\d|\s?[ap]\.?m\.?|\s?h|\s?Uhr) ?[\p{Pd}−~] ?\d|\d ?[\p{Pd}−~] ?\d\d?(?::\d\d|\s?[ap]\.?m\b|\s?Uhr)/iu;
const RANGE_ADVICE = 'It may be a range of times. Keep one with "pattern", or set "format" if it ends in an offset.';

const YEAR_ADVICE = 'Set "year" to next, last or nearest, or join it to a year on the page with "template".';
/** The longest gap between two leap years, and so how far to search for a 29 February. */
const YEARS_AROUND = 8;

export function readDate(written: string, type: DateType, source: ValueSource): Reading {
  const { formats, locale } = type;
  const text = written.length > MAX_LENGTH ? '' : normalizeCharacters(written);
  if (!formats) {
    const date = readWithoutFormat(text, locale);
    return date ? resolveDate(date, written, text, type, source) : { advice: adviceFor(text, type) };
  }
  const dates = formats.map((format) => readByFormat(text, format, locale));
  const readings = dates.flatMap((date) => (date ? resolveDate(date, written, text, type, source) : []));
  const [first, ...others] = readings.filter((reading) => 'value' in reading);
  if (!first) return readings[0] ?? { advice: adviceFor(text, type) };
  const conflicting = others.find(({ value }) => value !== first.value);
  if (!conflicting) return first;
  const advice = `Another of its formats makes it ${conflicting.value}. Keep only those that the page uses.`;
  return applySuspicions(written, first.value, [doubt(advice)], 'doubtful-time', source);
}

function resolveDate(date: WrittenDate, written: string, text: string, type: DateType, source: ValueSource): Reading {
  const year = yearOf(date, text, type, source);
  if (typeof year !== 'number') return year;
  const clock = clockOf(date, year);
  if (typeof clock !== 'number') return clock;
  const isInstant = date.time !== undefined && (date.offset ?? date.zoneName) !== undefined;
  if (type.name === 'date' && !(isInstant && type.timeZone)) {
    return { value: `${zeroPad(year, 4)}-${zeroPad(date.month, 2)}-${zeroPad(date.day, 2)}` };
  }
  if (!date.time) return { advice: 'It has no time of day. Use "type: date".' };
  const range = type.formats ? undefined : rangeSuspicion(text, date, clock, type, source);
  const resolved = resolveOffset(date, clock, type);
  if ('advice' in resolved) return { advice: range?.advice ?? resolved.advice };
  const instant = clock - resolved.offset * MINUTE;
  const value =
    type.name === 'date'
      ? new Date(localTimeAt(instant, type.timeZone)).toISOString().split('T')[0]!
      : new Date(instant).toISOString().replace('.000Z', 'Z');
  return applySuspicions(written, value, [range, resolved.suspicion], 'doubtful-time', source);
}

function zeroPad(number: number, digits: number): string {
  return String(number).padStart(digits, '0');
}

function yearOf(date: WrittenDate, text: string, type: DateType, source: ValueSource): number | { advice: string } {
  const { year } = date;
  if (year === undefined) {
    if (!type.year || source.now === undefined) return { advice: `It has no year. ${YEAR_ADVICE}` };
    return yearAround(date, new Date(localTimeAt(Date.parse(source.now), type.timeZone)), type.year);
  }
  if (year < 1000 || year > 9999) return { advice: adviceFor(text, type) };
  return source.isConstant ? year : gregorianYear(year, date, text, type.locale);
}

/** Returns the year of the day's next, last or nearest occurrence. Today qualifies for all three. */
function yearAround({ month, day }: WrittenDate, now: Date, choice: DateType['year']): number {
  const thisYear = now.getUTCFullYear();
  const today = Date.UTC(thisYear, now.getUTCMonth(), now.getUTCDate());
  const occurrences = Array.from({ length: 2 * YEARS_AROUND + 1 }, (_, index) => thisYear + YEARS_AROUND - index)
    .map((year) => new Date(Date.UTC(year, month - 1, day)))
    .filter((date) => date.getUTCDate() === day)
    .map((date) => ({ year: date.getUTCFullYear(), ahead: date.getTime() - today }))
    .filter(({ ahead }) => (choice === 'next' ? ahead >= 0 : choice === 'nearest' || ahead <= 0));
  return occurrences.toSorted((a, b) => Math.abs(a.ahead) - Math.abs(b.ahead))[0]?.year ?? thisYear;
}

function clockOf(
  { year: written, month, day, weekday, time }: WrittenDate,
  year: number,
): LocalTime | { advice: string } {
  const { hour = 0, minute = 0, second = 0, fraction = '' } = time ?? {};
  const millisecond = fraction ? Number(fraction.padEnd(3, '0').slice(0, 3)) : 0;
  const midnight = Date.UTC(year, month - 1, day);
  // Every month has at least 28 days.
  const isValidDay = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight < Date.UTC(year, month, 1));
  const isEndOfDay = hour === 24 && minute + second + millisecond === 0;
  if (!isValidDay || !((hour < 24 && minute < 60 && second < 60) || isEndOfDay))
    return { advice: 'There is no such day or time.' };
  if (weekday !== undefined && weekday % 7 !== new Date(midnight).getUTCDay())
    return { advice: `Its weekday does not fit its day${written === undefined ? ` in ${year}` : ''}.` };
  return midnight + (hour * 60 + minute) * MINUTE + second * 1000 + millisecond;
}

function resolveOffset(
  { offset, zoneName: name, standard, time }: WrittenDate,
  clock: LocalTime,
  { formats, timeZone }: DateType,
): ResolvedOffset {
  if (offset !== undefined) return resolveByOffset(offset, name, clock);
  if (name === undefined) return resolveInZone(clock, timeZone);
  // If a format has an unknown zone name and `timeZone` is set, the author probably knows that they agree.
  if (formats && zoneMeaningsOf(name).length === 0) {
    const advice = `${quote(name)} is not a known zone, so "timeZone" was used. If that is right, leave the name out with "pattern".`;
    const local = resolveInZone(clock, timeZone);
    return 'advice' in local ? local : { ...local, suspicion: local.suspicion ?? doubt(advice) };
  }
  return resolveByName(
    { clock, name, isRfc2822: standard === 'RFC 2822', hasSeconds: time?.second !== undefined },
    timeZone,
  );
}

/**
 * Detects that the `-02:00` of `22:00-02:00` may be the end of a range rather than an offset. It is always an offset
 * after seconds, ISO's `T` or `GMT`, or if written as `-0200`.
 */
function rangeSuspicion(
  text: string,
  date: WrittenDate,
  clock: LocalTime,
  { timeZone }: DateType,
  source: ValueSource,
): Suspicion | undefined {
  const { offset = '', time, standard } = date;
  const end = /^[-−](\d\d?)(?::\d\d)?$/.exec(offset)?.[1];
  if (end === undefined || !time || time.second !== undefined || standard) return undefined;
  const [before, after] = [
    text.slice(0, text.lastIndexOf(offset)),
    text.slice(text.lastIndexOf(offset) + offset.length),
  ];
  const endsLater = Number(end) >= time.hour;
  if (end.length === 1 || endsLater || /^ ?(?:Uhr|h)\b/i.test(after)) return refusal(RANGE_ADVICE);
  // If the offset is that of `timeZone`, a range would start at the same instant, so the value is right either way.
  if (timeZone !== undefined && hasOffset(timeZone, clock, offsetMinutesOf(offset))) return undefined;
  const isOneNight = Number(end) + 24 - time.hour <= 12;
  if (before.endsWith(' ')) return isOneNight ? doubt(RANGE_ADVICE) : undefined;
  if (!/^\d{4}-\d/.test(text)) return refusal(RANGE_ADVICE);
  // The text is ISO 8601 with a space in place of the `T`.
  if (!isHumanReadable(source)) return isOneNight ? doubt(RANGE_ADVICE) : undefined;
  return isOneNight ? refusal(RANGE_ADVICE) : doubt(RANGE_ADVICE);
}

function adviceFor(text: string, { formats, locale, year }: DateType): string {
  if (hasNonGregorianYear(text)) {
    return 'It may be a date of another calendar. Look for an ISO date in an attribute, or read it as text.';
  }
  if (formats) return `It does not fit the format ${formats.map((format) => quote(format)).join(' or ')}.`;
  if (/^\d\d?[./] ?\d\d?\.?(?:$|,? (?!\d+\b(?!:| ?[ap]\.?m)))/i.test(text)) {
    const order = 'Set "format" to say which part is the day and which the month, such as dd/MM.';
    return year ? order : `It has no year. ${YEAR_ADVICE} Then: ${order}`;
  }
  if (/^(?:\d{10}|\d{13})$/.test(text)) return `For Unix time, set "format: ${text.length > 10 ? 'unix-ms' : 'unix'}".`;
  if (!/^\d{4}-\d\d-\d\d/.test(text) && /^(?:\p{L}+\.?,? )?\d{1,4}[./-] ?\d\d?[./-] ?\d+(?![\d:.])/u.test(text)) {
    return `Set "format" to say which part is the day and which the month, such as ${exampleFormat(text)}.`;
  }
  if (TIME_RANGE.test(text)) return RANGE_ADVICE;
  return `It is not ISO 8601, RFC 2822, or a day, month name and year in locale ${locale}. Set "pattern", "format" or "locale".`;
}

/** Returns a format that matches the three numbers in the text, for use in advice. */
function exampleFormat(text: string): string {
  const [, first = '', separator, second, last = ''] = /(\d+)([./-] ?)(\d+)[./-] ?(\d+)/.exec(text)!;
  const year = last.length === 2 ? 'yy' : 'yyyy';
  if (first.length === 4) return ['yyyy', 'MM', 'dd'].join(separator);
  return (Number(second) > 12 ? ['MM', 'dd', year] : ['dd', 'MM', year]).join(separator);
}
