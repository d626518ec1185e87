// Describes what a visitor can read and do on a page with little text, regardless of what the contract skips. The
// built-in signs of error pages work from this description.
import type { SIGN_FINDINGS } from '../findings/page';
import { type Element, firstChildOf, type Node, nodeAfter, parentOf } from '../parse/tree';
import { selectAll } from '../select/select';
import { BLOCK_ELEMENTS, HEADINGS, SKIPPED_ELEMENTS } from '../parse/element-names';
import type { PageText } from '../text/page-text';

export const RULE = 'builtInSigns';
/**
 * The limit counts characters other than whitespace. It is set for consent walls, the longest pages that a built-in
 * sign examines.
 */
export const MAX_SHORT_PAGE_TEXT = 4000;
export const MAX_SHORT_PAGE_ELEMENTS = 5000;

export const MOUNT_POINTS =
  '#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, app-root, [ng-app], [data-reactroot]';
export const RUNNING_SCRIPTS = 'script:is(:not([type]), [type=""], [type=module], [type*=javascript])';
/** Selects the *margins*: the navigation, header, footer and sidebars that a site puts around every page. */
export const MARGINS =
  'nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], #nav, #header, #footer, .nav, .header, .footer';
/** Selects elements that suggest real content. A mere notice has sentences and a link, but none of these. */
export const DATA = 'li, dd, th, td + td, pre, article';
export const BUTTONS = 'button, [role=button], input[type=submit], input[type=button], input[type=image]';

export interface Sign {
  code: keyof typeof SIGN_FINDINGS;
  evidence: string;
  element: Element;
}

/** An element's context in the page. `block`, `control` and `form` are ancestors, or the element itself. */
export interface ElementContext {
  block: Element;
  /** The outermost enclosing button, link or `select`. */
  control?: Element;
  form?: Element;
  isInHeading: boolean;
  isInMargin: boolean;
}

/** A text node with its context. */
export interface Passage extends ElementContext {
  /** The text, in lower case. */
  text: string;
  parent: Element;
}

export interface ShortPage {
  page: PageText;
  /** The page's title, in lower case. */
  title: string;
  /** Every element with its context, in document order. The contents of `noscript`, `svg` and the like are left out. */
  contexts: Map<Element, ElementContext>;
  passages: Passage[];
  /** The passages that are neither a control's label nor in a margin (see `MARGINS`). */
  prose: Passage[];
  buttons: Set<Element>;
  scripts: Element[];
  find: (selector: string) => Element[];
}

/** A quick test that spares most pages the tree walk in `shortPageOf`. The limit is doubled to allow for spaces. */
export function isLongText(text: string): boolean {
  return text.length > 2 * MAX_SHORT_PAGE_TEXT;
}

/** Describes a short page. Returns undefined for a longer page, as soon as the walk exceeds a limit. */
export function shortPageOf(page: PageText): ShortPage | undefined {
  if (isLongText(page.normalized().text)) return undefined;
  const { document } = page;
  const elements: Element[] = [];
  const texts: { text: string; parent: Element }[] = [];
  let length = 0;
  for (let node: Node | null = document.first; node;) {
    if (node.kind === 'element') elements.push(node);
    else if (node.kind === 'text' && node.value.trim()) {
      length += nonSpaceLengthOf(node.value);
      texts.push({ text: node.value, parent: parentOf(node)! });
    }
    if (length > MAX_SHORT_PAGE_TEXT || elements.length > MAX_SHORT_PAGE_ELEMENTS) return undefined;
    const isSkipped: boolean = node.kind === 'element' && SKIPPED_ELEMENTS.has(node.name);
    node = (isSkipped ? null : firstChildOf(node)) ?? nodeAfter(node, document);
  }

  const find = (selector: string): Element[] => selectAll(document, selector, RULE, { among: elements });
  const buttons = new Set(find(BUTTONS));
  const contexts = contextsOf(elements, buttons, new Set(find(MARGINS)));
  const passages = texts.map(({ text, parent }) => ({ ...contexts.get(parent)!, text: text.toLowerCase(), parent }));
  const prose = passages.filter(({ control, isInMargin }) => !control && !isInMargin);
  const title = page.title()?.text.toLowerCase() ?? '';
  return { page, title, contexts, passages, prose, buttons, scripts: find(RUNNING_SCRIPTS), find };
}

function contextsOf(elements: Element[], buttons: Set<Element>, margins: Set<Element>): Map<Element, ElementContext> {
  const contexts = new Map<Element, ElementContext>();
  for (const element of elements) {
    const { name } = element;
    const outer = contexts.get(parentOf(element)!) ?? { block: element, isInHeading: false, isInMargin: false };
    const isLink = name === 'a' && (element.attribute('href') ?? element.attribute('onclick')) !== undefined;
    contexts.set(element, {
      block: BLOCK_ELEMENTS.has(name) ? element : outer.block,
      control: outer.control ?? (isLink || name === 'select' || buttons.has(element) ? element : undefined),
      form: name === 'form' ? element : outer.form,
      isInHeading: outer.isInHeading || HEADINGS.has(name),
      isInMargin: outer.isInMargin || margins.has(element),
    });
  }
  return contexts;
}

function nonSpaceLengthOf(text: string): number {
  return text.replace(/\s+/g, '').length;
}

export function totalLengthOf(passages: Passage[]): number {
  return passages.reduce((sum, { text }) => sum + nonSpaceLengthOf(text), 0);
}

/** Returns the elements and all their descendants. */
export function withDescendants(short: ShortPage, matches: Element[]): Set<Element> {
  const found = new Set(matches);
  for (const element of short.contexts.keys()) if (found.has(parentOf(element)!)) found.add(element);
  return found;
}

export function withAncestors(elements: Element[]): Set<Element> {
  const found = new Set<Element>();
  for (const start of elements) {
    for (let element: Element | undefined = start; element && !found.has(element); element = parentOf(element)) {
      found.add(element);
    }
  }
  return found;
}

export function findOutsideMargins(short: ShortPage, selector: string): Element[] {
  return short.find(selector).filter((element) => !short.contexts.get(element)!.isInMargin);
}
