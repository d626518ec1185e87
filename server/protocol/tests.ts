// The Testing view, and what follows a rename.
import type { FileRename } from 'vscode-languageserver';
import type { Basis, ContractLink, PageAndContract } from './common';
import type { JobFolder } from './jobs';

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

export interface FileEvents {
  files: FileRename[];
  /** The URIs of deleted files and folders. */
  deleted?: string[];
  /** Where the jobs' state is. */
  jobFolders?: JobFolder[];
}

/** What has to follow a rename or a deletion. The rewrites come first. */
export interface FollowUp {
  rewrites: (Basis & { text: string })[];
  moves: FileRename[];
  warnings: string[];
  /** The names of the contracts whose state the server has moved already. */
  movedStates: string[];
  /** For each contract that is gone from its place, the URIs of the files that were made for it there. */
  leftBehind: { contract: string; isDeleted: boolean; files: string[] }[];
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
  'htmlContract/followRenames'(params: FileEvents): FollowUp;
}
