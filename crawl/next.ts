// Implements each kind of `next`: how to detect that a page has a next page, and how to request that page.
import type { Config } from '../core/contract/schema';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import { startTagOf } from '../core/parse/tree';
import type { Range } from '../core/range';
import { nextControl, formSubmissionRequest } from '../core/requests/form';
import { nextRequest } from '../core/requests/next';
import type { Request, RequestContext } from '../core/requests/request';
import { HAS_NEXT_ATTRIBUTE } from '../core/requests/steps';
import { contentOf, type Finding } from '../core/result';
import { passes } from '../core/status';
import { pagerOf } from '../core/verdict/more-pages';
import { pageUrlOf, formPageOf, linkRequest, type PageReading } from './page';

/** What a page reveals about the next page. */
export interface NextPage {
  /** The next page's URL, if the page provides one that identifies it. */
  address?: string;
  range?: Range;
  /** True if nothing shows that the next page exists. The list must then end at an empty page or at its `count`. */
  isGuess?: boolean;
}

/** The input from which the next page of a list is found and requested. */
export interface NextContext {
  page: PageReading;
  /** The first page of the same address. */
  first: PageReading;
  config: Config;
  context: RequestContext;
}

interface NextKind {
  /** Returns undefined on the last page. `isSaved` is true for a saved page, whose response headers are unknown. */
  find: (nextContext: NextContext, isSaved: boolean) => NextPage | undefined;
  /** Builds the request for the next page. Throws a `Refusal` if that is not possible. */
  request: (nextContext: NextContext) => Request;
}

const NEXT_KINDS = {
  link: {
    find: ({ page }) => page.analysis.links.next,
    request: ({ page }) => linkRequest(page.analysis.links.next!.address),
  },
  header: {
    find: ({ page: { nextLink } }, isSaved) =>
      isSaved ? { isGuess: true } : nextLink === undefined ? undefined : { address: nextLink },
    request: ({ page }) => linkRequest(page.nextLink!),
  },
  request: {
    find(nextContext) {
      // A recording continues past a page that fails its contract, but any other failure says nothing about more pages.
      const { status } = nextContext.page.analysis.result;
      if (!passes(status) && status !== 'contract-failed') return undefined;
      try {
        return computedRequest(nextContext) && { isGuess: true };
      } catch (error) {
        // `request` throws this error again, so it is reported only if the list has to continue.
        if (error instanceof Refusal) return { isGuess: true };
        throw error;
      }
    },
    request: (nextContext) => computedRequest(nextContext)!,
  },
  submit: {
    find({ page: { analysis }, config }) {
      const control = analysis.page && nextControl(analysis.page.document, config);
      return control && { range: startTagOf(control) };
    },
    request: ({ page, config, context }) =>
      formSubmissionRequest(formPageOf(page), config.next!.submit!, config, context, page.checkContext.pageNumber ?? 1),
  },
  click: {
    find: ({ page: { analysis } }) =>
      analysis.page?.document.elements[0]?.attribute(HAS_NEXT_ATTRIBUTE) === undefined ? undefined : {},
    // The browser has already rendered the next page, so this URL only serves as its name.
    request: ({ page, first }) => linkRequest(`${pageUrlOf(first)}#page-${(page.checkContext.pageNumber ?? 1) + 1}`),
  },
} satisfies Record<string, NextKind>;

function computedRequest({
  page: { analysis, checkContext },
  first,
  config,
  context,
}: NextContext): Request | undefined {
  const { fields } = contentOf(analysis.result);
  return nextRequest(config, context, { url: pageUrlOf(first), pageNumber: checkContext.pageNumber ?? 1, fields });
}

export function nextKindOf({ next }: Config): NextKind | undefined {
  const name = (Object.keys(NEXT_KINDS) as (keyof typeof NEXT_KINDS)[]).find((key) => next?.[key] !== undefined);
  return name && NEXT_KINDS[name];
}

/**
 * Reports a remaining pager on the page where `next.header` or `next.submit` ended the list. For a plain link, core/
 * does this check.
 */
export function missedPagerFindings({ analysis: { page }, checkContext }: PageReading, config: Config): Finding[] {
  const shouldCheck = config.builtInSigns && (config.next?.header ?? config.next?.submit) !== undefined;
  const pager = shouldCheck && page && pagerOf(page, config, checkContext.pageNumber);
  return pager ? [finding('missing-next', pager.evidence, { rule: 'next', range: pager.range })] : [];
}
