export function resolveUrl(href: string, base: string | undefined): string | undefined {
  // `URL.parse` is newer than the Node of the oldest VS Code that the extension allows.
  try {
    return new URL(href, base).href;
  } catch {
    return undefined;
  }
}

/** Any scheme counts, so that a wrong one is refused as a URL, without being echoed as a file name. */
export function isUrl(page: string): boolean {
  return /^\s*[a-z][a-z\d+.-]+:\/\//i.test(page);
}

/** Only names that hardly ever tell one page from another. */
const SECRET_PARAMETER =
  /([?&](?:(?:access|auth|api|private|x-amz-security)[-_]?token|token|(?:api|access)[-_]?key|(?:client_)?secret|password|sig|(?:x-amz-|x-goog-)?(?:signature|credential))=)[^&#]+/gi;

/** A PAGE argument as it may be shown and stored: as given, less a user name, a password and tokens in its query. */
export function withoutSecrets(page: string): string {
  if (!isUrl(page)) return page;
  // In a URL that does not parse, the password may be what holds the slash.
  const userInfo = URL.canParse(page) ? /(?<=:\/\/[/\\]*)[^/\\?#]*@/ : /(?<=:\/\/).*@/s;
  return page.replace(userInfo, '').replace(SECRET_PARAMETER, '$1REDACTED');
}
