// Part of the library's public types, so nothing is imported from other packages.
import type { Fields, FieldValue, Result } from '../../core/result';

export interface RecordChanges<T = Fields> {
  added: T[];
  /** Only in a list with a `key`. Without one, a changed record is one removed and one added. */
  changed: { key: Fields; before: T; after: T }[];
  removed: T[];
}

/** The changes of each list among a contract's own fields. */
type ChangesOfLists<T> = {
  [Name in keyof T as T[Name] extends object[] ? Name : never]: T[Name] extends (infer Item)[]
    ? RecordChanges<Item>
    : never;
};

/** What differs from the baseline. Only whole records may change their order without being a change. */
export interface Changes<T = Fields> {
  /** `first` means that there was no baseline, so nothing is listed. */
  state: 'first' | 'unchanged' | 'changed';
  /** When the last change was found, or else the time of the first run. */
  since: string | null;
  /** For every top-level list. One in a group is named with it: `results.cases`. */
  records: ChangesOfLists<T> & Record<string, RecordChanges<string extends keyof T ? Fields : unknown>>;
  /** The other top-level fields, where they differ. */
  values: Record<string, { before: FieldValue; after: FieldValue }>;
  /** Has lines only for a contract without fields, or with `text` in `drift.watch`. One that moved is removed and added. */
  lines?: { added: string[]; removed: string[] };
  /** If `lines` differ: each after `- ` or `+ `, in the page's order, below the unchanged line that precedes them. */
  diff?: string[];
}

export interface BaselineResult extends Result {
  /** Only with a baseline, and only when the status is `ok` or `empty`, or all the errors are on followed pages. */
  changes?: Changes;
}
