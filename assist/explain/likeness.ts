// How alike two elements, names or texts are.
import { ancestorsOf, childrenOf, type Element } from '../../core/parse/tree';
import { classesOf, wordsOf } from '../infer/names';
import { similarity } from '../../core/wording';
import { namesOf } from '../elements';
import { isContrast } from './meaning';

/** Whether `renamed` is `name` with words added or a new suffix: `price`, `product-price`, `Price_x7Yz1`. */
export function isKin(name: string, renamed: string): boolean {
  const [own, other] = [name, renamed].map((text) => wordsOf(text).map((word) => word.toLowerCase())) as [
    string[],
    string[],
  ];
  const stem = name.replace(/(?<=[a-z])[-_]+[a-z]*\d[a-z\d]*$/i, '');
  const isCarried = wordsOf(stem).every((word) => other.includes(word.toLowerCase()));
  return isCarried && !other.some((word) => isContrast(word) && !own.includes(word));
}

export function areNamedAlike(old: Element, now: Element): boolean {
  const names = namesOf(now);
  return namesOf(old).some((name) => names.some((other) => isKin(name, other)));
}

/** Higher for an element that is likelier to be the same one after a redesign. */
export function resemblance(old: Element, now: Element): number {
  const [oldNames, names] = [namesOf(old), namesOf(now)];

  return (
    2 * Number(old.name === now.name) +
    2 * Number(areNamedAlike(old, now)) +
    2 * overlap(oldNames, names) +
    overlap(attributeNamesOf(old), attributeNamesOf(now)) +
    2 * overlap(childrenOf(old).map(signatureOf), childrenOf(now).map(signatureOf)) +
    overlap(childTagsOf(old), childTagsOf(now))
  );
}

/** The tag and classes. */
export function signatureOf(element: Element): string {
  return [element.name, ...classesOf(element)].join('.');
}

/** The tags from the element's own out to the page's. */
export function tagPathOf(element: Element): string {
  return [element, ...ancestorsOf(element)].map(({ name }) => name).join(' ');
}

/** From 0 to 1; two empty lists are alike. */
export function overlap(some: readonly string[], others: readonly string[]): number {
  const [a, b] = [new Set(some), new Set(others)];
  return a.size + b.size === 0 ? 1 : (2 * [...a].filter((item) => b.has(item)).length) / (a.size + b.size);
}

/** `$1,200.50` and `$8` have one shape. Undefined for text with no number, which has none to speak of. */
export function shapeOf(text: string): string | undefined {
  return /\d/.test(text) && text.length < 60 ? text.replace(/\d[\d.,]*/g, '9').replace(/[\p{L}\s:]+/gu, '') : undefined;
}

export function couldReplace(text: string, old: string): boolean {
  const shape = shapeOf(old);
  return (shape !== undefined && shape === shapeOf(text)) || similarity(text.slice(0, 200), old.slice(0, 200)) >= 0.7;
}

function attributeNamesOf({ tag }: Element): string[] {
  return tag.attrs.map(({ name }) => name);
}

function childTagsOf(element: Element): string[] {
  return childrenOf(element).map(({ name }) => name);
}
