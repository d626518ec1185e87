import { type DetailedFinding, type Finding, statusOf } from './findings/findings';
import type { Status } from './status';

/** Ends a check at once. Any stage may throw it; it always comes out as a result. */
export class Refusal extends Error {
  readonly status: Status;
  readonly finding: Finding;

  constructor(finding: DetailedFinding);
  /** Passes on the failure of a check that has already ended. */
  constructor(status: Status, finding: Omit<Finding, 'severity'>);
  constructor(first: DetailedFinding | Status, passedOn?: Omit<Finding, 'severity'>) {
    const { code, ...rest } = typeof first === 'string' ? passedOn! : first;
    super(rest.message);
    this.status = typeof first === 'string' ? first : statusOf(first);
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
