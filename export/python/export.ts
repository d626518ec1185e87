import { join, resolve } from 'node:path';
import { type FileChange, planWrite } from '../../project/changes';
import type { ContractFile } from '../../project/contracts';
import { contractValue } from './contract-value';
import { moduleSource } from './module-source';
import { testSource } from './test-source';

/**
 * The Python module for a contract and its unittest file, in `out` or else beside the contract.
 * Throws a `UserError` that names each rule that the module cannot honour; `textOnly` leaves fields out instead.
 */
export function planPythonExport(file: ContractFile, options: { out?: string; textOnly?: boolean }): FileChange[] {
  const contract = contractValue(file, options.textOnly ?? false);
  const folder = resolve(options.out ?? file.folder);
  const name = moduleNameOf(file.name, 'contract');
  return [
    ...planWrite(join(folder, `${name}.py`), moduleSource(contract)),
    ...planWrite(join(folder, `test_${name}.py`), testSource(file, name, folder)),
  ];
}

/** A name that `import` takes. The ending keeps a contract named "html" or "json" from hiding Python's own module. */
export function moduleNameOf(contractName: string, ending: string): string {
  const identifier = contractName.normalize('NFKC').replace(/[^\p{L}\p{Nd}]+/gu, '_');
  return `${identifier.replace(/^(?=\p{Nd})/u, '_')}_${ending}`;
}
