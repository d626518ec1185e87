// Where a learned field gives today's values by a guess, and may give wrong ones tomorrow without failing.
import { isDeepStrictEqual } from 'node:util';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import { type Example, isRecordExample, itemsOfExample, type RecordExample } from '../infer/examples';
import { usesPosition } from '../infer/selector';

/** `records` are the examples of what holds the fields: of each page, or of each record. */
export function guessesIn(fields: FieldMap, records: readonly RecordExample[], prefix = ''): string[] {
  return Object.entries(fields).flatMap(([name, definition], at, all) => {
    const field: Field = typeof definition === 'string' ? { select: definition } : definition;
    const examples = records.flatMap((record): Example[] => (Object.hasOwn(record, name) ? [record[name]] : []));
    const items = examples.flatMap(itemsOfExample);
    const days = items.flatMap((item) => (typeof item === 'string' && /^\d{4}-(\d\d)-(\d\d)$/.test(item) ? item : []));
    const twin = all.slice(0, at).find(([, other]) => isDeepStrictEqual(other, definition));
    const guesses = [
      usesPosition(String(field.select ?? '')) &&
        'it is found by its position, and gives another value if something is put before it.',
      field.timeZone === 'UTC' && 'the page names no time zone, and UTC was taken. Set "timeZone" to that of the site.',
      /^(?:M.d|d.M)\W/.test(String(field.format)) &&
        days.every((day) => day.slice(5, 7) === day.slice(8)) &&
        'the examples do not show whether the day or the month comes first. Check "format".',
      field.optional &&
        examples.every((example) => itemsOfExample(example).length > 0) &&
        'it is optional, as some record without an example lacks it. Check that all of the records are meant.',
      field.except !== undefined &&
        !String(field.except).includes(':only-child') &&
        'rows that match "except" are left out. Check that no record can match it.',
      twin && `it has the same rule as ${prefix}${twin[0]}. Add a page on which the two differ.`,
    ];
    return [
      ...guesses.flatMap((guess) => (guess ? `${prefix}${name}: ${guess}` : [])),
      ...guessesIn(field.fields ?? {}, items.filter(isRecordExample), `${prefix}${name}.`),
    ];
  });
}
