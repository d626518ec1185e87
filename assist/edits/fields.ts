// Writing a field's new definition into a contract, in place of the old one or beside it.
import { isDeepStrictEqual } from 'node:util';
import { removeValue } from '../../core/contract/edit';
import type { Field } from '../../core/contract/field-schema';
import type { RulePath } from '../../core/contract/rule-path';
import type { YamlValue } from '../../core/contract/yaml-text';
import { type Change, setting } from './trial';

/** As it is written in a contract: without unset keys, and in the short form where that says it all. */
export function written(field: Field | string, shortKey: keyof Field = 'select'): YamlValue {
  if (typeof field === 'string') return field;
  const inner = field.fields && (['json', 'ld'] as const).find((key) => field[key] !== undefined);
  const entries = Object.entries(field).flatMap(([key, value]): [string, unknown][] => {
    if (value === undefined) return [];
    if (key === 'either') return [[key, field.either!.map((each) => written(each, shortKey))]];
    if (key !== 'fields' && key !== 'parts') return [[key, value]];
    const fields = Object.entries(field[key]!).map(([name, each]) => [name, written(each, inner ?? shortKey)]);
    return [[key, Object.fromEntries(fields)]];
  });
  const short = entries.length === 1 && field[shortKey];
  return typeof short === 'string' ? short : (Object.fromEntries(entries) as YamlValue);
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
    ...Object.keys(before).flatMap((key): Change | [] =>
      key in after ? [] : (source) => removeValue(source, [...path, key]),
    ),
  ];
}

/** Definitions that may hold on the pages of both, the simplest first. Under `strict`, a later alternative is an error. */
export function combinations(old: Field, now: Field, isStrict: boolean): Field[] {
  if (old.either)
    return [
      { ...old, either: [now, ...old.either] },
      { ...old, either: [...old.either, now] },
    ];
  const differing = (Object.keys({ ...old, ...now }) as (keyof Field)[]).filter(
    (key) => !isDeepStrictEqual(old[key], now[key]),
  );
  const [key] = differing;
  const isBothWritten = differing.length === 1 && old[key!] !== undefined && now[key!] !== undefined;
  const joined = (): Field => ({ ...old, [key!]: [...new Set([old[key!], now[key!]].flat() as string[])].join(', ') });
  const listed = (first: Field, second: Field): Field => ({
    ...old,
    [key!]: [...new Set([first[key!], second[key!]].flat())],
  });
  const inPlace = !isBothWritten
    ? []
    : key === 'each' || key === 'sections' || key === 'table' || (key === 'select' && isStrict)
      ? [joined()]
      : key === 'select' || key === 'column' || key === 'label'
        ? [listed(now, old), listed(old, now)]
        : [];
  return [now, ...inPlace, { either: [now, old] }, { either: [old, now] }];
}
