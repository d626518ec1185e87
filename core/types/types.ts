// Reading a text as a field's type, and ordering the values.
import { lazy } from '../memo';
import { readDate } from './date';
import { exactNumber, readNumber } from './number';
import type { Origin, Reading, Scalar, ValueType } from './reading';
import { readUrl } from './url';
import { orderVersions, readVersion } from './version';

export const TYPE_NOUNS: Record<ValueType['name'], string> = {
  text: 'text',
  integer: 'an integer',
  number: 'a number',
  date: 'a date',
  datetime: 'a date and time',
  version: 'a version',
  url: 'a URL',
  boolean: 'true or false',
};

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** `written` is a number where JSON or the contract has one, and then no locale applies. */
export function readAs(written: Scalar, type: ValueType, origin: Origin): Reading {
  const text = String(written).trim();
  switch (type.name) {
    case 'integer':
    case 'number':
      return typeof written === 'number' ? exactNumber(written, type.name) : readNumber(text, type, origin);
    case 'date':
    case 'datetime':
      return readDate(text, type, origin);
    case 'version':
      return readVersion(text);
    case 'url':
      return readUrl(text, origin);
    case 'boolean': {
      const value = BOOLEANS.get(text.toLowerCase());
      return value === undefined ? { advice: 'Use "map" for words other than true, false, yes and no.' } : { value };
    }
    default:
      return { value: String(written) };
  }
}

/** A value of `oneOf`, `minValue` or `maxValue`. It is written as results are, whatever the page's locale or format. */
export function readConstant(written: Scalar, { name }: ValueType): Reading {
  return readAs(written, { name, locale: 'en', units: [], timeZone: 'UTC' }, { kind: 'text', isConstant: true });
}

const collator = lazy(() => new Intl.Collator('en'));

/** Negative if `a` comes first. Both are values of the field. */
export function compareValues(a: Scalar, b: Scalar, { name: type }: ValueType): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(a) - Number(b);
  if (type === 'version') return orderVersions(a, b);
  return type === 'date' || type === 'datetime' ? Date.parse(a) - Date.parse(b) : collator().compare(a, b);
}
