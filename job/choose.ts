// Which of a contract's jobs a call means, and with which variables.
import { allLinked, type Contract } from '../core/contract/contract';
import { expressionsOf } from '../core/contract/expression-names';
import { isWithin } from '../core/contract/rule-path';
import { isFieldValue, isPlainNumber } from '../core/contract/variable-schema';
import { type Choice, declaredNames, variableNames, withChoice } from '../core/contract/variables';
import { attempt, UserError } from '../core/errors';
import { baseAddress } from '../core/requests/address';
import type { Fields, FieldValue } from '../core/result';
import { isUrl } from '../core/url';
import { nearest, quote } from '../core/wording';
import { isSameAddress } from './baseline/address';

const MAX_LISTED = 10;

export interface Call extends Choice {
  /** From the command line, where every value is text until the declared one gives it a type. */
  isCommand?: boolean;
}

/** A `url` of another scheme is only the base for a saved page's links. */
export function hasUrlToCheck({ config: { url } }: Contract): boolean {
  return [url ?? []].flat().some((address) => isUrl(address) || address.includes('{{'));
}

/** The contract for each job that the call covers. One without `jobs` is one job. */
export function jobsOf(contract: Contract, call: Call): Contract[] {
  const names = call.job === undefined ? Object.keys(contract.config.jobs ?? {}) : [];
  return (names[0] ? names : [call.job]).map((job) => applied(contract, { ...call, job }));
}

/**
 * The contract for one page. Unless the call names a job, it is the one that a fixture remembers, the only one, or the
 * one with this address. If none of them settles it, the result must not depend on the job.
 */
export function jobOfPage(contract: Contract, call: Call, page: { url?: string; remembered?: Choice } = {}): Contract {
  if (call.job !== undefined) return applied(contract, call);
  const { url, remembered } = page;
  if (remembered?.job ?? remembered?.vars) {
    const vars = { ...remembered.vars, ...typedVariables(contract, { ...call, job: remembered.job }) };
    return withChoice(contract, { job: remembered.job, vars });
  }
  const names = Object.keys(contract.config.jobs ?? {});
  const isAt = (job: string): boolean => {
    const own = url && baseAddress(withChoice(contract, { job }).config, new Date().toISOString());
    return Boolean(own && attempt(() => isSameAddress(own, url)));
  };
  const [only, second] = names.length === 1 ? names : names.filter(isAt);
  if (only !== undefined && second === undefined) return applied(contract, { ...call, job: only });
  const open = jobVariablesRead(contract, url !== undefined && isUrl(url)).find(
    (name) => !Object.hasOwn(call.vars ?? {}, name),
  );
  if (open === undefined) return applied(contract, call);
  throw new UserError(
    `The result depends on ${quote(open)}, which the contract's jobs set. ${pickAdvice(contract, call)}`,
  );
}

export function pickAdvice({ config }: Contract, { isCommand }: Call): string {
  return `Name one with ${isCommand ? '--job' : 'the option "job"'}: ${listed(Object.keys(config.jobs ?? {}))}.`;
}

/** Those that matter once the page is given, which takes the place of `url`. */
function jobVariablesRead(contract: Contract, isDownloaded: boolean): string[] {
  const unread = isDownloaded ? ['url'] : ['url', 'request'];
  const read = new Set([
    ...expressionsOf(contract.config)
      .filter(({ rule }) => !unread.some((key) => isWithin(rule, key)))
      .flatMap(({ expression, names }) =>
        expression.names.map(({ name }) => name).filter((name) => !names.includes(name)),
      ),
    ...(isDownloaded ? allLinked(contract) : []).flatMap((file) => Object.keys(file.contract.config.vars)),
  ]);
  return declaredNames({ ...contract.config, vars: {} }).filter((name) => read.has(name));
}

function applied(contract: Contract, call: Call): Contract {
  const { job } = call;
  const { jobs = {} } = contract.config;
  if (job !== undefined && !Object.hasOwn(jobs, job)) throw unknownName('job', job, Object.keys(jobs));
  const vars = { ...(job !== undefined && jobs[job]), ...typedVariables(contract, call) };
  return withChoice(contract, { job, vars: Object.keys(vars).length > 0 ? vars : undefined });
}

export function unknownName(kind: 'job' | 'variable', name: string, known: readonly string[]): UserError {
  const meant = nearest(name, known, String);
  const none = kind === 'job' ? 'No "jobs" are declared.' : 'Declare it in "vars".';
  const advice = meant ? `Did you mean "${meant}"?` : known[0] ? `The ${kind}s are: ${listed(known)}.` : none;
  return new UserError(`There is no ${kind} ${quote(name)}. ${advice}`);
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? `, and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more;
}

/** The call's variables, each of the type that the contract declares it with. */
function typedVariables(contract: Contract, { job, vars = {}, isCommand }: Call): Fields {
  const { config } = contract;
  const { jobs = {} } = config;
  const typed = Object.entries(vars).map(([name, given]) => {
    const valuesIn = (...all: (Fields | undefined)[]): FieldValue[] =>
      all.flatMap((each) => (each && Object.hasOwn(each, name) ? [each[name] as FieldValue] : []));
    const declared = valuesIn(job === undefined ? undefined : jobs[job], config.vars, ...Object.values(jobs));
    // A field of `before` may be given too, for a saved page.
    if (!variableNames(contract).includes(name)) throw unknownName('variable', name, variableNames(contract));
    const types = [...new Set(declared.filter((value) => value !== null).map(typeOf))];
    const readings = isCommand ? readingsOf(given as string) : [given];
    if (types.length === 0 || given === null) return [name, given];
    for (const type of types) {
      const value = readings.find((reading) => typeOf(reading) === type);
      if (value !== undefined) return [name, value];
    }
    const advice =
      isCommand && types[0] === 'a number' ? ' To make it text, put its value in the contract in quotes.' : '';
    throw new UserError(`The variable ${quote(name)} must be ${types.join(' or ')}, as in the contract.${advice}`);
  });
  return Object.fromEntries(typed) as Fields;
}

/** As text, and as JSON unless that would change a number. */
function readingsOf(text: string): FieldValue[] {
  const parsed = attempt((): unknown => JSON.parse(text));
  const isExact = parsed !== null && isFieldValue(parsed) && (typeof parsed !== 'number' || isPlainNumber(text));
  return isExact ? [text, parsed] : [text];
}

function typeOf(value: FieldValue): string {
  if (Array.isArray(value)) return 'a JSON list';
  if (typeof value === 'object') return 'a JSON object';
  return typeof value === 'string' ? 'text' : typeof value === 'number' ? 'a number' : 'true or false';
}
