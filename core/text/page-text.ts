import type { TextConfig } from '../contract/schema';
import { lazy } from '../memo';
import { childrenOf, type Document, type Element, outermost, parentOf, rawTextOf, startTagOf } from '../parse/tree';
import { countWhile, type Range } from '../range';
import { selectAll } from '../select/select';
import { resolveUrl } from '../url';
import { textOfOnlyChild, render, type Rendering, type RenderOptions } from './render';
import { type TextRules, textRulesFor } from './rules';
import { sourceRanges } from './source-map';
import { normalizeLine } from '../whitespace';

/** One page's text under one `text` configuration. Whatever a passing check does not need is computed lazily. */
export class PageText {
  readonly rules: TextRules;
  /** The matches of `text.root`. Without a match this is the whole page, so that error markers can still be found. */
  readonly roots: readonly Element[];
  readonly isRootMissing: boolean;
  readonly rendering: Rendering;
  private readonly xmlBases = new Map<Element, string | undefined>();

  constructor(
    readonly document: Document,
    readonly config: TextConfig,
    /** The URL that the page was loaded from. */
    readonly url: string | undefined,
    private readonly isMapped = false,
  ) {
    const matches = config.root === undefined ? [] : outermost(selectAll(document, config.root, 'text.root'), document);
    this.isRootMissing = config.root !== undefined && matches.length === 0;
    this.roots = matches.length > 0 ? matches : [htmlElementOf(document)];
    this.rules = textRulesFor(document, config);
    this.rendering = render(this.roots, this.rules, this.renderOptions(isMapped));
  }

  get text(): string {
    return this.rendering.text;
  }

  readonly baseUrl = lazy(() => baseUrlOf(this.document, this.url));

  /** The base URL for a link at this offset, which `xml:base` may change from element to element. */
  baseUrlAt(offset: number): string | undefined {
    const { baseChanges } = this.document;
    const unresolved: Element[] = [];
    let element = baseChanges[countWhile(baseChanges, (change) => change.offset <= offset) - 1]?.element;
    for (; element && !this.xmlBases.has(element); element = parentOf(element)) unresolved.push(element);
    let base = element ? this.xmlBases.get(element) : this.baseUrl();
    for (const inner of unresolved.toReversed()) {
      const written = inner.xmlAttribute('xml:base');
      if (written !== undefined) base = resolveUrl(written, base);
      this.xmlBases.set(inner, base);
    }
    return base;
  }

  readonly mappedRendering = lazy(() =>
    this.isMapped ? this.rendering : render(this.roots, this.rules, this.renderOptions(true)),
  );

  /** The same page with normalized whitespace. Phrases are searched in this text, whatever the contract's mode is. */
  readonly normalized = lazy((): PageText =>
    this.config.whitespace === 'normalized'
      ? this
      : new PageText(this.document, { ...this.config, whitespace: 'normalized' }, this.url),
  );

  /** The same page without the contract's `root` and `skip`. */
  readonly wholePage = lazy((): PageText =>
    this.config.root === undefined && this.config.skip.length === 0
      ? this.normalized()
      : new PageText(this.document, { ...this.config, root: undefined, skip: [], whitespace: 'normalized' }, this.url),
  );

  readonly headings = lazy(() => this.rendering.headings.map((element) => ({ element, text: this.lineOf(element) })));

  readonly title = lazy(() => {
    // The title is nearly always among the skipped elements, which saves a search of the whole page.
    const isTitle = (node: Element): boolean => node.name === 'title' && node.isHtml;
    const element =
      this.rendering.skipped.find((skip) => isTitle(skip.element))?.element ?? this.document.elements.find(isTitle);
    return element && { element, text: normalizeLine(rawTextOf(element)) };
  });

  /** An element's normalized text, on one line. */
  lineOf(element: Element): string {
    const text = textOfOnlyChild(element, this.rules) ?? render([element], this.rules).text;
    return text.replace(/[\t\n]+/g, ' ').trim();
  }

  /** Returns the source range of a span of `text`. */
  sourceRange(span: Range): Range {
    return sourceRanges(this.mappedRendering(), this.document.source, [span])[0]!;
  }

  private renderOptions(mapped: boolean): RenderOptions {
    const { whitespace, links, images } = this.config;
    return { whitespace, links, images, mapped, baseUrl: links ? this.baseUrl() : undefined };
  }
}

/** Returns the base URL for relative links: the `<base href>` resolved against the page's URL, or else that URL. */
function baseUrlOf(document: Document, pageUrl: string | undefined): string | undefined {
  const base = document.elements.find(
    (element) => element.name === 'base' && element.isHtml && element.attribute('href') !== undefined,
  );
  return (base && resolveUrl(base.attribute('href')!, pageUrl)) ?? pageUrl;
}

export function htmlElementOf(document: Document): Element {
  let node = document.first!;
  while (node.kind !== 'element') node = node.next!;
  return node;
}

/** Returns where to report that something is missing: the start tag of the root or body, or else the first line. */
export function anchorOf({ roots, document }: PageText): Range {
  const html = htmlElementOf(document);
  const element = roots[0] === html && html.isHtml ? childrenOf(html).find(({ name }) => name === 'body') : roots[0];
  if (element && !element.isImplied) return startTagOf(element);
  return { start: 0, end: /^.{0,80}/u.exec(document.source)![0].length };
}
