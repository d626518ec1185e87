// A verdict for people to read.
import { type Fields, type FieldValue, passes, type Result } from '../../core/result';
import { plural } from '../../core/wording';
import type { BaselineResult } from '../../job/baseline/types';
import { oneLine } from '../../library/inert';
import type { ContractFile } from '../../project/contracts';
import type { Run } from '../../project/crawl';
import { colors, indent } from '../terminal';
import { abridged, BRIEF, changeLines, formatValue, partsOf } from './changes';
import { formatFindings } from './findings';

export function formatVerdict(result: BaselineResult, run: Run, file: ContractFile): string {
  const { status, retryable, page = '', fields = {}, changes } = result;
  const mark = passes(status) ? colors.green(`✓ ${status}`) : colors.red(`✗ ${status}`);
  const summary = retryable ? 'may pass if tried later' : summaryOf(result);
  const headline = [colors.bold(mark), oneLine(page), summary && colors.dim(summary)].filter(Boolean).join('  ');
  const details = [
    ...Object.entries(fields).flatMap(([name, value]) => fieldLines(name, value).map(oneLine)),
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
    return [`${name}: ${formatValue(value, BRIEF)}`];
  }
  const records = abridged(value, BRIEF.items, (record) => partsOf(record as Fields, BRIEF).join(', '));
  return [`${name}: ${plural(value.length, 'record')}`, ...records.map((line) => `  ${line}`)];
}
