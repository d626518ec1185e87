// Generates short selectors for given elements, on one page or several, that are likely to survive changes to the page.
import { html } from 'parse5';
import { sortByCost, maxBy, groupsBy, uniqueBy } from '../../core/collections';
import { ancestorsOf, descendantsOf, type Document, type Element, parentOf } from '../../core/parse/tree';
import { cachedChildren, positionOf } from '../../core/select/adapter';
import { matcherFor } from '../../core/select/compile';
import { ANY_TAG, headingSelectors, labelSelector, ownSelectorsOf, tagOf, wordSelector } from './element-selectors';
import { signatureOf, stemsOf } from './markup-names';
import { SELECTOR_COSTS as COSTS } from './selector-costs';
import {
  allTokensOf,
  combinator,
  NAME_KINDS,
  printSelector,
  SelectorDraft,
  type SelectorToken,
  usesToken,
} from './selector-draft';

export interface SelectorSearch {
  /** The records inside which the selector will be used. Matches outside these elements are ignored. */
  scopes?: readonly Element[];
  /** Returns true if the selector may also match this element, although it is not a target. */
  tolerates?: (element: Element) => boolean;
  /** The user's name for the elements. A matching name in the page is likely to be stable, and is preferred. */
  name?: string;
  /** A word by which the user identifies the elements. Other words that the elements share may be a coincidence. */
  word?: string;
  /** If set, the search skips selectors that cost more than this. */
  maxCost?: number;
}

/** A selector for an ancestor of the targets, or one that starts at an ancestor. The parent's depth is 0. */
interface Anchor {
  selector: SelectorDraft;
  depth: number;
}

// These limits bound the search.
const MAX_ANCHORS = 28;
const MAX_PATH = 60;
const MAX_UNION = 3;
/** Only this many levels of ancestors are checked for a label, or for unwanted matches to exclude. */
const NEAR_LEVELS = 3;
const MAX_OF_NEAR_ANCESTOR = 5;
const MAX_OF_ONE_ELEMENT = 3;
/**
 * Only the best few selectors of the target, combined with the best few ancestors, are tried inside a second ancestor.
 */
const MAX_NESTED_SUBJECTS = 2;
const MAX_NESTED_ANCHORS = 6;
const MAX_TESTED_DESCENDANTS = 12;
const MAX_EXCLUSIONS = 2;
const NAMING_TAGS = new Set(['main', 'article', 'nav', 'header', 'footer', 'aside', 'h1']);
const SCOPE = new SelectorDraft([{ kind: 'scope' }], COSTS.scope);

/**
 * Yields selectors that match all of `targets` and nothing else, the most durable first. Position is the last resort.
 */
export function* selectorsFor(
  pages: Document | readonly Document[],
  targets: readonly Element[],
  search: SelectorSearch = {},
): Generator<SelectorDraft> {
  if (!targets[0]) return;
  const goal = new SelectorGoal([pages].flat(), targets, search);
  const ancestors = goal.ancestorsInScope(targets[0]);
  const anchors = anchorsAmong(goal, ancestors);
  const { maxCost = Infinity } = search;
  let best = Infinity;
  let isPathTried = false;
  function* paths(): Generator<SelectorDraft> {
    const tokens = isPathTried ? undefined : pathTo(goal, ancestors, anchors);
    isPathTried = true;
    if (!tokens) return;
    const steps = tokens.filter(({ kind }) => kind === 'combinator').length;
    yield new SelectorDraft(tokens, goal.positionCost + steps * COSTS.eachPathStep);
    best = Math.min(best, goal.positionCost);
  }
  for (const { selector, subject, cost } of draftsFor(goal, ancestors, anchors)) {
    if (cost > Math.min(best + COSTS.maxSpread, maxCost)) return;
    if (cost > goal.positionCost) yield* paths();
    if (!goal.matchesExactly(selector.text, subject.text)) continue;
    best = Math.min(best, cost);
    yield selector.withCost(cost);
  }
  if (maxCost < Infinity) return;
  yield* paths();
  if (best === Infinity) yield* unionFor(pages, targets, search);
}

/** Returns the best selector that does not depend on position, if there is one among the two best. */
export function durableSelector(...search: Parameters<typeof selectorsFor>): SelectorDraft | undefined {
  let tried = 0;
  for (const selector of selectorsFor(...search)) {
    if (!usesPosition(selector)) return selector;
    if (++tried > 1) break;
  }
  return undefined;
}

