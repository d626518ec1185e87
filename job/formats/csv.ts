// Formats a list's records as CSV that spreadsheets open safely and without altering values.
import { stringify } from 'csv-stringify/sync';
import type { FieldValue, Result } from '../../core/result';
import { asRecords, cellTextOf, columnsOf, type FlatField, isRecord } from '../flat-fields';

/** Texts that a spreadsheet would turn into a different number or a date. Spreadsheets keep 15 digits and show 11. */
const ALTERED_TEXT =
  /^(?:0\d{1,250}|\d{12,250}|\d{1,15}\.\d{0,15}0|\d{1,15}(?:\.\d{1,15})?e[+-]?\d{1,3}|\d\d?[-/]\d\d?)$/i;
const ALTERED_NUMBER = /^\d{16,}$/;

/**
 * Formats a list as CSV. The header comes from the contract, so it is the same for every page. If the results have job
 * names, those form the first column. A `file` is written for spreadsheets, and a `pipe` for programs.
 */
export function formatCsv(
  list: FlatField,
  results: readonly Pick<Result, 'job' | 'fields'>[],
  target: 'file' | 'pipe' = 'pipe',
): string {
  const isFile = target === 'file';
  const columns = columnsOf(list.field).flatMap(withCurrency);
  const names = columns.map(({ name }) => name);
  if (results[0]?.job !== undefined) names.unshift(names.includes('job') ? 'job name' : 'job');
  const rows = results.flatMap(({ job, fields = {} }) =>
    asRecords(list.valueIn(fields)).map((record) =>
      [...(job === undefined ? [] : [job]), ...columns.map((column) => column.valueIn(record))].map(
        (value) => (isFile && textFormulaOf(value)) || cellOf(value),
      ),
    ),
  );
  return stringify([names, ...rows], {
    // Without a byte order mark, Excel reads the file in the system's legacy encoding.
    bom: isFile,
    record_delimiter: isFile ? 'windows' : 'unix',
    escape_formulas: true,
    cast: { object: ({ formula }) => ({ value: formula as string, escape_formulas: false }) },
    // Some spreadsheets split cells at ";" or a tab, and the text after it could then run as a formula.
    quoted_match: /[;\t\r\n]/,
    // With a single column, an unquoted empty cell would be a blank line.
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

/**
 * Wraps a value that a spreadsheet would alter in a formula such as `="007"`. CSV has no types, so this is the only way
 * to keep the digits. The formula is safe, because it can contain only a number or a date.
 */
function textFormulaOf(value: FieldValue): { formula: string } | undefined {
  const text = cellTextOf(value);
  const isAltered = (typeof value === 'number' ? ALTERED_NUMBER : ALTERED_TEXT).test(text);
  return isAltered ? { formula: `="${text}"` } : undefined;
}

function cellOf(value: FieldValue): string | number {
  if (typeof value === 'number') return value;
  // A spreadsheet trims a cell before it looks for a formula.
  return cellTextOf(value).replace(/^(?=[^\S\t\r]\s*[=+@-])/, "'");
}
