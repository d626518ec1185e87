// Determines which URL a baseline belongs to, and whether two URLs mean the same page.
import type { Contract } from '../../core/contract/contract';
import type { Result } from '../../core/result';
import { isUrl, REDACTED, withoutSecrets } from '../../core/url';
import { SIGNING_PARAMETER } from '../../crawl/redirects';

/** Returns the URL that the user gave, without secrets. It is never a redirect's target or the name of a saved file. */
export function addressOf({ page }: Pick<Result, 'page'>, url: string | undefined): string | undefined {
  const address = url ?? (page && isUrl(page) ? page : undefined);
  return address !== undefined && URL.canParse(address) ? withoutSecrets(new URL(address).href) : undefined;
}

/** True if the contract's `url` has an expression, and so may differ from day to day. `jobAddress` stays the same. */
export function hasComputedUrl({ config }: Contract): boolean {
  return [config.url ?? []].flat()[0]?.includes('{{') ?? false;
}

export function isSameAddress(a: string, b: string): boolean {
  return identityOf(a) === identityOf(b);
}

function identityOf(address: string): string {
  const { host, pathname, searchParams, hash } = new URL(withoutSecrets(address));
  // The fragment is ignored unless it is the route of a single-page application, such as `#/jobs` or `#!jobs`.
  const route = /^#[!/]/.test(hash) ? hash : '';
  searchParams.sort();
  const parameters = [...searchParams].filter(([name, value]) => value !== REDACTED && !SIGNING_PARAMETER.test(name));
  return JSON.stringify([host, pathname.replace(/\/$/, ''), route, parameters]);
}
