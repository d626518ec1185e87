// Finds a field's values on the new page. Each possibility is called a reading, and is scored by its evidence.
import { sortByScore, maxBy, groupsBy } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { resultOf, type TraceItem } from '../../core/fields/trace';
import { ancestorsOf, childrenOf, descendantsOf, type Element, outermost, rangeOf } from '../../core/parse/tree';
import { containsRange } from '../../core/range';
import type { FieldValue } from '../../core/result';
import { selectAll } from '../../core/select/select';
import { normalizeLine } from '../../core/whitespace';
import { dataPathsIn } from '../infer/data';
import { learnField } from '../infer/engine';
import { type Example, hasSameWordCount, ElementExample } from '../infer/examples';
import { groupsIn, listsWithin } from '../infer/likeness';
import { namesOf, stemsOf } from '../infer/markup-names';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { itemPartsOf } from '../infer/parts';
import { allTokensOf, NAME_KINDS, type SelectorToken, subjectOf, tokensOf, usesToken } from '../infer/selector-draft';
import { areVisibleOnPage, type ValueComparer, type Signs, comparerFor, type PageValues, scoreOf } from './signs';
import { type FieldComparison, lettersKeyOf, tracesOn, resultsOn, type Side, traceItemsIn } from './sides';
import { COUNT, VALUE_LENGTH, SCORE, STRENGTH, THRESHOLD } from './weights';

/** A set of values on the new page that the field may be meant to read. */
export interface FieldReading {
  values: PageValues;
  /** The values as examples to learn from, one for each scope. */
  examples: Example[];
  signs: Signs;
  score: number;
  /** True if there are further similar values that this reading omits. */
  isIncomplete?: boolean;
  /** Other definitions that produce the old values on the passing page, and these values on the new page. */
  witnesses: Field[];
  /** Complete definitions, including conversion steps, that are known to produce these values. */
  definitions: Field[];
}

/** The values that a field produced on the passing page. */
export interface OldValues extends PageValues {
  field: Field;
  items: TraceItem[];
  attr?: string;
  /** The position of the first value within its record, from 0 (start) to 1 (end). */
  depth?: number;
  compare: ValueComparer;
}

type Scopes = Pick<Side, 'index' | 'scopes'>;

/** One array of items for each scope. A scope is the page or one record. */
type ByScope<T> = T[][];

const MAX_WITNESSES = 8;
const MAX_WITNESS_COST = 9;
const MAX_DEFINITIONS = 3;
const MAX_BARE_TEXTS = 4;
const MAX_REPEATS = 4;
const MAX_BY_NAME = 6;
const META_NAME = /^(?:property|name|itemprop)=[\w:.-]+$/;
/** A bare text (one without its own element) in an element with more letters than this is treated as part of prose. */
const MAX_CONTAINER_LETTERS = 300;
const MAX_GROUPS = 30;
const MAX_COMPARED = 40;

function valuesIn({ index, scopes }: Side, field: Field, items: readonly TraceItem[], oldPattern?: string): PageValues {
  const readsData = (field.json ?? field.ld) !== undefined || scopes[0]?.json !== undefined;
  const elements = readsData ? [] : items.flatMap(({ range }) => index.elementAt(range) ?? []);
  // If the value is a piece of a longer text, only that piece is compared.
  const isPiece = (field.split ?? field.global) || field.pattern !== oldPattern;
  const texts = items.map(({ text, steps }) => (isPiece ? (steps.at(-1)?.text ?? text) : text));
  return { index, texts, elements, isInRecords: scopes[0]!.roots !== undefined };
}

/**
 * Returns the field's values on the passing page, or undefined if there are none. `known` are its values in a baseline.
 */
