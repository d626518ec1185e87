// The table of a field's keys. The schema, the checks of which keys go together, and every list of keys derive from it.
// A new step is one entry here. Steps run in the table's order.
import * as z from 'zod/mini';
import { escapePattern } from '../pattern';
import { jsonPathProblem } from '../select/json-path';
import { formatProblem } from '../types/date-format';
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

/** The kind of field that the keys of each role belong to. Without one, they go on any, unless their entry has `on`. */
const ROLES = {
  /** Narrows where the field looks. */
  place: undefined,
  /** Says what is read there. */
  source: undefined,
  step: 'value',
  type: 'value',
  constraint: 'value',
  /** Says how many values or records there may be. */
  presence: undefined,
  /** Finds a list's records. */
  records: 'list',
  /** Holds for a list's records. */
  rule: 'list',
  follow: undefined,
  structure: undefined,
  report: undefined,
} as const;
export type Role = keyof typeof ROLES;

export interface FieldKey {
  schema: z.ZodMiniType;
  /** What hover and completion show. */
  doc: string;
  role: Role;
  on?: 'value';
  /** The only types that it applies to. */
  types?: readonly FieldType[];
  /** The only source of records that it goes with. */
  onlyWith?: 'sections' | 'table';
  /** It cannot be used in JSON. */
  needsElements?: boolean;
  /** It cannot be an empty list. */
  needsEntries?: boolean;
  /** The link of `next` takes it too. */
  inLink?: boolean;
  step?: StepKind;
}

interface StepKind<Written = unknown> {
  /** A list stands for several steps. */
  isRepeated?: boolean;
  /** Gives an outcome for each input. */
  apply(inputs: readonly StepInput[], written: Written, context: StepContext): StepOutcome[];
  /** `keys` lead from the step to the place of its problem. */
  check?(written: Written, field: { case?: LetterCase }, report: (problem?: string, ...keys: RulePath) => void): void;
}

function step<Written>(kind: StepKind<Written>): StepKind {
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

const NUMBERS: FieldType[] = ['integer', 'number', 'money'];
const DATES: FieldType[] = ['date', 'datetime'];
const ORDERED: FieldType[] = [...NUMBERS, ...DATES, 'duration', 'version'];

const expression = z.string().check(z.meta({ 'x-holds': 'expression' }));
const column = z.string().check(z.meta({ 'x-holds': 'column' }));
const label = phrase.check(z.meta({ 'x-holds': 'label' }));
const ldPath = checkedString(ldPathProblem).check(z.meta({ 'x-holds': 'ld' }));
const filled = z.string().check(z.minLength(1));
const attribute = filled.check(z.meta({ 'x-holds': 'attribute' }));
const jsonPath = checkedString(jsonPathProblem).check(z.meta({ 'x-holds': 'jsonpath' }));
const format = checkedString(formatProblem).check(z.meta({ examples: ['dd/MM/yyyy', 'MM/dd/yyyy', 'd MMM yy HH:mm'] }));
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
    'What takes its place. `$1` is its first group, `$&` the match and `$$` a dollar sign.',
  ),
});

