import { type Document, type Element, parentOf } from '../parse/tree';

/** Numbers a page's elements, so that "before" and "inside" take no walk. */
export class ElementOrder {
  /** By `serial`. What a template holds has none. */
  private readonly indexes: Int32Array;
  /** For each element, the index just past its last descendant. */
  private readonly ends: Uint32Array;

  constructor(private readonly document: Document) {
    const { elements } = document;
    this.indexes = new Int32Array(document.elementCount).fill(-1);
    this.ends = new Uint32Array(elements.length);
    elements.forEach(({ serial }, index) => {
      this.indexes[serial] = index;
      this.ends[index] = index + 1;
    });
    for (let index = elements.length - 1; index > 0; index--) {
      const parent = this.indexOf(parentOf(elements[index]!)!);
      this.ends[parent] = Math.max(this.ends[parent]!, this.ends[index]!);
    }
  }

  indexOf(element: Element): number {
    return this.indexes[element.serial]!;
  }

  /** The count of the element and its descendants. */
  sizeOf(element: Element): number {
    const index = this.indexOf(element);
    return this.ends[index]! - index;
  }

  /** An element holds itself. */
  holds(outer: Element, inner: Element | undefined): boolean {
    const distance = inner ? this.indexOf(inner) - this.indexOf(outer) : -1;
    return distance >= 0 && distance < this.sizeOf(outer);
  }

  /** The element and its descendants, in document order. */
  subtreeOf(element: Element): Element[] {
    const index = this.indexOf(element);
    return this.document.elements.slice(index, this.ends[index]);
  }
}
