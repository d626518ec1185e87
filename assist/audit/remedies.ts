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
import { type Remedy, removeAt } from '../edits/trial';
import { asOneSelector } from '../infer/element-selectors';
import { kindOfName, namesOf } from '../infer/markup-names';
import { suggestedMinLength, truncatePhrase, longestPhraseWithoutDigits } from '../infer/steady';
import { allTraces, rangesOf } from '../pages';
import { type Mutation, type OriginalFixture, optionalSelectorsOf, requirementRemedy } from './mutations';

const LANDMARK = /^(?:main|footer|h1|table|article|nav|header)$/;
/** The most rules to propose of each kind, because each rule costs a check of every fixture. */
const MAX_RULES = 3;

/** Yields the remedies to try for a mutation. `passing` are the pages of all passing fixtures. */
export function* remediesFor(
  mutation: Mutation,
  original: OriginalFixture,
  damaged: Analysis,
  passing: readonly PageText[],
): Generator<Remedy> {
  yield* mutation.remedies ?? [];
  if (mutation.changesText) return;
  const { page, config, analysis, transient } = original;
  const damagedPage = damaged.page!;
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
      yield { title: `Make ${rule} required`, changes: [removeAt([...path, key])] };
    }
  }
  const rulesByKind = {
    headings: () => lostHeadings(page, damagedPage, content, passing),
    lines: () =>
      lostLines(page, damagedPage, content, passing, mutation.kind === 'cut-off' || mutation.kind === 'unclosed-skip'),
    elements: () => lostElements(original, damagedPage, fieldRanges, mutation.kind === 'rename-classes'),
    gains: () => gainedLines(page, damagedPage, passing),
    nesting: () => swallowedElements(original, damagedPage),
    length: () => [{ minLength: Math.min(...passing.map(({ text }) => suggestedMinLength(text))) }],
    wholeLines: () => lostWholeLines(page, damagedPage, content, passing),
  };
  const preferredKinds: Partial<Record<Mutation['kind'], (keyof typeof rulesByKind)[]>> = {
    'cut-off': ['elements', 'lines'],
    'rename-classes': ['gains', 'elements'],
    'unclosed-skip': ['nesting', 'elements'],
  };
  const defaultKinds = ['headings', 'elements', 'lines', 'length', 'wholeLines'] as const;
  for (const ruleKind of new Set([...(preferredKinds[mutation.kind] ?? []), ...defaultKinds])) {
    yield* rulesByKind[ruleKind]().map(requirementRemedy);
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

function lostHeadings(
  page: PageText,
  damagedPage: PageText,
  content: Range[],
  passing: readonly PageText[],
): Requirement[] {
  const inContent = overlappedRanges(page.headings(), ({ element }) => rangeOf(element), content);
  const phrases = page
    .headings()
    .filter((heading) => !inContent.has(heading))
    .toSorted((a, b) => Number(b.element.name === 'h1') - Number(a.element.name === 'h1'))
    .flatMap(({ text }) => longestPhraseWithoutDigits(truncatePhrase(text)) ?? []);
  const distinguishes = (phrase: string): boolean =>
    !findHeading(damagedPage, phrase) && passing.every((other) => findHeading(other, phrase));
  return firstFew(phrases, distinguishes).map((heading) => ({ heading }));
}

/** Returns the lines that the damaged page lacks, except lines inside a record or value. */
function missingLines(page: PageText, damagedPage: PageText, content: Range[]): string[] {
  const normalized = page.normalized();
  const remaining = new Set(damagedPage.normalized().text.split('\n'));
  const textOf = ({ start, end }: Range): string => normalized.text.slice(start, end);
  const spans = lineSpans(normalized.text).filter((span) => !remaining.has(textOf(span)));
  const ranges = sourceRanges(normalized.mappedRendering(), page.document.source, spans);
  const inContent = overlappedRanges([...spans.keys()], (index) => ranges[index]!, content);
  return spans.filter((_, index) => !inContent.has(index)).map(textOf);
}

function lostLines(
  page: PageText,
  damagedPage: PageText,
  content: Range[],
  passing: readonly PageText[],
  prefersLast: boolean,
): Requirement[] {
  const phrases = missingLines(page, damagedPage, content).flatMap(
    (line) => longestPhraseWithoutDigits(truncatePhrase(line.replaceAll('\t', ' '))) ?? [],
  );
  const distinguishes = (phrase: string): boolean =>
    !findPhrase(damagedPage, phrase) && passing.every((other) => findPhrase(other, phrase));
  return firstFew(prefersLast ? phrases.toReversed() : phrases, distinguishes).map((text) => ({ text }));
}

/**
 * Requires a whole line. A `text` rule would still pass if the line's words also occur elsewhere, as a site's name
 * does.
 */
function lostWholeLines(
  page: PageText,
  damagedPage: PageText,
  content: Range[],
  passing: readonly PageText[],
): Requirement[] {
  const stableLines = missingLines(page, damagedPage, content).filter(
    (line) => longestPhraseWithoutDigits(truncatePhrase(line)) === line,
  );
  const isOnAll = (line: string): boolean => passing.every(({ text }) => `\n${text}\n`.includes(`\n${line}\n`));
  return firstFew(stableLines, isOnAll).map((line) => ({ pattern: `^${escapePattern(line)}$` }));
}

/** Proposes rules that forbid text which a `skip` or `except` used to exclude. */
function gainedLines(page: PageText, damagedPage: PageText, passing: readonly PageText[]): Requirement[] {
  const known = new Set(page.text.split('\n'));
  const phrases = damagedPage.text
    .split('\n')
    .flatMap((line) => (known.has(line) ? [] : (longestPhraseWithoutDigits(truncatePhrase(line)) ?? [])));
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
  { page, config, transient: { hasStableText: hasSteadyText } }: OriginalFixture,
  damagedPage: PageText,
  content: Range[],
  isClassRename: boolean,
): Requirement[] {
  const remaining = new Set(damagedPage.document.elements.flatMap(simpleSelectorsOf));
  const { elements } = page.document;
  const inContent = overlappedRanges(elements, rangeOf, content);
  const stableElements = elements.filter(
    (element) =>
      hasSteadyText(element) && (!inContent.has(element) || rangeOf(element).start < inContent.get(element)!.start),
  );
  const contractSelectors = optionalSelectorsOf(config);
  const rankOf = (selector: string): number => (LANDMARK.test(selector) ? 0 : /footer/i.test(selector) ? 1 : 2);
  const lost = isClassRename
    ? contractSelectors.filter(
        (selector) =>
          selectAll(damagedPage.document, selector, 'require').length === 0 &&
          selectAll(page.document, selector, 'require').some(hasSteadyText),
      )
    : stableElements
        .toReversed()
        .flatMap(simpleSelectorsOf)
        .filter((selector) => !remaining.has(selector))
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
function swallowedElements({ page, config }: OriginalFixture, damagedPage: PageText): Requirement[] {
  const before = new Map(page.rendering.skipped.map(({ element }) => [element.start, element]));
  const grown = damagedPage.rendering.skipped.find(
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
function overlappedRanges<T>(
  items: readonly T[],
  rangeOfItem: (item: T) => Range,
  ranges: readonly Range[],
): Map<T, Range> {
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
