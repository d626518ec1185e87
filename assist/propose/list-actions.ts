// The code actions that add a list: "Extract all items like this" (as records or as texts) and "Extract this table".
import { firstResultOf, sampleOf } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import type { YamlValue } from '../../core/contract/yaml-text';
import { columnsNamed, isTable, type Table } from '../../core/fields/table-model';
import type { RecordsTrace } from '../../core/fields/trace';
import type { Element } from '../../core/parse/tree';
import { plural } from '../../core/wording';
import { fieldToYaml } from '../edits/fields';
import { textsOfTraces, waysToAddList } from '../edits/new-field';
import { proposalOf, type ProposedEdit, setAt, Trial, type TrialContext } from '../edits/trial';
import type { SelectorDraft } from '../infer/element-selectors';
import { unusedName, unusedNameAmong, listName } from '../infer/field-names';
import { LIST_WEIGHTS as WEIGHTS } from '../infer/list-weights';
import type { PageIndex } from '../infer/page-index';
import { SAMPLE_SIZE } from '../infer/parts';
import { tableSources } from '../infer/record-sources';
import { selectorsFor } from '../infer/selector';
import { type ItemList, listsAround } from '../infer/similar';
import { tableWithHeaders, isRecordRow, tablesWithSameHeaders } from '../infer/tables';
import { indexOfPage } from '../pages';
import { fieldIdeasIn, fieldIdeasForColumn, type RecordField, recordFieldsFor, usefulFields } from './record-fields';
import type { PageSelection } from './selection';

interface ListOffer extends ItemList {
  proposal: ProposedEdit;
  /** True if the records have more than one value, not counting links and images. */
  hasSeveralValues: boolean;
}

const MAX_LEVELS = 5;
const MAX_SELECTORS = 3;
/**
 * Only fields with these names become a list's `key`. A title or link that is unique on one page may repeat on the
 * next.
 */
const KEY_NAMES = ['id', 'sku', 'version'];
/** A field that is present in this many records, and missing in none, is assumed to be required. */
const MANY_RECORDS = 25;

/**
 * Offers the nearest list whose records have several values, both whole and limited to the selected group. Also offers
 * the nearest list of any kind.
 */
export function recordActions(context: TrialContext, { lineage }: PageSelection): (ProposedEdit | undefined)[] {
  const index = indexOfPage(context.page, context.contract);
  const found: ListOffer[] = [];
  let levels = 0;
  for (const repeat of listsAround(index, lineage)) {
    const multiValue = found.find(({ hasSeveralValues }) => hasSeveralValues);
    // Anything that repeats outside a list of multi-value records is only the page's layout.
    if ((multiValue && !multiValue.items.some(([head]) => head === repeat.items[0]![0])) || levels++ === MAX_LEVELS)
      break;
    const offer = offerFor(context, index, repeat, lineage);
    if (offer) found.push(offer);
  }
  const [nearest] = found;
  const multiValue = found.filter(({ hasSeveralValues }) => hasSeveralValues);
  const part = found.find((offer) => offer !== nearest && nearest!.items.some(([head]) => head === offer.items[0]![0]));
  const sizeOf = ({ items }: ListOffer): number => index.sizeOfAll(items.flat());
  // An outer list ranks lower if it only groups the inner one: sections under headings, or a few boxes around many
  // items.
  const isGrouping = (outer: ListOffer): boolean =>
    outer.kind === 'sections' ||
    (nearest!.items.length > outer.items.length &&
      (outer.items.length < WEIGHTS.minOuterRecords ||
        (nearest!.items[0]![0]!.name !== 'p' && sizeOf(nearest!) > WEIGHTS.groupedShare * sizeOf(outer))));
  const order =
    multiValue[0] && isGrouping(multiValue[0]) ? [nearest, part, ...multiValue] : [...multiValue, nearest, part];
  const offers = [...new Set(order)].filter((offer) => offer !== undefined);
  const listed = offers.find(({ kind }) => kind === 'each');
  return [...offers.map(({ proposal }) => proposal), listed && textsOffer(context, index, listed.items.flat())];
}

function offerFor(
  context: TrialContext,
  index: PageIndex,
  { kind, items }: ItemList,
  lineage: Element[],
): ListOffer | undefined {
  if (!items.flat().some((top) => lineage.includes(top))) return undefined;
  const { page } = index;
  const heads = items.map(([head]) => head!);
  const ideas = fieldIdeasIn(page, sampleOf(items, SAMPLE_SIZE));
  const attempt = ({ text: selector }: SelectorDraft): ListOffer | undefined => {
    const source: Field = { [kind]: selector };
    const fields = usefulFields(recordFieldsFor(context, page, source, ideas));
    if (fields.length === 0) return undefined;
    // An item with none of the values, such as an advertisement, would be a record of nulls.
    const parts = fields.filter(({ field }) => field.select !== ':scope' || fields.length === 1);
    const filled = items.filter((_, at) => parts.some(({ tracesByPage }) => tracesByPage[0]![at]?.items[0]));
    if (kind === 'each' && filled.length < items.length)
      return filled.length > 1 ? offerFor(context, index, { kind, items: filled }, lineage) : undefined;
    const { trial, list } = tryAddList(context, listName(index, heads), source, fields) ?? {};
    if (!trial || list?.records.length !== items.length) return undefined;
    const what = `${items.length} ${kind === 'each' ? 'items' : 'sections'}`;
    const title = `Extract all ${what} like this as records (${list.name}: ${list.columns.join(', ')})`;
    const hasSeveralValues = fields.filter(({ field }) => !field.attr || field.attr === 'datetime').length > 1;
    return { proposal: proposalOf(trial, 'records', title), kind, items, hasSeveralValues };
  };
  return firstResultOf(selectorsFor(page.document, heads), attempt, MAX_SELECTORS);
}

