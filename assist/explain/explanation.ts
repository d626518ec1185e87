// What `explain` gives. Plain data.
import type { Range } from '../../core/range';
import type { FieldValue } from '../../core/result';
import type { Status } from '../../core/status';
import type { Repair } from '../edits/repair';

/** What happened to the page at one rule. */
export interface Difference {
  /** The rule's path in the contract, as findings name it. */
  rule?: string;
  kind: 'renamed' | 'wrapped' | 'retagged' | 'moved' | 'skipped' | 'doubled' | 'column' | 'reworded' | 'gone' | 'other';
  message: string;
  /** In the new page. */
  range?: Range;
  /** In the passing page. */
  oldRange?: Range;
}

/** What a candidate makes of one rule. */
export interface RuleRepair extends Difference {
  /** The first of the rule's values on the passing page, and on the new one. */
  before: FieldValue[];
  after: FieldValue[];
  /** How many there are on each. */
  counts: [before: number, after: number];
  /** Where the new ones are. */
  ranges: Range[];
  /** Why the new values are taken to be the rule's. */
  evidence: string[];
  /** The reservations: why they may not be. */
  doubts: string[];
}

/** A repair that holds on both pages and keeps every fixture. */
export interface Candidate extends Repair {
  /** The evidence leaves no rival reading. */
  certain: boolean;
  rules: RuleRepair[];
  /** The reservations about the whole repair. Each rule has its own too. */
  doubts: string[];
}

export interface Explanation {
  /** Of the new page. */
  status: Status;
  /** If the page that failed is one that `next` or `follow` led to: its address, which each `range` is in. */
  page?: string;
  /** If `follow` led to it: the contract that the edits are for, relative to the first one. */
  contract?: string;
  /** The passing page that it was compared with, which each `oldRange` is in. */
  comparedWith: string;
  changes: Difference[];
  /** The first candidate, if it is certain. */
  repair?: Repair;
  /** Why there is no `repair`. Absent if the page needs none. */
  whyNoRepair?: string;
  /** The likeliest first. */
  candidates: Candidate[];
  /** Without a candidate: the repair of those rules that have one. The page still fails with it. */
  partial?: Candidate;
}
