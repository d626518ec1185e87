// The result of searching for a field in one scope, and helpers that handle the results of many scopes at once.
import { type Code, type DataOf, messageFor } from '../findings/findings';
import type { Range } from '../range';

/** What is wrong with one field in one record. */
export interface FieldProblem {
  code: Code;
  /** The data from which the table of findings builds the message. */
  data: DataOf<Code>;
  /** The message without its prefix, which is the field's path and a colon. */
  message: string;
  range: Range;
  /** The rule at fault. Defaults to the field's own rule. */
  rule?: string;
  /** The `message` of the rule at fault, which overrides the field's `message`. */
  custom?: string;
}

export function fieldProblem<C extends Code>(code: C, data: DataOf<C>, range: Range, rule?: string): FieldProblem {
  return { code, data: data as DataOf<Code>, message: messageFor(code, data), range, rule };
}

/** What was found for a field in one scope. With a `failure`, even an optional field fails. */
export interface Lookup<T> {
  found: T[];
  failure?: FieldProblem;
}

/** Like `Array.prototype.flat`, but several times as fast. */
export function flatten<T>(groups: readonly (readonly T[])[]): T[] {
  if (groups.length === 1) return groups[0]!.slice();
  const items: T[] = [];
  for (const group of groups) for (const item of group) items.push(item);
  return items;
}

/** Calls `mapAll` once with the items of all groups, and splits the results into the same groups. */
export function mapGroups<T, R>(groups: readonly (readonly T[])[], mapAll: (items: T[]) => R[]): R[][] {
  const results = mapAll(flatten(groups));
  let end = 0;
  return groups.map(({ length }) => results.slice(end, (end += length)));
}

/** Merges several lookups into one, and keeps the first failure. */
export function mergeLookups<T>(lookups: readonly Lookup<T>[]): Lookup<T> {
  if (lookups.length === 1) return lookups[0]!;
  return {
    found: flatten(lookups.map(({ found }) => found)),
    failure: lookups.find(({ failure }) => failure)?.failure,
  };
}

/** Returns the matches that `pick` selects. */
export function applyPick<T>(found: T[], pick: 'first' | 'last' | undefined): T[] {
  return pick === 'last' ? found.slice(-1) : pick ? found.slice(0, 1) : found;
}
