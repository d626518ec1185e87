// Translates a valid JavaScript regular expression into a Python one with the same matches under re.ASCII, or refuses
// it.
import { escapeCodePoint } from './literal';

/** Thrown for a rule that the Python module cannot match exactly. The message says why, and what to write instead. */
export class UnsupportedError extends Error {}

/** JavaScript's `\s` and its complement. Python's `\s` also has U+001C to U+001F and U+0085, and lacks U+FEFF. */
const SPACE = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`;
const NOT_SPACE =
  String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e` +
  String.raw`\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff`;

/** Matches one escape or code point. A pair of escaped surrogates counts as one code point. */
const CHARACTER = String.raw`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\[upP]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\c\w|\\.|.`;

const LINE_ENDS = String.raw`\n\r\u2028\u2029`;
const TOKEN = String.raw`\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<[=!]|<[^>]*>|.))?|(?:[*+?]|\{[\d,]+\})\??|${CHARACTER}`;
/** Python compiles groups recursively, and counts repetitions in 32 bits. */
const MAX_NESTING = 50;
const MAX_COUNT = 2 ** 31 - 1;

/** A translated part of a pattern, with the minimum and maximum number of characters that it matches. */
interface Subpattern {
  source: string;
  min: number;
  max: number;
}

/** Groups become non-capturing unless `keepsGroups` is set, because a contract's rules only count matches. */
export function translatePattern(
  { source, flags }: { source: string; flags: string },
  { keepsGroups = false } = {},
): string {
  const tokens = source.match(new RegExp(TOKEN, 'gsu'))!.toReversed();
  const assertions = new Map([
    ['^', flags.includes('m') ? `(?<![^${LINE_ENDS}])` : '\\A'],
    ['$', flags.includes('m') ? `(?![^${LINE_ENDS}])` : '\\Z'],
    ['\\b', '\\b'],
    // Before Python 3.14, \B never matches in empty text.
    ['\\B', '(?!\\b)'],
  ]);

  /** Reads up to the end of the group or the pattern. */
  function readAlternatives(depth: number): Subpattern {
    if (depth > MAX_NESTING) throw new UnsupportedError(`Its groups nest more than ${MAX_NESTING} deep.`);
    const alternatives: Subpattern[][] = [[]];
    for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
      const parts = alternatives.at(-1)!;
      if (token === '|') alternatives.push([]);
      else if (token.startsWith('(')) parts.push(translateGroup(token, readAlternatives(depth + 1), keepsGroups));
      else if (/^[*+?{]/.test(token)) parts.push(translateQuantifier(parts.pop()!, token));
      else if (assertions.has(token)) parts.push({ source: assertions.get(token)!, min: 0, max: 0 });
      else parts.push({ source: translateCharacter(token), min: 1, max: 1 });
    }
    const widths = (key: 'min' | 'max'): number[] =>
      alternatives.map((parts) => parts.reduce((sum, part) => sum + part[key], 0));
    return {
      source: alternatives.map((parts) => parts.map((part) => part.source).join('')).join('|'),
      min: Math.min(...widths('min')),
      max: Math.max(...widths('max')),
    };
  }

  return (flags.includes('i') ? '(?i)' : '') + readAlternatives(0).source;
}

function translateGroup(opening: string, inner: Subpattern, keepsGroups: boolean): Subpattern {
  if (/^\(\?<?[=!]$/.test(opening)) {
    if (opening.includes('<') && inner.min !== inner.max) {
      throw new UnsupportedError('Python needs a lookbehind of one fixed length. Write one for each length.');
    }
    return { source: `${opening}${inner.source})`, min: 0, max: 0 };
  }
  if (/^\(\?[^:<]/.test(opening)) throw new UnsupportedError('Flags in a group mean something else in Python.');
  return { ...inner, source: `${keepsGroups && opening === '(' ? '(' : '(?:'}${inner.source})` };
}

function translateQuantifier(part: Subpattern, quantifier: string): Subpattern {
  const bounds = { '*': '0,', '+': '1,', '?': '0,1' }[quantifier[0]!] ?? quantifier.replace(/[{}?]/g, '');
  const [least = 0, most = least] = bounds.split(',').map((bound) => (bound ? Number(bound) : Infinity));
  if (least * Math.max(part.min, 1) > MAX_COUNT || (most > MAX_COUNT && most !== Infinity)) {
    throw new UnsupportedError(`${quantifier} repeats more often than Python can count.`);
  }
  if (part.min === 0 && least !== most) {
    throw new UnsupportedError(
      'A repeated group that can match nothing, such as (a*)+, matches differently in Python. Make it match at least one character.',
    );
  }
  return { source: part.source + quantifier, min: part.min * least, max: part.max && most && part.max * most };
}

/** Translates a token that matches exactly one character. */
function translateCharacter(token: string): string {
  if (/^\\[1-9k]/.test(token)) {
    throw new UnsupportedError('A back-reference matches differently in Python. Spell out the alternatives.');
  }
  if (token === '.') return `[^${LINE_ENDS}]`;
  if (token === '\\s' || token === '\\S') return `[${token === '\\S' ? '^' : ''}${SPACE}]`;
  return token.startsWith('[') ? translateClass(token) : translateAtom(token, /[\\^$.*+?()[\]{}|]/);
}

function translateClass(token: string): string {
  const isNegated = token.startsWith('[^');
  const body = token.slice(isNegated ? 2 : 1, -1);
  if (!body) return isNegated ? '[\\s\\S]' : '[^\\s\\S]';
  const ranges = body.matchAll(new RegExp(`(${CHARACTER})(?:-(${CHARACTER}))?`, 'gsu'));
  // Python reserves doubled &, ~, | and - for operations on sets.
  const translate = (end: string): string => translateAtom(end, /[\\^[\]&~|-]/);
  const members = [...ranges].map(([, first, last]) => translate(first!) + (last ? `-${translate(last)}` : ''));
  return `[${isNegated ? '^' : ''}${members.join('')}]`;
}

function translateAtom(token: string, special: RegExp): string {
  if (/^\\[dDwWtnvfr]$/.test(token)) return token;
  if (/^\\[sS]$/.test(token)) return token === '\\s' ? SPACE : NOT_SPACE;
  if (/^\\[pP]/.test(token)) throw new UnsupportedError(`Python has no ${token}. List the characters in [ ].`);
  const codePoint = codePointOf(token);
  if (codePoint < 0x20 || codePoint > 0x7e || codePoint === 0x22) return escapeCodePoint(codePoint);
  return String.fromCodePoint(codePoint).replace(special, '\\$&');
}

function codePointOf(token: string): number {
  if (!token.startsWith('\\')) return token.codePointAt(0)!;
  if (token[1] === 'c') return token.charCodeAt(2) % 32;
  if (token[1] !== 'u' && token[1] !== 'x') return { 0: 0, b: 8 }[token[1]!] ?? token.codePointAt(1)!;
  const units = token.match(/[\da-f]+/gi)!.map((digits) => Number.parseInt(digits, 16));
  return String.fromCodePoint(...units).codePointAt(0)!;
}
