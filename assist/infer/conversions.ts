// Finds the conversion (`pattern`, `split`, `type` and so on) that turns text from the page into the example values.
import { uniqueBy } from '../../core/collections';
import { valueTypeOf } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { PATTERN_FLAGS } from '../../core/pattern';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import type { Value } from '../../core/types/reading';
import { readAs } from '../../core/types/types';
import { DAY_FIRST, MONTH_FIRST } from './date-type';
import { isMoney, textOfExample, typeOfExample, matchesValueExample, type ValueExample } from './examples';
import type { PageIndex } from './page-index';
import {
  formatPatternOf,
  type FoundValue,
  type PatternDraft,
  patternsFor,
  sharedContextsOf,
  valueTextOf,
} from './patterns';
import { localeOf, unitsOf } from './value-type';
import { WEIGHTS } from './weights';

export interface FieldDraft {
  field: Field;
  /** The lower the cost, the simpler the field and the likelier it is to survive changes to the page. */
  cost: number;
  /**
   * Set for a single value. `key` identifies where the value is read. `isNamed` is true if the page's name for the
   * value matches the field's name.
   */
  origin?: { key: string; isNamed: boolean };
}

const YEAR_FIRST = ['yyyy/M/d', 'yyyy.M.d', 'yyyy. M. d', 'yyyyMMdd', 'd-MMM-yyyy', 'd-MMM-yy'];
export const DAY_OR_MONTH_FIRST = new Set<unknown>(withShortYears([...DAY_FIRST, ...MONTH_FIRST]));
const MAX_VALUES_TRIED = 40;
const MAX_PATTERNS = 3;
const MAX_DATA_TEXT = 5000;

function withShortYears(formats: readonly string[]): string[] {
  return [...formats, ...formats.map((format) => format.replace('yyyy', 'yy'))];
}

/** Merges every draft of `first` with every draft of `second`, and adds up their costs. */
export function combineDrafts(first: readonly FieldDraft[], second: readonly FieldDraft[]): FieldDraft[] {
  return first.flatMap((a) =>
    second.map((b) => ({
      field: { ...a.field, ...b.field, pick: a.field.pick ?? b.field.pick },
      cost: a.cost + b.cost,
    })),
  );
}

/**
 * Returns the "typings" to try for an example, likeliest first. A typing is a `type` with its options, such as
 * `locale`.
 */
export function typingsFor(example: ValueExample, page: PageText): Field[] {
  const locale = localeOf(page);
  // German stands for any language with a decimal comma, and French for any that groups digits with spaces.
  const locales = [...new Set([locale, undefined, 'de', 'fr'])];
  const lang = htmlElementOf(page.document).attribute('lang') ?? '';
  const orders = locale || /^en-(?!us|ph)/i.test(lang) ? [DAY_FIRST, MONTH_FIRST] : [MONTH_FIRST, DAY_FIRST];
  const formats = [...orders.flatMap(withShortYears), ...YEAR_FIRST];
  const localeKeys = [...new Set([undefined, locale])].map((each) => ({ locale: each }));
  switch (typeOfExample(example)) {
    case 'number':
      return [...locales.map((each): Field => ({ type: 'number', locale: each })), { type: 'duration' }];
    case 'money':
      return [undefined, isMoney(example) ? example.currency : undefined].flatMap((currency) =>
        locales.map((each): Field => ({ type: 'money', currency, locale: each })),
      );
    case 'date':
      return [...localeKeys, ...formats.map((format) => ({ format }))].map((keys) => ({ type: 'date', ...keys }));
    case 'datetime':
      // Plain text is tried first, because conversion to UTC would lose the offset that the example is written with.
      return [
        ...(textOfExample(example).endsWith('Z') ? [] : [{}]),
        ...[undefined, 'UTC'].flatMap((timeZone) =>
          localeKeys.map((keys): Field => ({ type: 'datetime', ...keys, timeZone })),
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

/** Parses the text with each typing, and returns the values of the typings that succeed. */
export function typedValuesOf(text: string, typings: readonly Field[], { page, extraction }: PageIndex): Value[] {
  const origin = { kind: 'data', baseUrl: page.baseUrl(), now: extraction.pageContext.now } as const;
  return typings.flatMap((keys) => {
    const reading = readAs(text, valueTypeOf(keys), origin);
    return 'value' in reading ? [reading.value] : [];
  });
}

/** True if one of the typings parses a text from the page's JSON or JSON-LD as the example value. */
export function dataTextMatches(
  text: string,
  example: ValueExample,
  typings: readonly Field[],
  index: PageIndex,
): boolean {
  return (
    text.length < MAX_DATA_TEXT &&
    typedValuesOf(text.trim(), typings, index).some((value) => matchesValueExample(example, value))
  );
}

/**
 * Returns the few simplest conversions that produce every example value. `sharesOneText` is true if one text contains
 * several of the values.
 */
export function conversionsFor(
  all: readonly FoundValue[],
  sharesOneText = false,
  acceptsPattern: (pattern: PatternDraft) => boolean = () => true,
): (FieldDraft & { phrase?: string })[] {
  const found = all.slice(0, MAX_VALUES_TRIED);
  const [first] = found as [FoundValue];
  const typings = typingsFor(first.example, first.index.page);
  const unit = typings[0]!.type === 'number' ? unitsOf(all.map(({ text }) => text)) : undefined;
  if (unit) typings.push(...typings.filter(({ type }) => type === 'number').map((keys) => ({ ...keys, unit })));
  const typingOf = (textOf: (each: FoundValue) => string | undefined): Field | undefined => {
    const texts = found.map(textOf);
    const gives = (keys: Field, at: number): boolean =>
      typedValuesOf(texts[at]!.trim(), [keys], found[at]!.index).some((value) =>
        matchesValueExample(found[at]!.example, value),
      );
    return texts.includes(undefined) ? undefined : typings.find((keys) => texts.every((_, at) => gives(keys, at)));
  };
  if (sharesOneText) {
    const typing = typingOf(valueTextOf);
    return typing
      ? splittingKeysFor(found).map((keys) => ({ field: { ...keys, ...typing }, cost: WEIGHTS.split }))
      : [];
  }
  const whole = typingOf(({ text }) => text);
  if (whole) return [{ field: whole, cost: 0 }];
  const drafts: (FieldDraft & { phrase?: string })[] = [];
  for (const { pattern, phrase, cost: own } of uniqueBy(
    patternsFor(found).filter(acceptsPattern),
    (each) => each.pattern,
  )) {
    const expression = new RegExp(pattern, PATTERN_FLAGS);
    const typing = typingOf(({ text }) => expression.exec(text)?.at(-1));
    // A pattern that matches several times causes a warning, unless the field has `pick`.
    const repeats = all.some(({ text }) => text.match(new RegExp(expression, `g${PATTERN_FLAGS}`))?.[1] !== undefined);
    const cost = WEIGHTS.pattern + own + (repeats ? WEIGHTS.repeats : 0);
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
  const [form, otherForm] = new Set(found.map(({ example }) => formatPatternOf(textOfExample(example))));
  const lead = sharedContextsOf(found.slice(0, 1), -1)[0]!.pattern;
  return [
    ...(separators.length <= 2 && separators.every(Boolean) ? [{ split }, { pattern: `${lead}([^]+)`, split }] : []),
    ...(otherForm ? [] : [{ pattern: form, global: true }]),
  ];
}
