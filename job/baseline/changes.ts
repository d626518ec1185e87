// Computes the differences between a run and its baseline: records, values and lines of text.
import { groupBy } from '../../core/collections';
import { type FieldPlan, fieldsIn, shapeOf } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue } from '../../core/result';
import { arrayDiff } from '../../project/libraries';
import { asRecords, flatFieldsOf, keyNamesOf, listsOf, projectValue, valueIn, watchedIn } from '../flat-fields';
import type { Changes, RecordChanges } from './types';

/** The parts of a baseline that are compared. */
interface Content {
  text: string[];
  fields: Fields;
}

/**
 * Returns all differences in the watched fields and text. `returned` has, for each list, the stored version of the
 * records that had left and are now back. If `comparesText` is true, the text is compared even if it is not watched.
 */
export function differencesBetween(
  before: Content,
  current: Content,
  config: Config,
  returned: ReadonlyMap<string, Fields[]>,
  comparesText = false,
): Differences {
  const changes: Differences = { records: {}, values: {} };
  for (const { name } of listsOf(config.fields)) changes.records[name] = { added: [], changed: [], removed: [] };
  const watched = watchedIn(config);
  const identify: Identify = watched.isNarrowed
    ? (value, field) => identityOf(projectValue(value, field), field)
    : identityOf;
  for (const flat of flatFieldsOf(watched.fields)) {
    const { name, field, shape } = flat;
    const value = { before: flat.valueIn(before.fields), after: flat.valueIn(current.fields) };
    if (shape?.kind === 'list') {
      const known = [...asRecords(value.before), ...(returned.get(name) ?? [])];
      changes.records[name] = recordChanges(known, asRecords(value.after), field, identify);
    } else if (identify(value.before, field) !== identify(value.after, field)) changes.values[name] = value;
  }
  if (watched.hasText || comparesText) return { ...changes, ...lineChanges(before.text, current.text) };
  const hasLists = Object.keys(changes.records).length > 0;
  return hasLists || watched.isNarrowed ? changes : { ...changes, lines: { added: [], removed: [] } };
}

type Differences = Omit<Changes, 'state' | 'since'>;

/**
 * Keeps the kinds of difference that `drift.report` names. `awaiting` has the records that were announced without their
 * detail page. When that page arrives, the change is also reported under `report: [added]`, since it completes the
 * announcement.
 */
export function reportedDifferences(
  { records, values, lines, diff }: Differences,
  report: Config['drift']['report'],
  awaiting: ReadonlySet<unknown>,
): Differences {
  const [hasAdded, hasChanged, hasRemoved] = (['added', 'changed', 'removed'] as const).map((kind) =>
    report.includes(kind),
  );
  const lists = Object.entries(records).map(([name, { added, changed, removed }]): [string, RecordChanges] => [
    name,
    {
      added: hasAdded ? added : [],
      changed: changed.filter(({ before }) => hasChanged || (hasAdded && awaiting.has(before))),
      removed: hasRemoved ? removed : [],
    },
  ]);
  const reported = { records: Object.fromEntries(lists), values: hasChanged ? values : {} };
  if (!lines) return reported;
  const [hasAddedLines, hasRemovedLines] = [lines.added.length > 0, lines.removed.length > 0];
  const isReported =
    (hasAdded && hasAddedLines) || (hasRemoved && hasRemovedLines) || (hasChanged && hasAddedLines && hasRemovedLines);
  return isReported ? { ...reported, lines, diff } : { ...reported, lines: { added: [], removed: [] } };
}

export function hasDifferences({ records, values, diff }: Differences): boolean {
  const isListChanged = ({ added, changed, removed }: RecordChanges): boolean =>
    added.length + changed.length + removed.length > 0;
  return Object.values(records).some(isListChanged) || Object.keys(values).length > 0 || diff !== undefined;
}

type Identify = (value: FieldValue, field: FieldPlan) => string;

function recordChanges(before: Fields[], after: Fields[], list: FieldPlan, identify: Identify): RecordChanges {
  const keyNames = keyNamesOf(list);
  const keyOf = (record: Fields): Fields => Object.fromEntries(keyNames.map((name) => [name, valueIn(record, name)]));
  const { added, removed } = pairByIdentity(before, after, (record) => identify(record, list)).unmatched;
  if (keyNames.length === 0) return { added, changed: [], removed };
  const { pairs, unmatched } = pairByIdentity(removed, added, (record) => identityOf(keyOf(record), list));
  const changed = pairs.map((pair) => ({ key: keyOf(pair.after), ...pair }));
  return { added: unmatched.added, changed, removed: unmatched.removed };
}

