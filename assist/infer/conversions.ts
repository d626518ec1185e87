// The steps and the type that make the examples' values of the texts in which they were found.
import { valueTypeOf } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { PATTERN_FLAGS } from '../../core/pattern';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import type { Value } from '../../core/types/reading';
import { readAs } from '../../core/types/types';
import { uniqueBy } from '../collections';
import { DAY_FIRST, MONTH_FIRST } from './date-type';
import { isMoney, textOfExample, typeOfExample, valueAgrees, type ValueExample } from './examples';
import type { PageIndex } from './page-index';
import { formPatternOf, type FoundValue, type PatternDraft, patternsFor, sidesOf, valueTextOf } from './patterns';
import { localeOf, unitsOf } from './value-type';
import { WEIGHTS } from './weights';

export interface FieldDraft {
  field: Field;
  /** Lower is simpler, and likelier to hold tomorrow. */
  cost: number;
  /** For a single value: the place that it is read in, and whether the page calls that as the field is called. */
  origin?: { key: string; isNamed: boolean };
}

const YEAR_FIRST = ['yyyy/M/d', 'yyyy.M.d', 'yyyy. M. d', 'yyyyMMdd', 'd-MMM-yyyy', 'd-MMM-yy'];
export const DAY_OR_MONTH_FIRST = new Set<unknown>(withShortYears([...DAY_FIRST, ...MONTH_FIRST]));
const MAX_TRIED = 40;
const MAX_PATTERNS = 3;
const MAX_DATA_TEXT = 5000;

function withShortYears(formats: readonly string[]): string[] {
  return [...formats, ...formats.map((format) => format.replace('yyyy', 'yy'))];
}

/** Each of the first with the keys of each of the second. */
export function combined(first: readonly FieldDraft[], second: readonly FieldDraft[]): FieldDraft[] {
  return first.flatMap((a) =>
    second.map((b) => ({
      field: { ...a.field, ...b.field, pick: a.field.pick ?? b.field.pick },
      cost: a.cost + b.cost,
    })),
  );
}

/** The keys that could give a value of the example's type, the likeliest first. */
export function typingsFor(example: ValueExample, page: PageText): Field[] {
  const locale = localeOf(page);
  // Some language in which a comma is the decimal mark, and one in which spaces group.
  const locales = [...new Set([locale, undefined, 'de', 'fr'])];
  const lang = htmlElementOf(page.document).attribute('lang') ?? '';
  const orders = locale || /^en-(?!us|ph)/i.test(lang) ? [DAY_FIRST, MONTH_FIRST] : [MONTH_FIRST, DAY_FIRST];
  const formats = [...orders.flatMap(withShortYears), ...YEAR_FIRST];
  const spoken = [...new Set([undefined, locale])].map((each) => ({ locale: each }));
  switch (typeOfExample(example)) {
    case 'number':
      return [...locales.map((each): Field => ({ type: 'number', locale: each })), { type: 'duration' }];
    case 'money':
      return [undefined, isMoney(example) ? example.currency : undefined].flatMap((currency) =>
        locales.map((each): Field => ({ type: 'money', currency, locale: each })),
      );
    case 'date':
      return [...spoken, ...formats.map((format) => ({ format }))].map((keys) => ({ type: 'date', ...keys }));
    case 'datetime':
      // The page's own words come first: an instant in UTC would not be spelled as the example is.
      return [
        ...(textOfExample(example).endsWith('Z') ? [] : [{}]),
        ...[undefined, 'UTC'].flatMap((timeZone) =>
          spoken.map((keys): Field => ({ type: 'datetime', ...keys, timeZone })),
        ),
      ];
    case 'url':
      return [{ type: 'url' }, {}];
    case 'boolean':
      return [{ type: 'boolean' }];
    default:
      return [{}];
  }
}

