// A page that the crawl asks for, and the answer that it gets.
import type { Analysis, Given } from '../core/analyse';
import type { Contract, ContractFile } from '../core/contract/contract';
import type { Document } from '../core/parse/tree';
import type { Fill, Request } from '../core/requests/request';
import type { Fields, Finding } from '../core/result';

export interface WantedPage {
  /** It is made from redacted pages, and `${NAME}` is unfilled, so a replay asks for the same. */
  request: Request;
  /** The request as it is sent, and the contract with the real values of its variables. Throws a `Refusal`. */
  reveal(this: void, fill: Fill): { request: Request; contract: Contract };
  contract: Contract;
  /** Set if `follow` or `before` led to this contract. */
  file?: ContractFile;
  /** The fields of the `before` contracts, which `contract` already has as variables. */
  vars?: Fields;
  /** The page that the run is about, and that a fixture holds. */
  isFirst?: boolean;
  /** Its address is written in a contract or was given by the user, and comes from no page. */
  isStart?: boolean;
  /** It is read for `request.before`. */
  isBefore?: boolean;
  /** It is read only for the form that `request.submit` sends. */
  hasForm?: boolean;
  /** The request sends a form, whose values may stand in its query. */
  isSubmitted?: boolean;
  pageNumber?: number;
  /** The run goes on without it if it is gone. */
  mayBeGone?: boolean;
  /** Where a redirect may lead. By default, anywhere. */
  origins?: ReadonlySet<string>;
}

/** All that a further request is made from. */
export interface PageReading {
  analysis: Analysis;
  given: Given;
  /** The `rel=next` of its Link header. */
  nextLink?: string;
}

/** A page that has been read. */
export interface RunPage extends PageReading {
  /** The same page with its secrets, where that differs. Only requests are made from it. */
  original?: PageReading;
  /** The fields with `secret: true` that were read before their values were taken out of the page. */
  hidden?: string[];
  /** Of a download: the address before its redirects. */
  requestedUrl?: string;
  /** What findings call it. */
  name?: string;
  /** Set if `follow` or `before` led to its contract. */
  file?: ContractFile;
  /** The page, or what the server sent with an error status. */
  bytes?: Uint8Array;
  /** What hiding secrets did to it. Unset if there were no bytes to analyse. */
  warnings?: Finding[];
  /** It was read only for its form, so the contract's rules are not about it. */
  hasForm?: boolean;
  /** The server says that there is no such page. */
  isGone?: boolean;
  /** Its download failed in a way that those of the site's other pages are likely to. */
  isOutage?: boolean;
  /** Set if it is on disk. */
  path?: string;
}

export function linkRequest(url: string): Request {
  return { method: 'GET', url, headers: {} };
}

/** Where a page came from, or else where its contract says. */
export function baseOf({ given, analysis }: PageReading): string | undefined {
  return given.url ?? analysis.page?.url;
}

/** For a page that could be parsed. */
export function formPageOf(page: PageReading): { document: Document; url: string | undefined } {
  return { document: page.analysis.page!.document, url: baseOf(page) };
}

/** The address by which a page is known. A form's values are left out, as a password may be among them. */
export function addressOf({ request, isSubmitted }: Pick<WantedPage, 'request' | 'isSubmitted'>): string {
  return isSubmitted ? request.url.split('?', 1)[0]! : request.url;
}

/** What findings call it. The pages that a form turns share an address, so their names have their number. */
export function nameOf(wanted: WantedPage, shown: (address: string) => string): string {
  const { isSubmitted, request, pageNumber = 1 } = wanted;
  const isNumbered = (isSubmitted || request.method === 'POST') && pageNumber > 1;
  return shown(addressOf(wanted)) + (isNumbered ? `#page-${pageNumber}` : '');
}
