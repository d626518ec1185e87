// Implements `extends`: merges a contract with its bases, and finds which of the files defines a rule.
import { type Document, isScalar } from 'yaml';
import { lazy } from '../memo';
import { lineAndColumnAt, type Range } from '../range';
import type { Problem } from './contract-error';
import { schemasAt } from './json-schema';
import { locate, type Located, parseYaml, rangeInScalar } from './locate';
import { parsePath, type RulePath } from './rule-path';
import { dataAt, isMapping, type YamlMapping, type YamlValue } from './yaml-text';

/** These keys describe the file that contains them, so a contract does not inherit them. */
const NOT_INHERITED = ['version', 'extends', 'fixtures'];

/** A file that a contract extends, directly or through other bases. */
export interface Base {
  /** The absolute path. */
  path: string;
  /** The path relative to the contract's folder, with forward slashes. */
  name: string;
  source: string;
}

/** A contract's own source text, and its bases, nearest first. */
export interface ContractSources {
  readonly source: string;
  readonly bases: readonly Base[];
}

/** One parsed file of a contract: either the contract's own file or a base. */
export interface Layer {
  source: string;
  /** Undefined for the contract's own file. */
  base?: Base;
  yaml: Document.Parsed;
  data: () => YamlValue;
}

export function layerOf(source: string, base?: Base): Layer {
  const yaml = parseYaml(source);
  return { source, base, yaml, data: lazy(() => (yaml.toJS() as YamlValue) ?? {}) };
}

export function layersOf({ source, bases }: ContractSources): Layer[] {
  return [layerOf(source), ...bases.map((base) => layerOf(base.source, base))];
}

/** Returns the first layer's data, merged over the data inherited from the remaining layers. */
export function mergedData([own, ...bases]: readonly Layer[]): YamlValue {
  return bases.length === 0 ? own!.data() : merge(inheritedData(bases), own!.data(), [], own!);
}

export function inheritedData(bases: readonly Layer[]): YamlMapping {
  const entries = Object.entries(mergedData(bases) as YamlMapping);
  return Object.fromEntries(entries.filter(([key]) => !NOT_INHERITED.includes(key)));
}

function merge(inherited: YamlValue | undefined, own: YamlValue, path: RulePath, layer: Layer): YamlValue {
  if (!isMapping(inherited) || !isMapping(own)) return own;
  const merged = new Map(Object.entries(inherited));
  for (const [key, value] of Object.entries(own)) {
    if (value === null && merged.has(key) && isRemoval(layer, [...path, key])) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value!, [...path, key], layer));
  }
  const isField = ['fields', 'parts'].includes(String(path.at(-2)));
  return Object.fromEntries(isField ? reorderLike(own, merged) : merged);
}

/**
 * Returns the merged entries, with the keys of `own` rearranged into the order that `own` lists them in. The order of a
 * field's keys matters for steps and `parse`.
 */
function reorderLike(own: YamlMapping, merged: Map<string, YamlValue | undefined>): [string, YamlValue | undefined][] {
  const written = Object.keys(own).filter((key) => merged.has(key));
  return [...merged.keys()]
    .map((key) => (Object.hasOwn(own, key) ? written.shift()! : key))
    .map((key) => [key, merged.get(key)]);
}

/**
 * True if the `null` at `path` removes an inherited key, which it does unless `null` is a valid value there. The `null`
 * must be written out, because YAML also reads `title: #main` as null.
 */
function isRemoval({ yaml, source }: Layer, path: RulePath): boolean {
  const { node } = locate(yaml, source, path);
  if (!isScalar(node) || node.source === '') return false;
  const schemas = schemasAt(path);
  return (
    schemas.length > 0 &&
    !schemas.some(({ type, anyOf, allOf, $ref }) => type === 'null' || !(type ?? anyOf ?? allOf ?? $ref))
  );
}

/** Locates a path in the nearest layer that defines it, or else in the layer that defines its longest prefix. */
export function locateInLayers(layers: readonly Layer[], path: RulePath): Located & { layer: Layer } {
  let candidates = layers.length > 1 && NOT_INHERITED.includes(String(path[0])) ? [layers[0]!] : layers;
  for (let depth = 1; depth <= path.length && candidates.length > 1; depth++) {
    const valueIn = (layer: Layer): YamlValue | undefined => dataAt(layer.data(), path.slice(0, depth));
    const deeper = candidates.filter((layer) => valueIn(layer) !== undefined);
    if (deeper.length === 0) break;
    // Only mappings merge. Any other value hides the layers below it.
    const end = deeper.findIndex((layer) => !isMapping(valueIn(layer)));
    candidates = end < 0 ? deeper : deeper.slice(0, Math.max(end, 1));
  }
  const layer = candidates[0]!;
  return { ...locate(layer.yaml, layer.source, path), layer };
}

export interface RuleLocation extends Located {
  /** Undefined if the rule is in the contract's own file. */
  base?: Base;
  /** The text that the ranges refer to. */
  source: string;
}

/** Returns the file and range where a rule is written. `isExact` is false if the rule is an unwritten default. */
export function locateRule(contract: ContractSources, rule: string): RuleLocation {
  const { layer, ...located } = locateInLayers(layersOf(contract), parsePath(rule));
  return { ...located, base: layer.base, source: layer.source };
}

/** Creates a problem located at a rule's key, or at `range` within the rule's string value. */
export function problemAt(layers: readonly Layer[], rule: string, message: string, range?: Range): Problem {
  const { layer, node, range: key } = locateInLayers(layers, parsePath(rule));
  const place = (range && rangeInScalar(layer.source, node, range)) ?? key;
  return toContractProblem(layers, layer, { code: 'invalid-value', message, range: place });
}

/**
 * Converts a problem in one layer to a problem of the whole contract. A problem in a base is shown at the contract's
 * `extends` key, and its message names the position in the base.
 */
export function toContractProblem([own]: readonly Layer[], { base }: Pick<Layer, 'base'>, problem: Problem): Problem {
  if (!base) return problem;
  const { code, message, range } = problem;
  const { line, column } = lineAndColumnAt(base.source, range.start);
  return {
    code,
    message: `${base.name}:${line}:${column}: ${message}`,
    range: locate(own!.yaml, own!.source, ['extends']).range,
    inBase: { path: base.path, name: base.name, message, range, line, column },
  };
}
