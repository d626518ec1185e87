// Finds which nodes were in a shadow root. The parsed tree flattens shadow roots, but scoped styles need them restored.
import { parse } from '../../core/parse/parse';
import { childNodesOf, childrenOf, type Element, type Node } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { parsesWithScripting } from '../../core/text/rules';

export interface ShadowPlace {
  host: Element;
  /** True for a child of the shadow root. False for a child of the host, which is shown through a slot. */
  isInRoot: boolean;
}

/** Returns a lookup for the children of shadow hosts and roots. The page is parsed again without flattening. */
export function shadowPlacesOf({ document, config }: PageText): (node: Node) => ShadowPlace | undefined {
  if (!document.isRearranged) return () => undefined;
  const keyOf = (node: Node): string => `${node.start} ${node.kind === 'element' ? node.name : node.kind}`;
  const flattenedElements = new Map(document.elements.map((element) => [keyOf(element), element]));
  const places = new Map<string, ShadowPlace>();
  const nodes = childNodesOf(parse(document.source, { parser: 'auto', scripting: parsesWithScripting(config) }));
  // The list grows during the loop, so that all descendants are visited, including the content of templates.
  for (const node of nodes) {
    if (node.kind !== 'element') continue;
    const children = childNodesOf(node);
    for (const child of children) nodes.push(child);
    const host = flattenedElements.get(keyOf(node));
    const root = childrenOf(node).find((each) => each.name === 'template' && each.attribute('shadowrootmode'));
    // If the template is still in the flattened tree, it was not treated as a shadow root.
    if (!host || !root || flattenedElements.has(keyOf(root))) continue;
    for (const child of children) places.set(keyOf(child), { host, isInRoot: false });
    for (const child of childNodesOf(root)) places.set(keyOf(child), { host, isInRoot: true });
  }
  return (node) => places.get(keyOf(node));
}
