// Creates a record for each body row of a table.
import { allFields, type ListPlan, type Rule } from '../../contract/plan';
import { childrenOf, type Element } from '../../parse/tree';
import type { Extraction } from '../extraction';
import { type FieldProblem, fieldProblem, type Lookup } from '../lookup';
import { elementScope, type Scope } from '../scope';
import { isTable, type Row, tableModelOf } from '../table-model';

export function rowsOf({ page }: Extraction, element: Element, selector: Rule, headerRows?: number): Lookup<Scope> {
  const failed = (problem: FieldProblem): Lookup<Scope> => ({ found: [], failure: problem });
  const { anchor } = elementScope(element);
  if (!isTable(element))
    return failed(fieldProblem('not-a-table', { selector: selector.value, tag: element.name }, anchor, selector.rule));
  const table = tableModelOf(page, element, headerRows);
  if (!table) return failed(fieldProblem('table-too-large', {}, anchor, selector.rule));
  return {
    found: table.rows.map((row) => {
      const fromAbove = row.slots.map(({ cell }) => cell).filter((cell) => cell.parent !== row.element);
      const scope = elementScope(row.element);
      if (fromAbove[0]) scope.roots = [...fromAbove, row.element];
      scope.row = row;
      return scope;
    }),
  };
}

/** Returns the doubts about the rows that a list keeps. */
export function rowDoubts(list: ListPlan, records: readonly Scope[]): FieldProblem[] {
  const rows = records.map(({ row }) => row!);
  const readsColumns = allFields(list.fields).some(({ columns }) => columns.length > 0);
  const spanning = rows.find(spansAllColumns);
  const uneven = readsColumns ? rows.find((row) => !spansAllColumns(row) && isUneven(row)) : undefined;
  return [...(spanning ? [spanningRowDoubt(spanning, rows)] : []), ...(uneven ? [unevenRowDoubt(uneven, rows)] : [])];
}

/** A row of one cell across all columns is nearly always a subheading or a note, and would fill every field. */
function spansAllColumns({ slots, table: { columns } }: Row): boolean {
  return slots.length === 1 && columns.length > 1 && slots[0]!.end > columns.at(-1)!.start;
}

/**
 * If a row has too many or too few cells, its cells may be under the wrong headers. Blank trailing cells are harmless.
 */
function isUneven(row: Row): boolean {
  const [width, expected] = widthsOf(row);
  if (width < expected) return row.table.columns.some(({ end, header }) => end > width && header !== '');
  return row.slots.some(({ start, cell }) => start >= expected && cell.first);
}

function widthsOf({ slots, table }: Row): [row: number, header: number] {
  return [slots.at(-1)!.end, table.columns.at(-1)?.end ?? 0];
}

function cellCountOf({ element }: Row): number {
  return childrenOf(element).length;
}

function spanningRowDoubt(row: Row, rows: readonly Row[]): FieldProblem {
  // Beside a cell that spans down from above, a real record may have only one cell of its own.
  const isExceptSafe = rows.every((other) => cellCountOf(other) > 1 || spansAllColumns(other));
  const { start, end } = row.slots[0]!;
  const except = isExceptSafe ? ':scope > :only-child' : `:scope > [colspan="${end - start}"]`;
  return fieldProblem('spanning-row', { except }, elementScope(row.element).range);
}

function unevenRowDoubt(row: Row, rows: readonly Row[]): FieldProblem {
  const [width, expected] = widthsOf(row);
  const cells = cellCountOf(row);
  const isExceptSafe = rows.every((other) => cellCountOf(other) !== cells || isUneven(other)) && !rows.every(isUneven);
  const except = isExceptSafe ? `:scope > :nth-child(${cells}):last-child` : undefined;
  return fieldProblem('uneven-row', { width, expected, except }, elementScope(row.element).anchor);
}
