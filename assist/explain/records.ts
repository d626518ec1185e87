// Where a list's records are on the new page: among its alike elements, those whose parts are most like the old values.
import type { Field } from '../../core/contract/field-schema';
import type { FieldNode } from '../../core/contract/field-tree';
import { elementScope, type Scope } from '../../core/fields/scope';
import { resultOf } from '../../core/fields/trace';
import { type Element, rangeOf } from '../../core/parse/tree';
import type { Fields } from '../../core/result';
import { learnField } from '../infer/engine';
import { type Example, MORE, type RecordExample } from '../infer/examples';
import { likenessTo, scoreOf, textsOfPage, type Values } from '../infer/likeness';
import type { PageIndex } from '../infer/page-index';
import { firstValueOf, keysOf, sourcesFor } from '../infer/record-sources';
import { groupsIn, isHead, type Item, listsWithin, partition, type Repeat, sectionsOf } from '../infer/similar';
import { isWritten } from '../infer/spots';
import { differenceBetween, evidenceFor } from './difference';
import { lapse, reintroduction } from './doubts';
import type { RuleRepair } from './explanation';
import { type Comparison, type OldValues, oldValuesOf, partsIn, readingsInMarkup, readOn, type Side } from './values';

export interface RecordSet {
  /** The keys that find these records, the best first. */
  sources: Field[];
  /** Lists with this source that give old values. */
  hints: Field[];
  score: number;
  /** None if they are those that the contract finds as it is. */
  repair?: RuleRepair;
}

interface Found {
  kind: Repeat['kind'];
  items: readonly Item[];
  sources?: Field[];
  hint?: Field;
}

const SOURCE_KEYS = [
  'each',
  'sections',
  'table',
  'json',
  'ld',
  'select',
  'attr',
  'after',
  'within',
  'column',
  'label',
  'preceding',
  'except',
  'until',
  'lead',
  'headerRows',
] as const;
const MAX_LISTS = 40;
const MAX_SETS = 3;
const SAMPLE_SIZE = 10;
const MAX_KNOWN = 20;
/** What it counts for that the contract's own source finds records. */
const STILL_HOLDS = 1.5;
/** Records of JSON are only ever found by their values or by the contract. */
const IN_DATA = 12;
const PIECE_COST = 1;

/** The keys of a list that say where its records are. */
export function sourceOf(field: Field): Field {
  return Object.fromEntries(SOURCE_KEYS.flatMap((key) => (field[key] === undefined ? [] : [[key, field[key]]])));
}

/** The likeliest first. `old` has the old records as its scopes. */
export function recordSetsFor(node: FieldNode, old: Side, comparison: Comparison): RecordSet[] {
  const { now } = comparison;
  const { index } = now;
  const source = sourceOf(node.field);
  const children = node.children.flatMap(
    ({ name, field, kind }) =>
      (kind === 'value' && oldValuesOf({ ...old, place: { ...old.place, name } }, field, [])) || [],
  );
  const oldValues = valuesOf(old.index, itemsOf(old.scopes), now);
  const compare = oldValues.texts[0] ? likenessTo(oldValues, node.name) : undefined;
  const ownScoreOf = ({ items }: Found): number =>
    compare && items[0]?.[0] ? scoreOf({ ...compare(valuesOf(index, items, now)), same: 0, stale: 0 }) / 4 : 0;
  const foundBy = (field: Field, hint?: Field): Found[] => {
    const scopes =
      field.column === undefined || now.scopes[0]!.row
        ? index.recordsOf(field, now.place, now.scopes)?.records.flat()
        : [];
    return scopes?.[0]
      ? [{ kind: field.sections ? 'sections' : 'each', items: itemsOf(scopes), sources: [field], hint }]
      : [];
  };
  const [present] = foundBy(source);
  const wasLeftOut = leftOutTest(old, index);
  const hinted = hintsFor(node, comparison).flatMap((hint) => foundBy(sourceOf(hint), hint));
  const alike = now.scopes[0]!.json
    ? []
    : alikeIn(now)
        .map((found) => ({ found, score: ownScoreOf(found) }))
        .toSorted((a, b) => b.score - a.score)
        .slice(0, MAX_LISTS);
  const isSound =
    present && !present.items.some(wasLeftOut) && hinted.every(({ items }) => items.length <= present.items.length);
  const scored = [...(present ? [present] : []), ...hinted, ...alike.map(({ found }) => found)]
    .map((found) => {
      comparison.onStep();
      const { items, value, isThinned } = withValues(found, children, index, wasLeftOut);
      const isPresent = found === present;
      const score =
        ownScoreOf({ ...found, items }) +
        (isPresent && isSound ? STILL_HOLDS : 0) +
        (found.items[0]?.[0] ? value : IN_DATA);
      return { ...found, items, isThinned, score, isPresent };
    })
    .filter(({ items }) => items.length > 0);
  // A list in several groups is whole with all of them, although one group may look best.
  const isPiece = ({ items, score, isPresent }: (typeof scored)[number]): boolean =>
    !isPresent &&
    scored.some(
      (whole) =>
        whole.items.length > items.length &&
        whole.score > score - PIECE_COST &&
        whole.items.some(([head]) => head === items[0]![0]),
    );
  const ranked = scored
    .map((found) => ({ ...found, score: found.score - (isPiece(found) ? PIECE_COST : 0) }))
    .toSorted((a, b) => b.score - a.score);
  const sets: RecordSet[] = [];
  for (const found of ranked.slice(0, 4 * MAX_SETS)) {
    const { isPresent, score } = found;
    if (sets.length === MAX_SETS || score < (sets[0]?.score ?? -Infinity) - 3) break;
    const sources = found.sources ?? newSources(found, source, now, old.index);
    if (!sources[0] || sets.some((set) => JSON.stringify(set.sources[0]) === JSON.stringify(sources[0]))) continue;
    const repair = isPresent
      ? undefined
      : repairOf(node, old, { ...found, isStillFound: present !== undefined }, index, compare);
    sets.push({ sources, hints: found.hint ? [found.hint] : [], score, repair });
    if (isPresent && sets.length === 1 && readOn(now, node.field)) break;
  }
  return sets;
}

