import { selectAll } from '../select/select';
import { resolveUrl } from '../text/links';
import type { PageText } from '../text/page-text';

/** The address that a page gives as its own. */
export function ownUrlOf({ document }: PageText): string | undefined {
  return selectAll(document, 'link[rel=canonical], meta[property="og:url"]', 'url')
    .map((element) => resolveUrl(element.attribute('href') ?? element.attribute('content') ?? '', undefined))
    .find((url) => url?.startsWith('http'));
}
