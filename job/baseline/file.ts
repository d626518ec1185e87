import * as z from 'zod/mini';
import { contentOf, type Result } from '../../core/result';
import { writeAtomically } from '../../project/files';
import { readStored, storedFields, storedInstant } from '../../project/stored';

/** Tells it from an expectation or any other JSON file, which a wrong path must not replace. */
const FORMAT = 'html-contract baseline';
const FORMAT_VERSION = 1;

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  contractSha256: z.string(),
  since: storedInstant,
  text: z.array(z.string()),
  fields: storedFields,
});

/** The last good run. */
export type Baseline = z.output<typeof fileSchema>;

export function baselineOf(result: Result): Baseline {
  const { text, fields } = contentOf(result);
  const { contractSha256, checkedAt: since } = result.meta;
  return { format: FORMAT, version: FORMAT_VERSION, contractSha256, since, text: text ? text.split('\n') : [], fields };
}

/** Undefined if there is none yet. A damaged one is a `UserError`. */
export function readBaseline(path: string): Baseline | undefined {
  return readStored(path, fileSchema, FORMAT_VERSION, FORMAT);
}

/** A run that found just the same leaves the file alone, so that a committed baseline changes only with the page. */
export function saveBaseline(path: string, baseline: Baseline, previous: Baseline | undefined): void {
  if (previous && format({ ...baseline, since: previous.since }) === format(previous)) return;
  writeAtomically(path, format(baseline));
}

function format(baseline: Baseline): string {
  return `${JSON.stringify(baseline, null, 2)}\n`;
}
