// The example values that a field should produce, and the comparison of a result with its example.
import type { RulePath } from '../../core/contract/rule-path';
import type { Scope } from '../../core/fields/scope';
import type { Element } from '../../core/parse/tree';
import type { FieldValue } from '../../core/result';
import type { Money, Scalar } from '../../core/types/reading';
import { lettersOf, type PageIndex } from './page-index';

/** The expected value of a field in one page or record. */
export interface ExampleCase {
  index: PageIndex;
  scope: Scope;
  example: Example;
  /** True if the examples of a list are known to be its first items, and not a sample. */
  startsList?: boolean;
}

/** An example value whose element is known, such as a value that the user clicked. */
export class ElementExample {
  constructor(
    readonly element: Element,
    readonly text: string,
    readonly attr?: string,
    /** A word in the element's text that distinguishes the element from others with the same markup. */
    readonly word?: string,
  ) {}
}

export type ValueExample = Scalar | Money | ElementExample;

/** An expected value, in the shape of a result's fields. Undefined means unknown, and null means known to be absent. */
export type Example = ValueExample | null | undefined | Example[] | RecordExample;

export interface RecordExample {
  [name: string]: Example;
}

/** As the last item of a list of examples, this marker means that the page has more items. */
export const MORE_MARKER = '...';
const ISO_DAY = /^\d{4}-\d\d-\d\d$/;
const ISO_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)$/;

export function isMoney(example: unknown): example is Money {
  if (typeof example !== 'object' || example === null) return false;
  const { amount, currency, ...others } = example as Partial<Money>;
  return typeof amount === 'number' && /^[A-Z]{3}$/.test(String(currency)) && Object.keys(others).length === 0;
}

export function isValueExample(example: Example): example is ValueExample {
  return (
    example !== null &&
    example !== undefined &&
    (typeof example !== 'object' || example instanceof ElementExample || isMoney(example))
  );
}

export function isRecordExample(example: Example): example is RecordExample {
  return typeof example === 'object' && example !== null && !Array.isArray(example) && !isValueExample(example);
}

export function endsWithMore(example: Example): boolean {
  return Array.isArray(example) && example.at(-1) === MORE_MARKER;
}

/** Appends the `MORE_MARKER` marker to a list that lacks it. Other examples are returned unchanged. */
export function withMore(example: Example): Example {
  return Array.isArray(example) && !endsWithMore(example) ? [...example, MORE_MARKER] : example;
}

/**
 * Returns a list's items, or a single value as a one-item array, without blank texts, nulls and the `MORE_MARKER`
 * marker.
 */
export function itemsOfExample(example: Example): Example[] {
  const items = Array.isArray(example) ? example.slice(0, endsWithMore(example) ? -1 : undefined) : [example];
  return items.filter(
    (item) => item !== null && item !== undefined && (typeof item !== 'string' || item.trim() !== ''),
  );
}

export type ExampleType = 'text' | 'number' | 'money' | 'date' | 'datetime' | 'url' | 'boolean';

export function typeOfExample(example: ValueExample): ExampleType {
  if (example instanceof ElementExample) return 'text';
  if (typeof example === 'object') return 'money';
  if (typeof example === 'number') return 'number';
  if (typeof example === 'boolean') return 'boolean';
  if (ISO_DAY.test(example)) return 'date';
  if (ISO_INSTANT.test(example)) return 'datetime';
  return /^https?:\/\/\S/.test(example) ? 'url' : 'text';
}

export function textOfExample(example: ValueExample): string {
  return example instanceof ElementExample
    ? example.text
    : String(typeof example === 'object' ? example.amount : example);
}

/** Returns the letters and digits of a URL after percent-decoding, so that different encodings compare equal. */
export function lettersOfUrl(address: string): string {
  return lettersOf(new URLSearchParams(`a=${address.replaceAll('&', '')}`).get('a')!);
}

