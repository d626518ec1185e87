// Reading a list: its records, their fields, and whether having none is legitimate.
import type { ListPlan } from '../contract/plan';
import type { Emptiness } from './emptiness';
import { plural } from '../wording';
import { absenceExplainer } from './absence';
import { narrowToCells } from './column';
import { countFailure } from './count';
import { type Extraction } from './extraction';
import { duplicateKeys, orderFailures } from './list-rules';
import { type Failure, mapGroups, merged } from './lookup';
import { findRecords, narrowToWithin } from './records/records';
import { pathIn, type Scope } from './scope';
import type { ListTrace, RecordTrace } from './trace';
import { readValues } from './value';

/** The list's trace in each scope. */
export function readLists(
  extraction: Extraction,
  list: ListPlan,
  scopes: readonly Scope[],
  emptiness?: Emptiness,
): ListTrace[] {
  const { name, rule, fields } = list;
  const cells = narrowToCells(extraction, list, scopes);
  const places = cells.map(({ found }) => found);
  const areas = mapGroups(places, (all) => narrowToWithin(extraction, list, all)).map((groups) => groups.flat());
  const lookups = mapGroups(areas, (all) => findRecords(extraction, list, all)).map(merged);
  const paths = scopes.map((scope) => pathIn(scope, name));
  const recordScopes = lookups.map(({ found }, index) =>
    found.map((record, place) => ({ ...record, path: `${paths[index]}[${place}]` })),
  );
  const columns = fields.map((field) => field.name);
  const explainAbsence = absenceExplainer(extraction, list);

  return mapGroups(recordScopes, (all) => readRecords(extraction, list, all)).map((records, index): ListTrace => {
    const path = paths[index]!;
    const trace: ListTrace = { kind: 'list', name, rule, path, state: 'ok', columns, records };
    const unreadable = cells[index]!.failure ?? lookups[index]!.failure;
    const [failed] = [unreadable ?? [], failuresOf(list, records, emptiness)]
      .flat()
      .map((failure) => extraction.fail(list, path, failure));
    if (failed) return { ...trace, state: 'failed', ...failed };
    if (records.length > 0) return trace;
    if (emptiness?.evidence) {
      const warning = extraction.concealment.warningOnEvidence(extraction.page.document, emptiness.evidence);
      if (warning) extraction.warn(list, path, warning);
      return { ...trace, state: 'empty' };
    }
    if (list.isOptional) return { ...trace, state: 'absent' };
    const { reason, range } = explainAbsence(scopes[index]!, areas[index]![0]);
    const advice = emptiness?.hasRules
      ? ' No "empty" rule matches.'
      : emptiness
        ? ' If the page says that there are none, add an "empty" rule.'
        : '';
    const failure = { code: 'missing-records', message: `expected records, but ${reason}${advice}`, range };
    return { ...trace, state: 'missing', ...extraction.fail(list, path, failure) };
  });
}

function readRecords(extraction: Extraction, { fields }: ListPlan, records: readonly Scope[]): RecordTrace[] {
  const columns = fields.map((field) =>
    field.kind === 'list' ? readLists(extraction, field, records) : readValues(extraction, field, records),
  );
  return records.map(({ range }, index) => ({ range, fields: columns.map((column) => column[index]!) }));
}

function failuresOf(list: ListPlan, records: readonly RecordTrace[], emptiness: Emptiness | undefined): Failure[] {
  if (records.length === 0) return [];
  const evidence = emptiness?.evidence;
  const contradiction = evidence && {
    code: 'empty-contradicted',
    message: `found ${evidence.what}, which says that there are no records, beside ${plural(records.length, 'record')}.`,
    range: evidence.range,
    rule: evidence.rule,
    custom: evidence.message,
  };
  const count = countFailure(list, list.count, records);
  return [contradiction ?? [], count ?? [], duplicateKeys(list, records), orderFailures(list, records)].flat();
}
