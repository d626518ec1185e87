export function resolveUrl(href: string, base: string | undefined): string | undefined {
  // `URL.parse` is newer than the Node of the oldest VS Code that the extension allows.
  try {
    return new URL(href, base).href;
  } catch {
    return undefined;
  }
}

/** Credentials must never reach a result or a file, and a base URL would hand them to every link. */
export function withoutCredentials(url: string): string {
  const parsed = new URL(url);
  parsed.username = parsed.password = '';
  return parsed.href;
}
