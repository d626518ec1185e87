// Turns clicks into values: finds the elements that each pick matches, and groups the matches into the records of a
// list.
import { type ListPlan, selectorsOf } from '../../core/contract/plan';
import { recordsIn } from '../../core/fields/list';
import type { Scope } from '../../core/fields/scope';
import { isTable, tableModelOf } from '../../core/fields/table-model';
import { ancestorsOf, descendantsOf, type Element, parentOf } from '../../core/parse/tree';
import { countWhile, containsRange } from '../../core/range';
import type { PageText } from '../../core/text/page-text';
import { UserError } from '../../core/errors';
import { enclosingList } from '../edits/new-field';
import type { TrialContext } from '../edits/trial';
import { lineageOf, valueAttribute } from '../elements';
import { columnName, unusedName, typeHintOf, listName, nameFromText, valueName } from '../infer/field-names';
import { LIST_WEIGHTS as WEIGHTS } from '../infer/list-weights';
import { ownNameOf, signatureOf } from '../infer/markup-names';
import type { PageIndex } from '../infer/page-index';
import { SAMPLE_SIZE } from '../infer/parts';
import { isSubheading } from '../infer/similar';
import { inferTypeKeys } from '../infer/value-type';
import { indexOfPage } from '../pages';
import { similarElementsIn, columnOf, type EarlierRecords, distinguishingWords } from './alike';
import type { FieldPick, Lesson } from './lesson';
import { keysOfReading, TEXT_LABEL } from './readings';

interface MatchedPick {
  pick: FieldPick;
  /** The first example, after widening. */
  element: Element;
  examples: Element[];
  removed: Element[];
  /** How many levels the pick was actually widened. This may be fewer than requested. */
  wider: number;
  attr: string | undefined;
  matches: Element[];
  /** A word that all matches contain and no removed element does. */
  word?: string;
}

export interface PickedValue extends MatchedPick {
  name: string;
  /** The matches in each record. Set only if the value belongs to the list. */
  cells?: Element[][];
}

export interface PickedList {
  name: string;
  /** The first element of each record. */
  recordElements: Element[];
  /** Set if the contract already has this list. */
  existing?: { plan: ListPlan; scopes: Scope[] };
}

/**
 * A list's records. `cellsOf` returns a value's matches in each record, or undefined if the value is outside the list.
 */
interface Records {
  cellsOf(value: MatchedPick): Element[][] | undefined;
  recordElements: Element[];
  existing?: PickedList['existing'];
}

const NOT_A_VALUE = /^(?:class|style|on\w+)$/;
const MAX_ANCESTOR_LEVELS = 3;

/** Returns one value for each pick, in the same order, and the list that they form, if any. */
export function pickedValuesOf(context: TrialContext, lesson: Lesson): { values: PickedValue[]; list?: PickedList } {
  const index = indexOfPage(context.page, context.contract);
  const found: MatchedPick[] = [];
  for (const pick of lesson.picks.filter(({ use }) => use !== 'next'))
    found.push(matchedPickOf(index, pick, recordsOfEarlier(index, found)));
  const records = existingRecords(context, index, found) ?? newRecords(index, found);
  // A later pick may have added records in which an earlier pick has no match yet, so match the earlier pick again.
  for (const [at, value] of found.entries())
    if (records?.cellsOf(value)?.some((cell) => !cell[0]) && value.pick.removed.length === 0)
      found[at] = matchedPickOf(index, value.pick, { recordElements: records.recordElements, isCorrected: false });
  const topNames = context.contract.config.fields.map(({ name }) => name);
  const innerNames = records?.existing?.plan.fields.map(({ name }) => name) ?? [];
  const claimName = (enteredName: string | undefined, makeDefaultName: () => string, taken: string[]): string => {
    const name =
      enteredName?.trim() || unusedName(makeDefaultName(), [...taken, ...lesson.picks.map((pick) => pick.name ?? '')]);
    taken.push(name);
    return name;
  };
  const list = records && {
    name:
      records.existing?.plan.name ??
      claimName(lesson.listName, () => listName(index, records.recordElements), topNames),
    recordElements: records.recordElements,
    existing: records.existing,
  };
  const values = found.map((value): PickedValue => {
    const cells = records?.cellsOf(value);
    const matches = cells ? [...new Set(cells.flat())] : value.matches;
    const record =
      cells && records!.recordElements.find((top) => index.extraction.order().contains(top, value.element));
    const isMany = (cells ?? [matches]).some(({ length }) => length > 1);
    const makeDefaultName = (): string => defaultNameOf(index, { ...value, matches }, isMany, record);
    return {
      ...value,
      matches,
      cells,
      name: claimName(value.pick.name, makeDefaultName, cells ? innerNames : topNames),
    };
  });
  const nextLinkOf = (pick: FieldPick): PickedValue => {
    const matched = matchedPickOf(index, { ...pick, isAlone: true }, undefined);
    // Use the clicked link itself, because its wrapper may contain another link, such as one to the previous page.
    const link = elementWithAttribute(index.page.document.elements[pick.examples[0]]!, 'href');
    return { ...matched, ...(link && { element: link, matches: [link] }), name: 'next page' };
  };
  return { values: lesson.picks.map((pick) => (pick.use === 'next' ? nextLinkOf(pick) : values.shift()!)), list };
}

