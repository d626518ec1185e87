// The ways to repair the rules beside the fields: the text's root, what it skips, what it requires, and `next`.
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
import { furtherLinks } from '../../core/verdict/more-pages';
import { normalizeLine } from '../../core/whitespace';
import { quote, similarity } from '../../core/wording';
import { byScore, sumOf } from '../collections';
import { appending, type Change, setting } from '../edits/trial';
import { isWholePage, tagText } from '../elements';
import { asOneSelector } from '../infer/element-selectors';
import { groupOf, nameStemsOf } from '../infer/likeness';
import { namesOf, stemsOf, wordsOfName } from '../infer/markup-names';
import type { IndexedText, PageIndex } from '../infer/page-index';
import { selectorsFor } from '../infer/selector';
import { allTokensOf, NAMES, type SelectorDraft, subjectOf, uses } from '../infer/selector-draft';
import { sharedWords } from '../infer/steady';
import { blankRepair, differenceBetween } from './difference';
import { concealedReservation, newNameReservation } from './reservations';
import type { RuleRepair } from './explanation';
import { textsOfPage } from './signs';
import { WORDING } from './weights';

export interface TextOption {
  repair: RuleRepair;
  /** Ways to write it, the best first. */
  ways: Change[];
}

const LANDMARK = /^(?:main|article|nav|aside|header|footer)$/;
const MAX_REGIONS = 30;
const MAX_SELECTORS = 5;

/** The element of the new page that holds what a region held, and nothing else that the old page had. */
function counterpartOf(
  before: PageIndex,
  old: Element,
  after: PageIndex,
): { element: Element; reservation?: string } | undefined {
  const own = new Set(before.textNodesIn(old));
  const inside = new Set([...own].map((textNode) => before.lettersIn(textNode)));
  const outside = new Set(
    before.textNodes.filter((textNode) => !own.has(textNode)).map((textNode) => before.lettersIn(textNode)),
  );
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
  const isKin = (element: Element): boolean => [...wordsOn(element)].some((word) => oldWords.has(word));
  const worthOf = (element: Element): number => keptIn(element) - foreignIn(element);
  const most = regions.reduce((best, element) => Math.max(best, worthOf(element)), 0);
  if (most === 0) {
    const known = new Set(before.elements.flatMap(namesOf));
    const named = regions.find(
      (element) =>
        isKin(element) &&
        namesOf(element).some((name) => !known.has(name)) &&
        foreignIn(element) < after.sizeOf(element) / 2,
    );
    return named && { element: named, reservation: 'Its content is new, and only a related name speaks for it.' };
  }
  const best = regions.filter((each) => worthOf(each) === most);
  const element = best.find(isKin) ?? best.find(({ name }) => name === old.name) ?? best[0]!;
  const rival = best.find((other) => after.sizeOf(other) !== after.sizeOf(element) && isKin(other) === isKin(element));
  const isLittle = keptIn(element) < before.sizeOf(old) / 3 && !isKin(element);
  if (rival) return { element, reservation: `${tagText(rival)} could be meant as well.` };
  return { element, reservation: isLittle ? 'Little of its old content is in it.' : undefined };
}

function durableSelectors(
  { page }: PageIndex,
  elements: readonly Element[],
  tolerates?: (element: Element) => boolean,
): string[] {
  const found: string[] = [];
  for (const draft of selectorsFor(page.document, elements, { tolerates })) {
    if (uses(draft, 'position')) break;
    found.push(draft.text);
    if (found.length === MAX_SELECTORS) break;
  }
  return found;
}

function shown(
  repair: RuleRepair,
  before: PageIndex,
  old: readonly Element[],
  after: PageIndex,
  now: readonly Element[],
): RuleRepair {
  const textsOf = ({ page }: PageIndex, elements: readonly Element[]): string[] =>
    elements.slice(0, 5).map((element) => page.lineOf(element).slice(0, 200));
  return {
    ...repair,
    before: textsOf(before, old),
    after: textsOf(after, now),
    counts: [old.length, now.length],
    ranges: now.map(rangeOf),
  };
}

