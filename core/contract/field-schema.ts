// The keys of a field. Which of them go together depends on where the field is: see field-problems.ts.
import * as z from 'zod/mini';
import { jsonPathProblem } from '../select/json-path';
import { formatProblem } from '../types/date-format';
import { localeProblem } from '../types/locale';
import { currencyProblem } from '../types/money';
import { YEAR_CHOICES } from '../types/reading';
import { timeZoneProblem } from '../types/time-zone';
import { quote } from '../wording';
import { templateProblem } from './placeholders';
import { marker } from './rule-schema';
import {
  checkedString,
  count,
  defaulted,
  doubtCodes,
  message,
  oneOrMore,
  optional,
  pattern,
  phrase,
  selector,
} from './schema-parts';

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

const sharedKeys = {
  select: optional(
    oneOrMore(selector),
    'The element that holds the value. In a list of alternatives, using a later one is a warning.',
  ),
  column: optional(
    oneOrMore(column),
    "In a table: the cell under this whole header, ignoring case. `''` is the blank header. Takes alternatives.",
  ),
  label: optional(
    oneOrMore(label),
    "What this whole label names: its `dd`, the row's next cell, or the rest of its line. Takes alternatives.",
  ),
  preceding: optional(selector, 'In a record: the nearest match that starts before it, such as its heading.'),
  ld: optional(
    ldPath,
    'A path in the JSON-LD, from a type: `Product.offers.price`. With `fields`, each node is a record.',
  ),
  attr: optional(
    oneOrMore(attribute),
    'Read this attribute instead of the text. Of a list, the first that has a value.',
  ),
  after: optional(phrase, 'With `json`: the JSON starts after this text, and ends where its value does.'),
  json: optional(jsonPath, "A JSONPath into the element's content. With `fields`, each result is a record."),
  optional: optional(
    z.boolean(),
    'Without a value, give null or `[]` instead of failing. A malformed value still fails. With `follow`: null for a page that is gone.',
  ),
  min: optional(count, 'The fewest records, or values of `many`. The default is 1.'),
  max: optional(count, 'The most records, or values of `many`.'),
  allow: optional(doubtCodes, 'The doubts that you have looked at and accept, for this field and those inside it.'),
  message,
};

export const valueKeys = {
  value: optional(wanted, 'A constant.'),
  template: optional(checkedString(templateProblem), "Its `parts`, joined: `'{day} {time}'`."),
  pattern: optional(pattern, 'Keep the first group of this regular expression, or else its whole match.'),
  global: optional(z.boolean(), 'With `pattern` and `many`: every match in a text, not just the first.'),
  split: optional(
    oneOrMore(separator),
    'With `many`: the pieces between these separators, trimmed, without empty ones.',
  ),
  replace: optional(oneOrMore(replacement), 'Replaces every match of a pattern, then trims. One or a list, in order.'),
  case: optional(z.enum(['lower', 'upper']), 'Changes the letter case.'),
  map: optional(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
    'Replaces whole texts before `type` reads them. `null` means no value. Other texts pass unchanged.',
  ),
  type: optional(z.enum(FIELD_TYPES), 'What the text must be, and comes out as. The default is `text`.'),
  locale: optional(locale, 'The language of numbers and month names. The default is `en`.'),
  unit: optional(
    oneOrMore(filled),
    'What may stand beside the number, such as `GB` or `%`. For a `duration`, what a bare number counts.',
  ),
  currency: optional(currency, 'For `money`: what a bare number or a shared sign means. Another currency fails.'),
  format: optional(
    oneOrMore(format),
    'How the date is written, in Unicode tokens such as `dd/MM/yyyy`. One or a list.',
  ),
  year: optional(z.enum(YEAR_CHOICES), "Completes a date without a year from the check's clock. Today counts."),
  timeZone: optional(
    timeZone,
    'The IANA zone of a `datetime` that is written without an offset. A `date` gives the day in this zone.',
  ),
  suffix: optional(
    z.enum(['earlier', 'later']),
    'Whether a `version` such as `4.12a` is `earlier` than `4.12`, which is the default, or `later`.',
  ),
  query: optional(oneOrMore(filled), 'For a `url`: the only parameters to keep. `[]` drops them all.'),
  default: optional(
    z.union([wanted, z.array(scalar), z.strictObject({ amount: z.number(), currency })]),
    'The result when the source or `pattern` finds nothing. A wrong type still fails.',
  ),
  oneOf: optional(z.array(scalar).check(z.minLength(1)), 'The only values that are allowed.'),
  minValue: optional(bound, 'The lowest number, date or version that is allowed.'),
  maxValue: optional(bound, 'The highest number, date or version that is allowed.'),
  maxAgeDays: optional(z.number().check(z.minimum(0)), 'The date may be at most this many days before the check.'),
  many: optional(z.boolean(), 'Give a list of all the matches.'),
  pick: optional(z.enum(['first', 'last']), 'Which match to take. Without it, matches that differ are a failure.'),
};

