// Detects a page's encoding and decodes its bytes.
import { isAscii, isUtf8 } from 'node:buffer';
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { lineAndColumnAt } from '../../range';
import { Refusal } from '../../errors';
import { type Finding, finding } from '../../findings/findings';
import { type FormatEntry, INPUT_FORMATS } from '../input-formats';
import { type InputConfig, firstBytesOf } from './accept';

export const SNIFFED_BYTES = 65_536;
const BOM_LENGTH = 3;

const SPACE = String.raw`\t\n\f\r `;
const tagStart = (name: string): string => `<${name}(?=[${SPACE}/>])`;
const upTo = (end: string): string => `(?:(?!${end})[^])*`;
const TAG_REST = `(?:=[${SPACE}]*(?:"[^"]*"?|'[^']*'?|[^${SPACE}>]*)|[^>])*>?`;
const SCRIPT_END = tagStart('/script');
/** After `<!--` in a script, a nested `<script>` consumes the next end tag. */
const SCRIPT_COMMENT = `<!(?=--)(?:${tagStart('script')}${upTo(`-->|${SCRIPT_END}`)}(?:${SCRIPT_END})?|(?!-->|${SCRIPT_END})[^])*`;
const RAW_TEXT = ['style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
/** Matches a comment, a tag, or a raw-text element with its content. Each may be truncated. */
export const MARKUP = new RegExp(
  [
    `<!--(?:-?>|${upTo('--!?>')})`,
    `${tagStart('script')}${TAG_REST}(?:${SCRIPT_COMMENT}|(?!${SCRIPT_END})[^])*`,
    ...RAW_TEXT.map((name) => tagStart(name) + TAG_REST + upTo(tagStart(`/${name}`))),
    `${tagStart('plaintext')}[^]*`,
    `</?[a-z]${TAG_REST}`,
    '<[!/?][^>]*',
  ].join('|'),
  'gi',
);
/** Matches an XML declaration (also in UTF-16), or else up to three bytes that may be a byte order mark. */
const BOM_OR_XML_DECLARATION = /^(?:\0?<\0?\?[^>]*>?|[^<]{0,3})/; // oxlint-disable-line no-control-regex

/**
 * A character in a legacy encoding is valid UTF-8 by chance at most one time in five, so this many distinct valid
 * characters rule out chance.
 */
const MIN_UTF8_CHARACTERS = 8;
/** Latin-1, common symbols and emoji. In windows-1252 their UTF-8 reads "Ã©", "â€™" or "ï¿½", which nobody writes. */
const WESTERN_CHARACTER = /[\u00a0-\u00ff\u2000-\u27bf\ufeff\ufffd\u{1f000}-\u{1faff}]/u;

export interface DecodedPage {
  source: string;
  /** The encoding that was used to decode `source`. */
  encoding: string;
  /** True if `onDecodeError: replace` put U+FFFD in place of some bytes. */
  hasReplacements: boolean;
  warnings: Finding[];
}

/** Returns the lowercase WHATWG name of the encoding that the contract or the page declares. */
export function encodingOf(bytes: Uint8Array, config: InputConfig, charset?: string): string {
  const { declaresEncoding } = INPUT_FORMATS[config.format];
  return normalizeEncoding(config.encoding === 'auto' ? sniff(bytes, declaresEncoding, charset) : config.encoding)!;
}

/** The sniffer would mistake a `<meta>` inside a script's string for a tag, so we feed it only real `<meta>` tags. */
function sniff(bytes: Uint8Array, declaration: FormatEntry['declaresEncoding'], charset?: string): string {
  const sniffer = new Sniffer({ maxBytes: Infinity, transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
  const isSettledBy = (markup: string): boolean => {
    sniffer.write(Buffer.from(markup, 'latin1'));
    return sniffer.resultType <= ResultType.META_TAG;
  };
  const start = firstBytesOf(bytes, declaration ? SNIFFED_BYTES : BOM_LENGTH).toString('latin1');
  const opening = BOM_OR_XML_DECLARATION.exec(declaration === 'prolog' ? start.trimStart() : start)![0];
  if (isSettledBy(opening) || declaration !== 'meta') return sniffer.encoding;
  for (const [markup] of start.matchAll(MARKUP)) if (/^<meta/i.test(markup) && isSettledBy(markup)) break;
  return sniffer.encoding;
}

/**
 * If a page declares a legacy encoding but is clearly UTF-8, it is decoded as UTF-8. If the bytes could be either
 * encoding, this throws a `Refusal`.
 */
export function decode(bytes: Uint8Array, encoding: string, config: InputConfig): DecodedPage {
  const rule = 'input.encoding';
  if (encoding === 'replacement') throw new Refusal(finding('decode-failed', { isUtf8: false }, { rule }));
  const mayBeUtf8 = config.encoding === 'auto' && !encoding.startsWith('utf-') && !isAscii(bytes) && isUtf8(bytes);
  const source = tryDecode(new TextDecoder(encoding, { fatal: true }), bytes, false);
  if (mayBeUtf8) {
    const utf8 = new TextDecoder().decode(bytes);
    const isReadAsUtf8 = isClearlyUtf8(utf8, encoding);
    const { 0: characters, index } = /[\u0080-\uffff]+/.exec(utf8)!;
    const range = { start: index, end: index + characters.length };
    const suspect = finding('encoding-suspect', { declared: encoding, isReadAsUtf8 }, { rule, range });
    if (isReadAsUtf8) return { source: utf8, encoding: 'utf-8', hasReplacements: false, warnings: [suspect] };
    if (source !== undefined || config.onDecodeError === 'replace') throw new Refusal(suspect);
  }
  if (source !== undefined) return { source, encoding, hasReplacements: false, warnings: [] };

  const { byteOffset, before } = firstBadByte(bytes, encoding);
  const range = { start: before.length, end: before.length + 1 };
  const badByte = { encoding, byteOffset, line: lineAndColumnAt(before, before.length).line };
  if (config.onDecodeError === 'fail')
    throw new Refusal(finding('decode-failed', { badByte, isUtf8: mayBeUtf8 }, { rule, range }));
  const warnings = [finding('decode-replaced', badByte, { rule: 'input.onDecodeError', range })];
  return { source: new TextDecoder(encoding).decode(bytes), encoding, hasReplacements: true, warnings };
}

/** Legacy text can be valid UTF-8 by chance: "É®" in windows-1252 is "ɮ". */
function isClearlyUtf8(utf8: string, declared: string): boolean {
  if (declared === 'windows-1252' && WESTERN_CHARACTER.test(utf8)) return true;
  const characters = new Set<string>();
  for (const [character] of utf8.matchAll(/[\u0080-\u{10ffff}]/gu)) {
    if (characters.add(character).size >= MIN_UTF8_CHARACTERS) return true;
  }
  return false;
}

function tryDecode(decoder: InstanceType<typeof TextDecoder>, bytes: Uint8Array, stream: boolean): string | undefined {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

/** `TextDecoder` does not report where it failed, so this finds the failing block and then the byte in that block. */
function firstBadByte(bytes: Uint8Array, encoding: string): { byteOffset: number; before: string } {
  let byteOffset = 0;
  let before = '';
  for (const step of [SNIFFED_BYTES, 1]) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    before = decoder.decode(bytes.subarray(0, byteOffset), { stream: true });
    for (; byteOffset + step < bytes.length; byteOffset += step) {
      const text = tryDecode(decoder, bytes.subarray(byteOffset, byteOffset + step), true);
      if (text === undefined) break;
      before += text;
    }
  }
  return { byteOffset, before };
}
