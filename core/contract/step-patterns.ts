// The steps that run a user's regular expression: `pattern` and `replace`.
import { Refusal } from '../errors';
import type { Code, DataOf } from '../findings/findings';
import { PATTERN_FLAGS } from '../pattern';
import type { Range } from '../range';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar } from '../types/reading';
import { expandReplacement } from './placeholders';

/** One input text of a step. */
export interface StepInput {
  text: string;
  /** The length of the page's text that this input was derived from. */
  sourceLength: number;
}

/** What a step needs to know about its field. */
export interface StepContext {
  rule: string;
  isGlobal: boolean;
  isMany: boolean;
  /** True if the result is used as plain text. */
  isText: boolean;
  pick?: 'first' | 'last';
}

export type StepFinding = { [C in Code]: { code: C; data: DataOf<C> } }[Code];

export interface StepResult {
  /** Null means that there is no value. */
  value: Scalar | null;
  /** `kept` is the value's range in the input. For a pattern, `match` is the range of the whole match. */
  kept?: Range;
  match?: Range;
  /** True if the value is a constant from the contract, rather than text from the page. */
  isConstant?: boolean;
  isRewritten?: boolean;
  doubts?: StepFinding[];
}

/** A step's outcome for one text: one result, several pieces, or a failure. */
export type StepOutcome = StepResult | StepResult[] | { failure: StepFinding };

/**
 * Matches patterns such as `[^,]+` or `\S+`, which only say where the text ends. Their first match is the intended one.
 */
const UP_TO_SEPARATOR = /^\(?(?:\[\^[^\]]+\]|\\S)\+\)?$/;
/** Replacements may grow a text to `MAX_GROWTH` times its original length, plus `MAX_ADDED` characters. */
const MAX_GROWTH = 10;
const MAX_ADDED = 1000;
/** A long text may have very many matches, so the time limit grows by 1 ms for this many characters. */
const CHARACTERS_PER_MS = 1000;

type MatchResult = StepResult & { value: string; match: Range };
type Offsets = [start: number, end: number];

export function applyReplace(
  inputs: readonly StepInput[],
  { pattern, with: replacement = '' }: { pattern: string; with?: string },
  { rule }: StepContext,
): StepOutcome[] {
  const expression = new RegExp(pattern, `g${PATTERN_FLAGS}`);
  const replace = ({ text, sourceLength }: StepInput): StepOutcome => {
    const limit = MAX_GROWTH * sourceLength + MAX_ADDED + replacement.length;
    const result = replaceWithinLimit(text, expression, replacement, limit);
    if (result === undefined) return { failure: { code: 'replace-overflow', data: { limit, text } } };
    return { value: result.trim(), isRewritten: result !== text };
  };
  return mapWithinTimeLimit({ rule, kind: 'pattern' }, inputs, ({ text }) => estimateWork(text), replace);
}

/** Replaces every match. Returns undefined as soon as the result exceeds `limit` characters. */
function replaceWithinLimit(text: string, expression: RegExp, replacement: string, limit: number): string | undefined {
  let [result, copied] = ['', 0];
  const isLiteral = !replacement.includes('$');
  for (const match of text.matchAll(expression)) {
    result += text.slice(copied, match.index);
    for (const piece of isLiteral ? [replacement] : expandReplacement(replacement, match)) {
      if ((result += piece).length > limit) return undefined;
    }
    copied = match.index + match[0].length;
  }
  result += text.slice(copied);
  return result.length > limit ? undefined : result;
}

