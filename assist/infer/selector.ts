// Short selectors for some elements, on one page or several, that are likely to outlast changes to the page.
import { html } from 'parse5';
import { ancestorsOf, descendantsOf, type Document, type Element, parentOf } from '../../core/parse/tree';
import { cachedChildren, positionOf } from '../../core/select/adapter';
import { matcherFor } from '../../core/select/compile';
import { byCost, maxBy, partition, uniqueBy } from '../collections';
import {
  headingSelectors,
  labelSelector,
  ownSelectorsOf,
  type SelectorDraft,
  tagSelectorOf,
  wordSelector,
} from './element-selectors';
import { signatureOf, stemsOf } from './markup-names';

export interface SelectorSearch {
  /** Records: the selector is for use inside each of these, so only what they hold counts. */
  scopes?: readonly Element[];
  /** Whether the selector may also match this element. */
  tolerates?: (element: Element) => boolean;
  /** What the user calls the elements. A name in the page that says the same is likely to be theirs for good. */
  name?: string;
  /** A word that the user tells the elements by. Unasked, one that they share would be chance. */
  word?: string;
  /** Spares the search for those that cost more. */
  maxCost?: number;
}

/** A selector for an ancestor. The parent's depth is 0. */
type Anchor = SelectorDraft & { depth: number };

