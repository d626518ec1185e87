// Narrowing a table's rows to the cells that a field's `column` names.
import { type Definition, valuesOf } from '../contract/plan';
import { rangeOf } from '../parse/tree';
import type { PageText } from '../text/page-text';
import { nearest, quote } from '../wording';
import type { Extraction } from './extraction';
import type { Failure, Lookup } from './lookup';
import { elementScope, pathIn, type Scope } from './scope';
import { cellsUnder, type Column, columnsNamed, headerRowsFor, type Table } from './table-model';

const MAX_LISTED = 30;

/** For each row, a scope for each cell. A field without `column` keeps its scopes. */
export function narrowToCells(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
  if (field.columns.length === 0) return scopes.map((scope) => ({ found: [scope] }));
  const byTable = new Map<Table, Lookup<Column>>();
  return scopes.map((scope) => {
    const { row } = scope;
    if (!row) return { found: [] };
    if (!byTable.has(row.table)) byTable.set(row.table, findColumns(extraction, field, row.table, scope));
    const { found, failure } = byTable.get(row.table)!;
    return { found: cellsUnder(row, found).map((cell) => elementScope(cell, scope.path)), failure };
  });
}

function findColumns(extraction: Extraction, field: Definition, table: Table, firstRow: Scope): Lookup<Column> {
  const takesSeveral = field.kind !== 'list' && (field.pick !== undefined || (field.kind === 'value' && !!field.many));
  const path = pathIn(firstRow, field.name);
  const alternatives = field.columns;
  for (const [index, { value: header, rule }] of alternatives.entries()) {
    const found = columnsNamed(table, header);
    if (!found[0]) continue;
    const rangeAt = ({ cell }: Column): Failure['range'] => rangeOf(cell ?? table.element);
    const twin = found.find(({ cell }) => cell !== found[0]!.cell);
    if (twin && !takesSeveral) {
      const message = `more than one column has the header ${quote(header)}. Set "headerRows", "pick" or "many".`;
      return { found: [], failure: { code: 'ambiguous-field', message, range: rangeAt(twin) } };
    }
    if (index > 0) {
      const message = `there is no column ${quote(alternatives[0]!.value)}, so ${quote(header)} was used.`;
      extraction.warn(field, path, { code: 'alternative-used', message, range: rangeAt(found[0]), rule });
    }
    return { found };
  }
  const failure = missingColumn(extraction.page, table, valuesOf(alternatives));
  if (!field.isOptional) return { found: [], failure };
  extraction.warn(field, path, failure);
  return { found: [] };
}

function missingColumn(page: PageText, table: Table, wanted: string[]): Failure {
  const { element, columns } = table;
  const headers = [...new Set(columns.map(({ header }) => header))];
  const listed = headers.slice(0, MAX_LISTED).map((header) => quote(header));
  const more = headers.length > MAX_LISTED ? ` and ${headers.length - MAX_LISTED} more` : '';
  const closest = nearest(wanted[0]!, columns, ({ header }) => header)?.cell;
  return {
    code: 'missing-column',
    message: `expected a column ${wanted.map((header) => quote(header)).join(' or ')}, but the headers are ${listed.join(', ')}${more}.${headerAdvice(page, table, wanted)}`,
    range: closest ? rangeOf(closest) : elementScope(element).anchor,
  };
}

function headerAdvice(page: PageText, table: Table, wanted: string[]): string {
  const [lower] = wanted.flatMap((header) => headerRowsFor(page, table, header) ?? []);
  if (!lower) return '';
  const naming = lower.column === undefined ? '' : `, and call the column ${quote(lower.column)}`;
  return ` Row ${lower.headerRows} has it. If the rows above are titles, set "headerRows: ${lower.headerRows}"${naming}.`;
}
