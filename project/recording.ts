// Reads and writes recordings. A recording holds the other pages of a saved page's run, in a folder beside that page:
// `list.html.pages/` for `list.html`.
import { createHash } from 'node:crypto';
import { basename, dirname, extname, join } from 'node:path';
import * as z from 'zod/mini';
import type { CheckContext } from '../core/analyse';
import { groupBy } from '../core/collections';
import { hasUrlList } from '../core/contract/pages';
import type { Config } from '../core/contract/schema';
import { requestKey } from '../core/requests/request';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { addressOf, type WantedPage } from '../crawl/page';
import { type FileChange, changesToWriteFile, changesToWriteOneOfMany } from './file-changes';
import { pathKeyOf, readIfPresent } from './files';
import { readVersionedJson, storedFields, storedInstant, storedUrl } from './stored';

const FORMAT = 'html-contract recording';
const FORMAT_VERSION = 1;
const INDEX = 'index.json';
const FOLDER_SUFFIX = '.pages';

const contextKeys = {
  url: z.optional(storedUrl),
  contentType: z.optional(z.string()),
  pageNumber: z.optional(z.int().check(z.minimum(1))),
};

const indexSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  now: storedInstant,
  ...contextKeys,
  job: z.optional(z.string()),
  vars: z.optional(storedFields),
  nextLink: z.optional(z.string()),
  isOnlyAddress: z.optional(z.boolean()),
  pages: z.array(
    z.object({
      link: z.string(),
      // Only a bare file name is valid, so that nothing outside the folder is read or deleted.
      file: z.string().check(z.regex(/^[^\\/:.][^\\/:]*$/)),
      contract: z.optional(z.string()),
      isGone: z.optional(z.boolean()),
      role: z.optional(z.enum(['before', 'form'])),
      isSubmitted: z.optional(z.boolean()),
      hidden: z.optional(z.array(z.string())),
      nextLink: z.optional(z.string()),
      ...contextKeys,
    }),
  ),
});

/** What a recording stores about a request. Headers, form values and bodies are never stored. */
export interface RecordedRequest {
  /**
   * The requested URL as `linkKeyOf` returns it. For a POST that the contract defines, a hash of the body is included.
   */
  link: string;
  /** Set if the page was requested for `request.before`, or to get the form for `request.submit`. */
  role?: 'before' | 'form';
  /** True if the request submitted a form. Submissions to the same address are distinguished by their order. */
  isSubmitted?: boolean;
}

export interface RecordedPage extends RecordedRequest {
  /** The name of the page's contract, if the page was reached through `follow` or `before`. */
  contract?: string;
  /**
   * The names of all contracts that have this page's role in the recording, in order of first use. Set only for a page
   * that was read from disk.
   */
  contractNames?: readonly string[];
  /** The names of the secret form fields whose values were removed from the page. */
  hidden?: string[];
  /** The `rel=next` URL in the response's Link header. */
  nextLink?: string;
  /** The extension for the page's file. If the content type is JSON, `.json` is used instead. */
  extension?: string;
  /** True if the server responded with 404 or 410. The page's file is empty. */
  isGone?: boolean;
  checkContext: Omit<CheckContext, 'now'>;
  /** Set only for a page that was read from disk. */
  path?: string;
  read(this: void): Uint8Array;
}

export interface Recording {
  /** The context of the run's first page. */
  checkContext: CheckContext;
  /** The `rel=next` of the first page's Link header. */
  nextLink?: string;
  /** True if the run used a single address from the user instead of the contract's list of addresses. */
  isOnlyAddress?: boolean;
  pages: RecordedPage[];
}

export function recordedRequestOf(wanted: WantedPage): RecordedRequest {
  const { request, hasForm, isBefore, isSubmitted } = wanted;
  const link = request.method === 'GET' || isSubmitted ? linkKeyOf(addressOf(wanted)) : requestKey(request);
  return { link, role: hasForm ? 'form' : isBefore ? 'before' : undefined, isSubmitted: isSubmitted || undefined };
}

/**
 * Returns a function that serves requests from a recording. Identical form and `before` requests get their pages in the
 * recorded order. An ordinary link gets the same page every time.
 */
export function fetcherOf(pages: readonly RecordedPage[]): (wanted: WantedPage) => RecordedPage | undefined {
  const pagesByRequest = groupBy(pages.toReversed(), keyOf);
  return (wanted) => {
    const request = recordedRequestOf(wanted);
    const remaining = pagesByRequest.get(keyOf(request));
    return isRepeatable(request) ? remaining?.at(-1) : remaining?.pop();
  };
}

/** True if repeating the request anywhere in a run returns the same page. */
export function isRepeatable({ role, isSubmitted }: RecordedRequest): boolean {
  return !role && !isSubmitted;
}

/**
 * A form's page is matched by its role alone, because the user may have supplied an address that a replay does not
 * know.
 */
function keyOf({ link, role, isSubmitted = false }: RecordedRequest): string {
  return role === 'form' ? role : `${role} ${isSubmitted} ${link}`;
}

/**
 * True if the recording should be saved. Even an empty one proves that no Link header or listed address led to another
 * page.
 */
