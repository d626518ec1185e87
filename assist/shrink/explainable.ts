// Shrinks a failing page, but keeps enough of it for `explain` to find the same repair.
import { isDeepStrictEqual } from 'node:util';
import { type Contract, reparse } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import { passes } from '../../core/status';
import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { analysePage, checkedPageOf, type Fixture, type OnProgress, type Page } from '../pages';
import { shrink, type ShrinkResult } from './shrink';

/** For each attempt, the number of values of each repaired rule that are kept with their surroundings. */
const KEPT_VALUE_COUNTS = [0, 5, 40];

/**
 * Shrinks a page. If `explain` finds a repair for the original, the small page passes with that repair. More values are
 * kept until `explain` also finds an equivalent repair for the small page.
 */
export function shrinkExplainable(
  contract: Contract,
  page: Page,
  allFixtures: Fixture[],
  onProgress?: OnProgress,
): ShrinkResult {
  // Exclude the page itself from the fixtures, or a repair of its small copy would count as letting a failing fixture
  // pass.
  const fixtures = allFixtures.filter(({ name }) => name !== page.name);
  const explanationOf = (each: Page): Explanation | undefined => {
    const checked = checkedPageOf(each, contract);
    const canCompare =
      !passes(checked.analysis.result.status) && fixtures.some(({ analysis }) => passes(analysis.result.status));
    return canCompare ? explain({ contract, page: checked, fixtures }, { good: fixtures }) : undefined;
  };
  const repairedContractOf = (explanation: Explanation | undefined): Contract | undefined => {
    const candidate = explanation?.candidates[0] ?? explanation?.partial;
    return candidate && reparse(contract, applyEdits(contract.source, candidate.edits));
  };
  const explanation = explanationOf(page);
  const revised = repairedContractOf(explanation);
  const ranges = explanation?.candidates[0] ? [] : (explanation?.changes.flatMap(({ range }) => range ?? []) ?? []);
  const rules = (explanation?.candidates[0] ?? explanation?.partial)?.rules ?? [];
  const leadsToRepair = ({ input }: ShrinkResult): boolean => {
    const small = { ...page, input };
    const [wanted, found] = [revised, repairedContractOf(explanationOf(small))].map(
      (each) => each && analysePage(small, each).result,
    );
    return isDeepStrictEqual([found?.status, found?.fields], [wanted?.status, wanted?.fields]);
  };
  let smallest: ShrinkResult | undefined;
  for (const count of KEPT_VALUE_COUNTS) {
    const values = rules.flatMap((rule) => rule.ranges.slice(0, count));
    const small = shrink(contract, page, { revised, ranges, values }, smallest ? undefined : onProgress);
    if (!revised || leadsToRepair(small)) return small;
    smallest ??= small;
  }
  return smallest!;
}
