// Parses example values that a user pastes: JSON, or rows from a spreadsheet or a CSV file.
import { parse } from 'csv-parse/sync';
import { type FieldPlan, listsAmong } from '../../core/contract/plan';
import { UserError } from '../../core/errors';
import { messageOf, quote } from '../../core/wording';
import { MORE_MARKER } from '../infer/examples';
import { unusedNameAmong, nameFromText } from '../infer/field-names';

type PastedRow = Record<string, unknown>;

const MAX_LENGTH = 2_000_000;
const DELIMITERS = ['\t', ';', ','];
const NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;

/**
 * Returns the possible interpretations of the text, likeliest first, each in the shape of a result's fields. `fields`
 * are the contract's existing fields.
 */
export function parsePastedValues(pasted: string, fields: readonly FieldPlan[]): unknown[] {
  if (pasted.length > MAX_LENGTH) throw new UserError('That is too much to paste. The first few rows are enough.');
  const text = pasted.replace(/^\uFEFF/, '');
  if (!text.trim()) throw new UserError('Paste JSON, or CSV with a header row.');
  if (/^\s*[[{]/.test(text)) {
    const json = jsonOf(text);
    return Array.isArray(json) ? [{ [listNameFor(json, fields)]: json }] : [json];
  }
  const rows = rowsOf(text);
  const typed = withNumbers(rows);
  const tables = JSON.stringify(typed) === JSON.stringify(rows) ? [rows] : [typed, rows];
  // Assume that the rows are only the start of a list. A single row may also be the page's top-level values.
  const lists = tables.map((table) => ({ [listNameFor(table, fields)]: [...table, MORE_MARKER] }));
  return rows.length > 1 ? lists : [...lists, ...tables.flat()];
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`This starts like JSON, but is not: ${messageOf(error)}.`);
  }
}

function rowsOf(text: string): PastedRow[] {
  const all = cellsOf(text);
  // Drop empty columns, which a spreadsheet copies along with the others.
  const isUsed = all[0]?.map((_, at) => all.some((cells) => cells[at])) ?? [];
  const [header = [], ...rows] = all.map((cells) => cells.filter((_, at) => isUsed[at]));
  if (!rows[0]) throw new UserError('Expected a header row with the names of the fields, and values below it.');
  const names = header.map((cell) => (/^\p{Ll}[\p{L}\d_]*$/u.test(cell) ? cell : nameFromText(cell)));
  const unnamed = names.indexOf('');
  if (unnamed >= 0)
    throw new UserError(
      `Expected the first row to name the fields, but column ${unnamed + 1} has ${quote(header[unnamed]!)}.`,
    );
  const duplicateName = names.find((name, at) => names.indexOf(name) < at);
  if (duplicateName) throw new UserError(`Two columns are named ${quote(duplicateName)}. Rename one.`);
  return rows.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at] || null])));
}

function cellsOf(text: string): string[][] {
  const header = /\S.*/.exec(text)![0].replace(/"[^"]*"/g, '');
  // If the header has only one column, a comma in a later row is part of the value.
  const delimiter = DELIMITERS.find((each) => header.includes(each)) ?? '\t';
  try {
    return parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      relax_quotes: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
    });
  } catch (error) {
    throw new UserError(`This is not CSV that starts with its header row: ${messageOf(error)}.`);
  }
}

function withNumbers(rows: readonly PastedRow[]): PastedRow[] {
  const isNumeric = (name: string): boolean =>
    rows.every((row) => row[name] === null || NUMBER.test(row[name] as string));
  const numeric = new Set(Object.keys(rows[0]!).filter(isNumeric));
  const typed = ([name, cell]: [string, unknown]): [string, unknown] => [
    name,
    numeric.has(name) && cell !== null ? Number(cell) : cell,
  ];
  return rows.map((row) => Object.fromEntries(Object.entries(row).map(typed)));
}

/** Returns the name of the contract's list that shares a field name with the rows, or else an unused name. */
function listNameFor([first]: readonly unknown[], fields: readonly FieldPlan[]): string {
  const names = typeof first === 'object' && first ? Object.keys(first) : [];
  const known = listsAmong(fields).find((list) => list.fields.some(({ name }) => names.includes(name)));
  return known?.name ?? unusedNameAmong('items', fields);
}