export function usesPosition(selector: SelectorDraft | string): boolean {
  return usesToken(selector, 'position');
}

const matchesByPage = new WeakMap<Document, Map<string, Element[]>>();

/** The elements that a selector must and must not match. Matches are cached, because hundreds of drafts are tested. */
class SelectorGoal {
  /** Maps each element to its record. Empty when whole pages are searched. */
  readonly scopeOf = new Map<Element, Element>();
  readonly positionCost: number;
  private readonly stems: string[];
  /**
   * The rivals (unwanted matches) of each subject, which is a selector's last compound. Only these elements need to be
   * tested against a longer selector with that subject.
   */
  private readonly rivals = new Map<string, Element[]>();

  constructor(
    private readonly pages: readonly Document[],
    readonly targets: readonly Element[],
    readonly search: SelectorSearch,
  ) {
    for (const scope of search.scopes ?? []) {
      for (const element of [scope, ...descendantsOf(scope)]) this.scopeOf.set(element, scope);
    }
    this.positionCost = search.scopes ? COSTS.positionInRecord : COSTS.position;
    this.stems = stemsOf(search.name ?? '');
  }

  /** Returns the ancestors from the parent outward, stopping before the record. */
  ancestorsInScope(element: Element): Element[] {
    const scope = this.scopeOf.get(element);
    const ancestors = ancestorsOf(element);
    return scope ? ancestors.slice(0, Math.max(0, ancestors.indexOf(scope))) : ancestors;
  }

  /** Returns the selector, with a lower cost if it contains a word of the user's name for the elements. */
  withNameBonus(selector: SelectorDraft): SelectorDraft {
    const tokens = allTokensOf(selector.tokens);
    const matchesName = (token: SelectorToken): boolean =>
      stemsOf(wordsIn(token)).some((stem) => this.stems.includes(stem));
    if (this.stems[0] && tokens.some(matchesName))
      return selector.withCost(Math.min(selector.cost, COSTS.unnamed) + COSTS.matchingName);
    return selector;
  }

  matcher(selector: string): (element: Element) => boolean {
    const matches = matcherFor(selector, this.pages[0]!.mode === html.DOCUMENT_MODE.QUIRKS);
    return (element) => matches(element, this.scopeOf.get(element));
  }

  matchesAllTargets(selector: string): boolean {
    return this.targets.every(this.matcher(selector));
  }

  matchesExactly(selector: string, subject: string): boolean {
    const rivals = this.rivalsOf(subject);
    const index = rivals.findIndex(this.matcher(selector));
    // Move the matching rival to the front, because it is the likeliest to match the next draft too.
    if (index > 0) [rivals[0], rivals[index]] = [rivals[index]!, rivals[0]!];
    return index < 0 && this.matchesAllTargets(selector);
  }

  rivalsOf(selector: string): Element[] {
    if (!this.rivals.has(selector)) {
      const wanted = new Set(this.targets);
      const matches = this.search.scopes
        ? [...this.scopeOf.keys()].filter(this.matcher(selector))
        : this.pages.flatMap((page) => this.matchesOn(page, selector));
      this.rivals.set(
        selector,
        matches.filter((element) => !wanted.has(element) && !this.search.tolerates?.(element)),
      );
    }
    return this.rivals.get(selector)!;
  }

  private matchesOn(page: Document, selector: string): Element[] {
    const known = matchesByPage.get(page) ?? new Map<string, Element[]>();
    matchesByPage.set(page, known);
    if (!known.has(selector)) known.set(selector, page.elements.filter(this.matcher(selector)));
    return known.get(selector)!;
  }
}

/** Returns the text of a token that is compared with the user's name for the elements. */
function wordsIn(token: SelectorToken): string {
  if (token.kind === 'words') return token.words;
  if (token.kind === 'attribute') return `${token.name} ${token.value ?? ''}`;
  return 'name' in token ? token.name : '';
}

