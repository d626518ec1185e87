// Checks the rules that apply to a list's records as a whole: `key`, `order`, `min` and `max`.
import type { Count, FieldPlan, ListPlan } from '../contract/plan';
import type { Range } from '../range';
import type { FieldValue } from '../result';
import type { Value, ValueType } from '../types/reading';
import { compareValues } from '../types/types';
import { quote } from '../wording';
import { type FieldProblem, fieldProblem } from './lookup';
import { type RecordTrace, resultOf, type ValueTrace } from './trace';

export function valueTraceOf({ fields }: RecordTrace, name: string): ValueTrace {
  return fields.find((trace) => trace.name === name) as ValueTrace;
}

/** Returns a key that is equal for two records, or two values, that `unique` treats as duplicates. */
export function identityOf(value: FieldValue | Value): string {
  return JSON.stringify(value);
}

/**
 * Returns a record's key, with its text for messages and its range. Returns undefined if a key field failed, because
 * that field has its own finding.
 */
export function keyOf(
  { key }: ListPlan,
  record: RecordTrace,
): { identity: string; shown: () => string; range: Range } | undefined {
  const cells = key.map((name) => valueTraceOf(record, name));
  if (cells.some(({ message }) => message !== undefined)) return undefined;
  const values = cells.map(resultOf);
  return {
    identity: JSON.stringify(values),
    shown: () =>
      values.map((value) => (typeof value === 'string' ? quote(value) : JSON.stringify(value))).join(' and '),
    range: cells[0]?.items[0]?.range ?? record.range,
  };
}

export function duplicateKeyFailures(list: ListPlan, records: readonly RecordTrace[]): FieldProblem[] {
  const { key: names, rule } = list;
  if (names.length === 0) return [];
  const firstIndexes = new Map<string, number>();
  const failures: FieldProblem[] = [];
  records.forEach((record, index) => {
    const key = keyOf(list, record);
    if (!key) return;
    const first = firstIndexes.get(key.identity);
    if (first === undefined) return void firstIndexes.set(key.identity, index);
    failures.push(
      fieldProblem('duplicate-key', { names, value: key.shown(), places: [first, index] }, key.range, `${rule}.key`),
    );
  });
  return failures;
}

/** Equal neighbours are in order, and records without the value are ignored. */
export function orderFailures(
  { order, rule }: ListPlan,
  records: readonly RecordTrace[],
  isAcrossPages = false,
): FieldProblem[] {
  if (!order) return [];
  const cells = records.map((record) => valueTraceOf(record, order.by)).filter(({ state }) => state === 'ok');
  const sign = order.direction === 'ascending' ? 1 : -1;
  const failures: FieldProblem[] = [];
  for (let index = 1; index < cells.length; index++) {
    const { path, items } = cells[index]!;
    const item = items[0]!;
    const previous = cells[index - 1]!.items[0]!;
    const isInOrder = (type: ValueType): boolean => sign * compareValues(previous.value!, item.value!, type) <= 0;
    if (isInOrder(order.type)) continue;
    const needsSuffix = order.type.name === 'version' && isInOrder({ name: 'version', suffix: 'later' });
    const { by, direction } = order;
    const data = { by, direction, path, text: item.text, previous: previous.text, needsSuffix, isAcrossPages };
    failures.push(fieldProblem('wrong-order', data, item.range, `${rule}.order`));
  }
  return failures;
}

/** Checks the number of values or records against `min` and `max`. `items` must not be empty. */
export function countFailure(
  field: FieldPlan,
  { min, max = Infinity }: Count,
  items: readonly { range: Range }[],
): FieldProblem | undefined {
  const found = items.length;
  if (min <= found && found <= max) return undefined;
  const noun = field.kind === 'list' ? 'records' : 'values';
  const { range } = items[max] ?? items.at(-1)!;
  return found < min
    ? fieldProblem(`too-few-${noun}`, { expected: min, found }, range, `${field.rule}.min`)
    : fieldProblem(`too-many-${noun}`, { expected: max, found }, range, `${field.rule}.max`);
}
