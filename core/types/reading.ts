// The value types of fields, the result of reading a text as such a type, and how suspicions affect that result.
import type { DoubtfulReading } from '../findings/value';

export type Scalar = string | number | boolean;
/** `currency` is an ISO 4217 code. */
export type Money = { amount: number; currency: string };
export type Value = Scalar | Money;

export interface NumberType {
  name: 'integer' | 'number';
  locale: string;
  /** The units that may appear next to the number. */
  units: readonly string[];
}

export interface MoneyType extends Omit<NumberType, 'name'> {
  name: 'money';
  /** The currency of a number without a sign, or with a shared sign such as `$`. */
  currency?: string;
}

export interface DurationType {
  name: 'duration';
  /** The unit of a bare number, or of the first part of `1:30`. */
  unit?: string;
}

export const YEAR_CHOICES = ['next', 'last', 'nearest'] as const;

export interface DateType {
  name: 'date' | 'datetime';
  locale: string;
  /** The first format that matches is used. */
  formats?: readonly string[];
  /** How to choose the year of a date that has none. */
  year?: (typeof YEAR_CHOICES)[number];
  timeZone?: string;
}

export interface VersionType {
  name: 'version';
  /** Whether `4.12a` comes before or after `4.12`. */
  suffix?: 'earlier' | 'later';
}

interface UrlType {
  name: 'url';
  /** If set, only these query parameters are kept. */
  query?: readonly string[];
}

export type ValueType =
  NumberType | MoneyType | DurationType | DateType | VersionType | UrlType | { name: 'text' | 'boolean' };

/** Where a text came from, which affects how the text is interpreted. */
export interface ValueSource {
  /**
   * `text` is written for people. `structured` is written for machines, by a standard: JSON-LD, or the `content` of
   * microdata and `<meta>`. `data` is any other attribute or JSON, which may be either.
   */
  kind: 'text' | 'data' | 'structured';
  /** The name of the attribute that contained the text. */
  attribute?: string;
  /** True if the field's steps extracted the text from a longer text, or rewrote it. */
  isCut?: boolean;
  /** True if the text comes from the contract, such as a result of `map` or a bound. */
  isConstant?: boolean;
  /** The base for resolving a relative URL. */
  baseUrl?: string;
  /** The current time for this check, as an ISO 8601 instant. */
  now?: string;
  /** The currency that JSON-LD states beside an amount. */
  currency?: string;
  /** The currency signs and unit next to a number in the page, even if the steps removed them: `$ CAD /month`. */
  unit?: string;
  /** The currency sign after the number in the page, if there is no sign before the number. */
  signAfter?: string;
  /** The page's encoding, which a browser also uses for the query of a link. */
  encoding?: string;
}

/** A typed value with an optional doubt, or else advice (which may be empty) on why the text is not a valid value. */
export type Reading<T = Scalar> =
  { value: T; warning?: { code: DoubtCode; data: DoubtfulReading } } | { advice: string };

/** True if the text is written for people: the page's text, or an attribute that is shown or read aloud. */
export function isHumanReadable({ kind, attribute = '' }: ValueSource): boolean {
  return kind === 'text' || /^(?:title|alt|label|placeholder|aria-.*|data-(?:.*-)?(?:title|caption))$/i.test(attribute);
}

/** A reason to think that a text means something other than the parsed value. */
export interface Suspicion {
  /** If true, the value is kept with a doubt, which `allow` can accept. If false, the text is rejected. */
  isAllowable: boolean;
  advice: string;
}

export function refusal(advice: string): Suspicion {
  return { isAllowable: false, advice };
}

export function doubt(advice: string): Suspicion {
  return { isAllowable: true, advice };
}

type DoubtCode = 'doubtful-number' | 'doubtful-time' | 'doubtful-url';

/**
 * Returns the reading that the most serious suspicion implies. A constant from the contract is never rejected for a
 * suspicion, so that the contract still loads.
 */
export function applySuspicions(
  text: string,
  value: Scalar,
  suspicions: (Suspicion | undefined)[],
  code: DoubtCode,
  source: ValueSource,
): Reading {
  const suspicion = suspicions.find((each) => each?.isAllowable === false) ?? suspicions.find(Boolean);
  if (!suspicion) return { value };
  if (!suspicion.isAllowable && !source.isConstant) return { advice: suspicion.advice };
  return { value, warning: { code, data: { text, value, advice: suspicion.advice } } };
}
