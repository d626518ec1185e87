// Explains why a required heading or text was not found: it is excluded from the extracted text, or worded differently.
import { ancestorsOf, type Element, rangeOf, rawTextOf } from '../parse/tree';
import { lineAndColumnAt, type Range } from '../range';
import type { PageText } from '../text/page-text';
import { DEFAULT_SKIP } from '../text/rules';
import { eachLineSpan } from '../text/source-map';
import { normalizeLine } from '../whitespace';
import { nearest, quote, similarity } from '../wording';
import { findHeading, findPhrase, phrasePattern } from '../text/search';

export interface NearMiss {
  /** A sentence to add to the message. */
  hint: string;
  range: Range;
}

/** Keeps the search for similar wording quick on a huge page. */
const MAX_CANDIDATES = 20_000;

export function headingNearMiss(page: PageText, phrase: string): NearMiss | undefined {
  const unfilteredMatch = findHeading(page.wholePage(), phrase);
  const closest =
    nearest(phrase, page.headings(), ({ text }) => text) ??
    page.headings().find(({ text }) => isPrefixOrSuffix(phrase, text));
  if (unfilteredMatch && !(closest && isBetterHint(phrase, closest.text, page.wholePage().lineOf(unfilteredMatch))))
    return excludedHint(page, rangeOf(unfilteredMatch));
  if (closest) return closestTextHint(page, closest.text, rangeOf(closest.element));
  const span = findPhrase(page, phrase);
  if (!span) return defaultSkipHint(page, phrase) ?? firstHeadingHint(page);
  const range = page.normalized().sourceRange(span);
  return { hint: `The text is on ${lineLabelOf(page, range)}, but not in an h1-h6.`, range };
}

export function textNearMiss(page: PageText, phrase: string): NearMiss | undefined {
  const unfilteredMatch = findPhrase(page.wholePage(), phrase);
  const normalized = page.normalized();
  const textOf = ({ start, end }: Range): string => normalized.text.slice(start, end);
  const closest = nearest(phrase, candidateWordRuns(normalized.text, normalizeLine(phrase)), textOf);
  const isReworded = (span: Range): boolean =>
    closest !== undefined &&
    isBetterHint(phrase, lineAround(normalized.text, closest), lineAround(page.wholePage().text, span));
  if (unfilteredMatch && !isReworded(unfilteredMatch))
    return excludedHint(page, page.wholePage().sourceRange(unfilteredMatch));
  return (
    defaultSkipHint(page, phrase) ??
    (closest && closestTextHint(page, textOf(closest), normalized.sourceRange(closest)))
  );
}

/**
 * True if the kept line is the better hint. A kept line that nearly equals the phrase beats a skipped line that merely
 * mentions the phrase.
 */
function isBetterHint(phrase: string, kept: string, skipped: string): boolean {
  const likeness = similarity(phrase, skipped);
  return likeness < 1 && (isPrefixOrSuffix(phrase, kept) || similarity(phrase, kept) > likeness);
}

function isPrefixOrSuffix(phrase: string, text: string): boolean {
  const [whole, part] = [phrase.toLowerCase(), text.toLowerCase()];
  return part.length > 2 && (whole.startsWith(part) || whole.endsWith(part));
}

function lineAround(text: string, { start, end }: Range): string {
  const next = text.indexOf('\n', end);
  return text.slice(text.lastIndexOf('\n', start) + 1, next < 0 ? undefined : next);
}

function closestTextHint(page: PageText, text: string, range: Range): NearMiss {
  return { hint: `Closest: ${quote(text)} (${lineLabelOf(page, range)}).`, range };
}

function firstHeadingHint(page: PageText): NearMiss | undefined {
  const first = page.headings().find(({ text }) => text);
  if (!first) return undefined;
  const range = rangeOf(first.element);
  return { hint: `No heading is close; the first is ${quote(first.text)} (${lineLabelOf(page, range)}).`, range };
}

function excludedHint(page: PageText, range: Range): NearMiss {
  const overlaps = (element: Element): boolean =>
    rangeOf(element).start < range.end && range.start < rangeOf(element).end;
  const rule = page.rendering.skipped.find(({ element }) => overlaps(element))?.rule;
  const where = rule ? `in a region skipped by ${rule}` : 'outside text.root';
  return { hint: `It is on ${lineLabelOf(page, range)}, ${where}.`, range };
}

function defaultSkipHint(page: PageText, phrase: string): NearMiss | undefined {
  const pattern = phrasePattern(phrase);
  const container = page
    .wholePage()
    .rendering.skipped.find(
      ({ element, rule }) => rule === DEFAULT_SKIP && pattern.test(normalizeLine(rawTextOf(element))),
    )?.element;
  if (!container) return undefined;
  const range = rangeOf(container);
  const isInHead = ancestorsOf(container).some(({ name }) => name === 'head');
  const remedy = isInHead || container.name === 'script' ? '' : ` To keep it, add ${container.name} to text.keep.`;
  return {
    hint: `It is in the <${container.name}> on ${lineLabelOf(page, range)}, which is skipped by default.${remedy}`,
    range,
  };
}

/**
 * Returns runs of about as many words as the phrase has. Only lines that contain the start or end of one of the
 * phrase's words are searched.
 */
function candidateWordRuns(text: string, phrase: string): Range[] {
  const wanted = phrase.toLowerCase().split(' ');
  const stems = wanted.flatMap((word) => [word.slice(0, 4), word.slice(-4)]).filter((stem) => stem.length > 2);
  const windows: Range[] = [];
  for (const { start, end } of eachLineSpan(text)) {
    const line = text.slice(start, end);
    const lowered = line.toLowerCase();
    if (stems.length > 0 && !stems.some((stem) => lowered.includes(stem))) continue;
    const words: Range[] = [];
    for (const { 0: word, index } of line.matchAll(/\S+/g)) {
      words.push({ start: start + index, end: start + index + word.length });
      for (const size of [wanted.length, wanted.length - 1, wanted.length + 1]) {
        const first = words[words.length - size];
        if (first && windows.push({ start: first.start, end: words.at(-1)!.end }) >= MAX_CANDIDATES) return windows;
      }
    }
  }
  return windows;
}

function lineLabelOf(page: PageText, range: Range): string {
  return `line ${lineAndColumnAt(page.document.source, range.start).line}`;
}
