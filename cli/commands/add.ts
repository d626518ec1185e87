import { basename, resolve } from 'node:path';
import { errorsOf, passes } from '../../core/result';
import { UserError } from '../../core/user-error';
import { planFixture } from '../../project/add-fixture';
import { loadContractFile } from '../../project/contracts';
import { readPage, STANDARD_INPUT } from '../../project/read-page';
import type { TestRunner } from '../../project/test-file';
import { instantOf } from '../options';
import { note, shown } from '../terminal';
import { writeChanges } from '../write-changes';

export interface AddFlags {
  name?: string;
  now?: string;
  runner: TestRunner;
  force?: boolean;
}

export async function addCommand(contractPath: string, page: string, flags: AddFlags): Promise<number> {
  const file = loadContractFile(contractPath);
  if (flags.name && /[\\/]/.test(flags.name)) throw new UserError('--name is a file name, without a folder.');
  const { bytes, given } = await readPage(page, file.contract.config.input);
  const isFile = page !== STANDARD_INPUT;
  const fileName = flags.name?.replace(/(?<!\.x?html?)$/i, '.html') ?? (isFile ? basename(page) : 'page.html');
  const path = isFile && !flags.name ? resolve(page) : undefined;
  const now = flags.now === undefined ? undefined : instantOf(flags.now);
  const { changes, fixturePath, result } = planFixture(
    file,
    { bytes, path, fileName, given: { ...given, now } },
    flags.runner,
  );
  await writeChanges(changes, flags.force);
  if (changes.length === 0) note(`${shown(fixturePath)} is already a fixture, and its expectation is current.`);
  else if (!passes(result.status)) {
    note(`The expectation records a failure, ${result.status}: ${errorsOf(result)[0]!.message}`);
  }
  return 0;
}
