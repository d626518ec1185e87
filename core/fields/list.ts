// Reading a list: its records, their fields, and whether having none is legitimate.
import type { FieldNode } from '../contract/field-tree';
import type { Emptiness } from './emptiness';
import { plural } from '../wording';
import { absenceExplainer } from './absence';
import { narrowToCells } from './column';
import { countFailure, isOptional } from './count';
import { type Extraction, type Failure, mapGroups, merged } from './extraction';
import { duplicateKeys, orderFailures } from './list-rules';
import { findRecords, narrowToWithin } from './records/records';
import { pathIn, type Scope } from './scope';
import type { ListTrace, RecordTrace } from './trace';
import { readValues } from './value';

/** The list's trace in each scope. */
export function readLists(
  extraction: Extraction,
  node: FieldNode,
  scopes: readonly Scope[],
  emptiness?: Emptiness,
): ListTrace[] {
  const { name, rule, field, children } = node;
  const cells = narrowToCells(extraction, node, scopes);
  const places = cells.map(({ found }) => found);
  const areas = mapGroups(places, (all) => narrowToWithin(extraction, node, all)).map((groups) => groups.flat());
  const lookups = mapGroups(areas, (all) => findRecords(extraction, node, all)).map(merged);
  const paths = scopes.map((scope) => pathIn(scope, name));
  const recordScopes = lookups.map(({ found }, index) =>
    found.map((record, place) => ({ ...record, path: `${paths[index]}[${place}]` })),
  );
  const columns = children.map((child) => child.name);
  const explainAbsence = absenceExplainer(extraction, node);

  return mapGroups(recordScopes, (all) => readRecords(extraction, node, all)).map((records, index): ListTrace => {
    const path = paths[index]!;
    const trace: ListTrace = { kind: 'list', name, rule, path, state: 'ok', columns, records };
    const unreadable = cells[index]!.failure ?? lookups[index]!.failure;
    const [failed] = [unreadable ?? [], failuresOf(node, records, emptiness)]
      .flat()
      .map((failure) => extraction.fail(node, path, failure));
    if (failed) return { ...trace, state: 'failed', ...failed };
    if (records.length > 0) return trace;
    if (emptiness?.evidence) return { ...trace, state: 'empty' };
    if (isOptional(field)) return { ...trace, state: 'absent' };
    const { reason, range } = explainAbsence(scopes[index]!, areas[index]![0]);
    const advice = emptiness?.hasRules
      ? ' No "empty" rule matches.'
      : emptiness
        ? ' If the page says that there are none, add an "empty" rule.'
        : '';
    const failure = { code: 'missing-records', message: `expected records, but ${reason}${advice}`, range };
    return { ...trace, state: 'missing', ...extraction.fail(node, path, failure) };
  });
}

function readRecords(extraction: Extraction, { children }: FieldNode, records: readonly Scope[]): RecordTrace[] {
  const columns = children.map((child) => (child.field.fields ? readLists : readValues)(extraction, child, records));
  return records.map(({ range }, index) => ({ range, fields: columns.map((column) => column[index]!) }));
}

function failuresOf(node: FieldNode, records: readonly RecordTrace[], emptiness: Emptiness | undefined): Failure[] {
  if (records.length === 0) return [];
  const evidence = emptiness?.evidence;
  const contradiction = evidence && {
    code: 'empty-contradicted',
    message: `found ${evidence.what}, which says that there are no records, beside ${plural(records.length, 'record')}.`,
    range: evidence.range,
    rule: evidence.rule,
    custom: evidence.message,
  };
  const count = countFailure(node.field, records, 'record');
  return [contradiction ?? [], count ?? [], duplicateKeys(node, records), orderFailures(node, records)].flat();
}
