// Locates a list's records, and drafts the source (`each`, `table`, `sections`, `json` or `ld`) that selects them.
import { maxBy, groupsBy, sumOf, take, uniqueBy } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import { elementScope } from '../../core/fields/scope';
import { isTable } from '../../core/fields/table-model';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { isWholePage, lineageOf } from '../elements';
import { dataTextMatches, type FieldDraft, typingsFor } from './conversions';
import { dataPathsIn } from './data';
import {
  type ExampleCase,
  endsWithMore,
  firstValueOf,
  identifyingNamesOf,
  isRecordExample,
  itemsOfExample,
  ElementExample,
  type RecordExample,
} from './examples';
import { groupOf } from './likeness';
import { signatureOf } from './markup-names';
import { alignmentsOf, isInMarkup, type SoughtValue } from './occurrences';
import type { PageIndex } from './page-index';
import { durableSelector, type SelectorSearch, selectorsFor } from './selector';
import {
  isHeaderRow,
  isSubheading,
  markupSimilarity,
  listStartingWith,
  type ItemList,
  similarItemsOf,
} from './similar';
import { tableWithHeaders, isRecordRow } from './tables';
import { WEIGHTS } from './weights';

/** The first element of each record of one page. */
interface RecordHeads {
  index: PageIndex;
  elements: Element[];
}

/**
 * One choice of record elements: for each example record, an ancestor of its key (the value that identifies the
 * record).
 */
interface RecordLevel {
  kind: ItemList['kind'];
  elements: Element[];
  /** The element that contains the first record's key. */
  key: Element;
}

interface LevelRecords extends RecordLevel {
  /** The records that have an example, for each page. */
  heads: RecordHeads[];
  /** The same records, plus all similar records if the list of examples ends with "...". */
  all: RecordHeads[];
}

/** Selects the rows that consist of a single cell. */
export const SINGLE_CELL_ROWS = ':scope > :only-child';
const MAX_KEYS = 4;
/** With this many records, the values of one key cannot align by chance, so no other key is tried. */
const ENOUGH_FOR_ONE_KEY = 200;
const MAX_ALIGNMENTS = 6;
const MAX_LEVELS = 4;
/**
 * More levels are tried if the examples end with "...", because an outer level may have more records than an inner one.
 */
const MAX_OPEN_LEVELS = 7;
const MAX_SELECTORS = 3;
const MAX_MODELS = 3;
const MAX_DATA_TEXTS = 200;

/**
 * Returns, for each set of elements that may be the records, the sources that would select it. The caller must verify
 * them.
 */
export function recordDrafts(cases: readonly ExampleCase[], name: string): FieldDraft[][] {
  const records = cases.flatMap((each) =>
    itemsOfExample(each.example)
      .filter(isRecordExample)
      .map((record) => ({ ...each, record })),
  );
  const [first] = records;
  if (!first) return [];
  const keys = identifyingNamesOf(records.map(({ record }) => record));
  const soughtBy = (key: string): SoughtValue[] =>
    records.map(({ index, scope, record }) => ({ index, scope, example: firstValueOf(record[key])! }));
  const inData = keys[0] ? dataSources(soughtBy(keys[0])[0]!) : [];
  if (first.scope.json) return inData;

  const isOpenList = cases.some(({ example }) => endsWithMore(example));
  const keysAsWritten = Object.keys(first.record).filter((key) => keys.includes(key));
  const triedKeys = [...new Set([...keys.slice(0, 2), ...keysAsWritten])].slice(0, MAX_KEYS);
  const levels: RecordLevel[] = [];
  for (const key of triedKeys) {
    levels.push(...levelsOf(soughtBy(key), first.record, isOpenList));
    if (levels[0] && records.length >= ENOUGH_FOR_ONE_KEY) break;
  }
  const identityOf = ({ kind, elements }: RecordLevel): string =>
    `${kind} ${elements[0]!.name} ${elements[0]!.start} ${elements.at(-1)!.start}`;
  const search = { name, scopes: first.scope.roots && cases.flatMap(({ scope }) => scope.roots ?? []) };
  const found = uniqueBy(levels, identityOf).map((level): LevelRecords => {
    const heads = groupsBy([...records.keys()], (at) => records[at]!.index).map((onPage) => ({
      index: records[onPage[0]!]!.index,
      elements: onPage.map((at) => level.elements[at]!),
    }));
    return { ...level, heads, all: isOpenList ? heads.map((own) => withSimilarRecords(own, level.kind)) : heads };
  });
  const trimmedLevels = cases.some(({ startsList }) => startsList) ? found.flatMap(withoutEarlierLists) : [];
  const inMarkup = isOpenList
    ? [...sourcesOfOpenList(found, search), ...sourcesOfOpenList(trimmedLevels, search)]
    : found.flatMap(({ heads, kind }) => sourcesFor(heads, kind, search));
  return [...inMarkup, ...inData];
}

/**
 * Drafts sources for an open list, whose examples end with "...". Selecting an inner wrapper would drop the records
 * that lack it, so an outer level with more records is preferred.
 */
