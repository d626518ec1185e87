// After an edit of the contract: which of the baseline's fields each field was, whatever it is called now.
import { isDeepStrictEqual } from 'node:util';
import { type FieldPlan, fieldsIn, shapeOf } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { asRecords, isRecord, valueIn } from '../flat-fields';
import { entryOf } from './evidence';
import { type FieldShape, isFollowed, type Shape } from './shape';
import { countsOf, wordsOf } from './words';

/** A field of today's contract, and what it was in the baseline. */
export interface Counterpart {
  field: FieldPlan;
  kind: 'value' | 'group' | 'list';
  /** A list's or a group's. */
  inner: Counterpart[];
  /** The names that lead to it from its record, or from the top. */
  steps: string[];
  /** The same in the baseline. A new field has none, and neither has a group, whose fields each have their own. */
  from?: string[];
  /** How it is read. A baseline without a shape does not say how it was read. */
  shapes: { before?: FieldShape; after?: FieldShape };
  /** It is read from a followed page. */
  isOnFollowedPage: boolean;
}

/** The values that one field has in the records of a list, or at the top. */
interface Column {
  steps: string[];
  values: FieldValue[];
  shape?: FieldShape;
}

/** One run's side of a list, or of the top. `prefix` is the path of its fields. */
interface Scope {
  holders: Fields[];
  prefix: string;
  shape?: Shape;
}

/** By which a field is recognized, best first. Each gives how alike two columns are, and 0 if they are not. */
type Likeness = (before: Column, after: Column) => number;

const LIKENESSES: Likeness[] = [
  (before, after) => Number(hasSameName(before, after) && hasSameSource(before, after)),
  (before, after) => (hasSameSource(before, after) ? 1 + sharedValues(before, after) : 0),
  (before, after) => Number(hasSameName(before, after)),
  (before, after) => Number(before.steps.at(-1) === after.steps.at(-1)),
  (before, after) => (sharedValues(before, after) >= 1 / 2 ? sharedValues(before, after) : 0),
];

/**
 * If the baseline's rules cannot read today's pages, a field whose name, source and values all differ may still be a
 * removed field of its type. Taking it for that field reports the difference, which taking it for a new one would lose.
 */
const hasSameType: Likeness = (before, after) => Number(typeOf(before) === typeOf(after));

/** So many of a column's values are enough to recognize it. */
const SAMPLE_SIZE = 500;

/** `isReread` says that `scopes.before` has today's pages as the baseline's rules read them. */
export function counterpartsOf(
  fields: readonly FieldPlan[],
  scopes: { before: Scope; after: Scope },
  isReread: boolean,
  isOnFollowedPage = false,
): Counterpart[] {
  const counterparts = unlinked(fields, [], isOnFollowedPage);
  const free = new Set(columnsIn(scopes.before));
  const waiting = new Map(leavesOf(counterparts).map((leaf) => [leaf, columnAt(scopes.after, leaf.steps)]));
  for (const [leaf, { shape }] of waiting) leaf.shapes.after = shape;
  for (const likeness of isReread ? LIKENESSES : [...LIKENESSES, hasSameType]) {
    const candidates = [...waiting].flatMap(([leaf, after]) =>
      [...free]
        .filter((before) => leaf.kind !== 'list' || ['list', undefined].includes(typeOf(before)))
        .map((before) => ({ leaf, before, after, score: likeness(before, after) })),
    );
    for (const { leaf, before, after, score } of candidates.toSorted((a, b) => b.score - a.score)) {
      if (score === 0 || !waiting.has(leaf) || !free.delete(before)) continue;
      waiting.delete(leaf);
      leaf.from = before.steps;
      leaf.shapes.before = before.shape;
      if (leaf.kind !== 'list') continue;
      const inside = { before: scopeIn(scopes.before, before), after: scopeIn(scopes.after, after) };
      leaf.inner = counterpartsOf(fieldsIn(leaf.field), inside, isReread, leaf.isOnFollowedPage);
    }
  }
  return counterparts;
}

/** The values and lists, with groups opened. */
export function leavesOf(counterparts: readonly Counterpart[]): Counterpart[] {
  return counterparts.flatMap((each) => (each.kind === 'group' ? leavesOf(each.inner) : each));
}

/** Whether it may be read in another way than in the baseline. */
export function mayBeEdited({ shapes: { before, after } }: Counterpart): boolean {
  return !before || before.source !== after?.source || before.reading !== after.reading;
}

/** Undefined if a group on the way is null. */
export function valueAt(holder: Fields, steps: readonly string[]): FieldValue | undefined {
  return steps.reduce<FieldValue | undefined>(
    (value, name) => (value !== undefined && isRecord(value) ? valueIn(value, name) : undefined),
    holder,
  );
}

function unlinked(fields: readonly FieldPlan[], around: readonly string[], isInFollowed: boolean): Counterpart[] {
  return fields.map((field) => {
    const [kind, steps] = [shapeOf(field)?.kind ?? 'value', [...around, field.name]];
    const isOnFollowedPage = isInFollowed || isFollowed(field);
    const inner = kind === 'group' ? unlinked(fieldsIn(field), steps, isOnFollowedPage) : [];
    return { field, kind, inner, steps, shapes: {}, isOnFollowedPage };
  });
}

/** Without a shape, money cannot be told from a group, so an object is a column and so is each of its members. */
function columnsIn(scope: Scope, around: readonly string[] = []): Column[] {
  const groups = scope.holders.map((holder) => valueAt(holder, around) ?? null).filter(isRecord);
  return [...new Set(groups.flatMap((group) => Object.keys(group)))].flatMap((name) => {
    const column = columnAt(scope, [...around, name]);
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

/** Undefined if it has no value. */
function typeOf({ values }: Column): string | undefined {
  const value = values.find((each) => each !== null && !(Array.isArray(each) && each.length === 0));
  if (Array.isArray(value)) return value.every((item) => item === null || isRecord(item)) ? 'list' : 'many';
  return value === undefined ? undefined : typeof value;
}

/** The share of the shorter column's values that the other has too. Those of a list are those of its records. */
function sharedValues(before: Column, after: Column): number {
  if ((typeOf(before) === 'list') !== (typeOf(after) === 'list')) return 0;
  const [earlier, later] = [sampleOf(before), sampleOf(after)];
  const [shorter, longer] = earlier.length < later.length ? [earlier, later] : [later, earlier];
  const counts = countsOf(longer);
  const shared = [...countsOf(shorter)].reduce(
    (sum, [value, count]) => sum + Math.min(count, counts.get(value) ?? 0),
    0,
  );
  // Among equally good columns, the one that has least else wins. A list may well have grown, or gained fields.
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
