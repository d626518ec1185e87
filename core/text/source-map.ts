// Maps rendered text back to the source, by counting visible characters (their `codePointWeightOf`) in both.
import { SourceCursor } from '../parse/source-cursor';
import { DerivedText, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import type { Piece, MappedText } from './render';
import { codePointWeightOf } from '../whitespace';

/**
 * Returns the source range of each span of a `mapped` rendering's text. The spans must be sorted and must not overlap,
 * so one pass serves them all. A span of only whitespace gets an empty range.
 */
export function sourceRanges({ text, pieces }: MappedText, source: string, spans: readonly Range[]): Range[] {
  const reader = new PieceReader(pieces, source);
  let offset = 0;
  let weight = 0;
  const weightAt = (target: number): number => {
    while (offset < target) {
      const codePoint = text.codePointAt(offset)!;
      weight += codePointWeightOf(codePoint);
      offset += codePoint > 0xffff ? 2 : 1;
    }
    return weight;
  };
  return spans.map(({ start, end }) => {
    const before = reader.readTo(weightAt(start));
    return reader.readTo(weightAt(end)) ?? { start: before?.end ?? reader.offset, end: before?.end ?? reader.offset };
  });
}

/** Returns each piece's span in the text of a `mapped` rendering. Pieces of only whitespace are omitted. */
export function pieceSpans({ text, pieces }: MappedText): (Range & { piece: Piece })[] {
  const spans: (Range & { piece: Piece })[] = [];
  let offset = 0;
  /** The weight that is not yet matched in the text. Negative after a character that was composed from two pieces. */
  let pendingWeight = 0;
  for (const piece of pieces) {
    for (const character of piece.text) pendingWeight += codePointWeightOf(character.codePointAt(0)!);
    let start = -1;
    while (pendingWeight > 0 && offset < text.length) {
      const codePoint = text.codePointAt(offset)!;
      const weight = codePointWeightOf(codePoint);
      if (weight > 0 && start < 0) start = offset;
      pendingWeight -= weight;
      offset += codePoint > 0xffff ? 2 : 1;
    }
    if (start >= 0) spans.push({ start, end: offset, piece });
  }
  return spans;
}

/** Yields the span of each line. This is a generator because there may be millions of lines. */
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

  /** Reads until the total weight reaches `target`, and returns the source range of the visible characters read. */
  readTo(target: number): Range | undefined {
    const { cursor } = this;
    let start = Infinity;
    let end = -1;
    while (this.weight < target && this.pieceIndex < this.pieces.length) {
      const { text, node } = this.pieces[this.pieceIndex]!;
      const isText = node.kind === 'text' && !(node instanceof DerivedText);
      const whole = rangeOf(node);
      // Most text is identical to its source.
      const isVerbatim = isText && node.end - node.start === text.length;
      if (isText && this.textOffset === 0) cursor.moveTo(node.start, node.literal);
      while (this.weight < target && this.textOffset < text.length) {
        const codePoint = text.codePointAt(this.textOffset)!;
        const length = codePoint > 0xffff ? 2 : 1;
        const from = cursor.offset;
        this.textOffset += length;
        if (isVerbatim) cursor.offset += length;
        else if (isText) cursor.advance(length);
        const weight = codePointWeightOf(codePoint);
        if (weight === 0) continue;
        this.weight += weight;
        // A moved node can be earlier in the source than the node before it in the text.
        start = Math.min(start, isText ? from : whole.start);
        end = Math.max(end, isText ? Math.min(cursor.offset, whole.end) : whole.end);
      }
      if (this.textOffset >= text.length) [this.pieceIndex, this.textOffset] = [this.pieceIndex + 1, 0];
    }
    return end < 0 ? undefined : { start: Math.min(start, end), end };
  }
}
