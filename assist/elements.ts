// Small questions about a page's elements, which need no index of it.
import { ancestorsOf, type Element, rangeOf } from '../core/parse/tree';
import type { Range } from '../core/range';
import { quote } from '../core/wording';

const VALUE_ATTRIBUTES = new Map([
  ['time', ['datetime']],
  ['img', ['data-src', 'src']],
  ['link', ['href']],
  ['input', ['value']],
  ['data', ['value']],
]);

/** The element, then its ancestors from the parent outward. */
export function lineageOf(element: Element): Element[] {
  return [element, ...ancestorsOf(element)];
}

/** The lineage up to the body, and without it. */
export function lineageInBody(element: Element): Element[] {
  return [element, ...ancestorsOf(element).slice(0, -2)];
}

/** Whether it is the `html`, `head` or `body`, which stand for the page and for no part of it. */
export function isWholePage({ name }: Element): boolean {
  return name === 'html' || name === 'head' || name === 'body';
}

/** The smallest element that is written around a range of the source. */
export function innermost(elements: readonly Element[], wanted: Range): Element | undefined {
  let best: Element | undefined;
  let bestLength = Infinity;
  for (const element of elements) {
    if (element.isImplied || element.start > wanted.start) continue;
    const { start, end } = rangeOf(element);
    if (end >= wanted.end && end - start <= bestLength) [best, bestLength] = [element, end - start];
  }
  return best;
}

/** Where an element keeps its value, if not in its text. */
export function valueAttribute(element: Element): string | undefined {
  return [...(VALUE_ATTRIBUTES.get(element.name) ?? []), 'content'].find((name) => element.attribute(name)?.trim());
}

/** An element in a message: `<p class="price">`. */
export function tagText(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
