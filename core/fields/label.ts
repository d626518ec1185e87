// Finds the value that belongs to a label: the `dd` of a `dt`, the row's next cell, or the rest of the label's line.
import { memoize } from '../memo';
import { childrenOf, descendantsOf, type Element, type Node, parentOf, type Text } from '../parse/tree';
import { escapePattern } from '../pattern';
import type { Range } from '../range';
import { HEADINGS } from '../parse/element-names';
import { elementAfter } from '../select/adapter';
import { htmlElementOf, type PageText } from '../text/page-text';
import { normalizeLine } from '../whitespace';
import type { Extraction } from './extraction';
import { type LineNode, lineNodesOf, splitText } from './lines';
import { elementScope, nodesScope, orderOfScope, type Scope } from './scope';

export interface LabelMatch {
  /** The range of the label itself. */
  range: Range;
  /** The scopes of the label's values. Empty if nothing follows the label. */
  valueScopes: Scope[];
  /**
   * The last of the `dt`s that directly follow this `dt`, if any. The label then shares their `dd`, or has lost its
   * own.
   */
  sharedWith?: Element;
}

/** A text node that is not blank. */
interface LineText {
  node: Text;
  line: number;
  /** The node's index among all the scope's nodes. */
  index: number;
}

/** Where a label is written. */
interface LabelOccurrence {
  /** `first` and `last` are the indexes in `texts` of the text nodes that contain the label. */
  first: number;
  last: number;
  /** The offset in the last text node at which the label ends. */
  offset: number;
  hasColon: boolean;
  /** The elements that contain the label and no other text, innermost first. */
  wrappers: Element[];
}

const MAX_LABEL_LENGTH = 40;
const ENDS_IN_COLON = /[:：]\s*$/;
/** Matches the separator between one value and the next label. */
const SEPARATOR = /(?:[|·•;,]|\s[–—/-])\s*$/;
const STARTS_WITH_COLON = /^\s*[:：]/;
/** Matches some words and a colon, but not the colon in a time or a URL. */
const STARTS_WITH_LABEL = new RegExp(`^\\s*([^\\s:：][^:：]{0,${MAX_LABEL_LENGTH}})(?::(?=\\s|$)|：)`);

/** In `whole`, group 1 is the label's words and group 2 is the colon. */
const labelPatternsOf = memoize(64, (label) => {
  const characters = Array.from(normalizeLine(label).replace(/(?<=.) ?[:：]$/, ''));
  const words = characters.map((character) => (character === ' ' ? '\\s+' : escapePattern(character)));
  return {
    start: new RegExp(`^[\\s\\u200b]*${words[0]}`, 'iu'),
    whole: new RegExp(`^([\\s\\u200b]*${words.join('[\\u00ad\\u200b]*')})(\\s*[:：])?`, 'iu'),
    length: characters.length,
  };
});

/** Finds each occurrence of the whole label in the scope, ignoring case and a trailing colon. */
export function findLabel(extraction: Extraction, scope: Scope, label: string): LabelMatch[] {
  const reader = new LabelReader(extraction, scope);
  return reader
    .occurrencesOf(label)
    .map((occurrence) => reader.valuesOf(occurrence))
    .filter((match) => match !== undefined);
}

/** Returns the texts that look like labels, for completion and advice. */
export function labelsIn(page: PageText, scope?: Scope): string[] {
  const labels = nodesIn(page, scope).map(({ node }) => {
    if (node.kind === 'text') return STARTS_WITH_LABEL.exec(node.value)?.[1] ?? '';
    const isLabel = node.htmlName === 'dt' || (node.htmlName === 'th' && valueCellAfter(page, node));
    return isLabel && node.end - node.start < 2000 ? page.lineOf(node).replace(ENDS_IN_COLON, '') : '';
  });
  return [...new Set(labels.map(normalizeLine))].filter((label) => label && label.length <= MAX_LABEL_LENGTH);
}

function nodesIn(page: PageText, scope: Scope | undefined): LineNode[] {
  return lineNodesOf(scope?.nodes ?? scope?.roots ?? [htmlElementOf(page.document)], page.rules);
}

/**
 * Returns the cell with a label's value. In a header row there is none, because the next cell is another label. A cell
 * that contains only the colon is skipped.
 */
function valueCellAfter(page: PageText, cell: Element): Element | undefined {
  const next = elementAfter(cell);
  if (!next || (next.htmlName === 'th' && cell.htmlName === 'th') || isHeaderRow(page, parentOf(cell)!))
    return undefined;
  return /^[:：]$/.test(page.lineOf(next)) ? elementAfter(next) : next;
}

/** Old pages write a header as a row of bold cells above plain ones. */
function isHeaderRow(page: PageText, row: Element): boolean {
  const isBold = (cell: Element): boolean =>
    descendantsOf(cell).some((each) => /^(?:b|strong)$/.test(each.name) && page.lineOf(each) === page.lineOf(cell));
  if (parentOf(row)?.htmlName === 'thead') return true;
  const [cells, below] = [row, elementAfter(row)].map((each) => (each ? childrenOf(each) : []));
  return below![0] !== undefined && !isBold(below![0]) && cells!.every(isBold);
}

