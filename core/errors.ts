import type { Finding, Status } from './result';

/** Ends a check at once. Any stage may throw it; it always comes out as a result. */
export class Refusal extends Error {
  readonly finding: Finding;

  constructor(
    readonly status: Status,
    finding: Omit<Finding, 'severity'>,
  ) {
    super(finding.message);
    const { code, ...rest } = finding;
    this.finding = { code, severity: 'error', ...rest };
  }
}

/** A request that cannot be met as it was made. The message is all that the user needs, so no stack is shown. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** For an action whose failure does no harm. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
