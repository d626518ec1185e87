// Lists the types that a picked value could have. Each is a "reading": a type's keys, and the result of parsing with
// them.
import { uniqueBy } from '../../core/collections';
import { valueTypeOf } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { escapePattern, PATTERN_FLAGS } from '../../core/pattern';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import type { Value } from '../../core/types/reading';
import { readAs } from '../../core/types/types';
import { dateKeys, ordersThatFit } from '../infer/date-type';
import { isUrlAttribute, localeOf, unitsOf } from '../infer/value-type';

export interface TypeOption {
  /** The id that `FieldPick.reading` refers to. */
  id: string;
  keys: Field;
  /** The result of parsing `Readings.sample`. */
  result: string;
}

export interface Readings {
  /** The text on which the readings differ most. */
  sample: string;
  all: TypeOption[];
  /** Readings that yield different dates or numbers, if the page does not show which is right. */
  rivals: TypeOption[];
}

/** One locale for each number style: a decimal point, a decimal comma, and spaces between thousands. */
const NUMBER_LOCALES = ['en', 'de', 'fr'];
const LABEL = /^[^\d\n]{2,40} (?=\S*\d)/;
export const TEXT_LABEL = /^[^\d:\n]{2,40}: /;

export function readingIdOf({ type, format, locale, unit, pattern }: Field): string {
  // Only the pattern distinguishes a whole text from the text after its label.
  return JSON.stringify({ type, format, locale, unit, pattern: type ? undefined : pattern });
}

export function keysOfReading(id: string): Field {
  return JSON.parse(id) as Field;
}

/**
 * Returns the readings that can parse every text, one for each type and result. `inferredKeys` has the inferred keys.
 */
export function readingsOf(page: PageText, field: Field, texts: readonly string[], inferredKeys: Field): Readings {
  const valuesOf = (keys: Field): Value[] | undefined => parseAll(page, field, keys, texts);
  const label = field.pattern === undefined ? LABEL.exec(texts[0] ?? '')?.[0] : undefined;
  const sharedLabel = label && texts.every((text) => text.startsWith(label)) ? label : undefined;
  const candidates = [
    inferredKeys,
    {},
    ...(field.pattern === undefined ? textAfterLabel(texts) : []),
    ...candidateTypesFor(page, field, texts, (keys) => valuesOf(keys) !== undefined),
    ...(sharedLabel ? afterLabel(sharedLabel) : []),
  ];
  function afterLabel(start: string): Field[] {
    const pattern = `${escapePattern(start)}(.+)`;
    const rests = texts.map((text) => text.slice(start.length));
    const fits = (keys: Field): boolean => valuesOf({ pattern, ...keys }) !== undefined;
    return candidateTypesFor(page, field, rests, fits).map((keys) => ({ pattern, ...keys }));
  }
  const read = candidates.flatMap((keys) => {
    const values = valuesOf(keys);
    return values ? { keys, results: values.map((value) => formatValue(value, keys)) } : [];
  });
  // `integer` and `number` both stay although their results are equal, because the user may know that fractions will
  // occur.
  const distinct = uniqueBy(read, ({ keys, results }) => JSON.stringify([keys.type, results]));
  const variety = texts.map((_, at) => new Set(distinct.map(({ results }) => results[at])).size);
  const at = variety.indexOf(variety.reduce((most, each) => Math.max(most, each), 0));
  const all = distinct.map(({ keys, results }) => ({ id: readingIdOf(keys), keys, result: results[at] ?? '' }));
  // Do not ask the user about a date, which is inferred only from evidence, or about a typed value on a page that
  // declares its language.
  const hasLanguage = localeOf(page) !== undefined || htmlElementOf(page.document).attribute('lang') !== undefined;
  const isSettled = inferredKeys.type === 'date' || (inferredKeys.type !== undefined && hasLanguage);
  return { sample: texts[at] ?? '', all, rivals: isSettled ? [] : conflictingReadings(all) };
}

/** Returns the keys that drop a label such as "Judge: ", if every text starts with it. */
function textAfterLabel(texts: readonly string[]): Field[] {
  const label = TEXT_LABEL.exec(texts[0] ?? '')?.[0];
  const isShared = label !== undefined && texts.every((text) => text.startsWith(label) && !text.includes('\n'));
  return isShared ? [{ pattern: `${escapePattern(label)}(.+)` }] : [];
}

function conflictingReadings(readings: readonly TypeOption[]): TypeOption[] {
  const ofTypes = (types: string[]): TypeOption[] =>
    uniqueBy(
      readings.filter(({ keys }) => types.includes(keys.type!)),
      ({ result }) => result,
    );
  return [['date'], ['integer', 'number']].map(ofTypes).find(({ length }) => length > 1) ?? [];
}

function candidateTypesFor(
  page: PageText,
  { attr }: Field,
  texts: readonly string[],
  fits: (keys: Field) => boolean,
): Field[] {
  if (!texts[0]) return [];
  if (isUrlAttribute(attr) || /^https?:/.test(texts[0])) return [{ type: 'url' }];
  const own = localeOf(page);
  const locales = [own, undefined, ...NUMBER_LOCALES];
  const unit = unitsOf(texts);
  const numbers = (['integer', 'number', 'money'] as const).flatMap((type) =>
    locales.flatMap((locale): Field[] => [{ type, locale }, ...(unit ? [{ type, locale, unit }] : [])]),
  );
  const dates = [dateKeys(page, texts[0], own, fits), ...Object.values(ordersThatFit(texts[0], fits))];
  const others = (['date', 'datetime', 'duration', 'version', 'boolean'] as const).map((type) => ({ type }));
  return [...dates.filter((keys) => keys !== undefined), ...numbers, ...others];
}

/**
 * Parses all texts, or returns undefined if any fails or raises a doubt. The field's own pattern has already been
 * applied.
 */
function parseAll(page: PageText, own: Field, keys: Field, texts: readonly string[]): Value[] | undefined {
  const field = { ...own, ...keys };
  const pattern = typeof keys.pattern === 'string' ? new RegExp(keys.pattern, PATTERN_FLAGS) : undefined;
  const parts = texts.map((text) => pattern?.exec(text)?.at(-1) ?? text);
  if (!field.type) return parts;
  const [attribute] = [field.attr ?? []].flat();
  const kind = attribute === undefined ? 'text' : attribute === 'content' ? 'structured' : 'data';
  const origin = { kind, attribute, isCut: field.pattern !== undefined, baseUrl: page.baseUrl() } as const;
  const type = valueTypeOf(field);
  const values: Value[] = [];
  for (const text of parts) {
    const reading = readAs(text, type, origin);
    if (!('value' in reading) || reading.warning) return undefined;
    values.push(reading.value);
  }
  return values;
}

/**
 * Formats a value for the user. A date has its month in words, because the order of the digits is what is uncertain.
 */
function formatValue(value: Value, { type }: Field): string {
  if (typeof value === 'object') return `${value.amount} ${value.currency}`;
  if (type !== 'date') return String(value);
  return new Date(value as string).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}
