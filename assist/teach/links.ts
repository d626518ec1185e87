// Turns picked links into contract changes: `next` for a list's next page, and `follow` for each record's own page.
import { take } from '../../core/collections';
import type { RulePath } from '../../core/contract/rule-path';
import { UserError } from '../../core/errors';
import { ancestorsOf, childrenOf, type Element, parentOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { resolveUrl } from '../../core/url';
import { nextPageLinksOf } from '../../core/verdict/more-pages';
import { quote } from '../../core/wording';
import { appendAt, type Change, setAt, Trial, type TrialContext } from '../edits/trial';
import { lineageOf } from '../elements';
import { selectorsFor } from '../infer/selector';
import { NAME_KINDS, subjectOf, usesToken } from '../infer/selector-draft';
import { detectPager } from '../learn/pager';
import type { FieldPick } from './lesson';
import { elementWithAttribute, type PickedValue } from './values';

const MAX_SELECTORS = 40;
/** In characters. A longer link text is probably a title, which will differ on the next page. */
const MAX_LABEL = 30;
/** How many ancestors of a link are searched for its list item and its pager. */
const PAGER_LEVELS = 3;

/** Returns the link that most likely leads to the list's next page. */
export function likelyNextLink(page: PageText): Element | undefined {
  return nextPageLinksOf(page, 1).find(({ name }) => name === 'a');
}

/**
 * Returns the changes that set `next` to a rule for the picked link. `page` already has any `url` that `changes` adds.
 */
export function nextChanges(
  context: TrialContext,
  changes: readonly Change[],
  page: PageText,
  { pick, element }: PickedValue,
): Change[] {
  const link = elementWithAttribute(element, 'href');
  const address = link && addressOf(link, page);
  if (!address)
    throw new UserError('This is no link to another page. For a button that runs a script, see "next" in the manual.');
  const detectedSelectors =
    detectPager({ ...context.page, input: page.document.source }, page, context.contract)?.rules ?? [];
  const rule = selectorsForPickedLink(link, page, detectedSelectors)
    .flatMap((select) => [{ select }, { select, pick: 'first' }])
    .map((keys) => setAt(['next'], nextRule(keys, pick)))
    .find((change) => {
      const analysis = Trial.of(context, [...changes, change])?.analysisOf();
      const isRefused = analysis?.findings.some(({ rule: at, code }) => at === 'next' && code !== 'too-many-pages');
      return analysis?.links?.next?.address === address && !isRefused;
    });
  if (!rule)
    throw new UserError(
      'Only its place tells this link from the others, and on a later page another link would be there. Click a link such as "Next".',
    );
  return [rule, ...originChanges(context, page, [address])];
}

/**
 * Returns the changes that add a field at `path`, which follows the picked link and extracts the linked page's fields.
 */
export function followChanges(
  context: TrialContext,
  page: PageText,
  { matches, name: link }: PickedValue,
  path: RulePath,
  contract: string,
): Change[] {
  const addresses = matches.flatMap((match) => addressOf(elementWithAttribute(match, 'href')!, page) ?? []);
  if (!addresses[0])
    throw new UserError(`The links of ${quote(link)} lead to no other web page, so there is none to follow.`);
  return [setAt(path, { follow: link, contract }), ...originChanges(context, page, addresses)];
}

function nextRule(
  keys: { select: string; pick?: string },
  { pages }: FieldPick,
): string | Record<string, string | number | boolean> {
  return pages || keys.pick ? { ...keys, ...pages } : keys.select;
}

/** Returns the link's absolute URL, or undefined unless it leads to another web page. */
function addressOf(link: Element, page: PageText): string | undefined {
  const address = resolveUrl(link.attribute('href')!, page.baseUrl())?.split('#', 1)[0];
  return address?.startsWith('http') && address !== page.url ? address : undefined;
}

/** Adds the links' sites to `origins`, because a run never visits a site that the contract does not name. */
function originChanges({ contract }: TrialContext, page: PageText, addresses: readonly string[]): Change[] {
  const originsOf = (urls: readonly string[]): string[] => urls.map((url) => new URL(url).origin);
  const known = originsOf([page.url!, ...[contract.config.origins ?? []].flat()]);
  const others = [...new Set(originsOf(addresses))].filter((origin) => !known.includes(origin));
  return others.map((origin) => appendAt(['origins'], origin));
}

/**
 * Returns selectors for the picked link, the best first. `detectedSelectors` has the selectors of the detected "next" link, which
 * may be a different link.
 */
function selectorsForPickedLink(picked: Element, page: PageText, detectedSelectors: readonly string[]): string[] {
  const isSameLink = (other: Element): boolean => other.attribute('href') === picked.attribute('href');
  const isNumber = (other: Element): boolean => /^\d+$/.test(page.lineOf(other));
  // The number of the next page differs on every page, so prefer a "Next" link with the same URL.
  const link = isNumber(picked)
    ? nextPageLinksOf(page, undefined).find((each) => each.name === 'a' && isSameLink(each))
    : picked;
  if (!link) return [...detectedSelectors, ...selectorsAfterCurrentPage(picked, page)];
  const own = selectorsByWordOrName(link, page, isSameLink);
  // Scope the selector to the pager. Otherwise the word could also match a record's title.
  const pagers = ancestorsOf(link).slice(0, PAGER_LEVELS);
  const scopes = pagers.flatMap((outer) => selectorsByWordOrName(outer, page, () => true, false).slice(0, 1));
  const scoped = scopes.flatMap((scope) => own.slice(0, 1).map((select) => `${scope} ${select}`));
  const isMarked = ['rel', 'class', 'id'].some((name) => /next/i.test(link.attribute(name) ?? ''));
  return [...(isMarked ? detectedSelectors : []), ...scoped, ...detectedSelectors, ...own];
}

/**
 * Returns selectors that identify an element by its words, then by a name. A position would match another link on the
 * next page.
 */
function selectorsByWordOrName(
  element: Element,
  page: PageText,
  tolerates: (other: Element) => boolean,
  mayUseText = true,
): string[] {
  const label = page.lineOf(element);
  const word = mayUseText && label.length < MAX_LABEL ? /\p{L}{2,}|[^\s\d"\\]+/u.exec(label)?.[0] : undefined;
  return take(selectorsFor(page.document, [element], { tolerates, word }), MAX_SELECTORS)
    .filter(
      (draft) =>
        !usesToken(draft, 'position') && !draft.tokens.some((token) => Object.values(token).some(isPositionalName)),
    )
    .filter(({ tokens }) => subjectOf(tokens).some(({ kind }) => kind === 'words' || NAME_KINDS.includes(kind)))
    .toSorted((a, b) => Number(usesToken(b, 'words')) - Number(usesToken(a, 'words')))
    .map(({ text }) => text);
}

function isPositionalName(name: unknown): boolean {
  return typeof name === 'string' && /(?:^|[-_])(?:first|last|odd|even)$/i.test(name);
}

/** For a numbered pager, returns selectors for the link after the current page's number. */
function selectorsAfterCurrentPage(link: Element, page: PageText): string[] {
  const currentNumber = String(Number(page.lineOf(link)) - 1);
  const isCurrentPage = (element: Element): boolean => page.lineOf(element) === currentNumber;
  return lineageOf(link)
    .slice(0, PAGER_LEVELS)
    .flatMap((item) => {
      const siblings = childrenOf(parentOf(item) ?? item);
      const current = siblings[siblings.indexOf(item) - 1];
      if (!current || !isCurrentPage(current)) return [];
      const after = item === link ? link.name : `${item.name} ${link.name}`;
      const pagers = current.name === item.name ? [] : selectorsByWordOrName(parentOf(item)!, page, () => true, false);
      const currentSelectors = [
        ...selectorsByWordOrName(current, page, isCurrentPage),
        ...pagers.map((pager) => `${pager} > ${current.name}`),
      ];
      return currentSelectors.map((mark) => `${mark} + ${after}`);
    });
}
