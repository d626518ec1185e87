// From example values to fields. Each definition that is returned has given the values in every case, through the core.
import { isDeepStrictEqual } from 'node:util';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { resultOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import { escapePattern } from '../../core/pattern';
import type { FieldValue, Finding } from '../../core/result';
import { normalizeLine } from '../../core/whitespace';
import { byCost, partition, uniqueBy } from '../collections';
import { DAY_OR_MONTH_FIRST, type FieldDraft } from './conversions';
import { asOneSelector } from './element-selectors';
import {
  agrees,
  type Case,
  endsWithMore,
  type Example,
  firstValueOf,
  hasSameWords,
  identifyingNamesOf,
  isRecordExample,
  isValueExample,
  itemsOfExample,
  type RecordExample,
  withMore,
} from './examples';
import { isStated } from './occurrences';
import { type FieldPlace, lettersOf } from './page-index';
import { recordDrafts, TITLE_ROWS } from './record-sources';
import { uses } from './selector-draft';
import { withoutSurplus } from './surplus';
import { valueDrafts } from './value-fields';
import { THRESHOLDS, WEIGHTS } from './weights';

/** So many records show how a field is written. All of them are then checked. */
const SAMPLE_SIZE = 60;
/** Records without an example that a field is tried on. */
const MAX_UNKNOWN = 300;
const MAX_ATTEMPTS = 40;
const MAX_RECORD_SETS = 14;
/** What ends one value on a line, and is no part of it. */
const STRAY_MARKS = /^[|•·]\s*|\s*[|•·,;]$/g;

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
  if (examples.flatMap(itemsOfExample).some(isRecordExample)) {
    const lists = listsFor(cases, place, limit, onTick);
    const isFound = lists[0] && (lists[0].cost < WEIGHTS.noMore || !examples.some(endsWithMore));
    return isFound ? lists : byCost([...lists, ...trimmedListsFor(cases, place, onTick)]).slice(0, limit);
  }
  const stride = Math.ceil(cases.length / SAMPLE_SIZE);
  const sample = cases.filter(({ example }, at) => at % stride === 0 || (example === null && at < SAMPLE_SIZE));
  const learned = firstThatHold(valueDrafts(sample, place), cases, place, limit);
  if (learned[0]) return learned;
  const searches = [...(stride > 1 ? [valueDrafts] : []), carriedDrafts, defaultDrafts];
  for (const search of searches) {
    const held = firstThatHold(search(cases, place), cases, place, limit);
    if (held[0]) return held;
  }
  return [];
}

/** For a group's name that only its first record has. */
function carriedDrafts(cases: readonly Case[], place: FieldPlace): FieldDraft[] {
  const known = cases.filter(({ example }) => example !== undefined);
  if (!place.parent || !known.every(({ example }) => isValueExample(example))) return [];
  const firsts = known.filter(({ example }, at) => !isDeepStrictEqual(example, known[at - 1]?.example));
  if (firsts.length === known.length) return [];
  return valueDrafts(firsts.slice(0, SAMPLE_SIZE), place).flatMap(({ field, cost }) => {
    const { select, ...steps } = field;
    if (typeof select !== 'string' || steps.label || steps.column) return [];
    return [`${asOneSelector(select)}:not(:empty)`, select].map((preceding) => ({
      field: {
        compute: 'own ?? earlier',
        parts: {
          own: { ...field, optional: true },
          earlier: { preceding, ...steps, optional: true, allow: ['own-match'] },
        },
        type: field.type,
      },
      cost,
    }));
  });
}

/** For one value that the examples have wherever the page has none. */
function defaultDrafts(cases: readonly Case[], place: FieldPlace): FieldDraft[] {
  const unwritten = new Set(
    cases.filter(({ example, ...where }) => isValueExample(example) && !isStated({ ...where, example })),
  );
  const [value, other] = new Set([...unwritten].map(({ example }) => example));
  if (value === undefined || typeof value === 'object' || other !== undefined) return [];
  const stated = cases.filter(({ example }) => example !== value).slice(0, SAMPLE_SIZE);
  const lacking = [...unwritten].slice(0, SAMPLE_SIZE).map((each) => ({ ...each, example: null }));
  return valueDrafts([...stated, ...lacking], place).map(({ field, cost }) => ({
    field: { ...field, default: value },
    cost,
  }));
}

