// Reports entries that a selector misses by accident: they look like the selector's matches, and nothing in the
// contract excludes them.
import { computeOf, siblingNamesReadBy } from '../../contract/field-expressions';
import {
  attributesReadBy,
  type FieldPlan,
  type ListPlan,
  partsOf,
  type Rule,
  selectorsOf,
  type ValuePlan,
} from '../../contract/plan';
import type { DataOf } from '../../findings/findings';
import { HEADINGS, ITEM_TAGS } from '../../parse/element-names';
import { ancestorsOf, type Element } from '../../parse/tree';
import type { Range } from '../../range';
import { selectByTokens } from '../../select/select';
import type { Extraction } from '../extraction';
import { fieldProblem } from '../lookup';
import { passesExcept, elementScope, pathIn, type ReadField, type Scope, selectIn } from '../scope';
import { type Filter, splitFilters } from './filters';
import {
  entryLookalikes,
  headingLookalikes,
  tagAndClassesOf,
  tagAndFirstClassOf,
  type Lookalike,
  tableLookalikes,
} from './lookalikes';
import { elementsBesideNotice, startsWithHeading, type RecordSearch, surroundingsOf } from './neighbours';
import { rowsOf } from './rows';

/** Each field that can be read in an element is a sign that the element is an entry, up to this many fields. */
const MAX_FIELD_SIGNS = 2;
/** How many entries are sampled to determine what a filter applies to. */
const SAMPLE_SIZE = 20;
/**
 * Limits both the number of elements searched beside an empty list's notice, and the number of elements in one entry.
 */
const MAX_SEARCHED_ELEMENTS = 300;

/** A search, with the entries of its matches and the nearby elements that look like entries. */
interface SearchWithLookalikes extends RecordSearch {
  entries: Element[];
  lookalikes: Lookalike[];
}

/** `areAccountedFor` returns, for each element, whether `where` drops the element or another list reads it. */
export function reportUnmatchedRecords(
  extraction: Extraction,
  list: ListPlan,
  searches: readonly RecordSearch[],
  read: ReadField,
  areAccountedFor: (records: readonly Scope[]) => boolean[],
): void {
  const { source } = list;
  if (!('selector' in source)) return;
  const searchResults = searches.map((search): SearchWithLookalikes => {
    const { area, matches, end } = search;
    const surroundings = surroundingsOf(extraction, area, matches);
    const find = { each: entryLookalikes, sections: headingLookalikes, table: tableLookalikes }[source.kind];
    const isBeforeEnd = ({ element }: Lookalike): boolean =>
      !end || extraction.order().indexOf(element) < extraction.order().indexOf(end);
    return {
      ...search,
      entries: surroundings.entries,
      lookalikes: find(extraction, surroundings, matches).filter(isBeforeEnd),
    };
  });
  const candidates = withoutFilteredOut(extraction, source.selector, searchResults).filter(
    ({ signsNeeded }) => signsNeeded <= MAX_FIELD_SIGNS,
  );
  if (candidates.length === 0) return;
  const signs = countFieldSigns(
    extraction,
    list.fields,
    candidates.map(({ scope }) => scope),
    read,
  );
  const likelyEntries = candidates
    .filter(({ signsNeeded }, index) => signsNeeded <= signs[index]!)
    .map(({ scope }) => scope);
  const missed = withoutExcluded(extraction, source, likelyEntries, areAccountedFor);
  reportMissed(extraction, list, { key: source.kind }, source.selector, missed);
}

/**
 * Checks a list that an `empty` rule confirms to be empty, as a site may add its first entry and leave the notice in
 * place. There is no record to compare with, so an entry is an element beside the notice in which all of the list's
 * distinctive fields can be read. With only one such field, the element must also be marked up as an entry, because
 * notices often come with a link.
 */
