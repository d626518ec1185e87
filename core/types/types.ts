// Reading a text as a field's type, and ordering the values.
import { lazy } from '../memo';
import { readDate } from './date';
import { readDuration } from './duration';
import { readMoney } from './money';
import { exactNumber, readNumber } from './number';
import type { Origin, Reading, Scalar, Value, ValueType } from './reading';
import { readUrl, withParameters } from './url';
import { orderVersions, readVersion } from './version';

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

/** `written` is a number where JSON or the contract has one, and then no locale applies. */
export function readAs(written: Scalar, type: ValueType, origin: Origin): Reading<Value> {
  if (type.name !== 'money') return readScalar(written, type, origin);
  return readMoney(typeof written === 'number' ? written : String(written).trim(), type, origin);
}

function readScalar(written: Scalar, type: ValueType, origin: Origin): Reading {
  const text = String(written).trim();
  switch (type.name) {
    case 'integer':
    case 'number':
      return typeof written === 'number' ? exactNumber(written, type.name) : readNumber(text, type, origin);
    case 'duration':
      return readDuration(text, type, origin);
    case 'date':
    case 'datetime':
      return readDate(text, type, origin);
    case 'version':
      return readVersion(text);
    case 'url': {
      const reading = readUrl(text, origin);
      const { query } = type;
      return query && 'value' in reading
        ? { ...reading, value: withParameters(String(reading.value), query) }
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
 * A value that the contract compares with, such as one of `oneOf`. It is written as results are, whatever the page's
 * locale or format. Money is compared by its amount.
 */
export function readConstant(written: Scalar, { name }: ValueType): Reading {
  const timeZone = name === 'datetime' ? 'UTC' : undefined;
  const type = { name: name === 'money' ? 'number' : name, locale: 'en', units: [], timeZone };
  return readScalar(written, type, { kind: 'text', isConstant: true });
}

/** A value as constants are compared with it. */
export function comparable(value: Value): Scalar {
  return typeof value === 'object' ? value.amount : value;
}

export function isSameValue(a: Value | undefined, b: Value | undefined): boolean {
  return typeof a === 'object' && typeof b === 'object' ? a.amount === b.amount && a.currency === b.currency : a === b;
}

const collator = lazy(() => new Intl.Collator('en'));

/** Negative if `a` comes first. Both are values of the field. */
export function compareValues(a: Value, b: Value, type: ValueType): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(comparable(a)) - Number(comparable(b));
  if (type.name === 'version') return orderVersions(a, b, type);
  return type.name === 'date' || type.name === 'datetime' ? Date.parse(a) - Date.parse(b) : collator().compare(a, b);
}
