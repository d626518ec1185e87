// Pages and fixtures as the features of assist get them, and the questions that several of those ask.
import { analyse, type Analysis, type Given, type Input } from '../core/analyse';
import { type Contract, parseContract } from '../core/contract/contract';
import { withChoice } from '../core/contract/variables';
import { innerTraces, sourcesOf, type Trace } from '../core/fields/trace';
import { hasCode } from '../core/findings/findings';
import { memoize } from '../core/memo';
import { FORMAT_NAMES, type InputFormat } from '../core/parse/input-formats';
import { startOf } from '../core/parse/input/accept';
import { FORMAT_SAMPLE, guessFormat } from '../core/parse/input/formats';
import type { Range } from '../core/range';
import { errorsOf, type Finding, type Result } from '../core/result';
import { selectAll } from '../core/select/select';
import type { PageText } from '../core/text/page-text';
import { resolveUrl } from '../core/url';
import { uniqueBy } from './collections';
import { type PageIndex, pageIndexOf } from './infer/page-index';

/** A page's bytes, with what a check is given. */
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

/** A saved page of a contract. */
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

export function checkedPageOf(page: Page, contract: Contract): CheckedPage {
  return { name: page.name, given: page.given, analysis: analysePage(page, contract) };
}

/** For a page that could be parsed. */
export function indexOfPage({ analysis, given }: CheckedPage, contract: Contract): PageIndex {
  return pageIndexOf(analysis.page!, withChoice(contract, given).config, given.now);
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
  return uniqueBy(errorsOf(result), ({ code, rule }) => `${code} ${rule}`);
}

/** The address that a page gives as its own. */
export function ownUrlOf({ document }: PageText): string | undefined {
  return selectAll(document, 'link[rel=canonical], meta[property="og:url"]', 'url')
    .map((element) => resolveUrl(element.attribute('href') ?? element.attribute('content') ?? '', undefined))
    .find((url) => url?.startsWith('http'));
}

/** Whether a finding says that the page is UTF-8, though it declares otherwise. */
export function showsUtf8(found: Finding): boolean {
  if (hasCode(found, 'encoding-suspect')) return true;
  return hasCode(found, 'decode-failed') && found.data.isUtf8;
}

/** The format to read a page in when no contract says. A text with tags in it is a piece of a web page. */
export function formatOfPage({ input, name, given }: Page): InputFormat {
  const format = guessFormat(input, name, given.contentType);
  return format === 'text' && /<[a-z]/i.test(startOf(input, FORMAT_SAMPLE).toString('latin1')) ? 'html' : format;
}

/** The defaults, for pages of a format. */
export const defaultContractFor = memoize(FORMAT_NAMES.length, (format) =>
  parseContract(['version: 1', ...(format === 'html' ? [] : ['input:', `  format: ${format}`]), ''].join('\n')),
);

/** What a contract has to say before the page can be read at all. */
export function inputLinesFor(page: Page): string[] {
  const format = formatOfPage(page);
  const { findings } = analysePage(page, defaultContractFor(format));
  const lines = [
    ...(format === 'html' ? [] : [`  format: ${format}`]),
    ...(findings.some(showsUtf8) ? ['  encoding: utf-8 # the page declares another, but is UTF-8'] : []),
  ];
  return lines[0] ? ['input:', ...lines] : [];
}
