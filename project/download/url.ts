import { unescape } from 'node:querystring';
import { nameFromPage } from '../contracts';

/** Any scheme counts, so that a wrong one is refused as a URL, without being echoed as a file name. */
export function isUrl(page: string): boolean {
  return /^\s*[a-z][a-z\d+.-]+:\/\//i.test(page);
}

/** A PAGE argument as it may be shown: as given, less a user name and password. */
export function withoutUserInfo(page: string): string {
  if (!isUrl(page)) return page;
  // In a URL that does not parse, the password may be what holds the slash.
  return page.replace(URL.canParse(page) ? /(?<=:\/\/[/\\]*)[^/\\?#]*@/ : /(?<=:\/\/).*@/s, '');
}

/** From the path's last step, or else the host. The query is left out, as it may hold a token. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return 'page';
  const { hostname, pathname } = new URL(url);
  const steps = pathname.split('/').map((step) => unescape(step).replace(/\.(x?html?|php|aspx?|jsp)$/i, ''));
  return nameFromPage(steps.findLast((step) => step && step !== 'index') ?? hostname);
}

export function fixtureNameFor(url: string): string {
  return `${nameFromUrl(url)}.html`;
}
