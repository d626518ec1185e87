import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { Given } from '../core/analyse';
import { contentOf, errorsOf, EXIT_CODES, type Fields, type Result, type Status } from '../core/result';
import { withoutCredentials } from '../core/text/links';
import { UserError } from '../core/user-error';
import { messageOf } from '../core/wording';
import { unifiedDiff } from './changes';
import { readIfPresent, textOf } from './files';
import type { Outcome } from './outcome';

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
  fields: z.custom<Fields>((value) => typeof value === 'object' && value !== null && !Array.isArray(value)),
  now: z.string().check(z.refine((value) => !Number.isNaN(Date.parse(value)))),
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
  const file = { version: FORMAT_VERSION, ...outcome, now, contentType, url: url && withoutCredentials(url) };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Undefined if there is none. A damaged one is a `UserError`, never treated as missing. */
export function readExpectation(path: string): Expectation | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const damaged = (problem: string): UserError =>
    new UserError(`${path} is damaged: ${problem}. Restore it, or delete it and record it again.`);
  let data: unknown;
  try {
    data = JSON.parse(textOf(bytes));
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new UserError(`${path} has format version ${version}, which needs a newer html-contract.`);
  }
  const parsed = fileSchema.safeParse(data);
  if (!parsed.success) throw damaged(`"${String(parsed.error.issues[0]!.path[0] ?? 'version')}" is missing or wrong`);
  const { status, errors, text, fields, now, contentType, url } = parsed.data;
  return { outcome: { status, errors, text, fields }, given: { now, contentType, url } };
}
