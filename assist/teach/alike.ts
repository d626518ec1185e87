// Finds the elements of a page that resemble the clicked examples and do not resemble the removed ones.
import { isDeepStrictEqual } from 'node:util';
import { groupsBy } from '../../core/collections';
import { cellsUnder, type Column, columnsNamed } from '../../core/fields/table-model';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { lineageInBody, lineageOf } from '../elements';
import { traitsOf } from '../infer/likeness';
import { LIST_WEIGHTS as WEIGHTS } from '../infer/list-weights';
import { meaningfulNamesOf } from '../infer/markup-names';
import type { PageIndex } from '../infer/page-index';
import { itemPartsOf } from '../infer/parts';
import { isSubheading, type ListItem, listsAround } from '../infer/similar';
import { columnContaining, isRecordRow, tableAround, tablesWithSameHeaders } from '../infer/tables';

/** The records that contain an earlier field's matches. */
export interface EarlierRecords {
  recordElements: readonly Element[];
  /** True if the user has corrected these records, so matches outside them are not wanted. */
  isCorrected: boolean;
}

/** Returns the similar elements in document order. */
export function similarElementsIn(
  index: PageIndex,
  examples: readonly Element[],
  removed: readonly Element[],
  records: EarlierRecords | undefined,
): Element[] {
  const order = index.extraction.order();
  const isSame = (a: Element, b: Element): boolean => order.contains(a, b) || order.contains(b, a);
  const found = new Set<Element>();
  for (const example of examples) {
    if ([...found].some((other) => isSame(other, example))) continue;
    const alike = withoutDuplicateList(index, nearestSimilarElements(index, example), example);
    const isInRecord = records?.recordElements.some((top) => order.contains(top, example));
    for (const other of isInRecord ? withMissedRecords(records!, example, alike) : alike) found.add(other);
  }
  let kept = [...found].toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
  // If one match contains another, drop the outer match, which would repeat the inner match's text.
  kept = kept.filter((element, at) => !order.contains(element, kept[at + 1]) || examples.includes(element));
  const wanted = kept.filter((element) => examples.some((example) => isSame(element, example)));
  for (const each of removed) {
    const wrong = kept.find((element) => isSame(element, each) && !wanted.includes(element));
    if (wrong) kept = withoutSimilarTo(index, wrong, kept, wanted);
  }
  return kept;
}

/** A page may contain a list twice, for wide and for narrow screens. Keeps only the copy that contains the example. */
function withoutDuplicateList(index: PageIndex, all: Element[], example: Element): Element[] {
  const halves = [all.slice(0, all.length / 2), all.slice(all.length / 2)];
  const [first, second] = halves.map((half) => half.map((element) => index.lettersIn(element))) as [string[], string[]];
  const isCopy = new Set(first).size >= WEIGHTS.minCopied && isDeepStrictEqual(first, second);
  return (isCopy && halves.find((half) => half.includes(example))) || all;
}

/** Returns `alike`, plus the element that corresponds to the example in each record that has no match yet. */
function withMissedRecords(
  { recordElements, isCorrected }: EarlierRecords,
  example: Element,
  alike: Element[],
): Element[] {
  const records = new Set(recordElements);
  const recordOf = (element: Element): Element | undefined => lineageOf(element).find((outer) => records.has(outer));
  const filled = new Set(alike.map(recordOf));
  const items = recordElements.map((top) => [top]);
  const missed = correspondingElements(items, example).filter((element) => !filled.has(recordOf(element)));
  return [...(isCorrected ? alike.filter(recordOf) : alike), ...missed];
}

/** Returns the table column that contains an element, and that column's cells. The table must have headers. */
export function columnOf(index: PageIndex, element: Element): { column: Column; cells: Element[] } | undefined {
  const lineage = lineageOf(element);
  const table = tableAround(index, element);
  const row = table?.rows.find((each) => isRecordRow(each) && lineage.includes(each.element));
  const column = row && columnContaining(row, element);
  if (!table || !column) return undefined;
  const nth = columnsNamed(table, column.header).indexOf(column);
  const cells = tablesWithSameHeaders(index, table).flatMap((each) => {
    const own = columnsNamed(each, column.header).slice(nth, nth + 1);
    return each.rows.filter(isRecordRow).flatMap((other) => cellsUnder(other, own));
  });
  return { column, cells: [...new Set(cells)] };
}

/**
 * Finds the nearest list in which other items have an element corresponding to this one, and returns those elements.
 */
function nearestSimilarElements(index: PageIndex, element: Element): Element[] {
  const inColumn = correspondingElements(columnOf(index, element)?.cells.map((cell) => [cell]) ?? [], element);
  if (inColumn[0]) return inColumn;
  let slots: Element[] | undefined;
  let nearest: Element[] | undefined;
  for (const { kind, items } of listsAround(index, lineageInBody(element))) {
    const part = correspondingElements(items, element);
    if (part.length < 2 || part.every((each) => slots?.includes(each) && each.parent === element.parent)) continue;
    if (nearest) {
      // A wrapper around the same record may have a class that more records share, so try outer levels too.
      const members = new Set(part);
      const isRecord =
        kind === 'each' && part.length <= items.length && index.sizeOfAll(items.flat()) > index.sizeOfAll(part);
      if (!isRecord || !nearest.every((each) => members.has(each))) break;
      nearest = part;
    } else if (kind === 'each' && arePositionalFields(part)) slots ??= part;
    else nearest = part;
  }
  if (nearest) return nearest;
  return slots ?? [element];
}

/**
 * Returns the elements in the items that correspond to `element`. An item's only link corresponds whatever its class.
 */
