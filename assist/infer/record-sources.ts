// Where a list's records are, and the `each`, `table`, `sections`, `json` or `ld` that finds them.
import type { Field } from '../../core/contract/field-schema';
import { elementScope } from '../../core/fields/scope';
import { isTable } from '../../core/fields/table-model';
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { maxBy, partition, take } from '../collections';
import { isWholePage, lineageOf } from '../elements';
import { dataGives, type FieldDraft, typingsFor } from './conversions';
import { dataPathsIn } from './data';
import {
  endsWithMore,
  isRecordExample,
  isValueExample,
  itemsOfExample,
  PointedValue,
  type RecordExample,
  textOfExample,
  type ValueExample,
} from './examples';
import { signatureOf } from './markup-names';
import { alignmentsOf, isWritten, type SoughtValue } from './occurrences';
import type { PageIndex } from './page-index';
import { durableSelector, type SelectorSearch, selectorsFor } from './selector';
import { groupOf, isHeaderRow, isSubheading, kinship, type Repeat, similarTo } from './similar';
import { headedTable, isRecordRow } from './tables';
import type { Case } from './value-fields';

/** The first element of each record of one page. */
interface Heads {
  index: PageIndex;
  elements: Element[];
}

const MAX_ALIGNMENTS = 6;
const MAX_LEVELS = 4;
const MAX_SELECTORS = 3;
const COSTS = { except: 2, sections: 2, subheadings: 8 };

/** The first value of a record's field, however deep it lies. */
export function firstValueOf(example: RecordExample[string]): ValueExample | undefined {
  const [first] = itemsOfExample(example);
  return isRecordExample(first)
    ? Object.values(first)
        .map(firstValueOf)
        .find((value) => value !== undefined)
    : isValueExample(first)
      ? first
      : undefined;
}

/** The names of the fields that every record has, those that best tell one record from another first. */
export function identifyingNamesOf(records: readonly RecordExample[]): string[] {
  const worthOf = (name: string): number => {
    const texts = records.map((record) => textOfExample(firstValueOf(record[name])!));
    return (new Set(texts).size / texts.length) * Math.min(12, texts[0]!.length);
  };
  const names = Object.keys(records[0]!).filter((name) =>
    records.every((record) => firstValueOf(record[name]) !== undefined),
  );
  const worths = new Map(names.map((name) => [name, worthOf(name)]));
  // A number is on a page in too many places to tell a record by, if anything else can.
  const texts = names.filter((name) => typeof firstValueOf(records[0]![name]) === 'string');
  return (texts[0] === undefined ? names : texts).toSorted((a, b) => worths.get(b)! - worths.get(a)!);
}

