// Finds repairs for the rules other than fields: the `text` settings, `require` and `next`.
import { sortByScore, sumOf, take } from '../../core/collections';
import type { Contract } from '../../core/contract/contract';
import { selectorsOf } from '../../core/contract/plan';
import { entriesOf, parsePath } from '../../core/contract/rule-path';
import type { Requirement } from '../../core/contract/rule-schema';
import type { Link } from '../../core/fields/links';
import {
  ancestorsOf,
  descendantsOf,
  type Element,
  outermost,
  parentOf,
  rangeOf,
  rawTextOf,
  startTagOf,
} from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import { selectAll } from '../../core/select/select';
import { HEADINGS } from '../../core/parse/element-names';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { findMarker, phrasePattern } from '../../core/text/search';
import { withoutSecrets } from '../../core/url';
import { nextPageLinksOf } from '../../core/verdict/more-pages';
import { normalizeLine } from '../../core/whitespace';
import { quote, similarity } from '../../core/wording';
import { appendAt, type Change, setAt } from '../edits/trial';
import { isWholePage, describeTag } from '../elements';
import { asOneSelector } from '../infer/element-selectors';
import { groupOf, nameStemsOf } from '../infer/likeness';
import { namesOf, stemsOf, wordsOfName } from '../infer/markup-names';
import type { IndexedText, PageIndex } from '../infer/page-index';
import { selectorsFor } from '../infer/selector';
import { isNamedNext, nextLinkSelectors } from '../infer/next-link';
import { usesToken } from '../infer/selector-draft';
import { longestSharedPhrase } from '../infer/steady';
import { blankRepair, differenceBetween, elementPreviews } from './difference';
import { concealedReservation, newNameReservation } from './reservations';
import type { RuleRepair } from './explanation';
import { textsOfPage } from './signs';
import { LETTERS, SHARE, REWORDING_SCORE } from './weights';

export interface TextOption {
  repair: RuleRepair;
  /** Alternative changes that make the repair, best first. */
  alternatives: Change[];
}

const LANDMARK = /^(?:main|article|nav|aside|header|footer)$/;
const MAX_REGIONS = 30;
const MAX_SELECTORS = 5;
const MAX_PATTERN_WORDS = 12;

interface Counterpart {
  element: Element;
  reservation?: string;
}

function lettersOfAll(index: PageIndex, textNodes: Iterable<IndexedText>): Set<string> {
  return new Set(Array.from(textNodes, (textNode) => index.lettersIn(textNode)));
}

/** Returns two sets: the letters of each given text node, and the letters of each other text node on the page. */
function insideAndOutside(index: PageIndex, textNodes: readonly IndexedText[]): [Set<string>, Set<string>] {
  const own = new Set(textNodes);
  const others = index.textNodes.filter((textNode) => !own.has(textNode));
  return [lettersOfAll(index, own), lettersOfAll(index, others)];
}

/**
 * Finds the new page's element that has the most text of the old region, and the least text from elsewhere on the old
 * page.
 */
function counterpartOf(before: PageIndex, old: Element, after: PageIndex): Counterpart | undefined {
  const [inside, outside] = insideAndOutside(before, before.textNodesIn(old));
  const sumsOf = (counts: (letters: string) => boolean): ((element: Element) => number) => {
    const sums = [0];
    for (const textNode of after.textNodes)
      sums.push(sums.at(-1)! + (counts(after.lettersIn(textNode)) ? textNode.end - textNode.start : 0));
    return (element) => sums[after.extentOf(element).textNodes.end]! - sums[after.extentOf(element).textNodes.start]!;
  };
  const keptIn = sumsOf((letters) => inside.has(letters) && !outside.has(letters));
  const foreignIn = sumsOf((letters) => outside.has(letters) && !inside.has(letters));
  const regions = after.elements.filter((element) => after.sizeOf(element) > 0 && !isWholePage(element));
  const wordsOn = (element: Element): Set<string> =>
    new Set([...nameStemsOf(element), ...(LANDMARK.test(element.name) ? stemsOf(element.name) : [])]);
  const oldWords = wordsOn(old);
  const hasRelatedName = (element: Element): boolean => [...wordsOn(element)].some((word) => oldWords.has(word));
  const scoreOf = (element: Element): number => keptIn(element) - foreignIn(element);
  const most = regions.reduce((best, element) => Math.max(best, scoreOf(element)), 0);
  if (most === 0) {
    const known = new Set(before.elements.flatMap(namesOf));
    const hasNewName = (element: Element): boolean => namesOf(element).some((name) => !known.has(name));
    const isMostlyNew = (element: Element): boolean => foreignIn(element) < SHARE.most * after.sizeOf(element);
    const named = regions.find((element) => hasRelatedName(element) && hasNewName(element) && isMostlyNew(element));
    return named && { element: named, reservation: 'Its content is new, and only a related name speaks for it.' };
  }
  const best = regions.filter((each) => scoreOf(each) === most);
  const element = best.find(hasRelatedName) ?? best.find(({ name }) => name === old.name) ?? best[0]!;
  const rival = best.find(
    (other) => after.sizeOf(other) !== after.sizeOf(element) && hasRelatedName(other) === hasRelatedName(element),
  );
  const isLittle = keptIn(element) < SHARE.little * before.sizeOf(old) && !hasRelatedName(element);
  if (rival) return { element, reservation: `${describeTag(rival)} could be meant as well.` };
  return { element, reservation: isLittle ? 'Little of its old content is in it.' : undefined };
}

