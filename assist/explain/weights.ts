// Every weight and threshold of the search for a repair. A limit on one function's work stands in that function's file.

/** What each sign adds to a reading's score at its strongest. */
export const SIGN_WEIGHT = {
  same: 4,
  form: 3,
  names: 3,
  tag: 3,
  title: 3,
  bulk: 4,
  words: 2,
  label: 2,
  count: 0.5,
  linked: -4,
  stale: -4,
};

/** What else is added to a score, or taken from it. */
export const SCORE = {
  /** JSON-LD, a label or a column gave the old values, and gives these. */
  statedWitness: 4,
  selectorWitness: 1.5,
  /** That a whole list comes again is no chance. */
  sameList: 1.5,
  /** The rule as it stands still gives a value, and not by position. */
  valueStillHolds: 3,
  recordsStillHold: 1.5,
  /** Records of JSON are only ever found by their values or by the contract. */
  recordsInData: 12,
  /** For the signs of whole records, beside those of their parts. */
  wholeRecords: 0.25,
  /** A struck-out price is the old value itself, and yet the new one is meant. */
  concealed: -5,
  /** The head and the data vouch for a value in the body, but tend to word it otherwise. */
  unshown: -4,
  /** Times the share of the records that lack a required value. */
  lacking: -3,
  incompleteList: -2.5,
  incompleteRecords: -1,
  repeatedRecords: -3,
  /** Times how far a part has moved in its record. */
  shifted: -1.5,
  bareText: -1,
};

/** How far below the best score another reading is a rival, and how far it is still shown. */
export const MARGIN = { rival: 1.5, shownValues: 5.5, shownRecords: 3 };

/** The strength, from 0 to 1, at which a sign counts. */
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
  /** How much weaker the rest of a list may be than its first part. */
  restOfList: 0.3,
  /** The share of different values below which a list repeats itself. */
  distinct: 0.6,
  /** How many times as long a list may become. */
  growth: 3,
  /** The share of a fixture's words that the failing page has, if the fixture was shrunk from it. */
  shrunkWords: 0.8,
};

/** The strength of a sign that is only partly there. */
export const STRENGTH = {
  /** A short value is on many pages by chance. It counts in full from `telling` letters on. */
  shortValue: { least: 0.3, telling: 8 },
  /** The same date in another format. */
  reformatted: 0.8,
  /** The page's data has something under the field's name. */
  namesake: 0.6,
  boxWord: 0.4,
  /** Each further name that is shared. */
  furtherName: 0.1,
  commonTag: 0.25,
  oldNeighbour: 0.9,
  relatedLabel: 0.8,
  sameHeading: 0.5,
  /** The part of `form` that comes from lengths and digits. The rest is from punctuation. */
  measures: 0.6,
};

/** What a difference in each measure of a text counts against its form. */
export const FORM_WEIGHT = {
  logLength: 0.5,
  digitShare: 1.5,
  hasDigit: 0.5,
  startsWithDigit: 0.5,
  currency: 0.5,
  sentence: 0.33,
  lines: 0.33,
};

/** How many times as long as a value the page's title may be, if it starts with the value and if not. */
export const TITLE_LENGTH = { start: 8, middle: 3 };

/** For the line that has taken the place of a required one. */
export const WORDING = { neighbour: 0.25, sameHeading: 0.4, onOtherPage: 0.6, least: 0.5 };

/** In letters: a text that is not on every page by chance, and the longest label and line. */
export const LETTERS = { minText: 4, minPhrase: 5, minSentence: 11, maxLabel: 60, maxLine: 300 };

/** How many times as long or short as the old values a new value may be, and the length that is always allowed. */
export const LENGTH = { longer: 6, shorter: 8, always: 60 };

/** The shares of a text, or of a list's records, that count as most of it and as little of it. */
export const SHARE = { most: 1 / 2, little: 1 / 3 };

/** How many values make a list, are shown to the user, and are examined of a long list. */
export const COUNT = { list: 3, shown: 5, examined: 200 };
