// Where a field's values are on the new page: every reading that could be them, with the evidence for each.
import type { Field } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { resultOf, type TraceItem } from '../../core/fields/trace';
import { ancestorsOf, childrenOf, descendantsOf, type Element, outermost, rangeOf } from '../../core/parse/tree';
import { holds } from '../../core/range';
import type { FieldValue } from '../../core/result';
import { selectAll } from '../../core/select/select';
import { normalizeLine } from '../../core/whitespace';
import { byScore, partition } from '../collections';
import { dataPathsIn } from '../infer/data';
import { learnField } from '../infer/engine';
import { type Example, hasSameWords, MORE, PointedValue } from '../infer/examples';
import { groupsIn, listsWithin } from '../infer/likeness';
import { namesOf, stemsOf } from '../infer/markup-names';
import { isWritten } from '../infer/occurrences';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { itemPartsOf } from '../infer/parts';
import { allTokensOf, NAMES, type SelectorToken, subjectOf, tokensOf, uses } from '../infer/selector-draft';
import { areShown, repeatsItself, type Compare, type Signs, comparerFor, type PageValues, scoreOf } from './signs';
import { type FieldComparison, lettersKeyOf, readOn, resultsOn, type Side, traceItemsIn } from './sides';
import { SCORE, STRENGTH, THRESHOLD } from './weights';

/** Some values of the new page that a field may be meant to read. */
export interface FieldReading {
  values: PageValues;
  /** For each scope. */
  examples: Example[];
  signs: Signs;
  score: number;
  /** More values like these stand beside them. */
  isIncomplete?: boolean;
  /** Other definitions that gave the old values, and give these. */
  witnesses: Field[];
  /** Definitions that are known to give these, steps and all. */
  definitions: Field[];
}

/** What a field gave on the passing page. */
export interface OldValues extends PageValues {
  field: Field;
  items: TraceItem[];
  attr?: string;
  /** How far into its record the first one stands, from 0 to 1. */
  depth?: number;
  compare: Compare;
}

/** For each scope, which is the page or a record, what it has. */
type ByScope<T> = T[][];

const MAX_WITNESSES = 8;
const MAX_WITNESS_COST = 9;
const MAX_KNOWN = 30;
const MAX_BARE_TEXTS = 4;
const MAX_REPEATS = 4;
const MAX_NAMESAKES = 6;
/** A bare text in a longer element is a piece of a sentence. */
const MAX_HOLDER = 300;
const MAX_GROUPS = 30;
const MAX_COMPARED = 40;
/** How many times as long or short as the old values a new one may be, and the letters that it may always have. */
const LENGTH = { longer: 6, shorter: 8, always: 60 };

function valuesIn(
  { index, scopes }: Side,
  field: Field,
  items: readonly TraceItem[],
  ownPattern: string | undefined,
): PageValues {
  const readsStatedValue = (field.json ?? field.ld) !== undefined || scopes[0]?.json !== undefined;
  const elements = readsStatedValue ? [] : items.flatMap(({ range }) => index.elementAt(range) ?? []);
  // A piece of a longer text is known by what it is itself.
  const texts = items.map(({ text, steps }) =>
    (field.split ?? field.global) || field.pattern !== ownPattern ? (steps.at(-1)?.text ?? text) : text,
  );
  return { index, texts, elements, isInRecords: scopes[0]!.roots !== undefined };
}

/** `known` are its values in a baseline. */
export function oldValuesOf(old: Side, field: Field, known: readonly FieldValue[]): OldValues | undefined {
  const items = traceItemsIn(readOn(old, field) ?? []);
  if (items.length === 0) return undefined;
  const values = valuesIn(old, field, items, field.pattern);
  const texts = known.flat().flatMap((value) => (value === null || typeof value === 'object' ? [] : String(value)));
  return {
    ...values,
    field,
    items,
    attr: [field.attr ?? []].flat()[0],
    depth: depthOf(values, old.scopes),
    compare: comparerFor(values, old.place.name, texts),
  };
}

function depthOf({ index, elements: [first] }: PageValues, scopes: readonly Scope[]): number | undefined {
  const roots = first && scopes.find(({ range }) => holds(range, rangeOf(first)))?.roots;
  if (!roots?.[0]) return undefined;
  const [start, end] = [index.extentOf(roots[0]).textNodes.start, index.extentOf(roots.at(-1)!).textNodes.end];
  return (index.extentOf(first!).textNodes.start - start) / Math.max(1, end - start);
}

