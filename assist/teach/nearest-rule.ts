// Finds the rule that comes closest to the marked matches, for when no selector matches exactly those elements.
import { html } from 'parse5';
import { maxBy, jaccardIndex, take, uniqueBy } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import { descendantsOf, type Element } from '../../core/parse/tree';
import { matcherFor } from '../../core/select/compile';
import { LIST_WEIGHTS } from '../infer/list-weights';
import type { PageIndex } from '../infer/page-index';
import { selectorsFor } from '../infer/selector';
import { elementWithAttribute, type PickedValue } from './values';

const MAX_SELECTORS = 40;

/** Returns a list whose records include the clicked ones, and exclude those from which the user has removed a match. */
export function nearestList(
  index: PageIndex,
  recordElements: readonly Element[],
  members: readonly PickedValue[],
): Field | undefined {
  const order = index.extraction.order();
  const containsAny = (top: Element, elements: readonly Element[]): boolean =>
    elements.some((each) => order.contains(top, each));
  const clicked = members.flatMap(({ examples }) => examples);
  const removed = members
    .flatMap((value) => value.removed)
    .filter((each) => !recordElements.some((top) => order.contains(top, each)));
  const required = recordElements.filter((top) => containsAny(top, clicked));
  const each = nearestSelector(index, recordElements, required, (other) => containsAny(other, removed));
  if (!each) return undefined;
  const fields = members.map((value) => [value.name, nearestValue(index, value, recordElements)] as const);
  return fields.every(([, field]) => field)
    ? { each, fields: Object.fromEntries(fields) as Field['fields'] }
    : undefined;
}

/**
 * Returns a field that matches the clicked elements and no removed ones. With `records`, its selector is relative to
 * each record.
 */
export function nearestValue(index: PageIndex, value: PickedValue, records?: readonly Element[]): Field | undefined {
  const order = index.extraction.order();
  const { attr, cells = [value.matches] } = value;
  const isInside = (element: Element): boolean => records?.some((top) => order.contains(top, element)) ?? true;
  const holdersOf = (elements: readonly Element[]): Element[] =>
    elements.flatMap((element) => elementWithAttribute(element, attr) ?? []).filter(isInside);
  const [wanted, required] = [holdersOf(value.matches), holdersOf(value.examples)];
  if (!required[0]) return undefined;
  if (records?.includes(required[0])) return { attr };
  const removed = new Set(holdersOf(value.removed));
  const select = nearestSelector(index, wanted, required, (other) => removed.has(other), records);
  const many = cells.some(({ length }) => length > 1) || undefined;
  return select === undefined ? undefined : { select, pick: many ? undefined : 'first', attr, many };
}

/**
 * Tries selectors for all `wanted` elements and for only the `required` ones. Returns the one whose matches are closest
 * to `wanted`.
 */
function nearestSelector(
  { page: { document } }: PageIndex,
  wanted: readonly Element[],
  required: readonly Element[],
  isExcluded: (element: Element) => boolean,
  scopes?: readonly Element[],
): string | undefined {
  if (!required[0]) return undefined;
  const search = { scopes, tolerates: (other: Element): boolean => !isExcluded(other) };
  const places =
    scopes?.flatMap((scope) => descendantsOf(scope).map((element) => ({ element, scope }))) ??
    document.elements.map((element) => ({ element, scope: undefined }));
  const marked = new Set(wanted);
  const selectors = [wanted, required].flatMap((targets) =>
    take(selectorsFor(document, targets, search), MAX_SELECTORS),
  );
  const results = uniqueBy(selectors, ({ text }) => text).map(({ text }) => {
    const matches = matcherFor(text, document.mode === html.DOCUMENT_MODE.QUIRKS);
    const found = places.filter(({ element, scope }) => matches(element, scope)).map(({ element }) => element);
    return { text, agreement: jaccardIndex(new Set(found), marked) };
  });
  const best = maxBy(results, ({ agreement }) => agreement);
  return best && best.agreement >= LIST_WEIGHTS.minAgreement ? best.text : undefined;
}
