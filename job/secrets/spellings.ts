// The ways in which a page may write a secret: whole or in part, in Base64, or escaped for an address, HTML or JSON.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import type * as Entities from 'entities';
import { attempt } from '../../core/errors';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import { RANDOM_VALUE } from '../../core/url';
import { isCode, type Secret } from './find';

/** So much of a secret counts even without the rest. This also bounds the work at each place in the page. */
const TELLING_LENGTH = 64;
/** So many characters in a row of a random secret count too. In an escaped spelling, they must be half of it. */
const MIN_PART_LENGTH = 12;
/** The Base64 of a shorter secret may occur by chance. */
const MIN_ENCODED_LENGTH = 8;
/** So many characters make the pattern that finds where a secret may start. A whole long one would not compile. */
const START_LENGTH = 4;
/** What a page may put into a long word to break or style it. */
const BREAK = /(?:<\/?[a-z][^<>]{0,200}>|&shy;|&#8203;|\xc2\xad|\xe2\x80\x8b){0,4}/y;
/** The "&" of a character reference, which may be escaped again. */
const AMPERSAND = String.raw`(?:&|\\u0026)(?:amp;){0,3}`;
const WORD_START = String.raw`(?:(?<![a-zA-Z\d])|(?<=%(?:25){0,3}[\da-fA-F]{2}|\\[nrt]|\\u[\da-fA-F]{4}))`;
const LONG_WORD = new RegExp(String.raw`[a-zA-Z\d]{${MIN_PART_LENGTH},}`, 'g');
const WORD_END = /(?![a-zA-Z\d])/y;
const OTHER_SPELLINGS: Record<string, string[]> = {
  ' ': [String.raw`\+`],
  '+': [' ', '%20'],
  '%': ['%25'],
  '&': ['&amp;'],
  '\\': [String.raw`\\`, String.raw`\\\\`],
  '\n': [String.raw`\\n`],
};

/** By the encoding, the flags and the character. */
const known = new Map<string, RegExp[]>();

/** In text, or in bytes that are read as Latin-1. A word or a number counts only where it stands alone. */
export function* occurrencesOf({ value, isCertain }: Secret, text: string, encoding: string): Generator<Range> {
  const search = { text, encoding, flags: isCertain ? 'i' : '', isWord: !isCertain && !isCode(value) };
  const half = Math.min(TELLING_LENGTH, Math.max(MIN_PART_LENGTH, Math.ceil(value.length / 2)));
  // Part of a phrase or of an address may be public.
  const isOneToken = !/\s|:\/\//.test(value);
  const isTelling = (part: string): boolean => isCertain && part !== value && isCode(part) && isOneToken;
  yield* startsOf(value, isTelling(value.slice(0, half)) ? half : TELLING_LENGTH, search);
  if (isTelling(value.slice(-half))) {
    for (let { start, end } of startsOf(value.slice(-half), half, search)) {
      for (let index = value.length - half - 1; index >= 0 && text[start - 1] === value[index]; index--) start--;
      yield { start, end };
    }
  }
  if (isCertain && isOneToken && value.length > MIN_PART_LENGTH) yield* partsOf(value, text);
  if (value.length < MIN_ENCODED_LENGTH || search.isWord) return;
  for (const { encoded, certain } of base64Of(value))
    yield* startsOf(encoded, Math.min(certain, TELLING_LENGTH), { ...search, flags: '' });
}

/** Where the text has any long part of a key's random runs, as when an error message cuts the key short. */
function* partsOf(value: string, text: string): Generator<Range> {
  const windows = new Set<string>();
  for (const run of value.split(/[^a-z\d]+/i).filter((each) => isCode(each) && RANDOM_VALUE.test(each))) {
    for (let end = MIN_PART_LENGTH; end <= run.length; end++) windows.add(run.slice(end - MIN_PART_LENGTH, end));
  }
  if (windows.size === 0) return;
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    for (let start = 0; start + MIN_PART_LENGTH <= word.length; start++) {
      let end = start + MIN_PART_LENGTH;
      if (!windows.has(word.slice(start, end))) continue;
      while (end < word.length && windows.has(word.slice(end + 1 - MIN_PART_LENGTH, end + 1))) end++;
      // Letters alone may be a word that the key's author chose, such as a company's name.
      if (isCode(word.slice(start, end))) yield { start: index + start, end: index + end };
      start = end - 1;
    }
  }
}

