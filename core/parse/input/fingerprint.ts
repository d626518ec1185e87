// Computes the size and hash of an input.
import { createHash } from 'node:crypto';
import { lazy } from '../../memo';

export interface Fingerprint {
  bytes: number;
  sha256: string;
  /** If false, the page has no NUL character in any encoding. Searching bytes is much faster than searching text. */
  hasZeroByte: boolean;
}

const scratch = lazy(() => Buffer.allocUnsafe(65_536));

export function fingerprintOf(input: Uint8Array | string): Fingerprint {
  const hash = createHash('sha256');
  let [bytes, hasZeroByte] = [0, false];
  for (const chunk of chunksOf(input)) {
    hash.update(chunk);
    bytes += chunk.length;
    hasZeroByte ||= chunk.includes(0);
  }
  return { bytes, sha256: hash.digest('hex'), hasZeroByte };
}

/** Yields the input's bytes, encoding a string as UTF-8. The chunks share a buffer, so each overwrites the last. */
function* chunksOf(input: Uint8Array | string): Generator<Buffer> {
  if (typeof input !== 'string') return yield Buffer.from(input.buffer, input.byteOffset, input.length);
  for (let rest = input; rest;) {
    const { read, written } = new TextEncoder().encodeInto(rest, scratch());
    yield scratch().subarray(0, written);
    rest = rest.slice(read);
  }
}
