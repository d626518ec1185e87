// Decides which records a list's `where` drops.
import { usedFields, withDependencies } from '../contract/field-expressions';
import type { Condition, ListPlan } from '../contract/plan';
import { estimateWork } from '../contract/step-patterns';
import { PATTERN_FLAGS } from '../pattern';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar, Value } from '../types/reading';
import { comparablePartOf } from '../types/types';
import { evaluateForRecords } from './compute';
import type { Extraction } from './extraction';
import { readRecords } from './group';
import type { FieldProblem } from './lookup';
import type { ReadField, Scope } from './scope';
import { resultOf, type Trace } from './trace';

/**
 * Returns, for each record, whether it is dropped, or why the expression failed. A value can drop a record only if
 * `canDrop` returns true for the value.
 */
export function evaluateWhere(
  extraction: Extraction,
  { fields, where, filter }: ListPlan,
  scopes: readonly Scope[],
  read: ReadField,
  canDrop: (value: Trace) => boolean,
): { isDropped: boolean; failure?: FieldProblem }[] {
  const names = filter ? usedFields(filter) : where.map(({ name }) => name);
  const records = readRecords(extraction, withDependencies(fields, names), scopes, read);
  if (filter) {
    const subjects = records.map(({ fields: traces }, index) => ({
      anchor: scopes[index]!.anchor,
      traces,
      isSkipped: !traces.every((trace) => !names.includes(trace.name) || canDrop(trace)),
    }));
    return evaluateForRecords(extraction, filter, subjects).map(({ result, failure }) => ({
      isDropped: result !== undefined && !result,
      failure,
    }));
  }
  const dropsByCondition = where.map((condition) => {
    const traces = records.map((record) => record.fields.find(({ name }) => name === condition.name)!);
    const passes = testCondition(condition, traces.map(valuesIn));
    return traces.map((trace, index) => canDrop(trace) && passes[index] === condition.isNegated);
  });
  return records.map((_, index) => ({ isDropped: dropsByCondition.some((verdict) => verdict[index]) }));
}

/** A field without a value is compared as null. */
function valuesIn(trace: Trace): (Scalar | null)[] {
  const values = [resultOf(trace)].flat().filter((value) => value !== null) as Value[];
  return values.length > 0 ? values.map(comparablePartOf) : [null];
}

/** Returns, for each record, whether one of its values passes the test. */
function testCondition({ test, rule }: Condition, records: (Scalar | null)[][]): boolean[] {
  if ('values' in test) return records.map((values) => values.some((value) => test.values.includes(value)));
  const expression = new RegExp(test.pattern, PATTERN_FLAGS);
  return mapWithinTimeLimit(
    { rule, kind: 'pattern' },
    records,
    (values) => values.reduce((sum: number, value) => sum + estimateWork(String(value)), 0),
    (values) => values.some((value) => value !== null && expression.test(String(value))),
  );
}
