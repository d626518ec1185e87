// A recording: the other pages of a saved page's run, in a folder beside it. `list.html` has `list.html.pages/`.
import { createHash } from 'node:crypto';
import { basename, dirname, extname, join } from 'node:path';
import * as z from 'zod/mini';
import type { Given } from '../core/analyse';
import { hasAddressList } from '../core/contract/pages';
import type { Config } from '../core/contract/schema';
import { requestKey } from '../core/requests/request';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { addressOf, type WantedPage } from '../crawl/page';
import { type FileChange, planWrite, planWriteAmongMany } from './file-changes';
import { pathKeyOf, readIfPresent } from './files';
import { readStored, storedFields, storedInstant, storedUrl } from './stored';

const FORMAT = 'html-contract recording';
const FORMAT_VERSION = 1;
const INDEX = 'index.json';
const ENDING = '.pages';

const givenKeys = {
  url: z.optional(storedUrl),
  contentType: z.optional(z.string()),
  pageNumber: z.optional(z.int().check(z.minimum(1))),
};

const indexSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  now: storedInstant,
  ...givenKeys,
  job: z.optional(z.string()),
  vars: z.optional(storedFields),
  nextLink: z.optional(z.string()),
  isOnlyAddress: z.optional(z.boolean()),
  pages: z.array(
    z.object({
      link: z.string(),
      // A name alone, so that nothing outside the folder is read or removed.
      file: z.string().check(z.regex(/^[^\\/:.][^\\/:]*$/)),
      contract: z.optional(z.string()),
      isGone: z.optional(z.boolean()),
      role: z.optional(z.enum(['before', 'form'])),
      isSubmitted: z.optional(z.boolean()),
      hidden: z.optional(z.array(z.string())),
      nextLink: z.optional(z.string()),
      ...givenKeys,
    }),
  ),
});

/** What is kept of a request: no header and no value of a form or a body. */
export interface RecordedRequest {
  /** The link that led to it, by `linkKeyOf`. For a POST that a contract writes, with a digest of its body. */
  link: string;
  /** It was read for `request.before`, or for the form of `request.submit`. */
  role?: 'before' | 'form';
  /** It answered a form. Those of one address are told apart by their order. */
  isSubmitted?: boolean;
}

export interface RecordedPage extends RecordedRequest {
  /** The name of its contract, if `follow` or `before` led to it. */
  contract?: string;
  /** Set once it is on disk: the names of the contracts with its role in its recording, in the order of their first use. */
  contractNames?: readonly string[];
  /** The secret fields whose values were taken out of it. */
  hidden?: string[];
  /** The `rel=next` of its Link header. */
  nextLink?: string;
  /** Its file's, where its content type does not say JSON. */
  ending?: string;
  /** The server had no such page. Its file is empty. */
  isGone?: boolean;
  given: Omit<Given, 'now'>;
  /** Set once it is on disk. */
  path?: string;
  read(this: void): Uint8Array;
}

export interface Recording {
  /** The first page's. */
  given: Given;
  /** The `rel=next` of the first page's Link header. */
  nextLink?: string;
  /** The run had one address of the user's, in place of the contract's list. */
  isOnlyAddress?: boolean;
  pages: RecordedPage[];
}

export function recordedRequestOf(wanted: WantedPage): RecordedRequest {
  const { request, hasForm, isBefore, isSubmitted } = wanted;
  const link = request.method === 'GET' || isSubmitted ? linkKeyOf(addressOf(wanted)) : requestKey(request);
  return { link, role: hasForm ? 'form' : isBefore ? 'before' : undefined, isSubmitted: isSubmitted || undefined };
}

/** Answers requests from a recording. Equal requests get their pages in the recorded order, and a link's page serves again. */
export function fetcherOf(pages: readonly RecordedPage[]): (wanted: WantedPage) => RecordedPage | undefined {
  const answers = new Map<string, RecordedPage[]>();
  for (const page of pages.toReversed()) {
    if (!answers.has(keyOf(page))) answers.set(keyOf(page), []);
    answers.get(keyOf(page))!.push(page);
  }
  return (wanted) => {
    const request = recordedRequestOf(wanted);
    const left = answers.get(keyOf(request));
    return isRepeatable(request) ? left?.at(-1) : left?.pop();
  };
}

