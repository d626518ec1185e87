// The losses that fail a run although its contract holds.
import { isDeepStrictEqual } from 'node:util';
import { definitionsOf, type FieldPlan, fieldsIn } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, Finding, Result } from '../../core/result';
import type { Status } from '../../core/status';
import { plural, quote } from '../../core/wording';
import { asRecords, type FlatField, flatFieldsOf } from '../flat-fields';
import { type Baseline, baselineOf } from './file';

type Loss = Omit<Finding, 'severity'>;

/** Fewer records say nothing about how common a field is. */
const MIN_RECORDS = 3;
/** So many values without a gap are taken to be the rule. */
const RELIABLE_VALUES = 5;
/** In standard errors: chance gives a larger drop about once in a hundred runs. */
const BEYOND_CHANCE = 2.33;

const LIMITS = { 'record-loss': 'maxRecordLoss', 'field-loss': 'maxFieldLoss', 'text-loss': 'maxTextLoss' } as const;

/** An amount in the baseline and now, and the words for the two. */
interface Measure {
  code: keyof typeof LIMITS;
  before: number;
  after: number;
  what: string;
}

/** What a passing run has lost beyond the contract's `drift`. Amounts count, so a feed may roll over entirely. */
export function lossesBetween(previous: Baseline, current: Baseline, status: Status, config: Config): Loss[] {
  const fields = flatFieldsOf(config.fields, () => true);
  const lists = fields.filter(isList).map((list) => recordCount(list, previous.fields, current.fields));
  // In a passing run a list has no records only on evidence or by its `where`, and their text went with them.
  const isEmptied = status === 'empty' || lists.some(({ before, after }) => before > 0 && after === 0);
  const measures = [
    ...lists.filter(({ after }) => after > 0),
    ...fields.flatMap((flat) => {
      if (!isList(flat)) return isEmptied ? [] : vanishedValues(flat, previous.fields, current.fields);
      const [before, after] = [flat.valueIn(previous.fields), flat.valueIn(current.fields)];
      return fieldShares(flat.name, flat.field, asRecords(before), asRecords(after));
    }),
    ...(isEmptied ? [] : [textLength(previous, current)]),
  ];
  return measures.flatMap(({ code, before, after, what }) => {
    const [share, limit] = [(before - after) / before, config.drift[LIMITS[code]]];
    if (!(share > limit)) return [];
    const message = `${what}: a loss of ${percent(share)}, where ${percent(limit)} is allowed.`;
    return [{ code, message, rule: `drift.${LIMITS[code]}` }];
  });
}

export function failsBaseline(earlier: Result, result: Result, config: Config): boolean {
  return lossesBetween(baselineOf(earlier), baselineOf(result), result.status, config).length > 0;
}

function isList({ shape }: FlatField): boolean {
  return shape?.kind === 'list';
}

function recordCount(list: FlatField, previous: Fields, current: Fields): Measure {
  const [before, after] = [asRecords(list.valueIn(previous)).length, asRecords(list.valueIn(current)).length];
  const what = `${quote(list.name)} has ${plural(after, 'record')}, but had ${before} in the baseline`;
  return { code: 'record-loss', before, after, what };
}

/** Without whitespace, which in `strict` mode could hide a loss or fake one. */
function textLength(previous: Baseline, current: Baseline): Measure {
  const lengthOf = ({ text }: Baseline): number => text.reduce((sum, line) => sum + line.replace(/\s+/g, '').length, 0);
  const [before, after] = [lengthOf(previous), lengthOf(current)];
  const what = `The text has ${plural(after, 'character')}, but had ${before} in the baseline`;
  return { code: 'text-loss', before, after, what };
}

/** A top-level field has no records to go by. One value may come and go, but not a whole row of them. */
function vanishedValues(field: FlatField, previous: Fields, current: Fields): Measure[] {
  const values = field.valueIn(previous);
  if (!Array.isArray(values) || values.length < RELIABLE_VALUES || hasValue(field, current)) return [];
  const what = `${quote(field.name)} has no values, but had ${values.length} in the baseline`;
  return [{ code: 'field-loss', before: values.length, after: 0, what }];
}

/** How many of a list's records have a value for a field. */
interface FillCount {
  filled: number;
  records: number;
}

/** The share of the records that have each field. The records of a nested list count together. */
function fieldShares(listName: string, list: FieldPlan, previous: Fields[], current: Fields[]): Measure[] {
  return flatFieldsOf(fieldsIn(list), () => true).flatMap((flat): Measure[] => {
    const path = `${listName}.${flat.name}`;
    const [before, after] = [fillCountOf(previous, flat), fillCountOf(current, flat)];
    const nestedIn = (records: Fields[]): Fields[] => records.flatMap((record) => asRecords(flat.valueIn(record)));
    const nested = isList(flat) ? fieldShares(path, flat.field, nestedIn(previous), nestedIn(current)) : [];
    if (!isEvidence(before, after)) return nested;
    const what = `${quote(path)} has a value in ${after.filled} of ${after.records} records, but had one in ${before.filled} of ${before.records} in the baseline`;
    // Over a common denominator, so that a loss of just the limit is not rounded past it.
    return [
      { code: 'field-loss', before: before.filled * after.records, after: after.filled * before.records, what },
      ...nested,
    ];
  });
}

function fillCountOf(records: Fields[], field: FlatField): FillCount {
  return { filled: records.filter((record) => hasValue(field, record)).length, records: records.length };
}

/** Whether a drop says something about the page, and not just about which records it happens to list. */
function isEvidence(before: FillCount, after: FillCount): boolean {
  const isSparse = before.filled < before.records / 2;
  if (isSparse || Math.min(before.records, after.records) < MIN_RECORDS) return false;
  if (before.filled === before.records && before.filled >= RELIABLE_VALUES) return true;
  // The z-test of two proportions.
  const overall = (before.filled + after.filled) / (before.records + after.records);
  const standardError = Math.sqrt(overall * (1 - overall) * (1 / before.records + 1 / after.records));
  return before.filled / before.records - after.filled / after.records > BEYOND_CHANCE * standardError;
}

/** A `default` stands for no value. */
function hasValue(flat: FlatField, fields: Fields): boolean {
  const value = flat.valueIn(fields);
  if (definitionsOf(flat.field).some(({ fallback }) => isDeepStrictEqual(fallback, value))) return false;
  return Array.isArray(value) ? value.length > 0 : value !== null;
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
