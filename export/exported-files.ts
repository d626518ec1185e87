import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ContractPlace } from '../project/contracts';
import { moduleNameOf } from './python/export';

/** The types and Python modules that have been exported beside a contract. The runtime is shared, and not among them. */
export function exportsOf({ folder, name }: ContractPlace): string[] {
  const modules = ['contract', 'job', 'types'].map((ending) => `${moduleNameOf(name, ending)}.py`);
  return [...modules, `test_${modules[0]}`, `${name}.types.ts`].map((file) => join(folder, file)).filter(existsSync);
}
