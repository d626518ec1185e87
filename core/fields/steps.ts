// What is done to a value's texts before their type reads them. Each step takes the texts of all records at once.
import { expand } from '../contract/placeholders';
import type { Rule, Step, ValuePlan } from '../contract/plan';
import { escapePattern, PATTERN_FLAGS } from '../pattern';
import { Refusal } from '../errors';
import { mapWithinTimeLimit } from '../time-limit';
import { normalizeLine } from '../whitespace';
import type { PendingValue } from './content';
import { failure } from './lookup';

/** A pattern such as `[^,]+` or `\S+` describes only where the text ends, so its first match is the one that is meant. */
const UP_TO_SEPARATOR = /^\(?(?:\[\^[^\]]+\]|\\S)\+\)?$/;

/** A replacement may make a text this many times as long as it was before the first, and add this much. */
const MAX_GROWTH = 10;
const MAX_ADDED = 1000;

/** What is left of the texts, in their order. `global` and `split` make several of one. */
export function applySteps(field: ValuePlan, texts: PendingValue[]): PendingValue[] {
  const isLive = (text: PendingValue): boolean => !text.failure && text.value !== null;
  let current = texts;
  for (const step of field.steps) {
    const pieces = applyStep(field, step, current.filter(isLive));
    if (pieces) current = current.flatMap((text) => pieces.get(text) ?? text);
    const key = step.rule.slice(field.rule.length + 1);
    for (const text of current) {
      if (!text.failure) text.steps = [...text.steps, { key, text: text.value === null ? null : String(text.value) }];
    }
  }
  return current;
}

/** Changes the texts in place, or gives the pieces that stand for them. */
function applyStep(field: ValuePlan, step: Step, texts: PendingValue[]): Map<PendingValue, PendingValue[]> | undefined {
  switch (step.kind) {
    case 'pattern':
      if (step.isGlobal) return applyGlobalPattern(field, step, texts);
      applyPattern(field, step, texts);
      break;
    case 'split': {
      const longestFirst = step.value.toSorted((a, b) => b.length - a.length);
      const separator = new RegExp(`${longestFirst.map(escapePattern).join('|')}|$`, 'g');
      return new Map(texts.map((text) => [text, piecesOf(text, separator)]));
    }
    case 'replace':
      applyReplace(step, texts);
      break;
    case 'case':
      for (const text of texts)
        text.value = String(text.value)[step.value === 'lower' ? 'toLowerCase' : 'toUpperCase']();
      break;
    case 'map':
      applyMap(new Map(step.value), texts);
  }
  return undefined;
}

/** A text of nothing but separators leaves one empty piece, which stands for no value. */
function piecesOf(text: PendingValue, separator: RegExp): PendingValue[] {
  const whole = String(text.value);
  const pieces: PendingValue[] = [];
  let from = 0;
  for (const { 0: written, index } of whole.matchAll(separator)) {
    const piece = whole.slice(from, index);
    const value = piece.trim();
    const start = text.span.start + index - piece.trimStart().length;
    const span = { start, end: start + value.length };
    if (value) pieces.push({ ...text, value, span, match: undefined, isPiece: true, doubts: [...text.doubts] });
    from = index + written.length;
  }
  return pieces.length > 0 ? pieces : [{ ...text, value: '' }];
}

function applyMap(map: Map<string, PendingValue['value']>, texts: PendingValue[]): void {
  for (const text of texts) {
    const value = map.get(normalizeLine(String(text.value)));
    if (value === undefined) continue;
    text.value = value;
    text.isConstant = true;
  }
}

