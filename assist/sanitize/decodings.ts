// Ways to read a page for what it means, each with the way back to what is written.
import { decodeHTMLAttribute } from 'entities/decode';
import type { Document, Element, Node, Text } from '../../core/parse/tree';
import { countWhile, type Range } from '../../core/range';

export interface Decoding {
  text: string;
  /** Where a range of `text` is written. */
  written: (range: Range) => Range;
  /** Whether only percent signs are left to decode, so that a URL's delimiters stand as in the URL. */
  showsUrls: boolean;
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

/** The text as it is, and again after each layer of escapes: character references, JSON's and a URL's. */
export function* decodingsOf(text: string): Generator<Decoding> {
  let decoding: Omit<Decoding, 'showsUrls'> | undefined = { text, written: (range) => range };
  for (let depth = 0; decoding; depth++) {
    const next: typeof decoding | undefined =
      depth < MAX_DEPTH ? (decoded(decoding, REFERENCES) ?? decoded(decoding, BACKSLASHES)) : undefined;
    yield { ...decoding, showsUrls: !next };
    decoding = next ?? (depth < MAX_DEPTH ? decoded(decoding, PERCENTS) : undefined);
  }
}

/** Undefined if it has none of these escapes. */
function decoded(
  { text, written }: Omit<Decoding, 'showsUrls'>,
  { pattern, decode }: Escapes,
): Omit<Decoding, 'showsUrls'> | undefined {
  // From each of these offsets on, the decoded text is shorter by so much.
  const offsets = [0];
  const savings = [0];
  let saved = 0;
  const plain = text.replace(pattern, (escape, index: number) => {
    const meaning = decode(escape);
    if (meaning.length === escape.length) return escape;
    offsets.push(index - saved + meaning.length);
    savings.push((saved += escape.length - meaning.length));
    return meaning;
  });
  if (saved === 0) return undefined;
  const before = (offset: number): number => offset + savings[lastAtMost(offsets, offset)]!;
  return { text: plain, written: ({ start, end }) => written({ start: before(start), end: before(end) }) };
}

interface RunningText {
  /** Still with its escapes. */
  text: string;
  /** The stretches of the page that a range of `text` is made of. */
  stretchesOf: (range: Range) => Range[];
}

/** Elements that a browser shows apart from their neighbours. Any other, a custom one too, may lie inside a word. */
const APART =
  /^(?:address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|head|header|legend|li|main|menu|nav|[ou]l|option|p|pre|section|select|summary|table|t[dhr]|template|text|textarea|title)$/;

/** The page's text, joined across inline elements and comments, but not around the nodes that `standsApart`. */
export function runningTextOf(document: Document, standsApart: (node: Text) => boolean): RunningText {
  const nodes: Text[] = [];
  const offsets: number[] = [];
  let text = '';
  const pass = ({ name }: Element): void => {
    if (APART.test(name)) text += '\n';
  };
  const enter = (node: Node): void => {
    if (node.kind === 'element') pass(node);
    if (node.kind !== 'text' || node.literal) return;
    const gap = standsApart(node) ? '\n' : '';
    nodes.push(node);
    offsets.push(text.length + gap.length);
    text += gap + document.source.slice(node.start, node.end) + gap;
  };
  for (let node = document.first; node;) {
    enter(node);
    let next: Node | null = node.kind === 'element' ? node.first : null;
    for (let left: Node | Document | null = node; !next && left && left.kind !== 'document'; left = left.parent) {
      if (left.kind === 'element') pass(left);
      next = left.next;
    }
    node = next;
  }
  const stretchesOf = ({ start, end }: Range): Range[] => {
    const first = lastAtMost(offsets, start);
    return nodes.slice(first, lastAtMost(offsets, end - 1) + 1).map((node, index) => {
      const shift = node.start - offsets[first + index]!;
      return { start: Math.max(node.start, start + shift), end: Math.min(node.end, end + shift) };
    });
  };
  return { text, stretchesOf };
}

/** The index of the last of these ascending numbers that is at most `limit`, or else 0. */
export function lastAtMost(numbers: readonly number[], limit: number): number {
  return Math.max(0, countWhile(numbers, (number) => number <= limit) - 1);
}
