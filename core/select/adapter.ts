// Sibling and child lookups for selectors, and the adapter through which css-select reads our tree.
import type { Options } from 'css-select';
import { childrenOf, type Element, firstChildOf, type Node, type Parent, rawTextOf } from '../parse/tree';

type AnyNode = Node | Parent;

const childLists = new WeakMap<Parent, Element[]>();
const positions = new WeakMap<Element, Position>();

/** An element's zero-based indexes among its sibling elements, from the start and from the end. */
export interface Position {
  child: number;
  lastChild: number;
  ofType: number;
  lastOfType: number;
}

export function cachedChildren(parent: Parent): Element[] {
  let children = childLists.get(parent);
  if (!children) childLists.set(parent, (children = childrenOf(parent)));
  return children;
}

/** Numbers all siblings at once. Counting separately for each element would make `:nth-child` quadratic. */
export function positionOf(element: Element): Position {
  if (!positions.has(element)) {
    const siblings = cachedChildren(element.parent!);
    const totals = new Map<string, number>();
    for (const { name } of siblings) totals.set(name, (totals.get(name) ?? 0) + 1);
    const seen = new Map<string, number>();
    siblings.forEach((sibling, child) => {
      const ofType = seen.get(sibling.name) ?? 0;
      seen.set(sibling.name, ofType + 1);
      const lastOfType = totals.get(sibling.name)! - ofType - 1;
      positions.set(sibling, { child, lastChild: siblings.length - child - 1, ofType, lastOfType });
    });
  }
  return positions.get(element)!;
}

export function elementBefore(node: Node): Element | undefined {
  let previous = node.previous;
  while (previous && previous.kind !== 'element') previous = previous.previous;
  return previous ?? undefined;
}

export function elementAfter({ next }: Node): Element | undefined {
  return elementFrom(next);
}

/** Returns the node if it is an element, or else its next sibling element. */
export function elementFrom(node: Node | null): Element | undefined {
  let next = node;
  while (next && next.kind !== 'element') next = next.next;
  return next ?? undefined;
}

/** As in a browser, whitespace is content and comments are not. */
export function isEmpty(element: Element): boolean {
  for (let node = firstChildOf(element); node; node = node.next) if (node.kind !== 'comment') return false;
  return true;
}

export const adapter: NonNullable<Options<AnyNode, Element>['adapter']> = {
  isTag: (node): node is Element => node.kind === 'element',
  getAttributeValue: (element, name) => element.attribute(name),
  hasAttrib: (element, name) => element.attribute(name) !== undefined,
  getName: (element) => element.name,
  getParent: (element) => element.parent,
  getChildren: (node) => (node.kind === 'element' || node.kind === 'document' ? cachedChildren(node) : []),
  getSiblings: (node) => (node.parent ? cachedChildren(node.parent) : [node]),
  getText: (node) => (node.kind === 'element' || node.kind === 'document' ? rawTextOf(node) : node.value),
  prevElementSibling: (node) => (node.kind === 'document' ? null : (elementBefore(node) ?? null)),
  removeSubsets: (nodes) => nodes,
};
