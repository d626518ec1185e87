import { type FieldPlan, fieldsIn, shapeOf } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue } from '../../core/result';
import { comparedOf, keyNamesOf, listsOf, watchedAmong } from './compared';
import { type Baseline, isRecord, recordsIn, valueIn } from './file';
import { lineChanges } from './lines';
import type { Changes, RecordChanges } from './types';

export function changesBetween(previous: Baseline | undefined, current: Baseline, { fields, drift }: Config): Changes {
  const before = previous ?? current;
  const changes: Changes = { state: 'first', since: previous?.since ?? null, records: {}, values: {} };
  for (const { name } of listsOf(fields)) changes.records[name] = { added: [], changed: [], removed: [] };
  const watch = drift.watch === undefined ? undefined : [drift.watch].flat();
  const identify: Identify = watch ? (value, field) => identityOf(partIn(value, field), field) : identityOf;
  for (const compared of comparedOf(watch ? watchedAmong(fields, watch) : fields)) {
    const { name, field, shape } = compared;
    const value = { before: compared.valueIn(before.fields), after: compared.valueIn(current.fields) };
    if (shape?.kind === 'list') {
      changes.records[name] = recordChanges(recordsIn(value.before), recordsIn(value.after), field, identify);
    } else if (identify(value.before, field) !== identify(value.after, field)) changes.values[name] = value;
  }
  const lists = Object.values(changes.records);
  if (lists.length === 0 && !watch) Object.assign(changes, lineChanges(before.text, current.text));
  const differences = [...lists, changes.lines ?? {}].flatMap((group) => Object.values<unknown[]>({ ...group }));
  const isChanged = differences.some(({ length }) => length > 0) || Object.keys(changes.values).length > 0;
  return previous ? { ...changes, state: isChanged ? 'changed' : 'unchanged' } : changes;
}

type Identify = (value: FieldValue, field: FieldPlan) => string;

function recordChanges(before: Fields[], after: Fields[], list: FieldPlan, identify: Identify): RecordChanges {
  const keyNames = keyNamesOf(list);
  const keyOf = (record: Fields): Fields => Object.fromEntries(keyNames.map((name) => [name, valueIn(record, name)]));
  const { added, removed } = match(before, after, (record) => identify(record, list)).unmatched;
  if (keyNames.length === 0) return { added, changed: [], removed };
  const { pairs, unmatched } = match(removed, added, (record) => identityOf(keyOf(record), list));
  const changed = pairs.map((pair) => ({ key: keyOf(pair.after), ...pair }));
  return { added: unmatched.added, changed, removed: unmatched.removed };
}

/** What a value has of the fields that `field` still names. */
export function partIn(value: FieldValue, field: FieldPlan): FieldValue {
  if (Array.isArray(value)) return value.map((item) => partIn(item, field));
  const fields = fieldsIn(field);
  if (!isRecord(value) || fields.length === 0) return value;
  return Object.fromEntries(fields.map((inner) => [inner.name, partIn(valueIn(value, inner.name), inner)]));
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
