import { type FieldPlan, listsAmong } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue, Finding, Result, Status } from '../../core/result';
import { plural, quote } from '../../core/wording';
import { type Baseline, baselineOf, recordsIn, valueIn } from './file';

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
  const lists = listsAmong(config.fields).map(({ name }) => recordCount(name, previous.fields, current.fields));
  // In a passing run a list has no records only if an `empty` rule confirms it, and their text went with them.
  const isEmptied = status === 'empty' || lists.some(({ before, after }) => before > 0 && after === 0);
  const measures = [
    ...lists.filter(({ after }) => after > 0),
    ...config.fields.flatMap((field) => {
      const { name } = field;
      if (field.kind === 'value') return isEmptied ? [] : vanishedValues(name, previous.fields, current.fields);
      return fieldShares(name, field.fields, recordsIn(previous.fields, name), recordsIn(current.fields, name));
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

function recordCount(name: string, previous: Fields, current: Fields): Measure {
  const [before, after] = [recordsIn(previous, name).length, recordsIn(current, name).length];
  const what = `${quote(name)} has ${plural(after, 'record')}, but had ${before} in the baseline`;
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
function vanishedValues(name: string, previous: Fields, current: Fields): Measure[] {
  const values = valueIn(previous, name);
  if (!Array.isArray(values) || values.length < RELIABLE_VALUES || hasValue(valueIn(current, name))) return [];
  const what = `${quote(name)} has no values, but had ${values.length} in the baseline`;
  return [{ code: 'field-loss', before: values.length, after: 0, what }];
}

/** How many of a list's records have a value for a field. */
interface Sample {
  filled: number;
  records: number;
}

/** The share of the records that have each field. The records of a nested list count together. */
function fieldShares(listName: string, fields: FieldPlan[], previous: Fields[], current: Fields[]): Measure[] {
  return fields.flatMap((field): Measure[] => {
    const { name } = field;
    const path = `${listName}.${name}`;
    const [before, after] = [sampleOf(previous, name), sampleOf(current, name)];
    const nestedIn = (records: Fields[]): Fields[] => records.flatMap((record) => recordsIn(record, name));
    const nested = field.kind === 'list' ? fieldShares(path, field.fields, nestedIn(previous), nestedIn(current)) : [];
    if (!isEvidence(before, after)) return nested;
    const what = `${quote(path)} has a value in ${after.filled} of ${after.records} records, but had one in ${before.filled} of ${before.records} in the baseline`;
    // Over a common denominator, so that a loss of just the limit is not rounded past it.
    return [
      { code: 'field-loss', before: before.filled * after.records, after: after.filled * before.records, what },
      ...nested,
    ];
  });
}

function sampleOf(records: Fields[], name: string): Sample {
  return { filled: records.filter((record) => hasValue(valueIn(record, name))).length, records: records.length };
}

/** Whether a drop says something about the page, and not just about which records it happens to list. */
function isEvidence(before: Sample, after: Sample): boolean {
  const isSparse = before.filled < before.records / 2;
  if (isSparse || Math.min(before.records, after.records) < MIN_RECORDS) return false;
  if (before.filled === before.records && before.filled >= RELIABLE_VALUES) return true;
  // The z-test of two proportions.
  const overall = (before.filled + after.filled) / (before.records + after.records);
  const standardError = Math.sqrt(overall * (1 - overall) * (1 / before.records + 1 / after.records));
  return before.filled / before.records - after.filled / after.records > BEYOND_CHANCE * standardError;
}

function hasValue(value: FieldValue): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== null;
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
