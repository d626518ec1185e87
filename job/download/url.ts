import { unescape } from 'node:querystring';
import { nameFromPage } from '../../project/contracts';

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
