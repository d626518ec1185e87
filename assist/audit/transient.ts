// Finds the parts that a valid page may or may not have, such as dialogs and advertisements. No rule may require them.
import type { Analysis } from '../../core/analyse';
import type { Config } from '../../core/contract/schema';
import { lineSpans, sourceRanges } from '../../core/text/source-map';
import { looksLikePager } from '../../core/fields/records/lookalikes';
import { childrenOf, descendantsOf, type Element, outermost, rangeOf } from '../../core/parse/tree';
import { countWhile, containsRange, type Range } from '../../core/range';
import { concealerOf } from '../../core/text/concealed';
import { AGREEING_LABEL, CONSENT_TOPIC, DIALOGS, NOTICE_NAME } from '../../core/verdict/walls';
import { selectAll } from '../../core/select/select';
import { isWholePage, lineageOf } from '../elements';
import { wordsOfName } from '../infer/markup-names';
import { type IndexedText, pageIndexOf } from '../infer/page-index';
import { transientElementsOf } from '../infer/steady';
import { allTraces } from '../pages';

export interface TransientParts {
  parts: Element[];
  /** The lines of the page's text that occur only inside these parts. */
  lines: Set<string>;
  /** Returns true if an element has text outside these parts. An empty element may be the slot for an advertisement. */
  hasStableText: (element: Element) => boolean;
}

/** Names that markup uses for a dialog, a pager or an advertisement, whatever the page's language. */
const TRANSIENT_NAME =
  /\b(?:modal|\w*popup|overlay|dialog|pager|paging|pagina\w+|page numbers|load more|ads?|adsbygoogle|adslot|advert\w*|sponsor\w*|promo|dfp|gpt)\b/;
/** The maximum size of a pager, in letters. */
const MAX_PAGER_LETTERS = 100;

export function transientPartsOf(analysis: Analysis, config: Config): TransientParts {
  const page = analysis.page!;
  const values = allTraces(analysis.trace).flatMap((trace) => (trace.kind === 'value' ? trace.items : []));
  const index = pageIndexOf(page, config, analysis.result.meta.checkedAt);
  const { document } = page;
  const select = (selector: string): Element[] => selectAll(document, selector, 'require');
  const bodyStart = select('body')[0]?.start ?? 0;
  const isInBody = ({ start }: Range): boolean => start >= bodyStart;
  const [main] = [
    ...select('main').map(rangeOf),
    ...values.map(({ range }) => range).filter(isInBody),
    ...select('h1').map(rangeOf),
  ];
  // Exclude wrappers of the main content, which may have a class such as `has-ads` or `modal-open`.
  const isPart = (element: Element): boolean =>
    !isWholePage(element) &&
    (main ? !containsRange(rangeOf(element), main) : 2 * index.sizeOf(element) < index.letters.length);
  const hasTransientName = (element: Element): boolean => {
    const names = ['id', 'class', 'aria-label', 'rel'].flatMap((key) => element.attribute(key) ?? []).join(' ');
    return NOTICE_NAME.test(names.toLowerCase()) || TRANSIENT_NAME.test(wordsOfName(names).join(' ').toLowerCase());
  };
  const isPager = (element: Element): boolean =>
    index.sizeOf(element) < MAX_PAGER_LETTERS &&
    childrenOf(element).some((child) => child.name === 'a' || child.name === 'li') &&
    looksLikePager(
      descendantsOf(element),
      index.textNodesIn(element).map(({ node }) => node.value.trim()),
    );
  const landmarks = new Set(select('body > footer, body > * > footer, nav').flatMap(lineageOf));
  const notices = select('button, [role=button]')
    .filter((button) => AGREEING_LABEL.test(page.lineOf(button).toLowerCase()))
    .flatMap((button) => lineageOf(button).findLast((outer) => isPart(outer) && !landmarks.has(outer)) ?? [])
    .filter((notice) => CONSENT_TOPIC.test(page.lineOf(notice).toLowerCase()));
  const marked = index.elements.filter(
    (element) => hasTransientName(element) || concealerOf(element) || isPager(element),
  );
  const found = new Set([...transientElementsOf(page), ...[...select(DIALOGS), ...notices, ...marked].filter(isPart)]);
  const parts = outermost(
    document.elements.filter((element) => found.has(element)),
    document,
  );
  const inParts = new Set(parts.flatMap((part) => [part, ...descendantsOf(part)]));
  const isStable = ({ node }: IndexedText): boolean => !inParts.has(node.parent as Element);
  const spans = lineSpans(page.text);
  const places = parts.map(rangeOf);
  const isInPart = sourceRanges(page.mappedRendering(), document.source, spans).map((range) => {
    const place = places[countWhile(places, ({ start }) => start <= range.start) - 1];
    return place !== undefined && containsRange(place, range);
  });
  const textsOf = (isTransient: boolean): string[] =>
    spans.filter((_, at) => isInPart[at] === isTransient).map(({ start, end }) => page.text.slice(start, end));
  const lines = new Set(textsOf(true));
  for (const line of textsOf(false)) lines.delete(line);
  return { parts, lines, hasStableText: (element) => index.textNodesIn(element).some(isStable) };
}
