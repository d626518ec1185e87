// The values that a field is to give, and whether it gives them.
import type { RulePath } from '../../core/contract/rule-path';
import type { Scope } from '../../core/fields/scope';
import type { Element } from '../../core/parse/tree';
import type { FieldValue } from '../../core/result';
import type { Money, Scalar } from '../../core/types/reading';
import { lettersOf, type PageIndex } from './page-index';

/** What a field is to give in one page or record. */
export interface Case {
  index: PageIndex;
  scope: Scope;
  example: Example;
}

/** A value whose place in the page is known. */
export class PointedValue {
  constructor(
    readonly element: Element,
    readonly text: string,
    readonly attr?: string,
    /** A word in its text that tells it from others which are built alike. */
    readonly word?: string,
  ) {}
}

export type ValueExample = Scalar | Money | PointedValue;

/** Shaped like a result's fields. Undefined is not known, and null is known to be absent. */
export type Example = ValueExample | null | undefined | Example[] | RecordExample;

export interface RecordExample {
  [name: string]: Example;
}

/** As a list's last item: the page has more. */
export const MORE = '...';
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
    (typeof example !== 'object' || example instanceof PointedValue || isMoney(example))
  );
}

export function isRecordExample(example: Example): example is RecordExample {
  return typeof example === 'object' && example !== null && !Array.isArray(example) && !isValueExample(example);
}

export function endsWithMore(example: Example): boolean {
  return Array.isArray(example) && example.at(-1) === MORE;
}

/** A list, as one that goes on. */
export function withMore(example: Example): Example {
  return Array.isArray(example) && !endsWithMore(example) ? [...example, MORE] : example;
}

/** A list's items, or else the value alone. A blank text is no value. */
export function itemsOfExample(example: Example): Example[] {
  const items = Array.isArray(example) ? example.slice(0, endsWithMore(example) ? -1 : undefined) : [example];
  return items.filter(
    (item) => item !== null && item !== undefined && (typeof item !== 'string' || item.trim() !== ''),
  );
}

export type ExampleType = 'text' | 'number' | 'money' | 'date' | 'datetime' | 'url' | 'boolean';

export function typeOfExample(example: ValueExample): ExampleType {
  if (example instanceof PointedValue) return 'text';
  if (typeof example === 'object') return 'money';
  if (typeof example === 'number') return 'number';
  if (typeof example === 'boolean') return 'boolean';
  if (ISO_DAY.test(example)) return 'date';
  if (ISO_INSTANT.test(example)) return 'datetime';
  return /^https?:\/\/\S/.test(example) ? 'url' : 'text';
}

export function textOfExample(example: ValueExample): string {
  return example instanceof PointedValue
    ? example.text
    : String(typeof example === 'object' ? example.amount : example);
}

/** The letters of an address, however much of it is percent-encoded. */
export function lettersOfAddress(address: string): string {
  return lettersOf(new URLSearchParams(`a=${address.replaceAll('&', '')}`).get('a')!);
}

/** Whether a field's result is what the example asks for, spelling apart. */
export function agrees(example: Example, value: FieldValue): boolean {
  if (example === undefined) return true;
  const wanted = itemsOfExample(example);
  if (Array.isArray(value)) {
    if (!endsWithMore(example))
      return value.length === wanted.length && wanted.every((item, at) => agrees(item, value[at]!));
    let next = 0;
    for (const item of value) if (next < wanted.length && agrees(wanted[next], item)) next++;
    return next === wanted.length;
  }
  if (wanted.length === 0 || value === null) return wanted.length === 0 && value === null;
  if (isValueExample(example)) return valueAgrees(example, value);
  return (
    isRecordExample(example) &&
    typeof value === 'object' &&
    Object.entries(example).every(([name, inner]) => agrees(inner, value[name] ?? null))
  );
}

export function valueAgrees(example: ValueExample, value: FieldValue): boolean {
  if (isMoney(example)) return isMoney(value) && value.amount === example.amount && value.currency === example.currency;
  if (typeof value !== 'string' || typeof example === 'number' || typeof example === 'boolean')
    return value === example;
  const text = textOfExample(example);
  if (text.trim() === value) return true;
  if (typeOfExample(example) === 'datetime' && ISO_INSTANT.test(value)) return Date.parse(text) === Date.parse(value);
  const letters = lettersOf(text);
  if (letters !== '' && letters === lettersOf(value))
    return soleNumberOf(text) === soleNumberOf(value) || /\p{L}{4}/u.test(text);
  return /%[\da-f]{2}/i.test(text + value) && lettersOfAddress(text) === lettersOfAddress(value);
}

/** False if two texts agree in their letters, but split them into other words, as `Ann Lee` and `@annlee` do. */
export function hasSameWords(example: Example, value: FieldValue | undefined): boolean {
  const countOf = (text: string): number | undefined => text.match(/\p{L}[\p{L}\p{M}'’]*/gu)?.length;
  return typeof example !== 'string' || typeof value !== 'string' || countOf(example) === countOf(value);
}

/** In a number, punctuation counts: `1.5` is not `15`, nor `-5` five. */
function soleNumberOf(text: string): string {
  const [, sign, digits = ''] = /^[^\d−-]*([−-])?\D*(\d(?:[\d.,]*\d)?)\D*$/.exec(text) ?? [];
  return (sign && !/\p{L}[−-]/u.test(text) ? '-' : '') + (/[.,](?!\d{3}(?!\d))\d+$/.exec(digits)?.[0].slice(1) ?? '');
}

/** Every value that an example holds, with its path. */
export function valuesIn(example: Example, path: RulePath): { value: ValueExample; path: RulePath }[] {
  if (Array.isArray(example))
    return example.flatMap((item, at) =>
      item === MORE && at === example.length - 1 ? [] : valuesIn(item, [...path, at]),
    );
  if (isRecordExample(example))
    return Object.entries(example).flatMap(([name, inner]) => valuesIn(inner, [...path, name]));
  return isValueExample(example) && itemsOfExample(example).length > 0 ? [{ value: example, path }] : [];
}

/** The first value of a record's field, however deep it lies. */
export function firstValueOf(example: Example): ValueExample | undefined {
  const [first] = itemsOfExample(example);
  if (!isRecordExample(first)) return isValueExample(first) ? first : undefined;
  return Object.values(first)
    .map(firstValueOf)
    .find((value) => value !== undefined);
}

/** The names of the fields that every record has, those that best tell one record from another first. */
export function identifyingNamesOf(records: readonly RecordExample[]): string[] {
  const worthOf = (name: string): number => {
    const texts = records.map((record) => textOfExample(firstValueOf(record[name])!));
    return (new Set(texts).size / texts.length) * Math.min(12, texts[0]!.length);
  };
  const names = Object.keys(records[0]!).filter((name) =>
    records.every((record) => firstValueOf(record[name]) !== undefined),
  );
  const worths = new Map(names.map((name) => [name, worthOf(name)]));
  // A number is on a page in too many places to tell a record by, if anything else can.
  const texts = names.filter((name) => typeof firstValueOf(records[0]![name]) === 'string');
  return (texts[0] === undefined ? names : texts).toSorted((a, b) => worths.get(b)! - worths.get(a)!);
}
