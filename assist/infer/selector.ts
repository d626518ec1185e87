// Short selectors for some elements, on one page or several, that are likely to outlast changes to the page.
import { html } from 'parse5';
import { ancestorsOf, descendantsOf, type Document, type Element, parentOf } from '../../core/parse/tree';
import { cachedChildren, positionOf } from '../../core/select/adapter';
import { matcherFor } from '../../core/select/compile';
import { signatureOf, stemsOf } from './names';
import { partition } from './similar';
import { byCost, headingSteps, labelStep, type Step, stepsOf, tagOf, wordStep } from './steps';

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

type Anchor = Step & { depth: number };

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
): Generator<Step> {
  const goal = new Goal([pages].flat(), targets, search);
  const ancestors = goal.ancestorsInScope(targets[0]!);
  const anchors = anchorsAmong(goal, ancestors);
  const { maxCost = Infinity } = search;
  let best = Infinity;
  let isPathTried = false;
  function* paths(): Generator<Step> {
    const text = isPathTried ? undefined : pathTo(goal, ancestors, anchors);
    isPathTried = true;
    if (text) yield { text, cost: goal.positionCost + text.split(' ').length / 2 };
    if (text) best = Math.min(best, goal.positionCost);
  }
  for (const { text, cost, last } of candidatesFor(goal, ancestors, anchors)) {
    if (cost > Math.min(best + MAX_SPREAD, maxCost)) return;
    if (cost > goal.positionCost + 4) yield* paths();
    if (!goal.isMet(text, last)) continue;
    best = Math.min(best, cost);
    yield { text, cost };
  }
  if (maxCost < Infinity) return;
  yield* paths();
  if (best === Infinity) yield* unionFor(pages, targets, search);
}

/** The best one that names no position. */
export function durableSelector(...search: Parameters<typeof selectorsFor>): Step | undefined {
  let tried = 0;
  for (const step of selectorsFor(...search)) {
    if (!usesPosition(step.text)) return step;
    if (++tried > 1) break;
  }
  return undefined;
}

export function usesPosition(selector: string): boolean {
  return /:(?:nth|first|last)-/.test(selector);
}

const matchesOfSteps = new WeakMap<Document, Map<string, Element[]>>();

