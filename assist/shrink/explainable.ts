// Shrinks a failing page, but keeps enough of it for `explain` to find the same repair.
import { isDeepStrictEqual } from 'node:util';
import { type Contract, reparse } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import { passes } from '../../core/status';
import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { analysePage, checkedPageOf, type Fixture, type OnProgress, type Page } from '../pages';
import { shrink, type Shrunk } from './shrink';

/** For each attempt, the number of values of each repaired rule that are kept with their surroundings. */
const SHOWN_VALUES = [0, 5, 40];

/**
 * Shrinks a page. If `explain` finds a repair for the original, the small page passes with that repair. More values are
 * kept until `explain` also finds an equivalent repair for the small page.
 */
export function shrinkExplainable(
  contract: Contract,
  page: Page,
  allFixtures: Fixture[],
  onProgress?: OnProgress,
): Shrunk {
  // Exclude the page itself from the fixtures, or a repair of its small copy would count as letting a failing fixture
  // pass.
  const fixtures = allFixtures.filter(({ name }) => name !== page.name);
  const explained = (each: Page): Explanation | undefined => {
    const checked = checkedPageOf(each, contract);
    const canCompare =
      !passes(checked.analysis.result.status) && fixtures.some(({ analysis }) => passes(analysis.result.status));
    return canCompare ? explain({ contract, page: checked, fixtures }, { good: fixtures }) : undefined;
  };
  const revisedBy = (explanation: Explanation | undefined): Contract | undefined => {
    const candidate = explanation?.candidates[0] ?? explanation?.partial;
    return candidate && reparse(contract, applyEdits(contract.source, candidate.edits));
  };
  const explanation = explained(page);
  const revised = revisedBy(explanation);
  const ranges = explanation?.candidates[0] ? [] : (explanation?.changes.flatMap(({ range }) => range ?? []) ?? []);
  const rules = (explanation?.candidates[0] ?? explanation?.partial)?.rules ?? [];
  const leadsToRepair = ({ input }: Shrunk): boolean => {
    const small = { ...page, input };
    const [wanted, found] = [revised, revisedBy(explained(small))].map(
      (each) => each && analysePage(small, each).result,
    );
    return isDeepStrictEqual([found?.status, found?.fields], [wanted?.status, wanted?.fields]);
  };
  let smallest: Shrunk | undefined;
  for (const count of SHOWN_VALUES) {
    const values = rules.flatMap((rule) => rule.ranges.slice(0, count));
    const small = shrink(contract, page, { revised, ranges, values }, smallest ? undefined : onProgress);
    if (!revised || leadsToRepair(small)) return small;
    smallest ??= small;
  }
  return smallest!;
}
