// Whether a baseline is of the page that is being checked.
import type { Result } from '../../core/result';
import { isUrl, withoutSecrets } from '../../core/url';

/** What a signed link carries beside its signature, and renews with it. */
const SIGNING_PARAMETER = /^(?:x-amz-.*|x-goog-.*|expires)$/i;

/** The address that the user gave: not where it redirects to, and not a saved file's name. */
export function addressOf({ page }: Result, url: string | undefined): string | undefined {
  const given = url ?? (page && isUrl(page) ? page : undefined);
  return given !== undefined && URL.canParse(given) ? withoutSecrets(new URL(given).href) : undefined;
}

/** `query` may be another page, or only a date or a cache buster. */
export function addressDifference(a: string, b: string): 'place' | 'query' | undefined {
  const [first, second] = [partsOf(a), partsOf(b)];
  if (first.place !== second.place) return 'place';
  return first.query === second.query ? undefined : 'query';
}

function partsOf(address: string): { place: string; query: string } {
  const { host, pathname, searchParams, hash } = new URL(withoutSecrets(address));
  // Of fragments, only an application's route names a page.
  const route = /^#[!/]/.test(hash) ? hash : '';
  searchParams.sort();
  const parameters = [...searchParams].filter(([name, value]) => value !== 'REDACTED' && !SIGNING_PARAMETER.test(name));
  return { place: host + pathname.replace(/\/$/, '') + route, query: JSON.stringify(parameters) };
}