/**
 * Pairs the records of two runs, and returns the pairs of indices. Records are paired by the list's key. Without a key,
 * they are paired by all their values, and the remaining ones by their first value. `removed` has the indices of the
 * earlier records that were not paired.
 */
export function pairRecords(
  before: readonly Fields[],
  after: readonly Fields[],
  list: FieldPlan,
): { pairs: [number, number][]; removed: number[] } {
  const [key, all] = [keyNamesOf(list), fieldsIn(list).map(({ name }) => name)];
  const pairs: [number, number][] = [];
  let [removed, added] = [[...before.entries()], [...after.entries()]];
  for (const names of key.length > 0 ? [key] : [all, all.slice(0, 1)]) {
    const matching = pairByIdentity(removed, added, ([, record]) =>
      identityOf(names.map((name) => valueIn(record, name))),
    );
    for (const pair of matching.pairs) pairs.push([pair.before[0], pair.after[0]]);
    ({ removed, added } = matching.unmatched);
  }
  return { pairs, removed: removed.map(([index]) => index) };
}

/** True if more than half of a field's `many` values are new, as when a page now shows another subject. */
export function isMostlyReplaced(before: FieldValue, after: FieldValue): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  return pairByIdentity(before, after, (value) => identityOf(value)).unmatched.added.length > after.length / 2;
}

interface Matching<T> {
  pairs: { before: T; after: T }[];
  unmatched: { added: T[]; removed: T[] };
}

/** Pairs items that have the same identity, regardless of their order. Each item is used in at most one pair. */
export function pairByIdentity<T>(before: T[], after: T[], identify: (item: T) => string): Matching<T> {
  const waiting = groupBy([...before.keys()], (index) => identify(before[index]!));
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
 * Returns a string that is equal for values that differ only in the order of their records or object keys. The order of
 * `many` values does count, because only their position says what they mean. `field` is the field that has this value,
 * or the list that has it as a record.
 */
export function identityOf(value: FieldValue, field?: FieldPlan): string {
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

/** These limit the search for the shortest diff, whose cost is the number of edits times the number of lines. */
const MAX_EDITS = 1000;
const MAX_STEPS = 20_000_000;

/** A line's index in the earlier text and in the later text. */
type LinePair = [number, number];

/**
 * Diffs two texts. A line that moved counts as a change, because order has meaning: a price belongs to the name above
 * it.
 */
export function lineChanges(before: string[], after: string[]): Pick<Changes, 'lines' | 'diff'> {
  const lines: Changes['lines'] = { added: [], removed: [] };
  const diff: string[] = [];
  let [from, to] = [0, 0];
  for (const [keptBefore, keptAfter] of [...keptLines(before, after), [before.length, after.length] as LinePair]) {
    if (keptBefore > from || keptAfter > to) {
      if (from > 0) diff.push(`  ${before[from - 1]}`);
      for (const line of before.slice(from, keptBefore)) {
        lines.removed.push(line);
        diff.push(`- ${line}`);
      }
      for (const line of after.slice(to, keptAfter)) {
        lines.added.push(line);
        diff.push(`+ ${line}`);
      }
    }
    [from, to] = [keptBefore + 1, keptAfter + 1];
  }
  return diff.length > 0 ? { lines, diff } : { lines };
}

/**
 * Returns the unchanged lines. Lines that occur in only one text are dropped first, so that a mostly new page is cheap
 * to diff.
 */
function keptLines(before: string[], after: string[]): LinePair[] {
  const [old, current] = [sharedLines(before, after), sharedLines(after, before)];
  return commonSubsequence(old.lines, current.lines).map(([a, b]) => [old.indices[a]!, current.indices[b]!]);
}

function sharedLines(text: string[], other: string[]): { lines: string[]; indices: number[] } {
  const known = new Set(other);
  const indices = [...text.keys()].filter((index) => known.has(text[index]!));
  return { lines: indices.map((index) => text[index]!), indices };
}

/**
 * Returns the lines that the diff keeps. Lines at the same index in both texts are preferred unless a strictly shorter
 * diff exists, so that two swapped values are shown under their own labels.
 */
function commonSubsequence(before: string[], after: string[]): LinePair[] {
  const inPlace = before.flatMap((line, index): LinePair[] => (line === after[index] ? [[index, index]] : []));
  const size = before.length + after.length;
  const edits = size - 2 * inPlace.length;
  if (edits === 0) return inPlace;
  const maxEditLength = Math.min(edits - 1, MAX_EDITS, Math.ceil(MAX_STEPS / size));
  const parts = arrayDiff().diffArrays(before, after, { maxEditLength });
  if (!parts) return inPlace;
  const pairs: LinePair[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added) to += count;
    else if (removed) from += count;
    else for (let step = 0; step < count; step++) pairs.push([from++, to++]);
  }
  return pairs;
}
