// Adding a field: the list that it joins, and its type and options, which come from a loose reading of the fixtures.
import type { Field } from '../../core/contract/field-schema';
import {
  allFields,
  type FieldPlan,
  type ListPlan,
  listsAmong,
  parentOfField,
  readsJson,
  valuesOf,
} from '../../core/contract/plan';
import type { YamlMapping, YamlValue } from '../../core/contract/yaml-text';
import { extractFields } from '../../core/fields/fields';
import { innerTraces, type RecordsTrace, type RecordTrace, type Trace, type ValueTrace } from '../../core/fields/trace';
import { type Element, rangeOf } from '../../core/parse/tree';
import { holds } from '../../core/range';
import { Refusal } from '../../core/errors';
import type { PageText } from '../../core/text/page-text';
import { lineageOf } from '../elements';
import { isAddressAttribute, typeKeys } from '../infer/value-type';
import { allTraces } from '../pages';
import { type Change, type TrialContext, goodFixturesOf, removing, setting } from './trial';

/** For each page, the page first, one field's trace in each record. */
export type TracesByPage = ValueTrace[][];

export interface EnclosingList {
  plan: ListPlan;
  list: RecordsTrace;
  record: RecordTrace;
}

/** So many different values show that the next will be of their type too, whatever that is. */
const MANY_VALUES = 12;

/** A form that cannot fail for having no value or several, so that it shows what there is. */
export function loosened(field: Field): Field {
  return { ...field, many: true, optional: true };
}

/** Gives the traces of each value among `fields`, by its name. */
export function readDrafts(context: TrialContext, fields: FieldPlan[]): (name: string) => TracesByPage {
  const { contract, page } = context;
  const config = { ...contract.config, empty: [], fields };
  const pages = [page, ...goodFixturesOf(context)].map(({ analysis, given }) => {
    const trace: Trace[] = [];
    try {
      if (analysis.page)
        extractFields(
          analysis.page,
          config,
          { now: given.now, encoding: analysis.page.document.encoding, hasReplacements: false },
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

/** `fields` as the only ones of `list`, and that as the only one of its parents. */
export function nestedIn(context: TrialContext, list: ListPlan | undefined, fields: FieldPlan[]): FieldPlan[] {
  if (!list) return fields;
  const own = fields.map((field) => ({ ...field, parent: list.rule }));
  const parent = parentOfField(context.contract.config.fields, list);
  return nestedIn(context, parent, [{ ...list, key: [], order: undefined, fields: own }]);
}

export function valueTracesIn(traces: readonly Trace[]): ValueTrace[] {
  return allTraces(traces).filter((trace) => trace.kind === 'value');
}

export function textsOfTraces(traces: readonly ValueTrace[]): string[] {
  return traces.flatMap(({ items }) => items.map(({ value, text }) => (typeof value === 'string' ? value : text)));
}

/** The different texts of a field's traces. A dash among numbers is a blank, as is a link that leads nowhere. */
export function textsToType(field: Field, traces: readonly ValueTrace[]): { filled: string[]; blanks: string[] } {
  const texts = [...new Set(textsOfTraces(traces))];
  const blank = isAddressAttribute(field.attr) ? /^(?:#!?|javascript:.{0,20})$/i : /^(?:[-–—?]|n\/a|tb[ad])$/i;
  return { filled: texts.filter((text) => !blank.test(text)), blanks: texts.filter((text) => blank.test(text)) };
}

/** The strictest form of `field` that its traces are evidence for. `chosen` are the keys of a type that the user wants. */
export function tightened(
  page: PageText,
  field: Field,
  tracesByPage: TracesByPage,
  hint: string,
  chosen?: Field,
): Field {
  const traces = tracesByPage.flat();
  const { filled, blanks } = textsToType(field, traces);
  const fitted = typeKeys(page, field, filled, hint);
  // A few bare numbers among records may be followed by "1/2", and pounds by ounces. A currency or a header says more.
  const isBare =
    /integer|number/.test(fitted.type ?? '') &&
    field.column === undefined &&
    filled.every((text) => /^[\d.,]+$/.test(text));
  const isGuess =
    (isBare || fitted.unit !== undefined) && traces.length > tracesByPage.length && filled.length < MANY_VALUES;
  const keys = chosen ?? (isGuess ? {} : fitted);
  const map =
    keys.type && !keys.pattern && blanks[0] ? Object.fromEntries(blanks.map((text) => [text, null])) : undefined;
  const many = traces.some((trace) => new Set(textsOfTraces([trace])).size > 1);
  const optional = map !== undefined || traces.some(({ items }) => items.length === 0);
  return { ...field, map, ...((map || !blanks[0]) && keys), many: many || undefined, optional: optional || undefined };
}

/** The contract's own `empty` belongs to its only list, so a second list moves it there, and may need it too. */
export function waysToAddList({ contract }: TrialContext, name: string, list: YamlValue): Change[][] {
  const { fields, empty } = contract.config;
  const first = empty.length > 0 ? listsAmong(fields)[0] : undefined;
  if (!first) return [[setting(['fields', name], list)]];
  const moves: Change[] = [
    setting([...first.path, 'empty'], [...valuesOf(first.empty), ...empty]),
    removing(['empty']),
  ];
  const { fields: inner, ...keys } = list as YamlMapping;
  return [list, { ...keys, empty, fields: inner }].map((each) => [...moves, setting(['fields', name], each)]);
}

/** The innermost list with a record that holds the element. */
export function enclosingList({ contract, page }: TrialContext, element: Element): EnclosingList | undefined {
  // What was streamed into a record is written outside it, but one of its ancestors is not.
  const ranges = (page.analysis.page?.document.isRearranged ? lineageOf(element) : [element]).map(rangeOf);
  const search = (fields: FieldPlan[], traces: readonly Trace[]): EnclosingList | undefined => {
    for (const list of traces) {
      const inGroup = list.kind === 'group' && search(fields, innerTraces(list));
      if (inGroup) return inGroup;
      const plan = listsAmong(allFields(fields)).find(({ rule }) => rule === list.rule);
      if (list.kind !== 'list' || !plan || readsJson(plan.source)) continue;
      const record = list.records.findLast((each) => ranges.some((range) => holds(each.range, range)));
      if (record) return search(plan.fields, record.fields) ?? { plan, list, record };
    }
    return undefined;
  };
  return search(contract.config.fields, page.analysis.trace ?? []);
}
