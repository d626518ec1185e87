// Findings for people to read, each with its place in the page and in the contract.
import { locate, parseYaml } from '../../core/contract/locate';
import { parsePath } from '../../core/contract/rule-path';
import { placeOf, type Range } from '../../core/range';
import type { Finding } from '../../core/result';
import { inert, oneLine } from '../../library/inert';
import type { ContractFile } from '../../project/contracts';
import { type Run, visitOf } from '../../project/crawl';
import { colors, shown } from '../terminal';

const MAX_FINDINGS = 20;
const EXCERPT_BEFORE = 30;
const EXCERPT_WIDTH = 100;

type Pages = Pick<Run, 'first' | 'visits'>;

export function formatFindings(findings: readonly Finding[], pages: Pages, file: ContractFile | undefined): string[] {
  const blocks = findings.slice(0, MAX_FINDINGS).map((finding) => formatFinding(finding, pages, file));
  const hidden = findings.length - blocks.length;
  return hidden > 0 ? [...blocks, `… and ${hidden} more; --json lists them all.`] : blocks;
}

function formatFinding(finding: Finding, pages: Pages, root: ContractFile | undefined): string {
  const paint = finding.severity === 'error' ? colors.red : colors.yellow;
  const lines = [`${paint(`${finding.severity} ${finding.code}`)}: ${inert(finding.message)}`];
  const visit = visitOf(pages, finding);
  const {
    name = '',
    path,
    analysis: { source },
    file = root,
  } = visit;
  const page = visit !== pages.first && path ? shown(path) : oneLine(name);
  if (finding.range && source) {
    const { line, column } = placeOf(source, finding.range.start);
    const [text, marks] = excerpt(source, finding.range, column);
    lines.push(`  ${colors.dim('at')} ${page}:${line}:${column}`, `    ${text}`, `    ${paint(marks)}`);
  } else if (visit !== pages.first) lines.push(`  ${colors.dim('at')} ${page}`);
  if (finding.rule)
    lines.push(`  ${colors.dim('rule')} ${inert(finding.rule)}${file ? placeOfRule(file, finding.rule) : ''}`);
  return lines.join('\n');
}

function placeOfRule({ path, contract: { source } }: ContractFile, rule: string): string {
  const { isExact, range } = locate(parseYaml(source), source, parsePath(rule));
  const { line, column } = placeOf(source, range.start);
  return isExact ? ` ${colors.dim('at')} ${shown(path)}:${line}:${column}` : '';
}

/** The range's first line, cut to fit, and the marks to print beneath it. */
function excerpt(source: string, { start, end }: Range, column: number): [string, string] {
  const display = (text: string): string => inert(text.replaceAll('\t', ' '));
  const before = display(source.slice(start - Math.min(column - 1, EXCERPT_BEFORE), start)).trimStart();
  const rest = source.slice(start, start + EXCERPT_WIDTH - before.length).split(/[\r\n]/, 1)[0]!;
  const marked = display(rest.slice(0, end - start));
  return [before + display(rest), ' '.repeat(before.length) + '^'.repeat(Math.max(1, marked.length))];
}