function sourcesOfOpenList(levels: readonly LevelRecords[], search: SelectorSearch): FieldDraft[][] {
  const keyed = levels.filter(({ kind }) => kind === 'each').map(withKeyedRecords);
  const countOf = ({ all }: LevelRecords): number => sumOf(all, ({ elements }) => elements.length);
  const hasMore = (outer: LevelRecords, inner: LevelRecords): boolean =>
    countOf(outer) > countOf(inner) && ancestorsOf(inner.elements[0]!).includes(outer.elements[0]!);
  const fuller = keyed.filter((outer) => levels.some((inner) => hasMore(outer, inner)));
  return [...levels, ...fuller].flatMap((level) =>
    withExtraCost(
      sourcesWithSimilarRecords(level, search),
      fuller.some((outer) => hasMore(outer, level)) ? WEIGHTS.missesRecords : 0,
    ),
  );
}

/** Returns the level with only the list that its examples start, or nothing if no other list precedes the examples. */
function withoutEarlierLists(level: LevelRecords): LevelRecords[] {
  const all = level.all.map(({ index, elements }, page) => ({
    index,
    elements: listStartingWith(index, level.heads[page]!.elements, elements),
  }));
  return all.some(({ elements }, page) => elements.length < level.all[page]!.elements.length)
    ? [{ ...level, all }]
    : [];
}

/** Keeps only the records that contain an element like the key, and that contain no other record. */
function withKeyedRecords(level: LevelRecords): LevelRecords {
  const isKey = (element: Element): boolean => signatureOf(element) === signatureOf(level.key);
  const all = level.all.map(({ index, elements }) => {
    const order = index.extraction.order();
    const keyed = elements.filter((record) => order.subtreeOf(record).some(isKey));
    return { index, elements: keyed.filter((record, at) => !order.contains(record, keyed[at + 1])) };
  });
  return { ...level, all };
}

function withExtraCost(sets: readonly FieldDraft[][], extraCost: number): FieldDraft[][] {
  return sets.map((drafts) => drafts.map(({ field, cost }) => ({ field, cost: cost + extraCost })));
}

/** Returns the candidate levels for each alignment of the records' keys. */
function levelsOf(keys: readonly SoughtValue[], first: RecordExample, isOpenList: boolean): RecordLevel[] {
  return [...alignmentsOf(keys, MAX_ALIGNMENTS)].flatMap((occurrences) => {
    const elements = occurrences.map(({ element }) => element);
    return (isOpenList ? [true, false] : [false]).flatMap((hasNext) => levelsAround(keys, elements, first, hasNext));
  });
}

/**
 * Drafts sources for an open list: first for all elements like the examples (without subheadings, if possible), then
 * for the examples alone.
 */
function sourcesWithSimilarRecords(
  { kind, elements, heads, all }: LevelRecords,
  search: SelectorSearch,
): FieldDraft[][] {
  const full = kind === 'each' ? withoutSubheadings(all, elements) : undefined;
  const exact = sourcesFor(full ?? all, kind, search);
  const isAlike = (other: Element): boolean =>
    heads.some((own) => groupOf(own.index, own.elements[0]!).includes(other));
  const tolerantSources = (set: readonly RecordHeads[], extraCost: number): FieldDraft[][] =>
    withExtraCost(
      sourcesFor(set, kind, { ...search, tolerates: kind === 'each' ? isAlike : undefined }),
      extraCost + (exact[0] ? WEIGHTS.strays : 0),
    );
  return [...exact, ...tolerantSources(all, 0), ...tolerantSources(heads, WEIGHTS.examplesAlone)];
}

function withSimilarRecords({ index, elements }: RecordHeads, kind: ItemList['kind']): RecordHeads {
  const [first] = elements as [Element];
  // A section's later rows are in the same group as its first row, so compare signatures too.
  const isHead = (other: Element): boolean => first.name !== 'tr' || signatureOf(other) === signatureOf(first);
  // Use several examples as models, because the first may be atypical, like a video among articles.
  const similar = (): Element[] => elements.slice(0, MAX_MODELS).flatMap((model) => similarItemsOf(index, model));
  const all = new Set([...elements, ...(kind === 'each' ? similar() : groupOf(index, first).filter(isHead))]);
  return { index, elements: index.elements.filter((element) => all.has(element)) };
}

/** Removes subheadings and header rows from the records. Returns undefined if there are no subheadings. */
function withoutSubheadings(all: readonly RecordHeads[], examples: readonly Element[]): RecordHeads[] | undefined {
  const subheadings = new Set(
    all.flatMap(({ index, elements }) => {
      const own = elements.filter((element) => examples.includes(element));
      return elements.filter((item) => own.every((example) => isSubheading(index, item, example)));
    }),
  );
  const isFull = (item: Element): boolean => !subheadings.has(item) && !isHeaderRow(item);
  return subheadings.size > 0
    ? all.map(({ index, elements }) => ({ index, elements: elements.filter(isFull) }))
    : undefined;
}

/**
 * Returns a level for each ancestor of the keys that belongs to a single record. If `hasNext` is true, the next element
 * like the last key is assumed to belong to another record.
 */
