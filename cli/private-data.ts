// What `add` does about private data.
import { nounOf, summaryOf } from '../assist/sanitize/find';
import { quote } from '../core/wording';
import type { ContractFile } from '../project/contracts';
import { privateDataIn, sanitizePage } from '../project/private-data';
import type { Recording } from '../project/recording';
import type { SavedPage } from '../project/replay';
import { withMeter } from './meter';
import { note } from './terminal';

const MAX_LISTED = 10;

/** The bytes to add, and what to say once they are written. The warning only counts, as it may end up in a log. */
export function screenPage(
  file: ContractFile,
  page: SavedPage,
  sanitizes = false,
): { bytes: Uint8Array; recording?: Recording; report(): void } {
  if (!sanitizes) {
    const found = summaryOf(privateDataIn(file, page));
    const warning = `Warning: ${page.recording?.pages[0] ? 'the pages hold' : 'the page holds'} ${found}, which may be private. Add it with --sanitize to remove them.`;
    return {
      bytes: Buffer.from(page.input),
      recording: page.recording,
      report: () => (found ? note(warning) : undefined),
    };
  }
  const { input, recording, removed, kept } = withMeter('sanitizing', (onProgress) =>
    sanitizePage(file, page, onProgress),
  );
  const lines = [
    ...(removed.length > 0 ? [`Removed ${summaryOf(removed)}. The verdict is the same.`] : []),
    ...(kept.length > 0 ? [`The contract needs ${summaryOf(kept)}. Review what had to stay:`] : []),
    ...kept.slice(0, MAX_LISTED).map((item) => `  ${nounOf(item)} ${quote(item.text.replace(/\s+/g, ' '))}`),
    ...(kept.length > MAX_LISTED ? [`  … and ${kept.length - MAX_LISTED} more`] : []),
  ];
  return { bytes: Buffer.from(input), recording, report: () => note(lines.join('\n') || 'No private data was found.') };
}
