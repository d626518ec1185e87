// A record for each body row of a table.
import type { Rule } from '../../contract/plan';
import type { Element } from '../../parse/tree';
import { plural, quote } from '../../wording';
import type { Extraction } from '../extraction';
import type { Failure, Lookup } from '../lookup';
import { elementScope, type Scope } from '../scope';
import { isTable, tableModelOf } from '../table-model';

export function rowsOf({ page }: Extraction, element: Element, selector: Rule, headerRows?: number): Lookup<Scope> {
  const failed = (code: string, message: string): Lookup<Scope> => ({
    found: [],
    failure: { code, message, range: elementScope(element).anchor, rule: selector.rule },
  });
  if (!isTable(element)) {
    const advice = 'Select the table itself, or use "each".';
    return failed(
      'not-a-table',
      `expected a <table>, but ${quote(selector.value)} matches a <${element.name}>. ${advice}`,
    );
  }
  const table = tableModelOf(page, element, headerRows);
  if (!table) return failed('table-too-large', "the table's spans expand to millions of cells.");
  return {
    found: table.rows.map((row) => {
      const fromAbove = row.slots.map(({ cell }) => cell).filter((cell) => cell.parent !== row.element);
      return { ...elementScope(row.element), roots: [...fromAbove, row.element], row };
    }),
  };
}

/** A row of one cell across all columns is nearly always a subheading or a note, and would fill every field. */
export function spanningRow(records: readonly Scope[]): Failure | undefined {
  const spansAll = ({ row }: Scope): boolean =>
    row?.slots.length === 1 && row.table.columns.length > 1 && row.slots[0]!.end > row.table.columns.at(-1)!.start;
  const record = records.find(spansAll);
  const message = `a row is one cell across all columns. If it is no record, add "except: ':scope > :only-child'".`;
  return record && { code: 'spanning-row', message, range: record.range };
}

/** With a cell too many or too few, the others may stand under the wrong headers. */
export function unevenRow(records: readonly Scope[]): Failure | undefined {
  for (const { row, anchor } of records) {
    if (!row) break;
    const [width, expected] = [row.slots.at(-1)!.end, row.table.columns.at(-1)?.end ?? 0];
    const isPadding = row.slots.every(({ start, cell }) => start < expected || !cell.first);
    if (width === expected || (width > expected && isPadding)) continue;
    const message = `a row has ${plural(width, 'column')}, but the header has ${expected}, so its values may stand under the wrong headers.`;
    return { code: 'uneven-row', message, range: anchor };
  }
  return undefined;
}
