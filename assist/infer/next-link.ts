// Drafts selectors for the link to a list's next page.
import type { Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { selectorsFor } from './selector';
import { allTokensOf, NAME_KINDS, type SelectorDraft, subjectOf, usesToken } from './selector-draft';

/**
 * Returns selectors that identify the link by a name or by its text. Its URL, tag or position would only work on this
 * page.
 */
export function nextLinkSelectors(link: Element, page: PageText): SelectorDraft[] {
  const tolerates = (element: Element): boolean => element.attribute('href') === link.attribute('href');
  const word = /\p{L}{2,}|[^\s\d"\\]+/u.exec(page.lineOf(link))?.[0];
  return [...selectorsFor(page.document, [link], { tolerates, name: 'next', word })].filter(
    (draft) =>
      !usesToken(draft, 'position') &&
      subjectOf(draft.tokens).some(({ kind }) => kind === 'words' || NAME_KINDS.includes(kind)) &&
      !allTokensOf(draft.tokens).some((token) => token.kind === 'attribute' && token.name === 'href'),
  );
}

/** True if a name in the selector, rather than the link's text, indicates the next page. */
export function isNamedNext(draft: SelectorDraft): boolean {
  const saysNext = (name: unknown): boolean => typeof name === 'string' && /next|older|more/i.test(name);
  return !usesToken(draft, 'words') && allTokensOf(draft.tokens).some((token) => Object.values(token).some(saysNext));
}
