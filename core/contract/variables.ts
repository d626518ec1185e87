// Applies variables and jobs to a contract, and lists the variables that a contract has.
import type { Fields } from '../result';
import type { Contract, ContractFile } from './contract-types';
import type { Config } from './schema';

/**
 * Returns the contract with these variables added or overridden. Each linked contract (`follow` or `request.before`)
 * receives only the variables that it declares itself.
 */
export function withVariables(contract: Contract, vars: Fields, job = contract.job): Contract {
  const all = { ...contract.config.vars, ...vars };
  const updatedFiles = new Map<ContractFile, ContractFile>();
  const withDeclaredVariables = (file: ContractFile): ContractFile => {
    if (!updatedFiles.has(file)) {
      const own = Object.entries(file.contract.config.vars).map(([name, value]) => [
        name,
        Object.hasOwn(all, name) ? all[name] : value,
      ]);
      updatedFiles.set(file, { ...file, contract: withValues(file.contract, Object.fromEntries(own) as Fields) });
    }
    return updatedFiles.get(file)!;
  };
  const withValues = (original: Contract, values: Fields): Contract => {
    const { config, followed, before } = original;
    return {
      ...original,
      config: { ...config, vars: values },
      ...(followed && {
        followed: new Map([...followed].map(([written, file]) => [written, withDeclaredVariables(file)])),
      }),
      ...(before && { before: before.map(withDeclaredVariables) }),
    };
  };
  return { ...withValues(contract, all), ...(job !== undefined && { job }) };
}

/** The job that a page belongs to, and the variables that were passed for the page. An expectation records both. */
export interface JobChoice {
  job?: string;
  vars?: Fields;
}

/** Applies a job and variables to the contract. If the job no longer exists, the recorded variables still apply. */
export function withJobChoice(contract: Contract, { job, vars }: JobChoice = {}): Contract {
  if (job === undefined && vars === undefined) return contract;
  const all = { ...(job !== undefined && contract.config.jobs?.[job]), ...vars };
  return { ...withVariables(contract, all, job), chosenVars: vars };
}

export function jobChoiceOf({ job, chosenVars }: Contract): JobChoice {
  return { job, vars: chosenVars };
}

/** Returns the variable names declared in `vars` or in any job. */
export function declaredVariableNames({ vars, jobs = {} }: Config): string[] {
  return [...new Set([vars, ...Object.values(jobs)].flatMap((each) => Object.keys(each)))];
}

export function beforeFieldNames({ before = [] }: Contract): string[] {
  return before.flatMap(({ contract }) => contract.config.fields.map(({ name }) => name));
}

/** Returns the name of every variable that the contract's expressions can use. */
export function variableNames(contract: Contract): string[] {
  return [...new Set([...declaredVariableNames(contract.config), ...beforeFieldNames(contract)])];
}

/** Like `withJobChoice`, but falls back to the first job if the fixture records no job. */
export function withFixtureChoice(contract: Contract, { job, vars }: JobChoice = {}): Contract {
  const [first] = vars === undefined ? Object.keys(contract.config.jobs ?? {}) : [];
  return withJobChoice(contract, { job: job ?? contract.job ?? first, vars: vars ?? contract.chosenVars });
}
