// Detects losses of records, values or text since the baseline. They fail a run even though the contract passes.
import { definitionsOf, type FieldPlan, fieldsIn, listsAmong } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, Result } from '../../core/result';
import type { Status } from '../../core/status';
import {
  asRecords,
  cellTextOf,
  type FlatField,
  flatFieldsOf,
  hasValue,
  isDerived,
  keyNamesOf,
  listsOf,
  valueIn,
} from '../flat-fields';
import { isMostlyReplaced, pairRecords } from './changes';
import { entryOf } from './evidence';
import { type Baseline, baselineOf } from './file';
import type { BaselineProblem } from './problem';
import type { Observations } from './observe';
import { occurrencesOf } from './pieces';

/** With fewer records than this, the share that has a field is not meaningful. */
const MIN_RECORDS = 3;
/**
 * If at least this many records all have a value, later runs are expected to have it too. Smaller counts of records or
 * items are too noisy to compare.
 */
const RELIABLE_VALUES = 5;
/**
 * If most of a field's `many` values are new, a drop in their number is a loss only if this fraction or less remains.
 */
const REMNANT_SHARE = 0.2;
/** The z-score above which a drop is significant. Chance alone exceeds it in about one run in a hundred. */
const SIGNIFICANT_Z_SCORE = 2.33;

const LIMITS = { 'record-loss': 'maxRecordLoss', 'field-loss': 'maxFieldLoss', 'text-loss': 'maxTextLoss' } as const;

/** An amount in the baseline and in this run. If `records` is set, the amount is a count out of that many records. */
interface Measure {
  code: keyof typeof LIMITS;
  field: string;
  before: number;
  after: number;
  records?: { before: number; after: number };
  isBeforeWhere?: boolean;
  isGradual?: boolean;
}

/** How many of a list's records have a value for a field. */
interface FillCount {
  filled: number;
  records: number;
}

/**
 * Returns the losses that exceed the contract's `drift` limits. Only amounts are compared, so a feed may replace all of
 * its records. The share of records that have a field is measured on `counted`.
 */
export function lossesBetween(
  previous: Baseline,
  current: Baseline,
  status: Status,
  config: Config,
  observed?: Observations,
  counted = current,
): BaselineProblem[] {
  const fields = lossCheckedFields(config.fields);
  // When a list is confirmed empty, the page's text and other values are expected to shrink with it.
  const isConfirmed = (list: FlatField): boolean =>
    recordsOf(list, current).length === 0 && (status === 'empty' || isConfirmedEmpty(list, config, observed));
  const isEmptied =
    status === 'empty' || fields.some((list) => isList(list) && recordsOf(list, previous)[0] && isConfirmed(list));
  const measures = [
    ...fields
      .filter((list) => isList(list) && !isConfirmed(list))
      .flatMap((list) => recordCounts(list, previous, current, observed)),
    ...fillMeasures(config.fields, previous, counted),
    ...fields.flatMap((flat) => {
      if (!isList(flat)) return isEmptied ? [] : itemCounts('', [flat], [[previous.fields, current.fields]]);
      return itemCountsInside('', flat, [[previous.fields, current.fields]]);
    }),
    ...(isEmptied ? [] : [textLength(previous, current)]),
  ];
  const losses = new Map<string, BaselineProblem>();
  for (const { code, ...measure } of measures) {
    // Cross-multiply instead of dividing, so that rounding cannot push a loss of exactly the limit over the limit.
    const [before, after] = [
      measure.before * (measure.records?.after ?? 1),
      measure.after * (measure.records?.before ?? 1),
    ];
    const [share, limit] = [(before - after) / before, config.drift[LIMITS[code]]];
    if (share > limit && !losses.has(measure.field))
      losses.set(measure.field, { code, data: { ...measure, share, limit }, place: { rule: `drift.${LIMITS[code]}` } });
  }
  return [...losses.values()];
}

export function failsBaseline(earlier: Result, result: Result, config: Config): boolean {
  return lossesBetween(baselineOf(earlier), baselineOf(result), result.status, config).length > 0;
}

