// Parses a CSV into a document with one table. Title rows become the caption, and notes below the data the footer.
import { Refusal } from '../../errors';
import { finding } from '../../findings/findings';
import type { CsvProblem } from '../../findings/input';
import { lineAndColumnAt, type Range } from '../../range';
import { MAX_NODES } from '../limits';
import { appendImplied, appendImpliedBody, type ParseOptions } from '../parse';
import { Document, type Element, insert, Text } from '../tree';
import { detectLayout } from './layout';
import { type Cell, trimmedLengthOf, hasGap, QuoteError, rangeOfRow, readRows, type Row } from './rows';

/** Matches a line break, text that ends in a doubled quote (captured with one of the two), or other text. */
const QUOTED_PIECE = /(\r\n?|\n)|([^"\r\n]*")"|[^"\r\n]+/g;

/** Throws a `Refusal` if the rows do not form a table, or exceed a limit. */
export function parseCsv(source: string, options: ParseOptions): Document {
  const { delimiter, titles, header, start } = detectLayout(source, options.delimiter);
  const builder = new TableBuilder(source);
  for (const title of titles) builder.addTitle(title);
  try {
    readRows(source, { start: header?.[0]!.start ?? start, delimiter }, (row) => builder.add(row));
  } catch (error) {
    if (!(error instanceof QuoteError)) throw error;
    const range = { start: error.offset, end: error.offset + 1 };
    throw invalidCsv(source, { cause: error.isUnclosed ? 'unclosed-quote' : 'stray-quote' }, range);
  }
  return builder.finish();
}

function invalidCsv(source: string, problem: CsvProblem, range: Range): Refusal {
  const { line } = lineAndColumnAt(source, range.start);
  return new Refusal(finding('invalid-csv', { ...problem, line }, { rule: 'input.format', range }));
}

class TableBuilder {
  private readonly document: Document;
  private readonly table: Element;
  private header: Row | undefined;
  private firstRow: Row | undefined;
  private lastRow: Row | undefined;
  private rowBeforeLast: Row | undefined;
  /** Single-cell lines that follow an empty line. They count as notes if no data row follows them. */
  private readonly notes: Row[] = [];
  private nodeCount = 0;

  constructor(private readonly source: string) {
    this.document = new Document(source);
    this.table = appendImplied(this.document, appendImpliedBody(this.document), 'table', 0);
  }

  addTitle(row: Row): void {
    const line = this.append(this.sectionFor('caption', row), 'div', row[0]!.start);
    const { start } = row[0]!;
    const { end } = row[trimmedLengthOf(row) - 1]!;
    this.writeCell(
      line,
      trimmedLengthOf(row) === 1 ? row[0]! : { start, end, value: this.source.slice(start, end), isQuoted: false },
    );
  }

  add(row: Row): void {
    if (trimmedLengthOf(row) === 0) return;
    if (!this.header) this.addRow('thead', (this.header = row));
    else if (this.isNote(row)) return void this.notes.push(row);
    else {
      this.checkLength(this.notes[0] ?? row, this.header);
      this.addRow('tbody', row);
    }
    [this.rowBeforeLast, this.lastRow] = [this.lastRow, row];
  }

  finish(): Document {
    if (!this.header) throw invalidCsv(this.source, { cause: 'empty' }, { start: 0, end: 0 });
    for (const note of this.notes) this.addRow('tfoot', note);
    return this.document;
  }

  private isNote(row: Row): boolean {
    if (row.length > 1 || this.header!.length === 1) return false;
    // If every row follows an empty line, an empty line does not indicate a note.
    const isDoubleSpaced = this.rowBeforeLast && hasGap(this.source, this.rowBeforeLast, this.lastRow!);
    return this.notes.length > 0 || (hasGap(this.source, this.lastRow!, row) && !isDoubleSpaced);
  }

  /**
   * Throws if the row has the wrong number of cells. The header may end in a delimiter, and so may the data rows, if
   * all of them do.
   */
  private checkLength(row: Row, header: Row): void {
    const first = (this.firstRow ??= row);
    const fits =
      row.length === first.length && row.length >= trimmedLengthOf(header) && trimmedLengthOf(row) <= header.length;
    if (fits) return;
    const ragged = row.length === header.length ? first : row;
    const range = rangeOfRow(ragged);
    const isCutOff = range.end === this.source.length && ragged.length < header.length;
    throw invalidCsv(this.source, { cause: 'ragged', expected: header.length, found: ragged.length, isCutOff }, range);
  }

  private addRow(section: 'thead' | 'tbody' | 'tfoot', row: Row): void {
    const element = this.append(this.sectionFor(section, row), 'tr', row[0]!.start);
    for (const cell of row) {
      const cellElement = this.append(element, section === 'thead' ? 'th' : 'td', cell.start);
      // A cell's quotes serve as the element's start and end tags.
      cellElement.startTagEnd = cell.start + Number(cell.isQuoted);
      cellElement.endTagStart = cell.end - Number(cell.isQuoted);
      cellElement.end = cell.end;
      this.writeCell(cellElement, cell);
    }
  }

  private sectionFor(name: string, row: Row): Element {
    const { last } = this.table;
    return last?.kind === 'element' && last.name === name ? last : this.append(this.table, name, row[0]!.start);
  }

  /**
   * Adds a cell's text. The text is split at line breaks and doubled quotes, so each node equals its source exactly.
   */
  private writeCell(parent: Element, { value, start, end, isQuoted }: Cell): void {
    if (!isQuoted) {
      if (value) insert(parent, new Text(value, start, end, true));
      return;
    }
    for (const match of this.source.slice(start + 1, end - 1).matchAll(QUOTED_PIECE)) {
      const [whole, lineBreak, text = whole] = match;
      const from = start + 1 + match.index;
      if (lineBreak) this.append(parent, 'br', from);
      else insert(parent, new Text(text, from, from + text.length, true));
      if (text !== whole) this.countNode(from);
    }
  }

  private append(parent: Element, name: string, start: number): Element {
    this.countNode(start);
    return appendImplied(this.document, parent, name, start);
  }

  private countNode(offset: number): void {
    if (++this.nodeCount <= MAX_NODES) return;
    throw invalidCsv(this.source, { cause: 'too-many-cells', limit: MAX_NODES }, { start: offset, end: offset + 1 });
  }
}
