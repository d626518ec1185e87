// Which page a baseline is of.
import type { Contract } from '../../core/contract/contract';
import type { Result } from '../../core/result';
import { isUrl, REDACTED, withoutSecrets } from '../../core/url';
import { SIGNING_PARAMETER } from '../../crawl/redirects';

/** The address that the user gave: not where it redirects to, and not a saved file's name. */
export function addressOf({ page }: Result, url: string | undefined): string | undefined {
  const given = url ?? (page && isUrl(page) ? page : undefined);
  return given !== undefined && URL.canParse(given) ? withoutSecrets(new URL(given).href) : undefined;
}

/** The address that the contract's `url` gives under its variables, with the date left unfilled. */
export function ownAddressOf({ config }: Contract): string | undefined {
  return config.url;
}

export function isSameAddress(a: string, b: string): boolean {
  return identityOf(a) === identityOf(b);
}

function identityOf(address: string): string {
  const { host, pathname, searchParams, hash } = new URL(withoutSecrets(address));
  // Of fragments, only an application's route names a page.
  const route = /^#[!/]/.test(hash) ? hash : '';
  searchParams.sort();
  const parameters = [...searchParams].filter(([name, value]) => value !== REDACTED && !SIGNING_PARAMETER.test(name));
  return JSON.stringify([host, pathname.replace(/\/$/, ''), route, parameters]);
}
