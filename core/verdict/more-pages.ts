// Detects that a list continues on another page. Without this, a renamed link or a new pager would silently cut the
// list short.
import type { Config } from '../contract/schema';
import { rootJsonOf } from '../fields/json';
import { isDisabled } from '../fields/links';
import { nameSet } from '../parse/element-names';
import { ancestorsOf, childrenOf, type Element, parentOf, rawTextOf, startTagOf } from '../parse/tree';
import type { PagerEvidence } from '../findings/page';
import type { Range } from '../range';
import { concealerOf } from '../text/concealed';
import { anchorOf, type PageText } from '../text/page-text';
import { resolveUrl, withoutSecrets } from '../url';

/**
 * Matches the whole label of a "next page" control, with arrows removed. "Next month" and "Next article" do not match.
 */
const NEXT_LABEL =
  /^(?:(?:go to )?(?:the )?next(?: page| results| \d+(?: \w+)?)?|older(?: \w+)?|(?:load|show) more|more results|weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiv[ao]|próxim[ao](?: página)?|volgende(?: pagina)?|następna(?: strona)?|nästa|далее|следующая|次へ|次のページ|下一页|下一頁|다음)$/i;
const ARROWS = /[\s>›»→⟩❯▶►<‹«←.…]+/g;
const NEXT_PAGE_PROPERTY =
  /^(?:next_?(?:page)?_?(?:url|link|href|cursor|token|offset|number)?|has_?(?:more|next)_?(?:pages?|results)?|continuation_?(?:token)?)$/i;
/** How deep to search a JSON body for paging information such as `meta.links.next`. */
const MAX_DEPTH = 4;
const ARROW_LABEL = /^[>›»→⟩❯▶►]$/;
/** Matches labels that only a list's pager has. "Next" and "Show more" also appear on other widgets. */
const PAGING_LABEL = /page|results|older|load more|seite|p[áa]gina|strona|ページ|[页頁]/i;
const PAGER_NAME = /pagin|pager|paging|page-?(?:nav|link|num)/i;
/** Matches the names of other widgets that also have a "Next" control and numbers. */
const OTHER_WIDGET_NAME = /carousel|slide|swiper|slick|gallery|lightbox|calendar|datepicker|wizard/i;
/** Matches attributes that contain a script, or that a framework binds a handler to. */
const HANDLER_NAME = /click|^hx-(?:get|post)$|^data-(?:page|action)/;
const NO_OP_SCRIPT = /^(?:javascript:)?\s*(?:void\s*\(?0\)?|return false|\/\/)?[\s;]*$/i;
const CONTROLS = nameSet('a button input span li div td img');
/** The maximum length of a control's markup, in characters. It leaves room for an inline icon. */
const MAX_CONTROL_SOURCE = 5000;
/** How many elements, from a control outwards, are searched for the name of its widget. */
const WIDGET_LEVELS = 5;

export interface Pager {
  evidence: PagerEvidence;
  range: Range;
}

/**
 * Returns evidence that the page's list continues: a link, a control that posts back or runs a script, or a JSON
 * property.
 */
export function pagerOf(page: PageText, config: Config, pageNumber: number | undefined): Pager | undefined {
  const root = rootJsonOf(page.document);
  if (root) {
    const path = findPagingProperty(root.value, '$', MAX_DEPTH);
    return path === undefined ? undefined : { evidence: { kind: 'member', path }, range: anchorOf(page) };
  }
  const [link] = nextPageLinksOf(page, pageNumber);
  if (link) return { evidence: { kind: 'link', href: withoutSecrets(hrefOf(link)!) }, range: startTagOf(link) };
  const control = page.document.elements.find((element) => isScriptedPager(page, element, pageNumber ?? 1));
  return control && { evidence: { kind: 'script' }, range: startTagOf(control) };
}

/**
 * Returns the links that are labelled as leading to the next page, and whose URL looks like a later page of this list.
 */
