import { basename, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { errorsOf, passes } from '../../core/result';
import { isUrl } from '../../core/url';
import { UserError } from '../../core/user-error';
import { planTestedFixture, TEST_RUNNERS, type TestRunner } from '../../export/test-file';
import { nameOf, STANDARD_INPUT } from '../../job/read-page';
import { exiting } from '../exit';
import {
  CONTRACT,
  forceOption,
  loadContractArgument,
  nowOption,
  PAGE,
  type PageFlags,
  readPageArgument,
  withPageFlags,
} from '../flags';
import { instantOf } from '../../library/options';
import { screenPage } from '../private-data';
import { note, shown } from '../terminal';
import { writeChanges } from '../write-changes';

interface AddFlags extends PageFlags {
  name?: string;
  now?: string;
  runner: TestRunner;
  sanitize?: boolean;
  force?: boolean;
}

export function define(command: Command): void {
  command
    .summary('pin a page with a test')
    .description('Copies a page in as a fixture, and writes its expectation and the test file.')
    .argument('<contract>', CONTRACT)
    .argument('<page>', PAGE)
    .option('--name <name>', "the fixture's file name; by default the page's")
    .addOption(new Option('--runner <runner>', 'what the test file is for').choices(TEST_RUNNERS).default('node'))
    .option('--sanitize', 'remove private data, comments and script bodies, as far as the verdict stays the same')
    .addOption(nowOption())
    .addOption(forceOption());
  withPageFlags(command).action(exiting(add));
}

async function add(contractPath: string, page: string, flags: AddFlags): Promise<number> {
  const file = loadContractArgument(contractPath);
  if (flags.name && /[\\/]/.test(flags.name)) throw new UserError('--name is a file name, without a folder.');
  const { bytes, given } = await readPageArgument(page, file.contract.config.input, flags);
  const isFile = page !== STANDARD_INPUT && !isUrl(page);
  const ending = `.${file.contract.config.input.format}`;
  const named = flags.name?.endsWith(ending) ? flags.name : flags.name?.replace(/(?<!\.x?html?)$/i, ending);
  const fileName = named ?? (isFile ? basename(page) : nameOf(page) + ending);
  const path = isFile && !flags.name ? resolve(page) : undefined;
  const now = flags.now === undefined ? undefined : instantOf(flags.now);
  const screened = screenPage(file, { input: bytes, path, given: { ...given, now } }, flags.sanitize);
  const { changes, fixturePath, result } = planTestedFixture(
    file,
    { bytes: screened.bytes, path, fileName, given: { ...given, now } },
    flags.runner,
  );
  await writeChanges(changes, flags.force);
  screened.report();
  if (changes.length === 0) note(`${shown(fixturePath)} is already a fixture, and its expectation is current.`);
  else if (!passes(result.status)) {
    note(`The expectation records a failure, ${result.status}: ${errorsOf(result)[0]!.message}`);
  }
  return 0;
}
