// Finds where a value is written in a page's markup: as an element's text, as part of that text, or in an attribute.
import type { Scope } from '../../core/fields/scope';
import { lazy } from '../../core/memo';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { countWhile, type Range } from '../../core/range';
import { resolveUrl } from '../../core/url';
import { isWholePage } from '../elements';
import { typedValuesOf, typingsFor } from './conversions';
import { dataPathsIn } from './data';
import { ownSelectorsOf } from './element-selectors';
import {
  type ExampleType,
  lettersOfUrl,
  ElementExample,
  textOfExample,
  typeOfExample,
  matchesValueExample,
  type ValueExample,
} from './examples';
import { lettersOf, type PageIndex } from './page-index';
import { markupSimilarity } from './similar';
import { THRESHOLDS } from './weights';

export interface ValueOccurrence {
  element: Element;
  attr?: string;
  text: string;
  /** The range of the value in `text`. Undefined if the value is the whole text. */
  span?: Range;
}

/** A value, and where to look for it. */
export interface SoughtValue {
  index: PageIndex;
  scope: Scope;
  example: ValueExample;
}

/** Texts are indexed by their length and by this many leading letters. */
const KEY_LENGTH = 40;
const MAX_PARTS = 12;
const MAX_PART_TEXT = 5000;
/** A longer element is searched for numbers and dates only if it is a paragraph or has digits in its own text nodes. */
const MAX_TYPED_TEXT = 160;
/** The maximum length of a text that is parsed as a whole as a number, date or boolean. */
const MAX_WHOLE_VALUE = 40;
const MAX_CANDIDATES = 60;
const MAX_SORTED = 600;
/** An alignment starts from the longest of the first `among` values. Lengths are capped at `length` for this choice. */
const ANCHOR = { among: 20, length: 30 };
/** Added to a selector's cost if the selector describes the parent of the value's element. */
const PARENT_COST = 2;
const NON_CONTENT_ATTRIBUTE =
  /^(?:class|style|id|for|type|rel|role|srcset|sizes|tabindex|(?:col|row)span|on\w+|aria-(?!label$).*)$/;
/** Standard HTML attributes whose numbers are for the browser, and are not content. */
const NUMERIC_ATTRIBUTE =
  /^(?:size|width|height|(?:max|min)(?:length)?|step|cols|rows|span|start|border|cell(?:padding|spacing)|[hv]space|frameborder|margin(?:width|height)|accesskey)$/;
const URL_ATTRIBUTE = /^(?:href|src|action|poster|data-.*(?:src|href|url|link).*)$/;
export const NUMBER = /(?:(?<![\p{L}\d])[-−])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*/gu;
/** Two ways to tokenise numbers: a plain number, and a duration such as `1 h 30 min`. */
const NUMBER_TOKENS = [NUMBER, /(?<![\d.,])\d+ ?\p{L}+\.?(?:,? (?:\p{L}{1,3} )?\d+ ?\p{L}+)?/gu];
const TIME = String.raw`(?:(?:T|,? (?:\p{L}{1,3} |[-–|] )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[APap]\.?[Mm]\.?)?(?: ?(?:Z|[+-]\d\d:?\d\d|[A-Z]{3,4}\b))?)?`;
const DAYS = [
  String.raw`\d{1,4}[./-] ?(?:\d\d?|\p{L}{3})[./-] ?\d{1,4}`,
  String.raw`\d\d?(?:\.|\p{Ll}{2})? (?:\p{Ll}{2} )?\p{L}{3,}\.?,? (?:\p{Ll}{2} )?\d{4}`,
  String.raw`\p{L}{3,}\.? \d\d?(?:\p{Ll}{2})?,? \d{4}`,
  String.raw`\d{4} ?\p{Lo} ?\d\d? ?\p{Lo} ?\d\d? ?\p{Lo}`,
  String.raw`(?:19|20)\d{6}(?!\d)`,
].join('|');
export const DATE = new RegExp(`(?<![\\p{L}\\d])(?:${DAYS})${TIME}`, 'gu');
/** A numeric date is read with a `format`, which has no place for the time after it. */
const DAY = new RegExp(`(?<![\\p{L}\\d])(?:${DAYS})`, 'gu');

type ByValue = Map<string, ValueOccurrence[]>;

function addTo<T>(byKey: Map<string, T[]>, key: string, item: T): void {
  const known = byKey.get(key);
  if (known) known.push(item);
  else byKey.set(key, [item]);
}

