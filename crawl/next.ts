// The kinds of `next`: whether a page has a further one, and the request for it.
import type { Config } from '../core/contract/schema';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import { startTagOf } from '../core/parse/tree';
import type { Range } from '../core/range';
import { nextControl, submittedForm } from '../core/requests/form';
import { nextRequest } from '../core/requests/next';
import type { Request, RequestContext } from '../core/requests/request';
import { HAS_NEXT_ATTRIBUTE } from '../core/requests/steps';
import { contentOf, type Finding } from '../core/result';
import { passes } from '../core/status';
import { pagerOf } from '../core/verdict/more-pages';
import { baseOf, formPageOf, linkRequest, type PageReading } from './page';

/** The way from a page to the next. */
export interface Onward {
  /** Set if the page gives one, which then says which page is meant. */
  address?: string;
  range?: Range;
  /** Nothing says that there is such a page, so an empty one or the `count` has to end the list. */
  isGuess?: boolean;
}

/** A page of a list, as `next` sees it. */
export interface Turn {
  page: PageReading;
  /** The first page of the same address. */
  first: PageReading;
  config: Config;
  context: RequestContext;
}

interface NextKind {
  /** Undefined on the last page. `isSaved` says that the headers of its response are unknown. */
  find: (turn: Turn, isSaved: boolean) => Onward | undefined;
  /** Throws a `Refusal`. */
  request: (turn: Turn) => Request;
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
    find(turn) {
      // A recording goes on past a page that breaks its contract, but an error says nothing about further pages.
      const { status } = turn.page.analysis.result;
      if (!passes(status) && status !== 'contract-failed') return undefined;
      try {
        return computedRequest(turn) && { isGuess: true };
      } catch (error) {
        // It is reported if the list has to go on.
        if (error instanceof Refusal) return { isGuess: true };
        throw error;
      }
    },
    request: (turn) => computedRequest(turn)!,
  },
  submit: {
    find({ page: { analysis }, config }) {
      const control = analysis.page && nextControl(analysis.page.document, config);
      return control && { range: startTagOf(control) };
    },
    request: ({ page, config, context }) =>
      submittedForm(formPageOf(page), config.next!.submit!, config, context, page.given.pageNumber ?? 1),
  },
  click: {
    find: ({ page: { analysis } }) =>
      analysis.page?.document.elements[0]?.attribute(HAS_NEXT_ATTRIBUTE) === undefined ? undefined : {},
    // The browser has drawn the page already, so the address only names it.
    request: ({ page, first }) => linkRequest(`${baseOf(first)}#page-${(page.given.pageNumber ?? 1) + 1}`),
  },
} satisfies Record<string, NextKind>;

function computedRequest({ page: { analysis, given }, first, config, context }: Turn): Request | undefined {
  const { fields } = contentOf(analysis.result);
  return nextRequest(config, context, { url: baseOf(first), pageNumber: given.pageNumber ?? 1, fields });
}

export function nextKindOf({ next }: Config): NextKind | undefined {
  const name = (Object.keys(NEXT_KINDS) as (keyof typeof NEXT_KINDS)[]).find((key) => next?.[key] !== undefined);
  return name && NEXT_KINDS[name];
}

/** For a page on which a header or a form's control has ended the list. The core does this for a link. */
export function missedPager({ analysis: { page }, given }: PageReading, config: Config): Finding[] {
  const isJudgedHere = config.builtInSigns && (config.next?.header ?? config.next?.submit) !== undefined;
  const pager = isJudgedHere && page && pagerOf(page, config, given.pageNumber);
  return pager ? [finding('missing-next', pager.evidence, { rule: 'next', range: pager.range })] : [];
}
