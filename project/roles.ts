// Finds out which contracts in a folder exist to serve other contracts, and so are not jobs themselves.
import { dirname } from 'node:path';
import { locateRule } from '../core/contract/bases';
import { allLinkedContracts } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { contentKindAt } from '../core/contract/json-schema';
import { allEntries, entryTree, parseYaml, stringOf } from '../core/contract/locate';
import { attempt } from '../core/errors';
import { type ContractFile, loadContractFile, pathFrom, readContractSource } from './contracts';
import { pathKeyOf, relativePath } from './files';

export interface LoadedContract {
  path: string;
  file?: ContractFile;
  /** Why the contract is invalid. A base contract need not be valid by itself. */
  error?: ContractError;
  /**
   * `before` and `followed`: another contract uses this one to read pages. `template`: another contract extends this
   * one and inherits its `url`, and this one has no `jobs`. `base`: other contracts extend this one, which may also be
   * a job itself.
   */
  role?: 'before' | 'followed' | 'template' | 'base';
}

export function loadWithRoles(paths: readonly string[]): LoadedContract[] {
  const loaded = paths.map(load);
  const files = loaded.flatMap(({ file }) => file ?? []);
  const linked = files.flatMap(({ contract }) => allLinkedContracts(contract));
  const keysOf = (all: { path: string }[]): Set<string> => new Set(all.map(({ path }) => pathKeyOf(path)));
  const extending = [...files, ...linked].map(({ contract }) => contract).filter(({ bases }) => bases.length > 0);
  const templates = extending.flatMap((contract) => {
    const { base } = locateRule(contract, 'url');
    // The base contracts in between inherit the `url` too, and pass it on.
    return contract.bases.slice(0, base ? contract.bases.indexOf(base) + 1 : 0);
  });
  const keys = {
    before: keysOf([...files, ...linked].flatMap(({ contract }) => contract.before ?? [])),
    followed: keysOf(linked),
    template: keysOf(templates),
    base: keysOf(extending.flatMap(({ bases }) => bases)),
  };
  const valid = keysOf(files);
  for (const { role, target } of loaded.flatMap(({ path, error }) =>
    error ? referencesOfInvalidContract(path) : [],
  )) {
    // Only a valid contract gets a role this way. Otherwise invalid contracts in a cycle would hide each other's
    // errors.
    if (valid.has(pathKeyOf(target))) keys[role].add(pathKeyOf(target));
  }
  return loaded.map((each) => {
    const role = (['before', 'followed', 'template', 'base'] as const).find((kind) =>
      keys[kind].has(pathKeyOf(each.path)),
    );
    return { ...each, role: role === 'template' && each.file?.contract.config.jobs ? 'base' : role };
  });
}

function load(path: string): LoadedContract {
  try {
    return { path, file: loadContractFile(relativePath('.', path)) };
  } catch (error) {
    if (error instanceof ContractError) return { path, error };
    throw error;
  }
}

/**
 * Returns the files that an invalid contract refers to. Without this, a typo in a contract would turn its log-in
 * contract or its base contract into a job, and that job's baseline would remain after the typo is fixed.
 */
function referencesOfInvalidContract(path: string): { role: 'before' | 'followed' | 'template'; target: string }[] {
  const entries = attempt(() => allEntries(entryTree(parseYaml(readContractSource(path))))) ?? [];
  return entries.flatMap((entry) => {
    const written = stringOf(entry);
    if (written === undefined || contentKindAt(entry.path) !== 'file') return [];
    const role = entry.path[0] === 'extends' ? 'template' : entry.path[0] === 'request' ? 'before' : 'followed';
    return { role, target: pathFrom(dirname(path), written) };
  });
}
