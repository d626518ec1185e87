import { listsAmong } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Finding, Result, Status } from '../../core/result';
import { plural, quote } from '../../core/wording';
import { recordsOf } from './changes';
import { type Baseline, baselineOf } from './file';

type Loss = Omit<Finding, 'severity'>;

/** What a passing run has lost beyond the contract's `drift`. Amounts count, so a feed may roll over entirely. */
export function lossesBetween(previous: Baseline, current: Baseline, status: Status, config: Config): Loss[] {
  const lists = listsAmong(config.fields).map(({ name }) => ({
    name,
    before: recordsOf(previous, name).length,
    after: recordsOf(current, name).length,
  }));
  const loss = (code: string, key: keyof Config['drift'], what: string, before: number, after: number): Loss[] => {
    const share = (before - after) / before;
    if (!(share > config.drift[key])) return [];
    const message = `${what}: a loss of ${percent(share)}, where ${percent(config.drift[key])} is allowed.`;
    return [{ code, message, rule: `drift.${key}` }];
  };
  // In a passing run a list has no records only if an `empty` rule confirms it, and their text went with them.
  const recordLosses = lists.flatMap(({ name, before, after }) => {
    const what = `${quote(name)} has ${plural(after, 'record')}, but had ${before} in the baseline`;
    return after === 0 ? [] : loss('record-loss', 'maxRecordLoss', what, before, after);
  });
  if (status === 'empty' || lists.some(({ before, after }) => before > 0 && after === 0)) return recordLosses;
  const [before, after] = [lengthOf(previous), lengthOf(current)];
  const what = `The text has ${plural(after, 'character')}, but had ${before} in the baseline`;
  return [...recordLosses, ...loss('text-loss', 'maxTextLoss', what, before, after)];
}

export function failsBaseline(earlier: Result, result: Result, config: Config): boolean {
  return lossesBetween(baselineOf(earlier), baselineOf(result), result.status, config).length > 0;
}

/** Without whitespace, which in `strict` mode could hide a loss or fake one. */
function lengthOf({ text }: Baseline): number {
  return text.reduce((sum, line) => sum + line.replace(/\s+/g, '').length, 0);
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
