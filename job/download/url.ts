import { unescape } from 'node:querystring';
import { REDACTED, withoutSecrets } from '../../core/url';
import { nameFromPage } from '../../project/contracts';

/** From the path's last segment, or else the host. The query is left out, and so is a secret in the path. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return 'page';
  const { hostname, pathname } = new URL(url);
  const segments = withoutSecrets(pathname)
    .replace(new RegExp(`(?:;[^;/=]*=)?${REDACTED}`, 'g'), '')
    .split('/')
    .map((segment) => unescape(segment).replace(/\.(x?html?|php|aspx?|jsp|json)$/i, ''));
  return nameFromPage(segments.findLast((segment) => segment && segment !== 'index') ?? hostname);
}