class LabelReader {
  private readonly nodes: LineNode[];
  private readonly texts: LineText[] = [];
  private readonly extent: Range;

  constructor(
    private readonly extraction: Extraction,
    private readonly scope: Scope,
  ) {
    this.nodes = nodesIn(extraction.page, scope);
    this.extent = orderOfScope(extraction.page.document, scope);
    this.nodes.forEach(({ node, line }, index) => {
      if (node.kind === 'text' && /\S/.test(node.value)) this.texts.push({ node, line, index });
    });
  }

  occurrencesOf(label: string): LabelOccurrence[] {
    const { start, whole, length } = labelPatternsOf(label);
    const occurrences: LabelOccurrence[] = [];
    for (let first = 0; first < this.texts.length; first++) {
      if (!start.test(this.texts[first]!.node.value)) continue;
      const { text, starts } = this.textFrom(first, length);
      const match = whole.exec(text);
      if (!match) continue;
      const hasColon = match[2] !== undefined;
      const { last, offset, wrappers } = this.endOf(first, starts, match[0].length);
      // The colon of `<b>Price</b>: 5` lies outside the label's element.
      const own = wrappers[0] || !hasColon ? wrappers : this.endOf(first, starts, match[1]!.length).wrappers;
      occurrences.push({ first, last, offset, hasColon, wrappers: own });
    }
    return occurrences;
  }

  /** Returns the label's values, or undefined if the words are not used as a label here. */
  valuesOf(occurrence: LabelOccurrence): LabelMatch | undefined {
    const { first, last, wrappers } = occurrence;
    const range = { start: this.texts[first]!.node.start, end: this.texts[last]!.node.end };
    const term = wrappers.find(({ htmlName }) => htmlName === 'dt');
    if (term) return { range, ...this.definitionsOf(term) };
    const cell = wrappers.find(({ htmlName }) => htmlName === 'td' || htmlName === 'th');
    if (cell) {
      const next = valueCellAfter(this.extraction.page, cell);
      return { range, valueScopes: next ? [elementScope(next)] : [] };
    }
    if (!this.isUsedAsLabel(occurrence)) return undefined;
    const place = this.restOfLine(occurrence) ?? this.valueElementOf(wrappers.at(-1), last);
    return { range, valueScopes: place ? [place] : [] };
  }

  /** Finds where the first `length` characters of `textFrom` end, and which elements contain only those characters. */
  private endOf(
    first: number,
    starts: number[],
    length: number,
  ): Pick<LabelOccurrence, 'last' | 'offset' | 'wrappers'> {
    const last = first + starts.findLastIndex((start) => start < length);
    const offset = length - starts[last - first]!;
    const isWhole = !this.texts[last]!.node.value.slice(offset).trim();
    return { last, offset, wrappers: isWhole ? this.wrappersOf(first, last) : [] };
  }

  /** Joins enough text nodes to cover a label and its colon, and returns the offset of each node in the joined text. */
  private textFrom(first: number, length: number): { text: string; starts: number[] } {
    const starts: number[] = [];
    let text = '';
    for (let at = first, seen = 0; at < this.texts.length && seen <= length; at++) {
      const [previous, current] = [this.texts[at - 1], this.texts[at]!];
      const between = at > first ? this.nodes.slice(previous!.index + 1, current.index) : [];
      if (at > first && (previous!.line !== current.line || between.some(({ node }) => node.kind === 'text')))
        text += ' ';
      starts.push(text.length);
      text += current.node.value;
      seen += current.node.value.trim().replace(/\s+/g, '').length;
    }
    return { text, starts };
  }

  private orderOf(element: Element): Range {
    return this.extraction.page.document.orderOf(element);
  }

  private contains(element: Element, index: number): boolean {
    const node = this.texts[index]?.node;
    return node !== undefined && this.extraction.order().contains(element, parentOf(node));
  }

  private wrappersOf(first: number, last: number): Element[] {
    const wrappers: Element[] = [];
    const { container } = this.scope;
    for (
      let wrapper = parentOf(this.texts[first]!.node);
      wrapper && wrapper !== container;
      wrapper = parentOf(wrapper)
    ) {
      if (
        this.contains(wrapper, first - 1) ||
        this.contains(wrapper, last + 1) ||
        this.orderOf(wrapper).start < this.extent.start
      )
        break;
      if (this.contains(wrapper, last)) wrappers.push(wrapper);
    }
    return wrappers;
  }

