import { defaultContract } from '../../core/contract/contract';
import { EXIT_CODES } from '../../core/result';
import { loadContractFile } from '../../project/contracts';
import { analysePage } from '../analyse-page';
import { resolveOptions } from '../options';
import { formatFindings } from '../report';
import { inert, print, printJson } from '../terminal';
import type { Options } from '../types';

export interface ExtractFlags extends Options {
  contract?: string;
  format: 'text' | 'json';
  json?: boolean;
}

export async function extractCommand(page: string, flags: ExtractFlags): Promise<number> {
  const file = flags.contract === undefined ? undefined : loadContractFile(flags.contract);
  const options = { ...resolveOptions(flags), textOnly: true };
  const analysis = await analysePage(page, file?.contract ?? defaultContract(), options);
  const { result } = analysis;
  if (flags.json || flags.format === 'json') printJson(result);
  else {
    for (const finding of formatFindings(page, analysis, file)) process.stderr.write(`${finding}\n`);
    // A program gets the exact text; only a terminal would act on its control characters.
    if (result.text) print((process.stdout.isTTY ? inert(result.text) : result.text).replace(/\n$/, ''));
  }
  return EXIT_CODES[result.status];
}
