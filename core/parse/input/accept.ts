import { MIMEType } from 'node:util';
import { Refusal } from '../../errors';
import { finding } from '../../findings/findings';
import { ANY_TYPE, formatOfContentType, type InputFormat, isAmongTypes } from '../input-formats';

/** A contract's `input`. */
export interface InputConfig {
  format: InputFormat;
  /** The name of the converter that the body goes through first. */
  convert?: string;
  delimiter?: string;
  encoding: string;
  onDecodeError: 'fail' | 'replace';
  maxBytes: number;
  contentType: string | string[];
}

/** Patterns over the first bytes in hexadecimal. */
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
/** One of a repeated header's values, which arrive joined by commas. A quoted comma does not end it. */
export const HEADER_VALUE = /(?:"(?:[^"\\]|\\.)*"?|[^",])+/g;

export function checkSize(size: number, { maxBytes }: InputConfig): void {
  if (size > maxBytes) throw new Refusal(finding('too-large', { maxBytes }, { rule: 'input.maxBytes' }));
}

/** A page's first bytes. A string counts as UTF-8. */
export function startOf(input: Uint8Array | string, length: number): Buffer {
  return typeof input === 'string'
    ? Buffer.from(input.slice(0, length)).subarray(0, length)
    : Buffer.from(input.subarray(0, length));
}

export function checkSignature(input: Uint8Array | string): void {
  const start = startOf(input, 12).toString('hex');
  const format = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (format) throw new Refusal(finding('binary-input', { format }));
}

/** Checks a known content type, and gives its charset. */
export function checkContentType(contentType: string | undefined, config: InputConfig): string | undefined {
  if (!contentType) return undefined;
  const type = extractMimeType(contentType);
  const accepted = [config.contentType].flat().map((name) => name.toLowerCase());
  if (accepted.includes(ANY_TYPE) || (type && isAmongTypes(type.essence, accepted))) {
    // The charset is that of the download, and not of what a converter has made of it.
    return config.convert === undefined ? type?.charset : undefined;
  }
  const format = formatOfContentType(type?.essence);
  const data = { accepted, contentType, format: format === config.format ? undefined : format };
  throw new Refusal(finding('wrong-content-type', data, { rule: 'input.contentType' }));
}

/** Fetch's "extract a MIME type": the last valid value counts. Without a charset, it has that of its type's first. */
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
