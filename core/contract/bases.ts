// `extends`: how a contract merges with its bases, and in which of the files a rule is written.
import { type Document, isScalar } from 'yaml';
import { lazy } from '../memo';
import { placeOf, type Range } from '../range';
import type { Problem } from './contract-error';
import { schemasAt } from './json-schema';
import { locate, type Located, parseYaml, rangeInScalar } from './locate';
import { parsePath, type RulePath } from './rule-path';
import { dataAt, isMapping, type YamlMapping, type YamlValue } from './yaml-text';

/** These keys are about the file that they stand in. */
const NOT_INHERITED = ['version', 'extends', 'fixtures'];

/** A file that a contract extends, directly or through others. */
export interface Base {
  /** Absolute. */
  path: string;
  /** Its path from the contract's folder, with forward slashes. */
  name: string;
  source: string;
}

/** A contract's own text, and its bases from the nearest on. */
export interface ContractSources {
  readonly source: string;
  readonly bases: readonly Base[];
}

/** One of a contract's files, parsed. */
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

/** The content of the first layer, on top of what it inherits from the others. */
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
  return Object.fromEntries(isField ? inOrderOf(own, merged) : merged);
}

/** The order of a field's keys says what its author means, so those that `own` has take their places in its order. */
function inOrderOf(own: YamlMapping, merged: Map<string, YamlValue | undefined>): [string, YamlValue | undefined][] {
  const written = Object.keys(own).filter((key) => merged.has(key));
  return [...merged.keys()]
    .map((key) => (Object.hasOwn(own, key) ? written.shift()! : key))
    .map((key) => [key, merged.get(key)]);
}

/** `null` removes an inherited key, unless it is a valid value there. It has to be spelt out: `title: #main` is null too. */
function isRemoval({ yaml, source }: Layer, path: RulePath): boolean {
  const { node } = locate(yaml, source, path);
  if (!isScalar(node) || node.source === '') return false;
  const schemas = schemasAt(path);
  return (
    schemas.length > 0 &&
    !schemas.some(({ type, anyOf, allOf, $ref }) => type === 'null' || !(type ?? anyOf ?? allOf ?? $ref))
  );
}

/** Follows a path in the nearest layer that has it. If none has, in the one that has most of it. */
export function locateInLayers(layers: readonly Layer[], path: RulePath): Located & { layer: Layer } {
  let holders = layers.length > 1 && NOT_INHERITED.includes(String(path[0])) ? [layers[0]!] : layers;
  for (let depth = 1; depth <= path.length && holders.length > 1; depth++) {
    const valueIn = (layer: Layer): YamlValue | undefined => dataAt(layer.data(), path.slice(0, depth));
    const deeper = holders.filter((layer) => valueIn(layer) !== undefined);
    if (deeper.length === 0) break;
    // Only mappings merge. Anything else hides the layers below it.
    const end = deeper.findIndex((layer) => !isMapping(valueIn(layer)));
    holders = end < 0 ? deeper : deeper.slice(0, Math.max(end, 1));
  }
  const layer = holders[0]!;
  return { ...locate(layer.yaml, layer.source, path), layer };
}

export interface RulePlace extends Located {
  /** Undefined if the rule is in the contract's own file. */
  base?: Base;
  /** The text that the ranges refer to. */
  source: string;
}

/** Where a rule is written. It is not exact for a rule that is a default. */
export function placeOfRule(contract: ContractSources, rule: string): RulePlace {
  const { layer, ...located } = locateInLayers(layersOf(contract), parsePath(rule));
  return { ...located, base: layer.base, source: layer.source };
}

/** A problem at a rule's key, or at `range` of its text. */
export function problemAt(layers: readonly Layer[], rule: string, message: string, range?: Range): Problem {
  const { layer, node, range: key } = locateInLayers(layers, parsePath(rule));
  const place = (range && rangeInScalar(layer.source, node, range)) ?? key;
  return problemIn(layers, layer, { code: 'invalid-value', message, range: place });
}

/** A problem of one layer as the contract's. One in a base stands at `extends`, and says where it is. */
export function problemIn([own]: readonly Layer[], { base }: Pick<Layer, 'base'>, problem: Problem): Problem {
  if (!base) return problem;
  const { code, message, range } = problem;
  const { line, column } = placeOf(base.source, range.start);
  return {
    code,
    message: `${base.name}:${line}:${column}: ${message}`,
    range: locate(own!.yaml, own!.source, ['extends']).range,
    inBase: { path: base.path, name: base.name, message, range, line, column },
  };
}