  /** Words inside a sentence, or inside a longer label, are not a label. */
  private isUsedAsLabel(occurrence: LabelOccurrence): boolean {
    const { first, last, hasColon, wrappers } = occurrence;
    const { node, line } = this.texts[first]!;
    const parent = parentOf(wrappers.at(-1) ?? node)!;
    const startsLine = this.texts[first - 1]?.line !== line;
    if (wrappers.length === 0 && this.texts[last]!.line !== line) return false;
    // Accept `Price: 5` at the start of a line, or at the start of its own element.
    if (hasColon && wrappers.length === 0) return startsLine || !this.contains(parent, first - 1);
    if (hasColon) return startsLine || this.contains(parent, last + 1) || this.extraction.page.rules.isBlock(parent);
    const next = this.texts[last + 1];
    if (!startsLine || wrappers.some(({ htmlName }) => htmlName === 'a')) return false;
    if (wrappers.length === 0 && !this.isBeforeValue(occurrence)) return false;
    if (next?.line !== this.texts[last]!.line) return true;
    const isInLabel = parent.htmlName === 'dt' || parent.htmlName === 'th' || HEADINGS.has(parent.htmlName);
    return !isInLabel && !/^[^\d:：]{0,30}[:：](?:\s|$)/.test(next.node.value);
  }

  /**
   * True if the label is bare text followed by one element that ends the parent: `<div>Protein<span>32g</span></div>`.
   */
  private isBeforeValue({ last, offset }: LabelOccurrence): boolean {
    const { node } = this.texts[last]!;
    const value = elementAfter(node);
    if (!value || node.value.slice(offset).trim() || !this.contains(value, last + 1)) return false;
    let end = last + 1;
    while (this.contains(value, end)) end++;
    return this.texts[end - 1]!.line === this.texts[last]!.line && !this.contains(parentOf(node)!, end);
  }

  private definitionsOf(term: Element): Omit<LabelMatch, 'range'> {
    let next = elementAfter(term);
    let sharedWith: Element | undefined;
    for (; next?.htmlName === 'dt'; next = elementAfter(next)) sharedWith = next;
    const valueScopes: Scope[] = [];
    for (; next && next.htmlName !== 'dt'; next = elementAfter(next))
      if (next.htmlName === 'dd') valueScopes.push(elementScope(next));
    return { valueScopes, sharedWith };
  }

  /** Returns the largest whole nodes from the label to the end of its line, or to the next label on the line. */
  private restOfLine(occurrence: LabelOccurrence): Scope | undefined {
    const { node, line, index } = this.texts[occurrence.last]!;
    const next = this.nextLabel(occurrence);
    let stop = index + 1;
    while (this.nodes[stop]?.line === line && stop !== next?.index) stop++;
    const { source } = this.extraction.page.document;
    const rest: Node[] = [splitText(node, [occurrence.offset], source)[1]!];
    for (let at = index + 1; at < stop;) {
      const isWhole = this.nodes[at]!.end <= stop;
      if (isWhole) rest.push(this.nodes[at]!.node);
      at = isWhole ? this.nodes[at]!.end : at + 1;
    }
    const last = rest.at(-1)!;
    const separator = next && last.kind === 'text' ? SEPARATOR.exec(last.value) : null;
    if (separator) rest.splice(-1, 1, splitText(last as Text, [separator.index], source)[0]!);
    const scope = nodesScope(rest);
    return scope && { ...scope, own: scope.roots!, container: this.scope.container, isLine: true };
  }

  /** Returns the first later text on the label's line that is formatted like the label. */
  private nextLabel({ first, last, hasColon, wrappers: [holder] }: LabelOccurrence): LineText | undefined {
    const own = parentOf(this.texts[first]!.node)!;
    // In `<span>Chair</span><span></span><span>Room</span>`, the empty span is the value.
    const after = holder && elementAfter(holder);
    const isBlank = after && after.name === holder.name && !after.first && !hasColon;
    for (let at = last + 1; this.texts[at]?.line === this.texts[last]!.line; at++) {
      const { node } = this.texts[at]!;
      const parent = parentOf(node)!;
      if (this.contains(parent, at - 1)) continue;
      const isAlike = parent.name === own.name && parent.attribute('class') === own.attribute('class');
      const endsInColon =
        ENDS_IN_COLON.test(node.value) || STARTS_WITH_COLON.test(this.texts[at + 1]?.node.value ?? '');
      const isLabel = holder
        ? endsInColon || (!hasColon && isAlike && (isBlank || at > last + 1))
        : endsInColon || (parent.name === own.name && STARTS_WITH_LABEL.test(node.value));
      if (isLabel) return this.texts[at];
    }
    return undefined;
  }

  /**
   * For a label on its own line, the value is the only other element in the label's parent, unless that element has a
   * label too.
   */
  private valueElementOf(holder: Element | undefined, last: number): Scope | undefined {
    const wrapper = holder && parentOf(holder);
    const sibling = holder && elementAfter(holder);
    if (!wrapper || !sibling || wrapper.htmlName === 'body' || elementAfter(sibling)) return undefined;
    if (childrenOf(wrapper).length > 2 || !this.contains(sibling, last + 1)) return undefined;
    const isLabelled = STARTS_WITH_LABEL.test(this.texts[last + 1]!.node.value);
    const isAlike = sibling.htmlName === 'li' || HEADINGS.has(sibling.htmlName);
    return isLabelled || isAlike || this.orderOf(sibling).end > this.extent.end ? undefined : elementScope(sibling);
  }
}
