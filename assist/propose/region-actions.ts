// Skip this region; use it as the root.
import { appendValue } from '../../core/contract/edit';
import { descendantsOf, type Element } from '../../core/parse/tree';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { type Proposal, proposalOf } from '../edits/proposal';
import { type Change, type Context, firstOf, goodFixturesOf, setting } from '../edits/trial';
import { selectorsFor, usesPosition } from '../infer/selector';
import { ownSelectorsOf, type SelectorDraft } from '../infer/steps';
import type { Selected } from './pick';
import { relaxed } from './relax';

const CONTAINER = /^(?:main|article|section|div|form|table|ul|ol|dl|td|aside|nav|header|footer|.+-.+)$/;
const FURNITURE = /^(?:nav|aside|header|footer|form|dialog)$/;
/** Steps that cost less are an element's own name, rather than its tag or its looks. */
const NAMED_COST = 3.9;
const MAX_CONTAINERS = 20;

export function regionActions(context: Context, page: PageText, { lineage }: Selected): (Proposal | undefined)[] {
  if (lineage.some((element) => page.rules.skipRule(element))) return [];
  const isNamed = (element: Element): boolean => ownSelectorsOf(element)[0]!.cost < NAMED_COST;
  const rootAt = lineage.findIndex((element) => page.roots.includes(element));
  const isWhole = page.config.root === undefined || page.isRootMissing;
  const inside = isWhole ? lineage : lineage.slice(0, Math.max(0, rootAt));
  const nearest = inside.find((element) => page.rules.isBlock(element) || isNamed(element));
  const around =
    inside.find(({ name }) => FURNITURE.test(name)) ?? inside.find((e) => CONTAINER.test(e.name) && isNamed(e));
  const containers = lineage.filter(({ name }) => CONTAINER.test(name)).slice(0, MAX_CONTAINERS);
  const roots = [
    containers.find((element) => element === lineage[0] || (isNamed(element) && !isRepeated(page, element))),
    lineage.find(({ name }) => name === 'main'),
  ];
  const distinct = (elements: (Element | undefined)[]): Element[] => [...new Set(elements)].filter((e) => !!e);
  return [
    ...distinct([nearest, around]).flatMap((region) => skipping(context, page, region)),
    ...distinct(roots[0] || roots[1] ? roots : [containers[0]]).map((region) => rooting(context, page, region)),
  ];
}

function isRepeated(page: PageText, element: Element): boolean {
  return selectAll(page.document, ownSelectorsOf(element)[0]!.text, '').length > 1;
}

function skipping(context: Context, page: PageText, region: Element): (Proposal | undefined)[] {
  const attempt = (selector: string, what: string): Proposal | undefined =>
    narrowing(context, 'skip', `Skip ${what} (${selector})`, (source) =>
      appendValue(source, ['text', 'skip'], selector),
    );
  // One advertisement among several is better skipped by its name than by its place.
  const { text, cost } = ownSelectorsOf(region)[0]!;
  const alike = cost < NAMED_COST ? selectAll(page.document, text, '') : [];
  const all = alike.length > 1 ? attempt(text, `all ${alike.length} regions like this`) : undefined;
  const inner = new Set(descendantsOf(region));
  const tolerates = (other: Element): boolean => inner.has(other);
  const alone = ({ text: selector }: SelectorDraft): Proposal | undefined =>
    all && (usesPosition(selector) || selector === text) ? undefined : attempt(selector, 'this region');
  return [firstOf(selectorsFor(page.document, [region], { tolerates }), alone, 2), all];
}

function rooting(context: Context, page: PageText, region: Element): Proposal | undefined {
  if (page.roots.length === 1 && page.roots[0] === region) return undefined;
  const others = goodFixturesOf(context).flatMap(({ analysis }) => analysis.page ?? []);
  const selector = firstOf(
    selectorsFor(page.document, [region]),
    ({ text }) => (others.every(({ document }) => selectAll(document, text, '').length > 0) ? text : undefined),
    12,
  );
  if (!selector) return undefined;
  return narrowing(context, 'root', `Use this region as the root (${selector})`, setting(['text', 'root'], selector));
}

function narrowing(context: Context, kind: 'skip' | 'root', title: string, change: Change): Proposal | undefined {
  const { trial, note } = relaxed(context, [change]) ?? {};
  if (!trial?.isHarmless()) return undefined;
  const isIdle = kind === 'skip' && trial.on().page?.text === context.page.analysis.page?.text;
  return isIdle ? undefined : proposalOf(trial, kind, title + note);
}
