// A column under a new header is known by its cells.
import { type Definition, type ListPlan, parentOfField, valuesOf } from '../../core/contract/plan';
import {
  cellsUnder,
  type Column,
  columnsNamed,
  isTable,
  type Row,
  type Table,
  tableModelOf,
} from '../../core/fields/table-model';
import { rangeOf } from '../../core/parse/tree';
import { setting } from '../edits/trial';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { quote } from '../../core/wording';
import type { Comparison, Mend } from './change';
import { shapeOf } from './likeness';
import { doubtOnHeader } from './meaning';

const MIN_AGREEMENT = 0.6;

/** `oldList` has the field before any repair. */
export function mendColumn(field: Definition, oldList: ListPlan, { contract, old }: Comparison): Mend | undefined {
  const headers = valuesOf(field.columns);
  const columnIn = (table: Table): Column | undefined => headers.flatMap((header) => columnsNamed(table, header))[0];
  const list = parentOfField(contract.config.fields, field)!;
  const [oldPage, page] = [old.leaves.page, old.other.leaves.page];
  const before = tablesOf(oldPage, oldList).find(columnIn);
  const origins = new Map(before?.rows.flatMap((row) => old.counterpartsOf(row.element).map((now) => [now, row])));
  const lacking = tablesOf(page, list).filter((table) => !columnIn(table));
  const after = lacking.find(({ rows }) => rows.some((row) => origins.has(row.element))) ?? lacking[0];
  if (!before || !after) return undefined;

  const wanted = columnIn(before)!;
  const rows = after.rows.filter((row) => origins.has(row.element));
  const textOf = (on: PageText, row: Row | undefined, column: Column): string =>
    row
      ? cellsUnder(row, [column])
          .map((cell) => on.lineOf(cell))
          .join(' ')
      : '';
  const agreement = (from: Column, to: Column): number =>
    rows.filter((row) => textOf(oldPage, origins.get(row.element), from) === textOf(page, row, to)).length /
    (rows.length || 1);
  const missingFrom = (table: Table, other: Table): Column[] =>
    table.columns.filter(({ header }) => columnsNamed(other, header).length === 0);
  const [lost, fresh] = [missingFrom(before, after), missingFrom(after, before)];
  const [best] = fresh.toSorted((a, b) => agreement(wanted, b) - agreement(wanted, a));
  const oldText = textOf(oldPage, origins.get(rows[0]?.element ?? after.element) ?? before.rows[0], wanted);
  const sampleOf = (column: Column): string => textOf(page, rows[0] ?? after.rows[0], column);
  const mendOf = (message: string, column: Column | undefined, isSure = false): Mend => ({
    change: {
      rule: field.rule,
      kind: column ? 'column' : 'gone',
      message: `The column ${quote(wanted.header)} ${message}`,
      range: rangeOf(column?.cell ?? after.element),
      oldRange: rangeOf(wanted.cell ?? before.element),
    },
    options: column ? [setting([...field.path, 'column'], [column.header, ...headers])] : [],
    isSure,
  });

  if (!best) return field.isOptional ? undefined : mendOf('is gone, and no other is new.', undefined);
  if (agreement(wanted, best) < MIN_AGREEMENT) {
    const heir = fresh.find(({ start }) => start === wanted.start) ?? best;
    const values = `${quote(sampleOf(heir), 40)} where there was ${quote(oldText, 40)}`;
    return mendOf(`is gone. The new column ${quote(heir.header)} holds other values: ${values}.`, heir);
  }
  const isExplained = (column: Column): boolean =>
    lost.some(
      (other) =>
        other !== wanted &&
        agreement(other, column) >= MIN_AGREEMENT &&
        agreement(other, column) > agreement(wanted, column),
    );
  const rival = fresh.find(
    (column) =>
      column !== best &&
      !isExplained(column) &&
      shapeOf(sampleOf(column)) === shapeOf(oldText) &&
      (shapeOf(oldText) !== undefined || agreement(wanted, column) >= MIN_AGREEMENT),
  );
  const doubt = rival
    ? `The column ${quote(rival.header)} is new as well, and may hold the value now.`
    : doubtOnHeader(wanted.header, best.header, shapeOf(oldText) !== undefined);
  return mendOf(`was renamed to ${quote(best.header)}. ${doubt ?? ''}`.trim(), best, !doubt);
}

function tablesOf(page: PageText, { source }: ListPlan): Table[] {
  if (source.kind !== 'table') return [];
  const tables = selectAll(page.document, source.selector.value, source.selector.rule).filter(isTable);
  return tables.flatMap((table) => tableModelOf(page, table, source.headerRows) ?? []);
}
