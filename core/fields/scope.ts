// Where a field looks: the page, a record, a cell, what a label names, or the match of a `within`.
import type { FieldPlan, Rule } from '../contract/plan';
import { formatPath } from '../contract/rule-path';
import { memoize } from '../memo';
import { type Document, type Element, type Node, rangeOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import { Refusal } from '../errors';
import { finding } from '../findings/findings';
import { lostStep } from '../select/lost-step';
import { type Search, selectAll, selectInEach } from '../select/select';
import { anchorOf, htmlElementOf } from '../text/page-text';
import type { Extraction } from './extraction';
import { type JsonResult, rootJsonOf } from './json';
import type { LdGraph } from './json-ld';
import type { Row } from './table-model';
import type { Trace } from './trace';

export interface Scope {
  /** The record's place in the result: `releases[2]`. Empty for the page. */
  path: string;
  range: Range;
  /** Where to show that something is absent. */
  anchor: Range;
  /** What a field without `select` reads. The first is `:scope`. */
  own: readonly Element[];
  /** Selectors search these and all they hold. Without them, the whole page. */
  roots?: readonly Element[];
  /** The scope reaches no further than the end of `container`, or the start of `stop`. */
  container?: Element;
  stop?: Element;
  /** The content of a section, or of the rest of a label's line. */
  nodes?: readonly Node[];
  isLine?: boolean;
  row?: Row;
  json?: JsonResult;
  /** For a record of JSON-LD: what its references may lead to. */
  graph?: LdGraph;
}

/** Gives a field's trace in each scope. Fields that hold others are handed this, to read those. */
export type ReadField = (extraction: Extraction, field: FieldPlan, scopes: readonly Scope[]) => Trace[];

/** Matches inside each other repeat their content. Past this many times the page, the work is no longer linear. */
const MAX_REPEATS = 20;
const MIN_BUDGET = 10_000_000;

export function pageScope({ page }: Extraction): Scope {
  const range = { start: 0, end: page.document.source.length };
  const root = rootJsonOf(page.document);
  const json = root && { ...root, origin: 'data' as const };
  return { path: '', range, anchor: anchorOf(page), own: [], container: htmlElementOf(page.document), json };
}

export function elementScope(element: Element, path = ''): Scope {
  const range = rangeOf(element);
  const anchor = element.isImplied ? range : startTagOf(element);
  const own = [element];
  return { path, range, anchor, own, roots: own, container: element };
}

/** The scope of nodes that follow each other. It starts and ends with one that is not blank. */
export function nodesScope(nodes: readonly Node[]): Scope | undefined {
  const filled = nodes.filter((node) => node.kind === 'element' || (node.kind === 'text' && node.value.trim()));
  if (!filled[0]) return undefined;
  const range = { start: rangeOf(filled[0]).start, end: rangeOf(filled.at(-1)!).end };
  const roots = nodes.filter((node) => node.kind === 'element');
  return { path: '', range, anchor: range, own: [], roots, nodes };
}

/** Where a scope lies, in the numbers of `Document.orderOf`. */
export function orderOfScope(document: Document, { range, own, nodes, container }: Scope): Range {
  if (!document.isRearranged) return range;
  // A text that a label has split is in no tree, and JSON has no node: the element around them stands in.
  const holder = (): Element =>
    container ??
    document.elements.findLast(({ start, end }) => start <= range.start && range.start < end) ??
    document.elements[0]!;
  const parts = (nodes ?? own).filter((node) => node.kind === 'element');
  const [first = holder(), last = first] = [parts[0], parts.at(-1)];
  return { start: document.orderOf(first).start, end: document.orderOf(last).end };
}

const pathStepOf = memoize(64, (name) => {
  const first = formatPath([name]);
  return { first, later: first.startsWith('[') ? first : `.${first}` };
});

export function pathIn({ path }: Scope, name: string): string {
  return path ? path + pathStepOf(name).later : pathStepOf(name).first;
}

function searchOf({ order }: Extraction, { roots, own }: Scope): Search {
  if (!roots) return {};
  const among = roots.length === 1 ? order().subtreeOf(roots[0]!) : roots.flatMap((root) => order().subtreeOf(root));
  return { among, scope: own[0] };
}

/** The matches in each scope. */
export function selectIn(
  extraction: Extraction,
  scopes: readonly Scope[],
  { value: selector, rule }: Rule,
): Element[][] {
  const { document } = extraction.page;
  const search = (scope: Scope): Search => searchOf(extraction, scope);
  // A lone scope may be huge, and `selectAll` gives it time in proportion.
  if (scopes.length < 2) return scopes.map((scope) => selectAll(document, selector, rule, search(scope)));
  const order = extraction.order();
  const sizeOf = ({ roots = [] }: Scope): number => roots.reduce((sum, root) => sum + order.sizeOf(root), 10);
  return selectInEach(document, selector, rule, scopes, sizeOf, search);
}

/** Which records neither match nor hold a match of `except`. */
export function areKept(extraction: Extraction, except: readonly Rule[], records: readonly Scope[]): boolean[] {
  const exceptions = except.map((selector) => selectIn(extraction, records, selector));
  return records.map((_, index) => exceptions.every((matches) => matches[index]!.length === 0));
}

/** As `selectIn`, for matches whose content will be read. */
export function selectContent(extraction: Extraction, scopes: readonly Scope[], selector: Rule): Element[][] {
  const { rule } = selector;
  const groups = selectIn(extraction, scopes, selector);
  let budget = Math.max(MIN_BUDGET, MAX_REPEATS * extraction.page.document.source.length);
  for (const elements of groups) {
    for (const element of elements) {
      const { start, end } = rangeOf(element);
      if ((budget -= end - start) >= 0) continue;
      throw new Refusal(finding('nested-matches', { rule }, { rule, range: startTagOf(element) }));
    }
  }
  return groups;
}

/** For a selector without a match: a sentence on which of its steps lost them, and where to show it. */
export function lostIn(
  extraction: Extraction,
  scope: Scope,
  { value: selector, rule }: Rule,
): { hint: string; range: Range } {
  const search = { ...searchOf(extraction, scope), range: scope.range };
  const { message, element } = lostStep(extraction.page.document, selector, rule, search);
  return { hint: message, range: element && !element.isImplied ? startTagOf(element) : scope.anchor };
}
