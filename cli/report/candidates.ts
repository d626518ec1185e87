// A candidate repair on a terminal: each rule's old and new values side by side, and the evidence.
import type { Candidate, RuleRepair } from '../../assist/explain/explanation';
import type { FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import { inert } from '../../library/inert';
import { colors } from '../terminal';

const COLUMN = 44;
const ROWS = 3;

export function formatCandidate(heading: string, { rules, doubts }: Candidate): string {
  return [
    colors.bold(heading),
    ...rules.flatMap(linesOf),
    ...doubts.map((doubt) => `  ${colors.yellow('but:')} ${inert(doubt)}`),
  ].join('\n');
}

function linesOf({ rule = '', before, after, counts, evidence, doubts }: RuleRepair): string[] {
  const shown = (value: FieldValue | undefined): string =>
    value === undefined ? '' : inert(typeof value === 'string' ? quote(value, COLUMN - 4) : JSON.stringify(value));
  const row = (left: string, right: string): string => `    ${left.padEnd(COLUMN)} ${right}`.trimEnd();
  const isList = counts.some((count) => count > 1);
  const length = Math.min(ROWS, Math.max(before.length, after.length));
  return [
    `  ${inert(rule)}`,
    ...(length > 0
      ? [colors.dim(isList ? row(`before (${counts[0]})`, `now (${counts[1]})`) : row('before', 'now'))]
      : []),
    ...Array.from({ length }, (_, at) => row(shown(before[at]), shown(after[at]))),
    ...(evidence[0] ? [`    ${colors.green('by:')} ${inert(evidence.join('; '))}`] : []),
    ...doubts.map((doubt) => `    ${colors.yellow('but:')} ${inert(doubt)}`),
  ];
}