function levelsAround(
  values: readonly SoughtValue[],
  keys: readonly Element[],
  first: RecordExample,
  hasNext: boolean,
): RecordLevel[] {
  const counts = new Map<Element, number>();
  const lineages = keys.map((key) => lineageOf(key));
  const last = keys.at(-1)!;
  const { index: lastPage } = values.at(-1)!;
  const next =
    hasNext && groupOf(lastPage, last).find((each) => lastPage.orderIndexOf(each) > lastPage.orderIndexOf(last));
  if (next === undefined) return [];
  for (const element of [...lineages.flat(), ...(next ? ancestorsOf(next) : [])])
    counts.set(element, (counts.get(element) ?? 0) + 1);
  const chains = lineages.map((lineage, at) => {
    const { roots } = values[at]!.scope;
    const end = lineage.findIndex(
      (element) => counts.get(element)! > 1 || isWholePage(element) || (roots?.length === 1 && roots[0] === element),
    );
    return lineage.slice(0, end < 0 ? undefined : end);
  });
  if (chains.some(({ length }) => length === 0)) return [];
  const [chain] = chains as [Element[]];
  const { index } = values[0]!;
  const wanted = Object.values(first).flatMap((example) => firstValueOf(example) ?? []);
  const valueCounts = chain.map(
    (element) =>
      wanted.filter((example) =>
        example instanceof ElementExample
          ? index.extraction.order().contains(element, example.element)
          : isInMarkup({ index, scope: elementScope(element), example }),
      ).length,
  );
  const levelOf = (anchor: Element): Element[] =>
    chains.map((own) => maxBy(own, (element) => markupSimilarity(anchor, element))!);
  // If the whole row belongs to one record, the other cells are further values rather than further records.
  const isColumn = ({ name }: Element, at: number): boolean => /^t[dh]$/.test(name) && at < chain.length - 1;
  const whole = chain.filter((element, at) => valueCounts[at] === valueCounts.at(-1) && !isColumn(element, at));
  const anchors = whole.slice(0, hasNext ? MAX_OPEN_LEVELS : MAX_LEVELS);
  const levels = anchors.map((anchor) => ({ kind: 'each' as const, elements: levelOf(anchor), key: keys[0]! }));
  // Values that are not inside the element may be in its following siblings, which `sections` includes.
  return valueCounts.at(-1)! < wanted.length
    ? [...levels, { kind: 'sections', elements: levelOf(chain.at(-1)!), key: keys[0]! }]
    : levels;
}

/** Returns the sources that select these records. Selector sources and `table` sources are in separate sets. */
export function sourcesFor(
  heads: readonly RecordHeads[],
  kind: ItemList['kind'],
  search: SelectorSearch,
): FieldDraft[][] {
  const pages = heads.map(({ index }) => index.page.document);
  const targets = heads.flatMap(({ elements }) => elements);
  const drafts = take(selectorsFor(pages, targets, search), MAX_SELECTORS).map(({ text, cost }): FieldDraft => ({
    field: { [kind]: text },
    cost,
  }));
  const asTable = kind === 'each' && targets.every(({ name }) => name === 'tr') ? tableSources(heads, search) : [];
  return [drafts, asTable].filter(({ length }) => length > 0);
}

export function tableSources(heads: readonly RecordHeads[], search: SelectorSearch): FieldDraft[] {
  const tables = heads.flatMap(({ index, elements }) =>
    [...new Set(elements.map((row) => parentOf(parentOf(row)!)!))].map((element) =>
      isTable(element) ? tableWithHeaders(index, element) : undefined,
    ),
  );
  if (!tables.every((each) => each !== undefined)) return [];
  const pages = heads.map(({ index }) => index.page.document);
  const wanted = new Set(heads.flatMap(({ elements }) => elements));
  const rows = tables.flatMap(({ table }) => table.rows);
  const others = rows.filter(({ element }) => !wanted.has(element) && !search.tolerates?.(element));
  const exception = others.some(isRecordRow)
    ? durableSelector(
        pages,
        others.map(({ element }) => element),
        { scopes: rows.map(({ element }) => element) },
      )
    : { text: SINGLE_CELL_ROWS };
  if (rows.length - others.length < wanted.size || !exception) return [];
  const except = others[0] && exception.text;
  const elements = tables.map(({ table }) => table.element);
  // A weak selector is acceptable here, because the column headers confirm that the table is the right one.
  const selectors = take(selectorsFor(pages, elements, { ...search, tolerates: undefined }), MAX_SELECTORS);
  return selectors.map(({ text, cost }) => ({
    field: { table: text, ...tables[0]!.keys, except },
    cost,
  }));
}

function dataSources({ index, scope, example }: SoughtValue): FieldDraft[][] {
  if (example instanceof ElementExample) return [];
  const typings: Field[] = typingsFor(example, index.page);
  const gives = (text: string): boolean => dataTextMatches(text, example, typings, index);
  return dataPathsIn(index, scope).flatMap(({ texts, lists }) =>
    texts.slice(0, MAX_DATA_TEXTS).some(gives) ? lists.slice(0, 2).map((list) => [list]) : [],
  );
}