export function reportEntriesBesideNotice(
  extraction: Extraction,
  list: ListPlan,
  areas: readonly Scope[],
  notice: Range,
  read: ReadField,
  areAccountedFor: (records: readonly Scope[]) => boolean[],
): void {
  const { source } = list;
  const fields = distinctiveFields(list.fields);
  if ((source.kind !== 'each' && source.kind !== 'table') || fields.length === 0) return;
  const order = extraction.order();
  /** The records that an element would have, if the list's selector matched it. */
  const recordsOf = (element: Element): Scope[] =>
    source.kind === 'each'
      ? [elementScope(element)]
      : rowsOf(extraction, element, source.selector, source.headerRows).found.slice(0, SAMPLE_SIZE);
  const fork = extraction.fork();
  const readableIn = (element: Element): Scope[] => {
    const records = order.sizeOf(element) <= MAX_SEARCHED_ELEMENTS || source.kind === 'table' ? recordsOf(element) : [];
    const columns = fields.map((field) => read(fork, field, records));
    return records.filter((_, index) => columns.every((traces) => traces[index]!.state === 'ok'));
  };
  const firstEntryIn = (neighbour: Element): Lookalike[] => {
    const excepted = source.except.flatMap((selector) => selectIn(extraction, [elementScope(neighbour)], selector)[0]!);
    const elements = order
      .subtreeOf(neighbour)
      .slice(0, MAX_SEARCHED_ELEMENTS)
      .filter((element) => !excepted.some((outer) => order.contains(outer, element)));
    const readable = elements.filter((element) => readableIn(element).length > 0);
    const element = readable.find((outer, index) => !order.contains(outer, readable[index + 1]));
    if (!element) return [];
    const wrappers = elements.filter((outer) => order.contains(outer, element));
    const isMarkedUp =
      source.kind === 'table' || wrappers.some(({ name }) => ITEM_TAGS.has(name) || HEADINGS.has(name));
    if (fields.length < MAX_FIELD_SIGNS && !isMarkedUp) return [];
    // An entry under a heading or a caption belongs to another list, such as past events.
    const earlier = elements.slice(0, elements.indexOf(element)).filter((each) => !wrappers.includes(each));
    const isTitled =
      earlier.some(({ name }) => HEADINGS.has(name)) ||
      (source.kind === 'table' && startsWithHeading(extraction, element));
    return isTitled ? [] : [{ element, signsNeeded: 0 }];
  };
  const searchResults = areas.map((area): SearchWithLookalikes => {
    const lookalikes = elementsBesideNotice(extraction, area, notice).flatMap(firstEntryIn);
    return { area, matches: [], entries: [], lookalikes };
  });
  const candidates = withoutFilteredOut(extraction, source.selector, searchResults).flatMap(({ element }) =>
    readableIn(element),
  );
  const missed = withoutExcluded(extraction, source, candidates, areAccountedFor);
  reportMissed(extraction, list, { key: source.kind, isEmpty: true }, source.selector, missed);
}

/** Returns the lookalikes that neither `except`, `where` nor another list accounts for. */
function withoutExcluded(
  extraction: Extraction,
  { kind, except }: Extract<ListPlan['source'], { selector: Rule }>,
  lookalikes: readonly Scope[],
  areAccountedFor: (records: readonly Scope[]) => boolean[],
): Scope[] {
  const kept = passesExcept(extraction, except, lookalikes);
  const dropped = kind === 'each' && lookalikes[0] ? areAccountedFor(lookalikes) : [];
  // A wrapper that `except` names takes the lookalikes inside it along.
  const excluded = lookalikes.filter((_, index) => !kept[index]);
  const wrappers = new Set(
    except.flatMap((selector) =>
      selectIn(extraction, excluded, selector).flatMap(([first], index) =>
        first === excluded[index]!.own[0] ? first! : [],
      ),
    ),
  );
  const isWrapped = ({ own }: Scope): boolean => ancestorsOf(own[0]!).some((outer) => wrappers.has(outer));
  return lookalikes.filter(
    (scope, index) => kept[index] && !dropped[index] && !(wrappers.size > 0 && isWrapped(scope)),
  );
}

/**
 * Checks a top-level value whose matches form a list. With `many`, any missed entry matters. With `pick`, only a missed
 * entry that would have been picked matters.
 */
