import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../core/user-error';
import { nameOf } from '../job/read-page';
import { oneLine } from '../library/inert';
import type { ContractFile } from '../project/contracts';
import type { Run } from '../project/crawl';
import { roleMarkOf } from '../project/replay';
import { writeFiles } from '../project/write';
import { note, shellWord } from './terminal';

/**
 * Keeps the page that failed a run, and gives its path. The name holds the bytes' hash: no other page is replaced, and the
 * same failure each night is kept once.
 */
export function saveFailedPage(folder: string, root: ContractFile, { first, failed = first }: Run): string | undefined {
  const { bytes, name, analysis, file = root } = failed;
  // Of a page that is too large, only the start was read.
  if (!bytes?.length || analysis.result.findings[0]?.code === 'too-large') return undefined;
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
  const path = join(folder, `${nameOf(name!)}-${hash}${roleMarkOf(failed)}.${file.contract.config.input.format}`);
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
