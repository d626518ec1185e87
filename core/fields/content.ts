// A value's text as it passes through the steps, with the source range of each piece.
import { rawAttributesOf } from '../parse/attributes';
import { asciiLowerCase } from '../parse/characters';
import { type Element, type Node, rangeOf, startTagOf } from '../parse/tree';
import { countWhile, type Range } from '../range';
import type { MappedText } from '../text/render';
import { pieceSpans } from '../text/source-map';
import type { ValueSource, Scalar, ValueType } from '../types/reading';
import { normalizeLine } from '../whitespace';
import type { FieldProblem } from './lookup';
import type { StepTrace } from './trace';

/** A text with its range in the page's source. */
export interface SourceText {
  text: string;
  range: Range;
}

/** A value's text as it was found. */
export interface Content extends SourceText {
  origin: ValueSource['kind'];
  /** The attribute's name, if the text is an attribute's whole value. */
  attribute?: string;
  /** Set if the value is a JSON number. `locale` does not apply to JSON numbers. */
  number?: number;
  /** The currency that JSON-LD states beside the value. */
  currency?: string;
  /** Set if the value is a constant in the contract. */
  constant?: Scalar;
  /** True if a template joined the text from parts. */
  isJoined?: boolean;
  /** The element that the field's selector found, or the record's own. */
  element?: Element;
  /** For a section or the rest of a label's line: the nodes that the text was rendered from. */
  nodes?: readonly Node[];
  isLine?: boolean;
  /**
   * The pieces of a text rendered from several nodes. Undefined for an attribute, a JSON value or a single text node.
   */
  rendering?: MappedText;
}

/** The state of a text, or of one piece of a text, between steps. Each step mutates this object. */
export interface PendingValue {
  content: Content;
  /** The span of the content's text that the steps have kept. */
  span: Range;
  /** The kept text, or what the steps have changed it to. Null means no value. */
  value: Scalar | null;
  /** The span of the whole match of the last pattern that cut the text. */
  match: Range | undefined;
  /** True if this is one of the pieces that `global` or `split` produced. */
  isPiece: boolean;
  /** True if `replace` has changed the text. */
  isRewritten: boolean;
  /** True if the value comes from the contract's `map` or `value`. */
  isConstant: boolean;
  steps: readonly StepTrace[];
  /** Once this is set, the remaining steps are skipped. */
  failure: FieldProblem | undefined;
  doubts: FieldProblem[];
}

const NO_STEPS: PendingValue['steps'] = [];

export function pendingValueOf(content: Content, failure: FieldProblem | undefined): PendingValue {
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

/** Cached, because a text that was split into many values needs its spans once for each value. */
const spansCache = new WeakMap<MappedText, PieceSpan[]>();

/** Returns the pieces that overlap the kept span, plus up to `margin` pieces on each side. */
export function keptPieces({ content: { rendering }, span, isPiece }: PendingValue, margin = 0): PieceSpan[] {
  if (!rendering) return [];
  const spans = spansCache.get(rendering) ?? pieceSpans(rendering);
  if (isPiece) spansCache.set(rendering, spans);
  const [from, to] = [
    countWhile(spans, ({ end }) => end <= span.start),
    countWhile(spans, ({ start }) => start < span.end),
  ];
  return spans.slice(Math.max(0, from - margin), to + margin);
}

/**
 * Returns the source range of a span of the text. Falls back to the whole text's range if the text and its source
 * differ in length, as they do with character references.
 */
export function rangeOfSpan({ text, range }: SourceText, { start, end }: Range): Range {
  return text.length === range.end - range.start ? { start: range.start + start, end: range.start + end } : range;
}

/** In XML, the case of an attribute's name matters. */
function storedAttributeName(element: Element, name: string): string {
  return element.isXml ? name : asciiLowerCase(name);
}

/** Returns the attribute's parsed value, and the source range between its quotes. */
export function attributeOf(element: Element, name: string, source: string): SourceText {
  const stored = storedAttributeName(element, name);
  const text = element.attribute(stored) ?? '';
  const { start, end } = startTagOf(element);
  const tag = source.slice(start, end);
  const isWanted = (each: { name: string; start: number }): boolean =>
    element.isXml
      ? each.name.length === name.length && tag.startsWith(name.replace('|', ':'), each.start)
      : each.name === stored;
  const written = text && rawAttributesOf(tag).find(isWanted);
  const range = written ? { start: start + written.valueStart, end: start + written.valueEnd } : rangeOf(element);
  return { text, range };
}

/**
 * Normalizes an attribute's value for a field. A URL is only trimmed. Other text keeps its runs of spaces, but a line
 * break and the indentation around it become one space.
 */
export function normalizeAttributeValue(written: string, name: string, type: ValueType): string {
  const text = written.trim();
  if (type.name === 'url' || /^(?:href|src)$/i.test(name)) return text;
  if (type.name !== 'text') return normalizeLine(text);
  const wordsAndSpaces = text.split(/(?<=\S)( {2,})(?=\S)/);
  return wordsAndSpaces.map((part, index) => (index % 2 === 0 ? normalizeLine(part) : part)).join('');
}

/** Returns the first of `names` that has a non-blank value on the element, or else the first name. */
export function firstNonBlankAttribute(element: Element, names: readonly string[]): string | undefined {
  return names.find((name) => element.attribute(storedAttributeName(element, name))?.trim()) ?? names[0];
}

/** Classifies an element's content or attribute as text for people, standardized structured data, or other data. */
export function originOf(element: Element, attribute: string | undefined): ValueSource['kind'] {
  if (element.isXml) return 'data';
  if (attribute === undefined) {
    if (element.name !== 'script') return 'text';
    return /ld\+json/i.test(element.attribute('type') ?? '') ? 'structured' : 'data';
  }
  const name = asciiLowerCase(attribute);
  const isStandard = name === 'content' || (name === 'value' && /^(?:data|meter|progress)$/.test(element.name));
  return isStandard ? 'structured' : 'data';
}

/** Normalizes text that did not come through the renderer, in the same way as text inside `pre`. */
export function normalizeLines(text: string): string {
  return text.split('\n').map(normalizeLine).filter(Boolean).join('\n');
}