/** Returns the element that has the attribute: the match itself, a descendant, or a close ancestor. */
export function elementWithAttribute(element: Element, attr: string | undefined): Element | undefined {
  return attr ? nearbyElements(element).find((each) => each.attribute(attr)?.trim()) : element;
}

/** Returns the attributes that could be extracted instead of the text. */
export function extractableAttributesOf(element: Element): string[] {
  const names = nearbyElements(element).flatMap((each) =>
    each === element
      ? each.tag.attrs.map(({ name }) => name)
      : (valueAttribute(each) ?? (each.name === 'a' ? 'href' : [])),
  );
  return [...new Set(names)].filter((name) => !NOT_A_VALUE.test(name) && elementWithAttribute(element, name));
}

function nearbyElements(element: Element): Element[] {
  return [
    element,
    ...descendantsOf(element).slice(0, SAMPLE_SIZE),
    ...ancestorsOf(element).slice(0, MAX_ANCESTOR_LEVELS),
  ];
}

function matchedPickOf(index: PageIndex, pick: FieldPick, records: EarlierRecords | undefined): MatchedPick {
  const elementAt = (id: number): Element => {
    const element = index.page.document.elements[id];
    if (!element) throw new UserError('The page has changed. Pick the value again.');
    return element;
  };
  const widenings = pick.examples.map((id) => wideningsOf(index, elementAt(id)));
  const wider = Math.min(pick.wider, widenings[0]!.length - 1);
  const examples = widenings.map((own) => own[Math.min(wider, own.length - 1)]!);
  const element = examples[0]!;
  const attr = pick.use ? 'href' : (pick.attr ?? valueAttribute(element)) || undefined;
  const hasValue = (each: Element): boolean =>
    attr ? elementWithAttribute(each, attr) !== undefined : index.sizeOf(each) > 0 || index.textOf(each).trim() !== '';
  const removed = pick.removed.map(elementAt);
  const alike = pick.isAlone ? [element] : similarElementsIn(index, examples, removed, records);
  const matches = alike.filter(hasValue);
  const [word] = removed[0] && matches[1] ? distinguishingWords(index, matches, removed) : [];
  return { pick, element, examples, removed, wider, attr, matches, word };
}

/**
 * Returns the records of the first pick that the user has corrected, or else of the first pick with several matches.
 */
function recordsOfEarlier(index: PageIndex, picks: readonly MatchedPick[]): EarlierRecords | undefined {
  const repeated = picks.filter(({ matches }) => matches.length > 1);
  const corrected = repeated.find(({ pick }) => pick.removed.length > 0);
  const anchor = corrected ?? repeated[0];
  return anchor && { recordElements: exclusiveAncestors(index, anchor.matches), isCorrected: corrected !== undefined };
}

/** Returns the element that a click refers to, followed by each ancestor that contains more text. */
function wideningsOf(index: PageIndex, clicked: Element): Element[] {
  const wrappers = index.wrappersOf(clicked);
  // Skip inline wrappers such as bold type or a link, because the next value may not have them.
  const isValue = (each: Element): boolean =>
    index.page.rules.isBlock(each) || Boolean(valueAttribute(each) ?? ownNameOf(each));
  const widenings = [wrappers.find(isValue) ?? wrappers.at(-1)!];
  for (const outer of ancestorsOf(widenings[0]!).slice(0, -2))
    if (index.sizeOf(outer) > index.sizeOf(widenings.at(-1)!)) widenings.push(outer);
  return widenings;
}

