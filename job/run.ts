// Finds the repair that `run` proposes after a failure.
import type { Candidate } from '../assist/explain/explanation';
import { applyEdits } from '../core/contract/edit';
import { messageOf } from '../core/wording';
import { unifiedDiff } from '../project/file-changes';
import type { ContractFile } from '../project/contracts';
import type { Run } from '../crawl/crawl';
import { portablePath } from '../project/files';
import type * as Repair from '../project/repair';
import { readBaseline } from './baseline/file';

export interface ProposedRepair {
  /** The best candidate repair, with the path and the diff of the contract that it edits. */
  candidate?: Candidate & { contract: string; diff: string };
  /** Why there is no candidate, or why the candidate is not certain. */
  whyNoRepair?: string;
}

/**
 * Returns undefined unless a page was read and failed its contract. A page that was read only for its form gets no
 * repair, because the fields do not apply to it.
 */
export function proposedRepairFor(file: ContractFile, run: Run, baseline: string): ProposedRepair | undefined {
  if (run.result.status !== 'contract-failed' || !run.failed?.bytes || run.failed.hasForm) return undefined;
  // Loaded lazily, because a passing run does not need the repair code.
  const { explainPage, failedPageIn } = require('../project/repair') as typeof Repair;
  const failed = failedPageIn(file, run);
  try {
    const { candidates, whyNoRepair } = explainPage(failed, { baseline: readBaseline(baseline)?.fields });
    const [best] = candidates;
    const { source } = failed.file.contract;
    const name = portablePath('.', failed.file.path);
    return {
      candidate: best && {
        ...best,
        contract: name,
        diff: unifiedDiff(source, applyEdits(source, best.edits), name, name),
      },
      whyNoRepair,
    };
  } catch (error) {
    // An error in the repair must not stop the failure from being reported, or the other contracts from being checked.
    return { whyNoRepair: messageOf(error) };
  }
}
