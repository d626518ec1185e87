import type { Origin, ValueType } from '../types/reading';
import type { Field } from './field-schema';

export function valueTypeOf({ type: name = 'text', locale = 'en', unit = [], format, timeZone }: Field): ValueType {
  if (name === 'integer' || name === 'number') return { name, locale, units: [unit].flat() };
  return name === 'date' || name === 'datetime' ? { name, locale, format, timeZone } : { name };
}

/** As far as the contract alone tells. */
export function originOf({ attr, json, pattern }: Field, baseUrl?: string): Origin {
  return {
    kind: (attr ?? json) === undefined ? 'text' : 'data',
    attribute: attr,
    isCut: pattern !== undefined,
    baseUrl,
  };
}
