// The table of all keys that a field can have. The schema, the checks of which keys go together, and every list of keys
// are derived from this table. To add a step, add one entry. Steps run in the table's order.
import * as z from 'zod/mini';
import { escapePattern } from '../pattern';
import { jsonPathProblem } from '../select/json-path';
import { dateFormatProblem } from '../types/date-format';
import { localeProblem } from '../types/locale';
import { currencyProblem } from '../types/money';
import { type Scalar, YEAR_CHOICES } from '../types/reading';
import { timeZoneProblem } from '../types/time-zone';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';
import { replacementProblem, templateProblem } from './placeholders';
import type { RulePath } from './rule-path';
import { marker } from './rule-schema';
import {
  checkedString,
  count,
  defaulted,
  doubtCodes,
  oneOrMore,
  optional,
  pattern,
  phrase,
  selector,
} from './schema-parts';
import {
  applyPattern,
  applyReplace,
  type StepContext,
  type StepInput,
  type StepOutcome,
  type StepResult,
} from './step-patterns';

/**
 * Maps each role to the kind of field that its keys belong to. Undefined means any kind. A key's own `on` overrides
 * this.
 */
const ROLES = {
  /** Keys that narrow where the field searches. */
  place: undefined,
  /** Keys that say what the field reads there. */
  source: undefined,
  step: 'value',
  type: 'value',
  constraint: 'value',
  /** Keys that say how many values or records there may be. */
  presence: undefined,
  /** Keys that find a list's records. */
  records: 'list',
  /** Keys that filter or check a list's records. */
  rule: 'list',
  follow: undefined,
  structure: undefined,
  report: undefined,
} as const;
export type Role = keyof typeof ROLES;

export interface FieldKey {
  schema: z.ZodMiniType;
  /** The description that hover and completion show. */
  doc: string;
  role: Role;
  on?: 'value';
  /** If set, the key applies only to these types. */
  types?: readonly FieldType[];
  /** If set, the key is allowed only with this source of records. */
  onlyWith?: 'sections' | 'table';
  /** If true, the key cannot be used in JSON. */
  needsElements?: boolean;
  /** If true, the key's value cannot be an empty list. */
  needsEntries?: boolean;
  /** If true, the key is also allowed in `next`, to read the link to the next page. */
  inLink?: boolean;
  step?: StepKind;
}

interface StepKind<Written = unknown> {
  /** If true, a list is treated as several steps, one per item. */
  isRepeated?: boolean;
  /** Runs the step, and returns one outcome per input. */
  apply(inputs: readonly StepInput[], written: Written, context: StepContext): StepOutcome[];
  /** Validates the step as written. `keys` is the path from the step to the problem. */
  check?(written: Written, field: { case?: LetterCase }, report: (problem?: string, ...keys: RulePath) => void): void;
}

function defineStep<Written>(kind: StepKind<Written>): StepKind {
  return kind;
}

type LetterCase = 'lower' | 'upper';

const FIELD_TYPES = [
  'text',
  'integer',
  'number',
  'money',
  'date',
  'datetime',
  'duration',
  'version',
  'url',
  'boolean',
] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

const NUMBER_TYPES: FieldType[] = ['integer', 'number', 'money'];
const DATE_TYPES: FieldType[] = ['date', 'datetime'];
const ORDERED_TYPES: FieldType[] = [...NUMBER_TYPES, ...DATE_TYPES, 'duration', 'version'];

const expression = z.string().check(z.meta({ 'x-holds': 'expression' }));
const column = z.string().check(z.meta({ 'x-holds': 'column' }));
const label = phrase.check(z.meta({ 'x-holds': 'label' }));
const ldPath = checkedString(ldPathProblem).check(z.meta({ 'x-holds': 'ld' }));
const nonEmptyString = z.string().check(z.minLength(1));
const attribute = nonEmptyString.check(z.meta({ 'x-holds': 'attribute' }));
const jsonPath = checkedString(jsonPathProblem).check(z.meta({ 'x-holds': 'jsonpath' }));
const format = checkedString(dateFormatProblem).check(
  z.meta({ examples: ['dd/MM/yyyy', 'MM/dd/yyyy', 'd MMM yy HH:mm'] }),
);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const bound = z.union([z.number(), z.string()]);

