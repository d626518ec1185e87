// The types, what reading a text as one gives, and how doubts about it are weighed.
import type { DoubtfulReading } from '../findings/value';

export type Scalar = string | number | boolean;
/** `currency` is an ISO 4217 code. */
export type Money = { amount: number; currency: string };
export type Value = Scalar | Money;

export interface NumberType {
  name: 'integer' | 'number';
  locale: string;
  /** What may stand beside the number. */
  units: readonly string[];
}

export interface MoneyType extends Omit<NumberType, 'name'> {
  name: 'money';
  /** What a bare number or a shared sign means. */
  currency?: string;
}

export interface DurationType {
  name: 'duration';
  /** What a bare number counts, or the first part of `1:30`. */
  unit?: string;
}

export const YEAR_CHOICES = ['next', 'last', 'nearest'] as const;

export interface DateType {
  name: 'date' | 'datetime';
  locale: string;
  /** The first that fits is used. */
  formats?: readonly string[];
  /** Which year a date without one is in. */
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
  /** The only parameters to keep. */
  query?: readonly string[];
}

export type ValueType =
  NumberType | MoneyType | DurationType | DateType | VersionType | UrlType | { name: 'text' | 'boolean' };

/** Where a text comes from, which decides how it is meant. */
export interface Origin {
  /**
   * `text` is written for people. `structured` is written for machines, by a standard: JSON-LD, or the `content` of
   * microdata and `<meta>`. `data` is any other attribute or JSON, which may be either.
   */
  kind: 'text' | 'data' | 'structured';
  /** The attribute that held it. */
  attribute?: string;
  /** The steps took it out of a longer text, or rewrote it. */
  isCut?: boolean;
  /** The contract wrote it, as a result of `map` or a bound. */
  isConstant?: boolean;
  /** What a relative URL is relative to. */
  baseUrl?: string;
  /** The check's clock, as an ISO 8601 instant. */
  now?: string;
  /** The currency that JSON-LD states beside an amount. */
  currency?: string;
  /** The signs and the unit that the page gives a number, even if the steps have cut them off: `$ CAD /month`. */
  unit?: string;
  /** The currency sign that follows the number in the page, if none stands before it. */
  signAfter?: string;
  /** The page's, in which the query of a link is sent. */
  encoding?: string;
}

/** A typed value, perhaps with a reason to doubt it, or else advice for the text that is not one. The advice may be empty. */
export type Reading<T = Scalar> = { value: T; warning?: { code: Code; data: DoubtfulReading } } | { advice: string };

/** Whether it is written for people: the page's text, or an attribute that is shown or read aloud. */
export function isForPeople({ kind, attribute = '' }: Origin): boolean {
  return kind === 'text' || /^(?:title|alt|label|placeholder|aria-.*|data-(?:.*-)?(?:title|caption))$/i.test(attribute);
}

/** A reason to think that a text means something other than the value that it spells. */
export interface Doubt {
  /** Whether the value may be right all the same, so that `allow` can accept it. */
  isSlight: boolean;
  advice: string;
}

export function refusal(advice: string): Doubt {
  return { isSlight: false, advice };
}

export function warning(advice: string): Doubt {
  return { isSlight: true, advice };
}

type Code = 'doubtful-number' | 'doubtful-time' | 'doubtful-url';

/** The gravest doubt decides. What the contract itself says is never refused for one, so that the contract opens. */
export function weigh(text: string, value: Scalar, doubts: (Doubt | undefined)[], code: Code, origin: Origin): Reading {
  const doubt = doubts.find((each) => each?.isSlight === false) ?? doubts.find(Boolean);
  if (!doubt) return { value };
  if (!doubt.isSlight && !origin.isConstant) return { advice: doubt.advice };
  return { value, warning: { code, data: { text, value, advice: doubt.advice } } };
}
