// The jobs of a `run`. Whatever has been a job and cannot be checked any more is a failure, and never just left out.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { allFollowed } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { attempt, UserError } from '../core/errors';
import { type Finding, finding } from '../core/findings/findings';
import { isUrl } from '../core/url';
import { type ContractFile, contractsAt, contractsIn, loadContractFile } from '../project/contracts';
import { isBelow, pathKeyOf, portablePath, relativePath } from '../project/files';
import { isSameAddress } from './baseline/address';
import { readBaseline } from './baseline/file';
import { baselinesIn, moveBaseline, retireBaseline, statePathsOf, type StoredBaseline } from './state-folder';

/** A contract to check, or why it cannot be. */
export type Job = { path: string } & (
  { file: ContractFile; url: string; baseline: string } | { error: ContractError | UserError } | { finding: Finding }
);

export interface Jobs {
  jobs: Job[];
  /** The contracts that have no `url`, and that no other follows. */
  skipped: string[];
  /** What `accept` has moved. */
  moved: { from: string; to: string }[];
}

interface FoundContract {
  path: string;
  /** Where its baseline is, or will be. */
  baseline: string;
  file?: ContractFile;
  url?: string;
  error?: ContractError;
}

/** With `accept`, the baseline of a contract that is gone goes to its new name, or else is retired. */
export function jobsAt(paths: readonly string[], state: string, accept = false): Jobs {
  const { files, unreadable } = contractsAt(paths);
  const contracts = files.map((path) => foundContract(path, state));
  const claimed = new Set(contracts.map(({ baseline }) => pathKeyOf(baseline)));
  const others = baselinesIn(state).filter(({ path }) => !claimed.has(pathKeyOf(path)));
  useBaselinesOfOtherPaths(contracts, others);
  const orphans = others.filter(({ contract }) => isGone(contract));
  const renamed = renamedAmong(contracts, orphans);
  const followed = new Set(
    contracts.flatMap(({ file }) => (file ? allFollowed(file.contract) : [])).map(({ path }) => pathKeyOf(path)),
  );

  const found: Jobs = { jobs: [], skipped: [], moved: [] };
  for (const contract of contracts) {
    const { path, file, url, error, baseline } = contract;
    const orphan = renamed.get(contract);
    if (orphan) {
      const move = { from: orphan.path, to: baseline };
      if (!accept) {
        const former = portablePath('.', orphan.contract);
        found.jobs.push({ path, finding: finding('contract-moved', { former, ...move }) });
        continue;
      }
      moveBaseline(move.from, move.to);
      found.moved.push(move);
    }
    const hasBeenJob = existsSync(baseline);
    if (error) found.jobs.push({ path, error });
    // A pattern such as *.extract.yaml names the followed ones too.
    else if (followed.has(pathKeyOf(path)) && !hasBeenJob) continue;
    else if (file && url) found.jobs.push({ path, file, url, baseline });
    else if (hasBeenJob || (paths.length === 1 && pathKeyOf(resolve(paths[0]!)) === pathKeyOf(path))) {
      const advice = hasBeenJob ? `Add one. If the job has ended, delete its baseline ${baseline}.` : 'Add one.';
      found.jobs.push({ path, error: new UserError(`It has no "url", so there is no page to check. ${advice}`) });
    } else found.skipped.push(path);
  }

  for (const { path, reason } of unreadable)
    found.jobs.push({ path, finding: finding('unreadable-folder', { reason }) });
  const inherited = new Set(renamed.values());
  const isCovered = coverageOf(paths);
  for (const { path, contract } of orphans.filter((orphan) => !inherited.has(orphan) && isCovered(orphan.contract))) {
    if (accept) found.moved.push({ from: path, to: retireBaseline(path) });
    else found.jobs.push({ path: contract, finding: finding('contract-gone', { baseline: path }) });
  }
  return found;
}

function foundContract(path: string, state: string): FoundContract {
  const { baseline } = statePathsOf(state, path);
  try {
    const file = loadContractFile(relativePath('.', path));
    const { url } = file.contract.config;
    return { path, baseline, file, url: url !== undefined && isUrl(url) ? url : undefined };
  } catch (error) {
    if (error instanceof ContractError) return { path, baseline, error };
    throw error;
  }
}

/** Through a linked folder a contract has several paths, and its baseline may be named after any of them. */
function useBaselinesOfOtherPaths(contracts: FoundContract[], others: StoredBaseline[]): void {
  const identityOf = (path: string): string =>
    pathKeyOf(attempt(() => join(realpathSync.native(dirname(path)), basename(path))) ?? path);
  const baselines = new Map(others.map(({ path, contract }) => [identityOf(contract), path]));
  for (const contract of contracts) {
    if (!existsSync(contract.baseline))
      contract.baseline = baselines.get(identityOf(contract.path)) ?? contract.baseline;
  }
}

/** One in a folder that cannot be read may still be there. */
function isGone(contract: string): boolean {
  try {
    return !statSync(contract).isFile();
  } catch (error) {
    return !['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

/** The evidence that a baseline is a contract's, each piece outweighing all that follow it. */
const EVIDENCE = { sameSource: 4, sameAddress: 2, sameName: 1 };

/** For each contract that has no baseline: the one that it had under another path, the best evidence first. */
function renamedAmong(contracts: FoundContract[], orphans: StoredBaseline[]): Map<FoundContract, StoredBaseline> {
  const newcomers = contracts.filter(({ url, baseline }) => url && !existsSync(baseline));
  const pairs = (newcomers.length > 0 ? orphans : []).flatMap((orphan) => {
    const { contractSha256, url } = attempt(() => readBaseline(orphan.path)) ?? {};
    return newcomers.flatMap((contract) => {
      const score =
        (contract.file!.contract.sha256 === contractSha256 ? EVIDENCE.sameSource : 0) +
        (url && attempt(() => isSameAddress(url, contract.url!)) ? EVIDENCE.sameAddress : 0) +
        (basename(orphan.contract) === basename(contract.path) ? EVIDENCE.sameName : 0);
      return score > EVIDENCE.sameName ? { contract, orphan, score } : [];
    });
  });
  const renamed = new Map<FoundContract, StoredBaseline>();
  const taken = new Set<StoredBaseline>();
  for (const { contract, orphan } of pairs.toSorted((a, b) => b.score - a.score)) {
    if (renamed.has(contract) || taken.has(orphan)) continue;
    renamed.set(contract, orphan);
    taken.add(orphan);
  }
  return renamed;
}

/**
 * Whether a run over `paths` would have checked a contract if it were still there. Naming all the contracts of a folder
 * counts, as that is what the shell makes of *.extract.yaml.
 */
function coverageOf(paths: readonly string[]): (contract: string) => boolean {
  const named = new Set(paths.map((path) => pathKeyOf(resolve(path))));
  return (contract) => {
    if (paths.some((path) => isBelow(path, contract))) return true;
    const beside = contractsIn(dirname(contract));
    return beside.length > 0 && beside.every((path) => named.has(pathKeyOf(path)));
  };
}
