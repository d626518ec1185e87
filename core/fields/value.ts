// Reads a value field, which has one value, or several with `many`.
import { parentListOf, definitionsOf, type FieldPlan, type PageSource, type ValuePlan } from '../contract/plan';
import { isSameValue } from '../types/types';
import { quote } from '../wording';
import { type Absence, absenceExplainer } from './absence';
import type { Content } from './content';
import { type Conversion, converterOf, isPatternMismatch } from './convert';
import { reachesEmptyArray } from './empty-array';
import { countFailure, identityOf } from './list-rules';
import type { Extraction } from './extraction';
import { type FieldProblem, fieldProblem, flatten, type Lookup, mergeLookups, applyPick } from './lookup';
import { narrowScopes, narrowsScope } from './places';
import { pathIn, type Scope } from './scope';
import { findContents } from './source';
import type { Trace, TraceItem, ValueTrace } from './trace';
import { mixedCurrencyChecker } from './units';

/** With these error codes, the field counts as not found on the page. */
const NOT_FOUND_CODES = new Set(['missing-column', 'invalid-json']);

/** Returns the field's trace in each scope. */
export function readValues(
  extraction: Extraction,
  field: ValuePlan,
  source: PageSource,
  scopes: readonly Scope[],
): ValueTrace[] {
  const areaLookups = narrowsScope(field) ? narrowScopes(extraction, field, scopes) : undefined;
  const areasOf = (index: number): Scope[] => areaLookups?.[index]!.found ?? [scopes[index]!];
  const find = (areas: readonly Scope[]): Lookup<Content>[] => findContents(extraction, field, source, areas);
  const lookups = areaLookups ? lookUpInAreas(areaLookups, find) : find(scopes);
  const explain = absenceExplainer(extraction, field);
  const areasWithoutMatch = field.many ? lookups.map(({ found }, index) => (found[0] ? [] : areasOf(index))) : [];
  const areEmpty = reachesEmptyArray(extraction, field, areasWithoutMatch);
  const traces = traceValues(
    extraction,
    field,
    scopes,
    lookups,
    (index) => explain(scopes[index]!, areasOf(index)[0]),
    areEmpty,
  );
  return source.kind === 'constant' ? traces.map((trace) => ({ ...trace, isFound: false, parts: [] })) : traces;
}

/** Searches all narrowed scopes at once, and merges the results into one lookup for each original scope. */
function lookUpInAreas(areaLookups: Lookup<Scope>[], find: (areas: Scope[]) => Lookup<Content>[]): Lookup<Content>[] {
  const lookups = find(flatten(areaLookups.map(({ found }) => found)));
  let end = 0;
  return areaLookups.map(({ found, failure: problem }) => {
    const lookup = mergeLookups(lookups.slice(end, (end += found.length)));
    return problem ? { ...lookup, failure: problem } : lookup;
  });
}

/** Returns an `absent` trace for a field of any kind. */
export function absentTrace(field: FieldPlan, scope: Scope): Trace {
  const definition = definitionsOf(field).at(-1)!;
  const { name, rule } = field;
  const shared = { name, rule, path: pathIn(scope, name), state: 'absent', isFound: false } as const;
  if (definition.kind === 'value') return { ...shared, kind: 'value', many: !!definition.many, items: [] };
  return { ...shared, kind: definition.kind, columns: definition.fields.map((each) => each.name), records: [] };
}

/**
 * Converts the texts found in each scope to a trace. `areEmpty` is true for the scopes where the path reached an empty
 * array.
 */
