// Finds a secret in a page, however it is written: whole or in part, in Base64, or escaped for a URL, HTML or JSON.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import type * as Entities from 'entities';
import { attempt } from '../../core/errors';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import { RANDOM_VALUE } from '../../core/url';
import { looksLikeCode, type Secret } from './find';

/** Matching this many characters of a secret is enough. The limit also bounds the work at each position in the page. */
const SUFFICIENT_LENGTH = 64;
/**
 * This many consecutive characters of a random secret also count as a match. If they are escaped, they must make up at
 * least half of the secret.
 */
const MIN_PART_LENGTH = 12;
/** The Base64 of a shorter secret may occur by chance. */
const MIN_ENCODED_LENGTH = 8;
/**
 * The number of leading characters in the regular expression that finds candidates. A pattern for the whole of a long
 * secret would not compile.
 */
const START_LENGTH = 4;
/** Tags, soft hyphens and zero-width spaces, which a page may insert into a long word to wrap or style it. */
const WORD_BREAK = /(?:<\/?[a-z][^<>]{0,200}>|&shy;|&#8203;|\xc2\xad|\xe2\x80\x8b){0,4}/y;
/** The "&" of a character reference, which may itself be escaped. */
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

/** The patterns for each character, keyed by encoding, flags and character. */
const patternCache = new Map<string, RegExp[]>();

/**
 * Yields the ranges of a secret in a text, or in bytes decoded as Latin-1. A secret that is an ordinary word or number
 * matches only as a whole word.
 */
export function* occurrencesOf({ value, isCertain }: Secret, text: string, encoding: string): Generator<Range> {
  const search = { text, encoding, flags: isCertain ? 'i' : '', isWord: !isCertain && !looksLikeCode(value) };
  const half = Math.min(SUFFICIENT_LENGTH, Math.max(MIN_PART_LENGTH, Math.ceil(value.length / 2)));
  // Partial matches are used only for single tokens, because part of a phrase or URL may be public.
  const isOneToken = !/\s|:\/\//.test(value);
  const isDistinctive = (part: string): boolean => isCertain && part !== value && looksLikeCode(part) && isOneToken;
  yield* prefixMatchesOf(value, isDistinctive(value.slice(0, half)) ? half : SUFFICIENT_LENGTH, search);
  if (isDistinctive(value.slice(-half))) {
    for (let { start, end } of prefixMatchesOf(value.slice(-half), half, search)) {
      for (let index = value.length - half - 1; index >= 0 && text[start - 1] === value[index]; index--) start--;
      yield { start, end };
    }
  }
  if (isCertain && isOneToken && value.length > MIN_PART_LENGTH) yield* partialMatchesOf(value, text);
  if (value.length < MIN_ENCODED_LENGTH || search.isWord) return;
  for (const { encoded, certain } of base64Of(value))
    yield* prefixMatchesOf(encoded, Math.min(certain, SUFFICIENT_LENGTH), { ...search, flags: '' });
}

/** Yields the ranges of any long substring of a key's random parts, as when an error message truncates the key. */
function* partialMatchesOf(value: string, text: string): Generator<Range> {
  const windows = new Set<string>();
  for (const run of value.split(/[^a-z\d]+/i).filter((each) => looksLikeCode(each) && RANDOM_VALUE.test(each))) {
    for (let end = MIN_PART_LENGTH; end <= run.length; end++) windows.add(run.slice(end - MIN_PART_LENGTH, end));
  }
  if (windows.size === 0) return;
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    for (let start = 0; start + MIN_PART_LENGTH <= word.length; start++) {
      let end = start + MIN_PART_LENGTH;
      if (!windows.has(word.slice(start, end))) continue;
      while (end < word.length && windows.has(word.slice(end + 1 - MIN_PART_LENGTH, end + 1))) end++;
      // Letters alone may be a word that the key's author chose, such as a company's name.
      if (looksLikeCode(word.slice(start, end))) yield { start: index + start, end: index + end };
      start = end - 1;
    }
  }
}

/**
 * Returns the Base64 forms of a secret. Base64 encodes three bytes at a time, so a secret inside a longer text has
 * three possible forms in each of the two alphabets. Only the first `certain` characters are independent of what
 * follows.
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

/** Yields the ranges where the text has the whole value, or at least its first `minLength` characters. */
function* prefixMatchesOf(
  value: string,
  minLength: number,
  { text, encoding, flags, isWord }: Search,
): Generator<Range> {
  if (text.length < Math.min(value.length, minLength)) return;
  const steps = Array.from(value, (character) => patternsOf(character, encoding, flags));
  const opening = steps
    .slice(0, START_LENGTH)
    .map((spellings) => `(?:${spellings.map(({ source }) => source).join('|')})`);
  const starts = new RegExp(isWord ? WORD_START + opening.join('') : opening.join(WORD_BREAK.source), `g${flags}`);
  for (let found = starts.exec(text); found; found = starts.exec(text)) {
    // Several spellings of a character may match at one position ("&" and "&amp;"), so track every possible end.
    let ends = [found.index];
    let length = 0;
    for (const spellings of steps) {
      const further = advance(
        text,
        isWord || length === 0 ? ends : [...ends, ...advance(text, ends, [WORD_BREAK])],
        spellings,
      );
      if (further.length === 0) break;
      ends = further;
      length++;
    }
    if (isWord && length < SUFFICIENT_LENGTH) ends = advance(text, ends, [WORD_END]);
    const isFound = ends.length > 0 && length >= Math.min(steps.length, minLength);
    starts.lastIndex = isFound ? Math.max(...ends) : found.index + 1;
    if (isFound) yield { start: found.index, end: starts.lastIndex };
  }
}

/** Tries each sticky pattern at each position, and returns the positions at which the matches end. */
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
  if (!patternCache.has(key))
    patternCache.set(
      key,
      spellingsOf(character, encoding).map((way) => new RegExp(way, `y${flags}`)),
    );
  return patternCache.get(key)!;
}

function spellingsOf(character: string, encoding: string): string[] {
  const point = character.codePointAt(0)!;
  // Loaded lazily, because most runs have no secret.
  const { encodeHTML } = require('entities') as typeof Entities;
  const entity = /^&(\w+;)$/.exec(encodeHTML(character))?.[1];
  const references = [`#0{0,6}${point};`, `#[xX]0{0,6}${hexPattern(point, 1)};`, entity ?? []].flat();
  const units = character.split('').map((unit) => String.raw`\\{1,4}u${hexPattern(unit.charCodeAt(0), 4)}`);
  const encoded = [Buffer.from(character), ...(point > 0x7f ? legacyBytesOf(character, encoding) : [])];
  return [
    (/[a-z\d]/i.test(character) ? '' : String.raw`\\{0,3}`) + escapePattern(character),
    `${AMPERSAND}(?:${references.join('|')})`,
    units.join(''),
    String.raw`\\x${hexPattern(point, 2)}`,
    ...encoded.map((bytes) => Array.from(bytes, (byte) => `%(?:25){0,3}${hexPattern(byte, 2)}`).join('')),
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

function hexPattern(number: number, digits: number): string {
  const text = number.toString(16).padStart(digits, '0');
  return text.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
