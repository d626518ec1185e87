import type * as ToughCookie from 'tough-cookie';

/** The cookies of one run. The library, with its list of public suffixes, is loaded once a server sets one. */
export class Cookies {
  private jar?: ToughCookie.CookieJar;

  get isEmpty(): boolean {
    return this.jar === undefined;
  }

  keep(url: URL, setCookies: readonly string[] = []): void {
    for (const cookie of setCookies) {
      this.jar ??= new (require('tough-cookie') as typeof ToughCookie).CookieJar(undefined, { looseMode: true });
      this.jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
  }

  /** The Cookie header. Of the user's own, one that the server has set anew gives way. */
  headerFor(url: URL, given: string | undefined): string | undefined {
    const kept = this.jar?.getCookiesSync(url.href) ?? [];
    if (kept.length === 0) return given;
    const own = (given?.split(/;\s*/) ?? []).filter((pair) => !kept.some(({ key }) => pair.startsWith(`${key}=`)));
    return [...own, ...kept.map((cookie) => cookie.cookieString())].join('; ');
  }
}