/** Drafts each of the targets' own selectors (the `subject`) alone, under a parent, and inside one or two ancestors. */
function draftsFor(
  goal: SelectorGoal,
  ancestors: readonly Element[],
  anchors: readonly Anchor[],
): { selector: SelectorDraft; subject: SelectorDraft; cost: number }[] {
  const [first] = goal.targets as [Element];
  const [parent] = ancestors;
  const withNameBonus = (selectors: (SelectorDraft | undefined)[]): SelectorDraft[] =>
    sortByCost(selectors.flatMap((selector) => (selector ? goal.withNameBonus(selector) : [])));
  const own = withNameBonus([
    ...ownSelectorsOf(first),
    labelSelector(first),
    wordSelector(first, goal.search.word),
  ]).filter(({ text }) => goal.matchesAllTargets(text));
  const narrowed = goal.search.maxCost === undefined ? narrowedSelectors(goal, own) : [];
  const parentSelectors = (): SelectorDraft[] => {
    if (!parent) return goal.search.scopes ? [SCOPE] : [];
    if (parent.name === 'body') return [];
    return withNameBonus([...ownSelectorsOf(parent).slice(0, MAX_OF_ONE_ELEMENT), labelSelector(parent)]);
  };
  const parents = parentSelectors();
  const drafts = [...own, ...narrowed].flatMap((subject, rank) => {
    const asChild = parents.map((outer): Anchor => ({ selector: join(outer, ' > ', subject), depth: 0 }));
    const inside = anchors.map(({ selector, depth }): Anchor => ({ selector: join(selector, ' ', subject), depth }));
    const nested = rank < MAX_NESTED_SUBJECTS ? [...asChild, ...inside.slice(0, MAX_NESTED_ANCHORS)] : [];
    const twice = nested.flatMap((inner) =>
      anchors.filter(({ depth }) => depth > inner.depth).map((outer) => join(outer.selector, ' ', inner.selector)),
    );
    const once = [...inside, ...asChild].map(({ selector }) => selector);
    return [subject, ...once, ...twice].map((selector) => {
      const isBare = !goal.search.scopes && isUnnamed(selector, selector === subject);
      return { selector, subject, cost: selector.cost + (isBare ? COSTS.bareTags : 0) };
    });
  });
  return sortByCost(drafts);
}

/**
 * True if the selector has only ordinary tags, or is a single layout name. The first `:not()` or `:has()` and all
 * tokens after it are ignored.
 */
function isUnnamed({ tokens, cost }: SelectorDraft, isAlone: boolean): boolean {
  const end = tokens.findIndex(({ kind }) => kind === 'not' || kind === 'has');
  const isNaming = (token: SelectorToken): boolean =>
    NAME_KINDS.includes(token.kind) || token.kind === 'words' || (token.kind === 'tag' && NAMING_TAGS.has(token.name));
  const hasName = tokens.slice(0, end < 0 ? undefined : end).some(isNaming);
  return hasName ? isAlone && cost >= COSTS.id + COSTS.layoutName : cost >= COSTS.tag;
}

/** Adds exclusions of unwanted matches to two of the targets' own selectors: the cheapest and the most specific. */
function narrowedSelectors(goal: SelectorGoal, own: readonly SelectorDraft[]): SelectorDraft[] {
  if (!own[0]) return [];
  const narrowest = maxBy(own, ({ text }) => -goal.rivalsOf(text).length)!;
  return [...new Set([own[0], narrowest])].flatMap((selector) => withExclusions(goal, selector));
}

function anchorsAmong(goal: SelectorGoal, ancestors: readonly Element[]): Anchor[] {
  const anchors = ancestors.slice(0, MAX_PATH).flatMap((ancestor, depth) => {
    // The classes of `html` and `body` describe the visit rather than the content: `logged-in`, `no-js`.
    if (ancestor.name === 'html' || ancestor.name === 'body') return [];
    const isNear = depth < NEAR_LEVELS;
    const labels = isNear ? [labelSelector(ancestor) ?? [], [...headingSelectors(ancestor)]].flat() : [];
    const selectors = sortByCost(
      [...ownSelectorsOf(ancestor), ...labels].map((selector) => goal.withNameBonus(selector)),
    );
    // A selector that fits only one target's ancestor, such as the id of its month, cannot anchor the other targets.
    const shared = selectors.filter(
      ({ tokens }) =>
        goal.targets.length === 1 || goal.matcher(printSelector(descendantTokensOf(tokens)))(goal.targets.at(-1)!),
    );
    return shared
      .slice(0, isNear ? MAX_OF_NEAR_ANCESTOR : MAX_OF_ONE_ELEMENT)
      .map((selector) => ({ selector: selector.withCost(selector.cost + depth * COSTS.eachLevelUp), depth }));
  });
  return anchors.toSorted((a, b) => a.selector.cost - b.selector.cost).slice(0, MAX_ANCHORS);
}