function existingRecords(context: TrialContext, index: PageIndex, found: readonly MatchedPick[]): Records | undefined {
  const plan = found.map(({ element }) => enclosingList(context, element)?.plan).find(Boolean);
  if (!plan || plan.parent !== undefined || !selectorsOf(plan)[0]) return undefined;
  const scopes = recordsIn(index.extraction.fork(), plan, [index.scope])[0]!.found;
  const recordOf = (element: Element): number | undefined => {
    const at = countWhile(scopes, (scope) => index.orderRangeOf(scope).start <= index.orderIndexOf(element)) - 1;
    return scopes[at] && containsRange(index.orderRangeOf(scopes[at]), index.page.document.orderOf(element))
      ? at
      : undefined;
  };
  const cellsOf = (value: MatchedPick): Element[][] | undefined =>
    recordOf(value.element) === undefined ? undefined : groupByRecord(recordOf, value.matches, scopes.length);
  return { cellsOf, recordElements: scopes.flatMap(({ own }) => own.slice(0, 1)), existing: { plan, scopes } };
}

/**
 * Finds the records of a new list. Each repeated value is tried as the anchor that records are built around. The best
 * anchor gives the most fields exactly one value per record.
 */
function newRecords(index: PageIndex, found: readonly MatchedPick[]): Records | undefined {
  const options = found
    .filter(({ matches }) => matches.length > 1)
    .map((anchor) => {
      const records = recordsAround(index, anchor.matches);
      const scores = found.flatMap((value) => {
        const cells = records.cellsOf(value);
        return cells ? fitScoreOf(cells, value) : [];
      });
      return { anchor, records, count: scores.length, worth: scores.reduce((sum, each) => sum + each, 0) };
    })
    .toSorted((a, b) => b.worth - a.worth || b.count - a.count);
  const [best] = options;
  if (!best || (best.count < 2 && !columnOf(index, best.anchor.element))) return undefined;
  const tiedOptions = options.filter(({ count }) => count === best.count);
  const earliest = tiedOptions.toSorted((a, b) => found.indexOf(a.anchor) - found.indexOf(b.anchor))[0]!;
  const [model] = earliest.records.recordElements as [Element];
  const parents = new Set(earliest.records.recordElements.map(({ parent }) => parent));
  const isSibling = (top: Element): boolean => parents.has(top.parent) && top.name === model.name;
  const siblings = tiedOptions.filter(({ records }) => records.recordElements.every(isSibling));
  if (!siblings.includes(best)) return best.records;
  // Use a pick that yields more records, so that a badge on only some items does not drop the others. It must not add
  // subheadings.
  const withMoreRecords = siblings
    .filter(({ records }) => records.recordElements.length > earliest.records.recordElements.length)
    .filter(({ records }) => !records.recordElements.some((top) => isSubheading(index, top, model)))
    .toSorted((a, b) => b.records.recordElements.length - a.records.recordElements.length)[0];
  // If the user has removed items from the first pick, do not add them back.
  return ((earliest.anchor.pick.removed.length === 0 && withMoreRecords) || earliest).records;
}

/**
 * Scores how well a value fits the records. One value per record scores highest, and a value that records share scores
 * lowest. Matches outside the records reduce the score.
 */
function fitScoreOf(cells: readonly Element[][], { matches }: MatchedPick): number {
  const all = cells.flat();
  const { size } = new Set(all);
  const unshared = cells.some(({ length }) => length > 1) ? WEIGHTS.severalValues : WEIGHTS.ownValue;
  return ((size < all.length ? WEIGHTS.sharedValue : unshared) * size) / matches.length;
}

