// The types of a run's changes. They are part of the library's public types, so this file imports no other package.
import type { Fields, FieldValue, Result } from '../../core/result';

export interface RecordChanges<T = Fields> {
  added: T[];
  /** Used only for a list with a `key`. Without a key, a changed record appears as one removed and one added. */
  changed: { key: Fields; before: T; after: T }[];
  removed: T[];
}

/** The changes of each list among a contract's own fields. */
type ChangesOfLists<T> = {
  [Name in keyof T as T[Name] extends object[] ? Name : never]: T[Name] extends (infer Item)[]
    ? RecordChanges<Item>
    : never;
};

/** What differs from the baseline. Reordering whole records is not a change, but any other reordering is. */
export interface Changes<T = Fields> {
  /** `first` means that there was no baseline, so nothing is listed. */
  state: 'first' | 'unchanged' | 'changed';
  /** When the last change was found, or else the time of the first run. */
  since: string | null;
  /** The changes of every top-level list. A list inside a group has a dotted name, such as `results.cases`. */
  records: ChangesOfLists<T> & Record<string, RecordChanges<string extends keyof T ? Fields : unknown>>;
  /** The other top-level fields whose values differ. */
  values: Record<string, { before: FieldValue; after: FieldValue }>;
  /**
   * The added and removed lines of text. They are listed only for a contract without fields, or with `text` in
   * `drift.watch`. A line that moved is both removed and added.
   */
  lines?: { added: string[]; removed: string[] };
  /**
   * The differing lines in page order, prefixed with `- ` or `+ `. Each block starts with the unchanged line before it.
   */
  diff?: string[];
}

export interface BaselineResult extends Result {
  /**
   * Present only with a baseline, and only if the status is `ok` or `empty`, or all the errors are on followed pages.
   */
  changes?: Changes;
}
