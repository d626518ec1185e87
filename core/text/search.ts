// Searches a page for the phrases, patterns and elements in `require`, `reject` and `empty` rules.
import type { Marker } from '../contract/rule-schema';
import { type Element, rangeOf } from '../parse/tree';
import { escapePattern, PATTERN_FLAGS } from '../pattern';
import type { Range } from '../range';
import { selectAll } from '../select/select';
import type { PageText } from './page-text';
import { normalizeLine } from '../whitespace';
import { withinTimeLimit } from '../time-limit';
import { quote } from '../wording';

/** Matches a phrase whatever its case and spacing. */
export function phrasePattern(phrase: string): RegExp {
  return new RegExp(escapePattern(normalizeLine(phrase)).replaceAll(' ', '\\s+'), 'iu');
}

/** Like `phrasePattern`, but never matches part of a number: "0 jobs" does not match "10 jobs". */
export function wholePhrasePattern(phrase: string): RegExp {
  const line = normalizeLine(phrase);
  const before = /^\d/.test(line) ? '(?<!\\d[.,]?)' : '';
  const after = /\d$/.test(line) ? '(?![.,]?\\d)' : '';
  return new RegExp(before + phrasePattern(phrase).source + after, 'iu');
}

export function findHeading(page: PageText, phrase: string, patternOf = phrasePattern): Element | undefined {
  const pattern = patternOf(phrase);
  return page.headings().find(({ text }) => pattern.test(text))?.element;
}

/** Returns the span of the first match in `page.normalized().text`. */
export function findPhrase(page: PageText, phrase: string, patternOf = phrasePattern): Range | undefined {
  const match = patternOf(phrase).exec(page.normalized().text);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

/** The spans of the first `limit` matches. */
export function findPattern(text: string, pattern: string, rule: string, limit: number): Range[] {
  return withinTimeLimit({ rule, kind: 'pattern' }, () => {
    const spans: Range[] = [];
    if (limit === 0) return spans;
    for (const { 0: match, index } of text.matchAll(new RegExp(pattern, `g${PATTERN_FLAGS}`))) {
      if (spans.push({ start: index, end: index + match.length }) >= limit) break;
    }
    return spans;
  });
}

/** Returns the source range of a marker's first match and a description for messages, or undefined without a match. */
export function findMarker(
  page: PageText,
  marker: Marker,
  rule: string,
  patternOf = phrasePattern,
): { range: Range; what: string } | undefined {
  const describeMatch = (range: Range | undefined, kind: string, value: string): ReturnType<typeof findMarker> =>
    range && { range, what: `${kind} ${quote(value)}` };
  if (marker.heading !== undefined) {
    const heading = findHeading(page, marker.heading, patternOf);
    return describeMatch(heading && rangeOf(heading), 'the heading', marker.heading);
  }
  if (marker.text !== undefined) {
    const span = findPhrase(page, marker.text, patternOf);
    return describeMatch(span && page.normalized().sourceRange(span), 'the text', marker.text);
  }
  if (marker.pattern !== undefined) {
    const [span] = findPattern(page.text, marker.pattern, rule, 1);
    return describeMatch(span && page.sourceRange(span), 'a match for', marker.pattern);
  }
  if (marker.select !== undefined) {
    const [element] = selectAll(page.document, marker.select, rule);
    return describeMatch(element && rangeOf(element), 'an element matching', marker.select);
  }
  const title = page.title();
  return describeMatch(
    title && patternOf(marker.title!).test(title.text) ? rangeOf(title.element) : undefined,
    'the title',
    marker.title!,
  );
}
