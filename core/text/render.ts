// Renders elements as plain text.
import type { Element, Node, Text } from '../parse/tree';
import { withEncodedQuery } from '../types/url';
import { resolveUrl } from '../url';
import { normalizeLine } from '../whitespace';
import type { TextRules } from './rules';
import { Walker } from './walker';
import { NormalizedWriter, StrictWriter, type Writer } from './writers';

export interface RenderOptions {
  whitespace?: 'normalized' | 'strict';
  links?: boolean;
  images?: boolean;
  baseUrl?: string;
  /** If true, `pieces` is collected, from which the source map is built. */
  mapped?: boolean;
}

/** A piece of output and the node that produced it: a text node's value, an image's alt text or a link's URL. */
export interface Piece {
  text: string;
  node: Text | Element;
  /** True if a space was inserted to separate this piece's digits from the previous digits, as in 7<sup>50</sup>. */
  needsLeadingSpace: boolean;
}

export interface MappedText {
  text: string;
  pieces: Piece[];
}

export interface Rendering extends MappedText {
  headings: Element[];
  /** The outermost skipped elements. */
  skipped: { element: Element; rule: string }[];
  /** Links whose URL was written unresolved, because there is no base URL. */
  relativeLinks: Element[];
}

/** Renders the text of `roots`. Each root starts a new line. */
export function render(roots: readonly Element[], rules: TextRules, options: RenderOptions = {}): Rendering {
  const renderer = new Renderer(rules, options);
  roots.forEach((root, index) => renderer.add(root, index > 0));
  return renderer.finish();
}

/** An element's normalized text. */
export function renderElement(element: Element, rules: TextRules): MappedText {
  return render([element], rules, { mapped: true });
}

/**
 * A shortcut that returns the normalized text of an element with only one text node, as most values have. Returns
 * undefined for other elements.
 */
export function textOfOnlyChild({ first, last }: Element, rules: TextRules): string | undefined {
  return first?.kind === 'text' && first === last && !rules.isInsidePre(first) ? normalizeLine(first.value) : undefined;
}

/** Renders consecutive nodes, such as a section's, as normalized text. Skip rules apply to all but the first node. */
export function renderNodes(nodes: readonly Node[], rules: TextRules): Rendering {
  const renderer = new Renderer(rules, { mapped: true });
  nodes.forEach((node, index) => renderer.add(node, node.parent !== nodes[index - 1]?.parent, index > 0));
  return renderer.finish();
}

/** Renders nodes that are on one line as normalized text. */
export function renderLine(nodes: readonly Node[], rules: TextRules): Rendering {
  const renderer = new Renderer(rules, { mapped: true });
  for (const node of nodes) renderer.add(node, false);
  return renderer.finish();
}

/** A heading's text includes the headings nested in it, so listing headings at any depth would take quadratic time. */
const MAX_HEADING_DEPTH = 8;

class Renderer extends Walker {
  private readonly writer: Writer;
  private readonly result: Rendering = { text: '', pieces: [], headings: [], skipped: [], relativeLinks: [] };
  private headingDepth = 0;
  /** The links being walked, and whether each has had a label yet. */
  private readonly openLinks: { hasLabel: boolean }[] = [];

  constructor(
    rules: TextRules,
    private readonly options: RenderOptions,
  ) {
    super(rules, options.images === true);
    this.writer = options.whitespace === 'strict' ? new StrictWriter() : new NormalizedWriter();
  }

  add(node: Node, startsLine: boolean, maySkip = false): void {
    if (maySkip && node.kind === 'element' && this.skips(node)) return;
    if (startsLine) {
      this.writer.endLine();
      this.lastText = '';
    }
    this.walk(node);
  }

  finish(): Rendering {
    this.result.text = this.writer.finish();
    return this.result;
  }

  protected onSkip(element: Element, isBlock: boolean, rule: string): void {
    this.result.skipped.push({ element, rule });
    if (isBlock) this.writer.endLine();
  }

  protected onEnter(element: Element, isBlock: boolean): void {
    const name = element.htmlName;
    if (isBlock) {
      this.writer.endLine();
      if (name === 'tr') this.writer.startRow();
      else if (name === 'td' || name === 'th') this.writer.startCell();
    }
    if (name === 'a') {
      if (this.options.links) this.openLinks.push({ hasLabel: false });
    } else if (element.textRole.isHeading && ++this.headingDepth <= MAX_HEADING_DEPTH)
      this.result.headings.push(element);
  }

  protected onLeave(element: Element, isBlock: boolean): void {
    const name = element.htmlName;
    if (name === 'a') {
      if (this.options.links) this.writeAddress(element);
    } else if (this.headingDepth > 0 && element.textRole.isHeading) this.headingDepth--;
    if (!isBlock || (name === 'body' && this.rules.document.isPlain)) return;
    this.writer.endLine();
    if (name === 'tr') this.writer.endRow();
    else if (name === 'td' || name === 'th') this.writer.endCell();
  }

  protected onText(text: string, node: Text | Element, needsLeadingSpace: boolean, isPreformatted: boolean): void {
    if (needsLeadingSpace) this.writer.write(' ', false);
    if (node.kind === 'text' && node.isBlank && !isPreformatted) this.writer.writeSpaces(text);
    else this.writer.write(text, isPreformatted);
    if (this.openLinks.length > 0 && text.trim()) this.openLinks.at(-1)!.hasLabel = true;
    if (this.options.mapped) this.result.pieces.push({ text, node, needsLeadingSpace });
  }

  private writeAddress(link: Element): void {
    const { hasLabel } = this.openLinks.pop()!;
    const href = link.attribute('href');
    if (href === undefined) return;
    const url = resolveUrl(withEncodedQuery(href, this.rules.document.encoding), this.options.baseUrl);
    if (url?.startsWith('javascript:')) return;
    if (!url && !this.options.baseUrl) this.result.relativeLinks.push(link);
    const address = ` <${url ?? href.trim().replace(/\s/g, encodeURIComponent)}>`;
    if (hasLabel) this.writer.extend(address);
    else this.writer.write(address, false);
    this.lastText = address;
    if (this.options.mapped) this.result.pieces.push({ text: address, node: link, needsLeadingSpace: false });
  }
}