export function nextPageLinksOf(page: PageText, pageNumber: number | undefined): Element[] {
  if (page.url === undefined || !URL.canParse(page.url)) return [];
  const current = new URL(page.url);
  const found = page.document.elements.flatMap((element) => {
    const href = hrefOf(element);
    const address = href && resolveUrl(href, page.baseUrl());
    if (!address) return [];
    const other = new URL(withoutSecrets(address));
    const sameListStep = comparePageUrls(current, other);
    // The second page of `/news` may be `/archive/page/2`.
    const namesNextPage =
      current.origin === other.origin && pageNumberInUrl(other) === (pageNumber ?? pageNumberInUrl(current)) + 1;
    const step = sameListStep ?? (namesNextPage ? 'further' : undefined);
    if (!step || isDisabled(element) || isHidden(element)) return [];
    const labels = labelsOf(page, element);
    if (sameListStep && pageNumber !== undefined && labels[0] === String(pageNumber + 1))
      return { element, isNumber: true };
    // A `rel=next` link with a long label is probably the title of the next article, not a pager.
    const isRelNext = /(?:^|\s)next(?:\s|$)/i.test(element.attribute('rel') ?? '') && labels[0]!.split(' ').length <= 5;
    return isRelNext || (hasNextLabel(labels) && step === 'further') ? { element, isNumber: false } : [];
  });
  return found.toSorted((a, b) => Number(a.isNumber) - Number(b.isNumber)).map(({ element }) => element);
}

/** True if an element leads to the next page through a script or a form, rather than a URL. */
function isScriptedPager(page: PageText, element: Element, pageNumber: number): boolean {
  if (!CONTROLS.has(element.name) || element.end - element.start > MAX_CONTROL_SOURCE) return false;
  const script = scriptOf(element);
  if (script === undefined) return false;
  const labels = labelsOf(page, element);
  const isNumber = labels[0] === String(pageNumber + 1);
  if (!(isNumber || hasNextLabel(labels)) || isDisabled(element) || isHidden(element)) return false;
  const ancestors = ancestorsOf(element);
  const markup = [script, ...[element, ...ancestors].slice(0, WIDGET_LEVELS).map(widgetNamesOf)].join(' ');
  if (OTHER_WIDGET_NAME.test(markup)) return false;
  if (PAGER_NAME.test(markup) || labels.some((label) => PAGING_LABEL.test(label))) return true;
  if (/page/i.test(script)) return true;
  // "Show more" usually expands a text. A button that has no script and submits no form could belong to any widget.
  const submits = element.attribute('type') !== 'button' && ancestors.some(({ name }) => name === 'form');
  if ((!script && !submits) || /show more/i.test(labels.join())) return false;
  if (isNumber) return followsNumber(element, pageNumber);
  // A bare arrow is not enough, because it may also submit a search or a subscription form.
  return script !== '' || !ARROW_LABEL.test(labels[0]!) || /next/i.test(markup);
}

/**
 * Returns the script that a control without a URL runs. Returns '' for a button with no visible handler, and undefined
 * if the element is no such control.
 */
function scriptOf(element: Element): string | undefined {
  const href = element.attribute('href')?.trim() ?? '';
  const isScriptLink = /^javascript:/i.test(href);
  if (href && !isScriptLink && !href.startsWith('#')) return undefined;
  const handlers = element.tag.attrs.filter(({ name }) => HANDLER_NAME.test(name));
  const scripts = handlers
    .filter(({ value }) => !NO_OP_SCRIPT.test(value))
    .map(({ name, value }) => `${name}=${value}`);
  if (isScriptLink && !NO_OP_SCRIPT.test(href)) scripts.push(href);
  if (scripts.length > 0) return scripts.join(' ');
  const type = element.name === 'input' ? (element.attribute('type') ?? '') : element.name;
  return /^(?:submit|button|image)$/i.test(type) && handlers.length === 0 ? '' : undefined;
}

/** True if the text before a control is the number of the current page. */
function followsNumber(control: Element, pageNumber: number): boolean {
  const item = control.previous || control.next ? control : (parentOf(control) ?? control);
  for (let node = item.previous; node; node = node.previous) {
    const text = node.kind === 'element' ? rawTextOf(node) : node.kind === 'text' ? node.value : '';
    const number = /\w+/.exec(text)?.[0];
    if (number) return number === String(pageNumber);
  }
  return false;
}

