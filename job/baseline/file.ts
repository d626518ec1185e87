// The baseline on disk, and which page it is of.
import * as z from 'zod/mini';
import { contentOf, type Fields, type Result } from '../../core/result';
import { isUrl, REDACTED, withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import { writeFiles } from '../../project/file-changes';
import { readStored, storedFields, storedInstant, storedUrl } from '../../project/stored';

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
  if (!previous) return write(path, baseline);
  const { url, since } = previous;
  const isSameContent = format({ ...baseline, url, since }) === format(previous);
  if (!isSameContent) return write(path, baseline);
  const hasNewAddress = baseline.url && !(url && isSameAddress(url, baseline.url));
  if (hasNewAddress) write(path, { ...baseline, since });
}

function write(path: string, baseline: Baseline): void {
  writeFiles([{ path, content: format(baseline) }]);
}

function format(baseline: Baseline): string {
  return `${JSON.stringify(baseline, null, 2)}\n`;
}

/** What a signed link carries beside its signature, and renews with it. */
const SIGNING_PARAMETER = /^(?:x-amz-.*|x-goog-.*|expires)$/i;

/** The address that the user gave: not where it redirects to, and not a saved file's name. */
export function addressOf({ page }: Result, url: string | undefined): string | undefined {
  const given = url ?? (page && isUrl(page) ? page : undefined);
  return given !== undefined && URL.canParse(given) ? withoutSecrets(new URL(given).href) : undefined;
}

export function isSameAddress(a: string, b: string): boolean {
  return identityOf(a) === identityOf(b);
}

function identityOf(address: string): string {
  const { host, pathname, searchParams, hash } = new URL(withoutSecrets(address));
  // Of fragments, only an application's route names a page.
  const route = /^#[!/]/.test(hash) ? hash : '';
  searchParams.sort();
  const parameters = [...searchParams].filter(([name, value]) => value !== REDACTED && !SIGNING_PARAMETER.test(name));
  return JSON.stringify([host, pathname.replace(/\/$/, ''), route, parameters]);
}
