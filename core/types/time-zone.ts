// From the time on a clock to an instant, by the written offset, the written name of a zone, or `timeZone`.
import { luxon } from '../libraries';
import { memoize } from '../memo';
import { quote } from '../wording';
import { type Doubt, refusal, warning } from './reading';
import { homeOfOffset, isAmbiguous, type Meaning, meaningsOf } from './zone-names';

/** The time on a clock, as the milliseconds that it would be in UTC. */
export type Clock = number;

/** Minutes east of UTC, or advice where there is no telling. */
export type Placing = { offset: number; doubt?: Doubt } | { advice: string };

interface Zone {
  /** The IANA name that it stands for. */
  name: string;
  offsetAt: (instant: number) => number;
  /** About the way that the contract names it. */
  doubt?: Doubt;
}

export const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const OFFSET_AS_ZONE = /^[-+−](?:[01]\d|2[0-3])(?::?[0-5]\d)?$/;

/** Names that were zones of their own in older releases of the IANA database. */
const LINKS: Record<string, string> = {
  CET: 'Europe/Brussels',
  MET: 'Europe/Brussels',
  EET: 'Europe/Athens',
  WET: 'Europe/Lisbon',
  EST: 'America/Panama',
  MST: 'America/Phoenix',
  HST: 'Pacific/Honolulu',
  EST5EDT: 'America/New_York',
  CST6CDT: 'America/Chicago',
  MST7MDT: 'America/Denver',
  PST8PDT: 'America/Los_Angeles',
};
/** Intl takes these from Java, for another place than people mean by them. */
const MISLEADING: Record<string, string> = {
  ACT: 'Australia/Sydney',
  ART: 'America/Argentina/Buenos_Aires',
  AST: 'America/Halifax',
  BST: 'Europe/London',
  NST: 'America/St_Johns',
  SST: 'Asia/Singapore',
};
const IANA_ABBREVIATIONS = ['UTC', 'UCT', 'GMT', 'CET', 'MET', 'EET', 'WET', 'HST', 'PRC', 'ROC', 'ROK'];

export function timeZoneProblem(name: string): string | undefined {
  if (OFFSET_AS_ZONE.test(name) || luxon().IANAZone.isValidZone(name)) return undefined;
  return `${quote(name)} is not a known time zone. Use an IANA name such as UTC or Europe/Berlin.`;
}

/** Minutes east of UTC, of `Z`, `+0530` or `GMT-5`. */
export function minutesOf(offset: string): number {
  const [, sign, hours = 0, minutes = 0] = /([-+−])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  if (Number(minutes) > 59) return Number.NaN;
  return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) + 0;
}

const zoneOf = memoize(64, (written): Zone => {
  if (OFFSET_AS_ZONE.test(written)) {
    const offset = minutesOf(written);
    return { name: written, offsetAt: () => offset, doubt: fixedOffsetDoubt(written, offset) };
  }
  const key = written.toUpperCase();
  const name = LINKS[key] ?? new Intl.DateTimeFormat('en', { timeZone: written }).resolvedOptions().timeZone;
  const zone = luxon().IANAZone.create(name);
  return { name, offsetAt: (instant) => zone.offset(instant), doubt: abbreviationDoubt(key, name) };
});

function fixedOffsetDoubt(written: string, offset: number): Doubt {
  // The names of fixed zones have the opposite sign.
  const fixed =
    offset % 60 === 0 ? `, or Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset / 60)} for that offset all year` : '';
  return warning(
    `"timeZone: ${written}" has no summer time. Use an IANA name such as ${homeOfOffset(offset) ?? 'Europe/Berlin'}${fixed}.`,
  );
}

function abbreviationDoubt(key: string, name: string): Doubt | undefined {
  if (!/^[A-Z]{3}$/.test(key) || IANA_ABBREVIATIONS.includes(key)) return undefined;
  if (key in LINKS) {
    return warning(
      `"timeZone: ${key}" has no summer time. Use ${meaningsOf(key)[0]!.home}, or ${name} for that offset all year.`,
    );
  }
  const meant = MISLEADING[key];
  if (meant) return refusal(`"timeZone: ${key}" stands for ${name}. Use an IANA name such as ${meant}.`);
  const others = meaningsOf(key)
    .slice(1)
    .map(({ home }) => home);
  if (others.length === 0) return undefined;
  return warning(`"timeZone: ${key}" is no IANA name. Use ${[name, ...others].join(' or ')}.`);
}

/** None where the zone's clocks skip that time, and two where they repeat it. */
function offsetsAt(clock: Clock, zone: Zone): number[] {
  const around = [...new Set([zone.offsetAt(clock - DAY), zone.offsetAt(clock + DAY)])];
  return around.length === 1 ? around : around.filter((offset) => zone.offsetAt(clock - offset * MINUTE) === offset);
}

