// Excludes from a list the rows that have the same markup as its records but are evidently not records.
import { groupsBy, sumOf } from '../../core/collections';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import { resultOf, type Trace } from '../../core/fields/trace';
import { asOneSelector } from './element-selectors';
import { type ExampleCase, identifyingNamesOf, type RecordExample } from './examples';

/** The most rows to exclude by name. A longer list of names would just describe the current data. */
const MAX_EXCLUDED_ROWS = 3;
const SUM_TOLERANCE = 1e-6;

/**
 * Returns list definitions that exclude a header (whose texts do not parse as the fields' types), a total (which is the
 * sum of the other rows) and blank rows. `records` is everything that the source finds.
 */
export function listsWithoutNonRecords(source: Field, fields: FieldMap, records: readonly ExampleCase[]): Field[] {
  const definitions = fields as Record<string, Field>;
  const examples = records.flatMap(({ example }) => (example ? [example as RecordExample] : []));
  const key = identifyingNamesOf(examples).find((name) => !definitions[name]!.type && !definitions[name]!.many);
  if (key === undefined) return [];
  const names = new Set<string>();
  let hasBlank = false;
  for (const page of groupsBy(records, ({ index }) => index)) {
    const scopes = page.map(({ scope }) => scope);
    const read = (name: string): Trace[] =>
      page[0]!.index.read({ ...definitions[name], optional: true }, { name, parent: source }, scopes)?.traces ?? [];
    const columns = Object.keys(fields).map(read);
    const keys = read(key).map(resultOf);
    const numbers = columns.map((traces) =>
      traces.map(resultOf).map((value) => (typeof value === 'number' ? value : 0)),
    );
    const isTotal = (at: number): boolean =>
      page.length > 2 &&
      numbers.some((column) => column[at] && Math.abs(sumOf(column, Number) - 2 * column[at]) < SUM_TOLERANCE);
    const isHeader = (at: number): boolean => at === 0 && columns.some((traces) => traces[at]?.message !== undefined);
    for (const [at, { example }] of page.entries()) {
      const name = keys[at];
      if (example !== undefined) continue;
      if (columns.every((traces) => traces[at]?.state === 'absent')) hasBlank = true;
      // A row that has values but no key is a real record that these fields cannot read.
      else if (typeof name !== 'string') return [];
      else if (isHeader(at) || (at === page.length - 1 && isTotal(at))) names.add(name);
    }
  }
  if (names.size > MAX_EXCLUDED_ROWS || (names.size === 0 && !hasBlank)) return [];
  const list = { ...source, where: names.size > 0 ? { [key]: { not: [...names] } } : undefined, fields };
  if (!hasBlank) return [list];
  // Exclude blank rows in the selector. With `where`, a page whose rows had all become blank would pass as an empty
  // list.
  return Object.values(definitions).flatMap(({ select }) =>
    source.each && typeof select === 'string'
      ? { ...list, each: `${asOneSelector(source.each)}:has(${asOneSelector(select)}:not(:empty))` }
      : [],
  );
}
