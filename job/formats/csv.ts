import { stringify } from 'csv-stringify/sync';
import type { FieldValue, Result } from '../../core/result';
import { asRecords, cellTextOf, columnsOf, type FlatField, isRecord } from '../flat-fields';

/** With a header, which comes from the contract, so that it is the same for every page. Jobs get the first column. */
export function formatCsv(list: FlatField, results: readonly Pick<Result, 'job' | 'fields'>[]): string {
  const columns = columnsOf(list.field).flatMap(withCurrency);
  const names = columns.map(({ name }) => name);
  if (results[0]?.job !== undefined) names.unshift(names.includes('job') ? 'job name' : 'job');
  const rows = results.flatMap(({ job, fields = {} }) =>
    asRecords(list.valueIn(fields)).map((record) =>
      [...(job === undefined ? [] : [job]), ...columns.map((column) => column.valueIn(record))].map(cellOf),
    ),
  );
  return stringify([names, ...rows], {
    escape_formulas: true,
    // Where a spreadsheet splits at ";" or a tab, what follows one could be a formula.
    quoted_match: /[;\t\r\n]/,
    // Or the row would be a blank line.
    quoted_empty: names.length === 1 || undefined,
  });
}

function withCurrency(column: FlatField): Pick<FlatField, 'name' | 'valueIn'>[] {
  const { shape } = column;
  if (shape?.kind !== 'value' || shape.type.name !== 'money' || shape.many) return [column];
  return ['amount', 'currency'].map((part) => ({
    name: `${column.name}.${part}`,
    valueIn(record) {
      const money = column.valueIn(record);
      return isRecord(money) ? money[part]! : null;
    },
  }));
}

function cellOf(value: FieldValue): string | number {
  if (typeof value === 'number') return value;
  // A spreadsheet trims a cell before it looks for a formula.
  return cellTextOf(value).replace(/^(?=[^\S\t\r]\s*[=+@-])/, "'");
}
