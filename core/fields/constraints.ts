// What must be true of a value once its type has read it.
import type { Constraint, ValuePlan } from '../contract/plan';
import type { Range } from '../range';
import type { Scalar, ValueType } from '../types/reading';
import { compareValues } from '../types/types';
import { plural } from '../wording';
import type { Failure } from './lookup';

const DAY_MS = 86_400_000;

interface Breach {
  code: string;
  expected: string;
  detail?: string;
}

/** The first constraint that the value breaks. `now` is an ISO 8601 instant. */
export function brokenConstraint(
  { constraints, type }: ValuePlan,
  value: Scalar,
  { shown, range }: { shown: () => string; range: Range },
  now: string,
): Failure | undefined {
  for (const constraint of constraints) {
    const breach = breachOf(constraint, value, type, now);
    if (!breach) continue;
    const message = `expected ${breach.expected}, but found ${shown()}${breach.detail ?? ''}.`;
    return { code: breach.code, message, range, rule: constraint.rule };
  }
  return undefined;
}

function breachOf(constraint: Constraint, value: Scalar, type: ValueType, now: string): Breach | undefined {
  switch (constraint.kind) {
    case 'oneOf': {
      if (constraint.value.includes(value)) return undefined;
      const allowed = constraint.value.map((each) => JSON.stringify(each));
      return { code: 'value-not-allowed', expected: `one of ${allowed.join(', ')}` };
    }
    case 'minValue':
      if (compareValues(value, constraint.value, type) >= 0) return undefined;
      return { code: 'value-too-low', expected: `at least ${constraint.value}` };
    case 'maxValue':
      if (compareValues(value, constraint.value, type) <= 0) return undefined;
      return { code: 'value-too-high', expected: `at most ${constraint.value}` };
    case 'maxAgeDays': {
      // A day is as old as the count of midnights (UTC) since it.
      const today = type.name === 'date' ? Math.floor(Date.parse(now) / DAY_MS) * DAY_MS : Date.parse(now);
      const age = (today - Date.parse(String(value))) / DAY_MS;
      if (age <= constraint.value) return undefined;
      return {
        code: 'value-too-old',
        expected: `a date at most ${plural(constraint.value, 'day')} old`,
        detail: `, which is ${plural(Math.ceil(age * 10) / 10, 'day')} before ${now}`,
      };
    }
  }
}