function keyOf(letters: string): string {
  return `${letters.length} ${letters.slice(0, KEY_LENGTH)}`;
}

/** Indexes a page's occurrences by value. Each kind of index is built on first use. */
class OccurrenceIndex {
  private readonly texts = lazy(() => {
    const byValue = new Map<string, Element[]>();
    for (const element of this.index.elements) {
      const visible = this.index.visibleTextOf(element);
      const letters = new Set([this.index.lettersIn(element), ...(visible ? [lettersOf(visible)] : [])]);
      if (!isWholePage(element)) for (const each of letters) addTo(byValue, keyOf(each), element);
    }
    return byValue;
  });

  private readonly inAttributes = lazy(() =>
    this.index.elements.flatMap((element) =>
      element.tag.attrs
        .filter(({ name, value }) => value.length <= MAX_PART_TEXT && !NON_CONTENT_ATTRIBUTE.test(name) && value.trim())
        .filter(({ name }) => element.isXml || !NUMERIC_ATTRIBUTE.test(name))
        .map(({ name }): ValueOccurrence => ({ element, attr: name, text: this.index.textOf(element, name) })),
    ),
  );

  private readonly attributes = lazy(() => {
    const byValue: ByValue = new Map();
    const base = this.index.page.baseUrl();
    for (const occurrence of this.inAttributes()) {
      const isUrl = URL_ATTRIBUTE.test(occurrence.attr!);
      const texts = isUrl ? [occurrence.text, resolveUrl(occurrence.text, base) ?? ''] : [occurrence.text];
      for (const key of new Set(texts.map(isUrl ? lettersOfUrl : lettersOf))) addTo(byValue, key, occurrence);
    }
    return byValue;
  });

  private readonly typedIndexes = new Map<string, ByValue>();

  constructor(private readonly index: PageIndex) {}

  /** Returns the occurrences whose whole text is the value. */
  whole(example: ValueExample, scope: Scope): ValueOccurrence[] {
    const text = textOfExample(example);
    const letters = lettersOf(text);
    const type = typeOfExample(example);
    const typed = type === 'text' || type === 'url' ? [] : this.ofType(example, scope).filter(({ span }) => !span);
    if (typeof example !== 'string') return typed;
    const elements = this.inScope(this.texts().get(keyOf(letters)) ?? [], scope, (element) => element);
    const keys = new Set([letters, lettersOfUrl(text)]);
    const plain = [
      ...elements
        .flatMap((element) => this.inTextOf(element))
        .filter((occurrence) => matchesValueExample(example, occurrence.text)),
      ...[...keys].flatMap((key) =>
        key ? this.inScope(this.attributes().get(key) ?? [], scope, ({ element }) => element) : [],
      ),
    ];
    return [...plain, ...typed.filter((occurrence) => lettersOf(occurrence.text) !== letters)];
  }

  parts(example: ValueExample, scope: Scope): ValueOccurrence[] {
    const type = typeOfExample(example);
    if (type !== 'text' && type !== 'url') return this.ofType(example, scope).filter(({ span }) => span);
    const text = textOfExample(example);
    const holders = this.elementsContaining(lettersOf(text), scope).flatMap((element) => this.inTextOf(element));
    // An id often appears only in a link's URL.
    const attributes = this.inScope(this.inAttributes(), scope, ({ element }) => element, Infinity).filter(
      (occurrence) => occurrence.text.includes(text),
    );
    return [...holders, ...attributes.slice(0, MAX_PARTS)].flatMap((occurrence) =>
      spansOf(text, occurrence.text)
        .filter(({ start, end }) => end - start < occurrence.text.length)
        .map((span) => ({ ...occurrence, span })),
    );
  }

  /** Returns an occurrence for the visible text, which a field reads first, and one for the text with hidden words. */
  private inTextOf(element: Element): ValueOccurrence[] {
    const texts = [this.index.visibleTextOf(element) ?? [], this.index.textOf(element)].flat();
    return texts.map((text) => ({ element, text }));
  }

