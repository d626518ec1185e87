// Reading a list: its records, their fields, and whether having none is legitimate.
import { type Condition, type ListPlan, listsAmong } from '../contract/plan';
import { isWithin } from '../contract/rule-path';
import { childrenOf } from '../parse/tree';
import { PATTERN_FLAGS } from '../pattern';
import { renderNodes } from '../text/render';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar, Value } from '../types/reading';
import { comparable } from '../types/types';
import { absenceExplainer } from './absence';
import { type Emptiness, emptinessOf } from './emptiness';
import type { Extraction } from './extraction';
import { readRecords } from './group';
import { countFailure, duplicateKeys, orderFailures } from './list-rules';
import { type Failure, failure, type Lookup, mapGroups, merged } from './lookup';
import { workOf } from './steps';
import { findPlaces } from './places';
import type { Search } from './records/neighbours';
import { nestedRecord } from './records/nesting';
import { findRecords, narrowToWithin } from './records/records';
import { rowDoubts } from './records/rows';
import { reportUnmatchedRecords } from './records/unmatched';
import { pageScope, pathIn, type ReadField, type Scope } from './scope';
import { failureIn, type RecordsTrace, type RecordTrace, resultOf, type Trace, type ValueTrace } from './trace';

/** The list's trace in each scope. */
export function readLists(
  extraction: Extraction,
  list: ListPlan,
  scopes: readonly Scope[],
  read: ReadField,
): RecordsTrace[] {
  const { name, rule, fields } = list;
  const emptiness = list.isNested ? undefined : emptinessOf(extraction.page, extraction.config, list);
  const total = totalOf(extraction, list, read);
  const isWhole = list.isNested || extraction.hasWholeLists;
  const lookups = recordsIn(extraction, list, scopes);
  const paths = scopes.map((scope) => pathIn(scope, name));
  const numbered = (records: Scope[], index: number): Scope[] =>
    records.map((record, place) => ({ ...record, path: `${paths[index]}[${place}]` }));
  const isSaidEmpty = emptiness?.evidence !== undefined || total?.items[0]?.value === 0;
  // The words that say so would be the record of `lead`.
  const candidates = lookups.map(({ found }) => (isSaidEmpty && found.every(isLead) ? [] : found)).map(numbered);
  const trial = extraction.trial();
  // A record whose value cannot be read is kept, so that it fails.
  const dropped =
    list.where[0] &&
    mapGroups(candidates, (all) => areDropped(trial, list, all, read, ({ message }) => message === undefined));
  const kept = dropped
    ? candidates.map((all, index) => all.filter((_, place) => !dropped[index]![place])).map(numbered)
    : candidates;
  const recordsByScope = mapGroups(kept, (all) => readRecords(extraction, fields, all, read));
  // A doubtful value may be why a record was dropped.
  extraction.adoptWarnings(trial);
  const searches = lookups.flatMap((lookup) => lookup.searches);
  reportUnmatchedRecords(extraction, list, searches, read, (suspects) =>
    areAccountedFor(extraction.trial(), list, suspects, read),
  );
  const columns = fields.map((field) => field.name);
  const explainAbsence = absenceExplainer(extraction, list);

  return recordsByScope.map((records, index): RecordsTrace => {
    const [path, all] = [paths[index]!, candidates[index]!];
    const isFound = all.length > records.length || records.some(isOnPage);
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
    };
    for (const doubt of recordDoubts(extraction, list, all, kept[index]!, records))
      extraction.report(list, path, doubt);
    const unreadable = lookups[index]!.failure;
    const [failed] = [unreadable ?? [], failuresOf(list, all, records, emptiness, total, isWhole)]
      .flat()
      .map((problem) => extraction.fail(list, path, problem));
    if (failed) return { ...trace, state: 'failed', ...failed };
    if (all[0]) {
      if (total?.state === 'absent' && (extraction.circumstances.pageNumber ?? 1) === 1)
        extraction.report(list, path, failure('unknown-count', { total: total.name }, all[0].anchor));
      return trace;
    }
    if (emptiness?.evidence) {
      const warning = extraction.concealment.warningOnEvidence(extraction.page.document, emptiness.evidence);
      if (warning) extraction.report(list, path, warning);
    }
    if (isSaidEmpty) return { ...trace, state: 'empty' };
    if (list.isOptional) return { ...trace, state: 'absent' };
    const { reason, range } = explainAbsence(scopes[index]!, lookups[index]!.area);
    const missing = failure('missing-records', { reason, hasEmptyRules: emptiness?.hasRules }, range);
    return { ...trace, state: 'missing', ...extraction.fail(list, path, missing) };
  });
}

/** The records in each scope before `where`, and the first place where they were looked for. */
export function recordsIn(
  extraction: Extraction,
  list: ListPlan,
  scopes: readonly Scope[],
): (Lookup<Scope> & { area?: Scope; searches: Search[] })[] {
  const places = findPlaces(extraction, list, scopes);
  const areas = mapGroups(
    places.map(({ found }) => found),
    (all) => narrowToWithin(extraction, list, all),
  ).map((groups) => groups.flat());
  return mapGroups(areas, (all) => findRecords(extraction, list, all)).map((lookups, index) => {
    const lookup = merged<Scope>(lookups);
    return {
      found: lookup.found,
      failure: places[index]!.failure ?? lookup.failure,
      area: areas[index]![0],
      searches: lookups.flatMap(({ search }) => search ?? []),
    };
  });
}

/** No other record is without an element or a node of its own. */
function isLead({ own, json }: Scope): boolean {
  return !own[0] && !json;
}

