// The requests and types for the Jobs view.
import type { Location } from 'vscode-languageserver';
import type { NetworkSettings } from '../../job/download/network-settings';
import type { PageAndContract, ProgressParams } from './common';
import type { FixtureDestination, PendingWrite } from './writes';
import type { Report } from './reports';

/** A workspace folder, and the setting that names its state folder. */
export interface JobFolder {
  folder: string;
  stateFolder: string;
}

export interface JobId extends JobFolder {
  contract: string;
  /** The job's name, if the contract has `jobs`. */
  job?: string;
}

export interface JobFailure {
  status: string;
  /** At least one error. `location` points at the rule, or else at the top of the contract. */
  errors: { code: string; message: string; page?: string; location: Location }[];
  /** The URI of the saved page that failed, if it is on this machine. */
  kept?: string;
  /** True if only the comparison with the baseline failed, so the user can accept the new result. */
  canAccept: boolean;
}

/** A job's current state, from the state folder or from a check in the editor. */
export interface JobOutcome {
  /**
   * `new`: the job has not run yet. `accepted`: the job failed because data was lost, and the next run will accept that
   * loss.
   */
  state: 'new' | 'passing' | 'changed' | 'failing' | 'accepted';
  /** When the job began to fail, or else when its data last changed. */
  since: string | null;
  lastRun: string | null;
  failure?: JobFailure;
}

export interface ListedJob extends JobOutcome {
  id: JobId;
  name: string;
}

export interface JobCheck extends JobOutcome {
  /** The job's changes and warnings. Undefined if the job fails. */
  report?: Report;
}

/** What might prevent pinning a page that a job has saved, which means adding it as a fixture. */
export interface KeptPageState {
  /** The page's first error with the current contract. */
  error?: string;
  /** True if the page leads to other pages, which were not saved with it. */
  hasLinks: boolean;
}

export type Scheduler = 'github' | 'cron';

export interface JobRequests {
  'htmlContract/setNetwork'(params: NetworkSettings): null;
  'htmlContract/listJobs'(params: JobFolder): ListedJob[];
  'htmlContract/checkJob'(
    /**
     * `accept` lists the errors that the user has seen and accepts. If the job now has other errors, nothing is
     * accepted.
     */
    params: { id: JobId; env?: Record<string, string>; accept?: JobFailure['errors'] } & ProgressParams,
  ): JobCheck;
  'htmlContract/explainJob'(params: { id: JobId; failure: JobFailure } & ProgressParams): Report & { canPin: boolean };
  /** Returns null if no job saved this page. */
  'htmlContract/keptPage'(params: PageAndContract): KeptPageState | null;
  'htmlContract/preparePin'(
    params: PageAndContract & FixtureDestination & { env?: Record<string, string> } & ProgressParams,
  ): PendingWrite;
  /** `times` is a cron expression with five fields. */
  'htmlContract/prepareSchedule'(params: JobFolder & { scheduler: Scheduler; times: string }): PendingWrite;
}
