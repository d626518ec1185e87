// Extract all items like this one, as records or as a list of their texts.
import type { Field } from '../../core/contract/field-schema';
import type { Element } from '../../core/parse/tree';
import { written } from '../edits/fields';
import { type Proposal, proposalOf } from '../edits/proposal';
import { type Context, firstOf, setting, Trial } from '../edits/trial';
import { freeName, listName } from '../infer/naming';
import type { PageIndex } from '../infer/page-index';
import { SAMPLE_SIZE } from '../infer/parts';
import { selectorsFor } from '../infer/selector';
import { type Repeat, repeatsAround } from '../infer/similar';
import type { SelectorDraft } from '../infer/steps';
import { indexOfPage } from '../pages';
import { addList, recordFieldsFor } from './list-proposal';
import type { Selected } from './pick';
import { ideasIn, worthHaving } from './record-fields';

const MAX_LEVELS = 5;
const MAX_SELECTORS = 3;

interface Offer extends Repeat {
  proposal: Proposal;
  /** Its records have more than one value, links and pictures apart. */
  isRich: boolean;
}

/** The nearest list of real records, whole and then just its own group, and the nearest list of any kind. */
export function recordActions(context: Context, { lineage }: Selected): (Proposal | undefined)[] {
  const index = indexOfPage(context.page, context.contract);
  const found: Offer[] = [];
  let levels = 0;
  for (const repeat of repeatsAround(index, lineage)) {
    const rich = found.find(({ isRich }) => isRich);
    // Beyond a list of real records lies only the page's layout.
    if ((rich && !rich.items.some(([head]) => head === repeat.items[0]![0])) || levels++ === MAX_LEVELS) break;
    const offer = offerFor(context, index, repeat, lineage);
    if (offer) found.push(offer);
  }
  const [nearest] = found;
  const rich = found.filter(({ isRich }) => isRich);
  const part = found.find((offer) => offer !== nearest && nearest!.items.some(([head]) => head === offer.items[0]![0]));
  const sizeOf = ({ items }: Offer): number => items.flat().reduce((sum, top) => sum + index.sizeOf(top), 0);
  // Nearly any place lies under some heading, and a few boxes around a longer list only group it.
  const isGrouping = (outer: Offer): boolean =>
    outer.kind === 'sections' ||
    (nearest!.items.length > outer.items.length &&
      (outer.items.length < 4 || (nearest!.items[0]![0]!.name !== 'p' && sizeOf(nearest!) > 0.7 * sizeOf(outer))));
  const order = rich[0] && isGrouping(rich[0]) ? [nearest, part, ...rich] : [...rich, nearest, part];
  const offers = [...new Set(order)].filter((offer) => offer !== undefined);
  const listed = offers.find(({ kind }) => kind === 'each');
  return [...offers.map(({ proposal }) => proposal), listed && textsOffer(context, index, listed.items.flat())];
}

function offerFor(context: Context, index: PageIndex, { kind, items }: Repeat, lineage: Element[]): Offer | undefined {
  if (!items.flat().some((top) => lineage.includes(top))) return undefined;
  const { page } = index;
  const heads = items.map(([head]) => head!);
  const stride = Math.ceil(items.length / SAMPLE_SIZE);
  const ideas = ideasIn(
    page,
    items.filter((_, at) => at % stride === 0),
  );
  const attempt = ({ text: selector }: SelectorDraft): Offer | undefined => {
    const source: Field = { [kind]: selector };
    const fields = worthHaving(recordFieldsFor(context, page, source, ideas));
    if (fields.length === 0) return undefined;
    // An item with none of the values, such as an advertisement, would be a record of nulls.
    const parts = fields.filter(({ field }) => field.select !== ':scope' || fields.length === 1);
    const filled = items.filter((_, at) => parts.some(({ tracesByPage }) => tracesByPage[0]![at]?.items[0]));
    if (kind === 'each' && filled.length < items.length)
      return filled.length > 1 ? offerFor(context, index, { kind, items: filled }, lineage) : undefined;
    const { trial, list } = addList(context, listName(heads), source, fields) ?? {};
    if (!trial || list?.records.length !== items.length) return undefined;
    const what = `${items.length} ${kind === 'each' ? 'items' : 'sections'}`;
    const title = `Extract all ${what} like this as records (${list.name}: ${list.columns.join(', ')})`;
    const isRich = fields.filter(({ field }) => !field.attr || field.attr === 'datetime').length > 1;
    return { proposal: proposalOf(trial, 'records', title), kind, items, isRich };
  };
  return firstOf(selectorsFor(page.document, heads), attempt, MAX_SELECTORS);
}

function textsOffer(context: Context, { page }: PageIndex, items: readonly Element[]): Proposal | undefined {
  const name = freeName(
    listName(items),
    context.contract.config.fields.map((field) => field.name),
  );
  const attempt = ({ text }: SelectorDraft): Proposal | undefined => {
    const trial = Trial.of(context, [setting(['fields', name], written({ select: text, many: true }))]);
    return trial?.isHarmless()
      ? proposalOf(
          trial,
          'field',
          `Extract the whole text of all ${items.length} items like this (${name}: text, many)`,
        )
      : undefined;
  };
  return firstOf(selectorsFor(page.document, items), attempt, MAX_SELECTORS);
}
