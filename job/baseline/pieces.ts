// Splits a page into pieces (small texts), so that the pieces that no field reads can be found and searched.
import { allFields, attributesReadBy } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { attempt } from '../../core/errors';
import { type Element, firstChildOf, nodeAfter, parentOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { concealerOf } from '../../core/text/concealed';
import type { PageText } from '../../core/text/page-text';
import { resolveUrl, withoutSecrets } from '../../core/url';
import { normalizeLine } from '../../core/whitespace';

/** A visible text node, an attribute whose name the contract reads somewhere, or a string or number of a JSON body. */
export interface Piece extends Range {
  text: string;
  kind: 'text' | 'link' | 'attribute';
  element?: Element;
}

const LINK_ATTRIBUTES = new Set(['href', 'src']);
/** Matches a JSON string or number. A following colon is captured, since it marks the string as a key. */
const JSON_SCALAR = /("[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*)(\s*:)?/g;

/** Returns the page's pieces in source order. */
export function piecesOf(page: PageText, config: Config): Piece[] {
  if (config.input.format === 'json') return jsonPiecesIn(page.document.source);
  return [...textPiecesOf(page), ...attributePiecesOf(page, config)].toSorted((a, b) => a.start - b.start);
}

/** Returns the pieces that overlap a range. `pieces` must be in source order. */
export function piecesIn(pieces: readonly Piece[], { start, end }: Range): Piece[] {
  let [low, high] = [0, pieces.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (pieces[middle]!.end <= start) low = middle + 1;
    else high = middle;
  }
  while (high < pieces.length && pieces[high]!.start < end) high++;
  return pieces.slice(low, high);
}

function textPiecesOf({ document, rules }: PageText): Piece[] {
  const pieces: Piece[] = [];
  for (let node = document.first; node;) {
    const isUnseen = node.kind === 'element' && (rules.skipRule(node) !== undefined || concealerOf(node) !== undefined);
    const text = node.kind === 'text' && !node.isBlank && normalizeLine(node.value);
    if (text) pieces.push({ text, kind: 'text', start: node.start, end: node.end, element: parentOf(node) });
    node = (isUnseen ? null : firstChildOf(node)) ?? nodeAfter(node, document);
  }
  return pieces;
}

function attributePiecesOf(page: PageText, { fields }: Config): Piece[] {
  const names = new Set(allFields(fields).flatMap(attributesReadBy));
  return [...names].flatMap((name) =>
    page.document.elements.flatMap((element): Piece | [] => {
      const value = element.attribute(name)?.trim();
      if (!value) return [];
      const address = LINK_ATTRIBUTES.has(name) ? resolveUrl(value, page.baseUrl()) : undefined;
      const text = address ? withoutSecrets(address) : value;
      return { text, kind: address ? 'link' : 'attribute', start: element.start, end: element.startTagEnd, element };
    }),
  );
}

function jsonPiecesIn(source: string): Piece[] {
  return [...source.matchAll(JSON_SCALAR)].flatMap(({ 1: token = '', 2: colon, index }): Piece | [] => {
    if (colon) return [];
    const text = token.startsWith('"') ? (attempt(() => JSON.parse(token) as string) ?? token) : token;
    return { text: normalizeLine(text), kind: 'text', start: index, end: index + token.length };
  });
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Scripts that are written without spaces between words. */
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Returns the offsets of a term in a text, ignoring case. Matches inside a longer word or number are skipped. */
export function occurrencesOf(written: string, within: string): number[] {
  const [term, text] = [written.toLowerCase(), within.toLowerCase()];
  const isWord = (character = ''): boolean => WORD_CHARACTER.test(character) && !UNSPACED_SCRIPT.test(character);
  const continuesWord = (edge: string, near?: string, far?: string): boolean =>
    isWord(edge) && (isWord(near) || (/[.,:/-]/.test(near ?? '') && /\d/.test(edge) && /\d/.test(far ?? '')));
  const found: number[] = [];
  for (let at = term ? text.indexOf(term) : -1; at >= 0; at = text.indexOf(term, at + term.length)) {
    const end = at + term.length;
    if (!continuesWord(term[0]!, text[at - 1], text[at - 2]) && !continuesWord(term.at(-1)!, text[end], text[end + 1]))
      found.push(at);
  }
  return found;
}

/** Joins pieces into one text, with spaces between them except where only inline markup separates them. */
export function joinPieces(pieces: readonly Piece[], source: string): string {
  const parts = pieces.map((piece, index) => {
    const previous = pieces[index - 1];
    if (previous?.kind !== 'text' || piece.kind !== 'text') return ` ${piece.text}`;
    // Markup may split "$20" or "20.99" anywhere, but "20" and "5" in two elements are two numbers.
    const isSplit = !(WORD_CHARACTER.test(previous.text.at(-1)!) && WORD_CHARACTER.test(piece.text[0]!));
    const touches = /^\S(?:<[^<>]*>)+\S$/.test(source.slice(previous.end - 1, piece.start + 1));
    return isSplit && touches ? piece.text : ` ${piece.text}`;
  });
  return parts.join('');
}
