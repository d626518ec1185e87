// Applies a value's steps to its texts, and tracks which span of each text remains. Each step handles all records at
// once.
import { stepNamed } from '../contract/field-keys';
import type { ValuePlan } from '../contract/plan';
import type { StepFinding, StepOutcome, StepResult } from '../contract/step-patterns';
import type { Range } from '../range';
import type { PendingValue } from './content';
import { type FieldProblem, fieldProblem } from './lookup';

/** Returns the texts after all steps, in order. `global` and `split` turn one text into several. */
export function applySteps(field: ValuePlan, texts: PendingValue[]): PendingValue[] {
  const { pick, isGlobal = false, many, type, partOf } = field;
  const isText = type.name === 'text' && partOf === undefined;
  const isLive = (text: PendingValue): boolean => !text.failure && text.value !== null;
  let current = texts;
  for (const { kind, value: written, rule } of field.steps) {
    const inputs = current
      .filter(isLive)
      .map(({ value, span }) => ({ text: String(value), sourceLength: span.end - span.start }));
    const outcomes = stepNamed(kind).apply(inputs, written, { rule, pick, isGlobal, isMany: !!many, isText });
    const key = rule.slice(field.rule.length + 1);
    const next: PendingValue[] = [];
    const add = (text: PendingValue): void => {
      const step = { key, text: text.value === null ? null : String(text.value) };
      if (!text.failure) text.steps = text.steps[0] ? text.steps.concat(step) : [step];
      next.push(text);
    };
    let index = 0;
    for (const text of current) {
      const remaining = isLive(text) ? applyOutcome(text, outcomes[index++]!, rule) : text;
      if (Array.isArray(remaining)) remaining.forEach(add);
      else add(remaining);
    }
    current = next;
  }
  return current;
}

/** Mutates and returns the text, or returns the pieces that replace the text. */
function applyOutcome(text: PendingValue, outcome: StepOutcome, rule: string): PendingValue | PendingValue[] {
  if (Array.isArray(outcome))
    return outcome.map((piece) => applyResult({ ...text, isPiece: true, doubts: [...text.doubts] }, piece, rule));
  if (!('failure' in outcome)) return applyResult(text, outcome, rule);
  text.failure = problemOf(outcome.failure, text, rule);
  return text;
}

function applyResult(text: PendingValue, result: StepResult, rule: string): PendingValue {
  const { value, kept, match, isConstant = false, isRewritten = false, doubts } = result;
  const offset = text.span.start;
  text.value = value;
  text.isConstant ||= isConstant;
  text.isRewritten ||= isRewritten;
  if (kept) {
    text.span = shifted(kept, offset);
    text.match = match && shifted(match, offset);
  }
  if (doubts) for (const doubt of doubts) text.doubts.push(problemOf(doubt, text, rule));
  return text;
}

function shifted(range: Range, offset: number): Range {
  return offset === 0 ? range : { start: offset + range.start, end: offset + range.end };
}

function problemOf({ code, data }: StepFinding, { content }: PendingValue, rule: string): FieldProblem {
  return fieldProblem(code, data, content.range, rule);
}
