// Where in a page's markup a value is written: as an element's text, a part of it, or an attribute.
import type { Scope } from '../../core/fields/scope';
import { lazy } from '../../core/memo';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { countWhile, type Range } from '../../core/range';
import { resolveUrl } from '../../core/url';
import { readingsOf, typingsFor } from './conversions';
import { isSameValue, lettersOfAddress, Pointed, textOfExample, typeOfExample, type ValueExample } from './examples';
import { lettersOf, type PageIndex } from './page-index';
import { kinship } from './similar';
import { stepsOf } from './steps';

export interface Spot {
  element: Element;
  attr?: string;
  text: string;
  /** The value's part of `text`, unless it is all of it. */
  span?: Range;
}

/** A value, and where to look for it. */
export interface Sought {
  index: PageIndex;
  scope: Scope;
  example: ValueExample;
}

/** Longer texts are told apart by their length and their start. */
const KEY_LENGTH = 40;
const MAX_PARTS = 12;
const MAX_PART_TEXT = 5000;
/** A number in a longer text is prose. */
const MAX_TYPED_TEXT = 160;
/** A date stands out in any paragraph. */
const MAX_DATED_TEXT = 1500;
const MAX_RIVALS = 60;
const WHOLE_PAGE = /^(?:html|head|body)$/;
const NOT_CONTENT =
  /^(?:class|style|id|for|type|rel|role|srcset|sizes|tabindex|(?:col|row)span|on\w+|aria-(?!label$).*)$/;
const ADDRESS = /^(?:href|src|action|poster|data-.*(?:src|href|url|link).*)$/;
const NUMBER = /(?:(?<![\p{L}\d])[-−])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*/gu;
const TIME = String.raw`(?:(?:T|,? (?:\p{L}{1,3} |[-–|] )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[APap]\.?[Mm]\.?)?(?: ?(?:Z|[+-]\d\d:?\d\d|[A-Z]{3,4}\b))?)?`;
const DAYS = [
  String.raw`\d{1,4}[./-] ?(?:\d\d?|\p{L}{3})[./-] ?\d{1,4}`,
  String.raw`\d\d?(?:\.|\p{Ll}{2})? (?:\p{Ll}{2} )?\p{L}{3,}\.?,? (?:\p{Ll}{2} )?\d{4}`,
  String.raw`\p{L}{3,}\.? \d\d?(?:\p{Ll}{2})?,? \d{4}`,
  String.raw`\d{4} ?\p{Lo} ?\d\d? ?\p{Lo} ?\d\d? ?\p{Lo}`,
  String.raw`(?:19|20)\d{6}(?!\d)`,
].join('|');
export const DATE = new RegExp(`(?<![\\p{L}\\d])(?:${DAYS})${TIME}`, 'gu');

type Shelf = Map<string, Spot[]>;

function shelve(shelf: Shelf, key: string, spot: Spot): void {
  if (!shelf.get(key)?.push(spot)) shelf.set(key, [spot]);
}

function keyOf(letters: string): string {
  return `${letters.length} ${letters.slice(0, KEY_LENGTH)}`;
}

/** A page's spots by their value, each sort made when it is first asked for. */
class Spots {
  private readonly texts = lazy(() => {
    const shelf = new Map<string, Element[]>();
    for (const element of this.index.elements) {
      const key = keyOf(this.index.lettersIn(element));
      if (!WHOLE_PAGE.test(element.name) && !shelf.get(key)?.push(element)) shelf.set(key, [element]);
    }
    return shelf;
  });

  private readonly attributeSpots = lazy(() =>
    this.index.elements.flatMap((element) =>
      element.tag.attrs
        .filter(({ name, value }) => value.length <= MAX_PART_TEXT && !NOT_CONTENT.test(name) && value.trim())
        .map(({ name }): Spot => ({ element, attr: name, text: this.index.textOf(element, name) })),
    ),
  );

