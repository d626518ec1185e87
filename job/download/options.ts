// The download options of the command and the library, with their defaults.
export const DEFAULT_TIMEOUT_SECONDS = 30;
export const DEFAULT_RETRIES = 2;
export const DEFAULT_MAX_PAGES = 5000;

/**
 * The subset of the standard `fetch` that we use. It is declared here so that the library's types need no DOM or Node
 * types.
 */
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
  /**
   * Replaces the built-in HTTP client. The function also receives a `signal`, and a multipart body is passed as bytes.
   */
  fetch?: CallersFetch;
  /**
   * Called with the URL of the JSON request that supplied a rendered page's data. Reading that URL directly is cheaper.
   */
  onDataRequest?: (address: string) => void;
}

export interface DownloadOptions {
  /**
   * Headers that are sent only to the URL's own origin, and to the same host over https. They never appear in a result
   * or a file.
   */
  headers?: Record<string, string>;
  /** The values for `${NAME}` in the contract: `{ TOKEN: process.env.TOKEN }`. They are kept secret. */
  env?: Record<string, string | undefined>;
  /** Seconds for each attempt, with its redirects and its whole body. By default 30. */
  timeout?: number;
  /** Further attempts after a timeout, a network error, 408, 429 or 5xx. By default 2. */
  retries?: number;
  /** Seconds between two requests to a host. Overrides the contract's `request.delay`. */
  delay?: number;
  /** The most pages in a run, counting the first page and those from `next` and `follow`. By default 5,000. */
  maxPages?: number;
  onRetry?: (reason: string, waitSeconds: number) => void;
  /** Called before each page but the first. `total` grows as links are found. */
  onProgress?: (done: number, total: number) => void;
}
