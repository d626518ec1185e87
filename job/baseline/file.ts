import * as z from 'zod/mini';
import { contentOf, type Fields, type FieldValue, type Result } from '../../core/result';
import { UserError } from '../../core/user-error';
import { readStored, storedFields, storedInstant, storedUrl } from '../../project/stored';
import { writeFiles } from '../../project/write';
import { isSameAddress } from './address';

/** Tells it from an expectation or any other JSON file, which a wrong path must not replace. */
const FORMAT = 'html-contract baseline';
const FORMAT_VERSION = 1;

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  contractSha256: z.string(),
  /** Absent until a run knows the page's address. */
  url: z.optional(storedUrl),
  since: storedInstant,
  text: z.array(z.string()),
  fields: storedFields,
});

/** The last good run. */
export type Baseline = z.output<typeof fileSchema>;

export function baselineOf(result: Result, url?: string): Baseline {
  const { text, fields } = contentOf(result);
  const { contractSha256, checkedAt: since } = result.meta;
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    contractSha256,
    url,
    since,
    text: text ? text.split('\n') : [],
    fields,
  };
}

/** Undefined if there is none yet. A damaged one is a `UserError`. */
export function readBaseline(path: string): Baseline | undefined {
  return readStored(path, fileSchema, FORMAT_VERSION, FORMAT);
}

/** The values of the last good run, for a command that only reads them. */
export function baselineFieldsIn(path: string): Fields {
  const baseline = readBaseline(path);
  if (!baseline) throw new UserError(`There is no baseline at ${path}.`);
  return baseline.fields;
}

/** A run that found just the same leaves the file alone, so that a committed baseline changes only with the page. */
export function saveBaseline(path: string, baseline: Baseline, previous: Baseline | undefined): void {
  const kept = previous && { ...baseline, since: previous.since };
  if (!kept || format({ ...kept, url: previous.url }) !== format(previous)) return write(path, baseline);
  if (kept.url && (!previous.url || !isSameAddress(previous.url, kept.url))) write(path, kept);
}

/** Null where an earlier contract had no such field. */
export function valueIn(fields: Fields, name: string): FieldValue {
  return Object.hasOwn(fields, name) ? fields[name]! : null;
}

/** None where an earlier contract had no such list. */
export function recordsIn(value: FieldValue): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function isRecord(value: FieldValue): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function write(path: string, baseline: Baseline): void {
  writeFiles([{ path, content: format(baseline) }]);
}

function format(baseline: Baseline): string {
  return `${JSON.stringify(baseline, null, 2)}\n`;
}
