// Validates the arguments that a program passes to the library. Unknown options are rejected, because silently ignoring
// one could lose a change or disable a safety check.
import { types } from 'node:util';
import type { Contract } from '../core/contract/contract';
import { resultFields } from '../core/contract/result-fields';
import { isFieldValue } from '../core/contract/variable-schema';
import { attempt, UserError } from '../core/errors';
import type { Result } from '../core/result';
import { EXIT_CODES, passes } from '../core/status';
import { nearest, quote } from '../core/wording';
import type { CheckUrlOptions, ExplainOptions, ExtractOptions, LearnOptions } from './types';

type AllOptions = CheckUrlOptions & ExtractOptions & LearnOptions & ExplainOptions;
type OptionName = keyof AllOptions;

/** A description of the expected value, for the error message, and a function that tests a value. */
type OptionType = [expected: string, test: (value: unknown) => boolean];

const isString = (value: unknown): boolean => typeof value === 'string';
const BOOLEAN: OptionType = ['true or false', (value) => typeof value === 'boolean'];
const FUNCTION: OptionType = ['a function', (value) => typeof value === 'function'];
const NUMBER: OptionType = ['a number', (value) => typeof value === 'number'];

/**
 * Only types are checked here. Ranges and formats are validated by code that the command shares. The annotation makes
 * it a compile error if no function accepts one of the public options.
 */
const OPTION_TYPES: Record<(typeof OPTIONS_BY_FUNCTION)[ApiFunction][number], OptionType> = {
  now: ['a Date, an ISO 8601 date or a number', (value) => types.isDate(value) || isString(value) || NUMBER[1](value)],
  url: ['an absolute URL', (value) => isString(value) || isUrlObject(value)],
  contentType: ['a string', isString],
  parser: ['a string', isString],
  strict: BOOLEAN,
  job: ['a string', isString],
  vars: [
    'a plain object of JSON values',
    (value) => isPlainObject(value) && attempt(() => isFieldValue(value)) === true,
  ],
  format: ['text or markdown', (value) => value === 'text' || value === 'markdown'],
  baseline: ["a file's path or a file: URL", isPath],
  accept: BOOLEAN,
  onChange: FUNCTION,
  onDataRequest: FUNCTION,
  headers: [
    'a plain object of strings. For a Headers object or a Map, give Object.fromEntries(headers)',
    (value) => isPlainObject(value) && Object.values(value).every((each) => isString(each) || NUMBER[1](each)),
  ],
  env: [
    'a plain object that holds the values by their names: { TOKEN: process.env.TOKEN }',
    (value) => isPlainObject(value) && Object.values(value).every((each) => each === undefined || isString(each)),
  ],
  converters: [
    'a plain object of functions or shell commands',
    (value) =>
      isPlainObject(value) &&
      Object.values(value).every(
        (each) => typeof each === 'function' || (typeof each === 'string' && each.trim() !== ''),
      ),
  ],
  fetch: FUNCTION,
  timeout: NUMBER,
  retries: NUMBER,
  delay: NUMBER,
  maxPages: NUMBER,
  onRetry: FUNCTION,
  onProgress: FUNCTION,
  signal: ['an AbortSignal', (value) => FUNCTION[1](Object(value).throwIfAborted)],
  partial: BOOLEAN,
  contract: ["a contract, or a contract's path", (value) => isPath(value) || 'config' in Object(value)],
} satisfies Record<OptionName, OptionType>;

const PAGE_OPTIONS = ['now', 'url', 'contentType', 'parser', 'strict'] satisfies OptionName[];
const COMMON_OPTIONS = [...PAGE_OPTIONS, 'job', 'vars'] satisfies OptionName[];
const BASELINE_OPTIONS = [...COMMON_OPTIONS, 'baseline', 'accept'] satisfies OptionName[];
const DOWNLOAD_OPTIONS = [
  'headers',
  'env',
  'converters',
  'fetch',
  'timeout',
  'retries',
  'delay',
  'maxPages',
  'onRetry',
  'onDataRequest',
  'onProgress',
] satisfies OptionName[];

const OPTIONS_BY_FUNCTION = {
  'extract()': [...COMMON_OPTIONS, 'format'],
  'check()': BASELINE_OPTIONS,
  'createChecker()': BASELINE_OPTIONS,
  'compare()': [...BASELINE_OPTIONS, 'onChange'],
  'checkUrl()': [...BASELINE_OPTIONS, 'onChange', ...DOWNLOAD_OPTIONS],
  'learn()': [...COMMON_OPTIONS, 'contract', 'partial', 'onProgress', 'signal'],
  'explain()': [...COMMON_OPTIONS, 'baseline', 'onProgress', 'signal'],
  'an example of learn()': PAGE_OPTIONS,
} satisfies Record<string, OptionName[]>;

