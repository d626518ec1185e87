// Finds and replaces URLs in CSS, using css-tree's tokenizer. Everything else is left as written, for the browser to
// parse.
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { tokenize, tokenTypes as Type } from 'css-tree/tokenizer';
import { ident, string, url } from 'css-tree/utils';

export interface Span {
  start: number;
  end: number;
}

export interface CssReference extends Span {
  /** `spare` is a font's fallback in another format, which is not downloaded. */
  kind: 'sheet' | 'image' | 'font' | 'spare';
  address: string;
  /** For an imported sheet: the whole `@import` rule, and its conditions rewritten as at-rules, outermost first. */
  rule?: Span & { conditions: string[] };
}

interface Token extends Span {
  type: number;
  /** How many functions and parentheses enclose the token. */
  depth: number;
  /** The name of the innermost enclosing function, in lower case. */
  functionName: string | undefined;
}

const OUTDATED_FONT = /\.(?:eot|svg)(?:[?#]|$)/i;
const MAY_CONTAIN_URL = /url\(|@import|image-set\(|\\/i;

/**
 * Decodes a style sheet as a browser does: by its byte order mark, its Content-Type or its `@charset`, or else as
 * UTF-8.
 */
export function decodeSheet(bytes: Uint8Array, contentType = ''): string {
  const head = Buffer.from(bytes.subarray(0, 100)).toString('latin1');
  const label = /charset="?([\w-]+)/i.exec(contentType)?.[1] ?? /^@charset "((?!utf-16)[\w-]+)";/i.exec(head)?.[1];
  return legacyHookDecode(bytes, normalizeEncoding(label ?? '') ?? 'utf-8');
}

/** Returns the URLs in CSS, in source order. A bare `#fragment` refers to an element of the page, and is ignored. */
export function cssReferencesIn(css: string): CssReference[] {
  if (!MAY_CONTAIN_URL.test(css)) return [];
  const references: CssReference[] = [];
  let statement: Token[] = [];
  let isBeforeFirstBlock = true;
  const finishStatement = (end: number): void => {
    const [first] = statement;
    const name = first ? textOf(css, first).toLowerCase() : '';
    const found = statement.flatMap((_, at) => addressAt(css, statement, at, name === '@import' && at === 1) ?? []);
    if (name === '@import' && found[0]) {
      const rest = statement.filter(({ start }) => start >= found[0]!.end);
      // A browser ignores an `@import` that follows another rule.
      if (isBeforeFirstBlock)
        references.push({
          ...found[0],
          kind: 'sheet',
          rule: { start: first!.start, end, conditions: conditionsOf(css, rest) },
        });
    } else if (name === 'src') {
      const used = found.find(({ address }) => !OUTDATED_FONT.test(address));
      for (const each of found) references.push({ ...each, kind: each === used ? 'font' : 'spare' });
    } else if (name !== '@namespace') {
      for (const each of found) if (!each.address.startsWith('#')) references.push({ ...each, kind: 'image' });
    }
    statement = [];
  };
  eachToken(css, (token) => {
    const { type, depth } = token;
    const isBrace = type === Type.LeftCurlyBracket || type === Type.RightCurlyBracket;
    if (depth === 0 && (isBrace || type === Type.Semicolon)) finishStatement(token.end);
    else statement.push(token);
    isBeforeFirstBlock &&= !isBrace;
  });
  finishStatement(css.length);
  return references;
}

/** Replaces each span with the result of `replacementOf`. The spans must be in order and must not overlap. */
export function replaceSpans<Each extends Span>(
  css: string,
  spans: readonly Each[],
  replacementOf: (span: Each) => string,
): string {
  const parts = spans.map((span, at) => css.slice(spans[at - 1]?.end ?? 0, span.start) + replacementOf(span));
  return parts.join('') + css.slice(spans.at(-1)?.end ?? 0);
}

export function urlToken(address: string | undefined): string {
  return `url(${string.encode(address ?? '')})`;
}

/**
 * Replacements, with the same specificity, for selectors that cannot match in the rendered page. There, links have no
 * `href`, and no script defines custom elements.
 */
const SELECTOR_REPLACEMENTS = new Map([
  [':link', '[data-drawn-href]'],
  [':any-link', '[data-drawn-href]'],
  [':-webkit-any-link', '[data-drawn-href]'],
  [':defined', ':not([data-drawn-never])'],
  ['[href', '[data-drawn-href'],
]);

export function withDrawnSelectors(css: string): string {
  if (!/[:-]link|:defined|\[\s*href/i.test(css)) return css;
  const found: (Span & { standIn: string })[] = [];
  let previousStart = 0;
  eachToken(css, (token) => {
    const standIn =
      token.type === Type.Ident && SELECTOR_REPLACEMENTS.get(css[previousStart] + textOf(css, token).toLowerCase());
    if (standIn) found.push({ start: previousStart, end: token.end, standIn });
    previousStart = token.start;
  });
  return replaceSpans(css, found, ({ standIn }) => standIn);
}

function textOf(css: string, { start, end }: Span): string {
  return css.slice(start, end);
}

/** Visits each token except whitespace and comments. */
function eachToken(css: string, visit: (token: Token) => void): void {
  const openFunctions: string[] = [];
  tokenize(css, (type, start, end) => {
    if (type === Type.WhiteSpace || type === Type.Comment || type === Type.CDO || type === Type.CDC) return;
    if (type === Type.RightParenthesis) openFunctions.pop();
    visit({ type, start, end, depth: openFunctions.length, functionName: openFunctions.at(-1) });
    if (type === Type.Function || type === Type.LeftParenthesis)
      openFunctions.push(ident.decode(css.slice(start, end - 1)).toLowerCase());
  });
}

function addressAt(
  css: string,
  tokens: readonly Token[],
  at: number,
  mayBeString: boolean,
): (Span & { address: string }) | undefined {
  const token = tokens[at]!;
  const { type, start, end, functionName } = token;
  if (type === Type.Url) return { start, end, address: url.decode(textOf(css, token)) };
  if (type !== Type.String) return undefined;
  const address = string.decode(textOf(css, token)).trim();
  if (functionName === 'url') return { start: tokens[at - 1]!.start, end: tokens[at + 1]?.end ?? end, address };
  return mayBeString || functionName?.endsWith('image-set') ? { start, end, address } : undefined;
}

/** Converts what follows the URL of an `@import` (a layer, `supports()` and media queries) to at-rules. */
function conditionsOf(css: string, tokens: readonly Token[]): string[] {
  const conditions: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const word = textOf(css, token).toLowerCase();
    if (word === 'layer') conditions.unshift('@layer');
    else if (word === 'layer(' || word === 'supports(') {
      do at++;
      while (tokens[at]?.depth);
      const inner = css.slice(token.end, tokens[at]?.start);
      conditions.unshift(word === 'layer(' ? `@layer ${inner}` : `@supports (${inner})`);
    } else return [`@media ${css.slice(token.start, tokens.at(-1)!.end)}`, ...conditions];
  }
  return conditions;
}