  private readonly attributes = lazy(() => {
    const shelf: Shelf = new Map();
    const base = this.index.page.baseUrl();
    for (const spot of this.attributeSpots()) {
      const isAddress = ADDRESS.test(spot.attr!);
      const texts = isAddress ? [spot.text, resolveUrl(spot.text, base) ?? ''] : [spot.text];
      for (const key of new Set(texts.map(isAddress ? lettersOfAddress : lettersOf))) shelve(shelf, key, spot);
    }
    return shelf;
  });

  private readonly typed = new Map<string, Shelf>();

  constructor(private readonly index: PageIndex) {}

  /** Those that hold the value and nothing else. */
  whole(example: ValueExample, scope: Scope): Spot[] {
    const text = textOfExample(example);
    const letters = lettersOf(text);
    const type = typeOfExample(example);
    const typed = type === 'text' || type === 'url' ? [] : this.ofType(example, scope).filter(({ span }) => !span);
    if (typeof example !== 'string') return typed;
    const elements = inScope(this.texts().get(keyOf(letters)) ?? [], scope, (element) => element);
    const keys = new Set([letters, lettersOfAddress(text)]);
    const plain = [
      ...elements
        .map((element) => ({ element, text: this.index.textOf(element) }))
        .filter((spot) => isSameValue(example, spot.text)),
      ...[...keys].flatMap((key) =>
        key ? inScope(this.attributes().get(key) ?? [], scope, ({ element }) => element) : [],
      ),
    ];
    return [...plain, ...typed.filter((spot) => lettersOf(spot.text) !== letters)];
  }

  parts(example: ValueExample, scope: Scope): Spot[] {
    const type = typeOfExample(example);
    if (type !== 'text' && type !== 'url') return this.ofType(example, scope).filter(({ span }) => span);
    const text = textOfExample(example);
    const holders = this.holdersOf(lettersOf(text), scope).map((element): Spot => ({
      element,
      text: this.index.textOf(element),
    }));
    // An id is often only in a link's address.
    const attributes = inScope(this.attributeSpots(), scope, ({ element }) => element, Infinity).filter((spot) =>
      spot.text.includes(text),
    );
    return [...holders, ...attributes.slice(0, MAX_PARTS)].flatMap((spot) =>
      spansOf(text, spot.text)
        .filter(({ start, end }) => end - start < spot.text.length)
        .map((span) => ({ ...spot, span })),
    );
  }

  /** The smallest elements whose text has these letters among others. */
  private holdersOf(letters: string, { roots }: Scope): Element[] {
    const { index } = this;
    const [start, end] = roots?.[0]
      ? [index.spanOf(roots[0]).start, index.spanOf(roots.at(-1)!).end]
      : [0, index.letters.length];
    const area = index.letters.slice(start, end);
    const holders = new Set<Element>();
    for (
      let at = area.indexOf(letters);
      letters && at >= 0 && holders.size < MAX_PARTS;
      at = area.indexOf(letters, at + letters.length)
    ) {
      const holder = index.holderOf({ start: start + at, end: start + at + letters.length });
      if (holder && index.sizeOf(holder) > letters.length && index.sizeOf(holder) <= MAX_PART_TEXT) holders.add(holder);
    }
    return [...holders];
  }

  private ofType(example: ValueExample, scope: Scope): Spot[] {
    const type = typeOfExample(example);
    // A long list is learned from a few of its records.
    const place = `${type} ${scope.roots?.[0] ? `${scope.range.start} ${scope.range.end}` : ''}`;
    if (!this.typed.has(place))
      this.typed.set(place, this.shelfOf(example, scope.roots?.[0] ? scope : this.index.scope));
    const key = type === 'datetime' ? String(Date.parse(textOfExample(example))) : textOfExample(example);
    return inScope(this.typed.get(place)!.get(key) ?? [], scope, ({ element }) => element);
  }

