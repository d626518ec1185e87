// The baseline's memory: when each record of a watched list was first seen and last changed, and which records have
// left the list without being announced.
import * as z from 'zod/mini';
import type { FieldPlan } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue } from '../../core/result';
import { storedFields, storedInstant } from '../../project/stored';
import {
  asRecords,
  entryIdentityOf,
  isRecord,
  keyNamesOf,
  listsOf,
  projectValue,
  valueIn,
  watchedIn,
} from '../flat-fields';
import { identityOf, pairByIdentity } from './changes';
import { entryOf, storedMap } from './evidence';

/**
 * A record that has left is forgotten after this many days, or once this many later records have left the same list.
 */
const MAX_GONE_DAYS = 365;
const MAX_GONE_RECORDS = 5000;
const DAY = 86_400_000;

const dates = {
  firstSeen: storedInstant,
  /** Absent until the record changes. */
  lastChanged: z.optional(storedInstant),
  /** The ID of the record's feed entry. Stored only if an edit of the contract would otherwise change the ID. */
  id: z.optional(z.string()),
};

const listSchema = z.object({
  /** The list's original name, if it was renamed. It keeps the feed's ID stable. */
  firstName: z.optional(z.string()),
  /** The dates of each record, in the order of the list. */
  records: z.array(z.object(dates)),
  /** The records that have left, most recent first. Stored only if `drift.report` omits `removed`. */
  gone: z.optional(z.array(z.object({ ...dates, goneSince: storedInstant, record: storedFields }))),
});

/** The memory of each list, keyed by the list's name. */
export const memorySchema = z.record(z.string(), listSchema);

export type Memory = z.output<typeof memorySchema>;
export type ListMemory = z.output<typeof listSchema>;
type Dates = ListMemory['records'][number];

/** The parts of a baseline that this file needs. */
interface StoredRun {
  since: string;
  fields: Fields;
  memory?: Memory;
}

/** Returns the dates of a list's records. If the baseline has no memory, all count as first seen at its `since`. */
export function datesOf({ memory, since }: StoredRun, list: string, records: readonly Fields[]): Dates[] {
  const stored = entryOf(memory, list)?.records;
  return stored?.length === records.length ? stored : records.map(() => ({ firstSeen: since }));
}

/**
 * Returns the updated memory after a run at `now`. `returned` has, for each list, the records that had left and are now
 * back, with the values that they had when they left.
 */
export function updateMemory(
  previous: StoredRun | undefined,
  fields: Fields,
  now: string,
  config: Config,
): { memory: Memory | undefined; returned: Map<string, Fields[]> } {
  const memory = new Map<string, ListMemory>();
  const returned = new Map<string, Fields[]>();
  const keepsGone = !config.drift.report.includes('removed');
  for (const list of listsOf(watchedIn(config).fields)) {
    const { name, field } = list;
    const stored = entryOf(previous?.memory, name);
    const earlier = previous ? asRecords(list.valueIn(previous.fields)) : [];
    const known = previous ? datesOf(previous, name, earlier) : [];
    const before = known.map((own, index) => ({ ...own, goneSince: now, record: earlier[index]! }));
    const gone = (keepsGone && stored?.gone?.filter(({ goneSince }) => isRecent(goneSince, now))) || [];
    const after = asRecords(list.valueIn(fields)).map((record) => ({ firstSeen: now, goneSince: now, record }));

    type Entry = (typeof before)[number];
    const contentOf = (record: Fields): string => identityOf(projectValue(record, field), field);
    const identify = ({ record }: Entry): string => keyOf(record, field) ?? contentOf(record);
    const stayed = pairByIdentity<Entry>(before, after, identify);
    const returnedMatching = pairByIdentity<Entry>(gone, stayed.unmatched.added, identify);
    const returnedPairs = returnedMatching.pairs.map((pair) => ({
      after: pair.after,
      before: { ...pair.before, record: withMissingFields(pair.before.record, pair.after.record) as Fields },
    }));
    const earlierEntries = new Map([...stayed.pairs, ...returnedPairs].map((pair) => [pair.after, pair.before]));
    const records = after.map((entry): Dates => {
      const { firstSeen, lastChanged, id, record } = earlierEntries.get(entry) ?? (entry as Entry);
      const isChanged = record !== entry.record && contentOf(record) !== contentOf(entry.record);
      const isOwnId = id === undefined || id === entryIdentityOf(entry.record, field);
      return { firstSeen, lastChanged: isChanged ? now : lastChanged, id: isOwnId ? undefined : id };
    });
    const left = keepsGone
      ? [...stayed.unmatched.removed, ...returnedMatching.unmatched.removed].slice(0, MAX_GONE_RECORDS)
      : [];
    memory.set(name, { firstName: stored?.firstName, records, gone: left.length > 0 ? left : undefined });
    returned.set(
      name,
      returnedPairs.map((pair) => pair.before.record),
    );
  }
  return { memory: storedMap(memory), returned };
}

function isRecent(instant: string, now: string): boolean {
  return Date.parse(now) - Date.parse(instant) <= MAX_GONE_DAYS * DAY;
}

function keyOf(record: Fields, list: FieldPlan): string | undefined {
  const names = keyNamesOf(list);
  return names.length > 0 ? identityOf(names.map((name) => valueIn(record, name))) : undefined;
}

/**
 * Fills in the fields that were added or edited while a record was gone with their current values, so that they count
 * as unchanged.
 */
function withMissingFields(before: FieldValue, after: FieldValue): FieldValue {
  if (!isRecord(before)) return before;
  if (!isRecord(after)) return Object.keys(before).length === 0 ? after : before;
  const entries = Object.entries(after).map(([name, value]): [string, FieldValue] => [
    name,
    Object.hasOwn(before, name) ? withMissingFields(before[name]!, value) : value,
  ]);
  return Object.fromEntries(entries);
}
