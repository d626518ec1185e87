// The page of the library's latest check, so that comparing its result can look at the page too. A result holds no
// page, so that many can be kept, and gathering evidence for each would slow the checks that have no baseline.
import { analyse, type AnalyseOptions, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Result } from '../../core/result';
import { replay } from '../../project/replay';
import { type Observed, Observer } from './observe';

let last: { result: Result; input: Input; options: AnalyseOptions } | undefined;

export function rememberCheck(result: Result, input: Input | undefined, options: AnalyseOptions): void {
  last = input === undefined ? undefined : { result, input, options };
}

/** Undefined for any earlier result, and if the caller has since reused the page's buffer. */
export function recallCheck(
  result: Result,
  contract: Contract,
): { observed(): Observed; isPartial?: boolean } | undefined {
  if (last?.result !== result) return undefined;
  const { input, options: given } = last;
  const analysis = analyse(input, contract, given);
  if (analysis.result.meta.sha256 !== result.meta.sha256) return undefined;
  const { onPage, observed } = new Observer();
  const { isPartial } = replay(
    contract,
    { analysis, given, bytes: typeof input === 'string' ? undefined : input },
    undefined,
    { onPage },
  );
  return { observed, isPartial };
}
