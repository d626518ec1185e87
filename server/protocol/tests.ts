// The Testing view, and what follows a rename.
import type { FileRename } from 'vscode-languageserver';
import type { Basis, ContractLink, PageAndContract } from './common';

export interface ContractTests extends ContractLink {
  /** Why the contract is invalid. */
  problem?: string;
  fixtures: FixtureTest[];
  /** It has no fixtures, and needs none: it is tested through a contract that extends it or leads to it. */
  isReplayed?: boolean;
}

export interface FixtureTest {
  uri: string;
  name: string;
  /** Changes with the contracts, the pages and the expectation. */
  stamp: string;
  /** The expectation, if the page is gone. */
  leftBehind?: string;
}

/** What has to follow a rename. The rewrites come first. */
export interface FollowUp {
  rewrites: (Basis & { text: string })[];
  moves: FileRename[];
  warnings: string[];
}

export interface TestResult {
  state: 'passed' | 'failed' | 'unrecorded' | 'broken';
  message: string;
  expected?: string;
  actual?: string;
}

export interface Accepted {
  /** The file that was written. */
  expectation: string;
  /** False if it records a failure. */
  passes: boolean;
}

export interface TestRequests {
  'htmlContract/tests'(params: object): ContractTests[];
  'htmlContract/runFixture'(params: PageAndContract): TestResult;
  'htmlContract/acceptFixture'(params: PageAndContract): Accepted;
  'htmlContract/followRenames'(params: { files: FileRename[] }): FollowUp;
}
