// A verdict for people to read.
import { type Fields, type FieldValue, passes, type Result } from '../../core/result';
import { plural, quote } from '../../core/wording';
import type { BaselineResult, Changes, RecordChanges } from '../../job/baseline/types';
import type { ContractFile } from '../../project/contracts';
import { oneLine } from '../../library/inert';
import { colors, indent } from '../terminal';
import { formatFindings } from './findings';

const SHOWN_ITEMS = 3;
const SHOWN_CHANGES = 20;
const MAX_VALUE_LENGTH = 60;

export function formatVerdict(result: BaselineResult, source: string | undefined, file: ContractFile): string {
  const { status, retryable, page = '', fields = {}, changes } = result;
  const mark = passes(status) ? colors.green(`✓ ${status}`) : colors.red(`✗ ${status}`);
  const summary = retryable ? 'may pass if tried later' : summaryOf(result);
  const headline = [colors.bold(mark), oneLine(page), summary && colors.dim(summary)].filter(Boolean).join('  ');
  const details = [
    ...Object.entries(fields).flatMap(([name, value]) => fieldLines(name, value).map(oneLine)),
    ...(changes ? changeLines(changes) : []),
    ...formatFindings(result, source, file),
  ];
  return [headline, ...details.map((detail) => indent(detail, 2))].join('\n');
}

function summaryOf({ text, meta }: Result): string {
  const lines = text !== undefined && plural(text ? text.split('\n').length : 0, 'line');
  return [lines, meta.parser && `${meta.parser.name} parser`, meta.encoding].filter(Boolean).join(', ');
}

function fieldLines(name: string, value: FieldValue): string[] {
  if (!Array.isArray(value) || !value.some((item) => typeof item === 'object' && item)) {
    return [`${name}: ${formatValue(value)}`];
  }
  const records = abridged(value, SHOWN_ITEMS, (record) => formatRecord(record as Fields));
  return [`${name}: ${plural(value.length, 'record')}`, ...records.map((line) => `  ${line}`)];
}

function changeLines({ state, since, records, values, diff = [] }: Changes): string[] {
  if (state === 'first') return ['First run: there was no baseline to compare with.'];
  if (state === 'unchanged') return [`No change since ${oneLine(since!)}.`];
  const all = [
    ...Object.entries(values).map(([name, { before, after }]) => `~ ${formatChange(name, before, after)}`),
    ...Object.entries(records).flatMap(([name, list]) => recordLines(name, list)),
    ...diff,
  ];
  const paints = { '+': colors.green, '-': colors.red, '~': colors.yellow };
  const paint = (line: string): string => (paints[line[0] as keyof typeof paints] ?? colors.dim)(oneLine(line));
  return [`Changed since ${oneLine(since!)}:`, ...abridged(all, SHOWN_CHANGES, paint).map((line) => `  ${line}`)];
}

function recordLines(list: string, { added, changed, removed }: RecordChanges): string[] {
  const differences = (before: Fields, after: Fields): string[] =>
    Object.keys({ ...after, ...before })
      .filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]))
      .map((name) => formatChange(name, before[name] ?? null, after[name] ?? null));
  return [
    ...added.map((record) => `+ ${list}  ${formatRecord(record)}`),
    ...changed.map(
      ({ key, before, after }) => `~ ${list}  ${[formatRecord(key), ...differences(before, after)].join(', ')}`,
    ),
    ...removed.map((record) => `- ${list}  ${formatRecord(record)}`),
  ];
}

function formatChange(name: string, before: FieldValue, after: FieldValue): string {
  if (Array.isArray(before) && Array.isArray(after)) {
    // Only the first items are shown, and those may be the same on both sides.
    const differs = (item: FieldValue, index: number): boolean => JSON.stringify(item) !== JSON.stringify(after[index]);
    const start = before.some(differs) ? before.findIndex(differs) : before.length;
    if (start >= SHOWN_ITEMS) {
      return `${name}, from item ${start + 1}: ${formatValue(before.slice(start))} → ${formatValue(after.slice(start))}`;
    }
  }
  return `${name}: ${formatValue(before)} → ${formatValue(after)}`;
}

function formatRecord(record: Fields): string {
  return Object.entries(record)
    .map(([name, value]) => `${name}: ${formatValue(value)}`)
    .join(', ');
}

function formatValue(value: FieldValue): string {
  if (typeof value === 'string') return quote(value, MAX_VALUE_LENGTH);
  if (Array.isArray(value)) return `[${abridged(value, SHOWN_ITEMS, formatValue).join(', ')}]`;
  return typeof value === 'object' && value ? `{ ${formatRecord(value)} }` : String(value);
}

function abridged<T>(items: T[], limit: number, format: (item: T) => string): string[] {
  const first = items.slice(0, limit).map(format);
  return items.length > limit ? [...first, `… and ${items.length - limit} more`] : first;
}
