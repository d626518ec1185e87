// A value's text on its way through the steps, with the place that each piece of it came from.
import { writtenAttributes } from '../parse/attributes';
import { asciiLowerCase } from '../parse/characters';
import { type Element, rangeOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import type { Piece, Rendering } from '../text/render';
import { pieceSpans } from '../text/source-map';
import type { Origin, Scalar } from '../types/reading';
import { normalizeLine } from '../whitespace';
import type { Failure } from './lookup';

/** A text, and where the page has it. */
export interface Written {
  text: string;
  range: Range;
}

/** A value's text as it was found. */
export interface Content extends Written {
  origin: Origin['kind'];
  /** The attribute whose whole value it is. */
  attribute?: string;
  /** Set if JSON has this as a number, which no locale applies to. */
  number?: number;
  /** The element that the field's selector found, or the record's own. */
  element?: Element;
  /** For text that was written from nodes: its pieces. An attribute or a JSON value is one piece, at `range`. */
  rendering?: Rendering;
}

/** What the steps have made of a text so far. Each changes it in place. */
export interface Working {
  content: Content;
  /** The span of the content's text that is left. */
  span: Range;
  /** That part, or what has replaced it. Null stands for no value. */
  value: Scalar | null;
  /** Set once a pattern has cut it: the span of that pattern's whole match. */
  match: Range | undefined;
  isReplaced: boolean;
  /** After a failure, it takes no further step. */
  failure: Failure | undefined;
  warnings: Failure[];
}

export function workingOf(content: Content, failure: Failure | undefined): Working {
  const span = { start: 0, end: content.text.length };
  return { content, span, value: content.text, match: undefined, isReplaced: false, failure, warnings: [] };
}

/** The pieces of which something is left. */
export function piecesLeft({ content: { rendering }, span }: Working): Piece[] {
  const spans = rendering ? pieceSpans(rendering) : [];
  return spans.filter(({ start, end }) => start < span.end && span.start < end).map(({ piece }) => piece);
}

/** The value as parsed, and the range between its quotes. */
export function attributeOf(element: Element, name: string, source: string): Written {
  const lowered = asciiLowerCase(name);
  const text = element.attribute(lowered) ?? '';
  const { start, end } = startTagOf(element);
  const written = text && writtenAttributes(source.slice(start, end)).find((each) => each.name === lowered);
  const range = written ? { start: start + written.valueStart, end: start + written.valueEnd } : rangeOf(element);
  return { text, range };
}

/** For whom an element's content, or one of its attributes, is written. */
export function originOf(element: Element, attribute: string | undefined): Origin['kind'] {
  if (attribute === undefined) {
    if (element.name !== 'script') return 'text';
    return /ld\+json/i.test(element.attribute('type') ?? '') ? 'structured' : 'data';
  }
  const name = asciiLowerCase(attribute);
  const isStandard = name === 'content' || (name === 'value' && /^(?:data|meter|progress)$/.test(element.name));
  return isStandard ? 'structured' : 'data';
}

/** Text that did not come through the renderer, normalized as inside `pre`. */
export function normalizeLines(text: string): string {
  return text.split('\n').map(normalizeLine).filter(Boolean).join('\n');
}
