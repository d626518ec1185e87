// Extract this table.
import { cellsUnder, type Column, columnsNamed, isTable, type Table } from '../../core/fields/table-model';
import { descendantsOf, type Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { plural } from '../../core/wording';
import { type Proposal, proposalOf } from '../edits/proposal';
import { type Context, firstOf } from '../edits/trial';
import { listName, nameFromText } from '../infer/naming';
import { tableSources } from '../infer/record-sources';
import { headedTable, isRecordRow, tablesLike } from '../infer/tables';
import { indexOfPage } from '../pages';
import { addList, type FieldIdea, recordFieldsFor } from './list-proposal';
import type { Selected } from './pick';

/** With the tables that go on with its list, and else alone. */
export function tableAction(context: Context, { lineage }: Selected): Proposal | undefined {
  const index = indexOfPage(context.page, context.contract);
  const { page } = index;
  const element = lineage.find(isTable);
  const { table } = (element && headedTable(index, element)) ?? {};
  if (!table) return undefined;
  const offerFor = (tables: readonly Table[]): Proposal | undefined => {
    const rows = tables.flatMap((each) => each.rows).filter((row) => isRecordRow(row) && index.sizeOf(row.element) > 0);
    const firsts = table.columns.filter((column) => columnsNamed(table, column.header)[0] === column);
    const ideas = firsts.flatMap((column) => ideasUnder(page, { ...table, rows }, column));
    const sources = rows[0] ? tableSources([{ index, elements: rows.map((row) => row.element) }], {}) : [];
    return firstOf(sources, ({ field: source }) => {
      const fields = recordFieldsFor(context, page, source, ideas);
      const { trial, list } = (fields[0] && addList(context, listName([table.element]), source, fields)) ?? {};
      if (!trial || !list) return undefined;
      const size = `${plural(list.records.length, 'row')}, ${plural(fields.length, 'field')}`;
      const what = tables.length > 1 ? `all ${tables.length} tables with these columns` : 'this table';
      return proposalOf(trial, 'table', `Extract ${what} (${list.name}: ${size})`);
    });
  };
  const all = tablesLike(index, table);
  return offerFor(all) ?? (all.length > 1 ? offerFor([table]) : undefined);
}

export function columnIdea({ header }: Column): FieldIdea {
  const name =
    nameFromText(header) ||
    (header === '#' ? 'number' : header.match(/\d+/g)?.join('_').replace(/^/, 'value')) ||
    'label';
  return { field: { column: header }, hint: header, nameFor: () => name };
}

/** The column's text and, for the first column, the link that each of its cells is. */
function ideasUnder(page: PageText, table: Table, column: Column): FieldIdea[] {
  const isLink = (cell: Element): boolean => {
    const links = descendantsOf(cell).filter(({ name }) => name === 'a');
    return links.length === 1 && page.lineOf(links[0]!) === page.lineOf(cell);
  };
  const isLinked = column === table.columns[0] && table.rows.every((row) => cellsUnder(row, [column]).every(isLink));
  const link: FieldIdea = {
    field: { column: column.header, select: 'a', attr: 'href' },
    hint: '',
    nameFor: () => 'link',
  };
  return [columnIdea(column), ...(isLinked ? [link] : [])];
}