type ApiFunction = keyof typeof OPTIONS_BY_FUNCTION;

/**
 * Without these options a change would go unnoticed, so `null` is treated as a mistake. For other options it means
 * unset.
 */
const NEVER_NULL: OptionName[] = ['baseline', 'onChange'];

/**
 * Returns a copy of the options without the unset ones. Throws a `UserError` for an invalid option. The message never
 * shows the value, which may be a secret.
 */
export function checkedOptions<T extends object>(apiFunction: ApiFunction, options: T | undefined): T {
  const passed: unknown = options ?? {};
  if (!isPlainObject(passed)) throw new UserError(`The options of ${apiFunction} must be an object.`);
  const names: OptionName[] = OPTIONS_BY_FUNCTION[apiFunction];
  for (const [name, value] of Object.entries(passed)) {
    const isUnset = value === undefined && Object.hasOwn(OPTION_TYPES, name);
    if (!isUnset && !names.includes(name as OptionName)) throw new UserError(unknownOptionMessage(apiFunction, name));
  }
  const checked: Partial<Record<OptionName, unknown>> = {};
  for (const name of names) {
    const value = passed[name];
    if (value === undefined || (value === null && !NEVER_NULL.includes(name))) continue;
    const [expected, test] = OPTION_TYPES[name];
    if (!test(value)) throw new UserError(`"${name}" must be ${expected}.`);
    checked[name] = name === 'url' ? String(value as string | URL) : value;
  }
  if (checked.baseline === undefined) {
    if (apiFunction === 'compare()') throw new UserError('compare() needs a "baseline" to compare with.');
    if (checked.onChange) throw new UserError('"onChange" needs a "baseline", to tell what has changed.');
    if (checked.accept) throw new UserError('"accept" needs a "baseline".');
  }
  return checked as T;
}

function unknownOptionMessage(apiFunction: ApiFunction, name: string): string {
  const acceptingFunctions = Object.entries<string[]>(OPTIONS_BY_FUNCTION).flatMap(([other, names]) =>
    names.includes(name) ? other : [],
  );
  if (name === 'onChange' && OPTIONS_BY_FUNCTION[apiFunction] === BASELINE_OPTIONS)
    return `${apiFunction} cannot wait for "onChange". Give its result to compare(), or use checkUrl().`;
  if (acceptingFunctions.length > 0)
    return `"${name}" is not an option of ${apiFunction}, only of ${acceptingFunctions.join(', ')}.`;
  const suggestion = nearest(name, OPTIONS_BY_FUNCTION[apiFunction], String);
  const advice = suggestion
    ? `Did you mean "${suggestion}"?`
    : `It takes: ${OPTIONS_BY_FUNCTION[apiFunction].join(', ')}.`;
  return `${quote(name)} is not an option of ${apiFunction}. ${advice}`;
}

/** Marks the results of `extract` by their `meta` object, so that a shallow copy of a result is recognized too. */
const extracted = new WeakSet<object>();

export function markAsExtracted(result: Result): void {
  extracted.add(result.meta);
}

/**
 * Throws a `UserError` unless `result` comes from checking this contract. Any other result could overwrite a good
 * baseline.
 */
export function checkComparable(result: Result, contract: Contract): void {
  const expected = 'compare() takes a result of check() or checkUrl()';
  if (!Object.hasOwn(EXIT_CODES, Object(result).status) || !result.meta || !Array.isArray(result.findings))
    throw new UserError(`${expected}${types.isPromise(result) ? ', not a promise. Await it first' : ''}.`);
  if ('changes' in result && result.changes)
    throw new UserError(`${expected} that was made without a "baseline". This one has been compared already.`);
  // A result's hash also covers any linked contracts, so the hashes can be compared only for a contract without links.
  if (!contract.followed && !contract.before && result.meta.contractSha256 !== contract.sha256)
    throw new UserError(`${expected} under the same contract, but this one was made under another.`);
  const lacksFields =
    passes(result.status) && resultFields(contract).some(({ name }) => !Object.hasOwn(result.fields ?? {}, name));
  if (lacksFields || extracted.has(result.meta))
    throw new UserError(`${expected}, with all its fields. A result of extract() has none, and has not been checked.`);
}

export function isPath(value: unknown): value is string | URL {
  return isUrlObject(value) ? value.href.startsWith('file:') : isString(value) && value !== '';
}

// Avoids `instanceof`, which fails for objects from outside a test runner's sandbox.
function isUrlObject(value: unknown): value is URL {
  return isString(Object(value).href);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]' && !(Symbol.iterator in (value as object));
}
