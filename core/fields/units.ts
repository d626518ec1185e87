// Finds the currency or unit that the page shows beside a number, which the parsed number does not keep.
import type { ValuePlan } from '../contract/plan';
import type { Element, Node } from '../parse/tree';
import type { Range } from '../range';
import { currenciesIn, currencyOfUnit, signAtEnd, signAtStart, withoutCurrency } from '../types/currency';
import { measureAtStart } from '../types/measure';
import { unitOf } from '../types/number';
import type { ValueSource } from '../types/reading';
import { normalizeLine } from '../whitespace';
import type { PendingValue } from './content';
import { type FieldProblem, fieldProblem } from './lookup';
import { statedUnitOf } from './stated-units';

interface Amount {
  unit?: string;
  range: Range;
  doubts: FieldProblem[];
}

/** How many characters on each side of a number are examined. */
const CONTEXT_LENGTH = 24;
/** Each of these elements contains a separate value, so its text is not a neighbour's unit. */
const CELL_TAGS = new Set(['td', 'th', 'li', 'dt']);

/**
 * Returns a number's complete unit, such as `$ CAD /month`. The unit may be in the value's text, in text that the steps
 * or the selector excluded, or in a header or microdata.
 */
export function unitBeside(
  { content, span, value }: PendingValue,
  declared: readonly string[],
): Pick<ValueSource, 'unit' | 'signAfter'> {
  const { text, element, attribute } = content;
  const digits = /\d(?:[\d.,'’ ]*\d)?/.exec(text.slice(span.start, span.end));
  const ownUnit = unitOf(String(value), declared) ?? '';
  if (!digits) return { unit: ownUnit || undefined };
  const start = span.start + digits.index;
  const end = start + digits[0].length;
  const textElement = attribute === undefined ? element : undefined;
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start) || neighbourText(textElement, 'previous');
  const after = text.slice(end, end + CONTEXT_LENGTH) || neighbourText(textElement, 'next');
  const leadingSign = before && signAtEnd(before);
  const trailingSign = after && signAtStart(after);
  const statedUnit = element ? statedUnitOf(element) : '';
  const isOwnSign = currenciesIn(ownUnit) !== undefined;
  // A declared unit such as `USD per seat` is already complete.
  if (!isOwnSign && declared.includes(ownUnit) && currencyOfUnit(ownUnit)) return { unit: ownUnit };
  const signs = agreeingSigns(
    statedUnit ? [ownUnit, leadingSign, trailingSign, ...statedUnit.split(' ')] : [ownUnit, leadingSign, trailingSign],
  );
  const rest = trailingSign ? after.slice(after.indexOf(trailingSign) + trailingSign.length) : after;
  const measure = measureAtStart(rest) ?? (isOwnSign ? withoutCurrency(statedUnit) : ownUnit);
  const unit = measure ? `${signs} ${measure}`.trim() : signs;
  return { unit: unit || undefined, signAfter: leadingSign ? undefined : trailingSign };
}

/**
 * Joins the currency signs among the words. A sign that contradicts earlier signs belongs to another amount: `$20 €18`.
 */
function agreeingSigns(words: readonly (string | undefined)[]): string {
  let signs = '';
  for (const word of words) {
    if (!word || signs.includes(word) || !currenciesIn(word)) continue;
    if (!signs) signs = word;
    else if (currencyOfUnit(`${signs} ${word}`)?.[0]) signs += ` ${word}`;
  }
  return signs;
}

/** Returns the text beside an element, if that text is only a currency sign or a unit: `<i>$</i><b>20</b>`. */
function neighbourText(element: Element | undefined, side: 'previous' | 'next'): string {
  let node: Node | null | undefined = element?.[side];
  if (node?.kind === 'text' && !node.value.trim()) node = node[side];
  if (node?.kind === 'element' && !CELL_TAGS.has(node.name) && node.first === node.last) node = node.first;
  const text = node?.kind === 'text' && node.value.length <= CONTEXT_LENGTH ? normalizeLine(node.value) : '';
  if (!text) return '';
  const isMeasure = side === 'next' && !/\d/.test(text) && measureAtStart(withoutCurrency(text)) !== undefined;
  return currenciesIn(text) || isMeasure ? text : '';
}

/**
 * Returns a function to call with each of a field's numbers in turn. The function adds a doubt to a number whose
 * currency differs from the first number's, unless `unit` lists both currencies.
 */
export function mixedCurrencyChecker({ type }: ValuePlan): ((amount: Amount) => void) | undefined {
  if (type.name !== 'number' && type.name !== 'integer') return undefined;
  const declared = type.units.flatMap((each) => currencyOfUnit(each) ?? []);
  const isDeclared = (unit: string): boolean => currencyOfUnit(unit)!.some((code) => declared.includes(code));
  let first: string | undefined;
  return ({ unit, doubts, range }) => {
    if (unit === undefined || unit === first || !currencyOfUnit(unit)) return;
    first ??= unit;
    if (currencyOfUnit(first)![0] === currencyOfUnit(unit)![0] || (isDeclared(first) && isDeclared(unit))) return;
    doubts.push(fieldProblem('mixed-currencies', { first, other: unit }, range));
  };
}
