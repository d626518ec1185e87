// Represents a page as a tree of removable fragments: elements, attributes, classes, words and JSON members.
import type { Node as JsonNode, ParseError } from 'jsonc-parser';
import { html } from 'parse5';
import type { Config } from '../../core/contract/schema';
import { jsoncParser } from '../../core/libraries';
import { rawAttributesOf } from '../../core/parse/attributes';
import { formatOf } from '../../core/parse/input-formats';
import { type Document, type Element, type Node, type Parent, rangeOf, type Text } from '../../core/parse/tree';
import { containsRange, type Range } from '../../core/range';
import type { Result } from '../../core/result';
import { BLOCK_ELEMENTS, VOID_ELEMENTS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';

/** A piece of the page. It is serialised as `open`, then its remaining parts, then `close`. */
export interface Fragment extends Range {
  kind: 'element' | 'tag' | 'attribute' | 'text' | 'word';
  open: string;
  close: string;
  /** The text that is written between the remaining parts. */
  separator?: string;
  parts: Fragment[];
  /** The name of an element or attribute. */
  name?: string;
  /** The enclosing fragment. Only set for the children of an element. */
  parent?: Fragment;
  /** True if a descendant was streamed or slotted into this fragment, so that its source lies outside this range. */
  hasMovedParts?: boolean;
  /** If true, the fragment is never removed, although its parts may be. */
  isPinned?: boolean;
  isRemoved?: boolean;
}

const MAX_JSON_DEPTH = 200;
const FILLER_PHRASE = 'Filler text.';
const PHRASES_PER_LINE = 5;

export function fragment(
  kind: Fragment['kind'],
  { start, end }: Range,
  open = '',
  close = '',
  parts: Fragment[] = [],
): Fragment {
  return { kind, start, end, open, close, parts };
}

/** Builds the fragment tree of a page. HTML comments are omitted. */
export function fragmentsOf({ document, rules }: PageText): { top: Fragment; fragmentOf: Map<Parent, Fragment> } {
  const { source } = document;
  if (!formatOf(document).isWebPage && !document.isPlain) return verbatimFragmentsOf(document);
  const doctype = document.mode === html.DOCUMENT_MODE.QUIRKS || document.isPlain ? '' : '<!doctype html>';
  const top = fragment('element', { start: 0, end: source.length }, doctype);
  const fragmentOf = new Map<Parent, Fragment>([[document, top]]);
  // Iterating over a Map also visits the entries that are added during the loop.
  for (const [parent, holder] of fragmentOf) {
    for (let node: Node | null = parent.first; node; node = node.next) {
      // Cloudflare stores a protected e-mail address in the attribute, so the element's text is not needed.
      const isProtected = parent.kind === 'element' && parent.attribute('data-cfemail') !== undefined;
      if (node.kind === 'text' && !isProtected) appendPart(holder, textFragment(node, source));
      if (node.kind !== 'element') continue;
      // An unclosed skipped element stays unclosed, because that may be the cause of the failure.
      const part = elementFragment(node, source, node.endTagStart < 0 && rules.skipRule(node) !== undefined);
      appendPart(holder, part);
      fragmentOf.set(node, part);
    }
  }
  return { top, fragmentOf };
}

/**
 * Builds the fragment tree of XML or CSV, whose nodes are in source order. Text between nodes, such as a delimiter, is
 * copied unchanged.
 */
function verbatimFragmentsOf(document: Document): { top: Fragment; fragmentOf: Map<Parent, Fragment> } {
  const { source } = document;
  const top = fragment('element', { start: 0, end: source.length });
  const fragmentOf = new Map<Parent, Fragment>([[document, top]]);
  for (const [parent, holder] of fragmentOf) {
    const isXml = parent.kind === 'element' && parent.isXml;
    let from = isXml ? parent.startTagEnd : holder.start;
    const addUpTo = (end: number): void => {
      if (end <= from) return;
      const [between, last] = [source.slice(from, end), holder.parts.at(-1)];
      // A row's line ending is removed together with the row.
      if (!isXml && last?.name === 'tr') last.close += between;
      else appendPart(holder, { ...fragment('word', { start: from, end }, between), isPinned: !isXml });
      from = end;
    };
    for (let node: Node | null = parent.first; node; node = node.next) {
      const range = node.kind === 'element' ? rangeOf(node) : node;
      if (range.end <= range.start) continue;
      addUpTo(range.start);
      from = range.end;
      if (node.kind === 'text') appendPart(holder, textFragment(node, source));
      if (node.kind !== 'element') continue;
      const part = node.isXml
        ? elementFragment(node, source, false)
        : { ...fragment('element', range), name: node.name };
      appendPart(holder, part);
      fragmentOf.set(node, part);
    }
    addUpTo(isXml ? parent.endTagStart : holder.end);
  }
  return { top, fragmentOf };
}

function appendPart(holder: Fragment, part: Fragment): void {
  holder.parts.push(part);
  part.parent = holder;
  if (containsRange(holder, part)) return;
  for (let outer: Fragment | undefined = holder; outer && !outer.hasMovedParts; outer = outer.parent)
    outer.hasMovedParts = true;
}

function elementFragment(element: Element, source: string, staysOpen: boolean): Fragment {
  const { name, start, startTagEnd, isImplied, isHtml } = element;
  if (isImplied && name !== 'p') return { ...fragment('element', rangeOf(element)), isPinned: true };
  const written = source.slice(start, startTagEnd);
  const attributes = rawAttributesOf(written).map((attribute) => {
    const range = { start: start + attribute.start, end: start + attribute.end };
    const classes = attribute.name === 'class' && written.slice(attribute.valueStart, attribute.valueEnd);
    const part = classes
      ? fragment(
          'attribute',
          range,
          ' class="',
          '"',
          wordFragments(classes.replaceAll('"', '&quot;'), range.start, /\S+/g),
        )
      : fragment('attribute', range, ` ${written.slice(attribute.start, attribute.end)}`);
    // Keep namespace declarations, because other XML parsers reject an undeclared prefix.
    return {
      ...part,
      name: attribute.name,
      separator: ' ',
      isPinned: element.isXml && attribute.name.startsWith('xmlns:'),
    };
  });
  const closesItself = element.isXml
    ? written.endsWith('/>')
    : element.tag.selfClosing === true && (!isHtml || staysOpen);
  const tag = fragment('tag', { start, end: startTagEnd }, `<${name}`, closesItself ? ' />' : '>', attributes);
  const hasEndTag = !staysOpen && !closesItself && !(isHtml && VOID_ELEMENTS.has(name));
  return {
    ...fragment('element', rangeOf(element), '', hasEndTag ? `</${name}>` : '', [{ ...tag, isPinned: true }]),
    name,
  };
}

function textFragment(node: Text, source: string): Fragment {
  const text = source.slice(node.start, node.end);
  const errors: ParseError[] = [];
  const json = node.literal && /^\s*[[{]/.test(text) && isShallowJson(text) && jsoncParser().parseTree(text, errors);
  const parts =
    json && errors.length === 0
      ? [jsonFragment(json, text, node.start)]
      : wordFragments(text, node.start, /\S+\s*|\s+/g);
  return fragment('text', node, '', '', parts);
}

export function wordFragments(text: string, offset: number, word: RegExp): Fragment[] {
  return Array.from(text.matchAll(word), ({ 0: found, index }) =>
    fragment('word', { start: offset + index, end: offset + index + found.length }, found),
  );
}

/** True if the JSON is shallow enough for the recursive parser. */
function isShallowJson(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/g)) {
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    if (depth > MAX_JSON_DEPTH) return false;
  }
  return true;
}

function jsonFragment(node: JsonNode, text: string, offset: number, lead = ''): Fragment {
  const written = ({ offset: start, length }: JsonNode): string => text.slice(start, start + length);
  if (node.type === 'property')
    return jsonFragment(node.children![1]!, text, offset, `${written(node.children![0]!)}:`);
  const range = { start: offset + node.offset, end: offset + node.offset + node.length };
  if (!node.children) return fragment('word', range, lead + written(node));
  const [open, close] = node.type === 'array' ? '[]' : '{}';
  const parts = node.children.map((child) => jsonFragment(child, text, offset));
  return { ...fragment('word', range, lead + open!, close, parts), separator: ',' };
}

/**
 * Returns `top` and its descendants that have not been removed, in document order. The parts of a fragment are skipped
 * if `shouldEnter` returns false for it.
 */
export function remainingFragments(
  top: Fragment,
  shouldEnter: (fragment: Fragment) => boolean = () => true,
): Fragment[] {
  const found: Fragment[] = [];
  for (const stack = [top]; stack.length > 0;) {
    const next = stack.pop()!;
    if (next.isRemoved) continue;
    found.push(next);
    if (shouldEnter(next)) for (const part of next.parts.toReversed()) stack.push(part);
  }
  return found;
}

/**
 * Serialises the remaining fragments. `withLines` starts each block on a new line, which is easier to read but can
 * change preformatted text.
 */
export function markupOf(top: Fragment, withLines = false): string {
  let text = '';
  for (const stack: (Fragment | string)[] = [top]; stack.length > 0;) {
    const next = stack.pop()!;
    if (typeof next === 'string') {
      text += next;
      continue;
    }
    const startsLine =
      withLines && text && next.kind === 'element' && BLOCK_ELEMENTS.has(next.name!) && !next.parts[0]!.isRemoved;
    text += (startsLine && !/^t[dh]$/.test(next.name!) ? '\n' : '') + next.open;
    stack.push(next.close);
    const remainingParts = next.parts.filter(({ isRemoved }) => !isRemoved);
    for (let index = remainingParts.length - 1; index >= 0; index--) {
      stack.push(remainingParts[index]!);
      if (index > 0 && next.separator) stack.push(next.separator);
    }
  }
  return withLines ? `${text}\n` : text;
}

/**
 * Adds filler text, so that none of the page's own text must stay just to make the page non-empty or to satisfy a
 * `minLength`. The filler is tried at the end of `root`, then at its start, since the end may belong to a record.
 * Returns undefined if `keepsOutcome` is false for both positions.
 */
export function addFiller(
  root: Fragment,
  { require }: Config,
  { findings }: Result,
  keepsOutcome: () => boolean,
): Fragment | undefined {
  const lengths = require.map(({ minLength = 0 }, index) =>
    findings.some(({ rule }) => rule === `require[${index}]`) ? 0 : minLength,
  );
  const count = Math.floor(Math.max(0, ...lengths) / (FILLER_PHRASE.length + 1)) + 1;
  const phrases = Array.from(
    { length: count },
    (_, at) => (at === 0 ? '' : at % PHRASES_PER_LINE ? ' ' : '<br>') + FILLER_PHRASE,
  );
  const filler = { ...fragment('text', { start: 0, end: 0 }, `<p>${phrases.join('')}</p>`), isPinned: true };
  // Insert after the element's first part, which is its start tag.
  for (const index of [root.parts.length, root.name ? 1 : 0]) {
    root.parts.splice(index, 0, filler);
    if (keepsOutcome()) {
      root.isPinned = true;
      return filler;
    }
    root.parts.splice(index, 1);
  }
  return undefined;
}

export function withoutFiller(text: string): string {
  return text.replaceAll(FILLER_PHRASE, '');
}
