// What the text rules keep of a page, with only the structure that Markdown can show. The converter would otherwise
// drop the text of elements that it does not know, and overflow the stack on a deep page.
import type { Element as HastElement } from 'hast';
import { ancestorsOf, childrenOf, type Element, type Node } from '../../parse/tree';
import { resolveUrl } from '../../url';
import { HEADINGS, PREFORMATTED } from '../defaults';
import type { PageText } from '../page-text';
import { render } from '../render';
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
  const walker = new Walker(page);
  for (const root of page.roots) walker.walk(root);
  return walker.builder.root;
}

class Walker {
  readonly builder = new Builder();
  private readonly numbers = new Map<Element, number>();
  private lastText = '';
  private isAtScriptStart = false;

  constructor(private readonly page: PageText) {}

  walk(root: Element): void {
    const { builder, page } = this;
    const isInsidePre = ancestorsOf(root).some(({ name }) => PREFORMATTED.has(name));
    builder.endBlock();
    if (isInsidePre) builder.openContainer(element('pre'));
    // What is left to do, last first: nodes to visit, and what ends the elements that are open.
    const work: (Node | (() => void))[] = [root];
    for (let item = work.pop(); item; item = work.pop()) {
      if (typeof item === 'function') item();
      else if (item.kind === 'text') this.write(item.value);
      else if (item.kind !== 'element') continue;
      else if (item !== root && page.rules.skipRule(item) !== undefined) this.blockEdge(item);
      else if (item.name !== 'caption' || builder.container !== 'table') {
        work.push(this.enter(item));
        for (let child = item.last; child; child = child.previous) work.push(child);
      }
    }
    if (isInsidePre) builder.closeContainer();
  }

  /** Gives what to do at the element's end. */
  private enter(node: Element): () => void {
    const { builder, page } = this;
    if (node.name === 'br' && page.rules.isBlock(node)) {
      this.lastText = '';
      return () => builder.breakLine();
    }
    this.blockEdge(node);
    if (node.name === 'img' && page.config.images) this.write(node.attribute('alt') ?? '');
    if (node.name === 'sup' || node.name === 'sub') this.isAtScriptStart = node.first !== null;
    const container = this.containerFor(node);
    const mark = container ? undefined : this.markFor(node);
    if (container?.tagName === 'table') this.writeCaptions(node);
    if (container) builder.openContainer(container);
    if (mark) builder.openMark(mark);
    return () => {
      if (container) builder.closeContainer();
      if (mark) builder.closeMark();
      this.blockEdge(node);
    };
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
    this.builder.write(render(captions, rules).text);
  }

  private blockEdge(node: Element): void {
    if (!this.page.rules.isBlock(node)) return;
    this.builder.endBlock();
    this.lastText = '';
  }

  private write(text: string): void {
    // As in the text, 7<sup>50</sup> must not read as 750.
    if (this.isAtScriptStart && /^\p{Nd}/u.test(text) && /\p{Nd}$/u.test(this.lastText.slice(-2)))
      this.builder.write(' ');
    this.isAtScriptStart = false;
    this.lastText = text;
    for (const [index, line] of (this.page.document.isPlain ? text.split('\n') : [text]).entries()) {
      if (index > 0) this.builder.breakLine();
      this.builder.write(line);
    }
  }
}

function languageOf(pre: Element): string | undefined {
  const classes = [pre, ...childrenOf(pre).slice(0, 1)].map((node) => node.attribute('class') ?? '').join(' ');
  return /(?:^|\s)lang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1];
}
