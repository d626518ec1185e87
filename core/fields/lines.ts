// Lists a scope's nodes in reading order, each with the number of its rendered line.
import { SourceCursor } from '../parse/source-cursor';
import { type Element, firstChildOf, type Node, Text } from '../parse/tree';
import type { TextRules } from '../text/rules';

export interface LineNode {
  node: Element | Text;
  line: number;
  /** The index just past the node's last descendant. */
  end: number;
}

/** Skipped elements are omitted. Preformatted text is split into one node for each line. */
export function lineNodesOf(roots: readonly Node[], rules: TextRules): LineNode[] {
  const nodes: LineNode[] = [];
  const open: LineNode[] = [];
  let line = 0;
  const add = (node: LineNode['node']): LineNode => nodes[nodes.push({ node, line, end: nodes.length + 1 }) - 1]!;
  const countBlockEdge = (node: Node): void => void (line += Number(node.kind === 'element' && rules.isBlock(node)));
  const addText = (text: Text): void => {
    if (!text.value.includes('\n') || !rules.isInsidePre(text)) return void add(text);
    const ends = Array.from(text.value.matchAll(/\n/g), ({ index }) => index + 1);
    splitText(text, ends, rules.document.source).forEach((piece, index) => {
      line += Number(index > 0);
      add(piece);
    });
  };
  for (const root of roots) {
    for (let node: Node | null = root; node;) {
      countBlockEdge(node);
      if (node.kind === 'text') addText(node);
      const isEntered: boolean = node.kind === 'element' && (node === roots[0] || !rules.skipRule(node));
      if (isEntered) open.push(add(node as Element));
      let next: Node | null = isEntered ? firstChildOf(node) : node === root ? null : node.next;
      while (!next && open.length > 0) {
        const closed = open.pop()!;
        closed.end = nodes.length;
        countBlockEdge(closed.node);
        next = closed.node === root ? null : closed.node.next;
      }
      node = next;
    }
  }
  return nodes;
}

/**
 * Splits a text node at offsets of its value. The pieces point to the node's parent and siblings, but the tree is not
 * changed.
 */
export function splitText(text: Text, offsets: readonly number[], source: string): Text[] {
  const cursor = new SourceCursor(source);
  cursor.moveTo(text.start, text.literal);
  return [...offsets, text.value.length].map((to, index) => {
    const [from, start] = [offsets[index - 1] ?? 0, cursor.offset];
    cursor.advance(to - from);
    const piece = new Text(text.value.slice(from, to), start, Math.min(cursor.offset, text.end), text.literal);
    piece.parent = text.parent;
    piece.previous = text.previous;
    piece.next = text.next;
    return piece;
  });
}