/** The elements of the new page that could hold the values, the likeliest first. */
export function readingsInMarkup(
  old: OldValues,
  { index, scopes }: Pick<Side, 'index' | 'scopes'>,
  parts = recordPartsIn(scopes),
): FieldReading[] {
  const { attr, field } = old;
  const isList = isListOfElements(field);
  const maxLength = LENGTH.longer * Math.max(...old.texts.slice(0, 1000).map(({ length }) => length)) + LENGTH.always;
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
    return isList ? [filled] : byRepeat(filled);
  });
  const pointAt = (element: Element): PointedValue => new PointedValue(element, index.textOf(element, attr), attr);
  const whole = (placesInRecords ?? placesInPage())
    .filter((byScope) => byScope.some(([first]) => first && mayBeValue(first)))
    .map((byScope) => byScope.map((own) => own.map(pointAt)));
  const holdersInPage = (): ByScope<Element>[] =>
    index.elements
      .filter((element) => hasValue(element) && index.sizeOf(element) < MAX_HOLDER)
      .map((element) => [[element]]);
  const holders = attr || isList ? [] : (parts ?? holdersInPage());
  const bare = holders.flatMap((byScope) => bareTextsIn(index, byScope, maxLength));
  const readings = byScore([
    ...whole.map((byScope) => readingOfPointed(old, { index, scopes }, byScope, false)),
    ...bare.map((byScope) => readingOfPointed(old, { index, scopes }, byScope, true)),
  ]);
  return isList && !parts ? withIncompleteMarked(old, readings) : readings;
}

/** With all else of their tag in the element that holds them all, as a lead paragraph has a name of its own. */
function withSameTagAmong(index: PageIndex, group: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const holder = ancestorsOf(group[0]!).find((outer) => order.holds(outer, group.at(-1)));
  const sameTag = (holder ? descendantsOf(holder) : group).filter(({ name }) => name === group[0]!.name);
  return outermost(sameTag, index.page.document);
}

/** Each of its values is an element's, and none is cut out of a longer text. */
function isListOfElements({ many, split, global }: Field): boolean {
  return Boolean(many) && (split ?? global) === undefined;
}

/** Those that are not far too short. An element's wrappers are looked at with it. */
function singleElementsIn(index: PageIndex, old: OldValues, mayBeValue: (element: Element) => boolean): Element[] {
  const shortest = Math.min(...old.texts.slice(0, 1000).map((text) => lettersOf(text).length));
  const isInnermost = (element: Element): boolean =>
    !childrenOf(element).some((child) => index.sizeOf(child) === index.sizeOf(element));
  const fits = (element: Element): boolean =>
    LENGTH.shorter * index.sizeOf(element) >= shortest && isInnermost(element);
  return index.elements.filter((element) => mayBeValue(element) && (old.attr !== undefined || fits(element)));
}

/** A part that most records have several times may be another thing each time. */
function byRepeat(part: ByScope<Element>): ByScope<Element>[] {
  const counts = part.map(({ length }) => length).toSorted((a, b) => a - b);
  const lowerQuartile = counts[Math.floor(counts.length / 4)]!;
  const length = Math.max(1, Math.min(MAX_REPEATS, lowerQuartile));
  return Array.from({ length }, (_, at) => part.map((own) => own.slice(at, at + 1)));
}

/** `isBare` says that the values are texts without an element of their own. */
function readingOfPointed(
  old: OldValues,
  { index, scopes }: Pick<Side, 'index' | 'scopes'>,
  byScope: ByScope<PointedValue>,
  isBare: boolean,
): FieldReading {
  const { field } = old;
  const pointed = byScope.flat();
  const values = {
    index,
    texts: pointed.map(({ text }) => text),
    elements: pointed.map(({ element }) => element),
    isInRecords: scopes[0]?.roots !== undefined,
  };
  const signs = old.compare(values);
  const isRequired = !field.optional && field.default === undefined;
  const lacking = isRequired ? byScope.filter(({ length }) => length === 0).length / byScope.length : 0;
  const examples = isListOfElements(field) ? byScope : byScope.map(([only]) => (isBare ? only?.text : only) ?? null);
  // Where nothing else tells two parts apart, they have kept their order.
  const shift = old.depth === undefined ? 0 : Math.abs(old.depth - (depthOf(values, scopes) ?? old.depth));
  const score = scoreOf(signs) + SCORE.lacking * lacking + (isBare ? SCORE.bareText : 0) + SCORE.shifted * shift;
  return { values, examples, signs, score, witnesses: [], definitions: [] };
}

