// Finds tokens, e-mail addresses and phone numbers by regular expressions, anywhere in a text and however they are
// escaped.
import type { Edit } from '../../core/contract/contract-error';
import { lazy, memoize } from '../../core/memo';
import type { Range } from '../../core/range';
import { RANDOM_VALUE, secrecyOf } from '../../core/url';
import { type Decoding, decodingsOf } from './decodings';

export type PatternKind = 'token' | 'email' | 'phone';
export interface PatternItem {
  kind: PatternKind;
  range: Range;
  /** The item's text with its escapes decoded. */
  value: string;
  /**
   * Returns edits that write a numbered placeholder of the same form, so that types, patterns and unique keys still
   * pass.
   */
  replace(number: number): Edit[];
}

/** If a pattern has a group named `private`, only that group is private. Otherwise the whole match is. */
const patterns = lazy(() => ({
  /** A URL parameter. If the value is itself a URL, the value ends where that URL's query starts. */
  parameter: /[?&;#](?<name>[\w.%[\]-]{1,60})=(?<private>(?:[^\s?&#"'<>\\;)]|\?(?![\w.%[\]-]{1,60}=)){1,8000})/dg,
  /**
   * A name with a quoted value, in JSON, a script or a tag. The value is a lookahead, because it may contain more
   * members.
   */
  member:
    /(?<![\w$.-])(?<name>[\w$.-]{2,60})["']?\s{0,40}[:=]\s{0,40}(?:\[\s{0,40})?(?=(?<quote>["'`])(?<private>(?:(?!\k<quote>)[^\\\n]|\\.){1,4000})\k<quote>)/dg,
  /** A header or form field in the form `{ "name": …, "value": … }`. */
  pair: /"(?:name|key)"\s{0,40}:\s{0,40}"(?<name>[\w.-]{2,60})"\s{0,40},\s{0,40}"value"\s{0,40}:\s{0,40}"(?<private>(?:[^"\\\n]|\\.){1,4000})"/dg,
  numericMember: /"(?<name>[\w.-]{2,60})"\s{0,40}:\s{0,40}(?<private>\d{4,100})(?=\s{0,40}[,}])/dg,
  tokens: [
    /\b[a-z]{2,10}:\/\/(?<private>[^\s/?#"'<>@\\]{1,200})@/dgi,
    /\/(?:reset|reset-password|unsubscribe|invite|token|verify|confirm|activate|session|auth|magic)\/(?<private>redacted\d+|(?=[\w-]{0,99}\d)[\w-]{12,})/dgi,
    /\b(?:Bearer|Authorization: {0,4}[A-Za-z]{3,10}) (?<private>redacted\d+|(?=[\w+/.~-]{0,99}[\d=]|[a-zA-Z]{0,99}[a-z][A-Z])[\w+/.~-]{8,}=*)/dg,
    /\b(?:key|token|secret|password) ?: (?<private>redacted\d+|(?=[\w-]{0,99}\d)(?=[\w-]{0,99}[a-z])[\w-]{16,})/dgi,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  ],
  email:
    /(?<![\p{sc=Latin}\d_.+-]|:\/\/)[\p{sc=Latin}\d_.+-]{1,64}(?:[@＠]| ?[[({]at[\])}] ?)(?:[\p{sc=Latin}\d-]{1,63}(?:\.| ?[[({]dot[\])}] ?)){1,6}[a-z]{2,24}\b/dgiu,
  /** Cloudflare hides addresses from robots: a byte as the key, then each byte XOR the key. */
  cloudflare: /(?:cfemail["']?\s{0,4}[=:]\s{0,4}["']?|\/email-protection#)(?<private>(?:[\da-f]{2}){4,2000})/dgi,
  phones: [
    /\b(?:tel|sms|callto|telephone|phone|fax|mobile)\b["':. ]{1,9}(?<private>\+?\(?\d[\d ()./-]{5,40}\d)/dgi,
    /(?<![\w+./=%-])(?!\+\d+\.\d+(?![\d.-]))\+\d(?:[ ().-]{0,3}\d){6,14}(?!\w)/dg,
    /(?<![\w./=-])(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.|\d{3} \d{3}[ -])\d{4}(?![\w-]|\.\d)/dg,
    /(?<![\w./=,:-]|\d )\(?0[1-9]\d{0,3}\)?(?:[ /-]\d{3,4}[ -]?\d{3,4}|(?:[ .]\d\d){4})(?![\w/-]|\.\d)/dg,
  ],
  /** SVG paths and styles are excluded from the search, because their groups of digits look like phone numbers. */
  geometry: /\s(?:d|points|viewbox|transform|coords|style|values)="[^"]*"|<style\b[^<]*/gi,
}));

const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|js|mjs|css|json|ts)$/i;
/**
 * Values that are not secrets: booleans, the `credentials` option of fetch, template slots, and code between two
 * strings.
 */
const NON_SECRET_VALUE =
  /^(?:.{0,2}|true|false|null|none|undefined|include|omit|same-origin|\$?\{.*\}|\s*\+.*\+\s*)$/is;
const LETTERS_AND_DIGITS = /^(?=\D*\d)(?=[^a-z]*[a-z])\S{6,}$/i;

const cachedSecrecyOf = memoize(2000, secrecyOf);

/** True if an attribute or a JSON member with this name and value is a secret. */
export function isSecret(name: string, value: string): boolean {
  const verdict = cachedSecrecyOf(name);
  // Pages use names that end in "key" or "code" for many harmless identifiers.
  if (verdict === 'doubtful') return !/(?:key|code|app.?id)$/i.test(name) && LETTERS_AND_DIGITS.test(value);
  // A value that equals its name is a form's label, as in "password": "Password".
  return verdict === 'secret' && !NON_SECRET_VALUE.test(value) && value.toLowerCase() !== name.toLowerCase();
}

function isSecretParameter(name: string, value: string): boolean {
  const looksGenerated = looksRandom(value) || (cachedSecrecyOf(name) === 'doubtful' && RANDOM_VALUE.test(value));
  return looksGenerated || isSecret(name, value) || isPlaceholder('token', value);
}

/** Returns the matches in text order, without overlaps. Placeholders from earlier sanitizing are included. */
export function findByPattern(text: string): PatternItem[] {
  const taken = new Uint8Array(text.length);
  const found: PatternItem[] = [];
  const add = (items: PatternItem[]): void => {
    for (const item of items.toSorted((a, b) => a.range.start - b.range.start || b.range.end - a.range.end)) {
      if (taken.subarray(item.range.start, item.range.end).includes(1)) continue;
      taken.fill(1, item.range.start, item.range.end);
      found.push(item);
    }
  };
  // Use the first decoding in which a token appears. After more decoding, its escaped characters would look like
  // delimiters.
  let lastDecoding: Decoding | undefined;
  for (lastDecoding of decodingsOf(text)) add(tokensIn(lastDecoding));
  if (lastDecoding) add([...emailsIn(lastDecoding), ...phonesIn(lastDecoding)]);
  return found.toSorted((a, b) => a.range.start - b.range.start);
}

export function tokenItem(range: Range, value: string): PatternItem {
  return { kind: 'token', range, value, replace: (number) => [{ range, text: `redacted${number}` }] };
}

interface PatternMatch {
  /** The offset in the decoded text. */
  start: number;
  /** The range in the source. */
  range: Range;
  value: string;
}

function matchesOf(
  pattern: RegExp,
  { text, toSourceRange }: Decoding,
  isWanted: (name: string, value: string) => boolean = () => true,
): PatternMatch[] {
  const matches: PatternMatch[] = [];
  for (const { 0: whole, groups, indices } of text.matchAll(pattern)) {
    const value = groups?.private ?? whole;
    if (!isWanted(groups?.name ?? '', value)) continue;
    const [start, end] = indices!.groups?.private ?? indices![0]!;
    matches.push({ start, range: toSourceRange({ start, end }), value });
  }
  return matches;
}

function tokensIn(decoding: Decoding): PatternItem[] {
  const { parameter, member, pair, numericMember, tokens } = patterns();
  const strings = [
    ...[member, pair].flatMap((pattern) => matchesOf(pattern, decoding, isSecret)),
    ...(decoding.hasReliableUrlDelimiters ? matchesOf(parameter, decoding, isSecretParameter) : []),
    ...(decoding.hasReliableUrlDelimiters ? tokens.flatMap((pattern) => matchesOf(pattern, decoding)) : []),
  ];
  const numbers = matchesOf(numericMember, decoding, isSecret);
  return [
    ...strings.map(({ range, value }) => tokenItem(range, value)),
    ...numbers.map(({ range, value }) => ({ ...tokenItem(range, value), replace: () => [{ range, text: '0' }] })),
  ];
}

function emailsIn(decoding: Decoding): PatternItem[] {
  const { email, cloudflare } = patterns();
  const address = (range: Range, value: string, write: (address: string) => string): PatternItem => ({
    kind: 'email',
    range,
    value,
    replace: (number) => [{ range, text: write(`redacted${number}@example.invalid`) }],
  });
  const plain = matchesOf(email, decoding, (_, value) => !FILE_NAME.test(value));
  const hidden = matchesOf(cloudflare, decoding).map(({ range, value: hex }) => {
    const key = Number.parseInt(hex.slice(0, 2), 16);
    const xor = (bytes: Buffer): Buffer => Buffer.from(bytes.map((byte) => byte ^ key));
    const value = xor(Buffer.from(hex.slice(2), 'hex')).toString();
    // Keep the link's `?subject=`, as for a plain `mailto:` link, unless it contains private data too.
    const query = /\?.*/s.exec(value)?.[0] ?? '';
    const isPlain = findByPattern(query).length === 0;
    const write = (other: string): string =>
      hex.slice(0, 2) + xor(Buffer.from(isPlain ? other + query : other)).toString('hex');
    return address(range, value, write);
  });
  return [...plain.map(({ range, value }) => address(range, value, String)), ...hidden];
}

function phonesIn(decoding: Decoding): PatternItem[] {
  const { phones, geometry } = patterns();
  // Each replacement has the same length as the original, so that offsets stay valid.
  const text = decoding.text
    .replace(geometry, (found) => '_'.repeat(found.length))
    .replace(/[\u00a0\u2009\u202f]/g, ' ')
    .replace(/[\u2010\u2011]/g, '-');
  const hasLength = (_: string, value: string): boolean => /^(?:\D*\d){7,15}\D*$/.test(value);
  return phones
    .flatMap((pattern) => matchesOf(pattern, { ...decoding, text }, hasLength))
    .map(({ start, range, value }): PatternItem => {
      const digits = Array.from(value.matchAll(/\d/g), ({ index }) =>
        decoding.toSourceRange({ start: start + index, end: start + index + 1 }),
      );
      const replace = (number: number): Edit[] =>
        digits.map((digit, index) => ({ range: digit, text: String(number).padStart(digits.length, '0')[index]! }));
      return { kind: 'phone', range, value, replace };
    });
}

function looksRandom(value: string): boolean {
  if (!/^[\w+=.~-]{20,}$/.test(value.replace(/%3D|%2B/gi, '='))) return false;
  // Letters and digits alternate rarely in a slug, and often in a random key.
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4;
}

/** True for a placeholder that sanitizing wrote. An e-mail placeholder may be joined to the words around it. */
export function isPlaceholder(kind: string, value: string): boolean {
  if (kind === 'phone') return /^\D*(?:0\D*){5}/.test(value);
  return (kind === 'email' ? /redacted\d+@example\.invalid/ : /^redacted\d+(?:@example\.invalid)?$/).test(value);
}
