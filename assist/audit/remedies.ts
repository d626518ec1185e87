// Proposes rules that could distinguish a damaged page from the fixtures, the most durable first.
import type { Analysis } from '../../core/analyse';
import { take } from '../../core/collections';
import { allFields, listsAmong, readsJson } from '../../core/contract/plan';
import { entriesOf } from '../../core/contract/rule-path';
import type { Requirement } from '../../core/contract/rule-schema';
import { descendantsOf, type Element, rangeOf } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { findHeading, findPhrase } from '../../core/text/search';
import { lineSpans, sourceRanges } from '../../core/text/source-map';
import { type Remedy, removing } from '../edits/trial';
import { asOneSelector } from '../infer/element-selectors';
import { kindOfName, namesOf } from '../infer/markup-names';
import { lengthFloor, shortened, steadyPart } from '../infer/steady';
import { allTraces, rangesOf } from '../pages';
import { type Mutation, type Original, quietSelectorsOf, requiring } from './mutations';

const LANDMARK = /^(?:main|footer|h1|table|article|nav|header)$/;
/** The most rules to propose of each kind, because each rule costs a check of every fixture. */
const MAX_RULES = 3;

/** Yields the remedies to try for a mutation. `passing` are the pages of all passing fixtures. */
export function* remediesFor(
  mutation: Mutation,
  original: Original,
  damaged: Analysis,
  passing: readonly PageText[],
): Generator<Remedy> {
  yield* mutation.remedies ?? [];
  if (mutation.changesText) return;
  const { page, config, analysis, transient } = original;
  const now = damaged.page!;
  // The content of records and values changes, so no rule may rely on it.
  const values = new Set(
    allTraces(analysis.trace).flatMap((trace) => (trace.kind === 'value' ? trace.items.map(({ text }) => text) : [])),
  );
  const fieldRanges = [
    ...allFields(config.fields).flatMap(({ kind, rule }) => (kind === 'group' ? [] : rangesOf(analysis, rule))),
    ...page.headings().flatMap(({ element, text }) => (values.has(text) ? rangeOf(element) : [])),
  ];
  const content = [...fieldRanges, ...transient.parts.map(rangeOf)];
  for (const { rule, path, isOptional, fallback } of allFields(config.fields)) {
    if (isOptional && rangesOf(damaged, rule).length === 0 && rangesOf(analysis, rule).length > 0) {
      const key = fallback === undefined ? 'optional' : 'default';
      yield { title: `Make ${rule} required`, changes: [removing([...path, key])] };
    }
  }
  const sorts = {
    headings: () => lostHeadings(page, now, content, passing),
    lines: () =>
      lostLines(page, now, content, passing, mutation.kind === 'cut-off' || mutation.kind === 'unclosed-skip'),
    elements: () => lostElements(original, now, fieldRanges, mutation.kind === 'rename-classes'),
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

function firstFew<T>(items: readonly T[], isWanted: (item: T) => boolean): T[] {
  const found: T[] = [];
  // Limit the number of tests, because each test may search a whole page.
  for (const item of [...new Set(items)].slice(0, 100)) {
    if (isWanted(item)) found.push(item);
    if (found.length === MAX_RULES) break;
  }
  return found;
}

function lostHeadings(page: PageText, now: PageText, content: Range[], passing: readonly PageText[]): Requirement[] {
  const inContent = overlapping(page.headings(), ({ element }) => rangeOf(element), content);
  const phrases = page
    .headings()
    .filter((heading) => !inContent.has(heading))
    .toSorted((a, b) => Number(b.element.name === 'h1') - Number(a.element.name === 'h1'))
    .flatMap(({ text }) => steadyPart(shortened(text)) ?? []);
  const distinguishes = (phrase: string): boolean =>
    !findHeading(now, phrase) && passing.every((other) => findHeading(other, phrase));
  return firstFew(phrases, distinguishes).map((heading) => ({ heading }));
}

/** Returns the lines that the damaged page lacks, except lines inside a record or value. */
function missingLines(page: PageText, now: PageText, content: Range[]): string[] {
  const normalized = page.normalized();
  const left = new Set(now.normalized().text.split('\n'));
  const textOf = ({ start, end }: Range): string => normalized.text.slice(start, end);
  const spans = lineSpans(normalized.text).filter((span) => !left.has(textOf(span)));
  const ranges = sourceRanges(normalized.mapped(), page.document.source, spans);
  const inContent = overlapping([...spans.keys()], (index) => ranges[index]!, content);
  return spans.filter((_, index) => !inContent.has(index)).map(textOf);
}

function lostLines(
  page: PageText,
  now: PageText,
  content: Range[],
  passing: readonly PageText[],
  isLastBest: boolean,
): Requirement[] {
  const phrases = missingLines(page, now, content).flatMap(
    (line) => steadyPart(shortened(line.replaceAll('\t', ' '))) ?? [],
  );
  const distinguishes = (phrase: string): boolean =>
    !findPhrase(now, phrase) && passing.every((other) => findPhrase(other, phrase));
  return firstFew(isLastBest ? phrases.toReversed() : phrases, distinguishes).map((text) => ({ text }));
}

/**
 * Requires a whole line. A `text` rule would still pass if the line's words also occur elsewhere, as a site's name
 * does.
 */
function lostWholeLines(page: PageText, now: PageText, content: Range[], passing: readonly PageText[]): Requirement[] {
  const steady = missingLines(page, now, content).filter((line) => steadyPart(shortened(line)) === line);
  const isOnAll = (line: string): boolean => passing.every(({ text }) => `\n${text}\n`.includes(`\n${line}\n`));
  return firstFew(steady, isOnAll).map((line) => ({ pattern: `^${escapePattern(line)}$` }));
}

/** Proposes rules that forbid text which a `skip` or `except` used to exclude. */
function gainedLines(page: PageText, now: PageText, passing: readonly PageText[]): Requirement[] {
  const known = new Set(page.text.split('\n'));
  const phrases = now.text.split('\n').flatMap((line) => (known.has(line) ? [] : (steadyPart(shortened(line)) ?? [])));
  return firstFew(phrases, (phrase) => passing.every(({ text }) => !text.includes(phrase))).map((phrase) => ({
    pattern: escapePattern(phrase),
    min: 0,
    max: 0,
  }));
}

function simpleSelectorsOf(element: Element): string[] {
  const names = namesOf(element).filter(
    (name) => /^.[a-z][\w-]*$/i.test(name) && kindOfName(name.slice(1)) === 'meaningful',
  );
  return LANDMARK.test(element.name) ? [element.name, ...names] : names;
}

function lostElements(
  { page, config, transient: { hasSteadyText } }: Original,
  now: PageText,
  content: Range[],
  isRenaming: boolean,
): Requirement[] {
  const left = new Set(now.document.elements.flatMap(simpleSelectorsOf));
  const { elements } = page.document;
  const inContent = overlapping(elements, rangeOf, content);
  const lasting = elements.filter(
    (element) =>
      hasSteadyText(element) && (!inContent.has(element) || rangeOf(element).start < inContent.get(element)!.start),
  );
  const written = quietSelectorsOf(config);
  const rankOf = (selector: string): number => (LANDMARK.test(selector) ? 0 : /footer/i.test(selector) ? 1 : 2);
  const lost = isRenaming
    ? written.filter(
        (selector) =>
          selectAll(now.document, selector, 'require').length === 0 &&
          selectAll(page.document, selector, 'require').some(hasSteadyText),
      )
    : lasting
        .toReversed()
        .flatMap(simpleSelectorsOf)
        .filter((selector) => !left.has(selector))
        .toSorted((a, b) => rankOf(a) - rankOf(b));
  const selectors = take(new Set(lost), MAX_RULES);
  // A valid empty page lacks the elements around the records, so also propose variants that pass without records.
  const [records] = listsAmong(allFields(config.fields)).flatMap(({ source }) =>
    readsJson(source) ? [] : source.selector.value,
  );
  const unlessEmpty = records ? selectors.map((selector) => `${selector}, html:not(:has(${records}))`) : [];
  return [...selectors, ...unlessEmpty].map((select) => ({ select }));
}

/** Proposes rules that forbid the elements that a skipped element contains only when its end tag is missing. */
function swallowedElements({ page, config }: Original, now: PageText): Requirement[] {
  const before = new Map(page.rendering.skipped.map(({ element }) => [element.start, element]));
  const grown = now.rendering.skipped.find(
    ({ element }) => element.endTagStart !== before.get(element.start)?.endTagStart,
  );
  const skip = entriesOf(config.text.skip, 'text.skip').find(({ rule }) => rule === grown?.rule)?.value;
  if (!grown || !skip) return [];
  const inside = (element: Element): string[] =>
    descendantsOf(element).flatMap((inner) => [...simpleSelectorsOf(inner), inner.name]);
  const own = new Set(inside(before.get(grown.element.start) ?? grown.element));
  const outer = asOneSelector(skip);
  return firstFew(inside(grown.element), (selector) => !own.has(selector)).map((inner) => ({
    select: `${outer} ${inner}`,
    min: 0,
    max: 0,
  }));
}

/** Maps each item that overlaps one of the ranges to that range. The items must be in document order. */
function overlapping<T>(items: readonly T[], rangeOfItem: (item: T) => Range, ranges: readonly Range[]): Map<T, Range> {
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  const found = new Map<T, Range>();
  let index = 0;
  for (const item of items) {
    const { start, end } = rangeOfItem(item);
    while (sorted[index] && sorted[index]!.end <= start) index++;
    if (sorted[index] && sorted[index]!.start < end) found.set(item, sorted[index]!);
  }
  return found;
}
