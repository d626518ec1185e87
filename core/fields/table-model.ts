// The HTML table model. A cell covers an interval of columns, so that a huge `colspan` costs nothing.
import { ancestorsOf, childrenOf, type Element } from '../parse/tree';
import { selectAll } from '../select/select';
import type { PageText } from '../text/page-text';
import { normalizeLine } from '../whitespace';

/** A cell, and the columns that it covers (end-exclusive). */
interface Slot {
  cell: Element;
  start: number;
  end: number;
}

export interface Row {
  table: Table;
  element: Element;
  /** From left to right, with the cells that span down from earlier rows. */
  slots: Slot[];
}

export interface Column {
  /** The header rows' texts, joined with a space, without the table's title. */
  header: string;
  /**
   * Set on the first column if the upper header rows have text only in that column, and so are probably a title. It is
   * the text of the column's lowest header cell.
   */
  headerWithoutTitle?: string;
  /** The lowest header cell. */
  cell?: Element;
  start: number;
  end: number;
}

export interface Table {
  element: Element;
  /** The text of the leading header rows that consist of one cell spanning all columns. */
  title: string;
  columns: Column[];
  /** The body rows. */
  rows: Row[];
  headerRows: number;
}

type GridRow = Omit<Row, 'table'>;

const MAX_TITLE_ROWS = 10;
const MAX_COLSPAN = 1000;
/** Limits the slots that row spans may add, and the slots of a header. Only a hostile or broken table comes close. */
const MAX_SLOTS = 2_000_000;

export function isTable(element: Element): boolean {
  return element.name === 'table' && element.isHtml;
}

/** Returns undefined if row and column spans make the table too large to expand. */
export function tableModelOf(page: PageText, element: Element, headerRows?: number): Table | undefined {
  const groups = childrenOf(element);
  const head = groups.find(({ name }) => name === 'thead');
  const all = gridOf([...(head ? [head] : []), ...groups.filter(({ name }) => name === 'tbody')]);
  if (!all) return undefined;
  const theadRowCount = all.filter((row) => row.element.parent === head).length;
  const firstDataIndex = all.findIndex((row) => !isAllTh(row));
  const headerCount = headerRows ?? (theadRowCount || (firstDataIndex < 0 ? all.length : firstDataIndex) || 1);
  const header = all.slice(0, headerCount);
  const titleRows = header.slice(0, titleRowCount(header));
  const title = titleRows.map((row) => page.lineOf(row.element)).join(' ');
  const columns = columnsOf(page, header.slice(titleRows.length));
  if (!columns) return undefined;
  const above = header.slice(titleRows.length, -1);
  const isTitle = ({ slots }: GridRow): boolean => slots.slice(1).every(({ cell }) => !page.lineOf(cell));
  if (columns[0]?.cell && above[0] && above.every(isTitle))
    columns[0].headerWithoutTitle = page.lineOf(columns[0].cell);
  // Long tables repeat their header among the rows.
  const headerLines = new Set(header.map((row) => page.lineOf(row.element)));
  const body = all.slice(headerCount).filter((row) => !isAllTh(row) || !headerLines.has(page.lineOf(row.element)));
  const table: Table = { element, title, columns, rows: [], headerRows: headerCount };
  table.rows = body.map((row) => ({ element: row.element, slots: row.slots, table }));
  return table;
}

/**
 * Returns the columns whose whole header equals `header`, ignoring case, with or without the table's title in front.
 */
export function columnsNamed({ title, columns }: Table, header: string): Column[] {
  const wanted = normalizeLine(header).toLowerCase();
  const named = columns.filter(({ header: own }) =>
    [own, `${title} ${own}`.trim()].some((name) => name.toLowerCase() === wanted),
  );
  // A title without `colspan` becomes part of the first column's header, so try that column without the title.
  const [first] = columns;
  return named.length === 0 && first?.headerWithoutTitle?.toLowerCase() === wanted ? [first] : named;
}

/**
 * If one of the first body rows contains the header, returns the `headerRows` value that includes that row, and the
 * column's resulting name if it differs from `header`.
 */
export function headerRowsFor(
  page: PageText,
  { element, rows, headerRows: known }: Table,
  header: string,
): { headerRows: number; column?: string } | undefined {
  const wanted = normalizeLine(header).toLowerCase();
  const cells = rows.slice(0, MAX_TITLE_ROWS).flatMap(({ slots }) => slots.map(({ cell }) => cell));
  const cell = wanted ? cells.find((each) => page.lineOf(each).toLowerCase() === wanted) : undefined;
  if (!cell) return undefined;
  const headerRows = known + 1 + rows.findIndex((row) => row.element === cell.parent);
  const table = tableModelOf(page, element, headerRows);
  if (!table || table.rows.length === 0) return undefined;
  if (columnsNamed(table, header).length > 0) return { headerRows };
  return { headerRows, column: table.columns.find((column) => column.cell === cell)?.header };
}

