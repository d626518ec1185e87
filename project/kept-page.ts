// The `.kept.json` file beside a page that a job has saved ("kept"). It stores the context of the check, so that the
// page's own bytes stay exactly as they were downloaded.
import * as z from 'zod/mini';
import type { CheckContext } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import type { Finding } from '../core/result';
import { readVersionedJson, storedFields, storedInstant, storedUrl } from './stored';

const FORMAT = 'html-contract kept page';
const FORMAT_VERSION = 1;

const schema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  now: storedInstant,
  url: z.optional(storedUrl),
  contentType: z.optional(z.string()),
  pageNumber: z.optional(z.int().check(z.minimum(1))),
  job: z.optional(z.string()),
  vars: z.optional(storedFields),
  contract: z.string(),
  isLinked: z.optional(z.boolean()),
  contractSha256: z.string(),
  runErrors: z.array(z.object({ code: z.string(), message: z.string() })),
  codes: z.array(z.string()),
});

export interface KeptPage {
  checkContext: CheckContext;
  /** The name of the contract that the page was checked with. */
  contract: string;
  /** True if that contract was reached through `follow` or `before`. */
  isLinked?: boolean;
  contractSha256: string;
  /** The errors that checking the page alone cannot reproduce, such as an HTTP status or a rule over several pages. */
  runErrors: { code: string; message: string }[];
  /**
   * The codes of the page's own errors. If a later run gets other codes for the same bytes, its time replaces
   * `given.now`.
   */
  codes: string[];
}

export function keptFileOf(page: string): string {
  return `${page}.kept.json`;
}

/** Returns undefined if no job kept this page. Throws a `UserError` if the file is damaged. */
export function readKeptPage(page: string): KeptPage | undefined {
  const stored = readVersionedJson(keptFileOf(page), schema, FORMAT_VERSION);
  if (!stored) return undefined;
  const {
    format: _format,
    version: _version,
    contract,
    isLinked,
    contractSha256,
    runErrors,
    codes,
    ...checkContext
  } = stored;
  return { checkContext, contract, isLinked, contractSha256, runErrors, codes };
}

/** Returns the stored `runErrors`, unless the contract has been edited since, which may have fixed them. */
export function keptRunErrors(page: string, { sha256 }: Contract): Finding[] {
  const kept = readKeptPage(page);
  return kept?.contractSha256 === sha256
    ? kept.runErrors.map((error) => ({ ...error, severity: 'error' }) as Finding)
    : [];
}

export function formatKeptPage({ checkContext, ...rest }: KeptPage): string {
  const { now, url, contentType, pageNumber, job, vars } = checkContext;
  const stored = { format: FORMAT, version: FORMAT_VERSION, now, url, contentType, pageNumber, job, vars, ...rest };
  return `${JSON.stringify(stored, null, 2)}\n`;
}
