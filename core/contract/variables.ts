// The variables in force in a contract.
import type { Fields } from '../result';
import type { Contract, ContractFile } from './contract-types';
import type { Config } from './schema';

/**
 * The contract with these variables added or replaced. The contracts that it follows or checks before take the values
 * of the names that they declare themselves.
 */
export function withVariables(contract: Contract, vars: Fields, job = contract.job): Contract {
  const all = { ...contract.config.vars, ...vars };
  const passed = new Map<ContractFile, ContractFile>();
  const passTo = (file: ContractFile): ContractFile => {
    if (!passed.has(file)) {
      const own = Object.entries(file.contract.config.vars).map(([name, value]) => [
        name,
        Object.hasOwn(all, name) ? all[name] : value,
      ]);
      passed.set(file, { ...file, contract: replaced(file.contract, Object.fromEntries(own) as Fields) });
    }
    return passed.get(file)!;
  };
  const replaced = (original: Contract, values: Fields): Contract => {
    const { config, followed, before } = original;
    return {
      ...original,
      config: { ...config, vars: values },
      ...(followed && { followed: new Map([...followed].map(([written, file]) => [written, passTo(file)])) }),
      ...(before && { before: before.map(passTo) }),
    };
  };
  return { ...replaced(contract, all), ...(job !== undefined && { job }) };
}

/** Which job a page is of, and the variables that were given for it. An expectation records it. */
export interface Choice {
  job?: string;
  vars?: Fields;
}

/** The contract as a fixture or a caller has chosen it. A job that is gone since keeps the variables that it had. */
export function withChoice(contract: Contract, { job, vars }: Choice = {}): Contract {
  if (job === undefined && vars === undefined) return contract;
  const all = { ...(job !== undefined && contract.config.jobs?.[job]), ...vars };
  return { ...withVariables(contract, all, job), chosenVars: vars };
}

export function choiceOf({ job, chosenVars }: Contract): Choice {
  return { job, vars: chosenVars };
}

/** The names in `vars` and in any of the jobs. */
export function declaredNames({ vars, jobs = {} }: Config): string[] {
  return [...new Set([vars, ...Object.values(jobs)].flatMap((each) => Object.keys(each)))];
}

export function namesFromBefore({ before = [] }: Contract): string[] {
  return before.flatMap(({ contract }) => contract.config.fields.map(({ name }) => name));
}

/** Every variable that an expression of the contract can see. */
export function variableNames(contract: Contract): string[] {
  return [...new Set([...declaredNames(contract.config), ...namesFromBefore(contract)])];
}

/** A fixture that remembers no job is read under the first. */
export function withFixtureChoice(contract: Contract, { job, vars }: Choice = {}): Contract {
  const [first] = vars === undefined ? Object.keys(contract.config.jobs ?? {}) : [];
  return withChoice(contract, { job: job ?? contract.job ?? first, vars: vars ?? contract.chosenVars });
}
