// The definitions that might give some example values: where each is read, and how it is converted.
import { cellsUnder } from '../../core/fields/table-model';
import { ancestorsOf, childrenOf, type Element, parentOf } from '../../core/parse/tree';
import { holds } from '../../core/range';
import { concealerOf } from '../../core/text/concealed';
import { normalizeLine } from '../../core/whitespace';
import { take } from '../collections';
import { lineageOf } from '../elements';
import { conversionsFor, dataGives, type FieldDraft, typingsFor } from './conversions';
import { dataPathsIn } from './data';
import { tagSelectorOf } from './element-selectors';
import { type Case, endsWithMore, type Example, isValueExample, itemsOfExample, PointedValue } from './examples';
import { stemsOf } from './markup-names';
import { alignmentsOf, type SoughtValue, type ValueOccurrence } from './occurrences';
import { type FieldPlace, lettersOf, type PageIndex } from './page-index';
import { selectorsFor } from './selector';
import { groupOf, similarTo } from './similar';
import { columnHolding } from './tables';

const MAX_ALIGNMENTS = 8;
const MAX_SELECTORS = 3;
const MAX_LABEL = 40;
/** A selector that costs less needs no rival that picks the first of several matches. */
const GOOD_COST = 8;
const COSTS = {
  column: 2,
  label: 4,
  preceding: 3,
  pick: 5,
  otherAttribute: 3,
  margin: 2,
  meta: 3,
  container: 4,
  hidden: 1.5,
  aptLabel: 2,
  beforeCents: 6,
  wrapper: 6,
  revised: 3,
  examplesAlone: 2,
};
/** Attributes that are there to hold a value. */
const VALUE_ATTRIBUTE = /^(?:href|src|datetime|content|value)$/;
/** That one of these holds nothing but the value is luck. */
const CONTAINER = /^(?:main|header|footer|section|article|aside|nav|ul|ol|table|tbody)$/;
const REVISED = /modif|updat|revis/i;
const MARGIN = /^(?:nav|aside|footer|title|button|option)$/;

function soughtValuesIn(cases: readonly Case[]): SoughtValue[] {
  return cases.flatMap((each) =>
    itemsOfExample(each.example)
      .filter(isValueExample)
      .map((example) => ({ ...each, example })),
  );
}

/** None has been tried yet. */
export function valueDrafts(cases: readonly Case[], place: FieldPlace): FieldDraft[] {
  const values = soughtValuesIn(cases);
  if (!values[0]) return [];
  const isMany = cases.some(({ example }) => Array.isArray(example));
  const inMarkup = values[0].scope.json ? [] : [...alignmentsOf(values, MAX_ALIGNMENTS)];
  const drafts = [
    ...inMarkup.flatMap((occurrences) => markupDrafts(cases, values, occurrences, place)),
    ...dataDrafts(values, isMany, place.name),
  ];
  const all = drafts.length === 0 && !isMany ? precedingDrafts(values, place.name) : drafts;
  return all.map(({ field, cost }) => ({ field: isMany ? { ...field, pick: undefined, many: true } : field, cost }));
}

function combined(first: readonly FieldDraft[], second: readonly FieldDraft[]): FieldDraft[] {
  return first.flatMap((a) =>
    second.map((b) => ({
      field: { ...a.field, ...b.field, pick: a.field.pick ?? b.field.pick },
      cost: a.cost + b.cost,
    })),
  );
}

