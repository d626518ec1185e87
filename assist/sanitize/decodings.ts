// Decodes a page's escapes and joins its text, so that patterns can find hidden data. Each result maps back to the
// source.
import { decodeHTMLAttribute } from 'entities/decode';
import type { Document, Element, Node, Text } from '../../core/parse/tree';
import { countWhile, type Range } from '../../core/range';

export interface Decoding {
  text: string;
  /** Maps a range in `text` to the range in the source. */
  toSourceRange: (range: Range) => Range;
  /** True if only percent-encoding is left to decode, so a URL's delimiters can be trusted to be delimiters. */
  hasReliableUrlDelimiters: boolean;
}

interface Escapes {
  pattern: RegExp;
  decode: (escape: string) => string;
}

const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const REFERENCES: Escapes = {
  pattern: new RegExp(`&#\\d+;?|&#x[\\da-f]+;?|&[a-z][a-z\\d]{1,31}(?![a-z\\d=]);?|${INVISIBLE.source}`, 'gi'),
  decode: (escape) => decodeHTMLAttribute(escape).replace(INVISIBLE, ''),
};
const BACKSLASHES: Escapes = {
  pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|["'\\/nrt])/g,
  decode: (escape) =>
    escape.length > 2 ? String.fromCharCode(Number.parseInt(escape.slice(2), 16)) : escape.slice(1).replace(/\w/, '\n'),
};
const PERCENTS: Escapes = {
  pattern: /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}/gi,
  decode: (escape) => Buffer.from(escape.replaceAll('%', ''), 'hex').toString(),
};
const MAX_DEPTH = 12;

/**
 * Yields the text as it is, and again after decoding each layer of escapes: HTML references, backslashes and percent
 * signs.
 */
export function* decodingsOf(text: string): Generator<Decoding> {
  let decoding: Omit<Decoding, 'hasReliableUrlDelimiters'> | undefined = { text, toSourceRange: (range) => range };
  for (let depth = 0; decoding; depth++) {
    const next: typeof decoding | undefined =
      depth < MAX_DEPTH ? (decodeLayer(decoding, REFERENCES) ?? decodeLayer(decoding, BACKSLASHES)) : undefined;
    yield { ...decoding, hasReliableUrlDelimiters: !next };
    decoding = next ?? (depth < MAX_DEPTH ? decodeLayer(decoding, PERCENTS) : undefined);
  }
}

/** Decodes one kind of escape. Returns undefined if the text has none of that kind. */
function decodeLayer(
  { text, toSourceRange }: Omit<Decoding, 'hasReliableUrlDelimiters'>,
  { pattern, decode }: Escapes,
): Omit<Decoding, 'hasReliableUrlDelimiters'> | undefined {
  // From `offsets[i]` on, the decoded text is `savings[i]` characters shorter than the encoded text.
  const offsets = [0];
  const savings = [0];
  let saved = 0;
  const plain = text.replace(pattern, (escape, index: number) => {
    const decoded = decode(escape);
    if (decoded.length === escape.length) return escape;
    offsets.push(index - saved + decoded.length);
    savings.push((saved += escape.length - decoded.length));
    return decoded;
  });
  if (saved === 0) return undefined;
  const encodedOffsetOf = (offset: number): number => offset + savings[lastIndexAtMost(offsets, offset)]!;
  return {
    text: plain,
    toSourceRange: ({ start, end }) => toSourceRange({ start: encodedOffsetOf(start), end: encodedOffsetOf(end) }),
  };
}

interface JoinedText {
  /** The joined text, with its escapes not yet decoded. */
  text: string;
  /** Maps a range in `text` to the source ranges that it was joined from. */
  sourceRangesOf: (range: Range) => Range[];
}

/**
 * Elements that a browser separates from their neighbours. Any other element, even a custom one, may be inside a word.
 */
const SEPARATING_TAG =
  /^(?:address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|head|header|legend|li|main|menu|nav|[ou]l|option|p|pre|section|select|summary|table|t[dhr]|template|text|textarea|title)$/;

/**
 * Joins the page's text across inline elements and comments. A node for which `needsOwnLine` is true gets its own line.
 */
export function joinedTextOf(document: Document, needsOwnLine: (node: Text) => boolean): JoinedText {
  const nodes: Text[] = [];
  const offsets: number[] = [];
  let text = '';
  const addSeparator = ({ name }: Element): void => {
    if (SEPARATING_TAG.test(name)) text += '\n';
  };
  const enter = (node: Node): void => {
    if (node.kind === 'element') addSeparator(node);
    if (node.kind !== 'text' || node.literal) return;
    const gap = needsOwnLine(node) ? '\n' : '';
    nodes.push(node);
    offsets.push(text.length + gap.length);
    text += gap + document.source.slice(node.start, node.end) + gap;
  };
  for (let node = document.first; node;) {
    enter(node);
    let next: Node | null = node.kind === 'element' ? node.first : null;
    for (let left: Node | Document | null = node; !next && left && left.kind !== 'document'; left = left.parent) {
      if (left.kind === 'element') addSeparator(left);
      next = left.next;
    }
    node = next;
  }
  const sourceRangesOf = ({ start, end }: Range): Range[] => {
    const first = lastIndexAtMost(offsets, start);
    return nodes.slice(first, lastIndexAtMost(offsets, end - 1) + 1).map((node, index) => {
      const shift = node.start - offsets[first + index]!;
      return { start: Math.max(node.start, start + shift), end: Math.min(node.end, end + shift) };
    });
  };
  return { text, sourceRangesOf };
}

/** Returns the index of the last number that is at most `limit`, or 0 if there is none. `numbers` must be ascending. */
export function lastIndexAtMost(numbers: readonly number[], limit: number): number {
  return Math.max(0, countWhile(numbers, (number) => number <= limit) - 1);
}
