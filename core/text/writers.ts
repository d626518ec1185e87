// The writers that `render` uses, one for each whitespace mode.
import { normalizeWhitespace, toNfc } from '../whitespace';

/** Turns the walk's events into text, in one whitespace mode. */
export interface Writer {
  write(text: string, keepsNewlines: boolean): void;
  /** A faster `write` for text that is only whitespace, and whose newlines are not kept. */
  writeSpaces(text: string): void;
  endLine(): void;
  /** Adds to the text written last, even if its line has ended. */
  extend(text: string): void;
  startRow(): void;
  startCell(): void;
  endCell(): void;
  endRow(): void;
  finish(): string;
}

export class StrictWriter implements Writer {
  private readonly parts: string[] = [];

  write(text: string): void {
    if (text) this.parts.push(text);
  }

  writeSpaces(text: string): void {
    this.write(text);
  }

  endLine(): void {
    if (this.parts.at(-1)?.endsWith('\n') === false) this.parts.push('\n');
  }

  extend(text: string): void {
    this.parts.splice(this.parts.at(-1) === '\n' ? -1 : this.parts.length, 0, text);
  }

  // Joining cells would drop the whitespace between them, so here they are ordinary blocks.
  startRow(): void {}
  startCell(): void {}
  endCell(): void {}
  endRow(): void {}

  finish(): string {
    return this.parts.join('');
  }
}

interface OpenRow {
  firstLine: number;
  cellStart: number;
  /** The text of each cell. Becomes null if a cell has several lines, or the row has text outside its cells. */
  cells: string[] | null;
}

export class NormalizedWriter implements Writer {
  private readonly lines: string[] = [];
  private readonly rows: OpenRow[] = [];
  private line = '';
  /** True if a space is pending. Spaces are written late, because most are followed by the end of the line. */
  private hasPendingSpace = false;
  /**
   * True once the line has visible text. Cached, as testing after each link would take quadratic time in a long line.
   */
  private hasVisibleText = false;

  write(text: string, keepsNewlines: boolean): void {
    if (this.hasPendingSpace) this.line += ' ';
    this.hasPendingSpace = false;
    if (keepsNewlines) {
      let start = 0;
      for (let end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
        this.line += text.slice(start, end);
        this.endLine();
      }
      this.line += text.slice(start);
    } else this.line += text;
  }

  writeSpaces(): void {
    this.hasPendingSpace = this.line !== '';
  }

  endLine(): void {
    if (!this.line) return;
    const line = normalizeWhitespace(this.line);
    if (line) this.lines.push(line);
    this.line = '';
    this.hasPendingSpace = this.hasVisibleText = false;
  }

  extend(text: string): void {
    this.hasVisibleText ||= normalizeWhitespace(this.line) !== '';
    if (this.hasVisibleText || this.lines.length === 0) this.write(text, false);
    else this.lines[this.lines.length - 1] += text;
  }

  startRow(): void {
    this.rows.push({ firstLine: this.lines.length, cellStart: this.lines.length, cells: [] });
  }

  startCell(): void {
    const row = this.rows.at(-1);
    if (row && row.cellStart !== this.lines.length) row.cells = null;
  }

  endCell(): void {
    const row = this.rows.at(-1);
    if (!row) return;
    if (this.lines.length - row.cellStart > 1) row.cells = null;
    row.cells?.push(this.lines[row.cellStart] ?? '');
    row.cellStart = this.lines.length;
  }

  endRow(): void {
    const { firstLine, cellStart, cells } = this.rows.pop()!;
    if (!cells || cellStart !== this.lines.length) return;
    while (cells.at(-1) === '') cells.pop();
    this.lines.length = firstLine;
    if (cells.length > 0) this.lines.push(cells.join('\t'));
  }

  finish(): string {
    this.endLine();
    return toNfc(this.lines.join('\n'));
  }
}
