// Drafts fields that might produce the example values: where each value is read, and how it is converted.
import { sumOf, take } from '../../core/collections';
import { cellsUnder } from '../../core/fields/table-model';
import { HEADINGS } from '../../core/parse/element-names';
import { ancestorsOf, childrenOf, type Element, parentOf } from '../../core/parse/tree';
import { containsRange } from '../../core/range';
import { positionOf } from '../../core/select/adapter';
import { cellDrafts, headedCellOf } from './cells';
import { combineDrafts, conversionsFor, type FieldDraft } from './conversions';
import { dataDrafts, isUnwantedRevision } from './data-fields';
import { tagSelectorOf } from './element-selectors';
import {
  type ExampleCase,
  endsWithMore,
  type Example,
  isValueExample,
  itemsOfExample,
  ElementExample,
  typeOfExample,
} from './examples';
import { isNamedByContext, labelDrafts, phraseDrafts, sharesStemWith } from './labels';
import { groupOf } from './likeness';
import { fullNameOf, namesOf, stemsOf } from './markup-names';
import { alignmentsOf, occurrencesOf, type SoughtValue, type ValueOccurrence } from './occurrences';
import { type FieldPlace, lettersOf, type PageIndex } from './page-index';
import { isInSentence } from './patterns';
import { selectorsFor } from './selector';
import { type SelectorDraft, usesToken } from './selector-draft';
import { listStartingWith, similarItemsOf } from './similar';
import { columnContaining } from './tables';
import { THRESHOLDS, WEIGHTS } from './weights';

const MAX_ALIGNMENTS = 8;
const MAX_SELECTORS = 3;
const SECONDS = { minute: 60, hour: 3600 };
/** Attributes whose purpose is to contain a value. */
const VALUE_ATTRIBUTE = /^(?:href|src|datetime|content|value)$/;
const CONTAINER = /^(?:main|header|footer|section|article|aside|nav|ul|ol|table|tbody)$/;

function soughtValuesIn(cases: readonly ExampleCase[]): SoughtValue[] {
  return cases.flatMap((each) =>
    itemsOfExample(each.example)
      .filter(isValueExample)
      .map((example) => ({ ...each, example })),
  );
}

/** Returns drafts for a single value or a list of values. The caller must verify the drafts. */
export function valueDrafts(cases: readonly ExampleCase[], place: FieldPlace): FieldDraft[] {
  const values = soughtValuesIn(cases);
  if (!values[0]) return [];
  const isMany = cases.some(({ example }) => Array.isArray(example));
  const drafts = draftsFor(cases, values, place, isMany);
  if (isMany) return drafts.map(({ field, cost }) => ({ field: { ...field, pick: undefined, many: true }, cost }));
  const all = [...drafts, ...durationDrafts(cases, values, place)];
  return all[0] ? all : precedingDrafts(values, place.name);
}

function draftsFor(
  cases: readonly ExampleCase[],
  values: readonly SoughtValue[],
  place: FieldPlace,
  isMany: boolean,
): FieldDraft[] {
  const [first] = values as [SoughtValue];
  const inData = dataDrafts(values, isMany, place.name);
  if (first.scope.json) return inData;
  const isNamed = ({ index }: SoughtValue, occurrence: ValueOccurrence): boolean =>
    isNamedByContext(index, occurrence, place.name);
  const isNumberOrDate = !isMany && !first.scope.roots && /number|money|date/.test(typeOfExample(first.example));
  return [
    ...[...alignmentsOf(values, MAX_ALIGNMENTS, isNamed)].flatMap((occurrences) =>
      markupDrafts(cases, values, occurrences, place, isMany),
    ),
    ...(isNumberOrDate ? phraseDrafts(first, place.name) : []),
    ...inData,
  ];
}

/** Drafts fields for examples that are a duration in minutes or hours. The `duration` type returns seconds. */
function durationDrafts(
  cases: readonly ExampleCase[],
  values: readonly SoughtValue[],
  place: FieldPlace,
): FieldDraft[] {
  if (!values.every(({ example }) => typeof example === 'number' && example >= 0)) return [];
  return [SECONDS.minute, SECONDS.hour].flatMap((unit) => {
    const inSeconds = values.map((value) => ({ ...value, example: Math.round((value.example as number) * unit) }));
    return draftsFor(cases, inSeconds, place, false)
      .filter(({ field }) => field.type === 'duration')
      .map(({ field, cost, origin }) => ({
        field: { compute: `seconds / ${unit}`, parts: { seconds: field }, type: 'number' as const },
        cost: cost + WEIGHTS.duration,
        origin,
      }));
  });
}

