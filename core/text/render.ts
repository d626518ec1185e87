import type { Element, Node, Text } from '../parse/tree';
import { resolveUrl } from '../url';
import { HEADINGS, PREFORMATTED } from './defaults';
import type { TextRules } from './rules';
import { NormalizedWriter, StrictWriter, type Writer } from './writers';

export interface RenderOptions {
  whitespace?: 'normalized' | 'strict';
  links?: boolean;
  images?: boolean;
  baseUrl?: string;
  /** Collect `pieces`, from which the source map is made. */
  mapped?: boolean;
}

/** Something written, and the node it came from: a text node's value, or what an image or link adds. */
export interface Piece {
  text: string;
  node: Text | Element;
}

export interface Rendering {
  text: string;
  pieces: Piece[];
  headings: Element[];
  /** The outermost skipped elements. */
  skipped: { element: Element; rule: string }[];
  /** Links written as they stand, for want of a base URL. */
  relativeLinks: Element[];
}

/** The text of `roots`, each on lines of its own. Skip rules apply to what a root holds, never to the root. */
export function render(roots: readonly Element[], rules: TextRules, options: RenderOptions = {}): Rendering {
  const renderer = new Renderer(rules, options);
  roots.forEach((root, index) => renderer.walk(root, index > 0));
  return renderer.finish();
}

/** The normalized text of nodes that follow each other, as a section's do. Skip rules apply to all but the first. */
export function renderRun(nodes: readonly Node[], rules: TextRules): string {
  const renderer = new Renderer(rules, {});
  nodes.forEach((node, index) => {
    if (index > 0 && node.kind === 'element' && renderer.skips(node)) return;
    renderer.walk(node, node.parent !== nodes[index - 1]?.parent);
  });
  return renderer.finish().text;
}

/** A heading's text holds that of the headings inside it, so listing them at any depth would be quadratic. */
const MAX_HEADING_DEPTH = 8;
const STARTS_WITH_DIGIT = /^\p{Nd}/u;
const ENDS_WITH_DIGIT = /\p{Nd}$/u;

class Renderer {
  private readonly writer: Writer;
  private readonly result: Rendering = { text: '', pieces: [], headings: [], skipped: [], relativeLinks: [] };
  private preformattedDepth = 0;
  private headingDepth = 0;
  /** The last text written on the current line. */
  private lastText = '';
  /** A `sup` or `sub` that has had no text yet. */
  private openScript: Element | null = null;
  /** The links being walked, and whether each has had a label yet. */
  private readonly openLinks: { hasLabel: boolean }[] = [];

  constructor(
    private readonly rules: TextRules,
    private readonly options: RenderOptions,
  ) {
    this.writer = options.whitespace === 'strict' ? new StrictWriter() : new NormalizedWriter();
  }

  walk(root: Node, startsLine: boolean): void {
    if (startsLine) this.endLine();
    this.preformattedDepth = this.rules.isInsidePre(root) ? 1 : 0;
    for (let node: Node = root; ;) {
      if (node.kind === 'text') this.write(node.value, node);
      else if (node.kind === 'element' && (node === root || !this.skips(node))) {
        this.enter(node);
        if (node.first) {
          node = node.first;
          continue;
        }
        this.leave(node);
      }
      while (node !== root && !node.next) {
        node = node.parent as Element;
        this.leave(node);
      }
      if (node === root) return;
      node = node.next!;
    }
  }

  finish(): Rendering {
    this.result.text = this.writer.finish();
    return this.result;
  }

  skips(element: Element): boolean {
    const rule = this.rules.skipRule(element);
    if (rule === undefined) return false;
    this.result.skipped.push({ element, rule });
    // A skipped block still keeps its neighbours apart.
    if (this.rules.isBlock(element)) this.endLine();
    return true;
  }

  private enter(element: Element): void {
    const { name } = element;
    if (this.rules.isBlock(element)) {
      this.endLine();
      if (name === 'tr') this.writer.startRow();
      else if (name === 'td' || name === 'th') this.writer.startCell();
    }
    if (name === 'a') {
      if (this.options.links) this.openLinks.push({ hasLabel: false });
    } else if (name === 'img') {
      if (this.options.images) this.write(element.attribute('alt') ?? '', element);
    } else if (name === 'sup' || name === 'sub') this.openScript = element;
    else if (HEADINGS.has(name)) {
      if (++this.headingDepth <= MAX_HEADING_DEPTH) this.result.headings.push(element);
    } else if (PREFORMATTED.has(name)) this.preformattedDepth++;
  }

  private leave(element: Element): void {
    const { name } = element;
    if (name === 'a') {
      if (this.options.links) this.writeAddress(element);
    } else if (element === this.openScript) this.openScript = null;
    else if (this.headingDepth > 0 && HEADINGS.has(name)) this.headingDepth--;
    else if (this.preformattedDepth > 0 && PREFORMATTED.has(name)) this.preformattedDepth--;
    if (!this.rules.isBlock(element) || (name === 'body' && this.rules.document.isPlain)) return;
    this.endLine();
    if (name === 'tr') this.writer.endRow();
    else if (name === 'td' || name === 'th') this.writer.endCell();
  }

  private write(text: string, node: Text | Element): void {
    if (!text) return;
    if (this.openScript) {
      // Otherwise 7<sup>50</sup> would read as 750.
      if (STARTS_WITH_DIGIT.test(text) && ENDS_WITH_DIGIT.test(this.lastText.slice(-2))) this.writer.write(' ', false);
      this.openScript = null;
    }
    if (node.kind === 'text' && node.isBlank && this.preformattedDepth === 0) this.writer.writeSpaces(text);
    else this.writer.write(text, this.preformattedDepth > 0);
    this.lastText = text;
    if (this.openLinks.length > 0 && text.trim()) this.openLinks.at(-1)!.hasLabel = true;
    if (this.options.mapped) this.result.pieces.push({ text, node });
  }

  private writeAddress(link: Element): void {
    const { hasLabel } = this.openLinks.pop()!;
    const href = link.attribute('href');
    if (href === undefined) return;
    const url = resolveUrl(href, this.options.baseUrl);
    if (url?.startsWith('javascript:')) return;
    if (!url && !this.options.baseUrl) this.result.relativeLinks.push(link);
    const address = ` <${url ?? href.trim().replace(/\s/g, encodeURIComponent)}>`;
    if (hasLabel) this.writer.extend(address);
    else this.writer.write(address, false);
    this.lastText = address;
    if (this.options.mapped) this.result.pieces.push({ text: address, node: link });
  }

  private endLine(): void {
    this.writer.endLine();
    this.lastText = '';
  }
}
