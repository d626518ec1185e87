// What `run` proposes after a failure.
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
  /** The best one, with the path and the diff of the contract that it edits. */
  candidate?: Candidate & { contract: string; diff: string };
  /** Why there is none, or why it is not certain. */
  whyNoRepair?: string;
}

/** Undefined unless a page was read and failed its contract. The fields are not about a form's page. */
export function proposedRepairFor(file: ContractFile, run: Run, baseline: string): ProposedRepair | undefined {
  if (run.result.status !== 'contract-failed' || !run.failed?.bytes || run.failed.hasForm) return undefined;
  // Loaded only here, as a run that passes needs none of it.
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
    // The failure has to be reported, and the other contracts checked, whatever becomes of its repair.
    return { whyNoRepair: messageOf(error) };
  }
}
