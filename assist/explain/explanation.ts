// The result of `explain`, as plain data.
import type { Range } from '../../core/range';
import type { FieldValue } from '../../core/result';
import type { Status } from '../../core/status';
import type { Repair } from '../edits/repair';

/** A change in the page that affects one rule. */
export interface Difference {
  /** The rule's path in the contract, in the form that findings use. */
  rule?: string;
  kind: 'renamed' | 'wrapped' | 'retagged' | 'moved' | 'skipped' | 'doubled' | 'column' | 'reworded' | 'gone' | 'other';
  message: string;
  /** The position in the new page. */
  range?: Range;
  /** The position in the passing page. */
  oldRange?: Range;
}

/** How a candidate repairs one rule. */
export interface RuleRepair extends Difference {
  /** The rule's first few values on the passing page (`before`) and on the new page (`after`). */
  before: FieldValue[];
  after: FieldValue[];
  /** The total number of values on each page. */
  counts: [before: number, after: number];
  /** The positions of the new values. */
  ranges: Range[];
  /** The reasons to believe that the new values are the right ones for this rule. */
  evidence: string[];
  /** The reservations: reasons why the new values may be the wrong ones. These are sentences, not findings. */
  doubts: string[];
}

/** A repair that passes on both pages and breaks no fixture. */
export interface Candidate extends Repair {
  /** True if the evidence allows no other interpretation of the new page. */
  certain: boolean;
  rules: RuleRepair[];
  /** The reservations about the repair as a whole. Each entry of `rules` also has its own. */
  doubts: string[];
}

export interface Explanation {
  /** The status of the new page. */
  status: Status;
  /** The URL of the failing page, if `next` or `follow` led to it. Each `range` then refers to that page. */
  page?: string;
  /**
   * If `follow` led to the failing page, the path of the contract that the edits apply to, relative to the first
   * contract.
   */
  contract?: string;
  /** The name of the passing page that was used for comparison. Each `oldRange` refers to that page. */
  comparedWith: string;
  changes: Difference[];
  /** The first candidate, if it is certain. */
  repair?: Repair;
  /** The reason why there is no `repair`. Absent if the page needs no repair. */
  whyNoRepair?: string;
  /** The possible repairs, likeliest first. */
  candidates: Candidate[];
  /**
   * If there is no candidate, a repair of only the rules that can be repaired. The page still fails after this repair.
   */
  partial?: Candidate;
}