/** For each set of elements that may be the records, the sources that would find them. None has been tried yet. */
export function recordDrafts(cases: readonly Case[], name: string): FieldDraft[][] {
  const records = cases.flatMap((each) =>
    itemsOfExample(each.example)
      .filter(isRecordExample)
      .map((record) => ({ ...each, record })),
  );
  if (!records[0]) return [];
  const keys = identifyingNamesOf(records.map(({ record }) => record));
  const soughtBy = (key: string): SoughtValue[] =>
    records.map(({ index, scope, record }) => ({ index, scope, example: firstValueOf(record[key])! }));
  const inData = keys[0] ? dataSources(soughtBy(keys[0])[0]!) : [];
  if (records[0].scope.json) return inData;
  const scopes = records[0].scope.roots && cases.flatMap(({ scope }) => scope.roots ?? []);
  const goesOn = cases.some(({ example }) => endsWithMore(example));
  const seen = new Set<string>();
  const inMarkup = [
    ...new Set([...keys.slice(0, 2), ...Object.keys(records[0].record).filter((key) => keys.includes(key))]),
  ]
    .slice(0, 4)
    .flatMap((key) => {
      const values = soughtBy(key);
      return [...alignmentsOf(values, MAX_ALIGNMENTS)].flatMap((occurrences) =>
        (goesOn ? [true, false] : [false])
          .flatMap((hasNext) =>
            levelsAround(
              values,
              occurrences.map(({ element }) => element),
              records[0]!.record,
              hasNext,
            ),
          )
          .flatMap(({ kind, elements }) => {
            const identity = `${kind} ${elements[0]!.name} ${elements[0]!.start} ${elements.at(-1)!.start}`;
            if (seen.has(identity) || !seen.add(identity)) return [];
            const heads = partition([...elements.keys()], (at) => values[at]!.index).map((some) => ({
              index: values[some[0]!]!.index,
              elements: some.map((at) => elements[at]!),
            }));
            const sets = goesOn ? [heads.map((own) => withTheRest(own, kind)), heads] : [heads];
            const tolerates =
              goesOn && kind === 'each'
                ? (other: Element): boolean => heads.some((own) => groupOf(own.index, own.elements[0]!).includes(other))
                : undefined;
            const full = goesOn && kind === 'each' ? withoutSubheadings(sets[0]!, elements) : undefined;
            const strict = full ? sourcesFor(full, kind, { scopes, name }) : [];
            const loose = sets.flatMap((set, at) =>
              sourcesFor(set, kind, { scopes, name, tolerates }).map((drafts) =>
                drafts.map(({ field, cost }) => ({ field, cost: cost + 3 * at + (full ? COSTS.subheadings : 0) })),
              ),
            );
            return [...strict, ...loose];
          }),
      );
    });
  return [...inMarkup, ...inData];
}

function withTheRest({ index, elements }: Heads, kind: Repeat['kind']): Heads {
  const [first] = elements as [Element];
  // The rows that follow a record's first are in its group too.
  const isHead = (other: Element): boolean => first.name !== 'tr' || signatureOf(other) === signatureOf(first);
  const all = new Set([
    ...elements,
    ...(kind === 'each' ? similarTo(index, first) : groupOf(index, first).filter(isHead)),
  ]);
  return { index, elements: index.elements.filter((element) => all.has(element)) };
}

/** Undefined if there are none among the rest. */
function withoutSubheadings(all: readonly Heads[], examples: readonly Element[]): Heads[] | undefined {
  const subheadings = new Set(
    all.flatMap(({ index, elements }) => {
      const own = elements.filter((element) => examples.includes(element));
      return elements.filter((item) => own.every((example) => isSubheading(index, item, example)));
    }),
  );
  const isFull = (item: Element): boolean => !subheadings.has(item) && !isHeaderRow(item);
  return subheadings.size > 0
    ? all.map(({ index, elements }) => ({ index, elements: elements.filter(isFull) }))
    : undefined;
}

