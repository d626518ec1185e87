// The errors that end a check or a command.
import { type DetailedFinding, type Finding, statusOf } from './findings/findings';
import type { Status } from './status';

/** Ends a check immediately. Any stage may throw a `Refusal`, and it is always caught and turned into a result. */
export class Refusal extends Error {
  readonly status: Status;
  readonly finding: Finding;

  constructor(finding: DetailedFinding);
  /** Rethrows the failure of a check that has already ended. */
  constructor(status: Status, finding: Omit<Finding, 'severity'>);
  constructor(first: DetailedFinding | Status, rethrownFinding?: Omit<Finding, 'severity'>) {
    const { code, ...rest } = typeof first === 'string' ? rethrownFinding! : first;
    super(rest.message);
    this.status = typeof first === 'string' ? first : statusOf(first);
    this.finding = { code, severity: 'error', ...rest };
  }
}

/** The user asked for something that cannot be done. The message says all that the user needs, so no stack is shown. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** Returns the action's result, or undefined if it throws. Use it only where a failure is harmless. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