/** For a selector whose elements are in other markup now. `mayBeAbsent` says that no match is no failure. */
export function regionOption(
  rule: string,
  selector: string,
  before: PageIndex,
  after: PageIndex,
  mayBeAbsent: boolean,
): TextOption | undefined {
  const [old, present] = [before, after].map(({ page }) =>
    outermost(selectAll(page.document, selector, rule), page.document),
  ) as [Element[], Element[]];
  const order = after.extraction.order();
  const isMatched = (element: Element): boolean =>
    present.some((match) => order.holds(match, element) || order.holds(element, match));
  const pairs = old.slice(0, MAX_REGIONS).flatMap((element) => {
    const found = before.sizeOf(element) > 0 ? counterpartOf(before, element, after) : undefined;
    const isGuess = found?.reservation !== undefined && mayBeAbsent && present.length > 0;
    return found && !isMatched(found.element) && !isGuess ? { old: element, ...found } : [];
  });
  if (!pairs[0]) return undefined;
  const targets = outermost(
    pairs.map(({ element }) => element),
    after.page.document,
  );
  const alike = new Set(
    targets.flatMap((target) => [
      ...descendantsOf(target),
      ...(mayBeAbsent && old.length > 1 ? groupOf(after, target) : []),
    ]),
  );
  const reservation = pairs
    .map(
      (pair) =>
        pair.reservation ??
        concealedReservation(pair.old, pair.element, !mayBeAbsent) ??
        newNameReservation(before, pair.old, pair.element),
    )
    .find(Boolean);
  const repair = blankRepair(
    { ...differenceBetween(pairs[0].old, pairs[0].element, selector), rule: rule.replace(/\.select$/, '') },
    reservation,
  );
  return {
    repair: { ...shown(repair, before, old, after, targets), evidence: reservation ? [] : ['the same text as before'] },
    ways: durableSelectors(after, targets, (element) => alike.has(element)).map((text) =>
      setting(parsePath(rule), `${selector}, ${text}`),
    ),
  };
}

/** For a page on which `next` finds nothing, though it links to a further one. `old` is what it finds on a fixture. */
export function nextOption(
  { config }: Contract,
  old: Link | undefined,
  after: PageIndex,
  pageNumber: number | undefined,
): TextOption | undefined {
  const [selector] = config.next?.link ? selectorsOf(config.next.link) : [];
  const links = furtherLinks(after.page, pageNumber).filter((each) => each.attribute('href'));
  // A page's number is another link on each page.
  const link =
    links.find((each) => each.name === 'a' && !/^\d+$/.test(after.page.lineOf(each))) ??
    links.find(({ name }) => name === 'link');
  if (!selector || !link) return undefined;
  const href = link.attribute('href')!;
  const isSame = (element: Element): boolean => element.attribute('href') === href;
  const word = /\p{L}{2,}|[^\s\d]+/u.exec(after.page.lineOf(link))?.[0];
  const search = { tolerates: isSame, name: 'next', word };
  // What tells the link by its address, its place or its tags holds on this page alone.
  const namesLink = ({ tokens }: SelectorDraft): boolean =>
    subjectOf(tokens).some(({ kind }) => kind === 'words' || NAMES.includes(kind)) &&
    !allTokensOf(tokens).some((token) => token.kind === 'attribute' && token.name === 'href');
  const found = [...selectorsFor(after.page.document, [link], search)].filter(
    (draft) => !uses(draft, 'position') && namesLink(draft),
  );
  const hasWords = (draft: SelectorDraft): boolean => uses(draft, 'words');
  const named = found.filter((draft) => !hasWords(draft) && /next|older|more/i.test(draft.text));
  const reservation = !links.every(isSame)
    ? 'Links to other pages could be meant as well.'
    : named[0]
      ? undefined
      : 'No name in its markup says "next", so on a later page the selector may find other links too.';
  const message = `The link to the next page is now ${tagText(link)}.`;
  const repair = blankRepair({ rule: 'next', kind: 'renamed', message, range: startTagOf(link) }, reservation);
  const before = old ? [withoutSecrets(old.address)] : [];
  const evidence = ['it says that it leads to the next page'];
  return {
    repair: { ...repair, before, after: [withoutSecrets(href)], counts: [before.length, 1], evidence },
    ways: (named[0] ? named : found.toSorted((a, b) => Number(hasWords(a)) - Number(hasWords(b))))
      .slice(0, MAX_SELECTORS)
      .map(({ text }) => setting(parsePath(selector.rule), `${selector.value}, ${text}`)),
  };
}

