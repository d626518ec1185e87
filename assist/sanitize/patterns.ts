// Private data that is known by its spelling, wherever it stands and however it is escaped.
import type { Edit } from '../../core/contract/contract-error';
import { lazy, memoize } from '../../core/memo';
import type { Range } from '../../core/range';
import { RANDOM_VALUE, secrecyOf } from '../../core/url';
import { type Decoding, decodingsOf } from './decodings';

export type PatternKind = 'token' | 'email' | 'phone';
export interface PatternItem {
  kind: PatternKind;
  range: Range;
  /** Decoded. */
  value: string;
  /** Writes a placeholder of the same form, and as distinct as its number, so that types, patterns and keys hold. */
  replace(number: number): Edit[];
}

/** Where a pattern has a group named `it`, that is the private part. */
const patterns = lazy(() => ({
  /** The value ends where the query of an address inside it starts. */
  parameter: /[?&;#](?<name>[\w.%[\]-]{1,60})=(?<it>(?:[^\s?&#"'<>\\;)]|\?(?![\w.%[\]-]{1,60}=)){1,8000})/dg,
  /** In JSON, a script or a tag. The value is only looked at, as it may hold further members. */
  member:
    /(?<![\w$.-])(?<name>[\w$.-]{2,60})["']?\s{0,40}[:=]\s{0,40}(?:\[\s{0,40})?(?=(?<quote>["'`])(?<it>(?:(?!\k<quote>)[^\\\n]|\\.){1,4000})\k<quote>)/dg,
  /** A header or form field as a list has it. */
  pair: /"(?:name|key)"\s{0,40}:\s{0,40}"(?<name>[\w.-]{2,60})"\s{0,40},\s{0,40}"value"\s{0,40}:\s{0,40}"(?<it>(?:[^"\\\n]|\\.){1,4000})"/dg,
  numericMember: /"(?<name>[\w.-]{2,60})"\s{0,40}:\s{0,40}(?<it>\d{4,100})(?=\s{0,40}[,}])/dg,
  tokens: [
    /\b[a-z]{2,10}:\/\/(?<it>[^\s/?#"'<>@\\]{1,200})@/dgi,
    /\/(?:reset|reset-password|unsubscribe|invite|token|verify|confirm|activate|session|auth|magic)\/(?<it>redacted\d+|(?=[\w-]{0,99}\d)[\w-]{12,})/dgi,
    /\b(?:Bearer|Authorization: {0,4}[A-Za-z]{3,10}) (?<it>redacted\d+|(?=[\w+/.~-]{0,99}[\d=]|[a-zA-Z]{0,99}[a-z][A-Z])[\w+/.~-]{8,}=*)/dg,
    /\b(?:key|token|secret|password) ?: (?<it>redacted\d+|(?=[\w-]{0,99}\d)(?=[\w-]{0,99}[a-z])[\w-]{16,})/dgi,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  ],
  email:
    /(?<![\p{sc=Latin}\d_.+-]|:\/\/)[\p{sc=Latin}\d_.+-]{1,64}(?:[@＠]| ?[[({]at[\])}] ?)(?:[\p{sc=Latin}\d-]{1,63}(?:\.| ?[[({]dot[\])}] ?)){1,6}[a-z]{2,24}\b/dgiu,
  /** Cloudflare hides addresses from robots: a byte as the key, then each byte XOR the key. */
  cloudflare: /(?:cfemail["']?\s{0,4}[=:]\s{0,4}["']?|\/email-protection#)(?<it>(?:[\da-f]{2}){4,2000})/dgi,
  phones: [
    /\b(?:tel|sms|callto|telephone|phone|fax|mobile)\b["':. ]{1,9}(?<it>\+?\(?\d[\d ()./-]{5,40}\d)/dgi,
    /(?<![\w+./=%-])(?!\+\d+\.\d+(?![\d.-]))\+\d(?:[ ().-]{0,3}\d){6,14}(?!\w)/dg,
    /(?<![\w./=-])(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.|\d{3} \d{3}[ -])\d{4}(?![\w-]|\.\d)/dg,
    /(?<![\w./=,:-]|\d )\(?0[1-9]\d{0,3}\)?(?:[ /-]\d{3,4}[ -]?\d{3,4}|(?:[ .]\d\d){4})(?![\w/-]|\.\d)/dg,
  ],
  /** Drawings and styles are full of digits in groups. */
  geometry: /\s(?:d|points|viewbox|transform|coords|style|values)="[^"]*"|<style\b[^<]*/gi,
}));

const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|js|mjs|css|json|ts)$/i;
/** Switches, the `credentials` of a fetch, a slot in a template, and code between two strings. */
const NO_SECRET = /^(?:.{0,2}|true|false|null|none|undefined|include|omit|same-origin|\$?\{.*\}|\s*\+.*\+\s*)$/is;
const LETTERS_AND_DIGITS = /^(?=\D*\d)(?=[^a-z]*[a-z])\S{6,}$/i;

const secrecy = memoize(2000, secrecyOf);

/** Whether an attribute or a member of this name and value is a secret. */
export function isSecret(name: string, value: string): boolean {
  const verdict = secrecy(name);
  // Pages are full of keys and codes that name their own parts.
  if (verdict === 'doubtful') return !/(?:key|code|app.?id)$/i.test(name) && LETTERS_AND_DIGITS.test(value);
  // A form's label: "password": "Password".
  return verdict === 'secret' && !NO_SECRET.test(value) && value.toLowerCase() !== name.toLowerCase();
}

function isSecretParameter(name: string, value: string): boolean {
  const isIssued = looksRandom(value) || (secrecy(name) === 'doubtful' && RANDOM_VALUE.test(value));
  return isIssued || isSecret(name, value) || isPlaceholder('token', value);
}

/** In the order of the text, none inside another, and placeholders too. */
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
  // A token is taken from the first reading that shows it: in later ones, its own escapes look like its end.
  let plainest: Decoding | undefined;
  for (plainest of decodingsOf(text)) add(tokensIn(plainest));
  if (plainest) add([...addressesIn(plainest), ...phonesIn(plainest)]);
  return found.toSorted((a, b) => a.range.start - b.range.start);
}

