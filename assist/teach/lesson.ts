// The user's clicks in a page, as plain data. An element is identified by its index in `document.elements`.

/** A "pick": the clicks and options that define one field. */
export interface FieldPick {
  /** The field's name. By default it is derived from the page. */
  name?: string;
  examples: [number, ...number[]];
  /** The matches that the user has removed as wrong. */
  removed: number[];
  /** How many levels above the clicked element the value is. */
  wider: number;
  /** If true, only the first example is matched, and no similar elements. */
  isAlone?: boolean;
  /** If true, the value may be missing from a page or record. */
  isOptional?: boolean;
  /** The attribute to read, or '' for the text. The default depends on the element, such as `src` for an image. */
  attr?: string;
  /** The id of the `Reading` (the type) that the user chose. It is ignored if it can no longer parse every match. */
  reading?: string;
  /**
   * `next`: the link leads to the list's next page, and is not a field. `follow`: the linked page's fields are added to
   * the record.
   */
  use?: 'next' | 'follow';
  /** For `next`: the maximum number of pages, and whether the run stops there instead of failing. */
  pages?: { max: number; stop?: true };
}

export interface Lesson {
  picks: FieldPick[];
  listName?: string;
  /** The page's URL, to resolve relative links if neither the contract nor the page has one. */
  url?: string;
}
