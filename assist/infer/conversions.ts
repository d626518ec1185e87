// The steps and the type that make the examples' values of the texts in which they were found.
import { valueTypeOf } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { escapePattern, PATTERN_FLAGS } from '../../core/pattern';
import type { Range } from '../../core/range';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import type { Value } from '../../core/types/reading';
import { readAs } from '../../core/types/types';
import { isMoney, textOfExample, typeOfExample, valueAgrees, type ValueExample } from './examples';
import type { PageIndex } from './page-index';
import { DAY_FIRST, localeOf, MONTH_FIRST, unitsOf } from './value-type';

/** A text that holds an example's value: all of it, or its `span`. */
interface FoundValue {
  index: PageIndex;
  example: ValueExample;
  text: string;
  span?: Range;
}

export interface FieldDraft {
  field: Field;
  /** Lower is simpler, and likelier to hold tomorrow. */
  cost: number;
}

const YEAR_FIRST = ['yyyy/M/d', 'yyyy.M.d', 'yyyy. M. d', 'yyyyMMdd', 'd-MMM-yyyy', 'd-MMM-yy'];
const NUMBER = String.raw`\d(?:[\d.,]*\d)?`;
const COSTS = { pattern: 5.5, repeats: 3, split: 3 };
const MAX_TRIED = 40;
const MAX_PATTERNS = 3;
const MAX_DATA_TEXT = 5000;

/** The keys that could give a value of the example's type, the likeliest first. */
export function typingsFor(example: ValueExample, page: PageText): Field[] {
  const locale = localeOf(page);
  // Some language in which a comma is the decimal mark, and one in which spaces group.
  const locales = [...new Set([locale, undefined, 'de', 'fr'])];
  const short = (formats: string[]): string[] => [...formats, ...formats.map((format) => format.replace('yyyy', 'yy'))];
  const lang = htmlElementOf(page.document).attribute('lang') ?? '';
  const orders = locale || /^en-(?!us|ph)/i.test(lang) ? [DAY_FIRST, MONTH_FIRST] : [MONTH_FIRST, DAY_FIRST];
  const formats = [...orders.flatMap(short), ...YEAR_FIRST];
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
export function conversionsFor(all: readonly FoundValue[], isShared = false): FieldDraft[] {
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
    return typing ? splittingKeysFor(found).map((keys) => ({ field: { ...keys, ...typing }, cost: COSTS.split })) : [];
  }
  const whole = typingOf(({ text }) => text);
  if (whole) return [{ field: whole, cost: 0 }];
  const drafts: FieldDraft[] = [];
  for (const pattern of new Set(patternsFor(found))) {
    const expression = new RegExp(pattern, PATTERN_FLAGS);
    const typing = typingOf(({ text }) => expression.exec(text)?.at(-1));
    // Of several matches the first is meant, which is a warning unless the field says so.
    const repeats = all.some(({ text }) => text.match(new RegExp(expression, `g${PATTERN_FLAGS}`))?.[1] !== undefined);
    const cost = COSTS.pattern + drafts.length / 2 + (repeats ? COSTS.repeats : 0);
    if (typing) drafts.push({ field: { pattern, pick: repeats ? 'first' : undefined, ...typing }, cost });
    if (drafts.length === MAX_PATTERNS) break;
  }
  return drafts;
}

function valueTextOf({ text, span }: FoundValue): string {
  return span ? text.slice(span.start, span.end) : text;
}

