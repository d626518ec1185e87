// Runs selectors on a document, under a time limit where they could be slow.
import type { Selector as Token } from 'css-what';
import { html } from 'parse5';
import type { Document, Element } from '../parse/tree';
import { mapWithinTimeLimit, type RunningRule, withinTimeLimit } from '../time-limit';
import { compileSelector, matcherFor } from './compile';
import type { Matcher } from './relations';

/** The time limit applies to each batch of this many elements, so a large page gets more time in total. */
const BATCH_SIZE = 50_000;
/** One test, such as that of `body:contains(x)`, may read the whole page. */
const EXTRA_MS_PER_MEGABYTE = 200;
const MAX_UNTIMED_LENGTH = 200;

export interface Search {
  /** The elements to test, in document order. The default is the whole document. */
  among?: readonly Element[];
  /** The element that `:scope` matches. */
  scope?: Element;
}

/** Returns the matching elements in document order. `rule` is named in the error if the selector times out. */
export function selectAll(document: Document, selector: string, rule: string, search: Search = {}): Element[] {
  const matches = matcherFor(selector, isQuirks(document));
  return needsTimeLimit(document, selector)
    ? matchesWithinTimeLimit(document, matches, rule, search)
    : matchesIn(document, matches, search);
}

/** Like `selectAll`, for a selector that is already parsed. */
export function selectByTokens(document: Document, alternatives: Token[][], rule: string, search: Search): Element[] {
  return matchesWithinTimeLimit(document, compileSelector(alternatives, isQuirks(document)), rule, search);
}

/** Returns the matches in each of many small parts of a page, sharing timers. `sizeOf` counts a part's elements. */
export function selectInEach<T>(
  document: Document,
  selector: string,
  rule: string,
  parts: readonly T[],
  sizeOf: (part: T) => number,
  searchOf: (part: T) => Search,
): Element[][] {
  const matches = matcherFor(selector, isQuirks(document));
  const work = (part: T): Element[] => matchesIn(document, matches, searchOf(part));
  return needsTimeLimit(document, selector)
    ? mapWithinTimeLimit(runningRuleOf(document, rule), parts, sizeOf, work)
    : parts.map(work);
}

/**
 * True if the selector needs a time limit. A short selector that tests each tag only a few times takes linear time, so
 * it avoids the cost of a timer. A pseudo-class may search the page, and `>` tests a parent again for each child.
 */
function needsTimeLimit(document: Document, selector: string): boolean {
  return document.sharesAttributes || selector.length > MAX_UNTIMED_LENGTH || /[<>]|:(?!is\(|not\()/.test(selector);
}

function matchesIn(document: Document, matches: Matcher, { among = document.elements, scope }: Search): Element[] {
  // Most records have one match. Pushing to an empty array would make V8 reserve room for 17.
  let found: Element[] | undefined;
  for (const element of among) {
    if (!matches(element, scope)) continue;
    if (found) found.push(element);
    else found = [element];
  }
  return found ?? [];
}

function runningRuleOf({ source }: Document, rule: string): RunningRule {
  return { rule, kind: 'selector', extraMs: Math.floor(source.length / 1_000_000) * EXTRA_MS_PER_MEGABYTE };
}

function isQuirks(document: Document): boolean {
  return document.mode === html.DOCUMENT_MODE.QUIRKS;
}

function matchesWithinTimeLimit(document: Document, matches: Matcher, rule: string, search: Search): Element[] {
  const { among = document.elements, scope } = search;
  const found: Element[] = [];
  for (let from = 0; from < among.length; from += BATCH_SIZE) {
    const batch = among.slice(from, from + BATCH_SIZE);
    const work = (): Element[] => matchesIn(document, matches, { among: batch, scope });
    for (const element of withinTimeLimit(runningRuleOf(document, rule), work)) found.push(element);
  }
  return found;
}
