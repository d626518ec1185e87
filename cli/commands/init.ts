// The `init` command: writes a starter contract.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Page } from '../../assist/pages';
import { starterContract } from '../../assist/propose/starter';
import { defaultContract } from '../../core/contract/contract';
import { fileStemOf } from '../../job/read-page';
import { resolveOptions } from '../../library/options';
import { changesToWriteFile } from '../../project/file-changes';
import { CONTRACT_SUFFIX, isContractPath } from '../../project/contracts';
import { withExitCode } from '../exit';
import { forceOption, PAGE_HELP, type PageFlags, readerOf, readPageArgument, withPageFlags } from '../flags';
import { saveFiles } from '../save';
import { note, displayPath } from '../terminal';

interface InitFlags extends PageFlags {
  name?: string;
  force?: boolean;
}

export function define(command: Command): void {
  command
    .summary('write a starter contract that passes on some pages')
    .description(
      'Writes a starter contract as NAME.extract.yaml. With several pages, it requires only what they all share.',
    )
    .argument('<page...>', PAGE_HELP)
    .option('--name <name>', "the contract's name; by default the first page's")
    .addOption(forceOption());
  withPageFlags(command).action(withExitCode(init));
}

async function init(pageArguments: string[], flags: InitFlags): Promise<number> {
  const reader = readerOf(flags);
  const pages: Page[] = [];
  for (const page of pageArguments) {
    const { bytes, checkContext } = await readPageArgument(reader, page, defaultContract());
    pages.push({ name: reader.redactAddress(page), input: bytes, checkContext: resolveOptions(checkContext) });
  }
  const name = flags.name || fileStemOf(pages[0]!.name);
  const path = resolve(isContractPath(name) ? name : name + CONTRACT_SUFFIX);
  await saveFiles(changesToWriteFile(path, starterContract(pages)), flags.force);
  note(`Next, pin a page with a test: html-contract add ${displayPath(path)} PAGE`);
  return 0;
}
