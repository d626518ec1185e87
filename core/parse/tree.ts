// The document tree that all parsers build, and functions to walk and change it.
import { html, type Token } from 'parse5';
import type { Range } from '../range';
import { type TextRole, textRoleOf } from './element-names';

export type Node = Element | Text | Comment;
export type Parent = Element | Document;

/** Nodes are linked lists: a walk needs no stack and no recursion, and moving a node costs the same anywhere. */
export class Element {
  readonly kind = 'element';
  parent: Parent | null = null;
  previous: Node | null = null;
  next: Node | null = null;
  first: Node | null = null;
  last: Node | null = null;
  /** Equal to `start` when the parser implied the element. */
  startTagEnd: number;
  /** -1 unless the element's own end tag closed it. */
  endTagStart = -1;
  /** -1 while the element is open. Prefer `rangeOf`, which also handles implied elements. */
  end = -1;
  readonly textRole: TextRole;

  constructor(
    readonly name: string,
    readonly namespace: html.NS,
    /** The start tag. The fast path parses its attributes on first use. */
    public tag: {
      readonly attrs: Token.Attribute[];
      readonly selfClosing?: boolean;
      readonly unparsedSource?: string;
      /** True for an XML element inside running text. */
      isInline?: boolean;
    },
    public start: number,
    /** The element's index in creation order. An array indexed by `serial` is faster than a Map keyed by element. */
    readonly serial: number,
  ) {
    this.startTagEnd = start;
    this.textRole = textRoleOf(this.htmlName);
  }

  get isHtml(): boolean {
    return this.namespace === html.NS.HTML;
  }

  /** True for an element of `input.format: xml`. Such an element's `name` keeps its case and prefix. */
  get isXml(): boolean {
    return this.namespace === html.NS.XML;
  }

  /** The name to compare with HTML tag names. Empty in XML, where those names have no special meaning. */
  get htmlName(): string {
    return this.isXml ? '' : this.name;
  }

  /** True if the element starts and ends a line by default. A contract can override this. */
  get isBlock(): boolean {
    return this.isXml ? !this.tag.isInline : this.textRole.isBlock;
  }

  get isImplied(): boolean {
    return this.startTagEnd === this.start;
  }

  attribute(name: string): string | undefined {
    if (this.tag.unparsedSource === '') return undefined;
    const exact = this.isXml ? this.xmlAttribute(name) : undefined;
    if (exact !== undefined) return exact;
    for (const attribute of this.tag.attrs) {
      const qualifiedName = attribute.prefix ? `${attribute.prefix}:${attribute.name}` : attribute.name;
      // Only SVG and MathML have camel-case names.
      if (qualifiedName === name || (!this.isHtml && qualifiedName.toLowerCase() === name.toLowerCase()))
        return attribute.value;
    }
    return undefined;
  }

  /** Looks up an attribute by its case-sensitive name. A prefix may be written as in a selector: `xml|lang`. */
  xmlAttribute(name: string): string | undefined {
    const qualifiedName = name.replace('|', ':');
    return this.tag.attrs.find((attribute) => attribute.name === qualifiedName)?.value;
  }
}

/** A text node covers one contiguous source range. Text that markup interrupts stays in separate nodes. */
export class Text {
  readonly kind = 'text';
  parent: Parent | null = null;
  previous: Node | null = null;
  next: Node | null = null;

  constructor(
    public value: string,
    readonly start: number,
    public end: number,
    /** True in scripts and the like, where `&amp;` is not a character reference. */
    readonly literal: boolean,
    /** True if the parser saw that the text is only whitespace. */
    public isBlank = false,
  ) {}
}

/** Text that was computed from the source in its range, such as a decoded e-mail address. */
export class DerivedText extends Text {}

export class Comment {
  readonly kind = 'comment';
  parent: Parent | null = null;
  previous: Node | null = null;
  next: Node | null = null;

  constructor(
    readonly value: string,
    readonly start: number,
    readonly end: number,
  ) {}
}

/** A placeholder whose content is missing from the page, such as a streamed part that never arrived. */
export interface MissingPart {
  element: Element;
  cause: 'pending' | 'failed' | 'email';
}

/** From `offset` up to the next `BaseChange`, links are relative to the `xml:base` of `element`. */
export interface BaseChange {
  offset: number;
  element: Element | undefined;
}

export class Document {
  readonly kind = 'document';
  readonly parent = null;
  first: Node | null = null;
  last: Node | null = null;
  /** The `input.format` that the source was parsed as. */
  format = 'html';
  mode = html.DOCUMENT_MODE.NO_QUIRKS;
  /** True for input without markup, whose line breaks are kept. */
  isPlain = false;
  /** The number of elements created, which is greater than every element's `serial`. */
  elementCount = 0;
  /** The source's encoding. A browser also uses this encoding for the query of a link. */
  encoding = 'utf-8';
  hasTemplates = false;
  hasPreformatted = false;
  /** True if the parser reopened a misnested element, so that many elements may share one tag's attributes. */
  sharesAttributes = false;
  /** True if streamed parts or slots moved nodes, so that source offsets no longer reflect document order. */
  isRearranged = false;
  readonly missingParts: MissingPart[] = [];
  readonly baseChanges: BaseChange[] = [];
  /** The cache of `elements`. A parser that created the elements in document order sets this, which saves a walk. */
  cachedElements: Element[] | undefined;
  private order: Map<Node, Range> | undefined;

