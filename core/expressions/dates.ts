// Implements `addDays` and `formatDate` for expressions. They run outside the sandbox, which has no time zone data.
import type { DateTime } from 'luxon';
import { luxon } from '../libraries';
import { quote } from '../wording';

const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** Both functions throw a `TypeError` for an invalid argument. */
export const DATE_FUNCTIONS = {
  addDays(date: unknown, days: unknown): string {
    if (!Number.isInteger(days))
      throw new TypeError(`addDays needs a whole number of days, not ${formatArgument(days)}`);
    const moved = dateOf(date, 'addDays', 'utc').plus({ days: days as number });
    if (!moved.isValid) throw new TypeError(`addDays cannot move a date by ${formatArgument(days)} days`);
    return ISO_DATE.test(date as string) ? moved.toISODate()! : moved.toISO({ suppressMilliseconds: true })!;
  },

  formatDate(date: unknown, format: unknown, zone?: unknown): string {
    if (typeof format !== 'string') throw new TypeError(`formatDate needs a format such as 'dd/MM/yyyy'`);
    zone ??= 'UTC';
    // Abbreviations are rejected, because Intl may resolve one such as BST to another country's zone.
    if (typeof zone !== 'string' || !/^UTC$|\//.test(zone) || !luxon().IANAZone.isValidZone(zone))
      throw new TypeError(`formatDate needs an IANA zone such as 'Europe/Berlin', not ${formatArgument(zone)}`);
    const local = dateOf(date, 'formatDate', zone === 'UTC' ? 'utc' : zone);
    if (format === 'unix' || format === 'unix-ms')
      return String(format === 'unix' ? local.toUnixInteger() : local.toMillis());
    return local.toFormat(format.replace(/'[^']*'|([A-Za-z])\1*/g, (token) => luxonTokenOf(token, local)));
  },
};

const LUXON_COMPATIBLE_TOKEN = /^(?:'.*'|y|yy|yyyy|[ML]{1,4}|dd?|EEEE?|HH?|hh?|a|mm?|ss?|SSS|WW?|kkkk|q)$/s;
/** Maps the Unicode date tokens that Luxon spells differently to Luxon's tokens. */
const LUXON_TOKENS: Record<string, string> = {
  E: 'EEE',
  EE: 'EEE',
  Z: 'ZZZ',
  xx: 'ZZZ',
  xxx: 'ZZ',
  XX: 'ZZZ',
  XXX: 'ZZ',
};

function luxonTokenOf(token: string, date: DateTime): string {
  if (LUXON_COMPATIBLE_TOKEN.test(token)) return token;
  if (!Object.hasOwn(LUXON_TOKENS, token))
    throw new TypeError(`formatDate has no token ${token}. Write dates as in dd/MM/yyyy, and put letters in 'quotes'`);
  return token.startsWith('X') && date.offset === 0 ? "'Z'" : LUXON_TOKENS[token]!;
}

/** Parses an ISO 8601 date in a zone. A date without a time stays the same day in every zone. */
function dateOf(date: unknown, caller: string, zone: string): DateTime {
  const isIso = typeof date === 'string' && ISO_DATE.test(date.slice(0, 10));
  const parsed = isIso ? luxon().DateTime.fromISO(date, { zone, locale: 'en-US' }) : undefined;
  if (!parsed?.isValid) throw new TypeError(`${caller} needs a date such as '2026-03-04', not ${formatArgument(date)}`);
  return parsed;
}

function formatArgument(value: unknown): string {
  return typeof value === 'string' ? quote(value) : JSON.stringify(value ?? null).slice(0, 80);
}
