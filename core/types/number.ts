// Reads numbers and prices: digits in a locale's notation, with an optional sign, currency or unit.
import { memoize, memoizeLatest } from '../memo';
import { escapePattern } from '../pattern';
import { quote } from '../wording';
import { commonCurrency, currenciesIn, type Currency, currencyOfUnit, decimalStyleOf, isMinorUnit } from './currency';
import {
  type Suspicion,
  isHumanReadable,
  type NumberType,
  type ValueSource,
  type Reading,
  refusal,
  doubt,
  applySuspicions,
} from './reading';
import { type Notation, notationsOf, parseLocale, normalizeCharacters } from './locale';

/** The parts of a text that contains a number. */
interface Amount {
  /** The text from the first digit to the last digit. */
  digits: string;
  isNegative: boolean;
  /** True if a space separates the dash from the amount, as on a menu. */
  hasLooseDash: boolean;
  /** True if the dash is directly before a decimal separator, and so may stand for the zero: `-,99`. */
  startsWithDash: boolean;
  /** As in `19,-`. */
  hasDashForCents: boolean;
  /** The text before and after the digits, without the sign and without a declared unit that is not money. */
  before: string;
  after: string;
  /** Undefined if there is no currency sign, and empty if two signs disagree. */
  currency?: Currency;
  minorUnit?: string;
}

interface ParsedDigits {
  value: number;
  hasFraction: boolean;
}

/** A field's `unit` setting, prepared for matching. */
interface DeclaredUnits {
  /** All declared units, longest first. */
  units: string[];
  /** The units that may denote money, such as `EUR` and `€/kg`. */
  currencies: { unit: string; currency: Currency }[];
  /** The units that are removed from a text before it is parsed. */
  measures: string[];
  /**
   * Splits a text into its parts. The last result is cached, as each text is read twice: for its unit and its value.
   */
  amountOf: (text: string) => Amount | { advice: string };
}

const SIGN = /^[-+−–‐‑‒]|[-+−–‐‑‒]$/;
const DASH_FOR_CENTS = /^[.,] ?[-−–—‐‑‒]{1,2}/;
const DASH_FOR_ZERO = /^[-–‐‑‒][.,]\d\d$/;
const MACHINE_DIGITS = /^\d*\.?\d+$/;
/** Matches digits such as `1.299`, which are a thousand times larger in one notation than in another. */
const AMBIGUOUS_DIGITS = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** Captures the whole part, separator, fraction and exponent. A bare `1e3` does not match, as it could be a code. */
const SCIENTIFIC = /^(\d)(?:([.,])(\d+)|(?=e[-+−]))e([-+−]?\d{1,3})$/i;
const UNIT_SEPARATOR = '\0';
const ARABIC: Notation = { group: '٬', decimal: '٫', groupSize: 3 };

export function readNumber(text: string, type: NumberType, source: ValueSource): Reading {
  const declared = declaredUnitsOf(type.units.join(UNIT_SEPARATOR));
  const amount = declared.amountOf(text);
  if ('advice' in amount) return amount;
  const digits = readDigits(amount, type, source);
  if ('advice' in digits) return digits;
  if (type.name === 'integer' && digits.hasFraction) {
    return { advice: 'It has a fraction. Use "type: number", or set "locale".' };
  }
  const reading = exactNumber(isBelowZero(amount, type) ? -digits.value : digits.value, type.name);
  if ('advice' in reading) return reading;
  const suspicions = [
    dashSuspicion(amount),
    currencySuspicion(amount, declared),
    separatorSuspicion(amount, digits, declared, type, source),
  ];
  return applySuspicions(text, reading.value, suspicions, 'doubtful-number', source);
}

/** Returns the currency or minor unit next to the digits of a text. */
export function currencySignsOf(text: string, units: readonly string[]): Pick<Amount, 'currency' | 'minorUnit'> {
  const amount = declaredUnitsOf(units.join(UNIT_SEPARATOR)).amountOf(text);
  return 'advice' in amount ? {} : amount;
}

/** The currency sign or declared unit in a text that `readNumber` reads. */
export function unitOf(written: string, units: readonly string[]): string | undefined {
  if (MACHINE_DIGITS.test(written)) return undefined;
  const declared = declaredUnitsOf(units.join(UNIT_SEPARATOR));
  const amount = declared.amountOf(written);
  if ('advice' in amount) return undefined;
  const { before, after } = amount;
  if (before || after) return before && after ? `${before} ${after}` : before || after;
  const text = normalizeCharacters(written);
  return declared.measures.find((unit) => text.endsWith(unit) || text.startsWith(unit));
}

/** In English, `-.25` is negative. With a comma, and in Switzerland, the dash stands for zero: a price of 0.25. */
function isBelowZero({ isNegative, startsWithDash, digits, currency }: Amount, { locale }: NumberType): boolean {
  if (!startsWithDash) return isNegative;
  return !(digits.startsWith(',') || currency?.includes('CHF') || parseLocale(locale).region === 'CH');
}

