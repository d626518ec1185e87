// Extract all items like this one as records.
import type { Field } from '../contract/field-schema';
import { ancestorsOf, type Element } from '../parse/tree';
import type { PageText } from '../text/page-text';
import { textsOf, valueAttribute } from './draft';
import { addList, type Candidate, type Child, childrenFor } from './list-proposal';
import { hintOf, listName, valueName } from './naming';
import { type Part, partsOf, textPartsOf } from './parts';
import type { Picked } from './pick';
import type { Proposal } from './proposal';
import { type Item, ownNameOf, type Repeat, repeatsAround } from './repeats';
import { selectorsFor, usesPosition } from './selector';
import { type Bench, firstOf } from './trial';

/** Enough items to learn their parts from. All of them are then read. */
export const SAMPLE_SIZE = 40;
const MAX_FIELDS = 8;
const MAX_CANDIDATES = 20;
const MAX_LEVELS = 3;

export function recordActions(bench: Bench, page: PageText, { lineage }: Picked): Proposal[] {
  const found: { proposal: Proposal; isRich: boolean }[] = [];
  let levels = 0;
  for (const repeat of repeatsAround(lineage)) {
    const offer = offerFor(bench, page, repeat);
    if (offer) found.push(offer);
    // Beyond a list of real records lies only the page's layout.
    if (offer?.isRich || ++levels === MAX_LEVELS) break;
  }
  const [nearest] = found;
  const rich = found.find(({ isRich }) => isRich);
  return [...new Set([rich, nearest])].flatMap((offer) => offer?.proposal ?? []);
}

function offerFor(
  bench: Bench,
  page: PageText,
  { kind, items }: Repeat,
): { proposal: Proposal; isRich: boolean } | undefined {
  const heads = items.map(([head]) => head!);
  const candidates = candidatesIn(page, items.slice(0, SAMPLE_SIZE));
  return firstOf(
    selectorsFor(page.document, heads),
    (selector) => {
      const source: Field = { [kind]: selector };
      const children = worthHaving(childrenFor(bench, page, source, candidates));
      const { trial, list } = (children[0] && addList(bench, listName(heads[0]!), source, children)) ?? {};
      if (!trial || list?.records.length !== items.length) return undefined;
      const what = kind === 'each' ? 'items' : 'sections';
      const title = `Extract all ${items.length} ${what} like this as records (${list.name}: ${list.columns.join(', ')})`;
      const isRich = children.filter(({ field }) => !field.attr || field.attr === 'datetime').length > 1;
      return { proposal: { kind: 'records' as const, title, edits: trial.edits }, isRich };
    },
    3,
  );
}

function candidatesIn(page: PageText, items: readonly Item[]): Candidate[] {
  const parts = partsOf(items);
  const texts = textPartsOf(page, parts);
  const isCommon = ({ elements, spread }: Part): boolean => spread >= items.length / (ownNameOf(elements[0]!) ? 5 : 2);
  const isUsable = (part: Part): boolean => texts.has(part) || /^(?:a|img)$/.test(part.elements[0]!.name);
  const usable = parts.filter((part) => isCommon(part) && isUsable(part)).slice(0, MAX_CANDIDATES);
  const scopes = items.flat();
  const tops = new Set(items.map(([head]) => head));
  return usable.flatMap((part) => {
    const [element] = part.elements as [Element];
    const record = [element, ...ancestorsOf(element)].find((outer) => tops.has(outer));
    const isSelf = element === record && items.every(({ length }) => length === 1);
    const [select] = isSelf ? [':scope'] : selectorsFor(page.document, part.elements, { scopes });
    if (!select || (usesPosition(select) && select.split(' ').length > 5)) return [];
    const attr = valueAttribute(element);
    const value: Candidate = {
      field: { select, attr: part.elements.every((each) => valueAttribute(each) === attr) ? attr : undefined },
      hint: hintOf(element),
      nameFor: (field, values) => valueName(element, field, values, record ?? items[0]![0]),
    };
    const link: Candidate = {
      field: { select: isSelf ? undefined : select, attr: 'href' },
      hint: '',
      nameFor: () => 'link',
    };
    return [...(element.name !== 'a' || texts.has(part) ? [value] : []), ...(element.name === 'a' ? [link] : [])];
  });
}

/** Without labels such as "Read more", repeats of another field, and all links and pictures but the main one. */
function worthHaving(children: readonly Child[]): Child[] {
  const seen = new Set<string>();
  const isAddress = ({ field }: Child): boolean => /href|src/.test(field.attr ?? '');
  const varied = children.filter(({ readings, field }) => {
    const traces = readings.flat();
    const isLabel =
      traces.length > 2 && !field.type?.match(/date|number|integer/) && new Set(textsOf(traces)).size === 1;
    return !isLabel || (field.optional && !field.attr && textsOf(traces).length < traces.length / 2);
  });
  const main = ['link', 'image'].map((role) => {
    const addresses = varied.filter(
      (child) => isAddress(child) && !child.field.many && (child.field.attr === 'href') === (role === 'link'),
    );
    const score = ({ field, readings }: Child): number =>
      new Set(textsOf(readings[0]!)).size + Number(field.type === 'url');
    return addresses.toSorted((a, b) => score(b) - score(a))[0];
  });
  const distinct = varied.filter((child) => {
    const values = textsOf(child.readings[0]!).join('\n');
    return !isAddress(child) && !seen.has(values) && seen.add(values);
  });
  const required = distinct.toSorted((a, b) => Number(!!a.field.optional) - Number(!!b.field.optional));
  const kept = new Set(required.slice(0, MAX_FIELDS - 2));
  return [...distinct.filter((child) => kept.has(child)), ...main.filter((child) => !!child)];
}
