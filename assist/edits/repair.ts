import type { Edit } from '../../core/contract/contract-error';

/** A change to the contract that has been checked against its fixtures. */
export interface Repair {
  title: string;
  /** Edits of the contract's source text. */
  edits: Edit[];
  /** The fixtures whose recorded failure this repair changes. Their expectations must be updated. */
  updates: string[];
}