/** The first stretch of the old text that the new page still has, but skips or has outside the root. */
export function lostTextOption(before: PageIndex, after: PageIndex): TextOption | undefined {
  const { page } = after;
  const extractedIn = (index: PageIndex): Set<IndexedText> => new Set(index.textNodesInRoots());
  const [oldNodes, textNodes] = [extractedIn(before), extractedIn(after)];
  const lettersOfNodes = (index: PageIndex, some: Iterable<IndexedText>): Set<string> =>
    new Set(Array.from(some, (textNode) => index.lettersIn(textNode)));
  const [wasIn, isIn] = [lettersOfNodes(before, oldNodes), lettersOfNodes(after, textNodes)];
  const wasOut = lettersOfNodes(
    before,
    before.textNodes.filter((textNode) => !oldNodes.has(textNode)),
  );
  const isLost = (textNode: IndexedText): boolean =>
    wasIn.has(after.lettersIn(textNode)) &&
    !isIn.has(after.lettersIn(textNode)) &&
    !wasOut.has(after.lettersIn(textNode));
  const first = page.isRootMissing
    ? undefined
    : after.textNodes.find(
        (textNode) =>
          textNode.end - textNode.start > 3 && isLost(textNode) && parentOf(textNode.node)!.name !== 'title',
      );
  if (!first) return undefined;
  const lineage = ancestorsOf(first.node);
  const skipped = page.rendering.skipped.find(
    ({ element, rule }) => rule !== DEFAULT_SKIP && lineage.includes(element),
  );
  const holdsOnlyLost = (element: Element): boolean =>
    after
      .textNodesIn(element)
      .every((textNode) => isLost(textNode) || (skipped && !textsOfPage(before).has(after.lettersIn(textNode))));
  const moved =
    skipped?.element ??
    lineage.findLast((element) => after.textNodesIn(element).length > 0 && holdsOnlyLost(element)) ??
    lineage[0]!;
  const selectors = holdsOnlyLost(moved) ? durableSelectors(after, [moved]) : [];
  const what = quote(normalizeLine(first.node.value), 40);
  const { root, skip: skips } = page.config;
  if (!skipped) {
    const repair = blankRepair({
      rule: 'text.root',
      kind: 'moved',
      message: `${what} moved out of the root, into ${tagText(moved)}.`,
      range: startTagOf(moved),
    });
    return root === undefined
      ? undefined
      : { repair, ways: selectors.map((selector) => setting(['text', 'root'], `${root}, ${selector}`)) };
  }
  const skip = entriesOf(skips, 'text.skip').find(({ rule }) => rule === skipped.rule)!.value;
  const message = `${what} moved into ${tagText(moved)}, which is skipped by ${quote(skip)}.`;
  const inner = lineage.slice(0, lineage.indexOf(moved)).findLast(({ name }) => !/^(?:div|span)$/.test(name));
  const exceptions = [...selectors, ...(inner && holdsOnlyLost(moved) ? [`:has(${inner.name})`] : [])];
  return {
    repair: blankRepair({ rule: skipped.rule, kind: 'skipped', message, range: startTagOf(moved) }),
    ways: exceptions.map((exception) => setting(parsePath(skipped.rule), `${asOneSelector(skip)}:not(${exception})`)),
  };
}

