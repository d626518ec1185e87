// Reads a list: finds its records, reads their fields, and decides whether an empty list is legitimate.
import { withDependencies } from '../contract/field-expressions';
import { type ListPlan, listsAmong } from '../contract/plan';
import { isWithinRule } from '../contract/rule-path';
import { childrenOf } from '../parse/tree';
import { renderNodes } from '../text/render';
import { absenceExplainer } from './absence';
import { type Emptiness, type EmptinessEvidence, emptinessOf } from './emptiness';
import { isEmptyArray, reachesEmptyArray } from './empty-array';
import type { Extraction } from './extraction';
import { readRecords, readTopField } from './group';
import { countFailure, duplicateKeyFailures, identityOf, orderFailures } from './list-rules';
import { type FieldProblem, fieldProblem, type Lookup, mapGroups, mergeLookups } from './lookup';
import { narrowScopes } from './places';
import type { RecordSearch } from './records/neighbours';
import { nestedRecordDoubt } from './records/nesting';
import { findRecords, narrowToWithin } from './records/records';
import { rowDoubts } from './records/rows';
import { reportEntriesBesideNotice, reportUnmatchedRecords } from './records/unmatched';
import { pageScope, pathIn, type ReadField, type Scope } from './scope';
import { failureIn, fieldsOf, type RecordsTrace, type RecordTrace, type ValueTrace } from './trace';
import { evaluateWhere } from './where';

/** Returns the list's trace in each scope. */
export function readLists(
  extraction: Extraction,
  list: ListPlan,
  scopes: readonly Scope[],
  read: ReadField,
): RecordsTrace[] {
  const { name, rule, fields } = list;
  const { emptiness, total, isConfirmedEmpty } = statedEmptiness(extraction, list, read);
  const isComplete = list.isNested || extraction.hasCompleteLists;
  const lookups = recordsIn(extraction, list, scopes);
  const paths = scopes.map((scope) => pathIn(scope, name));
  // Mutating the scopes is safe, as they were created for this call. Records are renumbered after some are dropped.
  const assignPaths = (records: Scope[], index: number): Scope[] => {
    records.forEach((record, position) => (record.path = `${paths[index]}[${position}]`));
    return records;
  };
  const possiblyEmptyAreas = lookups.map(({ found, areas }) =>
    found.every(({ json }) => isEmptyArray(json?.value)) ? areas : [],
  );
  const areEmptyArrays = reachesEmptyArray(extraction, list, possiblyEmptyAreas);
  // With `lead`, the page's "no results" text would otherwise become a record.
  const candidates = lookups
    .map(({ found }, index) => (areEmptyArrays[index] || (isConfirmedEmpty && found.every(isLead)) ? [] : found))
    .map(assignPaths);
  const fork = extraction.fork();
  // A record whose value cannot be read is kept, so that it fails.
  const verdicts =
    list.where[0] || list.filter
      ? mapGroups(candidates, (all) => evaluateWhere(fork, list, all, read, ({ message }) => message === undefined))
      : undefined;
  const filteredRecords = verdicts
    ? candidates
        .map((all, index) => all.filter((_, position) => !verdicts[index]![position]!.isDropped))
        .map(assignPaths)
    : candidates;
  const kept = list.isUnique ? withoutDuplicates(fork, list, filteredRecords, read).map(assignPaths) : filteredRecords;
  const recordsByScope = mapGroups(kept, (all) => readRecords(extraction, fields, all, read));
  // A doubtful value may be why a record was dropped.
  extraction.adoptWarnings(fork);
  const searches = lookups.flatMap((lookup) => lookup.searches);
  const accountFor = (suspects: readonly Scope[]): boolean[] =>
    areAccountedFor(extraction.fork(), list, suspects, read);
  reportUnmatchedRecords(extraction, list, searches, read, accountFor);
  const columns = fields.map((field) => field.name);
  const explainAbsence = absenceExplainer(extraction, list);

  return recordsByScope.map((records, index): RecordsTrace => {
    const [path, all] = [paths[index]!, candidates[index]!];
    const isFound = all.length > records.length || records.some(isRealRecord);
    const repeats = filteredRecords[index]!.length - kept[index]!.length;
    const trace: RecordsTrace = {
      kind: 'list',
      name,
      rule,
      path,
      state: 'ok',
      isFound,
      columns,
      records,
      unfiltered: all.length,
      ...(repeats > 0 && { repeats }),
    };
    for (const doubt of recordDoubts(extraction, list, all, kept[index]!, records))
      extraction.report(list, path, doubt);
    const unreadable = lookups[index]!.failure;
    const whereFailures = verdicts?.[index]!.flatMap((verdict) => verdict.failure ?? []) ?? [];
    const statedFacts = {
      evidence: emptiness?.evidence,
      total,
      isComplete,
      isEmptyArray: areEmptyArrays[index] === true,
    };
    const failures = [unreadable ?? [], whereFailures, listFailuresOf(list, all, records, repeats, statedFacts)].flat();
    if (failures[0]) return { ...trace, state: 'failed', ...extraction.failAll(list, path, failures) };
    if (all[0]) {
      if (total?.state === 'absent' && (extraction.pageContext.pageNumber ?? 1) === 1)
        extraction.report(list, path, fieldProblem('unknown-count', { total: total.name }, all[0].anchor));
      return trace;
    }
    if (emptiness?.evidence && !extraction.pageRanges.has(emptiness.evidence.range)) {
      const warning = extraction.concealment.hiddenEvidenceWarning(extraction.page.document, emptiness.evidence);
      if (warning) extraction.report(list, path, warning);
      reportEntriesBesideNotice(extraction, list, lookups[index]!.areas, emptiness.evidence.range, read, accountFor);
    }
    if (isConfirmedEmpty || areEmptyArrays[index]) return { ...trace, state: 'empty' };
    if (list.isOptional) return { ...trace, state: 'absent' };
    const { reason, range } = explainAbsence(scopes[index]!, lookups[index]!.areas[0]);
    const missing = fieldProblem('missing-records', { reason, hasEmptyRules: emptiness?.hasRules }, range);
    return { ...trace, state: 'missing', ...extraction.fail(list, path, missing) };
  });
}