/**
 * Where one small number is all there is to learn from: the definitions of two places that have it, if nothing shows
 * which of them is meant.
 */
export function rivalsFor(cases: readonly Case[], place: FieldPlace): Field[] {
  const [value] = cases.map(({ example }) => example);
  if (cases.length > 1 || !Number.isInteger(value) || Math.abs(value as number) >= THRESHOLDS.tellingNumber) return [];
  const places = partition(valueDrafts(cases, place), ({ origin }) => origin?.key);
  const [best, next] = byCost(places.flatMap((drafts) => firstThatHold(drafts, cases, place, 1)));
  const isOpen = best?.origin && next?.origin && !best.origin.isNamed && next.cost - best.cost < THRESHOLDS.closeCost;
  return isOpen ? [best.field, next.field] : [];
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
  let spellingCost = 0;
  const strayMarks = new Set<string>();
  for (const page of partition(cases, ({ index }) => index)) {
    const reading = page[0]!.index.read(
      field,
      place,
      page.map(({ scope }) => scope),
    );
    const values = reading?.traces.map(resultOf);
    if (!reading || !values || !page.every(({ example }, at) => agrees(example, values[at]!))) return undefined;
    for (const [at, { example }] of page.entries())
      for (const mark of strayMarksOf(example, values[at]!)) strayMarks.add(mark);
    findings.push(...reading.findings.slice(0, 100));
    for (const [at, { example }] of page.entries()) {
      const cost = spellingCostOf(many ? itemsOfExample(example)[0] : example, [values[at]].flat()[0]);
      spellingCost = Math.max(spellingCost, cost);
    }
  }
  if (strayMarks.size > 0 && !field.replace && !field.either) {
    const replace = { pattern: [...strayMarks].join('|'), with: '' };
    return tryOn({ ...draft, field: { ...draft.field, replace }, cost: draft.cost + WEIGHTS.respelled }, cases, place);
  }
  const errors = findings.filter((found) => found.severity === 'error' && !isDoubt(found));
  // Only a record that has no example can still lack the value.
  if (errors[0]) {
    const isOnlyLacking = errors.every(({ code }) => code === 'missing-field' || code === 'missing-records');
    if (field.optional || !place.parent || !isOnlyLacking) return undefined;
    const isFiltered = [field.select ?? []].flat().some((each) => uses(each, 'has', 'not', 'words'));
    const cost = draft.cost + (isFiltered ? WEIGHTS.filteredOut : WEIGHTS.optional);
    return tryOn({ ...draft, field: { ...field, optional: true }, cost }, cases, place);
  }
  return {
    ...draft,
    field,
    cost: draft.cost + findings.length * WEIGHTS.finding + spellingCost,
  };
}

/** Patterns for the separators at the ends of a result that its example lacks: the bar of `28g |` for `28 g`. */
function strayMarksOf(example: Example, value: FieldValue): string[] {
  const wanted = itemsOfExample(example);
  return [value].flat().flatMap((item, at) => {
    const text = wanted[at];
    if (typeof item !== 'string' || typeof text !== 'string' || lettersOf(item) !== lettersOf(text)) return [];
    return [...item.matchAll(STRAY_MARKS)].flatMap(({ 0: found, index }) => {
      const mark = found.trim();
      if (index === 0) return text.trim().startsWith(mark) ? [] : `^${escapePattern(mark)}`;
      return text.trim().endsWith(mark) ? [] : `${escapePattern(mark)}$`;
    });
  });
}

