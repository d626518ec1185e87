// Writes the commands' files, asks before replacing a file, and reports what was written.
import { UserError } from '../core/errors';
import { plural } from '../core/wording';
import type { Run } from '../crawl/crawl';
import { keepFailedPage } from '../job/state/keep-page';
import { escapeAsOneLine } from '../library/inert';
import type { ContractFile } from '../project/contracts';
import { applyFileChanges, type FileChange } from '../project/file-changes';
import { withRecordingsCollapsed } from '../project/recording';
import { confirm, note, print, displayPath } from './terminal';

/** Writes all of the changes, or none if the user does not agree to replace existing files. */
export async function saveFiles(changes: readonly FileChange[], force: boolean | undefined): Promise<void> {
  const replaced = changes.filter(({ replaces }) => replaces);
  if (replaced.length > 0 && !force) {
    for (const { difference } of replaced) if (difference) note(difference);
    const names = withRecordingsCollapsed(replaced)
      .map(({ path, count }) => displayPathWithCount(path, count))
      .join(' and ');
    if (!(await confirm(`Replace ${names}?`))) {
      throw new UserError(`Nothing was written: this would replace ${names}. Use --force to do so.`);
    }
  }
  applyFileChanges(changes);
  for (const { path, replaces, count } of withRecordingsCollapsed(changes))
    print(`${replaces ? 'replaced' : 'wrote'} ${displayPathWithCount(path, count)}`);
}

function displayPathWithCount(path: string, count: number | undefined): string {
  return count === undefined ? displayPath(path) : `${displayPath(path)} (${plural(count, 'file')})`;
}

/** Saves a run's failed page, and returns its path. */
export function saveFailedPage(folder: string, root: ContractFile, run: Run): string | undefined {
  try {
    return keepFailedPage(folder, root, run);
  } catch (error) {
    // Only print a note, so that the exit code still reflects the verdict.
    if (!(error instanceof UserError)) throw error;
    note(error.message);
    return undefined;
  }
}

export function keptPageMessage(path: string, { first, failed = first }: Run): string {
  const { contentType } = failed.checkContext;
  return `Kept the page as ${escapeAsOneLine(path)}${contentType ? ` (${contentType})` : ''}.`;
}
