// Which pages a contract's run may have.
import { wholeExpressionOf } from './request-plan';
import type { Config } from './schema';

/** `url` is a list, or one expression, which may give a list. */
export function hasAddressList({ url }: Pick<Config, 'url'>): boolean {
  return typeof url === 'string' ? wholeExpressionOf(url) !== undefined : url !== undefined;
}

/** Whether its lists may go on from one page to another. */
export function joinsPages(config: Config): boolean {
  return config.next !== undefined || hasAddressList(config);
}

/** Whether a page has to be read before its first one: that of another contract, or the one with its form. */
export function hasPreparation({ request }: Config): boolean {
  return request.submit !== undefined || [request.before ?? []].flat().length > 0;
}

/** Whether its first page answers a form or a POST, and so is not the page that its address gives. */
export function startsWithAnswer({ request: { form, json, submit } }: Config): boolean {
  return (form ?? json ?? submit) !== undefined;
}