function markupDrafts(
  cases: readonly ExampleCase[],
  values: readonly SoughtValue[],
  occurrences: readonly ValueOccurrence[],
  place: FieldPlace,
  isMany: boolean,
): FieldDraft[] {
  const found = occurrences.map((occurrence, at) => ({ ...values[at]!, ...occurrence }));
  const first = found[0]!;
  const { index, scope, attr, element, text, span } = first;
  const targets = [...new Set(occurrences.map((occurrence) => occurrence.element))];
  const isShared = found.some(
    (each, at) => each.element === found[at - 1]?.element && each.scope === found[at - 1]!.scope,
  );
  const conversions = conversionsFor(found, isShared);
  const sources = conversions[0]
    ? [...columnSources(values, occurrences), ...selectorSources(cases, targets, attr, place)]
    : [];
  const isNamed = isNamedByContext(index, first, place.name);
  // Skip the bonus for a matching name in records, where the many examples are enough evidence, and for a selector that
  // already got it for using the label's words.
  const weightedSources = sources.map(({ field, cost }) => ({
    field: { ...field, attr },
    cost: cost + (isNamed && !scope.roots && !usesToken(String(field.select), 'words') ? WEIGHTS.namedByContext : 0),
  }));
  const start = index.extentOf(element).start + lettersOf(text.slice(0, span?.start ?? 0)).length;
  const holder =
    span && !attr && start < index.letters.length ? index.elementAtLetters({ start, end: start + 1 }) : element;
  const cell = scope.roots || isMany || attr ? undefined : headedCellOf(index, holder ?? element);
  const drafts = [
    ...combineDrafts(weightedSources, conversions),
    ...combineDrafts(labelDrafts(found, place, isMany), [{ field: {}, cost: cell ? WEIGHTS.labelInTable : 0 }]),
    ...(cell ? cellDrafts(cell, first, place.name) : []),
  ];
  const coincidenceCost = coincidenceCostOf(cases, first, place.name);
  const markup = [element, parentOf(element) ?? element].flatMap((each) => [
    each.name,
    fullNameOf(each),
    ...namesOf(each),
  ]);
  const names = [...markup, cell?.header].join(' ').toLowerCase();
  const origin = {
    key: attr ? `${element.start} ${attr}` : String(start),
    isNamed: isNamed || stemsOf(place.name).some((stem) => names.includes(stem)),
  };
  return drafts.map(({ field, cost }) => ({ field, cost: cost + coincidenceCost, origin }));
}

/** Adds up the penalties for signs that the occurrence contains the value only by coincidence, or only for now. */
function coincidenceCostOf(cases: readonly ExampleCase[], found: SoughtValue & ValueOccurrence, name: string): number {
  const { index, scope, example, element, attr, span } = found;
  const hasWholeChild = !attr && childrenOf(element).some((child) => index.sizeOf(child) === index.sizeOf(element));
  const isSoleItem = cases.every((each) => Array.isArray(each.example) && itemsOfExample(each.example).length < 2);
  const property = element.attribute('itemprop') ?? element.attribute('property') ?? element.attribute('name');
  const signs: Partial<Record<keyof typeof WEIGHTS, unknown>> = {
    title: isTitleCopy(found, property, name),
    meta: element.name === 'meta' && !element.attribute('itemprop'),
    hiddenInput: element.name === 'input' && element.attribute('type') === 'hidden',
    otherAttribute: attr && (!VALUE_ATTRIBUTE.test(attr) || span || (attr === 'content' && !property)),
    inSentence: isInSentence(found),
    container: !attr && CONTAINER.test(element.name),
    box: hasWholeChild && !scope.roots && /number|money/.test(typeOfExample(example)),
    aroundSoleItem: hasWholeChild && isSoleItem,
    beforeCents: !attr && isBeforeCents(found, element),
    revised: isUnwantedRevision(property, name),
  };
  return sumOf(Object.entries(signs), ([sign, isPresent]) => (isPresent ? WEIGHTS[sign as keyof typeof WEIGHTS] : 0));
}

/**
 * True for the page's `title`, for a title `meta` unless the field is named like a title, and for a part of the `h1`.
 */
function isTitleCopy({ element, attr, span }: ValueOccurrence, property: string | undefined, name: string): boolean {
  if (element.isXml) return false;
  if (element.name === 'meta') return sharesStemWith(property ?? '', 'title') && !sharesStemWith(name, 'title');
  return element.name === 'title' || (element.name === 'h1' && !attr && span !== undefined);
}

