// Detects a page's pager, and proposes `next` rules for it.
import { analyse } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { nextPageLinksOf, pagerOf } from '../../core/verdict/more-pages';
import { isNamedNext, nextLinkSelectors } from '../infer/next-link';
import { usesToken } from '../infer/selector-draft';
import { declaredUrlOf, type Page } from '../pages';

/** A placeholder for a saved page's unknown URL. Relative links must be resolved before a pager can be recognised. */
const PLACEHOLDER_URL = 'https://unknown.invalid/';
const MAX_RULES = 3;

export interface FoundPager {
  /** The candidates for `next`, best first. Empty if the pager has no link that a rule could reliably select. */
  rules: string[];
  /** The URL that the page states for itself, if the user supplied none. */
  url?: string;
}

/**
 * Returns the page's pager, or undefined if the list does not seem to continue. `text` is the page parsed with
 * `contract`.
 */
export function detectPager(page: Page, text: PageText, contract: Contract): FoundPager | undefined {
  const url = text.url === undefined ? declaredUrlOf(text) : undefined;
  const pageWithUrl = text.url
    ? text
    : analyse(page.input, contract, { ...page.checkContext, url: url ?? PLACEHOLDER_URL }).page;
  const pager = pageWithUrl && pagerOf(pageWithUrl, contract.config, 1);
  if (!pager) return undefined;
  if (pager.evidence.kind === 'member') return { rules: [pager.evidence.path], url };
  // Look for a "next" link, because the numbered link to follow is different on every page.
  const links = nextPageLinksOf(pageWithUrl, undefined).filter((link) => link.attribute('href'));
  const visibleFirst = links.toSorted((a, b) => Number(a.name === 'link') - Number(b.name === 'link'));
  return { rules: visibleFirst.slice(0, MAX_RULES).flatMap((link) => selectorsOf(link, pageWithUrl)), url };
}

function selectorsOf(link: Element, page: PageText): string[] {
  const reliableDrafts = nextLinkSelectors(link, page).filter(
    (draft) => usesToken(draft, 'words') || isNamedNext(draft),
  );
  return reliableDrafts.slice(0, MAX_RULES).map(({ text }) => text);
}
