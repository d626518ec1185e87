// Short selectors that are likely to outlast changes to the page.
import { descendantsOf, type Document, type Element, parentOf } from '../../core/parse/tree';
import { adapter, positionOf } from '../../core/select/adapter';
import { Goal, type SelectorSearch } from './goal';
import { byCost, labelStep, type Step, stepsOf, tagOf } from './steps';

const MAX_ANCHORS = 24;
/** A longer path is of no use to anyone. */
const MAX_PATH = 60;

/** Selectors that match all of `targets` and nothing else, the most durable first. Position is the last resort. */
export function* selectorsFor(
  document: Document,
  targets: readonly Element[],
  search: SelectorSearch = {},
): Generator<string> {
  const goal = new Goal(document, targets, search);
  const ancestors = goal.ancestorsInScope(targets[0]!);
  const anchors = anchorsAmong(ancestors);
  const own = [...stepsOf(targets[0]!), labelStep(targets[0]!) ?? []].flat().filter(({ text }) => goal.covers(text));
  if (targets.length > 1 && !search.scopes) own.push(...withContent(goal, own[0]));
  const parents = ancestors[0] ? stepsOf(ancestors[0]).slice(0, 3) : search.scopes ? [{ text: ':scope', cost: 3 }] : [];
  const label = ancestors[0] && labelStep(ancestors[0]);
  if (label) parents.push(label);
  const candidates = own.flatMap((step, rank) => {
    const asChild = parents.map((parent) => join(parent, ' > ', step));
    const inside = anchors.map((anchor) => ({ ...join(anchor, ' ', step), depth: anchor.depth }));
    const nested = rank > 1 ? [] : [...asChild.map((child) => ({ ...child, depth: 0 })), ...inside.slice(0, 6)];
    const twice = nested.flatMap((inner) =>
      anchors.filter(({ depth }) => depth > inner.depth).map((anchor) => join(anchor, ' ', inner)),
    );
    return [step, ...inside, ...asChild, ...twice].map((candidate) => ({ ...candidate, last: step.text }));
  });
  for (const { text, last } of candidates.toSorted((a, b) => a.cost - b.cost)) if (goal.isMet(text, last)) yield text;
  const path = pathTo(goal, ancestors, anchors);
  if (path) yield path;
}

export function usesPosition(selector: string): boolean {
  return /:(?:nth|first|last)-/.test(selector);
}

type Anchor = Step & { depth: number };

function anchorsAmong(ancestors: readonly Element[]): Anchor[] {
  const anchors = ancestors.slice(0, MAX_PATH).flatMap((ancestor, depth) =>
    // The classes of these two describe the visit: `logged-in`, `no-js`.
    ancestor.name === 'html' || ancestor.name === 'body'
      ? []
      : stepsOf(ancestor)
          .slice(0, 3)
          .map(({ text, cost }) => ({ text, cost: cost + depth / 5, depth })),
  );
  return anchors.toSorted((a, b) => a.cost - b.cost).slice(0, MAX_ANCHORS);
}

/** `tr:has(td)`: what tells a list's items from its headings and spacers. */
function withContent(goal: Goal, step: Step | undefined): Step[] {
  if (!step) return [];
  const inner = byCost(
    descendantsOf(goal.targets[0]!)
      .slice(0, 12)
      .map((element) => stepsOf(element)[0]!),
  );
  const steps = inner.map(({ text, cost }) => ({ text: `${step.text}:has(${text})`, cost: step.cost + cost + 6 }));
  return steps.filter(({ text }) => goal.covers(text)).slice(0, 4);
}

function join(outer: Step, combinator: string, inner: Step): Step {
  return { text: outer.text + combinator + inner.text, cost: outer.cost + inner.cost + combinator.length / 4 };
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
  const siblings = [...parents].flatMap((parent) => adapter.getChildren(parent) as Element[]);
  const { ofType } = positionOf(first);
  const place = tagOf(first) + (ofType === 0 ? ':first-of-type' : `:nth-of-type(${ofType + 1})`);
  const steps = /^(?:html|body)$/.test(first.name) ? [{ text: first.name, cost: 0 }] : stepsOf(first);
  const options = byCost([...steps, { text: place, cost: 10 }, { text: `${tagOf(first)}:last-of-type`, cost: 10.5 }])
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