export function hasOffset(timeZone: string, clock: Clock, offset: number): boolean {
  return offsetsAt(clock, zoneOf(timeZone)).includes(offset);
}

/** What the zone's clocks show at an instant. */
export function clockAt(instant: number, timeZone: string | undefined): Clock {
  return instant + (timeZone === undefined ? 0 : zoneOf(timeZone).offsetAt(instant) * MINUTE);
}

/** A time with neither an offset nor a name. */
export function placeInZone(clock: Clock, timeZone: string | undefined): Placing {
  if (timeZone === undefined) return { advice: 'It has no offset. Set "timeZone".' };
  const zone = zoneOf(timeZone);
  const [offset, second] = offsetsAt(clock, zone);
  if (offset !== undefined && second === undefined) return { offset, doubt: zone.doubt };
  return { advice: `Clocks in ${timeZone} skip or repeat that time, so it needs an offset.` };
}

/** A time with an offset. A name beside it must agree. */
export function placeByOffset(written: string, name: string | undefined, clock: Clock): Placing {
  const offset = minutesOf(written);
  if (!(Math.abs(offset) < 15 * 60))
    return { advice: `${quote(written)} is no offset. Leave it out with "pattern", and set "timeZone".` };
  const meanings = name === undefined ? [] : meaningsOf(name);
  const fits = (meaning: Meaning): boolean =>
    meaning.offset === undefined ? hasOffset(meaning.home, clock, offset) : meaning.offset === offset;
  if (meanings.length === 0 || meanings.some(fits)) return { offset };
  return { offset, doubt: refusal(`Its offset does not fit ${quote(name!)}. Leave the wrong one out with "pattern".`) };
}

export interface NamedTime {
  clock: Clock;
  name: string;
  /** RFC 2822 defines the American names. */
  isMail: boolean;
  /** It has seconds, so a program wrote it, which knows the season. */
  isExact: boolean;
}

/** A time with the name of a zone. `timeZone` says which of the name's meanings holds, if it is one of them. */
export function placeByName(time: NamedTime, timeZone: string | undefined): Placing {
  const { clock, name } = time;
  const zone = timeZone === undefined ? undefined : zoneOf(timeZone);
  const meanings = meaningsOf(name);
  const own = zone && meanings.find((meaning) => isKeptIn(zone, meaning, clock));
  if (!own) return placeElsewhere(time, meanings, zone);
  if (own.offset === undefined) return placeInZone(clock, timeZone);
  if (offsetsAt(clock, zone).includes(own.offset)) {
    // A `timeZone` in doubt cannot choose among meanings.
    return { offset: own.offset, doubt: meanings.length > 1 ? zone.doubt : undefined };
  }
  const advice = `${timeZone} is not on ${name} at that time. If the page means the local time, leave the name out with "pattern".`;
  // GMT is also the world's time, all year.
  if (own.offset === 0 && own.home === 'Europe/London')
    return { offset: 0, doubt: time.isExact ? undefined : warning(advice) };
  return { offset: own.offset, doubt: refusal(advice) };
}

/** Whether the zone has that time in some season of the year. */
function isKeptIn(zone: Zone, { home, area, offset, isSummer }: Meaning, clock: Clock): boolean {
  if (!zone.name.startsWith(area)) return false;
  if (offset === undefined) return offsetsAt(clock, zone).join() === offsetsAt(clock, zoneOf(home)).join();
  const year = new Date(clock).getUTCFullYear();
  const seasons = [0, 6].map((month) => zone.offsetAt(Date.UTC(year, month)));
  const standard = Math.min(...seasons);
  return isSummer ? offset > standard && seasons.includes(offset) : offset === standard;
}

/** A name that is not one of `timeZone`. */
function placeElsewhere(
  { clock, name, isMail, isExact }: NamedTime,
  meanings: Meaning[],
  zone: Zone | undefined,
): Placing {
  const [usual, ...others] = meanings;
  if (!usual) return { advice: `${quote(name)} is not a known zone. Leave it out with "pattern", and set "timeZone".` };
  const advice = `${quote(name)} is not one known offset. Set "timeZone" to the zone that it means, such as ${meanings.map(({ home }) => home).join(' or ')}.`;
  const { offset, home, isSummer } = usual;
  if (offset === undefined) return { advice };
  const hasLocalRival = others.some(({ area }) => zone?.name.startsWith(area));
  if (hasLocalRival || (isAmbiguous(name) && !isMail)) return { offset, doubt: refusal(advice) };
  if (isAmbiguous(name)) return { offset, doubt: warning(advice) };
  if (offset === 0 || isExact || hasOffset(home, clock, offset)) return { offset };
  const season = `${home} is on ${isSummer ? 'standard' : 'summer'} time then, not on ${name}.`;
  return {
    offset,
    doubt: warning(
      `${season} If the page means the local time, leave the name out with "pattern", and set "timeZone".`,
    ),
  };
}
