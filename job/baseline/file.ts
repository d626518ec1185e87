// Defines the baseline's file format, and reads and writes the file.
import * as z from 'zod/mini';
import { contentOf, type Fields, type Result } from '../../core/result';
import { UserError } from '../../core/errors';
import { writeFiles } from '../../project/file-changes';
import { readVersionedJson, storedFields, storedInstant, storedUrl } from '../../project/stored';
import { isSameAddress } from './address';
import { evidenceSchema } from './evidence';
import { memorySchema } from './memory';
import { shapeSchema } from './shape';

/** Distinguishes a baseline from other JSON files, so that a mistyped path does not overwrite one of those. */
const FORMAT = 'html-contract baseline';
const FORMAT_VERSION = 1;

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  contractSha256: z.string(),
  /** The page's URL. It is absent until a run knows the URL. */
  url: z.optional(storedUrl),
  since: storedInstant,
  text: z.array(z.string()),
  fields: storedFields,
  /** The paths in `fields` whose followed pages could not be read. Each has its last good value, or null. */
  failedDetails: z.optional(z.array(z.string())),
  /** `memory` and `shape` are absent from files written by 0.1.0 and 0.2.0. */
  memory: z.optional(memorySchema),
  shape: z.optional(shapeSchema),
  /** Absent until a comparison has had access to the pages, and not just to a result. */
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

/** Returns undefined if the file does not exist. Throws a `UserError` if the file is damaged. */
export function readBaseline(path: string): Baseline | undefined {
  return readVersionedJson(path, fileSchema, FORMAT_VERSION, FORMAT);
}

/** Returns the values of the last good run. Throws a `UserError` if there is no baseline. */
export function baselineFieldsIn(path: string): Fields {
  const baseline = readBaseline(path);
  if (!baseline) throw new UserError(`There is no baseline at ${path}.`);
  return baseline.fields;
}

/**
 * Writes the baseline unless its content is unchanged, so that a committed baseline changes only when the page does.
 */
export function saveBaseline(path: string, baseline: Baseline, previous: Baseline | undefined): void {
  const [before, after] = [previous?.url, baseline.url];
  const url = before && after && isSameAddress(before, after) ? before : after;
  if (!previous || format({ ...baseline, url }) !== format(previous)) writeFiles([{ path, content: format(baseline) }]);
}

/** Serializes a baseline. Parsing it with the schema first puts the keys in a fixed order. */
function format(baseline: Baseline): string {
  return `${JSON.stringify(fileSchema.parse(baseline), null, 2)}\n`;
}