export function oldValuesOf(old: Side, field: Field, known: readonly FieldValue[]): OldValues | undefined {
  const items = traceItemsIn(tracesOn(old, field) ?? []);
  if (items.length === 0) return undefined;
  const values = valuesIn(old, field, items, field.pattern);
  const texts = known.flat().flatMap((value) => (value === null || typeof value === 'object' ? [] : String(value)));
  const [depth, compare] = [positionInRecordOf(values, old.scopes), comparerFor(values, old.place.name, texts)];
  return { ...values, field, items, attr: [field.attr ?? []].flat()[0], depth, compare };
}

function positionInRecordOf({ index, elements: [first] }: PageValues, scopes: readonly Scope[]): number | undefined {
  const roots = first && scopes.find(({ range }) => containsRange(range, rangeOf(first)))?.roots;
  if (!roots?.[0]) return undefined;
  const [start, end] = [index.extentOf(roots[0]).textNodes.start, index.extentOf(roots.at(-1)!).textNodes.end];
  return (index.extentOf(first!).textNodes.start - start) / Math.max(1, end - start);
}

/** Returns readings for the new page's elements that could contain the values, likeliest first. */
export function readingsInMarkup(old: OldValues, side: Scopes, parts = recordPartsIn(side.scopes)): FieldReading[] {
  const { index } = side;
  const { attr, field } = old;
  const isList = isListOfElements(field);
  const maxLength =
    VALUE_LENGTH.longer * Math.max(...old.texts.slice(0, COUNT.examined).map(({ length }) => length)) +
    VALUE_LENGTH.always;
  const hasValue = (element: Element): boolean =>
    attr ? Boolean(element.attribute(attr)?.trim()) : index.sizeOf(element) > 0;
  const mayBeValue = (element: Element): boolean =>
    hasValue(element) && (attr !== undefined || index.sizeOf(element) < maxLength);
  const placesInPage = (): ByScope<Element>[] => {
    if (!isList) return singleElementsIn(index, old, mayBeValue).map((element) => [[element]]);
    return likeliestGroups(old, index, mayBeValue)
      .flatMap((group) => [...listsWithin(group), withSameTagAmong(index, group)])
      .map((list) => [list.filter(hasValue)]);
  };
  const placesInRecords = parts?.flatMap((part) => {
    const filled = part.map((own) => own.filter(hasValue));
    return isList ? [filled] : splitByPosition(filled);
  });
  const pointAt = (element: Element): ElementExample => new ElementExample(element, index.textOf(element, attr), attr);
  const whole = (placesInRecords ?? placesInPage())
    .filter((byScope) => byScope.some(([first]) => first && mayBeValue(first)))
    .map((byScope) => byScope.map((own) => own.map(pointAt)));
  const isHolder = (element: Element): boolean => hasValue(element) && index.sizeOf(element) < MAX_CONTAINER_LETTERS;
  const holders = attr || isList ? [] : (parts ?? index.elements.filter(isHolder).map((element) => [[element]]));
  const bare = holders.flatMap((byScope) => bareTextsIn(index, byScope, maxLength));
  const all = [...whole, ...bare];
  const readings = sortByScore(all.map((byScope, at) => scoredReadingOf(old, side, byScope, at >= whole.length)));
  return isList && !parts ? withIncompleteMarked(old, readings) : readings;
}

/**
 * Adds the other elements with the group's tag inside its container, because a lead paragraph often has its own class.
 */
function withSameTagAmong(index: PageIndex, group: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const holder = ancestorsOf(group[0]!).find((outer) => order.contains(outer, group.at(-1)));
  const sameTag = (holder ? descendantsOf(holder) : group).filter(({ name }) => name === group[0]!.name);
  return outermost(sameTag, index.page.document);
}

/** True if the field has many values, each of which is a whole element. */
function isListOfElements({ many, split, global }: Field): boolean {
  return Boolean(many) && (split ?? global) === undefined;
}