/** Returns a control's visible text, followed by its `aria-label`, `title` and image `alt`. */
function labelsOf(page: PageText, element: Element): string[] {
  const shown = element.name === 'input' ? (element.attribute('value') ?? '') : page.lineOf(element);
  const image = element.name === 'input' ? element : childrenOf(element).find(({ name }) => name === 'img');
  return [
    shown,
    element.attribute('aria-label') ?? '',
    element.attribute('title') ?? '',
    image?.attribute('alt') ?? '',
  ];
}

function hasNextLabel(labels: string[]): boolean {
  return labels.some((label) => NEXT_LABEL.test(label.replace(ARROWS, ' ').trim())) || ARROW_LABEL.test(labels[0]!);
}

function widgetNamesOf(element: Element): string {
  // Ignore the classes of `body` and `html`, which often name every widget on the page.
  if (element.name === 'body' || element.name === 'html') return '';
  return ['id', 'class', 'name', 'aria-label'].map((name) => element.attribute(name) ?? '').join(' ');
}

function hrefOf(element: Element): string | undefined {
  if (element.name !== 'a' && element.name !== 'link' && element.name !== 'button') return undefined;
  return element.attribute('data-href') ?? element.attribute('data-url') ?? element.attribute('href');
}

function isHidden(element: Element): boolean {
  return [element, ...ancestorsOf(element)].some((each) => concealerOf(each)?.kind === 'hidden');
}

/** Returns the page number in a URL, as in `?page=2` or `/page/2`, or 1 if there is none. */
function pageNumberInUrl({ pathname, search }: URL): number {
  return Number(/(?<![a-z])page[d=/_-]{0,2}(\d+)(?![a-z\d])/i.exec(pathname + search)?.[1] ?? 1);
}

/**
 * Returns 'further' if `other` is a later page of the same list, and undefined if it is not. Returns 'unclear' for
 * `page=1`, which is the current page unless the site counts from 0.
 */
function comparePageUrls(current: URL, other: URL): 'further' | 'unclear' | undefined {
  const stemOf = ({ pathname }: URL): string =>
    pathname.replace(/\.\w+$/, '').replace(/(?:[/_-]?(?:index|page|p)?[/_-]?\d*\/?){1,2}$/i, '');
  if (current.origin !== other.origin || stemOf(current) !== stemOf(other)) return undefined;
  const partsOf = ({ pathname, searchParams }: URL): Map<string, string> =>
    new Map([['/', /\d+(?=\D*$)/.exec(pathname)?.[0] ?? ''], ...searchParams]);
  const before = partsOf(current);
  const changed = [...partsOf(other)].filter(([name, value]) => value && value !== before.get(name));
  const numbers = changed.filter(([, value]) => /^\d+$/.test(value));
  // A changed parameter that is not a number is taken to be a cursor.
  if (numbers.length === 0) return changed.length > 0 ? 'further' : undefined;
  const increased = numbers.filter(([name, value]) => Number(value) > Number(before.get(name) || 0));
  // `/news/2` is a page of `/news`, but `/news/1207` is one of its items.
  const isItem = ([name, value]: [string, string]): boolean => name === '/' && !before.get(name) && Number(value) > 100;
  if (increased.length === 0 || increased.some(isItem)) return undefined;
  return increased.some(([name, value]) => before.get(name) || Number(value) > 1) ? 'further' : 'unclear';
}

/**
 * Returns the path of a JSON property such as `next_cursor` or `has_more` whose value says that there is more. Arrays
 * are not searched, because they contain the records.
 */
function findPagingProperty(value: unknown, path: string, depth: number): string | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth === 0) return undefined;
  for (const [name, inner] of Object.entries(value)) {
    const isSet = typeof inner !== 'object' && Boolean(inner) && !/^(?:-1|0|false)$/.test(String(inner));
    const found =
      isSet && NEXT_PAGE_PROPERTY.test(name)
        ? `${path}.${name}`
        : findPagingProperty(inner, `${path}.${name}`, depth - 1);
    if (found) return found;
  }
  return undefined;
}
