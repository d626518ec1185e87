// What the commands that explain, shrink, audit and sanitize read and print alike.
import { resolve } from 'node:path';
import type { Contract } from '../core/contract/contract';
import { applyEdits } from '../core/contract/edit';
import { Refusal } from '../core/refusal';
import type { Repair } from '../assist/edits/repair';
import { isUrl, withoutSecrets } from '../core/url';
import { unifiedDiff } from '../project/changes';
import type { ContractFile } from '../project/contracts';
import { STANDARD_INPUT } from '../job/read-page';
import type { PageToRepair } from '../project/repair';
import { type PageFlags, readPageArgument } from './flags';
import { inert } from '../library/inert';
import { instantOf } from '../library/options';
import { coloredDiff, shown } from './terminal';

export async function readPageToRepair(
  contract: Contract,
  page: string,
  flags: PageFlags & { now?: string },
): Promise<PageToRepair & { name: string }> {
  const name = withoutSecrets(page);
  const { bytes, given } = await readPageArgument(page, contract.config.input, flags).catch((error: unknown) => {
    // `explain` and `learn` read several pages.
    if (error instanceof Refusal) error.message = `${name}: ${error.message}`;
    throw error;
  });
  const now = flags.now === undefined ? undefined : instantOf(flags.now);
  const path = page === STANDARD_INPUT || isUrl(page) ? undefined : resolve(page);
  return { input: bytes, path, name, given: { ...given, now } };
}

/** The diff, and what to do afterwards. */
export function formatRepair(
  { path, contract: { source } }: ContractFile,
  { edits, updates }: Omit<Repair, 'title'>,
): string {
  const diff = coloredDiff(unifiedDiff(source, applyEdits(source, edits), shown(path), shown(path)));
  const advice = `This changes what ${inert(updates.join(' and '))} records. Afterwards, run "html-contract test --update".`;
  return updates.length > 0 ? `${diff}\n\n${advice}` : diff;
}
