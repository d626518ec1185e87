import type { Count, FieldPlan } from '../contract/plan';
import type { Range } from '../range';
import { plural } from '../wording';
import type { Failure } from './lookup';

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
