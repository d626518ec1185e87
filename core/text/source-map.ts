import { SourceCursor } from '../parse/source-cursor';
import { DerivedText, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import type { Piece, MappedText } from './render';
import { weightOf } from '../whitespace';

/**
 * The source range of each span of a rendering's text, which must be `mapped`. Spans are in order and do not overlap,
 * so one pass serves them all. A span of mere whitespace gets an empty range.
 */
export function sourceRanges({ text, pieces }: MappedText, source: string, spans: readonly Range[]): Range[] {
  const reader = new PieceReader(pieces, source);
  let offset = 0;
  let weight = 0;
  const weightAt = (target: number): number => {
    while (offset < target) {
      const codePoint = text.codePointAt(offset)!;
      weight += weightOf(codePoint);
      offset += codePoint > 0xffff ? 2 : 1;
    }
    return weight;
  };
  return spans.map(({ start, end }) => {
    const before = reader.readTo(weightAt(start));
    return reader.readTo(weightAt(end)) ?? { start: before?.end ?? reader.offset, end: before?.end ?? reader.offset };
  });
}

/** The span of the text that each piece of a `mapped` rendering became. A piece of mere whitespace has none. */
export function pieceSpans({ text, pieces }: MappedText): (Range & { piece: Piece })[] {
  const spans: (Range & { piece: Piece })[] = [];
  let offset = 0;
  /** Negative after a character that was composed from the ends of two pieces. */
  let owed = 0;
  for (const piece of pieces) {
    for (const character of piece.text) owed += weightOf(character.codePointAt(0)!);
    let start = -1;
    while (owed > 0 && offset < text.length) {
      const codePoint = text.codePointAt(offset)!;
      const weight = weightOf(codePoint);
      if (weight > 0 && start < 0) start = offset;
      owed -= weight;
      offset += codePoint > 0xffff ? 2 : 1;
    }
    if (start >= 0) spans.push({ start, end: offset, piece });
  }
  return spans;
}

/** The span of each line of a text, one at a time, as there may be millions. */
export function* eachLineSpan(text: string): Generator<Range> {
  for (let start = 0; start < text.length;) {
    const lineBreak = text.indexOf('\n', start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    yield { start, end };
    start = end + 1;
  }
}

export function lineSpans(text: string): Range[] {
  return [...eachLineSpan(text)];
}

class PieceReader {
  private readonly cursor: SourceCursor;
  private pieceIndex = 0;
  private textOffset = 0;
  private weight = 0;

  constructor(
    private readonly pieces: readonly Piece[],
    source: string,
  ) {
    this.cursor = new SourceCursor(source);
  }

  get offset(): number {
    return this.cursor.offset;
  }

  /** Reads on until the weight is `target`, and gives the source that the visible characters on the way cover. */
  readTo(target: number): Range | undefined {
    const { cursor } = this;
    let start = Infinity;
    let end = -1;
    while (this.weight < target && this.pieceIndex < this.pieces.length) {
      const { text, node } = this.pieces[this.pieceIndex]!;
      const isText = node.kind === 'text' && !(node instanceof DerivedText);
      const whole = rangeOf(node);
      // Most text is its source, letter for letter.
      const isVerbatim = isText && node.end - node.start === text.length;
      if (isText && this.textOffset === 0) cursor.moveTo(node.start, node.literal);
      while (this.weight < target && this.textOffset < text.length) {
        const codePoint = text.codePointAt(this.textOffset)!;
        const length = codePoint > 0xffff ? 2 : 1;
        const from = cursor.offset;
        this.textOffset += length;
        if (isVerbatim) cursor.offset += length;
        else if (isText) cursor.advance(length);
        const weight = weightOf(codePoint);
        if (weight === 0) continue;
        this.weight += weight;
        // A moved node can lie before the one that precedes it in the text.
        start = Math.min(start, isText ? from : whole.start);
        end = Math.max(end, isText ? Math.min(cursor.offset, whole.end) : whole.end);
      }
      if (this.textOffset >= text.length) [this.pieceIndex, this.textOffset] = [this.pieceIndex + 1, 0];
    }
    return end < 0 ? undefined : { start: Math.min(start, end), end };
  }
}
