// Represents a selector as typed tokens with a cost. The tokens are printed only to match or write the selector.
import { AttributeAction, parse, type Selector, SelectorType } from 'css-what';
import { selectorProblem } from '../../core/select/compile';

export type Combinator = ' ' | ' > ' | ' + ' | ' ~ ' | ', ';

export type SelectorToken =
  | { kind: 'tag' | 'id' | 'class'; name: string }
  | { kind: 'attribute'; name: string; value?: string; isSubstring?: boolean }
  | { kind: 'words'; words: string }
  /** `place` is the prefix of `-of-type`, and `number` is the argument of `:nth-of-type()`. */
  | { kind: 'position'; place: 'first' | 'last' | 'nth'; number?: number }
  | { kind: 'scope' }
  | { kind: 'combinator'; sign: Combinator }
  | { kind: 'is' | 'not' | 'has'; tokens: readonly SelectorToken[] };

export type TokenKind = SelectorToken['kind'];

/** The kinds of token that contain a name given by the page's author. */
export const NAME_KINDS: readonly TokenKind[] = ['id', 'class', 'attribute'];
/** The kinds of token that are written with a colon. */
export const PSEUDO_CLASSES: readonly TokenKind[] = ['words', 'position', 'scope', 'is', 'not', 'has'];

/** A selector, or a part of one. The lower its cost, the likelier it is to survive changes to the page. */
export class SelectorDraft {
  private printed: string | undefined;

  constructor(
    readonly tokens: readonly SelectorToken[],
    readonly cost: number,
  ) {}

  get text(): string {
    return (this.printed ??= printSelector(this.tokens));
  }

  withCost(cost: number): SelectorDraft {
    return new SelectorDraft(this.tokens, cost);
  }
}

export function combinator(sign: Combinator): SelectorToken {
  return { kind: 'combinator', sign };
}

/** Flattens the tokens, including the tokens nested in `:is()`, `:not()` and `:has()`. */
export function allTokensOf(tokens: readonly SelectorToken[]): SelectorToken[] {
  return tokens.flatMap((token) => ('tokens' in token ? [token, ...allTokensOf(token.tokens)] : token));
}

/** Returns the last compound selector, which describes the matched element itself. */
export function subjectOf(tokens: readonly SelectorToken[]): SelectorToken[] {
  return tokens.slice(tokens.findLastIndex(({ kind }) => kind === 'combinator') + 1);
}

/** True if a draft, or a selector from a contract, has a token of one of these kinds. */
export function usesToken(selector: SelectorDraft | string, ...kinds: readonly TokenKind[]): boolean {
  const tokens = typeof selector === 'string' ? tokensOf(selector) : selector.tokens;
  return allTokensOf(tokens).some(({ kind }) => kinds.includes(kind));
}

/**
 * Parses a selector from a contract into tokens. Returns an empty array if the selector is invalid. Pseudo-classes that
 * drafts never use are dropped, so do not print the result.
 */
export function tokensOf(selector: string): SelectorToken[] {
  return selectorProblem(selector) ? [] : fromParsed(parse(selector));
}

function fromParsed(alternatives: Selector[][]): SelectorToken[] {
  return alternatives.flatMap((parsed, at) => [...(at > 0 ? [combinator(', ')] : []), ...parsed.flatMap(tokenOf)]);
}

const COMBINATORS: Partial<Record<SelectorType, Combinator>> = {
  [SelectorType.Descendant]: ' ',
  [SelectorType.Child]: ' > ',
  [SelectorType.Adjacent]: ' + ',
  [SelectorType.Sibling]: ' ~ ',
};

function tokenOf(parsed: Selector): SelectorToken | [] {
  if (parsed.type === SelectorType.Tag) return { kind: 'tag', name: parsed.name };
  if (parsed.type === SelectorType.Attribute) {
    const { name, value, action } = parsed;
    if (name === 'class' && action === AttributeAction.Element) return { kind: 'class', name: value };
    if (name === 'id' && action === AttributeAction.Equals) return { kind: 'id', name: value };
    return { kind: 'attribute', name, value: action === AttributeAction.Exists ? undefined : value };
  }
  if (parsed.type !== SelectorType.Pseudo) {
    const sign = COMBINATORS[parsed.type];
    return sign ? combinator(sign) : [];
  }
  const { name, data } = parsed;
  if (Array.isArray(data)) return { kind: name === 'not' || name === 'has' ? name : 'is', tokens: fromParsed(data) };
  if (name === 'contains' || name === 'icontains') return { kind: 'words', words: data ?? '' };
  const [place] = name.split('-');
  if (place === 'first' || place === 'last' || place === 'nth') return { kind: 'position', place };
  return name === 'scope' ? { kind: 'scope' } : [];
}

export function printSelector(tokens: readonly SelectorToken[]): string {
  return tokens.map(printToken).join('').trimStart();
}

function printToken(token: SelectorToken): string {
  switch (token.kind) {
    case 'tag':
      return token.name;
    case 'id':
      return `#${token.name}`;
    case 'class':
      return `.${token.name}`;
    case 'attribute':
      if (token.value === undefined) return `[${token.name}]`;
      return `[${token.name}${token.isSubstring ? '*=' : '='}${cssValue(token.value)}]`;
    case 'words':
      return `:contains(${cssValue(token.words)})`;
    case 'position':
      return `:${token.place}-of-type${token.place === 'nth' ? `(${token.number})` : ''}`;
    case 'scope':
      return ':scope';
    case 'combinator':
      return token.sign;
    default:
      return `:${token.kind}(${printSelector(token.tokens)})`;
  }
}

/** Quotes a value if necessary. Nothing is escaped, so the value must not contain quotes or backslashes. */
function cssValue(value: string): string {
  return /^[a-z][\w-]*$/i.test(value) ? value : `"${value}"`;
}
