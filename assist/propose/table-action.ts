// Extract this table.
import type { Field } from '../../core/contract/field-schema';
import {
  cellsUnder,
  type Column,
  columnsNamed,
  isTable,
  type Table,
  tableModelOf,
} from '../../core/fields/table-model';
import { descendantsOf, type Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { plural } from '../../core/wording';
import { addList, type Candidate, childrenFor } from './list-proposal';
import { listName, nameFromText } from '../infer/naming';
import type { Picked } from './pick';
import type { Proposal } from '../edits/proposal';
import { selectorsFor } from '../infer/selector';
import { type Bench, firstOf } from '../edits/trial';

/** A longer header is the first row of a table that has none, or is there for layout. */
const MAX_HEADER = 80;
const MAX_COLUMNS = 60;

export function tableAction(bench: Bench, page: PageText, { lineage }: Picked): Proposal | undefined {
  const element = lineage.find(isTable);
  const table = element && tableModelOf(page, element);
  if (!table || !hasHeaders(table)) return undefined;
  const rows = table.rows.filter(({ slots }) => slots.length > 1 || table.columns.length === 1);
  const except = rows.length < table.rows.length ? ':scope > :only-child' : undefined;
  const firsts = table.columns.filter((column) => columnsNamed(table, column.header)[0] === column);
  const candidates = firsts.flatMap((column) => candidatesUnder(page, { ...table, rows }, column));
  return firstOf(selectorsFor(page.document, [element]), (selector) => {
    const source: Field = { table: selector, except };
    const children = childrenFor(bench, page, source, candidates);
    const { trial, list } = (children[0] && addList(bench, listName([element]), source, children)) ?? {};
    if (!trial || !list) return undefined;
    const size = `${plural(list.records.length, 'row')}, ${plural(children.length, 'field')}`;
    return { kind: 'table', title: `Extract this table (${list.name}: ${size})`, edits: trial.edits };
  });
}

export function columnCandidate({ header }: Column): Candidate {
  const name =
    nameFromText(header) ||
    (header === '#' ? 'number' : header.match(/\d+/g)?.join('_').replace(/^/, 'value')) ||
    'label';
  return { field: { column: header }, hint: header, nameFor: () => name };
}

function hasHeaders({ columns, rows, element }: Table): boolean {
  const isMarked =
    columns.every(({ cell, header }) => cell?.name === 'th' || !header) || rows[0]?.slots[0]!.cell.name !== 'th';
  const isPlain = columns.every(({ header }) => header.length <= MAX_HEADER) && columns.some(({ header }) => header);
  return (
    isMarked &&
    isPlain &&
    rows.length > 0 &&
    columns.length <= MAX_COLUMNS &&
    element.attribute('role') !== 'presentation'
  );
}

/** The column's text and, for the first column, the link that each of its cells is. */
function candidatesUnder(page: PageText, table: Table, column: Column): Candidate[] {
  const isLink = (cell: Element): boolean => {
    const links = descendantsOf(cell).filter(({ name }) => name === 'a');
    return links.length === 1 && page.lineOf(links[0]!) === page.lineOf(cell);
  };
  const isLinked = column === table.columns[0] && table.rows.every((row) => cellsUnder(row, [column]).every(isLink));
  const link: Candidate = {
    field: { column: column.header, select: 'a', attr: 'href' },
    hint: '',
    nameFor: () => 'link',
  };
  return [columnCandidate(column), ...(isLinked ? [link] : [])];
}
