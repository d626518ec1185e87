import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Outcome } from '../../assist/edits/outcome';
import { definitionsOf, fieldAt, type FieldPlan } from '../../core/contract/plan';
import type { Trace, TraceItem } from '../../core/fields/trace';
import { errorsOf, type FieldValue, type Finding } from '../../core/result';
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

export function fieldViews({ result, trace = [] }: Outcome, plans: FieldPlan[], text: TextDocument): FieldView[] {
  const blamed = blamedByLists(errorsOf(result), plans);
  const valueOf = (rule: string, item: TraceItem): FieldView['values'][number] => ({
    text: shownValue(item),
    range: rangeIn(text, item.range),
    problem: item.problem ?? blamed.get(`${rule} ${item.range.start}`),
  });
  const viewOf = (field: Trace): FieldView => {
    const { name, state, message, rule } = field;
    const view = { name, state, message, range: field.range && rangeIn(text, field.range) };
    if (field.kind === 'value') {
      if (field.fallback !== undefined) return { ...view, values: [{ text: shownResult(field.fallback) }] };
      const values = field.items.slice(0, MAX_RECORDS).map((item) => valueOf(rule, item));
      return field.parts?.[0] ? { ...view, values, parts: field.parts.map(viewOf) } : { ...view, values };
    }
    if (field.kind === 'group') return { ...view, values: [], group: field.records[0]?.fields.map(viewOf) };
    const records = field.records
      .slice(0, MAX_RECORDS)
      .map(({ range, fields }) => ({ range: rangeIn(text, range), fields: fields.map(viewOf) }));
    return { ...view, values: [], list: { columns: field.columns, records, total: field.records.length } };
  };
  return trace.map(viewOf);
}

/** A list's `key` and `order` fail at values that are right in themselves. The messages, by each value's rule and start. */
function blamedByLists(errors: readonly Finding[], plans: FieldPlan[]): Map<string, string> {
  const blamed = new Map<string, string>();
  for (const { code, rule, range, message } of errors) {
    const list = code === 'duplicate-key' || code === 'wrong-order' ? fieldAt(plans, rule!) : undefined;
    if (list?.kind !== 'list') continue;
    const name = code === 'wrong-order' ? list.order?.by : list.key[0];
    for (const definition of list.fields.filter((field) => field.name === name).flatMap(definitionsOf))
      blamed.set(`${definition.rule} ${range?.start}`, message);
  }
  return blamed;
}
