// Numbers and prices: digits in a locale's notation, with a sign, a currency or a unit beside them.
import { memoize, rememberLatest } from '../memo';
import { escapePattern } from '../pattern';
import { quote } from '../wording';
import { commonCurrency, currenciesIn, type Currency, currencyOfUnit, customOf, isMinorUnit } from './currency';
import {
  type Doubt,
  isForPeople,
  type NumberType,
  type Origin,
  type Reading,
  refusal,
  warning,
  weigh,
} from './reading';
import { type Notation, notationsOf, parseLocale, plainText } from './locale';

/** A text, taken apart. */
interface Amount {
  /** From the first digit to the last. */
  digits: string;
  isNegative: boolean;
  /** A space parts the dash from the amount, as on a menu. */
  hasLooseDash: boolean;
  /** The dash touches a decimal separator, and so may stand for the zero: `-,99`. */
  startsWithDash: boolean;
  /** A dash stands for the cents: `19,-`. */
  isRound: boolean;
  /** What stands before and after the digits, but for the sign and a declared unit that is no money. */
  before: string;
  after: string;
  /** Undefined without a sign of one, and empty if two signs disagree. */
  currency?: Currency;
  minorUnit?: string;
}

interface Digits {
  value: number;
  hasFraction: boolean;
}

/** What a field's `unit` says. */
interface Declared {
  /** The longest first. */
  units: string[];
  /** Those that may stand for money, as `EUR` and `€/kg` do. */
  currencies: { unit: string; currency: Currency }[];
  /** Those that are cut off a text before it is read. */
  measures: string[];
  /** Takes a text apart. Each text is asked about twice: for its unit, and for its value. */
  amountOf: (text: string) => Amount | { advice: string };
}

const SIGN = /^[-+−–‐‑‒]|[-+−–‐‑‒]$/;
const NO_CENTS = /^[.,] ?[-−–—‐‑‒]{1,2}/;
const NO_WHOLE = /^[-–‐‑‒][.,]\d\d$/;
const MACHINE_DIGITS = /^\d*\.?\d+$/;
/** Digits that are a thousand times more in one notation than in another. */
const ONE_SEPARATOR = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** Groups: the whole part, the separator, the fraction, the exponent. A bare `1e3` may as well be a code. */
const SCIENTIFIC = /^(\d)(?:([.,])(\d+)|(?=e[-+−]))e([-+−]?\d{1,3})$/i;
const UNIT_SEPARATOR = '\0';
const ARABIC: Notation = { group: '٬', decimal: '٫', groupSize: 3 };

export function readNumber(text: string, type: NumberType, origin: Origin): Reading {
  const declared = declaredBy(type.units.join(UNIT_SEPARATOR));
  const amount = declared.amountOf(text);
  if ('advice' in amount) return amount;
  const digits = readDigits(amount, type, origin);
  if ('advice' in digits) return digits;
  if (type.name === 'integer' && digits.hasFraction) {
    return { advice: 'It has a fraction. Use "type: number", or set "locale".' };
  }
  const reading = exactNumber(isBelowZero(amount, type) ? -digits.value : digits.value, type.name);
  if ('advice' in reading) return reading;
  const doubts = [
    dashDoubt(amount),
    currencyDoubt(amount, declared),
    separatorDoubt(amount, digits, declared, type, origin),
  ];
  return weigh(text, reading.value, doubts, 'doubtful-number', origin);
}

/** What stands beside the digits of a text that `readNumber` reads. */
export function signsOf(text: string, units: readonly string[]): Pick<Amount, 'currency' | 'minorUnit'> {
  const amount = declaredBy(units.join(UNIT_SEPARATOR)).amountOf(text);
  return 'advice' in amount ? {} : amount;
}

/** The currency sign or declared unit in a text that `readNumber` reads. */
export function unitOf(written: string, units: readonly string[]): string | undefined {
  if (MACHINE_DIGITS.test(written)) return undefined;
  const declared = declaredBy(units.join(UNIT_SEPARATOR));
  const amount = declared.amountOf(written);
  if ('advice' in amount) return undefined;
  const { before, after } = amount;
  if (before || after) return before && after ? `${before} ${after}` : before || after;
  const text = plainText(written);
  return declared.measures.find((unit) => text.endsWith(unit) || text.startsWith(unit));
}