/** `all` are the records before `where`, `kept` those after it, and `traces` what was read in the latter. */
function recordDoubts(
  extraction: Extraction,
  list: ListPlan,
  all: readonly Scope[],
  kept: readonly Scope[],
  traces: readonly RecordTrace[],
): Failure[] {
  const { source, rule, isNested } = list;
  if (source.kind === 'table') return rowDoubts(list, kept);
  if (source.kind === 'each') return [nestedRecord(extraction, source.selector, all, kept, traces) ?? []].flat();
  if (source.kind !== 'sections' || isNested || !all[0] || !all.every(isLead)) return [];
  // A list of lines that has only one line has no line break.
  const isOneLine = ({ nodes }: Scope): boolean => !renderNodes(nodes!, extraction.page.rules).text.includes('\n');
  if (/(?:^|[\s>])br$/i.test(source.selector.value) && all.every(isOneLine)) return [];
  return [failure('missing-sections', { selector: source.selector.value }, all[0].anchor, `${rule}.sections`)];
}

/** A match that has none of the fields which it needs is some other element. */
function isOnPage({ fields }: RecordTrace): boolean {
  return fields.some(({ isFound }) => isFound) || !fields.some(failureIn);
}

/** The field that `count` names. It reports its own failures where it stands in the contract. */
function totalOf(extraction: Extraction, { total }: ListPlan, read: ReadField): ValueTrace | undefined {
  const field = total && extraction.config.fields.find(({ name }) => name === total.value);
  const trace = field && (read(extraction.trial(), field, [pageScope(extraction)])[0] as ValueTrace);
  return trace?.message === undefined ? trace : undefined;
}

/** `all` are the records before `where`. Unless the list `isWhole`, other pages have more of them. */
function failuresOf(
  list: ListPlan,
  all: readonly Scope[],
  records: readonly RecordTrace[],
  emptiness: Emptiness | undefined,
  total: ValueTrace | undefined,
  isWhole: boolean,
): Failure[] {
  const stated = isWhole ? total?.items[0] : undefined;
  const evidence = emptiness?.evidence;
  const wrongCount =
    stated &&
    stated.value !== all.length &&
    failure(
      'wrong-count',
      { expected: Number(stated.value), found: all.length, total: total!.name },
      stated.range,
      list.total?.rule,
    );
  // Without records or evidence, the reason why there are none says more.
  if (all.length === 0) return wrongCount && evidence ? [wrongCount] : [];
  const contradiction = evidence && {
    ...failure('empty-contradicted', { evidence: evidence.what, records: all.length }, evidence.range, evidence.rule),
    custom: evidence.message,
  };
  const { min, max } = list.count;
  const count =
    countFailure(list, { min: isWhole ? min : 0 }, all) ?? (records[0] && countFailure(list, { min: 0, max }, records));
  return [
    contradiction ?? [],
    wrongCount || [],
    count ?? [],
    duplicateKeys(list, records),
    orderFailures(list, records),
  ].flat();
}

/** Which records `where` drops. Only a value that `counts` can drop its record. */
function areDropped(
  extraction: Extraction,
  list: ListPlan,
  records: readonly Scope[],
  read: ReadField,
  counts: (value: Trace) => boolean,
): boolean[] {
  const verdicts = list.where.map((condition) => {
    const field = list.fields.find(({ name }) => name === condition.name)!;
    const traces = read(extraction, field, records);
    const fits = fitsOf(condition, traces.map(valuesIn));
    return traces.map((trace, index) => counts(trace) && fits[index] === condition.isNegated);
  });
  return records.map((_, index) => verdicts.some((verdict) => verdict[index]));
}

/** Which unmatched elements `where` would drop, or are or wrap a record of another top-level list. */
function areAccountedFor(trial: Extraction, list: ListPlan, suspects: readonly Scope[], read: ReadField): boolean[] {
  // In new markup an optional value is easily missed, so its absence drops nothing.
  const dropped = areDropped(trial, list, suspects, read, ({ state }) => state === 'ok');
  // The definitions of a choice are left out, as only one of them is used.
  const others = listsAmong(trial.config.fields).filter(({ rule }) => !isWithin(list.rule, rule));
  const records = others.flatMap((other) => recordsIn(trial, other, [pageScope(trial)])[0]!.found);
  const readElsewhere = new Set(records.flatMap(({ own }) => own));
  return suspects.map(({ own: [element] }, index) => {
    const { page, order } = trial;
    const record = order()
      .subtreeOf(element!)
      .find((inner) => readElsewhere.has(inner));
    if (dropped[index] || !record) return dropped[index]!;
    return (
      page.lineOf(record) === page.lineOf(element!) || childrenOf(element!).every((child) => readElsewhere.has(child))
    );
  });
}

/** Having no value is having the value null. */
function valuesIn(trace: Trace): (Scalar | null)[] {
  const values = [resultOf(trace)].flat().filter((value) => value !== null) as Value[];
  return values.length > 0 ? values.map(comparable) : [null];
}

/** For each record, whether one of its values passes the test. */
function fitsOf({ test, rule }: Condition, records: (Scalar | null)[][]): boolean[] {
  if ('values' in test) return records.map((values) => values.some((value) => test.values.includes(value)));
  const expression = new RegExp(test.pattern, PATTERN_FLAGS);
  return mapWithinTimeLimit(
    { rule, kind: 'pattern' },
    records,
    (values) => values.reduce((sum: number, value) => sum + workOf(String(value)), 0),
    (values) => values.some((value) => value !== null && expression.test(String(value))),
  );
}
