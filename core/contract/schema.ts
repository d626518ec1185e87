// The contract's schema. Types, validation, the JSON Schema, completion and hover are all derived from it.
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
  root: optional(selector, 'Extracts text only from these elements. The check fails if none matches.'),
  skip: defaulted(selectors, [], 'Elements to leave out with their contents, in addition to those skipped by default.'),
  keep: defaulted(
    selectors,
    [],
    'Elements to keep although they are skipped by default, such as `noscript`, and hidden or struck-out elements to include in values.',
  ),
  blocks: defaulted(selectors, [], 'Additional elements that start and end a line.'),
  inline: defaulted(selectors, [], 'Block elements that should not start or end a line.'),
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
    'A contract to build on, relative to this file. Mappings merge key by key, `null` removes a key, and any other value replaces the inherited value.',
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
    '`auto` uses the fast parser, and falls back to the spec parser (parse5) if the fast parser gives up.',
  ),
  text: defaulted(text, {}, "How the page's text is extracted."),
  require: defaulted(z.array(requirement), [], 'Rules that the page must all match.'),
  reject: defaulted(
    z.array(marker),
    [],
    'Rules that recognize an error page. If any matches, the status is `error-page`.',
  ),
  empty: defaulted(
    z.array(marker),
    [],
    'Rules that confirm that the page really has no records. If any matches, the status is `empty`.',
  ),
  drift: defaulted(drift, {}, 'How much may disappear between two runs, and what counts as a change.'),
  builtInSigns: defaulted(
    z.boolean(),
    true,
    'Recognize bot checks, server errors, redirects, consent walls and application shells.',
  ),
  allow: defaulted(
    doubtCodes,
    [],
    'The codes of the doubts (findings that a result may be wrong) to accept for the page and all its fields.',
  ),
  strict: defaulted(z.boolean(), false, 'Make every warning an error.'),
  fields: defaulted(fieldMap, {}, 'The typed values and lists of records to extract, by name.'),
});

/** A contract as written, with every default filled in. */
export type WrittenContract = z.output<typeof contractSchema>;
/** A contract's settings, with its fields compiled. It is plain data. */
export type Config = Omit<WrittenContract, 'input' | 'allow' | 'fields' | 'next'> & {
  allow: string[];
  input: InputConfig;
  fields: FieldPlan[];
  next?: NextPlan;
};
export type TextConfig = Config['text'];
