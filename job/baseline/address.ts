// Which page a baseline is of.
import type { Contract } from '../../core/contract/contract';
import type { Result } from '../../core/result';
import { isUrl, REDACTED, withoutSecrets } from '../../core/url';
import { SIGNING_PARAMETER } from '../../crawl/redirects';

/** The address that the user gave: not where it redirects to, and not a saved file's name. */
export function addressOf({ page }: Pick<Result, 'page'>, url: string | undefined): string | undefined {
  const given = url ?? (page && isUrl(page) ? page : undefined);
  return given !== undefined && URL.canParse(given) ? withoutSecrets(new URL(given).href) : undefined;
}

/** Whether the contract's own `url` may give another address on another day. Its `jobAddress` does not. */
export function hasComputedUrl({ config }: Contract): boolean {
  return [config.url ?? []].flat()[0]?.includes('{{') ?? false;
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
