import { unescape } from 'node:querystring';
import { REDACTED, withoutSecrets } from '../../core/url';
import { nameFromPage } from '../../project/contracts';

/** From the path's last step, or else the host. The query is left out, and so is a secret in the path. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return 'page';
  const { hostname, pathname } = new URL(url);
  const steps = withoutSecrets(pathname)
    .replace(new RegExp(`(?:;[^;/=]*=)?${REDACTED}`, 'g'), '')
    .split('/')
    .map((step) => unescape(step).replace(/\.(x?html?|php|aspx?|jsp|json)$/i, ''));
  return nameFromPage(steps.findLast((step) => step && step !== 'index') ?? hostname);
}
