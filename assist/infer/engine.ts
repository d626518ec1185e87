// From example values to fields. Each definition that is returned has given the values in every case, through the core.
import { isDeepStrictEqual } from 'node:util';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { resultOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import type { FieldValue, Finding } from '../../core/result';
import { normalizeLine } from '../../core/whitespace';
import { byCost, partition, uniqueBy } from '../collections';
import type { FieldDraft } from './conversions';
import { dataPathsIn } from './data';
import {
  agrees,
  type Case,
  endsWithMore,
  type Example,
  firstValueOf,
  identifyingNamesOf,
  isRecordExample,
  itemsOfExample,
  type RecordExample,
  textOfExample,
} from './examples';
import { isWritten } from './occurrences';
import { type FieldPlace, lettersOf } from './page-index';
import { recordDrafts } from './record-sources';
import { usesPosition } from './selector';
import { valueDrafts } from './value-fields';

/** So many records show how a field is written. All of them are then checked. */
const SAMPLE_SIZE = 60;
/** Records without an example that a field is tried on. */
const MAX_UNKNOWN = 300;
const MAX_ATTEMPTS = 40;
const MAX_RECORD_SETS = 14;
const COSTS = { warning: 3, spelling: 0.5, optional: 1, choice: 10, blank: 10, noMore: 30 };

/**
 * Up to `limit` definitions, the simplest and most durable first.
 * `onTick` is called often, and may throw to cancel.
 */
export function learnField(cases: readonly Case[], place: FieldPlace, limit = 1, onTick?: () => void): FieldDraft[] {
  onTick?.();
  const learned = definitionsFor(cases, place, limit, onTick);
  const pages = partition(cases, ({ index }) => index);
  return learned.length > 0 || pages.length < 2 || place.parent ? learned : choiceFor(cases, place, onTick);
}

function definitionsFor(cases: readonly Case[], place: FieldPlace, limit: number, onTick?: () => void): FieldDraft[] {
  const examples = cases.map(({ example }) => example);
  if (examples.some(isRecordExample)) return groupFor(cases, place, onTick);
  if (examples.flatMap(itemsOfExample).some(isRecordExample)) return listsFor(cases, place, limit, onTick);
  const stride = Math.ceil(cases.length / SAMPLE_SIZE);
  const sample = cases.filter(({ example }, at) => at % stride === 0 || (example === null && at < SAMPLE_SIZE));
  const learned = firstThatHold(valueDrafts(sample, place), cases, place, limit);
  return learned.length > 0 || stride === 1 ? learned : firstThatHold(valueDrafts(cases, place), cases, place, limit);
}

function firstThatHold(
  drafts: readonly FieldDraft[],
  cases: readonly Case[],
  place: FieldPlace,
  limit: number,
): FieldDraft[] {
  const distinct = uniqueBy(byCost(drafts), ({ field }) => JSON.stringify(field));
  let held: FieldDraft[] = [];
  for (const draft of distinct.slice(0, MAX_ATTEMPTS)) {
    if (draft.cost >= (held[limit - 1]?.cost ?? Infinity)) break;
    const tried = tryOn(draft, cases, place);
    if (tried) held = byCost([...held, tried]);
  }
  return held.slice(0, limit);
}

/** The draft if it gives every case's example, as optional where one has none, and with the cost of its warnings and doubts. */
export function tryOn(draft: FieldDraft, cases: readonly Case[], place: FieldPlace): FieldDraft | undefined {
  const { many, fields } = draft.field;
  const mayLack =
    (!fields || place.parent) &&
    cases.some(({ example }) => example !== undefined && itemsOfExample(example).length === 0);
  const field = mayLack ? { ...draft.field, optional: true } : draft.field;
  const findings: Finding[] = [];
  let isRespelled = false;
  for (const page of partition(cases, ({ index }) => index)) {
    const reading = page[0]!.index.read(
      field,
      place,
      page.map(({ scope }) => scope),
    );
    const values = reading?.traces.map(resultOf);
    if (!reading || !values || !page.every(({ example }, at) => agrees(example, values[at]!))) return undefined;
    findings.push(...reading.findings.slice(0, 100));
    isRespelled ||= page.some(
      ({ example }, at) => !isVerbatim(many ? itemsOfExample(example)[0] : example, [values[at]].flat()[0]),
    );
  }
  const errors = findings.filter((found) => found.severity === 'error' && !isDoubt(found));
  // Only a record that has no example can still lack the value.
  if (errors[0]) {
    const isOnlyLacking = errors.every(({ code }) => code === 'missing-field' || code === 'missing-records');
    if (field.optional || !place.parent || !isOnlyLacking) return undefined;
    return tryOn({ field: { ...field, optional: true }, cost: draft.cost + COSTS.optional }, cases, place);
  }
  return { field, cost: draft.cost + findings.length * COSTS.warning + (isRespelled ? COSTS.spelling : 0) };
}

function isVerbatim(example: Example, value: FieldValue | undefined): boolean {
  return typeof example !== 'string' || typeof value !== 'string' || normalizeLine(example) === normalizeLine(value);
}

function groupFor(cases: readonly Case[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const fields = fieldsFor(cases, place.parent, onTick);
  const isOptional = cases.some(({ example }) => example === null);
  const group =
    fields &&
    tryOn({ field: { optional: isOptional || undefined, fields: fields.fields }, cost: fields.cost }, cases, place);
  return group ? [group] : [];
}

/** The fields of records, each case being one. */
function fieldsFor(
  cases: readonly Case[],
  parent: Field | undefined,
  onTick?: () => void,
): { fields: FieldMap; cost: number } | undefined {
  const names = new Set(cases.flatMap(({ example }) => (isRecordExample(example) ? Object.keys(example) : [])));
  const fields: FieldMap = {};
  let cost = 0;
  for (const name of names) {
    const own = cases.map((each) => ({
      ...each,
      example: isRecordExample(each.example) ? (each.example as RecordExample)[name] : undefined,
    }));
    const [best] = learnField(own, { name, parent }, 1, onTick);
    if (!best) return undefined;
    fields[name] = best.field;
    cost += best.cost;
  }
  return { fields, cost };
}

function listsFor(cases: readonly Case[], place: FieldPlace, limit: number, onTick?: () => void): FieldDraft[] {
  const sets = recordDrafts(cases, place.name).toSorted((a, b) => a[0]!.cost - b[0]!.cost);
  let lists: FieldDraft[] = [];
  let tried = 0;
  for (const sources of sets) {
    if (tried === MAX_RECORD_SETS || sources[0]!.cost >= (lists[limit - 1]?.cost ?? Infinity)) break;
    const usable = sources.flatMap(({ field, cost }) => {
      const found = recordCases(field, cases, place);
      if (!found) return [];
      const isCut = cases.some(({ example }) => endsWithMore(example)) && found.records.every(({ example }) => example);
      return {
        field,
        cost: cost + found.warnings * COSTS.warning + (isCut ? COSTS.noMore : 0),
        records: found.records,
        isCut,
      };
    });
    // Its sources all find the same records.
    const [first] = usable;
    if (!first) continue;
    tried++;
    const inner = fieldsFor(first.records, first.field, onTick);
    // What has to pick its values out of the others' is the whole list, and no record of it.
    if (!inner || (first.isCut && /"pick"|:contains/.test(JSON.stringify(inner.fields)))) continue;
    const blank = hasBlankRecord(first.records, first.field, inner.fields) ? COSTS.blank : 0;
    const optional = (place.parent && cases.some(({ example }) => itemsOfExample(example).length === 0)) || undefined;
    lists = byCost([
      ...lists,
      ...usable.map(({ field, cost }) => ({
        field: { ...field, optional, fields: inner.fields },
        cost: cost + inner.cost + blank,
      })),
    ]);
  }
  return lists.slice(0, limit);
}

/** Whether something without an example has none of the values, and so is probably no record. */
function hasBlankRecord(records: readonly Case[], parent: Field, fields: FieldMap): boolean {
  const definitions = Object.entries(fields as Record<string, Field>);
  if (definitions.some(([, field]) => !field.optional)) return false;
  const unknown = records.filter(({ example }) => example === undefined);
  return partition(unknown, ({ index }) => index).some((page) => {
    const scopes = page.map(({ scope }) => scope);
    const columns = definitions.map(([name, field]) => page[0]!.index.read(field, { name, parent }, scopes)?.traces);
    return scopes.some((_, at) => columns.every((traces) => traces?.[at]!.state === 'absent'));
  });
}

/** The records that a source finds, each with its example. Undefined if they cannot be the examples' records. */
function recordCases(
  source: Field,
  cases: readonly Case[],
  place: FieldPlace,
): { records: Case[]; warnings: number } | undefined {
  const all: Case[] = [];
  let warnings = 0;
  for (const page of partition(cases, ({ index }) => index)) {
    const { index } = page[0]!;
    const found = index.recordsOf(
      source,
      place,
      page.map(({ scope }) => scope),
    );
    warnings += found?.findings.length ?? 0;
    for (const [at, each] of page.entries()) {
      const scopes = found?.records[at];
      const examples = scopes && examplesFor(each, scopes);
      // A page without records needs an `empty` rule, which examples cannot give.
      if (!scopes || !examples || (!scopes[0] && !place.parent)) return undefined;
      scopes.forEach((scope, number) => all.push({ index, scope, example: examples[number] }));
    }
  }
  return { records: all.filter(({ example }, at) => example !== undefined || at < MAX_UNKNOWN), warnings };
}

/** Of a list that goes on, each example belongs to the next record that has its key. */
function examplesFor({ index, example }: Case, scopes: readonly Scope[]): Example[] | undefined {
  const records = itemsOfExample(example) as RecordExample[];
  if (example !== undefined && !endsWithMore(example)) return records.length === scopes.length ? records : undefined;
  const [key] = records[0] ? identifyingNamesOf(records) : [];
  let next = 0;
  const examples = scopes.map((scope) => {
    const value = key === undefined ? undefined : firstValueOf(records[next]?.[key]);
    if (value === undefined) return undefined;
    const inData = (): boolean =>
      dataPathsIn(index, scope).some(({ texts }) =>
        texts.some((text) => lettersOf(text) === lettersOf(textOfExample(value))),
      );
    return (scope.json ? inData() : isWritten({ index, scope, example: value })) ? records[next++] : undefined;
  });
  return next === records.length ? examples : undefined;
}

/** For pages in several designs: a definition for the first page, and others for those on which it finds nothing. */
function choiceFor(cases: readonly Case[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const options: FieldDraft[][] = [];
  for (let left = cases.filter(({ example }) => itemsOfExample(example).length > 0); left[0];) {
    const drafts = definitionsFor(left.slice(0, 1), place, 3, onTick);
    if (!drafts[0]) return [];
    options.push(drafts);
    left = left.slice(1).filter((each) => !tryOn(drafts[0]!, [each], place));
  }
  const choices = [0, 1, 2].flatMap((rank) => {
    const either = options.map((drafts) => (drafts[rank] ?? drafts[0]!).field);
    return [either, either.toReversed()].map((order) => ({ field: { either: order }, cost: COSTS.choice + rank }));
  });
  return options.length > 1 ? firstThatHold(choices, cases, place, 1) : [];
}

/**
 * Where learned fields give today's values by a guess, and may give wrong ones tomorrow without failing.
 * `records` are the examples of what holds the fields: of each page, or of each record.
 */
export function guessesIn(fields: FieldMap, records: readonly RecordExample[], prefix = ''): string[] {
  return Object.entries(fields).flatMap(([name, definition], at, all) => {
    const field: Field = typeof definition === 'string' ? { select: definition } : definition;
    const examples = records.flatMap((record): Example[] => (Object.hasOwn(record, name) ? [record[name]] : []));
    const items = examples.flatMap(itemsOfExample);
    const days = items.flatMap((item) => (typeof item === 'string' && /^\d{4}-(\d\d)-(\d\d)$/.test(item) ? item : []));
    const twin = all.slice(0, at).find(([, other]) => isDeepStrictEqual(other, definition));
    const guesses = [
      usesPosition(String(field.select ?? '')) &&
        'it is found by its position, and gives another value if something is put before it.',
      field.timeZone === 'UTC' && 'the page names no time zone, and UTC was taken. Set "timeZone" to that of the site.',
      /^(?:M.d|d.M)\W/.test(String(field.format)) &&
        days.every((day) => day.slice(5, 7) === day.slice(8)) &&
        'the examples do not show whether the day or the month comes first. Check "format".',
      field.optional &&
        examples.every((example) => itemsOfExample(example).length > 0) &&
        'it is optional, as some record without an example lacks it. Check that all of the records are meant.',
      field.except !== undefined &&
        !String(field.except).includes(':only-child') &&
        'rows that match "except" are left out. Check that no record can match it.',
      twin && `it has the same rule as ${prefix}${twin[0]}. Add a page on which the two differ.`,
    ];
    return [
      ...guesses.flatMap((guess) => (guess ? `${prefix}${name}: ${guess}` : [])),
      ...guessesIn(field.fields ?? {}, items.filter(isRecordExample), `${prefix}${name}.`),
    ];
  });
}
