// The near miss: a sibling that looks like the records but was not matched, such as the newest entry in new markup.
import { childrenOf, type Element, parentOf } from '../../parse/tree';
import type { ElementOrder } from '../element-order';
import type { Extraction } from '../extraction';
import type { Scope } from '../scope';

/** Enough records to learn what they have in common. */
const SAMPLE = 20;
const TYPICAL_SHARE = 0.75;
/** Versions, prices, numeric dates and years. A bare small number says nothing. */
const FIGURE = /\p{Sc} ?\d+|(?<!\d)\d+(?:(?:[.,:/-]\d+)+| ?\p{Sc})|\b(?:19|20)\d\d\b/gu;
/** Whichever way a date is spelled, it has this. */
const YEAR = /\b(?:19|20)\d\d\b/;

interface Look {
  text: string;
  size: number;
  /** Of the descendants. */
  tags: Set<string>;
  classes: Set<string>;
  figures: Set<string>;
  /** A line with a number in it, with its digits and words blurred. */
  outline: Set<string>;
}

/** `matches` are the records' elements in one area, or their headings if `areHeadings`. */
export function lookalikesOf(
  extraction: Extraction,
  area: Scope,
  matches: readonly Element[],
  areHeadings: boolean,
): Element[] {
  const { siblings, places } = surroundingsOf(extraction, area, matches);
  if (siblings.length === 0) return [];
  const looks = (areHeadings ? matches : places).slice(0, SAMPLE).map((element) => lookOf(extraction, element));
  const [tags, classes, figures, outline] = (['tags', 'classes', 'figures', 'outline'] as const).map((kind) =>
    typicalOf(looks.map((look) => look[kind])),
  ) as [string[], string[], string[], string[]];
  const smallest = Math.min(...looks.map(({ size }) => size));
  const largest = Math.max(...looks.map(({ size }) => size));
  const shortest = Math.min(...looks.map(({ text }) => text.length));
  return siblings.filter((sibling) => {
    const look = lookOf(extraction, sibling);
    if (areHeadings) return outline.some((shape) => look.outline.has(shape)) || startsWithHeading(sibling, outline);
    if (!look.text || look.size < smallest / 2 || look.size > largest * 5 || look.text.length < shortest / 3)
      return false;
    const hasFigures = figures.length > 0 && shareOf(figures, look.figures) > 0.6;
    const tagShare = tags.length > 0 ? shareOf(tags, look.tags) : Number(sibling.name === places[0]!.name);
    if (hasFigures) return figures.length > 1 || tagShare >= 0.5 || smallest > 2;
    const isSameKind = sibling.name === places[0]!.name && (tags.length > 0 || sibling.name === 'li');
    if (isSameKind && tagShare === 1 && look.size <= largest * 2) return true;
    return (classes.length > 1 && shareOf(classes, look.classes) > 0.6) || (tags.length > 2 && tagShare > 0.8);
  });

  function startsWithHeading(wrapper: Element, shapes: string[]): boolean {
    const [first] = childrenOf(wrapper);
    return !!first && /^h\d$/.test(first.name) && shareOf(shapes, lookOf(extraction, first).outline) > 0;
  }
}

/** Each match's outermost wrapper that holds no other match, and the siblings of those that hold none. */
function surroundingsOf(
  { order, page }: Extraction,
  area: Scope,
  matches: readonly Element[],
): { places: Element[]; siblings: Element[] } {
  const holders = new Set<Element>();
  for (const match of matches) {
    let holder: Element | undefined = match;
    for (; holder && !holders.has(holder); holder = holder === area.container ? undefined : parentOf(holder)) {
      holders.add(holder);
    }
  }
  const places = matches.map((_, index) => {
    // Beside a lone match, nothing tells its wrapper from the list's.
    const wrappers = wrappersOf(order(), area, matches, index);
    const isList = (wrapper: Element): boolean =>
      matches.length === 1 && (childrenOf(wrapper).length > 1 || wrapper.name === 'main');
    const end = wrappers.findIndex(isList);
    return (end < 0 ? wrappers.at(-1) : wrappers[end - 1]) ?? matches[index]!;
  });
  const parents = new Set(places.map((place) => (place === area.container ? undefined : parentOf(place))));
  // A section shares its container with the other sections.
  const siblings = [...parents]
    .filter((parent) => parent !== undefined)
    .flatMap((parent) =>
      area.nodes && !area.roots!.some((root) => order().holds(root, parent)) ? area.roots! : childrenOf(parent),
    )
    .filter((sibling) => !holders.has(sibling) && page.rules.skipRule(sibling) === undefined);
  return { places, siblings };
}

function lookOf({ order, page }: Extraction, element: Element): Look {
  const all = order().subtreeOf(element);
  const text = page.lineOf(element);
  const blur = (figure: string): string => figure.replace(/\d+/g, '0');
  return {
    text,
    size: all.length,
    tags: new Set(all.slice(1).map(({ name }) => name.replace(/^h\d$/, 'h'))),
    classes: new Set(all.flatMap((each) => each.attribute('class')?.match(/\S+/g) ?? [])),
    figures: new Set(text.match(FIGURE)?.map((figure) => (YEAR.test(figure) ? 'date' : blur(figure)))),
    outline: new Set(/\d/.test(text) ? [blur(text).replace(/\p{L}+/gu, 'a')] : []),
  };
}

function typicalOf(sets: Set<string>[]): string[] {
  const all = [...new Set(sets.flatMap((set) => [...set]))];
  return all.filter((feature) => sets.filter((set) => set.has(feature)).length >= sets.length * TYPICAL_SHARE);
}

function shareOf(typical: string[], present: Set<string>): number {
  return typical.filter((feature) => present.has(feature)).length / typical.length;
}

/** The ancestors of one match inside its area that hold no other match, from the parent outward. */
export function wrappersOf(order: ElementOrder, area: Scope, matches: readonly Element[], index: number): Element[] {
  const wrappers: Element[] = [];
  const others = [matches[index - 1], matches[index + 1], area.container, area.stop];
  for (let wrapper = parentOf(matches[index]!); wrapper; wrapper = parentOf(wrapper)) {
    const candidate = wrapper;
    if (others.some((other) => order.holds(candidate, other))) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
