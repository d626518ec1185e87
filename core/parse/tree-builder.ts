// Builds our tree with parse5's internal `Parser`, which no other file uses. parse5's version is pinned, and the
// differential tests check an upgrade.
import { html, InsertionMode, Parser, Token, TokenizerMode, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import { LazyTag } from './attributes';
import { Limits } from './limits';
import { SourceCursor, type TextContext } from './source-cursor';
import { Comment, detach, Document, type Element, insert, type Node, type Parent, Text } from './tree';

const { TokenType } = Token;
const { P } = html.TAG_ID;

/** Common elements whose start tag only opens the element, as long as no `p` is open. */
const SIMPLE_START_TAGS = new Set('div p ul ol dl section article'.split(' ').map(html.getTagID));

/** Common elements whose end tag only closes the element, as long as that element is the current node. */
const SIMPLE_END_TAGS = new Set(
  'div span p li ul ol dl dd dt h1 h2 h3 h4 h5 h6 section article label sup button'.split(' ').map(html.getTagID),
);

/** All elements without attributes share this tag, so that their tokens need not be kept. */
const TAG_WITHOUT_ATTRIBUTES = new LazyTag(TokenType.START_TAG, { name: '', id: html.TAG_ID.UNKNOWN }, false, '');

/**
 * A larger page gets its list of elements from a walk, when needed. Growing a huge array in a worker that is short of
 * memory can abort the whole process.
 */
const MAX_LISTED_ELEMENTS = 100_000;

interface TextToken extends Token.CharacterToken {
  start: number;
  end: number;
  literal: boolean;
}

/** Runs parse5's tree construction on the tokens of either tokenizer, and records each node's source range. */
export class TreeBuilder extends Parser<TreeTypes> {
  readonly cursor: SourceCursor;
  private readonly limits: Limits;
  private tag: Token.TagToken | null = null;
  private tokenStart = 0;
  private tokenEnd = 0;
  private pendingEofCalls = 0;
  private readonly elements: Element[] = [];
  /**
   * True while `elements` has every element, in document order. It turns false when an element is moved or is inserted
   * before another, and when the list is full.
   */
  private isElementListValid = true;

  constructor(source: string, scriptingEnabled: boolean) {
    const treeAdapter = createTreeAdapter({
      element: (name, namespace, attrs) => {
        this.limits.countCopy(attrs, this.tokenStart);
        return this.createElement(name, namespace, { attrs });
      },
      onMove: () => (this.isElementListValid = false),
      comment: (value) => this.countNode(new Comment(value, this.tokenStart, this.tokenEnd)),
    });
    super({ scriptingEnabled, treeAdapter }, new Document(source));
    this.limits = new Limits(source.length);
    this.cursor = new SourceCursor(source);
  }

  /** False inside scripts and the like. Tree construction decides this after each start tag. */
  get decodesReferences(): boolean {
    return this.tokenizer.state === TokenizerMode.DATA || this.tokenizer.state === TokenizerMode.RCDATA;
  }

  get textContext(): TextContext {
    if (this.insertionMode === InsertionMode.TEXT) return 'raw';
    return this.tokenizer.inForeignNode ? 'foreign' : 'html';
  }

  /** True if a run of text can be added in one piece, with the same result as adding words and spaces separately. */
  get takesWholeText(): boolean {
    // The modes are numbered in the standard's order. The modes before and after this range are outside the body.
    const mode = this.insertionMode;
    const isInBody = mode >= InsertionMode.IN_BODY && mode <= InsertionMode.IN_TEMPLATE;
    return isInBody && mode !== InsertionMode.IN_COLUMN_GROUP && !this.skipNextNewLine;
  }

  addTag(token: Token.TagToken, start: number, end: number): void {
    this.setCurrentToken(token, start, end);
    this.limits.countSearch(this.openElements.stackTop, start);
    if (token.type === TokenType.START_TAG) this.addStartTag(token);
    else if (this.onlyClosesCurrent(token)) this.openElements.pop();
    else this.onEndTag(token);
  }

  addComment(data: string, start: number, end: number): void {
    this.setCurrentToken(null, start, end);
    this.onComment({ type: TokenType.COMMENT, data, location: null });
  }

  addDoctype(token: Token.DoctypeToken, start: number, end: number): void {
    this.setCurrentToken(null, start, end);
    this.onDoctype({ ...token, location: null });
  }

  addText(type: Token.CharacterToken['type'], chars: string, start: number, end: number, literal: boolean): void {
    this.setCurrentToken(null, start, end);
    if (type !== TokenType.NULL_CHARACTER && this.isInPlainBody) {
      const isBlank = type === TokenType.WHITESPACE_CHARACTER;
      this._reconstructActiveFormattingElements();
      this.insertText(this.openElements.current!, null, new Text(chars, start, end, literal, isBlank));
      this.framesetOk &&= isBlank;
      return;
    }
    const token: TextToken = { type, chars, location: null, start, end, literal };
    if (type === TokenType.CHARACTER) this.onCharacter(token);
    else if (type === TokenType.WHITESPACE_CHARACTER) this.onWhitespaceCharacter(token);
    else this.onNullCharacter(token);
  }

  /** Adds text whose source starts at the cursor, and moves the cursor past it. */
  addTextAtCursor(type: Token.CharacterToken['type'], chars: string): void {
    if (this.skipNextNewLine && chars.length > 1 && chars.startsWith('\n')) {
      // The parser drops the newline after <pre>. Sending the newline alone keeps it out of the remaining text's range.
      this.addTextAtCursor(type, '\n');
      this.addTextAtCursor(type, chars.slice(1));
      return;
    }
    const { cursor } = this;
    cursor.skipDropped(this.textContext);
    const { offset: start, isLiteral } = cursor;
    cursor.advance(chars.length, this.textContext);
    this.addText(type, chars, start, cursor.offset, isLiteral);
  }

  finish(): Document {
    const { length } = this.document.source;
    this.setCurrentToken(null, length, length);
    this.onEof({ type: TokenType.EOF, location: null });
    while (this.openElements.stackTop >= 0) this.openElements.pop();
    if (this.isElementListValid && !this.document.hasTemplates) this.document.cachedElements = this.elements;
    return this.document;
  }

  /** parse5 calls `onEof` recursively, as its last step, for each open template. A loop avoids a stack overflow. */
  override onEof(token: Token.EOFToken): void {
    if (++this.pendingEofCalls > 1) return;
    for (; this.pendingEofCalls > 0; this.pendingEofCalls--) super.onEof(token);
  }

  override _appendElement(token: Token.TagToken, namespace: html.NS): void {
    this.attach(token, namespace).end = this.tokenEnd;
  }

  override _insertElement(token: Token.TagToken, namespace: html.NS): void {
    this.openElements.push(this.attach(token, namespace), token.tagID);
    this.limits.checkDepth(this.openElements.stackTop - 1, this.tokenStart);
  }

  override _insertTemplate(token: Token.TagToken): void {
    this.document.hasTemplates = true;
    this._insertElement(token, html.NS.HTML);
  }

  override _insertCharacters(token: Token.CharacterToken): void {
    const { type, chars, start, end, literal } = token as TextToken;
    const isBlank = type === TokenType.WHITESPACE_CHARACTER;
    const { parent, beforeElement } = this._getInsertionLocation();
    this.insertText(parent, beforeElement, new Text(chars, start, end, literal, isBlank));
  }

  override _adoptNodes(donor: Parent, recipient: Parent): void {
    for (let child = donor.first; child; child = donor.first) {
      detach(child);
      insert(recipient, child);
    }
  }

  override onItemPop(node: Parent, isTop: boolean): void {
    if (node.kind === 'element' && node.end < 0) {
      const isClosed = this.tag?.type === TokenType.END_TAG && closes(this.tag, node);
      if (isClosed) node.endTagStart = this.tokenStart;
      node.end = isClosed ? this.tokenEnd : Math.max(this.tokenStart, node.startTagEnd);
    }
    super.onItemPop(node, isTop);
  }

  /** True in the state in which most tokens arrive. There the standard's rules reduce to a step or two. */
  private get isInPlainBody(): boolean {
    const mode = this.insertionMode;
    const isInBody = mode === InsertionMode.IN_BODY || mode === InsertionMode.IN_CELL;
    return isInBody && !this.currentNotInHTML && !this.skipNextNewLine;
  }

  private addStartTag(token: Token.TagToken): void {
    const { tagIDs, stackTop } = this.openElements;
    // This search for an open `p` is much faster than parse5's, which also checks the scope.
    const onlyOpens = SIMPLE_START_TAGS.has(token.tagID) && this.isInPlainBody && tagIDs.lastIndexOf(P, stackTop) < 0;
    if (onlyOpens) this._insertElement(token, html.NS.HTML);
    else this.onStartTag(token);
  }

  private onlyClosesCurrent({ tagID }: Token.TagToken): boolean {
    return tagID === this.openElements.currentTagId && SIMPLE_END_TAGS.has(tagID) && this.isInPlainBody;
  }

  private insertText(parent: Parent, before: Element | null, text: Text): void {
    const previous = before ? before.previous : parent.last;
    if (previous?.kind === 'text' && previous.end === text.start && previous.literal === text.literal) {
      previous.value += text.value;
      previous.end = text.end;
      previous.isBlank &&= text.isBlank;
    } else insert(parent, this.countNode(text), before);
  }

  private setCurrentToken(tag: Token.TagToken | null, start: number, end: number): void {
    this.tag = tag;
    this.tokenStart = start;
    this.tokenEnd = end;
  }

  private attach(token: Token.TagToken, namespace: html.NS): Element {
    const tag = (token as Element['tag']).unparsedSource === '' && !token.selfClosing ? TAG_WITHOUT_ATTRIBUTES : token;
    const element = this.createElement(token.tagName, namespace, tag);
    // When a formatting element is reopened, parse5 passes its original token again.
    if (token === this.tag) element.startTagEnd = this.tokenEnd;
    else if (tag !== TAG_WITHOUT_ATTRIBUTES) this.document.sharesAttributes = true;
    const { parent, beforeElement } = this._getInsertionLocation();
    if (beforeElement) this.isElementListValid = false;
    insert(parent, element, beforeElement);
    return element;
  }

  private createElement(name: string, namespace: html.NS, tag: Element['tag']): Element {
    const element = this.countNode(this.document.createElement(name, namespace, tag, this.tokenStart));
    if (this.elements.length < MAX_LISTED_ELEMENTS) this.elements.push(element);
    else this.isElementListValid = false;
    return element;
  }

  private countNode<T>(node: T): T {
    this.limits.countNode(this.tokenStart);
    return node;
  }
}

function closes(endTag: Token.TagToken, element: Element): boolean {
  if (endTag.tagName === element.name) return true;
  return html.NUMBERED_HEADERS.has(endTag.tagID) && html.NUMBERED_HEADERS.has(html.getTagID(element.name));
}

type TreeTypes = TreeAdapterTypeMap<
  Node | Parent,
  Parent,
  Node,
  Document,
  Element,
  Element,
  Comment,
  Text,
  Element,
  never
>;

interface NodeFactory {
  element(name: string, namespace: html.NS, attrs: Token.Attribute[]): Element;
  comment(value: string): Comment;
  /** Called when a node is detached, or inserted before another node. */
  onMove(): void;
}

/**
 * Implements only the adapter methods that parse5 still calls under `TreeBuilder`. The other methods serve source
 * locations and the serializer.
 */
function createTreeAdapter(factory: NodeFactory): TreeAdapter<TreeTypes> {
  const adoptedNames = new Map<Element, Set<string>>();
  const adapter: Partial<TreeAdapter<TreeTypes>> = {
    createElement: (name, namespace, attrs) => factory.element(name, namespace, attrs),
    createCommentNode: (value) => factory.comment(value),
    appendChild: (parent, node) => insert(parent, node),
    insertBefore(parent, node, before) {
      factory.onMove();
      insert(parent, node, before);
    },
    detachNode(node) {
      factory.onMove();
      detach(node);
    },
    getTemplateContent: (template) => template,
    getParentNode: (node) => node.parent,
    getTagName: (element) => element.name,
    getNamespaceURI: (element) => element.namespace,
    getAttrList: (element) => element.tag.attrs,
    getDocumentMode: (document) => document.mode,
    setDocumentMode: (document, mode) => void (document.mode = mode),
    setDocumentType: () => {},
    adoptAttributes(element, attrs) {
      if (element.tag.unparsedSource === '') element.tag = { attrs: [], selfClosing: element.tag.selfClosing };
      const names = adoptedNames.get(element) ?? new Set(element.tag.attrs.map(({ name }) => name));
      adoptedNames.set(element, names);
      for (const attribute of attrs) {
        if (!names.has(attribute.name)) element.tag.attrs.push(attribute);
        names.add(attribute.name);
      }
    },
  };
  return adapter as TreeAdapter<TreeTypes>;
}
