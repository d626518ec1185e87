// All the values of a page that are like the ones that were clicked, and unlike those that were removed.
import { cellsUnder, type Column, columnsNamed, isTable } from '../../core/fields/table-model';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { positionOf } from '../../core/select/adapter';
import { partition } from '../collections';
import { lineageInBody, lineageOf } from '../elements';
import { kindOfName, meaningfulNamesOf, signatureOf } from '../infer/markup-names';
import type { PageIndex } from '../infer/page-index';
import { itemPartsOf } from '../infer/parts';
import { groupOf, isSubheading, type Item, repeatsAround } from '../infer/similar';
import { columnHolding, headedTable, isRecordRow, tablesLike } from '../infer/tables';

/** A record has no more parts of one tag side by side. More are a list. */
const MAX_SLOTS = 6;
/** A page has no more regions side by side. More are the rows of a grid. */
const MAX_REGIONS = 3;
const MAX_DEPTH = 12;
/** In letters. A longer text has its words by chance. */
const MAX_LABEL = 60;

/** In the page's order. */
export function alikeIn(index: PageIndex, examples: readonly Element[], removed: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const isSame = (a: Element, b: Element): boolean => order.holds(a, b) || order.holds(b, a);
  const found = new Set<Element>();
  for (const example of examples) {
    if ([...found].some((other) => isSame(other, example))) continue;
    for (const other of nearestAlike(index, example)) found.add(other);
  }
  let kept = [...found].toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
  // Of two that lie inside each other, the outer would repeat the inner.
  kept = kept.filter((element, at) => !order.holds(element, kept[at + 1]) || examples.includes(element));
  const wanted = kept.filter((element) => examples.some((example) => isSame(element, example)));
  for (const each of removed) {
    const wrong = kept.find((element) => isSame(element, each) && !wanted.includes(element));
    if (wrong) kept = withoutLikesOf(index, wrong, kept, wanted);
  }
  return kept;
}

/** The column that an element stands in, if its table has headers, with that column's cells. */
export function columnOf(index: PageIndex, element: Element): { column: Column; cells: Element[] } | undefined {
  const lineage = lineageOf(element);
  const holder = lineage.find(isTable);
  const table = holder && headedTable(index, holder)?.table;
  const row = table?.rows.find((each) => isRecordRow(each) && lineage.includes(each.element));
  const column = row && columnHolding(row, element);
  if (!table || !column) return undefined;
  const nth = columnsNamed(table, column.header).indexOf(column);
  const cells = tablesLike(index, table).flatMap((each) => {
    const own = columnsNamed(each, column.header).slice(nth, nth + 1);
    return each.rows.filter(isRecordRow).flatMap((other) => cellsUnder(other, own));
  });
  return { column, cells: [...new Set(cells)] };
}

/** Those that play the element's part in the nearest list where others do. */
function nearestAlike(index: PageIndex, element: Element): Element[] {
  const partIn = (items: readonly Item[]): Element[] =>
    itemPartsOf(items).find(({ elements }) => elements.includes(element))?.elements ?? [];
  const inColumn = partIn(columnOf(index, element)?.cells.map((cell) => [cell]) ?? []);
  if (inColumn[0]) return inColumn;
  let slots: Element[] | undefined;
  for (const { kind, items } of repeatsAround(index, lineageInBody(element))) {
    const part = partIn(items);
    if (part.length < 2 || part.every((each) => slots?.includes(each) && each.parent === element.parent)) continue;
    if (kind === 'each' && areSlots(part)) slots ??= part;
    else return part;
  }
  const group = groupOf(index, element);
  const isNamedAlike =
    meaningfulNamesOf(element)[0] && group.every((each) => signatureOf(each) === signatureOf(element));
  return slots ?? (isNamedAlike ? group : [element]);
}

/** Unnamed boxes, the same few in each record, hold different things: a date, then a place. */
function areSlots(part: readonly Element[]): boolean {
  const [first, ...others] = partition(part, ({ parent }) => parent) as [Element[], ...Element[][]];
  return (
    /^(?:div|span)$/.test(first[0]!.name) &&
    !meaningfulNamesOf(first[0]!)[0] &&
    first.length > 1 &&
    first.length <= MAX_SLOTS &&
    others.length > 0 &&
    others.every(({ length }) => length === first.length)
  );
}

