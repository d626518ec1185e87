// What must be true of a list's records together: `key`, `order`, `min` and `max`.
import type { Count, FieldPlan, ListPlan } from '../contract/plan';
import type { Range } from '../range';
import type { ValueType } from '../types/reading';
import { compareValues } from '../types/types';
import { plural, quote } from '../wording';
import type { Failure } from './lookup';
import { type RecordTrace, resultOf, type ValueTrace } from './trace';

export function cellOf({ fields }: RecordTrace, name: string): ValueTrace {
  return fields.find((trace) => trace.name === name) as ValueTrace;
}

/** What identifies a record, how a message shows that, and where it is. None if a cell failed, which has its own finding. */
export function keyOf(
  { key }: ListPlan,
  record: RecordTrace,
): { identity: string; shown: () => string; range: Range } | undefined {
  const cells = key.map((name) => cellOf(record, name));
  if (cells.some(({ message }) => message !== undefined)) return undefined;
  const values = cells.map(resultOf);
  return {
    identity: JSON.stringify(values),
    shown: () =>
      values.map((value) => (typeof value === 'string' ? quote(value) : JSON.stringify(value))).join(' and '),
    range: cells[0]?.items[0]?.range ?? record.range,
  };
}

export function duplicateKeys(list: ListPlan, records: readonly RecordTrace[]): Failure[] {
  const { key: names, rule } = list;
  if (names.length === 0) return [];
  const firstIndexes = new Map<string, number>();
  const failures: Failure[] = [];
  records.forEach((record, index) => {
    const key = keyOf(list, record);
    if (!key) return;
    const first = firstIndexes.get(key.identity);
    if (first === undefined) return void firstIndexes.set(key.identity, index);
    const message = `expected a different ${names.join(' and ')} in each record, but [${first}] and [${index}] both have ${key.shown()}.`;
    failures.push({ code: 'duplicate-key', message, range: key.range, rule: `${rule}.key` });
  });
  return failures;
}

/** Equal neighbours are in order, and records without the value are passed over. */
export function orderFailures({ order, rule }: ListPlan, records: readonly RecordTrace[]): Failure[] {
  if (!order) return [];
  const cells = records.map((record) => cellOf(record, order.by)).filter(({ state }) => state === 'ok');
  const sign = order.direction === 'ascending' ? 1 : -1;
  return cells.slice(1).flatMap(({ path, items }, index) => {
    const [item, previous] = [items[0]!, cells[index]!.items[0]!];
    const isInOrder = (type: ValueType): boolean => sign * compareValues(previous.value!, item.value!, type) <= 0;
    if (isInOrder(order.type)) return [];
    const needsSuffix = order.type.name === 'version' && isInOrder({ name: 'version', suffix: 'later' });
    const advice = needsSuffix ? ` If a letter marks a later release, set "suffix: later" on ${order.by}.` : '';
    const message = `expected ${order.direction} order, but ${path} has ${quote(item.text)} after ${quote(previous.text)}.${advice}`;
    return { code: 'wrong-order', message, range: item.range, rule: `${rule}.order` };
  });
}

/** Holds one or more values or records against `min` and `max`. */
export function countFailure(
  field: FieldPlan,
  { min, max = Infinity }: Count,
  items: readonly { range: Range }[],
): Failure | undefined {
  const noun = field.kind === 'list' ? 'record' : 'value';
  const failure = (code: string, key: string, expected: string): Failure => ({
    code: `${code}-${noun}s`,
    message: `expected ${expected}, but found ${items.length}.`,
    range: (items[max] ?? items.at(-1)!).range,
    rule: `${field.rule}.${key}`,
  });
  if (items.length < min) return failure('too-few', 'min', `at least ${plural(min, noun)}`);
  return items.length > max ? failure('too-many', 'max', `at most ${plural(max, noun)}`) : undefined;
}
