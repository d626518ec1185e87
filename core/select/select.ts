import type { Selector as Token } from 'css-what';
import { html } from 'parse5';
import type { Document, Element } from '../parse/tree';
import { withinTimeLimit } from '../time-limit';
import { compileSelector, matcherFor } from './compile';
import type { Matcher } from './relations';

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

/** As `selectAll`, for a selector that is already parsed. */
export function selectByTokens(document: Document, alternatives: Token[][], rule: string, search: Search): Element[] {
  return findAll(document, compileSelector(alternatives, isQuirks(document)), rule, search);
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
