// Checks what a program gives the library. An option that was ignored could lose a change, or switch a guard off.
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

/** What a value must be, and the test for it. */
type Kind = [expected: string, test: (value: unknown) => boolean];

const isString = (value: unknown): boolean => typeof value === 'string';
const BOOLEAN: Kind = ['true or false', (value) => typeof value === 'boolean'];
const FUNCTION: Kind = ['a function', (value) => typeof value === 'function'];
const NUMBER: Kind = ['a number', (value) => typeof value === 'number'];

/** Ranges and spellings are checked where the command's options are too. */
const KINDS: Record<OptionName, Kind> = {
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
};

const OF_A_PAGE: OptionName[] = ['now', 'url', 'contentType', 'parser', 'strict'];
const COMMON: OptionName[] = [...OF_A_PAGE, 'job', 'vars'];
const COMPARING: OptionName[] = [...COMMON, 'baseline', 'accept'];
const DOWNLOADING: OptionName[] = [
  'headers',
  'env',
  'converters',
  'fetch',
  'timeout',
  'retries',
  'delay',
  'maxPages',
  'onRetry',
  'onProgress',
];

const OPTIONS_OF = {
  'extract()': [...COMMON, 'format'],
  'check()': COMPARING,
  'createChecker()': COMPARING,
  'compare()': [...COMPARING, 'onChange'],
  'checkUrl()': [...COMPARING, 'onChange', ...DOWNLOADING],
  'learn()': [...COMMON, 'contract', 'partial', 'onProgress', 'signal'],
  'explain()': [...COMMON, 'baseline', 'onProgress', 'signal'],
  'an example of learn()': OF_A_PAGE,
} satisfies Record<string, OptionName[]>;

type Taker = keyof typeof OPTIONS_OF;

/** Without these a change goes unseen, so `null` is taken for a mistake. For any other option it is no value. */
const NEVER_NULL: OptionName[] = ['baseline', 'onChange'];

/** A copy with the options that have a value. Throws a `UserError`, which shows no value, as that may be a secret. */
export function checkedOptions<T extends object>(taker: Taker, options: T | undefined): T {
  const given: unknown = options ?? {};
  if (!isPlainObject(given)) throw new UserError(`The options of ${taker} must be an object.`);
  const names: OptionName[] = OPTIONS_OF[taker];
  for (const [name, value] of Object.entries(given)) {
    const isUnset = value === undefined && Object.hasOwn(KINDS, name);
    if (!isUnset && !names.includes(name as OptionName)) throw new UserError(unknownOption(taker, name));
  }
  const checked: Partial<Record<OptionName, unknown>> = {};
  for (const name of names) {
    const value = given[name];
    if (value === undefined || (value === null && !NEVER_NULL.includes(name))) continue;
    const [expected, test] = KINDS[name];
    if (!test(value)) throw new UserError(`"${name}" must be ${expected}.`);
    checked[name] = name === 'url' ? String(value as string | URL) : value;
  }
  if (checked.baseline === undefined) {
    if (taker === 'compare()') throw new UserError('compare() needs a "baseline" to compare with.');
    if (checked.onChange) throw new UserError('"onChange" needs a "baseline", to tell what has changed.');
    if (checked.accept) throw new UserError('"accept" needs a "baseline".');
  }
  return checked as T;
}

function unknownOption(taker: Taker, name: string): string {
  const takers = Object.entries<string[]>(OPTIONS_OF).flatMap(([other, names]) => (names.includes(name) ? other : []));
  if (name === 'onChange' && OPTIONS_OF[taker] === COMPARING)
    return `${taker} cannot wait for "onChange". Give its result to compare(), or use checkUrl().`;
  if (takers.length > 0) return `"${name}" is not an option of ${taker}, only of ${takers.join(', ')}.`;
  const meant = nearest(name, OPTIONS_OF[taker], String);
  const advice = meant ? `Did you mean "${meant}"?` : `It takes: ${OPTIONS_OF[taker].join(', ')}.`;
  return `${quote(name)} is not an option of ${taker}. ${advice}`;
}

/** The `meta` of each result of `extract`, which a shallow copy shares. */
const extracted = new WeakSet<object>();

export function markAsExtracted(result: Result): void {
  extracted.add(result.meta);
}

/** Throws a `UserError` unless this is a verdict of the contract. Anything else would replace a good baseline. */
export function checkComparable(result: Result, contract: Contract): void {
  const expected = 'compare() takes a result of check() or checkUrl()';
  if (!Object.hasOwn(EXIT_CODES, Object(result).status) || !result.meta || !Array.isArray(result.findings))
    throw new UserError(`${expected}${types.isPromise(result) ? ', not a promise. Await it first' : ''}.`);
  if ('changes' in result && result.changes)
    throw new UserError(`${expected} that was made without a "baseline". This one has been compared already.`);
  // The hash in a result also covers the contracts that this one follows.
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

// Without `instanceof`, which fails across a test runner's sandbox.
function isUrlObject(value: unknown): value is URL {
  return isString(Object(value).href);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]' && !(Symbol.iterator in (value as object));
}
