// Maps ranges in an embedded text back to the page, where the text is escaped in a JSON string, an attribute or an XML
// element.
import { decodeHTML } from 'entities/decode';
import { lazy } from '../memo';
import type { Range } from '../range';
import type { SourceText } from './content';

const ESCAPE = /\\u[\da-f]{4}|\\["\\/bfnrt]|&#?\w{1,32};/iy;
const MAX_SOURCE_RATIO = 20;
const MAX_SOURCE_EXTRA = 1000;
const CDATA = '<![CDATA[';

/**
 * Returns a function that maps a range of the text to a range of the source. If the text cannot be aligned with the
 * source, the function always returns the whole text's range.
 */
export function embeddedRangeMapper(written: SourceText, source: string): (range: Range) => Range {
  const alignment = lazy(() => align(written.text, sourceOf(written, source)));
  return (range) => {
    const [start, end] = [Math.max(0, range.start), Math.min(range.end, written.text.length)];
    const offsets = start < end ? alignment() : undefined;
    if (!offsets) return written.range;
    return { start: written.range.start + offsets.starts[start]!, end: written.range.start + offsets.ends[end - 1]! };
  };
}

/** Narrows the range to exactly the text, if the source contains the text unescaped. */
export function narrowToText(written: SourceText, source: string): SourceText {
  const { text, range } = written;
  const start = range.start + sourceOf(written, source).indexOf(text);
  return start < range.start ? written : { text, range: { start, end: start + text.length } };
}

/**
 * Returns the text's source, or '' if the source is far longer than the text. Many short texts may share one long
 * range, and searching that range for each text would take quadratic time.
 */
function sourceOf({ text, range: { start, end } }: SourceText, source: string): string {
  return end - start > MAX_SOURCE_RATIO * text.length + MAX_SOURCE_EXTRA ? '' : source.slice(start, end);
}

/**
 * Returns the start and end in the source of each character of the text. The source may contain more than the text:
 * quotes, tags, or parts that a step removed.
 */
function align(text: string, source: string): { starts: Uint32Array; ends: Uint32Array } | undefined {
  const [starts, ends] = [new Uint32Array(text.length), new Uint32Array(text.length)];
  const verbatim = source.indexOf(text);
  let at = verbatim >= 0 ? verbatim : contentStartOf(source);
  for (let index = 0; index < text.length;) {
    if (at >= source.length) return undefined;
    if (source.startsWith(CDATA, at) && !text.startsWith(CDATA, index)) at += CDATA.length;
    ESCAPE.lastIndex = at;
    const escape = ESCAPE.exec(source)?.[0];
    // If both have `&amp;` here, the source may still be the double-escaped `&amp;amp;`, which must be decoded.
    const isLiteral =
      escape !== undefined && text.startsWith(escape, index) && !source.startsWith(escape.slice(1), at + escape.length);
    const token = escape === undefined || isLiteral || verbatim >= 0 ? source[at]! : escape;
    const decoded =
      token.length === 1
        ? token
        : token[0] === '&'
          ? decodeHTML(token)
          : (JSON.parse(`"${token.toLowerCase()}"`) as string);
    const isSpace = !text[index]!.trim();
    const length = text.startsWith(decoded, index) ? decoded.length : isSpace ? 1 : 0;
    // White space was normalized, so the source may have other spaces there, or none.
    const next = length > 0 && isSpace && decoded.trim() ? at : at + token.length;
    starts.fill(at, index, index + length);
    ends.fill(next, index, index + length);
    [index, at] = [index + length, next];
  }
  return { starts, ends };
}

/** Returns the offset after the start tag, if the source is a whole element. */
function contentStartOf(source: string): number {
  const [tag, name] = /^<([^\s<>/]+)[^>]*>/.exec(source) ?? [];
  return tag && source.endsWith(`</${name}>`) ? tag.length : 0;
}