/** Reports the lists that share no record with the baseline. Records may have come and gone between the two runs. */
export function listsWithoutSharedRecord(previous: Baseline, current: Baseline, { fields }: Config): BaselineProblem[] {
  return listsOf(fields).flatMap((list): BaselineProblem | [] => {
    const [before, after] = [recordsOf(list, previous), recordsOf(list, current)];
    if (Math.min(before.length, after.length) < MIN_RECORDS || pairRecords(before, after, list.field).pairs[0])
      return [];
    // Without a key, records can be identified only by their first field, and only if that field is a string.
    const [first] = fieldsIn(list.field);
    const isNamed = (record: Fields): boolean => typeof valueIn(record, first!.name) === 'string';
    if (keyNamesOf(list.field).length === 0 && !(before.every(isNamed) && after.every(isNamed))) return [];
    return { code: 'no-shared-record', data: { field: list.name }, place: { rule: list.field.rule } };
  });
}

/**
 * Returns the highest earlier count of each field that a smaller share of records has now. Storing this peak lets a
 * gradual loss be detected.
 */
export function peaksOf(fields: readonly FieldPlan[], previous: Baseline, current: Baseline): Map<string, FillCount> {
  const earlier = fillCountsOf(fields, [previous.fields]);
  const peaks = new Map<string, FillCount>();
  for (const [path, now] of fillCountsOf(fields, [current.fields])) {
    const counts = [entryOf(previous.evidence?.peaks, path) ?? [], earlier.get(path)!].flat();
    const [peak] = counts.filter(({ records }) => records >= MIN_RECORDS).toSorted((a, b) => shareOf(b) - shareOf(a));
    if (peak && !isSparse(peak) && shareOf(peak) > shareOf(now)) peaks.set(path, peak);
  }
  return peaks;
}

/**
 * Returns the fields that are checked for losses, with groups flattened. Fields computed only from other fields are
 * omitted.
 */
function lossCheckedFields(fields: readonly FieldPlan[]): FlatField[] {
  return flatFieldsOf(fields, (group) => !isDerived(group)).filter(({ field }) => !isDerived(field));
}

function isList({ shape }: FlatField): boolean {
  return shape?.kind === 'list';
}

function recordsOf(list: FlatField, { fields }: Baseline): Fields[] {
  return asRecords(list.valueIn(fields));
}

/**
 * True if the page confirms that the list is empty. If the pages are not available, it is enough that the contract has
 * a rule that could confirm it.
 */
function isConfirmedEmpty({ name, field }: FlatField, config: Config, observed: Observations | undefined): boolean {
  if (observed) return observed.confirmedEmpty.has(name);
  return config.empty.length > 0 || listsAmong(definitionsOf(field)).some(({ empty, total }) => empty[0] ?? total);
}

function recordCounts(list: FlatField, previous: Baseline, current: Baseline, observed?: Observations): Measure[] {
  const shared = { code: 'record-loss', field: list.name } as const;
  const [records, after] = [recordsOf(list, previous), recordsOf(list, current).length];
  const unfiltered = {
    before: entryOf(previous.evidence?.unfiltered, list.name) ?? 0,
    after: observed?.unfiltered.get(list.name) ?? Infinity,
  };
  // A short list may legitimately become empty: its optional group is gone, or its records no longer pass `where`.
  const text = after === 0 ? current.text.join('\n') : '';
  const isStillInText = (record: Fields): boolean =>
    keyNamesOf(list.field).some((name) => occurrencesOf(cellTextOf(valueIn(record, name)), text).length > 0);
  const isComparable =
    after > 0 || records.length >= RELIABLE_VALUES || (records.length >= MIN_RECORDS && records.every(isStillInText));
  return [
    ...(isComparable ? [{ ...shared, before: records.length, after }] : []),
    { ...shared, ...unfiltered, isBeforeWhere: true },
  ];
}

/** Measures the text without whitespace, which in `strict` mode could hide a loss or fake one. */
function textLength(previous: Baseline, current: Baseline): Measure {
  const lengthOf = ({ text }: Baseline): number => text.reduce((sum, line) => sum + line.replace(/\s+/g, '').length, 0);
  return { code: 'text-loss', field: '', before: lengthOf(previous), after: lengthOf(current) };
}

/** The same page or record, in the baseline and now. */
type Pair = [Fields, Fields];

