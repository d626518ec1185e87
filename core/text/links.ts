import type { Document } from '../parse/tree';

/** What the page's relative links are relative to: its `<base href>` on top of the URL it came from. */
export function baseUrlOf(document: Document, pageUrl: string | undefined): string | undefined {
  const base = document.elements.find(
    (element) => element.name === 'base' && element.isHtml && element.attribute('href') !== undefined,
  );
  return (base && resolveUrl(base.attribute('href')!, pageUrl)) ?? pageUrl;
}

export function resolveUrl(href: string, base: string | undefined): string | undefined {
  return URL.parse(href, base)?.href;
}

/** Credentials must never reach a result or a file, and a base URL would hand them to every link. */
export function withoutCredentials(url: string): string {
  const parsed = new URL(url);
  parsed.username = parsed.password = '';
  return parsed.href;
}