function isBeforeCents({ index, example }: SoughtValue, element: Element): boolean {
  const [next] =
    typeof example === 'string' ? [] : index.textNodesBeside(element, 1, 2).filter(({ start, end }) => end > start);
  const holder = parentOf(element);
  return Boolean(
    next &&
    holder &&
    index.orderIndexOf(next.node) < index.page.document.orderOf(holder).end &&
    /^[.,]?00$/.test(next.node.value.trim()),
  );
}

function selectorSources(
  cases: readonly ExampleCase[],
  targets: readonly Element[],
  attr: string | undefined,
  { name, maxCost }: FieldPlace,
): FieldDraft[] {
  const known = cases.filter(({ example }) => example !== undefined);
  const [{ scope: first }] = known as [ExampleCase];
  const own = new Set(known.flatMap(({ scope }) => scope.own.slice(0, 1)));
  const isMany = known.some(({ example }) => Array.isArray(example));
  if (first.roots?.length === 1 && targets.every((target) => own.has(target)))
    return [{ field: {}, cost: isMany ? WEIGHTS.wholeRecordAsList : WEIGHTS.wholeRecord }];
  const indexByRoot = new Map(known.map(({ index }) => [index.page.document.elements[0]!, index]));
  const pageOf = (element: Element): PageIndex => indexByRoot.get(ancestorsOf(element).at(-1) ?? element)!;
  const isBlank = (element: Element): boolean =>
    attr ? !element.attribute(attr)?.trim() : pageOf(element).sizeOf(element) === 0;
  const keyOf = (element: Element): string =>
    attr ? (element.attribute(attr) ?? '') : pageOf(element).lettersIn(element);
  const texts = new Set(isMany ? [] : targets.map(keyOf));
  // If the examples end with "...", the remaining values are in the elements that are similar to the examples.
  const rest = new Set(
    known.some(({ example }) => endsWithMore(example)) ? similarItemsOf(pageOf(targets[0]!), targets[0]!) : [],
  );
  const scopes = first.roots && known.flatMap(({ scope }) => scope.roots ?? []);
  const pages = [...indexByRoot.values()].map(({ page }) => page.document);
  const word = wordOf(known.flatMap(({ example }) => itemsOfExample(example)));
  const search = (
    wanted: readonly Element[],
    isHarmless: (element: Element) => boolean,
    extraCost = 0,
  ): FieldDraft[] => {
    const tolerates = (element: Element): boolean => isHarmless(element) || isBlank(element);
    const selectors = take(selectorsFor(pages, wanted, { scopes, name, maxCost, word, tolerates }), MAX_SELECTORS);
    // A selector can match the record's own element, and `:first-of-type` would match the first record. `:scope`
    // prevents that.
    const mayMatchRecord = (draft: SelectorDraft): boolean =>
      scopes?.[0]?.name === wanted[0]!.name && usesToken(draft, 'position') && !usesToken(draft, 'combinator', 'scope');
    return selectors.map((draft) => ({
      field: { select: mayMatchRecord(draft) ? `:scope ${draft.text}` : draft.text },
      cost: draft.cost + extraCost,
    }));
  };
  if (rest.size > 0) {
    const all = [...new Set([...targets, ...[...rest].filter((each) => !scopes && !isBlank(each))])];
    const isOneList = known.length === 1 && known[0]!.startsList && !scopes;
    const list = isOneList ? listStartingWith(known[0]!.index, targets, [...rest]) : [...rest];
    const hasEarlierList = list.length < rest.size;
    const extraCost = hasEarlierList ? WEIGHTS.earlierList : 0;
    return [
      ...(hasEarlierList ? search(list, () => false) : []),
      ...search(all, (each) => rest.has(each), extraCost),
      ...search(
        targets,
        (each) => groupOf(pageOf(each), each).includes(targets[0]!),
        WEIGHTS.examplesAlone + extraCost,
      ),
    ];
  }
  const exact = search(targets, (each) => texts.has(keyOf(each)));
  if (scopes && !isMany) exact.push(...withOtherHeadings(exact, cases));
  // The markup inside the example cells may be incidental, so also try the column's position.
  if (scopes && known.length < cases.length && targets.every((target) => target.name === 'td'))
    exact.push({
      field: { select: `td:nth-of-type(${positionOf(targets[0]!).ofType + 1})` },
      cost: WEIGHTS.cellPosition,
    });
  if (isMany || (exact[0] && exact[0].cost < THRESHOLDS.goodCost)) return exact;
  const shareScope = (a: Element, b: Element): boolean =>
    known.some(({ scope, index }) =>
      [a, b].every(
        (each) => index === pageOf(each) && containsRange(index.orderRangeOf(scope), index.page.document.orderOf(each)),
      ),
    );
  const followsTarget = (element: Element): boolean => {
    const target = targets.length === 1 ? targets[0] : targets.find((each) => shareScope(each, element));
    return target !== undefined && pageOf(element)!.orderIndexOf(element) > pageOf(target)!.orderIndexOf(target);
  };
  const [loose] = search(targets, followsTarget, WEIGHTS.pick);
  return loose ? [...exact, { ...loose, field: { ...loose.field, pick: 'first' } }] : exact;
}

