import { resolve } from 'node:path';
import type { Command } from 'commander';
import { defaultContract } from '../../core/contract/contract';
import { starterContract } from '../../assist/propose/starter';
import { planWrite } from '../../project/changes';
import { CONTRACT_SUFFIX, isContractPath } from '../../project/contracts';
import { nameOf } from '../../job/read-page';
import { exiting } from '../exit';
import { forceOption, PAGE, type PageFlags, readPageArgument, withPageFlags } from '../flags';
import { resolveOptions } from '../../library/options';
import { note, shown } from '../terminal';
import { writeChanges } from '../write-changes';

interface InitFlags extends PageFlags {
  name?: string;
  force?: boolean;
}

export function define(command: Command): void {
  command
    .summary('write a starter contract that holds on a page')
    .description('Writes a starter contract that holds on a page, as NAME.extract.yaml.')
    .argument('<page>', PAGE)
    .option('--name <name>', "the contract's name; by default the page's")
    .addOption(forceOption());
  withPageFlags(command).action(exiting(init));
}

async function init(page: string, flags: InitFlags): Promise<number> {
  const { bytes, given } = await readPageArgument(page, defaultContract().config.input, flags);
  const name = flags.name || nameOf(page);
  const path = resolve(isContractPath(name) ? name : name + CONTRACT_SUFFIX);
  await writeChanges(planWrite(path, starterContract(bytes, resolveOptions(given))), flags.force);
  note(`Next, pin a page with a test: html-contract add ${shown(path)} PAGE`);
  return 0;
}