const locale = checkedString(localeProblem).check(
  z.meta({ examples: ['en', 'en-IN', 'de', 'de-CH', 'fr', 'es', 'pt-BR', 'ja'] }),
);

const timeZone = checkedString(timeZoneProblem).check(
  z.meta({ examples: ['UTC', 'Europe/Berlin', 'America/New_York'] }),
);

const currency = checkedString(currencyProblem).check(z.meta({ examples: ['USD', 'EUR', 'GBP', 'CAD', 'JPY'] }));

const separator = checkedString((text) => {
  if (text === '') return 'An empty separator would split between all characters.';
  return /^\\[nt]$/.test(text) ? `In single quotes or none, ${text} is two characters. Write "${text}".` : undefined;
});

export function ldPathProblem(path: string): string | undefined {
  if (/^[^\s.$[\]*]+(?:\.[^\s.$[\]*]+)*$/.test(path)) return undefined;
  return `${quote(path)} is not a path of names such as Product.offers.price. A list needs no [*]; "pick" takes one of its items.`;
}

const replacement = z.strictObject({
  pattern: pattern.check(z.describe('Every match of this regular expression is replaced.')),
  with: defaulted(
    z.string(),
    '',
    'The replacement text. `$1` is the first capture group, `$&` the whole match and `$$` a dollar sign.',
  ),
});

const nullableScalar = z.union([scalar, z.null()]);
const patternTest = { pattern: optional(pattern, 'The value must match this regular expression.') };
const negation = z.union([nullableScalar, z.array(nullableScalar).check(z.minLength(1)), z.strictObject(patternTest)]);
const condition = z.union([
  nullableScalar,
  z.array(nullableScalar).check(z.minLength(1)),
  z.strictObject({ ...patternTest, not: optional(negation, 'What the value must not be, or match.') }),
]);
export type WrittenCondition = z.output<typeof condition>;

const order = z.strictObject({
  by: z.string().check(z.describe('The field that the records are ordered by.')),
  direction: defaulted(z.enum(['ascending', 'descending']), 'ascending', 'Newest first is `descending`.'),
});