function itemsOf(scopes: readonly Scope[]): Item[] {
  return scopes.map(({ roots = [] }) => [...roots]);
}

function valuesOf(index: PageIndex, items: readonly Item[], { scopes }: Side): Values {
  const filled = items.filter(([head]) => head);
  const texts = filled.map((item, at) =>
    at < 30
      ? item
          .slice(0, 5)
          .map((top) => (index.sizeOf(top) < 3000 ? index.textOf(top) : index.lettersIn(top)))
          .join('\n')
      : '',
  );
  return {
    index,
    texts: texts.map((text, at) => text || texts[at % 30]!),
    elements: filled.map(([head]) => head!),
    isInRecords: scopes[0]!.roots !== undefined,
  };
}

/** Whether an item was on the old page and was no record there, as an advertisement or a header. */
function leftOutTest(old: Side, index: PageIndex): (item: Item) => boolean {
  const records = new Set(
    itemsOf(old.scopes)
      .flat()
      .map((top) => old.index.lettersIn(top)),
  );
  const inRecords = new Set(
    itemsOf(old.scopes)
      .flat()
      .flatMap((top) => old.index.runsIn(top))
      .map((run) => old.index.lettersIn(run)),
  );
  return ([head, second]) => {
    const letters = head && !second ? index.lettersIn(head) : '';
    return (
      letters !== '' &&
      textsOfPage(old.index).has(letters) &&
      !records.has(letters) &&
      !index.runsIn(head!).every((run) => inRecords.has(index.lettersIn(run)))
    );
  };
}

/** Lists that give those of the old records that the new page still has. */
function hintsFor({ field }: FieldNode, { old, now, known }: Comparison): Field[] {
  if (now.scopes[0]!.roots) return [];
  const [scope] = now.scopes as [Scope];
  const lists = [readOn(old, field)?.map(resultOf)[0] ?? [], ...known].filter(
    (list) => Array.isArray(list) && list.length > 0,
  ) as Fields[][];
  return lists.flatMap((list) => {
    const records = list as RecordExample[];
    const [key] = keysOf(records);
    if (key === undefined) return [];
    const isThere = (record: RecordExample): boolean =>
      scope.json !== undefined || isWritten({ index: now.index, scope, example: firstValueOf(record[key])! });
    const some = records
      .slice(0, 10 * MAX_KNOWN)
      .filter(isThere)
      .slice(0, MAX_KNOWN);
    const learn = (examples: Example[]): Field[] =>
      learnField([{ index: now.index, scope, example: [...examples, MORE] }], now.place).map((draft) => draft.field);
    const whole = learn(some[0] ? some : records.slice(0, MAX_KNOWN));
    return whole[0] || some.length < 2 ? whole : learn(some.map((record) => ({ [key]: record[key] })));
  });
}

function alikeIn({ index, scopes }: Side): Found[] {
  const order = index.extraction.order();
  const roots = scopes.flatMap((scope) => scope.roots ?? []);
  const isInScope = ([first]: Element[]): boolean =>
    !roots[0] || roots.some((root) => root !== first && order.holds(root, first));
  return groupsIn(index)
    .filter((group) => group.length > 1 && isInScope(group))
    .flatMap((group) => (roots[0] ? [group] : listsWithin(group)))
    .map((list) => list.filter((element) => index.sizeOf(element) > 0))
    .filter(({ length }) => length > 1)
    .map((list): Found =>
      isHead(list[0]!)
        ? { kind: 'sections', items: sectionsOf(list.map((head) => index.wrappersOf(head).at(-1)!)) }
        : { kind: 'each', items: list.map((element) => [element]) },
    );
}

