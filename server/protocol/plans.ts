// Commands that write files.
import type { PageAndContract, PageParams, ProgressParams } from './common';

export interface PlannedFile {
  uri: string;
  replaces: boolean;
  /** The new content of a text file that is replaced, to show the difference. */
  text?: string;
}

/** Files that the server is ready to write, once the client has asked the user what it has to. */
export interface FilePlan {
  id: number;
  files: PlannedFile[];
  /** The file to show afterwards. */
  show?: string;
  /** What to tell the user afterwards. */
  summary: string;
  /** It replaces only expectations and recordings that the user has asked to renew, so nothing is asked. */
  isRenewal?: boolean;
  /** The downloaded page needs a browser. */
  isShell?: boolean;
  /** Set if the plan adds a fixture that holds private data. */
  privacy?: PageAndContract & { warning: string };
}

/** Where a new fixture goes, and how it is tested. */
export interface Destination {
  /** Without one, a starter contract is made in `folder`. */
  contract?: string;
  folder?: string;
  runner: 'node' | 'vitest' | 'jest';
  sanitize?: boolean;
  /** The starter is for a job at this address, and leaves it to the fields that follow to tell the page. */
  jobUrl?: string;
}

export type ExportTarget = 'runtime' | 'python' | 'types' | 'wrapper';

export interface PlanRequests {
  'htmlContract/planContract'(params: { uri: string; folder: string }): FilePlan;
  'htmlContract/planTest'(params: { uri: string } & Destination): FilePlan;
  'htmlContract/variables'(params: { contract: string }): string[];
  /** Its `url`, if that is one address. */
  'htmlContract/address'(params: { contract: string }): string | null;
  'htmlContract/jobs'(params: { contract: string }): string[];
  /** Without `url`, the contract's own. */
  'htmlContract/planDownload'(
    /** Without `browser`, an application shell gives an empty plan with `isShell`, so that the user can choose. */
    params: { url?: string; job?: string; env?: Record<string, string>; browser?: boolean } & Destination &
      ProgressParams,
  ): FilePlan;
  'htmlContract/planAssets'(params: PageParams & ProgressParams): FilePlan;
  'htmlContract/planExport'(params: { contract: string; target: ExportTarget; textOnly?: boolean }): FilePlan;
  'htmlContract/planAgain'(params: { id: number }): FilePlan;
  'htmlContract/applyPlan'(params: { id: number }): null;
}
