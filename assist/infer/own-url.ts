import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { resolveUrl } from '../../core/url';

/** The address that a page gives as its own. */
export function ownUrlOf({ document }: PageText): string | undefined {
  return selectAll(document, 'link[rel=canonical], meta[property="og:url"]', 'url')
    .map((element) => resolveUrl(element.attribute('href') ?? element.attribute('content') ?? '', undefined))
    .find((url) => url?.startsWith('http'));
}
