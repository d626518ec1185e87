// Which of the contracts in a folder are there for the sake of others.
import { dirname } from 'node:path';
import { placeOfRule } from '../core/contract/bases';
import { allLinked } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { holdsAt } from '../core/contract/json-schema';
import { allEntries, entryTree, parseYaml, stringOf } from '../core/contract/locate';
import { attempt } from '../core/errors';
import { type ContractFile, loadContractFile, pathFrom, readContractSource } from './contracts';
import { pathKeyOf, relativePath } from './files';

export interface LoadedContract {
  path: string;
  file?: ContractFile;
  /** A base need not be valid by itself. */
  error?: ContractError;
  /**
   * `before` and `followed`: another reads pages under it. `template`: another extends it and takes its `url`, and it has no
   * `jobs`. `base`: others extend it, and it may be a job as well.
   */
  role?: 'before' | 'followed' | 'template' | 'base';
}

export function loadTogether(paths: readonly string[]): LoadedContract[] {
  const loaded = paths.map(load);
  const files = loaded.flatMap(({ file }) => file ?? []);
  const linked = files.flatMap(({ contract }) => allLinked(contract));
  const keysOf = (all: { path: string }[]): Set<string> => new Set(all.map(({ path }) => pathKeyOf(path)));
  const extending = [...files, ...linked].map(({ contract }) => contract).filter(({ bases }) => bases.length > 0);
  const templates = extending.flatMap((contract) => {
    const { base } = placeOfRule(contract, 'url');
    // The bases in between inherit the `url` too, and pass it on.
    return contract.bases.slice(0, base ? contract.bases.indexOf(base) + 1 : 0);
  });
  const keys = {
    before: keysOf([...files, ...linked].flatMap(({ contract }) => contract.before ?? [])),
    followed: keysOf(linked),
    template: keysOf(templates),
    base: keysOf(extending.flatMap(({ bases }) => bases)),
  };
  const valid = keysOf(files);
  for (const { role, target } of loaded.flatMap(({ path, error }) => (error ? namedByInvalid(path) : []))) {
    // Invalid contracts in a loop must not excuse each other.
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

/** Or a slip in a contract would turn its log-in or its base into a job, which a baseline then keeps for good. */
function namedByInvalid(path: string): { role: 'before' | 'followed' | 'template'; target: string }[] {
  const entries = attempt(() => allEntries(entryTree(parseYaml(readContractSource(path))))) ?? [];
  return entries.flatMap((entry) => {
    const written = stringOf(entry);
    if (written === undefined || holdsAt(entry.path) !== 'file') return [];
    const role = entry.path[0] === 'extends' ? 'template' : entry.path[0] === 'request' ? 'before' : 'followed';
    return { role, target: pathFrom(dirname(path), written) };
  });
}
