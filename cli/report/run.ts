// What `run` says of each contract: on a terminal, and in Markdown for a CI summary or an e-mail.
import { stripVTControlCharacters } from 'node:util';
import { plural } from '../../core/wording';
import type { BaselineResult, Changes } from '../../job/baseline/types';
import type { ProposedRepair } from '../../job/run';
import { inert, oneLine } from '../../library/inert';
import { isFailure, type NotRun, notRun } from '../hooks';
import { coloredDiff, colors, indent } from '../terminal';
import { abridged, changeItemsOf, changeLines, type Detail } from './changes';
import { formatCandidate } from './repair';

export const REPORT_HEADING = '# html-contract report';

const FULL: Detail = { items: 20, length: 400 };
/** GitHub takes 1 MiB for a step's summary. */
const MAX_CHANGES = 200;

export type JobResult = (BaselineResult | NotRun) & {
  /** Its path from the working folder. */
  contract: string;
  /** Where the failed page is kept. */
  kept?: string;
} & ProposedRepair;

export function tallyLabelOf(result: JobResult): string {
  if (isFailure(result)) return 'failed';
  const { state } = changesOf(result)!;
  return state === 'first' ? 'new' : state;
}

/** With its section of the report if it has news, so that a hook has something to send as it is. */
export function withReport<T extends JobResult>(result: T, findings: readonly string[]): T & { report?: string } {
  const isNews = tallyLabelOf(result) !== 'unchanged' || result.findings.length > 0;
  return isNews ? { ...result, report: markdownOfJob(result, findings) } : result;
}

/** For an error that stopped a check or the whole run. Throws any that is not the user's. */
export function notRunReport(contract: string, error: unknown): JobResult {
  const result = { contract, ...notRun(error) };
  return withReport(result, [result.findings[0]!.message]);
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
    `${mark} ${colors.bold(oneLine(result.contract))}  ${summaryOf(result)}`,
    ...details.map((detail) => indent(detail, 2)),
  ].join('\n');
}

/** Whatever a page or a contract wrote stands in code, where it cannot link, mention or format. */
function markdownOfJob(result: JobResult, findings: readonly string[]): string {
  const changes = changesOf(result);
  const { candidate, whyNoRepair, kept } = result;
  const page = 'page' in result ? result.page : undefined;
  const blocks = [
    `## ${code(result.contract)}: ${summaryOf(result)}`,
    page && `From ${code(page)}${changes?.state === 'changed' ? `, since ${code(changes.since!)}` : ''}.`,
    changes?.state === 'changed' && fenced(recordLines(changes).join('\n'), 'diff'),
    findings[0] && fenced(findings.join('\n')),
    kept && `The page is kept as ${code(kept)}.`,
    ...(candidate
      ? [
          `### ${headingOf(candidate)}`,
          fenced(formatCandidate(candidate.title, candidate)),
          fenced(candidate.diff.replaceAll('\r', ''), 'diff'),
        ]
      : [whyNoRepair && `No repair: ${code(whyNoRepair)}`]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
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
  return abridged(changeItemsOf(changes, FULL), MAX_CHANGES, ({ mark, list, parts }) => {
    const lines = list === undefined ? parts : [list, ...parts.map((part) => `  ${part}`)];
    return lines.map((line) => `${mark} ${oneLine(line)}`).join('\n');
  });
}

function code(text: string): string {
  const ticks = ticksFor(text, 1);
  return text.includes('`') ? `${ticks} ${oneLine(text)} ${ticks}` : `\`${oneLine(text)}\``;
}

function fenced(text: string, language = 'text'): string {
  const ticks = ticksFor(text, 3);
  return `${ticks}${language}\n${inert(stripVTControlCharacters(text))}\n${ticks}`;
}

/** More than the text has in a row. */
function ticksFor(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
