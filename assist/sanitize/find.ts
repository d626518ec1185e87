// Finds the private data in a page, which should not be committed.
import { decodeHTMLAttribute } from 'entities/decode';
import type { Edit } from '../../core/contract/contract-error';
import { rawAttributesOf } from '../../core/parse/attributes';
import { formatOf } from '../../core/parse/input-formats';
import { parse } from '../../core/parse/parse';
import { type Document, type Element, type Node, nodeAfter, type Text } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { Refusal } from '../../core/errors';
import { plural } from '../../core/wording';
import { lastIndexAtMost, joinedTextOf } from './decodings';
import { findByPattern, isPlaceholder, isSecret, type PatternItem, type PatternKind, tokenItem } from './patterns';

export type PrivateKind = PatternKind | 'form-value' | 'comment' | 'script' | 'frame';

export interface PrivateItem {
  kind: PrivateKind;
  range: Range;
  /** The start of the item's source text. */
  text: string;
}

/** A private item, with the edits that remove it. */
export interface RemovableItem extends Omit<PatternItem, 'kind'> {
  kind: PrivateKind;
  /** Smaller items to remove instead, if the contract depends on the item as a whole. */
  parts?: RemovableItem[];
}

const EXCERPT_LENGTH = 200;
/** Input types whose values belong to the form, and were not typed by a visitor or issued to one. */
const FIXED_INPUT = /^(?:submit|button|reset|image|checkbox|radio)$/i;
/** Event handlers, also as Alpine, Vue, Angular and htmx write them. */
const HANDLER_ATTRIBUTE = /^(?:on[a-z]{3,}$|@|(?:x|v|(?:data-)?hx)-on\b|(?:x|ng)-(?:init|data|click)$)/;
const SCRIPT_URL = /^\s*javascript:(?!\s*(?:void[ (]*0\)?)?;?\s*$)/i;
const DOCUMENT_DATA_URL = /^\s*data:(?:text\/(?:html|javascript)|application\/(?:json|javascript|xhtml\+xml))[^,]*,/i;
const STREAMING_CALL = /\$R[CRS]\(\s*["'][^"'\\]+["']\s*,\s*["'][^"'\\]+["']/g;
/** The attributes that name the value of a `<meta>`, `<param>` or `<button>`. */
const NAMING_ATTRIBUTES = ['name', 'property', 'itemprop', 'http-equiv', 'id'];
const NOUNS: Record<PrivateKind, [string, string?]> = {
  email: ['e-mail address', 'e-mail addresses'],
  phone: ['phone number'],
  token: ['token'],
  'form-value': ['form value'],
  comment: ['comment'],
  script: ['script body', 'script bodies'],
  frame: ['embedded page'],
};

/** Returns the private items in page order. Items may be nested, such as an e-mail address in a script. */
export function findRemovable(source: string, parsed?: Document): RemovableItem[] {
  // XML uses its own tree, because an HTML parser reads CDATA as a comment. JSON and text may contain markup, so they
  // are parsed as HTML.
  const reusesTree = parsed?.source === source && !formatOf(parsed).isWebPage && !parsed.isPlain;
  const document = reusesTree ? parsed : documentOf(source);
  const inSource = findByPattern(source);
  const byPattern = document && !reusesTree ? withSplitItems(inSource, document) : inSource;
  const byRange = new Map<string, RemovableItem>(byPattern.map((item) => [keyOf(item.range), item]));
  for (const item of document ? markupItems(document) : []) {
    const same = byRange.get(keyOf(item.range));
    // The parser copies misnested formatting elements, so an item can come twice.
    if (same?.kind !== item.kind) byRange.set(keyOf(item.range), { ...item, parts: same && [same] });
  }
  return [...byRange.values()]
    .filter(({ kind, value }) => value.trim() !== '' && !isPlaceholder(kind, value.trim()))
    .toSorted((a, b) => a.range.start - b.range.start || b.range.end - a.range.end);
}

export function privateItemOf({ kind, range }: RemovableItem, source: string): PrivateItem {
  return { kind, range, text: source.slice(range.start, range.end).trim().slice(0, EXCERPT_LENGTH) };
}

/** Counts the items by kind, as in "2 e-mail addresses, 1 token and 14 comments". */
export function summaryOf(items: readonly PrivateItem[]): string {
  const parts = Object.entries(NOUNS).flatMap(([kind, nouns]) => {
    const count = items.filter((item) => item.kind === kind).length;
    return count > 0 ? plural(count, ...nouns) : [];
  });
  return parts.join(', ').replace(/, (?!.*,)/, ' and ');
}

export function nounOf({ kind }: PrivateItem): string {
  return NOUNS[kind][0];
}

function keyOf({ start, end }: Range): string {
  return `${start} ${end}`;
}

function documentOf(source: string): Document | undefined {
  try {
    // Scripting is off so that `<noscript>` content is parsed too. It is committed even though a browser ignores it.
    return parse(source, { parser: 'auto', scripting: false });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

/** Adds the items that are split by markup, as in `ann<b>@</b>example.org`. */
function withSplitItems(unsplit: readonly PatternItem[], document: Document): RemovableItem[] {
  const ranges = new Set(unsplit.map(({ range }) => keyOf(range)));
  // An address that fills a whole element is complete, even if a label follows without a space.
  const isWhole = (node: Text): boolean => !node.previous && !node.next && ranges.has(keyOf(node));
  const { text, sourceRangesOf } = joinedTextOf(document, isWhole);
  const starts = unsplit.map(({ range }) => range.start);
  const overlapping = ({ start, end }: Range): PatternItem[] =>
    unsplit
      .slice(lastIndexAtMost(starts, start), lastIndexAtMost(starts, end - 1) + 1)
      .filter(({ range }) => range.start < end && range.end > start);
  const split = findByPattern(text).flatMap((item) => {
    const sourceRanges = sourceRangesOf(item.range);
    const range = sourceRanges.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
    const parts = sourceRanges.flatMap(overlapping);
    const isCovered = (part: PatternItem): boolean => part.range.start >= range.start && part.range.end <= range.end;
    if (parts.length > 0 && (sourceRanges.length === 1 || parts.length > 1 || !parts.every(isCovered))) return [];
    const replace = (number: number): Edit[] =>
      item.replace(number).flatMap((edit) => replaceAcrossRanges(edit.text, sourceRangesOf(edit.range)));
    return { ...item, range, replace, parts };
  });
  const absorbed = new Set(split.flatMap(({ parts }) => parts));
  return [...unsplit.filter((item) => !absorbed.has(item)), ...split];
}

/** Puts `text` in the first range and empties the other ranges. The markup between the ranges is kept. */
function replaceAcrossRanges(text: string, sourceRanges: readonly Range[]): Edit[] {
  return sourceRanges.map((range, index) => ({ range, text: index === 0 ? text : '' }));
}

/**
 * Returns the items that are private because of their markup, such as comments and form values, also inside
 * `<template>`.
 */
function markupItems(document: Document): RemovableItem[] {
  const found: RemovableItem[] = [];
  for (let node = document.first; node; node = (node.kind === 'element' && node.first) || nodeAfter(node, document)) {
    found.push(...itemsOfNode(node, document.source));
  }
  return found;
}

function removal(kind: PrivateKind, range: Range, source: string): RemovableItem[] {
  // An emptied unquoted attribute needs quotes. Otherwise the next attribute would be parsed as its value.
  const text = kind !== 'comment' && source[range.start - 1] === '=' ? '""' : '';
  return [{ kind, range, value: source.slice(range.start, range.end), replace: () => [{ range, text }] }];
}

/**
 * Empties a script, except for the calls that position React's streamed content, because they affect the parsed tree.
 */
function scriptRemoval(range: Range, source: string): RemovableItem[] {
  const value = source.slice(range.start, range.end);
  const text = Array.from(value.matchAll(STREAMING_CALL), ([call]) => `${call})`).join(';');
  return text === value ? [] : [{ kind: 'script', range, value, replace: () => [{ range, text }] }];
}

function itemsOfNode(node: Node, source: string): RemovableItem[] {
  const range = { start: node.start, end: node.end };
  if (node.kind === 'element') return node.isImplied || source[node.start] !== '<' ? [] : attributeItems(node, source);
  // Frameworks leave markers such as <!-- --> and <!--$-->, and an XML declaration is parsed as a comment.
  if (node.kind === 'comment') return /^(?!\?xml).*\w/s.test(node.value) ? removal('comment', range, source) : [];
  const parentName = node.parent?.kind === 'element' ? node.parent.name : '';
  if (parentName === 'script') return scriptRemoval(range, source);
  // The content of these elements is parsed as text, so private markup in it would not be found. Remove all of it.
  if (/^(?:iframe|noembed|noframes)$/.test(parentName) && node.value.includes('<'))
    return removal('frame', range, source);
  return parentName === 'textarea' ? removal('form-value', range, source) : [];
}

function attributeItems(element: Element, source: string): RemovableItem[] {
  return rawAttributesOf(source.slice(element.start, element.startTagEnd)).flatMap(
    ({ name, valueStart, valueEnd }): RemovableItem[] => {
      const range = { start: element.start + valueStart, end: element.start + valueEnd };
      if (element.name === 'input' && name === 'value') {
        return FIXED_INPUT.test(element.attribute('type') ?? '') ? [] : removal('form-value', range, source);
      }
      if (HANDLER_ATTRIBUTE.test(name)) return removal('script', range, source);
      if (name === 'srcdoc') return removal('frame', range, source);
      const value = source.slice(range.start, range.end);
      const scheme = (SCRIPT_URL.exec(value) ?? DOCUMENT_DATA_URL.exec(value))?.[0];
      if (scheme) {
        const kind = /javascript/i.test(scheme) ? 'script' : 'frame';
        return removal(kind, { start: range.start + scheme.length, end: range.end }, source);
      }
      const isContent = /^(?:meta content|(?:param|button|data) value)$/.test(`${element.name} ${name}`);
      const labels = isContent ? NAMING_ATTRIBUTES.flatMap((label) => element.attribute(label) ?? []) : [name];
      const decoded = decodeHTMLAttribute(value);
      return labels.some((label) => isSecret(label, decoded)) ? [tokenItem(range, decoded)] : [];
    },
  );
}