export function isWorthKeeping({ pages }: Recording, config: Config): boolean {
  return pages.length > 0 || config.next?.header !== undefined || hasUrlList(config);
}

/**
 * Returns the address without its secrets. A hash is appended so that links that differ only in secrets stay distinct.
 */
export function linkKeyOf(address: string): string {
  const redacted = withoutSecrets(address);
  return redacted === address
    ? redacted
    : `${redacted}#${createHash('sha256').update(address).digest('hex').slice(0, 8)}`;
}

export function recordingFolderOf(page: string): string {
  return page + FOLDER_SUFFIX;
}

export function recordingIndexOf(page: string): string {
  return join(recordingFolderOf(page), INDEX);
}

/** If `path` is a file in a recording, returns the saved page that the recording belongs to. */
export function firstPageOf(path: string): string | undefined {
  return /\.\w+\.pages$/.test(dirname(path)) ? dirname(path).slice(0, -FOLDER_SUFFIX.length) : undefined;
}

/** Returns undefined if the page has no recording. Throws a `UserError` if the recording is damaged. */
export function readRecording(page: string): Recording | undefined {
  const stored = readVersionedJson(recordingIndexOf(page), indexSchema, FORMAT_VERSION);
  if (!stored) return undefined;
  const { now, url, contentType, pageNumber, job, vars, nextLink, isOnlyAddress } = stored;
  const [followed, before] = [undefined, 'before'].map((role) => [
    ...new Set(stored.pages.flatMap((each) => (each.role === role ? (each.contract ?? []) : []))),
  ]);
  const pages = stored.pages.map(({ file, url, contentType, pageNumber, ...rest }): RecordedPage => {
    const path = join(recordingFolderOf(page), file);
    const read = (): Uint8Array => {
      const bytes = readIfPresent(path);
      if (bytes) return bytes;
      throw new UserError(
        `${file} is missing from the recording of ${basename(page)}. Restore it, or record the run again.`,
      );
    };
    const contractNames = rest.role ? before : followed;
    return {
      ...rest,
      contractNames,
      checkContext: { url, contentType, pageNumber },
      extension: extname(file),
      path,
      read,
    };
  });
  return { checkContext: { now, url, contentType, pageNumber, job, vars }, nextLink, isOnlyAddress, pages };
}

/** Returns the file changes that save this recording for `page`. Files are numbered, because a URL may be private. */
export function recordingChanges(
  page: string,
  { checkContext: first, pages, nextLink, isOnlyAddress }: Recording,
): FileChange[] {
  // The list's further pages are numbered from 2.
  const counts = new Map([['page', 1]]);
  const entries = pages.map((recorded) => {
    const { link, contract, isGone, role, isSubmitted, hidden, checkContext: own } = recorded;
    // Some file systems ignore case.
    const stem = role === 'form' ? role : (contract?.toLowerCase().replace(/^\.|:/g, '_') ?? 'page');
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    const extension = /json/i.test(own.contentType ?? '') ? '.json' : (recorded.extension ?? '.html');
    const file = `${stem}-${counts.get(stem)}${extension}`;
    return { link, file, contract, isGone, role, isSubmitted, hidden, ...own, nextLink: recorded.nextLink };
  });
  const paths = entries.map(({ file }) => join(recordingFolderOf(page), file));
  const index = { format: FORMAT, version: FORMAT_VERSION, ...first, nextLink, isOnlyAddress, pages: entries };
  const content = `${JSON.stringify(index, null, 2)}\n`;
  const kept = new Set([...paths, recordingIndexOf(page)].map(pathKeyOf));
  const obsolete = filesOfRecording(page).filter((path) => !kept.has(pathKeyOf(path)));
  return [
    ...pages.flatMap((each, index) => changesToWriteOneOfMany(paths[index]!, each.read())),
    ...changesToWriteFile(recordingIndexOf(page), content).map((change) => ({ ...change, obsolete })),
  ];
}

/** The text of a recording's index after contracts have been renamed. `names` maps each old name to the new one. */
export function withContractsRenamed(index: string, names: ReadonlyMap<string, string>): string {
  return index.replace(/(?<="contract":\s*)"(?:[^"\\]|\\.)*"/g, (written) => {
    const name = names.get(JSON.parse(written) as string);
    return name === undefined ? written : JSON.stringify(name);
  });
}

/**
 * Returns the files of a page's recording. A damaged recording yields no files and no error, so that it can be
 * replaced.
 */
export function filesOfRecording(page: string): string[] {
  try {
    const recording = readRecording(page);
    return recording ? [recordingIndexOf(page), ...recording.pages.map(({ path }) => path!)] : [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** An entry in a message that lists written files: one file, or a recording's folder with `count` files in it. */
interface ListedWrite {
  path: string;
  replaces: boolean;
  count?: number;
}

export function withRecordingsCollapsed(changes: readonly FileChange[]): ListedWrite[] {
  const all = new Map<string, ListedWrite>();
  for (const { path: own, replaces } of changes) {
    const path = firstPageOf(own) === undefined ? own : dirname(own);
    const earlier = all.get(path);
    all.set(path, {
      path,
      replaces: replaces || earlier?.replaces === true,
      count: path === own ? undefined : (earlier?.count ?? 0) + 1,
    });
  }
  return [...all.values()];
}