export const listKeys = {
  each: optional(selector, 'A record for each match.'),
  sections: optional(selector, 'A record from each match, such as a heading, up to the next.'),
  table: optional(selector, 'A record for each body row of this table. Its fields say `column`.'),
  within: optional(selector, 'Look for the records only in these elements. Without a match there are no records.'),
  until: optional(selector, 'The last of the `sections` ends at this element.'),
  lead: optional(z.boolean(), 'What precedes the first of the `sections`, inside `within`, is a record too.'),
  where: optional(
    z.record(z.string(), condition),
    'Keeps the records whose fields have these values: `{ court: Family }`, a list of them, a `pattern`, or `not` one.',
  ),
  count: optional(z.string(), 'The top-level integer field that says how many records there are.'),
  except: optional(oneOrMore(selector), 'Records that match or contain this are left out.'),
  headerRows: optional(z.int().check(z.minimum(1)), "How many of the table's rows are its header."),
  key: optional(
    oneOrMore(z.string()),
    "The field, or fields together, that no two records share: a record's identity.",
  ),
  order: optional(order, 'The order that the records must be in.'),
  empty: optional(z.array(marker), 'Evidence that this list has no records for a good reason.'),
};

const followKeys = {
  follow: optional(z.string(), 'The field beside this one, of type `url`, whose page is read under `contract`.'),
  contract: optional(
    filled,
    "With `follow`: the linked page's contract, relative to this file. Its fields are the result.",
  ),
};

const flatField = z.strictObject({ ...sharedKeys, ...valueKeys, ...listKeys, ...followKeys });

/** A field in its long form. */
export interface Field extends z.output<typeof flatField> {
  fields?: FieldMap;
  parts?: FieldMap;
  either?: (string | Field)[];
}

/** As written: a string is short for `select`, or in a record of JSON for `json` or `ld`. `fieldTree` gives the long forms. */
export type FieldMap = Record<string, string | Field>;

const shortForm = z.string().check(z.meta({ 'x-holds': 'selector' }));

const field: z.ZodMiniType<Field> = z.strictObject({
  ...flatField.shape,
  get fields() {
    return optional(fieldMap, 'The fields of each record of a list. Without a source of records, those of one object.');
  },
  get parts() {
    return optional(fieldMap, 'The values that `template` joins, by name. They are not in the result.');
  },
  get either() {
    return optional(
      z.array(z.union([shortForm, field])).check(z.minLength(1)),
      'Whole definitions, of which the first that finds something is used. A later one is a warning.',
    );
  },
});

export const fieldMap: z.ZodMiniType<FieldMap> = z.record(z.string(), z.union([shortForm, field]));

export const DEFAULT_NEXT_MAX = 20;

/** A value that may be absent, and is a URL. */
export const nextLink = z.union([
  shortForm,
  z.strictObject({
    ...z.pick(flatField, {
      select: true,
      label: true,
      ld: true,
      attr: true,
      after: true,
      json: true,
      template: true,
      pattern: true,
      replace: true,
      map: true,
      query: true,
      pick: true,
      allow: true,
      message: true,
    }).shape,
    parts: optional(fieldMap, 'The values that `template` joins, by name.'),
    type: optional(z.literal('url'), 'It is always `url`.'),
    optional: optional(z.literal(true), 'It always is: without a value, the list ends.'),
    max: optional(
      z.int().check(z.minimum(1)),
      `The most pages, the first included. The default is ${DEFAULT_NEXT_MAX}.`,
    ),
    stop: optional(z.boolean(), 'The first `max` pages are enough. Without it, a link beyond them is a failure.'),
  }),
]);
export type WrittenNext = z.output<typeof nextLink>;
