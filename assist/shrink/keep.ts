// Decides what a shrunk page must keep: its verdict and values, the rules' matches, and the context of each failure.
import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../../core/analyse';
import { maxBy } from '../../core/collections';
import { fieldAt, readsJson, selectorsOf, valuesOf } from '../../core/contract/plan';
import { parsePath } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import type { Trace, TraceItem } from '../../core/fields/trace';
import { type Element, parentOf, rangeOf, startTagOf } from '../../core/parse/tree';
import { containsRange, type Range } from '../../core/range';
import type { Finding } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { findMarker } from '../../core/text/search';
import { nearest } from '../../core/wording';
import { innermostElementAt, isWholePage } from '../elements';
import { nameStemsOf } from '../infer/likeness';
import { namesOf, stemsOf } from '../infer/markup-names';
import { type PageIndex, pageIndexOf } from '../infer/page-index';
import { isSectionHead, mainListIn } from '../infer/similar';
import { firstErrorsOf, verdictKeyOf } from '../pages';
import { type Fragment, remainingFragments } from './fragments';

/** Two records are kept, because one record would not show a list's order or keys. */
const KEPT_RECORDS = 2;
/** A longer value, such as an article's body, may be shortened. */
const MAX_KEPT_VALUE = 200;
/** This many items are enough to show the format of a list's values. */
const KEPT_GUESSED_ITEMS = 4;
const MAX_CONTEXT_ELEMENTS = 12;
/** The number of levels around a value whose elements keep their ids and classes. */
const NAMED_LEVELS = 9;
/** The longest text that is kept as context. Longer text is prose, while shorter text could be a value. */
const MAX_CONTEXT_TEXT = 40;

/**
 * Returns a test of whether a smaller page has the same verdict for the same causes, and only values that the original
 * had.
 */
export function sameOutcomeTest(original: Analysis): (smaller: Analysis) => boolean {
  const verdict = verdictKeyOf(original.result);
  const causes = firstErrorsOf(original.result).map((error) =>
    causeOf(original.findings.find(({ code, rule }) => code === error.code && rule === error.rule)!),
  );
  return ({ result, findings, trace = [] }) => {
    if (verdictKeyOf(result) !== verdict) return false;
    const found = new Set(findings.map(causeOf));
    return causes.every((cause) => found.has(cause)) && areSubsetOf(trace, original.trace ?? [], KEPT_RECORDS);
  };
}

/**
 * Returns a key for a finding's cause: its data without counts, indexes and line numbers, and with long texts
 * truncated.
 */
function causeOf({ code, rule, data }: Finding & { data?: unknown }): string {
  const withoutCounts = (text: string): string =>
    text.replace(/("(?:[^"\\]|\\.)*")|\d+(?: [a-z]+)?/g, (_, quoted?: string) => quoted ?? '#');
  return JSON.stringify([code, rule, data], (key, value: unknown) => {
    if (typeof value !== 'string') return typeof value === 'number' ? undefined : value;
    return key === 'text' || key === 'rest' ? value.slice(0, MAX_CONTEXT_TEXT) : withoutCounts(value);
  });
}

function areSubsetOf(traces: readonly Trace[], originals: readonly Trace[], fewestRecords: number): boolean {
  return originals.every((original, index) => {
    const trace = traces[index];
    if (trace?.state !== original.state || trace.rule !== original.rule) return false;
    if (trace.computed && original.computed) {
      if (!areSubsetOf(trace.computed.parts, original.computed.parts, fewestRecords)) return false;
      // A value that is computed from a list, such as a sum, may change as the list shrinks.
      if (original.computed.inputs.some((input) => input.trace && Array.isArray(input.value))) return true;
    }
    if (trace.kind === 'value' && original.kind === 'value') {
      return (
        isSubsequence(trace.items, original.items, isSameItem) &&
        areSubsetOf(trace.parts ?? [], original.parts ?? [], 1)
      );
    }
    return (
      trace.kind !== 'value' &&
      original.kind !== 'value' &&
      trace.records.length >= Math.min(fewestRecords, original.records.length) &&
      isSubsequence(trace.records, original.records, (a, b) =>
        areSubsetOf(a.fields, b.fields, trace.kind === 'group' ? fewestRecords : 1),
      )
    );
  });
}

function isSameItem({ value, text }: TraceItem, original: TraceItem): boolean {
  const isSameValue = isDeepStrictEqual(value, original.value);
  if (original.text.length <= MAX_KEPT_VALUE) return text === original.text && isSameValue;
  return isSameValue || JSON.stringify(original.value).length > MAX_KEPT_VALUE;
}