/** True if a field's result matches the example, ignoring case, spacing and most punctuation. */
export function matchesExample(example: Example, value: FieldValue): boolean {
  if (example === undefined) return true;
  const wanted = itemsOfExample(example);
  if (Array.isArray(value)) {
    if (!endsWithMore(example))
      return value.length === wanted.length && wanted.every((item, at) => matchesExample(item, value[at]!));
    let next = 0;
    for (const item of value) if (next < wanted.length && matchesExample(wanted[next], item)) next++;
    return next === wanted.length;
  }
  if (wanted.length === 0 || value === null) return wanted.length === 0 && value === null;
  if (isValueExample(example)) return matchesValueExample(example, value);
  return (
    isRecordExample(example) &&
    typeof value === 'object' &&
    Object.entries(example).every(([name, inner]) => matchesExample(inner, value[name] ?? null))
  );
}

export function matchesValueExample(example: ValueExample, value: FieldValue): boolean {
  if (isMoney(example)) return isMoney(value) && value.amount === example.amount && value.currency === example.currency;
  if (typeof value !== 'string' || typeof example === 'number' || typeof example === 'boolean')
    return value === example;
  const text = textOfExample(example);
  if (text.trim() === value) return true;
  if (typeOfExample(example) === 'datetime' && ISO_INSTANT.test(value)) return Date.parse(text) === Date.parse(value);
  const letters = lettersOf(text);
  if (letters !== '' && letters === lettersOf(value))
    return signAndDecimalsOf(text) === signAndDecimalsOf(value) || /\p{L}{4}/u.test(text);
  return /%[\da-f]{2}/i.test(text + value) && lettersOfUrl(text) === lettersOfUrl(value);
}

/** False if two texts have different numbers of words, as `Ann Lee` and `@annlee` do despite their equal letters. */
export function hasSameWordCount(example: Example, value: FieldValue | undefined): boolean {
  const countOf = (text: string): number | undefined => text.match(/\p{L}[\p{L}\p{M}'’]*/gu)?.length;
  return typeof example !== 'string' || typeof value !== 'string' || countOf(example) === countOf(value);
}

/** Returns the sign and decimals of a text's only number. Punctuation matters here: `1.5` is not `15`, nor `-5` `5`. */
function signAndDecimalsOf(text: string): string {
  const [, sign, digits = ''] = /^[^\d−-]*([−-])?\D*(\d(?:[\d.,]*\d)?)\D*$/.exec(text) ?? [];
  return (sign && !/\p{L}[−-]/u.test(text) ? '-' : '') + (/[.,](?!\d{3}(?!\d))\d+$/.exec(digits)?.[0].slice(1) ?? '');
}

/** Returns every value in an example, at any depth, with its path. */
export function valuesIn(example: Example, path: RulePath): { value: ValueExample; path: RulePath }[] {
  if (Array.isArray(example))
    return example.flatMap((item, at) =>
      item === MORE_MARKER && at === example.length - 1 ? [] : valuesIn(item, [...path, at]),
    );
  if (isRecordExample(example))
    return Object.entries(example).flatMap(([name, inner]) => valuesIn(inner, [...path, name]));
  return isValueExample(example) && itemsOfExample(example).length > 0 ? [{ value: example, path }] : [];
}

/** Returns the first value in an example, at any depth. */
export function firstValueOf(example: Example): ValueExample | undefined {
  const [first] = itemsOfExample(example);
  if (!isRecordExample(first)) return isValueExample(first) ? first : undefined;
  return Object.values(first)
    .map(firstValueOf)
    .find((value) => value !== undefined);
}

/** All values of at least this many characters identify a record equally well. */
const IDENTIFYING_LENGTH = 12;

/**
 * Returns the names of the fields that every record has, starting with the field that best distinguishes the records.
 */
export function identifyingNamesOf(records: readonly RecordExample[]): string[] {
  const scoreOf = (name: string): number => {
    const texts = records.map((record) => textOfExample(firstValueOf(record[name])!));
    return (new Set(texts).size / texts.length) * Math.min(IDENTIFYING_LENGTH, texts[0]!.length);
  };
  const names = Object.keys(records[0]!).filter((name) =>
    records.every((record) => firstValueOf(record[name]) !== undefined),
  );
  const scores = new Map(names.map((name) => [name, scoreOf(name)]));
  // A number occurs too often on a page to identify a record, so text fields are used if there are any.
  const texts = names.filter((name) => typeof firstValueOf(records[0]![name]) === 'string');
  return (texts[0] === undefined ? names : texts).toSorted((a, b) => scores.get(b)! - scores.get(a)!);
}
