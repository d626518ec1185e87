// Rules that could tell a damaged page from the fixtures, the most durable first.
import type { Analysis } from '../../core/analyse';
import { appendValue, removeValue } from '../../core/contract/edit';
import { allFields } from '../../core/contract/plan';
import type { Requirement } from '../../core/contract/rule-schema';
import { flowText } from '../../core/contract/yaml-text';
import { rangeOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import type { Remedy } from '../edits/trial';
import { transientElementsOf } from '../infer/passing';
import { lengthFloor } from '../infer/phrases';
import { allTraces, rangesOf } from '../pages';
import { gainedLines, lostElements, lostHeadings, lostLines, lostWholeLines, swallowedElements } from './differences';
import type { Mutation, Original } from './mutant';

export function requiring(rule: Requirement): Remedy {
  const title = `Require ${flowText(rule).slice(2, -2)}`;
  return { title, changes: [(source) => appendValue(source, ['require'], rule)] };
}

/** `passing` are the pages of all the fixtures that pass. */
export function* remediesFor(
  mutation: Mutation,
  original: Original,
  damaged: Analysis,
  passing: readonly PageText[],
): Generator<Remedy> {
  yield* mutation.remedies ?? [];
  if (mutation.changesText) return;
  const { page, config, analysis } = original;
  const now = damaged.page!;
  // What is in a record, a value or a notice is gone tomorrow, so no rule may rest on it.
  const values = new Set(
    allTraces(analysis.trace).flatMap((trace) => (trace.kind === 'value' ? trace.items.map(({ text }) => text) : [])),
  );
  const content = [
    ...allFields(config.fields).flatMap(({ kind, rule }) => (kind === 'group' ? [] : rangesOf(analysis, rule))),
    ...page.headings().flatMap(({ element, text }) => (values.has(text) ? rangeOf(element) : [])),
    ...transientElementsOf(page).map(rangeOf),
  ];
  for (const { rule, path, isOptional, fallback } of allFields(config.fields)) {
    if (isOptional && rangesOf(damaged, rule).length === 0 && rangesOf(analysis, rule).length > 0) {
      const key = fallback === undefined ? 'optional' : 'default';
      yield { title: `Make ${rule} required`, changes: [(source) => removeValue(source, [...path, key])] };
    }
  }
  const sorts = {
    headings: () => lostHeadings(page, now, content, passing),
    lines: () =>
      lostLines(page, now, content, passing, mutation.kind === 'cut-off' || mutation.kind === 'unclosed-skip'),
    elements: () => lostElements(original, now, content, mutation.kind === 'rename-classes'),
    gains: () => gainedLines(page, now, passing),
    nesting: () => swallowedElements(original, now),
    length: () => [{ minLength: Math.min(...passing.map(({ text }) => lengthFloor(text))) }],
    wholeLines: () => lostWholeLines(page, now, content, passing),
  };
  const firsts: Partial<Record<Mutation['kind'], (keyof typeof sorts)[]>> = {
    'cut-off': ['elements', 'lines'],
    'rename-classes': ['gains', 'elements'],
    'unclosed-skip': ['nesting', 'elements'],
  };
  const usual = ['headings', 'elements', 'lines', 'length', 'wholeLines'] as const;
  for (const sort of new Set([...(firsts[mutation.kind] ?? []), ...usual])) {
    yield* sorts[sort]().map(requiring);
  }
}
