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
  /** Collect `pieces`, from which the source map is made. */
  mapped?: boolean;
}

/** Something written, and the node it came from: a text node's value, or what an image or link adds. */
export interface Piece {
  text: string;
  node: Text | Element;
  /** A space that the page does not have keeps its digits from those before it. */
  isSetApart: boolean;
}

export interface MappedText {
  text: string;
  pieces: Piece[];
}

export interface Rendering extends MappedText {
  headings: Element[];
  /** The outermost skipped elements. */
  skipped: { element: Element; rule: string }[];
  /** Links written as they stand, for want of a base URL. */
  relativeLinks: Element[];
}

/** The text of `roots`, each on lines of its own. */
export function render(roots: readonly Element[], rules: TextRules, options: RenderOptions = {}): Rendering {
  const renderer = new Renderer(rules, options);
  roots.forEach((root, index) => renderer.add(root, index > 0));
  return renderer.finish();
}

/** An element's normalized text. */
export function renderElement(element: Element, rules: TextRules): MappedText {
  return render([element], rules, { mapped: true });
}

/** The normalized text of an element that holds one text node and nothing else, as most values do. It takes no walk. */
export function loneTextOf({ first, last }: Element, rules: TextRules): string | undefined {
  return first?.kind === 'text' && first === last && !rules.isInsidePre(first) ? normalizeLine(first.value) : undefined;
}

/** The normalized text of nodes that follow each other, as a section's do. Skip rules apply to all but the first. */
export function renderNodes(nodes: readonly Node[], rules: TextRules): Rendering {
  const renderer = new Renderer(rules, { mapped: true });
  nodes.forEach((node, index) => renderer.add(node, node.parent !== nodes[index - 1]?.parent, index > 0));
  return renderer.finish();
}

/** The normalized text of nodes that stand on one line. */
export function renderLine(nodes: readonly Node[], rules: TextRules): Rendering {
  const renderer = new Renderer(rules, { mapped: true });
  for (const node of nodes) renderer.add(node, false);
  return renderer.finish();
}

/** A heading's text holds that of the headings inside it, so listing them at any depth would be quadratic. */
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

  protected onText(text: string, node: Text | Element, isSetApart: boolean, isPreformatted: boolean): void {
    if (isSetApart) this.writer.write(' ', false);
    if (node.kind === 'text' && node.isBlank && !isPreformatted) this.writer.writeSpaces(text);
    else this.writer.write(text, isPreformatted);
    if (this.openLinks.length > 0 && text.trim()) this.openLinks.at(-1)!.hasLabel = true;
    if (this.options.mapped) this.result.pieces.push({ text, node, isSetApart });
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
    if (this.options.mapped) this.result.pieces.push({ text: address, node: link, isSetApart: false });
  }
}
