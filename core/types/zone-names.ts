// The names that pages give to time zones, and what each may mean.
import { lazy } from '../memo';

export interface ZoneMeaning {
  /** An IANA zone that uses this time. */
  home: string;
  /** The prefix of the IANA zones in which the name has this meaning, such as `America/`. */
  area: string;
  /** Minutes east of UTC. Undefined for a name that covers both seasons, such as `ET`. */
  offset?: number;
  isSummer: boolean;
}

/** Names are separated by commas. Summer time is one hour ahead of standard time. */
type ZoneNames = [home: string, area: string, hours: number, standard: string, summer?: string, wholeYear?: string];

/** A name's best-known meaning comes first. */
// prettier-ignore
const ZONES: ZoneNames[] = [
  ['America/New_York', 'America/', -5, 'EST, Eastern Standard Time', 'EDT, Eastern Daylight Time', 'ET, Eastern, Eastern Time'],
  ['America/Chicago', 'America/', -6, 'CST, Central Standard Time', 'CDT, Central Daylight Time', 'CT, Central, Central Time'],
  ['America/Denver', 'America/', -7, 'MST, Mountain Standard Time', 'MDT, Mountain Daylight Time', 'MT, Mountain, Mountain Time'],
  ['America/Los_Angeles', 'America/', -8, 'PST, Pacific Standard Time', 'PDT, Pacific Daylight Time', 'PT, Pacific, Pacific Time'],
  ['America/Anchorage', 'America/', -9, 'AKST, Alaska Standard Time', 'AKDT, Alaska Daylight Time', 'AKT, Alaska Time'],
  ['America/Halifax', 'America/', -4, 'AST, Atlantic Standard Time', 'ADT, Atlantic Daylight Time', 'Atlantic Time'],
  ['America/St_Johns', 'America/', -3.5, 'NST, Newfoundland Standard Time', 'NDT, Newfoundland Daylight Time'],
  ['America/Havana', 'America/Havana', -5, 'CST, Cuba Standard Time', 'CDT, Cuba Daylight Time'],
  ['America/Sao_Paulo', 'America/', -3, 'BRT, Brasilia Time, horário de Brasília'],
  ['America/Argentina/Buenos_Aires', 'America/', -3, 'ART, Argentina Time'],
  ['Pacific/Honolulu', 'Pacific/', -10, 'HST, Hawaii Standard Time'],
  ['Europe/London', 'Europe/', 0, 'GMT, Greenwich Mean Time', 'BST, British Summer Time', 'UK time'],
  ['Europe/Lisbon', 'Europe/', 0, 'WET, WEZ, Western European Time, Western European Standard Time', 'WEST, WESZ, Western European Summer Time'],
  ['Europe/Berlin', 'Europe/', 1, 'CET, MEZ, HNEC, SEČ, Central European Time, Central European Standard Time, Mitteleuropäische Zeit, Mitteleuropäische Normalzeit', 'CEST, MESZ, HAEC, SELČ, Central European Summer Time, Mitteleuropäische Sommerzeit'],
  ['Europe/Athens', 'Europe/', 2, 'EET, OEZ, Eastern European Time, Eastern European Standard Time', 'EEST, OESZ, Eastern European Summer Time'],
  ['Europe/Moscow', 'Europe/', 3, 'MSK, МСК, Moscow Time, Moscow Standard Time'],
  ['Africa/Lagos', 'Africa/', 1, 'WAT, West Africa Time'],
  ['Africa/Maputo', 'Africa/', 2, 'CAT, Central Africa Time'],
  ['Africa/Johannesburg', 'Africa/', 2, 'SAST, South Africa Standard Time'],
  ['Africa/Nairobi', 'Africa/', 3, 'EAT, East Africa Time'],
  ['Asia/Kolkata', 'Asia/', 5.5, 'IST, India Standard Time, Indian Standard Time'],
  ['Europe/Dublin', 'Europe/', 0, '', 'IST, Irish Standard Time'],
  ['Asia/Jerusalem', 'Asia/Jerusalem', 2, 'IST, Israel Standard Time', 'IDT, Israel Daylight Time'],
  ['Asia/Riyadh', 'Asia/', 3, 'AST, Arabian Standard Time'],
  ['Asia/Dubai', 'Asia/', 4, 'GST, Gulf Standard Time'],
  ['Asia/Karachi', 'Asia/Karachi', 5, 'PKT, PST, Pakistan Standard Time'],
  ['Asia/Dhaka', 'Asia/', 6, 'BST, Bangladesh Standard Time'],
  ['Asia/Bangkok', 'Asia/', 7, 'ICT, Indochina Time'],
  ['Asia/Jakarta', 'Asia/', 7, 'WIB'],
  ['Asia/Shanghai', 'Asia/', 8, 'CST, China Standard Time, Beijing Time'],
  ['Asia/Hong_Kong', 'Asia/', 8, 'HKT, Hong Kong Time'],
  ['Asia/Singapore', 'Asia/', 8, 'SGT, Singapore Time, Singapore Standard Time'],
  ['Asia/Kuala_Lumpur', 'Asia/Kuala_Lumpur', 8, 'MYT, MST, Malaysia Time'],
  ['Asia/Manila', 'Asia/Manila', 8, 'PHT, PST, Philippine Time, Philippine Standard Time'],
  ['Asia/Tokyo', 'Asia/', 9, 'JST, Japan Standard Time'],
  ['Asia/Seoul', 'Asia/', 9, 'KST, Korea Standard Time, Korean Standard Time'],
  ['Australia/Perth', 'Australia/', 8, 'AWST, Australian Western Standard Time'],
  ['Australia/Adelaide', 'Australia/', 9.5, 'ACST, CST, Central Standard Time, Australian Central Standard Time', 'ACDT, CDT, Central Daylight Time, Australian Central Daylight Time'],
  ['Australia/Sydney', 'Australia/', 10, 'AEST, EST, Eastern Standard Time, Australian Eastern Standard Time', 'AEDT, EDT, Eastern Daylight Time, Australian Eastern Daylight Time', 'AET, ET, Eastern Time'],
  ['Pacific/Auckland', 'Pacific/', 12, 'NZST, New Zealand Standard Time', 'NZDT, New Zealand Daylight Time', 'NZT'],
  ['UTC', 'UTC', 0, 'UTC, UT, Coordinated Universal Time'],
];

