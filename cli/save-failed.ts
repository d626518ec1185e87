import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../core/user-error';
import { writeFiles } from '../project/write';
import { nameOf } from '../job/read-page';
import type { PageAnalysis } from '../job/analyse-page';
import { oneLine } from '../library/inert';
import { note } from './terminal';

/** The name holds the bytes' hash: no other page is replaced, and the same failure each night is kept once. */
export function saveFailedPage(
  folder: string,
  page: string,
  ending: string,
  { bytes, contentType, result }: PageAnalysis,
): void {
  // Of a page that is too large, only the start was read.
  if (!bytes?.length || result.findings[0]?.code === 'too-large') return;
  const path = join(
    folder,
    `${nameOf(page)}-${createHash('sha256').update(bytes).digest('hex').slice(0, 12)}.${ending}`,
  );
  try {
    writeFiles([{ path, content: bytes }]);
    note(`Kept the page as ${oneLine(path)}${contentType ? ` (${contentType})` : ''}.`);
  } catch (error) {
    // The verdict matters more than its evidence, so it keeps the exit code.
    if (!(error instanceof UserError)) throw error;
    note(error.message);
  }
}
