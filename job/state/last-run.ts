// Stores the outcome of a job's last run. The file changes with every run, so it is in the cache, which is not
// committed.
import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../core/errors';
import type { Finding } from '../../core/result';
import { removeStaleTempFilesBeside, writeFiles } from '../../project/file-changes';
import { portablePath } from '../../project/files';
import { readVersionedJson, storedInstant } from '../../project/stored';
import type { ProposedRepair } from '../run';
import { storedFinding } from './outage';

const FORMAT = 'html-contract run';
const FORMAT_VERSION = 1;
const MAX_FINDINGS = 100;

export interface LastRun extends ProposedRepair {
  job?: string;
  at: string;
  state: 'passing' | 'changed' | 'failing';
  findings: Finding[];
  /** The path of the saved copy of the failed page. */
  kept?: string;
}

const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  job: z.optional(z.string()),
  at: storedInstant,
  state: z.enum(['passing', 'changed', 'failing']),
  findings: z.array(storedFinding),
  kept: z.optional(z.string()),
  candidate: z.optional(z.looseObject({ contract: z.string(), title: z.string(), diff: z.string() })),
  whyNoRepair: z.optional(z.string()),
});

/**
 * Returns the last run, with absolute paths. A damaged file is treated as missing, because the next run replaces it.
 */
export function readLastRun(path: string): LastRun | undefined {
  const stored = attempt(() => readVersionedJson(path, fileSchema, FORMAT_VERSION, FORMAT)) as LastRun | undefined;
  return stored && withPaths(stored, (inner) => resolve(dirname(path), inner));
}

/** Throws a `UserError` if the file cannot be written. */
export function saveLastRun(path: string, run: LastRun): void {
  const content = fileSchema.parse({
    ...withPaths(run, (outer) => portablePath(dirname(path), outer)),
    format: FORMAT,
    version: FORMAT_VERSION,
    findings: run.findings.slice(0, MAX_FINDINGS),
  });
  removeStaleTempFilesBeside([path]);
  writeFiles([{ path, content: `${JSON.stringify(content)}\n` }]);
}

function withPaths(run: LastRun, convert: (path: string) => string): LastRun {
  const { kept, candidate } = run;
  return {
    ...run,
    kept: kept && convert(kept),
    candidate: candidate && { ...candidate, contract: convert(candidate.contract) },
  };
}