/** Returns the innermost elements that are long enough to be the value. Their wrappers are compared along with them. */
function singleElementsIn(index: PageIndex, old: OldValues, mayBeValue: (element: Element) => boolean): Element[] {
  const shortest = Math.min(...old.texts.slice(0, COUNT.examined).map((text) => lettersOf(text).length));
  const isInnermost = (element: Element): boolean =>
    !childrenOf(element).some((child) => index.sizeOf(child) === index.sizeOf(element));
  const fits = (element: Element): boolean =>
    VALUE_LENGTH.shorter * index.sizeOf(element) >= shortest && isInnermost(element);
  return index.elements.filter((element) => mayBeValue(element) && (old.attr !== undefined || fits(element)));
}

/**
 * Splits a part that most records have several times into one part for each position, since each may mean something
 * else.
 */
function splitByPosition(part: ByScope<Element>): ByScope<Element>[] {
  const counts = part.map(({ length }) => length).toSorted((a, b) => a - b);
  const lowerQuartile = counts[Math.floor(counts.length / 4)]!;
  const length = Math.max(1, Math.min(MAX_REPEATS, lowerQuartile));
  return Array.from({ length }, (_, at) => part.map((own) => own.slice(at, at + 1)));
}

/** Scores some values as a reading. `isBare` is true if the values are text nodes without their own element. */
function scoredReadingOf(
  old: OldValues,
  side: Scopes,
  byScope: ByScope<ElementExample>,
  isBare: boolean,
): FieldReading {
  const [{ field }, { index, scopes }, pointed] = [old, side, byScope.flat()];
  const [texts, elements] = [pointed.map(({ text }) => text), pointed.map(({ element }) => element)];
  const values = { index, texts, elements, isInRecords: scopes[0]?.roots !== undefined };
  const signs = old.compare(values);
  const examples = isListOfElements(field) ? byScope : byScope.map(([only]) => (isBare ? only?.text : only) ?? null);
  // As a tie-breaker, assume that the parts of a record have kept their order.
  const shift = old.depth === undefined ? 0 : Math.abs(old.depth - (positionInRecordOf(values, scopes) ?? old.depth));
  const score = scoreOf(signs) + SCORE.shifted * shift;
  return { values, examples, signs, score, witnesses: [], definitions: [] };
}

/** Returns the best-scoring groups of elements, which are worth splitting into lists. */
function likeliestGroups(old: OldValues, index: PageIndex, mayBeValue: (element: Element) => boolean): Element[][] {
  const scored = groupsIn(index).flatMap((group) => {
    const elements = group.filter(mayBeValue).slice(0, COUNT.examined);
    if (!elements[0] || group.length <= Math.min(1, old.texts.length - 1)) return [];
    const texts = elements.map((element) => index.textOf(element, old.attr));
    return { group, score: scoreOf(old.compare({ index, elements, texts, isInRecords: false })) };
  });
  const likeliest = sortByScore(scored).slice(0, MAX_GROUPS);
  return likeliest.map(({ group }) => group);
}

/**
 * Returns the first few text nodes that are direct children of each scope's element and are only a part of its text.
 */
function bareTextsIn(index: PageIndex, byScope: ByScope<Element>, maxLength: number): ByScope<ElementExample>[] {
  const texts = byScope.map(([element]) => {
    const own: ElementExample[] = [];
    for (let node = element?.first; node && own.length < MAX_BARE_TEXTS; node = node.next) {
      const text = node.kind === 'text' ? normalizeLine(node.value) : '';
      if (lettersOf(text) && lettersOf(text).length < index.sizeOf(element!))
        own.push(new ElementExample(element!, text));
    }
    return own;
  });
  const places = Array.from({ length: MAX_BARE_TEXTS }, (_, at) => texts.map((own) => own.slice(at, at + 1)));
  return places.filter((place) => place.some(([first]) => first && first.text.length < maxLength));
}