/** These names have no dominant meaning, so `timeZone` must confirm which is meant. */
const AMBIGUOUS = new Set(['cst', 'ist', 'bst', 'ast', 'gst', 'nst']);
const MAX_WORDS_IN_NAME = 4;

export const OFFSET = '(?:(?:UTC|GMT) ?)?[-+−]\\d\\d?(?::?\\d\\d)?\\b|Z\\b';

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[\s.]/g, '');
}

const meaningsByName = lazy(() => {
  const meanings = new Map<string, ZoneMeaning[]>();
  for (const [home, area, hours, standard, summer = '', wholeYear = ''] of ZONES) {
    const add = (names: string, offset: number | undefined, isSummer: boolean): void => {
      for (const key of names.split(',').map(keyOf).filter(Boolean)) {
        meanings.set(key, [...(meanings.get(key) ?? []), { home, area, offset, isSummer }]);
      }
    };
    add(standard, hours * 60, false);
    add(summer, hours * 60 + 60, true);
    add(wholeYear, undefined, false);
  }
  return meanings;
});

/** Returns an empty array for an unknown name. */
export function zoneMeaningsOf(name: string): ZoneMeaning[] {
  return meaningsByName().get(keyOf(name)) ?? [];
}

export function isAmbiguousZoneName(name: string): boolean {
  return AMBIGUOUS.has(keyOf(name));
}

/** A zone whose standard time has this offset. */
export function zoneWithOffset(minutes: number): string | undefined {
  return ZONES.find(([, , hours]) => hours * 60 === minutes)?.[0];
}

const NAME_WORDS = new RegExp(`^,? ?([([])?(\\p{L}[\\p{L}.]*(?: \\p{L}[\\p{L}.]*){0,${MAX_WORDS_IN_NAME - 1}})`, 'u');

/**
 * Returns the zone name at the start of a text, and the length consumed, including any brackets. An unknown name counts
 * only if it looks like an abbreviation that ends in T.
 */
export function zoneAtStart(text: string): { name: string; length: number; isKnown: boolean } | undefined {
  const [match, bracket, phrase] = NAME_WORDS.exec(text) ?? [];
  if (!match || !phrase) return undefined;
  const words = phrase.split(' ');
  for (let count = words.length; count > 0; count--) {
    const name = words.slice(0, count).join(' ');
    const isKnown = zoneMeaningsOf(name).length > 0;
    if (!isKnown && !/^[A-Z]{1,4}T\.?$/.test(name)) continue;
    const end = match.length - phrase.length + name.length;
    if (!bracket) return { name, length: end, isKnown };
    if (/[)\]]/.test(text.charAt(end))) return { name, length: end + 1, isKnown };
  }
  return undefined;
}

const OFFSET_AFTER_TIME = new RegExp(`^[\\d:., (]*(${OFFSET})`);

/**
 * Finds the zone in a literal part of a format. Unless it is next to the time, a one-word name must be known and in
 * capitals, because `est` is also a French word.
 */
export function zoneInLiteral(literal: string, followsTime: boolean): { offset?: string; zoneName?: string } {
  const offset = followsTime ? OFFSET_AFTER_TIME.exec(literal)?.[1] : undefined;
  const rest = literal.replace(offset ?? '', ' ');
  const names = [...rest.matchAll(/(?<![\p{L}.])\p{L}/gu)].flatMap(({ index }) => {
    const zone = zoneAtStart(rest.slice(index));
    if (!zone) return [];
    const isNextToTime = followsTime && /^\P{L}*(?:(?:Uhr|h)\P{L}+)?$/u.test(rest.slice(0, index));
    const isCapitals = zone.isKnown && zone.name === zone.name.toUpperCase();
    return isNextToTime || isCapitals || (zone.isKnown && zone.name.includes(' ')) ? [zone.name] : [];
  });
  return { offset, zoneName: names[0] };
}
