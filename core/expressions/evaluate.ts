// Evaluates an expression in the sandbox, for many records at once.
import type { Fields, FieldValue } from '../result';
import { withinTimeLimit } from '../time-limit';
import { messageOf } from '../wording';
import { DATE_FUNCTIONS } from './dates';
import { NULL_GUARD, withNullGuards } from './null-guards';
import { MEMORY_LIMIT_MB, runScript } from './quickjs';
import type { Expression } from './syntax';

/** The results of one expression on one page, as JSON, may be this much longer than ten times its inputs. */
const MAX_OUTPUT_CHARACTERS = 5_000_000;
/** Time beyond the limit, so that many records get more and a runaway on a few does not. */
const EXTRA_MS_PER_RECORD = 0.2;
const EXTRA_MS_PER_CHARACTER = 0.0005;

/** `problem` completes "The expression …", without a full stop. */
export type Evaluation = { value: FieldValue } | { problem: string };

export interface Environment {
  /** The check's clock, as an ISO 8601 instant. */
  now: string;
  /** The names that are the same for every record, such as the variables. */
  shared: Fields;
  /** The expression's place in the contract, for the finding of one that runs away. */
  rule: string;
}

export function evaluate(expression: Expression, environment: Environment): Evaluation {
  return evaluateEach(expression, environment, [{}])[0]!;
}

/** One evaluation for each record. A record's names hide the shared ones. Throws a `Refusal` past the time limit. */
export function evaluateEach(
  expression: Expression,
  { now, shared, rule }: Environment,
  records: readonly Fields[],
): Evaluation[] {
  if (records.length === 0) return [];
  const instant = new Date(now).toISOString().replace('.000Z', 'Z');
  const common: Fields = { now: instant, today: instant.slice(0, 10), ...shared };
  const used = [...new Set(expression.names.map(({ name }) => name))];
  const ownNames = used.filter((name) => records.some((record) => Object.hasOwn(record, name)));
  const commonNames = used.filter((name) => Object.hasOwn(common, name) && !ownNames.includes(name));
  const input = JSON.stringify([
    commonNames.map((name) => common[name]),
    records.map((record) => ownNames.map((name) => record[name])),
  ]);
  const code = scriptOf(expression.code, [...commonNames, ...ownNames], MAX_OUTPUT_CHARACTERS + 10 * input.length);
  const extraMs = records.length * EXTRA_MS_PER_RECORD + input.length * EXTRA_MS_PER_CHARACTER;
  const output = withinTimeLimit({ rule, kind: 'expression', extraMs }, () =>
    runScript({ code, input, answer: answererOfDates(), nowMs: Date.parse(now) }),
  );
  // The script catches all that an expression throws, so it ends without output only if a limit is passed.
  const problem = `needs over ${MEMORY_LIMIT_MB} MB of memory, or gives far more text than it reads`;
  return output ? (JSON.parse(output) as Evaluation[]) : records.map(() => ({ problem }));
}

/** Many records ask the same, such as `addDays(today, -90)`. */
function answererOfDates(): (question: string) => string {
  const answers = new Map<string, string>();
  return (question) => {
    if (!answers.has(question)) answers.set(question, JSON.stringify(callDateFunction(question)));
    return answers.get(question)!;
  };
}

function callDateFunction(question: string): { value: string } | { error: string } {
  try {
    const [name, date, second, third] = JSON.parse(question) as unknown[];
    return { value: DATE_FUNCTIONS[name === 'addDays' ? name : 'formatDate'](date, second, third) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** The code that runs in the sandbox. Shared values are frozen, so that one record cannot change what the next one sees. */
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
