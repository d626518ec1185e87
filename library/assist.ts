// Implements the library's `learn` and `explain`. The arguments have already been validated.
import { explain } from '../assist/explain/explain';
import type { Explanation } from '../assist/explain/explanation';
import { learn, type PageWithValues } from '../assist/learn/learn';
import type { LearnResult } from '../assist/learn/learned';
import { checkedPageOf, type OnProgress, type Page } from '../assist/pages';
import type { Contract } from '../core/contract/contract';
import type { Fields } from '../core/result';
import type { ContractFile } from '../project/contracts';
import { loadFixtures } from '../project/repair';

/** A contract to learn into or repair. If it was loaded from a file, that file's fixtures are used too. */
export interface ContractToEdit {
  contract: Contract;
  file?: ContractFile;
}

export function learnFrom(
  pages: readonly PageWithValues[],
  existing: ContractToEdit | undefined,
  onProgress: OnProgress,
  isPartial?: boolean,
): LearnResult {
  return learn(
    pages,
    existing && { contract: existing.contract, fixtures: existing.file ? loadFixtures(existing.file) : [] },
    onProgress,
    isPartial,
  );
}

export function explainPages(
  { contract, file }: ContractToEdit,
  good: Page,
  bad: Page,
  baseline: Fields | undefined,
  onProgress: OnProgress,
): Explanation {
  const known = { ...checkedPageOf(good, contract), shouldPass: true, isRecorded: false };
  return explain(
    { contract, page: checkedPageOf(bad, contract), fixtures: file ? loadFixtures(file) : [] },
    { good: [known], baseline, onProgress },
  );
}
