// Narrows the scope that a field searches, using its `column`, `label` or `preceding`.
import { allFields, type Definition, parentListOf, type Rule, valuesOf } from '../contract/plan';
import { rangeOf } from '../parse/tree';
import { countWhile } from '../range';
import { selectAll } from '../select/select';
import { nearest } from '../wording';
import type { Extraction } from './extraction';
import { findLabel } from './label';
import { type FieldProblem, fieldProblem, flatten, type Lookup } from './lookup';
import { elementScope, orderOfScope, pathIn, type Scope } from './scope';
import { cellsUnder, type Column, columnsNamed, headerRowsFor, type Table } from './table-model';

export function narrowsScope({ preceding, columns, labels }: Definition): boolean {
  return preceding !== undefined || columns.length > 0 || labels.length > 0;
}

/** Returns the narrowed scopes within each scope. A field without `column`, `label` or `preceding` keeps its scopes. */
export function narrowScopes(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
  if (field.preceding) return findPreceding(extraction, field, field.preceding, scopes);
  const cells = narrowToCells(extraction, field, scopes);
  if (field.labels.length === 0) return cells;
  return cells.map(({ found, failure: problem }) => ({
    found: flatten(found.map((scope) => findLabelValues(extraction, field, scope))),
    failure: problem,
  }));
}

function findLabelValues(extraction: Extraction, field: Definition, scope: Scope): Scope[] {
  const path = pathIn(scope, field.name);
  for (const [index, { value: label, rule }] of field.labels.entries()) {
    const matches = findLabel(extraction, scope, label).filter(({ valueScopes }) => valueScopes.length > 0);
    if (!matches[0]) continue;
    if (index > 0) {
      const data = { key: 'label', first: field.labels[0]!.value, used: label } as const;
      extraction.report(field, path, fieldProblem('alternative-used', data, matches[0].range, rule));
    }
    const shared = matches.find(({ sharedWith }) => sharedWith);
    if (shared) {
      const last = extraction.page.lineOf(shared.sharedWith!);
      extraction.report(field, path, fieldProblem('shared-label', { label, last }, shared.range, rule));
    }
    const valueScopes = flatten(matches.map((match) => match.valueScopes));
    for (const place of valueScopes) place.path = scope.path;
    return valueScopes;
  }
  return [];
}

function findPreceding(
  extraction: Extraction,
  field: Definition,
  { value, rule }: Rule,
  scopes: readonly Scope[],
): Lookup<Scope>[] {
  const { document } = extraction.page;
  const matches = selectAll(document, value, rule)
    .map((element) => ({ element, start: document.orderOf(element).start }))
    .toSorted((a, b) => a.start - b.start);
  return scopes.map((scope) => {
    const { path, nodes } = scope;
    const range = orderOfScope(document, scope);
    const before = countWhile(matches, ({ start }) => start < range.start);
    const [nearest, next] = [matches[before - 1], matches[before]];
    // Sections are exempt: a section extends over the next higher-level heading, which does not belong to the section.
    if (!nodes && next && next.start < range.end) {
      extraction.report(
        field,
        pathIn(scope, field.name),
        fieldProblem('own-match', { selector: value }, rangeOf(next.element), rule),
      );
    }
    return { found: nearest ? [elementScope(nearest.element, path)] : [] };
  });
}

/** Returns, for each row, a scope for each cell under the field's column. A field without `column` keeps its scopes. */
function narrowToCells(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
  if (field.columns.length === 0) return scopes.map((scope) => ({ found: [scope] }));
  const byTable = new Map<Table, Lookup<Column>>();
  return scopes.map((scope) => {
    const { row } = scope;
    if (!row) return { found: [] };
    if (!byTable.has(row.table)) byTable.set(row.table, findColumns(extraction, field, row.table, scope));
    const columns = byTable.get(row.table)!;
    const found = cellsUnder(row, columns.found).map((cell) => elementScope(cell, scope.path));
    return { found, failure: columns.failure };
  });
}

function findColumns(extraction: Extraction, field: Definition, table: Table, firstRow: Scope): Lookup<Column> {
  const allowsSeveral = field.kind !== 'list' && (field.pick !== undefined || (field.kind === 'value' && !!field.many));
  const path = pathIn(firstRow, field.name);
  const alternatives = field.columns;
  for (const [index, { value: header, rule }] of alternatives.entries()) {
    const found = columnsNamed(table, header);
    if (!found[0]) continue;
    const rangeAt = ({ cell }: Column): FieldProblem['range'] => rangeOf(cell ?? table.element);
    const duplicate = found.find(({ cell }) => cell !== found[0]!.cell);
    if (duplicate && !allowsSeveral)
      return { found: [], failure: fieldProblem('ambiguous-field', { header }, rangeAt(duplicate)) };
    if (index > 0) {
      const data = { key: 'column', first: alternatives[0]!.value, used: header } as const;
      extraction.report(field, path, fieldProblem('alternative-used', data, rangeAt(found[0]), rule));
    }
    return { found };
  }
  const missing = missingColumnProblem(extraction, field, table);
  if (!field.isOptional) return { found: [], failure: missing };
  extraction.report(field, path, missing);
  return { found: [] };
}

function missingColumnProblem({ page, config }: Extraction, field: Definition, table: Table): FieldProblem {
  const { element, columns } = table;
  const wanted = valuesOf(field.columns);
  const headers = [...new Set(columns.map(({ header }) => header))];
  const [lower] = wanted.flatMap((header) => headerRowsFor(page, table, header) ?? []);
  const namedHeaders = allFields(parentListOf(config.fields, field)?.fields ?? []).flatMap((each) => each.columns);
  const claimedColumns = new Set(namedHeaders.flatMap(({ value }) => columnsNamed(table, value)));
  const unread = field.isOptional
    ? columns.filter((column) => !claimedColumns.has(column)).map(({ header }) => header)
    : undefined;
  const closest = nearest(wanted[0]!, columns, ({ header }) => header)?.cell;
  const range = closest ? rangeOf(closest) : elementScope(element).anchor;
  return fieldProblem('missing-column', { wanted, headers, lower, unread }, range);
}
