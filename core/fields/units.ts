// The currency or unit that the page shows beside a number, which the number itself does not keep.
import type { ValuePlan } from '../contract/plan';
import type { Element, Node } from '../parse/tree';
import type { Range } from '../range';
import { currenciesIn, isSameUnit, signAtEnd, signAtStart } from '../types/currency';
import { unitOf } from '../types/number';
import type { PendingValue } from './content';
import { type Failure, failure } from './lookup';

interface Amount {
  unit?: string;
  range: Range;
  doubts: Failure[];
}

/** How much of the text on each side of a number is looked at. */
const CONTEXT = 20;

/** The sign in the value's text, or else one that the steps or the selector have left behind. */
export function unitBeside({ content, span, value }: PendingValue, declared: readonly string[]): string | undefined {
  const own = unitOf(String(value), declared);
  if (own) return own;
  const { text, element } = content;
  const digits = /\d(?:[\d.,'’ ]*\d)?/.exec(text.slice(span.start, span.end));
  if (!digits) return undefined;
  const start = span.start + digits.index;
  const end = start + digits[0].length;
  const before = text.slice(Math.max(0, start - CONTEXT), start) || neighbourText(element, 'previous');
  const after = text.slice(end, end + CONTEXT) || neighbourText(element, 'next');
  return signAtEnd(before) ?? signAtStart(after);
}

/** The text beside an element, if it is a currency sign and nothing else: `<i>$</i><b>20</b>`. */
function neighbourText(element: Element | undefined, side: 'previous' | 'next'): string {
  let node: Node | null | undefined = element?.[side];
  if (node?.kind === 'text' && !node.value.trim()) node = node[side];
  if (node?.kind === 'element' && node.name !== 'td' && node.first === node.last) node = node.first;
  const text = node?.kind === 'text' && node.value.length <= CONTEXT ? node.value.trim() : '';
  return text && currenciesIn(text) ? text : '';
}

/** Adds a doubt to each of a field's numbers that is in another currency than its first, unless `unit` lists both. */
export function doubtMixedCurrencies({ type }: ValuePlan, values: readonly Amount[]): void {
  if (type.name !== 'number' && type.name !== 'integer') return;
  const isDeclared = (unit: string): boolean => type.units.some((each) => isSameUnit(each, unit));
  let first: string | undefined;
  for (const { unit, doubts, range } of values) {
    if (unit === undefined || unit === first || !currenciesIn(unit)) continue;
    first ??= unit;
    if (isSameUnit(first, unit) || (isDeclared(first) && isDeclared(unit))) continue;
    doubts.push(failure('mixed-currencies', { first, other: unit }, range));
  }
}
