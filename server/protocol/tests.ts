// The requests and types for the Testing view, and for the follow-up changes after a rename.
import type { FileRename } from 'vscode-languageserver';
import type { EditBasis, ContractLink, PageAndContract } from './common';
import type { JobFolder } from './jobs';

export interface ContractTests extends ContractLink {
  /** Why the contract is invalid. */
  problem?: string;
  fixtures: FixtureTest[];
  /**
   * True if the contract has no fixtures and needs none, because it is tested through a contract that extends or links
   * to it.
   */
  isReplayed?: boolean;
}

export interface FixtureTest {
  uri: string;
  name: string;
  /** A value that changes whenever the contracts, the pages or the expectation change. */
  stamp: string;
  /** The URI of the expectation, if the page no longer exists. */
  leftBehind?: string;
}

export interface FileEvents {
  files: FileRename[];
  /** The URIs of deleted files and folders. */
  deleted?: string[];
  /** The folders that contain the jobs' state. */
  jobFolders?: JobFolder[];
}

/** The changes that the client must make after a rename or a deletion. Apply `rewrites` before `moves`. */
export interface FollowUp {
  rewrites: (EditBasis & { text: string })[];
  moves: FileRename[];
  warnings: string[];
  /** The names of the contracts whose state the server has moved already. */
  movedStates: string[];
  /** For each moved or deleted contract, the URIs of its generated files that remain at the old location. */
  leftBehind: { contract: string; isDeleted: boolean; files: string[] }[];
}

export interface TestResult {
  state: 'passed' | 'failed' | 'unrecorded' | 'broken';
  message: string;
  expected?: string;
  actual?: string;
}

export interface AcceptedFixture {
  /** The URI of the expectation that was written. */
  expectation: string;
  /** False if the new expectation records a failure. */
  passes: boolean;
}

export interface TestRequests {
  'htmlContract/tests'(params: object): ContractTests[];
  'htmlContract/runFixture'(params: PageAndContract): TestResult;
  'htmlContract/acceptFixture'(params: PageAndContract): AcceptedFixture;
  'htmlContract/followRenames'(params: FileEvents): FollowUp;
}