  /** Returns the smallest elements whose text contains these letters and also other letters. */
  private elementsContaining(letters: string, { roots }: Scope): Element[] {
    const { index } = this;
    const [start, end] = roots?.[0]
      ? [index.extentOf(roots[0]).start, index.extentOf(roots.at(-1)!).end]
      : [0, index.letters.length];
    const area = index.letters.slice(start, end);
    const holders = new Set<Element>();
    for (
      let at = area.indexOf(letters);
      letters && at >= 0 && holders.size < MAX_PARTS;
      at = area.indexOf(letters, at + letters.length)
    ) {
      const holder = index.elementAtLetters({ start: start + at, end: start + at + letters.length });
      if (holder && index.sizeOf(holder) > letters.length && index.sizeOf(holder) <= MAX_PART_TEXT) holders.add(holder);
    }
    return [...holders];
  }

  private ofType(example: ValueExample, scope: Scope): ValueOccurrence[] {
    const type = typeOfExample(example);
    // Index each record separately, because only a few records of a long list are searched.
    const place = `${type} ${scope.roots?.[0] ? `${scope.range.start} ${scope.range.end}` : ''}`;
    if (!this.typedIndexes.has(place))
      this.typedIndexes.set(place, this.buildTypedIndex(example, scope.roots?.[0] ? scope : this.index.scope));
    const key = type === 'datetime' ? String(Date.parse(textOfExample(example))) : textOfExample(example);
    return this.inScope(this.typedIndexes.get(place)!.get(key) ?? [], scope, ({ element }) => element);
  }

  /** Indexes every text in the scope that can be parsed as the example's type. */
  private buildTypedIndex(example: ValueExample, scope: Scope): ByValue {
    const { index } = this;
    const type = typeOfExample(example);
    // Money is found by its amount, as a number.
    const typings = typingsFor(type === 'money' ? 0 : example, index.page);
    const tokens =
      type === 'boolean' ? [] : type === 'date' ? [DATE, DAY] : type === 'datetime' ? [DATE] : NUMBER_TOKENS;
    const clue = type === 'boolean' ? /^(?:true|false|yes|no)$/i : /\d/;
    const isParagraph = (element: Element): boolean =>
      index.sizeOf(element) <= MAX_PART_TEXT &&
      (element.name === 'p' ||
        index.textNodesIn(element).some(({ node }) => node.parent === element && clue.test(node.value)));
    const texts = this.inScope(index.elements, scope, (element) => element, Infinity)
      .filter(
        (element) =>
          !isWholePage(element) &&
          (index.sizeOf(element) <= MAX_TYPED_TEXT || isParagraph(element)) &&
          clue.test(index.lettersIn(element)),
      )
      .flatMap((element) => this.inTextOf(element));
    const attributes = this.inScope(this.inAttributes(), scope, ({ element }) => element, Infinity).filter(
      ({ attr, text }) => text.length <= MAX_WHOLE_VALUE && !URL_ATTRIBUTE.test(attr!) && clue.test(text),
    );
    const known = new Map<string, string[]>();
    const valuesOf = (text: string): string[] => {
      if (!known.has(text)) {
        const values = typedValuesOf(text, typings, index).map((value) =>
          type === 'datetime' ? Date.parse(value as string) : value,
        );
        known.set(text, [...new Set(values.map(String))]);
      }
      return known.get(text)!;
    };
    const byValue: ByValue = new Map();
    for (const occurrence of [...texts, ...attributes].toSorted(
      (a, b) => index.orderIndexOf(a.element) - index.orderIndexOf(b.element),
    )) {
      const whole = occurrence.text.length <= MAX_WHOLE_VALUE ? valuesOf(occurrence.text) : [];
      for (const value of whole) addTo(byValue, value, occurrence);
      const seen = new Set<string>();
      for (const { 0: found, index: start } of tokens.flatMap((token) => [...occurrence.text.matchAll(token)])) {
        const span = { start, end: start + found.length };
        for (const value of valuesOf(found)) {
          // A day that was read together with its time is not a second occurrence.
          if (whole.includes(value) || (type === 'date' && seen.has(`${start} ${value}`))) continue;
          seen.add(`${start} ${value}`);
          addTo(byValue, value, { ...occurrence, span });
        }
      }
    }
    return byValue;
  }

  private inScope<T>(items: readonly T[], scope: Scope, elementOf: (item: T) => Element, limit = 10_000): T[] {
    const { index } = this;
    const { roots } = scope;
    const { start, end } = index.orderRangeOf(scope);
    const from = roots ? countWhile(items, (item) => index.orderIndexOf(elementOf(item)) < start) : 0;
    const to = roots ? countWhile(items, (item) => index.orderIndexOf(elementOf(item)) < end) : items.length;
    const some = items.slice(from, Math.min(to, from + limit));
    // An implied ancestor, such as a `tbody`, starts at the same offset as its first child, so it must be excluded.
    const outer = roots?.[0] && parentOf(roots[0])?.start === scope.range.start ? ancestorsOf(roots[0]) : undefined;
    return outer ? some.filter((item) => !outer.includes(elementOf(item))) : some;
  }
}

