// The findings about jobs, their contracts and their hooks.
import type { FindingTable } from './kind';

export const JOB_FINDINGS = {
  'invalid-contract': {
    severity: 'error',
    message: ({ problems }: { problems: string }) => problems,
  },
  'cannot-run': {
    severity: 'error',
    message: ({ reason }: { reason: string }) => reason,
  },
  'unreadable-folder': {
    severity: 'error',
    message: ({ reason }: { reason: string }) =>
      `Cannot look for contracts in this folder: ${reason}. Make it readable, or name only the folders that hold contracts.`,
  },
  'contract-gone': {
    severity: 'error',
    message: ({ baseline }: { baseline: string }) =>
      `This contract is gone, so its page is no longer checked, but its baseline ${baseline} is still there. ` +
      'If the contract was renamed or moved, rename or move the baseline in the same way; a folder is searched for *.extract.yaml only. ' +
      'If the job has ended, delete the baseline, or run once with --accept.',
  },
  'contract-moved': {
    severity: 'error',
    message: ({ former, from, to }: { former: string; from: string; to: string }) =>
      `This job has no baseline, and seems to be ${former}, which is gone. It was not checked, as a first run would announce no change. ` +
      `To go on from that baseline, move ${from} to ${to}, or run once with --accept. To start afresh, delete ${from}.`,
  },
  'job-gone': {
    severity: 'error',
    message: ({ baseline }: { baseline: string }) =>
      `The contract no longer has this job, so its page is no longer checked, but its baseline ${baseline} is still there. ` +
      'If the job was renamed, rename the baseline in the same way. If it has ended, delete the baseline, or run once with --accept.',
  },
  'on-change-failed': {
    severity: 'error',
    message: ({ failures }: { failures: string[] }) =>
      `${failures.join(' ')} The baseline was not saved, so the next run reports these changes again.`,
  },
  'report-failed': {
    severity: 'error',
    message: ({ reason }: { reason: string }) =>
      `${reason} The jobs were checked. A change that neither the report nor an --on-change command has taken was not saved, so the next run reports it again.`,
  },
  'no-pages': {
    severity: 'error',
    status: 'transport-failed',
    message: (searched: { glob: string } | { folder: string; extensions: string[] }) =>
      'glob' in searched
        ? `No file matches ${searched.glob}.`
        : `${searched.folder} holds no .${searched.extensions.slice(0, -1).join(', .')} or .${searched.extensions.at(-1)} file.`,
  },
  'not-a-page': {
    severity: 'error',
    status: 'invalid-input',
    message: ({ type }: { type: string }) => `Expected bytes or a string, but got ${type}.`,
  },
  'markdown-failed': {
    severity: 'error',
    status: 'parse-failed',
    message: () =>
      'A single list, table or paragraph is too large to convert to Markdown. Skip it, or use the text format.',
  },
} satisfies FindingTable;
