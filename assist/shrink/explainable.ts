// Shrinks a failing page no further than `explain` can follow.
import { isDeepStrictEqual } from 'node:util';
import { type Contract, reparse } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import { passes } from '../../core/status';
import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { analysePage, checkedPageOf, type Fixture, type OnProgress, type Page } from '../pages';
import { shrink, type Shrunk } from './shrink';

/** How many of each repaired rule's values stay with their surroundings, at each attempt. */
const SHOWN_VALUES = [0, 5, 40];

/** Where the fixtures lead to a repair, the small page passes with it, and leads to one that reads the same there. */
export function shrinkExplainable(
  contract: Contract,
  page: Page,
  allFixtures: Fixture[],
  onProgress?: OnProgress,
): Shrunk {
  // If the page is a fixture itself, a repair of its small copy would count as letting a failing fixture pass.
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
