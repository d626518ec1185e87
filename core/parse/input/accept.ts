// Checks an input's size, content type and file signature, and that the input is text.
import { MIMEType } from 'node:util';
import { Refusal } from '../../errors';
import { finding } from '../../findings/findings';
import { ANY_MEDIA_TYPE, formatOfContentType, type InputFormat, matchesMediaType } from '../input-formats';

/** A contract's `input`. */
export interface InputConfig {
  format: InputFormat;
  /** The name of the converter that is applied to the body before parsing. */
  convert?: string;
  delimiter?: string;
  encoding: string;
  onDecodeError: 'fail' | 'replace';
  maxBytes: number;
  contentType: string | string[];
}

/** Signatures of binary formats. Each pattern is matched against the first bytes, written in hexadecimal. */
export const SIGNATURES: [RegExp, string][] = [
  [/^1f8b/, 'gzip data. Decompress it first (curl needs --compressed)'],
  [/^28b52ffd/, 'zstd data. Decompress it first (curl needs --compressed)'],
  [/^504b(0304|0506|0708)/, 'a ZIP archive. To read it, name a converter in input.convert'],
  [/^255044462d/, 'a PDF document. To read it, name a converter in input.convert'],
  [/^89504e47/, 'a PNG image'],
  [/^ffd8ff/, 'a JPEG image'],
  [/^474946383[79]61/, 'a GIF image'],
  [/^52494646.{8}57454250/, 'a WebP image'],
  [/^0000.{4}66747970(617669|686569|6d6966)/, 'an AVIF or HEIF image'],
  [/^(49492a00|4d4d002a)/, 'a TIFF image'],
  [/^424d.{8}00000000/, 'a BMP image'],
  [/^00000100/, 'an icon image'],
];
export const CONTROL_SAMPLE = 8192;
export const MAX_CONTROL_SHARE = 0.3;
/** Matches one value of a repeated header, whose values arrive joined by commas. A quoted comma is no separator. */
export const HEADER_VALUE = /(?:"(?:[^"\\]|\\.)*"?|[^",])+/g;

export function checkSize(size: number, { maxBytes }: InputConfig): void {
  if (size > maxBytes) throw new Refusal(finding('too-large', { maxBytes }, { rule: 'input.maxBytes' }));
}

/** Returns a page's first bytes. A string is encoded as UTF-8. */
export function firstBytesOf(input: Uint8Array | string, length: number): Buffer {
  return typeof input === 'string'
    ? Buffer.from(input.slice(0, length)).subarray(0, length)
    : Buffer.from(input.subarray(0, length));
}

export function checkSignature(input: Uint8Array | string): void {
  const start = firstBytesOf(input, 12).toString('hex');
  const format = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (format) throw new Refusal(finding('binary-input', { format }));
}

/** Throws a `Refusal` if the content type is known and not accepted. Returns the content type's charset. */
export function checkContentType(contentType: string | undefined, config: InputConfig): string | undefined {
  if (!contentType) return undefined;
  const type = extractMimeType(contentType);
  const accepted = [config.contentType].flat().map((name) => name.toLowerCase());
  if (accepted.includes(ANY_MEDIA_TYPE) || (type && matchesMediaType(type.essence, accepted))) {
    // The charset describes the download, so it does not apply to a converter's output.
    return config.convert === undefined ? type?.charset : undefined;
  }
  const format = formatOfContentType(type?.essence);
  const data = { accepted, contentType, format: format === config.format ? undefined : format };
  throw new Refusal(finding('wrong-content-type', data, { rule: 'input.contentType' }));
}

/**
 * Fetch's "extract a MIME type": the last valid value wins. If that value has no charset, it inherits the charset of
 * the first value in the final run of the same type.
 */
function extractMimeType(contentType: string): { essence: string; charset?: string } | undefined {
  const types = (contentType.match(HEADER_VALUE) ?? [])
    .flatMap(parseMimeType)
    .filter(({ essence }) => essence !== '*/*');
  const last = types.at(-1);
  if (!last) return undefined;
  const first = types[types.findLastIndex(({ essence }) => essence !== last.essence) + 1]!;
  return { essence: last.essence, charset: last.params.get('charset') ?? first.params.get('charset') ?? undefined };
}

function parseMimeType(value: string): MIMEType | [] {
  try {
    return new MIMEType(value.trim());
  } catch {
    return [];
  }
}

export function checkIsText(source: string): void {
  const sample = source.slice(0, CONTROL_SAMPLE);
  // Written out, as compiling \p{Cc} takes 2 ms of each start.
  // oxlint-disable-next-line no-control-regex
  const controls = sample.match(/[\0-\x08\v\x0e-\x1f\x7f-\x9f]/g)?.length ?? 0;
  if (controls <= sample.length * MAX_CONTROL_SHARE) return;
  throw new Refusal(finding('binary-input', {}, { rule: 'input.encoding' }));
}
