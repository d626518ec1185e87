// Reads durations such as `PT1H30M`, `1 h 30 min` or `1:30:00` as a number of seconds.
import { quote } from '../wording';
import { normalizeCharacters } from './locale';
import { exactNumber } from './number';
import type { DurationType, ValueSource, Reading } from './reading';

const [MINUTE, HOUR, DAY, WEEK] = [60, 3600, 86_400, 604_800];
const MAX_LENGTH = 200;

/** English, German, French, Spanish, Portuguese, Italian, Dutch, Japanese and Chinese. */
const UNIT_WORDS: [seconds: number, words: string][] = [
  [WEEK, 'w wk wks week weeks woche wochen semaine semaines semana semanas settimana settimane weken 週間 周'],
  [DAY, 'd day days tag tage j jour jours día días dia dias giorno giorni dag dagen 日 天'],
  [HOUR, 'h hr hrs hour hours std stunde stunden heure heures hora horas ora ore u uur 時間 小时 小時'],
  [MINUTE, 'm mn min mins minute minutes minuten minuto minutos minuti minuut 分 分钟 分鐘'],
  [1, 's sec secs second seconds sek sekunde sekunden seconde secondes segundo segundos secondi seconden 秒'],
];
const UNITS = new Map(UNIT_WORDS.flatMap(([seconds, words]) => words.split(' ').map((word) => [word, seconds])));

/** An ISO 8601 duration. Numbers are optional, because some sites leave them out: `PTH5M`. */
const ISO = new RegExp(
  '^p(?:(N)y)?(?:(N)m)?(?:(N)w)?(?:(N)d)?(?:t(?:(N)h)?(?:(N)m)?(?:(N)s)?)?$'.replaceAll('N', '\\d*(?:[.,]\\d+)?'),
);
const CLOCK = /^(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?(\p{L}+)\.?)?$/u;
/**
 * Matches a number or fraction, its unit, and the separator before the next part. Three decimals do not match, because
 * they could be a thousands group.
 */
const PART = /((?:\d+ )?\d\/\d|\d+(?:[.,]\d\d?)?)(?![\d.,/]?\d)[ -]?(\p{L}*)\.?(?:,? (?:(?:and|und|et|y|en?|&) )?)?/guy;
const FORMAT_ADVICE = 'A duration is like PT1H30M, 1 h 30 min or 1:30:00. Take it out of a longer text with "pattern".';

export function durationUnitProblem(unit: string): string | undefined {
  return UNITS.has(unit.toLowerCase()) ? undefined : `${quote(unit)} is not a unit of time. Use s, min, h, d or w.`;
}

export function readDuration(written: string, { unit = '' }: DurationType, { isConstant }: ValueSource): Reading {
  if (written.length > MAX_LENGTH) return { advice: FORMAT_ADVICE };
  const text = normalizeCharacters(written)
    .toLowerCase()
    .replace(/ ?([¼-¾⅓⅔])/, (_, fraction: string) => ` ${fraction.normalize('NFKD').replace('⁄', '/')}`)
    .trim();
  const declaredUnit = isConstant ? 1 : UNITS.get(unit.toLowerCase());
  const seconds = readIso(text) ?? readClock(text, declaredUnit) ?? readWords(text, declaredUnit);
  if (typeof seconds !== 'number') return seconds;
  return exactNumber(Math.round(seconds * 1000) / 1000, 'number');
}

type Seconds = number | { advice: string };

function numberOf(digits: string | undefined): number {
  const [, whole = 0, numerator, denominator] = /^(?:(\d+) )?(\d)\/(\d)$/.exec(digits ?? '') ?? [];
  return numerator ? Number(whole) + Number(numerator) / Number(denominator) : Number(digits?.replace(',', '.') ?? 0);
}

function readIso(text: string): Seconds | undefined {
  const match = ISO.exec(text);
  if (!match || !/\d/.test(text)) return undefined;
  const [years, months, ...parts] = match.slice(1).map(numberOf);
  if (years || months) return { advice: 'Months and years have no fixed length. In ISO 8601, minutes follow a T.' };
  return [WEEK, DAY, HOUR, MINUTE, 1].reduce((sum, length, index) => sum + length * parts[index]!, 0);
}

function readClock(text: string, declaredUnit: number | undefined): Seconds | undefined {
  const [, first, second, third, word] = CLOCK.exec(text) ?? [];
  if (first === undefined) return undefined;
  const unit = word === undefined ? declaredUnit : UNITS.get(word);
  if (word !== undefined && unit === undefined) return undefined;
  if (third !== undefined) return Number(first) * HOUR + Number(second) * MINUTE + Number(third);
  if (unit === HOUR || unit === MINUTE) return (Number(first) + Number(second) / 60) * unit;
  return { advice: 'It may be hours and minutes, or minutes and seconds. Set "unit" to h or min.' };
}

function readWords(text: string, declaredUnit: number | undefined): Seconds {
  const parts = [...text.matchAll(PART)];
  if (parts.length === 0 || parts.map(([all]) => all).join('') !== text) {
    const isRange = /\d ?(?:[\p{Pd}~]| to ) ?\d/u.test(text);
    return { advice: isRange ? 'It is a range. Keep one end with "pattern" or "replace".' : FORMAT_ADVICE };
  }
  let [sum, previous] = [0, Infinity];
  for (const [index, [all, digits, word]] of parts.entries()) {
    if (!word && parts.length === 1 && declaredUnit === undefined)
      return { advice: 'It has no unit. Set "unit", such as min.' };
    // A final number without a unit is in the next smaller unit, like the 30 of `1h30`.
    const isRemainder =
      index > 0 && index === parts.length - 1 && /^[0-5]\d$/.test(all) && previous <= HOUR && previous > 1;
    const unit = word ? UNITS.get(word) : parts.length === 1 ? declaredUnit : isRemainder ? previous / 60 : undefined;
    if (unit === undefined || unit >= previous) return { advice: FORMAT_ADVICE };
    sum += numberOf(digits) * unit;
    previous = unit;
  }
  return Number.isFinite(sum) ? sum : { advice: FORMAT_ADVICE };
}
