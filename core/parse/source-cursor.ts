import { DecodingMode, HtmlEntityDecoder } from 'entities/decode';

const AMPERSAND = 0x26;
const LESS_THAN = 0x3c;
const BRACKET = 0x5d;
const CR = 0x0d;
const LF = 0x0a;

/**
 * Determines what the tokenizer drops from text: nothing in a `<textarea>` (raw), `</>` in HTML, and also CDATA markers
 * in SVG (foreign).
 */
export type TextContext = 'raw' | 'html' | 'foreign';

/**
 * Walks the source in step with the parsed text, accounting for character references, CRLF and what the tokenizer
 * drops. parse5's own text locations are wrong next to references, so both tokenizers use this cursor.
 */
export class SourceCursor {
  offset = 0;
  private literal = false;
  private inCdata = false;
  private decodedLength = 0;
  /** Code units of the last reference that have not been stepped over yet. */
  private pendingUnits = 0;
  private readonly decoder = new HtmlEntityDecoder((codePoint) => {
    this.decodedLength += codePoint > 0xffff ? 2 : 1;
  });

  constructor(private readonly source: string) {}

  get isLiteral(): boolean {
    return this.literal || this.inCdata;
  }

  moveTo(offset: number, literal: boolean): void {
    this.offset = offset;
    this.literal = literal;
    this.inCdata = false;
    this.pendingUnits = 0;
  }

  /** Steps over source that produced no text. */
  skipDropped(context: TextContext): void {
    while (!this.literal && context !== 'raw') {
      const code = this.source.charCodeAt(this.offset);
      if (code !== LESS_THAN && code !== BRACKET) return;
      if (this.inCdata) {
        if (!this.skip(']]>')) return;
        this.inCdata = false;
      } else if (context === 'foreign' && this.skip('<![CDATA[')) this.inCdata = true;
      else if (!this.skip('</>')) return;
    }
  }

  /** Steps over the source of the next `count` code units of text. */
  advance(count: number, context: TextContext = 'html'): void {
    for (let remaining = count; remaining > 0; remaining--) {
      if (this.pendingUnits > 0) {
        this.pendingUnits--;
        continue;
      }
      this.skipDropped(context);
      const code = this.source.charCodeAt(this.offset);
      if (code === AMPERSAND && !this.isLiteral) this.offset += this.readReference();
      else this.offset += code === CR && this.source.charCodeAt(this.offset + 1) === LF ? 2 : 1;
    }
  }

  private skip(marker: string): boolean {
    const found = this.source.startsWith(marker, this.offset);
    if (found) this.offset += marker.length;
    return found;
  }

  private readReference(): number {
    this.decodedLength = 0;
    this.decoder.startEntity(DecodingMode.Legacy);
    const written = this.decoder.write(this.source, this.offset + 1);
    const length = written < 0 ? this.decoder.end() : written;
    this.pendingUnits = Math.max(0, this.decodedLength - 1);
    return Math.max(1, length);
  }
}
