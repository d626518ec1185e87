// Writes a field's new definition into a contract, replacing the old definition or combining the two.
import { isDeepStrictEqual } from 'node:util';
import { layersOf, mergedData } from '../../core/contract/bases';
import type { Contract } from '../../core/contract/contract';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import type { RulePath } from '../../core/contract/rule-path';
import { dataAt, type YamlValue } from '../../core/contract/yaml-text';
import { parseExpressionCached } from '../../core/expressions/syntax';
import { INPUT_FORMATS } from '../../core/parse/input-formats';
import { type Change, removeAt, setAt } from './trial';

/** Returns the fields as the contract and its base contracts write them, before they are compiled. */
export function writtenFieldsOf(contract: Contract): FieldMap {
  return (writtenAt(contract, ['fields']) ?? {}) as FieldMap;
}

export function writtenAt(contract: Contract, path: RulePath): YamlValue | undefined {
  return dataAt(mergedData(layersOf(contract)), path);
}

/** Returns the key that a top-level field's short form means: `title: h1` is short for `title: { select: h1 }`. */
export function shortKeyOf({ config }: Contract): 'json' | 'select' {
  return INPUT_FORMATS[config.input.format].rootScope === 'json' ? 'json' : 'select';
}

/** Converts a field to the YAML value to write: without undefined keys, and in the short form where possible. */
export function fieldToYaml(field: Field | string, shortKey: keyof Field = 'select'): YamlValue {
  if (typeof field === 'string') return field;
  const inner = field.fields && (['json', 'ld'] as const).find((key) => field[key] !== undefined);
  const entries = Object.entries(field).flatMap(([key, value]): [string, unknown][] => {
    if (value === undefined) return [];
    if (key === 'either') return [[key, field.either!.map((each) => fieldToYaml(each, shortKey))]];
    if (key !== 'fields' && key !== 'parts') return [[key, value]];
    const fields = Object.entries(field[key]!).map(([name, each]) => [name, fieldToYaml(each, inner ?? shortKey)]);
    return [[key, Object.fromEntries(fields)]];
  });
  const short = entries.length === 1 && field[shortKey];
  return typeof short === 'string' ? short : (Object.fromEntries(entries) as YamlValue);
}

export function isComputed(field: Field | string | undefined): boolean {
  return typeof field === 'object' && field.compute !== undefined;
}

/**
 * Returns a version of the field that can be extracted without the other fields. If an expression in it reads `top`,
 * the computed fields are removed, and so are the list rules that may refer to them.
 */
export function withoutTopReferences(field: Field): Field {
  const readsTop = (each: Field | string): boolean => {
    if (typeof each === 'string') return false;
    const expressions = [each.compute, each.where].flatMap((code) =>
      typeof code === 'string' ? parseExpressionCached(code) : [],
    );
    const inner = [...Object.values({ ...each.parts, ...each.fields }), ...(each.either ?? [])];
    return (
      expressions.some((read) => 'names' in read && read.names.some(({ name }) => name === 'top')) ||
      inner.some(readsTop)
    );
  };
  const withoutComputedFields = (each: Field): Field => {
    if (!each.fields) return each;
    const { where: _where, key: _key, order: _order, unique: _unique, max: _max, ...rest } = each;
    const read = Object.entries(each.fields).filter(([, inner]) => !isComputed(inner));
    return {
      ...rest,
      fields: Object.fromEntries(
        read.map(([name, inner]) => [name, typeof inner === 'string' ? inner : withoutComputedFields(inner)]),
      ),
    };
  };
  return readsTop(field) ? withoutComputedFields(field) : field;
}

/** Returns the smallest changes that turn `old` into `updated`, so that the comments on unchanged keys are kept. */
export function changesToWrite(path: RulePath, old: YamlValue | undefined, updated: YamlValue): Change[] {
  if (isDeepStrictEqual(old, updated)) return [];
  const [before, after] = [old, updated].map((each) =>
    typeof each === 'object' && each && !Array.isArray(each) ? (each as Record<string, YamlValue>) : undefined,
  );
  if (!before || !after || !Object.keys(after).some((key) => key in before)) return [setAt(path, updated)];
  return [
    ...Object.keys(after).flatMap((key) => changesToWrite([...path, key], before[key], after[key]!)),
    ...Object.keys(before)
      .filter((key) => !(key in after))
      .map((key) => removeAt([...path, key])),
  ];
}

/** Returns definitions that may pass on both the old and the new pages, the simplest first. */
export function combinedDefinitions(old: Field, updated: Field, isStrict: boolean): Field[] {
  return [...inPlaceDefinitions(old, updated, isStrict), ...eitherDefinitions(old, updated)];
}

/**
 * Returns the new definition alone and, if exactly one key differs, definitions with both values of that key. Under
 * `strict`, falling back to a later alternative is an error, so selectors are joined with a comma instead.
 */
export function inPlaceDefinitions(old: Field, updated: Field, isStrict = false): Field[] {
  if (old.either) return [];
  const keys = Object.keys({ ...old, ...updated }) as (keyof Field)[];
  const [key, otherKey] = keys.filter((each) => !isDeepStrictEqual(old[each], updated[each]));
  if (!key || otherKey || old[key] === undefined || updated[key] === undefined) return [updated];
  const valuesOf = (...fields: Field[]): string[] => [
    ...new Set(fields.flatMap((field) => field[key] as string | string[])),
  ];
  if (key === 'each' || key === 'sections' || key === 'table' || (key === 'select' && isStrict))
    return [updated, { ...old, [key]: valuesOf(old, updated).join(', ') }];
  if (key === 'select' || key === 'column' || key === 'label')
    return [updated, { ...old, [key]: valuesOf(updated, old) }, { ...old, [key]: valuesOf(old, updated) }];
  return [updated];
}

/** Returns two `either` definitions: one with the new definition first, and one with it last. */
export function eitherDefinitions(old: Field, updated: Field): Field[] {
  const [keys, olds] = old.either ? [old, old.either] : [{}, [old]];
  return [
    { ...keys, either: [updated, ...olds] },
    { ...keys, either: [...olds, updated] },
  ];
}