/**
 * Base64 writes three bytes at a time, so a secret has three forms inside a longer text, in each of two alphabets. The
 * characters after the first `certain` depend on what follows it.
 */
function base64Of(value: string): { encoded: string; certain: number }[] {
  return [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)]);
    const skipped = Math.ceil((shift * 4) / 3);
    const certain = Math.floor((bytes.length * 4) / 3) - skipped;
    const forms = new Set([bytes.toString('base64').replace(/=+$/, ''), bytes.toString('base64url')]);
    return Array.from(forms, (form) => ({ encoded: form.slice(skipped), certain }));
  });
}

interface Search {
  text: string;
  encoding: string;
  flags: string;
  isWord: boolean;
}

/** Where the text has the whole value, or at least `enough` characters from its start. */
function* startsOf(value: string, enough: number, { text, encoding, flags, isWord }: Search): Generator<Range> {
  if (text.length < Math.min(value.length, enough)) return;
  const steps = Array.from(value, (character) => patternsOf(character, encoding, flags));
  const opening = steps.slice(0, START_LENGTH).map((ways) => `(?:${ways.map(({ source }) => source).join('|')})`);
  const starts = new RegExp(isWord ? WORD_START + opening.join('') : opening.join(BREAK.source), `g${flags}`);
  for (let found = starts.exec(text); found; found = starts.exec(text)) {
    // A character may have several spellings at one place, as "&" also starts "&amp;".
    let ends = [found.index];
    let length = 0;
    for (const ways of steps) {
      const further = advance(text, isWord || length === 0 ? ends : [...ends, ...advance(text, ends, [BREAK])], ways);
      if (further.length === 0) break;
      ends = further;
      length++;
    }
    if (isWord && length < TELLING_LENGTH) ends = advance(text, ends, [WORD_END]);
    const isFound = ends.length > 0 && length >= Math.min(steps.length, enough);
    starts.lastIndex = isFound ? Math.max(...ends) : found.index + 1;
    if (isFound) yield { start: found.index, end: starts.lastIndex };
  }
}

/** Where any of the sticky patterns ends, from any of the positions. */
function advance(text: string, positions: readonly number[], patterns: readonly RegExp[]): number[] {
  const ends = new Set<number>();
  for (const position of positions) {
    for (const pattern of patterns) {
      pattern.lastIndex = position;
      if (pattern.test(text)) ends.add(pattern.lastIndex);
    }
  }
  return [...ends];
}

function patternsOf(character: string, encoding: string, flags: string): RegExp[] {
  const key = `${encoding} ${flags} ${character}`;
  if (!known.has(key))
    known.set(
      key,
      spellingsOf(character, encoding).map((way) => new RegExp(way, `y${flags}`)),
    );
  return known.get(key)!;
}

function spellingsOf(character: string, encoding: string): string[] {
  const point = character.codePointAt(0)!;
  // Loaded here, as most runs have no secret.
  const { encodeHTML } = require('entities') as typeof Entities;
  const entity = /^&(\w+;)$/.exec(encodeHTML(character))?.[1];
  const references = [`#0{0,6}${point};`, `#[xX]0{0,6}${hex(point, 1)};`, entity ?? []].flat();
  const units = character.split('').map((unit) => String.raw`\\{1,4}u${hex(unit.charCodeAt(0), 4)}`);
  const encoded = [Buffer.from(character), ...(point > 0x7f ? legacyBytesOf(character, encoding) : [])];
  return [
    (/[a-z\d]/i.test(character) ? '' : String.raw`\\{0,3}`) + escapePattern(character),
    `${AMPERSAND}(?:${references.join('|')})`,
    units.join(''),
    String.raw`\\x${hex(point, 2)}`,
    ...encoded.map((bytes) => Array.from(bytes, (byte) => `%(?:25){0,3}${hex(byte, 2)}`).join('')),
    ...(point > 0x7f ? encoded.map((bytes) => escapePattern(bytes.toString('latin1'))) : []),
    ...(OTHER_SPELLINGS[character] ?? []),
  ];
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
