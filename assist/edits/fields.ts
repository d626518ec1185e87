// Writing a field's new definition into a contract, in place of the old one or beside it.
import { isDeepStrictEqual } from 'node:util';
import { layersOf, mergedData } from '../../core/contract/bases';
import type { Contract } from '../../core/contract/contract';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import type { RulePath } from '../../core/contract/rule-path';
import { dataAt, type YamlValue } from '../../core/contract/yaml-text';
import { parsedExpression } from '../../core/expressions/syntax';
import { INPUT_FORMATS } from '../../core/parse/input-formats';
import { type Change, removing, setting } from './trial';

/** As the contract and its bases have them, before they are compiled. */
export function writtenFieldsOf(contract: Contract): FieldMap {
  return (writtenAt(contract, ['fields']) ?? {}) as FieldMap;
}

export function writtenAt(contract: Contract, path: RulePath): YamlValue | undefined {
  return dataAt(mergedData(layersOf(contract)), path);
}

/** The key that a top-level field's short form stands for. */
export function shortKeyOf({ config }: Contract): 'json' | 'select' {
  return INPUT_FORMATS[config.input.format].rootScope === 'json' ? 'json' : 'select';
}

/** As it is written in a contract: without unset keys, and in the short form where that says it all. */
export function asWritten(field: Field | string, shortKey: keyof Field = 'select'): YamlValue {
  if (typeof field === 'string') return field;
  const inner = field.fields && (['json', 'ld'] as const).find((key) => field[key] !== undefined);
  const entries = Object.entries(field).flatMap(([key, value]): [string, unknown][] => {
    if (value === undefined) return [];
    if (key === 'either') return [[key, field.either!.map((each) => asWritten(each, shortKey))]];
    if (key !== 'fields' && key !== 'parts') return [[key, value]];
    const fields = Object.entries(field[key]!).map(([name, each]) => [name, asWritten(each, inner ?? shortKey)]);
    return [[key, Object.fromEntries(fields)]];
  });
  const short = entries.length === 1 && field[shortKey];
  return typeof short === 'string' ? short : (Object.fromEntries(entries) as YamlValue);
}

export function isComputed(field: Field | string | undefined): boolean {
  return typeof field === 'object' && field.compute !== undefined;
}

/**
 * A field that can be read by itself. If an expression inside it reads `top`, that is the field without its expressions,
 * and without the rules that may name them.
 */
export function withoutTop(field: Field): Field {
  const readsTop = (each: Field | string): boolean => {
    if (typeof each === 'string') return false;
    const expressions = [each.compute, each.where].flatMap((code) =>
      typeof code === 'string' ? parsedExpression(code) : [],
    );
    const inner = [...Object.values({ ...each.parts, ...each.fields }), ...(each.either ?? [])];
    return (
      expressions.some((read) => 'names' in read && read.names.some(({ name }) => name === 'top')) ||
      inner.some(readsTop)
    );
  };
  const stripped = (each: Field): Field => {
    if (!each.fields) return each;
    const { where: _where, key: _key, order: _order, unique: _unique, max: _max, ...rest } = each;
    const read = Object.entries(each.fields).filter(([, inner]) => !isComputed(inner));
    return {
      ...rest,
      fields: Object.fromEntries(
        read.map(([name, inner]) => [name, typeof inner === 'string' ? inner : stripped(inner)]),
      ),
    };
  };
  return readsTop(field) ? stripped(field) : field;
}

/** Only what differs is touched, so that the comments on the rest stay. */
export function changesToWrite(path: RulePath, old: YamlValue | undefined, now: YamlValue): Change[] {
  if (isDeepStrictEqual(old, now)) return [];
  const [before, after] = [old, now].map((each) =>
    typeof each === 'object' && each && !Array.isArray(each) ? (each as Record<string, YamlValue>) : undefined,
  );
  if (!before || !after || !Object.keys(after).some((key) => key in before)) return [setting(path, now)];
  return [
    ...Object.keys(after).flatMap((key) => changesToWrite([...path, key], before[key], after[key]!)),
    ...Object.keys(before)
      .filter((key) => !(key in after))
      .map((key) => removing([...path, key])),
  ];
}

/** Definitions that may hold on the pages of both, the simplest first. */
export function combinations(old: Field, now: Field, isStrict: boolean): Field[] {
  return [...inPlaceForms(old, now, isStrict), ...eitherForms(old, now)];
}

/**
 * The new definition alone and, if one key differs, with both of its values.
 * Under `strict`, a later alternative is an error.
 */
export function inPlaceForms(old: Field, now: Field, isStrict = false): Field[] {
  if (old.either) return [];
  const keys = Object.keys({ ...old, ...now }) as (keyof Field)[];
  const [key, otherKey] = keys.filter((each) => !isDeepStrictEqual(old[each], now[each]));
  if (!key || otherKey || old[key] === undefined || now[key] === undefined) return [now];
  const valuesOf = (...fields: Field[]): string[] => [
    ...new Set(fields.flatMap((field) => field[key] as string | string[])),
  ];
  if (key === 'each' || key === 'sections' || key === 'table' || (key === 'select' && isStrict))
    return [now, { ...old, [key]: valuesOf(old, now).join(', ') }];
  if (key === 'select' || key === 'column' || key === 'label')
    return [now, { ...old, [key]: valuesOf(now, old) }, { ...old, [key]: valuesOf(old, now) }];
  return [now];
}

/** A choice between the two, with the new definition first and with it last. */
export function eitherForms(old: Field, now: Field): Field[] {
  const [keys, olds] = old.either ? [old, old.either] : [{}, [old]];
  return [
    { ...keys, either: [now, ...olds] },
    { ...keys, either: [...olds, now] },
  ];
}
