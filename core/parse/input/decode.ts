import { isAscii, isUtf8 } from 'node:buffer';
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { placeOf } from '../../range';
import { Refusal } from '../../errors';
import type { Finding } from '../../result';
import { type InputConfig, startOf } from './accept';

export const SNIFFED_BYTES = 65_536;

const SPACE = String.raw`\t\n\f\r `;
const tagStart = (name: string): string => `<${name}(?=[${SPACE}/>])`;
const upTo = (end: string): string => `(?:(?!${end})[^])*`;
const TAG_REST = `(?:=[${SPACE}]*(?:"[^"]*"?|'[^']*'?|[^${SPACE}>]*)|[^>])*>?`;
const SCRIPT_END = tagStart('/script');
/** After `<!--` in a script, a `<script>` takes the next end tag for itself. */
const SCRIPT_COMMENT = `<!(?=--)(?:${tagStart('script')}${upTo(`-->|${SCRIPT_END}`)}(?:${SCRIPT_END})?|(?!-->|${SCRIPT_END})[^])*`;
const RAW_TEXT = ['style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
/** A comment, a tag, or an element with the text in which a browser sees no tags. Each may be cut off. */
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
/** An XML declaration, also in UTF-16, or else room for a byte order mark. */
const OPENING = /^(?:\0?<\0?\?[^>]*>?|[^<]{0,3})/; // oxlint-disable-line no-control-regex

export interface Decoded {
  source: string;
  /** True if `onDecodeError: replace` put U+FFFD in place of some bytes. */
  hasReplacements: boolean;
  warnings: Finding[];
}

/** The WHATWG name, in lower case, of the encoding that the page is read in. */
export function encodingOf(bytes: Uint8Array, config: InputConfig, charset?: string): string {
  // In JSON, a `<meta>` is only part of a string. A byte order mark still counts.
  const start = config.format === 'json' ? bytes.subarray(0, 3) : bytes;
  return normalizeEncoding(config.encoding === 'auto' ? sniff(start, charset) : config.encoding)!;
}

/** The sniffer would take a `<meta>` in a script's string for a tag, so it is fed only the real ones. */
function sniff(bytes: Uint8Array, charset?: string): string {
  const sniffer = new Sniffer({ maxBytes: Infinity, transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
  const isSettledBy = (markup: string): boolean => {
    sniffer.write(Buffer.from(markup, 'latin1'));
    return sniffer.resultType <= ResultType.META_TAG;
  };
  const start = startOf(bytes, SNIFFED_BYTES).toString('latin1');
  if (isSettledBy(OPENING.exec(start)![0])) return sniffer.encoding;
  for (const [markup] of start.matchAll(MARKUP)) if (/^<meta/i.test(markup) && isSettledBy(markup)) break;
  return sniffer.encoding;
}

export function decode(bytes: Uint8Array, encoding: string, config: InputConfig): Decoded {
  if (encoding === 'replacement') {
    throw new Refusal('decode-failed', {
      code: 'decode-failed',
      message: 'The page declares an encoding that browsers refuse to read. Set input.encoding to its real one.',
      rule: 'input.encoding',
    });
  }
  const suspect = config.encoding === 'auto' && !encoding.startsWith('utf-') && !isAscii(bytes) && isUtf8(bytes);
  const source = tryDecode(new TextDecoder(encoding, { fatal: true }), bytes, false);
  if (source !== undefined) {
    return { source, hasReplacements: false, warnings: suspect ? [suspectWarning(source, encoding)] : [] };
  }
  const { byteOffset, before } = firstBadByte(bytes, encoding);
  const range = { start: before.length, end: before.length + 1 };
  const problem = `The page is not valid ${encoding} at byte ${byteOffset} (line ${placeOf(before, before.length).line}).`;
  if (config.onDecodeError === 'fail') {
    const remedy = suspect ? 'utf-8, which its bytes are valid in' : 'its real encoding, such as windows-1252';
    const message = `${problem} Set input.encoding to ${remedy}, or input.onDecodeError to replace.`;
    throw new Refusal('decode-failed', { code: 'decode-failed', message, rule: 'input.encoding', range });
  }
  const replaced = new TextDecoder(encoding).decode(bytes);
  const message = `${problem} Such bytes were replaced with U+FFFD.`;
  const warning: Finding = {
    code: 'decode-replaced',
    severity: 'warning',
    message,
    rule: 'input.onDecodeError',
    range,
  };
  return {
    source: replaced,
    hasReplacements: true,
    warnings: suspect ? [warning, suspectWarning(replaced, encoding)] : [warning],
  };
}

function tryDecode(decoder: InstanceType<typeof TextDecoder>, bytes: Uint8Array, stream: boolean): string | undefined {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

/** A decoder does not say where it failed: find the block, then the byte. */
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

function suspectWarning(source: string, encoding: string): Finding {
  const { 0: garbled = '', index = 0 } = /[\u0080-\uffff]+/.exec(source) ?? {};
  return {
    code: 'encoding-suspect',
    severity: 'warning',
    message: `The page declares ${encoding}, but its bytes are valid UTF-8, so its text is probably garbled. Set "input.encoding: utf-8".`,
    rule: 'input.encoding',
    range: { start: index, end: index + garbled.length },
  };
}
