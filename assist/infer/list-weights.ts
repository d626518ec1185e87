// The thresholds and scores that decide which list, and which records, a click or the cursor position refers to.

export const LIST_WEIGHTS = {
  // Deciding which elements are the items of one list.
  /**
   * An element elsewhere in the page can be an item if the item has `minInnerNames` named descendants, or if both have
   * the same name and the item has `minInnerParts` kinds of descendants.
   */
  minInnerNames: 2,
  minInnerParts: 3,
  /** An item with one text node counts as a subheading only if a full item has at least this many. */
  minTextsOfFullItem: 3,
  /** Fewer similar boxes or numbered headings than this are page layout, not a list. */
  minListed: 3,
  /**
   * A table is used for layout if one row has more than this many letters and more than this share of the table's text.
   */
  layoutRowSize: 500,
  layoutRowShare: 0.7,
  /**
   * The most letters that count for one item. Without a cap, two halves of a layout would outweigh a list inside one
   * half.
   */
  maxItemWeight: 200,

  // Interpreting a click, or the removal of a match.
  /** The most siblings with one tag that count as separate parts of a record. More siblings are a list. */
  maxSlots: 6,
  /** The most siblings that count as regions of the page. More siblings are the rows of a grid. */
  maxRegions: 3,
  /** The most letters in a label. The words of a longer text are incidental. */
  maxLabel: 60,
  /** A word or text must occur in this many matches to be more than a coincidence. */
  minRepeats: 3,
  /** If this many different texts appear again in the same order, the repetition is a copy of the list. */
  minCopied: 5,
  /** A rule is rejected if its matches overlap the elements that the user marked by less than this share. */
  minAgreement: 0.2,

  // How strongly a field counts in favour of a set of records.
  ownValue: 2,
  severalValues: 1,
  sharedValue: 0.75,

  // Choosing which of the lists around the cursor to offer first.
  /**
   * Boxes around a longer list only group that list if there are fewer than `minOuterRecords` of them, or if the list
   * makes up `groupedShare` of them.
   */
  minOuterRecords: 4,
  groupedShare: 0.7,
};
