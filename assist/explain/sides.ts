// Runs field definitions on the two sides of a comparison: the passing page and the new page.
import { isDeepStrictEqual } from 'node:util';
import { keysWithRole } from '../../core/contract/field-keys';
import type { Field } from '../../core/contract/field-schema';
import { listKindOf } from '../../core/contract/field-tree';
import type { Scope } from '../../core/fields/scope';
import { resultOf, type Trace, type TraceItem } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import type { FieldValue, Finding } from '../../core/result';
import { combinedDefinitions, withoutTopReferences } from '../edits/fields';
import { type FieldPlace, lettersOf, type PageIndex } from '../infer/page-index';

/** The context in which a field is read on one of the two pages. */
export interface Side {
  index: PageIndex;
  /** The page, or the records that contain the field. For a long list this is a sample, and `all` has every record. */
  scopes: readonly Scope[];
  all?: readonly Scope[];
  place: FieldPlace;
}

/** The context of a field on the passing page (`old`) and on the new page (`now`). */
export interface FieldComparison {
  old: Side;
  now: Side;
  /** The field's values in a baseline, one entry for each record. */
  baselineValues: readonly FieldValue[];
  /** Definitions that produce the field's old values on the new page. */
  hints: readonly Field[];
  /** True if the enclosing records are not those that the unchanged contract finds. */
  isInNewRecords?: boolean;
  /** The values that sibling fields already read, as keys from `lettersKeyOf`. */
  taken?: readonly string[];
  onTick: () => void;
}

const SOURCE_KEYS = keysWithRole('place', 'source', 'records');
/**
 * The sample size for a long list: this many records from the start, and up to as many from the rest. A repair is still
 * verified on all records.
 */
export const MAX_RECORDS = 100;

/** True if a finding proves that a rule does not fit the page. A doubt or an outdated date does not prove that. */
export function isFatal(found: Finding): boolean {
  return found.severity === 'error' && found.code !== 'value-too-old' && !isDoubt(found);
}

/**
 * Runs a definition on one side. Returns undefined if the definition does not apply to the scope's format, or fails.
 */
export function tracesOn({ index, scopes, place }: Side, field: Field): Trace[] | undefined {
  const [scope] = scopes;
  const readsMarkup =
    (field.select ?? field.label ?? field.attr ?? field.each ?? field.table ?? field.sections) !== undefined;
  const isMember = field.json !== undefined && field.select === undefined && field.attr === undefined;
  const fitsFormat = scope?.json ? !readsMarkup : !isMember || scope?.own[0]?.name === 'script';
  const applies = field.column === undefined ? fitsFormat : scope?.row;
  const reading = applies ? index.read(withoutTopReferences(field), place, scopes) : undefined;
  return reading?.findings.every((found) => !isFatal(found)) ? reading.traces : undefined;
}

export function traceItemsIn(traces: readonly Trace[]): TraceItem[] {
  return traces.flatMap((trace) => (trace.kind === 'value' ? trace.items : []));
}

export function itemsOn(side: Side, field: Field): TraceItem[] {
  return traceItemsIn(tracesOn(side, field) ?? []);
}

export function isRequired(field: Field): boolean {
  return !field.optional && field.default === undefined;
}

export function lettersKeyOf(texts: readonly string[]): string {
  return texts.map(lettersOf).join(' ');
}

/** Returns only the keys of a list that locate its records. */
export function recordSourceOf(field: Field): Field {
  return Object.fromEntries(SOURCE_KEYS.flatMap((key) => (field[key] === undefined ? [] : [[key, field[key]]])));
}

/**
 * Returns a side whose scopes are the source's records. If `list` has a `where` that can be evaluated, it filters the
 * records.
 */
export function recordsSideOf(side: Side, source: Field, list?: Field): Side {
  const found = side.index.recordsOf(source, side.place, side.scopes)?.records.flat() ?? [];
  const isTested = (name: string): boolean => typeof list?.where === 'string' || name in (list?.where ?? {});
  const fields = Object.fromEntries(Object.entries(list?.fields ?? {}).filter(([name]) => isTested(name)));
  const traces = list?.where && tracesOn(side, { ...source, where: list.where, fields });
  const records = traces && traces.flatMap((trace) => (trace.kind === 'list' ? trace.records : []));
  const kept = records && new Set(records.map(({ range }) => range.start));
  const all = kept ? found.filter(({ range }) => kept.has(range.start)) : found;
  const stride = Math.ceil(all.length / MAX_RECORDS);
  const scopes = all.filter((_, at) => at < MAX_RECORDS || at % stride === 0);
  return { ...side, scopes, all, place: { ...side.place, parent: source } };
}

/** Returns a definition's result in each scope, or undefined if it fails. For a long list, only a sample is read. */
export function resultsOn(side: Side, field: Field): FieldValue[] | undefined {
  const lists = (field.either ?? [field]).flatMap((each) => (typeof each !== 'string' && listKindOf(each) ? each : []));
  const [first] = lists
    .map((list) => ({ list, records: recordsSideOf(side, recordSourceOf(list), list) }))
    .filter(({ records }) => records.scopes[0]);
  if (!first || first.records.scopes.length === first.records.all!.length) return tracesOn(side, field)?.map(resultOf);
  const records = tracesOn(first.records, { fields: first.list.fields })?.map(resultOf);
  return records && [records];
}

/** Returns the simplest definition that produces the result of `old` on the old page and of `now` on the new page. */
export function definitionForBothPages(
  old: Field,
  now: Field,
  sides: FieldComparison,
  forms = combinedDefinitions(old, now, sides.now.index.extraction.config.strict),
): Field | undefined {
  const [before, after] = [resultsOn(sides.old, old), resultsOn(sides.now, now)];
  const gives = (side: Side, form: Field, results: unknown): boolean =>
    isDeepStrictEqual(resultsOn(side, form), results);
  return forms.find((form) => gives(sides.old, form, before) && gives(sides.now, form, after));
}
