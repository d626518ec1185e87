// The schema of `vars` and `jobs`, the top-level keys that declare variables.
import * as z from 'zod/mini';
import { JAVASCRIPT_NAMES, parseExpression, PROVIDED_NAMES } from '../expressions/syntax';
import type { FieldValue } from '../result';
import { quote } from '../wording';
import { checkedString, defaulted, optional } from './schema-parts';

/** Expressions in fields and in `next` already have these names, so no variable may use them. */
const CONTEXT_NAMES = ['top'];
const MAX_JOB_NAME = 100;

function isIdentifier(name: string): boolean {
  const expression = parseExpression(name);
  return 'names' in expression && expression.names[0]?.name === name;
}

const variableName = checkedString((name) => {
  if (!isIdentifier(name))
    return `${quote(name)} cannot be used in an expression. Give the variable a name of letters, digits and _, such as maxPrice.`;
  const isTaken = Object.hasOwn(PROVIDED_NAMES, name) || [...JAVASCRIPT_NAMES, ...CONTEXT_NAMES].includes(name);
  return isTaken ? `Expressions already have the name ${quote(name)}. Give the variable another.` : undefined;
});

/**
 * True if the value can be represented in JSON. YAML can also produce .inf, .nan and, with a tag, bytes, dates and
 * sets.
 */
export function isFieldValue(value: unknown): value is FieldValue {
  if (Array.isArray(value)) return value.every(isFieldValue);
  if (typeof value !== 'object') return ['string', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return (
    value === null ||
    (Object.prototype.toString.call(value) === '[object Object]' && Object.values(value).every(isFieldValue))
  );
}

/** True if the text is a plain decimal number, without leading zeros and small enough not to be rounded. */
export function isPlainNumber(text: string): boolean {
  return /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(text) && Number.isSafeInteger(Math.trunc(Number(text)));
}

const value = z
  .unknown()
  .check(
    z.refine(isFieldValue, 'A variable holds text, a number, true or false, null, or a list or mapping of these.'),
  ) as z.ZodMiniType<FieldValue, FieldValue>;

const variables = z.record(variableName, value);

const jobName = checkedString((name) =>
  name.trim() === '' || name.length > MAX_JOB_NAME || /\p{Cc}/u.test(name)
    ? `A job's name is one line of 1 to ${MAX_JOB_NAME} characters.`
    : undefined,
);

const jobs = z
  .record(jobName, variables)
  .check(z.refine((all) => Object.keys(all).length > 0, '"jobs" names no job. Add one, or remove the key.'));

export const variableKeys = {
  vars: defaulted(
    variables,
    {},
    'Values that expressions and `{{ … }}` can use by name. `--var NAME=VALUE` overrides a variable. Do not put secrets here.',
  ),
  jobs: optional(jobs, 'Runs the contract once for each entry. Each job has its own variables and baseline.'),
};
