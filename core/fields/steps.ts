// What is done to a value's texts before their type reads them. Each step takes the texts of all records at once.
import type { Rule, Step, ValuePlan } from '../contract/plan';
import { PATTERN_FLAGS } from '../pattern';
import { Refusal } from '../refusal';
import { mapWithinTimeLimit } from '../time-limit';
import type { Scalar } from '../types/reading';
import { quote } from '../wording';
import type { Working } from './content';
import type { Failure } from './lookup';

/** After a failure, a text takes no further step. */
export interface Stepped extends Working {
  failure?: Failure;
  warnings?: Failure[];
}

export function applySteps(field: ValuePlan, texts: Stepped[]): Stepped[] {
  let current = texts;
  for (const step of field.steps) {
    const isLive = ({ failure, value }: Stepped): boolean => !failure && value !== null;
    const results = applyStep(field, step, current.filter(isLive));
    let next = 0;
    current = current.map((text) => (isLive(text) ? results[next++]! : text));
  }
  return current;
}

function applyStep(field: ValuePlan, step: Step, texts: Stepped[]): Stepped[] {
  switch (step.kind) {
    case 'pattern':
      return applyPattern(field, step, texts);
    case 'map':
      return applyMap(new Map(step.value), texts);
  }
}

function applyMap(map: Map<string, Scalar | null>, texts: Stepped[]): Stepped[] {
  return texts.map((text) => {
    const value = map.get(String(text.value));
    return value === undefined ? text : { ...text, value, isReplaced: true };
  });
}

type Span = [start: number, end: number];

/** Keeps the first group that took part in the first match, or else that whole match. */
function applyPattern({ pick }: ValuePlan, { value: pattern, rule }: Rule, texts: Stepped[]): Stepped[] {
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const matches = search(rule, texts, ({ value }) => expression.exec(String(value)));
  const rivals = pick === 'first' ? [] : laterMatches(pattern, rule, texts, matches);
  return texts.map((text, index): Stepped => {
    const match = matches[index];
    const finding = (code: string, message: string): Failure => ({ code, message, range: text.content.range, rule });
    if (!match) {
      const message = `expected a match for /${pattern}/, but found ${quote(String(text.value))}.`;
      return { ...text, failure: finding('pattern-mismatch', message) };
    }
    const [start, end] = keptSpan(match);
    const value = match.input.slice(start, end);
    const [rival, dropped] = [rivals[index], droppedGroup(match)];
    const warnings = [...(text.warnings ?? [])];
    if (rival !== undefined) {
      const message = `the pattern gives ${quote(value, 40)}, but matches ${quote(rival, 40)} as well. Make it match only what is meant, by the words around it or with ^.`;
      warnings.push(finding('more-matches', message));
    }
    if (dropped !== undefined) {
      const message = `only the pattern's first group, ${quote(value, 40)}, is kept, and ${quote(dropped, 40)} is lost. Put one group around all that is meant, and write the others as (?:…).`;
      warnings.push(finding('unused-group', message));
    }
    const span = { start: text.span.start + start, end: text.span.start + end };
    return { ...text, span, value, isCut: true, warnings };
  });
}

function search<T>(rule: string, texts: Stepped[], work: (text: Stepped) => T): T[] {
  return mapWithinTimeLimit({ rule, kind: 'pattern' }, texts, ({ value }) => 5 + String(value).length / 20, work);
}

function groupSpans({ indices }: RegExpExecArray): Span[] {
  return indices!.slice(1).filter((span) => span !== undefined);
}

function keptSpan(match: RegExpExecArray): Span {
  if (match.length === 1) return [match.index, match.index + match[0].length];
  return groupSpans(match)[0] ?? [match.index, match.index];
}

function keptText(match: RegExpExecArray): string {
  return match.input.slice(...keptSpan(match));
}

/** What another group has caught outside the one that is kept. */
function droppedGroup(match: RegExpExecArray): string | undefined {
  const [start, end] = keptSpan(match);
  const outside = groupSpans(match).filter(([from, to]) => from < start || to > end);
  return outside.map((span) => match.input.slice(...span)).find((text) => text.trim() && text !== keptText(match));
}

/** For each text, something else that the pattern would give further on. */
function laterMatches(
  pattern: string,
  rule: string,
  texts: Stepped[],
  firsts: (RegExpExecArray | null)[],
): (string | undefined)[] {
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const firstOf = new Map(texts.map((text, index) => [text, firsts[index]]));
  const rivalIn = (text: Stepped): string | undefined => {
    const first = firstOf.get(text);
    if (!first) return undefined;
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
    return search(rule, texts, rivalIn);
  } catch (error) {
    // A pattern that has given its value does not fail for running away on the rest.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