function descendantTokensOf(tokens: readonly SelectorToken[]): SelectorToken[] {
  return [...tokens, combinator(' '), ANY_TAG];
}

/**
 * Narrows a selector so that it skips the headings and spacers among a list's items: `tr:has(td)`, `li:not(.title)`.
 */
function withExclusions(goal: SelectorGoal, selector: SelectorDraft): SelectorDraft[] {
  const [first] = goal.targets as [Element];
  const isList = goal.targets.length > 1 || goal.scopeOf.has(first);
  const parents = new Set(goal.targets.flatMap((target) => ancestorsOf(target).slice(0, isList ? NEAR_LEVELS : 1)));
  const near = goal.rivalsOf(selector.text).filter((rival) =>
    ancestorsOf(rival)
      .slice(0, NEAR_LEVELS)
      .some((outer) => parents.has(outer)),
  );
  if (near.length === 0) return [];
  const narrowed = (kind: 'not' | 'has', tokens: readonly SelectorToken[], testCost: number): SelectorDraft =>
    new SelectorDraft(
      [...selector.tokens, { kind, tokens }],
      selector.cost + testCost * COSTS.exclusionShare + COSTS.exclusion,
    );
  const partsOf = (element: Element): SelectorDraft[] =>
    (isList ? descendantsOf(element) : []).slice(0, MAX_TESTED_DESCENDANTS).map((inner) => ownSelectorsOf(inner)[0]!);
  const without = (rival: Element): SelectorDraft[] => [
    ...ownSelectorsOf(rival)
      .filter(({ tokens }) => tokens[0]!.kind !== 'tag' || tokens[1]?.kind !== 'class')
      .slice(0, MAX_OF_ONE_ELEMENT)
      .map(({ tokens, cost }) => narrowed('not', tokens, cost - COSTS.indirectTest)),
    ...ownSelectorsOf(parentOf(rival)!)
      .slice(0, MAX_EXCLUSIONS)
      .map(({ tokens, cost }) => narrowed('not', descendantTokensOf(tokens), cost + COSTS.indirectTest)),
    ...partsOf(rival).map(({ tokens, cost }) => narrowed('not', [{ kind: 'has', tokens }], cost + COSTS.indirectTest)),
  ];
  const all = [
    ...partsOf(first).map(({ tokens, cost }) => narrowed('has', tokens, cost)),
    ...[near[0]!, near.at(-1)!].flatMap(without),
  ];
  const useful = uniqueBy(sortByCost(all), ({ text }) => text).filter(
    ({ text }) => goal.matchesAllTargets(text) && !near.every(goal.matcher(text)),
  );
  const sufficient = useful.filter(({ text }) => !near.some(goal.matcher(text)));
  return [...new Set([...sufficient.slice(0, MAX_EXCLUSIONS), ...useful.slice(0, MAX_EXCLUSIONS)])];
}

function join(outer: SelectorDraft, sign: ' ' | ' > ', inner: SelectorDraft): SelectorDraft {
  const cost = outer.cost + inner.cost + (sign === ' ' ? COSTS.descendant : COSTS.child);
  return new SelectorDraft([...outer.tokens, combinator(sign), ...inner.tokens], cost);
}

/** Returns a selector list with one selector for each kind of target, for targets that no single selector matches. */
function unionFor(
  pages: Document | readonly Document[],
  targets: readonly Element[],
  search: SelectorSearch,
): SelectorDraft[] {
  const wanted = new Set(targets);
  const tolerates = (element: Element): boolean => wanted.has(element) || search.tolerates?.(element) === true;
  const byPlace = (target: Element): string => `${signatureOf(target)} ${signatureOf(parentOf(target) ?? target)}`;
  const byContent = (target: Element): string => cachedChildren(target).map(signatureOf).join();
  const groups = [byPlace, byContent].map((keyOf) => groupsBy(targets, keyOf)).find(({ length }) => length > 1);
  if (!groups || groups.length > MAX_UNION) return [];
  const selectors = groups.map(
    (group) => selectorsFor(pages, group, { ...search, tolerates }).next().value as SelectorDraft | undefined,
  );
  if (!selectors.every((selector) => selector !== undefined)) return [];
  const tokens = uniqueBy(selectors, ({ text }) => text).flatMap((selector) => [combinator(', '), ...selector.tokens]);
  return [new SelectorDraft(tokens.slice(1), Math.max(...selectors.map(({ cost }) => cost)) + COSTS.union)];
}

