// The cookies of one run. The library, with its list of public suffixes, is loaded once a server sets one.
import type * as ToughCookie from 'tough-cookie';
import type { Fetcher } from './request';

/** A cookie as it passes to and from a browser. */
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
    // The store is in memory, and answers at once.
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

  /** Takes over what a browser has made of the cookies that it was `given`. */
  update(given: readonly Cookie[], kept: readonly Cookie[]): void {
    for (const { domain, path, name } of given) this.jar?.store.removeCookie(domain, path, name, () => {});
    for (const { name: key, isHostOnly: hostOnly, sameSite, ...rest } of kept) {
      const { Cookie, CookieJar } = require('tough-cookie') as typeof ToughCookie;
      const cookie = new Cookie({ ...rest, key, hostOnly, sameSite: sameSite?.toLowerCase() });
      (this.jar ??= new CookieJar()).store.putCookie(cookie, () => {});
    }
  }

  /** A fetcher that sends and keeps these cookies. `onCookie` hears of each that the server sets or gets back. */
  around(fetch: Fetcher, onCookie: (name: string, value: string) => void): Fetcher {
    return async (request, limits) => {
      // The library decodes the address's path, but not the cookie's. Browsers and curl decode neither.
      const url = new URL(request.url);
      url.pathname = url.pathname.replaceAll('%', '%25');
      const kept = this.jar?.getCookiesSync(url.href) ?? [];
      for (const { key, value } of kept) onCookie(key, value);
      // Of the user's own cookies, one that the server has set anew gives way.
      const given = request.headers.cookie?.split(/;\s*/) ?? [];
      const own = given.filter((pair) => !kept.some(({ key }) => pair.startsWith(`${key}=`)));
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
