import type { Given } from '../core/analyse';
import type { Finding } from '../core/result';

export interface PageBytes {
  /** Past `maxBytes` the rest is left unread: the core refuses such a page. */
  bytes: Uint8Array;
  /** What the transport knows about the page. */
  given: Omit<Given, 'now'>;
  /** Doubts that these bytes are the whole page. */
  warnings: Finding[];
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
