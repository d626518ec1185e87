// What passes between the runtime and the driver. The driver is a bundle of its own, so they share no class.
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Request } from '../../../core/requests/request';
import type { Step } from '../../../core/requests/steps';
import type { Cookie } from '../../download/cookies';
import type { Response } from '../../download/request';

/** What a contract makes of the page as it stands. */
export interface Reading {
  holds: boolean;
  /** The fields as JSON, or the text of a contract without fields. */
  content: string;
  /** Those of its top-level lists, each as JSON. */
  records: string[];
  /** Each single value, or each line of the text. */
  values: string[];
}

/** One page to draw. */
export interface Order {
  url: string;
  /** The answer to `url`, which the caller has downloaded. */
  document: Response;
  steps: Step[];
  userAgent?: string;
  cookies: Cookie[];
  /** Makes a request of the page's. The browser has no other way to the network. */
  send(this: void, request: Request): Promise<Response | { problem: string }>;
  mayNavigateTo(this: void, url: string): boolean;
  /** The page is whole without the answer to such a request. */
  isIgnored(this: void, url: string): boolean;
  /** Whether the contract's `allow` names the doubt. */
  allows(this: void, code: BrowserFailure['code']): boolean;
  read(this: void, html: string, url: string): Reading;
  /** Says that a button has turned this page. The next one has the whole time again. */
  turn(this: void, page: DrawnPage): void;
  isTimeUp(this: void): boolean;
  signal: AbortSignal;
}

export interface DrawnPage {
  html: string;
  url: string;
  /** Set if one JSON request has brought what the contract reads. */
  dataAddress?: string;
}

export interface LastPage extends DrawnPage {
  /** Its button would turn the page, but `max` is reached. */
  hasMore: boolean;
}

export type Drawn = (LastPage | { failure: BrowserFailure }) & { cookies: Cookie[] };

/** The storage of one job. */
export interface Profile {
  draw(order: Order): Promise<Drawn>;
  close(): void;
}

export interface Browser {
  openProfile(): Promise<Profile | { failure: BrowserFailure }>;
  /** Ends the program as soon as no profile is open. A later profile starts it again. */
  release(): void;
}

export interface Driver {
  createBrowser(): Browser;
}