/** Returns advice instead of a value if a double would silently round the number, or an integer has a fraction. */
export function exactNumber(value: number, type: NumberType['name']): Reading {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return { advice: 'It is too large to keep exactly. Read it as text.' };
  if (type === 'integer' && !Number.isInteger(value)) return { advice: 'It has a fraction. Use "type: number".' };
  // Adding zero turns -0 into 0.
  return { value: value + 0 };
}

const declaredUnitsOf = memoize(64, (key): DeclaredUnits => {
  const units = (key ? key.split(UNIT_SEPARATOR) : []).map(normalizeCharacters).toSorted((a, b) => b.length - a.length);
  const currencies = units.flatMap((unit) => {
    const [currency] = currenciesIn(unit) ?? currenciesIn(unit.split(/[ /]/)[0]!) ?? [];
    return currency ? [{ unit, currency }] : [];
  });
  const measures = units.filter((unit) => !currenciesIn(unit) && !isMinorUnit(unit));
  return {
    units,
    currencies,
    measures,
    amountOf: memoizeLatest((text) => amountOf(normalizeCharacters(text), units, measures)),
  };
});

function amountOf(written: string, units: string[], measures: string[]): Amount | { advice: string } {
  const text = withoutUnit(written, measures);
  // The dot in `Rs.500` is not a decimal point.
  const start = text.search(/(?<![\p{L}\p{M}/])[.,٫]\d|\d/u);
  if (start < 0) return { advice: '' };
  const end = text.search(/\d\D*$/) + 1;
  const digits = text.slice(start, end);
  const head = text.slice(0, start).trimStart();
  const tail = text.slice(end);
  const sign = SIGN.exec(head.trimEnd());
  const hasDashForCents = DASH_FOR_CENTS.test(tail);
  const before = (sign ? head.trimEnd().replace(SIGN, '') : head).trim();
  const after = (hasDashForCents ? tail.replace(DASH_FOR_CENTS, '') : tail).trim();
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
    startsWithDash: isNegative && DASH_FOR_ZERO.test(text.slice(start - 1, end)),
    hasDashForCents,
    before,
    after,
    currency: commonCurrency(currencies),
    minorUnit,
  };
}