export function cellsUnder({ slots }: Row, columns: readonly Column[]): Element[] {
  return slots
    .filter((slot) => columns.some(({ start, end }) => slot.start < end && start < slot.end))
    .map(({ cell }) => cell);
}

function titleRowCount(header: GridRow[]): number {
  const lowest = header.at(-1)?.slots ?? [];
  const isTitle = ({ slots }: GridRow): boolean => slots.length === 1 && slots[0]!.end > lowest.at(-1)!.start;
  return lowest.length > 1 ? header.findIndex((row) => !isTitle(row)) : 0;
}

function isAllTh({ element, slots }: GridRow): boolean {
  return slots.every(({ cell }) => cell.name === 'th' || cell.parent !== element);
}

/** Returns the rows that have at least one cell of their own. A `rowspan` ends with its row group. */
function gridOf(groups: Element[]): GridRow[] | undefined {
  const rows: GridRow[] = [];
  let carriedCount = 0;
  for (const group of groups) {
    let carried: (Slot & { lastRow: number })[] = [];
    for (const [index, element] of childrenOf(group)
      .filter(({ name }) => name === 'tr')
      .entries()) {
      const above = carried.filter(({ lastRow }) => lastRow >= index);
      if ((carriedCount += above.length) > MAX_SLOTS) return undefined;
      carried = [];
      let column = 0;
      let next = 0;
      for (const cell of childrenOf(element).filter(({ name }) => name === 'td' || name === 'th')) {
        for (; next < above.length && above[next]!.start <= column; next++) {
          carried.push(above[next]!);
          column = Math.max(column, above[next]!.end);
        }
        const width = Math.min(spanOf(cell, 'colspan') || 1, MAX_COLSPAN);
        const lastRow = index + (spanOf(cell, 'rowspan') || Infinity) - 1;
        carried.push({ cell, start: column, end: (column += width), lastRow });
      }
      carried = carried.concat(above.slice(next));
      if (carried.length > above.length) rows.push({ element, slots: carried });
    }
  }
  return rows;
}

function spanOf(cell: Element, name: string): number {
  const span = Number.parseInt(cell.attribute(name) ?? '', 10);
  return span >= 0 ? span : 1;
}

function columnsOf(page: PageText, header: GridRow[]): Column[] | undefined {
  const slots = [...new Set(header.flatMap((row) => row.slots))];
  const edges = [...new Set(slots.flatMap(({ start, end }) => [start, end]))].toSorted((a, b) => a - b);
  if (edges.length * header.length > MAX_SLOTS) return undefined;
  const indexes = new Map(edges.map((edge, index) => [edge, index]));
  const columns = edges.slice(1).map((end, index): Column => ({ header: '', start: edges[index]!, end }));
  for (const { cell, start, end } of slots) {
    const text = page.lineOf(cell);
    for (const column of columns.slice(indexes.get(start), indexes.get(end))) {
      column.header = column.header && text ? `${column.header} ${text}` : column.header || text;
      column.cell = cell;
    }
  }
  return columns;
}

/** The tables that a list reads. */
interface TableSource {
  table: string;
  within?: string;
  headerRows?: number;
}

/** Returns the distinct headers of the table that is or contains an element, or of all tables that a list matches. */
export function headersOf(page: PageText, source: Element | TableSource): string[] {
  const [tables, headerRows] =
    'kind' in source
      ? [[source, ...ancestorsOf(source)].filter(isTable).slice(0, 1)]
      : [tablesOf(page, source), source.headerRows];
  const columns = tables.flatMap((table) => tableModelOf(page, table, headerRows)?.columns ?? []);
  return [...new Set(columns.map(({ header }) => header))];
}

/** Returns the `headerRows` value with which one of a list's tables would have this header. */
export function headerRowsOf(page: PageText, source: TableSource, header: string): number | undefined {
  const tables = tablesOf(page, source).flatMap((table) => tableModelOf(page, table, source.headerRows) ?? []);
  return tables.flatMap((table) => headerRowsFor(page, table, header) ?? [])[0]?.headerRows;
}

function tablesOf({ document }: PageText, { table, within }: TableSource): Element[] {
  const tables = selectAll(document, table, 'table').filter(isTable);
  if (within === undefined) return tables;
  const areas = new Set(selectAll(document, within, 'within'));
  return tables.filter((element) => [element, ...ancestorsOf(element)].some((outer) => areas.has(outer)));
}
