// Formats a repair for the terminal: its diff, and a candidate's old and new values side by side with the evidence.
import type { Repair } from '../../assist/edits/repair';
import type { Candidate, RuleRepair } from '../../assist/explain/explanation';
import { applyEdits } from '../../core/contract/edit';
import type { FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import { escapeForTerminal, escapeAsOneLine } from '../../library/inert';
import { unifiedDiff } from '../../project/file-changes';
import type { ContractFile } from '../../project/contracts';
import { portablePath } from '../../project/files';
import type { FailedPage } from '../../project/repair';
import { coloredDiff, colors, displayPath } from '../terminal';

const COLUMN_WIDTH = 44;
const MAX_ROWS = 3;

/** Returns the name to show for a run's failed page. */
export function failedPageName({ page, isLinked }: FailedPage): string {
  return isLinked && page.path ? displayPath(page.path) : page.name!;
}

/** Formats the repair's diff, with advice to update the expectations if it changes any. */
export function formatRepair(
  { path, contract: { source } }: ContractFile,
  { edits, updates }: Omit<Repair, 'title'>,
): string {
  // Forward slashes are used, because `patch` and `git apply` treat a backslash as part of the name.
  const name = escapeAsOneLine(portablePath('.', path));
  const diff = coloredDiff(unifiedDiff(source, applyEdits(source, edits), name, name));
  const advice = `This changes what ${escapeForTerminal(updates.join(' and '))} records. Afterwards, run "html-contract test --update".`;
  return updates.length > 0 ? `${diff}\n\n${advice}` : diff;
}

export function formatCandidate(heading: string, { rules, doubts }: Candidate): string {
  return [
    colors.bold(heading),
    ...rules.flatMap(ruleRepairLines),
    ...doubts.map((doubt) => `  ${colors.yellow('but:')} ${escapeForTerminal(doubt)}`),
  ].join('\n');
}

function ruleRepairLines({ rule = '', before, after, counts, evidence, doubts }: RuleRepair): string[] {
  const cell = (value: FieldValue | undefined): string =>
    value === undefined
      ? ''
      : escapeForTerminal(typeof value === 'string' ? quote(value, COLUMN_WIDTH - 4) : JSON.stringify(value));
  const row = (left: string, right: string): string => `    ${left.padEnd(COLUMN_WIDTH)} ${right}`.trimEnd();
  const isList = counts.some((count) => count > 1);
  const length = Math.min(MAX_ROWS, Math.max(before.length, after.length));
  return [
    `  ${escapeForTerminal(rule)}`,
    ...(length > 0
      ? [colors.dim(isList ? row(`before (${counts[0]})`, `now (${counts[1]})`) : row('before', 'now'))]
      : []),
    ...Array.from({ length }, (_, at) => row(cell(before[at]), cell(after[at]))),
    ...(evidence[0] ? [`    ${colors.green('by:')} ${escapeForTerminal(evidence.join('; '))}`] : []),
    ...doubts.map((doubt) => `    ${colors.yellow('but:')} ${escapeForTerminal(doubt)}`),
  ];
}