/** In English, `-.25` is negative. With a comma, and in Switzerland, it is a price under one. */
function isBelowZero({ isNegative, startsWithDash, digits, currency }: Amount, { locale }: NumberType): boolean {
  if (!startsWithDash) return isNegative;
  return !(digits.startsWith(',') || currency?.includes('CHF') || parseLocale(locale).region === 'CH');
}

/** Refuses what a double would silently round. */
export function exactNumber(value: number, type: NumberType['name']): Reading {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return { advice: 'It is too large to keep exactly. Read it as text.' };
  if (type === 'integer' && !Number.isInteger(value)) return { advice: 'It has a fraction. Use "type: number".' };
  // Adding zero turns -0 into 0.
  return { value: value + 0 };
}

const declaredBy = memoize(64, (key): Declared => {
  const units = (key ? key.split(UNIT_SEPARATOR) : []).map(plainText).toSorted((a, b) => b.length - a.length);
  const currencies = units.flatMap((unit) => {
    const [currency] = currenciesIn(unit) ?? currenciesIn(unit.split(/[ /]/)[0]!) ?? [];
    return currency ? [{ unit, currency }] : [];
  });
  const measures = units.filter((unit) => !currenciesIn(unit) && !isMinorUnit(unit));
  return {
    units,
    currencies,
    measures,
    amountOf: rememberLatest((text) => amountOf(plainText(text), units, measures)),
  };
});

function amountOf(written: string, units: string[], measures: string[]): Amount | { advice: string } {
  const text = withoutUnit(written, measures);
  // The dot of `Rs.500` is no decimal point.
  const start = text.search(/(?<![\p{L}\p{M}/])[.,٫]\d|\d/u);
  if (start < 0) return { advice: '' };
  const end = text.search(/\d\D*$/) + 1;
  const digits = text.slice(start, end);
  const head = text.slice(0, start).trimStart();
  const tail = text.slice(end);
  const sign = SIGN.exec(head.trimEnd());
  const isRound = NO_CENTS.test(tail);
  const before = (sign ? head.trimEnd().replace(SIGN, '') : head).trim();
  const after = (isRound ? tail.replace(NO_CENTS, '') : tail).trim();
  let currencies: Currency[] = [];
  let minorUnit: string | undefined;
  for (const side of [before, after]) {
    if (!side) continue;
    const named = currenciesIn(side);
    if (named) currencies = currencies[0] ? currencies.concat(named) : named;
    else if (isMinorUnit(side) && (units.includes(side) || /\p{Sc}/u.test(side))) minorUnit = side;
    else if (!units.includes(side)) return { advice: adviceForWord(side, digits) };
  }
  const isNegative = sign !== null && sign[0] !== '+';
  return {
    digits,
    isNegative,
    hasLooseDash: isNegative && sign[0] !== '−' && head[sign.index + 1] === ' ',
    startsWithDash: isNegative && NO_WHOLE.test(text.slice(start - 1, end)),
    isRound,
    before,
    after,
    currency: commonCurrency(currencies),
    minorUnit,
  };
}

function withoutUnit(text: string, units: readonly string[]): string {
  for (const unit of units) {
    if (text.endsWith(unit)) return text.slice(0, text.length - unit.length);
    // What `Bs` leaves of `Bs.500` would be a half.
    if (text.startsWith(unit))
      return /\p{L}$/u.test(unit) && text[unit.length] === '.' ? text : text.slice(unit.length);
  }
  return text;
}

const DASH_ADVICE = 'Its dash may be a minus or only part it from other words. Take the number out with "pattern".';

function adviceForWord(word: string, digits: string): string {
  if (/[\p{L}\p{Sc}]/u.test(digits))
    return 'It holds several numbers. Take one out with "pattern", by the words around it.';
  if (/^[\p{Pd}−]$/u.test(word)) return DASH_ADVICE;
  if (isMinorUnit(word)) return minorUnitAdvice(word);
  if (word.startsWith('('))
    return `If brackets mean a minus here, say so: replace: { pattern: '^\\((.*)\\)$', with: '-$1' }.`;
  if (/\p{L}.* \S*\p{Sc}$/u.test(word)) return 'It has words before the amount. Take the amount out with "pattern".';
  return `${quote(word)} is not a currency. Declare it as "unit", or take the number out with "pattern".`;
}

