// Parses dates by a contract's `format`, written in Unicode tokens. Luxon's parser is not used, because its month and
// weekday names come from Intl, and so vary with Node's version.
import { memoize } from '../memo';
import { escapePattern } from '../pattern';
import { quote } from '../wording';
import { fullYear } from './calendar';
import { to24Hour, type WrittenDate } from './date-words';
import { type NumbersByName, normalizeCharacters, type Vocabulary, vocabularyOf } from './locale';
import { zoneInLiteral } from './zone-names';

type Unit = 'year' | 'month' | 'day' | 'weekday' | 'hour' | 'half' | 'minute' | 'second' | 'fraction' | 'offset';

const DAY_UNITS: Unit[] = ['year', 'month', 'day', 'weekday'];
const TOKEN = /'[^']*'|([A-Za-z])\1*/g;
const PIECE = /'[^']*'|([A-Za-z])\1*|[^]/g;
const [ONE_OR_TWO, TWO, NAME] = ['\\d\\d?', '\\d\\d', 'name'];
const ORDINAL = '(?:st|nd|rd|th)?';
const TOKEN_TABLE: [tokens: string, unit: Unit, pattern: string][] = [
  ['y', 'year', '\\d{1,6}'],
  ['yy', 'year', '\\d{2,4}'],
  ['yyyy', 'year', '\\d{4}'],
  ['M L', 'month', ONE_OR_TWO],
  ['MM LL', 'month', TWO],
  ['MMM MMMM LLL LLLL', 'month', NAME],
  ['d', 'day', ONE_OR_TWO],
  ['dd', 'day', TWO],
  ['E EE EEE EEEE', 'weekday', NAME],
  ['H h', 'hour', ONE_OR_TWO],
  ['HH hh', 'hour', TWO],
  ['a', 'half', NAME],
  ['m', 'minute', ONE_OR_TWO],
  ['mm', 'minute', TWO],
  ['s', 'second', ONE_OR_TWO],
  ['ss', 'second', TWO],
  ['S SS SSS', 'fraction', '\\d{1,9}'],
  ['X XX XXX x xx xxx Z ZZ ZZZ ZZZZZ', 'offset', 'z|[-+−]\\d\\d?(?::?\\d\\d)?'],
];
const TOKENS = new Map(
  TOKEN_TABLE.flatMap(([tokens, unit, pattern]) =>
    tokens.split(' ').map((token) => [token, { unit, pattern }] as const),
  ),
);

/** Unix time. For dates from 1973 to 2286, the number of digits distinguishes seconds from milliseconds. */
const UNIX_FORMATS = new Map([
  ['unix', { pattern: /^\d{9,10}(?:\.\d+)?$/, milliseconds: 1000 }],
  ['unix-ms', { pattern: /^\d{12,13}$/, milliseconds: 1 }],
]);

function tokensOf(format: string): string[] {
  return (format.match(TOKEN) ?? []).filter((token) => !token.startsWith("'"));
}

function hasToken(format: string, letters: string): boolean {
  return tokensOf(format).some((token) => letters.includes(token[0]!));
}

export function hasYear(format: string): boolean {
  return UNIX_FORMATS.has(format) || hasToken(format, 'y');
}

export function dateFormatProblem(format: string): string | undefined {
  if (UNIX_FORMATS.has(format)) return undefined;
  const unknown = tokensOf(format).find((token) => !TOKENS.has(token));
  if (unknown) {
    const advice = /^[YD]/.test(unknown)
      ? `Write ${unknown.toLowerCase()}.`
      : "Use yyyy, MM, MMM, MMMM, dd, EEE, HH, hh, mm, ss, SSS, a or XXX, and put words in quotes: 'at'.";
    return `${quote(unknown)} is not a token of a date format. ${advice}`;
  }
  if (!hasToken(format, 'ML')) return `${quote(format)} needs a month (MM; mm is the minute).`;
  if (!hasToken(format, 'yd')) return `${quote(format)} needs a year (yyyy) or a day (d).`;
  if (hasToken(format, 'h') !== hasToken(format, 'a')) {
    return 'The 12-hour clock needs both "h" and "a" (AM or PM). For the 24-hour clock, write HH.';
  }
  return undefined;
}