/** Returns the records in each scope before `where` is applied, and the areas that were searched. */
export function recordsIn(
  extraction: Extraction,
  list: ListPlan,
  scopes: readonly Scope[],
): (Lookup<Scope> & { areas: Scope[]; searches: RecordSearch[] })[] {
  const places = narrowScopes(extraction, list, scopes);
  const areas = mapGroups(
    places.map(({ found }) => found),
    (all) => narrowToWithin(extraction, list, all),
  ).map((groups) => groups.flat());
  return mapGroups(areas, (all) => findRecords(extraction, list, all)).map((lookups, index) => {
    const lookup = mergeLookups<Scope>(lookups);
    return {
      found: lookup.found,
      failure: places[index]!.failure ?? lookup.failure,
      areas: areas[index]!,
      searches: lookups.flatMap(({ search }) => search ?? []),
    };
  });
}

/** The `lead` record is the only kind that has neither an element nor a JSON node of its own. */
function isLead({ own, json }: Scope): boolean {
  return !own[0] && !json;
}

/** `all` are the records before `where`, `kept` are the records after it, and `traces` are the traces of `kept`. */
function recordDoubts(
  extraction: Extraction,
  list: ListPlan,
  all: readonly Scope[],
  kept: readonly Scope[],
  traces: readonly RecordTrace[],
): FieldProblem[] {
  const { source, rule, isNested } = list;
  if (source.kind === 'table') return rowDoubts(list, kept);
  if (source.kind === 'each') return [nestedRecordDoubt(extraction, source.selector, all, kept, traces) ?? []].flat();
  if (source.kind !== 'sections' || isNested || !all[0] || !all.every(isLead)) return [];
  // With `sections: br`, a list of a single line legitimately has no match.
  const isOneLine = ({ nodes }: Scope): boolean => !renderNodes(nodes!, extraction.page.rules).text.includes('\n');
  if (/(?:^|[\s>])br$/i.test(source.selector.value) && all.every(isOneLine)) return [];
  return [fieldProblem('missing-sections', { selector: source.selector.value }, all[0].anchor, `${rule}.sections`)];
}

/** False if the match has none of its fields although some are required. Such a match is an unrelated element. */
function isRealRecord({ fields }: RecordTrace): boolean {
  return fields.some(({ isFound }) => isFound) || !fields.some(failureIn);
}

/** Evaluates a top-level list's `empty` rules and its `count`, which are the page's own statements about the list. */
export function statedEmptiness(
  extraction: Extraction,
  list: ListPlan,
  read: ReadField,
): { emptiness?: Emptiness; total?: ValueTrace; isConfirmedEmpty: boolean } {
  if (list.isNested) return { isConfirmedEmpty: false };
  const { page, root, config, pageRanges } = extraction;
  let emptiness = emptinessOf(page, config, list);
  if (!emptiness.evidence && page !== root.page) {
    emptiness = emptinessOf(root.page, config, list);
    if (emptiness.evidence) pageRanges.add(emptiness.evidence.range);
  }
  const total = totalOf(root, list, read);
  if (total?.items[0]) pageRanges.add(total.items[0].range);
  return { emptiness, total, isConfirmedEmpty: emptiness.evidence !== undefined || total?.items[0]?.value === 0 };
}