/** Marks a reading as incomplete if a longer reading adds similar values, because one part of a list may score best. */
function withIncompleteMarked(old: OldValues, readings: readonly FieldReading[]): FieldReading[] {
  const best = readings.slice(0, MAX_COMPARED);
  const isIncomplete = ({ values, signs }: FieldReading): boolean => {
    const [own, texts] = [new Set(values.elements), new Set(values.texts)];
    const extendsIt = ({ values: whole, signs: { names } }: FieldReading): boolean => {
      const restOf = <T>(all: readonly T[]): T[] => all.filter((_, at) => !own.has(whole.elements[at]!));
      const rest = { ...values, elements: restOf(whole.elements), texts: restOf(whole.texts) };
      const holdsAll = whole.elements.length - rest.elements.length >= own.size;
      if (!holdsAll || rest.texts.every((text) => texts.has(text))) return false;
      const { stale, form, linked } = old.compare(rest);
      const isAlike = form - linked > signs.form - signs.linked - THRESHOLD.restOfList;
      return isAlike && stale < THRESHOLD.stale && names >= signs.names - STRENGTH.furtherName;
    };
    return signs.same < THRESHOLD.allSame && best.some(extendsIt);
  };
  return best.map((reading) => ({ ...reading, isIncomplete: isIncomplete(reading) }));
}

/**
 * Returns, for each part of the records, its elements in each record. Returns undefined if the scope is a whole page.
 */
export function recordPartsIn(scopes: readonly Scope[]): ByScope<Element>[] | undefined {
  if (!scopes[0]?.roots) return undefined;
  return itemPartsOf(scopes.map(({ roots }) => [...roots!])).map(({ byItem }) => byItem);
}

/**
 * Learns witnesses: other definitions that produce the old values on the passing page, and that locate them by name.
 */
function witnessesOf({ index, scopes, place }: Side, examples: readonly Example[]): Field[] {
  const cases = scopes.map((scope, at) => ({ index, scope, example: examples[at] }));
  const isNamed = (select: string): boolean =>
    usesToken(select, 'words', ...NAME_KINDS) && !usesToken(select, 'position');
  const firstOf = (field: Field): FieldValue | undefined => resultsOn({ index, scopes, place }, field)?.[0];
  return learnField(cases, { ...place, maxCost: MAX_WITNESS_COST }, MAX_WITNESSES)
    .map(({ field }) => field)
    .filter(({ select, pick }) => !pick && (!select || isNamed(String(select))))
    .filter((field) => usesSemanticSource(field) || hasSameWordCount(examples[0], firstOf(field)));
}

/**
 * Returns all distinct readings, likeliest first. They come from the markup, the old values, the witnesses and the
 * field's names.
 */
export function fieldReadingsOf(old: OldValues, sides: FieldComparison, hints: readonly Field[]): FieldReading[] {
  const { now, baselineValues: known } = sides;
  const oldValues = new Set(
    [...old.items.map(({ value }) => value), ...known.flat()].map((each) => JSON.stringify(each)),
  );
  const oldResults = tracesOn(sides.old, old.field)!.map(resultOf) as Example[];
  const witnesses = witnessesOf(sides.old, oldResults);
  const inMarkup = now.scopes[0]!.json ? [] : readingsInMarkup(old, now);
  const isFound = inMarkup[0] !== undefined && lettersKeyOf(inMarkup[0].values.texts) === lettersKeyOf(old.texts);
  const sought = now.scopes[0]!.roots || isFound ? [] : ([oldResults[0], ...known] as Example[]);
  const byValues = sought.flatMap((example) => definitionsOf(example, now));
  const byName = definitionsByName(old, now);
  const defined = [...witnesses, ...byValues, ...hints, ...byName].flatMap((field): FieldReading | [] => {
    const traces = tracesOn(now, field);
    const items = traceItemsIn(traces ?? []);
    if (!traces || !items[0]) return [];
    const values = valuesIn(now, field, items, old.field.pattern);
    const signs = old.compare(values);
    const raise = (keys: (keyof Signs)[], least: number): void => {
      for (const key of keys) signs[key] = Math.max(signs[key], least);
    };
    // Compare the parsed values too, because a date may be the same in a different format.
    if (items.length === old.items.length && items.every(({ value }) => oldValues.has(JSON.stringify(value)))) {
      raise(['same', 'form'], STRENGTH.reformatted);
      signs.stale = 0;
    }
    // If the field's type can parse a value, the value's format matters less.
    if (byName.includes(field)) raise(old.field.type ? ['names', 'form'] : ['names'], STRENGTH.sameName);
    const score = scoreOf(signs) + (!old.field.type && isNoLongerShown(old, values) ? SCORE.unshown : 0);
    const sources = { witnesses: witnesses.includes(field) ? [field] : [], definitions: [field] };
    return { values, examples: traces.map(resultOf) as Example[], signs, score, ...sources };
  });
  const byTexts = groupsBy([...inMarkup, ...defined], ({ values }) => lettersKeyOf(values.texts));
  return sortByScore(byTexts.map((same) => mergeReadings(old, same)));
}

