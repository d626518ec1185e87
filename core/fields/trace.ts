// Where each value came from, and why one is not there. Plain data, kept after a failure too.
import type { Range } from '../range';
import type { Fields, FieldValue } from '../result';

export type Trace = ValueTrace | ListTrace;

interface FieldTrace {
  name: string;
  /** The field's place in the contract: `fields.releases.fields.date`. */
  rule: string;
  /** The field's place in the result: `releases[2].date`. */
  path: string;
  /** Why the field is `missing` or `failed`. */
  message?: string;
  /** Where that failure sits in the page. */
  range?: Range;
}

export interface TraceItem {
  /** Null if the text could not be read. */
  value: FieldValue;
  /** As found, before `pattern`, `map` and `type`. */
  text: string;
  range: Range;
}

export interface ValueTrace extends FieldTrace {
  kind: 'value';
  /** `absent` is an optional field without a value. */
  state: 'ok' | 'absent' | 'missing' | 'failed';
  many: boolean;
  items: TraceItem[];
}

export interface RecordTrace {
  range: Range;
  fields: Trace[];
}

export interface ListTrace extends FieldTrace {
  kind: 'list';
  /** `empty` is confirmed by an `empty` rule. `failed` is about the list itself; its records' fields have their own. */
  state: 'ok' | 'empty' | 'absent' | 'missing' | 'failed';
  /** The names of a record's fields. */
  columns: string[];
  records: RecordTrace[];
}

/** The fields as a result has them. A single value that failed is null. */
export function fieldsOf(traces: readonly Trace[]): Fields {
  return Object.fromEntries(traces.map((trace) => [trace.name, valueOf(trace)]));
}

function valueOf(trace: Trace): FieldValue {
  if (trace.kind === 'list') return trace.records.map(({ fields }) => fieldsOf(fields));
  if (trace.many) return trace.items.map(({ value }) => value);
  return trace.state === 'ok' ? trace.items[0]!.value : null;
}
