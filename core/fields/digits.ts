// Digits that were read as one number and may be two, or that a pattern has cut out of a longer one.
import type { ValuePlan } from '../contract/plan';
import { type Node, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { quote } from '../wording';
import { piecesLeft, type PendingValue } from './content';
import type { Failure } from './lookup';

/** Where the digits of one element follow those of another: `19<small>99</small>`. */
interface Seam {
  /** The white space that the page shows between them. */
  gap: string;
  /** Both sides are left, and not just one. */
  isInside: boolean;
  /** All the digits on both sides, with the gap. */
  digits: string;
  range: Range;
}

const CONTEXT = 12;
const NUMBER_BEFORE = /(?:\d[.,'’]?|(?<![\p{L}\d])[-−])$/u;
const GROUP_BEFORE = /(?<![\d.,:/-])\d{1,3} $/;
const NUMBER_AFTER = /^(?:[.,'’]?\d| \d{3}(?!\d)|[kKM]\b)/;
/** Between the matches of a `global` pattern, a comma that cannot group thousands parts a list. */
const LIST_COMMA = /,(?!\d{3}(?!\d))/g;
const HALF_OF_DAY = /^ ?[ap]\.? ?m\b/i;

/** For a text that its type has read: why it is no value after all, or else a reason to doubt it. */
export function checkDigits(text: PendingValue, { type, partOf }: ValuePlan): { refusal?: string; warning?: Failure } {
  // A template's part may be meant as a fragment, but its own digits have to belong together.
  const isFragment = type.name === 'text' && partOf !== undefined;
  const name = isFragment ? partOf : type.name;
  if (text.isConstant || name === 'text' || name === 'url' || name === 'boolean') return {};
  const isNumber = name === 'number' || name === 'integer' || name === 'money';
  const doubt = (problem: string, range: Range): { warning: Failure } => ({
    warning: { code: 'split-number', message: `${quote(String(text.value))} ${problem}`, range },
  });
  const seams = seamsOf(text)
    .filter(({ gap, isInside }) => (isInside ? !gap || isNumber : !gap && !isFragment))
    // `replace` may have put something between them, or taken one side away.
    .filter(({ digits, isInside }) => !text.isRewritten || !isInside || isStillJoined(digits, String(text.value)));
  const inner = seams.filter(({ isInside }) => isInside);
  if (isNumber && inner.some(({ gap }) => gap !== ' ')) {
    return {
      refusal: `the digits of ${quote(String(text.value))} are in separate elements, as cents or an old price would be. Select one of them or an attribute, or join them with "template".`,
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
  const whole = isFragment ? undefined : cutFrom(text, isNumber);
  if (whole === undefined) return {};
  const advice = text.match
    ? 'Take all of it into the group, or match the rest outside the group if it is not meant.'
    : 'Use a separator that no number holds, or "pattern" with "global".';
  return doubt(`is cut out of ${quote(whole)}. ${advice}`, text.content.range);
}

function isStillJoined(digits: string, text: string): boolean {
  return text.includes(digits) || text.includes(digits.replace(/\s/g, ''));
}

/** The longer value that the text is part of. What the pattern matches beside its group was left out on purpose. */
function cutFrom(
  { content, span: { start, end }, match, isPiece }: PendingValue,
  isNumber: boolean,
): string | undefined {
  if (!match && !(isPiece && isNumber)) return undefined;
  const from = Math.max(0, start - CONTEXT);
  const around = content.text.slice(from, end + CONTEXT);
  const text = isPiece ? around.replace(LIST_COMMA, ';') : around;
  const kept = content.text.slice(start, end);
  const before = (match?.start ?? start) === start && /^\d/.test(kept) ? text.slice(0, start - from) : '';
  const after = (match?.end ?? end) === end && /\d$/.test(kept) ? text.slice(end - from) : '';
  if (!match)
    return /\d[.,'’]$/.test(before) || /^[.,'’]\d{3}(?!\d)/.test(after) ? (before + kept + after).trim() : undefined;
  const isCut = isNumber
    ? NUMBER_BEFORE.test(before) || NUMBER_AFTER.test(after) || (/^\d{3}\b/.test(kept) && GROUP_BEFORE.test(before))
    : /\d$/.test(before) || /^\d/.test(after) || (kept.includes(':') && HALF_OF_DAY.test(after));
  return isCut ? (before + kept + after).trim() : undefined;
}

/** The seams in what is left of a text, or at its edges. */
function seamsOf(pending: PendingValue): Seam[] {
  const { rendering } = pending.content;
  const { span } = pending;
  if (!rendering || rendering.pieces.length < 2) return [];
  const { text } = rendering;
  const spans = piecesLeft(pending, 1);
  const isLeft = (offset: number): boolean => span.start <= offset && offset < span.end;
  return spans.slice(1).flatMap((after, index) => {
    const before = spans[index]!;
    const sidesLeft = Number(isLeft(before.end - 1)) + Number(isLeft(after.start));
    const areDigits = /^\p{Nd}{2}$/u.test(text[before.end - 1]! + text[after.start]!);
    if (sidesLeft === 0 || !areDigits || isOneRun(before.piece.node, after.piece.node)) return [];
    const gap = after.piece.isSetApart ? '' : text.slice(before.end, after.start);
    const range = { start: rangeOf(before.piece.node).start, end: rangeOf(after.piece.node).end };
    const [head] = /\p{Nd}*$/u.exec(text.slice(Math.max(span.start, before.end - CONTEXT), before.end))!;
    const [tail] = /^\p{Nd}*/u.exec(text.slice(after.start, Math.min(span.end, after.start + CONTEXT)))!;
    return { gap, isInside: sidesLeft === 2, digits: head + text.slice(before.end, after.start) + tail, range };
  });
}

/** Comments and `<wbr>` part nothing. Any other element may, as style sheets draw separators in empty ones. */
function isOneRun(before: Node, after: Node): boolean {
  let node = before.next;
  while (node && node !== after && (node.kind !== 'element' || node.name === 'wbr')) node = node.next;
  return node === after;
}
