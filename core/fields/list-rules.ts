// What must be true of a list's records together: `key` and `order`.
import type { ListPlan } from '../contract/plan';
import { quote } from '../wording';
import type { Failure } from './lookup';
import { type RecordTrace, resultOf, type ValueTrace } from './trace';
import type { ValueType } from '../types/reading';
import { compareValues } from '../types/types';

function cellOf({ fields }: RecordTrace, name: string): ValueTrace {
  return fields.find((trace) => trace.name === name) as ValueTrace;
}

export function duplicateKeys({ key: names, rule }: ListPlan, records: readonly RecordTrace[]): Failure[] {
  if (names.length === 0) return [];
  const firstIndexes = new Map<string, number>();
  return records.flatMap((record, index) => {
    const cells = names.map((name) => cellOf(record, name));
    // A cell that failed has its own finding, and no value to compare.
    if (cells.some(({ message }) => message !== undefined)) return [];
    const values = cells.map(resultOf);
    const identity = JSON.stringify(values);
    const first = firstIndexes.get(identity);
    if (first === undefined) {
      firstIndexes.set(identity, index);
      return [];
    }
    const shown = values.map((value) => (typeof value === 'string' ? quote(value) : JSON.stringify(value)));
    const message = `expected a different ${names.join(' and ')} in each record, but [${first}] and [${index}] both have ${shown.join(' and ')}.`;
    return { code: 'duplicate-key', message, range: cells[0]!.items[0]?.range ?? record.range, rule: `${rule}.key` };
  });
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
