import type { Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Change as Step } from '../edits/trial';
import type { Range } from '../../core/range';
import { PageText } from '../../core/text/page-text';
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
  /** Ways to follow the change, the best first. */
  options: Step[];
  /** False if they are only a guess at what the rule should read now. */
  isSure: boolean;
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

/** The new page's text under the contract so far, on the tree that was aligned. */
export function currentText({ old, contract }: Comparison): PageText {
  const { document, url } = old.other.leaves.page;
  return new PageText(document, contract.config.text, url);
}