function withoutUnit(text: string, units: readonly string[]): string {
  for (const unit of units) {
    if (text.endsWith(unit)) return text.slice(0, text.length - unit.length);
    // Removing `Bs` from `Bs.500` would leave `.500`, which reads as 0.5.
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

/** Returns a pattern for each notation of the locale. Each pattern captures the whole part and the fraction. */
const patternsOf = memoize(32, (locale) =>
  [...notationsOf(locale), ARABIC].map(({ group, decimal, groupSize, isForPrices }) => {
    const sign = group === "'" ? "['’]" : escapePattern(group);
    const grouped = `[1-9]\\d{0,${groupSize - 1}}(?:${sign}\\d{${groupSize}})*${sign}\\d{3}`;
    return { isForPrices, pattern: new RegExp(`^(${grouped}|\\d*)(?:${escapePattern(decimal)}(\\d+))?$`) };
  }),
);

function readDigits(
  amount: Amount,
  { name, locale }: NumberType,
  source: ValueSource,
): ParsedDigits | { advice: string } {
  const readings = readScientific(amount, locale) ?? readInLocale(amount, locale);
  const local = readings[0];
  if (mayBeMachineNotation(amount, source)) {
    const machine = { value: Number(amount.digits), hasFraction: amount.digits.includes('.') };
    // In an integer field, `1.234` only makes sense in the locale's notation.
    const isCount = name === 'integer' && !Number.isInteger(machine.value);
    if (!local || (followsStandard(source) && !isCount)) return machine;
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

/** Spreadsheets round long integers to scientific notation, so such a number is treated as having a fraction. */
function readScientific({ digits }: Amount, locale: string): ParsedDigits[] | undefined {
  const match = SCIENTIFIC.exec(digits);
  if (!match) return undefined;
  const [, whole, separator, fraction, exponent] = match;
  if (separator === ',' && !notationsOf(locale).some(({ decimal }) => decimal === ',')) return undefined;
  const value = Number(`${whole}.${fraction ?? 0}e${exponent!.replace('−', '-')}`);
  return [{ value, hasFraction: true }];
}

function readInLocale({ digits, currency, after, hasDashForCents }: Amount, locale: string): ParsedDigits[] {
  // In a price such as `1 299 Kč`, a space can only be a group separator, whatever the locale.
  const isPrice = hasDashForCents || (currency !== undefined && after !== '');
  const joined =
    isPrice && /^[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d\d?)?$/.test(digits) ? digits.replaceAll(' ', '') : digits;
  const readings: ParsedDigits[] = [];
  for (const { pattern, isForPrices } of patternsOf(locale)) {
    if (isForPrices && !currency && AMBIGUOUS_DIGITS.test(digits)) continue;
    const match = pattern.exec(joined);
    if (!match || (hasDashForCents && match[2])) continue;
    const { 1: whole, 2: fraction } = match;
    const value = Number(`0${whole!.replace(/\D/g, '')}.${fraction ?? 0}`);
    readings.push({ value, hasFraction: fraction !== undefined });
  }
  return readings;
}

function mayBeMachineNotation({ digits, before, after, hasDashForCents }: Amount, source: ValueSource): boolean {
  return !isHumanReadable(source) && !before && !after && !hasDashForCents && MACHINE_DIGITS.test(digits);
}

/** True if a standard defines the notation. That is not so for a number that a pattern cut out of a description. */
function followsStandard({ kind, isCut, isConstant }: ValueSource): boolean {
  return kind === 'structured' && !isCut && !isConstant;
}

function dashSuspicion({ hasLooseDash }: Amount): Suspicion | undefined {
  return hasLooseDash ? refusal(DASH_ADVICE) : undefined;
}

function currencySuspicion(
  { currency, minorUnit, before, after }: Amount,
  { units, currencies }: DeclaredUnits,
): Suspicion | undefined {
  if (!currency) {
    const isUnitAccepted = minorUnit === undefined || (units.includes(minorUnit) && currencies.length === 0);
    return isUnitAccepted ? undefined : refusal(minorUnitAdvice(minorUnit));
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

/** Checks whether the single separator in `1.299` or `1,299` may mean something other than the locale says. */
function separatorSuspicion(
  amount: Amount,
  { hasFraction }: ParsedDigits,
  declared: DeclaredUnits,
  { locale }: NumberType,
  source: ValueSource,
): Suspicion | undefined {
  const { digits, hasDashForCents } = amount;
  if (hasDashForCents || !AMBIGUOUS_DIGITS.test(digits)) return undefined;
  if (mayBeMachineNotation(amount, source)) {
    if (hasFraction) return undefined;
    return doubt(
      'In data, its point may be a decimal point. If it is, remove "locale". If not, select the text that the page shows.',
    );
  }
  const currency = amount.currency ?? (amount.minorUnit ? undefined : declared.currencies[0]?.currency);
  if (!currency) return cutOffCurrencySuspicion(amount, hasFraction, locale, source);
  return hasFraction ? fractionSuspicion(amount, currency, locale) : groupSuspicion(amount, currency, locale);
}

/**
 * A currency that `pattern` or the selector left out is also evidence of the notation. `allow` can accept the result.
 */
function cutOffCurrencySuspicion(
  amount: Amount,
  hasFraction: boolean,
  locale: string,
  source: ValueSource,
): Suspicion | undefined {
  const currency = currencyOfUnit(source.unit ?? '');
  if (!currency?.length) return undefined;
  const suspicion = hasFraction
    ? fractionSuspicion(amount, currency, locale)
    : groupSuspicion({ ...amount, after: source.signAfter ?? '' }, currency, locale);
  return suspicion ? doubt(suspicion.advice.replace(OVERRIDE_ADVICE, '')) : undefined;
}

const OVERRIDE_ADVICE =
  ' If not, take the digits out with "pattern", as "type: number" without "unit", and allow "doubtful-number".';

/** Prices seldom have three decimals. Fuel prices are the exception: `$3.599`, `1,799 €`. */
function fractionSuspicion({ digits, before }: Amount, currency: Currency, locale: string): Suspicion | undefined {
  const hasPoint = digits.includes('.');
  const advice = `Its ${hasPoint ? 'point' : 'comma'} may group thousands. If it does, set "locale", such as ${hasPoint ? 'de' : 'en'}.`;
  const refused = refusal(advice + OVERRIDE_ADVICE);
  const isLikeFuel = /^\d[.,]\d\d[1-9]$/.test(digits);
  switch (decimalStyleOf(currency)) {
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
  return isLikeFuel ? undefined : doubt(advice);
}

/** Checks a comma that was read as a group separator. English is the default locale, so the page may use another. */
function groupSuspicion({ digits, before, after }: Amount, currency: Currency, locale: string): Suspicion | undefined {
  if (!digits.includes(',') || parseLocale(locale).language !== 'en') return undefined;
  const advice = 'Its comma may be a decimal comma. If it is, set "locale", such as de.';
  const custom = decimalStyleOf(currency);
  if (custom === 'thousandths') return doubt(advice);
  if (custom !== 'comma' || before || !after) return undefined;
  // English may put a code or a word after an amount, but not a currency sign.
  const isEnglish = /^[a-z]{3,}$/i.test(after);
  if (digits[1] === ',') return isEnglish ? doubt(advice) : refusal(advice + OVERRIDE_ADVICE);
  return isEnglish ? undefined : doubt(advice);
}
