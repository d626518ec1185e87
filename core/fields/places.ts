// Narrowing where a field looks, by its `column`, `label` or `preceding`.
import { type Definition, type Rule, valuesOf } from '../contract/plan';
import { rangeOf } from '../parse/tree';
import { countWhile } from '../range';
import { selectAll } from '../select/select';
import type { PageText } from '../text/page-text';
import { nearest, quote } from '../wording';
import type { Extraction } from './extraction';
import { findLabel } from './label';
import type { Failure, Lookup } from './lookup';
import { elementScope, pathIn, type Scope } from './scope';
import { cellsUnder, type Column, columnsNamed, headerRowsFor, type Table } from './table-model';

/** The places in each scope. A field without any of those keys keeps its scopes. */
export function findPlaces(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
  if (field.preceding) return findPreceding(extraction, field, field.preceding, scopes);
  const cells = narrowToCells(extraction, field, scopes);
  if (field.labels.length === 0) return cells;
  return cells.map(({ found, failure }) => ({
    found: found.flatMap((scope) => findLabelled(extraction, field, scope)),
    failure,
  }));
}

function findLabelled(extraction: Extraction, field: Definition, scope: Scope): Scope[] {
  const path = pathIn(scope, field.name);
  for (const [index, { value: label, rule }] of field.labels.entries()) {
    const matches = findLabel(extraction, scope, label).filter(({ places }) => places.length > 0);
    if (!matches[0]) continue;
    if (index > 0) {
      const message = `the label ${quote(field.labels[0]!.value)} names nothing, so ${quote(label)} was used.`;
      extraction.warn(field, path, { code: 'alternative-used', message, range: matches[0].range, rule });
    }
    const shared = matches.find(({ isShared }) => isShared);
    if (shared) {
      const message = `another <dt> follows ${quote(label)}, so the value may be that one's alone. If they share it, use the last as the label.`;
      extraction.warn(field, path, { code: 'shared-label', message, range: shared.range, rule });
    }
    return matches.flatMap(({ places }) => places.map((place) => ({ ...place, path: scope.path })));
  }
  return [];
}

function findPreceding(
  extraction: Extraction,
  field: Definition,
  { value, rule }: Rule,
  scopes: readonly Scope[],
): Lookup<Scope>[] {
  const matches = selectAll(extraction.page.document, value, rule)
    .map((element) => ({ element, start: rangeOf(element).start }))
    .toSorted((a, b) => a.start - b.start);
  return scopes.map((scope) => {
    const { range, path, nodes } = scope;
    const before = countWhile(matches, ({ start }) => start < range.start);
    const [nearest, next] = [matches[before - 1], matches[before]];
    // A section runs on into the next heading of a higher level, which is not its own.
    if (!nodes && next && next.start < range.end) {
      const message = `the record holds a match of ${quote(value)}, but "preceding" gives the one before the record. To read its own, use "select".`;
      extraction.warn(field, pathIn(scope, field.name), {
        code: 'own-match',
        message,
        range: rangeOf(next.element),
        rule,
      });
    }
    return { found: nearest ? [elementScope(nearest.element, path)] : [] };
  });
}

const MAX_LISTED = 30;

/** For each row, a scope for each cell. A field without `column` keeps its scopes. */
function narrowToCells(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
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
