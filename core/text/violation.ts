import type { Range } from '../range';
import type { Finding } from '../result';

export { anchorOf } from './page-text';

/** An error finding. `custom` is the rule's own `message`, which comes first. */
export function violation(
  code: string,
  message: string,
  rule: string | undefined,
  range: Range,
  custom?: string,
): Finding {
  const prefix = custom ? `${custom.trim().replace(/[^.!?]$/, '$&.')} ` : '';
  return { code, severity: 'error', message: prefix + message, ...(rule && { rule }), range };
}
