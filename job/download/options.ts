export const DEFAULT_TIMEOUT_SECONDS = 30;
export const DEFAULT_RETRIES = 2;
export const DEFAULT_MAX_PAGES = 5000;

/** The part of the standard `fetch` that is used, so that the library's types need no others. */
export type CallersFetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; redirect: 'manual' },
) => Promise<{
  status: number;
  url?: string;
  redirected?: boolean;
  headers: { forEach(each: (value: string, name: string) => void): void };
  body: unknown;
}>;

export interface FetchOptions {
  /** Makes each request, in place of the built-in client. It is also given a `signal`, and a multipart body as bytes. */
  fetch?: CallersFetch;
  /** Hears of the one JSON request that has brought the data of a page in a browser. Reading that is cheaper. */
  onDataRequest?: (address: string) => void;
}

export interface DownloadOptions {
  /** Sent to the URL's own origin only, and from http on to https on its host. They never reach a result or a file. */
  headers?: Record<string, string>;
  /** The values for `${NAME}` in the contract: `{ TOKEN: process.env.TOKEN }`. They are kept secret. */
  env?: Record<string, string | undefined>;
  /** Seconds for each attempt, with its redirects and its whole body. By default 30. */
  timeout?: number;
  /** Further attempts after a timeout, a network error, 408, 429 or 5xx. By default 2. */
  retries?: number;
  /** Seconds between two requests to a host, in place of the contract's `request.delay`. */
  delay?: number;
  /** The most pages that `next` and `follow` may lead to, with the first. By default 5,000. */
  maxPages?: number;
  onRetry?: (reason: string, waitSeconds: number) => void;
  /** Called before each page but the first. `total` grows as links are found. */
  onProgress?: (done: number, total: number) => void;
}
