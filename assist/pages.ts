// The page and fixture types that the features in assist/ accept, and helpers that several features share.
import { analyse, type Analysis, type CheckContext, type Input } from '../core/analyse';
import { uniqueBy } from '../core/collections';
import { type Contract, parseContract } from '../core/contract/contract';
import { withJobChoice } from '../core/contract/variables';
import { innerTraces, sourceItemsOf, type Trace } from '../core/fields/trace';
import { hasCode } from '../core/findings/findings';
import { memoize } from '../core/memo';
import { FORMAT_NAMES, type InputFormat } from '../core/parse/input-formats';
import { firstBytesOf } from '../core/parse/input/accept';
import { FORMAT_SAMPLE, guessFormat } from '../core/parse/input/formats';
import type { Range } from '../core/range';
import { errorsOf, type Finding, type Result } from '../core/result';
import { selectAll } from '../core/select/select';
import type { PageText } from '../core/text/page-text';
import { resolveUrl } from '../core/url';
import { type PageIndex, pageIndexOf } from './infer/page-index';

/** A page's content, with the context (URL, time and so on) to check it in. */
export interface Page {
  /** The page's name in reports. */
  name: string;
  input: Input;
  checkContext: CheckContext;
}

/** A page that has been analysed with a contract. */
export interface CheckedPage {
  name: string;
  checkContext: CheckContext;
  analysis: Analysis;
}

/** One of a contract's saved test pages. */
export interface Fixture extends CheckedPage {
  /** True if the expectation records a pass. Without an expectation, true if the page passes now. */
  shouldPass: boolean;
  isRecorded: boolean;
}

/** A progress callback. It may throw to cancel the work. */
export type OnProgress = (done: number, total: number) => void;

export function analysePage({ input, checkContext }: Page, contract: Contract): Analysis {
  return analyse(input, contract, checkContext);
}

export function checkedPageOf(page: Page, contract: Contract): CheckedPage {
  return { name: page.name, checkContext: page.checkContext, analysis: analysePage(page, contract) };
}

/** Returns the page's index. The page must have been parsed successfully. */
export function indexOfPage({ analysis, checkContext }: CheckedPage, contract: Contract): PageIndex {
  return pageIndexOf(analysis.page!, withJobChoice(contract, checkContext).config, checkContext.now);
}

/** Returns a string to compare verdicts by: the status, and the code and rule of each error. */
export function verdictKeyOf(result: Pick<Result, 'status' | 'findings'>): string {
  const errors = errorsOf(result).map(({ code, rule }) => `${code} ${rule ?? ''}`);
  return [result.status, ...new Set(errors.toSorted())].join('\n');
}

/** Flattens the traces of all fields in all records. Each trace comes before the traces nested in it. */
export function allTraces(traces: readonly Trace[] = []): Trace[] {
  return traces.flatMap((trace) => [trace, ...allTraces(innerTraces(trace))]);
}

/** Returns the source ranges of a field's records or values. */
export function rangesOf({ trace }: Pick<Analysis, 'trace'>, rule: string): Range[] {
  return allTraces(trace)
    .filter((other) => other.rule === rule)
    .flatMap((other) => (other.kind === 'value' ? sourceItemsOf(other) : other.records).map(({ range }) => range));
}

/** Returns the first error for each code and rule, so that a rule that fails in every record counts once. */
export function firstErrorsOf(result: Pick<Result, 'findings'>): Finding[] {
  return uniqueBy(errorsOf(result), ({ code, rule }) => `${code} ${rule}`);
}

/** Returns the URL that the page declares as its own, in a canonical link or `og:url`. */
export function declaredUrlOf({ document }: PageText): string | undefined {
  return selectAll(document, 'link[rel=canonical], meta[property="og:url"]', 'url')
    .map((element) => resolveUrl(element.attribute('href') ?? element.attribute('content') ?? '', undefined))
    .find((url) => url?.startsWith('http'));
}

/** True if the finding says that the page is UTF-8, although it declares another encoding. */
export function indicatesUtf8(found: Finding): boolean {
  if (hasCode(found, 'encoding-suspect')) return true;
  return hasCode(found, 'decode-failed') && found.data.isUtf8;
}

/** Guesses the format of a page that has no contract. Plain text that contains tags is treated as an HTML fragment. */
export function formatOfPage({ input, name, checkContext }: Page): InputFormat {
  const format = guessFormat(input, name, checkContext.contentType);
  return format === 'text' && /<[a-z]/i.test(firstBytesOf(input, FORMAT_SAMPLE).toString('latin1')) ? 'html' : format;
}

/** Returns the default contract for pages of a format. */
export const defaultContractFor = memoize(FORMAT_NAMES.length, (format) =>
  parseContract(['version: 1', ...(format === 'html' ? [] : ['input:', `  format: ${format}`]), ''].join('\n')),
);

/** Returns the `input:` lines that a contract needs in order to decode and parse the page. */
export function inputLinesFor(page: Page): string[] {
  const format = formatOfPage(page);
  const { findings } = analysePage(page, defaultContractFor(format));
  const lines = [
    ...(format === 'html' ? [] : [`  format: ${format}`]),
    ...(findings.some(indicatesUtf8) ? ['  encoding: utf-8 # the page declares another, but is UTF-8'] : []),
  ];
  return lines[0] ? ['input:', ...lines] : [];
}
