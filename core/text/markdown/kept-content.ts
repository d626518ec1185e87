// What the text rules keep of a page, with only the structure that Markdown can show. The converter would otherwise
// drop the text of elements that it does not know, and overflow the stack on a deep page.
import type { Element as HastElement } from 'hast';
import { childrenOf, type Element, type Node } from '../../parse/tree';
import { resolveUrl } from '../../url';
import { HEADINGS, PREFORMATTED } from '../defaults';
import type { PageText } from '../page-text';
import { render } from '../render';
import { Walker } from '../walker';
import { Builder, element } from './builder';
import { LIST, numbersOf } from './list-numbers';
import { isDataTable, spanOf } from './tables';

/** Lists and quotes that nest deeper than this go on as paragraphs. */
const MAX_DEPTH = 24;
/** An address is repeated in each paragraph of its link, so a huge one would multiply the page's size. */
const MAX_ADDRESS_LENGTH = 4096;
const MARKS: [RegExp, string][] = [
  [/^(b|strong)$/, 'strong'],
  [/^(i|em)$/, 'em'],
  [/^(del|s|strike)$/, 'del'],
  [/^(code|kbd|samp|tt)$/, 'code'],
];

export function keptContent(page: PageText): HastElement {
  const collector = new Collector(page);
  for (const root of page.roots) collector.add(root);
  return collector.builder.root;
}

class Collector extends Walker {
  readonly builder = new Builder();
  private readonly numbers = new Map<Element, number>();
  /** For each open element, what it has opened in the builder. */
  private readonly opened: ('container' | 'mark' | undefined)[] = [];

  constructor(private readonly page: PageText) {
    super(page.rules, page.config.images);
  }

  add(root: Element): void {
    const { builder, rules } = this;
    const isInsidePre = !rules.document.isPlain && rules.isInsidePre(root);
    builder.endBlock();
    this.lastText = '';
    if (isInsidePre) builder.openContainer(element('pre'));
    this.walk(root);
    if (isInsidePre) builder.closeContainer();
  }

  /** A table's captions have been written above it. */
  protected override skips(node: Element): boolean {
    return super.skips(node) || (node.name === 'caption' && this.builder.container === 'table');
  }

  protected onSkip(_: Element, isBlock: boolean): void {
    if (isBlock) this.builder.endBlock();
  }

  protected onEnter(node: Element, isBlock: boolean): void {
    const { builder } = this;
    if (isBlock && node.name !== 'br') builder.endBlock();
    const container = this.containerFor(node);
    const mark = container ? undefined : this.markFor(node);
    if (container?.tagName === 'table') this.writeCaptions(node);
    if (container) builder.openContainer(container);
    if (mark) builder.openMark(mark);
    this.opened.push(container ? 'container' : mark && 'mark');
  }

  protected onLeave(node: Element, isBlock: boolean): void {
    const { builder } = this;
    const opened = this.opened.pop();
    if (opened === 'container') builder.closeContainer();
    if (opened === 'mark') builder.closeMark();
    if (isBlock && node.name === 'br') builder.breakLine();
    else if (isBlock) builder.endBlock();
  }

  protected onText(text: string, _: Node, isSetApart: boolean): void {
    if (isSetApart) this.builder.write(' ');
    for (const [index, line] of (this.rules.document.isPlain ? text.split('\n') : [text]).entries()) {
      if (index > 0) this.builder.breakLine();
      this.builder.write(line);
    }
  }

  private containerFor(node: Element): HastElement | undefined {
    const { name } = node;
    const { container, isSingleRun, depth } = this.builder;
    if (container === 'table') return name === 'tr' ? element(name) : undefined;
    if (container === 'tr')
      return element(name, { colSpan: spanOf(node, 'colspan'), rowSpan: spanOf(node, 'rowspan') });
    if (isSingleRun || !this.page.rules.isBlock(node)) return undefined;
    if (HEADINGS.has(name)) return element(name);
    if (PREFORMATTED.has(name)) return element('pre', { lang: languageOf(node) });
    if (name === 'table') return isDataTable(node, this.page.rules) ? element(name) : undefined;
    if (name === 'li') return LIST.test(container) ? element(name, { dataNumber: this.numbers.get(node) }) : undefined;
    if (depth > MAX_DEPTH) return undefined;
    const numbers = name === 'ol' ? numbersOf(node) : undefined;
    for (const [item, number] of numbers ?? []) this.numbers.set(item, number);
    if (numbers) return element(name, { start: numbers.values().next().value });
    return LIST.test(name) ? element('ul') : name === 'blockquote' ? element(name) : undefined;
  }

  /** Each kind is open at most once, and none inside code. */
  private markFor(node: Element): HastElement | undefined {
    const name = node.name === 'a' ? 'a' : MARKS.find(([names]) => names.test(node.name))?.[1];
    if (!name || this.builder.hasMark(name) || this.builder.hasMark('code')) return undefined;
    if (name !== 'a') return element(name);
    const written = node.attribute('href')?.trim();
    const href = written && (resolveUrl(written, this.page.baseUrl()) ?? written);
    const isUsable = href && href.length <= MAX_ADDRESS_LENGTH && !/^(javascript|vbscript|data):/i.test(href);
    return isUsable ? element(name, { href }) : undefined;
  }

  /** Markdown has no captions, so they go above the table. */
  private writeCaptions(table: Element): void {
    const { rules } = this.page;
    const captions = childrenOf(table).filter((child) => child.name === 'caption' && !rules.skipRule(child));
    this.builder.write(render(captions, rules, { images: this.writesImages }).text);
  }
}

function languageOf(pre: Element): string | undefined {
  const classes = [pre, ...childrenOf(pre).slice(0, 1)].map((node) => node.attribute('class') ?? '').join(' ');
  return /(?:^|\s)lang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1];
}
