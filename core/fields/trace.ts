// Where each value came from, and why one is not there. Plain data, kept after a failure too.
import type { Range } from '../range';
import type { Fields, FieldValue } from '../result';
import type { Value } from '../types/reading';

/** That of a choice is that of the definition which was used. */
export type Trace = ValueTrace | RecordsTrace;

interface FieldTrace {
  name: string;
  /** The field's place in the contract: `fields.releases.fields.date`. */
  rule: string;
  /** The field's place in the result: `releases[2].date`. */
  path: string;
  /** The page has something for it, readable or not. */
  isFound: boolean;
  /** Why the field is `missing` or `failed`. */
  message?: string;
  /** The same, without the field's path and its own `message`. */
  problem?: string;
  /** Where that failure sits in the page. */
  range?: Range;
  /** Set if `compute` gave the value, or the JSON that the records were read from. */
  computed?: ComputeTrace;
  /** It is computed once the run is whole, and has no value on this page. */
  isDeferred?: boolean;
}

export interface ComputeTrace {
  /** All that the expression read. */
  inputs: Input[];
  parts: Trace[];
  /** Before steps and type. None if the expression failed, or was not run. */
  result?: FieldValue;
}

export interface Input {
  /** As the expression calls it: `price`, `top.currency`. */
  name: string;
  value: FieldValue;
  /** A variable has none. */
  trace?: Trace;
}

/** A text as a step left it. `key` is the step's key in the field: `replace[1]`. */
export interface StepTrace {
  key: string;
  text: string | null;
}

export interface TraceItem {
  /** Null if the text could not be read. */
  value: Value | null;
  /** As found, before the steps and `type`. */
  text: string;
  /** The steps that it got through. */
  steps: readonly StepTrace[];
  /** For a constant, that of its record's start. For a template, that of its first part. */
  range: Range;
  /** For a number: the currency sign or unit that it was read beside, such as `$` or `GB`. */
  unit?: string;
  /** What is wrong with this one, among several. */
  problem?: string;
}

export interface ValueTrace extends FieldTrace {
  kind: 'value';
  /** `absent` is an optional field without a value. */
  state: 'ok' | 'absent' | 'missing' | 'failed';
  many: boolean;
  items: TraceItem[];
  /** The `default` that an `absent` field gives. */
  fallback?: FieldValue;
  /** Set if the value is not written in one place of the page: a template's parts, and none for a constant or `compute`. */
  parts?: ValueTrace[];
}

export interface RecordTrace {
  range: Range;
  fields: Trace[];
}

/** A group has at most one record. */
export interface RecordsTrace extends FieldTrace {
  kind: 'list' | 'group';
  /** `empty` is confirmed by an `empty` rule. `failed` is about the list itself; its records' fields have their own. */
  state: 'ok' | 'empty' | 'absent' | 'missing' | 'failed';
  /** The names of a record's fields. */
  columns: string[];
  records: RecordTrace[];
  /** For a list: how many records it has before `where`. */
  unfiltered?: number;
  /** How many of them `unique` has dropped. */
  repeats?: number;
}

/** The fields as a result has them. A single value that failed is null. */
export function fieldsOf(traces: readonly Trace[]): Fields {
  const fields: Fields = {};
  for (const trace of traces) fields[trace.name] = resultOf(trace);
  return fields;
}

export function resultOf(trace: Trace): FieldValue {
  if (trace.kind !== 'value') {
    const records = trace.records.map(({ fields }) => fieldsOf(fields));
    return trace.kind === 'list' ? records : (records[0] ?? null);
  }
  // A copy, as the caller may change the result.
  if (trace.fallback !== undefined) return trace.fallback && structuredClone(trace.fallback);
  if (trace.many) return trace.items.map(({ value }) => value);
  return trace.state === 'ok' ? trace.items[0]!.value : null;
}

/** The traces right inside one: its records' fields, or its parts. */
export function innerTraces(trace: Trace): Trace[] {
  const inner = trace.kind === 'value' ? (trace.parts ?? []) : trace.records.flatMap(({ fields }) => fields);
  return trace.computed?.parts[0] ? [...trace.computed.parts, ...inner] : inner;
}

/** The first failure in a trace, its own or one inside it. */
export function failureIn(trace: Trace): Trace | undefined {
  if (trace.message !== undefined) return trace;
  for (const inner of innerTraces(trace)) {
    const failed = failureIn(inner);
    if (failed) return failed;
  }
  return undefined;
}

/** The texts in the page that a field reads itself, or through its parts. */
export function sourcesOf(trace: Trace): TraceItem[] {
  if (trace.computed) return trace.computed.parts.flatMap(sourcesOf);
  return trace.kind === 'value' && !trace.parts ? trace.items : innerTraces(trace).flatMap(sourcesOf);
}

/** The texts in the page that a field comes from, also by way of the other fields that it is computed from. */
export function inputSourcesOf(trace: Trace): TraceItem[] {
  const items: TraceItem[] = [];
  const seen = new Set([trace]);
  for (const each of seen) {
    if (each.kind === 'value' && !each.parts && !each.computed) for (const item of each.items) items.push(item);
    for (const inner of each.computed?.inputs.flatMap((input) => input.trace ?? []) ?? innerTraces(each))
      seen.add(inner);
  }
  return items;
}

/** The page's lists that lie in no record. */
export function topListsIn(traces: readonly Trace[]): RecordsTrace[] {
  return traces.flatMap((trace) => {
    if (trace.kind === 'value' || trace.isDeferred) return [];
    return trace.kind === 'list' ? trace : topListsIn(trace.records[0]?.fields ?? []);
  });
}
