// Parses a selector with css-what, after rewriting the few constructs that css-what parses incorrectly.
import { isTraversal, parse, type PseudoSelector, type Selector as Token, SelectorType, stringify } from 'css-what';

/** `:nth-child(2 of .a)` has the formula `2`, and counts the siblings that match `.a`. */
export interface PseudoClass extends PseudoSelector {
  nthOf?: { formula: string; counted: Token[][] };
}

const STRING = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const ESCAPE_OR_LATIN1_SYMBOL = /\\([\da-f]{1,6}) (?=\S)|\\.|([\x80-\xaf])/gis;
const ARGUMENT = new RegExp(
  [
    String.raw`\\.|\[(?:${STRING}|\\.|[^\]"'\\])*\]`,
    String.raw`(:i?contains)\(\s*(${STRING})\s*\)`,
    String.raw`(:nth-(?:last-)?child\([^()]+?\sof)(?![\w-])`,
  ].join('|'),
  'gis',
);
const CONTAINS_ESCAPES = new Map(Object.entries({ '(': '\\(', ')': '\\)', '\\\\': '\\\\\\\\' }));

/** Throws if the selector is malformed. */
export function parseSelector(selector: string): Token[][] {
  return validateAndRejoin(parse(rewriteForCssWhat(selector)), false);
}

/** The selector lists inside a token. */
export function nestedSelectorsOf(token: Token): Token[][] {
  if (token.type !== SelectorType.Pseudo) return [];
  return Array.isArray(token.data) ? token.data : ((token as PseudoClass).nthOf?.counted ?? []);
}

function rewriteForCssWhat(selector: string): string {
  // css-what ends a name at U+0080 to U+00AF (such as a no-break space), and an unquoted value at the space that ends
  // an escape.
  const escaped = selector.replace(ESCAPE_OR_LATIN1_SYMBOL, (written, hex?: string, sign?: string) => {
    if (hex) return `\\${hex.padStart(6, '0')}`;
    return sign ? `\\${sign}` : written;
  });
  return escaped.replace(ARGUMENT, (written, contains?: string, text?: string, nth?: string) => {
    // css-what counts the parentheses inside a string, and unescapes the string twice.
    if (text) return `${contains}(${text.replace(/\\.|[()]/gs, (part) => CONTAINS_ESCAPES.get(part) ?? part)})`;
    // css-what would unescape the list after "of", but parses it correctly inside :is(). `validateAndRejoin` rejoins the parts.
    return nth ? `${nth}):is(` : written;
  });
}

/** Throws for invalid selectors that css-what accepts, and rejoins `:nth-child(… of …)`. */
function validateAndRejoin(alternatives: Token[][], isRelative: boolean): Token[][] {
  if (alternatives.length === 0) throw new Error('It is empty');
  return alternatives.map((tokens) => {
    if (!isRelative && isTraversal(tokens[0]!)) throw new Error('It starts with a combinator; put :scope before it');
    if (isTraversal(tokens.at(-1)!)) throw new Error('It ends with a combinator');
    return tokens.flatMap((token, index): Token | PseudoClass | [] => {
      if (token.type === SelectorType.Parent) throw new Error('"<" is not a combinator');
      if (token.type === SelectorType.Tag && /^\d/.test(token.name)) throw new Error('A tag cannot start with a digit');
      if (token.type !== SelectorType.Pseudo) return token;
      if (nthOfFormula(tokens[index - 1])) return [];
      if (Array.isArray(token.data)) return { ...token, data: validateAndRejoin(token.data, token.name === 'has') };
      const formula = nthOfFormula(token);
      if (!formula) return token;
      const counted = validateAndRejoin(nestedSelectorsOf(tokens[index + 1] ?? token), false);
      return { ...token, data: `${formula} of ${stringify(counted)}`, nthOf: { formula, counted } };
    });
  });
}

function nthOfFormula(token: Token | undefined): string | undefined {
  if (token?.type !== SelectorType.Pseudo || typeof token.data !== 'string') return undefined;
  return /^nth-(?:last-)?child$/.test(token.name) ? /^(.+)\sof$/is.exec(token.data)?.[1] : undefined;
}
