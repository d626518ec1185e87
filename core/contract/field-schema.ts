// The keys of a field. Which of them go together depends on where the field is: see field-problems.ts.
import * as z from 'zod/mini';
import { jsonPathProblem } from '../select/json-path';
import { formatProblem } from '../types/date-format';
import { localeProblem } from '../types/locale';
import { timeZoneProblem } from '../types/time-zone';
import { marker } from './rule-schema';
import { checkedString, count, defaulted, message, oneOrMore, optional, pattern, selector } from './schema-parts';

const FIELD_TYPES = ['text', 'integer', 'number', 'date', 'datetime', 'version', 'url', 'boolean'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

const column = z.string().check(z.meta({ 'x-holds': 'column' }));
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
  attr: optional(z.string().check(z.minLength(1)), 'Read this attribute instead of the text.'),
  json: optional(jsonPath, "A JSONPath into the element's content. With `fields`, each result is a record."),
  optional: optional(
    z.boolean(),
    'Without a value, give null or `[]` instead of failing. A malformed value still fails.',
  ),
  min: optional(count, 'The fewest records, or values of `many`. The default is 1.'),
  max: optional(count, 'The most records, or values of `many`.'),
  message,
};

export const valueKeys = {
  pattern: optional(pattern, 'Keep the first group of this regular expression, or else its whole match.'),
  map: optional(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
    'Replaces whole texts before `type` reads them. `null` means no value. Other texts pass unchanged.',
  ),
  type: optional(z.enum(FIELD_TYPES), 'What the text must be, and comes out as. The default is `text`.'),
  locale: optional(locale, 'The language of numbers and month names. The default is `en`.'),
  unit: optional(oneOrMore(z.string().check(z.minLength(1))), 'What may stand beside the number, such as `GB` or `%`.'),
  format: optional(format, 'How the date is written, in Unicode tokens such as `dd/MM/yyyy`.'),
  timeZone: optional(timeZone, 'The IANA zone of a `datetime` that is written without an offset.'),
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
  except: optional(oneOrMore(selector), 'Records that match or contain this are left out.'),
  headerRows: optional(z.int().check(z.minimum(1)), "How many of the table's rows are its header."),
  key: optional(
    oneOrMore(z.string()),
    "The field, or fields together, that no two records share: a record's identity.",
  ),
  order: optional(order, 'The order that the records must be in.'),
  empty: optional(z.array(marker), 'Evidence that this list has no records for a good reason.'),
};

const flatField = z.strictObject({ ...sharedKeys, ...valueKeys, ...listKeys });

/** A field in its long form. It is a list if it has `fields`. */
export interface Field extends z.output<typeof flatField> {
  fields?: FieldMap;
}

/** As written: a string is short for `select`, or in a JSON record for `json`. `fieldTree` gives the long forms. */
export type FieldMap = Record<string, string | Field>;

const shortForm = z.string().check(z.meta({ 'x-holds': 'selector' }));

const field: z.ZodMiniType<Field> = z.strictObject({
  ...flatField.shape,
  get fields() {
    return optional(fieldMap, 'The fields of each record.');
  },
});

export const fieldMap: z.ZodMiniType<FieldMap> = z.record(z.string(), z.union([shortForm, field]));
