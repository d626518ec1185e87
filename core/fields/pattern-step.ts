// What a field's `pattern` keeps of a text, and what it is warned of leaving out.
import type { Rule, ValuePlan } from '../contract/plan';
import { PATTERN_FLAGS } from '../pattern';
import { Refusal } from '../refusal';
import { mapWithinTimeLimit } from '../time-limit';
import { quote } from '../wording';
import type { Working } from './content';

type Span = [start: number, end: number];

interface Cut {
  whole: Span;
  kept: Span;
  /** What another group has caught. */
  dropped: string | undefined;
}

/** A long text may hold a great many matches, and gets time for them. */
const CHARACTERS_PER_MS = 1000;

/** Keeps the first group that took part in the first match, or else that whole match. */
export function applyPattern({ pick }: ValuePlan, step: Rule, texts: Working[]): void {
  const { value: pattern, rule } = step;
  const expression = new RegExp(pattern, `d${PATTERN_FLAGS}`);
  const inputs = texts.map(({ value }) => String(value));
  const matches = mapWithinTimeLimit({ rule, kind: 'pattern' }, inputs, workOf, (input) => expression.exec(input));
  const rivals = pick === 'first' ? [] : laterMatches(pattern, rule, matches);
  texts.forEach((text, index) => {
    const [match, rival] = [matches[index], rivals[index]];
    if (!match) return mismatch(text, step);
    if (rival !== undefined) {
      const message = `the pattern gives ${quote(keptText(match), 40)}, but matches ${quote(rival, 40)} as well. Make it match only what is meant, by the words around it or with ^.`;
      text.warnings.push({ code: 'more-matches', message, range: text.content.range, rule });
    }
    keep(text, cutOf(match), rule);
  });
}

/** A piece for each match that keeps something. A text without one fails, for the caller to weigh. */
export function applyGlobalPattern(step: Rule, texts: Working[]): Map<Working, Working[]> {
  const { value: pattern, rule } = step;
  const expression = new RegExp(pattern, `dg${PATTERN_FLAGS}`);
  const cutsIn = ({ value }: Working): Cut[] => {
    const cuts: Cut[] = [];
    for (const match of String(value).matchAll(expression)) if (keptText(match).trim()) cuts.push(cutOf(match));
    return cuts;
  };
  const extraMs = texts.reduce((most, { value }) => Math.max(most, String(value).length), 0) / CHARACTERS_PER_MS;
  const running = { rule, kind: 'pattern', extraMs } as const;
  const cuts = mapWithinTimeLimit(running, texts, ({ value }) => workOf(String(value)), cutsIn);
  const pieces = new Map<Working, Working[]>();
  texts.forEach((text, index) => {
    if (!cuts[index]![0]) return mismatch(text, step);
    pieces.set(
      text,
      cuts[index]!.map((cut) => keep({ ...text, isPiece: true, warnings: [] }, cut, rule)),
    );
  });
  return pieces;
}

function cutOf(match: RegExpExecArray): Cut {
  return { whole: [match.index, match.index + match[0].length], kept: keptSpan(match), dropped: droppedGroup(match) };
}

function keep(text: Working, { whole, kept, dropped }: Cut, rule: string): Working {
  const value = String(text.value).slice(...kept);
  const { start } = text.span;
  text.match = { start: start + whole[0], end: start + whole[1] };
  text.span = { start: start + kept[0], end: start + kept[1] };
  text.value = value;
  if (dropped !== undefined) {
    const message = `only the pattern's first group, ${quote(value, 40)}, is kept, and ${quote(dropped, 40)} is lost. Put one group around all that is meant, and write the others as (?:…).`;
    text.warnings.push({ code: 'unused-group', message, range: text.content.range, rule });
  }
  return text;
}

function mismatch(text: Working, { value: pattern, rule }: Rule): void {
  const message = `expected a match for /${pattern}/, but found ${quote(String(text.value))}.`;
  text.failure = { code: 'pattern-mismatch', message, range: text.content.range, rule };
}

export function workOf(input: string): number {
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
