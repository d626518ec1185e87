// The weights that rank definitions which produce the same examples. Each weight is added to the cost of the
// definition's selector, where a class costs about 3 and a position 20. The definition with the lowest sum is chosen.

export const WEIGHTS = {
  // Sources other than a selector.
  /** JSON-LD is stable, because a site publishes it for others to read. */
  jsonLd: 2.5,
  /** Other JSON is meant for the site's own scripts, and changes with them. */
  jsonBlock: 7,
  column: 2,
  /** A bare tag inside a column's cell. */
  tagInCell: 4,
  /** The share of a selector's cost that counts inside a cell, where few other elements could match. */
  shareInCell: 1 / 2,
  /** The record's own text, without a selector. */
  wholeRecord: 1,
  /** The record's own text as a list of values. This is risky, because a later record may contain several values. */
  wholeRecordAsList: 12,
  /** A table cell, found by its row's label and its column's header. */
  cell: 3,
  label: 4,
  /** A label that matches the field's name is better evidence than any tag or class, even the page's `h1`. */
  namedLabel: 0.5,
  /** A paragraph, found by the words next to the value. */
  phrase: 3.5,
  /**
   * Words before the value that are not clearly a label. They still beat a position, because a change makes them fail
   * visibly.
   */
  unmarkedLabel: 13,
  preceding: 3,
  /** The value also occurs closer to the record than the element that `preceding` finds. */
  distant: 10,
  cellPosition: 12,

  // Evidence that an element or path is meant to contain the value.
  /** The label, the neighbouring words or the attribute's name match the field's name. */
  namedByContext: -2.5,
  namedByPath: -0.8,
  /** Parsing as a duration is preferred, because a later value may have hours as well as minutes. */
  duration: -1,

  // Signs that an element or path contains the value only by coincidence, or only for now.
  /** The page title is a copy of the value that may gain additions, such as the site's name. */
  title: 12.5,
  /** A `meta` tag for search engines is also a copy that may gain additions. */
  meta: 3,
  hiddenInput: 3,
  /** The value is in an attribute that is not meant for values, or is only a part of an attribute. */
  otherAttribute: 3,
  /** The value is a part of a string in the page's JSON, under a property name that does not match the field's name. */
  partOfData: 12,
  /** The value is words in a sentence. Words have no recognisable format, and the sentence may be reworded. */
  inSentence: 10,
  /** If the value is the only text in a container such as `section` or `ul`, that is a coincidence. */
  container: 4,
  /** The wrapper around a number may later gain a unit or an old price. */
  box: 2,
  /** The wrapper around a list's only item would later return all items as one value. */
  aroundSoleItem: 6,
  /** The "19" of "$19.00" is the whole price only while the cents are zero. */
  beforeCents: 6,
  /** The modification date equals the publication date only until the page is edited. */
  revised: 3,
  /** In a table, `label` reads the next cell, even if the columns are reordered. */
  labelInTable: 4,

  // Conversion steps.
  pattern: 5.5,
  /** The pattern contains words that are this page's data, such as a weekday or a product's name. */
  ownData: 10,
  /** The pattern matches more than once. */
  repeats: 3,
  split: 3,
  /** The selector matches more than once. */
  pick: 5,

  // Penalties for the result of running the definition.
  finding: 3,
  respelled: 0.5,
  /** The result has the example's letters but different word breaks, like `@annlee` for "Ann Lee". */
  otherWords: 8,
  optional: 1,
  /** A filter that the examples satisfy by chance, such as `:has(b)`, leaves other records without a value. */
  filteredOut: 10,

  // Lists.
  /**
   * The examples end with "...", but the selector was made for the examples alone rather than for all similar elements.
   */
  examplesAlone: 3,
  /** The selector also matches rows that are unlike the examples, such as subheadings. */
  strays: 8,
  /** The selector names an inner wrapper that some records lack, and would silently drop them. */
  missesRecords: 8,
  /** The examples start a list, but the selector also matches another list before them. */
  earlierList: 30,
  /** The examples end with "...", but the selector finds no further records. */
  noMore: 30,
};

export const THRESHOLDS = {
  /** If an exact selector costs less than this, no alternative with `pick: first` is drafted. */
  goodCost: 8,
  /** Two sources of a value are equally likely if their costs differ by less than this. */
  closeCost: 2,
  /** A number below this occurs on most pages by chance. */
  tellingNumber: 100,
  /** Elements are equally similar to an example if their `markupSimilarity` scores differ by less than this. */
  kinshipMargin: 0.15,
  /**
   * With this many different examples, the words around them are the site's template rather than one author's wording.
   */
  templateExamples: 3,
};
