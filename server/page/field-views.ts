import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Trace, TraceItem } from '../../core/fields/trace';
import type { FieldValue } from '../../core/result';
import { rangeIn } from '../diagnostic';
import type { FieldView } from '../protocol';

const MAX_RECORDS = 500;

/** A value as the user sees it: what came out, or else what could not be read. */
export function shownValue({ value, text }: TraceItem): string {
  return value === null ? text : shownResult(value);
}

export function shownResult(value: FieldValue): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function fieldViews(traces: readonly Trace[], text: TextDocument): FieldView[] {
  return traces.map((trace) => {
    const { name, state, message } = trace;
    const view = { name, state, message, range: trace.range && rangeIn(text, trace.range) };
    if (trace.kind === 'value') {
      const items = trace.items.slice(0, MAX_RECORDS);
      const values = items.map((item) => ({ text: shownValue(item), range: rangeIn(text, item.range) }));
      if (trace.fallback !== undefined) return { ...view, values: [{ text: shownResult(trace.fallback) }] };
      return trace.parts?.[0] ? { ...view, values, parts: fieldViews(trace.parts, text) } : { ...view, values };
    }
    if (trace.kind === 'group') {
      return { ...view, values: [], group: trace.records[0] && fieldViews(trace.records[0].fields, text) };
    }
    const records = trace.records
      .slice(0, MAX_RECORDS)
      .map(({ range, fields }) => ({ range: rangeIn(text, range), fields: fieldViews(fields, text) }));
    return { ...view, values: [], list: { columns: trace.columns, records, total: trace.records.length } };
  });
}
