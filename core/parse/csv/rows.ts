// Reads a CSV's rows with each cell's source range. csv-parse returns only values, so we locate them in the source.
import { csvParse } from '../../libraries';
import type { Range } from '../../range';

/** A cell's range includes its quotes. */
export interface Cell extends Range {
  value: string;
  isQuoted: boolean;
}

export type Row = Cell[];

/** Thrown for a misplaced or unclosed quote. */
export class QuoteError extends Error {
  constructor(
    readonly offset: number,
    readonly isUnclosed: boolean,
  ) {
    super('A quote is misplaced.');
  }
}

/** Calls `onRow` for each line from `start` on that is not empty, up to `maxRows`. Throws a `QuoteError`. */
export function readRows(
  source: string,
  { start, delimiter, maxRows }: { start: number; delimiter: string; maxRows?: number },
  onRow: (row: Row) => void,
): void {
  let offset = start;
  const skipSpace = (acrossLines: boolean): void => {
    const space = acrossLines ? /\s/ : /[^\S\r\n]/;
    while (source[offset] !== delimiter && space.test(source[offset] ?? '')) offset++;
  };
  const locateCell = (value: string, index: number): Cell => {
    if (index > 0) offset += delimiter.length;
    skipSpace(index === 0);
    const isQuoted = source[offset] === '"';
    const written = isQuoted ? `"${value.replaceAll('"', '""')}"` : value;
    if (!source.startsWith(written, offset)) throw new QuoteError(offset, false);
    const cell = { value, isQuoted, start: offset, end: (offset += written.length) };
    skipSpace(false);
    return cell;
  };
  const { parse, CsvError } = csvParse();
  try {
    parse(source.slice(start), {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      skip_empty_lines: true,
      // In an unquoted cell, a quote is ordinary text, as in: 5" nail.
      relax_quotes: true,
      relax_column_count: true,
      to: maxRows,
      on_record: (values: string[]) => {
        onRow(values.map(locateCell));
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    skipSpace(true);
    throw new QuoteError(offset, error.code === 'CSV_QUOTE_NOT_CLOSED');
  }
}

/** Returns the number of cells, not counting empty cells at the end. */
export function trimmedLengthOf(row: Row): number {
  return row.findLastIndex(({ value }) => value !== '') + 1;
}

export function rangeOfRow(row: Row): Range {
  return { start: row[0]!.start, end: row.at(-1)!.end };
}

/** Whether an empty line, or a row without values, lies between two rows. */
export function hasGap(source: string, above: Row, below: Row): boolean {
  return /[\r\n][^]*[\r\n]/.test(source.slice(above.at(-1)!.end, below[0]!.start).replace(/\r\r?\n/g, '\n'));
}
