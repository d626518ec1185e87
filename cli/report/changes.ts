// Formats a run's changes as lines for the terminal.
import type { Changes } from '../../job/baseline/types';
import { type ChangeItem, changeItemsOf, formatChangeItem } from '../../job/formats/changes';
import { escapeAsOneLine } from '../../library/inert';
import { colors } from '../terminal';

export function changeLines(changes: Changes): string[] {
  const { state, since } = changes;
  if (state === 'first') return ['First run: there was no baseline to compare with.'];
  if (state === 'unchanged') return [`No change since ${escapeAsOneLine(since!)}.`];
  const paints: Record<string, (text: string) => string> = { '+': colors.green, '-': colors.red, '~': colors.yellow };
  const format = (item: ChangeItem): string =>
    (paints[item.mark] ?? colors.dim)(escapeAsOneLine(formatChangeItem(item)));
  return [`Changed since ${escapeAsOneLine(since!)}:`, ...changeItemsOf(changes).map((item) => `  ${format(item)}`)];
}
