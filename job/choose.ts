// Resolves `--job` and `--var`, or the library's `job` and `vars`: which of a contract's jobs to run, with which
// variables.
import { allLinkedContracts, type Contract } from '../core/contract/contract';
import { expressionsOf } from '../core/contract/expression-names';
import { isWithinRule } from '../core/contract/rule-path';
import { isFieldValue, isPlainNumber } from '../core/contract/variable-schema';
import { type JobChoice, declaredVariableNames, variableNames, withJobChoice } from '../core/contract/variables';
import { attempt, UserError } from '../core/errors';
import { baseAddress } from '../core/requests/address';
import type { Fields, FieldValue } from '../core/result';
import { isUrl } from '../core/url';
import { nearest, quote } from '../core/wording';
import { isSameAddress } from './baseline/address';

const MAX_LISTED = 10;

export interface JobSelection extends JobChoice {
  /** True for the command line, where values are strings that must be converted to the variable's declared type. */
  isCommand?: boolean;
}

/**
 * True if the contract has a URL to download. A `url` with another scheme is only the base for a saved page's links.
 */
export function hasUrlToCheck({ config: { url } }: Contract): boolean {
  return [url ?? []].flat().some((address) => isUrl(address) || address.includes('{{'));
}

/** Returns the contract once for each selected job. A contract without `jobs` counts as one job. */
export function jobsOf(contract: Contract, selection: JobSelection): Contract[] {
  const names = selection.job === undefined ? Object.keys(contract.config.jobs ?? {}) : [];
  return (names[0] ? names : [selection.job]).map((job) => applySelection(contract, { ...selection, job }));
}

/**
 * Returns the contract configured for one page's job. That is the job that the call names, or else the job stored with
 * the fixture, the contract's only job, or the job with the page's URL. If none applies, throws unless the result is
 * the same for every job.
 */
export function jobOfPage(
  contract: Contract,
  selection: JobSelection,
  page: { url?: string; remembered?: JobChoice } = {},
): Contract {
  if (selection.job !== undefined) return applySelection(contract, selection);
  const { url, remembered } = page;
  if (remembered?.job ?? remembered?.vars) {
    const vars = { ...remembered.vars, ...typedVariables(contract, { ...selection, job: remembered.job }) };
    return withJobChoice(contract, { job: remembered.job, vars });
  }
  const names = Object.keys(contract.config.jobs ?? {});
  const hasPageUrl = (job: string): boolean => {
    const own = url && baseAddress(withJobChoice(contract, { job }).config, new Date().toISOString());
    return Boolean(own && attempt(() => isSameAddress(own, url)));
  };
  const [only, second] = names.length === 1 ? names : names.filter(hasPageUrl);
  if (only !== undefined && second === undefined) return applySelection(contract, { ...selection, job: only });
  const unsetVariable = jobVariablesRead(contract, url !== undefined && isUrl(url)).find(
    (name) => !Object.hasOwn(selection.vars ?? {}, name),
  );
  if (unsetVariable === undefined) return applySelection(contract, selection);
  throw new UserError(
    `The result depends on ${quote(unsetVariable)}, which the contract's jobs set. ${jobChoiceAdvice(contract, selection)}`,
  );
}

export function jobChoiceAdvice({ config }: Contract, { isCommand }: JobSelection): string {
  return `Name one with ${isCommand ? '--job' : 'the option "job"'}: ${formatNames(Object.keys(config.jobs ?? {}))}.`;
}

/** Returns the job variables that can affect the result when a page is given in place of `url`. */
function jobVariablesRead(contract: Contract, isDownloaded: boolean): string[] {
  const unread = isDownloaded ? ['url'] : ['url', 'request'];
  const read = new Set([
    ...expressionsOf(contract.config)
      .filter(({ rule }) => !unread.some((key) => isWithinRule(rule, key)))
      .flatMap(({ expression, names }) =>
        expression.names.map(({ name }) => name).filter((name) => !names.includes(name)),
      ),
    ...(isDownloaded ? allLinkedContracts(contract) : []).flatMap((file) => Object.keys(file.contract.config.vars)),
  ]);
  return declaredVariableNames({ ...contract.config, vars: {} }).filter((name) => read.has(name));
}

function applySelection(contract: Contract, selection: JobSelection): Contract {
  const { job } = selection;
  const { jobs = {} } = contract.config;
  if (job !== undefined && !Object.hasOwn(jobs, job)) throw unknownNameError('job', job, Object.keys(jobs));
  const vars = { ...(job !== undefined && jobs[job]), ...typedVariables(contract, selection) };
  return withJobChoice(contract, { job, vars: Object.keys(vars).length > 0 ? vars : undefined });
}

export function unknownNameError(kind: 'job' | 'variable', name: string, known: readonly string[]): UserError {
  const suggestion = nearest(name, known, String);
  const none = kind === 'job' ? 'No "jobs" are declared.' : 'Declare it in "vars".';
  const advice = suggestion
    ? `Did you mean "${suggestion}"?`
    : known[0]
      ? `The ${kind}s are: ${formatNames(known)}.`
      : none;
  return new UserError(`There is no ${kind} ${quote(name)}. ${advice}`);
}

function formatNames(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? `, and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more;
}

/** Returns the call's variables, each converted to the type that it has in the contract. */
function typedVariables(contract: Contract, { job, vars = {}, isCommand }: JobSelection): Fields {
  const { config } = contract;
  const { jobs = {} } = config;
  const typed = Object.entries(vars).map(([name, givenValue]) => {
    const valuesIn = (...all: (Fields | undefined)[]): FieldValue[] =>
      all.flatMap((each) => (each && Object.hasOwn(each, name) ? [each[name] as FieldValue] : []));
    const declared = valuesIn(job === undefined ? undefined : jobs[job], config.vars, ...Object.values(jobs));
    // A field of a `before` contract may be given too, to check a saved page.
    if (!variableNames(contract).includes(name)) throw unknownNameError('variable', name, variableNames(contract));
    const types = [...new Set(declared.filter((value) => value !== null).map(typeDescriptionOf))];
    const possibleValues = isCommand ? possibleValuesOf(givenValue as string) : [givenValue];
    if (types.length === 0 || givenValue === null) return [name, givenValue];
    for (const type of types) {
      const value = possibleValues.find((reading) => typeDescriptionOf(reading) === type);
      if (value !== undefined) return [name, value];
    }
    const advice =
      isCommand && types[0] === 'a number' ? ' To make it text, put its value in the contract in quotes.' : '';
    throw new UserError(`The variable ${quote(name)} must be ${types.join(' or ')}, as in the contract.${advice}`);
  });
  return Object.fromEntries(typed) as Fields;
}

/**
 * Returns the possible values of a command-line string: the text itself, and its JSON value unless parsing would alter
 * a number.
 */
function possibleValuesOf(text: string): FieldValue[] {
  const parsed = attempt((): unknown => JSON.parse(text));
  const isExact = parsed !== null && isFieldValue(parsed) && (typeof parsed !== 'number' || isPlainNumber(text));
  return isExact ? [text, parsed] : [text];
}

function typeDescriptionOf(value: FieldValue): string {
  if (Array.isArray(value)) return 'a JSON list';
  if (typeof value === 'object') return 'a JSON object';
  return typeof value === 'string' ? 'text' : typeof value === 'number' ? 'a number' : 'true or false';
}