export function tokenItem(range: Range, value: string): PatternItem {
  return { kind: 'token', range, value, replace: (number) => [{ range, text: `redacted${number}` }] };
}

interface PatternMatch {
  /** In the reading. */
  start: number;
  /** As written. */
  range: Range;
  value: string;
}

function matchesOf(
  pattern: RegExp,
  { text, written }: Decoding,
  isWanted: (name: string, value: string) => boolean = () => true,
): PatternMatch[] {
  const matches: PatternMatch[] = [];
  for (const { 0: whole, groups, indices } of text.matchAll(pattern)) {
    const value = groups?.it ?? whole;
    if (!isWanted(groups?.name ?? '', value)) continue;
    const [start, end] = indices!.groups?.it ?? indices![0]!;
    matches.push({ start, range: written({ start, end }), value });
  }
  return matches;
}

function tokensIn(decoding: Decoding): PatternItem[] {
  const { parameter, member, pair, numericMember, tokens } = patterns();
  const strings = [
    ...[member, pair].flatMap((pattern) => matchesOf(pattern, decoding, isSecret)),
    ...(decoding.showsUrls ? matchesOf(parameter, decoding, isSecretParameter) : []),
    ...(decoding.showsUrls ? tokens.flatMap((pattern) => matchesOf(pattern, decoding)) : []),
  ];
  const numbers = matchesOf(numericMember, decoding, isSecret);
  return [
    ...strings.map(({ range, value }) => tokenItem(range, value)),
    ...numbers.map(({ range, value }) => ({ ...tokenItem(range, value), replace: () => [{ range, text: '0' }] })),
  ];
}

function addressesIn(decoding: Decoding): PatternItem[] {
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
    // A link's subject stays, as it does in a plain `mailto:`.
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
  // Each stand-in is as long as what it replaces, so that offsets hold.
  const text = decoding.text
    .replace(geometry, (found) => '_'.repeat(found.length))
    .replace(/[\u00a0\u2009\u202f]/g, ' ')
    .replace(/[\u2010\u2011]/g, '-');
  const hasLength = (_: string, value: string): boolean => /^(?:\D*\d){7,15}\D*$/.test(value);
  return phones
    .flatMap((pattern) => matchesOf(pattern, { ...decoding, text }, hasLength))
    .map(({ start, range, value }): PatternItem => {
      const digits = Array.from(value.matchAll(/\d/g), ({ index }) =>
        decoding.written({ start: start + index, end: start + index + 1 }),
      );
      const replace = (number: number): Edit[] =>
        digits.map((digit, index) => ({ range: digit, text: String(number).padStart(digits.length, '0')[index]! }));
      return { kind: 'phone', range, value, replace };
    });
}

function looksRandom(value: string): boolean {
  if (!/^[\w+=.~-]{20,}$/.test(value.replace(/%3D|%2B/gi, '='))) return false;
  // Words and numbers meet a few times in a slug, and all the time in a key.
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4;
}

/** An address may have run together with the words around it. */
export function isPlaceholder(kind: string, value: string): boolean {
  if (kind === 'phone') return /^\D*(?:0\D*){5}/.test(value);
  return (kind === 'email' ? /redacted\d+@example\.invalid/ : /^redacted\d+(?:@example\.invalid)?$/).test(value);
}
