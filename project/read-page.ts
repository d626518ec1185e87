import type { Given } from '../core/analyse';
import type { InputConfig } from '../core/contract/schema';
import { Refusal } from '../core/refusal';
import { readUpTo, reasonOf } from './files';

export const STANDARD_INPUT = '-';

export interface PageBytes {
  /** Past `maxBytes` the rest is left unread: the core refuses such a page. */
  bytes: Uint8Array;
  /** What the transport knows about the page. */
  given: Omit<Given, 'now'>;
}

/** Reads a file or standard input. Throws a `Refusal` with the status `transport-failed`. */
export async function readPage(page: string, { maxBytes }: InputConfig): Promise<PageBytes> {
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

/** Stops soon after `limit` bytes. */
export async function readStream(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks);
}
