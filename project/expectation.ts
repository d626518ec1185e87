// Reads, writes and compares expectations: the `.expected.json` files that store the expected output of fixtures.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { CheckContext } from '../core/analyse';
import { formatPath, type RulePath } from '../core/contract/rule-path';
import { contentOf, errorsOf, type Fields, type Result } from '../core/result';
import { EXIT_CODES, type Status } from '../core/status';
import { withoutSecrets } from '../core/url';
import { quote } from '../core/wording';
import { unifiedDiff } from './file-changes';
import type { Outcome } from './outcome';
import { readVersionedJson, storedFields, storedInstant, storedUrl } from './stored';

const FORMAT_VERSION = 1;

export interface Expectation {
  outcome: Outcome;
  checkContext: CheckContext;
}

const fileSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  status: z.enum(Object.keys(EXIT_CODES) as Status[]),
  errors: z.array(z.string()),
  text: z.array(z.string()),
  fields: storedFields,
  now: storedInstant,
  contentType: z.optional(z.string()),
  url: z.optional(storedUrl),
  pageNumber: z.optional(z.int().check(z.minimum(1))),
  job: z.optional(z.string()),
  vars: z.optional(storedFields),
});

export function outcomeOf(result: Result): Outcome {
  const { text, fields } = contentOf(result);
  const errors = [...new Set(errorsOf(result).map(({ code }) => code))].toSorted();
  // The fields make a round trip through JSON, so that they compare equal to fields read from a file.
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

/** Describes the first difference. If the difference is in the text, `line` is the index of that line. */
export function firstDifference(expected: Outcome, actual: Outcome): { what: string; line?: number } {
  if (expected.status !== actual.status)
    return { what: `expected the status ${expected.status}, found ${actual.status}` };
  if (!isDeepStrictEqual(expected.errors, actual.errors))
    return { what: `expected the errors [${expected.errors.join(', ')}], found [${actual.errors.join(', ')}]` };
  const longer = expected.text.length > actual.text.length ? expected.text : actual.text;
  const line = longer.findIndex((_, at) => expected.text[at] !== actual.text[at]);
  if (line < 0) return { what: valueDifference(expected.fields, actual.fields, []) };
  const [before, after] = [expected, actual].map(({ text }) =>
    line < text.length ? quote(text[line]!) : 'the end of the text',
  );
  return { what: `expected ${before} as line ${line + 1}, found ${after}`, line };
}

function valueDifference(expected: unknown, actual: unknown, path: RulePath): string {
  if (expected && actual && typeof expected === 'object' && typeof actual === 'object') {
    const [before, after] = [expected, actual].map((each) => new Map<string, unknown>(Object.entries(each)));
    const key = [...before!.keys(), ...after!.keys()].find(
      (each) => !isDeepStrictEqual(before!.get(each), after!.get(each)),
    );
    if (key !== undefined)
      return valueDifference(before!.get(key), after!.get(key), [...path, Array.isArray(actual) ? Number(key) : key]);
  }
  const formatValue = (value: unknown): string =>
    typeof value === 'string' ? quote(value) : (JSON.stringify(value)?.replace(/(?<=^.{80}).+/u, '…') ?? 'nothing');
  return `expected ${formatValue(expected)} for ${formatPath(path)}, found ${formatValue(actual)}`;
}

export function formatExpectation({ outcome, checkContext }: Expectation): string {
  const { now, contentType, url, pageNumber, job, vars } = checkContext;
  const file = {
    version: FORMAT_VERSION,
    ...outcome,
    now,
    contentType,
    url: url && withoutSecrets(url),
    pageNumber,
    job,
    vars,
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Returns undefined if the file does not exist. Throws a `UserError` if it is damaged. */
export function readExpectation(path: string): Expectation | undefined {
  const stored = readVersionedJson(path, fileSchema, FORMAT_VERSION);
  if (!stored) return undefined;
  const { status, errors, text, fields, now, contentType, url, pageNumber, job, vars } = stored;
  return { outcome: { status, errors, text, fields }, checkContext: { now, contentType, url, pageNumber, job, vars } };
}