/** Only these are worth cutting into their lists. */
function likeliestGroups(old: OldValues, index: PageIndex, mayBeValue: (element: Element) => boolean): Element[][] {
  const scored = groupsIn(index).flatMap((group) => {
    const elements = group.filter(mayBeValue).slice(0, 200);
    if (!elements[0] || group.length <= Math.min(1, old.texts.length - 1)) return [];
    const signs = old.compare({
      index,
      elements,
      texts: elements.map((element) => index.textOf(element, old.attr)),
      isInRecords: false,
    });
    return { group, score: scoreOf(signs) };
  });
  return byScore(scored)
    .slice(0, MAX_GROUPS)
    .map(({ group }) => group);
}

/** The first few texts that stand in each scope's element beside other things, without an element of their own. */
function bareTextsIn(index: PageIndex, byScope: ByScope<Element>, maxLength: number): ByScope<PointedValue>[] {
  const texts = byScope.map(([element]) => {
    const own: PointedValue[] = [];
    for (let node = element?.first; node && own.length < MAX_BARE_TEXTS; node = node.next) {
      const text = node.kind === 'text' ? normalizeLine(node.value) : '';
      if (lettersOf(text) && lettersOf(text).length < index.sizeOf(element!))
        own.push(new PointedValue(element!, text));
    }
    return own;
  });
  const places = Array.from({ length: MAX_BARE_TEXTS }, (_, at) => texts.map((own) => own.slice(at, at + 1)));
  return places.filter((place) => place.some(([first]) => first && first.text.length < maxLength));
}

/** A list in several parts has any count, and its first part may look best. It is whole with all that is like it. */
function withIncompleteMarked(old: OldValues, readings: readonly FieldReading[]): FieldReading[] {
  const best = readings.slice(0, MAX_COMPARED);
  const isIncomplete = ({ values, signs }: FieldReading): boolean => {
    const [own, texts] = [new Set(values.elements), new Set(values.texts)];
    return (
      signs.same < THRESHOLD.allSame &&
      best.some((whole) => {
        const rest = whole.values.elements.flatMap((element, at) => (own.has(element) ? [] : at));
        if (
          whole.values.elements.length - rest.length < own.size ||
          rest.every((at) => texts.has(whole.values.texts[at]!))
        )
          return false;
        const other = old.compare({
          ...values,
          elements: rest.map((at) => whole.values.elements[at]!),
          texts: rest.map((at) => whole.values.texts[at]!),
        });
        return (
          other.stale < THRESHOLD.stale &&
          other.form - other.linked > signs.form - signs.linked - THRESHOLD.restOfList &&
          whole.signs.names >= signs.names - STRENGTH.furtherName
        );
      })
    );
  };
  return best.map((reading) => ({ ...reading, isIncomplete: isIncomplete(reading) }));
}

/** For each part of the records, its elements in each. Undefined for a whole page. */
export function recordPartsIn(scopes: readonly Scope[]): ByScope<Element>[] | undefined {
  if (!scopes[0]?.roots) return undefined;
  return itemPartsOf(scopes.map(({ roots }) => [...roots!])).map(({ byItem }) => byItem);
}

/**
 * All readings, the likeliest first and each with other values. Beside what the markup suggests, they come from the
 * old values where the new page has them, and from the other ways in which the old page gave them.
 */
