// After an edit of the contract, matches each current field with its field in the baseline, even if it was renamed.
import { isDeepStrictEqual } from 'node:util';
import { type FieldPlan, fieldsIn, shapeOf } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { asRecords, isRecord, valueIn } from '../flat-fields';
import { entryOf } from './evidence';
import { type FieldShape, isFollowed, type Shape } from './shape';
import { countsOf, wordsOf } from './words';

/** A field of the current contract, linked to the corresponding field in the baseline. */
export interface Counterpart {
  field: FieldPlan;
  kind: 'value' | 'group' | 'list';
  /** The fields inside a list or a group. */
  inner: Counterpart[];
  /** The field's path, relative to its record or to the top level. */
  steps: string[];
  /**
   * The field's path in the baseline. Undefined for a new field, and for a group, whose fields are matched one by one.
   */
  from?: string[];
  /** How the field was read and how it is read now. `before` is missing if the baseline has no shape. */
  shapes: { before?: FieldShape; after?: FieldShape };
  /** True if the field is read from a followed page. */
  isOnFollowedPage: boolean;
}

/** The values that one field has in the records of a list, or at the top. */
interface Column {
  steps: string[];
  values: FieldValue[];
  shape?: FieldShape;
}

/** The records of a list, or the top-level fields, in one of the two runs. `prefix` is the path that leads to them. */
interface Scope {
  holders: Fields[];
  prefix: string;
  shape?: Shape;
}

/** Scores how similar two columns are; 0 means no match. `SIMILARITIES` lists these measures, most reliable first. */
type Similarity = (before: Column, after: Column) => number;

const SIMILARITIES: Similarity[] = [
  (before, after) => Number(hasSameName(before, after) && hasSameSource(before, after)),
  (before, after) => (hasSameSource(before, after) ? 1 + sharedValueFraction(before, after) : 0),
  (before, after) => Number(hasSameName(before, after)),
  (before, after) => Number(before.steps.at(-1) === after.steps.at(-1)),
  (before, after) => (sharedValueFraction(before, after) >= 1 / 2 ? sharedValueFraction(before, after) : 0),
];

/**
 * A last resort when the baseline's rules cannot read the current pages. A field whose name, source and values all
 * differ may still replace a removed field of the same type. Matching the two reports the difference, while treating
 * the field as new would hide it.
 */
const hasSameType: Similarity = (before, after) => Number(typeOf(before) === typeOf(after));

/** The maximum number of a column's values that are compared. */
const SAMPLE_SIZE = 500;

/**
 * Matches `fields` with the baseline's fields. `isReread` is true if `scopes.before` has the current pages, read with
 * the baseline's rules.
 */
export function counterpartsOf(
  fields: readonly FieldPlan[],
  scopes: { before: Scope; after: Scope },
  isReread: boolean,
  isOnFollowedPage = false,
): Counterpart[] {
  const counterparts = unmatchedCounterparts(fields, [], isOnFollowedPage);
  const unmatchedColumns = new Set(columnsIn(scopes.before));
  const unmatchedLeaves = new Map(leavesOf(counterparts).map((leaf) => [leaf, columnAt(scopes.after, leaf.steps)]));
  for (const [leaf, { shape }] of unmatchedLeaves) leaf.shapes.after = shape;
  for (const similarity of isReread ? SIMILARITIES : [...SIMILARITIES, hasSameType]) {
    const candidates = [...unmatchedLeaves].flatMap(([leaf, after]) =>
      [...unmatchedColumns]
        .filter((before) => leaf.kind !== 'list' || ['list', undefined].includes(typeOf(before)))
        .map((before) => ({ leaf, before, after, score: similarity(before, after) })),
    );
    for (const { leaf, before, after, score } of candidates.toSorted((a, b) => b.score - a.score)) {
      if (score === 0 || !unmatchedLeaves.has(leaf) || !unmatchedColumns.delete(before)) continue;
      unmatchedLeaves.delete(leaf);
      leaf.from = before.steps;
      leaf.shapes.before = before.shape;
      if (leaf.kind !== 'list') continue;
      const inside = { before: scopeIn(scopes.before, before), after: scopeIn(scopes.after, after) };
      leaf.inner = counterpartsOf(fieldsIn(leaf.field), inside, isReread, leaf.isOnFollowedPage);
    }
  }
  return counterparts;
}

