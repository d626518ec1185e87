// The interface between the runtime and the browser driver. The driver is a separate bundle, so they share no classes.
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Request } from '../../../core/requests/request';
import type { Step } from '../../../core/requests/steps';
import type { Cookie } from '../../download/cookies';
import type { Response } from '../../download/request';

/** The result of applying the contract to the page in its current state. */
export interface ContractReading {
  passes: boolean;
  /** The fields as JSON, or the text of a contract without fields. */
  content: string;
  /** The records of the contract's top-level lists, each as JSON. */
  records: string[];
  /** Every scalar value of the fields, or each line of the text if the contract has no fields. */
  values: string[];
}

/** A request to render one page, with the callbacks that the driver needs. */
export interface RenderTask {
  url: string;
  /** The response for `url`, which the caller has already downloaded. */
  document: Response;
  steps: Step[];
  userAgent?: string;
  cookies: Cookie[];
  /** Sends a request on behalf of the page. The browser has no other network access. */
  send(this: void, request: Request): Promise<Response | { problem: string }>;
  mayNavigateTo(this: void, url: string): boolean;
  /** True if the contract's `ignore` lists the URL, so the page is complete without its response. */
  isIgnored(this: void, url: string): boolean;
  /** True if the contract's `allow` names this code. */
  allows(this: void, code: BrowserFailure['code']): boolean;
  read(this: void, html: string, url: string): ContractReading;
  /** Receives a finished page after a button has replaced it with the next one, and restarts the timeout. */
  addPage(this: void, page: DrawnPage): void;
  /** Discards the pages given to `addPage`, and restarts the timeout. */
  restart(this: void): void;
  /** The time until the timeout. It is zero or less once the time is up. */
  remainingMs(this: void): number;
  signal: AbortSignal;
}

export interface DrawnPage {
  html: string;
  url: string;
  /** The URL of the JSON request that supplied the contract's values, if there was exactly one. */
  dataAddress?: string;
}

export interface LastPage extends DrawnPage {
  /** True if the button leads to a further page, but `max` has been reached. */
  hasMore: boolean;
}

export type DrawOutcome = (LastPage | { failure: BrowserFailure }) & { cookies: Cookie[] };

/** The cookies and storage of one job. */
export interface Profile {
  draw(task: RenderTask): Promise<DrawOutcome>;
  close(): void;
}

export interface Browser {
  openProfile(): Promise<Profile | { failure: BrowserFailure }>;
  /** Closes the browser as soon as no profile is open. Opening a profile later starts it again. */
  release(): void;
}

export interface Driver {
  createBrowser(): Browser;
}
