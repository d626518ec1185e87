import type { Analysis } from '../../analyse';
import type { Contract } from '../../contract/contract';
import type { Change as Step } from '../../propose/trial';
import type { Range } from '../../range';
import type { Side } from './alignment';

export type ChangeKind =
  'renamed' | 'wrapped' | 'retagged' | 'moved' | 'skipped' | 'doubled' | 'column' | 'reworded' | 'gone' | 'other';

/** What happened to the page at one rule. */
export interface Change {
  /** The rule's path in the contract, as findings name it. */
  rule?: string;
  kind: ChangeKind;
  message: string;
  /** In the new page. */
  range?: Range;
  /** In the passing page. */
  oldRange?: Range;
}

export interface Mend {
  change: Change;
  /** Ways to follow the change, the best first. None when it is not certain what the rule should read now. */
  options: Step[];
}

/** Two pages, and how far the repair has got. */
export interface Comparison {
  /** With the mends so far. */
  contract: Contract;
  /** The passing page under the original contract. */
  before: Analysis;
  /** The new page under `contract`. Its ranges hold, but its elements are not those of `old.other`. */
  after: Analysis;
  old: Side;
  /** The ids and classes of the passing page. */
  oldNames: ReadonlySet<string>;
}