/** The ancestors of each record's key that are that record's alone, level by level. With `hasNext`, the next element like the last key is another record's. */
function levelsAround(
  values: readonly SoughtValue[],
  keys: readonly Element[],
  first: RecordExample,
  hasNext: boolean,
): { kind: Repeat['kind']; elements: Element[] }[] {
  const counts = new Map<Element, number>();
  const lineages = keys.map((key) => lineageOf(key));
  const last = keys.at(-1)!;
  const next = hasNext && groupOf(values.at(-1)!.index, last).find(({ start }) => start > last.start);
  if (next === undefined) return [];
  for (const element of [...lineages.flat(), ...(next ? ancestorsOf(next) : [])])
    counts.set(element, (counts.get(element) ?? 0) + 1);
  const chains = lineages.map((lineage, at) => {
    const { roots } = values[at]!.scope;
    const end = lineage.findIndex(
      (element) => counts.get(element)! > 1 || isWholePage(element) || (roots?.length === 1 && roots[0] === element),
    );
    return lineage.slice(0, end < 0 ? undefined : end);
  });
  if (chains.some(({ length }) => length === 0)) return [];
  const [chain] = chains as [Element[]];
  const { index } = values[0]!;
  const wanted = Object.values(first).flatMap((example) => firstValueOf(example) ?? []);
  const held = chain.map(
    (element) =>
      wanted.filter((example) =>
        example instanceof PointedValue
          ? index.extraction.order().holds(element, example.element)
          : isWritten({ index, scope: elementScope(element), example }),
      ).length,
  );
  const levelOf = (anchor: Element): Element[] =>
    chains.map((own) => maxBy(own, (element) => kinship(anchor, element))!);
  // The cells beside one that has its row to itself are other values, and no further records.
  const isColumn = ({ name }: Element, at: number): boolean => /^t[dh]$/.test(name) && at < chain.length - 1;
  const whole = chain.filter((element, at) => held[at] === held.at(-1) && !isColumn(element, at)).slice(0, MAX_LEVELS);
  const levels = whole.map((anchor) => ({ kind: 'each' as const, elements: levelOf(anchor) }));
  // What is not inside may follow it, up to the next.
  return held.at(-1)! < wanted.length ? [...levels, { kind: 'sections', elements: levelOf(chain.at(-1)!) }] : levels;
}

/** The sources that find these records, in sets whose members give the same kind of record. */
export function sourcesFor(heads: readonly Heads[], kind: Repeat['kind'], search: SelectorSearch): FieldDraft[][] {
  const pages = heads.map(({ index }) => index.page.document);
  const targets = heads.flatMap(({ elements }) => elements);
  const drafts = take(selectorsFor(pages, targets, search), MAX_SELECTORS).map(({ text, cost }): FieldDraft => ({
    field: { [kind]: text },
    cost: cost + (kind === 'each' ? 0 : COSTS.sections),
  }));
  const asTable = kind === 'each' && targets.every(({ name }) => name === 'tr') ? tableSources(heads, search) : [];
  return [drafts, asTable].filter(({ length }) => length > 0);
}

export function tableSources(heads: readonly Heads[], search: SelectorSearch): FieldDraft[] {
  const tables = heads.flatMap(({ index, elements }) =>
    [...new Set(elements.map((row) => parentOf(parentOf(row)!)!))].map((element) =>
      isTable(element) ? headedTable(index, element) : undefined,
    ),
  );
  if (!tables.every((each) => each !== undefined)) return [];
  const pages = heads.map(({ index }) => index.page.document);
  const wanted = new Set(heads.flatMap(({ elements }) => elements));
  const rows = tables.flatMap(({ table }) => table.rows);
  const others = rows.filter(({ element }) => !wanted.has(element) && !search.tolerates?.(element));
  const exception = others.some(isRecordRow)
    ? durableSelector(
        pages,
        others.map(({ element }) => element),
        { scopes: rows.map(({ element }) => element) },
      )
    : { text: ':scope > :only-child', cost: 0 };
  if (rows.length - others.length < wanted.size || !exception) return [];
  const except = others[0] && { text: exception.text, cost: COSTS.except + exception.cost / 8 };
  const elements = tables.map(({ table }) => table.element);
  // The headers vouch for a table, which a bare tag could not.
  const selectors = take(selectorsFor(pages, elements, { ...search, tolerates: undefined }), MAX_SELECTORS);
  return selectors.map(({ text, cost }) => ({
    field: { table: text, ...tables[0]!.keys, except: except?.text },
    cost: cost + (except?.cost ?? 0),
  }));
}

function dataSources({ index, scope, example }: SoughtValue): FieldDraft[][] {
  if (example instanceof PointedValue) return [];
  const typings: Field[] = typingsFor(example, index.page);
  const gives = (text: string): boolean => dataGives(text, example, typings, index);
  return dataPathsIn(index, scope).flatMap(({ texts, lists }) =>
    texts.slice(0, 200).some(gives) ? lists.slice(0, 2).map((list) => [list]) : [],
  );
}
