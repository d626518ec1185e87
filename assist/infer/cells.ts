// Drafts fields that read one table cell, found by its row's label and its column's header.
import type { Field } from '../../core/contract/field-schema';
import { cellsUnder, isTable, type Table } from '../../core/fields/table-model';
import type { Element } from '../../core/parse/tree';
import { lineageOf } from '../elements';
import { conversionsFor, type FieldDraft } from './conversions';
import { sharesStemWith } from './labels';
import type { PageIndex } from './page-index';
import { type FoundValue, valueTextOf } from './patterns';
import { durableSelector } from './selector';
import { columnContaining, tableWithHeaders } from './tables';
import { WEIGHTS } from './weights';

interface HeadedCell {
  table: Table;
  /** The extra contract keys, such as `headerRows`, that are needed to read the table's real header. */
  keys: Field;
  element: Element;
  header: string;
  /** The text of the row's first cell. */
  label: string;
}

/** Returns the cell that contains the element, if its column has a header and its row starts with a label. */
export function headedCellOf(index: PageIndex, element: Element): HeadedCell | undefined {
  const lineage = lineageOf(element);
  const outer = lineage.find(isTable);
  const headed = outer && tableWithHeaders(index, outer);
  const row = headed?.table.rows.find((each) => lineage.includes(each.element));
  const column = row && columnContaining(row, element);
  if (!headed || !row || !column) return undefined;
  const { columns } = headed.table;
  // A table of two columns without `th` is a list of labels and values, whatever its first row looks like.
  if (column === columns[0] || (columns.length === 2 && column.cell?.name !== 'th')) return undefined;
  const [[first], [cell]] = [cellsUnder(row, [columns[0]!]), cellsUnder(row, [column])];
  return first && cell && { ...headed, element: cell, header: column.header, label: index.textOf(first) };
}

export function cellDrafts(
  { table, keys, element, header, label }: HeadedCell,
  found: FoundValue,
  name: string,
): FieldDraft[] {
  const { index, example } = found;
  const labelHeader = table.columns[0]!.header;
  // A header that contains a number, such as a date, is likely to change.
  if (!label || /\d/.test(header + labelHeader)) return [];
  const selector = durableSelector(index.page.document, [table.element]);
  const [text, value] = [index.textOf(element), valueTextOf(found)];
  const start = text.indexOf(value);
  if (!selector || start < 0) return [];
  const cost = WEIGHTS.cell + (sharesStemWith(`${header} ${label}`, name) ? WEIGHTS.namedByContext : 0);
  return conversionsFor([{ index, example, text, span: { start, end: start + value.length } }]).map((conversion) => {
    const fields = { label: { column: labelHeader, optional: true }, value: { column: header, ...conversion.field } };
    const rows = { table: selector.text, ...keys, where: { label }, max: 1, fields };
    return {
      field: { compute: 'rows[0].value', parts: { rows }, type: conversion.field.type },
      cost: cost + conversion.cost,
    };
  });
}