function markupDrafts(
  cases: readonly Case[],
  values: readonly SoughtValue[],
  occurrences: readonly ValueOccurrence[],
  place: FieldPlace,
): FieldDraft[] {
  const [{ attr, element }] = occurrences as [ValueOccurrence];
  const found = occurrences.map((occurrence, at) => ({ ...values[at]!, ...occurrence }));
  const targets = [...new Set(occurrences.map((occurrence) => occurrence.element))];
  const isShared = occurrences.some(
    (occurrence, at) =>
      occurrence.element === occurrences[at - 1]?.element && values[at]!.scope === values[at - 1]!.scope,
  );
  const conversions = conversionsFor(found, isShared);
  const lineage = lineageOf(element);
  const cost =
    (attr && (!VALUE_ATTRIBUTE.test(attr) || occurrences[0]!.span) ? COSTS.otherAttribute : 0) +
    (!values[0]!.scope.roots && lineage.some((outer) => MARGIN.test(outer.name)) ? COSTS.margin : 0) +
    // What a page says of itself for others tends to get additions, such as the site's name.
    (element.name === 'meta' && !element.attribute('itemprop') ? COSTS.meta : 0) +
    (CONTAINER.test(element.name) && !attr ? COSTS.container : 0) +
    (!attr && isBeforeCents(values[0]!, element) ? COSTS.beforeCents : 0) +
    (!attr && isAroundSoleItem(cases, values, element) ? COSTS.wrapper : 0) +
    revisionCost(
      element.attribute('itemprop') ?? element.attribute('property') ?? element.attribute('name'),
      place.name,
    ) +
    (lineage.some((outer) => concealerOf(outer)) ? COSTS.hidden : 0);
  const places = conversions[0]
    ? [...columnPlaces(values, occurrences), ...selectorPlaces(cases, targets, attr, place)]
    : [];
  const drafts = combined(combined(places, [{ field: { attr }, cost }]), conversions);
  const label = labelDraft(values, occurrences, place.name);
  if (!label) return drafts;
  const inner = { field: attr ? { select: tagSelectorOf(element), attr } : {}, cost };
  // The label's own words are no part of what it names.
  const named = found.map(({ text, span, ...rest }) => ({
    ...rest,
    text: span ? text.slice(span.start, span.end) : text,
  }));
  return [...drafts, ...combined(combined([label], [inner]), [...conversionsFor(named), ...conversions])];
}

/** The 19 of $19.00 is the price only today. */
function isBeforeCents({ index, example }: SoughtValue, element: Element): boolean {
  const [next] =
    typeof example === 'string' ? [] : index.textNodesBeside(element, 1, 2).filter(({ start, end }) => end > start);
  const holder = parentOf(element);
  return Boolean(
    next &&
    holder &&
    index.placeOf(next.node) < index.page.document.orderOf(holder).end &&
    /^[.,]?00$/.test(next.node.value.trim()),
  );
}

/** What holds a list's one item today holds all of them tomorrow. */
function isAroundSoleItem(cases: readonly Case[], values: readonly SoughtValue[], element: Element): boolean {
  const isSole = cases.every(({ example }) => Array.isArray(example) && itemsOfExample(example).length < 2);
  return (
    isSole && childrenOf(element).some((child) => values[0]!.index.sizeOf(child) === values[0]!.index.sizeOf(element))
  );
}

/** The day of the last change is that of publication, until there is one. */
function revisionCost(property: string | undefined, name: string): number {
  return REVISED.test(property ?? '') && !REVISED.test(name) ? COSTS.revised : 0;
}

