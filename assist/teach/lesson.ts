// What a user has clicked in a page. Plain data. An element is its index among the document's elements.

/** The clicks that stand for one field. */
export interface FieldPick {
  /** Without one, it is named after the page. */
  name?: string;
  examples: [number, ...number[]];
  /** Those that were taken to be alike, and are not. */
  removed: number[];
  /** How many levels the value lies outside of what was clicked. */
  wider: number;
  /** Just the first example, whatever is like it. */
  isAlone?: boolean;
  /** A page or record may lack it. */
  isOptional?: boolean;
  /** The attribute to read, or '' for the text. Without it, what the element is there for. */
  attr?: string;
  /** The id of the reading that the user has chosen. It is ignored once it no longer reads every match. */
  reading?: string;
  /** The link leads to the list's next page and is no field, or leads to a page whose fields join the record. */
  use?: 'next' | 'follow';
  /** For `next`: how many pages there may be, and whether the run then stops without failing. */
  pages?: { max: number; stop?: true };
}

export interface Lesson {
  picks: FieldPick[];
  listName?: string;
  /** The page's address, for relative links where neither the contract nor the page gives one. */
  url?: string;
}
