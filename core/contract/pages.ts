// Which pages a contract's run may have.
import type { Config } from './schema';

/** `url` is a list, or one expression, which may give a list. */
export function hasAddressList(config: Config): boolean {
  const url: unknown = config.url;
  return Array.isArray(url) || (typeof url === 'string' && /^\s*\{\{(?:(?!\}\}.*\{\{).)*\}\}\s*$/s.test(url));
}

/** Whether its lists may go on from one page to another. */
export function joinsPages(config: Config): boolean {
  return config.next !== undefined || hasAddressList(config);
}

/** Whether a page has to be read before its first one: that of another contract, or the one with its form. */
export function hasPreparation({ request }: Config): boolean {
  return Object.entries(request).some(([key, value]) => (key === 'before' || key === 'submit') && value !== undefined);
}
