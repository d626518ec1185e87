// Locates a list's records on the new page: the group of similar elements whose parts best resemble the old values.
import { sortByScore, maxBy, groupsBy, sampleOf, sumOf } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import type { FieldNode } from '../../core/contract/field-tree';
import { elementScope, type Scope } from '../../core/fields/scope';
import { type Element, rangeOf } from '../../core/parse/tree';
import { learnField } from '../infer/engine';
import { firstValueOf, identifyingNamesOf, MORE_MARKER, type RecordExample } from '../infer/examples';
import { groupsIn, listsWithin } from '../infer/likeness';
import { isInMarkup } from '../infer/occurrences';
import type { PageIndex } from '../infer/page-index';
import { sourcesFor } from '../infer/record-sources';
import { isSectionHead, isHeaderRow, type ListItem, type ItemList, sectionsOf } from '../infer/similar';
import { differenceBetween, evidenceFor, elementPreviews } from './difference';
import {
  concealedReservation,
  newNameReservation,
  longerListReservation,
  omittedRecordsReservation,
  otherListReservation,
  sharesName,
} from './reservations';
import type { RuleRepair } from './explanation';
import { type ValueComparer, comparerFor, type PageValues, hasManyDuplicates, scoreOf, textsOfPage } from './signs';
import {
  type FieldComparison,
  MAX_RECORDS,
  recordSourceOf,
  recordsSideOf,
  isRequired,
  resultsOn,
  type Side,
} from './sides';
import { type FieldReading, type OldValues, oldValuesOf, readingsInMarkup, recordPartsIn } from './values';
import { COUNT, MARGIN, SCORE } from './weights';

interface RecordSet {
  /** The sources (`each`, `table` and so on) that select these records, best first. */
  sources: Field[];
  /** Learned list definitions with this source that produce old values. */
  hints: Field[];
  score: number;
  /** Undefined if the unchanged contract already finds these records. */
  repair?: RuleRepair;
  /** True if the new records share a name in the markup with the old records. */
  keepsName: boolean;
}

interface FoundRecords {
  kind: ItemList['kind'];
  items: readonly ListItem[];
  sources?: Field[];
  hint?: Field;
}

interface ScoredRecords extends FoundRecords {
  score: number;
  /** True if the unchanged contract finds these records. */
  isFoundByContract: boolean;
  /** True if every field has some of its old values in these records. */
  hasOldValues: boolean;
  /** True if neighbouring items were left out because they lack a required value. */
  omitsItems: boolean;
}

const MAX_LISTS = 40;
const MAX_SETS_TRIED = 12;
const MAX_SETS = 3;
const SAMPLE_SIZE = 10;
const MAX_EXAMPLE_RECORDS = 20;
/** Limits on rendering records as text: the number of items, the elements per item, and the letters per element. */
const RENDER_LIMITS = { items: 30, elements: 5, letters: 3000 };
/** The largest item whose parts are compared, in characters of source. */
const MAX_ITEM_SIZE = 50_000;

/**
 * Returns the sets of elements that may be the list's records, likeliest first. The scopes of `old` are the old
 * records.
 */
export function recordSetsFor(node: FieldNode, old: Side, comparison: FieldComparison): RecordSet[] {
  const { now } = comparison;
  const source = recordSourceOf(node.field);
  const oldValues = valuesOfItems(old.index, itemsOfScopes(old.all!), now);
  const compare = oldValues.texts[0] ? comparerFor(oldValues, node.name) : undefined;
  const currentRecords = recordsFoundBy(source, now);
  const sets: RecordSet[] = [];
  for (const found of rankedRecords(node, old, comparison, currentRecords, compare).slice(0, MAX_SETS_TRIED)) {
    const { isFoundByContract: isPresent, score } = found;
    if (sets.length === MAX_SETS || score < (sets[0]?.score ?? -Infinity) - MARGIN.shownRecords) break;
    const sources = found.sources ?? newSources(found, source, now);
    if (!sources[0] || sets.some((set) => JSON.stringify(set.sources[0]) === JSON.stringify(sources[0]))) continue;
    const repair = isPresent ? undefined : repairOf(node, old, found, now, compare);
    if (currentRecords) repair?.doubts.push('The rule as it is still finds other records.');
    const keepsName = sharesName(oldValues, valuesOfItems(now.index, found.items, now));
    sets.push({ sources, hints: found.hint ? [found.hint] : [], score, repair, keepsName });
    if (isPresent && sets.length === 1 && resultsOn(now, node.field)) break;
  }
  return sets;
}