/** What a selector has to match, and must not. Quick to ask about hundreds of candidates. */
class Goal {
  /** The record that each element is in. Empty when whole pages are searched. */
  readonly scopeOf = new Map<Element, Element>();
  readonly positionCost: number;
  private readonly stems: string[];
  /** The unwanted matches of each last step: no others can match a selector that ends in it. */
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
  weighed({ text, cost }: Step): Step {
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

  isMet(selector: string, lastStep: string): boolean {
    const rivals = this.rivalsOf(lastStep);
    const index = rivals.findIndex(this.matcher(selector));
    // The rival that spoilt this candidate is the likeliest to spoil the next.
    if (index > 0) [rivals[0], rivals[index]] = [rivals[index]!, rivals[0]!];
    return index < 0 && this.covers(selector);
  }

  rivalsOf(step: string): Element[] {
    if (!this.rivals.has(step)) {
      const wanted = new Set(this.targets);
      const matches = this.search.scopes
        ? [...this.scopeOf.keys()].filter(this.matcher(step))
        : this.pages.flatMap((page) => this.matchesOn(page, step));
      this.rivals.set(
        step,
        matches.filter((element) => !wanted.has(element) && !this.search.tolerates?.(element)),
      );
    }
    return this.rivals.get(step)!;
  }

  private matchesOn(page: Document, step: string): Element[] {
    const known = matchesOfSteps.get(page) ?? new Map<string, Element[]>();
    matchesOfSteps.set(page, known);
    if (!known.has(step)) known.set(step, page.elements.filter(this.matcher(step)));
    return known.get(step)!;
  }
}

/** Each of the targets' own steps: alone, under a parent, and inside one or two ancestors. */
function candidatesFor(
  goal: Goal,
  ancestors: readonly Element[],
  anchors: readonly Anchor[],
): (Step & { last: string })[] {
  const [first] = goal.targets as [Element];
  const [parent] = ancestors;
  const weighed = (steps: (Step | undefined)[]): Step[] =>
    byCost(steps.flatMap((step) => (step ? goal.weighed(step) : [])));
  const own = weighed([...stepsOf(first), labelStep(first), wordStep(first, goal.search.word)]).filter(({ text }) =>
    goal.covers(text),
  );
  const isWorthNarrowing = goal.search.maxCost === undefined;
  const narrowest = own
    .slice(0, isWorthNarrowing ? undefined : 0)
    .toSorted((a, b) => goal.rivalsOf(a.text).length - goal.rivalsOf(b.text).length)[0];
  const narrowed = [...new Set([own[0], narrowest])].flatMap((step) =>
    step && isWorthNarrowing ? exclusions(goal, step) : [],
  );
  const inRecord = goal.search.scopes ? [{ text: ':scope', cost: 3 }] : [];
  const parents =
    parent?.name === 'body' ? [] : parent ? weighed([...stepsOf(parent).slice(0, 3), labelStep(parent)]) : inRecord;
  const candidates = [...own, ...narrowed].flatMap((step, rank) => {
    const asChild = parents.map((outer) => join(outer, ' > ', step));
    const inside = anchors.map((anchor) => ({ ...join(anchor, ' ', step), depth: anchor.depth }));
    const nested = rank > 1 ? [] : [...asChild.map((child) => ({ ...child, depth: 0 })), ...inside.slice(0, 6)];
    const twice = nested.flatMap((inner) =>
      anchors.filter(({ depth }) => depth > inner.depth).map((anchor) => join(anchor, ' ', inner)),
    );
    return [step, ...inside, ...asChild, ...twice].map(({ text, cost }) => {
      const isUnnamed = !NAMING.test(text.replace(/:(?:not|has)\(.*/, ''))
        ? cost >= 4
        : text === step.text && step.cost >= 10;
      const isBare = !goal.search.scopes && isUnnamed;
      return { text, cost: cost + (isBare ? COSTS.bareTags : 0), last: step.text };
    });
  });
  return candidates.toSorted((a, b) => a.cost - b.cost);
}

function anchorsAmong(goal: Goal, ancestors: readonly Element[]): Anchor[] {
  const anchors = ancestors.slice(0, MAX_PATH).flatMap((ancestor, depth) => {
    // The classes of these two describe the visit: `logged-in`, `no-js`.
    if (ancestor.name === 'html' || ancestor.name === 'body') return [];
    const labels = depth < 3 ? [labelStep(ancestor) ?? [], headingSteps(ancestor)].flat() : [];
    const steps = byCost([...stepsOf(ancestor), ...labels].map((step) => goal.weighed(step)));
    // Those of one target alone, such as the id of its month, are no anchor for the rest.
    const shared = steps.filter(
      ({ text }) => goal.targets.length === 1 || goal.matcher(`${text} *`)(goal.targets.at(-1)!),
    );
    return shared.slice(0, depth < 3 ? 5 : 3).map(({ text, cost }) => ({ text, cost: cost + depth / 5, depth }));
  });
  return anchors.toSorted((a, b) => a.cost - b.cost).slice(0, MAX_ANCHORS);
}

/** `tr:has(td)`, `li:not(.title)`: what tells a list's items from the headings and spacers among them. */
function exclusions(goal: Goal, step: Step): Step[] {
  const [first] = goal.targets as [Element];
  const isList = goal.targets.length > 1 || goal.scopeOf.has(first);
  const parents = new Set(goal.targets.flatMap((target) => ancestorsOf(target).slice(0, isList ? 3 : 1)));
  const near = goal.rivalsOf(step.text).filter((rival) =>
    ancestorsOf(rival)
      .slice(0, 3)
      .some((outer) => parents.has(outer)),
  );
  if (near.length === 0) return [];
  const inside = (element: Element): Step[] =>
    descendantsOf(element)
      .slice(0, 12)
      .map((inner) => stepsOf(inner)[0]!);
  const wrapped = (steps: Step[], before: string, after: string, more = 0): Step[] =>
    steps.map(({ text, cost }) => ({ text: before + text + after, cost: cost + more }));
  const tests = [
    ...(isList ? wrapped(inside(first), ':has(', ')') : []),
    ...[near[0]!, near.at(-1)!].flatMap((rival) => [
      ...wrapped(
        stepsOf(rival)
          .filter(({ text }) => !text.startsWith(`${rival.name}.`))
          .slice(0, 3),
        ':not(',
        ')',
        -1,
      ),
      ...wrapped(stepsOf(parentOf(rival)!).slice(0, 2), ':not(', ' *)', 1),
      ...(isList ? wrapped(inside(rival), ':not(:has(', '))', 1) : []),
    ]),
  ];
  const useful = byCost(tests).filter(
    ({ text }) => goal.covers(step.text + text) && !near.every(goal.matcher(step.text + text)),
  );
  const distinct = partition(useful, ({ text }) => text).map(([test]) => test!);
  const sufficient = distinct.filter(({ text }) => !near.some(goal.matcher(step.text + text)));
  const tried = [...new Set([...sufficient.slice(0, 2), ...distinct.slice(0, 2)])];
  return tried.map(({ text, cost }) => ({ text: step.text + text, cost: step.cost + cost / 2 + COSTS.exclusion }));
}

function join(outer: Step, combinator: string, inner: Step): Step {
  return { text: outer.text + combinator + inner.text, cost: outer.cost + inner.cost + combinator.length / 4 };
}

/** A selector for each sort of element, where they have none in common. */
function unionFor(pages: Document | readonly Document[], targets: readonly Element[], search: SelectorSearch): Step[] {
  const wanted = new Set(targets);
  const tolerates = (element: Element): boolean => wanted.has(element) || search.tolerates?.(element) === true;
  const sorts = partition(targets, (target) => `${signatureOf(target)} ${signatureOf(parentOf(target) ?? target)}`);
  if (sorts.length < 2 || sorts.length > MAX_UNION) return [];
  const steps = sorts.map(
    (sort) => selectorsFor(pages, sort, { ...search, tolerates }).next().value as Step | undefined,
  );
  if (!steps.every((step) => step !== undefined)) return [];
  const text = [...new Set(steps.map((step) => step.text))].join(', ');
  return [{ text, cost: Math.max(...steps.map(({ cost }) => cost)) + COSTS.union }];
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
    if (start !== undefined) return shortened(goal, start, links);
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
  const place = tagOf(first) + (ofType === 0 ? ':first-of-type' : `:nth-of-type(${ofType + 1})`);
  const steps = /^(?:html|body)$/.test(first.name) ? [{ text: first.name, cost: 0 }] : stepsOf(first);
  const options = byCost([
    ...steps,
    ...(level[1] && cachedChildren(first)[0]
      ? [{ text: `${tagOf(first)}:has(> ${tagOf(cachedChildren(first)[0]!)})`, cost: 9 }]
      : []),
    { text: place, cost: 10 },
    { text: `${tagOf(first)}:last-of-type`, cost: 10.5 },
  ])
    .map(({ text }) => text)
    .filter((text) => level.every(goal.matcher(text)));
  const isExact = (text: string): boolean => siblings.filter(goal.matcher(text)).every((other) => wanted.has(other));
  return options.find(isExact) ?? options[0] ?? '*';
}

/** Leaves out the links in the middle that are not needed. */
function shortened(goal: Goal, start: string, links: readonly string[]): string {
  const kept: (string | undefined)[] = [...links];
  const text = (): string =>
    start + kept.map((link, at) => (!link ? '' : at === 0 ? link : (kept[at - 1] ? ' > ' : ' ') + link)).join('');
  for (let index = 1; index < links.length - 1; index++) {
    kept[index] = undefined;
    if (!goal.isMet(text(), links.at(-1)!)) kept[index] = links[index];
  }
  return text();
}