/** Returns selectors for the elements that do not depend on position. They may also match the `tolerated` elements. */
function durableSelectors({ page }: PageIndex, elements: readonly Element[], tolerated?: Set<Element>): string[] {
  const drafts = selectorsFor(page.document, elements, { tolerates: (element) => tolerated?.has(element) === true });
  return take(drafts, MAX_SELECTORS).flatMap((draft) => (usesToken(draft, 'position') ? [] : draft.text));
}

/**
 * Repairs a selector whose elements now have different markup. `mayBeAbsent` is true if the selector is allowed to
 * match nothing.
 */
export function regionOption(
  rule: string,
  selector: string,
  before: PageIndex,
  after: PageIndex,
  mayBeAbsent: boolean,
): TextOption | undefined {
  const matchesOn = ({ page }: PageIndex): Element[] =>
    outermost(selectAll(page.document, selector, rule), page.document);
  const [old, present] = [matchesOn(before), matchesOn(after)];
  const order = after.extraction.order();
  const isMatched = (element: Element): boolean =>
    present.some((match) => order.contains(match, element) || order.contains(element, match));
  const pairs = old.slice(0, MAX_REGIONS).flatMap((element) => {
    const found = before.sizeOf(element) > 0 ? counterpartOf(before, element, after) : undefined;
    const isGuess = found?.reservation !== undefined && mayBeAbsent && present.length > 0;
    return found && !isMatched(found.element) && !isGuess ? { old: element, ...found } : [];
  });
  if (!pairs[0]) return undefined;
  const counterparts = pairs.map(({ element }) => element);
  const targets = outermost(counterparts, after.page.document);
  const groups = mayBeAbsent && old.length > 1 ? targets.flatMap((target) => groupOf(after, target)) : [];
  const selectors = durableSelectors(after, targets, new Set([...targets.flatMap(descendantsOf), ...groups]));
  const reservationOf = ({ old: was, element, reservation: own }: (typeof pairs)[number]): string | undefined =>
    own ?? concealedReservation(was, element, !mayBeAbsent) ?? newNameReservation(before, was, element);
  const reservation = pairs.map(reservationOf).find(Boolean);
  const difference = differenceBetween(pairs[0].old, pairs[0].element, selector);
  const repair = {
    ...blankRepair({ ...difference, rule: rule.replace(/\.select$/, '') }, reservation),
    ...elementPreviews({ index: before, elements: old }, { index: after, elements: targets }),
    evidence: reservation ? [] : ['the same text as before'],
  };
  return { repair, alternatives: selectors.map((text) => setAt(parsePath(rule), `${selector}, ${text}`)) };
}

/**
 * Repairs a `next` that finds nothing although the page links to a further page. `old` is the link that it finds on a
 * fixture.
 */
