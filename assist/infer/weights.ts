// What makes one definition better than another that gives the same examples. Each weight adds to the cost of the
// definition's selector, where a class costs about 3 and a position 20. The lowest sum is written.

export const WEIGHTS = {
  // Sources other than a selector.
  /** A site publishes JSON-LD for others to read. */
  jsonLd: 2.5,
  /** Other JSON is for the site's own scripts, and changes with them. */
  jsonBlock: 7,
  pathSegment: 0.3,
  column: 2,
  /** A bare tag inside a column's cell. */
  tagInCell: 4,
  /** The share of its cost that a selector adds inside a cell, where it has few rivals. */
  shareInCell: 1 / 2,
  /** The record's own text, without a selector. */
  wholeRecord: 1,
  /** The same, for a list of values: tomorrow's record may hold several. */
  wholeRecordAsList: 12,
  /** A cell, by its row's label and its column's header. */
  cell: 3,
  label: 4,
  /** A label with the field's name is better evidence than any tag or class, even the page's `h1`. */
  namedLabel: 0.5,
  /** The paragraph that has the words beside the value. */
  phrase: 3.5,
  /** Words before the value that neither a colon nor the field's name shows to be a label. They fail aloud, unlike a position. */
  unmarkedLabel: 13,
  preceding: 3,
  cellPosition: 12,

  // Evidence that a place holds the value by intent.
  /** The label, the neighbouring words or the attribute say what the field's name says. */
  namedByContext: -2.5,
  namedByPath: -0.8,
  /** A time span is read as one, as tomorrow's may have hours as well as minutes. */
  duration: -1,

  // Signs that a place holds the value by chance, or only today.
  /** A title is a copy that gets additions, such as the site's name. */
  title: 12.5,
  /** So is what a `meta` says for search engines. */
  meta: 3,
  hiddenInput: 3,
  /** An attribute that is not there to hold a value, or a part of one. */
  otherAttribute: 3,
  /** A part of a text in the page's data, under a name unlike the field's. */
  partOfData: 12,
  /** Words have no form to know them by, and tomorrow's sentence may have others in their place. */
  inSentence: 10,
  /** That a `section` or a `ul` holds nothing but the value is luck. */
  container: 4,
  /** The box around a number may gain a unit or an old price. */
  box: 2,
  /** What holds a list's one item today holds all of them tomorrow. */
  aroundSoleItem: 6,
  /** The 19 of $19.00 is the price only today. */
  beforeCents: 6,
  /** The day of the last change is that of publication, until there is one. */
  revised: 3,
  /** A row's label gives the next cell, whichever column that comes to be. */
  labelInTable: 4,

  // Steps.
  pattern: 5.5,
  /** A pattern with words that are this page's data, such as a weekday or a product's name. */
  ownData: 10,
  /** For each likelier pattern that gives the values too. */
  laterPattern: 0.5,
  /** The pattern matches more than once. */
  repeats: 3,
  split: 3,
  /** The selector matches more than once. */
  pick: 5,

  // What the definition gives when it is tried.
  finding: 3,
  respelled: 0.5,
  /** The same letters in other words, as a handle has those of a name. */
  otherWords: 8,
  optional: 1,
  /** A filter that the examples share by chance, such as `:has(b)`, leaves other records without a value. */
  filteredOut: 10,

  // Lists.
  /** Of a list that goes on: the selector is made for the examples, and not for all that is like them. */
  examplesAlone: 3,
  /** The selector also takes in rows that are unlike the examples, such as subheadings. */
  strays: 8,
  /** The selector names an inner wrapper that some records lack, and would silently drop them. */
  missesRecords: 8,
  /** The share of its cost that the selector of a table's `except` adds. */
  shareOfExcept: 1 / 8,
  /** A list that is said to go on has no more than the examples. */
  noMore: 30,
};

export const THRESHOLDS = {
  /** A selector that costs less needs no rival that picks the first of several matches. */
  goodCost: 8,
  /** Two places whose definitions differ by less are equally likely. */
  closeCost: 2,
  /** A lower number stands on most pages by chance. */
  tellingNumber: 100,
  /** Elements whose kinship with an example differs by less are equally alike. */
  kinshipMargin: 0.15,
  /** With this many different examples, the words that they share are the site's template, and not one author's wording. */
  templateExamples: 3,
};