function minorUnitAdvice(unit: string): string {
  return `${quote(unit)} is a hundredth of a currency. To count in it, declare it as the only "unit".`;
}

/** A pattern for each notation of the locale. Groups: the whole part, the fraction. */
const patternsOf = memoize(32, (locale) =>
  [...notationsOf(locale), ARABIC].map(({ group, decimal, groupSize, isForPrices }) => {
    const sign = group === "'" ? "['’]" : escapePattern(group);
    const grouped = `[1-9]\\d{0,${groupSize - 1}}(?:${sign}\\d{${groupSize}})*${sign}\\d{3}`;
    return { isForPrices, pattern: new RegExp(`^(${grouped}|\\d*)(?:${escapePattern(decimal)}(\\d+))?$`) };
  }),
);

function readDigits(amount: Amount, { name, locale }: NumberType, origin: Origin): Digits | { advice: string } {
  const readings = readScientific(amount, locale) ?? readInLocale(amount, locale);
  const local = readings[0];
  if (mayBeForMachines(amount, origin)) {
    const machine = { value: Number(amount.digits), hasFraction: amount.digits.includes('.') };
    // A count of `1.234` has no other sense than the locale's.
    const isCount = name === 'integer' && !Number.isInteger(machine.value);
    if (!local || (followsStandard(origin) && !isCount)) return machine;
  }
  if (!local) {
    const { group, decimal, groupSize } = notationsOf(locale)[0]!;
    const example = `${(groupSize === 2 ? ['12', '34', '567'] : ['1', '234', '567']).join(group)}${decimal}5`;
    return { advice: `Locale ${locale} writes numbers like ${example}. Set "locale" if the page uses another.` };
  }
  if (readings.every(({ value }) => value === local.value)) return local;
  return {
    advice: `Locale ${locale} has two ways to read it. Set "locale" to en for a decimal point, or de for a comma.`,
  };
}

/** Spreadsheets round long integers to this notation, so it counts as having a fraction. */
function readScientific({ digits }: Amount, locale: string): Digits[] | undefined {
  const match = SCIENTIFIC.exec(digits);
  if (!match) return undefined;
  const [, whole, separator, fraction, exponent] = match;
  if (separator === ',' && !notationsOf(locale).some(({ decimal }) => decimal === ',')) return undefined;
  const value = Number(`${whole}.${fraction ?? 0}e${exponent!.replace('−', '-')}`);
  return [{ value, hasFraction: true }];
}

function readInLocale({ digits, currency, after, isRound }: Amount, locale: string): Digits[] {
  // In `1 299 Kč` a space can only group, whatever the locale.
  const isPrice = isRound || (currency !== undefined && after !== '');
  const joined =
    isPrice && /^[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d\d?)?$/.test(digits) ? digits.replaceAll(' ', '') : digits;
  const readings: Digits[] = [];
  for (const { pattern, isForPrices } of patternsOf(locale)) {
    if (isForPrices && !currency && ONE_SEPARATOR.test(digits)) continue;
    const match = pattern.exec(joined);
    if (!match || (isRound && match[2])) continue;
    const { 1: whole, 2: fraction } = match;
    const value = Number(`0${whole!.replace(/\D/g, '')}.${fraction ?? 0}`);
    readings.push({ value, hasFraction: fraction !== undefined });
  }
  return readings;
}

function mayBeForMachines({ digits, before, after, isRound }: Amount, origin: Origin): boolean {
  return !isForPeople(origin) && !before && !after && !isRound && MACHINE_DIGITS.test(digits);
}

/** What a pattern took out of a description is not the standard's number. */
function followsStandard({ kind, isCut, isConstant }: Origin): boolean {
  return kind === 'structured' && !isCut && !isConstant;
}

function dashDoubt({ hasLooseDash }: Amount): Doubt | undefined {
  return hasLooseDash ? refusal(DASH_ADVICE) : undefined;
}

