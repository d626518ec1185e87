import type { DateTime } from 'luxon';
import { memoize } from '../memo';
import { quote } from '../wording';
import { luxon } from '../libraries';
import { hasToken, luxonFormat } from './date-format';
import { readDateWords } from './date-words';
import type { DateType, Reading } from './reading';

/** Luxon alone would also take `2026` and `12:30`, and fill in the rest. Groups: day, time, zone. */
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ]((?!24)\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/i;
const OFFSET = /^(?:Z|UTC?|GMT)?(?:([+-]\d\d?):?([0-5]\d)?)?$/i;
/** Names that mean one offset everywhere, as `CST` and `IST` do not. */
const ZONE_HOURS = new Map(Object.entries({ EST: -5, EDT: -4, MDT: -6, PST: -8, PDT: -7, CET: 1, CEST: 2, JST: 9 }));
const MAX_LENGTH = 200;
/** Whatever is left out here, luxon takes from the machine. */
const NEUTRAL = { zone: 'utc', setZone: true, locale: 'en-US' };

interface Written {
  /** The day and time as the page shows them. */
  clock: DateTime;
  hasTime: boolean;
  zone?: string;
}

export function readDate(text: string, type: DateType): Reading {
  const written = text.length > MAX_LENGTH ? undefined : parse(text, type);
  if (!written || (written.clock.isValid && written.clock.year < 1000)) return { advice: adviceFor(text, type) };
  if (!written.clock.isValid) {
    const isWeekday = written.clock.invalidReason === 'mismatched weekday';
    return { advice: isWeekday ? 'Its weekday does not fit its day.' : 'There is no such day or time.' };
  }
  if (type.name === 'date') return { value: written.clock.toISODate()! };
  if (!type.format && endsInTimeRange(text)) {
    return { advice: 'It may be a range of times. Keep one with "pattern", or set "format" if it ends in an offset.' };
  }
  return instantOf(written, type.timeZone);
}

/** `9:00-10:00` and `9:00-5:00`, but not `14:00-05:00`, nor anything with seconds or ISO's `T`. */
function endsInTimeRange(text: string): boolean {
  const [, from, to] = /(?<![\d:T])(\d\d?):\d\d(?: ?[ap]\.?m\.?)? ?-(\d\d?)(?::\d\d)?(?![\d:])/i.exec(text) ?? [];
  return to !== undefined && (to.length === 1 || Number(to) >= Number(from));
}

function parse(text: string, { format, locale }: DateType): Written | undefined {
  const { DateTime } = luxon();
  if (format) return parseByFormat(text, format, locale);
  const [, day, time, zone] = ISO.exec(text) ?? [];
  if (day) return { clock: DateTime.fromISO(time ? `${day}T${time}` : day, NEUTRAL), hasTime: !!time, zone };
  const mail = DateTime.fromRFC2822(text, NEUTRAL);
  if (mail.isValid) return { clock: mail, hasTime: true, zone: mail.toFormat('ZZ') };
  const words = readDateWords(text, locale);
  return (
    words && { clock: DateTime.fromObject(words.units, NEUTRAL), hasTime: 'hour' in words.units, zone: words.zone }
  );
}

const parserFor = memoize(64, (key) => {
  const [format, locale] = JSON.parse(key) as [string, string];
  return luxon().DateTime.buildFormatParser(luxonFormat(format), { locale });
});

function parseByFormat(text: string, format: string, locale: string): Written | undefined {
  const hasOffset = hasToken(format, 'XxZ');
  // Luxon's token reads only `+0100`.
  const plain = hasOffset ? text.replace(/(?<=[\d ])Z\b/, '+0000').replace(/([+-]\d\d):(\d\d)(?!.*:)/, '$1$2') : text;
  const parser = parserFor(JSON.stringify([format, locale]));
  const clock = luxon().DateTime.fromFormatParser(plain, parser, { ...NEUTRAL, locale });
  if (clock.invalidReason === 'unparsable') return undefined;
  return { clock, hasTime: hasToken(format, 'Hh'), zone: hasOffset ? clock.toFormat('ZZ') : undefined };
}

function instantOf({ clock, hasTime, zone }: Written, timeZone: string | undefined): Reading {
  if (!hasTime) return { advice: 'It has no time of day. Use "type: date".' };
  const place = zone === undefined ? timeZone : offsetOf(zone);
  if (place === undefined) {
    const reason = zone
      ? `${quote(zone)} is not one known offset. Leave it out with "pattern", and set`
      : 'It has no offset. Set';
    return { advice: `${reason} "timeZone".` };
  }
  const instant = clock.setZone(place, { keepLocalTime: true });
  if (instant.hour !== clock.hour || instant.minute !== clock.minute || instant.getPossibleOffsets().length > 1) {
    return { advice: `Clocks in ${timeZone} skip or repeat that time, so it needs an offset.` };
  }
  return { value: instant.toUTC().toISO({ suppressMilliseconds: true })! };
}

/** As luxon names a fixed zone. */
function offsetOf(zone: string): string | undefined {
  const [isOffset, hours = '+0', minutes = '00'] = OFFSET.exec(zone) ?? [];
  if (isOffset) return Math.abs(Number(hours)) <= 14 ? `UTC${hours}:${minutes}` : undefined;
  const known = ZONE_HOURS.get(zone.toUpperCase());
  return known === undefined ? undefined : `UTC${known < 0 ? '' : '+'}${known}`;
}

function adviceFor(text: string, { format, locale }: DateType): string {
  if (format) return `It does not fit the format ${quote(format)}.`;
  if (!/^\d{4}-\d\d-\d\d/.test(text) && /^\d{1,4}[./-] ?\d\d?[./-] ?\d/.test(text)) {
    return 'Set "format" to say which part is the day and which the month, such as dd/MM/yyyy.';
  }
  return `It is not ISO 8601, RFC 2822, or a day, month name and year in locale ${locale}. Set "pattern", "format" or "locale".`;
}
