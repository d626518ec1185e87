// The requests and types for commands that write files.
import type { PageAndContract, PageParams, ProgressParams } from './common';

export interface PendingFile {
  uri: string;
  replaces: boolean;
  /** The new content of a text file that will be replaced, so that the client can show a diff. */
  text?: string;
}

/**
 * Files that the server has prepared. It writes them when the client sends `id` back, after any confirmation by the
 * user.
 */
export interface PendingWrite {
  id: number;
  files: PendingFile[];
  /** The URI of the file to open after writing. */
  show?: string;
  /** The message to show after writing. */
  summary: string;
  /**
   * True if only expectations and recordings that the user asked to update are replaced, so no confirmation is needed.
   */
  isRenewal?: boolean;
  /** True if the downloaded page needs a browser to render its content. */
  isShell?: boolean;
  /** Set if a new fixture may contain private data. */
  privacy?: PageAndContract & { warning: string };
}

/** Where a new fixture goes, and how it is tested. */
export interface FixtureDestination {
  /** The contract's URI. If it is undefined, a starter contract is created in `folder`. */
  contract?: string;
  folder?: string;
  runner: 'node' | 'vitest' | 'jest';
  sanitize?: boolean;
  /**
   * If set, the starter contract gets this `url` and requires no phrase, because the fields added next identify the
   * page.
   */
  jobUrl?: string;
}

export type ExportTarget = 'runtime' | 'python' | 'types' | 'wrapper';

export interface WriteRequests {
  'htmlContract/prepareContract'(params: { uri: string; folder: string }): PendingWrite;
  'htmlContract/prepareTest'(params: { uri: string } & FixtureDestination): PendingWrite;
  'htmlContract/variables'(params: { contract: string }): string[];
  /** Returns the contract's `url`, or null unless that is a single URL. */
  'htmlContract/address'(params: { contract: string }): string | null;
  'htmlContract/jobs'(params: { contract: string }): string[];
  /** Downloads a page and prepares its files. `url` defaults to the contract's `url`. */
  'htmlContract/prepareDownload'(
    /**
     * If `browser` is undefined and the page needs one, the response has `isShell` and no files, so the user can
     * choose.
     */
    params: { url?: string; job?: string; env?: Record<string, string>; browser?: boolean } & FixtureDestination &
      ProgressParams,
  ): PendingWrite;
  'htmlContract/prepareAssets'(params: PageParams & ProgressParams): PendingWrite;
  'htmlContract/prepareExport'(params: { contract: string; target: ExportTarget; textOnly?: boolean }): PendingWrite;
  'htmlContract/prepareAgain'(params: { id: number }): PendingWrite;
  'htmlContract/applyPendingWrite'(params: { id: number }): null;
}
