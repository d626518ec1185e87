// The weights and thresholds of the search for a repair. Limits on one function's work are in that function's file.

/** What each sign (see `Signs`) adds to a reading's score at full strength. */
export const SIGN_WEIGHT = {
  same: 4,
  form: 3,
  names: 3,
  tag: 3,
  title: 3,
  /** `bulk` and `linked` distinguish an article's paragraphs from teasers. */
  bulk: 4,
  linked: -4,
  words: 2,
  label: 2,
  count: 0.5,
  stale: -4,
};

/** Other bonuses and penalties. */
export const SCORE = {
  /** JSON-LD, a label or a column produces both the old values and these values. */
  statedWitness: 4,
  selectorWitness: 1.5,
  /** The whole list is unchanged, which is unlikely to be a coincidence. */
  sameList: 1.5,
  /** The unchanged rule still produces a value, and does not rely on position. */
  valueStillHolds: 3,
  /** Records in JSON are only found by their old values or by the contract, both of which are strong evidence. */
  recordsInData: 12,
  /** The weight of the signs of whole records, relative to the signs of their parts. */
  wholeRecords: 0.25,
  /** A struck-out price equals the old value, but the new price is the one that is wanted. */
  concealed: -5,
  /** The head and structured data can confirm a value in the body, but tend to word it differently. */
  unshown: -4,
  incompleteList: -2.5,
  incompleteRecords: -1,
  repeatedRecords: -3,
  /** Multiplied by how far a part has moved within its record. */
  shifted: -1.5,
};

/** How far below the best score another reading still counts as a rival, and how far below it is still shown. */
export const MARGIN = { rival: 1.5, shownValues: 5.5, shownRecords: 3 };

/** The strength, from 0 to 1, that a sign needs in order to count. */
export const THRESHOLD = {
  someSame: 0.3,
  mostlySame: 0.75,
  allSame: 0.95,
  stale: 0.7,
  names: 0.5,
  ownName: 0.7,
  label: 0.7,
  ownTag: 0.95,
  words: 0.3,
  count: 0.3,
  bulk: 0.1,
  linked: 0.7,
  looseForm: 0.3,
  proseForm: 0.5,
  form: 0.6,
  closeForm: 0.7,
  /** How much weaker the evidence for the rest of a list may be than for its first part. */
  restOfList: 0.3,
  /** A list counts as repeating itself if its share of distinct values is below this. */
  distinct: 0.6,
  /** A list, or a text's number of words, that grows by this factor gets a reservation. */
  growth: 3,
  /** A fixture may be a shrunk copy of the failing page if that page has this share of the fixture's words. */
  shrunkWords: 0.8,
};

/** The strengths of signs that are only partly present. */
export const STRENGTH = {
  /**
   * A short value occurs on many pages by chance. Its strength starts at `least`, and each letter adds 1 / `lettersForFull`.
   */
  shortValue: { least: 0.3, lettersForFull: 8 },
  /** The value is the same date in a different format. */
  reformatted: 0.8,
  /** The page's data has a property that is named like the field. */
  sameName: 0.6,
  /** The shared name only describes a kind of box, such as `item` or `wrapper`. */
  boxWord: 0.4,
  /** Added for each further name that is shared. */
  furtherName: 0.1,
  commonTag: 0.25,
  oldNeighbour: 0.9,
  relatedLabel: 0.8,
  sameHeading: 0.5,
  /**
   * The share of the `form` sign that comes from measures such as length and digits. The rest comes from punctuation.
   */
  measures: 0.6,
};

/** How much a difference in each measure of a text lowers the `form` sign. */
export const FORM_WEIGHT = {
  logLength: 0.5,
  digitShare: 1.5,
  hasDigit: 0.5,
  startsWithDigit: 0.5,
  currency: 0.5,
  sentence: 0.33,
  lines: 0.33,
};

/**
 * How many times longer than a value the page's title may be: `start` if the title starts with the value, and `middle`
 * otherwise.
 */
export const MAX_TITLE_RATIO = { start: 8, middle: 3 };

/** Scores and thresholds for finding the line that replaced a required line. */
export const REWORDING_SCORE = { neighbour: 0.25, sameHeading: 0.4, onOtherPage: 0.6, least: 0.5 };

/** Lengths in letters: the shortest text, phrase and sentence that are distinctive, and the longest label and line. */
export const LETTERS = { minText: 4, minPhrase: 5, minSentence: 11, maxLabel: 60, maxLine: 300 };

/**
 * The factors by which a new value may be longer or shorter than the old values, and a length that is always allowed.
 */
export const VALUE_LENGTH = { longer: 6, shorter: 8, always: 60 };

/** The shares of a text, or of a list's records, that count as "most" and as "little". */
export const SHARE = { most: 1 / 2, little: 1 / 3 };

/** The fewest values that make a list, the most that are shown to the user, and the most that are examined. */
export const COUNT = { list: 3, shown: 5, examined: 200 };