export function traceValues(
  extraction: Extraction,
  field: ValuePlan,
  scopes: readonly Scope[],
  lookups: readonly Lookup<Content>[],
  explainAbsence: (index: number) => Absence,
  areEmpty: readonly boolean[] = [],
): ValueTrace[] {
  const { name, rule, pick, many, fallback } = field;
  const pickedContents = lookups.map(({ found }) => applyPick(found, pick));
  const isInList = parentListOf(extraction.config.fields, field)?.kind === 'list';
  const doubtsAround = extraction.concealment.concealedMatchChecker(field, lookups);
  const convert = converterOf(extraction, field, flatten(pickedContents));
  const checkCurrency = mixedCurrencyChecker(field);
  let next = 0;
  const convertNext = (): Conversion[] => convert(next++);

  return pickedContents.map((contents, index): ValueTrace => {
    const scope = scopes[index]!;
    const path = pathIn(scope, name);
    const converted = contents.length === 1 ? convertNext() : contents.flatMap(convertNext);
    if (checkCurrency) converted.forEach(checkCurrency);
    for (const doubt of doubtsAround(index, contents, isInList ? scope.own[0] : undefined))
      extraction.report(field, path, doubt);
    for (const { doubts } of converted) for (const doubt of doubts) extraction.report(field, path, doubt);
    const present = field.isUnique ? withoutRepeats(presentAmong(field, converted)) : presentAmong(field, converted);
    const items = present.map(itemOf);
    const lookupFailure = lookups[index]!.failure;
    const isFound = lookupFailure ? !NOT_FOUND_CODES.has(lookupFailure.code) : !present.every(isPatternMismatch);
    const trace: ValueTrace = { kind: 'value', name, rule, path, state: 'ok', isFound, many: !!many, items };
    const failures = lookupFailure ? [lookupFailure] : failuresOf(field, present);
    if (failures[0]) {
      const state = lookupFailure?.code === 'missing-column' ? 'missing' : 'failed';
      return { ...trace, state, ...extraction.failAll(field, path, failures) };
    }
    if (!many && items.length > 1) trace.items = items.slice(0, 1);
    if (items.length > 0) return trace;
    if (field.isOptional) return { ...trace, state: 'absent', fallback };
    if (areEmpty[index] && many?.min === 1) return { ...trace, state: 'absent' };
    const blank = converted[0];
    const { reason, range } = blank
      ? { reason: `${quote(blank.text)} ${blank.noValueReason}.`, range: blank.range }
      : explainAbsence(index);
    const missing = fieldProblem('missing-field', { expected: 'value', reason }, range);
    return { ...trace, state: 'missing', ...extraction.fail(field, path, missing) };
  });
}

function itemOf({ value, text, steps, range, unit, failure: problem }: Conversion): TraceItem {
  return { value: value ?? null, text, steps, range, unit, problem: problem?.message };
}

/**
 * Keeps the items that have a value or a failure. With `default` or `global`, a text that does not match the pattern is
 * dropped instead of failing.
 */
function presentAmong({ isGlobal, fallback, isOptional }: ValuePlan, converted: Conversion[]): Conversion[] {
  if (converted.length === 1 && converted[0]!.value !== undefined) return converted;
  const present = converted.filter((each) => each.value !== undefined || each.failure);
  const allowsMismatch = fallback !== undefined || (isGlobal && (isOptional || !present.every(isPatternMismatch)));
  if (allowsMismatch) return present.filter((each) => !isPatternMismatch(each));
  return isGlobal ? present.slice(0, 1) : present;
}

function withoutRepeats(present: Conversion[]): Conversion[] {
  const seen = new Set<string>();
  return present.filter(({ value, failure: problem }) => problem || seen.size < seen.add(identityOf(value!)).size);
}

function failuresOf(field: ValuePlan, present: Conversion[]): FieldProblem[] {
  const [first] = present;
  if (!first || (present.length === 1 && !first.failure && !field.many)) return [];
  const malformed = present.flatMap((each) => each.failure ?? []);
  if (field.many) return malformed.concat(countFailure(field, field.many, present) ?? []);
  const other = present.find(({ value }) => !isSameValue(value, first.value));
  if (!other || present.some(({ value }) => value === undefined)) return malformed.slice(0, 1);
  // Equal texts may be different amounts, because of the currency beside each. Show the values in that case.
  const describe = ({ text, value }: Conversion): string =>
    first.text === other.text ? JSON.stringify(value) : quote(text, 40);
  const data = {
    matches: present.length,
    first: describe(first),
    other: describe(other),
    isNextLink: field.rule === 'next',
  };
  return [fieldProblem('ambiguous-field', data, other.range)];
}