/** Merges readings that have the same values into one reading with all of their evidence. */
function mergeReadings(old: OldValues, same: readonly FieldReading[]): FieldReading {
  const best = maxBy(same, ({ score }) => score)!;
  const witnesses = same.flatMap((reading) => reading.witnesses);
  const isStated = witnesses.some(usesSemanticSource);
  const witnessBonus = isStated ? SCORE.statedWitness : witnesses[0] ? SCORE.selectorWitness : 0;
  // A list from structured data or a label is complete by definition.
  const isIncomplete = same.some((reading) => reading.isIncomplete) && !isStated;
  const isSameList = best.signs.same === 1 && best.values.texts.length > 1;
  const bonus = witnessBonus + (isIncomplete ? SCORE.incompleteList : 0) + (isSameList ? SCORE.sameList : 0);
  const definitions = same.flatMap((reading) => reading.definitions);
  // A wrapper has the same text as the element inside it. Point at the inner element if it has the old element's tag.
  const isInnerSuccessor = ({
    values: {
      index,
      elements: [first],
    },
  }: FieldReading): boolean =>
    first !== undefined &&
    first.name === old.elements[0]?.name &&
    index.wrappersOf(first).includes(best.values.elements[0]!);
  const { values, examples } = [best, ...same].find(isInnerSuccessor) ?? best;
  return { ...best, values, examples, score: best.score + bonus, isIncomplete, witnesses, definitions };
}

/**
 * Drafts definitions from names: data paths and `meta` tags named like the field, `time` elements for a date, and new
 * attributes in place of a missing attribute.
 */
function definitionsByName(
  { field, attr, elements: [old] }: OldValues,
  { index, scopes: [scope], place }: Side,
): Field[] {
  const { type, timeZone, many, select } = field;
  const stems = new Set([place.name, ...subjectNamesOf(select)].flatMap(stemsOf));
  const sharedStemCount = (name: string): number => stemsOf(name).filter((stem) => stems.has(stem)).length;
  const inData = dataPathsIn(index, scope!).map(({ field: source }) => ({
    source,
    // `author.name` counts as the author, but `author.url` does not.
    name: /[^.]*$/.exec(String(source.ld ?? source.json).replace(/\.name$/, ''))![0],
  }));
  const metas = scope!.roots || scope!.json ? [] : index.elements.filter(({ name }) => name === 'meta');
  const inHead = metas
    .flatMap(({ tag }) => tag.attrs.filter(({ name, value }) => META_NAME.test(`${name}=${value}`)))
    .map(({ name, value }) => ({ source: { select: `meta[${name}="${value}"]`, attr: 'content' }, name: value }));
  const named = [...inData, ...inHead].filter(({ name }) => sharedStemCount(name) > 0);
  const most = Math.max(...named.slice(0, COUNT.examined).map(({ name }) => sharedStemCount(name)));
  const sources = named.filter(({ name }) => sharedStemCount(name) === most).map(({ source }): Field => source);
  const times = type === 'date' || type === 'datetime' ? [{ select: 'time', attr: 'datetime' }] : [];
  const holder = attr && old && (select ? selectAll(index.page.document, String(select), 'select') : scope!.own)[0];
  const attributes = holder && holder.attribute(attr) === undefined ? holder.tag.attrs : [];
  const renamed = attributes.flatMap(({ name }) => (old!.attribute(name) === undefined ? { select, attr: name } : []));
  return [...times, ...[...renamed, ...sources].slice(0, MAX_BY_NAME)].map((source) => ({
    ...source,
    type,
    timeZone,
    many,
  }));
}