export function nextOption(
  { config }: Contract,
  old: Link | undefined,
  after: PageIndex,
  pageNumber: number | undefined,
): TextOption | undefined {
  const [selector] = config.next?.link ? selectorsOf(config.next.link) : [];
  const links = nextPageLinksOf(after.page, pageNumber).filter((each) => each.attribute('href'));
  // Ignore numbered links, because the number to follow is different on every page.
  const link =
    links.find((each) => each.name === 'a' && !/^\d+$/.test(after.page.lineOf(each))) ??
    links.find(({ name }) => name === 'link');
  if (!selector || !link) return undefined;
  const href = link.attribute('href')!;
  const found = nextLinkSelectors(link, after.page).toSorted((a, b) => +usesToken(a, 'words') - +usesToken(b, 'words'));
  const named = found.filter(isNamedNext);
  const unnamed = 'No name in its markup says "next", so on a later page the selector may find other links too.';
  const hasRival = links.some((each) => each.attribute('href') !== href);
  const reservation = hasRival ? 'Links to other pages could be meant as well.' : named[0] ? undefined : unnamed;
  const message = `The link to the next page is now ${describeTag(link)}.`;
  const repair = blankRepair({ rule: 'next', kind: 'renamed', message, range: startTagOf(link) }, reservation);
  const before = old ? [withoutSecrets(old.address)] : [];
  const evidence = ['it says that it leads to the next page'];
  const selectors = (named[0] ? named : found).slice(0, MAX_SELECTORS);
  return {
    repair: { ...repair, before, after: [withoutSecrets(href)], counts: [before.length, 1], evidence },
    alternatives: selectors.map(({ text }) => setAt(parsePath(selector.rule), `${selector.value}, ${text}`)),
  };
}

/** Repairs the first piece of the old text that the new page still has, but that is now skipped or outside the root. */
export function lostTextOption(before: PageIndex, after: PageIndex): TextOption | undefined {
  const { page } = after;
  const [wasIn, wasOut] = insideAndOutside(before, before.textNodesInRoots());
  const isIn = lettersOfAll(after, after.textNodesInRoots());
  const lost = new Set([...wasIn].filter((letters) => !isIn.has(letters) && !wasOut.has(letters)));
  const isLost = (textNode: IndexedText): boolean => lost.has(after.lettersIn(textNode));
  const isDistinctive = ({ start, end, node }: IndexedText): boolean =>
    end - start >= LETTERS.minText && parentOf(node)!.name !== 'title';
  const first = after.textNodes.find((textNode) => isDistinctive(textNode) && isLost(textNode));
  if (!first || page.isRootMissing) return undefined;
  const lineage = ancestorsOf(first.node);
  const skipped = page.rendering.skipped.find((each) => each.rule !== DEFAULT_SKIP && lineage.includes(each.element));
  const isNew = (textNode: IndexedText): boolean => !textsOfPage(before).has(after.lettersIn(textNode));
  const holdsOnlyLost = (element: Element): boolean =>
    after.textNodesIn(element).every((textNode) => isLost(textNode) || (skipped && isNew(textNode)));
  const moved = skipped?.element ?? lineage.findLast(holdsOnlyLost) ?? lineage[0]!;
  const selectors = holdsOnlyLost(moved) ? durableSelectors(after, [moved]) : [];
  const what = quote(normalizeLine(first.node.value), 40);
  const { root, skip: skips } = page.config;
  if (!skipped) {
    const message = `${what} moved out of the root, into ${describeTag(moved)}.`;
    const repair = blankRepair({ rule: 'text.root', kind: 'moved', message, range: startTagOf(moved) });
    const ways = selectors.map((selector) => setAt(['text', 'root'], `${root}, ${selector}`));
    return root === undefined ? undefined : { repair, alternatives: ways };
  }
  const skip = entriesOf(skips, 'text.skip').find(({ rule }) => rule === skipped.rule)!.value;
  const message = `${what} moved into ${describeTag(moved)}, which is skipped by ${quote(skip)}.`;
  return {
    repair: blankRepair({ rule: skipped.rule, kind: 'skipped', message, range: startTagOf(moved) }),
    alternatives: selectors.map((exception) =>
      setAt(parsePath(skipped.rule), `${asOneSelector(skip)}:not(${exception})`),
    ),
  };
}