export function reportUnmatchedValues(
  extraction: Extraction,
  field: ValuePlan,
  area: Scope,
  matches: readonly Element[],
): void {
  const [selector, alternative] = selectorsOf(field);
  if (!selector || alternative || field.parent || field.rule === 'next' || !(field.many || field.pick)) return;
  const order = extraction.order();
  const { entries, siblings } = surroundingsOf(extraction, area, matches);
  const [first, last] = [entries[0], entries.at(-1)!];
  const isList = first && entries.every(({ name, parent }) => name === first.name && parent === first.parent);
  if (!isList || (first === last && first.name !== 'li' && first.name !== 'tr')) return;
  // If every match has different wrappers, the entries are parts of the page's layout and not a list.
  const paths = matches.slice(0, SAMPLE_SIZE).map((match, index) =>
    ancestorsOf(match)
      .filter((each) => each !== entries[index] && order.contains(entries[index]!, each))
      .map(tagAndFirstClassOf)
      .join(),
  );
  if (new Set(paths).size === matches.length && first.name !== 'li' && first.name !== 'tr') return;
  const kinds = new Set(entries.map(tagAndClassesOf));
  const smallest = entries.reduce((size, entry) => Math.min(size, order.sizeOf(entry)), Infinity);
  const wouldCount = (sibling: Element): boolean => {
    // An entry in the usual markup may just lack the value.
    if (kinds.has(tagAndClassesOf(sibling)) && order.sizeOf(sibling) < smallest) return false;
    if (field.pick === 'first') return order.indexOf(sibling) < order.indexOf(first);
    return field.pick !== 'last' || order.indexOf(sibling) > order.indexOf(last);
  };
  // Paragraphs and headings occur among other prose, so only an element with the same tag can be a missed entry.
  const isProse = /^(?:p|h\d)$/.test(first.name);
  const candidates = siblings.filter((sibling) => wouldCount(sibling) && (!isProse || sibling.name === first.name));
  const found = /^h\d$/.test(first.name)
    ? headingLookalikes(
        extraction,
        { entries, siblings: siblings.filter(wouldCount), cousins: [], listNeighbours: [] },
        entries,
      )
    : entryLookalikes(extraction, { entries, siblings: candidates, cousins: [], listNeighbours: [] }).filter(
        ({ signsNeeded }) => signsNeeded <= (isProse ? -1 : 0),
      );
  const missed = withoutFilteredOut(extraction, selector, [{ area, matches, entries, lookalikes: found }]);
  reportMissed(
    extraction,
    field,
    { key: 'select' },
    selector,
    missed.map(({ scope }) => scope),
  );
}

function reportMissed(
  extraction: Extraction,
  field: FieldPlan,
  wording: Pick<DataOf<'unmatched-sibling'>, 'key' | 'isEmpty'>,
  { value: selector, rule }: Rule,
  missed: readonly Scope[],
): void {
  // A wrapper and the entries inside it count once.
  const outer: Scope[] = [];
  for (const scope of missed)
    if (!outer[0] || !extraction.order().contains(outer.at(-1)!.own[0]!, scope.own[0])) outer.push(scope);
  const [first] = outer;
  if (!first) return;
  const { page } = extraction;
  const text = page.lineOf(first.own[0]!) || page.document.source.slice(first.anchor.start, first.anchor.end);
  const data = { ...wording, selector, text, others: outer.length - 1 };
  extraction.report(field, pathIn(first, field.name), fieldProblem('unmatched-sibling', data, first.anchor, rule));
}

/** Returns, for each lookalike, the number of distinctive fields that can be read in it, minus the number that fail. */
function countFieldSigns(
  extraction: Extraction,
  fields: readonly FieldPlan[],
  lookalikes: readonly Scope[],
  read: ReadField,
): number[] {
  const fork = extraction.fork();
  const columns = distinctiveFields(fields).map((field) => read(fork, field, lookalikes));
  return lookalikes.map((_, index) => {
    const found = columns.filter((traces) => traces[index]!.state === 'ok').length;
    const failed = columns.filter((traces) => traces[index]!.message !== undefined).length;
    return Math.min(Math.max(found - failed, 0), MAX_FIELD_SIGNS);
  });
}

