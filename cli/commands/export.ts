// The `export` command: writes the single-file runtime, types or Python code.
import type { Command } from 'commander';
import { pythonExportChanges } from '../../export/python/export';
import { runtimeExportChanges, RUNTIME_NAME } from '../../export/runtime';
import { typesExportChanges } from '../../export/types';
import { wrapperExportChanges } from '../../export/wrapper';
import type { FileChange } from '../../project/file-changes';
import { loadContractFile } from '../../project/contracts';
import { CONTRACT_HELP, forceOption } from '../flags';
import { saveFiles } from '../save';
import { note } from '../terminal';

interface ExportFlags {
  out?: string;
  textOnly?: boolean;
  force?: boolean;
}

export function define(command: Command): void {
  command.description('write the runtime, types or Python for a job');
  command
    .command('runtime')
    .description(
      `write ${RUNTIME_NAME}: this command and library in one file that needs only Node, and its declarations`,
    )
    .argument('[contract]', CONTRACT_HELP)
    .option('--out <folder>', "where to write; by default the contract's folder, else the current one")
    .addOption(forceOption())
    .action((path: string | undefined, flags: ExportFlags) => {
      const file = path === undefined ? undefined : loadContractFile(path);
      return saveExport(runtimeExportChanges(flags.out ?? file?.folder ?? '.', file?.contract), flags);
    });
  command
    .command('python')
    .description('write a Python module that needs no package, and its unittest file')
    .argument('<contract>', CONTRACT_HELP)
    .option('--out <folder>', "where to write; by default the contract's folder")
    .option('--text-only', "leave out the contract's fields, which the module cannot honour")
    .addOption(forceOption())
    .action((path: string, flags: ExportFlags) =>
      saveExport(pythonExportChanges(loadContractFile(path), flags), flags),
    );
  for (const [name, description, changesFor] of [
    ['types', "write a contract's result as TypeScript types and Python TypedDicts", typesExportChanges],
    [
      'wrapper',
      'write a typed Python module that calls the runtime, for a machine that has Node',
      wrapperExportChanges,
    ],
  ] as const) {
    command
      .command(name)
      .description(description)
      .argument('<contract>', CONTRACT_HELP)
      .option('--out <folder>', "where to write; by default the contract's folder")
      .addOption(forceOption())
      .action((path: string, flags: ExportFlags) => saveExport(changesFor(loadContractFile(path), flags.out), flags));
  }
}

async function saveExport(changes: FileChange[], { force }: ExportFlags): Promise<void> {
  await saveFiles(changes, force);
  if (changes.length === 0) note('The export is already current.');
}