/** For a `heading` or `text` that is not found. Only the same words are certain to say the same. */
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
    return { repair, ways: [appending(['text', 'keep'], 'noscript')] };
  }
  const oldLine = before.page.lineOf(old);
  const now = likeliestLine(before, old, after);
  if (!now) return undefined;
  const line = after.page.lineOf(now);
  const said = (kind: RuleRepair['kind'], sentence: string, isSame: boolean): RuleRepair =>
    shown(
      blankRepair(
        { rule, kind, message: sentence, range: rangeOf(now), oldRange },
        isSame ? undefined : 'Other words may say something else.',
      ),
      before,
      [old],
      after,
      [now],
    );
  const wordsIn = (words: string): string =>
    wordsOfName(words.toLowerCase())
      .filter((word) => !/^(?:a|an|the|is|are)$/.test(word))
      .map((word) => word.replace(/(?<=...)s$/, ''))
      .toSorted()
      .join(' ');
  const isSame = wordsIn(oldLine) === wordsIn(line);
  if (phrasePattern(phrase).test(line)) {
    const repair = said(
      'retagged',
      `${quote(phrase)} is no longer a heading: <${old.name}> became ${tagText(now)}.`,
      isSame,
    );
    return heading === undefined ? undefined : { repair, ways: [setting(['require', at], { text: phrase, message })] };
  }
  const common = sharedWords(phrase, line);
  const both = [phrasePattern(phrase).exec(oldLine)?.[0] ?? phrase, line.split(' ', 12).join(' ')];
  return {
    repair: said('reworded', `The ${noun} ${quote(oldLine)} was reworded to ${quote(line)}.`, isSame),
    ways: [
      ...(common.length >= Math.max(5, phrase.length / 2) ? [setting(['require', at, noun], common)] : []),
      setting(['require', at], { pattern: both.map(escapePattern).join('|'), message }),
    ],
  };
}

/**
 * The line that has taken an old one's place. On an otherwise different page none has:
 * the rule is there to catch that.
 */
function likeliestLine(before: PageIndex, old: Element, after: PageIndex): Element | undefined {
  const oldLine = before.page.lineOf(old);
  const own = new Set(before.textNodesIn(old));
  const rest = before.textNodesInRoots().filter((textNode) => !own.has(textNode));
  const sizeOf = (textNodes: readonly IndexedText[]): number => sumOf(textNodes, ({ start, end }) => end - start);
  const isSamePage =
    sizeOf(rest.filter((textNode) => textsOfPage(after).has(before.lettersIn(textNode)))) >= sizeOf(rest) / 2;
  const neighboursOf = (index: PageIndex, element: Element): string[] =>
    ([-1, 1] as const).map((direction) =>
      index
        .textNodesBeside(element, direction, 1)
        .map((textNode) => index.lettersIn(textNode))
        .join(),
    );
  const neighbours = neighboursOf(before, old);
  const scored = [...after.blocksInRoots()]
    .filter((element) => element !== undefined)
    .filter(
      (element) =>
        after.sizeOf(element) < 300 &&
        (after.lettersIn(element) === before.lettersIn(old) || !textsOfPage(before).has(after.lettersIn(element))),
    )
    .map((element) => {
      const likeness = similarity(oldLine, after.page.lineOf(element));
      const place =
        neighboursOf(after, element).filter((letters, at) => letters === neighbours[at]).length * WORDING.neighbour +
        (element.name === old.name && HEADINGS.has(old.name) ? WORDING.sameHeading : 0);
      return { element, score: isSamePage || likeness >= WORDING.onOtherPage ? likeness + place : 0 };
    });
  return byScore(scored).find(({ score }) => score >= WORDING.least)?.element;
}
