// Whether a value's keys, and the constants in them, fit its type.
import type { Reading, Scalar } from '../types/reading';
import { compareValues, readAs, readConstant, TYPE_NOUNS } from '../types/types';
import { valueTypeOf } from './compile';
import type { Field, FieldType } from './field-schema';
import type { RulePath } from './rule-path';

/** `keys` lead from the field to the place of the error. */
export type Report = (message: string, ...keys: RulePath) => void;

const NUMBERS: FieldType[] = ['integer', 'number'];
const DATES: FieldType[] = ['date', 'datetime'];
const ORDERED: FieldType[] = [...NUMBERS, ...DATES, 'version'];
const TYPES_OF_KEYS: [keyof Field, FieldType[]][] = [
  ['locale', [...NUMBERS, ...DATES]],
  ['unit', NUMBERS],
  ['format', DATES],
  ['timeZone', ['datetime']],
  ['maxAgeDays', DATES],
  ['minValue', ORDERED],
  ['maxValue', ORDERED],
];

export function checkValueKeys(field: Field, report: Report): void {
  const { type = 'text' } = field;
  if (field.many && field.pick) report('"pick" takes one match and "many" takes all. Keep one.', 'pick');
  const misfits = TYPES_OF_KEYS.filter(([key, types]) => field[key] !== undefined && !types.includes(type));
  for (const [key, types] of misfits)
    report(`"${key}" does not apply to ${type}. Set "type" to ${types.join(' or ')}.`, key);
  if (misfits.length === 0) checkConstants(field, type, report);
}

function checkConstants(field: Field, type: FieldType, report: Report): void {
  const check = (written: Scalar, reading: Reading, ...keys: RulePath): Scalar | undefined => {
    // YAML has already made 1.1 of 1.10.
    if (typeof written !== 'string' && (type === 'text' || type === 'version')) {
      const other = type === 'text' ? `, or set "type: ${typeof written}"` : '';
      report(
        `Expected ${TYPE_NOUNS[type]}, but YAML reads this as a ${typeof written}. Put it in quotes${other}.`,
        ...keys,
      );
    } else if ('advice' in reading)
      report(`Expected ${TYPE_NOUNS[type]}, but found ${JSON.stringify(written)}.`, ...keys);
    else return reading.value;
    return undefined;
  };
  for (const [text, value] of Object.entries(field.map ?? {})) {
    // Any base will do to tell whether a relative URL is one.
    if (value !== null)
      check(
        value,
        readAs(value, valueTypeOf(field), { kind: 'data', isConstant: true, baseUrl: 'https://example.org/' }),
        'map',
        text,
      );
  }
  field.oneOf?.forEach((value, index) => check(value, readConstant(value, valueTypeOf(field)), 'oneOf', index));
  const [min, max] = (['minValue', 'maxValue'] as const).map((key) =>
    field[key] === undefined ? undefined : check(field[key], readConstant(field[key], valueTypeOf(field)), key),
  );
  if (min !== undefined && max !== undefined && compareValues(min, max, valueTypeOf(field)) > 0) {
    report('"maxValue" is below "minValue", so the field can never hold.', 'maxValue');
  }
}