/**
 * Reads the field that `count` names. Its findings are discarded here, because the field reports them in its own turn.
 */
function totalOf(extraction: Extraction, { total }: ListPlan, read: ReadField): ValueTrace | undefined {
  if (!total) return undefined;
  const fork = Object.assign(extraction.fork(), { top: [] });
  const fields = withDependencies(extraction.config.fields, [total.value], true);
  const trace = fields.map((field) => readTopField(fork, field, read)).at(-1) as ValueTrace | undefined;
  return trace?.message === undefined ? trace : undefined;
}

/**
 * Removes the records of each scope that equal an earlier record. A failed record is kept, so that its error is
 * reported.
 */
function withoutDuplicates(fork: Extraction, list: ListPlan, records: Scope[][], read: ReadField): Scope[][] {
  return mapGroups(records, (all) => readRecords(fork, list.fields, all, read)).map((traces, index) => {
    const seen = new Set<string>();
    return records[index]!.filter((_, position) => {
      const { fields } = traces[position]!;
      return fields.some(failureIn) || seen.size < seen.add(identityOf(fieldsOf(fields))).size;
    });
  });
}

/**
 * `all` are the records before `where`, and `repeats` is the number that `unique` dropped. If `isComplete` is false,
 * other pages have more records.
 */
function listFailuresOf(
  list: ListPlan,
  all: readonly Scope[],
  records: readonly RecordTrace[],
  repeats: number,
  {
    evidence,
    total,
    isComplete,
    isEmptyArray: isConfirmed,
  }: { evidence?: EmptinessEvidence; total?: ValueTrace; isComplete: boolean; isEmptyArray: boolean },
): FieldProblem[] {
  const statedTotal = isComplete ? total?.items[0] : undefined;
  const wrongCount =
    statedTotal &&
    statedTotal.value !== all.length &&
    statedTotal.value !== all.length - repeats &&
    fieldProblem(
      'wrong-count',
      { expected: Number(statedTotal.value), found: all.length, total: total!.name },
      statedTotal.range,
      list.total?.rule,
    );
  // With no records and no evidence of emptiness, `missing-records` is more helpful than a wrong count.
  if (all.length === 0) return wrongCount && (evidence || isConfirmed) ? [wrongCount] : [];
  const contradiction = evidence && {
    ...fieldProblem(
      'empty-contradicted',
      { evidence: evidence.what, records: all.length },
      evidence.range,
      evidence.rule,
    ),
    custom: evidence.message,
  };
  const { min, max } = list.count;
  const count =
    countFailure(list, { min: isComplete ? min : 0 }, all) ??
    (records[0] && countFailure(list, { min: 0, max }, records));
  return [
    contradiction ?? [],
    wrongCount || [],
    count ?? [],
    duplicateKeyFailures(list, records),
    orderFailures(list, records),
  ].flat();
}

/**
 * Returns, for each unmatched element, true if `where` would drop it, or if it is or wraps a record of another
 * top-level list.
 */
function areAccountedFor(fork: Extraction, list: ListPlan, suspects: readonly Scope[], read: ReadField): boolean[] {
  // An optional value is easily missed in new markup, so an absent value does not drop the element.
  const dropped = evaluateWhere(fork, list, suspects, read, ({ state }) => state === 'ok').map(
    ({ isDropped }) => isDropped,
  );
  // The definitions of a choice are left out, as only one of them is used.
  const others = listsAmong(fork.page === fork.root.page ? fork.config.fields : []).filter(
    ({ rule, document }) => !document && !isWithinRule(list.rule, rule),
  );
  const records = others.flatMap((other) => recordsIn(fork, other, [pageScope(fork)])[0]!.found);
  const readElsewhere = new Set(records.flatMap(({ own }) => own));
  return suspects.map(({ own: [element] }, index) => {
    const { page, order } = fork;
    const record = order()
      .subtreeOf(element!)
      .find((inner) => readElsewhere.has(inner));
    if (dropped[index] || !record) return dropped[index]!;
    return (
      page.lineOf(record) === page.lineOf(element!) || childrenOf(element!).every((child) => readElsewhere.has(child))
    );
  });
}
