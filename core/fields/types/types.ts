// Reading a text as a field's type, and ordering the values.
import type { Field, FieldType } from '../../contract/field-schema';
import { memoize } from '../../memo';
import { resolveUrl } from '../../text/links';
import { readDate } from './date';
import { exactNumber, readNumber } from './number';
import type { Reading, Scalar } from './reading';
import { orderVersions, readVersion } from './version';

export const TYPE_NOUNS: Record<FieldType, string> = {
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
export function readAs(written: Scalar, field: Field, baseUrl?: string): Reading {
  const text = String(written).trim();
  switch (field.type) {
    case 'integer':
    case 'number':
      return typeof written === 'number' ? exactNumber(written, field.type) : readNumber(text, field);
    case 'date':
    case 'datetime':
      return readDate(text, field);
    case 'version':
      return readVersion(text);
    case 'url':
      return readUrl(text, field, baseUrl);
    case 'boolean': {
      const value = BOOLEANS.get(text.toLowerCase());
      return value === undefined ? { advice: 'Use "map" for words other than true, false, yes and no.' } : { value };
    }
    default:
      return { value: String(written) };
  }
}

/** Whether a field with these keys (`type`, and any of `locale`, `unit`, `format`, `attr`…) would accept the text. */
export function readsAs(text: string, field: Field, baseUrl?: string): boolean {
  return 'value' in readAs(text, field, baseUrl);
}

/** A value of `oneOf`, `minValue` or `maxValue`. It is written as results are, whatever the page's locale or format. */
export function readConstant(written: Scalar, { type }: Field): Reading {
  return readAs(written, { type, timeZone: 'UTC' });
}

function readUrl(text: string, { attr, json, pattern }: Field, baseUrl: string | undefined): Reading {
  // Against a base, any words would pass for a relative URL.
  const isProse = (attr ?? json ?? pattern) === undefined && !/^(?:[a-z][a-z\d+.-]*:|\.{0,2}\/)\S*$/i.test(text);
  if (isProse) return { advice: 'For the address of a link, add "attr: href".' };
  const value = resolveUrl(text, baseUrl);
  if (value) return value.startsWith('javascript:') ? { advice: 'It is a script.' } : { value };
  const isRelative = !baseUrl && resolveUrl(text, 'https://example.org/');
  return { advice: isRelative ? 'It is relative. Set "url" in the contract.' : '' };
}

const collatorFor = memoize(32, (locale) => new Intl.Collator(locale));

/** Negative if `a` comes first. Both are values of the field. */
export function compareValues(a: Scalar, b: Scalar, { type, locale = 'en' }: Field): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(a) - Number(b);
  if (type === 'version') return orderVersions(a, b);
  return type === 'date' || type === 'datetime' ? Date.parse(a) - Date.parse(b) : collatorFor(locale).compare(a, b);
}
