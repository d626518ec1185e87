// A trace records where a value came from, or why the value is missing. Traces are plain data, and are kept after a
// failure too.
import type { Range } from '../range';
import type { Fields, FieldValue } from '../result';
import type { Value } from '../types/reading';

/** The trace of an `either` field is the trace of the definition that was used. */
export type Trace = ValueTrace | RecordsTrace;

interface FieldTrace {
  name: string;
  /** The field's path in the contract: `fields.releases.fields.date`. */
  rule: string;
  /** The field's path in the result: `releases[2].date`. */
  path: string;
  /** True if the page has something for the field, even if it could not be parsed. */
  isFound: boolean;
  /** Why the field is `missing` or `failed`. */
  message?: string;
  /** Like `message`, but without the field's path and the contract's custom `message`. */
  problem?: string;
  /** The range of the failure in the page. */
  range?: Range;
  /** Set if `compute` produced the value, or the JSON that the records were read from. */
  computed?: ComputeTrace;
  /** True if the field is computed after the run has read all pages, and so has no value on this page. */
  isDeferred?: boolean;
}

export interface ComputeTrace {
  /** Every value that the expression read. */
  inputs: Input[];
  parts: Trace[];
  /** The result before steps and type. Undefined if the expression failed or was not run. */
  result?: FieldValue;
}

export interface Input {
  /** The name as written in the expression: `price`, `top.currency`. */
  name: string;
  value: FieldValue;
  /** Undefined for a variable. */
  trace?: Trace;
}

/** The text after one step. `key` is the step's key in the field: `replace[1]`. */
export interface StepTrace {
  key: string;
  text: string | null;
}

export interface TraceItem {
  /** Null if the text could not be read. */
  value: Value | null;
  /** The text as it was found, before the steps and `type`. */
  text: string;
  /** The steps that succeeded. */
  steps: readonly StepTrace[];
  /** For a constant, this is the start of the record. For a template, it is the range of the first part. */
  range: Range;
  /** For a number: the currency sign or unit that was found beside it, such as `$` or `GB`. */
  unit?: string;
  /** What is wrong with this particular item. */
  problem?: string;
}

export interface ValueTrace extends FieldTrace {
  kind: 'value';
  /** `absent` is an optional field without a value. */
  state: 'ok' | 'absent' | 'missing' | 'failed';
  many: boolean;
  items: TraceItem[];
  /** The `default`, which is the result of an `absent` field. */
  fallback?: FieldValue;
  /**
   * Set if the value has no single range in the page. Lists a template's parts, and is empty for a constant or
   * `compute`.
   */
  parts?: ValueTrace[];
}

export interface RecordTrace {
  range: Range;
  fields: Trace[];
}

/** A group has at most one record. */
export interface RecordsTrace extends FieldTrace {
  kind: 'list' | 'group';
  /**
   * `empty` means that the page confirms there are no records. `failed` refers to the list itself: each field of a
   * record has its own state.
   */
  state: 'ok' | 'empty' | 'absent' | 'missing' | 'failed';
  /** The names of a record's fields. */
  columns: string[];
  records: RecordTrace[];
  /** For a list: the number of records before `where` is applied. */
  unfiltered?: number;
  /** The number of records that `unique` dropped. */
  repeats?: number;
}

/** Converts traces to the fields of a result. A single value that failed is null. */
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
  // Return a copy, because the caller may mutate the result.
  if (trace.fallback !== undefined) return trace.fallback && structuredClone(trace.fallback);
  if (trace.many) return trace.items.map(({ value }) => value);
  return trace.state === 'ok' ? trace.items[0]!.value : null;
}

/** Returns a trace's direct children: the fields of its records, or its parts. */
export function innerTraces(trace: Trace): Trace[] {
  const inner = trace.kind === 'value' ? (trace.parts ?? []) : trace.records.flatMap(({ fields }) => fields);
  return trace.computed?.parts[0] ? [...trace.computed.parts, ...inner] : inner;
}

/** Returns the trace itself if it failed, or else the first failed trace inside it. */
export function failureIn(trace: Trace): Trace | undefined {
  if (trace.message !== undefined) return trace;
  for (const inner of innerTraces(trace)) {
    const failed = failureIn(inner);
    if (failed) return failed;
  }
  return undefined;
}

/** Returns the page texts that a field reads directly or through its parts. */
export function sourceItemsOf(trace: Trace): TraceItem[] {
  if (trace.computed) return trace.computed.parts.flatMap(sourceItemsOf);
  return trace.kind === 'value' && !trace.parts ? trace.items : innerTraces(trace).flatMap(sourceItemsOf);
}

/** Like `sourceItemsOf`, but also follows the other fields that the field is computed from. */
export function inputSourceItemsOf(trace: Trace): TraceItem[] {
  const items: TraceItem[] = [];
  const seen = new Set([trace]);
  for (const each of seen) {
    if (each.kind === 'value' && !each.parts && !each.computed) for (const item of each.items) items.push(item);
    for (const inner of each.computed?.inputs.flatMap((input) => input.trace ?? []) ?? innerTraces(each))
      seen.add(inner);
  }
  return items;
}

/** Returns the lists that are not inside another list's record. */
export function topListsIn(traces: readonly Trace[]): RecordsTrace[] {
  return traces.flatMap((trace) => {
    if (trace.kind === 'value' || trace.isDeferred) return [];
    return trace.kind === 'list' ? trace : topListsIn(trace.records[0]?.fields ?? []);
  });
}
