// When each record of a watched list was first seen and last changed, and the records that have left unannounced.
import * as z from 'zod/mini';
import type { FieldPlan } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue } from '../../core/result';
import { storedFields, storedInstant } from '../../project/stored';
import { asRecords, entryIdentityOf, isRecord, keyNamesOf, listsOf, partIn, valueIn, watchedIn } from '../flat-fields';
import { identityOf, match } from './changes';
import { entryOf, storedMap } from './evidence';

/** A record that has left is forgotten after so many days, or once so many others have left its list after it. */
const MAX_GONE_DAYS = 365;
const MAX_GONE_RECORDS = 5000;
const DAY = 86_400_000;

const dates = {
  firstSeen: storedInstant,
  /** Absent until it changes. */
  lastChanged: z.optional(storedInstant),
  /** What its entry in a feed was identified by, before an edit of the contract changed that. */
  id: z.optional(z.string()),
};

const listSchema = z.object({
  /** What the list was called when its feed began. */
  firstName: z.optional(z.string()),
  /** One for each of the list's records, in their order. */
  records: z.array(z.object(dates)),
  /** The latest first. Only if `drift.report` leaves out `removed`. */
  gone: z.optional(z.array(z.object({ ...dates, goneSince: storedInstant, record: storedFields }))),
});

/** By the list's name. */
export const memorySchema = z.record(z.string(), listSchema);

export type Memory = z.output<typeof memorySchema>;
export type ListMemory = z.output<typeof listSchema>;
type Dates = ListMemory['records'][number];

/** Of a baseline, what this file needs. */
interface Remembering {
  since: string;
  fields: Fields;
  memory?: Memory;
}

/** A baseline without a memory has had all of its records `since` its last change. */
export function datesOf({ memory, since }: Remembering, list: string, records: readonly Fields[]): Dates[] {
  const stored = entryOf(memory, list)?.records;
  return stored?.length === records.length ? stored : records.map(() => ({ firstSeen: since }));
}

/** The memory after a run at `now`, and for each list the records that are back, as they were when they left. */
export function remember(
  previous: Remembering | undefined,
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
    const contentOf = (record: Fields): string => identityOf(partIn(record, field), field);
    const identify = ({ record }: Entry): string => keyOf(record, field) ?? contentOf(record);
    const stayed = match<Entry>(before, after, identify);
    const back = match<Entry>(gone, stayed.unmatched.added, identify);
    const comebacks = back.pairs.map((pair) => ({
      after: pair.after,
      before: { ...pair.before, record: completed(pair.before.record, pair.after.record) as Fields },
    }));
    const partners = new Map([...stayed.pairs, ...comebacks].map((pair) => [pair.after, pair.before]));
    const records = after.map((entry): Dates => {
      const { firstSeen, lastChanged, id, record } = partners.get(entry) ?? (entry as Entry);
      const isChanged = record !== entry.record && contentOf(record) !== contentOf(entry.record);
      const isOwnId = id === undefined || id === entryIdentityOf(entry.record, field);
      return { firstSeen, lastChanged: isChanged ? now : lastChanged, id: isOwnId ? undefined : id };
    });
    const left = keepsGone ? [...stayed.unmatched.removed, ...back.unmatched.removed].slice(0, MAX_GONE_RECORDS) : [];
    memory.set(name, { firstName: stored?.firstName, records, gone: left.length > 0 ? left : undefined });
    returned.set(
      name,
      comebacks.map((pair) => pair.before.record),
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

/** A record lacks the fields that were added or edited while it was gone. These count as unchanged. */
function completed(before: FieldValue, after: FieldValue): FieldValue {
  if (!isRecord(before)) return before;
  if (!isRecord(after)) return Object.keys(before).length === 0 ? after : before;
  const entries = Object.entries(after).map(([name, value]): [string, FieldValue] => [
    name,
    Object.hasOwn(before, name) ? completed(before[name]!, value) : value,
  ]);
  return Object.fromEntries(entries);
}
