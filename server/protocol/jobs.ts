// The Jobs view.
import type { Location } from 'vscode-languageserver';
import type { NetworkSettings } from '../../job/download/network-settings';
import type { PageAndContract, ProgressParams } from './common';
import type { Destination, FilePlan } from './plans';
import type { Report } from './reports';

/** A workspace folder, and the setting that names its state folder. */
export interface JobFolder {
  folder: string;
  stateFolder: string;
}

export interface JobId extends JobFolder {
  contract: string;
  /** The name under the contract's `jobs`. */
  job?: string;
}

export interface JobFailure {
  status: string;
  /** Never empty. `location` is the rule's, or else the top of the contract. */
  errors: { code: string; message: string; page?: string; location: Location }[];
  /** The page that failed, if it is on this machine. */
  kept?: string;
  /** Only the comparison with the baseline has failed. */
  canAccept: boolean;
}

/** How a job stands, by the state folder or by a check in the editor. */
export interface JobOutcome {
  /** `new`: it has not run yet. `accepted`: it has failed on a loss that the next run will accept. */
  state: 'new' | 'passing' | 'changed' | 'failing' | 'accepted';
  /** When it began to fail, or else when it last changed. */
  since: string | null;
  lastRun: string | null;
  failure?: JobFailure;
}

export interface ListedJob extends JobOutcome {
  id: JobId;
  name: string;
}

export interface JobCheck extends JobOutcome {
  /** Unless it fails: its changes and warnings. */
  report?: Report;
}

/** What stands in the way of pinning a kept page. */
export interface KeptPageState {
  /** The page's own first error under the contract as it is now. */
  error?: string;
  /** The page leads to other pages, which were not kept with it. */
  hasLinks: boolean;
}

export type Scheduler = 'github' | 'cron';

export interface JobRequests {
  'htmlContract/setNetwork'(params: NetworkSettings): null;
  'htmlContract/listJobs'(params: JobFolder): ListedJob[];
  'htmlContract/checkJob'(
    /** `accept` holds the errors that the user has seen and accepts. Nothing is accepted if the job has others by now. */
    params: { id: JobId; env?: Record<string, string>; accept?: JobFailure['errors'] } & ProgressParams,
  ): JobCheck;
  'htmlContract/explainJob'(params: { id: JobId; failure: JobFailure } & ProgressParams): Report & { canPin: boolean };
  /** Null for a page that no job has kept. */
  'htmlContract/keptPage'(params: PageAndContract): KeptPageState | null;
  'htmlContract/planPin'(
    params: PageAndContract & Destination & { env?: Record<string, string> } & ProgressParams,
  ): FilePlan;
  /** `times` holds the five fields of a cron expression. */
  'htmlContract/planSchedule'(params: JobFolder & { scheduler: Scheduler; times: string }): FilePlan;
}
