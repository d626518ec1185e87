// The variables in force in a contract.
import type { Fields } from '../result';
import type { Contract, ContractFile } from './contract';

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
