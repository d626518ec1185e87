// The `shrink` command: reduces a failing page to a small page that fails in the same way.
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import type { ShrinkResult } from '../../assist/shrink/shrink';
import { plural, quote } from '../../core/wording';
import { fixtureAndTestChanges } from '../../export/test-file';
import { fileStemOf } from '../../job/read-page';
import { escapeForTerminal } from '../../library/inert';
import { changesToWriteFile } from '../../project/file-changes';
import { failedPageOf, shrinkPage } from '../../project/repair';
import { withExitCode } from '../exit';
import {
  contractForPageArgument,
  CONTRACT_HELP,
  forceOption,
  loadContractArgument,
  nowOption,
  PAGE_HELP,
  type PageFlags,
  readerOf,
  readSavedPage,
  withPageFlags,
} from '../flags';
import { withPercentage } from '../progress';
import { failedPageName } from '../report/repair';
import { saveFiles } from '../save';
import { confirm, note, print, shellQuote, displayPath, writeOutput } from '../terminal';

interface ShrinkFlags extends PageFlags {
  out?: string;
  now?: string;
  force?: boolean;
}

export function define(command: Command): void {
  command
    .summary('reduce a failing page to a small, clean fixture')
    .description(
      'Prints a small page that fails in the same way, without private data, and lists the text that had to stay.',
    )
    .argument('<contract>', CONTRACT_HELP)
    .argument('<page>', PAGE_HELP)
    .option('--out <file>', 'write the small page here')
    .addOption(nowOption())
    .addOption(forceOption());
  withPageFlags(command).action(withExitCode(shrink));
}

async function shrink(contractPath: string, pageArgument: string, flags: ShrinkFlags): Promise<number> {
  const root = contractForPageArgument(loadContractArgument(contractPath), pageArgument, flags);
  const options = { now: flags.now, records: 'until-failure' } as const;
  const failed = failedPageOf(root, await readSavedPage(readerOf(flags), root.contract, pageArgument, options));
  const { file, page } = failed;
  if (failed.isLinked) note(`The page that fails is ${failedPageName(failed)}, under ${displayPath(file.path)}.`);
  const shrunk = withPercentage('shrinking', (onProgress) => shrinkPage(failed, onProgress));
  const bytes = Buffer.from(shrunk.input);
  const path = flags.out && resolve(flags.out);
  if (path) await saveFiles(changesToWriteFile(path, bytes), flags.force);
  else if (process.stdout.isTTY) print(escapeForTerminal(bytes.toString()));
  else writeOutput(bytes);
  note(reportOf(shrunk, page.input.length));

  if (await confirm('Add it as a fixture?')) {
    const fileName = path ? basename(path) : `${fileStemOf(page.name!)}-small.html`;
    await saveFiles(
      fixtureAndTestChanges(file, { bytes, path, fileName, checkContext: shrunk.checkContext }, 'node').changes,
      flags.force,
    );
  } else if (path) {
    const { url, pageNumber } = shrunk.checkContext;
    // Without these options, the small page would be read differently than it was in its run.
    const contextFlags = [
      url && file !== root && ` --url ${shellQuote(url)}`,
      pageNumber && ` --page-number ${pageNumber}`,
    ];
    note(
      `To add it as a fixture: html-contract add ${displayPath(file.path)} ${displayPath(path)}${contextFlags.filter(Boolean).join('')}`,
    );
  }
  return 0;
}

function reportOf({ input, status, errors, kept, filler, isUnfinished }: ShrinkResult, originalBytes: number): string {
  const codes = [...new Set(errors.map(({ code }) => code))].join(', ');
  const texts = new Set(kept.map(({ place, text }) => `  ${place === 'text' ? '' : `${place}: `}${quote(text, 300)}`));
  return [
    `Shrunk from ${originalBytes} to ${plural(input.length, 'byte')}. It is still ${status}${codes && ` (${codes})`}.`,
    ...(isUnfinished
      ? ['The search gave up before it was done, so a much smaller page may fail in the same way.']
      : []),
    ...(filler > 100 ? [`${filler} characters are filler, for the contract's minLength.`] : []),
    texts.size > 0
      ? 'This text of the original had to stay. Review it before you commit the page:'
      : 'No text of the original is left.',
    ...texts,
  ].join('\n');
}
