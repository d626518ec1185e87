import { definitionsOf, type FieldPlan, listsAmong, shapeOf } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { comparedOf, fieldsIn } from './compared';
import { type Baseline, recordsIn, valueIn } from './file';
import { lineChanges } from './lines';
import type { Changes, RecordChanges } from './types';

export function changesBetween(previous: Baseline | undefined, current: Baseline, fields: FieldPlan[]): Changes {
  const before = previous ?? current;
  const changes: Changes = { state: 'first', since: previous?.since ?? null, records: {}, values: {} };
  for (const compared of comparedOf(fields)) {
    const { name, field, shape } = compared;
    const value = { before: compared.valueIn(before.fields), after: compared.valueIn(current.fields) };
    if (shape?.kind === 'list') {
      changes.records[name] = recordChanges(recordsIn(value.before), recordsIn(value.after), field);
    } else if (identityOf(value.before) !== identityOf(value.after)) changes.values[name] = value;
  }
  const lists = Object.values(changes.records);
  if (lists.length === 0) Object.assign(changes, lineChanges(before.text, current.text));
  const differences = [...lists, changes.lines ?? {}].flatMap((group) => Object.values<unknown[]>({ ...group }));
  const isChanged = differences.some(({ length }) => length > 0) || Object.keys(changes.values).length > 0;
  return previous ? { ...changes, state: isChanged ? 'changed' : 'unchanged' } : changes;
}

function recordChanges(before: Fields[], after: Fields[], list: FieldPlan): RecordChanges {
  const keyNames = listsAmong(definitionsOf(list)).find(({ key }) => key.length > 0)?.key ?? [];
  const keyOf = (record: Fields): Fields => Object.fromEntries(keyNames.map((name) => [name, valueIn(record, name)]));
  const { added, removed } = match(before, after, (record) => identityOf(record, list)).unmatched;
  if (keyNames.length === 0) return { added, changed: [], removed };
  const { pairs, unmatched } = match(removed, added, (record) => identityOf(keyOf(record), list));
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

/**
 * The same for values that differ only in the order of their records or keys. The order of `many` values counts, as
 * only their place says what they belong to. `field` is the one that has the value, or has it as a record.
 */
function identityOf(value: FieldValue, field?: FieldPlan): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => identityOf(item, field));
    return `[${(field && shapeOf(field)?.kind === 'list' ? items.toSorted() : items).join()}]`;
  }
  const fields = field ? fieldsIn(field) : [];
  const entries = Object.entries(value).map(([name, inner]) => {
    const own = fields.find((each) => each.name === name);
    return `${JSON.stringify(name)}:${identityOf(inner, own)}`;
  });
  return `{${entries.toSorted().join()}}`;
}