/** Returns the ranges in which a text contains the value as whole words, ignoring case, spacing and punctuation. */
export function spansOf(value: string, text: string): Range[] {
  const letters = lettersOf(value);
  let all = '';
  const places: Range[] = [];
  for (const { 0: character, index: start } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    all += lettersOf(character);
    while (places.length < all.length) places.push({ start, end: start + character.length });
  }
  const [, lead = '', tail = ''] = /^([^\p{L}\p{N}]*)[^]*?([^\p{L}\p{N}]*)$/u.exec(
    value.replace(/\s[|•·]\s*$/, '').trim(),
  )!;
  const isInsideWord = (at: number): boolean =>
    /^(?:[\p{Lu}\p{Ll}]\p{Ll}|\p{Lu}{2}|\d\d)$/u.test(text.slice(Math.max(0, at - 1), at + 1));
  const spans: Range[] = [];
  for (
    let at = all.indexOf(letters);
    letters && at >= 0 && spans.length < MAX_PARTS;
    at = all.indexOf(letters, at + 1)
  ) {
    const [{ start }, { end }] = [places[at]!, places[at + letters.length - 1]!];
    if (isInsideWord(start) || isInsideWord(end)) continue;
    spans.push({
      start: start - (text.endsWith(lead, start) ? lead.length : 0),
      end: end + (text.startsWith(tail, end) ? tail.length : 0),
    });
  }
  return spans;
}

const occurrenceIndexes = new WeakMap<PageIndex, OccurrenceIndex>();

/**
 * Finds a value's occurrences: with `whole`, the texts that equal the value; with `parts`, longer texts that contain
 * it.
 */
export function occurrencesOf({ index, scope, example }: SoughtValue, matchKind: 'whole' | 'parts'): ValueOccurrence[] {
  if (example instanceof ElementExample) {
    const { element, attr, text } = example;
    if (matchKind === 'parts') return [];
    const isInScope = (each: Element): boolean =>
      !scope.roots ||
      index.orderIndexOf(each) >= index.orderRangeOf(scope).start ||
      scope.roots.some((root) => index.extraction.order().contains(root, each));
    return (attr ? [element] : index.wrappersOf(element))
      .filter(isInScope)
      .map((each) => ({ element: each, attr, text }));
  }
  if (!occurrenceIndexes.has(index)) occurrenceIndexes.set(index, new OccurrenceIndex(index));
  return occurrenceIndexes.get(index)![matchKind](example, scope);
}

export function isInMarkup(sought: SoughtValue): boolean {
  return occurrencesOf(sought, 'whole').length > 0 || occurrencesOf(sought, 'parts').length > 0;
}

/** True if the page or record contains the value, in its markup or in its structured data. */
export function isInMarkupOrData(sought: SoughtValue): boolean {
  const { index, scope, example } = sought;
  if (!scope.json && isInMarkup(sought)) return true;
  const type = typeOfExample(example);
  const byType = valuesInData.get(scope) ?? valuesInData.set(scope, new Map()).get(scope)!;
  if (!byType.has(type)) {
    const texts = [...new Set(dataPathsIn(index, scope).flatMap((path) => path.texts))];
    const typings = typingsFor(type === 'money' ? 0 : example, index.page);
    // Parsing is lazy, because a value that is spelled exactly like its example is found without it.
    const typed = lazy(() => {
      const short = type === 'text' ? [] : texts.filter(({ length }) => type === 'url' || length <= MAX_WHOLE_VALUE);
      return new Set(
        short
          .flatMap((text) => typedValuesOf(text.trim(), typings, index))
          .map((value) => keyOfValue(textOfExample(value), type)),
      );
    });
    const plain = new Set(texts.map((text) => keyOfValue(text, type)));
    byType.set(type, (key) => plain.has(key) || typed().has(key));
  }
  return byType.get(type)!(keyOfValue(textOfExample(example), type));
}

/** Caches, for each scope and type, a test of whether the structured data contains a value with a given key. */
const valuesInData = new WeakMap<Scope, Map<ExampleType, (key: string) => boolean>>();

