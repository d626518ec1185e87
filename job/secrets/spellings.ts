// The ways in which a page may write a secret: as it is, or escaped for an address, HTML or JSON, in any encoding.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import type * as Entities from 'entities';
import { attempt } from '../../core/errors';
import { escapePattern } from '../../core/pattern';
import { isCode, type Secret } from './find';

/** Past these lengths a pattern would take too long to compile. The start of a longer secret is enough to spoil it. */
const MAX_LOOSE_LENGTH = 100;
const MAX_LENGTH = 4096;
/** What a page may put into a long word to break or style it. */
const BREAK = String.raw`(?:</?[a-z][^<>]{0,200}>|&shy;|&#8203;|\xc2\xad|\xe2\x80\x8b){0,4}`;
/** The "&" of a character reference, which may be escaped again. */
const AMPERSAND = String.raw`(?:&|\\u0026)(?:amp;){0,3}`;
const WORD_START = String.raw`(?:(?<![a-zA-Z\d])|(?<=%(?:25){0,3}[\da-fA-F]{2}|\\[nrt]|\\u[\da-fA-F]{4}))`;
const WORD_END = String.raw`(?![a-zA-Z\d])`;

/** For text, and for bytes that are read as Latin-1. A word or a number counts only where it stands alone. */
export function patternOf({ value, isCertain }: Secret, encoding: string): RegExp {
  const isLoose = value.length <= MAX_LOOSE_LENGTH;
  const characters = Array.from(value.slice(0, MAX_LENGTH), (character) =>
    !isLoose && /[a-z\d]/i.test(character) ? character : spellingsOf(character, encoding),
  );
  const isDistinct = isCertain || isCode(value);
  const source = characters.join(isLoose && isDistinct ? BREAK : '');
  return new RegExp(isDistinct ? source : WORD_START + source + WORD_END, isCertain ? 'gi' : 'g');
}

function spellingsOf(character: string, encoding: string): string {
  const point = character.codePointAt(0)!;
  // Loaded here, as most runs have no secret.
  const { encodeHTML } = require('entities') as typeof Entities;
  const entity = /^&(\w+;)$/.exec(encodeHTML(character))?.[1];
  const references = [`#0{0,6}${point};`, `#[xX]0{0,6}${hex(point, 1)};`, entity ?? []].flat();
  const units = character.split('').map((unit) => String.raw`\\{1,4}u${hex(unit.charCodeAt(0), 4)}`);
  const encoded = [Buffer.from(character), ...(point > 0x7f ? legacyBytesOf(character, encoding) : [])];
  // Escapes come first, as "&" also starts "&amp;".
  const ways = [
    `${AMPERSAND}(?:${references.join('|')})`,
    units.join(''),
    String.raw`\\x${hex(point, 2)}`,
    ...encoded.map((bytes) => Array.from(bytes, (byte) => `%(?:25){0,3}${hex(byte, 2)}`).join('')),
    ...encoded.map((bytes) => escapePattern(bytes.toString('latin1'))),
    (/[a-z\d]/i.test(character) ? '' : String.raw`\\{0,3}`) + escapePattern(character),
    ...({ ' ': ['\\+'], '+': [' ', '%20'], '&': [String.raw`\\u0026`], '\n': [String.raw`\\n`] }[character] ?? []),
  ];
  return `(?:${[...new Set(ways)].join('|')})`;
}

function legacyBytesOf(character: string, encoding: string): Buffer[] {
  const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
  const escaped = attempt(() => percentEncodeAfterEncoding(encoding, character, '%'));
  const bytes = escaped?.replace(/%(..)/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
  return bytes ? [Buffer.from(bytes, 'latin1')] : [];
}

function hex(number: number, digits: number): string {
  const text = number.toString(16).padStart(digits, '0');
  return text.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
