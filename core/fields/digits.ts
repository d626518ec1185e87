// Digits that were read as one number and may be two, or that a pattern has cut out of a longer one.
import { type Node, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { pieceSpans } from '../text/source-map';
import type { ValueType } from '../types/reading';
import { quote } from '../wording';
import type { Working } from './content';
import type { Failure } from './lookup';

/** Where the digits of one element follow those of another: `19<small>99</small>`. */
interface Seam {
  /** The white space that the page shows between them. */
  gap: string;
  /** Both sides are left, and not just one. */
  isInside: boolean;
  range: Range;
}

const CONTEXT = 12;
const NUMBER_BEFORE = /(?:\d[.,'’]?|(?<![\p{L}\d])[-−])$/u;
const GROUP_BEFORE = /(?<![\d.,:/-])\d{1,3} $/;
const NUMBER_AFTER = /^(?:[.,'’]?\d| \d{3}(?!\d)|[kKM]\b)/;
const HALF_OF_DAY = /^ ?[ap]\.? ?m\b/i;

/** For a text that its type has read: why it is no value after all, or else a reason to doubt it. */
export function checkDigits(text: Working, { name }: ValueType): { refusal?: string; warning?: Failure } {
  const isNumber = name === 'number' || name === 'integer';
  if (text.isReplaced || !(isNumber || name === 'date' || name === 'datetime' || name === 'version')) return {};
  const doubt = (problem: string, range: Range): { warning: Failure } => ({
    warning: { code: 'split-number', message: `${quote(String(text.value))} ${problem}`, range },
  });
  const seams = seamsOf(text).filter(({ gap, isInside }) => !gap || (isNumber && isInside));
  const inner = seams.filter(({ isInside }) => isInside);
  if (isNumber && inner.some(({ gap }) => gap !== ' ')) {
    return {
      refusal: `the digits of ${quote(String(text.value))} are in separate elements, as cents or an old price would be. Select one of them, or an attribute.`,
    };
  }
  if (inner[0]) {
    const advice = 'Select one of them, read an attribute, or name the other in text.skip.';
    return doubt(`joins the digits of separate elements. ${advice}`, inner[0].range);
  }
  if (seams[0]) {
    const advice = "Read an attribute that has the whole value, or name a footnote's mark in text.skip.";
    return doubt(
      `touches digits in another element${isNumber ? ', which may be its cents' : ''}. ${advice}`,
      seams[0].range,
    );
  }
  const whole = cutFrom(text, isNumber);
  if (whole === undefined) return {};
  const advice = 'Take all of it into the group, or match the rest outside the group if it is not meant.';
  return doubt(`is cut out of ${quote(whole)}. ${advice}`, text.content.range);
}

/** The longer value that the text is part of. What the pattern matches beside its group was left out on purpose. */
function cutFrom({ content: { text }, span: { start, end }, match }: Working, isNumber: boolean): string | undefined {
  if (!match) return undefined;
  const kept = text.slice(start, end);
  const before = match.start === start && /^\d/.test(kept) ? text.slice(Math.max(0, start - CONTEXT), start) : '';
  const after = match.end === end && /\d$/.test(kept) ? text.slice(end, end + CONTEXT) : '';
  const isCut = isNumber
    ? NUMBER_BEFORE.test(before) || NUMBER_AFTER.test(after) || (/^\d{3}\b/.test(kept) && GROUP_BEFORE.test(before))
    : /\d$/.test(before) || /^\d/.test(after) || (kept.includes(':') && HALF_OF_DAY.test(after));
  return isCut ? (before + kept + after).trim() : undefined;
}

/** The seams in what is left of a text, or at its edges. */
function seamsOf({ content: { rendering }, span }: Working): Seam[] {
  if (!rendering || rendering.pieces.length < 2) return [];
  const { text } = rendering;
  const spans = pieceSpans(rendering);
  const isLeft = (offset: number): boolean => span.start <= offset && offset < span.end;
  return spans.slice(1).flatMap((after, index) => {
    const before = spans[index]!;
    const sidesLeft = Number(isLeft(before.end - 1)) + Number(isLeft(after.start));
    const areDigits = /^\p{Nd}{2}$/u.test(text[before.end - 1]! + text[after.start]!);
    if (sidesLeft === 0 || !areDigits || isOneRun(before.piece.node, after.piece.node)) return [];
    const gap = after.piece.isSetApart ? '' : text.slice(before.end, after.start);
    const range = { start: rangeOf(before.piece.node).start, end: rangeOf(after.piece.node).end };
    return { gap, isInside: sidesLeft === 2, range };
  });
}

/** Comments and `<wbr>` part nothing. Any other element may, as style sheets draw separators in empty ones. */
function isOneRun(before: Node, after: Node): boolean {
  let node = before.next;
  while (node && node !== after && (node.kind !== 'element' || node.name === 'wbr')) node = node.next;
  return node === after;
}
