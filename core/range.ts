// Ranges and positions in a text.

/** A range of UTF-16 offsets. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** Returns the 1-based line and column of an offset, for messages. LF, CRLF and CR each end a line. */
export function lineAndColumnAt(source: string, offset: number): { line: number; column: number } {
  const lineBreak = /\r\n?|\n/g;
  let line = 1;
  let lineStart = 0;
  while (lineBreak.test(source) && lineBreak.lastIndex <= offset) {
    line++;
    lineStart = lineBreak.lastIndex;
  }
  return { line, column: offset - lineStart + 1 };
}

/** Counts the leading items that pass a test, by binary search. All items that pass must come before all that fail. */
export function countWhile<T>(items: ArrayLike<T>, isBefore: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function containsRange(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