/** Returns the ids and classes in a selector's last compound, which name the matched element itself. */
export function subjectNamesOf(select: Field['select']): string[] {
  const subject = subjectOf(tokensOf(String(select ?? '*')));
  return subject.flatMap((token) => (token.kind === 'id' || token.kind === 'class' ? token.name : []));
}

function hasNameOrLabel({ names, label }: Signs): boolean {
  return names >= THRESHOLD.names || label >= THRESHOLD.label;
}

/**
 * True if a reading has enough evidence to be offered. Format alone is not enough, since any page has texts of any
 * format.
 */
export function isPlausible({ attr, field, elements }: OldValues, { signs, witnesses, values }: FieldReading): boolean {
  const { same, stale, title, form, words, tag, count, bulk, linked } = signs;
  if (linked >= THRESHOLD.linked && same < THRESHOLD.mostlySame) return false;
  if (same >= THRESHOLD.someSame) return true;
  if (stale >= THRESHOLD.stale) return false;
  if (title === 1 || witnesses.some(usesSemanticSource)) return true;
  const isNamed = witnesses.length > 0 || hasNameOrLabel(signs) || tag > THRESHOLD.ownTag || words >= THRESHOLD.words;
  // Inside known records there are few alternatives, so a similar format is enough.
  if (values.isInRecords) return form >= (isNamed || attr ? THRESHOLD.looseForm : THRESHOLD.closeForm);
  if (!field.many) return isNamed && form >= THRESHOLD.form;
  // The main text of a page needs no name, and may have any number of paragraphs.
  if (bulk >= THRESHOLD.bulk && values.elements[0]!.name === elements[0]!.name) return form >= THRESHOLD.proseForm;
  // Any page has one or two short lines, so they are no evidence of a long list.
  const isLongEnough =
    count > THRESHOLD.count && (values.texts.length >= COUNT.list || count > THRESHOLD.form || witnesses.length > 0);
  return isNamed && isLongEnough && form >= THRESHOLD.form && form + words >= 1;
}

/** True if a reading resembles the old values and has a class or id that the old page did not use. */
export function isInNewMarkup({ index }: OldValues, { values, signs }: FieldReading): boolean {
  const known = new Set(index.elements.flatMap(namesOf));
  const names = values.elements.slice(0, 1).flatMap((first) => values.index.wrappersOf(first).flatMap(namesOf));
  const hasTagAndForm = signs.tag > 0 && signs.form >= THRESHOLD.closeForm;
  const resembles = signs.same >= THRESHOLD.someSame || hasNameOrLabel(signs) || hasTagAndForm;
  return resembles && names.some((name) => !known.has(name));
}

/** True if the old values were visible text, but the new values are only in the page's head or structured data. */
export function isNoLongerShown(old: OldValues, values: PageValues): boolean {
  return old.elements.length > 0 && old.attr === undefined && areVisibleOnPage(old) && !areVisibleOnPage(values);
}

/**
 * True if a definition relies on what the page says the value is (data path, label, column, microdata), not on
 * structure.
 */
export function usesSemanticSource({ ld, json, label, column, select }: Field): boolean {
  const isMicrodata = (token: SelectorToken): boolean => token.kind === 'attribute' && token.name === 'itemprop';
  return (ld ?? json ?? label ?? column) !== undefined || allTokensOf(tokensOf(String(select))).some(isMicrodata);
}

/** Learns definitions that produce the old values on the new page. */
function definitionsOf(example: Example, { index, scopes: [scope], place }: Side): Field[] {
  return learnField([{ index, scope: scope!, example }], place, MAX_DEFINITIONS).map(({ field }) => field);
}
