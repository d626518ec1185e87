// The `add` command: saves a page as a fixture, with its expectation and a test file.
import { basename, extname } from 'node:path';
import { type Command, Option } from 'commander';
import { nounOf, summaryOf } from '../../assist/sanitize/find';
import { INPUT_FORMATS, pageExtensionsOf } from '../../core/parse/input-formats';
import { dataRequestAdvice } from '../../core/findings/browser';
import { errorsOf } from '../../core/result';
import { passes } from '../../core/status';
import { UserError } from '../../core/errors';
import { quote } from '../../core/wording';
import { fixtureAndTestChanges, TEST_RUNNERS, type TestRunner } from '../../export/test-file';
import { jobChoiceAdvice } from '../../job/choose';
import { fileStemOf, localPathOf, type PageReader } from '../../job/read-page';
import { fileStemOfJob } from '../../job/state-folder';
import { gitignoreAssetsChanges } from '../../project/assets';
import type { ContractFile } from '../../project/contracts';
import { readKeptPage } from '../../project/kept-page';
import { privateDataIn, sanitizePage } from '../../project/private-data';
import type { Recording } from '../../project/recording';
import { contractOfPage, knownContextOf, recordingOf, type SavedPage } from '../../project/replay';
import { withExitCode } from '../exit';
import {
  callOf,
  contractForPageArgument,
  CONTRACT_HELP,
  forceOption,
  loadContractArgument,
  nowOption,
  selectedJobsOf,
  PAGE_HELP,
  type PageFlags,
  readerOf,
  readSavedPage,
  withPageFlags,
} from '../flags';
import { withPercentage } from '../progress';
import { saveFiles } from '../save';
import { note, displayPath } from '../terminal';

const MAX_LISTED = 10;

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
    .description(
      'Saves a page as a fixture, and writes its expectation and the test file. For a URL, it records every page of the run.',
    )
    .argument('<contract>', CONTRACT_HELP)
    .argument('[page]', `${PAGE_HELP}; by default the contract's url, once for each of its jobs`)
    .option('--name <name>', "the fixture's file name; by default the job's or the page's")
    .addOption(
      new Option('--runner <runner>', 'the test runner to write the test file for')
        .choices(TEST_RUNNERS)
        .default('node'),
    )
    .option('--sanitize', 'remove private data, comments and script bodies, as far as the verdict stays the same')
    .addOption(nowOption())
    .addOption(forceOption());
  withPageFlags(command).action(withExitCode(add));
}

async function add(contractPath: string, page: string | undefined, flags: AddFlags): Promise<number> {
  const file = loadContractArgument(contractPath);
  if (flags.name && /[\\/]/.test(flags.name)) throw new UserError('--name is a file name, without a folder.');
  const path = page === undefined ? undefined : localPathOf(page);
  // A page that was saved after a failure becomes a fixture of the contract that read it, which may be a followed one.
  const own = path && readKeptPage(path) ? contractOfPage(file, path) : file;
  const jobs = page === undefined ? selectedJobsOf(file, flags) : [contractForPageArgument(own, page, flags)];
  if (flags.name && jobs.length > 1)
    throw new UserError(`--name is for one job. ${jobChoiceAdvice(file.contract, callOf(flags))}`);
  const reader = readerOf(flags, undefined, (address) => note(dataRequestAdvice(address)));
  for (const job of jobs) await addPage(job, page, reader, flags);
  return 0;
}

async function addPage(
  file: ContractFile,
  page: string | undefined,
  reader: PageReader,
  flags: AddFlags,
): Promise<void> {
  const { job } = file.contract;
  const read = await readSavedPage(reader, file.contract, page, {
    now: flags.now,
    records: 'all',
  });
  const { format, convert } = file.contract.config.input;
  const extension = `.${INPUT_FORMATS[format].extensions[0]}`;
  const withExtension = (name: string): string =>
    pageExtensionsOf(format).includes(extname(name).slice(1).toLowerCase()) ? name : name + extension;
  const requestedName = flags.name === undefined ? undefined : withExtension(flags.name);
  const stem = job === undefined ? fileStemOf(read.name) : fileStemOfJob(job);
  // A fixture contains the converter's output, so report.pdf is saved as report.pdf.txt.
  const originalName = read.path && (convert === undefined ? basename(read.path) : withExtension(basename(read.path)));
  const fileName = requestedName ?? originalName ?? stem + extension;
  const path = flags.name ? undefined : read.path;
  // A copy under another name keeps the original's context, such as its URL, so that it is read in the same way.
  const checkContext = path ? { ...read.checkContext } : knownContextOf(read);
  const recording = recordingOf(file.contract, read);
  const scanned = scanOrSanitize(file, { input: read.input, path, checkContext, recording }, flags.sanitize);
  const { changes, fixturePath, result } = fixtureAndTestChanges(
    file,
    { bytes: scanned.bytes, path, fileName, checkContext, recording: scanned.recording },
    flags.runner,
  );
  if (flags.sanitize) changes.push(...gitignoreAssetsChanges(fixturePath));
  await saveFiles(changes, flags.force);
  scanned.report();
  if (changes.length === 0) note(`${displayPath(fixturePath)} is already a fixture, and its expectation is current.`);
  else if (!passes(result.status)) {
    note(`The expectation records a failure, ${result.status}: ${errorsOf(result)[0]!.message}`);
  }
  const notFollowedWarning = result.findings.find(
    ({ code, severity }) => code === 'not-followed' && severity === 'warning',
  );
  if (notFollowedWarning) note(`Warning: ${notFollowedWarning.message}`);
}

/**
 * Checks a page for private data, or sanitizes it. Returns the bytes to save, and a function that prints the outcome
 * afterwards. The warning gives only counts, because it may end up in a log.
 */
function scanOrSanitize(
  file: ContractFile,
  page: SavedPage,
  shouldSanitize = false,
): { bytes: Uint8Array; recording?: Recording; report(): void } {
  if (!shouldSanitize) {
    const found = summaryOf(privateDataIn(file, page));
    const warning = `Warning: ${page.recording?.pages[0] ? 'the pages hold' : 'the page holds'} ${found}, which may be private. Add it with --sanitize to remove them.`;
    return {
      bytes: Buffer.from(page.input),
      recording: page.recording,
      report: () => (found ? note(warning) : undefined),
    };
  }
  const { input, recording, removed, kept } = withPercentage('sanitizing', (onProgress) =>
    sanitizePage(file, page, onProgress),
  );
  const lines = [
    ...(removed.length > 0 ? [`Removed ${summaryOf(removed)}. The verdict is the same.`] : []),
    ...(kept.length > 0 ? [`The contract needs ${summaryOf(kept)}. Review what had to stay:`] : []),
    ...kept.slice(0, MAX_LISTED).map((item) => `  ${nounOf(item)} ${quote(item.text.replace(/\s+/g, ' '))}`),
    ...(kept.length > MAX_LISTED ? [`  … and ${kept.length - MAX_LISTED} more`] : []),
  ];
  return { bytes: Buffer.from(input), recording, report: () => note(lines.join('\n') || 'No private data was found.') };
}
