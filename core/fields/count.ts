import type { Field } from '../contract/field-schema';
import type { Range } from '../range';
import { plural } from '../wording';
import type { Failure } from './extraction';

/** Whether a field may have no value, or a list no record. */
export function isOptional({ optional, min }: Field): boolean {
  return optional === true || min === 0;
}

/** Holds one or more values or records against `min` and `max`. */
export function countFailure(
  { min = 1, max = Infinity }: Field,
  items: readonly { range: Range }[],
  noun: 'value' | 'record',
): Failure | undefined {
  const failure = (code: string, key: string, expected: string): Failure => ({
    code: `${code}-${noun}s`,
    message: `expected ${expected}, but found ${items.length}.`,
    range: (items[max] ?? items.at(-1)!).range,
    key,
  });
  if (items.length < min) return failure('too-few', '.min', `at least ${plural(min, noun)}`);
  return items.length > max ? failure('too-many', '.max', `at most ${plural(max, noun)}`) : undefined;
}
