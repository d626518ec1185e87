import type { Document, Element } from '../parse/tree';

/** Numbers a page's elements, so that "comes before" and "contains" can be tested without walking the tree. */
export class ElementOrder {
  /** Each element's index in document order, by `serial`. Elements inside a `<template>` have -1. */
  private readonly indexes: Int32Array;
  /** The number of elements in each element's subtree, by `serial`. */
  private readonly sizes: Uint32Array;

  constructor(private readonly document: Document) {
    const { elements, elementCount } = document;
    this.indexes = new Int32Array(elementCount).fill(-1);
    this.sizes = new Uint32Array(elementCount);
    for (let index = elements.length - 1; index >= 0; index--) {
      const { serial, parent } = elements[index]!;
      this.indexes[serial] = index;
      this.sizes[serial]!++;
      if (parent?.kind === 'element') this.sizes[parent.serial]! += this.sizes[serial]!;
    }
  }

  indexOf(element: Element): number {
    return this.indexes[element.serial]!;
  }

  /** Counts the element and its descendants. */
  sizeOf(element: Element): number {
    return this.sizes[element.serial]!;
  }

  /** True if `inner` is `outer` or a descendant of `outer`. */
  contains(outer: Element, inner: Element | undefined): boolean {
    const distance = inner ? this.indexOf(inner) - this.indexOf(outer) : -1;
    return distance >= 0 && distance < this.sizeOf(outer);
  }

  /** Returns the element and its descendants, in document order. */
  subtreeOf(element: Element): Element[] {
    const index = this.indexOf(element);
    return this.document.elements.slice(index, index + this.sizeOf(element));
  }
}