function recordsAround(index: PageIndex, anchors: readonly Element[]): Records {
  const order = index.extraction.order();
  const recordElements = exclusiveAncestors(index, anchors);
  const lastBefore = (all: readonly Element[], element: Element): number =>
    countWhile(all, (each) => order.indexOf(each) <= order.indexOf(element)) - 1;
  const containingRecordOf = (element: Element): number | undefined => {
    const at = lastBefore(recordElements, element);
    return recordElements[at] && order.contains(recordElements[at], element) ? at : undefined;
  };
  /**
   * Finds the record that precedes an element, as a heading precedes its paragraphs. A sibling like the heading is
   * another record.
   */
  const precedingRecordOf = (element: Element): number | undefined => {
    const at = lastBefore(recordElements, element);
    const sibling = lineageOf(element).find(
      (outer) => recordElements[at] && parentOf(outer) === parentOf(recordElements[at]),
    );
    return sibling && (sibling === recordElements[at] || signatureOf(sibling) !== signatureOf(recordElements[at]!))
      ? at
      : undefined;
  };
  /**
   * Assigns each record the heading above it, such as a date above that day's records. Undefined unless every record
   * has one.
   */
  const headingCellsOf = (headings: Element[]): Element[][] | undefined => {
    const groups = exclusiveAncestors(index, headings);
    const isBare = (group: Element): boolean =>
      [0, 1].every((next) => !order.contains(group, anchors[lastBefore(anchors, group) + next]));
    const cells = anchors.map((anchor) => {
      const at = lastBefore(headings, anchor);
      // An element that contains the record is not its heading.
      if (!groups[at] || order.contains(headings[at]!, anchor)) return [];
      return order.contains(groups[at], anchor) || isBare(groups[at]) ? [headings[at]!] : [];
    });
    return cells.every(([heading]) => heading) && new Set(cells.flat()).size > 1 ? cells : undefined;
  };
  const cellsOf = ({ element, matches }: MatchedPick): Element[][] | undefined => {
    const first = lastBefore(anchors, element) + 1;
    // An element that contains several records cannot be a value of one record.
    if (order.contains(element, anchors[first]) && order.contains(element, anchors[first + 1])) return undefined;
    if (matches.length < 2)
      return containingRecordOf(element) === undefined
        ? undefined
        : groupByRecord(containingRecordOf, matches, recordElements.length);
    const headingCells = headingCellsOf(matches);
    if (headingCells && new Set(headingCells.flat()).size < recordElements.length) return headingCells;
    if (
      containingRecordOf(element) !== undefined &&
      matches.some((each) => each !== element && containingRecordOf(each) !== undefined)
    )
      return withRowSpans(
        index.page,
        groupByRecord(containingRecordOf, matches, recordElements.length),
        recordElements,
      );
    return precedingRecordOf(matches[0]!) === undefined
      ? headingCells
      : groupByRecord(precedingRecordOf, matches, recordElements.length);
  };
  return { cellsOf, recordElements };
}

/** For each element, returns its largest ancestor that contains none of the other elements. */
function exclusiveAncestors(index: PageIndex, elements: readonly Element[]): Element[] {
  const order = index.extraction.order();
  return elements.map((element, at) => {
    const isOwn = (outer: Element): boolean =>
      !order.contains(outer, elements[at - 1]) && !order.contains(outer, elements[at + 1]);
    return ancestorsOf(element).findLast(isOwn) ?? element;
  });
}

/** Copies the value of a cell with `rowspan` to each row that it spans. */
function withRowSpans(page: PageText, cells: Element[][], recordElements: readonly Element[]): Element[][] {
  if (cells.every(([first]) => first)) return cells;
  const valuesByCell = new Map(
    cells.map((own, at) => [own[0] && lineageOf(own[0]).find(({ parent }) => parent === recordElements[at]), own]),
  );
  const tables = new Set(recordElements.flatMap((top) => (top.name === 'tr' && ancestorsOf(top).find(isTable)) || []));
  // Treat no row as a header, because the user may have picked any row.
  const rows = [...tables].flatMap((table) => tableModelOf(page, table, 0)?.rows ?? []);
  const slotsByRow = new Map(rows.map(({ element, slots }) => [element, slots]));
  return cells.map((own, at) => {
    const slot = own[0] ? undefined : slotsByRow.get(recordElements[at]!)?.find(({ cell }) => valuesByCell.has(cell));
    return slot ? valuesByCell.get(slot.cell)! : own;
  });
}

function groupByRecord(
  recordOf: (element: Element) => number | undefined,
  matches: Element[],
  count: number,
): Element[][] {
  const cells = Array.from({ length: count }, (): Element[] => []);
  for (const match of matches) cells[recordOf(match) ?? -1]?.push(match);
  return cells;
}

function defaultNameOf(
  index: PageIndex,
  { element, attr, matches, pick }: MatchedPick,
  many: boolean,
  record?: Element,
): string {
  if (attr === 'href') return many ? 'links' : 'link';
  const { column } = columnOf(index, element) ?? {};
  const texts = matches.slice(0, SAMPLE_SIZE).map((each) => index.textOf(elementWithAttribute(each, attr)!, attr));
  const keys = pick.reading
    ? keysOfReading(pick.reading)
    : inferTypeKeys(index.page, { attr }, texts, typeHintOf(element));
  const field = { attr, many, ...keys };
  if (column && element.name !== 'img') return columnName(column.header);
  const label = TEXT_LABEL.exec(texts[0] ?? '')?.[0];
  if (label && texts.every((text) => text.startsWith(label)) && nameFromText(label)) return nameFromText(label);
  const name = valueName(element, field, texts, record);
  return many && !record && /^(?:item|text)s$/.test(name) && matches[0] ? listName(index, matches) : name;
}
