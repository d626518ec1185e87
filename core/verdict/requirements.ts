// Checks a page against the rules in `require`.
import type { Requirement } from '../contract/rule-schema';
import { startTagOf } from '../parse/tree';
import type { Range } from '../range';
import { type DetailedFinding, type Finding, finding, type FindingLocation } from '../findings/findings';
import type { MatchCount } from '../findings/page';
import { noMatchHintFor } from '../select/no-match-hint';
import { selectAll } from '../select/select';
import { anchorOf, type PageText } from '../text/page-text';
import { eachLineSpan } from '../text/source-map';
import { headingNearMiss, textNearMiss } from './near-miss';
import { findHeading, findPattern, findPhrase } from '../text/search';

/** Returns the location for a finding about the current rule. The range defaults to `anchorOf(page)`. */
type PlaceAt = (range?: Range) => FindingLocation;

/** Checks one `require` rule, and returns a finding if the page does not meet it. */
export function checkRequirement(page: PageText, requirement: Requirement, rule: string): Finding | undefined {
  const { heading, text, pattern, select, minLength, maxLineLength, min = 1, max = Infinity } = requirement;
  const at: PlaceAt = (range = anchorOf(page)) => ({ rule, range, custom: requirement.message });
  if (heading !== undefined) {
    if (findHeading(page, heading)) return undefined;
    const near = headingNearMiss(page, heading);
    return finding('missing-heading', { phrase: heading, hint: near?.hint }, at(near?.range));
  }
  if (text !== undefined) {
    if (findPhrase(page, text)) return undefined;
    const near = textNearMiss(page, text);
    return finding('missing-text', { phrase: text, hint: near?.hint }, at(near?.range));
  }
  if (pattern !== undefined) {
    const spans = findPattern(page.text, pattern, rule, max === Infinity ? min : Infinity);
    if (spans.length >= min && spans.length <= max) return undefined;
    const highlighted = spans[max] ?? spans.at(-1);
    const count = { kind: 'pattern', written: pattern, found: spans.length } as const;
    return wrongCountFinding(count, min, max, at(highlighted && page.sourceRange(highlighted)));
  }
  if (select !== undefined) {
    const matches = selectAll(page.document, select, rule);
    if (matches.length >= min && matches.length <= max) return undefined;
    const lost = matches.length === 0 ? noMatchHintFor(page.document, select, rule) : undefined;
    const highlighted = matches[max] ?? matches.at(-1) ?? lost?.element;
    const count = { kind: 'select', written: select, found: matches.length, hint: lost?.message } as const;
    return wrongCountFinding(
      count,
      min,
      max,
      at(highlighted?.isImplied === false ? startTagOf(highlighted) : undefined),
    );
  }
  if (minLength !== undefined) {
    const length = characterCount(page.text);
    return length >= minLength ? undefined : finding('text-too-short', { limit: minLength, length }, at());
  }
  return longLineFinding(page, maxLineLength!, at);
}

export function missingRootFinding(page: PageText): DetailedFinding {
  const selector = page.config.root!;
  const { message: hint, element } = noMatchHintFor(page.document, selector, 'text.root');
  const range = element && !element.isImplied ? startTagOf(element) : anchorOf(page);
  return finding('missing-root', { selector, hint }, { rule: 'text.root', range });
}

function wrongCountFinding(
  count: Omit<MatchCount, 'limit'>,
  min: number,
  max: number,
  place: FindingLocation,
): Finding {
  if (count.found > max) return finding('too-many-matches', { ...count, limit: max }, place);
  const missing = count.kind === 'pattern' ? 'missing-pattern' : 'missing-element';
  return finding(count.found > 0 ? 'too-few-matches' : missing, { ...count, limit: min }, place);
}

function longLineFinding(page: PageText, limit: number, at: PlaceAt): Finding | undefined {
  const lengthOf = ({ start, end }: Range): number => characterCount(page.text.slice(start, end));
  let first: Range | undefined;
  let others = 0;
  for (const span of eachLineSpan(page.text)) {
    if (span.end - span.start <= limit || lengthOf(span) <= limit) continue;
    if (first) others++;
    else first = span;
  }
  return first && finding('line-too-long', { limit, length: lengthOf(first), others }, at(page.sourceRange(first)));
}

/** Counts code points, so that an emoji counts as one character and not two. */
function characterCount(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}
