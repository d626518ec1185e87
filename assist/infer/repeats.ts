// Which things on a page are "like this one".
import { childrenOf, descendantsOf, type Element, parentOf, rawTextOf } from '../../core/parse/tree';
import { HEADINGS } from '../../core/text/defaults';
import { kindOfName, lastingClassesOf, moduleStem, classesOf } from './names';

/** The top elements of one record: a single one, or a heading and what follows it. */
export type Item = Element[];

export interface Repeat {
  kind: 'each' | 'sections';
  items: Item[];
}

/** Cells and inline formatting repeat without being records. */
const NEVER_RECORD = /^(?:td|th|dd|br|b|i|em|strong|font|code|sup|sub|tbody|script|style|meta|link)$/;
/** How much of two items' markup must agree. */
const MIN_LIKENESS = 0.4;

/** What the page's author calls an element, if anything. */
export function ownNameOf(element: Element): string | undefined {
  return (
    element.attribute('itemprop') ??
    [element.attribute('data-testid') ?? '', ...lastingClassesOf(element)].find(isMeaningful) ??
    classesOf(element).map(moduleStem).find(Boolean)
  );
}

export function signatureOf(element: Element): string {
  return `${element.name}.${ownNameOf(element) ?? ''}`;
}

/** The lists that a place is in, from the innermost outward. */
export function* repeatsAround(lineage: readonly Element[]): Generator<Repeat> {
  for (const element of lineage.slice(0, 20)) {
    const alike = HEADINGS.has(element.name) || NEVER_RECORD.test(element.name) ? [] : itemsLike(element);
    if (alike.length > 1) yield { kind: 'each', items: alike.map((item) => [item]) };
    // Lists under several headings may have no selector, or no fields, in common.
    const siblings = alike.filter(({ parent }) => parent === element.parent);
    if (siblings.length > 1 && siblings.length < alike.length)
      yield { kind: 'each', items: siblings.map((item) => [item]) };
    const sections = sectionsAround(element);
    if (sections.length > 1) yield { kind: 'sections', items: sections };
  }
}

function isMeaningful(name: string): boolean {
  return kindOfName(name) === 'meaningful';
}

function itemsLike(element: Element): Element[] {
  const parent = parentOf(element)!;
  // A grid splits one list into rows, and an archive into months.
  const rows = childrenOf(parent.parent!).filter((row) => signatureOf(row) === signatureOf(parent));
  const names = new Set(lastingClassesOf(element).filter(isMeaningful));
  const name = ownNameOf(element);
  const isKin = (other: Element): boolean =>
    other.name === element.name &&
    (/^(?:li|article)$/.test(other.name) ||
      ownNameOf(other) === name ||
      lastingClassesOf(other).some((own) => names.has(own)));
  const kin = rows.flatMap(childrenOf).filter(isKin);
  if (kin.length < 2) return [];
  const shape = shapeOf(element);
  const alike = new Set(kin.filter((other) => likeness(shape, shapeOf(other)) >= MIN_LIKENESS));
  const siblings = kin.filter((other) => other.parent === parent);
  const alikeSiblings = siblings.filter((other) => alike.has(other));
  const isListed = /^(?:li|article)$/.test(element.name) && siblings.length > 1;
  if (!isListed && alikeSiblings.length < (name ? Math.max(2, siblings.length / 3) : 2)) return [];
  // An item that merely has less in it than the others is still one of them. Leaving it out would be silent loss.
  const usedRows = new Set([...alike].map((item) => item.parent));
  const isItem = (other: Element): boolean => (isListed || name ? usedRows.has(other.parent) : alike.has(other));
  return kin.filter((other) => isItem(other) && hasContent(other));
}

function hasContent(element: Element): boolean {
  return rawTextOf(element).trim() !== '' || descendantsOf(element).some(({ name }) => name === 'img');
}

function shapeOf(element: Element): Set<string> {
  return new Set(descendantsOf(element).slice(0, 40).map(signatureOf));
}

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((signature) => b.has(signature)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

/** Runs of siblings that each start with a heading, or a term, like the one that `element` stands under. */
function sectionsAround(element: Element): Item[] {
  const siblings = childrenOf(element.parent!);
  const head = siblings.slice(0, siblings.indexOf(element) + 1).findLast(({ name }) => /^(?:h[1-6]|dt)$/.test(name));
  const sections: Item[] = [];
  for (const sibling of head ? siblings : []) {
    if (sibling.name === head!.name) sections.push([]);
    sections.at(-1)?.push(sibling);
  }
  return sections;
}