function keyOfValue(text: string, type: ExampleType): string {
  if (type === 'datetime') return String(Date.parse(text));
  return type === 'text' ? lettersOf(text) : type === 'url' ? lettersOfUrl(text) : text;
}

/**
 * Yields alignments. An alignment has one occurrence for each value, all in similar markup, so that one field could
 * read them all. Alignments that start from an occurrence that `isPreferred` accepts come first.
 */
export function* alignmentsOf(
  values: readonly SoughtValue[],
  limit: number,
  isPreferred: (value: SoughtValue, occurrence: ValueOccurrence) => boolean = () => false,
): Generator<ValueOccurrence[]> {
  // Start from the longest value, which is the least likely to occur by chance.
  const lengths = values
    .slice(0, ANCHOR.among)
    .map(({ example }) => Math.min(textOfExample(example).length, ANCHOR.length));
  const first = lengths.indexOf(Math.max(...lengths));
  const known = { whole: new Map<SoughtValue, ValueOccurrence[]>(), parts: new Map<SoughtValue, ValueOccurrence[]>() };
  const find = (value: SoughtValue, matchKind: 'whole' | 'parts'): ValueOccurrence[] =>
    known[matchKind].get(value) ?? known[matchKind].set(value, occurrencesOf(value, matchKind)).get(value)!;
  for (const matchKind of ['whole', 'parts'] as const) {
    let count = 0;
    const anchors = bestNamedFirst(find(values[first]!, matchKind));
    const preferred = anchors.filter((anchor) => isPreferred(values[first]!, anchor)).slice(0, limit / 4);
    for (const anchor of [...new Set([...preferred, ...anchors])].slice(0, MAX_CANDIDATES)) {
      const occurrences = alignedWith(anchor, first, values, find);
      if (occurrences) yield occurrences;
      if (occurrences && ++count >= (matchKind === 'whole' ? limit : limit / 2)) break;
    }
  }
}

/** Sorts occurrences by the quality of their selectors, because a page may mention its subject a hundred times. */
function bestNamedFirst(occurrences: readonly ValueOccurrence[]): ValueOccurrence[] {
  const costOf = ({ element }: ValueOccurrence): number =>
    Math.min(ownSelectorsOf(element)[0]!.cost, PARENT_COST + ownSelectorsOf(parentOf(element) ?? element)[0]!.cost);
  return occurrences.slice(0, MAX_SORTED).toSorted((a, b) => costOf(a) - costOf(b));
}

function alignedWith(
  anchor: ValueOccurrence,
  first: number,
  values: readonly SoughtValue[],
  find: (value: SoughtValue, matchKind: 'whole' | 'parts') => ValueOccurrence[],
): ValueOccurrence[] | undefined {
  const occurrences: ValueOccurrence[] = [];
  occurrences[first] = anchor;
  const placeOf = ({ element, span }: ValueOccurrence, { index }: SoughtValue): number =>
    index.orderIndexOf(element) + (span?.start ?? 0) / MAX_PART_TEXT / 2;
  for (const direction of [1, -1]) {
    for (let at = first + direction; values[at]; at += direction) {
      const previous = occurrences[at - direction]!;
      // The values of one list must appear in document order.
      const follows = (occurrence: ValueOccurrence): boolean =>
        values[at]!.scope !== values[at - direction]!.scope ||
        direction * (placeOf(occurrence, values[at]!) - placeOf(previous, values[at]!)) > 0;
      const fitting = (matchKind: 'whole' | 'parts'): ValueOccurrence[] =>
        find(values[at]!, matchKind).filter((occurrence) => occurrence.attr === anchor.attr && follows(occurrence));
      const whole = fitting('whole');
      const isAlike = !anchor.span && whole.some(({ element }) => element.name === anchor.element.name);
      const candidates = [whole, isAlike ? [] : fitting('parts')].flatMap((some) =>
        (direction < 0 ? some.toReversed() : some).slice(0, MAX_CANDIDATES),
      );
      const similarities =
        candidates.length > 1 ? candidates.map(({ element }) => markupSimilarity(anchor.element, element)) : [0];
      // Of the occurrences that are about equally similar, take the nearest. A later one would skip other values.
      const best =
        candidates[similarities.findIndex((each) => each >= Math.max(...similarities) - THRESHOLDS.kinshipMargin)];
      if (!best) return undefined;
      occurrences[at] = best;
    }
  }
  return occurrences;
}
