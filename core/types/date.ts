// Days and instants: whether what is written exists, and what it means.
import { quote } from '../wording';
import { gregorianYear, showsOtherCalendar } from './calendar';
import { readByFormat } from './date-format';
import { readWithoutFormat, type WrittenDate } from './date-words';
import { type Doubt, refusal, warning, weigh } from './doubt';
import { plainText } from './locale';
import { type DateType, isForPeople, type Origin, type Reading } from './reading';
import {
  type Clock,
  hasOffset,
  MINUTE,
  minutesOf,
  placeByName,
  placeByOffset,
  placeInZone,
  type Placing,
} from './time-zone';
import { meaningsOf } from './zone-names';

const MAX_LENGTH = 200;
const TIME_RANGE =
  /\d(?:[:.]\d\d|\s?[ap]\.?m\.?|\s?h|\s?Uhr) ?[\p{Pd}−~] ?\d|\d ?[\p{Pd}−~] ?\d\d?(?::\d\d|\s?[ap]\.?m\b|\s?Uhr)/iu;
const RANGE_ADVICE = 'It may be a range of times. Keep one with "pattern", or set "format" if it ends in an offset.';

export function readDate(written: string, type: DateType, origin: Origin): Reading {
  const { format, locale } = type;
  const text = written.length > MAX_LENGTH ? '' : plainText(written);
  const date = format ? readByFormat(text, format, locale) : readWithoutFormat(text, locale);
  if (!date || date.year < 1000 || date.year > 9999) return { advice: adviceFor(text, type) };
  const year = origin.isConstant ? date.year : gregorianYear(date, text, locale);
  if (typeof year !== 'number') return year;
  const clock = clockOf({ ...date, year });
  if (typeof clock !== 'number') return clock;
  if (type.name === 'date')
    return { value: new Date(Date.UTC(year, date.month - 1, date.day)).toISOString().slice(0, 10) };
  if (!date.time) return { advice: 'It has no time of day. Use "type: date".' };
  const range = format ? undefined : rangeDoubt(text, date, clock, type, origin);
  const placing = place(date, clock, type);
  if ('advice' in placing) return { advice: range?.advice ?? placing.advice };
  const instant = new Date(clock - placing.offset * MINUTE).toISOString().replace('.000Z', 'Z');
  return weigh(written, instant, [range, placing.doubt], 'doubtful-time', origin);
}

function clockOf({ year, month, day, weekday, time }: WrittenDate): Clock | { advice: string } {
  const { hour = 0, minute = 0, second = 0, fraction = '' } = time ?? {};
  const millisecond = Number(fraction.padEnd(3, '0').slice(0, 3));
  const midnight = new Date(Date.UTC(year, month - 1, day));
  const isDay = midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === day;
  const isEndOfDay = hour === 24 && minute + second + millisecond === 0;
  if (!isDay || !((hour < 24 && minute < 60 && second < 60) || isEndOfDay))
    return { advice: 'There is no such day or time.' };
  if (weekday !== undefined && weekday % 7 !== midnight.getUTCDay())
    return { advice: 'Its weekday does not fit its day.' };
  return Date.UTC(year, month - 1, day, hour, minute, second, millisecond);
}

function place(
  { offset, zoneName: name, standard, time }: WrittenDate,
  clock: Clock,
  { format, timeZone }: DateType,
): Placing {
  if (offset !== undefined) return placeByOffset(offset, name, clock);
  if (name === undefined) return placeInZone(clock, timeZone);
  // A contract that spells out a name beside its `timeZone` probably knows that they agree.
  if (format && meaningsOf(name).length === 0) {
    const advice = `${quote(name)} is not a known zone, so "timeZone" was used. If that is right, leave the name out with "pattern".`;
    const local = placeInZone(clock, timeZone);
    return 'advice' in local ? local : { ...local, doubt: local.doubt ?? warning(advice) };
  }
  return placeByName({ clock, name, isMail: standard === 'RFC 2822', isExact: time?.second !== undefined }, timeZone);
}

/** Whether the `-02:00` of `22:00-02:00` is the end of a range. After seconds, ISO's `T` or `GMT`, and as `-0200`, it is not. */
function rangeDoubt(
  text: string,
  date: WrittenDate,
  clock: Clock,
  { timeZone }: DateType,
  origin: Origin,
): Doubt | undefined {
  const { offset = '', time, standard } = date;
  const end = /^[-−](\d\d?)(?::\d\d)?$/.exec(offset)?.[1];
  if (end === undefined || !time || time.second !== undefined || standard) return undefined;
  const [before, after] = [
    text.slice(0, text.lastIndexOf(offset)),
    text.slice(text.lastIndexOf(offset) + offset.length),
  ];
  const endsLater = Number(end) >= time.hour;
  if (end.length === 1 || endsLater || /^ ?(?:Uhr|h)\b/i.test(after)) return refusal(RANGE_ADVICE);
  // Then a range would start at the same instant.
  if (timeZone !== undefined && hasOffset(timeZone, clock, minutesOf(offset))) return undefined;
  const isOneNight = Number(end) + 24 - time.hour <= 12;
  if (before.endsWith(' ')) return isOneNight ? warning(RANGE_ADVICE) : undefined;
  if (!/^\d{4}-\d/.test(text)) return refusal(RANGE_ADVICE);
  // ISO 8601 with a space for its `T`.
  if (!isForPeople(origin)) return isOneNight ? warning(RANGE_ADVICE) : undefined;
  return isOneNight ? refusal(RANGE_ADVICE) : warning(RANGE_ADVICE);
}

function adviceFor(text: string, { format, locale }: DateType): string {
  if (showsOtherCalendar(text)) {
    return 'It may be a date of another calendar. Look for an ISO date in an attribute, or read it as text.';
  }
  if (format) return `It does not fit the format ${quote(format)}.`;
  if (!/^\d{4}-\d\d-\d\d/.test(text) && /^\d{1,4}[./-] ?\d\d?[./-] ?\d+(?![\d:.])/.test(text)) {
    return 'Set "format" to say which part is the day and which the month, such as dd/MM/yyyy.';
  }
  if (TIME_RANGE.test(text)) return RANGE_ADVICE;
  return `It is not ISO 8601, RFC 2822, or a day, month name and year in locale ${locale}. Set "pattern", "format" or "locale".`;
}
