// Decides how to read an HTML table with the `table` key: which row is the header, and which rows are not records.
import { maxBy } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import { cellsUnder, type Column, isTable, type Row, type Table, tableModelOf } from '../../core/fields/table-model';
import { descendantsOf, type Element, parentOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { lineageOf } from '../elements';
import { groupOf } from './likeness';
import type { PageIndex } from './page-index';

/** A longer "header" is really a data row of a table without headers, or part of a layout table. */
const MAX_HEADER = 80;
const MAX_COLUMNS = 60;
const MAX_TITLE_ROWS = 3;
/** The number of rows that are compared with an unmarked header. */
const COMPARED_ROWS = 3;

/** Returns the table model with its real header, which may be below title rows, or undefined if there is no header. */
export function tableWithHeaders({ page }: PageIndex, element: Element): { table: Table; keys: Field } | undefined {
  const defaultModel = tableModelOf(page, element);
  if (!defaultModel || element.attribute('role') === 'presentation') return undefined;
  const isTitle = defaultModel.columns.length === 1 && defaultModel.rows.some(({ slots }) => slots.length > 1);
  const below = isTitle ? defaultModel.rows.slice(0, MAX_TITLE_ROWS).findIndex(({ slots }) => slots.length > 1) : -1;
  const headerRows = below < 0 ? undefined : defaultModel.headerRows + below + 1;
  const table = headerRows ? tableModelOf(page, element, headerRows) : defaultModel;
  const isUnderTitle = table && (tableUnderTitles(page, element)?.headerRows ?? 0) > table.headerRows;
  return table && !isUnderTitle && hasHeaders(table, page) ? { table, keys: { headerRows } } : undefined;
}

const tables = new WeakMap<PageIndex, Map<Element, Table | undefined>>();

/**
 * Returns the innermost table at or around an element, with the headers that a reader sees, or undefined if it has
 * none.
 */
export function tableAround(index: PageIndex, element: Element): Table | undefined {
  const tableElement = lineageOf(element).find(isTable);
  if (!tableElement) return undefined;
  const known = tables.get(index) ?? new Map<Element, Table | undefined>();
  tables.set(index, known);
  if (!known.has(tableElement))
    known.set(tableElement, tableWithHeaders(index, tableElement)?.table ?? tableUnderTitles(index.page, tableElement));
  return known.get(tableElement);
}

/**
 * Reads a table whose title row has several cells, such as a month and a note. The core would make the title part of
 * each header, so `column` cannot use the headers returned here.
 */
function tableUnderTitles(page: PageText, element: Element): Table | undefined {
  const top = tableModelOf(page, element, 0)?.rows.slice(0, MAX_TITLE_ROWS + 1) ?? [];
  const header = maxBy(top, ({ slots }) => slots.length);
  const table = header && header !== top[0] && tableModelOf(page, element, top.indexOf(header) + 1);
  if (!table) return undefined;
  table.columns = header.slots.map(({ cell, start, end }) => ({ header: page.lineOf(cell), cell, start, end }));
  const isHeader = header.slots.every(({ cell }) => isMarkedHeader(page, cell) || !page.lineOf(cell));
  return isHeader && hasHeaders(table, page) ? table : undefined;
}

/** True if the row is a title or header row of its table. */
export function isAboveRecords(index: PageIndex, row: Element): boolean {
  const first = tableAround(index, row)?.rows[0];
  return first !== undefined && index.orderIndexOf(row) < index.orderIndexOf(first.element);
}

function isMarkedHeader(page: PageText, cell: Element): boolean {
  const isBold = (inner: Element): boolean =>
    /^(?:b|strong)$/.test(inner.name) && page.lineOf(inner) === page.lineOf(cell);
  return cell.name === 'th' || parentOf(parentOf(cell)!)?.name === 'thead' || descendantsOf(cell).some(isBold);
}

function hasHeaders({ columns, rows }: Table, page: PageText): boolean {
  const cells = columns.flatMap(({ cell, header }) => (cell && header ? cell : []));
  const isMarked = cells.every((cell) => isMarkedHeader(page, cell));
  // An unmarked first row counts as a header only if it has no digits while the next rows do.
  const looksLikeHeader =
    cells.every((cell) => cell.name !== 'th' && !/\d/.test(page.lineOf(cell))) &&
    rows.slice(0, COMPARED_ROWS).every(({ element }) => /\d/.test(page.lineOf(element)));
  const hasShortHeaders = columns.every(({ header }) => header.length <= MAX_HEADER) && cells.length > 0;
  return (isMarked || looksLikeHeader) && hasShortHeaders && rows.length > 0 && columns.length <= MAX_COLUMNS;
}

/** Returns the column that contains the element, if the element is in this row. */
export function columnContaining(row: Row, element: Element): Column | undefined {
  const lineage = lineageOf(element);
  return row.table.columns.find((column) => cellsUnder(row, [column]).some((cell) => lineage.includes(cell)));
}

/** False for a title or spacer row, which has one cell across several columns. */
export function isRecordRow({ slots, table }: Row): boolean {
  return slots.length > 1 || table.columns.length === 1;
}

/** Returns the page's tables that have the same headers as this table, and so continue its list. */
export function tablesWithSameHeaders(index: PageIndex, table: Table): Table[] {
  const headersOf = ({ columns }: Table): string => columns.map(({ header }) => header.toLowerCase()).join('\t');
  const others =
    table.columns.length > 1 ? index.elements.filter(({ name }) => name === 'table') : groupOf(index, table.element);
  return others.flatMap((other) => {
    const model = other === table.element ? table : tableAround(index, other);
    return model && headersOf(model) === headersOf(table) && model.headerRows === table.headerRows ? model : [];
  });
}
