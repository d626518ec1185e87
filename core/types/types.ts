// Reads a text as a field's type, and compares the resulting values.
import { lazy } from '../memo';
import { readDate } from './date';
import { readDuration } from './duration';
import { readMoney } from './money';
import { exactNumber, readNumber } from './number';
import type { ValueSource, Reading, Scalar, Value, ValueType } from './reading';
import { readUrl, withOnlyParameters } from './url';
import { compareVersions, readVersion } from './version';

export const TYPE_NOUNS: Record<ValueType['name'], string> = {
  text: 'text',
  integer: 'an integer',
  number: 'a number',
  money: 'an amount of money',
  duration: 'a duration',
  date: 'a date',
  datetime: 'a date and time',
  version: 'a version',
  url: 'a URL',
  boolean: 'true or false',
};

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** `written` is a number if the JSON or the contract has a number there. No locale applies to such a number. */
export function readAs(written: Scalar, type: ValueType, source: ValueSource): Reading<Value> {
  if (type.name !== 'money') return readScalar(written, type, source);
  return readMoney(typeof written === 'number' ? written : String(written).trim(), type, source);
}

function readScalar(written: Scalar, type: ValueType, source: ValueSource): Reading {
  const text = String(written).trim();
  switch (type.name) {
    case 'integer':
    case 'number':
      return typeof written === 'number' ? exactNumber(written, type.name) : readNumber(text, type, source);
    case 'duration':
      return readDuration(text, type, source);
    case 'date':
    case 'datetime':
      return readDate(text, type, source);
    case 'version':
      return readVersion(text);
    case 'url': {
      const reading = readUrl(text, source);
      const { query } = type;
      return query && 'value' in reading
        ? { ...reading, value: withOnlyParameters(String(reading.value), query) }
        : reading;
    }
    case 'boolean': {
      const value = BOOLEANS.get(text.toLowerCase());
      return value === undefined ? { advice: 'Use "map" for words other than true, false, yes and no.' } : { value };
    }
    default:
      return { value: String(written) };
  }
}

/**
 * Reads a constant that values are compared with, such as an item of `oneOf`. Constants use the notation of results,
 * whatever the page's locale or format. Money is compared by its amount.
 */
export function readConstant(written: Scalar, { name }: ValueType): Reading {
  const timeZone = name === 'datetime' ? 'UTC' : undefined;
  const type = { name: name === 'money' ? 'number' : name, locale: 'en', units: [], timeZone };
  return readScalar(written, type, { kind: 'text', isConstant: true });
}

/** Returns the part of a value that is compared with constants. */
export function comparablePartOf(value: Value): Scalar {
  return typeof value === 'object' ? value.amount : value;
}

export function isSameValue(a: Value | undefined, b: Value | undefined): boolean {
  return typeof a === 'object' && typeof b === 'object' ? a.amount === b.amount && a.currency === b.currency : a === b;
}

const collator = lazy(() => new Intl.Collator('en'));

/** Returns a negative number if `a` comes first. Both values must have the given type. */
export function compareValues(a: Value, b: Value, type: ValueType): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(comparablePartOf(a)) - Number(comparablePartOf(b));
  if (type.name === 'version') return compareVersions(a, b, type);
  return type.name === 'date' || type.name === 'datetime' ? Date.parse(a) - Date.parse(b) : collator().compare(a, b);
}
