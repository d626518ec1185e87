// Which nodes lay in a shadow root. The core's tree has them flattened, and their styles need the roots back.
import { parse } from '../../core/parse/parse';
import { childNodesOf, childrenOf, type Element, type Node } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { parsesWithScripting } from '../../core/text/rules';

export interface ShadowPlace {
  host: Element;
  /** Else it is the host's own child, which a slot shows. */
  isInRoot: boolean;
}

/** Gives the place of each child of a host or of its root. The page is parsed again, as it is written. */
export function shadowPlacesOf({ document, config }: PageText): (node: Node) => ShadowPlace | undefined {
  if (!document.isRearranged) return () => undefined;
  const keyOf = (node: Node): string => `${node.start} ${node.kind === 'element' ? node.name : node.kind}`;
  const assembled = new Map(document.elements.map((element) => [keyOf(element), element]));
  const places = new Map<string, ShadowPlace>();
  const nodes = childNodesOf(parse(document.source, { parser: 'auto', scripting: parsesWithScripting(config) }));
  // The list grows as it is walked, also by what templates hold.
  for (const node of nodes) {
    if (node.kind !== 'element') continue;
    const children = childNodesOf(node);
    for (const child of children) nodes.push(child);
    const host = assembled.get(keyOf(node));
    const root = childrenOf(node).find((each) => each.name === 'template' && each.attribute('shadowrootmode'));
    // A template that is still in the tree was not taken for a root.
    if (!host || !root || assembled.has(keyOf(root))) continue;
    for (const child of children) places.set(keyOf(child), { host, isInRoot: false });
    for (const child of childNodesOf(root)) places.set(keyOf(child), { host, isInRoot: true });
  }
  return (node) => places.get(keyOf(node));
}
