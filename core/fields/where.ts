// Which of a list's records its `where` keeps.
import type { Condition, ListPlan } from '../contract/plan';
import { PATTERN_FLAGS } from '../pattern';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar, Value } from '../types/reading';
import { comparable } from '../types/types';
import type { Extraction } from './extraction';
import { workOf } from './pattern-step';
import type { ReadField, Scope } from './scope';
import { resultOf, type Trace } from './trace';

/** A record whose value cannot be read is kept, so that it fails. Only another condition can drop it. */
export function areWanted(
  extraction: Extraction,
  list: ListPlan,
  records: readonly Scope[],
  read: ReadField,
): boolean[] {
  const verdicts = list.where.map((condition) => {
    const field = list.fields.find(({ name }) => name === condition.name)!;
    const traces = read(extraction, field, records);
    const fits = fitsOf(condition, traces.map(valuesIn));
    return traces.map(({ message }, index) => message !== undefined || fits[index] !== condition.isNegated);
  });
  return records.map((_, index) => verdicts.every((verdict) => verdict[index]));
}

/** Having no value is having the value null. */
function valuesIn(trace: Trace): (Scalar | null)[] {
  const values = [resultOf(trace)].flat().filter((value) => value !== null) as Value[];
  return values.length > 0 ? values.map(comparable) : [null];
}

/** For each record, whether one of its values passes the test. */
function fitsOf({ test, rule }: Condition, records: (Scalar | null)[][]): boolean[] {
  if ('values' in test) return records.map((values) => values.some((value) => test.values.includes(value)));
  const expression = new RegExp(test.pattern, PATTERN_FLAGS);
  return mapWithinTimeLimit(
    { rule, kind: 'pattern' },
    records,
    (values) => values.reduce((sum: number, value) => sum + workOf(String(value)), 0),
    (values) => values.some((value) => value !== null && expression.test(String(value))),
  );
}
