// Flattens declarative shadow roots as a browser renders them: each host contains its shadow root's content, with the
// host's own children placed in the slots.
import { nameSet } from '../element-names';
import {
  childNodesOf,
  childrenOf,
  descendantsOf,
  detach,
  type Document,
  type Element,
  firstChildOf,
  insert,
  type Node,
  nodeAfter,
} from '../tree';

/** The built-in elements that can have a shadow root. Custom elements can have one too. */
const SHADOW_HOSTS = nameSet(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span',
);
/** These elements are never rendered, but fields read them, so they are kept even if they match no slot. */
const DATA_ELEMENTS = nameSet('script meta link');

/** Returns true if the page has a shadow root. */
export function attachShadowRoots(document: Document): boolean {
  let hasAny = false;
  // Outer hosts come first, so that a slot is filled before it is forwarded to an inner host.
  for (let node: Node | null = document.first; node; node = firstChildOf(node) ?? nodeAfter(node, document)) {
    if (node.kind !== 'element' || !node.isHtml || !(SHADOW_HOSTS.has(node.name) || node.name.includes('-'))) continue;
    const root = childrenOf(node).find(isShadowRoot);
    if (root) attachShadowRoot(node, root);
    hasAny ||= root !== undefined;
  }
  return hasAny;
}

function isShadowRoot(element: Element): boolean {
  return element.name === 'template' && /^(?:open|closed)$/i.test(element.attribute('shadowrootmode') ?? '');
}

function attachShadowRoot(host: Element, root: Element): void {
  detach(root);
  const ownChildren = childNodesOf(host);
  ownChildren.forEach(detach);
  for (const node of childNodesOf(root)) {
    detach(node);
    insert(host, node);
  }
  const slots = slotsIn(host);
  const filled = new Set<Element>();
  for (const node of ownChildren) {
    if (node.kind === 'comment') continue;
    const slot = slots.get((node.kind === 'element' && node.attribute('slot')) || '');
    if (!slot) {
      if (node.kind === 'element' && DATA_ELEMENTS.has(node.name)) insert(host, node);
      continue;
    }
    // A slot's own content is a fallback, which the first assigned node replaces.
    if (!filled.has(slot)) childNodesOf(slot).forEach(detach);
    filled.add(slot);
    insert(slot, node);
  }
}

/** Returns the first slot of each name. Slots of inner shadow roots are left out, as they are still in templates. */
function slotsIn(host: Element): Map<string, Element> {
  const slots = descendantsOf(host).filter(({ name, isHtml }) => name === 'slot' && isHtml);
  return new Map(slots.toReversed().map((slot) => [slot.attribute('name') ?? '', slot]));
}
