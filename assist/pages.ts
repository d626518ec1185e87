// The pages that help for an author is given, and the questions that all of it asks of them.
import { analyse, type Analysis, type Given, type Input } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { innerTraces, sourcesOf, type Trace } from '../core/fields/trace';
import type { Element } from '../core/parse/tree';
import type { Range } from '../core/range';
import { errorsOf, type Finding, type Result } from '../core/result';
import { quote } from '../core/wording';
import { type PageIndex, pageIndexOf } from './infer/page-index';

export interface Page {
  /** What reports call it. */
  name: string;
  input: Input;
  given: Given;
}

/** A page under a contract. */
export interface CheckedPage {
  name: string;
  given: Given;
  analysis: Analysis;
}

export interface Fixture extends CheckedPage {
  /** By its expectation, or without one by its verdict. */
  shouldPass: boolean;
  isRecorded: boolean;
}

/** It may throw, to cancel the work. */
export type OnProgress = (done: number, total: number) => void;

export function analysePage({ input, given }: Page, contract: Contract): Analysis {
  return analyse(input, contract, given);
}

export function checkPage(page: Page, contract: Contract): CheckedPage {
  return { name: page.name, given: page.given, analysis: analysePage(page, contract) };
}

/** For a page that could be parsed. */
export function indexOfPage({ analysis, given }: CheckedPage, { config }: Contract): PageIndex {
  return pageIndexOf(analysis.page!, config, given.now);
}

/** The status, and which rules fail with which codes. */
export function verdictKeyOf(result: Pick<Result, 'status' | 'findings'>): string {
  const errors = errorsOf(result).map(({ code, rule }) => `${code} ${rule ?? ''}`);
  return [result.status, ...new Set(errors.toSorted())].join('\n');
}

/** Every field of every record, each before the fields or parts that it holds. */
export function allTraces(traces: readonly Trace[] = []): Trace[] {
  return traces.flatMap((trace) => [trace, ...allTraces(innerTraces(trace))]);
}

/** Where a field's records or values are. */
export function rangesOf({ trace }: Pick<Analysis, 'trace'>, rule: string): Range[] {
  return allTraces(trace)
    .filter((other) => other.rule === rule)
    .flatMap((other) => (other.kind === 'value' ? sourcesOf(other) : other.records).map(({ range }) => range));
}

/** A rule that fails in every record need only fail in one. */
export function firstErrorsOf(result: Pick<Result, 'findings'>): Finding[] {
  const firsts = new Map<string, Finding>();
  for (const finding of errorsOf(result)) {
    const key = `${finding.code} ${finding.rule}`;
    if (!firsts.has(key)) firsts.set(key, finding);
  }
  return [...firsts.values()];
}

/** An element in a message: `<p class="price">`. */
export function tagText(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
