import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { Given } from '../core/analyse';
import { contentOf, errorsOf, EXIT_CODES, type Fields, type Result, type Status } from '../core/result';
import { withoutSecrets } from '../core/url';
import { unifiedDiff } from './changes';
import type { Outcome } from './outcome';
import { readStored, storedFields, storedInstant } from './stored';

const FORMAT_VERSION = 1;

export interface Expectation {
  outcome: Outcome;
  given: Given;
}

const fileSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  status: z.enum(Object.keys(EXIT_CODES) as Status[]),
  errors: z.array(z.string()),
  text: z.array(z.string()),
  fields: storedFields,
  now: storedInstant,
  contentType: z.optional(z.string()),
  url: z.optional(z.string().check(z.refine((value) => URL.canParse(value)))),
});

export function outcomeOf(result: Result): Outcome {
  const { text, fields } = contentOf(result);
  const errors = [...new Set(errorsOf(result).map(({ code }) => code))].toSorted();
  // Through JSON, so that it compares equal to what a file gives back.
  return {
    status: result.status,
    errors,
    text: text ? text.split('\n') : [],
    fields: JSON.parse(JSON.stringify(fields)) as Fields,
  };
}

export function sameOutcome(a: Outcome, b: Outcome): boolean {
  return isDeepStrictEqual(a, b);
}

export function formatOutcome(outcome: Outcome): string {
  return `${JSON.stringify(outcome, null, 2)}\n`;
}

export function outcomeDifference(expected: Outcome, actual: Outcome): string {
  return unifiedDiff(formatOutcome(expected), formatOutcome(actual), 'expected', 'actual');
}

export function formatExpectation({ outcome, given: { now, contentType, url } }: Expectation): string {
  const file = { version: FORMAT_VERSION, ...outcome, now, contentType, url: url && withoutSecrets(url) };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Undefined if there is none. A damaged one is a `UserError`, never treated as missing. */
export function readExpectation(path: string): Expectation | undefined {
  const stored = readStored(path, fileSchema, FORMAT_VERSION);
  if (!stored) return undefined;
  const { status, errors, text, fields, now, contentType, url } = stored;
  return { outcome: { status, errors, text, fields }, given: { now, contentType, url } };
}
