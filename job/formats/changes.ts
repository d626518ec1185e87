// Formats values and their changes as lines for people to read. A change is never truncated, because once the baseline
// is saved these lines may be the only record of it.
import type { Fields, FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import type { Changes, RecordChanges } from '../baseline/types';
import { isRecord } from '../flat-fields';

/** Limits on how much of a value is shown: items of a list, and characters of a string. */
interface DisplayLimits {
  items: number;
  length: number;
}

export const BRIEF_LIMITS: DisplayLimits = { items: 3, length: 60 };
const NO_LIMITS: DisplayLimits = { items: Infinity, length: Infinity };

/** One added (+), changed (~) or removed (-) record, value or line of text. */
export interface ChangeItem {
  mark: string;
  list?: string;
  parts: string[];
}

export function formatChangeItem({ mark, list, parts }: ChangeItem): string {
  return `${mark} ${list === undefined ? '' : `${list}  `}${parts.join(', ')}`;
}

export function changeItemsOf({ records, values, diff = [] }: Changes): ChangeItem[] {
  return [
    ...Object.entries(values).map(([name, { before, after }]) => ({
      mark: '~',
      parts: describeDifferences(name, before, after),
    })),
    ...Object.entries(records).flatMap(([name, list]) => recordItems(name, list)),
    ...diff.map((line) => ({ mark: line[0]!, parts: [line.slice(2)] })),
  ];
}

function recordItems(list: string, { added, changed, removed }: RecordChanges): ChangeItem[] {
  return [
    ...added.map((record) => ({ mark: '+', list, parts: formatFields(record, NO_LIMITS) })),
    ...changed.map(({ key, before, after }) => ({
      mark: '~',
      list,
      parts: [...formatFields(key, NO_LIMITS), ...describeDifferences('', before, after)],
    })),
    ...removed.map((record) => ({ mark: '-', list, parts: formatFields(record, NO_LIMITS) })),
  ];
}

/**
 * Describes how two values differ. For a group or a followed page, only the differing fields are listed. A long list is
 * shown from its first differing item on.
 */
function describeDifferences(name: string, before: FieldValue, after: FieldValue): string[] {
  const isSame = (a: FieldValue | undefined, b: FieldValue | undefined): boolean =>
    JSON.stringify(a) === JSON.stringify(b);
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...after, ...before })
      .filter((key) => !isSame(before[key], after[key]))
      .flatMap((key) => describeDifferences(name ? `${name}.${key}` : key, before[key] ?? null, after[key] ?? null));
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const start = commonPrefixLength(before.length, (index) => isSame(before[index], after[index]));
    if (start >= BRIEF_LIMITS.items)
      return [
        `${name}, from item ${start + 1}: ${formatValue(before.slice(start), NO_LIMITS)} → ${formatValue(after.slice(start), NO_LIMITS)}`,
      ];
  }
  return [`${name}: ${formatValue(before, NO_LIMITS)} → ${formatValue(after, NO_LIMITS)}`];
}

function commonPrefixLength(limit: number, isSameAt: (index: number) => boolean): number {
  let length = 0;
  while (length < limit && isSameAt(length)) length++;
  return length;
}

/**
 * Formats each field of a record. Unless `limits` is `BRIEF_LIMITS`, groups are flattened, as in `detail.judge: "Ito"`.
 */
export function formatFields(record: Fields, limits: DisplayLimits, prefix = ''): string[] {
  return Object.entries(record).flatMap(([name, value]) =>
    isRecord(value) && limits !== BRIEF_LIMITS
      ? formatFields(value, limits, `${prefix}${name}.`)
      : `${prefix}${name}: ${formatValue(value, limits)}`,
  );
}

export function formatValue(value: FieldValue, limits: DisplayLimits): string {
  if (typeof value === 'string') return quote(value, limits.length);
  if (Array.isArray(value))
    return `[${formatFirstItems(value, limits.items, (item) => formatValue(item, limits)).join(', ')}]`;
  return isRecord(value) ? `{ ${formatFields(value, limits).join(', ')} }` : String(value);
}

export function formatFirstItems<T>(items: readonly T[], limit: number, format: (item: T) => string): string[] {
  const first = items.slice(0, limit).map((item) => format(item));
  return items.length > limit ? [...first, `… and ${items.length - limit} more`] : first;
}
