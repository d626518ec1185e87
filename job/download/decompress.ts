// Undoes a body's Content-Encoding. It takes what browsers take, except a stream that is cut short.
import { constants } from 'node:buffer';
import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync, type Zlib } from 'node:zlib';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import { quote } from '../../core/wording';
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
/** The other registered codings. Newer versions of Node know zstd, but all must give one answer. */
const UNSUPPORTED = /^(?:zstd|(?:x-)?compress|dc[bz]|aes128gcm|exi|pack200-gzip)$/;
const GZIP_FLAGS = { checksum: 2, extra: 4, name: 8, comment: 16 };
const GZIP_TRAILER_BYTES = 8;

export function decompress(body: Buffer, contentEncoding: string, input: InputConfig): Buffer {
  const codings = contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? [];
  const limit = { maxOutputLength: Math.min(input.maxBytes, constants.MAX_LENGTH) };
  let bytes = body;
  try {
    for (const coding of codings.toReversed()) {
      if (UNSUPPORTED.test(coding)) throw unsupported(coding);
      if (bytes.length > 0) bytes = DECOMPRESSORS.get(coding)?.(bytes, limit) ?? bytes;
    }
  } catch (error) {
    if (isTooLarge(error)) checkSize(Infinity, input);
    throw error;
  }
  // Servers write "none", a charset and much else here. Only the bytes tell those from an unknown compression.
  const unknown = codings.find((coding) => coding !== 'identity' && !DECOMPRESSORS.has(coding));
  if (unknown && !isText(bytes)) throw unsupported(unknown);
  return bytes;
}

function unsupported(coding: string): DownloadFailure {
  const message = `Expected gzip or br, but the body is in ${quote(coding)}. Send the header "Accept-Encoding: identity", or decompress the page and pipe it in.`;
  return new DownloadFailure('invalid-response', message);
}

function isTooLarge(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
}

/** One in ten bytes of compressed data is a control character that text has no use for. */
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
    // Node takes whatever follows the stream for a broken part of it.
    const length = isTooLarge(error) ? 0 : gzipLength(body, limit);
    if (length === 0) throw error;
    return gunzipSync(body.subarray(0, length), limit);
  }
}

/** Where the last of the stream's members ends (RFC 1952). Throws if one is cut short. */
function gzipLength(body: Buffer, limit: Limit): number {
  let end = 0;
  while (body[end] === 0x1f && (body[end + 1] ?? 0x8b) === 0x8b) {
    const start = gzipDataStart(body, end);
    const options = { ...limit, info: true };
    const { engine } = inflateRawSync(body.subarray(start), options) as unknown as { engine: Zlib };
    end = start + engine.bytesWritten + GZIP_TRAILER_BYTES;
  }
  return end;
}

function gzipDataStart(body: Buffer, memberStart: number): number {
  const flags = body[memberStart + 3] ?? 0;
  let at = memberStart + 10;
  if (flags & GZIP_FLAGS.extra) at += 2 + (body[at] ?? 0) + 256 * (body[at + 1] ?? 0);
  for (const flag of [GZIP_FLAGS.name, GZIP_FLAGS.comment]) {
    if (flags & flag) at = body.indexOf(0, at) + 1 || body.length;
  }
  return flags & GZIP_FLAGS.checksum ? at + 2 : at;
}
