// Formats each job's result for `run`: as terminal text, and as Markdown for a CI summary or an e-mail.
import { type Finding, withJob } from '../../core/result';
import { passes } from '../../core/status';
import { plural } from '../../core/wording';
import type { BaselineResult, Changes } from '../../job/baseline/types';
import type { ProposedRepair } from '../../job/run';
import { escapeForTerminal, escapeAsOneLine } from '../../library/inert';
import { hasOnChangeFailed, type HookFlags, isFailure, type NotRunResult, notRunResult } from '../hooks';
import { coloredDiff, colors, indent } from '../terminal';
import { changeItemsOf } from '../../job/formats/changes';
import { changeLines } from './changes';
import { type Block, codeSpan, sectionOf, sectionInParts } from './markdown';
import { formatCandidate } from './repair';

export const REPORT_HEADING = '# html-contract report';

export type JobResult = (BaselineResult | NotRunResult) & {
  /** The contract's path, relative to the working folder. */
  contract: string;
  job?: string;
  /** The path of the saved copy of the failed page. */
  kept?: string;
  /** When the failure began, if the job's previous run failed. */
  failingSince?: string;
  /** The job's section of the Markdown report, if there is anything to report. */
  report?: string;
  /** `report` split into parts, if it is too long for one message. */
  reportParts?: string[];
} & ProposedRepair;

export function tallyLabelOf(result: JobResult): string {
  if (isFailure(result)) return 'failed';
  const { state } = changesOf(result)!;
  return state === 'first' ? 'new' : state;
}

/** Adds `report` to a result if there is anything to report, so that a hook has a message that is ready to send. */
export function withReport<T extends JobResult>(result: T, findings: readonly string[]): T {
  if (tallyLabelOf(result) === 'unchanged' && result.findings.length === 0 && !result.failingSince) return result;
  const heading = `${headingStartOf(result)}: ${summaryOf(result)}`;
  const blocks = blocksOf(result, findings);
  const parts = sectionInParts(heading, blocks);
  return { ...result, report: sectionOf(heading, blocks), reportParts: parts.length > 1 ? parts : undefined };
}

/** Adds `report` for `--on-failure`. The report omits the changes if `--on-change` has already announced them. */
export function withAlarmReport<T extends JobResult>(result: T, findings: readonly string[], flags: HookFlags): T {
  if (!flags.onChange || hasOnChangeFailed(result) || !isFailure(result)) return withReport(result, findings);
  const { report, reportParts } = withReport({ ...result, changes: undefined }, findings);
  return { ...result, report, reportParts };
}

/** Builds the result for an error that stopped a check or the whole run. */
export function notRunReport(
  { contract, job, failingSince }: Pick<JobResult, 'contract' | 'job' | 'failingSince'>,
  cause: Finding,
): JobResult {
  return withReport({ contract, ...withJob(notRunResult(cause), job), failingSince }, [cause.message]);
}

/** Returns the report for `--on-recovery`. It omits the changes, which `--on-change` has already announced. */
export function recoveryReport(result: Pick<JobResult, 'contract' | 'job'> & { failingSince: string }): string {
  return sectionOf(`${headingStartOf(result)}: passes again`, [
    `It had been failing since ${codeSpan(result.failingSince)}.`,
  ]);
}

function headingStartOf({ contract, job }: Pick<JobResult, 'contract' | 'job'>): string {
  return `## ${codeSpan(contract)}${job === undefined ? '' : `, job ${codeSpan(job)}`}`;
}

function outageLinesOf(result: JobResult, formatTime: (text: string) => string): string[] {
  if (!result.failingSince) return [];
  const since = formatTime(result.failingSince);
  return [isFailure(result) ? `It has been failing since ${since}.` : `It passes again, after failing since ${since}.`];
}