function spellingCostOf(example: Example, value: FieldValue | undefined): number {
  if (typeof example !== 'string' || typeof value !== 'string' || normalizeLine(example) === normalizeLine(value))
    return 0;
  return hasSameWords(example, value) ? WEIGHTS.respelled : WEIGHTS.otherWords;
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
        cost: cost + found.warnings * WEIGHTS.finding + (isCut ? WEIGHTS.noMore : 0),
        records: found.records,
        isCut,
      };
    });
    // Its sources all find the same records.
    const [first] = usable;
    if (!first) continue;
    tried++;
    const inner = fieldsFor(first.records, first.field, onTick);
    // If the fields need `pick` or `:contains`, the source matched the list's container, not a record.
    if (!inner || (first.isCut && Object.values(inner.fields).some(picksAmongOthers))) continue;
    const optional = (place.parent && cases.some(({ example }) => itemsOfExample(example).length === 0)) || undefined;
    lists = byCost([
      ...lists,
      ...usable.map(({ field, cost }) => ({
        field: { ...field, optional, fields: inner.fields },
        cost: cost + inner.cost,
      })),
    ]);
  }
  return lists.slice(0, limit);
}

function picksAmongOthers(definition: Field | string): boolean {
  const {
    pick,
    select = [],
    fields = {},
  } = typeof definition === 'string' ? ({ select: definition } as Field) : definition;
  return (
    pick !== undefined ||
    [select].flat().some((each) => uses(each, 'words')) ||
    Object.values(fields).some(picksAmongOthers)
  );
}

/** For records among a few rows that are built like them and are none: a header, a total or a blank row. */
function trimmedListsFor(cases: readonly Case[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const opened = cases.map((each) => ({ ...each, example: withMore(each.example) }));
  const sets = recordDrafts(opened, place.name).toSorted((a, b) => a[0]!.cost - b[0]!.cost);
  for (const [source] of sets.slice(0, MAX_RECORD_SETS)) {
    const records = recordCases(source!.field, opened, place)?.records ?? [];
    const known = records.filter(({ example }) => example !== undefined);
    const inner = known.length < records.length && fieldsFor(known, source!.field, onTick);
    if (!inner) continue;
    const lists = withoutSurplus(source!.field, inner.fields, records);
    const held = firstThatHold(
      lists.map((field) => ({ field, cost: source!.cost + inner.cost })),
      cases,
      place,
      1,
    );
    if (held[0]) return held;
  }
  return [];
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
    return isStated({ index, scope, example: value }) ? records[next++] : undefined;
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
    return [either, either.toReversed()].map((order) => ({ field: { either: order }, cost: rank }));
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
      [field.select ?? []].flat().some((each) => uses(each, 'position')) &&
        'it is found by its position, and gives another value if something is put before it.',
      field.timeZone === 'UTC' && 'the page names no time zone, and UTC was taken. Set "timeZone" to that of the site.',
      DAY_OR_MONTH_FIRST.has(field.format) &&
        days.length > 0 &&
        days.every((day) => day.slice(5, 7) === day.slice(8)) &&
        'the examples do not show whether the day or the month comes first. Check "format".',
      field.optional &&
        examples.every((example) => itemsOfExample(example).length > 0) &&
        'it is optional, as some record without an example lacks it. Check that all of the records are meant.',
      field.except !== undefined &&
        field.except !== TITLE_ROWS &&
        'rows that match "except" are left out. Check that no record can match it.',
      field.default !== undefined &&
        `it gives ${JSON.stringify(field.default)} wherever it finds nothing, also after a change of the markup.`,
      typeof field.where === 'object' && 'rows that "where" names are left out, as a header or a total.',
      twin && `it has the same rule as ${prefix}${twin[0]}. Add a page on which the two differ.`,
    ];
    return [
      ...guesses.flatMap((guess) => (guess ? `${prefix}${name}: ${guess}` : [])),
      ...guessesIn(field.fields ?? {}, items.filter(isRecordExample), `${prefix}${name}.`),
    ];
  });
}
