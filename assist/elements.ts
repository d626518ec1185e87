// Small helpers for a page's elements that need no `PageIndex`.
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

/** Returns the element followed by its ancestors, innermost first. */
export function lineageOf(element: Element): Element[] {
  return [element, ...ancestorsOf(element)];
}

/** Like `lineageOf`, but without `body` and `html`. */
export function lineageInBody(element: Element): Element[] {
  // XML has a single root element instead of those two.
  return [element, ...ancestorsOf(element).slice(0, element.isXml ? -1 : -2)];
}

/** True for `html`, `head`, `body` and an XML root element, which represent the whole page rather than a part of it. */
export function isWholePage({ name, isXml, parent }: Element): boolean {
  return isXml ? parent?.kind === 'document' : name === 'html' || name === 'head' || name === 'body';
}

/** Returns the smallest element whose source contains the range. */
export function innermostElementAt(elements: readonly Element[], wanted: Range): Element | undefined {
  let best: Element | undefined;
  let bestLength = Infinity;
  for (const element of elements) {
    // Ignore elements that the parser implied, except for the cells of a CSV, which never have tags.
    if ((element.isImplied && !/^t[dh]$/.test(element.name)) || element.start > wanted.start) continue;
    const { start, end } = rangeOf(element);
    if (end >= wanted.end && end - start <= bestLength) [best, bestLength] = [element, end - start];
  }
  return best;
}

/**
 * Returns the attribute that contains the element's value, such as `datetime` for `<time>`, or undefined if its text
 * does.
 */
export function valueAttribute(element: Element): string | undefined {
  if (element.isXml) {
    const names = element.first ? [] : element.tag.attrs.map(({ name }) => name);
    return names.find((name) => /^(?:href|url|src|value|term)$/.test(name)) ?? names[0];
  }
  return [...(VALUE_ATTRIBUTES.get(element.name) ?? []), 'content'].find((name) => element.attribute(name)?.trim());
}

/** Formats an element for a message, such as `<p class="price">`. */
export function describeTag(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