interface CompiledFormat {
  pattern: RegExp;
  /** One entry for each capture group. `numbers` maps each name, without its punctuation, to its number. */
  groups: { unit: Unit; numbers?: NumbersByName }[];
  hasShortYear: boolean;
  /** A time zone that is a literal in the format, as in `HH:mm 'CET'`. */
  zone: Pick<WrittenDate, 'offset' | 'zoneName'>;
}

const compileFormat = memoize(64, (key): CompiledFormat => {
  const [format, locale] = JSON.parse(key) as [string, string];
  const groups: CompiledFormat['groups'] = [];
  const literals = [{ text: '', followsTime: false }];
  let source = '';
  for (const piece of normalizeCharacters(format).match(PIECE) ?? []) {
    const token = TOKENS.get(piece);
    if (!token) {
      const literal = piece === "''" ? "'" : piece.replace(/^'([^]+)'$/, '$1');
      source += escapePattern(literal.toLowerCase());
      literals.at(-1)!.text += literal;
      continue;
    }
    const names = token.pattern === NAME ? vocabularyOf(locale)[token.unit as Unit & keyof Vocabulary] : undefined;
    groups.push({
      unit: token.unit,
      numbers: names && new Map([...names].map(([name, number]) => [withoutSeparators(name), number])),
    });
    // People write `9:30am` as often as `9:30 am`, and `1st` for `1`.
    if (token.unit === 'half' && source.endsWith(' ')) source += '?';
    source += `(${names ? patternOfNames(names) : token.pattern})${token.unit === 'day' ? ORDINAL : ''}`;
    // In `'GMT'XXX`, the literal is only a prefix of the offset, not a zone.
    if (token.unit === 'offset') literals.pop();
    literals.push({ text: '', followsTime: !DAY_UNITS.includes(token.unit) });
  }
  const zone =
    literals
      .map(({ text, followsTime }) => zoneInLiteral(text, followsTime))
      .find(({ offset, zoneName }) => offset ?? zoneName) ?? {};
  const hasShortYear = tokensOf(format).includes('yy');
  return { pattern: new RegExp(`^${source}$`), groups, hasShortYear, zone };
});

function patternOfNames(names: NumbersByName): string {
  const longestFirst = [...names.keys()].toSorted((a, b) => b.length - a.length);
  return `(?:${longestFirst.map((name) => escapePattern(name).replaceAll(' ', '[ ,./·–-]{0,2}')).join('|')})\\.?`;
}

function withoutSeparators(name: string): string {
  return name.replace(/[ ,./·–-]/g, '');
}

/** Returns undefined if the text does not match the format. The caller validates that the day exists. */
export function readByFormat(text: string, format: string, locale: string): WrittenDate | undefined {
  const unix = UNIX_FORMATS.get(format);
  if (unix) {
    if (!unix.pattern.test(text)) return undefined;
    const instant = new Date(Math.round(Number(text) * unix.milliseconds)).toISOString();
    return readByFormat(instant, "yyyy-MM-dd'T'HH:mm:ss.SSSX", locale);
  }
  const { pattern, groups, hasShortYear, zone } = compileFormat(JSON.stringify([format, locale]));
  const match = pattern.exec(text.toLowerCase());
  if (!match) return undefined;
  const found: Partial<Record<Unit, string>> = {};
  for (const [index, { unit, numbers }] of groups.entries()) {
    const part = match[index + 1]!;
    found[unit] = numbers ? String(numbers.get(withoutSeparators(part))) : part;
  }
  const number = (unit: Unit): number | undefined => (found[unit] === undefined ? undefined : Number(found[unit]));
  const [year, hour] = [number('year'), number('hour')];
  const isShort = hasShortYear && year !== undefined && year < 100;
  return {
    year: isShort ? fullYear(year) : year,
    isShort,
    hasMonthName: groups.some(({ unit, numbers }) => unit === 'month' && numbers),
    month: number('month')!,
    day: number('day') ?? 1,
    weekday: found.day === undefined ? undefined : number('weekday'),
    time:
      hour === undefined
        ? undefined
        : {
            hour: found.half === undefined ? hour : to24Hour(hour, found.half === '2'),
            minute: number('minute') ?? 0,
            second: number('second'),
            fraction: found.fraction,
          },
    offset: found.offset ?? zone.offset,
    zoneName: zone.zoneName,
  };
}
