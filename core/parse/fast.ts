// The fast path: a tokenizer that is faster than parse5's, and feeds the same tree builder.
import { decodeHTML } from 'entities/decode';
import { Token, TokenizerMode } from 'parse5';
import { endOfAttributes, endOfComment, endOfRawText, endOfTagName } from './boundaries';
import { asciiLowerCase, endOfSpaces, normalizeNewlines } from './characters';
import { LazyTag } from './attributes';
import { readDoctype } from './spec';
import { tagNameAt } from './tag-names';
import type { Document } from './tree';
import { TreeBuilder } from './tree-builder';

const { CHARACTER, WHITESPACE_CHARACTER, START_TAG, END_TAG } = Token.TokenType;
const LF = 0x0a;
const CR = 0x0d;
const EXCLAMATION_MARK = 0x21;
const SLASH = 0x2f;
const LESS_THAN = 0x3c;
const GREATER_THAN = 0x3e;
const QUESTION_MARK = 0x3f;
const NOT_SPACE = /[^\t\n\f\r ]/;
const SPACE_OR_WORD = /([\t\n\f\r ]+)|[^\t\n\f\r ]+/y;

/** Thrown for input on which the fast path cannot guarantee the same tree as parse5. */
export class FastPathBailout extends Error {
  constructor(
    reason: string,
    readonly offset: number,
  ) {
    super(reason);
  }
}

/** Returns exactly the tree that parse5 would build, or throws `FastPathBailout`. */
export function parseFast(source: string, scripting: boolean, mayContainNul = true): Document {
  const nul = mayContainNul ? source.indexOf('\0') : -1;
  if (nul >= 0) throw new FastPathBailout('the page holds a NUL character', nul);
  return new Scanner(source, new TreeBuilder(source, scripting)).run();
}

/** Finds each token's end with a search, to avoid looping over the characters of text, scripts and attribute values. */
class Scanner {
  private readonly hasCarriageReturns: boolean;
  private nextAmpersand = -1;

  constructor(
    private readonly source: string,
    private readonly builder: TreeBuilder,
  ) {
    this.hasCarriageReturns = source.includes('\r');
  }

  run(): Document {
    const { source } = this;
    let textStart = 0;
    for (let index = source.indexOf('<'); index >= 0;) {
      const next = source.charCodeAt(index + 1);
      const isMarkup = isLetter(next) || next === SLASH || next === EXCLAMATION_MARK || next === QUESTION_MARK;
      if (isMarkup) {
        this.text(textStart, index, false);
        index = textStart = this.markup(index, next);
      } else index++;
      // A single `charCodeAt` past the end would make V8 deoptimize this loop.
      if (index === source.length || source.charCodeAt(index) !== LESS_THAN) index = source.indexOf('<', index);
    }
    this.text(textStart, source.length, false);
    return this.builder.finish();
  }

  /** Handles the markup that starts at `start`, and returns the offset after that markup. */
  private markup(start: number, next: number): number {
    const { source } = this;
    if (isLetter(next)) return this.tag(START_TAG, start, start + 1);
    if (next === SLASH) {
      const first = source.charCodeAt(start + 2);
      if (isLetter(first)) return this.tag(END_TAG, start, start + 2);
      return first === GREATER_THAN ? start + 3 : this.bogusComment(start, start + 2);
    }
    if (next === QUESTION_MARK) return this.bogusComment(start, start + 1);
    if (source.startsWith('<!--', start)) {
      const dataEnd = foundOrBailOut(endOfComment(source, start + 4), 'a comment', start);
      return this.comment(start, start + 4, dataEnd);
    }
    if (asciiLowerCase(source.slice(start, start + 9)) === '<!doctype') {
      const end = foundOrBailOut(source.indexOf('>', start), 'the doctype', start) + 1;
      this.builder.addDoctype(readDoctype(source.slice(start, end)), start, end);
      return end;
    }
    if (this.builder.tokenizer.inForeignNode && source.startsWith('<![CDATA[', start)) {
      const dataEnd = foundOrBailOut(source.indexOf(']]>', start), 'a CDATA section', start);
      this.text(start + 9, dataEnd, true);
      return dataEnd + 3;
    }
    return this.bogusComment(start, start + 2);
  }

