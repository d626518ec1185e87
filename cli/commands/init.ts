import { resolve } from 'node:path';
import { defaultContract } from '../../core/contract/contract';
import { starterContract } from '../../core/propose/starter';
import { planWrite } from '../../project/changes';
import { CONTRACT_SUFFIX, isContractPath, nameFromPage } from '../../project/contracts';
import { readPage } from '../../project/read-page';
import { resolveOptions } from '../options';
import { note, shown } from '../terminal';
import { writeChanges } from '../write-changes';

export interface InitFlags {
  name?: string;
  force?: boolean;
}

export async function initCommand(page: string, { name = nameFromPage(page), force }: InitFlags): Promise<number> {
  const { bytes, given } = await readPage(page, defaultContract().config.input);
  const path = resolve(isContractPath(name) ? name : name + CONTRACT_SUFFIX);
  await writeChanges(planWrite(path, starterContract(bytes, { ...resolveOptions(), ...given })), force);
  note(`Next, pin a page with a test: html-contract add ${shown(path)} PAGE`);
  return 0;
}
