// What `run` checks, where it keeps each contract's state, and what it proposes after a failure.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import type { Candidate } from '../assist/explain/explanation';
import { allFollowed } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { applyEdits } from '../core/contract/edit';
import { isUrl } from '../core/url';
import { messageOf } from '../core/wording';
import { unifiedDiff } from '../project/file-changes';
import { type ContractFile, contractsAt, loadContractFile, placeOfContract } from '../project/contracts';
import type { Run } from '../project/crawl';
import { pathKeyOf, portablePath, relativePath } from '../project/files';
import type * as Repair from '../project/repair';
import { readBaseline } from './baseline/file';

/** A contract to check, or why it cannot be. */
export type Job = { path: string } & ({ file: ContractFile; url: string } | { error: ContractError | UserError });

export interface Jobs {
  jobs: Job[];
  /** The contracts that have no `url`, and that no other follows. */
  skipped: string[];
}

export function jobsAt(paths: readonly string[], state: string): Jobs {
  const named = new Set(paths.map((path) => pathKeyOf(resolve(path))));
  const all = contractsAt(paths).map((path) => {
    try {
      return { path, file: loadContractFile(relativePath('.', path)) };
    } catch (error) {
      if (error instanceof ContractError) return { path, error };
      throw error;
    }
  });
  const followed = new Set(
    all.flatMap(({ file }) => (file ? allFollowed(file.contract) : [])).map(({ path }) => pathKeyOf(path)),
  );
  const found: Jobs = { jobs: [], skipped: [] };
  for (const { path, file, error } of all) {
    const url = file?.contract.config.url;
    if (error) found.jobs.push({ path, error });
    // A pattern such as *.extract.yaml names the followed ones too.
    else if (followed.has(pathKeyOf(path))) continue;
    else if (url !== undefined && isUrl(url)) found.jobs.push({ path, file, url });
    // One with a baseline has been a job, and must not drop out unseen.
    else if ((named.has(pathKeyOf(path)) && paths.length === 1) || existsSync(statePathsOf(state, path).baseline))
      found.jobs.push({
        path,
        error: new UserError(
          'It has no "url", so there is no page to check. Add one, or retire the contract with its baseline.',
        ),
      });
    else found.skipped.push(path);
  }
  return found;
}

/** Named after the contract's path from the state's parent, which no working folder and no other contract changes. */
export function statePathsOf(folder: string, contract: string): { baseline: string; failed: string } {
  const { folder: own, name, path } = placeOfContract(contract);
  const segments = portablePath(dirname(resolve(folder)), own)
    .split('/')
    .map((segment) => (segment === '..' ? '_' : segment.replace(':', '')));
  // a.extract.yaml and a.extract.yml may lie side by side.
  const stem = path.endsWith('.extract.yaml') ? name : basename(path);
  return {
    baseline: join(folder, ...segments, `${stem}.baseline.json`),
    failed: join(folder, 'failed', ...segments, stem),
  };
}

/** Whether another run has saved the baseline since this one began, perhaps from newer pages than this one has kept. */
export function isOvertaken(baseline: string): boolean {
  return (attempt(() => statSync(baseline).mtimeMs) ?? 0) > performance.timeOrigin;
}

export interface ProposedRepair {
  /** The best one, with the diff of its contract. */
  candidate?: Candidate & { diff: string };
  /** Why there is none, or why it is not certain. */
  whyNoRepair?: string;
}

/** Undefined unless a page was read and failed its contract. */
export function proposedRepairFor(file: ContractFile, run: Run, baseline: string): ProposedRepair | undefined {
  if (run.result.status !== 'contract-failed' || !run.failed?.bytes) return undefined;
  // Loaded only here, as a run that passes needs none of it.
  const { explainPage, failedPageIn } = require('../project/repair') as typeof Repair;
  const failed = failedPageIn(file, run);
  try {
    const { candidates, whyNoRepair } = explainPage(failed, { baseline: readBaseline(baseline)?.fields });
    const [best] = candidates;
    const { source } = failed.file.contract;
    const name = portablePath('.', failed.file.path);
    return {
      candidate: best && { ...best, diff: unifiedDiff(source, applyEdits(source, best.edits), name, name) },
      whyNoRepair,
    };
  } catch (error) {
    // The failure has to be reported, and the other contracts checked, whatever becomes of its repair.
    return { whyNoRepair: messageOf(error) };
  }
}