  private tag(type: Token.TagToken['type'], start: number, nameStart: number): number {
    const { source, builder } = this;
    const nameEnd = foundOrBailOut(endOfTagName(source, nameStart), 'a tag', start);
    const close = foundOrBailOut(endOfAttributes(source, nameEnd), 'a tag', start);
    const selfClosing = source.charCodeAt(close) === SLASH;
    const end = close + (selfClosing ? 2 : 1);
    const name = tagNameAt(source, nameStart, nameEnd);
    const tagSource = type === START_TAG && close > nameEnd ? source.slice(start, end) : '';
    builder.addTag(new LazyTag(type, name, selfClosing, tagSource), start, end);
    return builder.tokenizer.state === TokenizerMode.DATA ? end : this.rawText(name.name, start, end);
  }

  private rawText(name: string, tagStart: number, start: number): number {
    if (name === 'plaintext') throw new FastPathBailout('the page uses <plaintext>', tagStart);
    const end = foundOrBailOut(endOfRawText(this.source, start, name), `<${name}>`, tagStart);
    this.text(start, end, !this.builder.decodesReferences);
    this.builder.tokenizer.state = TokenizerMode.DATA;
    return end;
  }

  private bogusComment(start: number, dataStart: number): number {
    return this.comment(start, dataStart, foundOrBailOut(this.source.indexOf('>', dataStart), 'a comment', start));
  }

  private comment(start: number, dataStart: number, dataEnd: number): number {
    const end = this.source.indexOf('>', dataEnd) + 1;
    this.builder.addComment(this.slice(dataStart, dataEnd), start, end);
    return end;
  }

  private text(start: number, end: number, literal: boolean): void {
    if (start === end) return;
    const { builder } = this;
    let chars = this.slice(start, end);
    // Half of all text nodes are only indentation.
    if (!builder.skipNextNewLine && endOfSpaces(this.source, start) >= end) {
      builder.addText(WHITESPACE_CHARACTER, chars, start, end, literal);
      return;
    }
    if (!literal && this.ampersandFrom(start) < end) chars = decodeHTML(chars);
    else if (builder.takesWholeText) return builder.addText(CHARACTER, chars, start, end, literal);
    let offset = start;
    if (!builder.takesWholeText && (builder.skipNextNewLine || NOT_SPACE.test(chars))) {
      // Outside the body, the tree builder inserts whitespace and words into different parents.
      builder.cursor.moveTo(start, literal);
      do {
        SPACE_OR_WORD.lastIndex = 0;
        const [run, spaces] = SPACE_OR_WORD.exec(chars)!;
        builder.addTextAtCursor(spaces ? WHITESPACE_CHARACTER : CHARACTER, run);
        chars = chars.slice(run.length);
      } while (chars && !builder.takesWholeText);
      offset = builder.cursor.offset;
    }
    if (chars) builder.addText(NOT_SPACE.test(chars) ? CHARACTER : WHITESPACE_CHARACTER, chars, offset, end, literal);
  }

  /** Returns the offset of the next `&`. The result is cached, so one search serves all the text before that `&`. */
  private ampersandFrom(start: number): number {
    if (this.nextAmpersand < start) {
      const offset = this.source.indexOf('&', start);
      this.nextAmpersand = offset < 0 ? this.source.length : offset;
    }
    return this.nextAmpersand;
  }

  private slice(start: number, end: number): string {
    const { source } = this;
    if (!this.hasCarriageReturns) return source.slice(start, end);
    // Most text with a CRLF is indentation, with a single CRLF at the start. Skipping that CR avoids a replace.
    const startsWithCrlf = end > start + 1 && source.charCodeAt(start) === CR && source.charCodeAt(start + 1) === LF;
    return normalizeNewlines(source.slice(startsWithCrlf ? start + 1 : start, end));
  }
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function foundOrBailOut(offset: number, what: string, start: number): number {
  if (offset < 0) throw new FastPathBailout(`the page ends inside ${what}`, start);
  return offset;
}
