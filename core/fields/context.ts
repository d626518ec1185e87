// Reports a doubt when a value takes its currency or time zone from the contract, but the page names a different one.
import type { ValuePlan } from '../contract/plan';
import type { PageText } from '../text/page-text';
import { currenciesIn, currencyOfUnit } from '../types/currency';
import type { Value } from '../types/reading';
import { localTimeAt, hasOffset, offsetMinutesOf } from '../types/time-zone';
import { zoneMeaningsOf, zoneAtStart } from '../types/zone-names';
import type { PendingValue } from './content';
import { type FieldProblem, fieldProblem } from './lookup';

/** No time zone has a longer name. */
const MAX_ZONE_LENGTH = 48;
/** A bare `-05:00` does not match, because it may be the end of a time range. */
const OFFSET_AT_START = /^ ?\(?((?:UTC|GMT) ?[-+−]\d\d?(?::?\d\d)?|\+\d\d:?\d\d|(?<= )[-−][01]\d[03]0|Z)\b/;
const ENDS_IN_LOCAL_TIME = /(?<![-+−\d:])\d\d?(?:[:.h]\d\d){0,2}(?: ?(?:[ap]\.?m\.?|Uhr|h))?$/i;
/** Group 1 is the context that marks a code as a currency ("in EUR", "5 EUR"). Group 2 is the sign or code. */
const SIGN_IN_TEXT = /(\b(?:in|en) |\d ?|[("])?([A-Z]{0,2}\p{Sc}|(?<![A-Za-z])[A-Z]{3}\b)/gu;

/** For each sign in a page's text, whether it is certainly meant as a currency. */
const signsByPage = new WeakMap<PageText, Map<string, boolean>>();

/** `unit` is the currency or unit that the page shows beside an amount. */
export function currencyOrZoneDoubt(
  page: PageText,
  { type }: ValuePlan,
  pending: PendingValue,
  value: Value,
  unit: string | undefined,
): FieldProblem | undefined {
  const { content, isConstant } = pending;
  const text = String(pending.value);
  if (isConstant) return undefined;
  if (type.name === 'datetime' && type.timeZone !== undefined) {
    const zone = conflictingZoneAfter(pending, Date.parse(value as string), type.timeZone);
    const advice = `The page goes on with "${zone}", which is not the time of "timeZone". Make "pattern" take it too, or match it outside the group if it is not meant.`;
    return zone ? fieldProblem('doubtful-time', { text, value: value as string, advice }, content.range) : undefined;
  }
  if (typeof value !== 'object' || content.currency !== undefined || currencyOfUnit(unit ?? '')) return undefined;
  const sign = conflictingCurrencyOn(page, value.currency);
  const advice = `It has no sign, and the page names "${sign}" but never ${value.currency}. Correct "currency".`;
  const data = { text, value: `${value.amount} ${value.currency}`, advice };
  return sign ? fieldProblem('doubtful-number', data, content.range) : undefined;
}

/**
 * Returns the time zone that follows the pattern's match, unless that zone agrees with `timeZone` by name or offset.
 */
function conflictingZoneAfter(
  { content, span, match }: PendingValue,
  instant: number,
  timeZone: string,
): string | undefined {
  const kept = content.text.slice(Math.max(span.start, span.end - MAX_ZONE_LENGTH), span.end);
  if (match?.end !== span.end || !ENDS_IN_LOCAL_TIME.test(kept)) return undefined;
  const after = content.text.slice(span.end, span.end + MAX_ZONE_LENGTH).replace(/^:\d\d(?:\.\d+)?/, '');
  const clock = localTimeAt(instant, timeZone);
  const offset = OFFSET_AT_START.exec(after)?.[1];
  if (offset) return hasOffset(timeZone, clock, offsetMinutesOf(offset)) ? undefined : offset;
  const { name = '' } = zoneAtStart(after) ?? {};
  // Lower-case names are ignored, because "est" and "West" are also ordinary words.
  const meanings = name === name.toUpperCase() || name.includes(' ') ? zoneMeaningsOf(name) : [];
  const agrees = meanings.some(
    (meaning) =>
      localTimeAt(instant, meaning.home) === clock ||
      (meaning.offset !== undefined && hasOffset(timeZone, clock, meaning.offset)),
  );
  return meanings.length === 0 || agrees ? undefined : name;
}

/** Returns a currency sign found on the page, unless some sign on the page can mean the currency `code`. */
function conflictingCurrencyOn(page: PageText, code: string): string | undefined {
  if (!signsByPage.has(page)) {
    const found = new Map<string, boolean>();
    for (const [, mark, sign = ''] of page.text.matchAll(SIGN_IN_TEXT)) {
      if (!found.get(sign) && currenciesIn(sign)) found.set(sign, mark !== undefined || /\p{Sc}/u.test(sign));
    }
    signsByPage.set(page, found);
  }
  const signs = [...signsByPage.get(page)!];
  if (signs.some(([sign]) => currencyOfUnit(sign)?.includes(code))) return undefined;
  return signs.find(([, isCertain]) => isCertain)?.[0];
}
