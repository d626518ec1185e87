import { isDeepStrictEqual } from 'node:util';
import { contentOf, type FieldValue, type Result } from '../../core/result';
import { plural, quote } from '../../core/wording';
import type { Mutation } from './mutant';

/** The first thing that is wrong with a damaged page's output, in a sentence. Undefined if nothing is. */
export function damageOf(original: Result, damaged: Result, { changesText }: Mutation): string | undefined {
  const [before, after] = [contentOf(original), contentOf(damaged)];
  if (original.status !== damaged.status) return `The status is ${damaged.status} instead of ${original.status}.`;
  if (!isDeepStrictEqual(before.fields, after.fields)) return differenceOf(before.fields, after.fields, '');
  if (changesText || before.text === after.text) return undefined;
  const [oldLines, lines] = [before.text.split('\n'), after.text.split('\n')];
  const absent = (some: string[], others: Set<string>): string[] => some.filter((line) => !others.has(line));
  const [lost, gained] = [absent(oldLines, new Set(lines)), absent(lines, new Set(oldLines))];
  if (lost[0])
    return `The text loses ${lost.length} of its ${plural(oldLines.length, 'line')}, from ${quote(lost[0], 40)}.`;
  if (gained[0]) return `The text gains ${plural(gained.length, 'line')}, from ${quote(gained[0], 40)}.`;
  return `The text has ${plural(lines.length, 'line')} instead of ${oldLines.length}.`;
}

function differenceOf(before: FieldValue, after: FieldValue, path: string): string {
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length) {
    return `${path} has ${plural(after.length, 'entry', 'entries')} instead of ${before.length}.`;
  }
  if (typeof before === 'object' && typeof after === 'object' && before && after) {
    const others = new Map(Object.entries(after));
    const [key, value] = Object.entries(before).find(([name, own]) => !isDeepStrictEqual(own, others.get(name)))!;
    return differenceOf(
      value,
      others.get(key)!,
      Array.isArray(before) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
    );
  }
  const shown = (value: FieldValue): string => (typeof value === 'string' ? quote(value, 40) : JSON.stringify(value));
  return `${path} is ${shown(after)} instead of ${shown(before)}.`;
}
