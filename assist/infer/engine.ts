// Infers field definitions from example values. Every returned definition has been run through the core's extraction
// and has produced the expected value in every case.
import { isDeepStrictEqual } from 'node:util';
import { sortByCost, groupsBy, uniqueBy } from '../../core/collections';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { resultOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import { escapePattern } from '../../core/pattern';
import type { FieldValue, Finding } from '../../core/result';
import { normalizeLine } from '../../core/whitespace';
import { DAY_OR_MONTH_FIRST, type FieldDraft } from './conversions';
import { asOneSelector } from './element-selectors';
import {
  matchesExample,
  type ExampleCase,
  endsWithMore,
  type Example,
  firstValueOf,
  hasSameWordCount,
  identifyingNamesOf,
  isRecordExample,
  isValueExample,
  itemsOfExample,
  type RecordExample,
  typeOfExample,
  withMore,
} from './examples';
import { isInMarkupOrData } from './occurrences';
import { type FieldPlace, lettersOf } from './page-index';
import { recordDrafts, SINGLE_CELL_ROWS } from './record-sources';
import { usesToken } from './selector-draft';
import { listStartingWith } from './similar';
import { listsWithoutNonRecords } from './surplus';
import { valueDrafts } from './value-fields';
import { THRESHOLDS, WEIGHTS } from './weights';

/** Drafts are made from a sample of this many records, and then verified on all records. */
const SAMPLE_SIZE = 60;
/** Records without an example are used to test a field only if they are among this many first records. */
const MAX_WITHOUT_EXAMPLE = 300;
const MAX_ATTEMPTS = 40;
const MAX_RECORD_SETS = 14;
const MAX_FINDINGS = 100;
/** The most definitions that are tried for each branch of an `either`. */
const MAX_BRANCH_DRAFTS = 3;
/** Matches a separator at the start or end of a value, which is not part of the value. */
const STRAY_SEPARATORS = /^[|•·]\s*|\s*[|•·,;]$/g;

/**
 * Returns up to `limit` definitions that produce the examples, the simplest and most durable first. `onTick` is called
 * often, and may throw to cancel.
 */
export function learnField(
  cases: readonly ExampleCase[],
  place: FieldPlace,
  limit = 1,
  onTick?: () => void,
): FieldDraft[] {
  onTick?.();
  const learned = definitionsFor(cases, place, limit, onTick);
  const pages = groupsBy(cases, ({ index }) => index);
  return learned.length > 0 || pages.length < 2 || place.parent ? learned : learnEither(cases, place, onTick);
}

function definitionsFor(
  cases: readonly ExampleCase[],
  place: FieldPlace,
  limit: number,
  onTick?: () => void,
): FieldDraft[] {
  const examples = cases.map(({ example }) => example);
  if (examples.some(isRecordExample)) return learnGroup(cases, place, onTick);
  if (examples.flatMap(itemsOfExample).some(isRecordExample)) {
    const lists = learnLists(cases, place, limit, onTick);
    const isFound = lists[0] && (lists[0].cost < WEIGHTS.noMore || !examples.some(endsWithMore));
    return isFound ? lists : sortByCost([...lists, ...learnFilteredLists(cases, place, onTick)]).slice(0, limit);
  }
  const stride = Math.ceil(cases.length / SAMPLE_SIZE);
  const sample = cases.filter(({ example }, at) => at % stride === 0 || (example === null && at < SAMPLE_SIZE));
  const learned = cheapestVerified(valueDrafts(sample, place), cases, place, limit);
  if (learned[0]) return learned;
  const searches = [...(stride > 1 ? [valueDrafts] : []), carryForwardDrafts, defaultDrafts];
  for (const search of searches) {
    const verified = cheapestVerified(search(cases, place), cases, place, limit);
    if (verified[0]) return verified;
  }
  return [];
}

/** Drafts fields for a value that only the first record of a group shows, and that the following records inherit. */
function carryForwardDrafts(cases: readonly ExampleCase[], place: FieldPlace): FieldDraft[] {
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

/** Drafts fields with a `default`, if all the examples that the page does not show have the same value. */
function defaultDrafts(cases: readonly ExampleCase[], place: FieldPlace): FieldDraft[] {
  const unwritten = new Set(
    cases.filter(({ example, ...where }) => isValueExample(example) && !isInMarkupOrData({ ...where, example })),
  );
  const [value, other] = new Set([...unwritten].map(({ example }) => example));
  if (value === undefined || typeof value === 'object' || other !== undefined) return [];
  // A date or a one-off number is more likely written in a form that cannot be read, such as "Today" or "5.2k".
  const isOneOff = typeof value === 'number' && value !== 0 && value !== 1 && unwritten.size < 2;
  if (isOneOff || typeOfExample(value).startsWith('date')) return [];
  const stated = cases.filter(({ example }) => example !== value).slice(0, SAMPLE_SIZE);
  const lacking = [...unwritten].slice(0, SAMPLE_SIZE).map((each) => ({ ...each, example: null }));
  return valueDrafts([...stated, ...lacking], place).map(({ field, cost }) => ({
    field: { ...field, default: value },
    cost,
  }));
}

/**
 * Detects an ambiguous example. If the only example is a small integer that two parts of the page show, and nothing
 * indicates which part is meant, returns a definition for each. Otherwise returns an empty array.
 */
export function ambiguousDefinitionsFor(cases: readonly ExampleCase[], place: FieldPlace): Field[] {
  const [value] = cases.map(({ example }) => example);
  if (cases.length > 1 || !Number.isInteger(value) || Math.abs(value as number) >= THRESHOLDS.tellingNumber) return [];
  const places = groupsBy(valueDrafts(cases, place), ({ origin }) => origin?.key);
  const [best, next] = sortByCost(places.flatMap((drafts) => cheapestVerified(drafts, cases, place, 1)));
  const isAmbiguous =
    best?.origin && next?.origin && !best.origin.isNamed && next.cost - best.cost < THRESHOLDS.closeCost;
  return isAmbiguous ? [best.field, next.field] : [];
}

function cheapestVerified(
  drafts: readonly FieldDraft[],
  cases: readonly ExampleCase[],
  place: FieldPlace,
  limit: number,
): FieldDraft[] {
  const distinct = uniqueBy(sortByCost(drafts), ({ field }) => JSON.stringify(field));
  let verified: FieldDraft[] = [];
  for (const draft of distinct.slice(0, MAX_ATTEMPTS)) {
    if (draft.cost >= (verified[limit - 1]?.cost ?? Infinity)) break;
    const verifiedDraft = verifyDraft(draft, cases, place);
    if (verifiedDraft) verified = sortByCost([...verified, verifiedDraft]);
  }
  return verified.slice(0, limit);
}

/**
 * Runs a draft on all cases, and returns undefined unless it produces every example. The returned draft is optional if
 * some case has no value, and its cost includes a penalty for each finding.
 */
export function verifyDraft(
  draft: FieldDraft,
  cases: readonly ExampleCase[],
  place: FieldPlace,
): FieldDraft | undefined {
  const { many, fields } = draft.field;
  const mayLack =
    (!fields || place.parent) &&
    cases.some(({ example }) => example !== undefined && itemsOfExample(example).length === 0);
  const field = mayLack ? { ...draft.field, optional: true } : draft.field;
  const findings: Finding[] = [];
  let spellingCost = 0;
  const straySeparators = new Set<string>();
  for (const page of groupsBy(cases, ({ index }) => index)) {
    const reading = page[0]!.index.read(
      field,
      place,
      page.map(({ scope }) => scope),
    );
    const values = reading?.traces.map(resultOf);
    if (!reading || !values || !page.every(({ example }, at) => matchesExample(example, values[at]!))) return undefined;
    for (const [at, { example }] of page.entries())
      for (const mark of straySeparatorsOf(example, values[at]!)) straySeparators.add(mark);
    findings.push(...reading.findings.slice(0, MAX_FINDINGS));
    for (const [at, { example }] of page.entries()) {
      const cost = spellingCostOf(many ? itemsOfExample(example)[0] : example, [values[at]].flat()[0]);
      spellingCost = Math.max(spellingCost, cost);
    }
  }
  if (straySeparators.size > 0 && !field.replace && !field.either) {
    const replace = { pattern: [...straySeparators].join('|'), with: '' };
    return verifyDraft(
      { ...draft, field: { ...draft.field, replace }, cost: draft.cost + WEIGHTS.respelled },
      cases,
      place,
    );
  }
  const errors = findings.filter((found) => found.severity === 'error' && !isDoubt(found));
  // The examples' links are absolute, but another record's link is relative, and the page's URL is unknown.
  if (field.type === 'url' && errors.some(({ code }) => code === 'wrong-type') && !cases[0]!.index.page.baseUrl())
    return verifyDraft({ ...draft, field: { ...draft.field, type: undefined } }, cases, place);
  // All examples matched, so a missing value can only be in a record without an example. Retry as optional.
  if (errors[0]) {
    const isOnlyLacking = errors.every(({ code }) => code === 'missing-field' || code === 'missing-records');
    if (field.optional || !place.parent || !isOnlyLacking || readsRepeatedLink(field, cases, place)) return undefined;
    const isFiltered = [field.select ?? []].flat().some((each) => usesToken(each, 'has', 'not', 'words'));
    const cost = draft.cost + (isFiltered ? WEIGHTS.filteredOut : WEIGHTS.optional);
    return verifyDraft({ ...draft, field: { ...field, optional: true }, cost }, cases, place);
  }
  return {
    ...draft,
    field,
    cost: draft.cost + findings.length * WEIGHTS.finding + spellingCost,
  };
}

/**
 * True if the first record has the field's link on several elements, such as a picture and a title. That is the record's
 * main link, which the other records have too, so a selector that misses some of them is the wrong one.
 */
function readsRepeatedLink(field: Field, [first]: readonly ExampleCase[], place: FieldPlace): boolean {
  const { index, scope } = first!;
  const [trace] = (field.attr === 'href' && index.read(field, place, [scope])?.traces) || [];
  const href = trace?.kind === 'value' ? trace.items[0]?.text : undefined;
  const elements = href ? (scope.roots ?? []).flatMap((root) => index.extraction.order().subtreeOf(root)) : [];
  return elements.filter((element) => element.attribute('href')?.trim() === href).length > 1;
}

/** Returns patterns for separators at the ends of the value that the example lacks: the bar in `28g |` for `28 g`. */
function straySeparatorsOf(example: Example, value: FieldValue): string[] {
  const wanted = itemsOfExample(example);
  return [value].flat().flatMap((item, at) => {
    const text = wanted[at];
    if (typeof item !== 'string' || typeof text !== 'string' || lettersOf(item) !== lettersOf(text)) return [];
    return [...item.matchAll(STRAY_SEPARATORS)].flatMap(({ 0: found, index }) => {
      const mark = found.trim();
      if (index === 0) return text.trim().startsWith(mark) ? [] : `^${escapePattern(mark)}`;
      return text.trim().endsWith(mark) ? [] : `${escapePattern(mark)}$`;
    });
  });
}

function spellingCostOf(example: Example, value: FieldValue | undefined): number {
  if (typeof example !== 'string' || typeof value !== 'string' || normalizeLine(example) === normalizeLine(value))
    return 0;
  return hasSameWordCount(example, value) ? WEIGHTS.respelled : WEIGHTS.otherWords;
}

function learnGroup(cases: readonly ExampleCase[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const fields = learnRecordFields(cases, place.parent, onTick);
  const isOptional = cases.some(({ example }) => example === null);
  const group =
    fields &&
    verifyDraft(
      { field: { optional: isOptional || undefined, fields: fields.fields }, cost: fields.cost },
      cases,
      place,
    );
  return group ? [group] : [];
}

/** Learns every field of a record or group. Each case is one record. Returns undefined if any field fails. */
function learnRecordFields(
  cases: readonly ExampleCase[],
  parent: Field | undefined,
  onTick?: () => void,
): { fields: FieldMap; cost: number } | undefined {
  const names = new Set(cases.flatMap(({ example }) => (isRecordExample(example) ? Object.keys(example) : [])));
  const fields: FieldMap = {};
  let cost = 0;
  for (const name of names) {
    const own = cases.map((each) => ({
      ...each,
      startsList: undefined,
      example: isRecordExample(each.example) ? (each.example as RecordExample)[name] : undefined,
    }));
    const [best] = learnField(own, { name, parent }, 1, onTick);
    if (!best) return undefined;
    fields[name] = best.field;
    cost += best.cost;
  }
  return { fields, cost };
}

function learnLists(
  cases: readonly ExampleCase[],
  place: FieldPlace,
  limit: number,
  onTick?: () => void,
): FieldDraft[] {
  const sets = recordDrafts(cases, place.name)
    .map((sources) => {
      const more = cases.some((each) => findsEarlierList(sources[0]!.field, each, place)) ? WEIGHTS.earlierList : 0;
      return sources.map(({ field, cost }) => ({ field, cost: cost + more }));
    })
    .toSorted((a, b) => a[0]!.cost - b[0]!.cost);
  let lists: FieldDraft[] = [];
  let setsTried = 0;
  for (const sources of sets) {
    if (setsTried === MAX_RECORD_SETS || sources[0]!.cost >= (lists[limit - 1]?.cost ?? Infinity)) break;
    const usable = sources.flatMap(({ field, cost }) => {
      const found = recordCases(field, cases, place);
      if (!found) return [];
      const findsOnlyExamples =
        cases.some(({ example }) => endsWithMore(example)) && found.records.every(({ example }) => example);
      return {
        field,
        cost: cost + found.warnings * WEIGHTS.finding + (findsOnlyExamples ? WEIGHTS.noMore : 0),
        records: found.records,
        isCut: findsOnlyExamples,
      };
    });
    // All sources of one set find the same records, so the fields are learned once.
    const [first] = usable;
    if (!first) continue;
    setsTried++;
    const inner = learnRecordFields(first.records, first.field, onTick);
    // If the fields need `pick` or `:contains`, the source matched the list's container, not a record.
    if (!inner || (first.isCut && Object.values(inner.fields).some(usesPickOrContains))) continue;
    const optional = (place.parent && cases.some(({ example }) => itemsOfExample(example).length === 0)) || undefined;
    lists = sortByCost([
      ...lists,
      ...usable.map(({ field, cost }) => ({
        field: { ...field, optional, fields: inner.fields },
        cost: cost + inner.cost,
      })),
    ]);
  }
  return lists.slice(0, limit);
}

/** True if the examples start a list, and the source also finds the records of another list before them. */
function findsEarlierList(source: Field, page: ExampleCase, place: FieldPlace): boolean {
  if (!page.startsList) return false;
  const scopes = page.index.recordsOf(source, place, [page.scope])?.records[0] ?? [];
  const examples = examplesFor(page, scopes) ?? [];
  const heads = scopes.flatMap(({ roots }) => roots?.[0] ?? []);
  const known = heads.filter((_, at) => examples[at] !== undefined);
  return known.length > 0 && listStartingWith(page.index, known, heads).length < heads.length;
}

function usesPickOrContains(definition: Field | string): boolean {
  const {
    pick,
    select = [],
    fields = {},
  } = typeof definition === 'string' ? ({ select: definition } as Field) : definition;
  return (
    pick !== undefined ||
    [select].flat().some((each) => usesToken(each, 'words')) ||
    Object.values(fields).some(usesPickOrContains)
  );
}

/** Learns a list whose source also matches a few rows that are not records: a header, a total or a blank row. */
function learnFilteredLists(cases: readonly ExampleCase[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const openCases = cases.map((each) => ({ ...each, example: withMore(each.example) }));
  const sets = recordDrafts(openCases, place.name).toSorted((a, b) => a[0]!.cost - b[0]!.cost);
  for (const [source] of sets.slice(0, MAX_RECORD_SETS)) {
    const records = recordCases(source!.field, openCases, place)?.records ?? [];
    const known = records.filter(({ example }) => example !== undefined);
    const inner = known.length < records.length && learnRecordFields(known, source!.field, onTick);
    if (!inner) continue;
    const lists = listsWithoutNonRecords(source!.field, inner.fields, records);
    const verified = cheapestVerified(
      lists.map((field) => ({ field, cost: source!.cost + inner.cost })),
      cases,
      place,
      1,
    );
    if (verified[0]) return verified;
  }
  return [];
}

/**
 * Pairs each record that the source finds with its example. Returns undefined if the records and examples do not fit.
 */
function recordCases(
  source: Field,
  cases: readonly ExampleCase[],
  place: FieldPlace,
): { records: ExampleCase[]; warnings: number } | undefined {
  const all: ExampleCase[] = [];
  let warnings = 0;
  for (const page of groupsBy(cases, ({ index }) => index)) {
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
      // A page without records needs an `empty` rule, which cannot be learned from examples.
      if (!scopes || !examples || (!scopes[0] && !place.parent)) return undefined;
      scopes.forEach((scope, number) => all.push({ index, scope, example: examples[number] }));
    }
  }
  return { records: all.filter(({ example }, at) => example !== undefined || at < MAX_WITHOUT_EXAMPLE), warnings };
}

/**
 * Returns the example for each record. If the list of examples ends with "...", each example is assigned to the next
 * record that contains its identifying value, and the other records get undefined.
 */
function examplesFor({ index, example }: ExampleCase, scopes: readonly Scope[]): Example[] | undefined {
  const records = itemsOfExample(example) as RecordExample[];
  if (example !== undefined && !endsWithMore(example)) return records.length === scopes.length ? records : undefined;
  const [key] = records[0] ? identifyingNamesOf(records) : [];
  let next = 0;
  const examples = scopes.map((scope) => {
    const value = key === undefined ? undefined : firstValueOf(records[next]?.[key]);
    if (value === undefined) return undefined;
    return isInMarkupOrData({ index, scope, example: value }) ? records[next++] : undefined;
  });
  return next === records.length ? examples : undefined;
}

/**
 * Learns an `either` for pages with different designs: one definition for the first page, and another for each page on
 * which the earlier definitions fail.
 */
function learnEither(cases: readonly ExampleCase[], place: FieldPlace, onTick?: () => void): FieldDraft[] {
  const options: FieldDraft[][] = [];
  for (let left = cases.filter(({ example }) => itemsOfExample(example).length > 0); left[0];) {
    const drafts = definitionsFor(left.slice(0, 1), place, MAX_BRANCH_DRAFTS, onTick);
    if (!drafts[0]) return [];
    options.push(drafts);
    left = left.slice(1).filter((each) => !verifyDraft(drafts[0]!, [each], place));
  }
  const choices = [...Array(MAX_BRANCH_DRAFTS).keys()].flatMap((rank) => {
    const either = options.map((drafts) => (drafts[rank] ?? drafts[0]!).field);
    return [either, either.toReversed()].map((order) => ({ field: { either: order }, cost: rank }));
  });
  return options.length > 1 ? cheapestVerified(choices, cases, place, 1) : [];
}

/**
 * Returns a warning for each learned field that rests on a guess, and so could later produce a wrong value without
 * failing. `records` are the examples that contain the fields: one for each page, or for each record of a list.
 */
export function guessWarningsFor(fields: FieldMap, records: readonly RecordExample[], prefix = ''): string[] {
  return Object.entries(fields).flatMap(([name, definition], at, all) => {
    const field: Field = typeof definition === 'string' ? { select: definition } : definition;
    const examples = records.flatMap((record): Example[] => (Object.hasOwn(record, name) ? [record[name]] : []));
    const items = examples.flatMap(itemsOfExample);
    const days = items.flatMap((item) => (typeof item === 'string' && /^\d{4}-(\d\d)-(\d\d)$/.test(item) ? item : []));
    const duplicate = all.slice(0, at).find(([, other]) => isDeepStrictEqual(other, definition));
    const guesses = [
      [field.select ?? field.each ?? field.table ?? []].flat().some((each) => usesToken(each, 'position')) &&
        'it is found by its position, and gives another value if something is put before it.',
      field.preceding !== undefined &&
        items.length > 1 &&
        items.every((item) => isDeepStrictEqual(item, items[0])) &&
        'it is read before each record, and all examples have the same value. Add an example with another value.',
      field.timeZone === 'UTC' && 'the page names no time zone, and UTC was taken. Set "timeZone" to that of the site.',
      DAY_OR_MONTH_FIRST.has(field.format) &&
        days.length > 0 &&
        days.every((day) => day.slice(5, 7) === day.slice(8)) &&
        'the examples do not show whether the day or the month comes first. Check "format".',
      field.optional &&
        examples.every((example) => itemsOfExample(example).length > 0) &&
        'it is optional, as some record without an example lacks it. Check that all of the records are meant.',
      field.attr === 'href' &&
        field.type === undefined &&
        items.some((item) => isValueExample(item) && typeOfExample(item) === 'url') &&
        'some links are relative, and stay so. To make them absolute, learn again with the URL of the page.',
      field.except !== undefined &&
        field.except !== SINGLE_CELL_ROWS &&
        'rows that match "except" are left out. Check that no record can match it.',
      field.default !== undefined &&
        `it gives ${JSON.stringify(field.default)} wherever it finds nothing, also after a change of the markup.`,
      typeof field.where === 'object' && 'rows that "where" names are left out, as a header or a total.',
      duplicate && `it has the same rule as ${prefix}${duplicate[0]}. Add a page on which the two differ.`,
    ];
    return [
      ...guesses.flatMap((guess) => (guess ? `${prefix}${name}: ${guess}` : [])),
      ...guessWarningsFor(field.fields ?? {}, items.filter(isRecordExample), `${prefix}${name}.`),
    ];
  });
}