/** Whether the same request gives the same page anywhere in a run. */
export function isRepeatable({ role, isSubmitted }: RecordedRequest): boolean {
  return !role && !isSubmitted;
}

/** A form's page may have been asked for under an address of the user's, which a replay does not know. */
function keyOf({ link, role, isSubmitted = false }: RecordedRequest): string {
  return role === 'form' ? role : `${role} ${isSubmitted} ${link}`;
}

/** Without further pages, a recording still says that no header or other address led to any. */
export function isWorthKeeping({ pages }: Recording, config: Config): boolean {
  return pages.length > 0 || config.next?.header !== undefined || hasAddressList(config);
}

/** Without its secrets, but still apart from a link that has others. */
export function linkKeyOf(address: string): string {
  const shown = withoutSecrets(address);
  return shown === address ? shown : `${shown}#${createHash('sha256').update(address).digest('hex').slice(0, 8)}`;
}

export function recordingFolderOf(page: string): string {
  return page + ENDING;
}

export function recordingIndexOf(page: string): string {
  return join(recordingFolderOf(page), INDEX);
}

/** The saved page whose recording holds this file. */
export function firstPageOf(path: string): string | undefined {
  return /\.\w+\.pages$/.test(dirname(path)) ? dirname(path).slice(0, -ENDING.length) : undefined;
}

/** Undefined if the page has none. A damaged one is a `UserError`. */
export function readRecording(page: string): Recording | undefined {
  const stored = readStored(recordingIndexOf(page), indexSchema, FORMAT_VERSION);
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
    return { ...rest, contractNames, given: { url, contentType, pageNumber }, ending: extname(file), path, read };
  });
  return { given: { now, url, contentType, pageNumber, job, vars }, nextLink, isOnlyAddress, pages };
}

/** What to write so that `page` has this recording. The files are named by their order, as an address may be private. */
export function planRecording(page: string, { given: first, pages, nextLink, isOnlyAddress }: Recording): FileChange[] {
  // The list's own pages count from 2.
  const counts = new Map([['page', 1]]);
  const entries = pages.map((recorded) => {
    const { link, contract, isGone, role, isSubmitted, hidden, given: own } = recorded;
    // Some file systems ignore case.
    const stem = role === 'form' ? role : (contract?.toLowerCase().replace(/^\.|:/g, '_') ?? 'page');
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    const ending = /json/i.test(own.contentType ?? '') ? '.json' : (recorded.ending ?? '.html');
    const file = `${stem}-${counts.get(stem)}${ending}`;
    return { link, file, contract, isGone, role, isSubmitted, hidden, ...own, nextLink: recorded.nextLink };
  });
  const paths = entries.map(({ file }) => join(recordingFolderOf(page), file));
  const index = { format: FORMAT, version: FORMAT_VERSION, ...first, nextLink, isOnlyAddress, pages: entries };
  const content = `${JSON.stringify(index, null, 2)}\n`;
  const kept = new Set([...paths, recordingIndexOf(page)].map(pathKeyOf));
  const obsolete = filesOfRecording(page).filter((path) => !kept.has(pathKeyOf(path)));
  return [
    ...pages.flatMap((each, index) => planWriteAmongMany(paths[index]!, each.read())),
    ...planWrite(recordingIndexOf(page), content).map((change) => ({ ...change, obsolete })),
  ];
}

/** The text of a recording's index after contracts have been renamed. `names` maps each old name to the new one. */
export function withContractsRenamed(index: string, names: ReadonlyMap<string, string>): string {
  return index.replace(/(?<="contract":\s*)"(?:[^"\\]|\\.)*"/g, (written) => {
    const name = names.get(JSON.parse(written) as string);
    return name === undefined ? written : JSON.stringify(name);
  });
}

/** None of a damaged one, which recording again has to be able to replace. */
export function filesOfRecording(page: string): string[] {
  try {
    const recording = readRecording(page);
    return recording ? [recordingIndexOf(page), ...recording.pages.map(({ path }) => path!)] : [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** A file in a message, or a recording's folder, which stands for the `count` files in it. */
interface ListedWrite {
  path: string;
  replaces: boolean;
  count?: number;
}

export function withRecordingsAsOne(changes: readonly FileChange[]): ListedWrite[] {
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
