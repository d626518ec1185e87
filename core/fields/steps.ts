// What is done to a value's texts before their type reads them. Each step takes the texts of all records at once.
import { expand } from '../contract/placeholders';
import type { Step, ValuePlan } from '../contract/plan';
import { escapePattern, PATTERN_FLAGS } from '../pattern';
import { mapWithinTimeLimit } from '../time-limit';
import { plural, quote } from '../wording';
import type { Working } from './content';
import { applyGlobalPattern, applyPattern, workOf } from './pattern-step';

/** A replacement may make a text this many times as long as it was before the first, and add this much. */
const MAX_GROWTH = 10;
const MAX_ADDED = 1000;

/** What is left of the texts, in their order. `global` and `split` make several of one. */
export function applySteps(field: ValuePlan, texts: Working[]): Working[] {
  const isLive = ({ failure, value }: Working): boolean => !failure && value !== null;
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
function applyStep(field: ValuePlan, step: Step, texts: Working[]): Map<Working, Working[]> | undefined {
  switch (step.kind) {
    case 'pattern':
      if (step.isGlobal) return applyGlobalPattern(step, texts);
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
function piecesOf(text: Working, separator: RegExp): Working[] {
  const whole = String(text.value);
  const pieces: Working[] = [];
  let from = 0;
  for (const { 0: written, index } of whole.matchAll(separator)) {
    const piece = whole.slice(from, index);
    const value = piece.trim();
    const start = text.span.start + index - piece.trimStart().length;
    const span = { start, end: start + value.length };
    if (value) pieces.push({ ...text, value, span, match: undefined, isPiece: true, warnings: [...text.warnings] });
    from = index + written.length;
  }
  return pieces.length > 0 ? pieces : [{ ...text, value: '' }];
}

function applyMap(map: Map<string, Working['value']>, texts: Working[]): void {
  for (const text of texts) {
    const value = map.get(String(text.value));
    if (value === undefined) continue;
    text.value = value;
    text.isConstant = true;
  }
}

function applyReplace({ value: replacement, rule }: Extract<Step, { kind: 'replace' }>, texts: Working[]): void {
  const expression = new RegExp(replacement.pattern, `g${PATTERN_FLAGS}`);
  const limitOf = ({ span }: Working): number =>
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
      const message = `"replace" makes more than ${plural(limitOf(text), 'character')} of ${quote(String(text.value))}. Look for a pattern that matches everywhere, or a "with" that repeats the text.`;
      text.failure = { code: 'replace-overflow', message, range: text.content.range, rule };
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
