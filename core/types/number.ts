import { lazy, memoize } from '../memo';
import { escapePattern } from '../pattern';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';
import type { NumberType, Reading } from './reading';

/** Only these may lead a currency sign: in `5 M€` the letter is a magnitude. */
const CURRENCY_SIGN = /^(?:(?:US|CA?|AU?|NZ|HK|SG?|R|MX|NT|AR)\$|(?:CN|JP)¥|\p{Sc})$/u;
const CURRENCY_WORD = /^(?:zł|kr\.?|Kč|Ft|Fr\.|lei|Rs\.?|Rp|RM|руб\.?|грн|лв\.?|円|元|원)$/;
const currencyCodes = lazy(() => new Set(Intl.supportedValuesOf('currency')));
const SIGN = /^[-+−–]|[-+−–]$/;
const EXAMPLE = 1234567.5;

interface Notation {
  /** Groups: the whole part, the fraction. */
  pattern: RegExp;
  example: string;
  /** From the locale's own digits and separators to the ones that it uses with 0-9. */
  latin: Map<string, string>;
}

const notationOf = memoize(32, (locale): Notation => {
  const format = new Intl.NumberFormat(locale, { numberingSystem: 'latn' });
  const parts = format.formatToParts(EXAMPLE);
  const texts = (type: string): string[] => parts.filter((part) => part.type === type).map(({ value }) => value);
  const group = escapePattern(texts('group')[0]!).replace(/\s/, ' ').replace(/['’]/, "['’]");
  const size = texts('integer').at(-2)!.length;
  const grouped = `[1-9]\\d{0,${size - 1}}(?:${group}\\d{${size}})*${group}\\d{3}`;
  const [own, plain] = [new Intl.NumberFormat(locale), format].map((each) => Array.from(each.format(9876543210.5)));
  return {
    pattern: new RegExp(`^(${grouped}|\\d*)(?:${escapePattern(texts('decimal')[0]!)}(\\d+))?$`),
    example: normalizeLine(format.format(EXAMPLE)),
    latin: new Map(own!.flatMap((sign, index) => (sign === plain![index] ? [] : [[sign, plain![index]!]]))),
  };
});

export function readNumber(written: string, { name: type, locale, units }: NumberType): Reading {
  const { pattern, example, latin } = notationOf(locale);
  const bare = withoutUnit(written, units);
  const text = latin.size > 0 ? bare.replace(/./g, (sign) => latin.get(sign) ?? sign) : bare;
  // The dot of `Rs.500` is no decimal point.
  const start = text.search(/(?<!\p{L})[.,]\d|\d/u);
  if (start < 0) return { advice: '' };
  const end = text.search(/\d\D*$/) + 1;
  const before = text.slice(0, start).trim();
  const extra = [before.replace(SIGN, '').trim(), text.slice(end).trim()].find((side) => side && !isCurrency(side));
  if (extra) {
    return {
      advice: `${quote(extra)} is not a currency. Declare it as "unit", or take the number out with "pattern".`,
    };
  }
  const [, whole, fraction] = pattern.exec(text.slice(start, end)) ?? [];
  if (whole === undefined) {
    return { advice: `Locale ${locale} writes numbers like ${example}. Set "locale" if the page uses another.` };
  }
  if (type === 'integer' && fraction) return { advice: 'It has a fraction. Use "type: number", or set "locale".' };
  const isNegative = (SIGN.exec(before)?.[0] ?? '+') !== '+';
  return exactNumber(Number(`${isNegative ? '-' : ''}0${whole.replace(/\D/g, '')}.${fraction ?? 0}`), type);
}

/** Refuses what a double would silently round. */
export function exactNumber(value: number, type: NumberType['name']): Reading {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return { advice: 'It is too large to keep exactly. Read it as text.' };
  if (type === 'integer' && !Number.isInteger(value)) return { advice: 'It has a fraction. Use "type: number".' };
  // Adding zero turns -0 into 0.
  return { value: value + 0 };
}

function withoutUnit(text: string, units: readonly string[]): string {
  for (const unit of units.map(normalizeLine).toSorted((a, b) => b.length - a.length)) {
    if (text.endsWith(unit)) return text.slice(0, text.length - unit.length);
    if (text.startsWith(unit)) return text.slice(unit.length);
  }
  return text;
}

function isCurrency(text: string): boolean {
  const isOne = (word: string): boolean =>
    CURRENCY_SIGN.test(word) || CURRENCY_WORD.test(word) || currencyCodes().has(word);
  return text.split(' ').every(isOne);
}
