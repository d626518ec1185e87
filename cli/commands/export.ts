import type { Command } from 'commander';
import type { FileChange } from '../../project/changes';
import { loadContractFile } from '../../project/contracts';
import { planPythonExport } from '../../export/python/export';
import { planRuntimeExport, RUNTIME_NAME } from '../../export/runtime';
import { CONTRACT, forceOption } from '../flags';
import { note } from '../terminal';
import { writeChanges } from '../write-changes';

interface ExportFlags {
  out?: string;
  textOnly?: boolean;
  force?: boolean;
}

export function define(command: Command): void {
  command.description('write files for a runner with nothing installed');
  command
    .command('runtime')
    .description(`write ${RUNTIME_NAME}: this command and library in one file that needs only Node`)
    .argument('[contract]', CONTRACT)
    .option('--out <folder>', "where to write; by default the contract's folder, else the current one")
    .addOption(forceOption())
    .action((path: string | undefined, flags: ExportFlags) => {
      const file = path === undefined ? undefined : loadContractFile(path);
      return write(planRuntimeExport(flags.out ?? file?.folder ?? '.'), flags);
    });
  command
    .command('python')
    .description('write a Python module that needs no package, and its unittest file')
    .argument('<contract>', CONTRACT)
    .option('--out <folder>', "where to write; by default the contract's folder")
    .option('--text-only', "leave out the contract's fields, which the module cannot honour")
    .addOption(forceOption())
    .action((path: string, flags: ExportFlags) => write(planPythonExport(loadContractFile(path), flags), flags));
}

async function write(changes: FileChange[], { force }: ExportFlags): Promise<void> {
  await writeChanges(changes, force);
  if (changes.length === 0) note('The export is already current.');
}
