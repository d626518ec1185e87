import type { Given } from '../core/analyse';
import type { InputConfig } from '../core/parse/input/accept';
import { Refusal } from '../core/refusal';
import { isUrl } from '../core/url';
import { nameFromPage } from '../project/contracts';
import type { DownloadOptions } from './download/options';
import { nameFromUrl } from './download/url';
import { isMissing, readUpTo, reasonOf } from '../project/files';
import { type PageBytes, readStream } from './page-bytes';

export const STANDARD_INPUT = '-';

/** A host with a port or a path, or one that can hardly be a file's name. */
const ADDRESS =
  /^(?:[\w.-]+:\d+|\[[\da-f:]+\](?::\d+)?|localhost|[\d.]{7,15}|www\.[\w.-]+|[\w.-]+\.(?:com|org|net)|\w[\w.-]*\.[a-z]{2,}(?=\/))(?:[/?#]|$)/i;

/** `url` and `contentType` take the place of what a download says. */
export type PageOptions = DownloadOptions & Omit<Given, 'now'>;

/** Reads a file, standard input or a URL. Throws a `Refusal`. */
export async function readPage(page: string, input: InputConfig, options: PageOptions = {}): Promise<PageBytes> {
  const { bytes, given, warnings } = isUrl(page)
    ? // Loaded only here, as TLS and zlib would slow every start.
      await (await import('./download/download')).download(page, input, options)
    : await readLocal(page, input);
  const { url = given.url, contentType = given.contentType } = options;
  return { bytes, given: { url, contentType }, warnings };
}

/** A name that is safe as a file's, and holds nothing secret of a URL. */
export function nameOf(page: string): string {
  return isUrl(page) ? nameFromUrl(page) : nameFromPage(page);
}

async function readLocal(page: string, { maxBytes }: InputConfig): Promise<PageBytes> {
  try {
    const bytes = page === STANDARD_INPUT ? await readStream(process.stdin, maxBytes) : readUpTo(page, maxBytes);
    return { bytes, given: {}, warnings: [] };
  } catch (error) {
    const hint = isMissing(error) && ADDRESS.test(page) ? ' If it is a URL, start it with https:// or http://.' : '';
    const message = `Cannot read the page: ${reasonOf(error)}.${hint}`;
    throw new Refusal('transport-failed', { code: 'read-failed', message });
  }
}