export function fieldReadingsOf(old: OldValues, sides: FieldComparison, hints: readonly Field[]): FieldReading[] {
  const { now, known } = sides;
  const oldValues = new Set(
    [...old.items.map(({ value }) => value), ...known.flat()].map((value) => JSON.stringify(value)),
  );
  const oldTraces = readOn(sides.old, old.field)!;
  const cases = sides.old.scopes.map((scope, at) => ({
    index: old.index,
    scope,
    example: resultOf(oldTraces[at]!) as Example,
  }));
  const witnesses = learnField(cases, { ...sides.old.place, maxCost: MAX_WITNESS_COST }, MAX_WITNESSES)
    .map(({ field }) => field)
    .filter(
      ({ select, pick }) =>
        !pick && (!select || (uses(String(select), 'words', ...NAMES) && !uses(String(select), 'position'))),
    )
    .filter((field) => readsStatedValue(field) || hasSameWords(cases[0]!.example, resultsOn(sides.old, field)?.[0]));
  const inMarkup = now.scopes[0]!.json ? [] : readingsInMarkup(old, now);
  const isFound = inMarkup[0] !== undefined && lettersKeyOf(inMarkup[0].values.texts) === lettersKeyOf(old.texts);
  const byValues =
    now.scopes[0]!.roots || isFound
      ? []
      : [cases[0]!.example, ...known].flatMap((example) => definitionsOf(example as Example, now));
  const namesakes = namesakesOf(old, now);
  const defined = [...witnesses, ...byValues, ...hints, ...namesakes].flatMap((field): FieldReading[] => {
    const traces = readOn(now, field);
    const items = traceItemsIn(traces ?? []);
    if (!traces || !items[0]) return [];
    const values = valuesIn(now, field, items, old.field.pattern);
    const signs = old.compare(values);
    const isOld = items.every(({ value }) => oldValues.has(JSON.stringify(value)));
    // A date may be the same in another format.
    if (isOld && items.length === old.items.length)
      Object.assign(signs, {
        same: Math.max(signs.same, STRENGTH.reformatted),
        form: Math.max(signs.form, STRENGTH.reformatted),
        stale: 0,
      });
    if (namesakes.includes(field)) {
      // That the field's type reads it says more than how it is written.
      const form = Math.max(signs.form, old.field.type ? STRENGTH.namesake : 0);
      Object.assign(signs, { names: Math.max(signs.names, STRENGTH.namesake), form });
    }
    return [
      {
        values,
        examples: traces.map(resultOf) as Example[],
        signs,
        score: scoreOf(signs) + (!old.field.type && isNoLongerShown(old, values) ? SCORE.unshown : 0),
        witnesses: witnesses.includes(field) ? [field] : [],
        definitions: [field],
      },
    ];
  });
  return byScore(
    partition([...inMarkup, ...defined], ({ values }) => lettersKeyOf(values.texts)).map((same) => merged(old, same)),
  );
}

/** Readings with the same values as one, which has the evidence of them all. */
function merged(old: OldValues, same: readonly FieldReading[]): FieldReading {
  const best = same.reduce((a, b) => (b.score > a.score ? b : a));
  const witnesses = same.flatMap((reading) => reading.witnesses);
  const isStated = witnesses.some(readsStatedValue);
  const worth = isStated ? SCORE.statedWitness : witnesses[0] ? SCORE.selectorWitness : 0;
  // Data says where its list ends.
  const isIncomplete = same.some((reading) => reading.isIncomplete) && !isStated;
  const isRepeated = !old.isInRecords && repeatsItself(best.values.texts) && !repeatsItself(old.texts);
  const isSameList = best.signs.same === 1 && best.values.texts.length > 1;
  return {
    ...best,
    score:
      best.score + worth + (isIncomplete || isRepeated ? SCORE.incompleteList : 0) + (isSameList ? SCORE.sameList : 0),
    isIncomplete,
    witnesses,
    definitions: same.flatMap(({ definitions }) => definitions),
  };
}

/** Data and `meta` tags with one of the field's names, `time` elements for a date, and new attributes for an attribute. */
function namesakesOf({ field, attr, elements: [old] }: OldValues, { index, scopes: [scope], place }: Side): Field[] {
  const { type, timeZone, many, select } = field;
  const stems = new Set([place.name, ...subjectNamesOf(select)].flatMap(stemsOf));
  const worthOf = (name: string): number => stemsOf(name).filter((stem) => stems.has(stem)).length;
  const inData = dataPathsIn(index, scope!).map(({ field: source }) => ({
    source,
    // `author.name` is the author, and `author.url` is not.
    name: /[^.]*$/.exec(String(source.ld ?? source.json).replace(/\.name$/, ''))![0],
  }));
  const inHead = (scope!.roots || scope!.json ? [] : index.elements)
    .filter(({ name }) => name === 'meta')
    .flatMap((meta) =>
      ['property', 'name', 'itemprop'].flatMap((key) => {
        const name = meta.attribute(key) ?? '';
        return /^[\w:.-]+$/.test(name) ? { source: { select: `meta[${key}="${name}"]`, attr: 'content' }, name } : [];
      }),
    );
  const named = [...inData, ...inHead].filter(({ name }) => worthOf(name) > 0);
  const most = Math.max(...named.slice(0, 1000).map(({ name }) => worthOf(name)));
  const sources = named.filter(({ name }) => worthOf(name) === most).map(({ source }): Field => source);
  const times = type === 'date' || type === 'datetime' ? [{ select: 'time', attr: 'datetime' }] : [];
  const holder = attr && old && (select ? selectAll(index.page.document, String(select), 'select') : scope!.own)[0];
  const attributes = holder && holder.attribute(attr) === undefined ? holder.tag.attrs : [];
  const renamed = attributes.flatMap(({ name }) => (old!.attribute(name) === undefined ? { select, attr: name } : []));
  return [...times, ...[...renamed, ...sources].slice(0, MAX_NAMESAKES)].map((source) => ({
    ...source,
    type,
    timeZone,
    many,
  }));
}

