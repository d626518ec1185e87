import { isTraversal, type Selector as Token, SelectorType, stringify } from 'css-what';
import { html } from 'parse5';
import type { Document, Element } from '../parse/tree';
import { withinTimeLimit } from '../time-limit';
import { plural, quote } from '../wording';
import { compileSelector, matcherFor } from './compile';
import type { Matcher } from './relations';
import { parseSelector } from './syntax';

/** Elements per time limit, so that a large page gets more time and a runaway selector does not. */
const BATCH = 50_000;
/** One test, such as that of `body:contains(x)`, may read the whole page. */
const EXTRA_MS_PER_MEGABYTE = 200;

export interface Search {
  /** The elements to try, in document order. By default, the whole document. */
  among?: readonly Element[];
  /** What `:scope` means. */
  scope?: Element;
}

/** The matching elements in document order. `rule` is named if the selector runs away. */
export function selectAll(document: Document, selector: string, rule: string, search: Search = {}): Element[] {
  return findAll(document, matcherFor(selector, isQuirks(document)), rule, search);
}

function isQuirks(document: Document): boolean {
  return document.mode === html.DOCUMENT_MODE.QUIRKS;
}

function findAll(document: Document, matches: Matcher, rule: string, search: Search): Element[] {
  const { among = document.elements, scope } = search;
  const extraMs = Math.floor(document.source.length / 1_000_000) * EXTRA_MS_PER_MEGABYTE;
  const found: Element[] = [];
  for (let from = 0; from < among.length; from += BATCH) {
    const batch = among.slice(from, from + BATCH);
    const work = (): Element[] => batch.filter((element) => matches(element, scope));
    for (const element of withinTimeLimit({ rule, kind: 'selector', extraMs }, work)) found.push(element);
  }
  return found;
}

export interface LostStep {
  /** A sentence that says how far the selector got. Empty if its first part already fails. */
  message: string;
  /** The first element that the steps before the lost one still match. */
  element?: Element;
}

/** For a selector that matches nothing: which of its steps lost the matches. */
export function lostStep(document: Document, selector: string, rule: string, search: Search = {}): LostStep {
  const [tokens, ...others] = parseSelector(selector);
  if (!tokens || others.length > 0) return { message: '' };
  for (let length = tokens.length - 1; length > 0; length--) {
    if (isTraversal(tokens[length - 1]!)) continue;
    const kept = [tokens.slice(0, length)];
    const matches = findAll(document, compileSelector(kept, isQuirks(document)), rule, search);
    if (matches.length === 0) continue;
    const count = plural(matches.length, 'element');
    return {
      message: ` ${quote(stringify(kept))} matches ${count}, but ${describeStep(tokens.slice(length))}.`,
      element: matches[0],
    };
  }
  const first = stringify([tokens.slice(0, 1)]);
  return { message: tokens.length > 1 ? ` Its first step, ${quote(first)}, already matches nothing.` : '' };
}

function describeStep([step, target]: Token[]): string {
  if (!isTraversal(step!)) return `none is also ${quote(stringify([[step!]]))}`;
  const wanted = quote(stringify([[target!]]));
  if (step.type === SelectorType.Descendant) return `none holds ${wanted}`;
  return step.type === SelectorType.Child ? `none has a child ${wanted}` : `none is followed by ${wanted}`;
}
