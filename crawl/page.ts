// The types for a page that the crawl requests, and for the page that it receives.
import type { Analysis, CheckContext } from '../core/analyse';
import type { Contract, ContractFile } from '../core/contract/contract';
import type { Document } from '../core/parse/tree';
import type { FillSecrets, Request } from '../core/requests/request';
import type { Fields, Finding } from '../core/result';

export interface WantedPage {
  /**
   * The redacted request. It is built from redacted pages and leaves `${NAME}` unfilled, so a replay builds the same
   * one.
   */
  request: Request;
  /**
   * Returns the real request to send, and the contract with the real values of its variables. Can throw a `Refusal`.
   */
  reveal(this: void, fill: FillSecrets): { request: Request; contract: Contract };
  contract: Contract;
  /** Set if `follow` or `before` led to this contract. */
  file?: ContractFile;
  /** The fields of the `before` contracts, which `contract` already has as variables. */
  vars?: Fields;
  /** True for the run's main page, which is the page that is saved as the fixture. */
  isFirst?: boolean;
  /** True if the URL comes from a contract or from the user, and not from a link on a page. */
  isStart?: boolean;
  /** True if the page is read for `request.before`. */
  isBefore?: boolean;
  /** True if the page is read only for the form that `request.submit` sends. */
  hasForm?: boolean;
  /** True if the request submits a form, so its query may contain the form's values. */
  isSubmitted?: boolean;
  pageNumber?: number;
  /** If true, a 404 or 410 gives null instead of failing the run. */
  mayBeGone?: boolean;
  /** The origins that a redirect may lead to. By default, any origin. */
  origins?: ReadonlySet<string>;
}

/** The parts of a page that are needed to build the next request. */
export interface PageReading {
  analysis: Analysis;
  checkContext: CheckContext;
  /** The `rel=next` URL of the response's Link header. */
  nextLink?: string;
}

/** A page that has been read. */
export interface RunPage extends PageReading {
  /** The same page without redaction, if that differs. It is used only to build requests. */
  original?: PageReading;
  /** The names of the `secret: true` fields that were read before their values were redacted from the page. */
  hidden?: string[];
  /** For a downloaded page: the URL before any redirect. */
  requestedUrl?: string;
  /** The name that findings use for the page. */
  name?: string;
  /** Set if `follow` or `before` led to the page's contract. */
  file?: ContractFile;
  /** The page, or what the server sent with an error status. */
  bytes?: Uint8Array;
  /** The findings that redaction caused. Undefined if there were no bytes to analyse. */
  warnings?: Finding[];
  /** True if the page was read only for its form, so the contract's rules do not apply to it. */
  hasForm?: boolean;
  /** True if the server responded with 404 or 410. */
  isGone?: boolean;
  /** True if the download failed in a way that will probably affect the site's other pages too. */
  isOutage?: boolean;
  /** The file's path, if the page is on disk. */
  path?: string;
}

export function linkRequest(url: string): Request {
  return { method: 'GET', url, headers: {} };
}

/** Returns the URL that a page came from, or else the URL that its contract states. */
export function pageUrlOf({ checkContext, analysis }: PageReading): string | undefined {
  return checkContext.url ?? analysis.page?.url;
}

/** Returns what is needed to submit a page's form. The page must have been parsed successfully. */
export function formPageOf(page: PageReading): { document: Document; url: string | undefined } {
  return { document: page.analysis.page!.document, url: pageUrlOf(page) };
}

/** Returns the URL that identifies a page. A submitted form's query is removed, because it may contain a password. */
export function addressOf({ request, isSubmitted }: Pick<WantedPage, 'request' | 'isSubmitted'>): string {
  return isSubmitted ? request.url.split('?', 1)[0]! : request.url;
}

/**
 * Returns the name that findings use for a page. Pages that are reached by a form share a URL, so `#page-N` is added.
 */
export function nameOf(wanted: WantedPage, redact: (address: string) => string): string {
  const { isSubmitted, request, pageNumber = 1 } = wanted;
  const isNumbered = (isSubmitted || request.method === 'POST') && pageNumber > 1;
  return redact(addressOf(wanted)) + (isNumbered ? `#page-${pageNumber}` : '');
}
