import type { InputConfig } from '../core/contract/schema';
import { Refusal } from '../core/refusal';
import type { DownloadOptions } from './download/options';
import { isUrl } from './download/url';
import { readUpTo, reasonOf } from './files';
import { type PageBytes, readStream } from './page-bytes';

export const STANDARD_INPUT = '-';

/** Reads a file, standard input or a URL. Throws a `Refusal`. */
export async function readPage(page: string, input: InputConfig, options?: DownloadOptions): Promise<PageBytes> {
  // Loaded only here, as TLS and zlib would slow every start.
  if (isUrl(page)) return (await import('./download/download')).download(page, input, options);
  const { maxBytes } = input;
  try {
    return {
      bytes: page === STANDARD_INPUT ? await readStream(process.stdin, maxBytes) : readUpTo(page, maxBytes),
      given: {},
    };
  } catch (error) {
    throw new Refusal('transport-failed', {
      code: 'read-failed',
      message: `Cannot read the page: ${reasonOf(error)}.`,
    });
  }
}