/**
 * Returns the distinctive fields, which cannot be read in just any element. Each must be readable alone, so a computed
 * field is replaced by its parts.
 */
export function distinctiveFields(fields: readonly FieldPlan[]): FieldPlan[] {
  const isDistinctive = (field: FieldPlan): boolean =>
    field.kind === 'value' &&
    !field.preceding &&
    !computeOf(field) &&
    siblingNamesReadBy(field).length === 0 &&
    field.source.kind !== 'constant' &&
    (selectorsOf(field).length > 0 ||
      attributesReadBy(field).length > 0 ||
      field.labels.length > 0 ||
      field.columns.length > 0 ||
      field.type.name !== 'text' ||
      field.steps[0]?.kind === 'pattern');
  // Two fields that read the same element count as one sign.
  const distinct = new Map(
    fields
      .flatMap((field) => (field.kind === 'value' && computeOf(field) ? partsOf(field) : field))
      .filter(isDistinctive)
      .map((field) => [(field.kind === 'value' && selectorsOf(field)[0]?.value) || field.rule, field]),
  );
  return [...distinct.values()];
}

/** Returns the lookalikes that the selector's filters do not exclude on purpose. */
function withoutFilteredOut(
  extraction: Extraction,
  selector: Rule,
  searchResults: readonly SearchWithLookalikes[],
): (Lookalike & { scope: Scope })[] {
  const relevant = searchResults.filter(({ lookalikes }) => lookalikes.length > 0);
  const all = relevant.flatMap(({ lookalikes, area }) =>
    lookalikes.map((lookalike) => ({ ...lookalike, scope: elementScope(lookalike.element, area.path) })),
  );
  const { markup, filters } = all[0] ? splitFilters(selector.value) : { filters: [] };
  if (markup === undefined) return all;

  // An element with the expected markup is unmatched only because of a filter. The depth must equal a match's depth,
  // because an entry may contain such markup by chance.
  const depthOf = (element: Element): number => ancestorsOf(element).length;
  const depths = new Set(relevant.flatMap(({ matches }) => matches.slice(0, SAMPLE_SIZE).map(depthOf)));
  const inMarkup = new Set(
    selectIn(
      extraction,
      relevant.map(({ area }) => area),
      { ...selector, value: markup },
    ).flat(),
  );
  const isFilteredOut = (element: Element): boolean =>
    extraction
      .order()
      .subtreeOf(element)
      .some((inner) => inMarkup.has(inner) && depths.has(depthOf(inner)));
  const inNewMarkup: typeof all = [];
  let excluded: Element | undefined;
  for (const lookalike of all) {
    if (excluded && extraction.order().contains(excluded, lookalike.element)) continue;
    if (isFilteredOut(lookalike.element)) excluded = lookalike.element;
    else inNewMarkup.push(lookalike);
  }

  const entries = relevant.flatMap((each) => each.entries).slice(0, SAMPLE_SIZE);
  const elements = [...entries, ...inNewMarkup.map(({ element }) => element)];
  const tests = filters.map((alternative) =>
    alternative.flatMap((filter) => {
      const passes = filterTest(extraction, filter, selector.rule, elements);
      // A filter that the entries themselves do not pass applies to something else, such as the list's element.
      return (filter.isOnSubject && filter.looksInside) || entries.every(passes) ? passes : [];
    }),
  );
  return inNewMarkup.filter(({ element }) =>
    tests.some((alternative) => alternative.every((passes) => passes(element))),
  );
}

/** Returns a function that tests whether an element passes the filter. The element must be one of `elements`. */
function filterTest(
  { page, order }: Extraction,
  { tokens, looksInside, attribute }: Filter,
  rule: string,
  elements: readonly Element[],
): (element: Element) => boolean {
  const testedElementsOf = (element: Element): Element[] => (looksInside ? order().subtreeOf(element) : [element]);
  const matches = new Set(selectByTokens(page.document, [tokens], rule, { among: elements.flatMap(testedElementsOf) }));
  return (element) =>
    testedElementsOf(element).some((inner) => matches.has(inner)) ||
    (attribute !== undefined && testedElementsOf(element).every((inner) => inner.attribute(attribute) === undefined));
}
