// Creates the records of `sections`: each runs from one match to the next, regardless of the wrappers in between.
import type { ListPlan, Rule } from '../../contract/plan';
import { BLOCK_ELEMENTS, nameSet } from '../../parse/element-names';
import { type Element, firstChildOf, type Node, nodeAfter, parentOf, rangeOf } from '../../parse/tree';
import { elementAfter } from '../../select/adapter';
import { renderNodes } from '../../text/render';
import type { ElementOrder } from '../element-order';
import type { Extraction } from '../extraction';
import { fieldProblem } from '../lookup';
import { elementScope, pathIn, nodesScope, type Scope } from '../scope';

/** Each of these elements is a self-contained part of a page, so a section inside the element ends with the element. */
const SELF_CONTAINED_TAGS = nameSet('html body main article section aside nav footer li td th dd details');
/** These elements wrap a heading together with its date or byline. */
const HEADING_WRAPPERS = nameSet('header hgroup summary');
/** After a heading's wrapper, these elements are the section's text and not a new part of the page. */
const PROSE_TAGS = nameSet('p ul ol dl table pre blockquote');

/** `isAtEdge` gives up after this many line breaks and blank nodes, which keeps the time linear. */
const MAX_BLANKS = 20;

/** `ends` is the list's `until` selector, with its matches in the area. */
export function sectionsIn(
  extraction: Extraction,
  list: ListPlan,
  area: Scope,
  matches: readonly Element[],
  ends: { selector: Rule; matches: readonly Element[] } | undefined,
): Scope[] {
  const order = extraction.order();
  const { headings, until } = cutAtUntil(
    order,
    matches.filter((match) => !isBreakInsideLink(match, area)),
    ends?.matches ?? [],
  );
  if (!headings[0]) return [];
  const last = headings.at(-1)!;
  let commonAncestor = parentOf(headings[0]!) ?? last;
  while (!order.contains(commonAncestor, last)) commonAncestor = parentOf(commonAncestor)!;
  while (commonAncestor !== area.container && sectionsExtendBeyond(extraction, area, commonAncestor, headings))
    commonAncestor = parentOf(commonAncestor)!;
  if (ends && !until) {
    const data = { selector: ends.selector.value, container: commonAncestor.name };
    extraction.report(
      list,
      pathIn(area, list.name),
      fieldProblem('missing-until', data, rangeOf(last), ends.selector.rule),
    );
  }
  const container = until || !order.contains(area.container!, commonAncestor) ? area.container! : commonAncestor;
  return headings.map((heading, index) => {
    const stop = headings[index + 1] ?? until ?? area.stop;
    const nodes = nodesFrom(order, startOf(heading, container), container, stop);
    const start = elementScope(heading);
    const end = rangeOf(nodes.findLast((each) => each.kind === 'element' || each.value.trim()) ?? heading).end;
    const range = { start: start.range.start, end: Math.max(end, start.anchor.end) };
    const roots = nodes.filter((each) => each.kind === 'element');
    return { ...start, range, roots, nodes, container, stop };
  });
}

/**
 * Returns the content before the first section in the area, if that content has text. If the area is the whole page,
 * only the sections' common container is used.
 */
export function leadIn(extraction: Extraction, area: Scope, sections: readonly Scope[]): Scope | undefined {
  const [first] = sections;
  const container = area.roots ? area.container : first?.container;
  if (!container) return undefined;
  const stop = first?.own[0] ?? area.stop;
  const start = area.nodes?.[0] ?? firstChildOf(container);
  const { rules, document } = extraction.page;
  // Source offsets are meaningless if nodes were moved. The container and `stop` then bound the lead.
  const isInArea = (node: Node): boolean => document.isRearranged || rangeOf(node).end <= area.range.end;
  const nodes = (start && container !== stop ? nodesFrom(extraction.order(), start, container, stop) : []).filter(
    (node) => isInArea(node) && (node.kind !== 'element' || !rules.skipRule(node)),
  );
  const lead = renderNodes(nodes, rules).text ? nodesScope(nodes) : undefined;
  return lead && { ...lead, container, stop };
}