/** Without a wrong one, and without all that differ from the wanted ones in the same way. */
function withoutLikesOf(index: PageIndex, wrong: Element, all: Element[], wanted: readonly Element[]): Element[] {
  const withWord = (word: string): Element[] => all.filter((element) => wordsIn(index, element).includes(word));
  const [worded] = wordsTelling(index, wanted, [wrong])
    .map(withWord)
    .filter(({ length }) => length > Math.max(2, wanted.length))
    .toSorted((a, b) => b.length - a.length);
  // Links that say "Agenda" over and over are told apart by that, whatever their markup.
  const repeats = all.filter((element) => index.lettersIn(element) === index.lettersIn(wanted[0]!));
  if (worded && repeats.length > 2 && !repeats.includes(wrong)) return worded;
  const fullRow = rowOf(wanted[0]!);
  const isInSubheading = (element: Element): boolean => {
    const row = rowOf(element);
    return row !== undefined && fullRow !== undefined && isSubheading(index, row, fullRow);
  };
  if (isInSubheading(wrong)) return all.filter((element) => !isInSubheading(element));
  const placed = withoutTraitOf(wrong, all, wanted) ?? withoutPlaceOf(index, wrong, all, wanted);
  // No rule could leave out just the one.
  return worded && placed.length === all.length - 1 && worded.length > all.length / 2 ? worded : placed;
}

function rowOf(element: Element): Element | undefined {
  return ancestorsOf(element).find(({ name }) => name === 'tr');
}

/** The words that all of the wanted elements have in their text, and none of the wrong ones. */
export function wordsTelling(index: PageIndex, wanted: readonly Element[], wrong: readonly Element[]): string[] {
  const isIn = (word: string) => (element: Element) => wordsIn(index, element).includes(word);
  return wordsIn(index, wanted[0]!).filter((word) => wanted.every(isIn(word)) && !wrong.some(isIn(word)));
}

function wordsIn(index: PageIndex, element: Element): string[] {
  return index.sizeOf(element) > MAX_LABEL ? [] : (index.textOf(element).match(/\p{L}{3,}/gu) ?? []);
}

/** Undefined if no tag or name tells the wrong one from the wanted ones. */
function withoutTraitOf(wrong: Element, all: Element[], wanted: readonly Element[]): Element[] | undefined {
  const traits = new Map(all.map((element) => [element, traitsOf(element)]));
  const has = (element: Element, trait: string): boolean => traits.get(element)!.has(trait);
  const [fewest] = [...traits.get(wrong)!]
    .filter((trait) => !wanted.some((element) => has(element, trait)))
    .map((trait) => all.filter((element) => !has(element, trait)))
    .toSorted((a, b) => a.length - b.length);
  // What the wanted ones have may be their own, as the lead story has `lead`, so it drops as few as it can.
  const [most] = [...traits.get(wanted[0]!)!]
    .filter((trait) => !has(wrong, trait) && wanted.every((element) => has(element, trait)))
    .map((trait) => all.filter((element) => has(element, trait)))
    .filter(({ length }) => length > wanted.length)
    .toSorted((a, b) => b.length - a.length);
  return fewest ?? most;
}

/** The tags and names of an element and its ancestors, each with its distance. */
function traitsOf(element: Element): Set<string> {
  const traits = [element, ...ancestorsOf(element).slice(0, MAX_DEPTH)].flatMap((outer, depth) => {
    const id = outer.attribute('id');
    const names = [outer.name, ...meaningfulNamesOf(outer).map((name) => `.${name}`)];
    return [...names, ...(id && kindOfName(id) === 'meaningful' ? [`#${id}`] : [])].map((name) => `${depth} ${name}`);
  });
  return new Set(traits);
}

/** Where no name tells them apart: without the wrong one's slot in each record, its region, or just itself. */
function withoutPlaceOf(index: PageIndex, wrong: Element, all: Element[], wanted: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const slotOf = (element: Element): number => positionOf(element).ofType;
  const families = partition(all, ({ parent }) => parent);
  const isSlot =
    families.length > MAX_REGIONS &&
    families.every(({ length }) => length > 1 && length <= MAX_SLOTS && length === families[0]!.length) &&
    !wanted.some((element) => slotOf(element) === slotOf(wrong));
  if (isSlot) return all.filter((element) => slotOf(element) !== slotOf(wrong));
  const region = lineageOf(wrong).findLast((outer) => !wanted.some((element) => order.holds(outer, element)))!;
  const regionOf = (element: Element): Element | undefined =>
    lineageOf(element).find((outer) => parentOf(outer) === parentOf(region));
  const isRegion =
    new Set(all.map(regionOf)).size <= MAX_REGIONS ||
    all.filter((each) => order.holds(region, each)).length > MAX_SLOTS;
  return all.filter((element) => !order.holds(isRegion ? region : wrong, element));
}