function selectorPlaces(
  cases: readonly Case[],
  targets: readonly Element[],
  attr: string | undefined,
  { name, maxCost }: FieldPlace,
): FieldDraft[] {
  const known = cases.filter(({ example }) => example !== undefined);
  const [{ scope: first }] = known as [Case];
  const own = new Set(known.flatMap(({ scope }) => scope.own.slice(0, 1)));
  const isMany = known.some(({ example }) => Array.isArray(example));
  if (first.roots?.length === 1 && targets.every((target) => own.has(target)))
    return [{ field: {}, cost: isMany ? 2 * COSTS.wrapper : 1 }];
  const indexByRoot = new Map(known.map(({ index }) => [index.page.document.elements[0]!, index]));
  const pageOf = (element: Element): PageIndex => indexByRoot.get(ancestorsOf(element).at(-1) ?? element)!;
  const isBlank = (element: Element): boolean =>
    attr ? !element.attribute(attr)?.trim() : pageOf(element).sizeOf(element) === 0;
  const keyOf = (element: Element): string =>
    attr ? (element.attribute(attr) ?? '') : pageOf(element).lettersIn(element);
  const texts = new Set(isMany ? [] : targets.map(keyOf));
  // Of a list that goes on, the rest are the elements like these.
  const rest = new Set(
    known.some(({ example }) => endsWithMore(example)) ? similarTo(pageOf(targets[0]!), targets[0]!) : [],
  );
  const scopes = first.roots && known.flatMap(({ scope }) => scope.roots ?? []);
  const pages = [...indexByRoot.values()].map(({ page }) => page.document);
  const word = wordOf(known.flatMap(({ example }) => itemsOfExample(example)));
  const search = (wanted: readonly Element[], isHarmless: (element: Element) => boolean, more = 0): FieldDraft[] => {
    const tolerates = (element: Element): boolean => isHarmless(element) || isBlank(element);
    const selectors = take(selectorsFor(pages, wanted, { scopes, name, maxCost, word, tolerates }), MAX_SELECTORS);
    return selectors.map(({ text, cost }) => ({ field: { select: text }, cost: cost + more }));
  };
  if (rest.size > 0) {
    const all = [...new Set([...targets, ...[...rest].filter((each) => !scopes && !isBlank(each))])];
    return [
      ...search(all, (each) => rest.has(each)),
      ...search(targets, (each) => groupOf(pageOf(each), each).includes(targets[0]!), COSTS.examplesAlone),
    ];
  }
  const exact = search(targets, (each) => texts.has(keyOf(each)));
  if (isMany || (exact[0] && exact[0].cost < GOOD_COST)) return exact;
  const shareScope = (a: Element, b: Element): boolean =>
    known.some(({ scope, index }) =>
      [a, b].every((each) => index === pageOf(each) && holds(index.placesOf(scope), index.page.document.orderOf(each))),
    );
  const followsTarget = (element: Element): boolean => {
    const target = targets.length === 1 ? targets[0] : targets.find((each) => shareScope(each, element));
    return target !== undefined && pageOf(element)!.placeOf(element) > pageOf(target)!.placeOf(target);
  };
  const [loose] = search(targets, followsTarget, COSTS.pick);
  return loose ? [...exact, { ...loose, field: { ...loose.field, pick: 'first' } }] : exact;
}

function wordOf([first]: readonly Example[]): string | undefined {
  return first instanceof PointedValue ? first.word : undefined;
}

function columnPlaces(values: readonly SoughtValue[], occurrences: readonly ValueOccurrence[]): FieldDraft[] {
  const { row } = values[0]!.scope;
  const [{ element, attr }] = occurrences as [ValueOccurrence];
  const column = row && columnHolding(row, element);
  if (!column) return [];
  const cells = values.flatMap(({ scope }) =>
    cellsUnder(
      scope.row!,
      scope.row!.table.columns.filter(({ header }) => header === column.header),
    ),
  );
  const whole = { field: { column: column.header }, cost: COSTS.column };
  if (element === cells[0] && !attr) return [whole];
  const targets = occurrences.map((occurrence) => occurrence.element);
  const tolerates = (each: Element): boolean => attr !== undefined && !each.attribute(attr);
  const [inner] = selectorsFor(values[0]!.index.page.document, targets, {
    scopes: cells,
    tolerates,
    word: wordOf(values.map(({ example }) => example)),
  });
  const bare = { text: tagSelectorOf(element), cost: 4 };
  return [bare, ...(inner ? [inner] : [])].flatMap(({ text, cost }) => [
    { field: { ...whole.field, select: text }, cost: COSTS.column + cost / 2 },
    { field: { ...whole.field, select: text, pick: 'first' as const }, cost: COSTS.column + cost / 2 + COSTS.pick },
  ]);
}

/** The words that stand before each value, if they are the same for all and are written as a label. */
function labelDraft(
  values: readonly SoughtValue[],
  occurrences: readonly ValueOccurrence[],
  name: string,
): FieldDraft | undefined {
  const labels = occurrences
    .slice(0, 20)
    .flatMap((occurrence, at) =>
      values[at]!.scope === values[at - 1]?.scope ? [] : labelBefore(values[at]!.index, occurrence),
    );
  const [first] = labels;
  if (!first || labels.some(({ text }) => lettersOf(text) !== lettersOf(first.text))) return undefined;
  const label = first.text.replace(/\s*[:：]$/, '');
  const isApt = stemsOf(label).some((stem) => stemsOf(name).includes(stem));
  if (
    !/\p{L}/u.test(label) ||
    /\d/.test(label) ||
    label.length > MAX_LABEL ||
    !(first.isMarked || isApt || labels.length > 2)
  )
    return undefined;
  return { field: { label }, cost: COSTS.label - (isApt ? COSTS.aptLabel : 0) };
}