/** Repairs a required `heading` or `text` that is not found. The repair is certain only if the words are the same. */
export function wordingOption(
  requirement: Requirement,
  at: number,
  before: PageIndex,
  after: PageIndex,
): TextOption | undefined {
  const { heading, text, message } = requirement;
  const [noun, phrase, rule] = [heading === undefined ? 'text' : 'heading', (heading ?? text)!, `require[${at}]`];
  const oldRange = findMarker(before.page, requirement, rule)?.range;
  const old = oldRange && before.elementAt(oldRange);
  if (!old) return undefined;
  const hidden = after.page.rendering.skipped.find(
    ({ element }) => element.name === 'noscript' && phrasePattern(phrase).test(normalizeLine(rawTextOf(element))),
  );
  if (hidden) {
    const moved = `The ${noun} ${quote(phrase)} moved into a <noscript>, which is skipped by default.`;
    const repair = blankRepair({ rule, kind: 'skipped', message: moved, range: startTagOf(hidden.element), oldRange });
    return { repair, alternatives: [appendAt(['text', 'keep'], 'noscript')] };
  }
  const oldLine = before.page.lineOf(old);
  const now = replacementLineOf(before, old, after);
  if (!now) return undefined;
  const line = after.page.lineOf(now);
  const wordsIn = (words: string): string =>
    wordsOfName(words.toLowerCase())
      .filter((word) => !/^(?:a|an|the|is|are)$/.test(word))
      .map((word) => word.replace(/(?<=...)s$/, ''))
      .toSorted()
      .join(' ');
  const reservation = wordsIn(oldLine) === wordsIn(line) ? undefined : 'Other words may say something else.';
  const repairWith = (kind: RuleRepair['kind'], sentence: string): RuleRepair => ({
    ...blankRepair({ rule, kind, message: sentence, range: rangeOf(now), oldRange }, reservation),
    ...elementPreviews({ index: before, elements: [old] }, { index: after, elements: [now] }),
  });
  if (phrasePattern(phrase).test(line)) {
    const repair = repairWith(
      'retagged',
      `${quote(phrase)} is no longer a heading: <${old.name}> became ${describeTag(now)}.`,
    );
    return heading === undefined
      ? undefined
      : { repair, alternatives: [setAt(['require', at], { text: phrase, message })] };
  }
  const common = longestSharedPhrase(phrase, line);
  const both = [phrasePattern(phrase).exec(oldLine)?.[0] ?? phrase, line.split(' ', MAX_PATTERN_WORDS).join(' ')];
  const byPattern = setAt(['require', at], { pattern: both.map(escapePattern).join('|'), message });
  const isEnough = common.length >= Math.max(LETTERS.minPhrase, SHARE.most * phrase.length);
  const repair = repairWith('reworded', `The ${noun} ${quote(oldLine)} was reworded to ${quote(line)}.`);
  return { repair, alternatives: isEnough ? [setAt(['require', at, noun], common), byPattern] : [byPattern] };
}

/**
 * Finds the line that replaced an old line. If the rest of the page differs too, the line must be similar, because the
 * rule exists to catch such pages.
 */
function replacementLineOf(before: PageIndex, old: Element, after: PageIndex): Element | undefined {
  const oldLine = before.page.lineOf(old);
  const own = new Set(before.textNodesIn(old));
  const rest = before.textNodesInRoots().filter((textNode) => !own.has(textNode));
  const sizeOf = (textNodes: readonly IndexedText[]): number => sumOf(textNodes, ({ start, end }) => end - start);
  const kept = rest.filter((textNode) => textsOfPage(after).has(before.lettersIn(textNode)));
  const isSamePage = sizeOf(kept) >= SHARE.most * sizeOf(rest);
  const neighbourOf = (index: PageIndex, element: Element, direction: -1 | 1): string =>
    String(index.textNodesBeside(element, direction, 1).map((textNode) => index.lettersIn(textNode)));
  const scored = [...after.blocksInRoots()].flatMap((element) => {
    if (!element || after.sizeOf(element) >= LETTERS.maxLine) return [];
    const letters = after.lettersIn(element);
    if (letters !== before.lettersIn(old) && textsOfPage(before).has(letters)) return [];
    const likeness = similarity(oldLine, after.page.lineOf(element));
    const same = ([-1, 1] as const).filter(
      (side) => neighbourOf(after, element, side) === neighbourOf(before, old, side),
    );
    const isSameHeading = element.name === old.name && HEADINGS.has(old.name);
    const score =
      likeness + same.length * REWORDING_SCORE.neighbour + (isSameHeading ? REWORDING_SCORE.sameHeading : 0);
    return isSamePage || likeness >= REWORDING_SCORE.onOtherPage ? { element, score } : [];
  });
  return sortByScore(scored).find(({ score }) => score >= REWORDING_SCORE.least)?.element;
}
