// The single source of the contract's types, validation, JSON Schema, completion and hover.
import * as z from 'zod/mini';
import type { InputConfig } from '../parse/input/accept';
import { PARSER_CHOICES } from '../parse/parse';
import { fieldMap } from './field-schema';
import { input } from './input-schema';
import type { FieldPlan, NextPlan } from './plan';
import { requestKeys } from './request-schema';
import { marker, requirement } from './rule-schema';
import { checkedString, defaulted, doubtCodes, oneOrMore, optional, selector } from './schema-parts';
import { variableKeys } from './variable-schema';

const glob = checkedString((value) => (value.trim() ? undefined : 'A glob cannot be empty.'));

const selectors = oneOrMore(selector);

const text = z.strictObject({
  root: optional(selector, 'Take the text from these elements only. No match is a failure.'),
  skip: defaulted(selectors, [], 'Elements to leave out with all they hold, beside the default ones.'),
  keep: defaulted(
    selectors,
    [],
    'Elements to take out of the default skips, such as `noscript`, and hidden or struck-out ones that values are meant to hold.',
  ),
  blocks: defaulted(selectors, [], 'Elements that also start and end a line.'),
  inline: defaulted(selectors, [], 'Default blocks that should not start and end a line.'),
  whitespace: defaulted(z.enum(['normalized', 'strict']), 'normalized', '`strict` keeps the text exactly as parsed.'),
  links: defaulted(z.boolean(), false, 'Write each link as `label <absolute url>`.'),
  images: defaulted(z.boolean(), false, "Write each image's alt text in its place."),
});

const share = z.number().check(z.minimum(0), z.maximum(1));

const CHANGE_KINDS = ['added', 'changed', 'removed'] as const;

const drift = z.strictObject({
  maxTextLoss: defaulted(share, 0.5, "The share of the baseline's text that may be lost, from 0 to 1."),
  maxRecordLoss: defaulted(share, 0.5, "The share of a list's records that may be lost, from 0 to 1."),
  maxFieldLoss: defaulted(share, 0.5, "The share of a field's values that may be lost from the records, from 0 to 1."),
  watch: optional(
    z.union([z.string(), z.array(z.string()).check(z.minLength(1))]),
    'Only these fields count as a change: `[cases.id, cases.detail]`. `text` adds the text of the page.',
  ),
  report: defaulted(
    z.array(z.enum(CHANGE_KINDS)).check(z.minLength(1)),
    [...CHANGE_KINDS],
    'The kinds of change that count. Without `removed`, a record that comes back is not new.',
  ),
});

export const contractSchema = z.strictObject({
  version: z.literal(1).check(z.describe('The version of the contract format.')),
  extends: optional(
    checkedString((value) => (value.trim() ? undefined : '"extends" needs the path of a contract.')).check(
      z.meta({ 'x-holds': 'file' }),
    ),
    'A contract to build on, relative to this file. Mappings merge key by key, `null` removes a key, and anything else replaces.',
  ),
  ...variableKeys,
  fixtures: optional(
    oneOrMore(glob),
    "Globs for the saved pages, relative to this file. By default, the HTML files in the folder with the contract's name.",
  ),
  ...requestKeys,
  input: defaulted(input, {}, 'Which bytes are accepted, and how they become text.'),
  parser: defaulted(
    z.enum(PARSER_CHOICES),
    'auto',
    '`auto` takes the fast parser, and the spec parser if that gives up.',
  ),
  text: defaulted(text, {}, 'How the text comes out of the page.'),
  require: defaulted(z.array(requirement), [], 'Rules that must all hold.'),
  reject: defaulted(z.array(marker), [], 'Signs of an error page. Any match gives the status `error-page`.'),
  empty: defaulted(
    z.array(marker),
    [],
    'Evidence that having no records is legitimate. A match gives the status `empty`.',
  ),
  drift: defaulted(drift, {}, 'How much may vanish between two runs, and what counts as a change.'),
  builtInSigns: defaulted(
    z.boolean(),
    true,
    'Recognize bot checks, server errors, redirects, consent walls and application shells.',
  ),
  allow: defaulted(doubtCodes, [], 'The doubts that you have looked at and accept, for the page and all its fields.'),
  strict: defaulted(z.boolean(), false, 'Make every warning an error.'),
  fields: defaulted(fieldMap, {}, 'The typed values and lists of records to extract, by name.'),
});

/** A contract as it is written, with every default filled in. */
export type WrittenContract = z.output<typeof contractSchema>;
/** A contract's content, with its fields compiled. Plain data. */
export type Config = Omit<WrittenContract, 'input' | 'allow' | 'fields' | 'next'> & {
  allow: string[];
  input: InputConfig;
  fields: FieldPlan[];
  next?: NextPlan;
};
export type TextConfig = Config['text'];
