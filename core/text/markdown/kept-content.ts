// Reduces a page to the content that the text rules keep, and to the structure that Markdown can express. Otherwise the
// converter would drop the text of unknown elements, and overflow the stack on a deep page.
import type { Element as HastElement } from 'hast';
import { HEADINGS, PREFORMATTED_ELEMENTS } from '../../parse/element-names';
import { childrenOf, type Element, firstChildOf, type Node, nodeAfter } from '../../parse/tree';
import { resolveUrl } from '../../url';
import type { PageText } from '../page-text';
import { render } from '../render';
import type { TextRules } from '../rules';
import { Walker } from '../walker';
import { HastBuilder, hastElement } from './builder';

/** Lists and quotes that nest deeper than this are written as paragraphs. */
const MAX_DEPTH = 24;
/** A link's URL is repeated in each paragraph of the link, so a huge URL would multiply the output's size. */
const MAX_ADDRESS_LENGTH = 4096;
const MARKS: [RegExp, string][] = [
  [/^(b|strong)$/, 'strong'],
  [/^(i|em)$/, 'em'],
  [/^(del|s|strike)$/, 'del'],
  [/^(code|kbd|samp|tt)$/, 'code'],
];

export function keptContent(page: PageText): HastElement {
  const collector = new ContentCollector(page);
  for (const root of page.roots) collector.add(root);
  return collector.builder.root;
}

class ContentCollector extends Walker {
  readonly builder = new HastBuilder();
  private readonly itemNumbers = new Map<Element, number>();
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
    if (isInsidePre) builder.openContainer(hastElement('pre'));
    this.walk(root);
    if (isInsidePre) builder.closeContainer();
  }

  /** Also skips a table's captions, which were already written above the table. */
  protected override skips(node: Element): boolean {
    return super.skips(node) || (node.htmlName === 'caption' && this.builder.container === 'table');
  }

  protected onSkip(_: Element, isBlock: boolean): void {
    if (isBlock) this.builder.endBlock();
  }

  protected onEnter(node: Element, isBlock: boolean): void {
    const { builder } = this;
    if (isBlock && node.htmlName !== 'br') builder.endBlock();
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
    if (isBlock && node.htmlName === 'br') builder.breakLine();
    else if (isBlock) builder.endBlock();
  }

  protected onText(text: string, _: Node, needsLeadingSpace: boolean): void {
    if (needsLeadingSpace) this.builder.write(' ');
    for (const [index, line] of (this.rules.document.isPlain ? text.split('\n') : [text]).entries()) {
      if (index > 0) this.builder.breakLine();
      this.builder.write(line);
    }
  }

  private containerFor(node: Element): HastElement | undefined {
    const name = node.htmlName;
    const { container, isInlineOnly, depth } = this.builder;
    if (container === 'table') return name === 'tr' ? hastElement(name) : undefined;
    if (container === 'tr')
      return hastElement(name, { colSpan: spanOf(node, 'colspan'), rowSpan: spanOf(node, 'rowspan') });
    if (isInlineOnly || !this.page.rules.isBlock(node)) return undefined;
    if (HEADINGS.has(name)) return hastElement(name);
    if (PREFORMATTED_ELEMENTS.has(name)) return hastElement('pre', { lang: languageOf(node) });
    if (name === 'table') return isDataTable(node, this.page.rules) ? hastElement(name) : undefined;
    if (name === 'li')
      return LIST_TAG.test(container) ? hastElement(name, { dataNumber: this.itemNumbers.get(node) }) : undefined;
    if (depth > MAX_DEPTH) return undefined;
    const numbers = name === 'ol' ? itemNumbersOf(node) : undefined;
    for (const [item, number] of numbers ?? []) this.itemNumbers.set(item, number);
    if (numbers) return hastElement(name, { start: numbers.values().next().value });
    return LIST_TAG.test(name) ? hastElement('ul') : name === 'blockquote' ? hastElement(name) : undefined;
  }

  /** Returns the inline formatting for a node. A mark never nests in a mark of the same kind, or in code. */
  private markFor(node: Element): HastElement | undefined {
    const name = node.htmlName === 'a' ? 'a' : MARKS.find(([names]) => names.test(node.htmlName))?.[1];
    if (!name || this.builder.hasMark(name) || this.builder.hasMark('code')) return undefined;
    if (name !== 'a') return hastElement(name);
    const written = node.attribute('href')?.trim();
    const href = written && (resolveUrl(written, this.page.baseUrl()) ?? written);
    const isUsable = href && href.length <= MAX_ADDRESS_LENGTH && !/^(javascript|vbscript|data):/i.test(href);
    return isUsable ? hastElement(name, { href }) : undefined;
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

const LIST_TAG = /^(ul|ol|menu|dir)$/;
/** A list marker has no sign, and at most nine digits. */
const MAX_ITEM_NUMBER = 999_999_999;

/** Returns the number that a browser shows for each item of an `<ol>`, or undefined if Markdown cannot express one. */
function itemNumbersOf(list: Element): Map<Element, number> | undefined {
  const items: Element[] = [];
  const stack = childrenOf(list).toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node.htmlName === 'li') items.push(node);
    if (!LIST_TAG.test(node.htmlName)) for (const child of childrenOf(node).toReversed()) stack.push(child);
  }
  const step = list.attribute('reversed') === undefined ? 1 : -1;
  let number = (integerOf(list, 'start') ?? (step < 0 ? items.length : 1)) - step;
  const numbers = new Map(items.map((item) => [item, (number = integerOf(item, 'value') ?? number + step)]));
  return [...numbers.values()].every((value) => value >= 0 && value <= MAX_ITEM_NUMBER) ? numbers : undefined;
}

