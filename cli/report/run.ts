// What `run` says of each contract: on a terminal, and in Markdown for a CI summary or an e-mail.
import { type Finding, withJob } from '../../core/result';
import { plural } from '../../core/wording';
import type { BaselineResult, Changes } from '../../job/baseline/types';
import type { ProposedRepair } from '../../job/run';
import { inert, oneLine } from '../../library/inert';
import { isFailure, type NotRun, notRun } from '../hooks';
import { coloredDiff, colors, indent } from '../terminal';
import { changeItemsOf, changeLines } from './changes';
import { type Block, code, sectionOf, sectionInParts } from './markdown';
import { formatCandidate } from './repair';

export const REPORT_HEADING = '# html-contract report';

export type JobResult = (BaselineResult | NotRun) & {
  /** Its path from the working folder. */
  contract: string;
  job?: string;
  /** Where the failed page is kept. */
  kept?: string;
} & ProposedRepair;

export function tallyLabelOf(result: JobResult): string {
  if (isFailure(result)) return 'failed';
  const { state } = changesOf(result)!;
  return state === 'first' ? 'new' : state;
}

/** With its section of the report if it has news, so that a hook has something to send as it is. */
export function withReport<T extends JobResult>(
  result: T,
  findings: readonly string[],
): T & { report?: string; reportParts?: string[] } {
  if (tallyLabelOf(result) === 'unchanged' && result.findings.length === 0) return result;
  const heading = `## ${code(result.contract)}${result.job === undefined ? '' : `, job ${code(result.job)}`}: ${summaryOf(result)}`;
  const blocks = blocksOf(result, findings);
  const parts = sectionInParts(heading, blocks);
  return { ...result, report: sectionOf(heading, blocks), reportParts: parts.length > 1 ? parts : undefined };
}

/** For what stopped a check or the whole run. */
export function notRunReport(contract: string, cause: Finding, job?: string): JobResult {
  return withReport({ contract, ...withJob(notRun(cause), job) }, [cause.message]);
}

/** `findings` are formatted. */
export function formatJob(result: JobResult, findings: readonly string[]): string {
  const label = tallyLabelOf(result);
  const mark = { failed: colors.red('✗'), changed: colors.yellow('●') }[label] ?? colors.green('✓');
  const changes = changesOf(result);
  const { candidate, whyNoRepair, kept } = result;
  const details = [
    ...(changes?.state === 'changed' ? changeLines(changes) : []),
    ...findings,
    ...(kept ? [`Kept the page as ${oneLine(kept)}.`] : []),
    ...(candidate ? [formatCandidate(headingOf(candidate), candidate), coloredDiff(candidate.diff)] : []),
    ...(!candidate && whyNoRepair ? [`No repair. ${inert(whyNoRepair)}`] : []),
  ];
  return [
    `${mark} ${colors.bold(oneLine(result.contract + (result.job === undefined ? '' : ` (${result.job})`)))}  ${summaryOf(result)}`,
    ...details.map((detail) => indent(detail, 2)),
  ].join('\n');
}

/** Whatever a page or a contract wrote stands in code, where it cannot link, mention or format. */
function blocksOf(result: JobResult, findings: readonly string[]): Block[] {
  const changes = changesOf(result);
  const { candidate, whyNoRepair, kept } = result;
  const page = 'page' in result ? result.page : undefined;
  const blocks = [
    page && `From ${code(page)}${changes?.state === 'changed' ? `, since ${code(changes.since!)}` : ''}.`,
    changes?.state === 'changed' && { code: recordLines(changes).join('\n'), language: 'diff' },
    findings[0] && { code: findings.join('\n'), language: 'text' },
    kept && `The page is kept as ${code(kept)}.`,
    ...(candidate
      ? [
          `### ${headingOf(candidate)}`,
          { code: formatCandidate(candidate.title, candidate), language: 'text' },
          { code: candidate.diff.replaceAll('\r', ''), language: 'diff' },
        ]
      : [whyNoRepair && `No repair: ${code(whyNoRepair)}`]),
  ];
  return blocks.flatMap((block) => block || []);
}

function changesOf(result: JobResult): Changes | undefined {
  return 'changes' in result ? result.changes : undefined;
}

function headingOf({ certain }: { certain: boolean }): string {
  return certain ? 'Repair, certain' : 'Best candidate repair, not certain';
}

function summaryOf(result: JobResult): string {
  const changes = changesOf(result);
  if (!changes) return `failed, ${result.status}${result.retryable ? ' (may pass if tried later)' : ''}`;
  if (changes.state !== 'changed')
    return changes.state === 'first' ? 'first run, with nothing to compare' : 'unchanged';
  const lists = Object.values(changes.records);
  const counts = (['added', 'changed', 'removed'] as const)
    .map((kind) => [lists.reduce((sum, list) => sum + list[kind].length, 0), kind] as const)
    .filter(([count]) => count > 0)
    .map(([count, kind]) => `${plural(count, 'record')} ${kind}`);
  const values = Object.keys(changes.values).length;
  const all = [...counts, ...(values > 0 ? [`${plural(values, 'value')} changed`] : [])];
  return `${all.join(', ') || 'text changed'}${isFailure(result) ? ', but not announced' : ''}`;
}

/** One field on each line, as code does not wrap. */
function recordLines(changes: Changes): string[] {
  return changeItemsOf(changes).map(({ mark, list, parts }) => {
    const lines = list === undefined ? parts : [list, ...parts.map((part) => `  ${part}`)];
    return lines.map((line) => `${mark} ${oneLine(line)}`).join('\n');
  });
}
