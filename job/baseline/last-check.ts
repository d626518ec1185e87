// Remembers the page of the library's latest check, so that `compare` can inspect the page as well as the result.
// Results do not include their page, so that callers can keep many of them, and gathering evidence in every check would
// slow down the checks that have no baseline.
import { analyse, type AnalyseOptions, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Result } from '../../core/result';
import { replay } from '../../project/replay';
import { type Observations, Observer } from './observe';

let last: { result: Result; input: Input; options: AnalyseOptions } | undefined;

export function rememberCheck(result: Result, input: Input | undefined, options: AnalyseOptions): void {
  last = input === undefined ? undefined : { result, input, options };
}

/**
 * Analyses the remembered page again. Returns undefined if `result` is not the latest result, or if the caller has
 * overwritten the page's buffer since.
 */
export function recallCheck(
  result: Result,
  contract: Contract,
): { observed(): Observations; isPartial?: boolean } | undefined {
  if (last?.result !== result) return undefined;
  const { input, options: checkContext } = last;
  const analysis = analyse(input, contract, checkContext);
  if (analysis.result.meta.sha256 !== result.meta.sha256) return undefined;
  const { onPage, observed } = new Observer();
  const { isPartial } = replay(
    contract,
    { analysis, checkContext, bytes: typeof input === 'string' ? undefined : input },
    undefined,
    { onPage },
  );
  return { observed, isPartial };
}
