// Detects a CSV's delimiter and header row from its first rows.
import { Refusal } from '../../errors';
import { finding } from '../../findings/findings';
import { trimmedLengthOf, hasGap, QuoteError, rangeOfRow, readRows, type Row } from './rows';

export interface Layout {
  delimiter: string;
  /** The lines above the header. */
  titles: Row[];
  /** Undefined if there is no row with a value. */
  header: Row | undefined;
  /** The offset at which to start reading rows if there is no header. */
  start: number;
  /** How many of the first rows have as many cells as the header. */
  fittingRows: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 60;
const SAMPLE_LENGTH = 1_000_000;
/** Excel declares the delimiter in a first line such as `sep=;`. */
const SEP_LINE = /^\s*"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)/i;
const NUMBER = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** Throws a `Refusal` if two delimiters fit equally well. */
export function detectLayout(source: string, configuredDelimiter: string | undefined): Layout {
  const sepLine = SEP_LINE.exec(source);
  const declaredDelimiter = configuredDelimiter ?? sepLine?.[1];
  const sample = source.slice(0, SAMPLE_LENGTH);
  const layouts = (declaredDelimiter ? [declaredDelimiter] : DELIMITERS).map((each) =>
    layoutForDelimiter(sample, sepLine?.[0].length ?? 0, each),
  );
  const [best, second] = layouts.filter(({ header = [] }) => header.length > 1).toSorted(byFit);
  if (best && second && byFit(best, second) === 0) {
    const delimiters = [best.delimiter, second.delimiter];
    const place = { rule: 'input.delimiter', range: rangeOfRow(best.header!) };
    throw new Refusal(finding('ambiguous-delimiter', { delimiters }, place));
  }
  return best ?? layouts[0]!;
}

/** Sorts the best layout first. A tab wins a tie, because commas and semicolons also occur in text and numbers. */
function byFit(a: Layout, b: Layout): number {
  const isTab = ({ delimiter }: Layout): number => Number(delimiter === '\t');
  return b.fittingRows - a.fittingRows || isTab(b) - isTab(a) || b.header!.length - a.header!.length;
}

function layoutForDelimiter(source: string, start: number, delimiter: string): Layout {
  const rows: Row[] = [];
  try {
    readRows(source, { start, delimiter, maxRows: SAMPLE_ROWS }, (row) => trimmedLengthOf(row) > 0 && rows.push(row));
  } catch (error) {
    // A wrong delimiter puts quotes in the middle of cells. If the delimiter is right, the full parse reports the
    // error.
    if (!(error instanceof QuoteError)) throw error;
  }
  const index = headerIndexOf(source, rows);
  const header = rows[index];
  const fittingRows = rows.slice(index).filter(({ length }) => length === header?.length).length;
  return { delimiter, titles: rows.slice(0, index), header, start, fittingRows };
}

/**
 * Returns the header row's index. Rows above the header are narrower than the table: a title, or notes such as
 * "Exported,2026-03-04".
 */
function headerIndexOf(source: string, rows: Row[]): number {
  const first = rows.findIndex((row) => trimmedLengthOf(row) > 1);
  if (first < 0) return 0;
  const width = commonestLengthOf(rows.slice(first));
  if (width === 1 && rows.length > first + 1) return 0;
  const extent = Math.max(...rows.filter(({ length }) => length === width).map(trimmedLengthOf));
  const firstFullRow = rows.findIndex((row) => row.length === width && trimmedLengthOf(row) === extent);
  if (firstFullRow > first && hasOnlyNotesAbove(source, rows, firstFullRow)) return firstFullRow;
  // In a one-column list, a value that contains a comma must not be mistaken for a header below a title.
  const isHeader =
    rows[first]!.some(isLabel) && (rows[first + 1] || (first > 0 && hasGap(source, rows[first - 1]!, rows[first]!)));
  return isHeader ? first : 0;
}

/** True if the rows above `index` are notes, rather than a header that is too short for its table. */
function hasOnlyNotesAbove(source: string, rows: Row[], index: number): boolean {
  const [row, above] = [rows[index]!, rows.slice(0, index)];
  // A header may start with "#" too.
  const areComments = above.every(([cell]) => cell!.value.startsWith('#'));
  if (areComments && trimmedLengthOf(above.at(-1)!) !== trimmedLengthOf(row)) return true;
  const cells = row.slice(0, trimmedLengthOf(row));
  if (!cells.every(isLabel) || above.some((note) => trimmedLengthOf(note) >= cells.length)) return false;
  const hasGapAbove = hasGap(source, above.at(-1)!, row);
  const next = rows[index + 1];
  // A sentence has a space after its comma.
  const isProse = (note: Row): boolean =>
    note.slice(1, trimmedLengthOf(note)).every(({ start }) => source[start - 1] === ' ');
  if (hasGapAbove && !(next && hasGap(source, row, next))) return true;
  if (above.every(isProse) && !isProse(row)) return true;
  // A header that lacks its last name may be followed by a row of words, so each row above must look like a note.
  const isNote = (note: Row): boolean => trimmedLengthOf(note) === 1 || note.some(({ value }) => /\d|:$/.test(value));
  return above.every(isNote) && next?.some(({ value }) => NUMBER.test(value)) === true;
}

function isLabel({ value }: Row[number]): boolean {
  return value !== '' && !NUMBER.test(value);
}

/** Returns the most frequent row length. The earliest length wins a tie. */
function commonestLengthOf(rows: Row[]): number {
  const countOf = (row: Row): number => rows.filter(({ length }) => length === row.length).length;
  return rows.reduce((usual, row) => (countOf(row) > countOf(usual) ? row : usual)).length;
}
