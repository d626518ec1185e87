// What a damaged page lacks or has gained, as rules.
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
import { kindOfName, namesOf } from '../infer/names';
import { shortened, steadyPart } from '../infer/phrases';
import type { Original } from './mutant';
import { overlapping, quietSelectorsOf } from './selectors';

const LANDMARK = /^(?:main|footer|h1|table|article|nav|header)$/;
/** Of each sort, as each costs a check of every fixture. */
const MAX_CANDIDATES = 3;

function firstFew<T>(items: readonly T[], isWanted: (item: T) => boolean): T[] {
  const found: T[] = [];
  // Each look may search a whole page.
  for (const item of [...new Set(items)].slice(0, 100))
    if (isWanted(item) && found.push(item) === MAX_CANDIDATES) break;
  return found;
}

export function lostHeadings(
  page: PageText,
  now: PageText,
  content: Range[],
  passing: readonly PageText[],
): Requirement[] {
  const inContent = overlapping(page.headings(), ({ element }) => rangeOf(element), content);
  const phrases = page
    .headings()
    .filter((heading) => !inContent.has(heading))
    .toSorted((a, b) => Number(b.element.name === 'h1') - Number(a.element.name === 'h1'))
    .flatMap(({ text }) => steadyPart(shortened(text)) ?? []);
  const tells = (phrase: string): boolean =>
    !findHeading(now, phrase) && passing.every((other) => findHeading(other, phrase));
  return firstFew(phrases, tells).map((heading) => ({ heading }));
}

/** The lines that are gone, but for those in a record or value. */
function missingLines(page: PageText, now: PageText, content: Range[]): string[] {
  const normalized = page.normalized();
  const left = new Set(now.normalized().text.split('\n'));
  const textOf = ({ start, end }: Range): string => normalized.text.slice(start, end);
  const spans = lineSpans(normalized.text).filter((span) => !left.has(textOf(span)));
  const ranges = sourceRanges(normalized.mapped(), page.document.source, spans);
  const inContent = overlapping([...spans.keys()], (index) => ranges[index]!, content);
  return spans.filter((_, index) => !inContent.has(index)).map(textOf);
}

export function lostLines(
  page: PageText,
  now: PageText,
  content: Range[],
  passing: readonly PageText[],
  isLastBest: boolean,
): Requirement[] {
  const phrases = missingLines(page, now, content).flatMap(
    (line) => steadyPart(shortened(line.replaceAll('\t', ' '))) ?? [],
  );
  const tells = (phrase: string): boolean =>
    !findPhrase(now, phrase) && passing.every((other) => findPhrase(other, phrase));
  return firstFew(isLastBest ? phrases.toReversed() : phrases, tells).map((text) => ({ text }));
}

/** A phrase cannot miss a line whose words also stand elsewhere, as a site's name does. */
export function lostWholeLines(
  page: PageText,
  now: PageText,
  content: Range[],
  passing: readonly PageText[],
): Requirement[] {
  const steady = missingLines(page, now, content).filter((line) => steadyPart(shortened(line)) === line);
  const isOnAll = (line: string): boolean => passing.every(({ text }) => `\n${text}\n`.includes(`\n${line}\n`));
  return firstFew(steady, isOnAll).map((line) => ({ pattern: `^${escapePattern(line)}$` }));
}

/** Text that a skip or `except` kept out. */
export function gainedLines(page: PageText, now: PageText, passing: readonly PageText[]): Requirement[] {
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

export function lostElements(
  { page, config }: Original,
  now: PageText,
  content: Range[],
  isRenaming: boolean,
): Requirement[] {
  const left = new Set(now.document.elements.flatMap(simpleSelectorsOf));
  const { elements } = page.document;
  const inContent = overlapping(elements, rangeOf, content);
  const lasting = elements.filter(
    (element) => !inContent.has(element) || rangeOf(element).start < inContent.get(element)!.start,
  );
  const written = quietSelectorsOf(config);
  const rankOf = (selector: string): number => (LANDMARK.test(selector) ? 0 : /footer/i.test(selector) ? 1 : 2);
  const lost = isRenaming
    ? written.filter(
        (selector) =>
          selectAll(now.document, selector, 'require').length === 0 &&
          selectAll(page.document, selector, 'require').length > 0,
      )
    : lasting
        .toReversed()
        .flatMap(simpleSelectorsOf)
        .filter((selector) => !left.has(selector))
        .toSorted((a, b) => rankOf(a) - rankOf(b));
  const selectors = firstFew(lost, () => true);
  // A page that is confirmed empty has nothing of what goes with the records.
  const [records] = listsAmong(allFields(config.fields)).flatMap(({ source }) =>
    readsJson(source) ? [] : source.selector.value,
  );
  const unlessEmpty = records ? selectors.map((selector) => `${selector}, html:not(:has(${records}))`) : [];
  return [...selectors, ...unlessEmpty].map((select) => ({ select }));
}

/** What an unclosed element now holds, and never did. */
export function swallowedElements({ page, config }: Original, now: PageText): Requirement[] {
  const before = new Map(page.rendering.skipped.map(({ element }) => [element.start, element]));
  const grown = now.rendering.skipped.find(
    ({ element }) => element.endTagStart !== before.get(element.start)?.endTagStart,
  );
  const skip = entriesOf(config.text.skip, 'text.skip').find(({ rule }) => rule === grown?.rule)?.value;
  if (!grown || !skip) return [];
  const inside = (element: Element): string[] =>
    descendantsOf(element).flatMap((inner) => [...simpleSelectorsOf(inner), inner.name]);
  const own = new Set(inside(before.get(grown.element.start) ?? grown.element));
  const outer = skip.includes(',') ? `:is(${skip})` : skip;
  return firstFew(inside(grown.element), (selector) => !own.has(selector)).map((inner) => ({
    select: `${outer} ${inner}`,
    min: 0,
    max: 0,
  }));
}
