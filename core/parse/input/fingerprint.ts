import { createHash } from 'node:crypto';
import { lazy } from '../../memo';

const scratch = lazy(() => new Uint8Array(65_536));

/** The size and hash of a page's bytes. A string counts as UTF-8, and is encoded once, in pieces, for both. */
export function fingerprintOf(input: Uint8Array | string): { bytes: number; sha256: string } {
  const hash = createHash('sha256');
  if (typeof input !== 'string') return { bytes: input.length, sha256: hash.update(input).digest('hex') };
  let bytes = 0;
  for (let rest = input; rest;) {
    const { read, written } = new TextEncoder().encodeInto(rest, scratch());
    hash.update(scratch().subarray(0, written));
    bytes += written;
    rest = rest.slice(read);
  }
  return { bytes, sha256: hash.digest('hex') };
}