/** Returns the values and lists, replacing each group with its fields. */
export function leavesOf(counterparts: readonly Counterpart[]): Counterpart[] {
  return counterparts.flatMap((each) => (each.kind === 'group' ? leavesOf(each.inner) : each));
}

/** True if the field may be read differently than it was for the baseline. */
export function mayBeEdited({ shapes: { before, after } }: Counterpart): boolean {
  return !before || before.source !== after?.source || before.reading !== after.reading;
}

/** Returns the value at a path, or undefined if a group along the path is null. */
export function valueAt(holder: Fields, steps: readonly string[]): FieldValue | undefined {
  return steps.reduce<FieldValue | undefined>(
    (value, name) => (value !== undefined && isRecord(value) ? valueIn(value, name) : undefined),
    holder,
  );
}

function unmatchedCounterparts(
  fields: readonly FieldPlan[],
  parentSteps: readonly string[],
  isInFollowed: boolean,
): Counterpart[] {
  return fields.map((field) => {
    const [kind, steps] = [shapeOf(field)?.kind ?? 'value', [...parentSteps, field.name]];
    const isOnFollowedPage = isInFollowed || isFollowed(field);
    const inner = kind === 'group' ? unmatchedCounterparts(fieldsIn(field), steps, isOnFollowedPage) : [];
    return { field, kind, inner, steps, shapes: {}, isOnFollowedPage };
  });
}

/**
 * Returns the columns of a scope. Without a shape, a money value cannot be distinguished from a group, so both an
 * object and each of its members become columns.
 */
function columnsIn(scope: Scope, parentSteps: readonly string[] = []): Column[] {
  const groups = scope.holders.map((holder) => valueAt(holder, parentSteps) ?? null).filter(isRecord);
  return [...new Set(groups.flatMap((group) => Object.keys(group)))].flatMap((name) => {
    const column = columnAt(scope, [...parentSteps, name]);
    if (column.shape) return column;
    const members = columnsIn(scope, column.steps);
    return scope.shape ? members : [...members, column];
  });
}

function columnAt({ holders, prefix, shape }: Scope, steps: string[]): Column {
  const values = holders.map((holder) => valueAt(holder, steps) ?? null);
  return { steps, values, shape: entryOf(shape?.fields, prefix + steps.join('.')) };
}

function scopeIn({ prefix, shape }: Scope, { steps, values }: Column): Scope {
  return { holders: values.flatMap(asRecords), prefix: `${prefix}${steps.join('.')}.`, shape };
}

function hasSameName(before: Column, after: Column): boolean {
  return isDeepStrictEqual(before.steps, after.steps);
}

function hasSameSource(before: Column, after: Column): boolean {
  return before.shape !== undefined && before.shape.source === after.shape?.source;
}

/** Returns the type of a column's values, or undefined if the column has no values. */
function typeOf({ values }: Column): string | undefined {
  const value = values.find((each) => each !== null && !(Array.isArray(each) && each.length === 0));
  if (Array.isArray(value)) return value.every((item) => item === null || isRecord(item)) ? 'list' : 'many';
  return value === undefined ? undefined : typeof value;
}

/**
 * Returns the fraction of the shorter column's values that the other column also has. For a list, the values of its
 * records are compared.
 */
function sharedValueFraction(before: Column, after: Column): number {
  if ((typeOf(before) === 'list') !== (typeOf(after) === 'list')) return 0;
  const [earlier, later] = [sampleOf(before), sampleOf(after)];
  const [shorter, longer] = earlier.length < later.length ? [earlier, later] : [later, earlier];
  const counts = countsOf(longer);
  const shared = [...countsOf(shorter)].reduce(
    (sum, [value, count]) => sum + Math.min(count, counts.get(value) ?? 0),
    0,
  );
  // The second term breaks ties in favour of the column with fewer other values. It is kept small, because a list may
  // well have grown or gained fields.
  return shared === 0 ? 0 : shared / shorter.length + shared / longer.length / SAMPLE_SIZE;
}

function sampleOf(column: Column): string[] {
  const values = itemsOf(column);
  const parts = typeOf(column) === 'list' ? asRecords(values).flatMap((record) => Object.values(record)) : values;
  return parts.map((value) => wordsOf(value).join(' ')).filter(Boolean);
}

function itemsOf({ values }: Column): FieldValue[] {
  return values
    .flat()
    .filter((value) => value !== null)
    .slice(0, SAMPLE_SIZE);
}
