// Finds the links that `next` and `follow` select in a page. The caller of the core fetches them.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import { hasUrlList, startsWithSubmission } from '../contract/pages';
import { allFields, type FieldPlan, type Follow, fieldsOptionalOnPage } from '../contract/plan';
import { isWithinRule } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import { nextLinkAdvice } from '../findings/field';
import { finding, hasCode } from '../findings/findings';
import { childrenOf, descendantsOf, type Element, parentOf } from '../parse/tree';
import type { Range } from '../range';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { REDACTED, resolveUrl, withoutFragment } from '../url';
import { type PageContext, Extraction } from './extraction';
import { readField } from './fields';
import { pageScope } from './scope';
import { resultOf, sourceItemsOf, type Trace, type ValueTrace } from './trace';

export interface Link {
  /** An absolute URL. The fragment is removed, unless it is a route of a page rendered in a browser. */
  address: string;
  range: Range;
  rule: string;
}

export interface FollowedLink extends Link {
  /** The path in this page's result where the linked page's fields go: `cases[2].detail`. */
  path: string;
  /** The linked page's contract, as written in `follow`. */
  contract: string;
  /** If true, a 404 or 410 results in null instead of failing. */
  mayBeGone: boolean;
  isOnce: boolean;
}

export interface Links {
  next?: Link;
  followed: FollowedLink[];
  /** The paths of the fields that follow `many` links, and so are lists. */
  lists: string[];
}

/**
 * Does not match `prev-disabled` or `not-disabled`, nor `disabled:opacity-50`, which only styles the disabled state.
 */
