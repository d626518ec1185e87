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
  // XML has only its root in their place.
  return [element, ...ancestorsOf(element).slice(0, element.isXml ? -1 : -2)];
}

/** Whether it is the `html`, `head` or `body`, or the root of XML, which stand for the page and for no part of it. */
export function isWholePage({ name, isXml, parent }: Element): boolean {
  return isXml ? parent?.kind === 'document' : name === 'html' || name === 'head' || name === 'body';
}

/** The smallest element that is written around a range of the source. */
export function innermost(elements: readonly Element[], wanted: Range): Element | undefined {
  let best: Element | undefined;
  let bestLength = Infinity;
  for (const element of elements) {
    // Only a CSV has cells without tags.
    if ((element.isImplied && !/^t[dh]$/.test(element.name)) || element.start > wanted.start) continue;
    const { start, end } = rangeOf(element);
    if (end >= wanted.end && end - start <= bestLength) [best, bestLength] = [element, end - start];
  }
  return best;
}

/** Where an element keeps its value, if not in its text. */
export function valueAttribute(element: Element): string | undefined {
  if (element.isXml) {
    const names = element.first ? [] : element.tag.attrs.map(({ name }) => name);
    return names.find((name) => /^(?:href|url|src|value|term)$/.test(name)) ?? names[0];
  }
  return [...(VALUE_ATTRIBUTES.get(element.name) ?? []), 'content'].find((name) => element.attribute(name)?.trim());
}

/** An element in a message: `<p class="price">`. */
export function tagText(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
