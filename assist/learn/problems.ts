// Explains in one line why a field cannot be learned.
import type { Field } from '../../core/contract/field-schema';
import { formatPath, isWithinRule, type RulePath } from '../../core/contract/rule-path';
import { resultOf } from '../../core/fields/trace';
import { type Element, rawTextOf } from '../../core/parse/tree';
import { countWhile } from '../../core/range';
import { plural, quote } from '../../core/wording';
import { learnField, ambiguousDefinitionsFor } from '../infer/engine';
import {
  type ExampleCase,
  type Example,
  type ExampleType,
  firstValueOf,
  identifyingNamesOf,
  isRecordExample,
  itemsOfExample,
  MORE_MARKER,
  textOfExample,
  typeOfExample,
  type ValueExample,
  valuesIn,
  withMore,
} from '../infer/examples';
import { dataPathsIn } from '../infer/data';
import { alignmentsOf, isInMarkupOrData, isInMarkup } from '../infer/occurrences';
import { lettersOf, type PageIndex } from '../infer/page-index';
import type { LearningProblem } from './learned';

/** The most missing values to report. Each needs a search of the whole page, and a few are enough for the user. */
const MAX_MISSING = 20;
/** The fewest letters for a partial match to be reported. A shorter prefix could match any page. */
const MIN_SHARED_START = 30;
const UNPARSED_MESSAGES: Partial<Record<ExampleType, string>> = {
  date: 'no text on the page reads as this date. It needs its year.',
  datetime: 'no text on the page reads as this time. It needs its year and time zone.',
  money: 'no text on the page reads as this amount.',
  boolean: 'no text on the page is yes, no, true or false with this meaning.',
};

/** The problems that prevent a field from being learned, and the part of the field that can still be learned. */
export interface Diagnosis {
  /** One problem for the field, or one for each inner field that cannot be learned. */
  problems: LearningProblem[];
  /** The examples without the problematic inner fields, if the remaining fields can be learned. */
  rest?: ExampleCase[];
}

/** Diagnoses a field for which no definition was found. `pageNames` has one name for each case. */
export function diagnose(
  name: string,
  cases: readonly ExampleCase[],
  pageNames: readonly string[],
  onTick: () => void,
): Diagnosis {
  const leaves = [
    ...new Set(cases.flatMap(({ example }) => valuesIn(example, []).map(({ path }) => leafPathOf(path)))),
  ];
  const casesWithOnly = (kept: readonly string[]): ExampleCase[] =>
    cases.map((each) => ({ ...each, example: withLeaves(each.example, kept, []) }));
  const canLearn = (kept: readonly string[]): boolean =>
    kept.length > 0 && learnField(casesWithOnly(kept), { name }, 1, onTick).length > 0;
  const missing = new Map(leaves.map((leaf) => [leaf, missingValuesProblem(name, casesWithOnly([leaf]), pageNames)]));
  const leavesOnPage = leaves.filter((leaf) => !missing.get(leaf));
  const missingProblems = [...missing.values()].filter((problem) => problem !== undefined);
  const key = keyOf(casesWithOnly(leavesOnPage));
  if (key && !key.isInOrder) {
    const message = `Its records are not in the page's order, to judge by "${key.name}". List them as the page does.`;
    return { problems: [{ path: name, message }, ...missingProblems] };
  }
  // Learn the key first, because it locates the records in which the other fields are searched.
  leavesOnPage.sort((a, b) => Number(b === key?.name) - Number(a === key?.name));
  let kept = missingProblems[0] && canLearn(leavesOnPage) ? leavesOnPage : [];
  // Also try fields with values that are not on the page, because such a value may be a `default`.
  const others = leaves.length > 1 ? [...leavesOnPage, ...leaves.filter((leaf) => missing.get(leaf))] : [];
  for (const leaf of others)
    if (
      !kept.includes(leaf) &&
      kept.length + 1 < leaves.length &&
      (kept[0] || !missing.get(leaf)) &&
      canLearn([...kept, leaf])
    )
      kept = [...kept, leaf];
  if (kept.length === 0)
    return {
      problems:
        leavesOnPage[0] === undefined && missingProblems[0]
          ? missingProblems
          : [
              noRuleProblem(
                name,
                leavesOnPage[0] === undefined ? cases : casesWithOnly(leavesOnPage),
                pageNames,
                onTick,
              ),
              ...missingProblems,
            ],
    };
  const message = 'Its values are on the page, but no rule was found that gives just them beside the other fields.';
  const unlearnedLeaves = leaves.filter((leaf) => !kept.includes(leaf));
  return {
    problems: unlearnedLeaves.map((leaf) => missing.get(leaf) ?? { path: `${name}.${leaf}`, message }),
    rest: casesWithOnly(kept),
  };
}

