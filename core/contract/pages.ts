// Predicates about which pages a contract's run reads.
import { wholeExpressionOf } from './request-plan';
import type { Config } from './schema';

/** True if `url` is a list, or a single expression (which may return a list). */
export function hasUrlList({ url }: Pick<Config, 'url'>): boolean {
  return typeof url === 'string' ? wholeExpressionOf(url) !== undefined : url !== undefined;
}

/** True if the contract's lists may continue across several pages. */
export function joinsPages(config: Config): boolean {
  return config.next !== undefined || hasUrlList(config);
}

/** True if another page must be read before the first page: that of a `before` contract, or the page with the form. */
export function hasPreliminaryRequest({ request }: Config): boolean {
  return request.submit !== undefined || [request.before ?? []].flat().length > 0;
}

/** True if the first page is the response to a form or a POST, and so differs from a plain GET of `url`. */
export function startsWithSubmission({ request: { form, json, submit } }: Config): boolean {
  return (form ?? json ?? submit) !== undefined;
}
