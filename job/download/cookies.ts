// A cookie jar for one run. tough-cookie and its public suffix list are loaded only when a server sets a cookie.
import type * as ToughCookie from 'tough-cookie';
import type { Fetcher } from './request';

/** A cookie in the form that is exchanged with the browser driver. */
export interface Cookie {
  name: string;
  value: string;
  domain: string;
  isHostOnly: boolean;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite?: 'Strict' | 'Lax' | 'None';
}

const SAME_SITE: Partial<Record<string, Cookie['sameSite']>> = { strict: 'Strict', lax: 'Lax', none: 'None' };

export class Cookies {
  private jar?: ToughCookie.CookieJar;

  get isEmpty(): boolean {
    return this.jar === undefined;
  }

  all(): Cookie[] {
    let kept: ToughCookie.Cookie[] = [];
    // The store is in memory, so it calls back synchronously.
    this.jar?.store.getAllCookies((_, cookies) => (kept = cookies ?? []));
    return kept
      .filter((cookie) => cookie.TTL() > 0)
      .map(({ key, value, domain, hostOnly, path, secure, httpOnly, sameSite = '' }) => ({
        name: key,
        value,
        domain: domain!,
        isHostOnly: hostOnly === true,
        path: path!,
        secure,
        httpOnly,
        sameSite: SAME_SITE[sameSite],
      }));
  }

  /**
   * Replaces the cookies that were passed to a browser (`previous`) with those that it has after rendering (`current`).
   */
  update(previous: readonly Cookie[], current: readonly Cookie[]): void {
    for (const { domain, path, name } of previous) this.jar?.store.removeCookie(domain, path, name, () => {});
    for (const { name: key, isHostOnly: hostOnly, sameSite, ...rest } of current) {
      const { Cookie, CookieJar } = require('tough-cookie') as typeof ToughCookie;
      const cookie = new Cookie({ ...rest, key, hostOnly, sameSite: sameSite?.toLowerCase() });
      (this.jar ??= new CookieJar()).store.putCookie(cookie, () => {});
    }
  }

  /**
   * Wraps a fetcher so that it sends and stores cookies. `onCookie` is called for each cookie that is sent or received.
   */
  wrap(fetch: Fetcher, onCookie: (name: string, value: string) => void): Fetcher {
    return async (request, limits) => {
      // tough-cookie decodes the URL's path but not the cookie's path. Browsers and curl decode neither, so undo that.
      const url = new URL(request.url);
      url.pathname = url.pathname.replaceAll('%', '%25');
      const kept = this.jar?.getCookiesSync(url.href) ?? [];
      for (const { key, value } of kept) onCookie(key, value);
      // A cookie from the server overrides a user's cookie of the same name.
      const userCookies = request.headers.cookie?.split(/;\s*/) ?? [];
      const own = userCookies.filter((pair) => !kept.some(({ key }) => pair.startsWith(`${key}=`)));
      const cookie = [...own, ...kept.map((each) => each.cookieString())].join('; ');
      const response = await fetch(kept[0] ? { ...request, headers: { ...request.headers, cookie } } : request, limits);
      for (const header of response.headers['set-cookie'] ?? []) {
        const { Cookie, CookieJar } = require('tough-cookie') as typeof ToughCookie;
        const set = Cookie.parse(header, { loose: true });
        if (!set) continue;
        onCookie(set.key, set.value);
        (this.jar ??= new CookieJar()).setCookieSync(set, url.href, { ignoreError: true });
      }
      return response;
    };
  }
}