function recordsFoundBy(source: Field, { index, scopes, place }: Side, hint?: Field): FoundRecords | undefined {
  const applies = source.column === undefined || scopes[0]!.row;
  const records = applies ? index.recordsOf(source, place, scopes)?.records.flat() : undefined;
  const kind = source.sections ? 'sections' : 'each';
  return records?.[0] && { kind, items: itemsOfScopes(records), sources: [source], hint };
}

/**
 * Scores every possible set of records, likeliest first. `currentRecords` is the set that the unchanged contract finds.
 */
function rankedRecords(
  node: FieldNode,
  old: Side,
  comparison: FieldComparison,
  currentRecords: FoundRecords | undefined,
  compare: ValueComparer | undefined,
): ScoredRecords[] {
  const { now } = comparison;
  const { index } = now;
  const children = node.children
    .filter(({ kind }) => kind === 'value')
    .flatMap(({ name, field }) => oldValuesOf({ ...old, place: { ...old.place, name } }, field, []) ?? []);
  const wasLeftOut = leftOutTest(recordsSideOf(comparison.old, recordSourceOf(node.field)), index);
  const ownScoreOf = (items: readonly ListItem[]): number =>
    compare && items[0]?.[0]
      ? scoreOf({ ...compare(valuesOfItems(index, items, now)), same: 0, stale: 0 }) * SCORE.wholeRecords
      : 0;
  const didRepeat = hasRepeatedItems(old.index, itemsOfScopes(old.all!));
  const weigh = (found: FoundRecords): ScoredRecords => {
    comparison.onTick();
    const { items, value, omitsItems, isKnown } = scoreItems(found, children, index, wasLeftOut);
    const cost = hasRepeatedItems(index, items) && !didRepeat ? SCORE.repeatedRecords : 0;
    const score = ownScoreOf(items) + cost + (found.items[0]?.[0] ? value : SCORE.recordsInData);
    return { ...found, items, score, omitsItems, hasOldValues: isKnown, isFoundByContract: found === currentRecords };
  };
  const lists = now.scopes[0]!.json ? [] : candidateListsIn(now);
  const likeliest = sortByScore(lists.map((found) => ({ ...found, score: ownScoreOf(found.items) })));
  const alike = likeliest.slice(0, MAX_LISTS).map(weigh);
  // The old values may also be in the page's JSON, in a single record, or inside longer texts.
  const hints = alike.some(({ hasOldValues: isKnown }) => isKnown) ? [] : hintsFor(node, comparison);
  const hinted = hints.flatMap((hint) => recordsFoundBy(recordSourceOf(hint), now, hint) ?? []).map(weigh);
  const others = [...hinted, ...alike];
  const all = [
    ...(currentRecords ? [weigh(currentRecords)] : []),
    ...others.filter(({ items }) => !isSameList(items, currentRecords?.items)),
  ].filter(({ items }) => items.length > 0);
  return sortByScore(
    all.map((found) => ({ ...found, score: found.score + (isIncomplete(found, all) ? SCORE.incompleteRecords : 0) })),
  );
}

/**
 * True if a longer set with a similar score includes these records. One part of a divided list may otherwise score
 * best.
 */
function isIncomplete(
  { items, score, isFoundByContract: isPresent }: ScoredRecords,
  all: readonly ScoredRecords[],
): boolean {
  const extendsIt = (whole: ScoredRecords): boolean =>
    whole.items.length > items.length &&
    whole.score > score + SCORE.incompleteRecords &&
    whole.items.some(([head]) => head === items[0]![0]);
  return !isPresent && all.some(extendsIt);
}

function hasRepeatedItems(index: PageIndex, items: readonly ListItem[]): boolean {
  return hasManyDuplicates(items.flatMap(([head]) => (head ? index.lettersIn(head) : [])));
}

function isSameList(items: readonly ListItem[], others: readonly ListItem[] = []): boolean {
  return items.length === others.length && items.every(([head], at) => head !== undefined && head === others[at]![0]);
}

function itemsOfScopes(scopes: readonly Scope[]): ListItem[] {
  return scopes.map(({ roots = [] }) => [...roots]);
}

