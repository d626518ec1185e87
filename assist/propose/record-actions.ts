// Extract all items like this one as records.
import type { Field } from '../../core/contract/field-schema';
import type { Element } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { addList, childrenFor } from './list-proposal';
import { listName } from '../infer/naming';
import { SAMPLE_SIZE } from '../infer/parts';
import type { Picked } from './pick';
import type { Proposal } from '../edits/proposal';
import { candidatesIn, worthHaving } from './record-fields';
import { type Repeat, repeatsAround } from '../infer/repeats';
import { selectorsFor } from '../infer/selector';
import { type Bench, firstOf } from '../edits/trial';

const MAX_LEVELS = 4;
const MAX_SELECTORS = 3;

interface Offer {
  proposal: Proposal;
  kind: Repeat['kind'];
  /** Its records have more than one value, links and pictures apart. */
  isRich: boolean;
}

/** The nearest list of real records, then the nearest list of any kind. */
export function recordActions(bench: Bench, page: PageText, { lineage }: Picked): Proposal[] {
  const found: Offer[] = [];
  let levels = 0;
  for (const repeat of repeatsAround(lineage)) {
    const offer = offerFor(bench, page, repeat, lineage);
    if (offer) found.push(offer);
    // Beyond a list of real records lies only the page's layout.
    if (offer?.isRich || ++levels === MAX_LEVELS) break;
  }
  const rich = found.find(({ isRich }) => isRich);
  // Nearly any place lies under some heading, so sections say less about what was meant.
  const order = rich?.kind === 'sections' ? [found[0], rich] : [rich, found[0]];
  return [...new Set(order)].flatMap((offer) => offer?.proposal ?? []);
}

function offerFor(bench: Bench, page: PageText, { kind, items }: Repeat, lineage: Element[]): Offer | undefined {
  if (!items.flat().some((top) => lineage.includes(top))) return undefined;
  const heads = items.map(([head]) => head!);
  const candidates = candidatesIn(page, items.slice(0, SAMPLE_SIZE));
  const attempt = (selector: string): Offer | undefined => {
    const source: Field = { [kind]: selector };
    const children = worthHaving(childrenFor(bench, page, source, candidates));
    if (children.length === 0) return undefined;
    // An item with none of the values, such as an advertisement, would make every field optional.
    const filled = items.filter((_, index) => children.some(({ readings }) => readings[0]![index]?.items[0]));
    const isPadded = kind === 'each' && filled.length > 1 && filled.length < items.length;
    const narrower = isPadded ? offerFor(bench, page, { kind, items: filled }, lineage) : undefined;
    if (narrower) return narrower;
    const { trial, list } = addList(bench, listName(heads), source, children) ?? {};
    if (!trial || list?.records.length !== items.length) return undefined;
    const what = `${items.length} ${kind === 'each' ? 'items' : 'sections'}`;
    const title = `Extract all ${what} like this as records (${list.name}: ${list.columns.join(', ')})`;
    const isRich = children.filter(({ field }) => !field.attr || field.attr === 'datetime').length > 1;
    return { proposal: { kind: 'records', title, edits: trial.edits }, kind, isRich };
  };
  return firstOf(selectorsFor(page.document, heads), attempt, MAX_SELECTORS);
}
