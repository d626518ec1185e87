import type { Status } from '../status';

/**
 * - `error`: the check fails.
 * - `doubt`: the result may be wrong, so the check fails unless the contract's `allow` names the code.
 * - `warning`: the result is right all the same.
 */
export type Severity = 'error' | 'doubt' | 'warning';

/** One entry of the table of findings. The parameter of `message` declares the data that the finding carries. */
export interface FindingKind<Data = never> {
  severity: Severity | ((data: Data) => Severity);
  /** Set where `severity` is a function that can give `doubt`, so that `allow` takes the code. */
  mayBeDoubt?: boolean;
  /** The status of a check that this finding ends. By default `contract-failed`. */
  status?: Status | ((data: Data) => Status);
  message: (data: Data) => string;
}

export type FindingTable = Record<string, FindingKind>;
