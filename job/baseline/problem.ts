// Turns a problem that the comparison with the baseline has found into a finding, whose severity depends on `--accept`
// and `strict`.
import type { Acceptance, BASELINE_FINDINGS } from '../../core/findings/baseline';
import { type DataOf, finding, messageFor, severityOf } from '../../core/findings/findings';
import type { Finding } from '../../core/result';

type BaselineCode = keyof typeof BASELINE_FINDINGS;

export type BaselineProblem = {
  [C in BaselineCode]: { code: C; data: DataOf<C>; place?: Pick<Finding, 'page' | 'range' | 'rule' | 'contract'> };
}[BaselineCode];

export function findingOf({ code, data, place }: BaselineProblem, accept: boolean, strict: boolean): Finding {
  if (severityOf(code, data) === 'warning' && !strict) return { ...finding(code, data), ...place };
  const withAcceptance: typeof data & Acceptance = { ...data, acceptance: accept ? 'given' : 'needed' };
  return accept
    ? { code, severity: 'warning', message: messageFor(code, withAcceptance), ...place }
    : { ...finding(code, withAcceptance), severity: 'error', ...place };
}
