// What is done to a value's texts before their type reads them. Each step takes the texts of all records at once.
import type { Rule, ValuePlan } from '../contract/plan';
import { PATTERN_FLAGS } from '../pattern';
import { Refusal } from '../refusal';
import { mapWithinTimeLimit } from '../time-limit';
import { quote } from '../wording';
import type { Working } from './content';

type Span = [start: number, end: number];

export function applySteps(field: ValuePlan, texts: readonly Working[]): void {
  for (const step of field.steps) {
    const live = texts.filter(({ failure, value }) => !failure && value !== null);
    if (step.kind === 'pattern') applyPattern(field, step, live);
    else applyMap(new Map(step.value), live);
  }
}

function applyMap(map: Map<string, Working['value']>, texts: Working[]): void {
  for (const text of texts) {
    const value = map.get(String(text.value));
    if (value === undefined) continue;
    text.value = value;
    text.isReplaced = true;
  }
}

/** Keeps the first group that took part in the first match, or else that whole match. */
function applyPattern({ pick }: ValuePlan, { value: pattern, rule }: Rule, texts: Working[]): void {
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const inputs = texts.map(({ value }) => String(value));
  const matches = mapWithinTimeLimit({ rule, kind: 'pattern' }, inputs, workOf, (input) => expression.exec(input));
  const rivals = pick === 'first' ? [] : laterMatches(pattern, rule, matches);
  texts.forEach((text, index) => {
    const match = matches[index];
    const { range } = text.content;
    if (!match) {
      const message = `expected a match for /${pattern}/, but found ${quote(inputs[index]!)}.`;
      text.failure = { code: 'pattern-mismatch', message, range, rule };
      return;
    }
    const [start, end] = keptSpan(match);
    const value = match.input.slice(start, end);
    text.match = { start: text.span.start + match.index, end: text.span.start + match.index + match[0].length };
    text.span = { start: text.span.start + start, end: text.span.start + end };
    text.value = value;
    const [rival, dropped] = [rivals[index], droppedGroup(match)];
    if (rival !== undefined) {
      const message = `the pattern gives ${quote(value, 40)}, but matches ${quote(rival, 40)} as well. Make it match only what is meant, by the words around it or with ^.`;
      text.warnings.push({ code: 'more-matches', message, range, rule });
    }
    if (dropped !== undefined) {
      const message = `only the pattern's first group, ${quote(value, 40)}, is kept, and ${quote(dropped, 40)} is lost. Put one group around all that is meant, and write the others as (?:…).`;
      text.warnings.push({ code: 'unused-group', message, range, rule });
    }
  });
}

function workOf(input: string): number {
  return 5 + input.length / 20;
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