  constructor(readonly source: string) {}

  createElement(name: string, namespace: html.NS, tag: Element['tag'], start: number): Element {
    const element = new Element(name, namespace, tag, start, this.elementCount++);
    this.hasPreformatted ||= element.textRole.isPreformatted;
    return element;
  }

  /** Every element that a selector can reach, in document order. */
  get elements(): readonly Element[] {
    return (this.cachedElements ??= descendantsOf(this));
  }

  /**
   * Returns a range for testing whether a node is before, after or inside another node. This is the source range,
   * unless nodes were moved.
   */
  orderOf(node: Node): Range {
    return this.isRearranged ? (this.order ??= numberNodes(this)).get(node)! : rangeOf(node);
  }
}

/** Numbers each entry into and exit from a node, in document order. */
function numberNodes(document: Document): Map<Node, Range> {
  const order = new Map<Node, Range>();
  let count = 0;
  for (let node = document.first; node;) {
    order.set(node, { start: count++, end: count });
    let next: Node | null = node.kind === 'element' ? node.first : null;
    for (let exited: Node | undefined = node; !next && exited; exited = parentOf(exited)) {
      order.get(exited)!.end = count++;
      next = exited.next;
    }
    node = next;
  }
  return order;
}

export function insert(parent: Parent, node: Node, before: Node | null = null): void {
  const previous = before ? before.previous : parent.last;
  node.parent = parent;
  node.previous = previous;
  node.next = before;
  if (previous) previous.next = node;
  else parent.first = node;
  if (before) before.previous = node;
  else parent.last = node;
}

export function detach(node: Node): void {
  const { parent, previous, next } = node;
  if (!parent) return;
  if (previous) previous.next = next;
  else parent.first = next;
  if (next) next.previous = previous;
  else parent.last = previous;
  node.parent = node.previous = node.next = null;
}

/** Returns the source range from the start tag to the end tag. An implied element spans its content. */
export function rangeOf(node: Node): Range {
  let first = node;
  while (first.kind === 'element' && first.isImplied && first.first) first = first.first;
  let last = node;
  while (last.kind === 'element' && (last.isImplied || last.end < 0) && last.endTagStart < 0 && last.last) {
    last = last.last;
  }
  return { start: first.start, end: Math.max(first.start, last.end, last.kind === 'element' ? last.startTagEnd : 0) };
}

export function startTagOf(element: Element): Range {
  return { start: element.start, end: element.startTagEnd };
}

/** The node after `node` in document order that is not inside it, without leaving `root`. */
export function nodeAfter(node: Node, root: Parent): Node | null {
  for (let current: Node | Parent | null = node; current && current !== root; current = current.parent) {
    if (current.kind !== 'document' && current.next) return current.next;
  }
  return null;
}

/** Returns null for a template. We store its content as children, but as in a browser it is not part of the page. */
export function firstChildOf(node: Node | Parent): Node | null {
  if (node.kind === 'document') return node.first;
  return node.kind === 'element' && !(node.name === 'template' && node.isHtml) ? node.first : null;
}

export function descendantsOf(root: Parent): Element[] {
  const elements: Element[] = [];
  for (let node = firstChildOf(root); node; node = firstChildOf(node) ?? nodeAfter(node, root)) {
    if (node.kind === 'element') elements.push(node);
  }
  return elements;
}

export function childrenOf(parent: Parent): Element[] {
  const elements: Element[] = [];
  for (let node = firstChildOf(parent); node; node = node.next) if (node.kind === 'element') elements.push(node);
  return elements;
}

/** Returns a copy of the child list, so the caller can move nodes while iterating. Includes a template's content. */
export function childNodesOf(parent: Parent): Node[] {
  const nodes: Node[] = [];
  for (let node = parent.first; node; node = node.next) nodes.push(node);
  return nodes;
}

export function parentOf(node: Node): Element | undefined {
  return node.parent?.kind === 'element' ? node.parent : undefined;
}

/** Returns the ancestor elements, nearest first. */
export function ancestorsOf(node: Node): Element[] {
  const ancestors: Element[] = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

/** The DOM's `textContent`. */
export function rawTextOf(root: Parent): string {
  let text = '';
  for (let node = firstChildOf(root); node; node = firstChildOf(node) ?? nodeAfter(node, root)) {
    if (node.kind === 'text') text += node.value;
  }
  return text;
}

/** Returns the `elements` that are not inside another of the `elements`, in document order. */
export function outermost(elements: readonly Element[], document: Document): Element[] {
  if (elements.length < 2) return [...elements];
  const wanted = new Set<Node>(elements);
  const found: Element[] = [];
  for (let node = document.first; node;) {
    const isWanted = wanted.has(node);
    if (isWanted && node.kind === 'element') found.push(node);
    node = (isWanted ? null : firstChildOf(node)) ?? nodeAfter(node, document);
  }
  return found;
}
