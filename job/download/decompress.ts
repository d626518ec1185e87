// Decodes a body's Content-Encoding. It accepts what browsers accept, except a truncated stream.
import { constants } from 'node:buffer';
import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync, type Zlib } from 'node:zlib';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import { DownloadFailure } from '../page-bytes';

interface Limit {
  maxOutputLength: number;
}

const DECOMPRESSORS = new Map<string, (body: Buffer, limit: Limit) => Buffer>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['deflate', inflate],
  ['br', brotliDecompressSync],
]);
/** The other registered codings. Newer versions of Node support zstd, but the result must not depend on the version. */
const UNSUPPORTED = /^(?:zstd|(?:x-)?compress|dc[bz]|aes128gcm|exi|pack200-gzip)$/;
/** The start of a gzip header without a file name or other optional parts, as servers usually write it. */
const PLAIN_GZIP_HEADER = '1f8b0800';
const GZIP_HEADER_BYTES = 10;
const GZIP_TRAILER_BYTES = 8;

export function decompress(body: Buffer, contentEncoding: string, input: InputConfig): Buffer {
  const codings = contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? [];
  const limit = { maxOutputLength: Math.min(input.maxBytes, constants.MAX_LENGTH) };
  let bytes = body;
  try {
    for (const coding of codings.toReversed()) {
      if (UNSUPPORTED.test(coding)) throw new DownloadFailure('invalid-response', { coding });
      if (bytes.length > 0) bytes = DECOMPRESSORS.get(coding)?.(bytes, limit) ?? bytes;
    }
  } catch (error) {
    if (isTooLarge(error)) checkSize(Infinity, input);
    throw error;
  }
  // Servers also put "none" or a charset in this header. Only the bytes distinguish that from an unknown compression.
  const unknown = codings.find((coding) => coding !== 'identity' && !DECOMPRESSORS.has(coding));
  if (unknown && !isText(bytes)) throw new DownloadFailure('invalid-response', { coding: unknown });
  return bytes;
}

function isTooLarge(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
}

/**
 * Guesses whether bytes are text. In compressed data, about one byte in ten is a control character that text does not
 * use.
 */
function isText(bytes: Buffer): boolean {
  if (/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2))) return true;
  const sample = bytes.subarray(0, 4096);
  const controls = sample.filter((byte) => byte < 0x20 && !'\t\n\f\r\x1b'.includes(String.fromCharCode(byte)));
  return controls.length <= sample.length / 50;
}

/** "deflate" means a zlib stream, but some servers leave out its wrapper. */
function inflate(body: Buffer, limit: Limit): Buffer {
  const isWrapped = body.length > 1 && (body.readUInt8(0) & 0x8f) === 8 && body.readUInt16BE(0) % 31 === 0;
  return (isWrapped ? inflateSync : inflateRawSync)(body, limit);
}

function gunzip(body: Buffer, limit: Limit): Buffer {
  try {
    return gunzipSync(body, limit);
  } catch (error) {
    // Node reads trailing bytes, such as a cache's comment, as a broken second stream. Find the first stream's end and
    // retry.
    if (isTooLarge(error) || body.toString('hex', 0, 4) !== PLAIN_GZIP_HEADER) throw error;
    const options = { ...limit, info: true };
    const { engine } = inflateRawSync(body.subarray(GZIP_HEADER_BYTES), options) as unknown as { engine: Zlib };
    const end = GZIP_HEADER_BYTES + engine.bytesWritten + GZIP_TRAILER_BYTES;
    if (body[end] === body[0]) throw error;
    return gunzipSync(body.subarray(0, end), limit);
  }
}