const DISABLED_CLASS = /^(?!.*(?:prev|back|first|newer|(?:^|[_-])no[nt]?[_-]))(?:[\w-]*[_-])?disabled$/i;
/** Matches an `href` or an event handler that does nothing. */
const NO_OP = /^\s*(?:#!?|(?:javascript:)?\s*(?:void\s*\(?0\)?|return false)?[\s;]*)$/i;
/** Matches an attribute that contains a script, or data that a script or form needs to load the next page. */
const SCRIPT_ATTRIBUTE = /click|^on|^hx-|^data-|^formaction$/;
const HANDLER_ATTRIBUTE = /click|^hx-/;

/** Reads the `next` link, and appends any problems to `findings`. Returns undefined on the last page. */
export function readNext(
  page: PageText,
  config: Config,
  pageContext: PageContext,
  findings: Finding[],
): ValueTrace | undefined {
  const plan = config.next?.link;
  if (!plan) return undefined;
  const extraction = new Extraction(page, config, pageContext);
  const trace = readField(extraction, plan, [pageScope(extraction)])[0] as ValueTrace;
  // On the last page, a pager often keeps its link, but disabled and pointing to "#".
  const elements = sourceItemsOf(trace).map(({ range }) =>
    page.document.elements.findLast(({ start, startTagEnd }) => start <= range.start && range.start < startTagEnd),
  );
  if (elements[0] && elements.every((element) => element && isDisabled(element))) return undefined;
  for (const found of extraction.takeFindings()) {
    const [link] = elements;
    if (link && hasCode(found, 'wrong-type') && 'advice' in found.data) {
      const place = { rule: found.rule, range: found.range, path: trace.path, custom: plan.message };
      const advice = adviceForLink(link);
      findings.push(advice ? finding('wrong-type', { ...found.data, advice }, place) : found);
    } else findings.push(found);
  }
  const isLast = trace.state === 'absent' || leadsToItself(page, config, pageContext, trace, elements[0]);
  return isLast ? undefined : trace;
}

/**
 * Many pagers link the last page to itself. Such a link does not end the list if it has an event handler, which may
 * still load the next page.
 */
function leadsToItself(
  { url }: PageText,
  config: Config,
  { pageNumber = 1 }: PageContext,
  trace: ValueTrace,
  link: Element | undefined,
): boolean {
  const isSubmission = pageNumber === 1 && startsWithSubmission(config);
  // Two URLs that are equal after redaction may have been different.
  if (url === undefined || isSubmission || url.includes(REDACTED) || trace.state !== 'ok') return false;
  if (link?.tag.attrs.some(({ name, value }) => HANDLER_ATTRIBUTE.test(name) && !NO_OP.test(value))) return false;
  const [own, linked] = [url, resultOf(trace) as string].map((each) =>
    withoutFragment(resolveUrl(each, undefined) ?? '', Boolean(config.request.browser)),
  );
  return own !== '' && own === linked;
}

/** True if this page alone shows that its lists are complete. `next` is the page's link to a further page. */
export function isOnlyPage(config: Config, next: ValueTrace | Link | undefined, pageNumber = 1): boolean {
  if (hasUrlList(config)) return false;
  return !config.next || (config.next.link !== undefined && !next && pageNumber === 1);
}

/**
 * Returns advice for a next link that is not a URL. Ignoring a link that runs a script would truncate the list, so only
 * a link that does nothing gets the advice to ignore it.
 */
function adviceForLink(link: Element): string | undefined {
  const href = link.attribute('href') ?? '';
  const isScripted = [link, ...descendantsOf(link)].some(
    ({ name, tag }) =>
      name === 'button' ||
      name === 'input' ||
      tag.attrs.some((attribute) => SCRIPT_ATTRIBUTE.test(attribute.name) && !NO_OP.test(attribute.value)),
  );
  if (isScripted || (/^\s*javascript:/i.test(href) && !NO_OP.test(href))) return nextLinkAdvice(undefined);
  return href && NO_OP.test(href) ? nextLinkAdvice(href) : undefined;
}

/** True if the element is marked as disabled, or is the only child of an element that is. */
export function isDisabled(element: Element): boolean {
  const parent = parentOf(element);
  return [element, ...(parent && childrenOf(parent).length === 1 ? [parent] : [])].some(
    (each) =>
      each.attribute('aria-disabled') === 'true' ||
      each.attribute('disabled') !== undefined ||
      each
        .attribute('class')
        ?.split(/\s+/)
        .some((name) => DISABLED_CLASS.test(name)),
  );
}

/** Collects the `next` and `follow` links from a page's traces. `encoding` is the page's encoding. */
export function linksOf(
  config: Config,
  { trace, next }: { trace: readonly Trace[]; next?: ValueTrace },
  pageNumber: number,
  encoding: string,
): Links {
  const follows = followsByRule(config.fields, pageNumber);
  const linksIn = (value: ValueTrace, rule: string): Link[] => {
    const addresses = value.message === undefined ? [resultOf(value) ?? []].flat() : [];
    return addresses.map((address, index) => {
      const item = value.items[index];
      const written = item?.text ?? '';
      return {
        address: encodeQuery(withoutFragment(address as string, Boolean(config.request.browser)), written, encoding),
        range: item?.range ?? { start: 0, end: 0 },
        rule,
      };
    });
  };
  const links: Links = { next: next && linksIn(next, 'next')[0], followed: [], lists: [] };
  const collect = (siblings: readonly Trace[]): void => {
    for (const field of siblings) {
      if (field.kind !== 'value') for (const { fields } of field.records) collect(fields);
      const follow = follows.get(field.rule);
      if (!follow) continue;
      const value = siblings.find(({ name }) => name === follow.link) as ValueTrace;
      if (value.many) links.lists.push(field.path);
      linksIn(value, field.rule).forEach((link, index) => {
        const path = value.many ? `${field.path}[${index}]` : field.path;
        const { contract, mayBeGone, isOnce } = follow;
        links.followed.push({ ...link, path, contract: contract.value, mayBeGone, isOnce });
      });
    }
  };
  if (follows.size > 0) collect(trace);
  return links;
}

function followsByRule(fields: readonly FieldPlan[], pageNumber: number): Map<string, Follow> {
  const unneeded = fieldsOptionalOnPage(fields, pageNumber);
  return new Map(
    allFields(fields).flatMap((field): [string, Follow][] =>
      field.kind === 'value' && field.follow && !unneeded.some(({ rule }) => isWithinRule(field.rule, rule))
        ? [[field.rule, field.follow]]
        : [],
    ),
  );
}

/**
 * Encodes the URL as a browser would: non-ASCII characters that the page has `written` in the query are percent-encoded
 * in the page's own encoding, not in UTF-8.
 */
function encodeQuery(url: string, written: string, encoding: string): string {
  const runs = encoding.startsWith('utf-') ? [] : (written.toWellFormed().match(/[^\0-\x7f]+/g) ?? []);
  if (runs.length === 0) return url;
  const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
  return url.replace(/\?[^#]*/, (query) =>
    runs.reduce(
      (text, run) => text.replace(encodeURIComponent(run), () => percentEncodeAfterEncoding(encoding, run, ' "#\'<>')),
      query,
    ),
  );
}