function integerOf(element: Element, attribute: string): number | undefined {
  const value = Number.parseInt(element.attribute(attribute) ?? '', 10);
  return Number.isNaN(value) ? undefined : value;
}

/** Elements that would lose their meaning inside a Markdown table cell. */
const STRUCTURAL_TAG = /^(table|h[1-6]|pre|blockquote)$/;
/**
 * Spans and ragged rows are padded with empty cells. A table that needs more grid slots than this per real cell is
 * written as ordinary blocks.
 */
const MAX_SLOTS_PER_CELL = 20;

function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  return Math.max(1, integerOf(cell, name) ?? 1);
}

/** False for a table that only lays out the page: its cells are written as ordinary blocks. */
function isDataTable(table: Element, rules: TextRules): boolean {
  if (/^(presentation|none)$/i.test(table.attribute('role') ?? '')) return false;
  for (let node = firstChildOf(table); node; node = firstChildOf(node) ?? nodeAfter(node, table)) {
    if (node.kind === 'element' && STRUCTURAL_TAG.test(node.htmlName)) return false;
  }
  const keptChildren = (parent: Element, names: RegExp): Element[] =>
    childrenOf(parent).filter((child) => names.test(child.name) && rules.skipRule(child) === undefined);
  const rows = keptChildren(table, /^t(head|body|foot)$/)
    .flatMap((section) => keptChildren(section, /^tr$/))
    .map((row) => keptChildren(row, /^t[dh]$/));
  const cells = rows.flat();
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  const width = rows.reduce((widest, row) => Math.max(widest, sum(row.map((cell) => spanOf(cell, 'colspan')))), 0);
  const covered = sum(cells.map((cell) => spanOf(cell, 'colspan') * Math.min(spanOf(cell, 'rowspan'), rows.length)));
  if (width < 2 || Math.max(covered, width * rows.length) > cells.length * MAX_SLOTS_PER_CELL) return false;
  const texts = cells.map((cell) => render([cell], rules).text);
  return texts.some(Boolean) && (cells.some(({ name }) => name === 'th') || !texts.some((text) => text.includes('\n')));
}
