// What looking for a field in one scope gives, and how the lookups of many scopes are handled at once.
import { type Code, type DataOf, messageFor } from '../findings/findings';
import type { Range } from '../range';

/** What is wrong with one field in one record. */
export interface Failure {
  code: Code;
  /** What the table of findings makes the message from. */
  data: DataOf<Code>;
  /** Follows the field's path and a colon. */
  message: string;
  range: Range;
  /** The rule at fault. Without it, the field as a whole. */
  rule?: string;
  /** That rule's own `message`, in place of the field's. */
  custom?: string;
}

export function failure<C extends Code>(code: C, data: DataOf<C>, range: Range, rule?: string): Failure {
  return { code, data: data as DataOf<Code>, message: messageFor(code, data), range, rule };
}

/** What was found for a field in one scope. With a `failure`, even an optional field fails. */
export interface Lookup<T> {
  found: T[];
  failure?: Failure;
}

/** Several times as fast as `flat`. */
export function flattened<T>(groups: readonly (readonly T[])[]): T[] {
  if (groups.length === 1) return groups[0]!.slice();
  const items: T[] = [];
  for (const group of groups) for (const item of group) items.push(item);
  return items;
}

/** Applies a function of a whole list to the items of all groups at once, and keeps the groups. */
export function mapGroups<T, R>(groups: readonly (readonly T[])[], mapAll: (items: T[]) => R[]): R[][] {
  const results = mapAll(flattened(groups));
  let end = 0;
  return groups.map(({ length }) => results.slice(end, (end += length)));
}

/** Several lookups as one, with the first failure. */
export function merged<T>(lookups: readonly Lookup<T>[]): Lookup<T> {
  if (lookups.length === 1) return lookups[0]!;
  return {
    found: flattened(lookups.map(({ found }) => found)),
    failure: lookups.find(({ failure }) => failure)?.failure,
  };
}

/** The matches that `pick` leaves. */
export function picked<T>(found: T[], pick: 'first' | 'last' | undefined): T[] {
  return pick === 'last' ? found.slice(-1) : pick ? found.slice(0, 1) : found;
}
