// A recording: the other pages of a saved page's run, in a folder beside it. `list.html` has `list.html.pages/`.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import type { Given } from '../core/analyse';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { type FileChange, planWrite, planWriteAmongMany } from './file-changes';
import { pathKeyOf, readIfPresent } from './files';
import { readStored, storedInstant, storedUrl } from './stored';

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
  pages: z.array(
    z.object({
      link: z.string(),
      // A name alone, so that nothing outside the folder is read or removed.
      file: z.string().check(z.regex(/^[^\\/:.][^\\/:]*$/)),
      contract: z.optional(z.string()),
      isGone: z.optional(z.boolean()),
      ...givenKeys,
    }),
  ),
});

export interface RecordedPage {
  /** The link that led to it, by `linkKeyOf`. */
  link: string;
  /** The name of its contract, if `follow` led to it. */
  contract?: string;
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
  pages: RecordedPage[];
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
  const { now, url, contentType, pageNumber } = stored;
  const pages = stored.pages.map(({ link, file, contract, isGone, ...own }): RecordedPage => {
    const path = join(recordingFolderOf(page), file);
    const read = (): Uint8Array => {
      const bytes = readIfPresent(path);
      if (bytes) return bytes;
      throw new UserError(
        `${file} is missing from the recording of ${basename(page)}. Restore it, or record the run again.`,
      );
    };
    return { link, contract, isGone, given: own, path, read };
  });
  return { given: { now, url, contentType, pageNumber }, pages };
}

/** What to write so that `page` has this recording. The files are named by their order, as an address may be private. */
export function planRecording(page: string, { given: first, pages }: Recording): FileChange[] {
  // The list's own pages count from 2.
  const counts = new Map([['page', 1]]);
  const entries = pages.map(({ link, contract, isGone, given: own }) => {
    // Some file systems ignore case.
    const stem = contract?.toLowerCase().replace(/^\.|:/g, '_') ?? 'page';
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    const ending = /json/i.test(own.contentType ?? '') ? 'json' : 'html';
    return { link, file: `${stem}-${counts.get(stem)}.${ending}`, contract, isGone, ...own };
  });
  const paths = entries.map(({ file }) => join(recordingFolderOf(page), file));
  const content = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, ...first, pages: entries }, null, 2)}\n`;
  const kept = new Set([...paths, recordingIndexOf(page)].map(pathKeyOf));
  const obsolete = filesOfRecording(page).filter((path) => !kept.has(pathKeyOf(path)));
  return [
    ...pages.flatMap((each, index) => planWriteAmongMany(paths[index]!, each.read())),
    ...planWrite(recordingIndexOf(page), content).map((change) => ({ ...change, obsolete })),
  ];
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
