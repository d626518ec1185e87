// The `next` of a list whose page has a pager.
import { analyse } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { furtherLinks, pagerOf } from '../../core/verdict/more-pages';
import { isNamedNext, nextLinkSelectors } from '../infer/next-link';
import { uses } from '../infer/selector-draft';
import { ownUrlOf, type Page } from '../pages';

/** Stands in for the address of a saved page, so that its relative links can be told from a pager's. */
const UNKNOWN_ADDRESS = 'https://unknown.invalid/';
const MAX_RULES = 3;

export interface FoundPager {
  /** The candidates for `next`, the best first. None if the pager has no link that a rule could hold on to. */
  rules: string[];
  /** The page's own address, if it was given none. */
  url?: string;
}

/** Undefined if nothing shows that the page's list goes on. `text` is the page under `contract`. */
export function pagerOn(page: Page, text: PageText, contract: Contract): FoundPager | undefined {
  const url = text.url === undefined ? ownUrlOf(text) : undefined;
  const placed = text.url ? text : analyse(page.input, contract, { ...page.given, url: url ?? UNKNOWN_ADDRESS }).page;
  const pager = placed && pagerOf(placed, contract.config, 1);
  if (!pager) return undefined;
  if (pager.evidence.kind === 'member') return { rules: [pager.evidence.path], url };
  // A page's number is another link on each page.
  const links = furtherLinks(placed, undefined).filter((link) => link.attribute('href'));
  const visibleFirst = links.toSorted((a, b) => Number(a.name === 'link') - Number(b.name === 'link'));
  return { rules: visibleFirst.slice(0, MAX_RULES).flatMap((link) => selectorsOf(link, placed)), url };
}

function selectorsOf(link: Element, page: PageText): string[] {
  const telling = nextLinkSelectors(link, page).filter((draft) => uses(draft, 'words') || isNamedNext(draft));
  return telling.slice(0, MAX_RULES).map(({ text }) => text);
}
