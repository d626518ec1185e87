// A page's content as one sequence, which stays the same when only the markup around it changes.
import { type Element, firstChildOf, type Node, parentOf, type Text } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import type { PageText } from '../../core/text/page-text';
import { normalizeLine } from '../../core/whitespace';

export interface Leaf {
  /** A text, or `@` and the value of an attribute. */
  key: string;
  /** The element, for an attribute. */
  node: Text | Element;
}

const CONTENT_ATTRIBUTES = ['href', 'src', 'datetime', 'content', 'value'];

export class Leaves {
  readonly all: Leaf[] = [];
  private readonly spans = new Map<Element, Range>();

  /** `attributes` are those that fields read. */
  constructor(
    readonly page: PageText,
    attributes: readonly string[],
  ) {
    const names = [...new Set([...CONTENT_ATTRIBUTES, ...attributes])];
    for (let node = page.document.first; node;) {
      this.enter(node, names);
      node = firstChildOf(node) ?? this.leave(node);
    }
  }

  /** Which leaves an element holds, as indexes. */
  spanOf(element: Element): Range {
    return this.spans.get(element)!;
  }

  indexesIn(element: Element): number[] {
    const { start, end } = this.spanOf(element);
    return Array.from({ length: end - start }, (_, offset) => start + offset);
  }

  holderOf(index: number): Element {
    const { node } = this.all[index]!;
    return node.kind === 'element' ? node : parentOf(node)!;
  }

  /** For each leaf, whether it is part of the extracted text. `page` is this page under other text rules. */
  extracted(page = this.page): boolean[] {
    const isIn = this.all.map(() => false);
    const mark = (element: Element, value: boolean): void => {
      const { start, end } = this.spanOf(element);
      isIn.fill(value, start, end);
    };
    if (!page.isRootMissing) for (const root of page.roots) mark(root, true);
    for (const { element } of page.rendering.skipped) mark(element, false);
    return isIn.map((value, index) => value && this.all[index]!.node.kind === 'text');
  }

  private enter(node: Node, attributes: readonly string[]): void {
    if (node.kind === 'element') {
      this.spans.set(node, { start: this.all.length, end: this.all.length });
      for (const value of attributes.map((name) => node.attribute(name))) {
        if (value) this.all.push({ key: `@${value}`, node });
      }
    } else if (node.kind === 'text' && parentOf(node)?.name !== 'style') {
      const key = normalizeLine(node.value);
      if (key) this.all.push({ key, node });
    }
  }

  /** Closes the elements that end with `node`, and gives the next node. */
  private leave(node: Node): Node | null {
    for (let current: Node | undefined = node; current; current = parentOf(current)) {
      if (current.kind === 'element') this.spanOf(current).end = this.all.length;
      if (current.next) return current.next;
    }
    return null;
  }
}