function valuesOfItems(index: PageIndex, items: readonly ListItem[], { scopes }: Side): PageValues {
  const filled = items.filter(([head]) => head);
  const textOf = (top: Element): string =>
    index.sizeOf(top) < RENDER_LIMITS.letters ? index.textOf(top) : index.lettersIn(top);
  const read = filled
    .slice(0, RENDER_LIMITS.items)
    .map((item) => item.slice(0, RENDER_LIMITS.elements).map(textOf).join('\n'));
  const texts = filled.map((_, at) => read[at % read.length]!);
  return { index, texts, elements: filled.map(([head]) => head!), isInRecords: scopes[0]!.roots !== undefined };
}

/**
 * Returns a predicate that is true for items that the old page also had but that were not records, such as an
 * advertisement or a header.
 */
function leftOutTest(old: Side, index: PageIndex): (item: ListItem) => boolean {
  const topElements = itemsOfScopes(old.all!).flat();
  const records = new Set(topElements.map((top) => old.index.lettersIn(top)));
  const inRecords = new Set(
    topElements.flatMap((top) => old.index.textNodesIn(top)).map((text) => old.index.lettersIn(text)),
  );
  return ([head, second]) => {
    const letters = head && !second ? index.lettersIn(head) : '';
    if (letters === '' || records.has(letters) || !textsOfPage(old.index).has(letters)) return false;
    return !index.textNodesIn(head!).every((textNode) => inRecords.has(index.lettersIn(textNode)));
  };
}

/** Learns list definitions from the old records that the new page still contains. */
function hintsFor({ field }: FieldNode, { old, now, baselineValues: known }: FieldComparison): Field[] {
  if (now.scopes[0]!.roots) return [];
  const [scope] = now.scopes as [Scope];
  const lists = [resultsOn(old, field)?.[0], ...known].filter(Array.isArray) as RecordExample[][];
  return lists.flatMap((records) => {
    const [key] = records[0] ? identifyingNamesOf(records) : [];
    if (key === undefined) return [];
    const isThere = (record: RecordExample): boolean =>
      scope.json !== undefined || isInMarkup({ index: now.index, scope, example: firstValueOf(record[key])! });
    const some = records.slice(0, COUNT.examined).filter(isThere).slice(0, MAX_EXAMPLE_RECORDS);
    const example = [...(some[0] ? some : records.slice(0, MAX_EXAMPLE_RECORDS)), MORE_MARKER];
    return learnField([{ index: now.index, scope, example }], now.place).map((draft) => draft.field);
  });
}

function candidateListsIn({ index, scopes }: Side): FoundRecords[] {
  const order = index.extraction.order();
  const roots = scopes.flatMap((scope) => scope.roots ?? []);
  const isInScope = ([first]: Element[]): boolean =>
    !roots[0] || roots.some((root) => root !== first && order.contains(root, first));
  return groupsIn(index)
    .filter((group) => group.length > 1 && isInScope(group))
    .flatMap((group) => (roots[0] ? [group] : listsWithin(group)))
    .map((list) => list.filter((element) => index.sizeOf(element) > 0 && !isHeaderRow(element)))
    .filter(({ length }) => length > 1)
    .map((list): FoundRecords =>
      isSectionHead(list[0]!)
        ? { kind: 'sections', items: sectionsOf(list.map((head) => index.wrappersOf(head).at(-1)!)) }
        : { kind: 'each', items: list.map((element) => [element]) },
    );
}

/**
 * Returns the items that have the required values, and a score for how closely their best parts resemble the old
 * values.
 */