/** By the words on each side that all the texts share, and by the value's own form. */
function* patternsFor(found: readonly FoundValue[]): Generator<string> {
  const values = found.map(valueTextOf);
  const befores = found.map(
    ({ text, span }) => /[^\n]*$/.exec(text.slice(Math.max(0, (span?.start ?? 0) - 100), span?.start ?? 0))![0],
  );
  const afters = found.map(({ text, span }) => /^[^\n]*/.exec(text.slice(span?.end ?? text.length))![0]);
  const leads = sharedSides(befores, -1, '^');
  const tails = sharedSides(afters, 1, '$');
  const isNumber = /number|money/.test(typeOfExample(found[0]!.example));
  const ownForm = isNumber ? [numberPatternFor(values)] : sharedFormOf(values);
  const isFigure = ownForm[0] !== undefined && typeOfExample(found[0]!.example) !== 'text';
  // 870 KB is not 1.2 MB.
  const unit = isNumber && leads[0] && leads[0] !== '^' && tails.find((tail) => /^ ?(?:\p{L}{1,3}|[%°])$/u.test(tail));
  const byForm = ownForm.flatMap((body) => [
    ...(unit ? [`${leads[0]}(${body})${unit}`] : []),
    ...leads.filter((lead) => lead !== '^').map((lead) => `${lead}(${body})`),
    ...tails.filter((tail) => tail !== '$').map((tail) => `(${body})${tail}`),
    body,
  ]);
  if (isFigure) yield* byForm;
  for (const lead of leads) for (const tail of tails) yield tail === '$' ? `${lead}(.+)` : `${lead}(.+?)${tail}`;
  for (const lead of leads) yield `${lead}(\\S+)`;
  yield* byForm;
  for (const tail of tails) yield `(\\S+)${tail}`;
  if (found.every((each) => each.text.trimEnd().endsWith(valueTextOf(each)))) yield String.raw`(.+)(?![^])`;
  const lines = new Set(found.map(({ text, span }) => text.slice(0, span?.start ?? 0).split('\n').length - 1));
  if (lines.size === 1 && !lines.has(0) && leads[0] === '^')
    yield `${String.raw`\n.*`.repeat([...lines][0]! - 1)}\\n(.+)`;
  if (values.some((value) => value.includes('\n'))) for (const lead of leads) yield `${lead}([^]+)`;
}

function numberPatternFor(values: readonly string[]): string {
  return values.some((value) => /^[-−]/.test(value)) ? `[-−]?${NUMBER}` : NUMBER;
}

/** None if the values differ in form, or are words, whose form tells nothing. */
function sharedFormOf(values: readonly string[]): string[] {
  const forms = [...new Set(values.map(formPatternOf))];
  return forms.length === 1 && /\d/.test(values[0]!) ? forms : [];
}

/** A pattern for these words, with any numbers in place of theirs. */
export function anyNumberPatternOf(words = ''): string {
  return escapePattern(words).replace(/\d+/g, '\\d+');
}

/** Patterns for the one, two and three words or marks that all the texts have beside the value. */
function sharedSides(sides: readonly string[], direction: -1 | 1, edge: string): string[] {
  if (sides.every((side) => !side.trim())) return [edge];
  const token = direction < 0 ? /(?:\p{L}+|\d+|[^\p{L}\d\s])\s*/gu : /\s*(?:\p{L}+|\d+|[^\p{L}\d\s])/gu;
  const tokens = sides.map((side) => side.match(token) ?? []);
  const general = (words: string[]): string => anyNumberPatternOf(words.join(''));
  const shared = [1, 2, 3].flatMap((count) => {
    const [pattern, other] = new Set(
      tokens.map((all) => general(direction < 0 ? all.slice(-count) : all.slice(0, count))),
    );
    return other === undefined && pattern ? pattern : [];
  });
  // A colon says little without its label, and some texts may end with the value.
  const labelled = shared.toSorted((a, b) => Number(/^:\s*$/.test(a)) - Number(/^:\s*$/.test(b)));
  const filled = sides.filter((side) => side.trim());
  const optional = filled.length < sides.length ? sharedSides(filled, direction, edge).slice(0, 1) : [];
  return [...labelled, ...optional.map((side) => `(?:${side}|${edge})`)];
}

/** `\d+-\p{L}+` for `12-AB`. */
export function formPatternOf(value: string): string {
  return value.replace(/\d+|\p{L}+|[^]/gu, (token) =>
    /^\d/.test(token) ? '\\d+' : /^\p{L}/u.test(token) ? '\\p{L}+' : escapePattern(token),
  );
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
  const lead = sharedSides([found[0]!.text.slice(0, found[0]!.span?.start)], -1, '^')[0]!;
  return [
    ...(separators.length <= 2 && separators.every(Boolean) ? [{ split }, { pattern: `${lead}([^]+)`, split }] : []),
    ...(otherForm ? [] : [{ pattern: form, global: true }]),
  ];
}
