// Edits a contract that may have base contracts. Only the contract's own file changes, because other contracts may
// share the bases.
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { type ContractSources, inheritedData, layerOf, layersOf, mergedData } from './bases';
import type { Edit } from './contract-error';
import { applyEdits, composeEdits, removeValue, setValue } from './edit';
import type { RulePath } from './rule-path';
import { dataAt, isMapping, type YamlMapping, type YamlValue } from './yaml-text';

type Change = (source: string) => Edit[];

/** Returns the contract as a single YAML text, including what it inherits. */
function mergedSource(contract: ContractSources): string {
  if (contract.bases.length === 0) return contract.source;
  return stringify(mergedData(layersOf(contract)), { aliasDuplicateObjects: false, lineWidth: 0 });
}

/** Returns edits to `contract.source` that have the same effect as applying `changes` to the merged contract. */
export function editContract(contract: ContractSources, changes: readonly Change[]): Edit[] {
  if (contract.bases.length === 0) return composeEdits(contract.source, changes);
  const merged = mergedSource(contract);
  const changed = applyEdits(merged, composeEdits(merged, changes));
  const inherited = inheritedData(layersOf(contract).slice(1));
  const overrides = differences(layerOf(merged).data(), layerOf(changed).data(), []).map(
    ({ path, value }): Change =>
      (source) => {
        const own = overrideFor(dataAt(inherited, path), value);
        return own === undefined ? removeValue(source, path) : setValue(source, path, own);
      },
  );
  return composeEdits(contract.source, overrides);
}

function differences(
  before: YamlValue | undefined,
  after: YamlValue | undefined,
  path: RulePath,
): { path: RulePath; value: YamlValue | undefined }[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isMapping(before) || !isMapping(after)) return [{ path, value: after }];
  return keysOfBoth(after, before).flatMap((key) =>
    differences(dataAt(before, [key]), dataAt(after, [key]), [...path, key]),
  );
}

/** Returns the value to write in the contract so that merging it over `inherited` results in `wanted`. */
function overrideFor(inherited: YamlValue | undefined, wanted: YamlValue | undefined): YamlValue | undefined {
  if (wanted === undefined) return inherited === undefined ? undefined : null;
  if (!isMapping(inherited) || !isMapping(wanted)) return wanted;
  return Object.fromEntries(
    keysOfBoth(wanted, inherited).map((key) => [key, overrideFor(dataAt(inherited, [key]), dataAt(wanted, [key]))]),
  );
}

function keysOfBoth(first: YamlMapping, second: YamlMapping): string[] {
  return [...new Set([...Object.keys(first), ...Object.keys(second)])];
}