function isSubsequence<T>(some: readonly T[], all: readonly T[], matches: (one: T, original: T) => boolean): boolean {
  let index = 0;
  for (const original of all) if (index < some.length && matches(some[index]!, original)) index++;
  return index === some.length;
}

/** Returns the ranges that the rules depend on. Pinning these ranges first avoids most of the search. */
export function evidenceRanges({ page, result, trace }: Analysis, { require }: Config): Range[] {
  const failed = new Set(result.findings.map(({ rule }) => rule));
  const required = require.flatMap((rule, index) => {
    const needsMatch = rule.minLength === undefined && rule.maxLineLength === undefined && rule.min !== 0;
    const found = needsMatch && !failed.has(`require[${index}]`) && findMarker(page!, rule, `require[${index}]`);
    return found ? found.range : [];
  });
  const errors = firstErrorsOf(result).flatMap(({ range }) => range ?? []);
  return [startTagOf(page!.roots[0]!), ...required, ...errors, ...valueRanges(trace ?? [], KEPT_RECORDS)];
}

function valueRanges(traces: readonly Trace[], count: number): Range[] {
  return traces.flatMap((trace) => {
    if (trace.computed) return valueRanges(trace.computed.parts, count);
    if (trace.kind === 'value')
      return trace.parts ? valueRanges(trace.parts, 1) : trace.items.slice(0, 1).map(({ range }) => range);
    const inner = trace.kind === 'group' ? count : 1;
    return trace.records.slice(0, count).flatMap(({ fields }) => valueRanges(fields, inner));
  });
}

/**
 * Guesses where a missing field's content is now. For a list, returns the first items under a name or heading like the
 * field's name. For a single value, returns the main heading.
 */
export function guessedContentRanges({ result }: Analysis, config: Config, index: PageIndex): Range[] {
  return firstErrorsOf(result).flatMap(({ code, rule = '' }) => {
    const field = /^missing-(?:field|records)$/.test(code) ? fieldAt(config.fields, rule) : undefined;
    if (!field || field.parent) return [];
    const stems = stemsOf(String(field.path.at(-1)));
    const hasFieldName = (own: string[]): boolean => stems.length > 0 && stems.every((stem) => own.includes(stem));
    const isHeading = (element: Element): boolean =>
      isSectionHead(element) && hasFieldName(stemsOf(index.textOf(element)));
    const holders = index.elements.flatMap((element) =>
      hasFieldName(nameStemsOf(element))
        ? element
        : isHeading(element)
          ? (parentOf(index.wrappersOf(element).at(-1)!) ?? [])
          : [],
    );
    const lists = holders
      .filter((holder) => !isWholePage(holder))
      .slice(0, MAX_CONTEXT_ELEMENTS)
      .map((holder) => mainListIn(index, holder, KEPT_RECORDS));
    const isList = field.kind === 'list' || (field.kind === 'value' && field.many);
    const items = isList
      ? maxBy(lists, ({ length }) => length)
      : index.elements.filter((element) => element.name === 'h1').slice(0, 1);
    return (items ?? []).slice(0, KEPT_GUESSED_ITEMS).map(rangeOf);
  });
}

/** For a failure without a known repair, returns the elements that the failing rules were probably meant to match. */
export function intendedMatchRanges({ page, result }: Analysis, config: Config): Range[] {
  const elements = firstErrorsOf(result).flatMap((finding) =>
    intendedMatchesOf(finding, page!, config, result.meta.checkedAt),
  );
  return elements.map(rangeOf);
}

