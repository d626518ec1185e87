import type { Requirement } from '../contract/rule-schema';
import { startTagOf } from '../parse/tree';
import type { Range } from '../range';
import type { Finding } from '../result';
import { lostStep } from '../select/lost-step';
import { selectAll } from '../select/select';
import type { PageText } from '../text/page-text';
import { eachLineSpan } from '../text/source-map';
import { plural, quote } from '../wording';
import { nearHeading, type NearMiss, nearText } from './near-miss';
import { findHeading, findPattern, findPhrase } from '../text/search';
import { anchorOf, violation } from '../text/violation';

interface Unmet {
  code: string;
  message: string;
  range?: Range;
}

/** The finding for a `require` rule that does not hold. */
export function checkRequirement(page: PageText, requirement: Requirement, rule: string): Finding | undefined {
  const failure = failureOf(page, requirement, rule);
  return (
    failure && violation(failure.code, failure.message, rule, failure.range ?? anchorOf(page), requirement.message)
  );
}

export function missingRoot(page: PageText): Finding {
  const selector = page.config.root!;
  const { message, element } = lostStep(page.document, selector, 'text.root');
  const range = element && !element.isImplied ? startTagOf(element) : anchorOf(page);
  return violation('missing-root', `The root ${quote(selector)} matches nothing.${message}`, 'text.root', range);
}

function failureOf(page: PageText, requirement: Requirement, rule: string): Unmet | undefined {
  const { heading, text, pattern, select, minLength, maxLineLength, min = 1, max = Infinity } = requirement;
  if (heading !== undefined) {
    if (findHeading(page, heading)) return undefined;
    return notFound('missing-heading', `Heading ${quote(heading)}`, nearHeading(page, heading));
  }
  if (text !== undefined) {
    return findPhrase(page, text) ? undefined : notFound('missing-text', `Text ${quote(text)}`, nearText(page, text));
  }
  if (pattern !== undefined) return patternFailure(page, pattern, min, max, rule);
  if (select !== undefined) return selectFailure(page, select, min, max, rule);
  if (minLength !== undefined) {
    const length = characterCount(page.text);
    if (length >= minLength) return undefined;
    return {
      code: 'text-too-short',
      message: `Expected at least ${minLength} characters of text, but found ${length}.`,
    };
  }
  return longLine(page, maxLineLength!);
}

function notFound(code: string, subject: string, near: NearMiss | undefined): Unmet {
  return { code, message: `${subject} not found.${near ? ` ${near.hint}` : ''}`, range: near?.range };
}

function patternFailure(page: PageText, pattern: string, min: number, max: number, rule: string): Unmet | undefined {
  const spans = findPattern(page.text, pattern, rule, max === Infinity ? min : Infinity);
  if (spans.length >= min && spans.length <= max) return undefined;
  const shown = spans[max] ?? spans.at(-1);
  const failure = countFailure(`/${pattern}/`, spans.length, min, max, 'missing-pattern');
  return { ...failure, range: shown && page.sourceRange(shown) };
}

function selectFailure(page: PageText, selector: string, min: number, max: number, rule: string): Unmet | undefined {
  const matches = selectAll(page.document, selector, rule);
  if (matches.length >= min && matches.length <= max) return undefined;
  const { code, message } = countFailure(quote(selector), matches.length, min, max, 'missing-element');
  const lost = matches.length === 0 ? lostStep(page.document, selector, rule) : undefined;
  const shown = matches[max] ?? matches.at(-1) ?? lost?.element;
  return {
    code,
    message: message + (lost?.message ?? ''),
    range: shown?.isImplied === false ? startTagOf(shown) : undefined,
  };
}

function countFailure(subject: string, found: number, min: number, max: number, missingCode: string): Unmet {
  const bound =
    found > max ? `at most ${plural(max, 'match', 'matches')}` : `at least ${plural(min, 'match', 'matches')}`;
  return {
    code: found > max ? 'too-many-matches' : found === 0 ? missingCode : 'too-few-matches',
    message: `Expected ${bound} for ${subject}, but found ${found || 'none'}.`,
  };
}

function longLine(page: PageText, limit: number): Unmet | undefined {
  const lengthOf = ({ start, end }: Range): number => characterCount(page.text.slice(start, end));
  let first: Range | undefined;
  let others = 0;
  for (const span of eachLineSpan(page.text)) {
    if (span.end - span.start <= limit || lengthOf(span) <= limit) continue;
    if (first) others++;
    else first = span;
  }
  if (!first) return undefined;
  const more = others > 0 ? ` ${plural(others, 'more line is', 'more lines are')} too long.` : '';
  const message = `Expected lines of at most ${limit} characters, but found one of ${lengthOf(first)}.${more}`;
  return { code: 'line-too-long', message, range: page.sourceRange(first) };
}

/** An emoji counts as one character, not two. */
function characterCount(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}