const wanted = z.union([scalar, z.null()]);
const patternTest = { pattern: optional(pattern, 'The value has a match for this regular expression.') };
const negation = z.union([wanted, z.array(wanted).check(z.minLength(1)), z.strictObject(patternTest)]);
const condition = z.union([
  wanted,
  z.array(wanted).check(z.minLength(1)),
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
    doc: 'The element that holds the value. In a list of alternatives, using a later one is a warning.',
    role: 'place',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  column: {
    schema: oneOrMore(column),
    doc: "In a table: the cell under this whole header, ignoring case. `''` is the blank header. Takes alternatives.",
    role: 'place',
    needsEntries: true,
  },
  label: {
    schema: oneOrMore(label),
    doc: "What this whole label names: its `dd`, the row's next cell, or the rest of its line. Takes alternatives.",
    role: 'place',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  preceding: {
    schema: selector,
    doc: 'In a record: the nearest match that starts before it, such as its heading.',
    role: 'place',
    needsElements: true,
  },
  ld: {
    schema: ldPath,
    doc: 'A path in the JSON-LD, from a type: `Product.offers.price`. With `fields`, each node is a record.',
    role: 'source',
    inLink: true,
  },
  attr: {
    schema: oneOrMore(attribute),
    doc: 'Read this attribute instead of the text. Of a list, the first that has a value.',
    role: 'source',
    needsElements: true,
    inLink: true,
    needsEntries: true,
  },
  after: {
    schema: phrase,
    doc: 'With `json`: the JSON starts after this text, and ends where its value does.',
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
  value: { schema: wanted, doc: 'A constant.', role: 'source', on: 'value' },
  template: {
    schema: checkedString(templateProblem),
    doc: "Its `parts`, joined: `'{day} {time}'`.",
    role: 'source',
    on: 'value',
    inLink: true,
  },
  compute: {
    schema: expression,
    doc: 'A JavaScript expression over its `parts`, the fields before it, `top` and the variables. With `fields`, an array is a list and an object a group.',
    role: 'source',
    on: 'value',
    inLink: true,
  },

  pattern: {
    schema: pattern,
    doc: 'Keep the first group of this regular expression, or else its whole match.',
    role: 'step',
    inLink: true,
    step: step({ apply: applyPattern }),
  },
  global: {
    schema: z.boolean(),
    doc: 'With `pattern` and `many`: every match in a text, not just the first.',
    role: 'step',
  },
  split: {
    schema: oneOrMore(separator),
    doc: 'With `many`: the pieces between these separators, trimmed, without empty ones.',
    role: 'step',
    needsEntries: true,
    step: step({ apply: applySplit }),
  },
  replace: {
    schema: oneOrMore(replacement),
    doc: 'Replaces every match of a pattern, then trims. One or a list, in order.',
    role: 'step',
    inLink: true,
    step: step<z.output<typeof replacement>>({
      isRepeated: true,
      apply: applyReplace,
      check: (written, _field, report) => report(replacementProblem(written.pattern, written.with), 'with'),
    }),
  },
  case: {
    schema: z.enum(['lower', 'upper']),
    doc: 'Changes the letter case.',
    role: 'step',
    step: step<LetterCase>({ apply: (inputs, to) => inputs.map(({ text }) => ({ value: inCase(text, to) })) }),
  },
  map: {
    schema: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
    doc: 'Replaces whole texts before `type` reads them. `null` means no value. Other texts pass unchanged.',
    role: 'step',
    inLink: true,
    step: step({
      apply: applyMap,
      check: (map, field, report) => Object.keys(map).forEach((text) => report(caseProblem(text, field), text)),
    }),
  },
  parse: {
    schema: z.enum(['html', 'json']),
    doc: 'The text is a document, inside which `select`, `each`, `json` and `fields` apply.',
    role: 'structure',
  },

  type: {
    schema: z.enum(FIELD_TYPES),
    doc: 'What the text must be, and comes out as. The default is `text`.',
    role: 'type',
  },
  locale: {
    schema: locale,
    doc: 'The language of numbers and month names. The default is `en`.',
    role: 'type',
    types: [...NUMBERS, ...DATES],
  },
  unit: {
    schema: oneOrMore(filled),
    doc: 'What may stand beside the number, such as `GB` or `%`. For a `duration`, what a bare number counts.',
    role: 'type',
    types: [...NUMBERS, 'duration'],
  },
  currency: {
    schema: currency,
    doc: 'For `money`: what a bare number or a shared sign means. Another currency fails.',
    role: 'type',
    types: ['money'],
  },
  format: {
    schema: oneOrMore(format),
    doc: 'How the date is written, in Unicode tokens such as `dd/MM/yyyy`. One or a list.',
    role: 'type',
    types: DATES,
    needsEntries: true,
  },
  year: {
    schema: z.enum(YEAR_CHOICES),
    doc: "Completes a date without a year from the check's clock. Today counts.",
    role: 'type',
    types: DATES,
  },
  timeZone: {
    schema: timeZone,
    doc: 'The IANA zone of a `datetime` that is written without an offset. A `date` gives the day in this zone.',
    role: 'type',
    types: DATES,
  },
  suffix: {
    schema: z.enum(['earlier', 'later']),
    doc: 'Whether a `version` such as `4.12a` is `earlier` than `4.12`, which is the default, or `later`.',
    role: 'type',
    types: ['version'],
  },
  query: {
    schema: oneOrMore(filled),
    doc: 'For a `url`: the only parameters to keep. `[]` drops them all.',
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
    types: ORDERED,
  },
  maxValue: {
    schema: bound,
    doc: 'The highest number, date or version that is allowed.',
    role: 'constraint',
    types: ORDERED,
  },
  maxAgeDays: {
    schema: z.number().check(z.minimum(0)),
    doc: 'The date may be at most this many days before the check.',
    role: 'constraint',
    types: DATES,
  },

  optional: {
    schema: z.boolean(),
    doc: 'Without a value, give null or `[]` instead of failing. A malformed value still fails. With `follow`: null for a page that is gone.',
    role: 'presence',
  },
  default: {
    schema: z.union([
      wanted,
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
  many: { schema: z.boolean(), doc: 'Give a list of all the matches.', role: 'presence', on: 'value' },
  pick: {
    schema: z.enum(['first', 'last']),
    doc: 'Which match to take. Without it, matches that differ are a failure.',
    role: 'presence',
    on: 'value',
    inLink: true,
  },
  min: { schema: count, doc: 'The fewest records, or values of `many`. The default is 1.', role: 'presence' },
  max: { schema: count, doc: 'The most records, or values of `many`.', role: 'presence' },
  unique: {
    schema: z.boolean(),
    doc: 'Drops a record, or a value of `many`, that equals an earlier one.',
    role: 'presence',
  },

  each: { schema: selector, doc: 'A record for each match.', role: 'records', needsElements: true },
  sections: {
    schema: selector,
    doc: 'A record from each match, such as a heading, up to the next.',
    role: 'records',
    needsElements: true,
  },
  table: {
    schema: selector,
    doc: 'A record for each body row of this table. Its fields say `column`.',
    role: 'records',
    needsElements: true,
  },
  within: {
    schema: selector,
    doc: 'Look for the records only in these elements. Without a match there are no records.',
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
    doc: 'What precedes the first of the `sections`, inside `within`, is a record too.',
    role: 'records',
    onlyWith: 'sections',
  },
  except: { schema: oneOrMore(selector), doc: 'Records that match or contain this are left out.', role: 'records' },
  headerRows: {
    schema: z.int().check(z.minimum(1)),
    doc: "How many of the table's rows are its header.",
    role: 'records',
    onlyWith: 'table',
  },
  where: {
    schema: z.union([z.record(z.string(), condition), expression]),
    doc: 'Keeps the records for which an expression holds, or whose fields have these values: `{ court: Family }`, a list of them, a `pattern`, or `not` one.',
    role: 'rule',
  },
  count: { schema: z.string(), doc: 'The top-level integer field that says how many records there are.', role: 'rule' },
  key: {
    schema: oneOrMore(z.string()),
    doc: "The field, or fields together, that no two records share: a record's identity.",
    role: 'rule',
    needsEntries: true,
  },
  order: { schema: order, doc: 'The order that the records must be in.', role: 'rule' },
  empty: { schema: z.array(marker), doc: 'Evidence that this list has no records for a good reason.', role: 'rule' },

  follow: {
    schema: z.string(),
    doc: 'The field beside this one, of type `url`, whose page is read under `contract`.',
    role: 'follow',
  },
  contract: {
    schema: filled.check(z.meta({ 'x-holds': 'file' })),
    doc: "With `follow`: the linked page's contract, relative to this file. Its fields are the result.",
    role: 'follow',
  },
  once: {
    schema: z.boolean(),
    doc: 'With `follow`: read the page only for a new record. The others keep the fields that the baseline has.',
    role: 'follow',
  },
  allow: {
    schema: doubtCodes,
    doc: 'The doubts that you have looked at and accept, for this field and those inside it.',
    role: 'report',
    inLink: true,
  },
  message: { schema: z.string(), doc: 'Said first when this rule fails.', role: 'report', inLink: true },
  secret: {
    schema: z.boolean(),
    doc: 'In a contract of `request.before`: the value is treated like one of `--env`, and never shown or stored.',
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

/** The keys that no other kind of field takes. */
export function keysOnlyOn(kind: 'value' | 'list'): KeyName[] {
  return keysWhere(({ on, role }) => (on ?? ROLES[role]) === kind);
}

export function keyNamed(name: KeyName): FieldKey {
  return FIELD_KEYS[name];
}

export function stepNamed(name: KeyName): StepKind {
  return keyNamed(name).step!;
}

/** A text of nothing but separators leaves one empty piece, which stands for no value. */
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

function inCase(text: string, letterCase: LetterCase | undefined): string {
  return letterCase === 'lower' ? text.toLowerCase() : letterCase ? text.toUpperCase() : text;
}

/** Why the field's `case` leaves no text that is written so. */
export function caseProblem(text: string, field: { case?: LetterCase }): string | undefined {
  const cased = inCase(text, field.case);
  if (cased === text) return undefined;
  return `${quote(text)} never matches after "case: ${field.case}". Write ${quote(cased)}.`;
}
