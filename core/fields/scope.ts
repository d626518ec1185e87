// A scope is the part of a page that a field searches: the whole page, a record, a cell, a label's value, or a match of
// `within`.
import type { FieldPlan, Rule } from '../contract/plan';
import { formatPath } from '../contract/rule-path';
import { memoize } from '../memo';
import { type Document, type Element, type Node, rangeOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import { Refusal } from '../errors';
import { finding } from '../findings/findings';
import { noMatchHintFor } from '../select/no-match-hint';
import { type Search, selectAll, selectInEach } from '../select/select';
import { anchorOf, htmlElementOf } from '../text/page-text';
import type { Extraction } from './extraction';
import { type JsonResult, rootJsonOf } from './json';
import type { LdGraph } from './json-ld';
import type { Row } from './table-model';
import type { Trace } from './trace';

export interface Scope {
  /** The record's path in the result: `releases[2]`. Empty for the page. */
  path: string;
  range: Range;
  /** The range at which a missing value is reported. */
  anchor: Range;
  /** The elements that a field without `select` reads. The first element is `:scope`. */
  own: readonly Element[];
  /** Selectors search these elements and their descendants. If undefined, selectors search the whole page. */
  roots?: readonly Element[];
  /** The scope reaches no further than the end of `container`, or the start of `stop`. */
  container?: Element;
  stop?: Element;
  /** The content of a section, or of the rest of a label's line. */
  nodes?: readonly Node[];
  isLine?: boolean;
  row?: Row;
  json?: JsonResult;
  /** For a JSON-LD record: the graph in which its references are resolved. */
  graph?: LdGraph;
}

/**
 * Returns a field's trace in each scope. Readers of lists, groups and templates receive this function to read inner
 * fields.
 */
export type ReadField = (extraction: Extraction, field: FieldPlan, scopes: readonly Scope[]) => Trace[];

/**
 * Nested matches repeat their content. Their total size is limited to this multiple of the page, to keep the work
 * linear.
 */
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

/**
 * Returns the scope of consecutive nodes, or undefined if all are blank. The range excludes blank nodes at both ends.
 */
export function nodesScope(nodes: readonly Node[]): Scope | undefined {
  const nonBlank = nodes.filter((node) => node.kind === 'element' || (node.kind === 'text' && node.value.trim()));
  if (!nonBlank[0]) return undefined;
  const range = { start: rangeOf(nonBlank[0]).start, end: rangeOf(nonBlank.at(-1)!).end };
  const roots = nodes.filter((node) => node.kind === 'element');
  return { path: '', range, anchor: range, own: [], roots, nodes };
}

/** Returns a scope's extent in the numbering of `Document.orderOf`. */
export function orderOfScope(document: Document, { range, own, nodes, container }: Scope): Range {
  if (!document.isRearranged) return range;
  // A text node split at a label is not in the tree, and JSON has no nodes, so the enclosing element is used instead.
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

function searchOptionsOf({ order }: Extraction, { roots, own }: Scope): Search {
  if (!roots) return {};
  const among = roots.length === 1 ? order().subtreeOf(roots[0]!) : roots.flatMap((root) => order().subtreeOf(root));
  return { among, scope: own[0] };
}

/** Returns the selector's matches in each scope. */
export function selectIn(
  extraction: Extraction,
  scopes: readonly Scope[],
  { value: selector, rule }: Rule,
): Element[][] {
  const { document } = extraction.page;
  const search = (scope: Scope): Search => searchOptionsOf(extraction, scope);
  // A single scope may be huge, and `selectAll` scales the time limit to its size.
  if (scopes.length < 2) return scopes.map((scope) => selectAll(document, selector, rule, search(scope)));
  const order = extraction.order();
  const sizeOf = ({ roots = [] }: Scope): number => roots.reduce((sum, root) => sum + order.sizeOf(root), 10);
  return selectInEach(document, selector, rule, scopes, sizeOf, search);
}

/** Returns, for each record, true if the record neither matches `except` nor contains a match. */
export function passesExcept(extraction: Extraction, except: readonly Rule[], records: readonly Scope[]): boolean[] {
  const exceptions = except.map((selector) => selectIn(extraction, records, selector));
  return records.map((_, index) => exceptions.every((matches) => matches[index]!.length === 0));
}

/**
 * Like `selectIn`, for matches whose content will be read. Throws a `Refusal` if nested matches repeat too much
 * content.
 */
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

/**
 * For a selector without a match, returns a sentence that says which part stopped matching, and the range to report.
 */
export function explainNoMatch(
  extraction: Extraction,
  scope: Scope,
  { value: selector, rule }: Rule,
): { hint: string; range: Range } {
  const search = { ...searchOptionsOf(extraction, scope), range: scope.range };
  const { message, element } = noMatchHintFor(extraction.page.document, selector, rule, search);
  return { hint: message, range: element && !element.isImplied ? startTagOf(element) : scope.anchor };
}
