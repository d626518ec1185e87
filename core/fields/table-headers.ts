// The headers that `column` can name, for completion and proposals.
import { ancestorsOf, type Element } from '../parse/tree';
import { selectAll } from '../select/select';
import type { PageText } from '../text/page-text';
import { headerRowsFor, isTable, tableModelOf } from './table-model';

/** The tables that a list reads. */
interface Tables {
  table: string;
  within?: string;
  headerRows?: number;
}

/** The distinct headers of the table that an element is or lies in, or of all that a list's `table` matches. */
export function headersOf(page: PageText, source: Element | Tables): string[] {
  const [tables, headerRows] =
    'kind' in source
      ? [[source, ...ancestorsOf(source)].filter(isTable).slice(0, 1)]
      : [tablesOf(page, source), source.headerRows];
  const columns = tables.flatMap((table) => tableModelOf(page, table, headerRows)?.columns ?? []);
  return [...new Set(columns.map(({ header }) => header))];
}

/** The `headerRows` that would give one of a list's tables this header. */
export function headerRowsOf(page: PageText, source: Tables, header: string): number | undefined {
  const tables = tablesOf(page, source).flatMap((table) => tableModelOf(page, table, source.headerRows) ?? []);
  return tables.flatMap((table) => headerRowsFor(page, table, header) ?? [])[0]?.headerRows;
}

function tablesOf({ document }: PageText, { table, within }: Tables): Element[] {
  const tables = selectAll(document, table, 'table').filter(isTable);
  if (within === undefined) return tables;
  const areas = new Set(selectAll(document, within, 'within'));
  return tables.filter((element) => [element, ...ancestorsOf(element)].some((outer) => areas.has(outer)));
}