/** A match of `until` that is or contains a later heading, such as "See also", ends the whole list there. */
function cutAtUntil(
  order: ElementOrder,
  matches: readonly Element[],
  ends: readonly Element[],
): { headings: readonly Element[]; until?: Element } {
  let next = 0;
  for (const until of ends) {
    while (next < matches.length && order.indexOf(matches[next]!) < order.indexOf(until)) next++;
    if (next === matches.length || (next > 0 && order.contains(until, matches[next]))) {
      return { headings: matches.slice(0, next), until };
    }
  }
  return { headings: matches };
}

/** Returns the largest whole nodes from `first` up to `stop`, or to the end of `container`. */
function nodesFrom(order: ElementOrder, first: Node, container: Element, stop: Element | undefined): Node[] {
  const nodes: Node[] = [];
  for (let node: Node | null = first; node && node !== stop;) {
    const containsStop: boolean = node.kind === 'element' && order.contains(node, stop) && !endsWithBreak(node, stop!);
    if (!containsStop) nodes.push(node);
    if (!containsStop && node.kind === 'element' && order.contains(node, stop)) break;
    node = containsStop ? firstChildOf(node) : nodeAfter(node, container);
  }
  return nodes;
}

/** True if the sections continue after the element that contains all their headings. */
function sectionsExtendBeyond(
  { page }: Extraction,
  area: Scope,
  wrapper: Element,
  headings: readonly Element[],
): boolean {
  const last = headings.at(-1)!;
  if (last.name === 'br')
    return (
      !BLOCK_ELEMENTS.has(wrapper.name) &&
      (isAtEdge(last, wrapper, 'next') || isAtEdge(headings[0]!, wrapper, 'previous'))
    );
  if (headings.length > 1 || SELF_CONTAINED_TAGS.has(wrapper.name) || !parentOf(wrapper)) return false;
  if (HEADING_WRAPPERS.has(wrapper.name)) return true;
  const [text, heading] = [wrapper, last].map((element) => renderNodes([element], page.rules).text) as [string, string];
  if (!text.startsWith(heading)) return false;
  const rest = text.slice(heading.length).trim();
  if (!rest) return true;
  // A single extra line may be the heading's date or an edit link, or it may be the section's entire text.
  const isBounded = area.roots !== undefined && area.container === parentOf(wrapper);
  const next = elementAfter(wrapper);
  return (
    !rest.includes('\n') && !!next && (PROSE_TAGS.has(next.name) || (isBounded && !SELF_CONTAINED_TAGS.has(next.name)))
  );
}

/** True for a `<br>` in the middle of a link. A link that runs over two lines belongs to one record. */
function isBreakInsideLink(match: Element, { container }: Scope): boolean {
  if (match.name !== 'br') return false;
  let link = parentOf(match);
  while (link && link !== container && link.name !== 'a' && !BLOCK_ELEMENTS.has(link.name)) link = parentOf(link);
  if (link?.name !== 'a' || link === container || link.attribute('href') === undefined) return false;
  return !isAtEdge(match, link, 'previous') && !isAtEdge(match, link, 'next');
}

/** An inline element that starts with a line break, as in `<a><br>Agenda</a>`, belongs to the line after it. */
function startOf(match: Element, container: Element): Element {
  let start = match;
  while (match.name === 'br') {
    const parent = parentOf(start)!;
    if (parent === container || BLOCK_ELEMENTS.has(parent.name) || !isAtEdge(start, parent, 'previous')) break;
    start = parent;
  }
  return start;
}

/** An element that ends with a line break, as in `<a>Agenda<br></a>`, belongs to the line before it. */
function endsWithBreak(element: Element, stop: Element): boolean {
  return stop.name === 'br' && isAtEdge(stop, element, 'next') && !isAtEdge(stop, element, 'previous');
}

/** True if only spaces and line breaks lie between a node and one end of its ancestor `outer`. */
function isAtEdge(node: Node, outer: Element, side: 'previous' | 'next'): boolean {
  for (let inner = node; inner !== outer; inner = parentOf(inner)!) {
    for (let other = inner[side], count = 0; other; other = other[side]) {
      if (++count > MAX_BLANKS) return false;
      if (other.kind === 'text' ? other.value.trim() : other.kind === 'element' && other.name !== 'br') return false;
    }
  }
  return true;
}