/**
 * Builds a path upward from the targets, distinguishing each level from its siblings, until an anchor makes it unique.
 */
function pathTo(
  goal: SelectorGoal,
  ancestors: readonly Element[],
  anchors: readonly Anchor[],
): SelectorToken[] | undefined {
  const links: SelectorDraft[] = [];
  let level = goal.targets;
  for (let depth = 0; depth <= Math.min(ancestors.length, MAX_PATH); depth++) {
    links.unshift(pathStepFor(goal, level));
    const starts = anchors
      .filter((anchor) => anchor.depth >= depth && anchor.selector.cost < COSTS.unnamed)
      .map(({ selector }) => [...selector.tokens, combinator(' ')]);
    // A path may start with a position only inside a record. On a whole page, a position needs an anchor.
    if (!usesPosition(links[0]!) || goal.scopeOf.size > 0) starts.unshift([]);
    if (depth === ancestors.length && goal.scopeOf.size > 0) starts.push([...SCOPE.tokens, combinator(' > ')]);
    const start = starts.find((tokens) =>
      goal.matchesExactly(printSelector(pathOf(tokens, links)), links.at(-1)!.text),
    );
    if (start) return shortenPath(goal, start, links);
    level = [...new Set(level.flatMap((element) => parentOf(element) ?? []))];
  }
  return undefined;
}

function pathStepFor(goal: SelectorGoal, level: readonly Element[]): SelectorDraft {
  const [first] = level as [Element];
  const wanted = new Set(level);
  const parents = new Set(level.map(({ parent }) => parent!));
  const siblings = [...parents].flatMap((parent) => cachedChildren(parent));
  const tagWith = (token: SelectorToken, cost: number): SelectorDraft => new SelectorDraft([tagOf(first), token], cost);
  const number = positionOf(first).ofType + 1;
  const [child] = level[1] ? cachedChildren(first) : [];
  const isPage = first.name === 'html' || first.name === 'body';
  const options = sortByCost([
    ...(isPage ? [new SelectorDraft([tagOf(first)], 0)] : ownSelectorsOf(first)),
    ...(child ? [tagWith({ kind: 'has', tokens: [combinator(' > '), tagOf(child)] }, COSTS.firstChild)] : []),
    tagWith({ kind: 'position', place: number === 1 ? 'first' : 'nth', number }, COSTS.place),
    tagWith({ kind: 'position', place: 'last' }, COSTS.lastPlace),
  ]).filter(({ text }) => level.every(goal.matcher(text)));
  const isExact = ({ text }: SelectorDraft): boolean =>
    siblings.filter(goal.matcher(text)).every((other) => wanted.has(other));
  return options.find(isExact) ?? options[0] ?? new SelectorDraft([ANY_TAG], 0);
}

/** Joins the links with child combinators, or with a descendant combinator where links have been left out. */
function pathOf(start: readonly SelectorToken[], links: readonly (SelectorDraft | undefined)[]): SelectorToken[] {
  const steps = links.flatMap((link, at) => (link ? [combinator(links[at - 1] ? ' > ' : ' '), ...link.tokens] : []));
  return [...start, ...steps.slice(1)];
}

/** Removes the middle links that the path does not need to be unique. */
function shortenPath(
  goal: SelectorGoal,
  start: readonly SelectorToken[],
  links: readonly SelectorDraft[],
): SelectorToken[] {
  const kept: (SelectorDraft | undefined)[] = [...links];
  for (let at = 1; at < links.length - 1; at++) {
    kept[at] = undefined;
    if (!goal.matchesExactly(printSelector(pathOf(start, kept)), links.at(-1)!.text)) kept[at] = links[at];
  }
  return pathOf(start, kept);
}
