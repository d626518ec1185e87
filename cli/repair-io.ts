// What the commands that explain, shrink, audit and sanitize read and print alike.
import type { Repair } from '../assist/edits/repair';
import type { Contract } from '../core/contract/contract';
import { applyEdits } from '../core/contract/edit';
import { Refusal } from '../core/refusal';
import { type PageReader, pathOf } from '../job/read-page';
import { inert, oneLine } from '../library/inert';
import { instantOf } from '../library/options';
import { unifiedDiff } from '../project/changes';
import type { ContractFile } from '../project/contracts';
import { portablePath } from '../project/files';
import type { FailedPage } from '../project/repair';
import type { SavedPage } from '../project/replay';
import { readPageArgument } from './flags';
import { coloredDiff, shown } from './terminal';

/** With `records`, a URL comes with other pages of its run. */
export async function readPageToRepair(
  reader: PageReader,
  contract: Contract,
  page: string,
  options: { now?: string; records?: 'all' | 'until-failure' },
): Promise<SavedPage & { name: string }> {
  const name = reader.shown(page);
  const now = options.now === undefined ? undefined : instantOf(options.now);
  const how = options.records && { now: now ?? instantOf(new Date()), goesOn: options.records === 'all' };
  const { bytes, given, recording } = await readPageArgument(reader, page, contract, how).catch((error: unknown) => {
    // `explain` and `learn` read several pages.
    if (error instanceof Refusal) error.message = `${name}: ${error.message}`;
    throw error;
  });
  return { input: bytes, path: pathOf(page), name, given: { ...given, now }, recording };
}

/** What to call the page of a run that is looked at. */
export function nameOfFailed({ page, isLinked }: FailedPage): string {
  return isLinked && page.path ? shown(page.path) : page.name!;
}

/** The diff, and what to do afterwards. */
export function formatRepair(
  { path, contract: { source } }: ContractFile,
  { edits, updates }: Omit<Repair, 'title'>,
): string {
  // `patch` and `git apply` take a backslash for a part of the name.
  const name = oneLine(portablePath('.', path));
  const diff = coloredDiff(unifiedDiff(source, applyEdits(source, edits), name, name));
  const advice = `This changes what ${inert(updates.join(' and '))} records. Afterwards, run "html-contract test --update".`;
  return updates.length > 0 ? `${diff}\n\n${advice}` : diff;
}