export const FIELD_KEYS = {
  select: {
    schema: oneOrMore(selector),
    doc: 'A CSS selector for the element that contains the value. You can list alternatives. Using any but the first produces a warning.',
    role: 'place',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  column: {
    schema: oneOrMore(column),
    doc: "In a table: reads the cell under this header. The whole header must match, ignoring case. `''` matches a blank header. You can list alternatives.",
    role: 'place',
    needsEntries: true,
  },
  label: {
    schema: oneOrMore(label),
    doc: "Reads the value next to this label: its `dd`, the row's next cell, or the rest of its line. The whole label must match. You can list alternatives.",
    role: 'place',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  preceding: {
    schema: selector,
    doc: 'In a record: reads the nearest match that starts before the record, such as a heading above it.',
    role: 'place',
    needsElements: true,
  },
  ld: {
    schema: ldPath,
    doc: 'A path into the JSON-LD, starting with a type: `Product.offers.price`. With `fields`, each node is a record.',
    role: 'source',
    inLink: true,
  },
  attr: {
    schema: oneOrMore(attribute),
    doc: 'Reads this attribute instead of the text. With a list, reads the first attribute that has a value.',
    role: 'source',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  after: {
    schema: phrase,
    doc: 'With `json`: the JSON starts after this text, and ends where the JSON value ends.',
    role: 'source',
    needsElements: true,
    inLink: true,
  },
  json: {
    schema: jsonPath,
    doc: "A JSONPath into the element's content. With `fields`, each result is a record.",
    role: 'source',
    inLink: true,
  },
  value: { schema: nullableScalar, doc: 'A constant.', role: 'source', on: 'value' },
  template: {
    schema: checkedString(templateProblem),
    doc: "Joins the field's `parts` into one text: `'{day} {time}'`.",
    role: 'source',
    on: 'value',
    inLink: true,
  },
  compute: {
    schema: expression,
    doc: 'A JavaScript expression. It can use its `parts`, the fields before it, `top` and the variables. With `fields`, an array becomes a list and an object becomes a group.',
    role: 'source',
    on: 'value',
    inLink: true,
  },

  pattern: {
    schema: pattern,
    doc: 'Keeps the first capture group of this regular expression, or the whole match if it has no group.',
    role: 'step',
    inLink: true,
    step: defineStep({ apply: applyPattern }),
  },
  global: {
    schema: z.boolean(),
    doc: 'With `pattern` and `many`: keeps every match in a text, not just the first.',
    role: 'step',
  },
  split: {
    schema: oneOrMore(separator),
    doc: 'With `many`: splits the text at these separators. The pieces are trimmed, and empty pieces are dropped.',
    role: 'step',
    needsEntries: true,
    step: defineStep({ apply: applySplit }),
  },
  replace: {
    schema: oneOrMore(replacement),
    doc: 'Replaces every match of a pattern, then trims. A list of replacements is applied in order.',
    role: 'step',
    inLink: true,
    step: defineStep<z.output<typeof replacement>>({
      isRepeated: true,
      apply: applyReplace,
      check: (written, _field, report) => report(replacementProblem(written.pattern, written.with), 'with'),
    }),
  },
  case: {
    schema: z.enum(['lower', 'upper']),
    doc: 'Changes the letter case.',
    role: 'step',
    step: defineStep<LetterCase>({
      apply: (inputs, to) => inputs.map(({ text }) => ({ value: changeCase(text, to) })),
    }),
  },
  map: {
    schema: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
    doc: 'Replaces whole texts before `type` reads them. `null` means no value. Other texts pass unchanged.',
    role: 'step',
    inLink: true,
    step: defineStep({
      apply: applyMap,
      check: (map, field, report) => Object.keys(map).forEach((text) => report(caseProblem(text, field), text)),
    }),
  },
  parse: {
    schema: z.enum(['html', 'json']),
    doc: 'Parses the text as HTML or JSON. `select`, `each`, `json` and `fields` then apply inside that document.',
    role: 'structure',
  },

  type: {
    schema: z.enum(FIELD_TYPES),
    doc: 'The type that the text is validated as and converted to. The default is `text`.',
    role: 'type',
  },
  locale: {
    schema: locale,
    doc: 'The language of numbers and month names. The default is `en`.',
    role: 'type',
    types: [...NUMBER_TYPES, ...DATE_TYPES],
  },
  unit: {
    schema: oneOrMore(nonEmptyString),
    doc: 'The unit that may appear next to the number, such as `GB` or `%`. For a `duration`, the unit of a bare number.',
    role: 'type',
    types: [...NUMBER_TYPES, 'duration'],
  },
  currency: {
    schema: currency,
    doc: 'For `money`: the currency of a bare number, or of an ambiguous sign such as `$`. Any other currency fails.',
    role: 'type',
    types: ['money'],
  },
  format: {
    schema: oneOrMore(format),
    doc: 'How the date is written, in Unicode tokens such as `dd/MM/yyyy`. You can list several formats.',
    role: 'type',
    types: DATE_TYPES,
    needsEntries: true,
  },
  year: {
    schema: z.enum(YEAR_CHOICES),
    doc: 'For a date without a year: uses its next, last or nearest occurrence, counting from the day of the check and including that day.',
    role: 'type',
    types: DATE_TYPES,
  },
  timeZone: {
    schema: timeZone,
    doc: 'The IANA zone of a `datetime` that is written without an offset. A `date` returns the day in this zone.',
    role: 'type',
    types: DATE_TYPES,
  },
  suffix: {
    schema: z.enum(['earlier', 'later']),
    doc: 'Whether a `version` such as `4.12a` is `earlier` than `4.12`, which is the default, or `later`.',
    role: 'type',
    types: ['version'],
  },
  query: {
    schema: oneOrMore(nonEmptyString),
    doc: 'For a `url`: the only query parameters to keep. `[]` drops them all.',
    role: 'type',
    types: ['url'],
    inLink: true,
  },
  oneOf: {
    schema: z.array(scalar).check(z.minLength(1)),
    doc: 'The only values that are allowed.',
    role: 'constraint',
  },
  minValue: {
    schema: bound,
    doc: 'The lowest number, date or version that is allowed.',
    role: 'constraint',
    types: ORDERED_TYPES,
  },
  maxValue: {
    schema: bound,
    doc: 'The highest number, date or version that is allowed.',
    role: 'constraint',
    types: ORDERED_TYPES,
  },
  maxAgeDays: {
    schema: z.number().check(z.minimum(0)),
    doc: 'The date may be at most this many days before the check.',
    role: 'constraint',
    types: DATE_TYPES,
  },

  optional: {
    schema: z.boolean(),
    doc: 'If there is no value, returns null or `[]` instead of failing. A malformed value still fails. With `follow`, a 404 or 410 returns null.',
    role: 'presence',
  },
  default: {
    schema: z.union([
      nullableScalar,
      z.array(scalar),
      z.strictObject({
        amount: z.number().check(z.describe('The amount of money.')),
        currency: currency.check(z.describe('Its ISO 4217 code.')),
      }),
    ]),
    doc: 'The result when the source or `pattern` finds nothing. A wrong type still fails.',
    role: 'presence',
    on: 'value',
  },
  many: { schema: z.boolean(), doc: 'Returns a list of all the matches.', role: 'presence', on: 'value' },
  pick: {
    schema: z.enum(['first', 'last']),
    doc: 'Which of several matches to use. Without `pick`, the field fails if its matches have different values.',
    role: 'presence',
    on: 'value',
    inLink: true,
  },
  min: {
    schema: count,
    doc: 'The minimum number of records, or of values with `many`. The default is 1.',
    role: 'presence',
  },
  max: { schema: count, doc: 'The maximum number of records, or of values with `many`.', role: 'presence' },
  unique: {
    schema: z.boolean(),
    doc: 'Drops a record, or a value of `many`, that equals an earlier one.',
    role: 'presence',
  },

  each: { schema: selector, doc: 'Makes a record of each element that matches.', role: 'records', needsElements: true },
  sections: {
    schema: selector,
    doc: 'Makes a record of the content from each match, such as a heading, up to the next match.',
    role: 'records',
    needsElements: true,
  },
  table: {
    schema: selector,
    doc: 'Makes a record of each body row of this table. Its fields read cells with `column`.',
    role: 'records',
    needsElements: true,
  },
  within: {
    schema: selector,
    doc: 'Searches for records only inside these elements. If none matches, there are no records.',
    role: 'records',
    needsElements: true,
  },
  until: {
    schema: selector,
    doc: 'The last of the `sections` ends at this element.',
    role: 'records',
    onlyWith: 'sections',
  },
  lead: {
    schema: z.boolean(),
    doc: 'If true, the content of `within` before the first of the `sections` is a record too.',
    role: 'records',
    onlyWith: 'sections',
  },
  except: {
    schema: oneOrMore(selector),
    doc: 'Records that match or contain this selector are left out.',
    role: 'records',
  },
  headerRows: {
    schema: z.int().check(z.minimum(1)),
    doc: "How many of the table's rows are its header.",
    role: 'records',
    onlyWith: 'table',
  },
  where: {
    schema: z.union([z.record(z.string(), condition), expression]),
    doc: 'Filters the records. Write an expression, or a test for each field as in `{ court: Family }`. A test is a value, a list of values, a `pattern`, or `not`.',
    role: 'rule',
  },
  count: { schema: z.string(), doc: 'The top-level integer field that says how many records there are.', role: 'rule' },
  key: {
    schema: oneOrMore(z.string()),
    doc: 'The field, or combination of fields, that identifies a record. It must be different in every record.',
    role: 'rule',
    needsEntries: true,
  },
  order: { schema: order, doc: 'The order that the records must be in.', role: 'rule' },
  empty: {
    schema: z.array(marker),
    doc: 'Rules that confirm that the list really has no records, such as the text "No results".',
    role: 'rule',
  },

  follow: {
    schema: z.string(),
    doc: 'The name of a sibling field of type `url`. The page at that URL is read with `contract`.',
    role: 'follow',
  },
  contract: {
    schema: nonEmptyString.check(z.meta({ 'x-holds': 'file' })),
    doc: "With `follow`: the linked page's contract, relative to this file. Its fields are the result.",
    role: 'follow',
  },
  once: {
    schema: z.boolean(),
    doc: 'With `follow`: downloads the page only for a new record. Other records reuse the fields from the baseline.',
    role: 'follow',
  },
  allow: {
    schema: doubtCodes,
    doc: 'The codes of the doubts (findings that a result may be wrong) to accept for this field and the fields inside it.',
    role: 'report',
    inLink: true,
  },
  message: {
    schema: z.string(),
    doc: 'Your own text, printed first when this field fails.',
    role: 'report',
    inLink: true,
  },
  secret: {
    schema: z.boolean(),
    doc: 'In a contract of `request.before`: treats the value as a secret, like a value from `--env`. It is never shown or stored.',
    role: 'report',
    on: 'value',
  },
} satisfies Record<string, FieldKey>;

export type KeyName = keyof typeof FIELD_KEYS;

export function keysWhere(test: (key: FieldKey) => unknown): KeyName[] {
  return (Object.keys(FIELD_KEYS) as KeyName[]).filter((name) => test(FIELD_KEYS[name]));
}

export function keysWithRole(...roles: Role[]): KeyName[] {
  return keysWhere(({ role }) => roles.includes(role));
}

/** Returns the keys that are allowed only on this kind of field. */
export function keysOnlyOn(kind: 'value' | 'list'): KeyName[] {
  return keysWhere(({ on, role }) => (on ?? ROLES[role]) === kind);
}

export function keyNamed(name: KeyName): FieldKey {
  return FIELD_KEYS[name];
}

export function stepNamed(name: KeyName): StepKind {
  return keyNamed(name).step!;
}

/** Runs `split`. A text that consists only of separators yields one empty piece, which counts as no value. */
function applySplit(inputs: readonly StepInput[], separators: string | string[]): StepOutcome[] {
  const longestFirst = [separators].flat().toSorted((a, b) => b.length - a.length);
  const boundary = new RegExp(`${longestFirst.map(escapePattern).join('|')}|$`, 'g');
  return inputs.map(({ text }) => {
    const pieces: StepResult[] = [];
    let from = 0;
    for (const { 0: written, index } of text.matchAll(boundary)) {
      const piece = text.slice(from, index);
      const [value, start] = [piece.trim(), index - piece.trimStart().length];
      if (value) pieces.push({ value, kept: { start, end: start + value.length } });
      from = index + written.length;
    }
    return pieces[0] ? pieces : { value: '' };
  });
}

function applyMap(inputs: readonly StepInput[], written: Record<string, Scalar | null>): StepOutcome[] {
  const map = new Map(Object.entries(written).map(([text, value]) => [normalizeLine(text), value]));
  return inputs.map(({ text }) => {
    const value = map.get(normalizeLine(text));
    return value === undefined ? { value: text } : { value, isConstant: true };
  });
}

function changeCase(text: string, letterCase: LetterCase | undefined): string {
  return letterCase === 'lower' ? text.toLowerCase() : letterCase ? text.toUpperCase() : text;
}

/** Returns a message if `text` can never match because the field's `case` step would change it. */
export function caseProblem(text: string, field: { case?: LetterCase }): string | undefined {
  const cased = changeCase(text, field.case);
  if (cased === text) return undefined;
  return `${quote(text)} never matches after "case: ${field.case}". Write ${quote(cased)}.`;
}
