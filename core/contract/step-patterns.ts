// The steps that run a user's regular expression: `pattern` and `replace`.
import { Refusal } from '../errors';
import type { Code, DataOf } from '../findings/findings';
import { PATTERN_FLAGS } from '../pattern';
import type { Range } from '../range';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar } from '../types/reading';
import { expand } from './placeholders';

/** A text that a step is given. */
export interface StepInput {
  text: string;
  /** How much of the page's text it was made from. */
  sourceLength: number;
}

/** What a step knows of its field. */
export interface StepContext {
  rule: string;
  isGlobal: boolean;
  isMany: boolean;
  /** The result is read as plain text. */
  isText: boolean;
  pick?: 'first' | 'last';
}

export type StepFinding = { [C in Code]: { code: C; data: DataOf<C> } }[Code];

export interface StepResult {
  /** Null stands for no value. */
  value: Scalar | null;
  /** Where the value was cut from the input, and for a pattern its whole match. */
  kept?: Range;
  match?: Range;
  /** The contract wrote the value. */
  isConstant?: boolean;
  isRewritten?: boolean;
  doubts?: StepFinding[];
}

/** What a step makes of one text: a result, several pieces, or a failure. */
export type StepOutcome = StepResult | StepResult[] | { failure: StepFinding };

/** A pattern such as `[^,]+` or `\S+` describes only where the text ends, so its first match is the one that is meant. */
const UP_TO_SEPARATOR = /^\(?(?:\[\^[^\]]+\]|\\S)\+\)?$/;
/** A replacement may make a text this many times as long as it was before the first, and add this much. */
const MAX_GROWTH = 10;
const MAX_ADDED = 1000;
/** A long text may hold a great many matches, and gets time for them. */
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
    const result = replaced(text, expression, replacement, limit);
    if (result === undefined) return { failure: { code: 'replace-overflow', data: { limit, text } } };
    return { value: result.trim(), isRewritten: result !== text };
  };
  return mapWithinTimeLimit({ rule, kind: 'pattern' }, inputs, ({ text }) => workOf(text), replace);
}

/** Undefined once it passes `limit` characters. */
function replaced(text: string, expression: RegExp, replacement: string, limit: number): string | undefined {
  let [result, copied] = ['', 0];
  const isPlain = !replacement.includes('$');
  for (const match of text.matchAll(expression)) {
    result += text.slice(copied, match.index);
    for (const piece of isPlain ? [replacement] : expand(replacement, match)) {
      if ((result += piece).length > limit) return undefined;
    }
    copied = match.index + match[0].length;
  }
  result += text.slice(copied);
  return result.length > limit ? undefined : result;
}

/** Keeps the first group that took part in the first match, or else that whole match. */
export function applyPattern(inputs: readonly StepInput[], pattern: string, context: StepContext): StepOutcome[] {
  const texts = inputs.map(({ text }) => text);
  if (context.isGlobal) return applyGlobalPattern(texts, pattern, context);
  const { rule, pick, isMany, isText } = context;
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const results = mapWithinTimeLimit({ rule, kind: 'pattern' }, texts, workOf, (text) => {
    const match = expression.exec(text);
    return match && resultOf(match, isText);
  });
  const isFirstPiece = isText && UP_TO_SEPARATOR.test(pattern);
  const rivals = pick === 'first' ? [] : laterMatches(pattern, rule, texts, results);
  return results.map((result, index) => {
    if (!result) return mismatch(pattern, texts[index]!);
    const other = rivals[index];
    if (other === undefined) return result;
    const doubt: StepFinding = { code: 'more-matches', data: { kept: result.value, other, isMany, isFirstPiece } };
    return { ...result, doubts: [doubt, ...(result.doubts ?? [])] };
  });
}

/** A piece for each match that keeps something. A text without one fails, for the caller to weigh. */
function applyGlobalPattern(texts: string[], pattern: string, { rule, isText }: StepContext): StepOutcome[] {
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const extraMs = texts.reduce((most, { length }) => Math.max(most, length), 0) / CHARACTERS_PER_MS;
  return mapWithinTimeLimit({ rule, kind: 'pattern', extraMs }, texts, workOf, (text) => {
    const pieces: StepResult[] = [];
    for (const match of text.matchAll(expression)) if (keptText(match).trim()) pieces.push(resultOf(match, isText));
    return pieces[0] ? pieces : mismatch(pattern, text);
  });
}

function resultOf(match: RegExpExecArray, isText: boolean): MatchResult {
  const [start, end] = keptSpan(match);
  const value = match.input.slice(start, end);
  const lost = droppedGroup(match);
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

export function workOf(input: string): number {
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

/** What another group has caught outside the one that is kept. */
function droppedGroup(match: RegExpExecArray): string | undefined {
  if (match.length < 3) return undefined;
  const [start, end] = keptSpan(match);
  const outside = groupSpans(match).filter(([from, to]) => from < start || to > end);
  return outside.map((span) => match.input.slice(...span)).find((text) => text.trim() && text !== keptText(match));
}

/** By the index of each text, something else that the pattern would give after its first match. */
function laterMatches(
  pattern: string,
  rule: string,
  texts: readonly string[],
  firsts: readonly (MatchResult | null)[],
): (string | undefined)[] {
  const hasRest = (first: MatchResult | null, index: number): boolean =>
    first !== null && first.match.end - first.match.start < texts[index]!.length;
  if (!firsts.some(hasRest)) return [];
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const rivalOf = (index: number): string | undefined => {
    const first = firsts[index]!;
    if (!hasRest(first, index)) return undefined;
    // `matchAll` starts from here, and steps over empty matches.
    expression.lastIndex = first.match.end;
    for (const match of texts[index]!.matchAll(expression)) {
      const other = keptText(match).trim();
      if (other && other !== first.value.trim()) return other;
    }
    return undefined;
  };
  try {
    return mapWithinTimeLimit({ rule, kind: 'pattern' }, [...texts.keys()], (index) => workOf(texts[index]!), rivalOf);
  } catch (error) {
    // A pattern that has given its value does not fail for running away on the rest.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
