// Evaluates an expression in the sandbox, for many records at once.
import type { Fields, FieldValue } from '../result';
import { withinTimeLimit } from '../time-limit';
import { messageOf } from '../wording';
import { DATE_FUNCTIONS } from './dates';
import { NULL_GUARD, withNullGuards } from './null-guards';
import { MEMORY_LIMIT_MB, runScript } from './quickjs';
import type { Expression } from './syntax';

/** The JSON output of one expression on one page is limited to ten times the length of its input, plus this much. */
const MAX_OUTPUT_CHARACTERS = 5_000_000;
/**
 * Extra time in addition to the base limit. It grows with the input, so a runaway on a small input still stops early.
 */
const EXTRA_MS_PER_RECORD = 0.2;
const EXTRA_MS_PER_CHARACTER = 0.0005;

/** A value, or a problem worded to complete the sentence "The expression …", without a full stop. */
export type Evaluation = { value: FieldValue } | { problem: string };

export interface Environment {
  /** The time of the check, in ISO 8601 format. */
  now: string;
  /** The values that are the same for every record, such as the variables. */
  shared: Fields;
  /** The expression's path in the contract, for the finding if it times out. */
  rule: string;
}

export function evaluate(expression: Expression, environment: Environment): Evaluation {
  return evaluateEach(expression, environment, [{}])[0]!;
}

/**
 * Evaluates the expression once for each record. A record's fields shadow shared values of the same name. Throws a
 * `Refusal` if the time limit is exceeded.
 */
export function evaluateEach(
  expression: Expression,
  { now, shared, rule }: Environment,
  records: readonly Fields[],
): Evaluation[] {
  if (records.length === 0) return [];
  const instant = new Date(now).toISOString().replace('.000Z', 'Z');
  const common: Fields = { now: instant, today: instant.slice(0, 10), ...shared };
  const usedNames = [...new Set(expression.names.map(({ name }) => name))];
  const recordNames = usedNames.filter((name) => records.some((record) => Object.hasOwn(record, name)));
  const commonNames = usedNames.filter((name) => Object.hasOwn(common, name) && !recordNames.includes(name));
  const input = JSON.stringify([
    commonNames.map((name) => common[name]),
    records.map((record) => recordNames.map((name) => record[name])),
  ]);
  const code = scriptOf(expression.code, [...commonNames, ...recordNames], MAX_OUTPUT_CHARACTERS + 10 * input.length);
  const extraMs = records.length * EXTRA_MS_PER_RECORD + input.length * EXTRA_MS_PER_CHARACTER;
  const output = withinTimeLimit({ rule, kind: 'expression', extraMs }, () =>
    runScript({ code, input, onHostCall: cachedDateFunctions(), nowMs: Date.parse(now) }),
  );
  // The script catches whatever an expression throws, so missing output means that a limit was exceeded.
  const problem = `needs over ${MEMORY_LIMIT_MB} MB of memory, or gives far more text than it reads`;
  return output ? (JSON.parse(output) as Evaluation[]) : records.map(() => ({ problem }));
}

/**
 * Returns a handler for the sandbox's date calls. It caches, as many records make the same call: `addDays(today, -90)`.
 */
function cachedDateFunctions(): (request: string) => string {
  const responses = new Map<string, string>();
  return (request) => {
    if (!responses.has(request)) responses.set(request, JSON.stringify(callDateFunction(request)));
    return responses.get(request)!;
  };
}

function callDateFunction(request: string): { value: string } | { error: string } {
  try {
    const [name, date, second, third] = JSON.parse(request) as unknown[];
    return { value: DATE_FUNCTIONS[name === 'addDays' ? name : 'formatDate'](date, second, third) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** Returns the code that runs in the sandbox. Shared values are frozen, so that one record cannot affect the next. */
function scriptOf(code: string, names: readonly string[], maxOutput: number): string {
  return `'use strict';
(input, askHost) => {
  const { parse, stringify } = JSON;
  for (const name of ['addDays', 'formatDate']) {
    globalThis[name] = (...values) => {
      const { value, error } = parse(askHost(stringify([name, ...values])));
      if (error) throw new TypeError(error);
      return value;
    };
  }
  class NullOperand { constructor(source) { this.source = source; } }
  globalThis.${NULL_GUARD} = (value, source) => { if (value === null) throw new NullOperand(source); return value; };
  for (const name of Object.getOwnPropertyNames(Math).filter((each) => typeof Math[each] === 'function')) {
    const original = Math[name];
    Math[name] = (...values) => original(...values.map((value) => ${NULL_GUARD}(value, 'an argument of Math.' + name)));
  }
  Math.random = () => { throw new TypeError('Math.random would give another answer in each run'); };
  for (const type of [Number, Date]) {
    for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'].filter((each) => each in type.prototype))
      type.prototype[name] = () => { throw new TypeError(name + ' knows no locale here. Use toFixed() or formatDate()'); };
  }
  const freeze = (value) => { if (value && typeof value === 'object') Object.values(Object.freeze(value)).forEach(freeze); };
  class Unusable { constructor(what) { this.what = what; } }
  function checked(key, value) {
    const type = typeof value;
    if (type === 'number' && !isFinite(value)) throw new Unusable(String(value));
    if (type === 'function' || type === 'symbol' || type === 'bigint') throw new Unusable('a ' + type);
    if (value === null && this[key] instanceof Date) throw new Unusable('an invalid Date');
    if (type !== 'object' || value === null || Array.isArray(value)) return value;
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== 'Object') throw new Unusable('a value of type ' + kind);
    return value;
  }
  const [common, records] = parse(input);
  freeze(common);
  let length = 0;
  let expression;
  const results = records.map((record) => {
    let result;
    try {
      expression ??= Function(${JSON.stringify(names.join())}, ${JSON.stringify(`'use strict'; return (${withNullGuards(code)});`)});
      const value = expression(...common, ...record);
      if (value === undefined) throw new Unusable('undefined');
      result = '{"value":' + stringify(value, checked) + '}';
    } catch (error) {
      if (error === null || (error instanceof InternalError && error.message === 'out of memory')) throw error;
      const problem = error instanceof Unusable ? 'gives ' + error.what
        : error instanceof NullOperand ? 'uses null (' + error.source + ') as a number or a text. Test it with === null, or give it a value with ??'
        : 'throws ' + String(error).slice(0, 300);
      result = stringify({ problem });
    }
    if ((length += result.length) > ${maxOutput}) throw null;
    return result;
  });
  return '[' + results.join() + ']';
}`;
}