  /** Every value of the example's type that a scope could be read to have. */
  private shelfOf(example: ValueExample, scope: Scope): Shelf {
    const { index } = this;
    const type = typeOfExample(example);
    const typings = typingsFor(type === 'money' ? 0 : example, index.page);
    const token =
      type === 'boolean' ? /^(?:true|false|yes|no)$/gi : type === 'date' || type === 'datetime' ? DATE : NUMBER;
    const clue = type === 'boolean' ? /^(?:true|false|yes|no)$/i : /\d/;
    const isDatedParagraph = (element: Element): boolean =>
      index.sizeOf(element) <= MAX_DATED_TEXT &&
      index.runsIn(element).some(({ node }) => node.parent === element && node.value.search(DATE) >= 0);
    const texts = inScope(index.elements, scope, (element) => element, Infinity)
      .filter(
        (element) =>
          !WHOLE_PAGE.test(element.name) &&
          (index.sizeOf(element) <= MAX_TYPED_TEXT || (token === DATE && isDatedParagraph(element))) &&
          clue.test(index.lettersIn(element)),
      )
      .map((element): Spot => ({ element, text: index.textOf(element) }));
    const attributes = inScope(this.attributeSpots(), scope, ({ element }) => element, Infinity).filter(
      ({ attr, text }) => text.length <= 40 && !ADDRESS.test(attr!) && clue.test(text),
    );
    const known = new Map<string, string[]>();
    const valuesOf = (text: string): string[] => {
      if (!known.has(text)) {
        const values = readingsOf(text, typings, index).map((value) =>
          type === 'datetime' ? Date.parse(value as string) : value,
        );
        known.set(text, [...new Set(values.map(String))]);
      }
      return known.get(text)!;
    };
    const shelf: Shelf = new Map();
    for (const spot of [...texts, ...attributes].toSorted((a, b) => a.element.start - b.element.start)) {
      const whole = spot.text.length <= 40 ? valuesOf(spot.text) : [];
      for (const value of whole) shelve(shelf, value, spot);
      for (const { 0: found, index: start } of spot.text.matchAll(token)) {
        const span = { start, end: start + found.length };
        for (const value of valuesOf(found)) if (!whole.includes(value)) shelve(shelf, value, { ...spot, span });
      }
    }
    return shelf;
  }
}

function inScope<T>(
  items: readonly T[],
  { range, roots }: Scope,
  elementOf: (item: T) => Element,
  limit = 10_000,
): T[] {
  const from = roots ? countWhile(items, (item) => elementOf(item).start < range.start) : 0;
  const to = roots ? countWhile(items, (item) => elementOf(item).start < range.end) : items.length;
  const some = items.slice(from, Math.min(to, from + limit));
  // An implied element, such as a `tbody`, starts where its first child does.
  const outer = roots?.[0] && parentOf(roots[0])?.start === range.start ? ancestorsOf(roots[0]) : undefined;
  return outer ? some.filter((item) => !outer.includes(elementOf(item))) : some;
}

/** Where a text has the value as whole words, however they are spelled. */
export function spansOf(value: string, text: string): Range[] {
  const letters = lettersOf(value);
  let all = '';
  const places: Range[] = [];
  for (const { 0: character, index: start } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    all += lettersOf(character);
    while (places.length < all.length) places.push({ start, end: start + character.length });
  }
  const [, lead = '', tail = ''] = /^([^\p{L}\p{N}]*)[^]*?([^\p{L}\p{N}]*)$/u.exec(value.trim())!;
  const isJoint = (at: number): boolean =>
    /^(?:[\p{Lu}\p{Ll}]\p{Ll}|\p{Lu}{2}|\d\d)$/u.test(text.slice(Math.max(0, at - 1), at + 1));
  const spans: Range[] = [];
  for (
    let at = all.indexOf(letters);
    letters && at >= 0 && spans.length < MAX_PARTS;
    at = all.indexOf(letters, at + 1)
  ) {
    const [{ start }, { end }] = [places[at]!, places[at + letters.length - 1]!];
    if (isJoint(start) || isJoint(end)) continue;
    spans.push({
      start: start - (text.endsWith(lead, start) ? lead.length : 0),
      end: end + (text.startsWith(tail, end) ? tail.length : 0),
    });
  }
  return spans;
}