/** Runs `pattern`. Keeps the first capture group that matched in the first match, or else that whole match. */
export function applyPattern(inputs: readonly StepInput[], pattern: string, context: StepContext): StepOutcome[] {
  const texts = inputs.map(({ text }) => text);
  if (context.isGlobal) return applyGlobalPattern(texts, pattern, context);
  const { rule, pick, isMany, isText } = context;
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const results = mapWithinTimeLimit({ rule, kind: 'pattern' }, texts, estimateWork, (text) => {
    const match = expression.exec(text);
    return match && resultOf(match, isText);
  });
  const isFirstPiece = isText && UP_TO_SEPARATOR.test(pattern);
  const otherValues = pick === 'first' ? [] : laterMatches(pattern, rule, texts, results);
  return results.map((result, index) => {
    if (!result) return mismatch(pattern, texts[index]!);
    const other = otherValues[index];
    if (other === undefined) return result;
    const doubt: StepFinding = { code: 'more-matches', data: { kept: result.value, other, isMany, isFirstPiece } };
    return { ...result, doubts: [doubt, ...(result.doubts ?? [])] };
  });
}

/** Returns one piece per non-blank match. A text without any is a failure, which the caller may choose to ignore. */
function applyGlobalPattern(texts: string[], pattern: string, { rule, isText }: StepContext): StepOutcome[] {
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const extraMs = texts.reduce((most, { length }) => Math.max(most, length), 0) / CHARACTERS_PER_MS;
  return mapWithinTimeLimit({ rule, kind: 'pattern', extraMs }, texts, estimateWork, (text) => {
    const pieces: StepResult[] = [];
    for (const match of text.matchAll(expression)) if (keptText(match).trim()) pieces.push(resultOf(match, isText));
    return pieces[0] ? pieces : mismatch(pattern, text);
  });
}

function resultOf(match: RegExpExecArray, isText: boolean): MatchResult {
  const [start, end] = keptSpan(match);
  const value = match.input.slice(start, end);
  const lost = unusedGroupText(match);
  return {
    value,
    kept: { start, end },
    match: { start: match.index, end: match.index + match[0].length },
    doubts: lost === undefined ? undefined : [{ code: 'unused-group', data: { kept: value, lost, isText } }],
  };
}

function mismatch(pattern: string, text: string): StepOutcome {
  return { failure: { code: 'pattern-mismatch', data: { pattern, text } } };
}

export function estimateWork(input: string): number {
  return 5 + input.length / 20;
}

function groupSpans({ indices }: RegExpExecArray): Offsets[] {
  return indices!.slice(1).filter((span) => span !== undefined);
}

function keptSpan(match: RegExpExecArray): Offsets {
  if (match.length === 1) return [match.index, match.index + match[0].length];
  return match.indices![1] ?? groupSpans(match)[0] ?? [match.index, match.index];
}

function keptText(match: RegExpExecArray): string {
  return match.input.slice(...keptSpan(match));
}

/** Returns text that another group captured outside the kept group, if there is any. */
function unusedGroupText(match: RegExpExecArray): string | undefined {
  if (match.length < 3) return undefined;
  const [start, end] = keptSpan(match);
  const outside = groupSpans(match).filter(([from, to]) => from < start || to > end);
  return outside.map((span) => match.input.slice(...span)).find((text) => text.trim() && text !== keptText(match));
}

/** Returns, for each text, a different value that the pattern would produce after its first match, if there is one. */
function laterMatches(
  pattern: string,
  rule: string,
  texts: readonly string[],
  firstMatches: readonly (MatchResult | null)[],
): (string | undefined)[] {
  const hasRest = (first: MatchResult | null, index: number): boolean =>
    first !== null && first.match.end - first.match.start < texts[index]!.length;
  if (!firstMatches.some(hasRest)) return [];
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const otherValueAt = (index: number): string | undefined => {
    const first = firstMatches[index]!;
    if (!hasRest(first, index)) return undefined;
    // `matchAll` starts at `lastIndex`, and advances past empty matches.
    expression.lastIndex = first.match.end;
    for (const match of texts[index]!.matchAll(expression)) {
      const other = keptText(match).trim();
      if (other && other !== first.value.trim()) return other;
    }
    return undefined;
  };
  try {
    return mapWithinTimeLimit(
      { rule, kind: 'pattern' },
      [...texts.keys()],
      (index) => estimateWork(texts[index]!),
      otherValueAt,
    );
  } catch (error) {
    // The pattern has already produced its value, so a timeout on the rest of the text is not a failure.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
