// The cost of each way to describe an element. A selector with a lower cost is likelier to survive changes to the page.

export const SELECTOR_COSTS = {
  // Ways to describe one element, the most durable first.
  /**
   * `h1.title` beats both of its parts: an author may add a second `h1`, and the class may also be used for teasers.
   */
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
  /** In XML, any attribute may distinguish elements with the same tag: `price[currency=EUR]`. */
  xmlAttribute: 5,
  label: 5.5,
  meaninglessTag: 6,
  dataName: 6.2,
  dataValue: 6.5,
  holdsHeading: 7,
  afterHeading: 7.5,
  untilNextHeading: 7.9,
  /** A selector that costs this much or more does not describe what the element is. */
  unnamed: 8,
  firstChild: 9,
  positionInRecord: 9,
  place: 10,
  lastPlace: 10.5,
  /**
   * A hashed class fails visibly after the next build. That is better than a position, which may silently match another
   * element.
   */
  styleHash: 12,
  position: 20,

  // Costs that are added for the kind of name.
  layoutName: 8,
  stateName: 11,
  eachEarlierClass: 0.02,
  eachLetter: 0.005,
  /** A BEM modifier such as `card--wide` is less reliable than `card`. */
  modifier: 1,
  tagBeforeClass: 0.6,
  /** `article.release` reads better than `.release`. */
  descriptiveTagBeforeClass: -0.1,
  /** A bonus for a name in the page that matches the field's name. */
  matchingName: -1.5,

  // Costs that are added for combining selectors.
  descendant: 0.25,
  child: 0.75,
  eachLevelUp: 0.2,
  eachPathStep: 1,
  /** A penalty for a selector such as `h2` or `.col-8`, which is unique on the page only by luck. */
  bareTags: 5,
  exclusion: 3.5,
  /** The share of the cost of the selector inside `:not()` or `:has()` that is added. */
  exclusionShare: 0.5,
  /**
   * Added if `:not()` tests the excluded element's parent or descendant, and subtracted if it tests the element itself.
   */
  indirectTest: 1,
  union: 6,
  /** The search stops at selectors that cost this much more than the best selector. */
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
