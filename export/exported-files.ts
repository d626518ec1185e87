import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ContractLocation } from '../project/contracts';
import { moduleNameOf } from './python/export';

/**
 * Returns the type files and Python modules that exist beside a contract. The runtime is omitted, as contracts share
 * it.
 */
export function exportedFilesOf({ folder, name }: ContractLocation): string[] {
  const modules = ['contract', 'job', 'types'].map((suffix) => `${moduleNameOf(name, suffix)}.py`);
  return [...modules, `test_${modules[0]}`, `${name}.types.ts`].map((file) => join(folder, file)).filter(existsSync);
}
