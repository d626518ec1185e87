// Private data that is known by its spelling, wherever in the page it stands.
import { lazy } from '../../core/memo';
import type { Range } from '../../core/range';

export type SpeltKind = 'token' | 'email' | 'phone';
export interface Spelt {
  kind: SpeltKind;
  range: Range;
}

const SECRET_WORD =
  'token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|session[_-]?id|csrf|xsrf|credential|signature';
const QUOTE = `(?:["']|&quot;|&#0?3[49];|&#x2[27];)`;
export const isSecretName = (name: string): boolean => patterns().secretName.test(name);

/** Follows the space that stands in for `&nbsp;`. The patterns of phone numbers allow for it. */
const PADDING = '~';

/** Where a pattern has a group, the private part is the group. */
const patterns = lazy(() => ({
  secretName: new RegExp(
    `${SECRET_WORD}|sessid|nonce|(?:^|[_.-])(?:auth|authorization|session|key|sid|sig|jwt|pwd|otp|hmac|ticket)$`,
    'i',
  ),
  parameter: /(?:[?&;#]|\\u0026)([\w.%[\]-]{1,60})=([^\s&#"'<>\\;)]+)/dg,
  tokens: [
    /\b[a-z]{2,10}:\/\/([^\s/?#"'<>@\\]{1,200})@/dgi,
    /\/(?:reset|reset-password|unsubscribe|invite|token|verify|confirm|activate|session|auth|magic)\/(redacted\d+|(?=[\w-]{0,99}\d)[\w-]{12,})/dgi,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
    new RegExp(`"[\\w-]{0,30}(?:${SECRET_WORD})"\\s{0,4}:\\s{0,4}"([^"\\\\]{6,})"`, 'dgi'),
    // The same in a script's object, or in an attribute.
    new RegExp(`(?:${SECRET_WORD})${QUOTE}?\\s{0,4}:\\s{0,4}${QUOTE}([\\w+/=.~-]{6,})(?=${QUOTE})`, 'dgi'),
  ],
  email:
    /(?<=^|[^\p{sc=Latin}\d_.+\\-]|\\[nrt]|\\u00\w\w)(?<!:\/\/)[\p{sc=Latin}\d_.+-]{1,64}(?:@|%40|&#0*64;|&#x0*40;|&commat;|\\u0040)(?:[\p{sc=Latin}\d-]{1,63}\.){1,6}[a-z]{2,24}\b/dgiu,
  phones: [
    /\b(?:tel|sms|callto|telephone|phone|fax|mobile)\b["':. ~]{1,9}(\+?\(?\d[\d ~()./-]{5,40}\d)/dgi,
    /(?<![\w+./=%-])(?!\+\d+\.\d+(?![\d.-]))\+\d(?:[ ~().-]{0,8}\d){6,14}(?!\w)/dg,
    /(?<![\w./=-])(?:1[ .-]~*)?(?:\(\d{3}\) ?~*\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.|\d{3} ~*\d{3}[ -])~*\d{4}(?![\w-]|\.\d)/dg,
    /(?<![\w./=,:-]|\d )\(?0[1-9]\d{0,3}\)?(?:[ /-]~*\d{3,4}[ -]?~*\d{3,4}|(?:[ .]~*\d\d){4})(?![\w/-]|\.\d)/dg,
  ],
  /** Drawings and styles are full of digits in groups. */
  geometry: /\s(?:d|points|viewbox|transform|coords|style|values)="[^"]*"|<style\b[^<]*/gi,
}));

const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|js|mjs|css|json|ts)$/i;

export function findSpelt(text: string): Spelt[] {
  const { parameter, tokens, email } = patterns();
  const parameters = [...text.matchAll(parameter)]
    .filter(
      ([, name, value]) =>
        (isSecretName(name!) && value!.length > 3) || looksRandom(value!) || isPlaceholder('token', value!),
    )
    .map(({ indices }): Spelt => ({ kind: 'token', range: { start: indices![2]![0], end: indices![2]![1] } }));
  const found = [
    ...parameters,
    ...tokens.flatMap((pattern) => matchesOf('token', pattern, text)),
    ...matchesOf('email', email, text).filter(({ range }) => !FILE_NAME.test(text.slice(range.start, range.end))),
    ...phonesIn(text),
  ].toSorted((a, b) => a.range.start - b.range.start || b.range.end - a.range.end);
  let reached = 0;
  return found.filter(({ range }) => range.start >= reached && (reached = range.end));
}

function matchesOf(kind: SpeltKind, pattern: RegExp, text: string): Spelt[] {
  return Array.from(text.matchAll(pattern), ({ indices }) => {
    const [start, end] = indices![1] ?? indices![0]!;
    return { kind, range: { start, end } };
  });
}

function phonesIn(text: string): Spelt[] {
  const { phones, geometry } = patterns();
  // Each stand-in is as long as what it replaces, so that offsets hold.
  const prose = text
    .replace(geometry, (found) => '_'.repeat(found.length))
    .replace(/&nbsp;|&#160;|\u00a0|\u202f/g, (found) => ' '.padEnd(found.length, PADDING));
  return phones
    .flatMap((pattern) => matchesOf('phone', pattern, prose))
    .filter(({ range }) => /^(?:\D*\d){7,15}\D*$/.test(prose.slice(range.start, range.end)));
}

function looksRandom(value: string): boolean {
  if (!/^[\w+=.~-]{20,}$/.test(value.replace(/%3D|%2B/gi, '='))) return false;
  // Words and numbers meet a few times in a slug, and all the time in a key.
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4;
}

export function isPlaceholder(kind: string, text: string): boolean {
  return kind === 'phone' ? /^\D*(?:0\D*){5}/.test(text) : /^redacted\d+(?:@example\.invalid)?$/.test(text);
}

/** Of the same form as the original, and as distinct, so that types, patterns and keys still hold. */
export function placeholderFor(kind: SpeltKind, original: string, number: number): string {
  if (kind === 'token') return `redacted${number}`;
  if (kind === 'email') return `redacted${number}@example.invalid`;
  const spaced = original.replace(/&nbsp;|&#160;/g, ' ');
  const digits = String(number).padStart(spaced.replace(/\D/g, '').length, '0');
  let index = 0;
  return spaced.replace(/\d/g, () => digits[index++]!);
}