/** What each of the typings makes of a text, where it can read it. */
export function typedValuesOf(text: string, typings: readonly Field[], { page, extraction }: PageIndex): Value[] {
  const origin = { kind: 'data', baseUrl: page.baseUrl(), now: extraction.circumstances.now } as const;
  return typings.flatMap((keys) => {
    const reading = readAs(text, valueTypeOf(keys), origin);
    return 'value' in reading ? [reading.value] : [];
  });
}

/** Whether one of the typings reads a text of the page's data as the example. */
export function dataGives(text: string, example: ValueExample, typings: readonly Field[], index: PageIndex): boolean {
  return (
    text.length < MAX_DATA_TEXT &&
    typedValuesOf(text.trim(), typings, index).some((value) => valueAgrees(example, value))
  );
}

/** The simplest few that give every value. `isShared` says that several values lie in one text. */
export function conversionsFor(
  all: readonly FoundValue[],
  isShared = false,
  isOfUse: (pattern: PatternDraft) => boolean = () => true,
): (FieldDraft & { phrase?: string })[] {
  const found = all.slice(0, MAX_TRIED);
  const [first] = found as [FoundValue];
  const typings = typingsFor(first.example, first.index.page);
  const unit = typings[0]!.type === 'number' ? unitsOf(all.map(({ text }) => text)) : undefined;
  if (unit) typings.push(...typings.filter(({ type }) => type === 'number').map((keys) => ({ ...keys, unit })));
  const typingOf = (textOf: (each: FoundValue) => string | undefined): Field | undefined => {
    const texts = found.map(textOf);
    const gives = (keys: Field, at: number): boolean =>
      typedValuesOf(texts[at]!.trim(), [keys], found[at]!.index).some((value) =>
        valueAgrees(found[at]!.example, value),
      );
    return texts.includes(undefined) ? undefined : typings.find((keys) => texts.every((_, at) => gives(keys, at)));
  };
  if (isShared) {
    const typing = typingOf(valueTextOf);
    return typing
      ? splittingKeysFor(found).map((keys) => ({ field: { ...keys, ...typing }, cost: WEIGHTS.split }))
      : [];
  }
  const whole = typingOf(({ text }) => text);
  if (whole) return [{ field: whole, cost: 0 }];
  const drafts: (FieldDraft & { phrase?: string })[] = [];
  for (const { pattern, phrase, cost: own } of uniqueBy(patternsFor(found).filter(isOfUse), (each) => each.pattern)) {
    const expression = new RegExp(pattern, PATTERN_FLAGS);
    const typing = typingOf(({ text }) => expression.exec(text)?.at(-1));
    // Of several matches the first is meant, which is a warning unless the field says so.
    const repeats = all.some(({ text }) => text.match(new RegExp(expression, `g${PATTERN_FLAGS}`))?.[1] !== undefined);
    const cost = WEIGHTS.pattern + own + drafts.length * WEIGHTS.laterPattern + (repeats ? WEIGHTS.repeats : 0);
    if (typing) drafts.push({ field: { pattern, pick: repeats ? 'first' : undefined, ...typing }, cost, phrase });
    if (drafts.length === MAX_PATTERNS) break;
  }
  return drafts;
}

function splittingKeysFor(found: readonly FoundValue[]): Field[] {
  const gaps = found.slice(1).flatMap(({ text, span }, at) => {
    const previous = found[at]!;
    return previous.text === text && previous.span && span ? text.slice(previous.span.end, span.start) : [];
  });
  const separators = [
    ...new Set(gaps.map((gap) => (gap.includes('\n') ? '\n' : /\p{L}/u.test(gap) ? gap : gap.trim() || gap))),
  ];
  const split = separators.length === 1 ? separators[0] : separators;
  const [form, otherForm] = new Set(found.map(({ example }) => formPatternOf(textOfExample(example))));
  const lead = sidesOf(found.slice(0, 1), -1)[0]!.pattern;
  return [
    ...(separators.length <= 2 && separators.every(Boolean) ? [{ split }, { pattern: `${lead}([^]+)`, split }] : []),
    ...(otherForm ? [] : [{ pattern: form, global: true }]),
  ];
}
