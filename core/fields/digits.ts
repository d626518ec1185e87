// Checks that a parsed number is exactly one whole number of the page: not a part of a longer number, and not two
// numbers joined.
import type { ValuePlan } from '../contract/plan';
import { type Node, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { keptPieces, type PendingValue } from './content';
import { type FieldProblem, fieldProblem } from './lookup';

/** A boundary where the digits of one element follow the digits of another: `19<small>99</small>`. */
interface DigitBoundary {
  /** The white space that the page shows between the two sides. */
  gap: string;
  /** True if the steps kept both sides. False if the seam is at the edge of the kept text. */
  isInside: boolean;
  /** All the digits on both sides, with the gap. */
  digits: string;
  range: Range;
}

interface DigitProblem {
  isRefused?: true;
  doubt?: FieldProblem;
}

const CONTEXT_LENGTH = 14;
/** Matches what may belong to a number before its first digit: more digits, a decimal point, or a minus. */
const NUMBER_PREFIX = /(?:\d[.,'’]?|(?<![\p{L}\d.)])\.|(?<![\p{L}\d])(?:[-−]|minus |negative )(?:[A-Z]{0,2}\p{Sc})?)$/u;
const DIGIT_GROUP_BEFORE = /(?<![\d.,:/-])\d{1,3} $/;
const MAGNITUDES =
  'thousand|[mb]illion(?:s|en)?|trillion|milliard(?:s|en?)?|mill[oó]n(?:es)?|milion[ei]|milhões|mio|mrd|mln|bn|lakhs?|crores?|тыс|млн|млрд';
/** Matches what may belong to a number after its last digit: more digits, a fraction, an exponent, or a magnitude. */
const NUMBER_SUFFIX = new RegExp(
  String.raw`^(?:[.,'’]?\d| \d{3}(?!\d)| ?[¼-¾⅐-⅞]| \d[/⁄]\d\d?(?![\d/])|[eE][-+]\d|[kKM]\b|[千万萬億亿만억]| ?(?:${MAGNITUDES}|M(?:illion(?:en)?|io|rd|illiarden?)|Billion)(?!\p{L}))`,
  'u',
);
/** These letters are magnitudes only after a price. Elsewhere they are metres or bytes. */
const PRICE_SUFFIX = /^(?:[mbB]| [kKMB])(?![\p{L}\d])/u;
/** Accountants write a loss in parentheses. A bare `(12)` does not match, because it is more often a count. */
const BRACKETED_AMOUNT = /^\p{Sc}? ?\((?=.*(?:\p{Sc}|\d[.,]\d\d))\p{Sc}?\d[\d.,]* ?\p{Sc}?\)$/u;
/** Detects a pattern that deletes everything it does not list, and so may delete more than its author expected. */
const CATCH_ALL_CLASS = /\[\^|\\[DW]|a-z|A-Z/;
/** A comma that cannot be a thousands separator. Between the matches of a `global` pattern, it separates list items. */
const LIST_COMMA = /,(?!\d{3}(?!\d))/g;
const THOUSANDS_AFTER = /^[.,'’]\d{3}(?!\d)/;
const THOUSANDS_SEPARATOR = /(?<=\d)[.,'’ ](?=(?:\d\d,){0,4}\d{3}(?!\d))/g;
const AM_PM = /^ ?[ap]\.? ?m\b/i;

/** Returns `isRefused` if the text must fail even though its type can parse it, or else a doubt if there is one. */
export function checkDigits(pending: PendingValue, field: ValuePlan): DigitProblem {
  const { type, partOf } = field;
  // A template's part may be a deliberate fragment of a number, but the part's own digits must belong together.
  const isFragment = type.name === 'text' && partOf !== undefined;
  const name = isFragment ? partOf : type.name;
  if (pending.isConstant || name === 'url' || name === 'boolean') return {};
  if (name === 'text') return isFragment ? {} : { doubt: splitNumberDoubt(pending, enclosingGroupedNumber(pending)) };
  const isNumber = name === 'number' || name === 'integer' || name === 'money';
  const boundaryProblem = pending.content.rendering && checkBoundaries(pending, isNumber, isFragment);
  if (boundaryProblem || isFragment) return boundaryProblem ?? {};
  const whole = enclosingValue(pending, isNumber) ?? (isNumber ? enclosingBracketedAmount(pending, name) : undefined);
  const isRewritten = whole === undefined && isNumber && pending.isRewritten;
  return { doubt: isRewritten ? rewritingDoubt(pending, field) : splitNumberDoubt(pending, whole) };
}

function checkBoundaries(pending: PendingValue, isNumber: boolean, isFragment: boolean): DigitProblem | undefined {
  const text = String(pending.value);
  const boundaries = boundariesOf(pending)
    .filter(({ gap, isInside }) => (isInside ? !gap || isNumber : !gap && !isFragment))
    // `replace` may have inserted a separator between the two sides, or deleted one side.
    .filter(({ digits, isInside }) => !pending.isRewritten || !isInside || isStillJoined(digits, text));
  const inner = boundaries.filter(({ isInside }) => isInside);
  if (isNumber && inner.some(({ gap }) => gap !== ' ')) return { isRefused: true };
  const boundary = inner[0] ?? boundaries[0];
  return (
    boundary && {
      doubt: fieldProblem('split-number', { text, cause: boundary.isInside ? 'joined' : 'touching' }, boundary.range),
    }
  );
}

/** `whole` is the longer value that a step has cut the text out of, if there is one. */
function splitNumberDoubt(
  { value, match, content }: PendingValue,
  whole: string | undefined,
): FieldProblem | undefined {
  if (whole === undefined) return undefined;
  return fieldProblem(
    'split-number',
    { text: String(value), cause: match ? 'pattern' : 'split', whole },
    content.range,
  );
}

/**
 * A text value may be any substring, but a pattern that cuts a number at a thousands separator is usually a mistake.
 */
function enclosingGroupedNumber(pending: PendingValue): string | undefined {
  const { content, span, match } = pending;
  if (!match || !/^\d{1,3}$/.test(content.text.slice(span.start, span.end))) return undefined;
  const before = content.text.slice(Math.max(0, span.start - CONTEXT_LENGTH), span.start);
  const isLaterGroup = span.end - span.start === 3 && /\d[.,'’]$/.test(before);
  const isGroup = isLaterGroup || THOUSANDS_AFTER.test(content.text.slice(span.end, span.end + CONTEXT_LENGTH));
  return isGroup ? enclosingValue(pending, true) : undefined;
}

function isStillJoined(digits: string, text: string): boolean {
  return text.includes(digits) || text.includes(digits.replace(/\s/g, ''));
}

/**
 * Returns the surrounding text if the kept text is part of a longer value. Characters that the pattern matches outside
 * its group were excluded on purpose, and do not count.
 */
function enclosingValue(
  { content, span: { start, end }, match, isPiece }: PendingValue,
  isNumber: boolean,
): string | undefined {
  if (!match && !(isPiece && isNumber)) return undefined;
  const from = Math.max(0, start - CONTEXT_LENGTH);
  const around = content.text.slice(from, end + CONTEXT_LENGTH);
  const text = isPiece ? around.replace(LIST_COMMA, ';') : around;
  const kept = content.text.slice(start, end);
  const before = text.slice(0, start - from);
  const after = text.slice(end - from);
  const whole = (before + kept + after).trim();
  const startsWithDigit = /^\d/.test(kept);
  const endsWithDigit = /\d$/.test(kept);
  if (!match) {
    const isSplit = (startsWithDigit && /\d[.,'’]$/.test(before)) || (endsWithDigit && THOUSANDS_AFTER.test(after));
    return isSplit ? whole : undefined;
  }
  const isOpenAfter = match.end === end && endsWithDigit;
  if (!isNumber) {
    const isCutAfter = isOpenAfter && (/^\d/.test(after) || (kept.includes(':') && AM_PM.test(after)));
    return isCutAfter || (match.start === start && startsWithDigit && /\d$/.test(before)) ? whole : undefined;
  }
  // A match that starts at the currency sign misses a minus before the sign.
  const sign = /^\p{Sc}?(?=\d)/u.exec(content.text.slice(match.start, end))?.[0];
  const isOpenBefore = sign !== undefined && match.start + sign.length >= start;
  const lead = isOpenBefore ? text.slice(0, Math.max(0, match.start - from)) + sign : '';
  const isCut =
    NUMBER_PREFIX.test(lead) ||
    (/^\d{3}\b/.test(kept) && DIGIT_GROUP_BEFORE.test(lead)) ||
    (isOpenAfter && hasNumberSuffix(before + kept, after));
  return isCut ? whole : undefined;
}

function hasNumberSuffix(upToLastDigit: string, after: string): boolean {
  return (
    NUMBER_SUFFIX.test(after) ||
    (PRICE_SUFFIX.test(after) && /\p{Sc} ?[\d.,]+$/u.test(upToLastDigit.slice(-2 * CONTEXT_LENGTH)))
  );
}

function enclosingBracketedAmount({ content: { text }, match }: PendingValue, type: string): string | undefined {
  const isInside = match !== undefined && match.start > text.indexOf('(') && match.end < text.length;
  return type !== 'integer' && isInside && isBracketedAmount(text) ? text : undefined;
}

function isBracketedAmount(text: string): boolean {
  return text.length <= 2 * CONTEXT_LENGTH && BRACKETED_AMOUNT.test(text);
}

/** Returns a doubt if `replace` keeps all the digits, but deletes something that affects the number's value. */
function rewritingDoubt({ content, span, value }: PendingValue, { steps }: ValuePlan): FieldProblem | undefined {
  const [written, result] = [content.text.slice(span.start, span.end), String(value)];
  const doubt = (problem: string): FieldProblem => {
    const advice = `"replace" ${problem}. Take the number out with "pattern" instead, and set "locale" if it has a decimal comma.`;
    return fieldProblem('doubtful-number', { text: written, value: result, advice }, content.range);
  };
  if (written.replace(/\D/g, '') !== result.replace(/\D/g, '')) return undefined;
  // Each gap is the text before a digit, or after the last digit.
  const [gaps, remainingGaps] = [written.replace(THOUSANDS_SEPARATOR, '').split(/\d/), result.split(/\d/)];
  const last = gaps.length - 1;
  if (gaps.some((gap, index) => index > 0 && index < last && gap && !remainingGaps[index]))
    return doubt('has joined digits that the page keeps apart');
  const [head, remainingHead] = [gaps[0]!.slice(-CONTEXT_LENGTH), remainingGaps[0]!];
  if (remainingHead === '.' && /\p{L}\./u.test(head) && !NUMBER_PREFIX.test(head))
    return doubt('has left the point of a word');
  if (
    !steps.some((step) => step.kind === 'replace' && CATCH_ALL_CLASS.test((step.value as { pattern: string }).pattern))
  )
    return undefined;
  const losesHead = (NUMBER_PREFIX.test(head) || isBracketedAmount(written)) && !/[-−.]/.test(remainingHead);
  const tail = gaps[last]!;
  const losesTail = !remainingGaps[last] && hasNumberSuffix(written.slice(0, written.length - tail.length), tail);
  return losesHead || losesTail ? doubt('has deleted its sign, a fraction or a magnitude') : undefined;
}

/** Returns the seams inside the kept text and at its edges. */
function boundariesOf(pending: PendingValue): DigitBoundary[] {
  const { rendering } = pending.content;
  const { span } = pending;
  if (!rendering || rendering.pieces.length < 2) return [];
  const { text } = rendering;
  const spans = keptPieces(pending, 1);
  const isKept = (offset: number): boolean => span.start <= offset && offset < span.end;
  return spans.slice(1).flatMap((after, index) => {
    const before = spans[index]!;
    const sidesKept = Number(isKept(before.end - 1)) + Number(isKept(after.start));
    const areDigits = /^\p{Nd}{2}$/u.test(text[before.end - 1]! + text[after.start]!);
    if (sidesKept === 0 || !areDigits || areAdjacentTexts(before.piece.node, after.piece.node)) return [];
    const gap = after.piece.needsLeadingSpace ? '' : text.slice(before.end, after.start);
    const range = { start: rangeOf(before.piece.node).start, end: rangeOf(after.piece.node).end };
    const [head] = /\p{Nd}*$/u.exec(text.slice(Math.max(span.start, before.end - CONTEXT_LENGTH), before.end))!;
    const [tail] = /^\p{Nd}*/u.exec(text.slice(after.start, Math.min(span.end, after.start + CONTEXT_LENGTH)))!;
    return { gap, isInside: sidesKept === 2, digits: head + text.slice(before.end, after.start) + tail, range };
  });
}

/**
 * True if only comments and `<wbr>` lie between the nodes. Any other element may separate two numbers, because style
 * sheets can render a separator in an empty element.
 */
function areAdjacentTexts(before: Node, after: Node): boolean {
  let node = before.next;
  while (node && node !== after && (node.kind !== 'element' || node.name === 'wbr')) node = node.next;
  return node === after;
}