function applyReplace({ value: replacement, rule }: Extract<Step, { kind: 'replace' }>, texts: PendingValue[]): void {
  const expression = new RegExp(replacement.pattern, `g${PATTERN_FLAGS}`);
  const limitOf = ({ span }: PendingValue): number =>
    MAX_GROWTH * (span.end - span.start) + MAX_ADDED + replacement.with.length;
  const results = mapWithinTimeLimit(
    { rule, kind: 'pattern' },
    texts,
    ({ value }) => workOf(String(value)),
    (text) => replaced(String(text.value), expression, replacement.with, limitOf(text)),
  );
  texts.forEach((text, index) => {
    const result = results[index];
    if (result === undefined) {
      const data = { limit: limitOf(text), text: String(text.value) };
      text.failure = failure('replace-overflow', data, text.content.range, rule);
      return;
    }
    text.isRewritten ||= result !== text.value;
    text.value = result.trim();
  });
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

type Offsets = [start: number, end: number];

interface Cut {
  whole: Offsets;
  kept: Offsets;
  /** What another group has caught. */
  dropped: string | undefined;
}

/** A long text may hold a great many matches, and gets time for them. */
const CHARACTERS_PER_MS = 1000;

/** Keeps the first group that took part in the first match, or else that whole match. */
function applyPattern(field: ValuePlan, step: Rule, texts: PendingValue[]): void {
  const { value: pattern, rule } = step;
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const inputs = texts.map(({ value }) => String(value));
  const matches = mapWithinTimeLimit({ rule, kind: 'pattern' }, inputs, workOf, (input) => expression.exec(input));
  const isFirstPiece = isText(field) && UP_TO_SEPARATOR.test(pattern);
  const rivals = field.pick === 'first' ? [] : laterMatches(pattern, rule, matches);
  texts.forEach((text, index) => {
    const [match, rival] = [matches[index], rivals[index]];
    if (!match) return mismatch(text, step);
    if (rival !== undefined) {
      const data = { kept: keptText(match), other: rival, isMany: field.many !== undefined, isFirstPiece };
      text.doubts.push(failure('more-matches', data, text.content.range, rule));
    }
    keep(field, text, cutOf(match), rule);
  });
}

/** A piece for each match that keeps something. A text without one fails, for the caller to weigh. */
function applyGlobalPattern(field: ValuePlan, step: Rule, texts: PendingValue[]): Map<PendingValue, PendingValue[]> {
  const { value: pattern, rule } = step;
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const cutsIn = ({ value }: PendingValue): Cut[] => {
    const cuts: Cut[] = [];
    for (const match of String(value).matchAll(expression)) if (keptText(match).trim()) cuts.push(cutOf(match));
    return cuts;
  };
  const extraMs = texts.reduce((most, { value }) => Math.max(most, String(value).length), 0) / CHARACTERS_PER_MS;
  const running = { rule, kind: 'pattern', extraMs } as const;
  const cuts = mapWithinTimeLimit(running, texts, ({ value }) => workOf(String(value)), cutsIn);
  const pieces = new Map<PendingValue, PendingValue[]>();
  texts.forEach((text, index) => {
    if (!cuts[index]![0]) return mismatch(text, step);
    pieces.set(
      text,
      cuts[index]!.map((cut) => keep(field, { ...text, isPiece: true, doubts: [] }, cut, rule)),
    );
  });
  return pieces;
}

function cutOf(match: RegExpExecArray): Cut {
  return { whole: [match.index, match.index + match[0].length], kept: keptSpan(match), dropped: droppedGroup(match) };
}

function isText({ type, partOf }: ValuePlan): boolean {
  return type.name === 'text' && partOf === undefined;
}

function keep(field: ValuePlan, text: PendingValue, { whole, kept, dropped }: Cut, rule: string): PendingValue {
  const value = String(text.value).slice(...kept);
  const { start } = text.span;
  text.match = { start: start + whole[0], end: start + whole[1] };
  text.span = { start: start + kept[0], end: start + kept[1] };
  text.value = value;
  if (dropped !== undefined) {
    text.doubts.push(
      failure('unused-group', { kept: value, lost: dropped, isText: isText(field) }, text.content.range, rule),
    );
  }
  return text;
}

function mismatch(text: PendingValue, { value: pattern, rule }: Rule): void {
  text.failure = failure('pattern-mismatch', { pattern, text: String(text.value) }, text.content.range, rule);
}

export function workOf(input: string): number {
  return 5 + input.length / 20;
}

function groupSpans({ indices }: RegExpExecArray): Offsets[] {
  return indices!.slice(1).filter((span) => span !== undefined);
}

function keptSpan(match: RegExpExecArray): Offsets {
  if (match.length === 1) return [match.index, match.index + match[0].length];
  return groupSpans(match)[0] ?? [match.index, match.index];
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

/** For each first match, something else that the pattern would give further on. */
function laterMatches(pattern: string, rule: string, firsts: (RegExpExecArray | null)[]): (string | undefined)[] {
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const rivalOf = (first: RegExpExecArray | null): string | undefined => {
    if (!first || first[0].length === first.input.length) return undefined;
    const kept = keptText(first).trim();
    // `matchAll` starts from here, and steps over empty matches.
    expression.lastIndex = first.index + first[0].length;
    for (const match of first.input.matchAll(expression)) {
      const other = keptText(match).trim();
      if (other && other !== kept) return other;
    }
    return undefined;
  };
  try {
    return mapWithinTimeLimit({ rule, kind: 'pattern' }, firsts, (first) => workOf(first?.input ?? ''), rivalOf);
  } catch (error) {
    // A pattern that has given its value does not fail for running away on the rest.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