/** Counts `many` values and nested records. Small counts are ignored, because a single item may come and go. */
function itemCounts(prefix: string, fields: readonly FlatField[], pairs: readonly Pair[]): Measure[] {
  return fields.flatMap((flat) => {
    const countIn = (side: 0 | 1): number =>
      pairs.reduce((sum, pair) => {
        const value = flat.valueIn(pair[side]);
        return sum + (Array.isArray(value) && hasValue(flat.field, value) ? value.length : 0);
      }, 0);
    const code = isList(flat) ? 'record-loss' : 'field-loss';
    const own: Measure = { code, field: prefix + flat.name, before: countIn(0), after: countIn(1) };
    const areValuesReplaced =
      !isList(flat) &&
      own.after > own.before * REMNANT_SHARE &&
      pairs.some(([before, after]) => isMostlyReplaced(flat.valueIn(before), flat.valueIn(after)));
    return [
      ...(own.before >= RELIABLE_VALUES && !areValuesReplaced ? [own] : []),
      ...(isList(flat) ? itemCountsInside(prefix, flat, pairs) : []),
    ];
  });
}

/**
 * Counts the items inside a list's records. Only records that both runs have are used, since a new record may have any
 * number of items.
 */
function itemCountsInside(prefix: string, list: FlatField, pairs: readonly Pair[]): Measure[] {
  const records = pairs.flatMap((pair) => {
    const [before, after] = [asRecords(list.valueIn(pair[0])), asRecords(list.valueIn(pair[1]))];
    return pairRecords(before, after, list.field).pairs.map(([from, to]): Pair => [before[from]!, after[to]!]);
  });
  return itemCounts(`${prefix}${list.name}.`, lossCheckedFields(fieldsIn(list.field)), records);
}

/**
 * Measures the share of records that have each field. A field that no record has any more is also compared with its
 * peak.
 */
function fillMeasures(fields: readonly FieldPlan[], previous: Baseline, current: Baseline): Measure[] {
  const earlier = fillCountsOf(fields, [previous.fields]);
  return [...fillCountsOf(fields, [current.fields])].flatMap(([field, after]): Measure | [] => {
    const last = earlier.get(field)!;
    const peak = after.filled === 0 ? entryOf(previous.evidence?.peaks, field) : undefined;
    const before = [last, peak].find((count) => count && isSignificantDrop(count, after));
    if (!before) return [];
    const records = { before: before.records, after: after.records };
    return {
      code: 'field-loss',
      field,
      before: before.filled,
      after: after.filled,
      records,
      isGradual: before !== last,
    };
  });
}

/**
 * Counts the records that have each field of a list, keyed by field path. All records of a nested list are counted
 * together.
 */
function fillCountsOf(fields: readonly FieldPlan[], holders: readonly Fields[], prefix = ''): Map<string, FillCount> {
  const counts = new Map<string, FillCount>();
  for (const flat of lossCheckedFields(fields)) {
    const values = holders.map((holder) => flat.valueIn(holder));
    const filled = values.filter((value) => hasValue(flat.field, value)).length;
    if (prefix) counts.set(prefix + flat.name, { filled, records: holders.length });
    if (!isList(flat)) continue;
    const inner = fillCountsOf(fieldsIn(flat.field), values.flatMap(asRecords), `${prefix}${flat.name}.`);
    for (const [path, count] of inner) counts.set(path, count);
  }
  return counts;
}

function shareOf({ filled, records }: FillCount): number {
  return filled / (records || 1);
}

function isSparse(count: FillCount): boolean {
  return shareOf(count) < 1 / 2;
}

/** True if a drop is too large to be explained by which records the page happens to list. */
function isSignificantDrop(before: FillCount, after: FillCount): boolean {
  if (isSparse(before) || Math.min(before.records, after.records) < MIN_RECORDS) return false;
  if (before.filled === before.records && before.filled >= RELIABLE_VALUES) return true;
  // The z-test of two proportions.
  const overall = (before.filled + after.filled) / (before.records + after.records);
  const standardError = Math.sqrt(overall * (1 - overall) * (1 / before.records + 1 / after.records));
  return shareOf(before) - shareOf(after) > SIGNIFICANT_Z_SCORE * standardError;
}