function scoreItems(
  { items: all, sources }: FoundRecords,
  children: readonly OldValues[],
  index: PageIndex,
  wasLeftOut: (item: ListItem) => boolean,
): { items: readonly ListItem[]; value: number; omitsItems: boolean; isKnown: boolean } {
  if (!all[0]?.[0] || !children[0]) return { items: all, value: 0, omitsItems: false, isKnown: false };
  const items = sources ? all : all.filter((item) => !wasLeftOut(item));
  const bestIn = (some: readonly ListItem[]): FieldReading[] => {
    const scopes = some.map((item) => ({ ...elementScope(item[0]!), roots: item }));
    const parts = recordPartsIn(scopes);
    return children.flatMap((child) => (parts ? (readingsInMarkup(child, { index, scopes }, parts)[0] ?? []) : []));
  };
  const isSmallItem = (item: ListItem): boolean => rangeOf(item.at(-1)!).end - item[0]!.start < MAX_ITEM_SIZE;
  const stride = Math.ceil(items.length / SAMPLE_SIZE);
  const isSmall = items.slice(0, COUNT.examined).every(isSmallItem);
  const best = isSmall ? bestIn(items.filter((_, at) => at < COUNT.list || at % stride === 0)) : [];
  const value = sumOf(best, ({ score }) => score) / children.length;
  const isKnown = best.length === children.length && best.every(({ signs }) => signs.same > 0);
  if (sources || best.length < children.length) return { items, value, omitsItems: false, isKnown };
  // Items with the same structure have the same parts, so in a long list one item of each structure is checked.
  const elementKeyOf = (element: Element): string => element.name + Math.sign(index.sizeOf(element));
  const structureKeyOf = (item: ListItem): string =>
    String(item.map((top) => index.extraction.order().subtreeOf(top).map(elementKeyOf)));
  const byStructure = groupsBy(items, items.length > MAX_RECORDS ? structureKeyOf : (item) => item);
  const sample = byStructure.length < items.length ? sampleOf(items, SAMPLE_SIZE) : [];
  const required = bestIn([...byStructure.map(([first]) => first!), ...sample]).filter((_, at) =>
    isRequired(children[at]!.field),
  );
  const hasRequired = byStructure.map((_, at) =>
    required.map(({ examples }) => [examples[at] ?? []].flat().length > 0),
  );
  const kept = new Set(byStructure.filter((_, at) => hasRequired[at]!.every(Boolean)).flat());
  const omitsItems = hasRequired.some((own) => own.includes(true) && own.includes(false));
  return { items: items.filter((item) => kept.has(item)), value, omitsItems, isKnown };
}

/**
 * Returns sources that select the records. A `table` stays a `table` if possible, because its columns may still match.
 */
function newSources({ kind, items }: FoundRecords, old: Field, { index, scopes, place }: Side): Field[] {
  const search = { name: place.name, scopes: scopes[0]!.roots && scopes.flatMap(({ roots }) => roots!) };
  const sets = sourcesFor([{ index, elements: items.map(([head]) => head!) }], kind, search);
  const tables = sets.find(([first]) => old.table && first!.field.table);
  const drafts = tables ?? maxBy(sets, ([first]) => -first!.cost) ?? [];
  const finds = (field: Field): boolean =>
    index.recordsOf(field, place, scopes)?.records.flat().length === items.length;
  return drafts.map(({ field }) => recordSourceOf(field)).filter(finds);
}

function repairOf(
  node: FieldNode,
  old: Side,
  found: ScoredRecords,
  { index, scopes }: Side,
  compare?: ValueComparer,
): RuleRepair {
  const { each, sections, table } = node.field;
  const oldValues = valuesOfItems(old.index, itemsOfScopes(old.all!), old);
  const values = { ...valuesOfItems(index, found.items, old), isInRecords: false };
  const [[before], [after]] = [oldValues.elements, values.elements];
  const whole = (side: PageIndex, items: readonly ListItem[]): PageValues => ({
    ...valuesOfItems(side, items, old),
    texts: items.map(([head], at) => (head ? side.lettersIn(head) : String(at))),
  });
  const reservations = [
    found.omitsItems
      ? 'Some items beside the records lack a value, and would be left out.'
      : !scopes[0]!.roots && omittedRecordsReservation(oldValues, values),
    longerListReservation(whole(old.index, itemsOfScopes(old.all!)), whole(index, found.items)),
    before && after && concealedReservation(before, after),
    before && after && newNameReservation(old.index, before, after),
    before && after && otherListReservation(old.index, before, index, after),
  ];
  const difference = before && after && differenceBetween(before, after, each ?? sections ?? table ?? '');
  return {
    ...(difference ?? { kind: 'moved', message: 'The records are in another place.' }),
    ...elementPreviews(oldValues, values),
    rule: node.rule,
    counts: [old.all!.length, found.items.length],
    evidence: compare && after ? evidenceFor(compare(values), values, oldValues.texts) : [],
    doubts: reservations.filter((reservation) => typeof reservation === 'string'),
  };
}