const spotsOfPages = new WeakMap<PageIndex, Spots>();

export function spotsOf({ index, scope, example }: Sought, sort: 'whole' | 'parts'): Spot[] {
  if (example instanceof Pointed) {
    const { element, attr, text } = example;
    if (sort === 'parts') return [];
    const isInScope = (each: Element): boolean =>
      !scope.roots ||
      each.start >= scope.range.start ||
      scope.roots.some((root) => index.extraction.order().holds(root, each));
    return (attr ? [element] : index.wrappersOf(element))
      .filter(isInScope)
      .map((each) => ({ element: each, attr, text }));
  }
  if (!spotsOfPages.has(index)) spotsOfPages.set(index, new Spots(index));
  return spotsOfPages.get(index)![sort](example, scope);
}

export function isWritten(sought: Sought): boolean {
  return spotsOf(sought, 'whole').length > 0 || spotsOf(sought, 'parts').length > 0;
}

/** The ways in which all the values may be written alike: for each, a spot for every value. */
export function* alignmentsOf(values: readonly Sought[], limit: number): Generator<Spot[]> {
  // The longest is the least likely to be anywhere by chance.
  const lengths = values.slice(0, 20).map(({ example }) => Math.min(textOfExample(example).length, 30));
  const first = lengths.indexOf(Math.max(...lengths));
  const known = { whole: new Map<Sought, Spot[]>(), parts: new Map<Sought, Spot[]>() };
  const find = (value: Sought, sort: 'whole' | 'parts'): Spot[] =>
    known[sort].get(value) ?? known[sort].set(value, spotsOf(value, sort)).get(value)!;
  for (const sort of ['whole', 'parts'] as const) {
    let count = 0;
    for (const anchor of bestNamedFirst(find(values[first]!, sort)).slice(0, MAX_RIVALS)) {
      const spots = alignedWith(anchor, first, values, find);
      if (spots) yield spots;
      if (spots && ++count >= (sort === 'whole' ? limit : limit / 2)) break;
    }
  }
}

/** A page's subject may stand in a hundred places. */
function bestNamedFirst(spots: readonly Spot[]): Spot[] {
  const costOf = ({ element }: Spot): number =>
    Math.min(stepsOf(element)[0]!.cost, 2 + stepsOf(parentOf(element) ?? element)[0]!.cost);
  return spots.slice(0, 10 * MAX_RIVALS).toSorted((a, b) => costOf(a) - costOf(b));
}

function alignedWith(
  anchor: Spot,
  first: number,
  values: readonly Sought[],
  find: (value: Sought, sort: 'whole' | 'parts') => Spot[],
): Spot[] | undefined {
  const spots: Spot[] = [];
  spots[first] = anchor;
  const placeOf = ({ element, span }: Spot): number => element.start + (span?.start ?? 0) / MAX_PART_TEXT / 2;
  for (const step of [1, -1]) {
    for (let at = first + step; values[at]; at += step) {
      const previous = spots[at - step]!;
      // The values of one list are in the page's order.
      const follows = (spot: Spot): boolean =>
        values[at]!.scope !== values[at - step]!.scope || step * (placeOf(spot) - placeOf(previous)) > 0;
      const fitting = (sort: 'whole' | 'parts'): Spot[] =>
        find(values[at]!, sort).filter((spot) => spot.attr === anchor.attr && follows(spot));
      const whole = fitting('whole');
      const isAlike = !anchor.span && whole.some(({ element }) => element.name === anchor.element.name);
      const rivals = [whole, isAlike ? [] : fitting('parts')].flatMap((some) =>
        (step < 0 ? some.toReversed() : some).slice(0, MAX_RIVALS),
      );
      const scores = rivals.map(({ element }) => kinship(anchor.element, element));
      const best = rivals[scores.indexOf(Math.max(...scores))];
      if (!best) return undefined;
      spots[at] = best;
    }
  }
  return spots;
}
