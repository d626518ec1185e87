// Maps a YAML entry of a contract to its field, and to that field's traces in an analysis.
import { allTraces } from '../../assist/pages';
import type { Entry } from '../../core/contract/locate';
import { formatPath, type RulePath } from '../../core/contract/rule-path';
import type { Trace } from '../../core/fields/trace';

const FIELD_CONTAINER_KEYS = new Set(['fields', 'parts', 'either']);

/** Returns the path of the innermost field, part or `either` alternative that is or contains the entry. */
export function fieldPathOf({ path }: Entry): RulePath | undefined {
  let length = 0;
  while (FIELD_CONTAINER_KEYS.has(String(path[length])) && length + 1 < path.length) length += 2;
  return path[0] === 'fields' && length > 0 ? path.slice(0, length) : undefined;
}

/** Returns a field's traces in all records. For a field with `either`, returns the traces of its alternatives. */
export function tracesAt(path: RulePath, traces: Trace[] | undefined): Trace[] {
  const rule = formatPath(path);
  const isOwn = (other: string): boolean =>
    other.startsWith(rule) && /^(?:\.either\[\d+\])*$/.test(other.slice(rule.length));
  return allTraces(traces).filter((trace) => isOwn(trace.rule));
}