/** How like the old values the best parts are, and the items that have the required ones. */
function withValues(
  { items: all, sources }: Found,
  children: readonly OldValues[],
  index: PageIndex,
  wasLeftOut: (item: Item) => boolean,
): { items: readonly Item[]; value: number; isThinned: boolean } {
  if (!all[0]?.[0] || !children[0]) return { items: all, value: 0, isThinned: false };
  const items = sources ? all : all.filter((item) => !wasLeftOut(item));
  const bestIn = (some: readonly Item[]): ReturnType<typeof readingsInMarkup> => {
    const scopes = some.map((item) => ({ ...elementScope(item[0]!), roots: item }));
    const parts = partsIn(scopes);
    return children.flatMap((child) => (parts ? (readingsInMarkup(child, { index, scopes }, parts)[0] ?? []) : []));
  };
  const stride = Math.ceil(items.length / SAMPLE_SIZE);
  const isSmall = items.slice(0, 200).every((item) => rangeOf(item.at(-1)!).end - item[0]!.start < 50_000);
  const best = isSmall ? bestIn(items.filter((_, at) => at % stride === 0)) : [];
  const value = best.reduce((sum, { score }) => sum + score, 0) / children.length;
  if (sources || best.length < children.length || value < 3) return { items, value, isThinned: false };
  const required = bestIn(items).filter(
    (_, at) => !children[at]!.field.optional && children[at]!.field.default === undefined,
  );
  const has = items.map((_, at) => required.map(({ examples }) => [examples[at] ?? []].flat().length > 0));
  const kept = items.filter((_, at) => has[at]!.every(Boolean));
  return {
    items: kept,
    value: value + Math.log(kept.length + 1) / 8,
    isThinned: has.some((own) => own.includes(true) && own.includes(false)),
  };
}

/** Those of the old kind first, as the old fields may hold in them. */
function newSources({ kind, items }: Found, old: Field, { index, scopes, place }: Side, before: PageIndex): Field[] {
  const heads = items.map(([head]) => head!);
  const search = { name: place.name, scopes: scopes[0]!.roots && scopes.flatMap(({ roots }) => roots!) };
  // One that finds nothing on the old page can stand beside any rule for that.
  const exclusive = search.scopes
    ? []
    : sourcesFor(
        [
          { index, elements: heads },
          { index: before, elements: [] },
        ],
        kind,
        search,
      ).flat();
  const sets = sourcesFor([{ index, elements: heads }], kind, search).map((drafts) => [
    ...drafts,
    ...exclusive.filter(({ field }) => Boolean(field.table) === Boolean(drafts[0]!.field.table)),
  ]);
  const costOf = ([first]: (typeof sets)[number]): number =>
    first!.cost - (first!.field.table ? (old.table ? 10 : 2) : old.table ? 0 : 3);
  const [drafts = []] = sets.toSorted((a, b) => costOf(a) - costOf(b));
  const finds = (field: Field): boolean =>
    index.recordsOf(field, place, scopes)?.records.flat().length === items.length;
  return partition(drafts.map(({ field }) => sourceOf(field)).filter(finds), (field) => JSON.stringify(field)).map(
    ([first]) => first!,
  );
}

function repairOf(
  node: FieldNode,
  old: Side,
  { items, isThinned, isStillFound }: Found & { isThinned: boolean; isStillFound: boolean },
  index: PageIndex,
  compare: ReturnType<typeof likenessTo> | undefined,
): RuleRepair {
  const [before, after] = [old.scopes[0]!.own[0], items[0]![0]];
  const { each, sections, table } = node.field;
  const values = valuesOf(index, items, old);
  const shown = (side: PageIndex, some: readonly Item[]): string[] =>
    some.slice(0, 5).flatMap(([head]) => (head ? side.page.lineOf(head).slice(0, 200) : []));
  const doubts = [
    isThinned && 'Some items beside the records lack a value, and would be left out.',
    isStillFound && 'The rule as it is still finds other records.',
    before && after && (lapse(before, after) ?? reintroduction(old.index, before, index, after)),
  ];
  return {
    ...(before && after
      ? differenceBetween(before, after, each ?? sections ?? table ?? '')
      : { kind: 'moved', message: 'The records are in another place.' }),
    rule: node.rule,
    before: shown(old.index, itemsOf(old.scopes)),
    after: shown(index, items),
    counts: [old.scopes.length, items.length],
    ranges: items.slice(0, 200).flatMap(([head]) => (head ? rangeOf(head) : [])),
    evidence:
      compare && after
        ? evidenceFor({
            likeness: compare({ ...values, isInRecords: false }),
            witnesses: [],
            values: { ...values, isInRecords: false },
          })
        : [],
    doubts: doubts.filter((doubt) => typeof doubt === 'string'),
  };
}
