// A value's text on its way through the steps, with the place that each piece of it came from.
import { writtenAttributes } from '../parse/attributes';
import { asciiLowerCase } from '../parse/characters';
import { type Element, type Node, rangeOf, startTagOf } from '../parse/tree';
import { countWhile, type Range } from '../range';
import type { MappedText } from '../text/render';
import { pieceSpans } from '../text/source-map';
import type { Origin, Scalar, ValueType } from '../types/reading';
import { normalizeLine } from '../whitespace';
import type { Failure } from './lookup';
import type { StepTrace } from './trace';

/** A text, and where the page has it. */
export interface PlacedText {
  text: string;
  range: Range;
}

/** A value's text as it was found. */
export interface Content extends PlacedText {
  origin: Origin['kind'];
  /** The attribute whose whole value it is. */
  attribute?: string;
  /** Set if JSON has this as a number, which no locale applies to. */
  number?: number;
  /** The currency that JSON-LD states beside it. */
  currency?: string;
  /** Set if the contract wrote it. */
  constant?: Scalar;
  /** A template made it. */
  isJoined?: boolean;
  /** The element that the field's selector found, or the record's own. */
  element?: Element;
  /** For a section or the rest of a label's line: the nodes that it was written from. */
  nodes?: readonly Node[];
  isLine?: boolean;
  /** For text that was written from several nodes: its pieces. An attribute, a JSON value or a lone text node has none. */
  rendering?: MappedText;
}

/** What the steps have made of a text, or of one piece of it, so far. Each changes it in place. */
export interface PendingValue {
  content: Content;
  /** The span of the content's text that is left. */
  span: Range;
  /** That part, or what has been made of it. Null stands for no value. */
  value: Scalar | null;
  /** Set once a pattern has cut it: the span of that pattern's whole match. */
  match: Range | undefined;
  /** It is one of the pieces that `global` or `split` made. */
  isPiece: boolean;
  /** `replace` has changed it. */
  isRewritten: boolean;
  /** The contract wrote it, in `map` or `value`. */
  isConstant: boolean;
  steps: readonly StepTrace[];
  /** After a failure, it takes no further step. */
  failure: Failure | undefined;
  doubts: Failure[];
}

const NO_STEPS: PendingValue['steps'] = [];

export function pendingValueOf(content: Content, failure: Failure | undefined): PendingValue {
  const { text, constant } = content;
  return {
    content,
    span: { start: 0, end: text.length },
    value: constant ?? text,
    match: undefined,
    isPiece: false,
    isRewritten: false,
    isConstant: constant !== undefined,
    steps: NO_STEPS,
    failure,
    doubts: [],
  };
}

type PieceSpan = ReturnType<typeof pieceSpans>[number];

/** A text that was cut into many values is asked for them once for each. */
const knownSpans = new WeakMap<MappedText, PieceSpan[]>();

/** The pieces of which something is left, with up to `margin` more on each side. */
export function piecesLeft({ content: { rendering }, span, isPiece }: PendingValue, margin = 0): PieceSpan[] {
  if (!rendering) return [];
  const spans = knownSpans.get(rendering) ?? pieceSpans(rendering);
  if (isPiece) knownSpans.set(rendering, spans);
  const [from, to] = [
    countWhile(spans, ({ end }) => end <= span.start),
    countWhile(spans, ({ start }) => start < span.end),
  ];
  return spans.slice(Math.max(0, from - margin), to + margin);
}

/** Where the page has a span of a text. All of the text's range, if character references make the two differ. */
export function rangeOfSpan({ text, range }: PlacedText, { start, end }: Range): Range {
  return text.length === range.end - range.start ? { start: range.start + start, end: range.start + end } : range;
}

/** In XML, the case of an attribute's name matters. */
function storedName(element: Element, name: string): string {
  return element.isXml ? name : asciiLowerCase(name);
}

/** The value as parsed, and the range between its quotes. */
export function attributeOf(element: Element, name: string, source: string): PlacedText {
  const stored = storedName(element, name);
  const text = element.attribute(stored) ?? '';
  const { start, end } = startTagOf(element);
  const tag = source.slice(start, end);
  const isWanted = (each: { name: string; start: number }): boolean =>
    element.isXml
      ? each.name.length === name.length && tag.startsWith(name.replace('|', ':'), each.start)
      : each.name === stored;
  const written = text && writtenAttributes(tag).find(isWanted);
  const range = written ? { start: start + written.valueStart, end: start + written.valueEnd } : rangeOf(element);
  return { text, range };
}

/**
 * An attribute's value as a field reads it. An address is only trimmed. Other text keeps its runs of spaces, but a line
 * break and the indentation around it become one space.
 */
export function attributeText(written: string, name: string, type: ValueType): string {
  const text = written.trim();
  if (type.name === 'url' || /^(?:href|src)$/i.test(name)) return text;
  if (type.name !== 'text') return normalizeLine(text);
  const wordsAndSpaces = text.split(/(?<=\S)( {2,})(?=\S)/);
  return wordsAndSpaces.map((part, index) => (index % 2 === 0 ? normalizeLine(part) : part)).join('');
}

/** The first of the attributes that has a value, or else the first. */
export function attributeAmong(element: Element, names: readonly string[]): string | undefined {
  return names.find((name) => element.attribute(storedName(element, name))?.trim()) ?? names[0];
}

/** For whom an element's content, or one of its attributes, is written. */
export function originOf(element: Element, attribute: string | undefined): Origin['kind'] {
  if (element.isXml) return 'data';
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