function correspondingElements(items: readonly ListItem[], element: Element): Element[] {
  const parts = itemPartsOf(items);
  const part = parts.find(({ elements }) => elements.includes(element));
  if (!part || element.name !== 'a') return part?.elements ?? [];
  const links = parts.filter(({ elements }) => elements[0]!.name === 'a');
  const linksIn = (at: number): Element[] => links.flatMap(({ byItem }) => byItem[at]!);
  const isAlwaysAlone = part.byItem.every((own, at) => !own[0] || linksIn(at).length === 1);
  return part.byItem.flatMap((own, at) => (isAlwaysAlone && linksIn(at).length === 1 ? linksIn(at) : own));
}

/**
 * True if each record has the same small number of unnamed boxes. These hold different fields, such as a date and a
 * place.
 */
function arePositionalFields(part: readonly Element[]): boolean {
  const [first, ...others] = groupsBy(part, ({ parent }) => parent) as [Element[], ...Element[][]];
  return (
    /^(?:div|span)$/.test(first[0]!.name) &&
    !meaningfulNamesOf(first[0]!)[0] &&
    first.length > 1 &&
    first.length <= WEIGHTS.maxSlots &&
    others.length > 0 &&
    others.every(({ length }) => length === first.length)
  );
}

/** Removes a wrong match, and all matches that differ from the wanted matches in the same way. */
function withoutSimilarTo(index: PageIndex, wrong: Element, all: Element[], wanted: readonly Element[]): Element[] {
  const withWord = (word: string): Element[] => all.filter((element) => wordsIn(index, element).includes(word));
  const [matchesWithWord] = distinguishingWords(index, wanted, [wrong])
    .map(withWord)
    .filter(({ length }) => length >= WEIGHTS.minRepeats && length > wanted.length)
    .toSorted((a, b) => b.length - a.length);
  // If many links have the same text, such as "Agenda", distinguish them by that text rather than by markup.
  const repeats = all.filter((element) => index.lettersIn(element) === index.lettersIn(wanted[0]!));
  if (matchesWithWord && repeats.length >= WEIGHTS.minRepeats && !repeats.includes(wrong)) return matchesWithWord;
  const fullRow = rowOf(wanted[0]!);
  const isInSubheading = (element: Element): boolean => {
    const row = rowOf(element);
    return row !== undefined && fullRow !== undefined && isSubheading(index, row, fullRow);
  };
  if (isInSubheading(wrong)) return all.filter((element) => !isInSubheading(element));
  const matchesByMarkup = withoutTraitOf(wrong, all, wanted) ?? withoutRegionOf(index, wrong, all, wanted);
  // No selector could exclude just one element, so prefer a distinguishing word if that keeps most of the matches.
  return matchesWithWord && matchesByMarkup.length === all.length - 1 && matchesWithWord.length > all.length / 2
    ? matchesWithWord
    : matchesByMarkup;
}

function rowOf(element: Element): Element | undefined {
  return ancestorsOf(element).find(({ name }) => name === 'tr');
}

/** Returns the words that occur in all the wanted elements and in none of the wrong ones. */
export function distinguishingWords(index: PageIndex, wanted: readonly Element[], wrong: readonly Element[]): string[] {
  const isIn = (word: string) => (element: Element) => wordsIn(index, element).includes(word);
  return wordsIn(index, wanted[0]!).filter((word) => wanted.every(isIn(word)) && !wrong.some(isIn(word)));
}

function wordsIn(index: PageIndex, element: Element): string[] {
  return index.sizeOf(element) > WEIGHTS.maxLabel ? [] : (index.textOf(element).match(/\p{L}{3,}/gu) ?? []);
}

/**
 * Filters by a tag or name that distinguishes the wrong match from the wanted ones. Returns undefined if there is none.
 */
function withoutTraitOf(wrong: Element, all: Element[], wanted: readonly Element[]): Element[] | undefined {
  const traitsAround = (element: Element): string[] => [...traitsOf(element, 'around').keys()];
  const has = (element: Element, trait: string): boolean => traitsOf(element, 'around').has(trait);
  const [fewest] = traitsAround(wrong)
    .filter((trait) => !wanted.some((element) => has(element, trait)))
    .map((trait) => all.filter((element) => !has(element, trait)))
    .toSorted((a, b) => a.length - b.length);
  // A trait of the wanted elements may be accidental, such as the class `lead`, so use the trait that drops the fewest
  // matches.
  const [most] = traitsAround(wanted[0]!)
    .filter((trait) => !has(wrong, trait) && wanted.every((element) => has(element, trait)))
    .map((trait) => all.filter((element) => has(element, trait)))
    .filter(({ length }) => length > wanted.length)
    .toSorted((a, b) => b.length - a.length);
  return fewest ?? most;
}

/** The fallback if no name distinguishes the wrong match: removes its whole region, or else only the match itself. */
function withoutRegionOf(index: PageIndex, wrong: Element, all: Element[], wanted: readonly Element[]): Element[] {
  const order = index.extraction.order();
  const region = lineageOf(wrong).findLast((outer) => !wanted.some((element) => order.contains(outer, element)))!;
  const regionOf = (element: Element): Element | undefined =>
    lineageOf(element).find((outer) => parentOf(outer) === parentOf(region));
  const isRegion =
    new Set(all.map(regionOf)).size <= WEIGHTS.maxRegions ||
    all.filter((each) => order.contains(region, each)).length > WEIGHTS.maxSlots;
  return all.filter((element) => !order.contains(isRegion ? region : wrong, element));
}
