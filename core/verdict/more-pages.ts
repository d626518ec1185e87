// Signs that a list goes on, on a page where `next` finds nothing. Without them a renamed link would end the list unseen.
import type { Config } from '../contract/schema';
import { bodyOf } from '../fields/json';
import { isDisabled } from '../fields/links';
import { ancestorsOf, type Element, startTagOf } from '../parse/tree';
import type { Finding } from '../result';
import { concealerOf } from '../text/concealed';
import type { PageText } from '../text/page-text';
import { anchorOf, violation } from '../text/violation';
import { resolveUrl, withoutSecrets } from '../url';
import { quote } from '../wording';

/** A whole label, less its arrows. "Next month" and "Next article" are no pager's. */
const NEXT_LABEL =
  /^(?:(?:go to )?(?:the )?next(?: page| results| \d+(?: \w+)?)?|older(?: \w+)?|(?:load|show) more|more results|weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiv[ao]|próxim[ao](?: página)?|volgende(?: pagina)?|następna(?: strona)?|nästa|далее|следующая|次へ|次のページ|下一页|下一頁|다음)$/i;
const ARROWS = /[\s>›»→⟩❯▶►<‹«←.…]+/g;
const NEXT_MEMBER =
  /^(?:next_?(?:page)?_?(?:url|link|href|cursor|token|offset|number)?|has_?(?:more|next)_?(?:pages?|results)?|continuation_?(?:token)?)$/i;
/** How deep a JSON body keeps what it says about its pages: `meta.links.next`. */
const MAX_DEPTH = 4;

export function morePagesSign(page: PageText, config: Config, pageNumber: number | undefined): Finding | undefined {
  const advice = 'Make "next" find it. If the list does end here, give it a "count", or set "builtInSigns: false".';
  if (config.input.format === 'json') {
    const path = memberOnMore(bodyOf(page.document).value, '$', MAX_DEPTH);
    const message = `"next" finds nothing, but ${path} says that there is more. ${advice}`;
    return path === undefined ? undefined : violation('missing-next', message, 'next', anchorOf(page));
  }
  const link = furtherLinks(page, pageNumber)[0];
  if (!link) return undefined;
  const message = `"next" finds nothing, but the page links to a further one: ${quote(withoutSecrets(hrefOf(link)!))}. ${advice}`;
  return violation('missing-next', message, 'next', startTagOf(link));
}

/** The links that say that they lead to the next page, and whose address is that of a later page of this list. */
export function furtherLinks(page: PageText, pageNumber: number | undefined): Element[] {
  if (page.url === undefined || !URL.canParse(page.url)) return [];
  const own = new URL(page.url);
  const found = page.document.elements.flatMap((element) => {
    const href = hrefOf(element);
    const address = href && resolveUrl(href, page.baseUrl());
    const step = address ? stepBetween(own, new URL(withoutSecrets(address))) : undefined;
    if (!step || isDisabled(element) || isHidden(element)) return [];
    const labels = [page.lineOf(element), element.attribute('aria-label') ?? '', element.attribute('title') ?? ''];
    if (pageNumber !== undefined && labels[0] === String(pageNumber + 1)) return { element, isNumber: true };
    // With a title for its label, it leads to the next article.
    const isMarked = /(?:^|\s)next(?:\s|$)/i.test(element.attribute('rel') ?? '') && labels[0]!.split(' ').length <= 5;
    const saysNext =
      labels.some((label) => NEXT_LABEL.test(label.replace(ARROWS, ' ').trim())) || /^[>›»→⟩❯▶►]$/.test(labels[0]!);
    return isMarked || (saysNext && step === 'further') ? { element, isNumber: false } : [];
  });
  return found.toSorted((a, b) => Number(a.isNumber) - Number(b.isNumber)).map(({ element }) => element);
}

function hrefOf(element: Element): string | undefined {
  if (element.name !== 'a' && element.name !== 'link' && element.name !== 'button') return undefined;
  return element.attribute('data-href') ?? element.attribute('data-url') ?? element.attribute('href');
}

function isHidden(element: Element): boolean {
  return [element, ...ancestorsOf(element)].some((each) => concealerOf(each)?.kind === 'hidden');
}

/** Undefined unless the two are pages of one list. `page=1` is this very page, or where pages count from 0 the second. */
function stepBetween(own: URL, other: URL): 'further' | 'unclear' | undefined {
  const stemOf = ({ pathname }: URL): string =>
    pathname.replace(/\.\w+$/, '').replace(/(?:[/_-]?(?:index|page|p)?[/_-]?\d*\/?){1,2}$/i, '');
  if (own.origin !== other.origin || stemOf(own) !== stemOf(other)) return undefined;
  const partsOf = ({ pathname, searchParams }: URL): Map<string, string> =>
    new Map([['/', /\d+(?=\D*$)/.exec(pathname)?.[0] ?? ''], ...searchParams]);
  const before = partsOf(own);
  const changed = [...partsOf(other)].filter(([name, value]) => value && value !== before.get(name));
  const numbers = changed.filter(([, value]) => /^\d+$/.test(value));
  // A cursor.
  if (numbers.length === 0) return changed.length > 0 ? 'further' : undefined;
  const raised = numbers.filter(([name, value]) => Number(value) > Number(before.get(name) || 0));
  // `/news/2` is a page of `/news`, and `/news/1207` one of its items.
  const isItem = ([name, value]: [string, string]): boolean => name === '/' && !before.get(name) && Number(value) > 100;
  if (raised.length === 0 || raised.some(isItem)) return undefined;
  return raised.some(([name, value]) => before.get(name) || Number(value) > 1) ? 'further' : 'unclear';
}

/** The path of a member such as `next_cursor` or `has_more` that has something to say. Records are not looked into. */
function memberOnMore(value: unknown, path: string, depth: number): string | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth === 0) return undefined;
  for (const [name, inner] of Object.entries(value)) {
    const isSet = typeof inner !== 'object' && Boolean(inner) && !/^(?:-1|0|false)$/.test(String(inner));
    const found =
      isSet && NEXT_MEMBER.test(name) ? `${path}.${name}` : memberOnMore(inner, `${path}.${name}`, depth - 1);
    if (found) return found;
  }
  return undefined;
}