function currencyDoubt(
  { currency, minorUnit, before, after }: Amount,
  { units, currencies }: Declared,
): Doubt | undefined {
  if (!currency) {
    const isCounted = minorUnit === undefined || (units.includes(minorUnit) && currencies.length === 0);
    return isCounted ? undefined : refusal(minorUnitAdvice(minorUnit));
  }
  if (currency.length === 0) return refusal('It names two currencies. Take the amount out with "pattern".');
  // `£1.50p` is in pounds.
  const expected =
    currencies.length > 0 ? currencies.map(({ unit }) => unit) : minorUnit ? [] : units.filter(isMinorUnit);
  if (expected.length === 0 || currencies.some((each) => commonCurrency([currency, each.currency])![0]))
    return undefined;
  const found = quote(`${before} ${after}`.trim());
  return refusal(
    `Its currency is ${found}, not ${expected.join(' or ')}. Ask the site for that currency, or change "unit".`,
  );
}

/** Whether the one separator of `1.299` or `1,299` is what the locale takes it for. */
function separatorDoubt(
  amount: Amount,
  { hasFraction }: Digits,
  declared: Declared,
  { locale }: NumberType,
  origin: Origin,
): Doubt | undefined {
  const { digits, isRound } = amount;
  if (isRound || !ONE_SEPARATOR.test(digits)) return undefined;
  if (mayBeForMachines(amount, origin)) {
    if (hasFraction) return undefined;
    return warning(
      'In data, its point may be a decimal point. If it is, remove "locale". If not, select the text that the page shows.',
    );
  }
  const currency = amount.currency ?? (amount.minorUnit ? undefined : declared.currencies[0]?.currency);
  if (!currency) return cutOffCurrencyDoubt(amount, hasFraction, locale, origin);
  return hasFraction ? fractionDoubt(amount, currency, locale) : groupDoubt(amount, currency, locale);
}

/** A currency that `pattern` or the selector left out shows the notation too. `allow` can accept this doubt. */
function cutOffCurrencyDoubt(amount: Amount, hasFraction: boolean, locale: string, origin: Origin): Doubt | undefined {
  const currency = currencyOfUnit(origin.unit ?? '');
  if (!currency?.length) return undefined;
  const doubt = hasFraction
    ? fractionDoubt(amount, currency, locale)
    : groupDoubt({ ...amount, after: origin.signAfter ?? '' }, currency, locale);
  return doubt ? warning(doubt.advice.replace(IF_NOT_ADVICE, '')) : undefined;
}

const IF_NOT_ADVICE =
  ' If not, take the digits out with "pattern", as "type: number" without "unit", and allow "doubtful-number".';

/** Prices seldom have three decimals. Fuel does: `$3.599`, `1,799 €`. */
function fractionDoubt({ digits, before }: Amount, currency: Currency, locale: string): Doubt | undefined {
  const hasPoint = digits.includes('.');
  const advice = `Its ${hasPoint ? 'point' : 'comma'} may group thousands. If it does, set "locale", such as ${hasPoint ? 'de' : 'en'}.`;
  const refused = refusal(advice + IF_NOT_ADVICE);
  const isLikeFuel = /^\d[.,]\d\d[1-9]$/.test(digits);
  switch (customOf(currency)) {
    case 'thousandths':
      return undefined;
    case 'whole':
      return refused;
    case 'comma':
      // Ireland and Malta write euros with a point.
      if (hasPoint && !/-(?:IE|MT)\b/i.test(locale)) return refused;
      break;
    case 'point':
      if (!hasPoint && before) return refused;
  }
  return isLikeFuel ? undefined : warning(advice);
}

/** English is the locale of a contract that names none, so the page may be in any other. */
function groupDoubt({ digits, before, after }: Amount, currency: Currency, locale: string): Doubt | undefined {
  if (!digits.includes(',') || parseLocale(locale).language !== 'en') return undefined;
  const advice = 'Its comma may be a decimal comma. If it is, set "locale", such as de.';
  const custom = customOf(currency);
  if (custom === 'thousandths') return warning(advice);
  if (custom !== 'comma' || before || !after) return undefined;
  // English puts a code or a word after an amount, but no sign.
  const isEnglish = /^[a-z]{3,}$/i.test(after);
  if (digits[1] === ',') return isEnglish ? warning(advice) : refusal(advice + IF_NOT_ADVICE);
  return isEnglish ? undefined : warning(advice);
}
