// An empty JSON array is evidence that a list has no records. A path that matches nothing is not.
import type { Definition } from '../contract/plan';
import { jsonPathProblem } from '../select/json-path';
import type { Extraction } from './extraction';
import { findJson } from './json-source';
import { mapGroups, mergeLookups } from './lookup';
import type { Scope } from './scope';

/** Matches where a path starts to select an array's items: a wildcard, a filter or a slice. */
const ITEM_SELECTOR = /\.\*|\[\s*(?:[*?]|-?\d*\s*:)/g;

/** Returns, for each group of areas, whether the field's JSONPath reaches empty arrays there and nothing else. */
export function reachesEmptyArray(extraction: Extraction, field: Definition, areas: readonly Scope[][]): boolean[] {
  const { source } = field;
  if ((source.kind !== 'json' && source.kind !== 'member') || !areas.some(({ length }) => length > 0)) return [];
  const { value: path, rule } = source.path;
  const starts = Array.from(path.matchAll(ITEM_SELECTOR), ({ index }) => path.slice(0, index));
  const arrayPaths = starts.filter((start) => !jsonPathProblem(start));
  // The results of a list's `[*]` are its records, even if they are empty arrays.
  if (field.kind === 'value' || arrayPaths.length === 0) arrayPaths.push(path);
  const lookupsByPath = arrayPaths.map((value) =>
    mapGroups(areas, (all) =>
      findJson(extraction.fork(), field, { ...source, path: { value, rule } }, all, (result) => ({
        found: [isEmptyArray(result.value)],
      })),
    ).map(mergeLookups),
  );
  return areas.map((_, index) =>
    lookupsByPath.some((lookups) => {
      const { found, failure } = lookups[index]!;
      return !failure && found.length > 0 && found.every(Boolean);
    }),
  );
}

export function isEmptyArray(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
