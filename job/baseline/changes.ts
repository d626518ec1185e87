import type { FieldPlan } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import type { Baseline } from './file';
import type { Changes, RecordChanges } from './types';

export function changesBetween(previous: Baseline | undefined, current: Baseline, fields: FieldPlan[]): Changes {
  const before = previous ?? current;
  const changes: Changes = { state: 'first', since: previous?.since ?? null, records: {}, values: {} };
  for (const field of fields) {
    const { name } = field;
    if (field.kind === 'list') {
      changes.records[name] = recordChanges(recordsOf(before, name), recordsOf(current, name), field.key);
      continue;
    }
    const value = { before: valueIn(before.fields, name), after: valueIn(current.fields, name) };
    if (identityOf(value.before) !== identityOf(value.after)) changes.values[name] = value;
  }
  const lists = Object.values(changes.records);
  if (lists.length === 0) changes.lines = match(before.text, current.text, (line) => line).unmatched;
  const differences = [...lists, changes.lines ?? {}].flatMap((group) => Object.values<unknown[]>({ ...group }));
  const isChanged = differences.some(({ length }) => length > 0) || Object.keys(changes.values).length > 0;
  return previous ? { ...changes, state: isChanged ? 'changed' : 'unchanged' } : changes;
}

/** None where an earlier contract had no such list. */
export function recordsOf({ fields }: Baseline, name: string): Fields[] {
  const value = valueIn(fields, name);
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

function recordChanges(before: Fields[], after: Fields[], keyNames: string[]): RecordChanges {
  const keyOf = (record: Fields): Fields => Object.fromEntries(keyNames.map((name) => [name, valueIn(record, name)]));
  const { added, removed } = match(before, after, identityOf).unmatched;
  if (keyNames.length === 0) return { added, changed: [], removed };
  const { pairs, unmatched } = match(removed, added, (record) => identityOf(keyOf(record)));
  const changed = pairs.map((pair) => ({ key: keyOf(pair.after), ...pair }));
  return { added: unmatched.added, changed, removed: unmatched.removed };
}

interface Matching<T> {
  pairs: { before: T; after: T }[];
  unmatched: { added: T[]; removed: T[] };
}

/** Pairs items of the same identity wherever they stand. One that occurs twice needs two partners. */
function match<T>(before: T[], after: T[], identify: (item: T) => string): Matching<T> {
  const waiting = new Map<string, number[]>();
  before.forEach((item, index) => {
    const identity = identify(item);
    if (waiting.has(identity)) waiting.get(identity)!.push(index);
    else waiting.set(identity, [index]);
  });
  const pairs: Matching<T>['pairs'] = [];
  const added: T[] = [];
  const paired = new Set<number>();
  for (const item of after) {
    const index = waiting.get(identify(item))?.pop();
    if (index === undefined) added.push(item);
    else {
      paired.add(index);
      pairs.push({ before: before[index]!, after: item });
    }
  }
  return { pairs, unmatched: { added, removed: before.filter((_, index) => !paired.has(index)) } };
}

/** The same for values that differ only in the order of their items or keys. */
function identityOf(value: FieldValue): string {
  if (Array.isArray(value)) return `[${value.map(identityOf).toSorted().join()}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, inner]) => `${JSON.stringify(name)}:${identityOf(inner)}`);
  return `{${entries.toSorted().join()}}`;
}

function valueIn(fields: Fields, name: string): FieldValue {
  return Object.hasOwn(fields, name) ? fields[name]! : null;
}

function isRecord(value: FieldValue): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
