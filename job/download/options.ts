export const DEFAULT_TIMEOUT_SECONDS = 30;
export const DEFAULT_RETRIES = 2;

export interface DownloadOptions {
  /** Sent to the URL's own origin only, and from http on to https on its host. They never reach a result or a file. */
  headers?: Record<string, string>;
  /** Seconds for each attempt, with its redirects and its whole body. By default 30. */
  timeout?: number;
  /** Further attempts after a timeout, a network error, 408, 429 or 5xx. By default 2. */
  retries?: number;
  onRetry?: (reason: string, waitSeconds: number) => void;
}
