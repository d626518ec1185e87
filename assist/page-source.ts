// Converts a page to editable text, and converts the edited text back to bytes in the page's original encoding.
import type * as MultiByte from '@exodus/bytes/multi-byte.js';
import type * as SingleByte from '@exodus/bytes/single-byte.js';
import type { Analysis, Input } from '../core/analyse';
import type { Edit } from '../core/contract/contract-error';

interface PageSource {
  text: string;
  encode(text: string): Input;
}

const MULTI_BYTE = /^(gbk|gb18030|big5|euc-jp|iso-2022-jp|shift_jis|euc-kr)$/;

export function pageSourceOf(input: Input, { source, result }: Analysis): PageSource {
  if (typeof input === 'string') return { text: source ?? input, encode: (text) => text };
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  const encoding = result.meta.encoding!;
  const isLossy = result.findings.some(({ code }) => code === 'decode-replaced');
  if (source !== undefined && encoding.startsWith('utf-')) {
    const byteOrderMark = /^(efbbbf|fffe|feff)/.test(bytes.toString('hex', 0, 3)) ? '\uFEFF' : '';
    if (!isLossy || encoding !== 'utf-8')
      return { text: source, encode: (text) => encodeUnicode(byteOrderMark + text, encoding) };
  } else if (source !== undefined && !isLossy) return { text: source, encode: legacyEncoder(encoding) };
  // Bytes that cannot be decoded must not change, and Latin-1 round-trips every byte.
  return { text: bytes.toString('latin1'), encode: (text) => Buffer.from(text, 'latin1') };
}

function encodeUnicode(text: string, encoding: string): Buffer {
  const bytes = Buffer.from(text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

function legacyEncoder(encoding: string): (text: string) => Uint8Array {
  const encode = MULTI_BYTE.test(encoding)
    ? (require('@exodus/bytes/multi-byte.js') as typeof MultiByte).createMultibyteEncoder(encoding)
    : (require('@exodus/bytes/single-byte.js') as typeof SingleByte).createSinglebyteEncoder(encoding);
  const escapeIfUnencodable = (character: string): string => {
    try {
      encode(character);
      return character;
    } catch {
      // Some encodings can decode characters that they cannot encode, so write a character reference.
      return `&#${character.codePointAt(0)};`;
    }
  };
  return (text) => encode(text.replace(/\P{ASCII}/gu, escapeIfUnencodable));
}

/**
 * Applies edits in one pass, because a page can have thousands. An edit that starts inside an earlier edit is ignored.
 */
export function editPage(text: string, edits: readonly Edit[]): string {
  let edited = '';
  let from = 0;
  for (const edit of edits.toSorted((a, b) => a.range.start - b.range.start || b.range.end - a.range.end)) {
    if (edit.range.start < from) continue;
    edited += text.slice(from, edit.range.start) + edit.text;
    from = edit.range.end;
  }
  return edited + text.slice(from);
}
