// Helpers for adding a field: they find the list that it belongs to, and infer its type and options from the fixtures.
import type { Field } from '../../core/contract/field-schema';
import {
  allFields,
  type FieldPlan,
  type ListPlan,
  listsAmong,
  parentListOf,
  readsJson,
  valuesOf,
} from '../../core/contract/plan';
import type { YamlMapping, YamlValue } from '../../core/contract/yaml-text';
import { extractFields } from '../../core/fields/fields';
import { innerTraces, type RecordsTrace, type RecordTrace, type Trace, type ValueTrace } from '../../core/fields/trace';
import { type Element, rangeOf } from '../../core/parse/tree';
import { containsRange } from '../../core/range';
import { Refusal } from '../../core/errors';
import type { PageText } from '../../core/text/page-text';
import { lineageOf } from '../elements';
import { isUrlAttribute, inferTypeKeys } from '../infer/value-type';
import { allTraces } from '../pages';
import { type Change, type TrialContext, goodFixturesOf, removeAt, setAt } from './trial';

/**
 * One field's traces, indexed by page and then by record. The first page is the current page, and the others are
 * fixtures.
 */
export type TracesByPage = ValueTrace[][];

export interface EnclosingList {
  plan: ListPlan;
  list: RecordsTrace;
  record: RecordTrace;
}

/** This many distinct values of one type are enough evidence that future values will have that type too. */
const MANY_VALUES = 12;

/** Returns a version of the field that accepts any number of values, so that extracting it shows what is there. */
export function loosenField(field: Field): Field {
  return { ...field, many: true, optional: true };
}

/**
 * Extracts `fields` from the page and the passing fixtures. Returns a function that looks up a value's traces by name.
 */
export function extractDrafts(context: TrialContext, fields: FieldPlan[]): (name: string) => TracesByPage {
  const { contract, page } = context;
  const config = { ...contract.config, empty: [], fields };
  const pages = [page, ...goodFixturesOf(context)].map(({ analysis, checkContext }) => {
    const trace: Trace[] = [];
    try {
      if (analysis.page)
        extractFields(
          analysis.page,
          config,
          { now: checkContext.now, encoding: analysis.page.document.encoding, hasReplacements: false },
          [],
          trace,
        );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    return valueTracesIn(trace);
  });
  return (name) => pages.map((values) => values.filter((value) => value.name === name));
}

/** Wraps `fields` in a copy of `list` and of its parents, without any of their other fields. */
export function nestInList(context: TrialContext, list: ListPlan | undefined, fields: FieldPlan[]): FieldPlan[] {
  if (!list) return fields;
  const own = fields.map((field) => ({ ...field, parent: list.rule }));
  const parent = parentListOf(context.contract.config.fields, list);
  return nestInList(context, parent, [{ ...list, key: [], order: undefined, fields: own }]);
}

export function valueTracesIn(traces: readonly Trace[]): ValueTrace[] {
  return allTraces(traces).filter((trace) => trace.kind === 'value');
}

export function textsOfTraces(traces: readonly ValueTrace[]): string[] {
  return traces.flatMap(({ items }) => items.map(({ value, text }) => (typeof value === 'string' ? value : text)));
}

/** Splits a field's distinct texts into real values and blanks, such as a dash, "n/a" or a link to `#`. */
export function splitOffBlanks(field: Field, traces: readonly ValueTrace[]): { filled: string[]; blanks: string[] } {
  const texts = [...new Set(textsOfTraces(traces))];
  const blank = isUrlAttribute(field.attr) ? /^(?:#!?|javascript:.{0,20})$/i : /^(?:[-–—?]|n\/a|tb[ad])$/i;
  return { filled: texts.filter((text) => !blank.test(text)), blanks: texts.filter((text) => blank.test(text)) };
}

/**
 * Returns the strictest version of `field` that its traces support. `chosenKeys` has the keys of a type that the user
 * chose.
 */
export function tightenField(
  page: PageText,
  field: Field,
  tracesByPage: TracesByPage,
  hint: string,
  chosenKeys?: Field,
): Field {
  const traces = tracesByPage.flat();
  const { filled, blanks } = splitOffBlanks(field, traces);
  const inferredKeys = inferTypeKeys(page, field, filled, hint);
  // A few records are weak evidence: bare numbers may be followed by "1/2", and pounds by ounces. A currency or a
  // column header is stronger.
  const isBareNumber =
    /integer|number/.test(inferredKeys.type ?? '') &&
    field.column === undefined &&
    filled.every((text) => /^[\d.,]+$/.test(text));
  const isGuess =
    (isBareNumber || inferredKeys.unit !== undefined) &&
    traces.length > tracesByPage.length &&
    filled.length < MANY_VALUES;
  const keys = chosenKeys ?? (isGuess ? {} : inferredKeys);
  const map =
    keys.type && !keys.pattern && blanks[0] ? Object.fromEntries(blanks.map((text) => [text, null])) : undefined;
  const many = traces.some((trace) => new Set(textsOfTraces([trace])).size > 1);
  const optional = map !== undefined || traces.some(({ items }) => items.length === 0);
  return { ...field, map, ...((map || !blanks[0]) && keys), many: many || undefined, optional: optional || undefined };
}

/**
 * Returns alternative changes that add a list. A top-level `empty` applies to the contract's only list, so adding a
 * second list moves it into the first. The second alternative copies it to the new list too.
 */
export function waysToAddList({ contract }: TrialContext, name: string, list: YamlValue): Change[][] {
  const { fields, empty } = contract.config;
  const first = empty.length > 0 ? listsAmong(fields)[0] : undefined;
  if (!first) return [[setAt(['fields', name], list)]];
  const moves: Change[] = [setAt([...first.path, 'empty'], [...valuesOf(first.empty), ...empty]), removeAt(['empty'])];
  const { fields: inner, ...keys } = list as YamlMapping;
  return [list, { ...keys, empty, fields: inner }].map((each) => [...moves, setAt(['fields', name], each)]);
}

/** Returns the innermost list that has a record containing the element. */
export function enclosingList({ contract, page }: TrialContext, element: Element): EnclosingList | undefined {
  // Streamed content is outside its record in the source, but one of its ancestors is inside.
  const ranges = (page.analysis.page?.document.isRearranged ? lineageOf(element) : [element]).map(rangeOf);
  const search = (fields: FieldPlan[], traces: readonly Trace[]): EnclosingList | undefined => {
    for (const list of traces) {
      const inGroup = list.kind === 'group' && search(fields, innerTraces(list));
      if (inGroup) return inGroup;
      const plan = listsAmong(allFields(fields)).find(({ rule }) => rule === list.rule);
      if (list.kind !== 'list' || !plan || readsJson(plan.source)) continue;
      const record = list.records.findLast((each) => ranges.some((range) => containsRange(each.range, range)));
      if (record) return search(plan.fields, record.fields) ?? { plan, list, record };
    }
    return undefined;
  };
  return search(contract.config.fields, page.analysis.trace ?? []);
}
