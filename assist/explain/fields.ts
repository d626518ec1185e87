// Finds the options for repairing a field. Records are located on the new page first, and then each value inside them.
import { isDeepStrictEqual } from 'node:util';
import { sortByScore, sumOf, uniqueBy } from '../../core/collections';
import { keysWithRole } from '../../core/contract/field-keys';
import type { Field } from '../../core/contract/field-schema';
import type { FieldNode } from '../../core/contract/field-tree';
import { isWithinRule } from '../../core/contract/rule-path';
import type { TraceItem } from '../../core/fields/trace';
import { startTagOf } from '../../core/parse/tree';
import type { Fields, FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import { eitherDefinitions, inPlaceDefinitions, withoutTopReferences } from '../edits/fields';
import { describeTag } from '../elements';
import { formatPatternOf } from '../infer/patterns';
import { learnField } from '../infer/engine';
import { namesOf, stemsOf } from '../infer/markup-names';
import { NAME_KINDS, usesToken } from '../infer/selector-draft';
import { blankRepair, evidenceFor, valueDifference } from './difference';
import {
  concealedReservation,
  movedValueReservation,
  NO_EVIDENCE,
  reservationsAbout,
  widenedReservation,
} from './reservations';
import type { Difference, RuleRepair } from './explanation';
import { recordSetsFor } from './records';
import {
  type FieldComparison,
  definitionForBothPages,
  itemsOn,
  lettersKeyOf,
  tracesOn,
  recordSourceOf,
  recordsSideOf,
  resultsOn,
  type Side,
  traceItemsIn,
} from './sides';
import {
  type FieldReading,
  fieldReadingsOf,
  isInNewMarkup,
  isPlausible,
  type OldValues,
  oldValuesOf,
  usesSemanticSource,
  subjectNamesOf,
} from './values';
import { COUNT, MARGIN, SCORE, SHARE } from './weights';

export interface FieldOption {
  /** The definition that works on the new page. */
  field: Field;
  /** A definition that works on both pages, if there is one. */
  both?: Field;
  score: number;
  rules: RuleRepair[];
  /** The rules inside the field for which no repair was found. */
  lost: Difference[];
}

const MAX_OPTIONS = 3;
const MAX_READINGS_TRIED = 10;
const PLACE_KEYS = keysWithRole('place', 'source');
/**
 * The keys that depend on how a page writes a value. `case` and `map` are excluded, because they express the author's
 * intent.
 */
const STEP_KEYS = keysWithRole('step').filter((key) => key !== 'case' && key !== 'map');
const CONVERSION_KEYS = [...STEP_KEYS, 'format', 'locale', 'unit'] as const;

/**
 * Returns the options of each sibling field. If two fields with different old values would now read the same values,
 * the field with the weaker evidence is searched again without those values.
 */
export function optionsOfSiblings(
  nodes: readonly FieldNode[],
  comparisonFor: (node: FieldNode) => FieldComparison,
): FieldOption[][] {
  const keyOn = (side: Side, field: Field): string => {
    const items = itemsOn(side, field);
    return items.length === 1 ? `${items[0]!.range.start} ${items[0]!.text}` : keyOfItems(items);
  };
  const all = nodes.map((node) => {
    const comparison = comparisonFor(node);
    return { node, comparison, options: optionsFor(node, comparison) };
  });
  const values = all.filter(({ node }) => node.kind === 'value');
  if (values.length < 2 || !values.some(({ options }) => options[0]!.rules[0]))
    return all.map(({ options }) => options);
  const isChanged = ({ options: [best] }: (typeof all)[number]): number => Number(best!.rules.length > 0);
  const claims: { old: string; now: string; texts: string }[] = [];
  const surestFirst = values.toSorted(
    (a, b) => isChanged(a) - isChanged(b) || b.options[0]!.score - a.options[0]!.score,
  );
  for (const each of surestFirst) {
    const { node, comparison } = each;
    const old = keyOn(comparison.old, node.field);
    const others = claims.filter((claim) => claim.old !== old);
    const wanted = each.options[0]!.rules[0] && keyOn(comparison.now, each.options[0]!.field);
    if (wanted && others.some(({ now }) => now === wanted))
      each.options = optionsFor(node, { ...comparison, taken: others.map(({ texts }) => texts) });
    const { field } = each.options[0]!;
    claims.push({ old, now: keyOn(comparison.now, field), texts: keyOfItems(itemsOn(comparison.now, field)) });
  }
  return all.map(({ options }) => options);
}

function keyOfItems(items: readonly TraceItem[]): string {
  return lettersKeyOf(items.map(({ text }) => text));
}

/** Returns a field's options, likeliest first. If the field needs no change, the only option is the field itself. */
function optionsFor(node: FieldNode, comparison: FieldComparison): FieldOption[] {
  comparison.onTick();
  const { field } = node;
  if (node.kind === 'choice') return choiceOptions(node, comparison);
  if (node.sides) return parsedTextOptions(field, node.sides.text, comparison);
  if (node.kind === 'list') return listOptions(node, comparison);
  if (node.kind === 'group') return groupOptions(node, comparison);
  if (field.parts !== undefined) return optionsOfChildren(node, field, 'parts', comparison);
  const isOnPage = field.value === undefined && field.follow === undefined && field.compute === undefined;
  return isOnPage ? valueOptions(node, comparison) : [unchangedOption(field)];
}

/**
 * For a field with `parse`, repairs only the source of the parsed text. The inner selectors apply to that text, not to
 * the page.
 */
function parsedTextOptions(field: Field, text: FieldNode, comparison: FieldComparison): FieldOption[] {
  const removedKeys = (now: Field): string[] => Object.keys(text.field).filter((key) => !(key in now));
  const withText = (now: Field): Field => ({ ...withoutKeys(field, removedKeys(now)), ...now });
  return optionsFor(text, { ...comparison, baselineValues: [], hints: [] }).map(({ field: now, both, ...option }) => ({
    ...option,
    field: withText(now),
    both: both && !both.either ? withText(both) : undefined,
  }));
}

function unchangedOption(field: Field, score = 0): FieldOption {
  return { field, both: field, score, rules: [], lost: [] };
}

function lostOption(node: FieldNode, message: string, oldRange?: Difference['oldRange']): FieldOption {
  return { ...unchangedOption(node.field), lost: [{ rule: node.rule, kind: 'gone', message, oldRange }] };
}

function withoutKeys(field: Field, keys: readonly string[]): Field {
  return Object.fromEntries(Object.entries(field).filter(([key, value]) => value !== undefined && !keys.includes(key)));
}

function valueOptions(node: FieldNode, comparison: FieldComparison): FieldOption[] {
  const { field } = node;
  const old = oldValuesOf(comparison.old, field, comparison.baselineValues);
  const traces = tracesOn(comparison.now, field);
  const currentItems = traceItemsIn(traces ?? []);
  if (!old && traces) return [currentItems[0] ? unchangedOption(field) : optionWithoutOldValues(node, comparison)];
  if (!old) return [lostOption(node, 'The passing page has no value for it to go by.')];
  if (traces && keyOfItems(currentItems) === keyOfItems(old.items)) return [unchangedOption(field)];
  const isReadByCurrentRule = ({ definitions }: FieldReading): boolean => definitions.includes(field);
  const readings = rankedReadings(old, comparison);
  const [first, second] = readings;
  if (first && isReadByCurrentRule(first)) {
    const message = `It reads ${quote(currentItems[0]!.text, 40)} in the new records.`;
    const reservation = comparison.isInNewRecords && movedValueReservation(old, first, second);
    const rules = reservation ? [blankRepair({ rule: node.rule, kind: 'other', message }, reservation)] : [];
    return [{ ...unchangedOption(field, first.score), rules }];
  }
  // An optional value may simply be absent from this page, so a similar value counts only if it is in new markup.
  const isWanted = (reading: FieldReading): boolean =>
    isPlausible(old, reading) && (!traces || currentItems.length > 0 || isInNewMarkup(old, reading));
  const options: FieldOption[] = [];
  const unwritable: FieldReading[] = [];
  for (const reading of readings
    .filter((each) => isReadByCurrentRule(each) || isWanted(each))
    .slice(0, MAX_READINGS_TRIED)) {
    const isSettled = options.length === MAX_OPTIONS || options[0]?.rules.every(({ doubts }) => doubts.length === 0);
    if (isSettled || reading.score < (options[0]?.score ?? -Infinity) - MARGIN.shownValues) break;
    comparison.onTick();
    const now = isReadByCurrentRule(reading) ? field : definitionFor(old, reading, comparison);
    if (!now) unwritable.push(reading);
    else if (now === field) options.push(unchangedOption(field, reading.score));
    else {
      const rivals = readings.filter((other) => other !== reading && !unwritable.includes(other));
      const attr = field.attr && String(field.attr) !== String(now.attr) && !reading.witnesses[0] && now.attr;
      const reservations = [
        ...reservationsAbout(old, reading, rivals, comparison),
        !reading.signs.title && widenedReservation(field, now, comparison),
        attr && `It is now in the attribute ${quote(String(attr))}, which may mean something else.`,
        currentItems[0] && `The rule as it is still gives ${quote(currentItems[0].text, 40)}.`,
        comparison.taken && 'What looks most like it is the value of another field.',
        unwritable[0] && `${quote(unwritable[0].values.texts[0]!, 40)} is likelier, but does not fit the rule.`,
      ].filter((reservation) => typeof reservation === 'string');
      const rules = [{ ...valueRepair(old, reading, now, comparison), rule: node.rule, doubts: reservations }];
      options.push({
        field: now,
        both: definitionForBothPages(field, now, comparison),
        score: reading.score,
        rules,
        lost: [],
      });
    }
  }
  const message = `Nothing on the new page looks like its ${old.texts.length > 1 ? 'values, such as' : 'value,'} ${quote(old.texts[0]!, 40)}.`;
  return options[0] ? options : [traces ? unchangedOption(field) : lostOption(node, message, old.items[0]!.range)];
}

/**
 * Returns the readings, likeliest first. A reading scores higher if the unchanged rule produces it, and lower if it is
 * struck out.
 */
function rankedReadings(old: OldValues, comparison: FieldComparison): FieldReading[] {
  const { field } = old;
  // A match by position proves nothing after a redesign, and neither does a match by a bare tag in different records.
  const place = String(field.select ?? '*');
  const isTrusted =
    !usesToken(place, 'position') &&
    (!comparison.isInNewRecords || usesSemanticSource(field) || usesToken(place, ...NAME_KINDS));
  const stillHolds = ({ definitions, isIncomplete }: FieldReading): boolean =>
    isTrusted && definitions.includes(field) && !isIncomplete;
  const isStruck = ({ values: { elements } }: FieldReading): boolean =>
    Boolean(old.elements[0] && elements[0] && concealedReservation(old.elements[0], elements[0], false));
  const unclaimed = fieldReadingsOf(old, comparison, [...comparison.hints, field]).filter(
    ({ values }) => !comparison.taken?.includes(lettersKeyOf(values.texts)),
  );
  const bonusOf = (reading: FieldReading, at: number): number =>
    (stillHolds(reading) ? SCORE.valueStillHolds : 0) +
    ((at < MAX_READINGS_TRIED || stillHolds(reading)) && isStruck(reading) ? SCORE.concealed : 0);
  return sortByScore(unclaimed.map((reading, at) => ({ ...reading, score: reading.score + bonusOf(reading, at) })));
}

/**
 * Returns the best definition for a reading, preferring one that can be combined with the old definition and has the
 * same kind of source.
 */
function definitionFor(old: OldValues, reading: FieldReading, comparison: FieldComparison): Field | undefined {
  const fits = (field: Field): boolean => definitionForBothPages(old.field, field, comparison) !== undefined;
  const hasSameSourceKind = (field: Field): boolean =>
    PLACE_KEYS.every((key) => (field[key] === undefined) === (old.field[key] === undefined));
  const definitions = definitionsFor(old, reading, comparison.now).toSorted(
    (a, b) => Number(hasSameSourceKind(b)) - Number(hasSameSourceKind(a)),
  );
  // If both pages have the value in the same element, a pattern can distinguish the new format from the old.
  const [form, otherForm] = new Set(reading.values.texts.map(formatPatternOf));
  const withFormatPattern = definitions
    .filter(({ pattern }) => pattern === undefined && otherForm === undefined)
    .map((field) => ({ ...field, pattern: `^${form}$` }));
  return [...definitions, ...withFormatPattern].find(fits) ?? definitions[0];
}

/**
 * Handles a field that has no value on either page. A new class or id that resembles the selector may reveal a rename.
 */
function optionWithoutOldValues({ rule, field }: FieldNode, { old, now }: FieldComparison): FieldOption {
  const stems = subjectNamesOf(field.select).flatMap(stemsOf);
  const known = new Set(old.index.elements.flatMap(namesOf));
  const isRenamed = (name: string): boolean =>
    !known.has(name) && !String(field.select).endsWith(name) && stems.every((stem) => stemsOf(name).includes(stem));
  const element = stems[0] === undefined ? undefined : now.index.elements.find((each) => namesOf(each).some(isRenamed));
  if (!element) return unchangedOption(field);
  const message = `${quote(String(field.select))} matches nothing on either page, but the new ${describeTag(element)} may be what it means.`;
  const repair = blankRepair({ rule, kind: 'renamed', message, range: startTagOf(element) }, message);
  return { ...unchangedOption(field), rules: [repair] };
}

function valueRepair(old: OldValues, reading: FieldReading, now: Field, comparison: FieldComparison): RuleRepair {
  const items = itemsOn(comparison.now, now);
  const countOn = ({ all, scopes }: Side, count: number): number =>
    all && count === scopes.length ? all.length : count;
  const previewOf = (all: readonly TraceItem[]): FieldValue[] =>
    all.slice(0, COUNT.shown).map(({ value }) => value as FieldValue);
  return {
    ...valueDifference(old, reading.values, items[0]!.range, comparison.now),
    before: previewOf(old.items),
    after: previewOf(items),
    counts: [countOn(comparison.old, old.items.length), countOn(comparison.now, items.length)],
    ranges: items.slice(0, COUNT.examined).map(({ range }) => range),
    evidence: evidenceFor(reading.signs, reading.values, old.texts, reading.witnesses),
    doubts: [],
  };
}

/**
 * Returns definitions that produce the reading. They keep the field's conversion steps if possible, and otherwise use
 * learned steps.
 */
function definitionsFor(old: OldValues, reading: FieldReading, now: Side): Field[] {
  const cases = now.scopes.map((scope, at) => ({ index: now.index, scope, example: reading.examples[at] }));
  const isLearned = reading.definitions.length > reading.witnesses.length;
  const drafts = isLearned ? [] : learnField(cases, now.place, MAX_OPTIONS);
  const learned = [...drafts.map(({ field }) => field), ...reading.definitions];
  const own = withoutKeys(old.field, PLACE_KEYS);
  const withOwnSteps = learned
    .filter(({ pattern, split }) => (pattern ?? split) === undefined)
    .map((each) => ({ ...withoutKeys(each, [...CONVERSION_KEYS, 'type', 'optional', 'many']), ...own }));
  const withLearnedSteps = learned.map((each) => ({
    ...withoutKeys(each, own.type ? ['optional', 'many'] : ['optional', 'many', 'type']),
    ...withoutKeys(own, [...CONVERSION_KEYS, 'pick']),
  }));
  const key = lettersKeyOf(reading.values.texts);
  const gives = (field: Field): boolean => {
    const texts = itemsOn(now, field).map(({ text }) => text);
    return (
      texts.length === reading.values.texts.length || (texts.length > 0 && lettersKeyOf([...new Set(texts)]) === key)
    );
  };
  const fitting = withOwnSteps.filter(gives);
  return fitting[0] ? fitting : withLearnedSteps.filter(gives);
}

/** Combines the children's options: first every child's best option, then variants that differ in one child. */
function optionsOfChildren(
  node: FieldNode,
  outer: Field,
  key: 'fields' | 'parts',
  comparison: FieldComparison,
): FieldOption[] {
  const { old, now, baselineValues: known, hints } = comparison;
  const records = known.flat().filter((each) => typeof each === 'object' && each && !Array.isArray(each)) as Fields[];
  const byChild = optionsOfSiblings(node.children, (child) => ({
    ...comparison,
    old: { ...old, place: { ...old.place, name: child.name } },
    now: { ...now, place: { ...now.place, name: child.name } },
    baselineValues: records.map((record) => record[child.name] ?? null),
    hints: hints.flatMap((hint) => hint[key]?.[child.name] ?? []).filter((hint) => typeof hint !== 'string'),
  }));
  const best = byChild.map((options) => options[0]!);
  const choices = [best, ...byChild.flatMap((options, at) => options.slice(1).map((option) => best.with(at, option)))];
  return choices.map((choice) => {
    const fieldOf = (form: 'field' | 'both'): Field => ({
      ...outer,
      [key]: Object.fromEntries(node.children.map(({ name }, at) => [name, choice[at]![form]])),
    });
    const score = sumOf(choice, (option) => option.score) / choice.length;
    const both = choice.every((option) => option.both) ? fieldOf('both') : undefined;
    const [rules, lost] = [choice.flatMap((option) => option.rules), choice.flatMap((option) => option.lost)];
    return { field: fieldOf('field'), both, score, rules, lost };
  });
}

/** Returns a group's options. If the group's element is gone, its fields are searched in the enclosing scope. */
function groupOptions(node: FieldNode, comparison: FieldComparison): FieldOption[] {
  const { field } = node;
  const { select, column, label, preceding } = field;
  if ((select ?? column ?? label ?? preceding) === undefined)
    return optionsOfChildren(node, field, 'fields', comparison);
  const source = { column, label, preceding, each: [select ?? ':scope'].flat().join(', ') };
  const old = recordsSideOf(comparison.old, source);
  if (!old.scopes[0]) return [unchangedOption(field)];
  const now = column === undefined || comparison.now.scopes[0]!.row ? recordsSideOf(comparison.now, source) : undefined;
  if (now?.scopes[0]) return optionsOfChildren(node, field, 'fields', { ...comparison, old, now });
  if (field.optional) return [unchangedOption(field)];
  const options = optionsOfChildren(node, withoutKeys(field, [...PLACE_KEYS, 'pick']), 'fields', {
    ...comparison,
    old,
  });
  const moved = blankRepair({ rule: node.rule, kind: 'gone', message: "The group's element is gone." });
  return options.map((option) => ({
    ...option,
    both: definitionForBothPages(field, option.field, comparison),
    rules: [moved, ...option.rules],
  }));
}

function choiceOptions(node: FieldNode, comparison: FieldComparison): FieldOption[] {
  const { field } = node;
  const currentTraces = tracesOn(comparison.now, field);
  if (currentTraces?.some(({ isFound }) => isFound)) return [unchangedOption(field)];
  const [trace] = tracesOn(comparison.old, field) ?? [];
  const at = Number(/either\[(\d+)\]/.exec(trace?.rule ?? '')?.[1] ?? 0);
  const used = node.children.find(({ rule }) => isWithinRule(rule, `${node.rule}.either[${at}]`))!;
  return optionsFor(used, comparison).map((option) => {
    if (!option.rules[0]) return { ...option, field, both: field };
    const either = [option.field, ...field.either!];
    return { ...option, field: { ...field, either }, both: definitionForBothPages(field, option.field, comparison) };
  });
}

function listOptions(node: FieldNode, comparison: FieldComparison): FieldOption[] {
  const { field } = node;
  const source = recordSourceOf(field);
  const old = recordsSideOf(comparison.old, source, field);
  const currentResults = resultsOn(comparison.now, field);
  // A list that reads `top` is compared without its computed fields, so equal results do not prove that nothing
  // changed.
  const isSame =
    withoutTopReferences(field) === field && isDeepStrictEqual(currentResults, resultsOn(comparison.old, field));
  if (currentResults && (currentResults.flat().length === 0 || isSame)) return [unchangedOption(field)];
  if (!old.scopes[0])
    return [
      currentResults ? unchangedOption(field) : lostOption(node, 'The passing page has no record of it to go by.'),
    ];
  const rest = withoutKeys(field, Object.keys(source));
  const all = recordSetsFor(node, old, comparison).map((set) => {
    const now = recordsSideOf(comparison.now, set.sources[0]!, field);
    const inRecords = { ...comparison, old, now, hints: set.hints, isInNewRecords: set.repair !== undefined };
    const options = optionsOfChildren(node, { ...set.sources[0], ...rest }, 'fields', inRecords);
    const results = options[0]!.lost[0] ? undefined : resultsOn(comparison.now, options[0]!.field);
    const records = results?.flat().map((record) => JSON.stringify(record));
    return { set, options, records: records ?? [], lostCount: options[0]!.lost.length + Number(!records) };
  });
  // Drop record sets in which no field was found, which are some other list, and merge sets that have the same values.
  const plausible = all
    .filter(({ set, options }) => !set.repair || options[0]!.lost.length < node.children.length)
    .toSorted((a, b) => a.lostCount - b.lostCount);
  const distinct = uniqueBy(plausible, ({ records }) => records.join());
  const options = distinct.flatMap(({ set, options: inner, records }, rank) => {
    const own = new Set(records);
    const rival = distinct.find(
      (other) => other.set.score > set.score - MARGIN.rival && other.records.some((record) => !own.has(record)),
    );
    const reservations = [
      rival && `Another list, of ${rival.records.length}, could be meant as well.`,
      set.repair && !set.keepsName && !areSameRecords(field, inner[0]!.field, comparison) && NO_EVIDENCE,
      set.repair && widenedReservation(field, set.sources[0]!, comparison),
    ].filter((reservation) => typeof reservation === 'string');
    const repair = set.repair && { ...set.repair, doubts: [...set.repair.doubts, ...reservations] };
    return inner.slice(0, rank === 0 ? undefined : 1).map((option): FieldOption => {
      const both =
        (!repair && option.both) ||
        definitionForBothPages(field, option.field, comparison, listDefinitions(field, option, set.sources));
      const rules = repair ? [repair, ...option.rules] : option.rules;
      return { ...option, score: set.score + option.score - inner[0]!.score, both, rules };
    });
  });
  if (options[0])
    return options.toSorted((a, b) => a.lost.length - b.lost.length || b.score - a.score).slice(0, MAX_OPTIONS + 1);
  const message = 'Nothing on the new page looks like its records.';
  return [currentResults ? unchangedOption(field) : lostOption(node, message, old.scopes[0].anchor)];
}

/**
 * True if most new records have a value that identified an old record, or if every field still reads the same column,
 * label or data path.
 */
function areSameRecords(old: Field, now: Field, comparison: FieldComparison): boolean {
  const recordsOn = (side: Side, field: Field): Fields[] => (resultsOn(side, field)?.flat() ?? []) as Fields[];
  const [before, after] = [recordsOn(comparison.old, old), recordsOn(comparison.now, now)];
  const isStated = ([name, field]: [string, Field | string]): boolean =>
    typeof field !== 'string' && usesSemanticSource(field) && isDeepStrictEqual(field, old.fields![name]);
  const isMostlyKnown = (name: string): boolean => {
    const known = new Set(before.map((record) => JSON.stringify(record[name])));
    const kept = new Set(after.map((record) => JSON.stringify(record[name])).filter((value) => known.has(value)));
    return known.size > SHARE.most * before.length && kept.size > SHARE.most * after.length;
  };
  return Object.entries(now.fields!).every(isStated) || Object.keys(now.fields!).some(isMostlyKnown);
}

/**
 * Returns definitions of a list for both pages: first with shared fields and a combined source, then as an `either`.
 */
function listDefinitions(old: Field, { field, both }: FieldOption, sources: readonly Field[]): Field[] {
  const withSource = (source: Field, form: Field): Field => ({
    ...source,
    ...withoutKeys(form, Object.keys(recordSourceOf(form))),
  });
  const sameKind = sources.filter((source) => isDeepStrictEqual(Object.keys(source), Object.keys(recordSourceOf(old))));
  return [
    ...(both
      ? sameKind.flatMap((source) =>
          inPlaceDefinitions(withSource(recordSourceOf(old), both), withSource(source, both)),
        )
      : []),
    ...sources.flatMap((source) => eitherDefinitions(old, withSource(source, field))),
  ];
}
