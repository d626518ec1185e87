// What each way to describe an element costs. A lower cost is likelier to hold tomorrow.

export const SELECTOR_COSTS = {
  // One element, the most durable first.
  /** An author may put a second `h1` into tomorrow's text, and the title's class may be used for teasers. */
  namedTitle: 0.8,
  landmarkTag: 1,
  id: 2,
  jsonLd: 2,
  namingData: 2.4,
  class: 3,
  scope: 3,
  colspan: 3.8,
  tag: 4,
  moduleStem: 4.2,
  twoClasses: 4.5,
  word: 4.5,
  /** In XML, any attribute may tell namesakes apart: `price[currency=EUR]`. */
  xmlAttribute: 5,
  label: 5.5,
  meaninglessTag: 6,
  dataName: 6.2,
  dataValue: 6.5,
  holdsHeading: 7,
  afterHeading: 7.5,
  untilNextHeading: 7.9,
  /** From here on, a selector does not say what an element is. */
  unnamed: 8,
  firstChild: 9,
  positionInRecord: 9,
  place: 10,
  lastPlace: 10.5,
  /** It fails aloud with the next build, which is better than a position that may come to mean another element. */
  styleHash: 12,
  position: 20,

  // Added for a kind of name.
  layoutName: 8,
  stateName: 11,
  eachEarlierClass: 0.02,
  eachLetter: 0.005,
  /** A modifier such as `card--wide` is less telling than `card`. */
  modifier: 1,
  tagBeforeClass: 0.6,
  /** `article.release` reads better than `.release`. */
  tellingTagBeforeClass: -0.1,
  /** The page's name for it is the user's. */
  aptName: -1.5,

  // Added for a combination.
  descendant: 0.25,
  child: 0.75,
  eachLevelUp: 0.2,
  eachPathStep: 1,
  /** That no other `h2` or `.col-8` is on the page today is luck. */
  bareTags: 5,
  exclusion: 3.5,
  /** The share of its own cost that the test of an exclusion adds. */
  exclusionShare: 0.5,
  /** For a test of another element than the one to exclude, and taken off for a test of that one. */
  indirectTest: 1,
  union: 6,
  /** Nobody wants a selector that costs this much more than the best. */
  maxSpread: 12,
};

export const NAMING_ATTRIBUTE_COSTS = new Map([
  ['itemprop', 2.2],
  ['property', 2.3],
  ['role', 3.2],
  ['name', 3.2],
  ['itemtype', 3.4],
  ['headers', 3.4],
  ['rel', 3.6],
  ['aria-label', 4.5],
]);
