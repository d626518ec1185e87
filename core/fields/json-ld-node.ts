// Reads a single JSON-LD node without following references: its keywords, types, currency and items.
import type { JsonValue } from '../select/json-path';
import type { JsonResult } from './json';
import { supertypesOf } from './schema-types';

const CURRENCY_PROPERTIES = ['currency', 'priceCurrency', 'salaryCurrency'];

function membersOf(value: JsonValue): Record<string, JsonValue | undefined> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {};
}

/**
 * Returns the key under which a node stores a keyword. schema.org's context makes `type` and `id` aliases of `@type`
 * and `@id`. But beside `@type`, an `id` that is not a URL is the site's own number, which nodes of other types may
 * share.
 */
export function keyFor(value: JsonValue, property: string): string {
  if (property !== '@type' && property !== '@id') return property;
  const members = membersOf(value);
  const alias = property.slice(1);
  if (property in members || !(alias in members)) return property;
  const { id } = members;
  return property === '@type' || (typeof id === 'string' && (!('@type' in members) || /[:/#]/.test(id)))
    ? alias
    : property;
}

export function idOf(value: JsonValue): string | undefined {
  const id = membersOf(value)[keyFor(value, '@id')];
  return typeof id === 'string' ? id : undefined;
}

export function propertiesOf({ value }: JsonResult): string[] {
  const keywords = [keyFor(value, '@type'), keyFor(value, '@id')];
  return Object.keys(membersOf(value)).filter((key) => !key.startsWith('@') && !keywords.includes(key));
}

export function hasProperty({ value }: JsonResult, property: string): boolean {
  return Object.hasOwn(membersOf(value), keyFor(value, property));
}

/** Returns the bare type names: `Product` for `Product`, `schema:Product` or `https://schema.org/Product`. */
export function typesOf({ value }: JsonResult): string[] {
  const types = [membersOf(value)[keyFor(value, '@type')] ?? []].flat();
  return types.flatMap((type) => (typeof type === 'string' ? type.split(/[/:#]/).at(-1)! : []));
}

export function isSameType(type: string, wanted: string): boolean {
  return type.toLowerCase() === wanted.toLowerCase();
}

/** Whether a type is the wanted one, or one of its subtypes. */
export function isTypeOrSubtype(type: string, wanted: string): boolean {
  return isSameType(type, wanted) || supertypesOf(type).some((supertype) => isSameType(supertype, wanted));
}

/**
 * Returns the node's own currency, or else the currency its price specifications agree on, or else the inherited one.
 */
export function currencyIn({ value, currency }: JsonResult): string | undefined {
  const own = statedCurrency(value);
  const { priceSpecification } = membersOf(value);
  if (own !== undefined || priceSpecification === undefined) return own ?? currency;
  const specified = new Set([priceSpecification].flat().flatMap((each) => statedCurrency(each) ?? []));
  return specified.size === 1 ? [...specified][0] : currency;
}

function statedCurrency(value: JsonValue): string | undefined {
  return CURRENCY_PROPERTIES.map((name) => membersOf(value)[name])
    .find((each): each is string => typeof each === 'string' && each.trim() !== '')
    ?.trim();
}

/** Returns the member at a name or index. If a name is repeated, the last member wins, as in `JSON.parse`. */
export function memberOf(node: JsonResult, step: string | number): JsonResult {
  const value = (node.value as Record<string, JsonValue>)[step]!;
  return { ...node, value, currency: currencyIn(node), syntax: node.block.childrenAt(node.syntax, step).at(-1)! };
}

export function childNodesOf(node: JsonResult): JsonResult[] {
  const { value } = node;
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(membersOf(value));
  const isInner = (step: string | number): boolean =>
    step !== '@context' && typeof (value as Record<string, JsonValue>)[step] === 'object';
  return steps.filter(isInner).map((step) => memberOf(node, step));
}

/** Visits nodes in document order, without recursion. `visit` returns the nodes to descend into. */
export function walk(starts: readonly JsonResult[], visit: (node: JsonResult) => readonly JsonResult[]): void {
  const pending = starts.toReversed();
  for (let node; (node = pending.pop());) for (const inner of visit(node).toReversed()) pending.push(inner);
}

/** Returns the items of a value, with arrays flattened and wrappers such as `@list` removed. */
export function itemsOf(start: JsonResult, wrappers = ['@list', '@set', '@value']): JsonResult[] {
  const items: JsonResult[] = [];
  walk([start], (node) => {
    const { value } = node;
    if (Array.isArray(value)) return value.map((_, index) => memberOf(node, index));
    const wrapper = wrappers.find((key) => key in membersOf(value));
    if (value !== null && (!wrapper || (typesOf(node).length > 0 && wrapper === '@graph'))) items.push(node);
    return wrapper ? [memberOf(node, wrapper)] : [];
  });
  return items;
}

/** True for an item without information, such as `""` or `{ "@type": "Offer" }`. */
export function isBlank(node: JsonResult): boolean {
  const { value } = node;
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && propertiesOf(node).length === 0 && idOf(value) === undefined;
}

/**
 * Returns the steps inside a HowToSection, or inside a HowToStep that lacks the property. Such a node is not expanded
 * for `name`, which is the node's own heading.
 */
export function howToStepsIn(node: JsonResult, property: string): JsonResult[] {
  if (property === 'name' || property === 'itemListElement' || property.startsWith('@')) return [];
  if (!hasProperty(node, 'itemListElement')) return [];
  const isA = (wanted: string): boolean => typesOf(node).some((type) => isSameType(type, wanted));
  const shouldExpand = hasProperty(node, property)
    ? property === 'text' && isA('HowToSection')
    : isA('HowToSection') || isA('HowToStep');
  return shouldExpand ? itemsOf(memberOf(node, 'itemListElement')) : [];
}

/**
 * Two plugins may describe the same page, as an `Article` and as a `BlogPosting`. Events with the same name are
 * distinguished by their date.
 */
export function areSameEntity(first: JsonResult, second: JsonResult): boolean {
  const [a, b] = [membersOf(first.value), membersOf(second.value)];
  const agreeOn = (property: string): boolean => typeof a[property] === 'string' && a[property] === b[property];
  return a.startDate === b.startDate && (agreeOn('headline') || agreeOn('name'));
}

/** Returns a key that is equal for a featured node and its copy in a list, or undefined for a node without a name. */
export function entityKeyOf({ value }: JsonResult): string | undefined {
  const { name, headline, title, startDate, url } = membersOf(value);
  const label = name ?? headline ?? title;
  return label === undefined ? undefined : JSON.stringify([label, startDate, url]);
}

/** Returns the items of an ItemList. The list is the node itself or the node's `mainEntity`. */
export function itemListEntriesOf(node: JsonResult): JsonResult[] {
  const inner = (outer: JsonResult, property: string): JsonResult[] =>
    hasProperty(outer, property) ? itemsOf(memberOf(outer, property)) : [outer];
  const isList = (each: JsonResult): boolean =>
    hasProperty(each, 'itemListElement') && !typesOf(each).includes('BreadcrumbList');
  return inner(node, 'mainEntity')
    .filter(isList)
    .flatMap((list) => inner(list, 'itemListElement'))
    .flatMap((element) => inner(element, 'item'));
}
