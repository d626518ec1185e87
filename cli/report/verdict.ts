// Formats a verdict for the terminal, and each finding with its position in the page and in the contract.
import { locateRule } from '../../core/contract/bases';
import { lineAndColumnAt, type Range } from '../../core/range';
import type { Fields, FieldValue, Finding, Result } from '../../core/result';
import { passes } from '../../core/status';
import { plural } from '../../core/wording';
import type { BaselineResult } from '../../job/baseline/types';
import { escapeForTerminal, escapeAsOneLine } from '../../library/inert';
import type { ContractFile } from '../../project/contracts';
import { type Run, type RunPages, pageOfFinding } from '../../crawl/crawl';
import { colors, indent, displayPath } from '../terminal';
import { formatFirstItems, BRIEF_LIMITS, formatFields, formatValue } from '../../job/formats/changes';
import { changeLines } from './changes';

const MAX_FINDINGS = 20;
const EXCERPT_BEFORE = 30;
const EXCERPT_WIDTH = 100;

export function formatVerdict(result: BaselineResult, run: Run, file: ContractFile): string {
  const { status, retryable, job, page = '', fields = {}, changes } = result;
  const mark = passes(status) ? colors.green(`✓ ${status}`) : colors.red(`✗ ${status}`);
  const summary = retryable ? 'may pass if tried later' : summaryOf(result);
  const headline = [
    colors.bold(mark),
    job && colors.bold(escapeAsOneLine(job)),
    escapeAsOneLine(page),
    summary && colors.dim(summary),
  ]
    .filter(Boolean)
    .join('  ');
  const details = [
    ...Object.entries(fields).flatMap(([name, value]) => fieldLines(name, value).map(escapeAsOneLine)),
    ...(changes ? changeLines(changes) : []),
    ...formatFindings(result.findings, run, file),
  ];
  return [headline, ...details.map((detail) => indent(detail, 2))].join('\n');
}

function summaryOf({ text, meta }: Result): string {
  const lines = text !== undefined && plural(text ? text.split('\n').length : 0, 'line');
  return [meta.pages && plural(meta.pages, 'page'), lines, meta.parser && `${meta.parser.name} parser`, meta.encoding]
    .filter(Boolean)
    .join(', ');
}

function fieldLines(name: string, value: FieldValue): string[] {
  if (!Array.isArray(value) || !value.some((item) => typeof item === 'object' && item)) {
    return [`${name}: ${formatValue(value, BRIEF_LIMITS)}`];
  }
  const records = formatFirstItems(value, BRIEF_LIMITS.items, (record) =>
    formatFields(record as Fields, BRIEF_LIMITS).join(', '),
  );
  return [`${name}: ${plural(value.length, 'record')}`, ...records.map((line) => `  ${line}`)];
}

export function formatFindings(findings: readonly Finding[], run: RunPages, file: ContractFile | undefined): string[] {
  const blocks = findings.slice(0, MAX_FINDINGS).map((finding) => formatFinding(finding, run, file));
  const hidden = findings.length - blocks.length;
  return hidden > 0 ? [...blocks, `… and ${hidden} more; --json lists them all.`] : blocks;
}

function formatFinding(finding: Finding, run: RunPages, root: ContractFile | undefined): string {
  const paint = finding.severity === 'error' ? colors.red : colors.yellow;
  const lines = [`${paint(`${finding.severity} ${finding.code}`)}: ${escapeForTerminal(finding.message)}`];
  const page = pageOfFinding(run, finding);
  const { name = '', path, file = root } = page;
  const { source } = page.analysis;
  const isLinked = page !== run.first;
  const at = `  ${colors.dim('at')} ${isLinked && path ? displayPath(path) : escapeAsOneLine(name)}`;
  if (finding.range && source) {
    const { line, column } = lineAndColumnAt(source, finding.range.start);
    const [text, marks] = excerpt(source, finding.range, column);
    lines.push(`${at}:${line}:${column}`, `    ${text}`, `    ${paint(marks)}`);
  } else if (isLinked) lines.push(at);
  if (finding.rule)
    lines.push(
      `  ${colors.dim('rule')} ${escapeForTerminal(finding.rule)}${file ? formatRuleLocation(file, finding.rule) : ''}`,
    );
  return lines.join('\n');
}

function formatRuleLocation(file: ContractFile, rule: string): string {
  const { isExact, range, source, base } = locateRule(file.contract, rule);
  const { path } = base ?? file;
  const { line, column } = lineAndColumnAt(source, range.start);
  return isExact ? ` ${colors.dim('at')} ${displayPath(path)}:${line}:${column}` : '';
}

/** Returns the range's first line, truncated to fit, and the `^` marks to print beneath it. */
function excerpt(source: string, { start, end }: Range, column: number): [string, string] {
  const display = (text: string): string => escapeForTerminal(text.replaceAll('\t', ' '));
  const before = display(source.slice(start - Math.min(column - 1, EXCERPT_BEFORE), start)).trimStart();
  const rest = source.slice(start, start + EXCERPT_WIDTH - before.length).split(/[\r\n]/, 1)[0]!;
  const marked = display(rest.slice(0, end - start));
  return [before + display(rest), ' '.repeat(before.length) + '^'.repeat(Math.max(1, marked.length))];
}
