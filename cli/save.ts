// The files that commands write, and what the user is asked and told about them.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../core/errors';
import { INPUT_FORMATS } from '../core/parse/input-formats';
import { plural } from '../core/wording';
import { fileStemOf } from '../job/read-page';
import { oneLine } from '../library/inert';
import { applyFileChanges, type FileChange, writeFiles } from '../project/file-changes';
import type { ContractFile } from '../project/contracts';
import type { Run } from '../crawl/crawl';
import { withRecordingsAsOne } from '../project/recording';
import { roleMarkOf } from '../project/replay';
import { confirm, note, print, shellWord, shown } from './terminal';

/** Writes all of the changes or, if the user does not agree to what they replace, none. */
export async function saveFiles(changes: readonly FileChange[], force: boolean | undefined): Promise<void> {
  const replaced = changes.filter(({ replaces }) => replaces);
  if (replaced.length > 0 && !force) {
    for (const { difference } of replaced) if (difference) note(difference);
    const names = withRecordingsAsOne(replaced)
      .map(({ path, count }) => shownWithCount(path, count))
      .join(' and ');
    if (!(await confirm(`Replace ${names}?`))) {
      throw new UserError(`Nothing was written: this would replace ${names}. Use --force to do so.`);
    }
  }
  applyFileChanges(changes);
  for (const { path, replaces, count } of withRecordingsAsOne(changes))
    print(`${replaces ? 'replaced' : 'wrote'} ${shownWithCount(path, count)}`);
}

function shownWithCount(path: string, count: number | undefined): string {
  return count === undefined ? shown(path) : `${shown(path)} (${plural(count, 'file')})`;
}

/**
 * Keeps the page that failed a run, and gives its path. The name holds the bytes' hash: no other page is replaced, and the
 * same failure each night is kept once.
 */
export function saveFailedPage(folder: string, root: ContractFile, { first, failed = first }: Run): string | undefined {
  const { bytes, name, analysis, file = root } = failed;
  // Of a page that is too large, only the start was read.
  if (!bytes?.length || analysis.result.findings[0]?.code === 'too-large') return undefined;
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
  const [ending] = INPUT_FORMATS[file.contract.config.input.format].endings;
  const path = join(folder, `${fileStemOf(name!)}-${hash}${roleMarkOf(failed)}.${ending}`);
  try {
    writeFiles([{ path, content: bytes }]);
    return path;
  } catch (error) {
    // The verdict matters more than its evidence, so it keeps the exit code.
    if (!(error instanceof UserError)) throw error;
    note(error.message);
    return undefined;
  }
}

/** With what the file itself does not say. A followed page's contract seldom has a `url` for its links. */
export function keptNote(path: string, { first, failed = first }: Run): string {
  const { contentType, url } = failed.given;
  const source = failed.file && url ? ` Give it --url ${shellWord(url)}.` : '';
  return `Kept the page as ${oneLine(path)}${contentType ? ` (${contentType})` : ''}.${source}`;
}