/** Widens a selector such as `h2` to `h2, h3`, if the records that lack an `h2` have an `h3` as their only heading. */
function withOtherHeadings(drafts: readonly FieldDraft[], cases: readonly ExampleCase[]): FieldDraft[] {
  return drafts.flatMap(({ field: { select }, cost }) => {
    if (typeof select !== 'string' || !HEADINGS.has(select)) return [];
    const levels = cases.flatMap(({ index, scope, example }) => {
      const inside =
        example === undefined ? scope.roots!.flatMap((root) => index.extraction.order().subtreeOf(root)) : [];
      const headings = inside.filter(({ name }) => HEADINGS.has(name));
      return headings.length === 1 ? headings[0]!.name : [];
    });
    const names = [...new Set([select, ...levels])];
    return names.length > 1 ? { field: { select: names.join(', ') }, cost } : [];
  });
}

function wordOf([first]: readonly Example[]): string | undefined {
  return first instanceof ElementExample ? first.word : undefined;
}

function columnSources(values: readonly SoughtValue[], occurrences: readonly ValueOccurrence[]): FieldDraft[] {
  const { row } = values[0]!.scope;
  const [{ element, attr }] = occurrences as [ValueOccurrence];
  const column = row && columnContaining(row, element);
  if (!column) return [];
  const cells = values.flatMap(({ scope }) =>
    cellsUnder(
      scope.row!,
      scope.row!.table.columns.filter(({ header }) => header === column.header),
    ),
  );
  const whole = { field: { column: column.header }, cost: WEIGHTS.column };
  if (element === cells[0] && !attr) return [whole];
  const targets = occurrences.map((occurrence) => occurrence.element);
  const tolerates = (each: Element): boolean => attr !== undefined && !each.attribute(attr);
  const [inner] = selectorsFor(values[0]!.index.page.document, targets, {
    scopes: cells,
    tolerates,
    word: wordOf(values.map(({ example }) => example)),
  });
  const bare = { text: tagSelectorOf(element), cost: WEIGHTS.tagInCell };
  const inCell = [bare, ...(inner ? [inner] : [])].map(({ text, cost }) => ({
    field: { select: text },
    cost: cost * WEIGHTS.shareInCell,
  }));
  const picks: FieldDraft[] = [
    { field: {}, cost: 0 },
    { field: { pick: 'first' }, cost: WEIGHTS.pick },
  ];
  return combineDrafts(combineDrafts([whole], inCell), picks);
}

/** Drafts fields for a value that comes before its record, such as a heading above several records. */
function precedingDrafts(values: readonly SoughtValue[], name: string): FieldDraft[] {
  if (!values[0]!.scope.roots) return [];
  const { index, scope, example } = values[0]!;
  const before = { ...scope, range: { start: 0, end: scope.range.start }, roots: [] };
  const sought = { index, scope: before, example };
  // The nearest occurrence is the likeliest heading. A distant one, such as the page's own date, may agree by chance.
  const nearest = [...occurrencesOf(sought, 'whole'), ...occurrencesOf(sought, 'parts')]
    .toSorted((a, b) => index.orderIndexOf(b.element) - index.orderIndexOf(a.element))
    .slice(0, MAX_ALIGNMENTS);
  return nearest.flatMap((occurrence) => {
    const { element, attr } = occurrence;
    const isDistant = !index.extraction.order().contains(element, nearest[0]!.element);
    const [selector] = selectorsFor(index.page.document, groupOf(index, element), {
      name,
      tolerates: (other) =>
        index.orderIndexOf(other) < index.orderIndexOf(element) ||
        index.orderIndexOf(other) > index.orderRangeOf(values.at(-1)!.scope).end,
    });
    const place = selector
      ? [
          {
            field: { preceding: selector.text, attr },
            cost: selector.cost + WEIGHTS.preceding + (isDistant ? WEIGHTS.distant : 0),
          },
        ]
      : [];
    return combineDrafts(place, conversionsFor([{ index, example, ...occurrence }]));
  });
}
