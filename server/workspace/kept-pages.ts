// Finds the contract for a page that a job has saved ("kept"). Such a page is not a fixture, so no contract's globs
// match it.
import { dirname } from 'node:path';
import { attempt } from '../../core/errors';
import { isFailedFolderOf } from '../../job/state-folder';
import { readKeptPage } from '../../project/kept-page';
import { contractOfPage } from '../../project/replay';
import { pathOfUri, uriOf } from '../uris';
import type { Contracts, ContractText } from './contracts';

/** Returns no contracts if no job kept the page. `contractPaths` lists the workspace's contracts. */
export function contractsOfKeptPage(contracts: Contracts, contractPaths: string[], uri: string): ContractText[] {
  const page = pathOfUri(uri);
  const kept = page && attempt(() => readKeptPage(page));
  if (!kept) return [];
  const rootPath = contractPaths.find((path) => isFailedFolderOf(dirname(page), path));
  if (rootPath) {
    const root = contracts.at(uriOf(rootPath));
    return [root.file ? contracts.at(uriOf(contractOfPage(root.file, page).path)) : root];
  }
  // Outside a state folder, as with --save-failed, only the contract's name and hash are known.
  const namesakes = contractPaths
    .map((path) => contracts.at(uriOf(path)))
    .filter(({ link }) => link.name === kept.contract);
  const unedited = namesakes.filter(({ contract }) => contract?.sha256 === kept.contractSha256);
  return unedited.length > 0 ? unedited : namesakes;
}
