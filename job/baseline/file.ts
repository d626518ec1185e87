// The baseline on disk, and which page it is of.
import * as z from 'zod/mini';
import { contentOf, type Fields, type Result } from '../../core/result';
import { UserError } from '../../core/errors';
import { writeFiles } from '../../project/file-changes';
import { readStored, storedFields, storedInstant, storedUrl } from '../../project/stored';
import { isSameAddress } from './address';
import { evidenceSchema } from './evidence';
import { memorySchema } from './memory';
import { shapeSchema } from './shape';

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
  /** The places in `fields` whose pages the run could not read. Each has its last good value, or null. */
  failedDetails: z.optional(z.array(z.string())),
  /** These two are absent from the files of 0.1.0 and 0.2.0. */
  memory: z.optional(memorySchema),
  shape: z.optional(shapeSchema),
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
  const [before, after] = [previous?.url, baseline.url];
  const url = before && after && isSameAddress(before, after) ? before : after;
  if (!previous || format({ ...baseline, url }) !== format(previous)) writeFiles([{ path, content: format(baseline) }]);
}

/** Through the schema, which puts the keys in one order. */
function format(baseline: Baseline): string {
  return `${JSON.stringify(fileSchema.parse(baseline), null, 2)}\n`;
}