function textsOffer(context: TrialContext, index: PageIndex, items: readonly Element[]): ProposedEdit | undefined {
  const name = unusedNameAmong(listName(index, items), context.contract.config.fields);
  const attempt = ({ text }: SelectorDraft): ProposedEdit | undefined => {
    const trial = Trial.of(context, [setAt(['fields', name], fieldToYaml({ select: text, many: true }))]);
    return trial?.isHarmless()
      ? proposalOf(
          trial,
          'field',
          `Extract the whole text of all ${items.length} items like this (${name}: text, many)`,
        )
      : undefined;
  };
  return firstResultOf(selectorsFor(index.page.document, items), attempt, MAX_SELECTORS);
}

/** Offers to extract the table together with the tables that continue it. If that fails, offers the table alone. */
export function tableAction(context: TrialContext, { lineage }: PageSelection): ProposedEdit | undefined {
  const index = indexOfPage(context.page, context.contract);
  const { page } = index;
  const element = lineage.find(isTable);
  const { table } = (element && tableWithHeaders(index, element)) ?? {};
  if (!table) return undefined;
  const offerFor = (tables: readonly Table[]): ProposedEdit | undefined => {
    const rows = tables.flatMap((each) => each.rows).filter((row) => isRecordRow(row) && index.sizeOf(row.element) > 0);
    const distinctColumns = table.columns.filter((column) => columnsNamed(table, column.header)[0] === column);
    const ideas = distinctColumns.flatMap((column) => fieldIdeasForColumn(page, { ...table, rows }, column));
    const sources = rows[0] ? tableSources([{ index, elements: rows.map((row) => row.element) }], {}) : [];
    return firstResultOf(sources, ({ field: source }) => {
      const fields = recordFieldsFor(context, page, source, ideas);
      const { trial, list } =
        (fields[0] &&
          tryAddList(
            context,
            listName(
              index,
              tables.map((each) => each.element),
            ),
            source,
            fields,
          )) ??
        {};
      if (!trial || !list) return undefined;
      const size = `${plural(list.records.length, 'row')}, ${plural(fields.length, 'field')}`;
      const what = tables.length > 1 ? `all ${tables.length} tables with these columns` : 'this table';
      return proposalOf(trial, 'table', `Extract ${what} (${list.name}: ${size})`);
    });
  };
  const all = tablesWithSameHeaders(index, table);
  return offerFor(all) ?? (all.length > 1 ? offerFor([table]) : undefined);
}

/**
 * Tries adding the list to the contract. Returns the trial and the list's records, or undefined if it causes an error.
 */
function tryAddList(
  context: TrialContext,
  preferredName: string,
  source: Field,
  recordFields: readonly RecordField[],
): { trial: Trial; list: RecordsTrace } | undefined {
  const { fields: existing } = context.contract.config;
  const name = unusedNameAmong(preferredName, existing);
  const names: string[] = [];
  for (const recordField of recordFields) names.push(unusedName(recordField.name, names));
  const lengthOf = ({ field, tracesByPage }: RecordField): number =>
    field.optional || field.attr || field.select === ':scope' ? 0 : textsOfTraces(tracesByPage[0]!).join('').length;
  // The record's main value is its heading, or else its longest text.
  const main =
    recordFields.find(({ isMain, field }) => isMain && field.select !== ':scope') ??
    recordFields.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
  const isAlwaysPresent = (recordField: RecordField): boolean =>
    recordField.field.select === main!.field.select ||
    recordField.isMain === true ||
    recordField.field.column !== undefined ||
    recordField.tracesByPage.flat().length >= MANY_RECORDS;
  const fields = Object.fromEntries(
    recordFields.map((recordField, index) => [
      names[index],
      fieldToYaml(isAlwaysPresent(recordField) ? recordField.field : { ...recordField.field, optional: true }),
    ]),
  );
  const keyIndexes = KEY_NAMES.map((key) => names.indexOf(key));
  const key = names[keyIndexes.find((index) => index >= 0 && canBeKey(recordFields[index]!)) ?? -1];
  const ways = [{ key }, ...(key ? [{}] : [])].flatMap((options) =>
    waysToAddList(context, name, { ...source, ...options, fields } as YamlValue),
  );
  for (const changes of ways) {
    const trial = Trial.of(context, changes);
    const list = trial?.isHarmless() && trial.analysisOf().trace?.find((trace) => trace.name === name);
    if (trial && list && list.kind === 'list' && list.state === 'ok') return { trial, list };
  }
  return undefined;
}

function canBeKey({ field, tracesByPage }: RecordField): boolean {
  if (field.many || field.optional || field.type === 'number' || field.type === 'boolean') return false;
  return (
    tracesByPage[0]!.length > 1 && tracesByPage.every((traces) => new Set(textsOfTraces(traces)).size === traces.length)
  );
}
