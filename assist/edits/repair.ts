import type { Edit } from '../../core/contract/contract-error';

/** A change to the contract that has been checked against its fixtures. */
export interface Repair {
  title: string;
  /** Of the contract's source. */
  edits: Edit[];
  /** Fixtures that record a failure which this changes, so that their expectations must be updated. */
  updates: string[];
}
