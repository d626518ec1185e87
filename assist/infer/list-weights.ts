// The thresholds and scores by which a click or a cursor is taken to stand for a list, and for its records.

export const LIST_WEIGHTS = {
  // Which elements are the items of one list.
  /** Elsewhere in the page, an item is known by so many names inside it, or by its own name and so many parts. */
  minInnerNames: 2,
  minInnerParts: 3,
  /** A subheading has one text, where a full item has at least so many. */
  minTextsOfFullItem: 3,
  /** Fewer boxes or numbered headings that are built alike are a layout. */
  minListed: 3,
  /** A row with more letters than this, and this share of its table's, lays out the page. */
  layoutRowSize: 500,
  layoutRowShare: 0.7,
  /** In letters. Without a cap, two halves of a layout would outweigh the list inside one of them. */
  maxItemWeight: 200,

  // What a click, or the removal of a match, stands for.
  /** A record has no more parts of one tag side by side. More are a list. */
  maxSlots: 6,
  /** A page has no more regions side by side. More are the rows of a grid. */
  maxRegions: 3,
  /** In letters. A longer text has its words by chance. */
  maxLabel: 60,
  /** So many matches with one word or text show that it is no chance. */
  minRepeats: 3,
  /** So many different texts that come again in the same order are a copy of the list. */
  minCopied: 5,
  /** A rule whose matches overlap the marked ones by less is not what the user meant. */
  minAgreement: 0.2,

  // What a field says for a set of records.
  ownValue: 2,
  severalValues: 1,
  sharedValue: 0.75,

  // Which of the lists around a cursor is offered first.
  /** Fewer boxes around a longer list, or boxes of which it takes up this share, only group it. */
  minOuterRecords: 4,
  groupedShare: 0.7,
};