/** Returns the field that best distinguishes the first page's records, if its values are in the markup. */
function keyOf([first]: readonly ExampleCase[]): { name: string; isInOrder: boolean } | undefined {
  const { index, scope, example } = first!;
  const records = Array.isArray(example) ? example.filter(isRecordExample) : [];
  const [name] = records[0] && !scope.json ? identifyingNamesOf(records) : [];
  if (name === undefined) return undefined;
  const keys = records.map((record) => ({ index, scope, example: firstValueOf(record[name])! }));
  return keys.every(isInMarkup) ? { name, isInOrder: !alignmentsOf(keys, 2).next().done } : undefined;
}

/** Formats a value's path without array indexes, so that the same field of every record has the same path. */
function leafPathOf(path: RulePath): string {
  return formatPath(path.filter((step) => typeof step === 'string'));
}

/** Returns the example with only the given fields in its records. */
function withLeaves(example: Example, leaves: readonly string[], path: RulePath): Example {
  if (Array.isArray(example)) return example.map((item) => withLeaves(item, leaves, path));
  if (!isRecordExample(example)) return example;
  const isKept = (name: string): boolean => leaves.some((leaf) => isWithinRule(leaf, leafPathOf([...path, name])));
  const entries = Object.entries(example).filter(([name]) => isKept(name));
  return Object.fromEntries(entries.map(([name, inner]) => [name, withLeaves(inner, leaves, [...path, name])]));
}

function missingValuesProblem(
  name: string,
  cases: readonly ExampleCase[],
  pageNames: readonly string[],
): LearningProblem | undefined {
  const missing = missingValuesOf(name, cases);
  if (!missing[0]) return undefined;
  const [{ page, path, value }] = missing;
  const count =
    missing.length === MAX_MISSING
      ? `At least ${MAX_MISSING - 1} more values`
      : plural(missing.length - 1, 'more value');
  const others = missing[1] ? ` ${count} could not be read, such as ${missing[1].path}.` : '';
  return { page: pageNames[page], path, message: describeUnreadable(value, cases[page]!.index) + others };
}

function noRuleProblem(
  name: string,
  cases: readonly ExampleCase[],
  pageNames: readonly string[],
  onTick: () => void,
): LearningProblem {
  if (cases.every(({ example }) => valuesIn(example, []).length === 0))
    return { path: name, message: 'No page has a value for it to learn from.' };
  const empty = cases.findIndex(({ example }) => Array.isArray(example) && example.length === 0);
  if (empty >= 0 && cases.some(({ example }) => itemsOfExample(example).some(isRecordExample))) {
    const message = 'A page without records needs an "empty" rule. Learn from the other pages, and then add one.';
    return { page: pageNames[empty], path: name, message };
  }
  const openEndedCases = cases.map((each) => ({ ...each, example: withMore(each.example) }));
  const isList = cases.some(({ example }, at) => example !== openEndedCases[at]!.example);
  const [longer] = isList ? learnField(openEndedCases, { name }, 1, onTick) : [];
  for (const [at, { index, scope, example }] of longer ? cases.entries() : []) {
    const count = [index.read(longer!.field, { name }, [scope])?.traces.map(resultOf)[0]].flat().length;
    const exampleCount = itemsOfExample(example).length;
    const message = `The page has ${plural(count, 'item')} like these ${exampleCount}, and no rule tells them from the rest. To take all, end the list with "${MORE_MARKER}".`;
    if (count > exampleCount) return { page: pageNames[at], path: name, message };
  }
  const advice = isList
    ? "Check that they are in the page's order, or learn fewer fields at once."
    : 'Write its rule by hand, or give a page with another value.';
  return { path: name, message: `Its values are on the page, but no rule was found that gives just them. ${advice}` };
}

/**
 * Returns a problem that asks for more input if the example occurs in several parts of the page, any of which could be
 * meant.
 */
export function ambiguityProblem(name: string, cases: readonly ExampleCase[]): LearningProblem | undefined {
  const [first, second] = ambiguousDefinitionsFor(cases, { name }).map(describeSource);
  if (!second) return undefined;
  const message = `${JSON.stringify(cases[0]!.example)} is in several places, such as ${first} and ${second}, and nothing shows which is meant. Add a page on which they differ, or name the field as the page names the value.`;
  return { path: name, message };
}

function describeSource({ parts = {}, ld, json, label, table, select }: Field): string {
  const [part] = Object.values(parts) as Field[];
  return part ? describeSource(part) : quote(String(ld ?? json ?? label ?? table ?? select));
}