/** `isMarked` says that a colon or its element shows it to be a label. */
export function labelBefore(
  index: PageIndex,
  { element, text, span, attr }: ValueOccurrence,
): { text: string; isMarked: boolean } {
  const inText = span && !attr ? /[^\n\t]*$/.exec(text.slice(0, span.start))![0].trim() : '';
  if (/\p{L}/u.test(inText)) return { text: inText, isMarked: /[:：]$/.test(inText) };
  const textNode = index.textNodesBeside(element, -1, 2).find(({ start, end }) => end > start);
  if (!textNode) return { text: '', isMarked: false };
  const holder = parentOf(textNode.node)!;
  const holders = index.sizeOf(holder) === textNode.end - textNode.start ? index.wrappersOf(holder) : [];
  const words = holders[0] ? index.textOf(holders.at(-1)!) : normalizeLine(textNode.node.value);
  const isCell = holders.some(
    (each) =>
      each.name === 'td' &&
      index.textNodesBeside(each, -1, 1).every(({ node }) => index.placeOf(node) < index.placeOf(parentOf(each)!)),
  );
  return {
    text: words,
    isMarked: /[:：]$/.test(words) || isCell || holders.some((each) => /^(?:dt|th|label)$/.test(each.name)),
  };
}

function dataDrafts(values: readonly SoughtValue[], isMany: boolean, name: string): FieldDraft[] {
  const [first] = values as [SoughtValue];
  const example = first.example instanceof PointedValue ? undefined : first.example;
  if (example === undefined) return [];
  const typings = typingsFor(example, first.index.page);
  const isAmount = typeof example === 'object';
  const gives = (text: string): boolean =>
    isAmount ? Number(text) === example.amount : dataGives(text, example, typings, first.index);
  return dataPathsIn(first.index, first.scope).flatMap(({ field, cost: own, texts }) => {
    const cost = own + revisionCost(String(field.ld ?? field.json), name);
    const text = texts.slice(0, isMany ? 200 : 1).find(gives);
    if (text === undefined) return [];
    // JSON-LD states the currency beside the amount, and a number in JSON has no language.
    const conversions = isAmount
      ? typings.filter(({ locale }) => !locale).map((keys, at) => ({ field: keys, cost: at }))
      : conversionsFor([{ ...first, text }]);
    const picks =
      !isMany && new Set(texts).size > 1
        ? { field: { ...field, pick: 'first' as const }, cost: cost + COSTS.pick }
        : { field, cost };
    return combined(
      [picks],
      conversions.map((draft) =>
        /^-?\d+(?:\.\d+)?$/.test(text) ? { ...draft, field: { ...draft.field, locale: undefined } } : draft,
      ),
    );
  });
}

/** For a value that lies before its record, as the heading of several does. */
function precedingDrafts(values: readonly SoughtValue[], name: string): FieldDraft[] {
  if (!values[0]!.scope.roots) return [];
  const { index, scope, example } = values[0]!;
  const before = { ...scope, range: { start: 0, end: scope.range.start }, roots: [] };
  return [...alignmentsOf([{ index, scope: before, example }], MAX_ALIGNMENTS)].slice(-3).flatMap(([occurrence]) => {
    const { element, attr } = occurrence!;
    const [selector] = selectorsFor(index.page.document, groupOf(index, element), {
      name,
      tolerates: (other) =>
        index.placeOf(other) < index.placeOf(element) ||
        index.placeOf(other) > index.placesOf(values.at(-1)!.scope).end,
    });
    const place = selector
      ? [{ field: { preceding: selector.text, attr }, cost: selector.cost + COSTS.preceding }]
      : [];
    return combined(place, conversionsFor([{ index, example, ...occurrence! }]));
  });
}