/** The ids and classes by which a selector calls the element itself. */
export function subjectNamesOf(select: Field['select']): string[] {
  const subject = subjectOf(tokensOf(String(select ?? '*')));
  return subject.flatMap((token) => (token.kind === 'id' || token.kind === 'class' ? token.name : []));
}

/** Something beyond its form speaks for it, as any page has texts of any form. */
export function isPlausible({ attr, field, elements }: OldValues, { signs, witnesses, values }: FieldReading): boolean {
  const { same, stale, title, form, words, names, tag, label, count, bulk, linked } = signs;
  if (linked >= THRESHOLD.linked && same < THRESHOLD.mostlySame) return false;
  if (same >= THRESHOLD.someSame) return true;
  if (stale >= THRESHOLD.stale) return false;
  if (title === 1 || witnesses.some(readsStatedValue)) return true;
  const isNamed =
    witnesses.length > 0 ||
    names >= THRESHOLD.names ||
    label >= THRESHOLD.label ||
    tag > THRESHOLD.ownTag ||
    words >= THRESHOLD.words;
  // In records that are known there is little to choose from.
  if (values.isInRecords) return form >= (isNamed || attr ? THRESHOLD.looseForm : THRESHOLD.closeForm);
  if (!field.many) return isNamed && form >= THRESHOLD.form;
  // The main text of a page needs no name, and has any number of paragraphs.
  if (bulk >= THRESHOLD.bulk && values.elements[0]!.name === elements[0]!.name) return form >= THRESHOLD.proseForm;
  // One or two short lines are on any page, and are no sign of a long list.
  const isLongEnough =
    count > THRESHOLD.count && (values.texts.length > 2 || count > THRESHOLD.form || witnesses.length > 0);
  return isNamed && isLongEnough && form >= THRESHOLD.form && form + words >= 1;
}

/** It has a name that the old page did not use. */
export function isInNewMarkup({ index }: OldValues, { values, signs }: FieldReading): boolean {
  const known = new Set(index.elements.flatMap(namesOf));
  const isNew =
    values.elements[0] !== undefined &&
    values.index
      .wrappersOf(values.elements[0])
      .flatMap(namesOf)
      .some((name) => !known.has(name));
  return (
    isNew &&
    (signs.same >= THRESHOLD.someSame ||
      signs.names >= THRESHOLD.names ||
      signs.label >= THRESHOLD.label ||
      (signs.tag > 0 && signs.form >= THRESHOLD.closeForm))
  );
}

/** The old values were text on the page, and these are only in its head or its data. */
export function isNoLongerShown(old: OldValues, values: PageValues): boolean {
  return old.elements.length > 0 && old.attr === undefined && areShown(old) && !areShown(values);
}

/** It goes by what the page says of the value, and not by how the page is built. */
export function readsStatedValue({ ld, json, label, column, select }: Field): boolean {
  const isMicrodata = (token: SelectorToken): boolean => token.kind === 'attribute' && token.name === 'itemprop';
  return (ld ?? json ?? label ?? column) !== undefined || allTokensOf(tokensOf(String(select))).some(isMicrodata);
}

/** Those that give old values on the new page. A list may have gained and lost some. */
function definitionsOf(example: Example, { index, scopes: [scope], place }: Side): Field[] {
  const isThere = (item: Example): boolean =>
    item !== null && isWritten({ index, scope: scope!, example: item as string });
  const some = Array.isArray(example) ? example.slice(0, MAX_KNOWN).filter(isThere) : [];
  const learn = (each: Example): Field[] =>
    learnField([{ index, scope: scope!, example: each }], place, 3).map(({ field }) => field);
  const whole = learn(example);
  return whole[0] || some.length < 2 ? whole : learn([...some, MORE]);
}
