/** End-exclusive UTF-16 offsets. */
export interface Range {
  start: number;
  end: number;
}

/** The 1-based line and column of an offset, for messages. LF, CRLF and CR each end a line. */
export function placeOf(source: string, offset: number): { line: number; column: number } {
  const lineBreak = /\r\n?|\n/g;
  let line = 1;
  let lineStart = 0;
  while (lineBreak.test(source) && lineBreak.lastIndex <= offset) {
    line++;
    lineStart = lineBreak.lastIndex;
  }
  return { line, column: offset - lineStart + 1 };
}
