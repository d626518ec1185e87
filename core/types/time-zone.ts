// Finds the UTC offset of a local time, from the written offset, the written zone name, or `timeZone`.
import { luxon } from '../libraries';
import { memoize } from '../memo';
import { quote } from '../wording';
import { type Suspicion, refusal, doubt } from './reading';
import { zoneWithOffset, isAmbiguousZoneName, type ZoneMeaning, zoneMeaningsOf } from './zone-names';

/** A local time, stored as the epoch milliseconds of the same date and time in UTC. */
export type LocalTime = number;

/** An offset in minutes east of UTC, or advice if the offset cannot be determined. */
export type ResolvedOffset = { offset: number; suspicion?: Suspicion } | { advice: string };

interface Zone {
  /** The zone's IANA name, or its offset as written. */
  name: string;
  offsetAt: (instant: number) => number;
  /** Set if the contract names the zone in a misleading way. */
  suspicion?: Suspicion;
}

export const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const OFFSET_AS_ZONE = /^[-+−](?:[01]\d|2[0-3])(?::?[0-5]\d)?$/;

/** Names that were zones of their own in older releases of the IANA database. */
const ZONE_ALIASES: Record<string, string> = {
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
/** Intl resolves these abbreviations as Java does, to other zones than people mean. The values are the likely zones. */
const MISLEADING_ABBREVIATIONS: Record<string, string> = {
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

/** Parses an offset such as `Z`, `+0530` or `GMT-5` to minutes east of UTC. */
export function offsetMinutesOf(offset: string): number {
  const [, sign, hours = 0, minutes = 0] = /([-+−])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  if (Number(minutes) > 59) return Number.NaN;
  return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) + 0;
}

const zoneOf = memoize(64, (written): Zone => {
  if (OFFSET_AS_ZONE.test(written)) {
    const offset = offsetMinutesOf(written);
    return { name: written, offsetAt: () => offset, suspicion: fixedOffsetSuspicion(written, offset) };
  }
  const key = written.toUpperCase();
  const name = ZONE_ALIASES[key] ?? new Intl.DateTimeFormat('en', { timeZone: written }).resolvedOptions().timeZone;
  const zone = luxon().IANAZone.create(name);
  return { name, offsetAt: (instant) => zone.offset(instant), suspicion: abbreviationSuspicion(key, name) };
});

function fixedOffsetSuspicion(written: string, offset: number): Suspicion {
  // The Etc/GMT zones have the opposite sign in their names.
  const fixed =
    offset % 60 === 0 ? `, or Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset / 60)} for that offset all year` : '';
  return doubt(
    `"timeZone: ${written}" has no summer time. Use an IANA name such as ${zoneWithOffset(offset) ?? 'Europe/Berlin'}${fixed}.`,
  );
}

function abbreviationSuspicion(key: string, name: string): Suspicion | undefined {
  if (!/^[A-Z]{3}$/.test(key) || IANA_ABBREVIATIONS.includes(key)) return undefined;
  if (key in ZONE_ALIASES) {
    return doubt(
      `"timeZone: ${key}" has no summer time. Use ${zoneMeaningsOf(key)[0]!.home}, or ${name} for that offset all year.`,
    );
  }
  const meant = MISLEADING_ABBREVIATIONS[key];
  if (meant) return refusal(`"timeZone: ${key}" stands for ${name}. Use an IANA name such as ${meant}.`);
  const others = zoneMeaningsOf(key)
    .slice(1)
    .map(({ home }) => home);
  if (others.length === 0) return undefined;
  return doubt(`"timeZone: ${key}" is no IANA name. Use ${[name, ...others].join(' or ')}.`);
}

/** Returns the zone's offsets at a local time: none if the clocks skip that time, and two if they repeat it. */
function offsetsAt(clock: LocalTime, zone: Zone): number[] {
  const around = [...new Set([zone.offsetAt(clock - DAY), zone.offsetAt(clock + DAY)])];
  return around.length === 1 ? around : around.filter((offset) => zone.offsetAt(clock - offset * MINUTE) === offset);
}

export function hasOffset(timeZone: string, clock: LocalTime, offset: number): boolean {
  return offsetsAt(clock, zoneOf(timeZone)).includes(offset);
}

/** Returns the local time in the zone at an instant. */
export function localTimeAt(instant: number, timeZone: string | undefined): LocalTime {
  return instant + (timeZone === undefined ? 0 : zoneOf(timeZone).offsetAt(instant) * MINUTE);
}

/** Resolves a time that has neither an offset nor a zone name. */
export function resolveInZone(clock: LocalTime, timeZone: string | undefined): ResolvedOffset {
  if (timeZone === undefined) return { advice: 'It has no offset. Set "timeZone".' };
  const zone = zoneOf(timeZone);
  const [offset, second] = offsetsAt(clock, zone);
  if (offset !== undefined && second === undefined) return { offset, suspicion: zone.suspicion };
  return { advice: `Clocks in ${timeZone} skip or repeat that time, so it needs an offset.` };
}

/** Resolves a time that has an offset. If the time also has a zone name, the two must agree. */
export function resolveByOffset(written: string, name: string | undefined, clock: LocalTime): ResolvedOffset {
  const offset = offsetMinutesOf(written);
  if (!(Math.abs(offset) < 15 * 60))
    return { advice: `${quote(written)} is no offset. Leave it out with "pattern", and set "timeZone".` };
  const meanings = name === undefined ? [] : zoneMeaningsOf(name);
  const fits = (meaning: ZoneMeaning): boolean =>
    meaning.offset === undefined ? hasOffset(meaning.home, clock, offset) : meaning.offset === offset;
  if (meanings.length === 0 || meanings.some(fits)) return { offset };
  return {
    offset,
    suspicion: refusal(`Its offset does not fit ${quote(name!)}. Leave the wrong one out with "pattern".`),
  };
}

export interface NamedTime {
  clock: LocalTime;
  name: string;
  /** RFC 2822 defines the American zone names, so they are less ambiguous in such a date. */
  isRfc2822: boolean;
  /** A program probably wrote a time with seconds, so we trust its choice of standard or summer time. */
  hasSeconds: boolean;
}

/** Resolves a time that has a zone name. If `timeZone` matches one of the name's meanings, that meaning is used. */
export function resolveByName(time: NamedTime, timeZone: string | undefined): ResolvedOffset {
  const { clock, name } = time;
  const zone = timeZone === undefined ? undefined : zoneOf(timeZone);
  const meanings = zoneMeaningsOf(name);
  const localMeaning = zone && meanings.find((meaning) => isUsedIn(zone, meaning, clock));
  if (!localMeaning) return resolveForeignName(time, meanings, zone);
  if (localMeaning.offset === undefined) return resolveInZone(clock, timeZone);
  if (offsetsAt(clock, zone).includes(localMeaning.offset)) {
    // If `timeZone` is itself suspect, it cannot be trusted to choose among several meanings.
    return { offset: localMeaning.offset, suspicion: meanings.length > 1 ? zone.suspicion : undefined };
  }
  const advice = `${timeZone} is not on ${name} at that time. If the page means the local time, leave the name out with "pattern".`;
  // GMT is also used to mean UTC, all year.
  if (localMeaning.offset === 0 && localMeaning.home === 'Europe/London')
    return { offset: 0, suspicion: time.hasSeconds ? undefined : doubt(advice) };
  return { offset: localMeaning.offset, suspicion: refusal(advice) };
}

/** True if the zone uses this named time in some season of the year. */
function isUsedIn(zone: Zone, { home, area, offset, isSummer }: ZoneMeaning, clock: LocalTime): boolean {
  if (!zone.name.startsWith(area)) return false;
  if (offset === undefined) return offsetsAt(clock, zone).join() === offsetsAt(clock, zoneOf(home)).join();
  const year = new Date(clock).getUTCFullYear();
  const seasons = [0, 6].map((month) => zone.offsetAt(Date.UTC(year, month)));
  const standard = Math.min(...seasons);
  return isSummer ? offset > standard && seasons.includes(offset) : offset === standard;
}

/** Resolves a zone name that does not belong to `timeZone`. */
function resolveForeignName(
  { clock, name, isRfc2822, hasSeconds }: NamedTime,
  meanings: ZoneMeaning[],
  zone: Zone | undefined,
): ResolvedOffset {
  const [usual, ...others] = meanings;
  if (!usual) return { advice: `${quote(name)} is not a known zone. Leave it out with "pattern", and set "timeZone".` };
  const advice = `${quote(name)} is not one known offset. Set "timeZone" to the zone that it means, such as ${meanings.map(({ home }) => home).join(' or ')}.`;
  const { offset, home, isSummer } = usual;
  if (offset === undefined) return { advice };
  const hasLocalMeaning = others.some(({ area }) => zone?.name.startsWith(area));
  if (hasLocalMeaning || (isAmbiguousZoneName(name) && !isRfc2822)) return { offset, suspicion: refusal(advice) };
  if (isAmbiguousZoneName(name)) return { offset, suspicion: doubt(advice) };
  if (offset === 0 || hasSeconds || hasOffset(home, clock, offset)) return { offset };
  const season = `${home} is on ${isSummer ? 'standard' : 'summer'} time then, not on ${name}.`;
  return {
    offset,
    suspicion: doubt(
      `${season} If the page means the local time, leave the name out with "pattern", and set "timeZone".`,
    ),
  };
}
