// Formats values and their changes as lines for people to read. A change is never truncated, because once the baseline
// is saved these lines may be the only record of it.
import type { Fields, FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import type { Changes, RecordChanges } from '../baseline/types';
import { isRecord } from '../flat-fields';

/** Limits on how much of a value is shown: items of a list, and characters of a string. */
interface Detail {
  items: number;
  length: number;
}

export const BRIEF: Detail = { items: 3, length: 60 };
const WHOLE: Detail = { items: Infinity, length: Infinity };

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
      parts: differences(name, before, after),
    })),
    ...Object.entries(records).flatMap(([name, list]) => recordItems(name, list)),
    ...diff.map((line) => ({ mark: line[0]!, parts: [line.slice(2)] })),
  ];
}

function recordItems(list: string, { added, changed, removed }: RecordChanges): ChangeItem[] {
  return [
    ...added.map((record) => ({ mark: '+', list, parts: formatFields(record, WHOLE) })),
    ...changed.map(({ key, before, after }) => ({
      mark: '~',
      list,
      parts: [...formatFields(key, WHOLE), ...differences('', before, after)],
    })),
    ...removed.map((record) => ({ mark: '-', list, parts: formatFields(record, WHOLE) })),
  ];
}

/**
 * Describes how two values differ. For a group or a followed page, only the differing fields are listed. A long list is
 * shown from its first differing item on.
 */
function differences(name: string, before: FieldValue, after: FieldValue): string[] {
  const isSame = (a: FieldValue | undefined, b: FieldValue | undefined): boolean =>
    JSON.stringify(a) === JSON.stringify(b);
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...after, ...before })
      .filter((key) => !isSame(before[key], after[key]))
      .flatMap((key) => differences(name ? `${name}.${key}` : key, before[key] ?? null, after[key] ?? null));
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const start = sharedLength(before.length, (index) => isSame(before[index], after[index]));
    if (start >= BRIEF.items)
      return [
        `${name}, from item ${start + 1}: ${formatValue(before.slice(start), WHOLE)} → ${formatValue(after.slice(start), WHOLE)}`,
      ];
  }
  return [`${name}: ${formatValue(before, WHOLE)} → ${formatValue(after, WHOLE)}`];
}

function sharedLength(limit: number, isSameAt: (index: number) => boolean): number {
  let length = 0;
  while (length < limit && isSameAt(length)) length++;
  return length;
}

/** Formats each field of a record. Unless `detail` is `BRIEF`, groups are flattened, as in `detail.judge: "Ito"`. */
export function formatFields(record: Fields, detail: Detail, prefix = ''): string[] {
  return Object.entries(record).flatMap(([name, value]) =>
    isRecord(value) && detail !== BRIEF
      ? formatFields(value, detail, `${prefix}${name}.`)
      : `${prefix}${name}: ${formatValue(value, detail)}`,
  );
}

export function formatValue(value: FieldValue, detail: Detail): string {
  if (typeof value === 'string') return quote(value, detail.length);
  if (Array.isArray(value)) return `[${abridged(value, detail.items, (item) => formatValue(item, detail)).join(', ')}]`;
  return isRecord(value) ? `{ ${formatFields(value, detail).join(', ')} }` : String(value);
}

export function abridged<T>(items: readonly T[], limit: number, format: (item: T) => string): string[] {
  const first = items.slice(0, limit).map((item) => format(item));
  return items.length > limit ? [...first, `… and ${items.length - limit} more`] : first;
}
