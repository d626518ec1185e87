import type { Status } from '../status';

/**
 * - `error`: the check fails.
 * - `doubt`: the result may be wrong, so the check fails unless the contract's `allow` names the code.
 * - `warning`: the result is still correct, and the check passes unless the contract is `strict`.
 */
export type Severity = 'error' | 'doubt' | 'warning';

/** One entry of the table of findings. The parameter of `message` declares the data that the finding carries. */
export interface FindingKind<Data = never> {
  severity: Severity | ((data: Data) => Severity);
  /** Set this if `severity` is a function that can return `doubt`, so that `allow` accepts the code. */
  mayBeDoubt?: boolean;
  /** The status of a check that fails with this finding. The default is `contract-failed`. */
  status?: Status | ((data: Data) => Status);
  message: (data: Data) => string;
}

export type FindingTable = Record<string, FindingKind>;
