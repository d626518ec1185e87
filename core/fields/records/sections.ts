// A record from each match up to the next, whatever wrappers lie between them.
import type { ListPlan, Rule } from '../../contract/plan';
import { type Element, firstChildOf, type Node, nodeAfter, parentOf, rangeOf } from '../../parse/tree';
import { renderNodes } from '../../text/render';
import type { ElementOrder } from '../element-order';
import type { Extraction } from '../extraction';
import { failure } from '../lookup';
import { elementScope, pathIn, nodesScope, type Scope } from '../scope';

/** `ends` are the list's `until`, with its matches in the area. */
export function sectionsIn(
  extraction: Extraction,
  list: ListPlan,
  area: Scope,
  matches: readonly Element[],
  ends: { selector: Rule; matches: readonly Element[] } | undefined,
): Scope[] {
  if (!matches[0]) return [];
  const order = extraction.order();
  const { headings, until } = cutAtUntil(order, matches, ends?.matches ?? []);
  const last = headings.at(-1)!;
  let common = parentOf(headings[0]!) ?? last;
  while (!order.holds(common, last)) common = parentOf(common)!;
  if (ends && !until) {
    const data = { selector: ends.selector.value, container: common.name };
    extraction.report(list, pathIn(area, list.name), failure('missing-until', data, rangeOf(last), ends.selector.rule));
  }
  const container = until || !order.holds(area.container!, common) ? area.container! : common;
  return headings.map((heading, index) => {
    const stop = headings[index + 1] ?? until ?? area.stop;
    const nodes = nodesFrom(order, heading, container, stop);
    const start = elementScope(heading);
    const end = rangeOf(nodes.findLast((each) => each.kind === 'element' || each.value.trim()) ?? heading).end;
    const range = { start: start.range.start, end: Math.max(end, start.anchor.end) };
    const roots = nodes.filter((each) => each.kind === 'element');
    return { ...start, range, roots, nodes, container, stop };
  });
}

/** What precedes the first section in its area, if that has any text. In the whole page, their common element is the area. */
export function leadIn(extraction: Extraction, area: Scope, sections: readonly Scope[]): Scope | undefined {
  const [first] = sections;
  const container = area.roots ? area.container : first?.container;
  if (!container) return undefined;
  const stop = first?.own[0] ?? area.stop;
  const start = area.nodes?.[0] ?? firstChildOf(container);
  const { rules } = extraction.page;
  const nodes = (start && container !== stop ? nodesFrom(extraction.order(), start, container, stop) : []).filter(
    (node) => rangeOf(node).end <= area.range.end && (node.kind !== 'element' || !rules.skipRule(node)),
  );
  const lead = renderNodes(nodes, rules).text ? nodesScope(nodes) : undefined;
  return lead && { ...lead, container, stop };
}

/** An `until` that is or holds a later match, such as a "See also" heading, ends the whole list there. */
function cutAtUntil(
  order: ElementOrder,
  matches: readonly Element[],
  ends: readonly Element[],
): { headings: readonly Element[]; until?: Element } {
  let next = 0;
  for (const until of ends) {
    while (next < matches.length && order.indexOf(matches[next]!) < order.indexOf(until)) next++;
    if (next === matches.length || (next > 0 && order.holds(until, matches[next]))) {
      return { headings: matches.slice(0, next), until };
    }
  }
  return { headings: matches };
}

/** The largest whole nodes from `first` up to `stop`, or to the end of `container`. */
function nodesFrom(order: ElementOrder, first: Node, container: Element, stop: Element | undefined): Node[] {
  const nodes: Node[] = [];
  for (let node: Node | null = first; node && node !== stop;) {
    const holdsStop: boolean = node.kind === 'element' && order.holds(node, stop);
    if (!holdsStop) nodes.push(node);
    node = holdsStop ? firstChildOf(node) : nodeAfter(node, container);
  }
  return nodes;
}
