// Encodes a form's entries into the bytes that a browser would send.
import { createHash } from 'node:crypto';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import type * as Whatwg from '@exodus/bytes/whatwg.js';

/** The URL standard's application/x-www-form-urlencoded percent-encode set. */
const FORM_PERCENT_ENCODE_SET = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

export interface Entry {
  name: string;
  value: string;
  /** True for a file input, which is always sent without a file. */
  isFile?: boolean;
}

export function encodingOfForm(acceptCharset: string | undefined, pageEncoding: string): string {
  const accepted = acceptCharset?.split(/[\s,]+/).map((label) => normalizeEncoding(label));
  const encoding = accepted?.find(Boolean) ?? pageEncoding;
  return encoding.startsWith('utf-16') || encoding === 'replacement' ? 'utf-8' : encoding;
}

export function urlEncode(entries: readonly Entry[], encoding: string): string {
  const encode = (text: string): string => percentEncode(withCrlf(text), encoding, FORM_PERCENT_ENCODE_SET);
  return entries.map(({ name, value }) => `${encode(name)}=${encode(value)}`).join('&');
}

export function encodeBody(
  entries: readonly Entry[],
  enctype: string | undefined,
  encoding: string,
): { contentType: string; body: string | Uint8Array } {
  if (enctype === 'text/plain') {
    const lines = entries.map(({ name, value }) => withCrlf(`${name}=${value}`) + '\r\n');
    return { contentType: enctype, body: bytesOf(lines.join(''), encoding) };
  }
  if (enctype !== 'multipart/form-data')
    return { contentType: 'application/x-www-form-urlencoded', body: urlEncode(entries, encoding) };
  // The boundary is a hash of the content, so the same form always produces the same request, and no value can contain
  // the boundary.
  const boundary = `----FormBoundary${createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 32)}`;
  const parts = entries.map(({ name, value, isFile }) => {
    const quoted = withCrlf(name).replace(/["\r\n]/g, encodeURIComponent);
    const file = isFile ? '; filename=""\r\nContent-Type: application/octet-stream' : '';
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"${file}\r\n\r\n${withCrlf(value)}\r\n`;
  });
  return {
    contentType: `${enctype}; boundary=${boundary}`,
    body: bytesOf(`${parts.join('')}--${boundary}--\r\n`, encoding),
  };
}

function withCrlf(text: string): string {
  return text.replace(/\r\n?|\n/g, '\r\n');
}

/** Percent-encodes text in the given encoding. A character that the encoding lacks becomes `&#N;`. */
function percentEncode(text: string, encoding: string, set: string): string {
  // Loaded on first use, because the module includes the tables of all encodings.
  const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
  return percentEncodeAfterEncoding(encoding, text, set, set.includes(' '));
}

function bytesOf(text: string, encoding: string): Uint8Array {
  const byteOf = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return Buffer.from(percentEncode(text, encoding, '%').replace(/%([\dA-F]{2})/g, byteOf), 'latin1');
}