function intendedMatchesOf(
  { code, rule = '', range }: Finding,
  page: PageText,
  config: Config,
  now: string,
): Element[] {
  if (!/^missing-(?!heading|column)/.test(code)) return [];
  const field = fieldAt(config.fields, rule);
  const record =
    field && (field.parent ?? readsJson(field.source)) && range && innermostElementAt(page.document.elements, range);
  if (record) return [record];
  const [key, index] = parsePath(rule);
  const ownSelector = key === 'require' ? config.require[Number(index)]?.select : config.text.root;
  const wanted = String(field ? valuesOf(selectorsOf(field)) : ownSelector).match(/[.#][\w-]+/g) ?? [];
  const names = new Set(page.document.elements.flatMap(namesOf));
  const lost = wanted.findLast((name) => !names.has(name));
  const similar = lost && ([...names].find((name) => name.includes(lost.slice(1))) ?? nearest(lost, names, String));
  const named = similar ? page.document.elements.filter((element) => namesOf(element).includes(similar)) : [];
  const found =
    named.length === 0 && field?.kind === 'list'
      ? mainListIn(pageIndexOf(page, config, now), page.roots[0]!, KEPT_RECORDS)
      : named;
  const heading = page.headings()[0]?.element;
  return found.length > 0 ? found.slice(0, KEPT_RECORDS) : heading ? [heading] : [];
}

/**
 * Pins the fragments that enclose a range, down to an element or text but not its words. Returns them, outermost first.
 */
export function pin(top: Fragment, range: Range): Fragment[] {
  const isAround = (fragment: Fragment): boolean => fragment.kind !== 'word' && containsRange(fragment, range);
  const mayHold = (fragment: Fragment): boolean => isAround(fragment) || fragment.hasMovedParts === true;
  const around = range.end > range.start ? remainingFragments(top, mayHold).filter(isAround) : [];
  const outer: Fragment[] = [];
  for (let fragment = around.at(-1)?.parent; fragment; fragment = fragment.parent) outer.push(fragment);
  const path = [...new Set([...outer.toReversed(), ...around])];
  for (const fragment of path) fragment.isPinned = true;
  return path;
}

/**
 * Like `pin`, but also pins the first elements in the range, with the names and short texts that a new selector would
 * need.
 */
export function pinAsContext(top: Fragment, range: Range): void {
  const path = pin(top, range).filter(({ kind }) => kind === 'element');
  const inner = remainingFragments(path.at(-1) ?? top, ({ kind }) => kind === 'element').filter(
    (fragment) => fragment.kind === 'element' && !/^(?:script|style|svg|textarea)$/.test(fragment.name ?? 'script'),
  );
  const contextElements = new Set(inner.slice(0, MAX_CONTEXT_ELEMENTS));
  for (const element of [...path.slice(-3), ...contextElements]) {
    element.isPinned = true;
    if (element.name === 'html' || element.name === 'body') continue;
    if (element.name === 'script') pinJsonOutline(element);
    pinNames(element);
    const texts = contextElements.has(element) ? element.parts.filter(({ kind }) => kind === 'text') : [];
    for (const text of texts.filter((each) => lengthOf(each) > 0 && lengthOf(each) <= MAX_CONTEXT_TEXT))
      for (const fragment of remainingFragments(text)) fragment.isPinned = true;
  }
}

/** Returns the ranges of a value, the heading above it and the short text before it. */
export function withSurroundings(index: PageIndex, value: Range): Range[] {
  const element = index.elementAt(value);
  if (!element || index.sizeOf(element) === 0) return [value];
  const labels = index.textNodesBeside(element, -1, 1).filter(({ start, end }) => end - start <= MAX_CONTEXT_TEXT);
  return [element, index.headingBefore(element) ?? [], labels.map(({ node }) => node)].flat().map(rangeOf);
}

/** Pins all text in a range, and the names of the enclosing elements. */
export function pinWhole(top: Fragment, range: Range): void {
  pinAsContext(top, range);
  const path = pin(top, range);
  for (const element of path.slice(-NAMED_LEVELS)) pinNames(element);
  const inner = path.at(-1);
  if (!inner || inner.name === 'script') return;
  const parts = remainingFragments(inner, ({ kind }) => kind !== 'tag').filter((part) => containsRange(range, part));
  for (const part of parts) if (part.kind !== 'tag') part.isPinned = true;
}

function pinNames({ name, parts }: Fragment): void {
  const attributes =
    name === 'html' || name === 'body' ? [] : parts.flatMap((part) => (part.kind === 'tag' ? part.parts : []));
  const names = attributes.filter((attribute) => /^(?:id|class|datetime|itemprop)$/.test(attribute.name!));
  for (const fragment of names.flatMap((each) => remainingFragments(each))) fragment.isPinned = true;
}

/** Pins a script's first JSON objects and arrays, without their values. That is enough to show a renamed key. */
function pinJsonOutline(script: Fragment): void {
  const containers = remainingFragments(script).filter(
    ({ kind, parts }) => kind === 'text' || (kind === 'word' && parts.length > 0),
  );
  for (const container of containers.slice(0, MAX_CONTEXT_ELEMENTS)) container.isPinned = true;
}

function lengthOf(text: Fragment): number {
  return text.parts.reduce((sum, { open }) => sum + open.trim().length, 0);
}
