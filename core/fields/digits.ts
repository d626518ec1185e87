// Digits that were read as one number and may be two, or that a pattern has cut out of a longer one.
import type { ValuePlan } from '../contract/plan';
import { type Node, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { piecesLeft, type PendingValue } from './content';
import { type Failure, failure } from './lookup';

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
const THOUSANDS_AFTER = /^[.,'’]\d{3}(?!\d)/;
const HALF_OF_DAY = /^ ?[ap]\.? ?m\b/i;

/** For a text that its type has read: whether it is no value after all, or else a reason to doubt it. */
export function checkDigits(pending: PendingValue, { type, partOf }: ValuePlan): { isRefused?: true; doubt?: Failure } {
  // A template's part may be meant as a fragment, but its own digits have to belong together.
  const isFragment = type.name === 'text' && partOf !== undefined;
  const name = isFragment ? partOf : type.name;
  if (pending.isConstant || name === 'url' || name === 'boolean') return {};
  const text = String(pending.value);
  const cutOutOf = (whole: string | undefined): { doubt?: Failure } => {
    if (whole === undefined) return {};
    const cause = pending.match ? 'pattern' : 'split';
    return { doubt: failure('split-number', { text, cause, whole }, pending.content.range) };
  };
  if (name === 'text') return isFragment ? {} : cutOutOf(cutAtThousands(pending));
  const isNumber = name === 'number' || name === 'integer' || name === 'money';
  const seams = seamsOf(pending)
    .filter(({ gap, isInside }) => (isInside ? !gap || isNumber : !gap && !isFragment))
    // `replace` may have put something between them, or taken one side away.
    .filter(({ digits, isInside }) => !pending.isRewritten || !isInside || isStillJoined(digits, text));
  const inner = seams.filter(({ isInside }) => isInside);
  if (isNumber && inner.some(({ gap }) => gap !== ' ')) return { isRefused: true };
  const seam = inner[0] ?? seams[0];
  if (seam)
    return { doubt: failure('split-number', { text, cause: seam.isInside ? 'joined' : 'touching' }, seam.range) };
  return isFragment ? {} : cutOutOf(cutFrom(pending, isNumber));
}

/** Text may be any part of a longer one, but digits that a pattern cuts off at a group of thousands are seldom meant. */
function cutAtThousands(pending: PendingValue): string | undefined {
  const { content, span, match } = pending;
  if (!match || !/^\d{1,3}$/.test(content.text.slice(span.start, span.end))) return undefined;
  const before = content.text.slice(Math.max(0, span.start - CONTEXT), span.start);
  const isLaterGroup = span.end - span.start === 3 && /\d[.,'’]$/.test(before);
  const isGroup = isLaterGroup || THOUSANDS_AFTER.test(content.text.slice(span.end, span.end + CONTEXT));
  return isGroup ? cutFrom(pending, true) : undefined;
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
    return /\d[.,'’]$/.test(before) || THOUSANDS_AFTER.test(after) ? (before + kept + after).trim() : undefined;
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
