// The parts of a JavaScript pattern that match one character, in Python's syntax under re.ASCII.
import { escapeCodePoint } from './literal';
import { Unsupported } from './unsupported';

/** JavaScript's `\s`, and all else. Python's has U+001C to U+001F and U+0085, and lacks U+FEFF. */
const SPACE = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`;
const NOT_SPACE =
  String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e` +
  String.raw`\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff`;

/** One escape or code point. Two escaped surrogates make one code point. */
export const CHARACTER = String.raw`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\[upP]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\c\w|\\.|.`;

export function translateCharacter(token: string): string {
  if (token === '\\s' || token === '\\S') return `[${token === '\\S' ? '^' : ''}${SPACE}]`;
  return token.startsWith('[') ? translateClass(token) : member(token, /[\\^$.*+?()[\]{}|]/);
}

function translateClass(token: string): string {
  const isNegated = token.startsWith('[^');
  const body = token.slice(isNegated ? 2 : 1, -1);
  if (!body) return isNegated ? '[\\s\\S]' : '[^\\s\\S]';
  const ranges = body.matchAll(new RegExp(`(${CHARACTER})(?:-(${CHARACTER}))?`, 'gsu'));
  // Python reserves doubled &, ~, | and - for operations on sets.
  const translate = (end: string): string => member(end, /[\\^[\]&~|-]/);
  const members = [...ranges].map(([, first, last]) => translate(first!) + (last ? `-${translate(last)}` : ''));
  return `[${isNegated ? '^' : ''}${members.join('')}]`;
}

function member(token: string, special: RegExp): string {
  if (/^\\[dDwWtnvfr]$/.test(token)) return token;
  if (/^\\[sS]$/.test(token)) return token === '\\s' ? SPACE : NOT_SPACE;
  if (/^\\[pP]/.test(token)) throw new Unsupported(`Python has no ${token}. List the characters in [ ].`);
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
