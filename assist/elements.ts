// Small questions about a page's elements, which need no index of it.
import { ancestorsOf, type Element, rangeOf } from '../core/parse/tree';
import type { Range } from '../core/range';
import { quote } from '../core/wording';

export function lineageOf(element: Element): Element[] {
  return [element, ...ancestorsOf(element)];
}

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
  const names = { time: ['datetime'], img: ['data-src', 'src'], link: ['href'], input: ['value'], data: ['value'] };
  const candidates = Object.entries(names).find(([tag]) => tag === element.name)?.[1] ?? [];
  return [...candidates, 'content'].find((name) => element.attribute(name)?.trim());
}

/** An element in a message: `<p class="price">`. */
export function tagText(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
