// The baseline on disk, and which page it is of.
import * as z from 'zod/mini';
import { contentOf, type Fields, type Result } from '../../core/result';
import { UserError } from '../../core/errors';
import { writeFiles } from '../../project/file-changes';
import { readStored, storedFields, storedInstant, storedUrl } from '../../project/stored';
import { isSameAddress } from './address';
import { evidenceSchema } from './evidence';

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
  /** Absent until a run has had its pages at hand. */
  evidence: z.optional(evidenceSchema),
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
  if (!previous) return write(path, baseline);
  const { url, since, evidence } = previous;
  const isSameContent = format({ ...baseline, url, since, evidence }) === format(previous);
  if (!isSameContent) return write(path, baseline);
  const hasNewAddress = baseline.url && !(url && isSameAddress(url, baseline.url));
  const updated = { ...baseline, url: hasNewAddress ? baseline.url : url, since };
  if (format(updated) !== format(previous)) write(path, updated);
}

function write(path: string, baseline: Baseline): void {
  writeFiles([{ path, content: format(baseline) }]);
}

/** Through the schema, which puts the keys in one order. */
function format(baseline: Baseline): string {
  return `${JSON.stringify(fileSchema.parse(baseline), null, 2)}\n`;
}