function missingValuesOf(
  name: string,
  cases: readonly ExampleCase[],
): { page: number; path: string; value: ValueExample }[] {
  const missing = [];
  for (const [page, { index, scope, example }] of cases.entries()) {
    const isOnPage = new Map<ValueExample, boolean>();
    for (const { value, path } of valuesIn(example, [name])) {
      if (!isOnPage.has(value)) isOnPage.set(value, isInMarkupOrData({ index, scope, example: value }));
      if (!isOnPage.get(value)) missing.push({ page, path: formatPath(path), value });
      if (missing.length === MAX_MISSING) return missing;
    }
  }
  return missing;
}

/** True if the value is in the raw text of a `noscript`, which is not parsed unless the contract keeps it. */
export function isInNoscript(value: ValueExample, index: PageIndex): boolean {
  return rawTextElementWith(value, index)?.name === 'noscript';
}

function rawTextElementWith(value: ValueExample, { page }: PageIndex): Element | undefined {
  return page.document.elements.findLast(
    (element) => /^(?:script|noscript|template|svg|iframe)$/.test(element.name) && mentions(rawTextOf(element), value),
  );
}

/** True if the text contains the value. A number must match as a whole. A string may differ in case and punctuation. */
function mentions(text: string, value: ValueExample): boolean {
  const written = textOfExample(value);
  // Match a date exactly. A loose match could find its digits in a URL, and report the date as present.
  if (typeOfExample(value).startsWith('date')) return text.includes(written);
  if (typeof value === 'string')
    return text.includes(written) || lettersOf(text).includes(lettersOf(written) || written);
  const numbers = text.match(/\d+(?:[.,]\d+)*/g) ?? [];
  return numbers.some((number) => [number, number.replaceAll(',', '')].map(Number).includes(Math.abs(Number(written))));
}

/**
 * Describes where the page has a value that no rule can read. Says "not on the page" only if the source lacks it
 * entirely.
 */
function describeUnreadable(value: ValueExample, index: PageIndex): string {
  const quotedValue = typeof value === 'string' ? quote(value) : JSON.stringify(value);
  const texts = [index.textOf(index.elements[0]!), ...dataPathsIn(index, index.scope).flatMap((path) => path.texts)];
  if (texts.some((text) => mentions(text, value)))
    return `${quotedValue} is on the page only inside a longer value, or spread over several, and no rule was found that cuts it out.`;
  const short = typeof value === 'number' ? abbreviationOf(value, texts[0]!) : undefined;
  if (short)
    return `${quotedValue} is on the page only as ${quote(short)}, which is not read as a number. Learn it as text, or write its rule by hand.`;
  const holder = rawTextElementWith(value, index)?.name;
  if (holder === 'script')
    return `${quotedValue} is only in a script. Read it with "select", "after" and "json", or with "pattern".`;
  if (holder === 'noscript')
    return `${quotedValue} is only in a <noscript>. Name that in "text.keep", and learn again.`;
  if (holder) return `${quotedValue} is only inside <${holder}>, whose content is no part of the page's text.`;
  if (mentions(index.page.document.source, value) && typeof value === 'string')
    return `${quotedValue} is only in the page's markup or comments, where no rule was found that reads it.`;
  const unparsedMessage = UNPARSED_MESSAGES[typeOfExample(value)];
  if (unparsedMessage) return `${quotedValue}: ${unparsedMessage}`;
  const words = textOfExample(value).split(/\s+/);
  const shared = countWhile([...words.keys()], (at) =>
    index.letters.includes(lettersOf(words.slice(0, at + 1).join(''))),
  );
  if (lettersOf(words.slice(0, shared).join('')).length >= MIN_SHARED_START)
    return `The page has the start of ${quotedValue}, but differs from ${quote(words.slice(shared).join(' '))} on.`;
  return mentions(index.page.document.source, value)
    ? `${quotedValue} is in no text or data of the page.`
    : `${quotedValue} is not on the page.`;
}

/** Returns the place where the text writes the number with a multiplier, such as `5.2k` or `3 million`. */
function abbreviationOf(value: number, text: string): string | undefined {
  const powers: Record<string, number> = { k: 3, t: 3, m: 6, b: 9 };
  const matches = text.matchAll(/(?<![\d.,])(\d+(?:[.,]\d+)?) ?(k|m|bn?|thousand|million|billion)\b/gi);
  return [...matches].find(
    ([, digits, word]) => Number(`${digits!.replace(',', '.')}e${powers[word![0]!.toLowerCase()]}`) === value,
  )?.[0];
}