const MAX_ANCHORS = 28;
/** A longer path is of no use to anyone. */
const MAX_PATH = 60;
const MAX_UNION = 3;
/** Nobody wants a selector that costs this much more than the best. */
const MAX_SPREAD = 12;
const NAMING = /[#.[]|contains|\b(?:main|article|nav|header|footer|aside|h1)\b/;
const COSTS = {
  /** That no other `h2` or `.col-8` is on the page today is luck. */
  bareTags: 5,
  exclusion: 3.5,
  union: 6,
  position: 20,
  positionInRecord: 9,
  nameBonus: 1.5,
};

/** Selectors that match all of `targets` and nothing else, the most durable first. Position is the last resort. */
export function* selectorsFor(
  pages: Document | readonly Document[],
  targets: readonly Element[],
  search: SelectorSearch = {},
): Generator<SelectorDraft> {
  const goal = new Goal([pages].flat(), targets, search);
  const ancestors = goal.ancestorsInScope(targets[0]!);
  const anchors = anchorsAmong(goal, ancestors);
  const { maxCost = Infinity } = search;
  let best = Infinity;
  let isPathTried = false;
  function* paths(): Generator<SelectorDraft> {
    const text = isPathTried ? undefined : pathTo(goal, ancestors, anchors);
    isPathTried = true;
    if (text) yield { text, cost: goal.positionCost + text.split(' ').length / 2 };
    if (text) best = Math.min(best, goal.positionCost);
  }
  for (const { text, cost, subject } of draftsFor(goal, ancestors, anchors)) {
    if (cost > Math.min(best + MAX_SPREAD, maxCost)) return;
    if (cost > goal.positionCost + 4) yield* paths();
    if (!goal.isMet(text, subject)) continue;
    best = Math.min(best, cost);
    yield { text, cost };
  }
  if (maxCost < Infinity) return;
  yield* paths();
  if (best === Infinity) yield* unionFor(pages, targets, search);
}

/** The best one that names no position. */
export function durableSelector(...search: Parameters<typeof selectorsFor>): SelectorDraft | undefined {
  let tried = 0;
  for (const selector of selectorsFor(...search)) {
    if (!usesPosition(selector.text)) return selector;
    if (++tried > 1) break;
  }
  return undefined;
}

export function usesPosition(selector: string): boolean {
  return /:(?:nth|first|last)-/.test(selector);
}

const matchesByPage = new WeakMap<Document, Map<string, Element[]>>();

/** What a selector has to match, and must not. Quick to ask about hundreds of drafts. */
class Goal {
  /** The record that each element is in. Empty when whole pages are searched. */
  readonly scopeOf = new Map<Element, Element>();
  readonly positionCost: number;
  private readonly stems: string[];
  /** The unwanted matches of each subject, which is a selector's last part: no others can match that selector. */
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

  /** From the parent outward, up to the record and without it. */
  ancestorsInScope(element: Element): Element[] {
    const scope = this.scopeOf.get(element);
    const ancestors = ancestorsOf(element);
    return scope ? ancestors.slice(0, Math.max(0, ancestors.indexOf(scope))) : ancestors;
  }

  /** With what its words are worth for these elements. */
  weighed({ text, cost }: SelectorDraft): SelectorDraft {
    const isApt = this.stems.length > 0 && stemsOf(text).some((stem) => this.stems.includes(stem));
    // Any other heading may be this page's content.
    const doubt = /h\d\)?:contains/.test(text) ? 2 : 0;
    return { text, cost: isApt ? Math.min(cost, 8) - COSTS.nameBonus : cost + doubt };
  }

  matcher(selector: string): (element: Element) => boolean {
    const matches = matcherFor(selector, this.pages[0]!.mode === html.DOCUMENT_MODE.QUIRKS);
    return (element) => matches(element, this.scopeOf.get(element));
  }

  covers(selector: string): boolean {
    return this.targets.every(this.matcher(selector));
  }

  isMet(selector: string, subject: string): boolean {
    const rivals = this.rivalsOf(subject);
    const index = rivals.findIndex(this.matcher(selector));
    // The rival that spoilt this draft is the likeliest to spoil the next.
    if (index > 0) [rivals[0], rivals[index]] = [rivals[index]!, rivals[0]!];
    return index < 0 && this.covers(selector);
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

/** Each of the targets' own selectors: alone, under a parent, and inside one or two ancestors. */
function draftsFor(
  goal: Goal,
  ancestors: readonly Element[],
  anchors: readonly Anchor[],
): (SelectorDraft & { subject: string })[] {
  const [first] = goal.targets as [Element];
  const [parent] = ancestors;
  const weighed = (selectors: (SelectorDraft | undefined)[]): SelectorDraft[] =>
    byCost(selectors.flatMap((selector) => (selector ? goal.weighed(selector) : [])));
  const own = weighed([...ownSelectorsOf(first), labelSelector(first), wordSelector(first, goal.search.word)]).filter(
    ({ text }) => goal.covers(text),
  );
  const narrowed = goal.search.maxCost === undefined ? narrowedSelectors(goal, own) : [];
  const parentSelectors = (): SelectorDraft[] => {
    if (!parent) return goal.search.scopes ? [{ text: ':scope', cost: 3 }] : [];
    return parent.name === 'body' ? [] : weighed([...ownSelectorsOf(parent).slice(0, 3), labelSelector(parent)]);
  };
  const parents = parentSelectors();
  const drafts = [...own, ...narrowed].flatMap((selector, rank) => {
    const asChild = parents.map((outer) => join(outer, ' > ', selector));
    const inside = anchors.map((anchor) => ({ ...join(anchor, ' ', selector), depth: anchor.depth }));
    const nested = rank > 1 ? [] : [...asChild.map((child) => ({ ...child, depth: 0 })), ...inside.slice(0, 6)];
    const twice = nested.flatMap((inner) =>
      anchors.filter(({ depth }) => depth > inner.depth).map((anchor) => join(anchor, ' ', inner)),
    );
    return [selector, ...inside, ...asChild, ...twice].map(({ text, cost }) => {
      const isUnnamed = !NAMING.test(text.replace(/:(?:not|has)\(.*/, ''))
        ? cost >= 4
        : text === selector.text && selector.cost >= 10;
      const isBare = !goal.search.scopes && isUnnamed;
      return { text, cost: cost + (isBare ? COSTS.bareTags : 0), subject: selector.text };
    });
  });
  return byCost(drafts);
}

/** The best of the targets' own selectors and the one with the fewest rivals, each with what excludes those. */
function narrowedSelectors(goal: Goal, own: readonly SelectorDraft[]): SelectorDraft[] {
  if (!own[0]) return [];
  const narrowest = maxBy(own, ({ text }) => -goal.rivalsOf(text).length)!;
  return [...new Set([own[0], narrowest])].flatMap((selector) => exclusions(goal, selector));
}

function anchorsAmong(goal: Goal, ancestors: readonly Element[]): Anchor[] {
  const anchors = ancestors.slice(0, MAX_PATH).flatMap((ancestor, depth) => {
    // The classes of these two describe the visit: `logged-in`, `no-js`.
    if (ancestor.name === 'html' || ancestor.name === 'body') return [];
    const labels = depth < 3 ? [labelSelector(ancestor) ?? [], headingSelectors(ancestor)].flat() : [];
    const selectors = byCost([...ownSelectorsOf(ancestor), ...labels].map((selector) => goal.weighed(selector)));
    // Those of one target alone, such as the id of its month, are no anchor for the rest.
    const shared = selectors.filter(
      ({ text }) => goal.targets.length === 1 || goal.matcher(`${text} *`)(goal.targets.at(-1)!),
    );
    return shared.slice(0, depth < 3 ? 5 : 3).map(({ text, cost }) => ({ text, cost: cost + depth / 5, depth }));
  });
  return byCost(anchors).slice(0, MAX_ANCHORS);
}

/** `tr:has(td)`, `li:not(.title)`: what tells a list's items from the headings and spacers among them. */
function exclusions(goal: Goal, selector: SelectorDraft): SelectorDraft[] {
  const [first] = goal.targets as [Element];
  const isList = goal.targets.length > 1 || goal.scopeOf.has(first);
  const parents = new Set(goal.targets.flatMap((target) => ancestorsOf(target).slice(0, isList ? 3 : 1)));
  const near = goal.rivalsOf(selector.text).filter((rival) =>
    ancestorsOf(rival)
      .slice(0, 3)
      .some((outer) => parents.has(outer)),
  );
  if (near.length === 0) return [];
  const inside = (element: Element): SelectorDraft[] =>
    descendantsOf(element)
      .slice(0, 12)
      .map((inner) => ownSelectorsOf(inner)[0]!);
  const wrapped = (selectors: SelectorDraft[], before: string, after: string, more = 0): SelectorDraft[] =>
    selectors.map(({ text, cost }) => ({ text: before + text + after, cost: cost + more }));
  const testsAgainst = (rival: Element): SelectorDraft[] => {
    const own = ownSelectorsOf(rival).filter(({ text }) => !text.startsWith(`${rival.name}.`));
    return [
      ...wrapped(own.slice(0, 3), ':not(', ')', -1),
      ...wrapped(ownSelectorsOf(parentOf(rival)!).slice(0, 2), ':not(', ' *)', 1),
      ...(isList ? wrapped(inside(rival), ':not(:has(', '))', 1) : []),
    ];
  };
  const tests = [
    ...(isList ? wrapped(inside(first), ':has(', ')') : []),
    ...[near[0]!, near.at(-1)!].flatMap(testsAgainst),
  ];
  const useful = byCost(tests).filter(
    ({ text }) => goal.covers(selector.text + text) && !near.every(goal.matcher(selector.text + text)),
  );
  const distinct = uniqueBy(useful, ({ text }) => text);
  const sufficient = distinct.filter(({ text }) => !near.some(goal.matcher(selector.text + text)));
  const tried = [...new Set([...sufficient.slice(0, 2), ...distinct.slice(0, 2)])];
  return tried.map(({ text, cost }) => ({
    text: selector.text + text,
    cost: selector.cost + cost / 2 + COSTS.exclusion,
  }));
}

function join(outer: SelectorDraft, combinator: string, inner: SelectorDraft): SelectorDraft {
  return { text: outer.text + combinator + inner.text, cost: outer.cost + inner.cost + combinator.length / 4 };
}

/** A selector for each sort of element, where they have none in common. */
function unionFor(
  pages: Document | readonly Document[],
  targets: readonly Element[],
  search: SelectorSearch,
): SelectorDraft[] {
  const wanted = new Set(targets);
  const tolerates = (element: Element): boolean => wanted.has(element) || search.tolerates?.(element) === true;
  const sorts = partition(targets, (target) => `${signatureOf(target)} ${signatureOf(parentOf(target) ?? target)}`);
  if (sorts.length < 2 || sorts.length > MAX_UNION) return [];
  const selectors = sorts.map(
    (sort) => selectorsFor(pages, sort, { ...search, tolerates }).next().value as SelectorDraft | undefined,
  );
  if (!selectors.every((selector) => selector !== undefined)) return [];
  const text = [...new Set(selectors.map((selector) => selector.text))].join(', ');
  return [{ text, cost: Math.max(...selectors.map(({ cost }) => cost)) + COSTS.union }];
}

/** Climbs from the targets, telling each level from its siblings, until an anchor does the rest. */
function pathTo(goal: Goal, ancestors: readonly Element[], anchors: readonly Anchor[]): string | undefined {
  const links: string[] = [];
  let level = goal.targets;
  for (let depth = 0; depth <= Math.min(ancestors.length, MAX_PATH); depth++) {
    links.unshift(linkFor(goal, level));
    const starts = anchors.filter((anchor) => anchor.depth >= depth && anchor.cost < 8).map(({ text }) => `${text} `);
    // A position means little without saying what it is a position in.
    if (!usesPosition(links[0]!) || goal.scopeOf.size > 0) starts.unshift('');
    if (depth === ancestors.length && goal.scopeOf.size > 0) starts.push(':scope > ');
    const start = starts.find((text) => goal.isMet(text + links.join(' > '), links.at(-1)!));
    if (start !== undefined) return withoutNeedlessLinks(goal, start, links);
    level = [...new Set(level.flatMap((element) => parentOf(element) ?? []))];
  }
  return undefined;
}

function linkFor(goal: Goal, level: readonly Element[]): string {
  const [first] = level as [Element];
  const wanted = new Set(level);
  const parents = new Set(level.map(({ parent }) => parent!));
  const siblings = [...parents].flatMap((parent) => cachedChildren(parent));
  const { ofType } = positionOf(first);
  const place = tagSelectorOf(first) + (ofType === 0 ? ':first-of-type' : `:nth-of-type(${ofType + 1})`);
  const selectors = /^(?:html|body)$/.test(first.name) ? [{ text: first.name, cost: 0 }] : ownSelectorsOf(first);
  const options = byCost([
    ...selectors,
    ...(level[1] && cachedChildren(first)[0]
      ? [{ text: `${tagSelectorOf(first)}:has(> ${tagSelectorOf(cachedChildren(first)[0]!)})`, cost: 9 }]
      : []),
    { text: place, cost: 10 },
    { text: `${tagSelectorOf(first)}:last-of-type`, cost: 10.5 },
  ])
    .map(({ text }) => text)
    .filter((text) => level.every(goal.matcher(text)));
  const isExact = (text: string): boolean => siblings.filter(goal.matcher(text)).every((other) => wanted.has(other));
  return options.find(isExact) ?? options[0] ?? '*';
}

/** Leaves out the links in the middle that are not needed. */
function withoutNeedlessLinks(goal: Goal, start: string, links: readonly string[]): string {
  const kept: (string | undefined)[] = [...links];
  const text = (): string =>
    start + kept.map((link, at) => (!link ? '' : at === 0 ? link : (kept[at - 1] ? ' > ' : ' ') + link)).join('');
  for (let index = 1; index < links.length - 1; index++) {
    kept[index] = undefined;
    if (!goal.isMet(text(), links.at(-1)!)) kept[index] = links[index];
  }
  return text();
}
