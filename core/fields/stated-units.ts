// Finds a currency or unit that the page states away from the number: in a table header, or in microdata.
import { childrenOf, descendantsOf, type Element, parentOf, rawTextOf } from '../parse/tree';
import { attributesMayMatch } from '../text/concealed';
import { currenciesIn } from '../types/currency';
import { measureAtStart } from '../types/measure';
import { normalizeLine } from '../whitespace';

/** How many ancestors of a number are searched for its cell or its microdata item. */
const MAX_DEPTH = 6;
/** A longer header is probably a sentence, whose currency signs may refer to something else. */
const MAX_HEADER_SOURCE = 1000;
const PRICE_PROPERTY = /^(?:price|(?:low|high|min|max)Price|(?:og|product):price:amount)$/;
const MAY_HAVE_PROPERTY = /prop/i;
const CURRENCY_PROPERTY = /^(?:priceCurrency|(?:og|product):price:currency)$/;
/** `Price ($)`, `Weight [kg]`, `Price in EUR`, `Size, GB`, or a sign as a word of its own. */
const UNIT_IN_HEADER = /[([](?:in )?([^()[\]]{1,20})[)\]]|(?:\bin|,) (\S{1,12})$|(?<!\S)([A-Z]{0,2}\p{Sc})(?!\S| \d)/gu;

/** Caches the unit of each header and of each microdata item. */
const unitCache = new WeakMap<Element, string>();
const headersByTable = new WeakMap<Element, Element[]>();
const cellsByRow = new WeakMap<Element, Map<Element, number>>();

/** Returns '' if the page states no unit for the element. */
export function statedUnitOf(element: Element): string {
  if (element.isXml) return '';
  const isPrice = attributesMayMatch(element, MAY_HAVE_PROPERTY) && PRICE_PROPERTY.test(propertyOf(element));
  const item = isPrice && (closest(element, (each) => each.attribute('itemscope') !== undefined) ?? parentOf(element));
  const currency = item ? cached(unitCache, item, currencyOfItem) : '';
  const cell = currency ? undefined : closest(element, ({ name }) => name === 'td' || name === 'dd');
  if (!cell) return currency;
  return (
    headersOf(cell)
      .map((header) => cached(unitCache, header, unitInHeader))
      .find(Boolean) ?? ''
  );
}

function cached<T>(cache: WeakMap<Element, T>, element: Element, make: (element: Element) => T): T {
  if (!cache.has(element)) cache.set(element, make(element));
  return cache.get(element)!;
}

function closest(start: Element, isWanted: (element: Element) => boolean): Element | undefined {
  let element: Element | undefined = start;
  for (let depth = 0; element && depth < MAX_DEPTH; depth++, element = parentOf(element)) {
    if (isWanted(element)) return element;
  }
  return undefined;
}

function propertyOf(element: Element): string {
  return element.attribute('itemprop') ?? element.attribute('property') ?? '';
}

/** Returns '' if the item states several currencies, because each may belong to a different price. */
function currencyOfItem(item: Element): string {
  const currencyElements = descendantsOf(item).filter((each) => CURRENCY_PROPERTY.test(propertyOf(each)));
  const codes = new Set(
    currencyElements.map((each) => (each.attribute('content') ?? rawTextOf(each)).trim().toUpperCase()),
  );
  const [code = ''] = codes;
  return codes.size === 1 && currenciesIn(code) ? code : '';
}

/**
 * Returns the label before a cell and the header above the cell. The header is omitted if the row has a different
 * number of cells than the header row, as happens with spanning cells.
 */
function headersOf(cell: Element): Element[] {
  const row = parentOf(cell)!;
  let label = cell.previous;
  while (label && label.kind !== 'element') label = label.previous;
  const labels = label?.name === 'th' || label?.name === 'dt' ? [label] : [];
  const table = cell.name === 'td' ? closest(row, ({ name }) => name === 'table') : undefined;
  if (!table) return labels;
  const above = cached(headersByTable, table, headerCellsOf);
  const columnIndexes = cached(cellsByRow, row, () => new Map(childrenOf(row).map((each, index) => [each, index])));
  return columnIndexes.size === above.length ? [...labels, above[columnIndexes.get(cell)!]!] : labels;
}

function headerCellsOf(table: Element): Element[] {
  const section = childrenOf(table).find(({ name }) => name === 'thead' || name === 'tbody');
  const row = section && childrenOf(section).at(section.name === 'thead' ? -1 : 0);
  const cells = row ? childrenOf(row) : [];
  return section?.name === 'thead' || cells.at(-1)?.name === 'th' ? cells : [];
}

function unitInHeader(header: Element): string {
  if (header.end - header.start > MAX_HEADER_SOURCE) return '';
  const candidates = Array.from(
    normalizeLine(rawTextOf(header)).matchAll(UNIT_IN_HEADER),
    (match) => match[1] ?? match[2] ?? match[3]!,
  );
  const units = candidates.map((text) => {
    const [first = ''] = text.split(/[ /]/);
    const sign = currenciesIn(first)?.[0] ? first : '';
    return `${sign} ${measureAtStart(text.slice(sign.length)) ?? ''}`.trim();
  });
  return units.find(Boolean) ?? '';
}
