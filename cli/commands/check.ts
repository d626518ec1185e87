import { EXIT_CODES } from '../../core/result';
import { loadContractFile } from '../../project/contracts';
import { analysePage } from '../analyse-page';
import { resolveOptions } from '../options';
import { formatVerdict } from '../report';
import { print, printJson } from '../terminal';
import type { Options } from '../types';

export interface CheckFlags extends Options {
  json?: boolean;
}

export async function checkCommand(contractPath: string, pages: string[], flags: CheckFlags): Promise<number> {
  const file = loadContractFile(contractPath);
  const options = resolveOptions(flags);
  let exitCode = 0;
  for (const page of pages) {
    const analysis = await analysePage(page, file.contract, options);
    if (flags.json) printJson(analysis.result);
    else print(formatVerdict(page, analysis, file));
    exitCode ||= EXIT_CODES[analysis.result.status];
  }
  return exitCode;
}
