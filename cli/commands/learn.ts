// The `learn` command: writes the fields that extract some example values.
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { PageWithValues } from '../../assist/learn/learn';
import { defaultContract } from '../../core/contract/contract';
import { UserError } from '../../core/errors';
import { messageOf, plural } from '../../core/wording';
import { escapeForTerminal } from '../../library/inert';
import { resolveOptions } from '../../library/options';
import { changesToWriteFile } from '../../project/file-changes';
import { CONTRACT_SUFFIX } from '../../project/contracts';
import { readUpTo, reasonOf, utf8TextOf } from '../../project/files';
import { learnFields } from '../../project/repair';
import { withExitCode } from '../exit';
import {
  contractForPageArgument,
  CONTRACT_HELP,
  loadContractArgument,
  nowOption,
  PAGE_HELP,
  type PageFlags,
  readerOf,
  readSavedPage,
  withPageFlags,
} from '../flags';
import { withPercentage } from '../progress';
import { formatRepair } from '../report/repair';
import { saveFiles } from '../save';
import { note, print, printJson, displayPath } from '../terminal';

interface LearnFlags extends PageFlags {
  json?: boolean;
  now?: string;
  partial?: boolean;
}

const MAX_VALUES_BYTES = 20_000_000;

export function define(command: Command): void {
  command
    .summary('write the fields that give some example values')
    .description(
      'Finds example values in pages, and writes the fields that give them on all the pages. If the contract exists, prints a diff instead.',
    )
    .usage('[options] <contract> <page> <values> [<page> <values>...]')
    .argument('<contract>', CONTRACT_HELP)
    .argument(
      '<examples...>',
      `pairs of a page (${PAGE_HELP}) and a JSON file with its values, shaped like a result's fields. End a list with "..." if the page has more`,
    )
    .option('--json', 'print the result as one line of JSON, and write nothing')
    .option('--partial', 'if some fields cannot be learned, write the others')
    .addOption(nowOption())
    .addHelpText(
      'after',
      '\nExits with 1 if it cannot give all the values. It then writes nothing, unless --partial is given.',
    );
  withPageFlags(command).action(withExitCode(learn));
}

async function learn(contractPath: string, pairs: string[], flags: LearnFlags): Promise<number> {
  if (!/\.ya?ml$/i.test(contractPath))
    throw new UserError(`The contract comes first, and its name ends in ${CONTRACT_SUFFIX}.`);
  if (pairs.length % 2 === 1) throw new UserError('Each page needs a JSON file with its values after it.');
  const file = existsSync(contractPath)
    ? contractForPageArgument(loadContractArgument(contractPath), pairs[0]!, flags)
    : undefined;
  const reader = readerOf(flags);
  const pages: PageWithValues[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const values = readValues(pairs[at + 1]!);
    const { name, input, checkContext } = await readSavedPage(
      reader,
      file?.contract ?? defaultContract(),
      pairs[at]!,
      flags,
    );
    pages.push({ name, input, checkContext: resolveOptions(checkContext), values });
  }
  const learned = withPercentage('learning', (onProgress) => learnFields(file, pages, onProgress, flags.partial));
  const { source, problems, warnings, edits } = learned;
  const exitCode = problems[0] ? 1 : 0;
  if (flags.json) {
    printJson(learned);
    return exitCode;
  }
  for (const { page, path, message } of problems) {
    const namesPage = pages.length > 1 || path === undefined;
    note([namesPage && page, path, message].filter(Boolean).join(': '));
  }
  if (source === undefined) {
    const hint =
      flags.partial || problems.some(({ path }) => path === undefined)
        ? ''
        : ' --partial writes the fields that can be learned.';
    note(`Nothing was written.${hint}`);
    return exitCode;
  }
  if (!file) await saveFiles(changesToWriteFile(resolve(contractPath), source), false);
  else if (edits[0]) print(formatRepair(file, learned));
  else
    print(`${escapeForTerminal(displayPath(file.path))} already gives ${problems[0] ? 'the other' : 'these'} values.`);
  for (const warning of warnings) note(`Warning: ${warning}`);
  if (problems[0]) note(`${plural(problems.length, 'field')} could not be learned.`);
  if (!file) note(`Next, pin a page with a test: html-contract add ${displayPath(resolve(contractPath))} PAGE`);
  return exitCode;
}

function readValues(path: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readUpTo(path, MAX_VALUES_BYTES);
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  if (bytes.length > MAX_VALUES_BYTES)
    throw new UserError(
      `${path} is larger than ${MAX_VALUES_BYTES / 1e6} MB. Give a list's first items, and then "...".`,
    );
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError(`${path} is not valid UTF-8. Save it as UTF-8.`);
  try {
    return JSON.parse(utf8TextOf(bytes));
  } catch (error) {
    throw new UserError(`Expected the values as JSON in ${path}: ${messageOf(error)}.`);
  }
}
