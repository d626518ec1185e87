// Parses XML into our tree. Namespaces are not resolved: a name keeps its prefix, and a default namespace is ignored.
import { html } from 'parse5';
import { Refusal } from '../errors';
import { finding } from '../findings/findings';
import { saxes } from '../libraries';
import { lineAndColumnAt } from '../range';
import { Limits } from './limits';
import { Comment, Document, type Element, insert, type Parent, Text } from './tree';

const CDATA_START = '<![CDATA[';
const CDATA_END = ']]>';
/**
 * Captures an `&` that does not start a built-in XML reference. CDATA, comments and processing instructions match
 * without a capture, because an `&` is allowed in them.
 */
const STRAY_AMPERSAND =
  /<!\[CDATA\[[^]*?(?:\]\]>|$)|<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)|(&(?!(?:lt|gt|amp|quot|apos|#\d+|#x[\da-fA-F]+);)(?:[\w.:-]{1,40};)?)/g;

/** Throws a `Refusal` if the source is not well formed, declares an entity, or exceeds a limit. */
export function parseXml(source: string): Document {
  const document = new Document(source);
  const limits = new Limits(source.length);
  const parser = new (saxes().SaxesParser)({ xmlns: false, position: false });
  // Many feeds have an empty line before their declaration.
  const skipped = Math.max(0, source.search(/[^ \t\r\n]/));
  const position = (): number => Math.min(skipped + parser.position, source.length);
  /** For each open element, the nearest element (itself or an ancestor) that has an `xml:base`. */
  const bases: (Element | undefined)[] = [];
  let parent: Parent = document;
  /** Where the last piece of text or markup ended. */
  let offset = skipped;
  let isAtEnd = false;

  const advance = (end = position()): [start: number, end: number] => {
    const start = offset;
    limits.countNode(start);
    return [start, (offset = end)];
  };
  parser.on('opentag', ({ name, attributes, isSelfClosing }) => {
    const [from, end] = advance();
    const start = source.indexOf('<', from);
    const attrs = Object.entries(attributes).map(([key, value]) => ({ name: key, value }));
    const element = document.createElement(name, html.NS.XML, { attrs, selfClosing: isSelfClosing }, start);
    element.startTagEnd = end;
    insert(parent, element);
    parent = element;
    const hasBase = 'xml:base' in attributes;
    limits.checkDepth(bases.push(hasBase ? element : bases.at(-1)), start);
    if (hasBase) document.baseChanges.push({ offset: start, element });
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    const element = parent as Element;
    if (!isSelfClosing) element.endTagStart = offset;
    element.end = offset = position();
    if (bases.pop() === element) document.baseChanges.push({ offset, element: bases.at(-1) });
    markInlineChildren(element);
    parent = element.parent!;
  });
  parser.on('text', (value) => {
    // The parser has read the next "<".
    const [start, end] = advance(position() - 1);
    if (parent !== document) insert(parent, new Text(value, start, end, false));
  });
  parser.on('cdata', (value) => {
    const [start, end] = advance();
    if (value) insert(parent, new Text(value, start + CDATA_START.length, end - CDATA_END.length, true));
  });
  // The parser has yet to read a comment's ">".
  parser.on('comment', (value) => insert(parent, new Comment(value, ...advance(position() + 1))));
  parser.on('processinginstruction', () => advance());
  parser.on('xmldecl', () => advance());
  parser.on('doctype', () => refuseEntities(source, ...advance()));
  parser.on('error', ({ message }) => {
    const at = position();
    const reference = strayAmpersandIn(source, offset, at);
    const open = parent.kind === 'element' ? parent.name : undefined;
    const start = reference?.index ?? Math.max(0, at - 1);
    const { line } = lineAndColumnAt(source, start);
    const data = { line, reason: message, reference: reference?.[0], cutOffIn: isAtEnd ? open : undefined };
    const range = { start, end: Math.min(start + (reference?.[0].length ?? 1), source.length) };
    throw new Refusal(finding('invalid-xml', data, { rule: 'input.format', range }));
  });
  parser.write(source.slice(skipped));
  isAtEnd = true;
  parser.close();
  return document;
}

/**
 * The parser reads everything up to the next ";" as an entity name, so it reports a stray `&` too late in the source.
 */
function strayAmpersandIn(source: string, start: number, end: number): { index: number; 0: string } | undefined {
  for (const match of source.slice(start, end).matchAll(STRAY_AMPERSAND)) {
    // At the end of a truncated source, the `&` may be the start of a valid reference.
    if (match[1])
      return /^&#?\w*$/.test(source.slice(start + match.index))
        ? undefined
        : { index: start + match.index, 0: match[1] };
  }
  return undefined;
}

/** Entities are refused because they can expand without limit, or refer to a file. */
function refuseEntities(source: string, start: number, end: number): void {
  const declaration = /<!ENTITY\s+(?:%\s+)?([^\s>]{1,80})/.exec(source.slice(start, end));
  if (!declaration) return;
  const range = { start: start + declaration.index, end: start + declaration.index + declaration[0].length };
  throw new Refusal(finding('xml-entity', { name: declaration[1]! }, { rule: 'input.format', range }));
}

/** An XML element is a block, unless it is inside running text: `<p>A <b>bold</b> word</p>`. */
function markInlineChildren(parent: Element): void {
  let hasText = false;
  for (let node = parent.first; node && !hasText; node = node.next)
    hasText = node.kind === 'text' && /\S/.test(node.value);
  for (let node = hasText ? parent.first : null; node; node = node.next) {
    // Adjacent elements stay blocks, or their words would run together. So do empty separators such as <br/>.
    const isApart = node.previous?.kind !== 'element' && node.next?.kind !== 'element';
    if (node.kind === 'element' && node.first && isApart) node.tag.isInline = true;
  }
}