/** Formats a job's result for the terminal. `findings` are already formatted as text. */
export function formatJob(result: JobResult, findings: readonly string[]): string {
  const label = tallyLabelOf(result);
  const mark = { failed: colors.red('✗'), changed: colors.yellow('●') }[label] ?? colors.green('✓');
  const changes = changesOf(result);
  const { candidate, whyNoRepair, kept } = result;
  const details = [
    ...outageLinesOf(result, escapeAsOneLine),
    ...(changes?.state === 'changed' ? changeLines(changes) : []),
    ...findings,
    ...(kept ? [`Kept the page as ${escapeAsOneLine(kept)}.`] : []),
    ...(candidate ? [formatCandidate(repairHeadingOf(candidate), candidate), coloredDiff(candidate.diff)] : []),
    ...(!candidate && whyNoRepair ? [`No repair. ${escapeForTerminal(whyNoRepair)}`] : []),
  ];
  return [
    `${mark} ${colors.bold(escapeAsOneLine(result.contract + (result.job === undefined ? '' : ` (${result.job})`)))}  ${summaryOf(result)}`,
    ...details.map((detail) => indent(detail, 2)),
  ].join('\n');
}

/**
 * All text from a page or contract is put in code spans or blocks, where it cannot create links, mentions or
 * formatting.
 */
function blocksOf(result: JobResult, findings: readonly string[]): Block[] {
  const changes = changesOf(result);
  const { candidate, whyNoRepair, kept } = result;
  const page = 'page' in result ? result.page : undefined;
  const blocks = [
    page && `From ${codeSpan(page)}${changes?.state === 'changed' ? `, since ${codeSpan(changes.since!)}` : ''}.`,
    ...outageLinesOf(result, codeSpan),
    changes?.state === 'changed' && { code: changeDiffLines(changes).join('\n'), language: 'diff' },
    findings[0] && { code: findings.join('\n'), language: 'text' },
    kept && `The page is kept as ${codeSpan(kept)}.`,
    ...(candidate
      ? [
          `### ${repairHeadingOf(candidate)}`,
          { code: formatCandidate(candidate.title, candidate), language: 'text' },
          { code: candidate.diff.replaceAll('\r', ''), language: 'diff' },
        ]
      : [whyNoRepair && `No repair: ${codeSpan(whyNoRepair)}`]),
  ];
  return blocks.flatMap((block) => block || []);
}

function changesOf(result: JobResult): Changes | undefined {
  return 'changes' in result ? result.changes : undefined;
}

function repairHeadingOf({ certain }: { certain: boolean }): string {
  return certain ? 'Repair, certain' : 'Best candidate repair, not certain';
}

function summaryOf(result: JobResult): string {
  const changes = changesOf(result);
  const changeSummary =
    changes?.state === 'changed' &&
    formatChangeCounts(changes) + (hasOnChangeFailed(result) ? ', but not announced' : '');
  if (result.status !== 'not-run' && passes(result.status))
    return changeSummary || (changes?.state === 'first' ? 'first run, with nothing to compare' : 'unchanged');
  const failure = `failed, ${result.status}${result.retryable ? ' (may pass if tried later)' : ''}`;
  return changeSummary ? `${changeSummary}; ${failure}` : failure;
}

function formatChangeCounts(changes: Changes): string {
  const lists = Object.values(changes.records);
  const counts = (['added', 'changed', 'removed'] as const)
    .map((kind) => [lists.reduce((sum, list) => sum + list[kind].length, 0), kind] as const)
    .filter(([count]) => count > 0)
    .map(([count, kind]) => `${plural(count, 'record')} ${kind}`);
  const values = Object.keys(changes.values).length;
  const all = [...counts, ...(values > 0 ? [`${plural(values, 'value')} changed`] : [])];
  return all.join(', ') || 'text changed';
}

/** Puts each field on its own line, because code blocks do not wrap. */
function changeDiffLines(changes: Changes): string[] {
  return changeItemsOf(changes).map(({ mark, list, parts }) => {
    const lines = list === undefined ? parts : [list, ...parts.map((part) => `  ${part}`)];
    return lines.map((line) => `${mark} ${escapeAsOneLine(line)}`).join('\n');
  });
}
